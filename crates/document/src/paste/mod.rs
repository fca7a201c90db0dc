//! What a paste, a drop or an edit does to the workspace.
//!
//! [`Memory::apply`] decides it all. What takes a parser to see arrives a moment later, as an
//! [`Event`] of its own.

mod edit;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::recognise::{is_catalog, is_config, is_live};
use crate::{ConfigCheck, Example, Examples, ForeignCheck, LinkError, Workspace};

const CRD_KIND: &str = "CustomResourceDefinition";

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A file's editor now holds this text.
    Edited { file: String, text: String },
    /// A file was opened or dropped, onto a pane's file or beside the panes.
    Dropped {
        name: String,
        text: String,
        onto: Option<String>,
    },
    /// A text was pasted beside the panes.
    Pasted(String),
    /// The panes, as they are now, have been read.
    Read(Contents),
    /// The configuration, as it is now, has this for the script pane.
    ConfigRead(ConfigCheck),
    /// The user took up the offer to check with another system.
    CheckAccepted(ForeignCheck),
    /// The user took up the offer to open the resource as a configuration.
    ResourceIsConfig,
    /// The user took up the offer to remove the example's cases.
    ExampleDismissed,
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
}

/// What a parser sees in the two panes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contents {
    /// Of the resource file's first resource. Empty if that cannot be read.
    pub kind: String,
    /// If it holds CRDs and nothing else: whether one defines [`Memory::earlier_resource`].
    pub crd_fits: Option<bool>,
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

