//! How edits to cases reach the workspace, and how one is taken back.

use std::collections::BTreeSet;

use healthpad_ide::{CaseEdit, TestCase, Workspace};
use jobs::cases::EditCases;
use yew::prelude::*;

use crate::panes::text::short_name;
use crate::scheduler;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};

/// A worker edits the suite, since the page has no YAML parser.
pub fn edit(
    state: &State,
    store: &Store,
    suite: &str,
    edit: CaseEdit,
    on_undo: Option<UseStateSetter<Option<Undo>>>,
) {
    let deleted = match &edit {
        CaseEdit::Delete(id) => Some(short_name(&id.file).to_owned()),
        _ => None,
    };
    let (before, store) = (state.workspace.clone(), store.clone());
    let job = EditCases {
        workspace: before.clone(),
        suite: suite.to_owned(),
        edit,
    };
    yew::platform::spawn_local(async move {
        let after = match scheduler::call(job).await.flatten() {
            Ok(after) => after,
            Err(cause) => return store.report_problem(cause.replace('`', "")),
        };
        let change = Change { before, after };
        if let Some(on_undo) = on_undo {
            let change = change.reversed();
            on_undo.set(deleted.map(|deleted| Undo { deleted, change }));
        }
        store.dispatch(change.action());
    });
}

/// Touches only the files that differ, so that it loses nothing typed elsewhere in the meantime.
#[derive(Clone)]
struct Change {
    before: Workspace,
    after: Workspace,
}

impl Change {
    fn files(&self) -> BTreeSet<&String> {
        let (before, after) = (&self.before.files, &self.after.files);
        let names = before.keys().chain(after.keys());
        names
            .filter(|name| before.get(*name) != after.get(*name))
            .collect()
    }

    fn fits(&self, workspace: &Workspace) -> bool {
        let is_as_before =
            |name: &&String| workspace.files.get(*name) == self.before.files.get(*name);
        self.files().iter().all(is_as_before)
    }

    fn reversed(&self) -> Change {
        Change {
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }

    fn action(self) -> Action {
        Action::change(move |workspace| {
            if !self.fits(workspace) {
                return;
            }
            for name in self.files() {
                match self.after.files.get(name) {
                    Some(bytes) => workspace.files.insert(name.clone(), bytes.clone()),
                    None => workspace.files.remove(name),
                };
            }
            if self.before.settings.resource != self.after.settings.resource {
                workspace.settings.resource = self.after.settings.resource;
            }
        })
    }
}

pub struct Undo {
    deleted: String,
    change: Change,
}

impl Undo {
    /// Shown for as long as the deletion can be taken back.
    pub fn button(&self, state: &State, store: &Store) -> Html {
        if !self.change.fits(&state.workspace) {
            return Html::default();
        }
        let change = self.change.clone();
        let title = format!("Bring back {}", self.deleted);
        html! {
            <button class="button small outlined" {title} onclick={store.on(move |_| change.clone().action())}>
                { "Undo delete" }
            </button>
        }
    }
}

/// Sets the page's clock to that of the case on show, and releases it when that case is left.
///
/// The outer `None` means that the cases are still being run.
#[hook]
pub fn use_case_clock(shown: Option<Option<&TestCase>>) {
    let state = use_app_state();
    let store = use_store();
    let last = use_mut_ref(|| None);
    let shown = shown.map(|case| case.and_then(|case| Some((case.id.clone(), case.now?))));
    use_effect_with((shown, state.opened), move |(shown, opened)| {
        let Some(shown) = shown else { return };
        let lent = shown.clone().map(|(id, now)| (id, now, *opened));
        let before = last.replace(lent.clone());
        let clock = state.workspace.settings.now;
        let wanted = match (&before, &lent) {
            _ if before == lent => clock,
            (_, Some((_, now, _))) => Some(*now),
            (Some((_, now, then)), None) if then == opened && clock == Some(*now) => None,
            _ => clock,
        };
        if wanted != clock {
            store.dispatch(Action::SetClock(wanted));
        }
    });
}
