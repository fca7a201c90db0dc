//! Argo CD's whole lookup: which check judges a resource, and which others came close.

mod near_miss;

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use healthpad_manifest::Identity;
use healthpad_manifest::prose::listed;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::builtin::{BuiltIn, Reason};
use crate::config::{Config, Embedded, Entry, Pattern, Remark, is_wildcard};
use crate::lookup::script_for;
use crate::{Assessment, Check, Files, ScriptError, Settings, Trace, deletion};

pub use near_miss::NearMiss;

/// Judges any number of resources, looking each kind up and compiling each script once.
pub struct Lookup<'a> {
    config: &'a Config,
    bundled: Option<&'a dyn Files>,
    wildcards: Vec<(&'a Entry, Pattern)>,
    kinds: HashMap<String, Found>,
    /// By the key of their entry, or their path.
    checks: HashMap<(Origin, String), Result<Check, Remark>>,
}

/// The lookup for one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Route {
    /// The kind's `group/Kind`.
    pub key: String,
    /// Every check that applies, in Argo CD's order. The first one runs.
    pub candidates: Vec<Candidate>,
    pub near_misses: Vec<NearMiss>,
    /// Whether there were bundled checks to look through.
    pub catalog: bool,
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

/// What the lookup makes of one resource.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub route: Rc<Route>,
    /// None if the resource has no check.
    pub assessment: Option<Assessment>,
    /// The script that ran, which knows its place in its file.
    pub script: Option<Embedded>,
    pub trace: Option<Trace>,
    pub reason: Option<Reason>,
}

#[derive(Clone)]
struct Found {
    route: Rc<Route>,
    script: Option<Result<Embedded, Remark>>,
}

impl<'a> Lookup<'a> {
    /// `bundled` is a tree laid out as `resource_customizations`. Faults of the config are ignored.
    pub fn new(config: &'a Config, bundled: Option<&'a dyn Files>) -> Self {
        let wildcards = config
            .entries
            .iter()
            .filter(|entry| is_wildcard(&entry.key));
        Lookup {
            config,
            bundled,
            wildcards: wildcards
                .map(|entry| (entry, Pattern::parse(&entry.key).unwrap_or_default()))
                .collect(),
            kinds: HashMap::new(),
            checks: HashMap::new(),
        }
    }

    pub fn route(&mut self, resource: &Identity) -> Rc<Route> {
        self.find(resource).route
    }

    /// Fails if the script that wins cannot be read, or is past one of healthpad's limits.
    pub fn judge(&mut self, resource: &Value, now: i64, traced: bool) -> Result<Judgement, Remark> {
        let identity = Identity::of(resource);
        let Found { route, script } = self.find(&identity);
        let mut judgement = Judgement {
            route: route.clone(),
            assessment: None,
            script: None,
            trace: None,
            reason: None,
        };
        if let Some(verdict) = deletion::pending(resource) {
            judgement.assessment = Some(Assessment::without_run(Ok(verdict)));
        } else if let (Some(script), Some(winner)) = (script.transpose()?, route.winner()) {
            let compile = || {
                Check::of(script.text(), script.compile()).map_err(|error| script.remark_on(error))
            };
            let check = self
                .checks
                .entry((winner.origin, winner.key.clone()))
                .or_insert_with(compile);
            let open_libs = winner.open_libs;
            let (check, settings) = (
                check.as_ref().map_err(Remark::clone)?,
                Settings { open_libs, now },
            );
            let mut assessment = if traced {
                let (assessment, trace) = check.run_traced(resource, settings);
                judgement.trace = Some(trace);
                assessment
            } else {
                check.run(resource, settings)
            };
            assessment.result = assessment
                .result
                .map_err(|error| name_template(error, script.text()));
            judgement.assessment = Some(assessment);
            judgement.script = Some(script);
        } else if let Some(check) = BuiltIn::of(&identity) {
            let decision = check.decide(resource);
            judgement.assessment = Some(Assessment::without_run(decision.result));
            judgement.reason = Some(decision.reason);
        }
        Ok(judgement)
    }

    fn find(&mut self, resource: &Identity) -> Found {
        let key = resource.group_kind();
        if let Some(found) = self.kinds.get(&key) {
            return found.clone();
        }
        let found = self.search(resource, key.clone());
        self.kinds.insert(key, found.clone());
        found
    }

