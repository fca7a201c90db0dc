//! Argo CD's resource customizations, read from wherever people keep them.
//!
//! `places` finds the argocd-cm keys in a file, `entries` makes of them what Argo CD does, and
//! every piece of text is [`Embedded`], so that it can be traced to its line and saved back.

mod actions;
mod dead_setting;
mod edit;
mod embedded;
mod entries;
mod export;
mod home;
mod lint;
mod loose;
mod misspelling;
mod pattern;
mod places;
mod rename;
mod rescript;
mod respell;
mod review;
mod save;
mod scripts;
mod shapes;
mod template;
mod write;

use healthpad_manifest::{Diagnostic, TextFile, Tree};
use serde::{Deserialize, Serialize};

pub use actions::save_actions;
pub(crate) use dead_setting::{DeadSetting, Mend};
pub use embedded::Embedded;
pub(crate) use export::split_suffix;
pub use export::{Draft, Target, export, needs_open_libs};
pub use lint::lint;
pub(crate) use misspelling::misspelling;
pub(crate) use pattern::{Pattern, is_wildcard};
pub use rename::rename;
pub use rescript::with_scripts;
pub(crate) use review::folded;
pub use save::{Drift, Saved, drift, save, save_all};
pub use scripts::{Role, Script};

/// The argocd-cm key of the nested form, and the start of every split key.
const CUSTOMIZATIONS: &str = "resource.customizations";

/// How many keys of argocd-cm, and how many entries of the nested form, are read.
pub const MAX_ENTRIES: usize = 5_000;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// What the first file with any settings is.
    pub form: Option<Form>,
    /// In the order of the files.
    pub entries: Vec<Entry>,
    /// With any of these, Argo CD loads no entry at all.
    pub faults: Vec<Diagnostic>,
    /// How many of those say only that a file has no settings.
    unrelated_files: usize,
    /// What Argo CD loads or passes over without a word, though it is unlikely to be meant.
    pub warnings: Vec<Diagnostic>,
    /// The settings that reach no entry. Each is among the faults or the warnings too.
    pub(crate) dead_settings: Vec<DeadSetting>,
    home: Option<home::Home>,
    /// The `resource.customizations` string, and the map in it unless it is blank.
    nested: Option<(Embedded, Option<Tree>)>,
}

/// All that is configured for one key, in either form or in both.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// `group/Kind`, the kind alone in the core group, or a pattern.
    pub key: String,
    pub health: Option<Setting>,
    /// The nested form's script, when a split key is laid over it.
    pub replaced_health: Option<Setting>,
    /// Its text is what Go takes for a boolean.
    pub use_open_libs: Option<Setting>,
    /// YAML with `discovery.lua` and `definitions`.
    pub actions: Option<Setting>,
}

/// One value in the user's file.
#[derive(Clone, Debug)]
pub struct Setting {
    pub style: Style,
    /// What stands for the entry's key: a split key, a key of the nested form, a patch's path.
    pub name: Embedded,
    /// The map key of the value itself.
    pub field: Embedded,
    pub value: Embedded,
    /// The item of the operator's list that it stands in.
    item: Option<Tree>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `resource.customizations.<type>.<group>_<Kind>` as the key of a map.
    Split,
    /// A field within the `resource.customizations` string.
    Nested,
    /// A split key as the `path` of a JSON patch.
    Patch,
    /// An item of the operator's lists, with `group` and `kind`.
    Listed,
    /// A `<group>_<Kind>.lua` file.
    File,
}

/// The kinds of file that hold settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Form {
    ConfigMap,
    HelmValues,
    Application,
    Operator,
    Patch,
    /// Keys of argocd-cm with nothing around them.
    Keys,
    Script,
}

impl Config {
    /// Reads one file. Whatever is wrong with it is among the faults.
    pub fn read(name: &str, text: &str) -> Config {
        Config::read_all([(name, text)])
    }

    /// Reads names and texts of files as one argocd-cm. Of two equal keys, the later counts.
    pub fn read_all<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Config {
        let mut found = places::Found::default();
        for (name, text) in files {
            let file = Embedded::file(name, text);
            if name.ends_with(".lua") {
                loose::read(&file, &mut found);
            } else {
                places::read(&file, &mut found);
            }
        }
        entries::build(found)
    }

    pub fn of_files(files: &[TextFile]) -> Config {
        Config::read_all(files.iter().map(|file| (file.name(), file.text())))
    }

    /// Lays a script that is being worked on over the entry of its key. `name` is its file's.
    pub fn overlay(&mut self, name: &str, draft: &Draft) {
        let file = Embedded::file(name, &draft.script);
        let position = self.entries.iter().position(|entry| entry.key == draft.key);
        let position = position.unwrap_or_else(|| {
            self.entries.push(Entry::new(&draft.key));
            self.entries.len() - 1
        });
        let entry = &mut self.entries[position];
        let setting = |old: &Option<Setting>, value: Embedded| match old.clone() {
            Some(old) => Setting { value, ..old },
            None => Setting::of_file(&file, &draft.key, value),
        };
        // An empty editor for a kind without a check is not an empty check.
        if entry.script().map_or("", Embedded::text) != draft.script {
            entry.health = Some(setting(&entry.health, file.clone()));
        }
        let flag = file.part(0..0, &draft.open_libs.to_string());
        entry.use_open_libs = Some(setting(&entry.use_open_libs, flag));
    }

    /// Whether the files are sound YAML, and none of them has anything to do with Argo CD's checks.
    pub fn is_unrelated(&self) -> bool {
        self.form.is_none() && self.warnings.is_empty() && self.faults.len() == self.unrelated_files
    }

    /// Whether the file is such a one, but is Helm values that could be given settings.
    pub fn is_unbegun(&self) -> bool {
        self.is_unrelated() && self.home.is_some()
    }

    /// The entry of exactly this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }
}

impl Entry {
    fn new(key: &str) -> Entry {
        Entry {
            key: key.into(),
            ..Entry::default()
        }
    }

    /// The health script, unless it is absent or empty, which to Argo CD is the same.
    pub fn script(&self) -> Option<&Embedded> {
        let script = self.health.as_ref().map(|setting| &setting.value);
        script.filter(|script| !script.text().is_empty())
    }

    fn settings(&self) -> impl Iterator<Item = &Setting> {
        [&self.health, &self.use_open_libs, &self.actions]
            .into_iter()
            .flatten()
    }

    pub fn open_libs(&self) -> bool {
        let flag = self.use_open_libs.as_ref();
        flag.is_some_and(|flag| entries::boolean(flag.value.text()) == Some(true))
    }
}

impl Setting {
    fn of_file(file: &Embedded, key: &str, value: Embedded) -> Setting {
        let name = file.part(0..0, key);
        Setting {
            style: Style::File,
            field: name.clone(),
            name,
            value,
            item: None,
        }
    }

    /// The line of its key, unless it is a whole file.
    pub fn line(&self) -> Option<u32> {
        self.value.parent().map(|_| self.name.line())
    }
}

impl Form {
    pub fn label(self) -> &'static str {
        match self {
            Form::ConfigMap => "argocd-cm",
            Form::HelmValues => "Helm values",
            Form::Application => "Helm values in a manifest",
            Form::Operator => "ArgoCD resource",
            Form::Patch => "patch",
            Form::Keys => "argocd-cm keys",
            Form::Script => "script file",
        }
    }
}
