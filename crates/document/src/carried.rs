//! The bundled scripts that a link carries, so that its reader needs no catalogue.

use std::borrow::Cow;

use crate::{Workspace, is_plain_path};

const FOLDER: &str = ".healthpad/bundled/";
/// The file that names their catalogue.
const NAME: &str = "catalog.txt";

impl Workspace {
    /// The script for a `group/Kind`, which is empty if the catalogue had none.
    pub fn carried_script(&self, kind: &str) -> Option<Cow<'_, str>> {
        self.carried(&format!("{kind}/{}", Self::SCRIPT))
    }

    pub fn carried_catalog(&self) -> Option<Cow<'_, str>> {
        self.carried(NAME)
    }

    pub fn carry_script(&mut self, catalog: &str, kind: &str, script: &str) {
        let file = self.carried_file(&format!("{kind}/{}", Self::SCRIPT));
        if is_plain_path(&file) {
            self.set_file(&file, script);
            self.set_file(&self.carried_file(NAME), catalog);
        }
    }

    pub fn without_carried(mut self) -> Workspace {
        self.files.retain(|name, _| !name.starts_with(FOLDER));
        self
    }

    /// Whether a link holds this very workspace, apart from the scripts that sharing added.
    pub fn is_linked_as(&self, linked: &Workspace) -> bool {
        self == linked || *self == linked.clone().without_carried()
    }

    fn carried(&self, name: &str) -> Option<Cow<'_, str>> {
        let bytes = self.files.get(&self.carried_file(name))?;
        Some(String::from_utf8_lossy(bytes))
    }

    /// Below the release, so that they never judge under another.
    fn carried_file(&self, name: &str) -> String {
        let release = self.settings.argocd.as_deref().unwrap_or("3.6");
        format!("{FOLDER}{release}/{name}")
    }
}