    fn search(&self, resource: &Identity, key: String) -> Found {
        let exact = self.config.entry(&key).into_iter();
        let wildcards = self
            .wildcards
            .iter()
            .filter(|(entry, pattern)| entry.key != key && pattern.matches(&key));
        let matching: Vec<&Entry> = exact.chain(wildcards.map(|(entry, _)| *entry)).collect();
        let winner = matching
            .iter()
            .copied()
            .find(|entry| entry.script().is_some());

        let mut candidates: Vec<_> = matching
            .iter()
            .flat_map(|entry| configured(entry, &key))
            .collect();
        let mut script = winner.and_then(Entry::script).cloned().map(Ok);
        if let Some((candidate, text)) = self.bundled.and_then(|files| bundled(files, resource)) {
            candidates.push(candidate);
            script = script.or(Some(text));
        }
        candidates.extend(BuiltIn::of(resource).map(|_| Candidate {
            origin: Origin::BuiltIn,
            key: key.clone(),
            file: None,
            line: None,
            open_libs: false,
        }));
        let route = Rc::new(Route {
            near_misses: near_miss::find(self.config, resource, &matching, winner),
            key,
            candidates,
            catalog: self.bundled.is_some(),
        });
        Found { route, script }
    }
}

impl Route {
    pub fn winner(&self) -> Option<&Candidate> {
        self.candidates.first()
    }

    /// The wildcards among which Argo CD picks at random, if it comes to that.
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

    /// Says so if Argo CD picks at random.
    pub fn overlap(&self) -> Option<String> {
        let rivals = Some(self.rivals()).filter(|rivals| !rivals.is_empty())?;
        Some(format!(
            "{} match `{}`. Argo CD picks one at random, each time anew; this is the \
             first one's verdict. An entry for exactly this kind would settle it.",
            listed(rivals.iter().map(|rival| format!("`{}`", rival.key))),
            self.key
        ))
    }

    /// Says what it means that no check was found.
    pub fn absence(&self) -> String {
        match self.catalog {
            true => format!(
                "`{}` has no health check, so Argo CD shows no health for it.",
                self.key
            ),
            false => format!(
                "No configured or built-in check applies to `{}`. Argo CD's bundled checks were not consulted.",
                self.key
            ),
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

fn configured(entry: &Entry, key: &str) -> Vec<Candidate> {
    let origin = if entry.key == key {
        Origin::Entry
    } else {
        Origin::Wildcard
    };
    let settings = [
        (origin, &entry.health),
        (Origin::Replaced, &entry.replaced_health),
    ];
    let settings = settings.into_iter().filter(|_| entry.script().is_some());
    let candidates = settings.filter_map(|(origin, setting)| {
        let setting = setting.as_ref()?;
        Some(Candidate {
            origin,
            key: entry.key.clone(),
            file: Some(setting.value.file_name().into()),
            line: setting.line(),
            open_libs: entry.open_libs(),
        })
    });
    candidates.collect()
}

fn bundled(
    files: &dyn Files,
    resource: &Identity,
) -> Option<(Candidate, Result<Embedded, Remark>)> {
    let path = script_for(files, Path::new(""), resource)?;
    let name = path.to_string_lossy();
    let script = match files.read(&path) {
        Ok(text) if text.is_empty() => return None,
        Ok(text) => Ok(Embedded::file(&name, &text)),
        Err(error) => Err(Remark {
            file: name.as_ref().into(),
            location: error.location,
            message: error.message,
        }),
    };
    let candidate = Candidate {
        origin: Origin::Bundled,
        key: path.parent()?.to_string_lossy().into(),
        file: Some(name.into()),
        line: None,
        open_libs: true,
    };
    Some((candidate, script))
}

/// A template's holes inside a block are valid YAML, and show up only as errors of Lua.
fn name_template(error: ScriptError, script: &str) -> ScriptError {
    let line = error
        .line
        .and_then(|line| script.lines().nth(line.checked_sub(1)? as usize));
    let marks = ["{{ .", "{{.", "{{-", "{{ include", "{{ tpl", "${", "%{ "];
    match line.is_some_and(|line| marks.iter().any(|mark| line.contains(mark))) {
        true => ScriptError {
            hint: Some(
                "This line is part of a Helm or Terraform template. Render the file first.".into(),
            ),
            ..error
        },
        false => error,
    }
}
