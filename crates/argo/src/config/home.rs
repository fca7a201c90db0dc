//! Where a key that a file lacks can be added.

use healthpad_manifest::{Member, Tree};
use serde_json::{Map, Value};

use super::Embedded;
use super::edit::{self, Change};

/// All that the argo-cd chart has, or had, under `configs`.
const CHART_CONFIGS: [&str; 16] = [
    "clusterCredentials",
    "cm",
    "cmp",
    "credentialTemplates",
    "credentialTemplatesAnnotations",
    "gpg",
    "gpgKeys",
    "knownHosts",
    "params",
    "rbac",
    "repositories",
    "repositoriesAnnotations",
    "secret",
    "ssh",
    "styles",
    "tls",
];

/// The map that becomes argocd-cm, or the nearest one above it.
#[derive(Clone, Debug)]
pub(super) struct Home {
    text: Embedded,
    map: Tree,
    /// The keys that are still to be written on the way down.
    missing: &'static [&'static str],
}

impl Home {
    /// None if something other than a map stands on the path.
    pub fn below(text: &Embedded, top: &Tree, path: &'static [&'static str]) -> Option<Home> {
        let (mut map, mut missing) = (top.clone(), path);
        while let [key, rest @ ..] = missing
            && let Some(member) = map.member(key)
        {
            (map, missing) = (member.value, rest);
        }
        let text = text.clone();
        (map.is_map() || map.to_value().is_null()).then_some(Home { text, map, missing })
    }

    /// In a map, if that is recognisably the argo-cd chart's values and makes an argocd-cm.
    pub fn in_values(text: &Embedded, map: &Tree, members: &[Member]) -> Option<Home> {
        let get = |key: &str| members.iter().find(|member| member.key == key);
        let is_known = |section: &Member| CHART_CONFIGS.contains(&section.key.as_str());
        let is_chart = match get("configs") {
            // Docker Compose has `configs` too.
            Some(configs) => {
                configs.value.members().iter().all(is_known) && get("services").is_none()
            }
            None => get("repoServer").or(get("applicationSet")).is_some(),
        };
        Home::in_chart(text, map).filter(|_| is_chart)
    }

    /// In a map that is known to be the chart's values.
    pub fn in_chart(text: &Embedded, map: &Tree) -> Option<Home> {
        let home = Home::below(text, map, &["configs", "cm"])?;
        (!home.missing.is_empty() || !is_turned_off(&home.map.members())).then_some(home)
    }

    /// The ways to add keys of argocd-cm, best first.
    pub fn add(&self, keys: Map<String, Value>) -> Vec<Change> {
        let wrap = |inner, key: &&str| Map::from_iter([(key.to_string(), Value::Object(inner))]);
        let keys = self.missing.iter().rfold(keys, wrap);
        edit::add_keys(&self.text, &self.map, &keys, !self.missing.is_empty())
    }
}

/// Whether these members of `configs.cm` tell the chart to write no argocd-cm.
pub(super) fn is_turned_off(members: &[Member]) -> bool {
    let turns_off = |member: &Member| member.key == "create" && member.value.to_value() == false;
    members.iter().any(turns_off)
}
