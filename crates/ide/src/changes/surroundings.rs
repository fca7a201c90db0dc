//! What bears on checks without being one. A change to it cannot be compared, and so has to be named.

use std::collections::BTreeSet;

use healthpad_argo::config::Config;
use healthpad_manifest::Identity;
use serde_json::Value;

use crate::lint::files::{has_lua, mentions_settings};

/// What says, in a Kustomization or a HelmRelease, for which objects Flux runs the expressions.
const WAITING: [&str; 5] = [
    "/spec/wait",
    "/spec/healthChecks",
    "/spec/waitStrategy",
    "/spec/install/disableWait",
    "/spec/upgrade/disableWait",
];
/// How the keys start under which Argo CD's scripts stand.
const SETTINGS: [&str; 3] = [
    "resource.customizations",
    "resourceHealthChecks",
    "resourceActions",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Actions,
    /// A setting for a script that the file does not have.
    Overlay,
    StrayScript,
    /// The keys above the settings, and the target of a patch with any.
    Route,
    Waiting,
}

#[derive(Default)]
pub struct Surroundings(BTreeSet<Fact>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fact {
    topic: Topic,
    /// The key or the object that it is about.
    owner: String,
    text: String,
}

impl Topic {
    pub fn why_not_compared(self) -> &'static str {
        match self {
            Topic::Actions => "Its resource actions changed. Only health is compared.",
            Topic::Overlay => {
                "It changes a setting for checks of another file. Compare what the files render together."
            }
            Topic::StrayScript => {
                "A script changed under a key that is not Argo CD's. Compare what the file renders."
            }
            Topic::Route => {
                "Its checks stand under other keys, or are patched into another object, and may not reach argocd-cm."
            }
            Topic::Waiting => {
                "What Flux waits for changed, and so whether it runs the checks. Only their expressions are compared."
            }
        }
    }
}

impl Surroundings {
    pub fn of_action(script: String) -> Surroundings {
        let mut found = Surroundings::default();
        found.add(Topic::Actions, "", script);
        found
    }

    pub fn of_yaml(documents: impl Iterator<Item = Value>, config: &Config) -> Surroundings {
        let mut found = Surroundings::default();
        for entry in &config.entries {
            let [health, flag, actions] = [&entry.health, &entry.use_open_libs, &entry.actions]
                .map(|setting| setting.as_ref().map(|it| it.value.text()));
            if let Some(actions) = actions {
                found.add(Topic::Actions, &entry.key, actions.into());
            }
            if entry.script().is_none() && health.or(flag).is_some() {
                found.add(Topic::Overlay, &entry.key, format!("{health:?} {flag:?}"));
            }
        }
        let scripts = config.scripts();
        let scripts = scripts.iter().map(|script| script.text.text()).collect();
        for document in documents {
            let owner = Identity::of(&document).to_string();
            if document["spec"].get("healthCheckExprs").is_some() {
                let settings = WAITING.map(|path| document.pointer(path));
                found.add(Topic::Waiting, &owner, format!("{settings:?}"));
            }
            found.walk(&document, &mut Vec::new(), (&owner, &scripts));
        }
        found
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.0.iter().any(|fact| fact.topic == topic)
    }

    /// `checks` are the keys of the scripts in either version. What happens to those is compared.
    pub fn changed(&self, other: &Surroundings, checks: &BTreeSet<&str>) -> BTreeSet<Topic> {
        let [these, those] = [self, other].map(Surroundings::subjects);
        let counts = |fact: &&Fact| match (fact.topic, fact.owner.as_str()) {
            (Topic::Actions | Topic::StrayScript, _) => true,
            (Topic::Overlay, key) => !checks.contains(key),
            subject => these.contains(&subject) && those.contains(&subject),
        };
        let changed = self.0.symmetric_difference(&other.0).filter(counts);
        changed.map(|fact| fact.topic).collect()
    }

    fn subjects(&self) -> BTreeSet<(Topic, &str)> {
        self.0.iter().map(|it| (it.topic, &*it.owner)).collect()
    }

    fn add(&mut self, topic: Topic, owner: &str, text: String) {
        let owner = owner.into();
        self.0.insert(Fact { topic, owner, text });
    }

    fn walk<'a>(
        &mut self,
        value: &'a Value,
        path: &mut Vec<&'a str>,
        known: (&str, &BTreeSet<&str>),
    ) {
        let (owner, scripts) = known;
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.walk(item, path, known)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    let is_setting = SETTINGS.iter().any(|start| key.starts_with(start));
                    let turns_off = match key.as_str() {
                        "create" => path.ends_with(&["configs", "cm"]) && *field == false,
                        // Helm takes a null as an order to remove what an earlier file has set.
                        key => {
                            field.is_null() && (key == SETTINGS[0] || key.contains(".useOpenLibs."))
                        }
                    };
                    if turns_off {
                        self.add(Topic::Overlay, "", key.clone());
                    } else if is_setting || field.as_str().is_some_and(mentions_settings) {
                        let target = fields.get("target");
                        self.add(Topic::Route, owner, format!("{path:?} {target:?}"));
                    } else {
                        path.push(key);
                        self.walk(field, path, known);
                        path.pop();
                    }
                }
            }
            Value::String(text) if has_lua(text) && !scripts.contains(text.as_str()) => {
                self.add(Topic::StrayScript, "", format!("{path:?} {text}"));
            }
            _ => {}
        }
    }
}

/// Whether a text is Helm values that tell the chart to write no argocd-cm, by its look.
pub fn may_turn_off(text: &str) -> bool {
    ["configs", "cm", "create"]
        .iter()
        .all(|key| text.contains(key))
}
