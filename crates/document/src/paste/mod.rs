//! What a paste, a drop or an edit does to the workspace, and how it is taken back.
//!
//! [`Memory::apply`] decides it all. What takes a parser to see arrives a moment later, as an
//! [`Event`] of its own.
//!
//! No text of the user's goes without a way back. In a pane that stays on its file, that is the
//! editor's undo. Anywhere else it is [`Event::Undo`], or the workspace is [`Effect::Superseded`].

mod bundled;
mod crd;
mod edit;
mod history;
mod making_way;
mod several;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::bundled::BundledCheck;
use self::bundled::Original;
use self::crd::CrdWatch;
pub use self::history::Change;
use self::history::History;
pub use self::making_way::Remnant;
use crate::recognise::{is_catalog, is_config, is_live};
use crate::{ConfigCheck, Example, Examples, ForeignCheck, LinkError, Pane, Workspace};

#[allow(
    clippy::large_enum_variant,
    reason = "an event is applied at once, never stored"
)]
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A file's editor now holds this text.
    Edited {
        file: String,
        text: String,
        /// What the edit pasted, if the editor has changed its line ends.
        pasted: Option<String>,
    },
    /// A file was opened or dropped, onto a pane's file or beside the panes.
    Dropped {
        name: String,
        text: String,
        onto: Option<String>,
    },
    /// Several were, anywhere: each one's name, and its text or why it has none.
    DroppedSeveral(Vec<(String, Result<String, String>)>),
    /// A text was pasted beside the panes.
    Pasted(String),
    /// The panes, as they are now, have been read.
    Read(Contents),
    /// The configuration, as it is now, has this for the script pane.
    ConfigRead(ConfigCheck),
    /// A worker has edited the cases, or saved the script into the configuration.
    Worked(Change),
    /// The user took up the offer to check with another system.
    CheckAccepted(ForeignCheck),
    /// The user took up the offer to open the resource as a configuration.
    ResourceIsConfig,
    /// The user took up the offer to remove the example's cases.
    ExampleDismissed,
    /// The user gave up their script for Argo CD's own.
    BundledRestored,
    /// Takes back [`Memory::last_change`].
    Undo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// A key went into the editor's own file.
    Typed,
    /// More than a key did.
    Inserted,
    /// Files changed in a way that the editors do not show yet.
    Replaced,
    /// The result is a new workspace. The caller keeps the one from before, and opens this.
    Superseded,
}

/// What a parser sees in the two panes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// Whether the resource file holds CRDs and nothing else.
    pub is_crd: bool,
    /// The position of the last resource among [`Memory::earlier_texts`], if one of them defines it.
    pub defined: Option<usize>,
    pub foreign_check: Option<ForeignCheck>,
}

/// What a dropped file is.
#[allow(
    clippy::large_enum_variant,
    reason = "it is matched at once, never stored"
)]
pub enum Dropped {
    Workspace(Result<Workspace, LinkError>),
    Catalog,
    /// For [`Event::Dropped`].
    Text,
}

/// What earlier events tell about the next.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    examples: Examples,
    /// The example that has made way, but for its check.
    lender: Option<&'static Example>,
    /// A file's name, and what it held before it was last pasted over.
    pasted_over: Option<(String, Arc<[u8]>)>,
    crd: CrdWatch,
    /// The configuration's check as it was last read.
    config_check: Option<ConfigCheck>,
    /// The bundled script behind the newest verdict.
    bundled: Option<BundledCheck>,
    original: Option<Original>,
    history: History,
    notice: Option<String>,
}

impl Dropped {
    pub fn of(text: &str) -> Dropped {
        match Workspace::from_file(text) {
            Some(workspace) => Dropped::Workspace(workspace),
            None if is_catalog(text.as_bytes()) => Dropped::Catalog,
            None => Dropped::Text,
        }
    }
}

impl Effect {
    fn replaced_if(is_changed: bool) -> Effect {
        match is_changed {
            true => Effect::Replaced,
            false => Effect::None,
        }
    }
}

impl Memory {
    pub fn new(examples: Examples) -> Memory {
        Memory {
            examples,
            ..Memory::default()
        }
    }

    /// For another workspace. All that it takes from the `earlier` one is what each can undo.
    pub fn following(mut self, earlier: &Memory, left: &Workspace, opened: &Workspace) -> Memory {
        self.history = earlier.history.clone();
        self.history.switch(left, opened);
        self
    }

