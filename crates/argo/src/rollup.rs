//! Which resources have no say in their application's health.

use healthpad_check::{LeftOut, Origin, Release, Route, Status};
use healthpad_manifest::Identity;
use serde_json::Value;

use crate::config::Config;
use crate::incident::APPLICATION;
use crate::{hook, releases};

const IGNORE_HEALTH: &str = "argocd.argoproj.io/ignore-healthcheck";
pub(crate) const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

/// `status` is None for a resource without a check.
pub fn left_out(
    resource: &Value,
    status: Option<Status>,
    route: &Route,
    config: &Config,
    release: Release,
) -> Option<LeftOut> {
    let identity = Identity::of(resource);
    let is_application = identity.group_kind() == APPLICATION;
    let is_ignored = hook::annotation(resource, IGNORE_HEALTH) == Some("true");
    Some(match status {
        _ if hook::is_hook(resource) => LeftOut::Hook,
        _ if hook::is_skipped(resource) => LeftOut::Skipped,
        _ if is_ignored && release.has(&releases::IGNORE_HEALTHCHECK) => LeftOut::Ignored,
        _ if is_owned(resource, &identity) => LeftOut::Owned,
        None => LeftOut::NoHealth,
        Some(Status::Missing | Status::Unknown) if is_application => LeftOut::ChildApplication,
        Some(Status::Missing)
            if !release.has(&releases::MISSING_RESOURCES) && !may_be_missing(route, config) =>
        {
            LeftOut::Missing
        }
        Some(_) => return None,
    })
}

/// Older releases ask this of every Missing resource, and overlook wildcards and bundled checks.
fn may_be_missing(route: &Route, config: &Config) -> bool {
    let mut origins = route.candidates.iter().map(|candidate| candidate.origin);
    config.entry(&route.key).is_some() || origins.any(|origin| origin == Origin::BuiltIn)
}

/// An owner's tracking annotation is often copied down, but then it names the owner.
pub(crate) fn is_owned(resource: &Value, identity: &Identity) -> bool {
    let Identity {
        group, kind, name, ..
    } = identity;
    let is_tracked = hook::annotation(resource, TRACKING_ID).is_some_and(|id| {
        id.contains(&format!(":{group}/{kind}:")) && id.ends_with(&format!("/{name}"))
    });
    resource["metadata"]["ownerReferences"].get(0).is_some() && !is_tracked
}
