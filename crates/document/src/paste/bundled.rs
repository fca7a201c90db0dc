//! Argo CD's own script in the pane of a workspace that has none, and how it becomes the user's copy.

use serde::{Deserialize, Serialize};

use super::{Effect, Memory, edit};
use crate::Workspace;

/// The bundled script that judged the resource on show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BundledCheck {
    /// Whose it is and what it is for, with code in backticks.
    pub title: String,
    /// The resource's `group/Kind`, if it is one of several in its file.
    pub entry: Option<String>,
    pub script: String,
    /// Whether it would need them in argocd-cm. As a bundled script it always has them.
    pub needs_open_libs: bool,
}

/// What the script is a copy of, and the settings from before.
#[derive(Clone, Debug)]
pub(super) struct Original {
    check: BundledCheck,
    open_libs: bool,
    entry: Option<String>,
}

impl Workspace {
    /// Whether the script pane is free for a bundled script. One that the user has emptied is not,
    /// or it could never be written in from the start.
    pub fn has_room_for_bundled(&self) -> bool {
        self.system().features.lookup && !self.files.contains_key(Workspace::SCRIPT)
    }
}

impl Memory {
    /// Takes note of the newest verdict's bundled script.
    pub fn show_bundled(&mut self, check: Option<BundledCheck>) {
        self.bundled = check;
    }

    /// What the script pane shows in the place of a script of the user's.
    pub fn bundled_in(&self, workspace: &Workspace) -> Option<&BundledCheck> {
        let has_room = workspace.has_room_for_bundled();
        self.bundled.as_ref().filter(|_| has_room)
    }

    /// What the user's script started as.
    pub fn original_of(&self, workspace: &Workspace) -> Option<&BundledCheck> {
        let is_shown = workspace.system().features.lookup && workspace.has_script();
        Some(&self.original.as_ref().filter(|_| is_shown)?.check)
    }

    pub(super) fn edit_script(
        &mut self,
        workspace: &mut Workspace,
        text: &str,
        pasted: Option<&str>,
    ) -> Effect {
        let shown = self.bundled_in(workspace).cloned();
        let before = match &shown {
            Some(check) => check.script.as_bytes(),
            None => workspace.file(Workspace::SCRIPT),
        };
        if edit::is_mostly_new(before, text.as_bytes()) {
            self.original = None;
        } else if let Some(check) = shown {
            let settings = &mut workspace.settings;
            let (open_libs, entry) = (settings.open_libs, settings.entry.clone());
            settings.open_libs = check.needs_open_libs;
            settings.entry = check.entry.clone().or(entry.clone());
            workspace.set_file(Workspace::SCRIPT, &check.script);
            self.original = Some(Original {
                check,
                open_libs,
                entry,
            });
        }
        let effect = self.edit(workspace, Workspace::SCRIPT, text, pasted);
        // The edit was undone, or was a configuration and went elsewhere.
        let original = self.original_of(workspace);
        if original.is_some_and(|it| workspace.text(Workspace::SCRIPT) == it.script) {
            self.restore_bundled(workspace);
        }
        effect
    }

    pub(super) fn restore_bundled(&mut self, workspace: &mut Workspace) {
        workspace.files.remove(Workspace::SCRIPT);
        if let Some(original) = self.original.take() {
            workspace.settings.open_libs = original.open_libs;
            workspace.settings.entry = original.entry;
        }
    }
}
