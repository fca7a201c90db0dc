//! How a system with a lookup came to a resource's check.

use std::sync::Arc;

use healthpad_manifest::Diagnostic;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub route: Arc<Route>,
    /// Whether the check that wins is the user's own.
    pub is_own: bool,
    /// Where the script failed, in the file that holds it. The outcome's places are in the script itself.
    pub failure: Option<Diagnostic>,
    pub left_out: Option<LeftOut>,
}

/// The lookup for one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The kind's `group/Kind`.
    pub key: String,
    /// Every check that applies, in the system's order. The first one runs.
    pub candidates: Vec<Candidate>,
    pub near_misses: Vec<NearMiss>,
    /// Whether there were bundled checks to look through.
    pub catalog: bool,
    /// Says so if the system picks at random.
    pub overlap: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub origin: Origin,
    /// The entry's key, the bundled check's folder, or the built-in check's kind.
    pub key: String,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub open_libs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// The argocd-cm entry for exactly this kind.
    Entry,
    /// A script of the nested form that a split key is laid over.
    Replaced,
    Wildcard,
    Bundled,
    BuiltIn,
}

/// An entry that looks meant for a resource, and yet does nothing for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NearMiss {
    /// The key of the entry, as Argo CD reads it.
    pub key: String,
    /// What is wrong, and where.
    pub cause: Diagnostic,
    pub fix: String,
    /// The key that the entry should have, if changing it is all that it takes.
    pub rename_to: Option<String>,
    /// Whether this is likely to be why the resource does not get the check that was meant.
    pub is_serious: bool,
}

/// Why a resource has no say in its application's health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LeftOut {
    Hook,
    Skipped,
    Ignored,
    /// Made by another resource, as a Deployment's Pods are, and so not the application's own.
    Owned,
    NoHealth,
    /// A child Application that is Missing or Unknown.
    ChildApplication,
    /// Missing by a bundled check or a wildcard, which older releases do not count.
    Missing,
}

impl Route {
    pub fn winner(&self) -> Option<&Candidate> {
        self.candidates.first()
    }

    /// The wildcards among which the system picks at random, if it comes to that.
    pub fn rivals(&self) -> Vec<&Candidate> {
        let wildcards = self
            .candidates
            .iter()
            .filter(|candidate| candidate.origin == Origin::Wildcard);
        let wildcards: Vec<_> = wildcards.collect();
        let decide = self
            .winner()
            .is_some_and(|winner| winner.origin == Origin::Wildcard);
        if decide && wildcards.len() > 1 {
            wildcards
        } else {
            Vec::new()
        }
    }
}

impl Candidate {
    /// In a few words, such as `values.yaml:12` or `built in`.
    pub fn label(&self) -> String {
        let file = self.file.as_deref().unwrap_or_default();
        let file = file.rsplit(['/', '\\']).next().unwrap_or_default();
        let place = self
            .line
            .map_or(file.into(), |line| format!("{file}:{line}"));
        match self.origin {
            Origin::Entry | Origin::Replaced => place,
            Origin::Wildcard => format!("{place} ({})", self.key),
            Origin::Bundled if self.key.contains('_') => format!("bundled ({})", self.key),
            Origin::Bundled => "bundled".into(),
            Origin::BuiltIn => "built in".into(),
        }
    }
}

impl LeftOut {
    pub fn label(self) -> &'static str {
        match self {
            LeftOut::Hook => "a hook",
            LeftOut::Skipped => "skipped in syncs",
            LeftOut::Ignored => "ignore-healthcheck",
            LeftOut::Owned => "owned by another resource",
            LeftOut::NoHealth => "without health",
            LeftOut::ChildApplication => "a Missing or Unknown child application",
            LeftOut::Missing => "Missing, without an entry of its own",
        }
    }
}