    pub fn apply(&mut self, workspace: &mut Workspace, event: Event) -> Effect {
        let before = workspace.clone();
        let effect = match event {
            Event::Edited { file, text, pasted } if file == Workspace::SCRIPT => {
                self.edit_script(workspace, &text, pasted.as_deref())
            }
            Event::Edited { file, text, pasted } => {
                self.edit(workspace, &file, &text, pasted.as_deref())
            }
            Event::Dropped { name, text, onto } => self.drop(workspace, &name, &text, onto),
            Event::DroppedSeveral(files) => self.drop_several(workspace, &files),
            Event::Pasted(text) if is_config(&text) => self.open_config(workspace, None, &text),
            Event::Read(contents) if self.awaits(workspace, &contents) => {
                self.crd.settle(workspace, &contents);
                if self.crd.is_typed_in {
                    return Effect::Replaced;
                }
                Effect::Replaced
            }
            Event::Pasted(_) | Event::Read(_) => Effect::None,
            Event::ConfigRead(check) => Effect::replaced_if(self.follow(workspace, check)),
            Event::Worked(change) => return self.take_over(workspace, change),
            Event::CheckAccepted(check) => self.accept(workspace, &check),
            Event::ResourceIsConfig => {
                let text = workspace.text(workspace.shown_resource()).into_owned();
                self.open_config(workspace, None, &text)
            }
            Event::ExampleDismissed => {
                let example = self.examples.on_show(workspace);
                example.inspect(|example| example.remove_from(workspace, Workspace::SCRIPT));
                Effect::replaced_if(example.is_some())
            }
            Event::BundledRestored => {
                self.restore_bundled(workspace);
                Effect::Replaced
            }
            Event::Undo => {
                self.lender = None;
                return match self.history.undo(workspace) {
                    Some(false) => Effect::Superseded,
                    fits => Effect::replaced_if(fits.is_some()),
                };
            }
        };
        if effect == Effect::Replaced {
            self.keep_way_back("paste", before, workspace);
        }
        effect
    }

    /// Makes any other change of the user's, with a way back if it takes a text away.
    pub fn change(&mut self, workspace: &mut Workspace, change: impl FnOnce(&mut Workspace)) {
        let before = workspace.clone();
        change(workspace);
        self.keep_way_back("change", before, workspace);
    }

