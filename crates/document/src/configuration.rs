//! The configuration file that a workspace has open, and which of its checks is in the editor.

use healthpad_manifest::TextFile;
use serde::{Deserialize, Serialize};

use crate::Workspace;

const FOLDER: &str = ".healthpad/config/";

/// As [`Settings::entry`](crate::Settings::entry): among several kinds, the script is for none.
pub const NO_ENTRY: &str = "/";

/// One check of a configuration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConfigCheck {
    pub key: String,
    pub script: String,
    pub open_libs: bool,
}

impl Workspace {
    /// The configuration's name among the files, if one is open.
    pub fn config_file(&self) -> Option<&str> {
        let mut names = self.files.keys().map(String::as_str);
        names.find(|name| name.starts_with(FOLDER))
    }

    /// The configuration's own name.
    pub fn config_name(&self) -> Option<&str> {
        self.config_file()?.strip_prefix(FOLDER)
    }

    /// Takes the place of any other. The script is no longer that of an entry.
    pub fn open_config(&mut self, name: &str, text: &str) {
        self.close_config();
        self.set_file(&format!("{FOLDER}{name}"), text);
    }

    /// Gives the open configuration a new text.
    pub fn set_config(&mut self, text: &str) {
        if let Some(file) = self.config_file().map(String::from) {
            self.set_file(&file, text);
        }
    }

    /// The workspace once the script is in the configuration, which is then `text`, as `key`.
    pub fn with_saved(mut self, text: &str, key: &str, open_libs: bool) -> Workspace {
        self.set_config(text);
        self.settings.entry = Some(key.into());
        self.settings.open_libs = open_libs;
        self
    }

    pub fn has_config_of(&self, other: &Workspace) -> bool {
        let file = self.config_file();
        file == other.config_file() && file.is_none_or(|file| self.file(file) == other.file(file))
    }

    pub fn close_config(&mut self) {
        self.files.retain(|name, _| !name.starts_with(FOLDER));
        self.settings.entry = None;
        self.settings.saves_actions = false;
    }

    /// Whether the verdict is the lookup's, even for a file that holds only one resource.
    pub fn needs_lookup(&self) -> bool {
        let has_resource = self.has_text(self.shown_resource());
        let has_lookup = self.system().features.lookup;
        has_lookup && has_resource && (!self.has_script() || self.config_file().is_some())
    }

    /// The configuration under its own name.
    pub fn configuration(&self) -> Option<TextFile> {
        Some(TextFile::new(
            self.config_name()?,
            self.text(self.config_file()?),
        ))
    }

    /// Whether the script pane holds exactly this check.
    pub fn shows(&self, check: &ConfigCheck) -> bool {
        self.file(Workspace::SCRIPT) == check.script.as_bytes()
            && self.settings.open_libs == check.open_libs
    }

    pub fn open_check(&mut self, check: &ConfigCheck) {
        self.set_file(Workspace::SCRIPT, &check.script);
        self.settings.entry = Some(check.key.clone());
        self.settings.open_libs = check.open_libs;
    }

    /// Whether the script pane waits for one of the configuration's checks.
    pub fn is_vacant(&self) -> bool {
        self.settings.entry.is_none() && !self.has_script()
    }

    /// The one of the configuration's checks that the script pane stands for, or is about to.
    pub fn check_among<'a>(
        &self,
        checks: &'a [ConfigCheck],
        suggested: usize,
    ) -> Option<&'a ConfigCheck> {
        if self.is_vacant() {
            return checks.get(suggested);
        }
        let entry = self.settings.entry.as_ref();
        let by_key = checks.iter().find(|check| Some(&check.key) == entry);
        // Its key may have been edited in the file.
        by_key.or_else(|| checks.iter().find(|check| self.shows(check)))
    }
}
