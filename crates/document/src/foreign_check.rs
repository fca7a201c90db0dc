//! A check of one system that was pasted under another, where it has no effect.

use healthpad_check::SystemInfo;
use healthpad_systems as systems;
use serde::{Deserialize, Serialize};

use crate::{Pane, Workspace};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ForeignCheck {
    system: String,
    pub pane: Pane,
}

impl ForeignCheck {
    pub fn new(system: &SystemInfo, pane: Pane) -> ForeignCheck {
        let system = system.id.into();
        ForeignCheck { system, pane }
    }

    pub fn system(&self) -> &'static SystemInfo {
        systems::find(&self.system).expect("it was recognised")
    }

    /// A sentence that says what it is.
    pub fn introduction(&self) -> &'static str {
        let check = self.system().check.as_ref().expect("it was recognised");
        let carried = check.on_resource.filter(|_| self.pane == Pane::Resource);
        carried.unwrap_or(check.introduction)
    }

    fn stays_on_resource(&self) -> bool {
        self.pane == Pane::Resource && !self.system().needs_check()
    }
}

impl Workspace {
    /// This parses YAML, so the page leaves it to a worker.
    pub fn foreign_check(&self) -> Option<ForeignCheck> {
        let found = |pane| {
            let system = systems::recognise(&self.text(self.file_in(pane)))?;
            Some(ForeignCheck::new(system, pane))
        };
        let is_elsewhere = |check: &ForeignCheck| self.system() != check.system();
        // A Kustomization or a ManifestWork may well be the resource that a check is for.
        let is_wanted = |check: &ForeignCheck| match check.stays_on_resource() {
            true => is_elsewhere(check),
            false => !self.has_text(check.system().check_file().unwrap_or_default()),
        };
        let in_check = found(Pane::Check).filter(is_elsewhere);
        in_check.or_else(|| found(Pane::Resource).filter(is_wanted))
    }

    /// Shows the check's system, with the check in its own file unless a resource carries it.
    pub fn adopt(&mut self, check: &ForeignCheck) {
        let from = self.file_in(check.pane).to_owned();
        self.show_system(check.system());
        if !check.stays_on_resource() {
            let text = self.files.remove(&from).unwrap_or_default();
            self.set_file(self.check_file(), text);
            if check.pane == Pane::Resource {
                self.set_file(&from, "");
            }
        }
    }
}
