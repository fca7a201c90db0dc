//! The page's one state value, and every way in which it changes.

use std::rc::Rc;
use std::sync::Arc;

use healthpad_workspace::cel::Account;
use healthpad_workspace::config::Looked;
use healthpad_workspace::{CaseId, Input, Report, Request, System, Workspace};
use jobs::config::Cluster;
use yew::prelude::*;

use crate::panes::config::opening::adopt_edit;
use crate::pasting::{is_paste, is_pasted_over};
use crate::shelf::Shelf;

pub type StateHandle = UseReducerHandle<State>;

#[derive(Clone, Default)]
pub struct State {
    pub workspace: Workspace,
    /// Whether the workspace holds the user's own work, and not only an example or a link.
    pub edited: bool,
    /// Whether the resource last changed at a stroke, and not by typing.
    pub pasted: bool,
    /// A file's name, and what it held before it was last pasted over.
    pub pasted_over: Option<(String, Arc<[u8]>)>,
    /// The address bar's fragment. It is dropped once it no longer describes the workspace.
    pub fragment: Option<Rc<str>>,
    /// Counts changes to the workspace.
    pub revision: u32,
    /// Counts the changes that the panes render for. A key is rendered with its answer, in one go.
    pub rendered: u32,
    /// Counts workspaces opened, so that undo never crosses from one into another.
    pub opened: u32,
    /// Counts changes of text made outside the editors, which must then catch up.
    pub replaced: u32,
    /// When the workspace last changed, in Unix seconds. Every job sees this one time.
    pub real_time: i64,
    /// The newest answer. It stays on show while the next one is worked out.
    pub answer: Option<Rc<Answer>>,
    /// Whether the next answer is taking long enough to say so.
    pub slow: bool,
    /// The name of the open details tab.
    pub tab: Option<&'static str>,
    pub notice: Option<Notice>,
    /// Catalogues. `shelf.bundled` is what lookups take for Argo CD's bundled checks.
    pub shelf: Shelf,
    /// The case last picked, which tells apart those that share a file.
    pub case: Option<CaseId>,
}

/// The verdict on one revision of the workspace.
pub struct Answer {
    pub revision: u32,
    /// The texts that the report's spans are in.
    pub workspace: Workspace,
    pub now: i64,
    /// The error is a fault of healthpad's or the browser's, never of the user's texts.
    pub report: Result<Report, String>,
    /// How the check was found, if that was left to the lookup.
    pub looked: Option<Looked>,
    /// What a CEL system says beyond the report.
    pub account: Option<Account>,
}

#[derive(Clone, PartialEq)]
pub enum Notice {
    /// Goes away by itself.
    Done(String),
    /// Stays until it is dismissed.
    Problem(String),
    /// The same, with an offer to download the workspace.
    Unsaved(String),
}

#[allow(
    clippy::large_enum_variant,
    reason = "an action is applied at once, never stored"
)]
pub enum Action {
    /// Use `Store::open`, which first saves the work that this replaces.
    Open {
        workspace: Workspace,
        edited: bool,
    },
    /// The user typed in a file's editor.
    Edit {
        file: String,
        text: String,
    },
    /// Any other change of the user's to files or settings. The editors follow it, undoably.
    Change(Box<dyn FnOnce(&mut Workspace)>),
    ShowResource(String),
    ShowCase(CaseId),
    /// One of several resources in the file on show.
    ShowItem(usize),
    /// None is Argo CD.
    ShowSystem(Option<System>),
    SetOpenLibs(bool),
    SetClock(Option<i64>),
    SetFragment(Option<Rc<str>>),
    ShowTab(Option<&'static str>),
    /// Use the functions of `shelf`.
    Shelf(Box<dyn FnOnce(&mut Shelf)>),
    /// The answer to a key is late, so the panes render without it.
    AnswerIsLate,
    RunIsSlow,
    Answered(Answer),
    Notify(Notice),
    Dismiss,
    /// The workspace is safe in storage.
    Saved,
}

impl Action {
    pub fn change(change: impl FnOnce(&mut Workspace) + 'static) -> Action {
        Action::Change(Box::new(change))
    }

    /// Adds a resource as a new case, and shows it. The name is made safe and unique.
    pub fn add_case(name: impl Into<String>, resource: impl Into<String>) -> Action {
        let (name, resource) = (name.into(), resource.into());
        Action::change(move |workspace| workspace.add_case(&name, resource))
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        state.apply(action);
        Rc::new(state)
    }
}

impl State {
    /// The newest report, which may be about an older text. Show this, so that nothing flickers.
    pub fn report(&self) -> Option<&Report> {
        self.answer.as_ref()?.report.as_ref().ok()
    }