    /// The name of the change that [`Event::Undo`] would take back.
    pub fn last_change(&self) -> Option<&'static str> {
        self.history.last().map(|change| change.name)
    }

    /// Why the last event did less than was asked.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// What the resource file held before, the newest last, if it may just have become a CRD.
    pub fn earlier_texts(&self, workspace: &Workspace) -> Option<&[Arc<[u8]>]> {
        self.crd.earlier(workspace)
    }

    /// Whether [`Event::Read`] would change anything. After most keys it would not.
    pub fn awaits(&self, workspace: &Workspace, contents: &Contents) -> bool {
        contents.is_crd && self.earlier_texts(workspace).is_some()
    }

    fn keep_way_back(&mut self, name: &'static str, before: Workspace, after: &Workspace) {
        if before.file(Workspace::SCRIPT) != after.file(Workspace::SCRIPT) {
            self.original = None;
        }
        let has_editor = |file: &str| {
            let shows = |pane| before.file_in(pane) == file && after.file_in(pane) == file;
            shows(Pane::Check) || shows(Pane::Resource)
        };
        let is_lost = |(file, text): (&String, &Arc<[u8]>)| {
            after.files.get(file) != Some(text)
                && before.has_text(file)
                && !has_editor(file)
                && !self.examples.0.iter().any(|example| example.has_text(text))
                && !after.files.values().any(|other| other == text)
        };
        if before.files.iter().any(is_lost) {
            let after = after.clone();
            self.history.push(Change {
                name,
                before,
                after,
            });
        }
    }

    fn take_over(&mut self, workspace: &mut Workspace, change: Change) -> Effect {
        let before = workspace.clone();
        // With other files, it may well be another workspace.
        let is_same = workspace.files.keys().eq(change.before.files.keys());
        if !(is_same && change.make(workspace)) {
            let notice = "That was not done, as the workspace changed in the meantime. Try again.";
            self.notice = Some(notice.into());
            return Effect::None;
        }
        self.history.push(Change {
            name: change.name,
            before,
            after: workspace.clone(),
        });
        Effect::Replaced
    }

    fn edit(
        &mut self,
        workspace: &mut Workspace,
        file: &str,
        text: &str,
        pasted: Option<&str>,
    ) -> Effect {
        let before = workspace.files.get(file).cloned().unwrap_or_default();
        let is_paste = edit::is_paste(&before, text.as_bytes());
        if edit::is_pasted_over(&before, text.as_bytes()) {
            self.pasted_over = Some((file.into(), before));
        }
        // A configuration goes back into a repository, so it keeps its own line ends.
        let as_pasted = |config: &str| pasted.filter(|pasted| pasted.lines().eq(config.lines()));
        if let Some(config) = pasted_config(workspace, file, text) {
            let is_over_script = file == Workspace::SCRIPT && config.len() == text.len();
            let effect = self.open_config(workspace, None, as_pasted(config).unwrap_or(config));
            if is_over_script {
                workspace.files.remove(file);
            }
            return effect;
        }
        if let Some(config) = as_pasted(text).filter(|_| workspace.config_file() == Some(file)) {
            workspace.set_config(config);
            return Effect::Replaced;
        }
        match self.write(workspace, file, text, is_paste) {
            true => Effect::Replaced,
            false if is_paste => Effect::Inserted,
            false => Effect::Typed,
        }
    }

    fn drop(
        &mut self,
        workspace: &mut Workspace,
        name: &str,
        text: &str,
        onto: Option<String>,
    ) -> Effect {
        if is_dropped_config(name, text, onto.as_deref().unwrap_or(Workspace::SCRIPT)) {
            return self.open_config(workspace, Some(name), text);
        }
        match &onto {
            Some(file) => _ = self.write(workspace, file, text, true),
            None => self.refuse(&[(name, "drop a check or a resource on its own pane")]),
        }
        Effect::replaced_if(onto.is_some())
    }

    /// Tells whether an example made way.
    fn write(&mut self, workspace: &mut Workspace, file: &str, text: &str, is_paste: bool) -> bool {
        let is_resource = file == workspace.shown_resource();
        if is_resource {
            self.crd.note(workspace, text, is_paste);
        }
        let outgrown = (is_resource && is_paste).then(|| self.outgrown(workspace, text));
        workspace.set_file(file, text);
        let outgrown = outgrown.flatten();
        outgrown.is_some_and(|example| self.make_way(workspace, example, text))
    }

    /// An example makes way. A script of the user's own stays, and can be saved into the file. An
    /// earlier configuration stays behind with its workspace, and so does a script out of it.
    fn open_config(&self, workspace: &mut Workspace, name: Option<&str>, text: &str) -> Effect {
        let supersedes = workspace.config_file().is_some();
        if supersedes && workspace.settings.entry.is_some() {
            workspace.files.remove(Workspace::SCRIPT);
        }
        if let Some(example) = self.examples.with_script_of(workspace) {
            let shown = workspace.shown_resource().to_owned();
            example.remove_from(workspace, &shown);
        }
        let unnamed = match text {
            _ if text.contains("kind: ConfigMap") => "argocd-cm.yaml",
            _ if text.contains("kind:") || text.contains("op:") => "config.yaml",
            _ if text.trim_start().starts_with(['{', '[']) => "config.json",
            _ => "values.yaml",
        };
        workspace.show_system(healthpad_systems::default());
        workspace.open_config(name.unwrap_or(unnamed), text);
        match supersedes {
            true => Effect::Superseded,
            false => Effect::Replaced,
        }
    }

    /// Opens a check in an empty script pane, and keeps an unedited one in step with the file.
    fn follow(&mut self, workspace: &mut Workspace, check: ConfigCheck) -> bool {
        let before = self.config_check.replace(check.clone());
        let was_shown =
            before.is_some_and(|before| before.key == check.key && workspace.shows(&before));
        let follows = match workspace.shows(&check) {
            true => workspace.settings.entry.as_ref() != Some(&check.key),
            false => workspace.is_vacant() || was_shown,
        };
        if follows {
            workspace.open_check(&check);
        }
        follows
    }

    /// An example makes way. The user's own script and cases stay, even one that the check was pasted over.
    fn accept(&self, workspace: &mut Workspace, check: &ForeignCheck) -> Effect {
        let example = self.examples.on_show(workspace);
        let from = workspace.file_in(check.pane).to_owned();
        workspace.adopt(check);
        if let Some((file, text)) = &self.pasted_over
            && *file == from
            && !workspace.has_text(file)
            && !example.is_some_and(|example| example.has_text(text))
        {
            workspace.files.insert(from, text.clone());
        }
        if let Some(example) = example {
            let file = example.system().check_file().unwrap_or_default();
            if workspace.file(file).is_empty() || example.has_text(workspace.file(file)) {
                example.remove_from(workspace, "");
                workspace.files.remove(file);
            }
        }
        Effect::Replaced
    }
}

/// The configuration that an edit pastes into one of the two panes.
fn pasted_config<'a>(workspace: &Workspace, file: &str, text: &'a str) -> Option<&'a str> {
    let is_pane = file == Workspace::SCRIPT || file == workspace.shown_resource();
    if !(workspace.system().features.lookup && is_pane && is_config(text)) {
        return None;
    }
    let before = workspace.text(file);
    let whole = Some(text).filter(|_| !is_config(&before));
    let config = edit::inserted(&before, text).or(whole);
    config.filter(|config| is_meant_as_config(config, file))
}

fn is_dropped_config(name: &str, text: &str, onto: &str) -> bool {
    is_meant_as_config(text, onto) && !name.ends_with(".lua") && !is_catalog(text.as_bytes())
}

/// A live resource that happens to hold settings is there to be judged.
fn is_meant_as_config(text: &str, file: &str) -> bool {
    is_config(text) && (file == Workspace::SCRIPT || !is_live(text))
}