/// What is left of an example after the user has brought a resource of another kind.
#[derive(Debug, PartialEq)]
pub enum Remnant {
    Cases(&'static Example),
    Script(&'static Example),
}

/// What earlier events tell about the next. It starts anew with each workspace.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    examples: Examples,
    /// Whether the resource last changed at a stroke, and not by typing.
    is_pasted: bool,
    /// A file's name, and what it held before it was last pasted over.
    pasted_over: Option<(String, Arc<[u8]>)>,
    /// A resource file's name, and its last text that was neither blank nor like a CRD.
    resource: Option<(String, Arc<[u8]>)>,
    /// Whether that file may have become a CRD since.
    may_be_crd: bool,
    /// The configuration's check as it was last read.
    config_check: Option<ConfigCheck>,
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

impl Memory {
    pub fn new(examples: Examples) -> Memory {
        Memory {
            examples,
            ..Memory::default()
        }
    }

    pub fn apply(&mut self, workspace: &mut Workspace, event: Event) -> Effect {
        let is_changed = match event {
            Event::Edited { file, text } => return self.edit(workspace, &file, &text),
            Event::Dropped { name, text, onto } => self.drop(workspace, &name, &text, onto),
            Event::Pasted(text) => is_config(&text) && self.open_config(workspace, None, &text),
            Event::Read(contents) => self.settle(workspace, &contents),
            Event::ConfigRead(check) => self.follow(workspace, check),
            Event::CheckAccepted(check) => self.accept(workspace, &check),
            Event::ResourceIsConfig => {
                let text = workspace.text(workspace.shown_resource()).into_owned();
                self.open_config(workspace, None, &text)
            }
            Event::ExampleDismissed => self.remove_example_cases(workspace),
        };
        if is_changed {
            Effect::Replaced
        } else {
            Effect::None
        }
    }

    /// The resource that a CRD may have been pasted over.
    pub fn earlier_resource(&self, workspace: &Workspace) -> Option<&Arc<[u8]>> {
        let (file, text) = self.resource.as_ref().filter(|_| self.may_be_crd)?;
        (file == workspace.shown_resource()).then_some(text)
    }

    /// Whether [`Event::Read`] would change anything. After most keys it would not.
    pub fn awaits(&self, workspace: &Workspace, contents: &Contents) -> bool {
        self.is_new_crd(workspace, contents) || self.outgrows_example(workspace, contents)
    }

    /// `kind` is that of the resource on show, and `script_key` the entry that the script stands for.
    pub fn remnant(
        &self,
        workspace: &Workspace,
        kind: &str,
        script_key: Option<&str>,
    ) -> Option<Remnant> {
        let is_other = |example: &&Example| is_resource_beside(example, kind);
        // After a paste, the cases go unasked.
        let cases = self.examples.on_show(workspace).filter(|_| !self.is_pasted);
        let script = self.examples.with_script_of(workspace).filter(|example| {
            workspace.system() == example.system()
                && workspace.config_file().is_none()
                && !script_key.is_some_and(|key| key.ends_with(example.kind))
        });
        let cases = cases.filter(is_other).map(Remnant::Cases);
        cases.or(script.filter(is_other).map(Remnant::Script))
    }

    fn edit(&mut self, workspace: &mut Workspace, file: &str, text: &str) -> Effect {
        let before = workspace.files.get(file).cloned().unwrap_or_default();
        let is_paste = edit::is_paste(&before, text.as_bytes());
        if edit::is_pasted_over(&before, text.as_bytes()) {
            self.pasted_over = Some((file.into(), before));
        }
        if self.edit_pastes_config(workspace, file, text) {
            return Effect::Replaced;
        }
        self.write(workspace, file, text, is_paste);
        if is_paste {
            Effect::Inserted
        } else {
            Effect::Typed
        }
    }

    /// Opens a configuration that an edit pastes into one of the two panes.
    fn edit_pastes_config(&self, workspace: &mut Workspace, file: &str, text: &str) -> bool {
        let is_script = file == Workspace::SCRIPT;
        let is_pane = is_script || file == workspace.shown_resource();
        if !(workspace.system().features.lookup && is_pane && is_config(text)) {
            return false;
        }
        let before = workspace.text(file);
        let inserted = edit::inserted(&before, text);
        let whole = Some(text).filter(|_| !is_config(&before));
        let Some(config) = inserted
            .or(whole)
            .filter(|config| is_meant_as_config(config, file))
        else {
            return false;
        };
        self.open_config(workspace, None, config);
        if is_script && inserted.is_none() {
            workspace.files.remove(Workspace::SCRIPT);
        }
        true
    }

    fn drop(
        &mut self,
        workspace: &mut Workspace,
        name: &str,
        text: &str,
        onto: Option<String>,
    ) -> bool {
        let file = onto.as_deref().unwrap_or(Workspace::SCRIPT);
        let is_other = name.ends_with(".lua") || is_catalog(text.as_bytes());
        if is_meant_as_config(text, file) && !is_other {
            return self.open_config(workspace, Some(name), text);
        }
        onto.map(|file| self.write(workspace, &file, text, true))
            .is_some()
    }

    fn write(&mut self, workspace: &mut Workspace, file: &str, text: &str, is_paste: bool) {
        if file == workspace.shown_resource() {
            self.is_pasted = is_paste;
            self.may_be_crd = is_like_crd(text);
            self.resource.take_if(|(known, _)| known != file);
            let is_resource = workspace.has_text(file) && !is_like_crd(&workspace.text(file));
            if is_resource || self.resource.is_none() {
                let before = workspace.files.get(file).filter(|_| is_resource);
                self.resource = Some((file.into(), before.cloned().unwrap_or_default()));
            }
        }
        workspace.set_file(file, text);
    }

    /// An example makes way. A script of the user's own stays, and can be saved into the file.
    fn open_config(&self, workspace: &mut Workspace, name: Option<&str>, text: &str) -> bool {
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
        true
    }

    fn settle(&mut self, workspace: &mut Workspace, contents: &Contents) -> bool {
        if !self.is_new_crd(workspace, contents) {
            return self.outgrows_example(workspace, contents)
                && self.remove_example_cases(workspace);
        }
        let file = workspace.shown_resource().to_owned();
        workspace.set_file(Workspace::CRD, workspace.files[&file].clone());
        // Any other CRD stays on show too, since a script may be meant to judge it.
        if let (Some(true), Some(resource)) = (contents.crd_fits, self.earlier_resource(workspace))
        {
            workspace.files.insert(file, resource.clone());
        }
        self.may_be_crd = false;
        true
    }

    fn is_new_crd(&self, workspace: &Workspace, contents: &Contents) -> bool {
        contents.crd_fits.is_some() && self.earlier_resource(workspace).is_some()
    }

    /// A pasted check of another system has an offer of its own, which sees to the example.
    fn outgrows_example(&self, workspace: &Workspace, contents: &Contents) -> bool {
        let example = || self.examples.on_show(workspace);
        self.is_pasted
            && contents.foreign_check.is_none()
            && example().is_some_and(|example| is_resource_beside(example, &contents.kind))
    }

    fn remove_example_cases(&self, workspace: &mut Workspace) -> bool {
        let example = self.examples.on_show(workspace);
        example
            .map(|example| example.remove_from(workspace, Workspace::SCRIPT))
            .is_some()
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
    fn accept(&self, workspace: &mut Workspace, check: &ForeignCheck) -> bool {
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
        let script = workspace.file(Workspace::SCRIPT);
        if let Some(example) =
            example.filter(|example| script.is_empty() || example.has_text(script))
        {
            example.remove_from(workspace, "");
            workspace.files.remove(Workspace::SCRIPT);
        }
        true
    }
}

/// The kind alone is not enough: an Application lists those that it has applied.
fn is_like_crd(text: &str) -> bool {
    text.contains(CRD_KIND) && text.contains("apiextensions.k8s.io/")
}

/// A live resource that happens to hold settings is there to be judged.
fn is_meant_as_config(text: &str, file: &str) -> bool {
    is_config(text) && (file == Workspace::SCRIPT || !is_live(text))
}

/// A pasted CRD is none: it becomes the schema, and gives the resource back.
fn is_resource_beside(example: &Example, kind: &str) -> bool {
    !matches!(kind, "" | CRD_KIND) && kind != example.kind
}
