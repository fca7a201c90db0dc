//! How panes reach the state: [`use_app_state`] to read it, and [`use_store`] to change it.

use std::ops::Deref;
use std::rc::Rc;

use yew::prelude::*;

use crate::state::{Action, Notice, State, StateHandle};
use crate::storage::{Kept, Opened, Saver};

/// Renders the caller again when the state changes.
#[hook]
pub fn use_app_state() -> AppState {
    use_context().expect("App provides the state")
}

/// The same, for a part of the verdict. That renders in the frame of a key, before the panes do.
#[hook]
pub fn use_verdict_state() -> AppState {
    use_context::<Answers>();
    use_app_state()
}

#[derive(Clone, PartialEq)]
struct Answers(u32);

/// Lets the panes in `page` reach the state.
pub fn provide(handle: StateHandle, store: Store, page: Html) -> Html {
    let (answers, rendered) = (Answers(handle.answers), handle.rendered);
    html! {
        <ContextProvider<Store> context={store}>
            <ContextProvider<AppState> context={AppState { handle, rendered }}>
                <ContextProvider<Answers> context={answers}>{ page }</ContextProvider<Answers>>
            </ContextProvider<AppState>>
        </ContextProvider<Store>>
    }
}

/// Always reads the newest state, even in a handler from an earlier render.
#[derive(Clone)]
pub struct AppState {
    handle: StateHandle,
    rendered: u32,
}

impl Deref for AppState {
    type Target = State;

    fn deref(&self) -> &State {
        &self.handle
    }
}

impl PartialEq for AppState {
    fn eq(&self, other: &AppState) -> bool {
        self.rendered == other.rendered
    }
}

/// Never renders the caller again.
#[hook]
pub fn use_store() -> Store {
    use_context().expect("App provides the store")
}

#[derive(Clone)]
pub struct Store {
    dispatcher: UseReducerDispatcher<State>,
    pub saver: Rc<Saver>,
}

impl Store {
    pub fn new(dispatcher: UseReducerDispatcher<State>, saver: Rc<Saver>) -> Store {
        Store { dispatcher, saver }
    }

    pub fn dispatch(&self, action: Action) {
        self.dispatcher.dispatch(action);
    }

    /// An event handler that dispatches an action.
    pub fn on<E>(&self, action: impl Fn(E) -> Action + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |event| store.dispatch(action(event)))
    }

    pub fn report_problem(&self, problem: impl ToString) {
        self.dispatch(Action::Notify(Notice::Problem(problem.to_string())));
    }

    /// Switches to another workspace, keeping the present one.
    pub fn open(&self, opened: Opened) {
        self.try_open(opened);
    }

    /// The same. False if the present work cannot be saved, and the user would rather stay with it.
    pub fn try_open(&self, opened: Opened) -> bool {
        const UNSAVED: &str = "Your present work could not be saved in this browser. Discard it?";
        self.saver.restore_if_deleted();
        let is_saved = self.save();
        if !is_saved && !gloo::dialogs::confirm(UNSAVED) {
            return false;
        }
        let work_vanishes = is_saved && self.saver.current_key().is_some() && !opened.edited;
        self.saver.follow(&opened);
        let Opened {
            workspace,
            edited,
            is_new,
            ..
        } = opened;
        self.dispatch(Action::Open {
            workspace,
            edited,
            is_new,
        });
        self.dispatch(Action::SetUnsaved(None));
        if work_vanishes {
            let kept = "Your earlier work is kept under Workspaces.";
            self.dispatch(Action::Notify(Notice::Done(kept.to_owned())));
        }
        true
    }

    /// Saves now, and tells whether the user's work is safe. The user hears of trouble once.
    pub fn save(&self) -> bool {
        let was_failing = self.saver.is_failing();
        let result = self.saver.flush();
        if result.is_err() != was_failing {
            self.dispatch(Action::SetUnsaved(result.as_ref().err().cloned()));
        }
        if let Ok(Kept::AsCopy(name)) = &result {
            self.report_problem(format!(
                "Another tab has changed this workspace, so this tab's version is saved beside it \
                 as “{name}”. Both are under Workspaces."
            ));
            let name = Some(name.clone());
            self.dispatch(Action::change(|workspace| workspace.settings.name = name));
        }
        result.is_ok()
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Store) -> bool {
        Rc::ptr_eq(&self.saver, &other.saver)
    }
}