    /// The report on the workspace as it is. Use this for spans, which an edit outdates.
    pub fn current_report(&self) -> Option<&Report> {
        let is_current = self.answer.as_ref()?.revision == self.revision;
        self.report().filter(|_| is_current)
    }

    /// How the newest report's check was found.
    pub fn looked(&self) -> Option<&Looked> {
        self.answer.as_ref()?.looked.as_ref()
    }

    pub fn cluster(&self) -> Cluster {
        Cluster {
            workspace: self.workspace.clone(),
            bundled: self
                .shelf
                .bundled
                .as_ref()
                .map(|catalog| catalog.files.clone()),
            now: self.now(),
        }
    }

    /// The script and the resource on show.
    pub fn request(&self) -> Request {
        let shown = self.workspace.shown_resource();
        Request {
            explain: true,
            ..self.workspace.request(shown, self.real_time)
        }
    }

    /// The name of the file on show as one of a request's texts.
    pub fn file_of(&self, input: Input) -> &str {
        self.workspace.file_in(input)
    }

    /// The file that the explanation's spans are in. Eno's expressions may be on the resource.
    pub fn explained_file(&self) -> &str {
        self.file_of(
            self.account()
                .map_or(Input::Script, |account| account.source),
        )
    }

    pub fn account(&self) -> Option<&Account> {
        self.answer.as_ref()?.account.as_ref()
    }

    /// The time that scripts see.
    pub fn now(&self) -> i64 {
        self.workspace.settings.now.unwrap_or(self.real_time)
    }

    pub fn apply(&mut self, action: Action) {
        let (was_answered, replaced) = (self.current_report().is_some(), self.replaced);
        let is_edit = matches!(&action, Action::Edit { file, text } if !is_paste(self.workspace.file(file), text.as_bytes()));
        self.act(action);
        let is_key = is_edit && was_answered && self.replaced == replaced;
        self.rendered += u32::from(!is_key);
        // Another system's answer says nothing of the check on show.
        let system = self.workspace.settings.system;
        self.answer
            .take_if(|answer| answer.workspace.settings.system != system);
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Open { workspace, edited } => {
                *self.change() = workspace;
                self.edited = edited;
                self.opened += 1;
                self.pasted = false;
                self.pasted_over = None;
                self.notice = None;
            }
            Action::Edit { file, text } => {
                if file == self.workspace.shown_resource() {
                    self.pasted = is_paste(self.workspace.file(&file), text.as_bytes());
                }
                if let Some(before) = self.workspace.files.get(&file)
                    && is_pasted_over(before, text.as_bytes())
                {
                    self.pasted_over = Some((file.clone(), before.clone()));
                }
                match adopt_edit(self.change(), &file, &text) {
                    true => self.replaced += 1,
                    false => self.workspace.set_file(&file, text),
                }
                self.edited = true;
            }
            Action::Change(change) => {
                change(self.change());
                self.pasted = true;
                self.edited = true;
                self.replaced += 1;
            }
            Action::ShowResource(file) => {
                self.change().settings.resource = Some(file);
                self.workspace.settings.item = None;
            }
            Action::ShowItem(item) => self.change().settings.item = Some(item),
            Action::ShowCase(id) => {
                self.apply(Action::ShowResource(id.file.clone()));
                self.case = Some(id);
            }
            Action::ShowSystem(system) => self.change().settings.system = system,
            Action::SetOpenLibs(open) => self.change().settings.open_libs = open,
            Action::SetClock(now) => self.change().settings.now = now,
            Action::SetFragment(fragment) => self.fragment = fragment,
            Action::ShowTab(tab) => self.tab = tab,
            Action::Shelf(change) => change(&mut self.shelf),
            Action::AnswerIsLate => {}
            Action::RunIsSlow => self.slow = true,
            Action::Answered(answer) => {
                // Two workers may both give verdicts, and the slower one's may be the older.
                let shown = self.answer.as_ref();
                if shown.is_none_or(|shown| shown.revision <= answer.revision) {
                    self.answer = Some(Rc::new(answer));
                    self.slow = false;
                }
            }
            Action::Notify(notice) => self.notice = Some(notice),
            Action::Dismiss => self.notice = None,
            Action::Saved => drop(
                self.notice
                    .take_if(|notice| matches!(notice, Notice::Unsaved(_))),
            ),
        }
    }

    fn change(&mut self) -> &mut Workspace {
        self.fragment = None;
        self.revision += 1;
        self.real_time = (js_sys::Date::now() / 1000.0) as i64;
        &mut self.workspace
    }
}
