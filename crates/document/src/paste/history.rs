//! The way back from the changes that no editor can undo.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::Workspace;

/// From one state of a workspace to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// What follows "Undo" on its button.
    pub name: &'static str,
    pub before: Workspace,
    pub after: Workspace,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    /// Of the open workspace, the newest last.
    steps: Vec<Rc<Change>>,
    /// Of the others, each with the workspace as it was left.
    left: Vec<(Rc<Workspace>, Rc<Change>)>,
    /// Whether the newest step's earlier state is about to be opened. The user may yet refuse that.
    is_going_back: bool,
}

impl Change {
    /// Touches only what differs, so that it loses nothing typed elsewhere in the meantime.
    /// Does nothing, and says so, if any of that has changed.
    pub(super) fn make(&self, workspace: &mut Workspace) -> bool {
        carry(&self.before, &self.after, workspace)
    }
}

impl History {
    pub fn push(&mut self, change: Change) {
        if change.before.files != change.after.files {
            self.steps.push(Rc::new(change));
        }
    }

    pub fn last(&self) -> Option<&Change> {
        self.steps.last().map(Rc::as_ref)
    }

    /// Takes back the newest change. If later edits are in its way, the workspace goes back as a
    /// whole, and this gives false.
    pub fn undo(&mut self, workspace: &mut Workspace) -> Option<bool> {
        let step = self.steps.last()?;
        self.is_going_back = !carry(&step.after, &step.before, workspace);
        match self.is_going_back {
            true => *workspace = step.before.clone(),
            false => _ = self.steps.pop(),
        }
        Some(!self.is_going_back)
    }

    /// The steps stay with their workspace, and are there again when it is.
    pub fn switch(&mut self, left: &Workspace, opened: &Workspace) {
        let is_going_back = std::mem::take(&mut self.is_going_back);
        let is_undone = |step: &mut Rc<Change>| is_going_back && step.before == *opened;
        if self.steps.pop_if(is_undone).is_some() {
            return;
        }
        let left = Rc::new(left.clone());
        let steps = self.steps.drain(..);
        self.left.extend(steps.map(|step| (left.clone(), step)));
        let is_opened = |(workspace, _): &mut (Rc<Workspace>, _)| {
            workspace.settings.name == opened.settings.name && workspace.files == opened.files
        };
        let own = self.left.extract_if(.., is_opened);
        self.steps = own.map(|(_, step)| step).collect();
    }
}

fn carry(from: &Workspace, to: &Workspace, workspace: &mut Workspace) -> bool {
    let names = from.files.keys().chain(to.files.keys());
    let differs = |name: &&String| from.files.get(*name) != to.files.get(*name);
    let names: BTreeSet<_> = names.filter(differs).collect();
    let is_as_it_was = |name: &str| workspace.files.get(name) == from.files.get(name);
    // An entry says what the script is, which would be false of another script.
    let entry_fits = from.settings.entry == to.settings.entry || is_as_it_was(Workspace::SCRIPT);
    if !(entry_fits && names.iter().all(|name| is_as_it_was(name))) {
        return false;
    }
    for name in names {
        match to.files.get(name) {
            Some(bytes) => workspace.files.insert(name.clone(), bytes.clone()),
            None => workspace.files.remove(name),
        };
    }
    macro_rules! carry_settings {
        ($($name:ident),+) => {
            $(if from.settings.$name != to.settings.$name {
                workspace.settings.$name.clone_from(&to.settings.$name);
            })+
        };
    }
    carry_settings!(
        open_libs,
        resource,
        item,
        entry,
        system,
        actions_for,
        saves_actions
    );
    true
}
