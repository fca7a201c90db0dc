//! The page's one state value, and every way in which it changes.

use std::borrow::Cow;
use std::rc::Rc;

use healthpad_ide::paste::{BundledCheck, Effect, Event, Memory};
use healthpad_ide::{CaseId, Drafted, Provenance, Question, Report, Shown, SystemInfo, Workspace};
use yew::prelude::*;

use crate::catalogs::{Catalogs, release_of};
use crate::examples::EXAMPLES;
use crate::layout::{Area, Layout};

pub type StateHandle = UseReducerHandle<State>;

#[derive(Clone, Default)]
pub struct State {
    pub workspace: Workspace,
    /// Whether the workspace holds the user's own work, and not only an example or a link.
    pub edited: bool,
    /// Whether the workspace is new, and is to get a release once the site has told which it has.
    pub lacks_release: bool,
    /// What earlier pastes tell about the next.
    pub memory: Memory,
    /// What a paste has made of the workspace, to be opened as a new one once this one is kept.
    pub successor: Option<Rc<Successor>>,
    /// The address bar's fragment. It is dropped once it no longer describes the workspace.
    pub fragment: Option<Rc<str>>,
    /// Counts changes to the workspace.
    pub revision: u32,
    /// Counts the changes that the panes render for.
    pub rendered: u32,
    pub lag: Lag,
    /// Counts workspaces opened, so that undo never crosses from one into another.
    pub opened: u32,
    /// Counts changes of text made outside the editors, which must then catch up.
    pub replaced: u32,
    /// Counts the times that a whole text, or another resource, has come on show.
    pub arrivals: u32,
    /// When the workspace last changed or was refreshed, in Unix seconds. Every job sees this one time.
    pub real_time: i64,
    /// Counts the times that the same workspace was to be judged again.
    pub refreshed: u32,
    /// The newest answer. It stays on show while the next one is worked out.
    pub answer: Option<Rc<Answer>>,
    /// Counts the answers that have come on show.
    pub answers: u32,
    /// Whether the next answer is taking long enough to say so.
    pub slow: bool,
    /// The name of the open details tab.
    pub tab: Option<&'static str>,
    /// Whether the user opened it in this workspace, and not the page.
    pub is_tab_chosen: bool,
    pub layout: Layout,
    pub area: Area,
    pub notice: Option<Notice>,
    /// Why the user's work is not being saved. No notice takes its place.
    pub unsaved: Option<String>,
    pub catalogs: Catalogs,
    /// How the download of the code behind `later` has ended.
    pub rest: Option<Result<(), String>>,
    /// The case last picked, which tells apart those that share a file.
    pub case: Option<CaseId>,
    /// The latest draft in this workspace.
    pub draft: Option<Rc<Drafted>>,
}

/// What has yet to render for a typed key. Its frame has only the letter and the verdict.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lag {
    #[default]
    Nothing,
    /// The answer is awaited.
    Everything,
    AllButVerdict,
}

pub struct Successor {
    pub workspace: Workspace,
    /// What the paste left undone.
    pub notice: Option<String>,
}

/// The verdict on one revision of the workspace.
pub struct Answer {
    pub revision: u32,
    /// The texts that the report's spans are in.
    pub workspace: Workspace,
    pub now: i64,
    /// The error is a fault of healthpad's or the browser's, never of the user's texts.
    pub shown: Result<Shown, String>,
    /// Whether it only stands in for the verdict of the lookup, which is yet to come.
    pub is_provisional: bool,
}

#[derive(Clone, PartialEq)]
pub enum Notice {
    /// Goes away by itself.
    Done(String),
    /// Stays until it is dismissed.
    Problem(String),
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
        /// Whether it has never had a release, unlike a link or a saved workspace.
        is_new: bool,
    },
    /// A paste, a drop, an edit or an undo.
    Paste(Event),
    /// Any other change of the user's to files or settings. What it takes away can be undone.
    Change(Box<dyn FnOnce(&mut Workspace)>),
    /// A file, and one of several resources in it.
    ShowResource(String, Option<usize>),
    ShowCase(CaseId),
    /// One of several resources in the file on show.
    ShowItem(usize),
    ShowSystem(&'static SystemInfo),
    /// Use `catalogs::choose`, which also remembers it.
    ChooseRelease(String),
    SetOpenLibs(bool),
    SetClock(Option<i64>),
    SetFragment(Option<Rc<str>>),
    ShowTab(Option<&'static str>),
    /// Opens a tab, unless the user has opened another.
    OfferTab(&'static str),
    ShowArea(Area),
    Arrange(Layout),
    /// An editor has had a whole text pasted into it.
    Arrived,
    ShowGuesses(Rc<Drafted>),
    /// Use the functions of `catalogs`.
    Catalogs(Box<dyn FnOnce(&mut Catalogs)>),
    /// Ends the [`Lag`], as any other action does.
    CatchUp,
    RunIsSlow,
    RestLoaded(Result<(), String>),
    Answered(Answer),
    Notify(Notice),
    Dismiss,
    SetUnsaved(Option<String>),
    /// Judges the same workspace again, at the real time.
    Refresh,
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

    fn is_arrival(&self) -> bool {
        use Action::*;
        use Event::{Dropped, DroppedSeveral, Pasted};
        matches!(
            self,
            Arrived
                | Open { .. }
                | Paste(Dropped { .. } | DroppedSeveral(_) | Pasted(_))
                | ShowResource(..)
                | ShowItem(_)
                | ShowSystem(_)
        )
    }
}

impl Answer {
    /// A file as it was on show.
    pub fn text(&self, file: &str) -> Cow<'_, str> {
        let bundled = self.shown.as_ref().ok().and_then(|it| it.bundled.as_ref());
        text_on_show(&self.workspace, bundled, file)
    }
}

fn text_on_show<'a>(
    workspace: &'a Workspace,
    bundled: Option<&'a BundledCheck>,
    file: &str,
) -> Cow<'a, str> {
    match bundled.filter(|_| file == Workspace::SCRIPT) {
        Some(check) => check.script.as_str().into(),
        None => workspace.text(file),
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
        Some(&self.shown()?.report)
    }

    /// The report on the workspace as it is. Use this for spans, which an edit outdates.
    pub fn current_report(&self) -> Option<&Report> {
        let is_current = self.answer.as_ref()?.revision == self.revision;
        self.report().filter(|_| is_current)
    }

    pub fn shown(&self) -> Option<&Shown> {
        self.answer.as_ref()?.shown.as_ref().ok()
    }

    /// How the newest report's check was found, if that was left to the lookup.
    pub fn provenance(&self) -> Option<&Provenance> {
        self.report()?.provenance.as_ref()
    }

    pub fn question(&self) -> Question {
        Question {
            is_example: EXAMPLES.with_script_of(&self.workspace).is_some(),
            ..Question::new(self.workspace.clone(), self.real_time)
        }
    }

    /// With the bundled scripts if the lookup may need them. They are much to send after each key.
    pub fn lookup_question(&self) -> Question {
        let has_lookup = self.workspace.system().features.lookup;
        let bundled = self.catalogs.bundled.as_ref().filter(|_| has_lookup);
        Question {
            bundled: bundled.map(|catalog| catalog.files.clone()),
            catalog: bundled.map_or(String::new(), |catalog| catalog.name.clone()),
            ..self.question()
        }
    }

    /// The one of those two that the verdict on show answers.
    pub fn verdict_question(&self) -> Question {
        match self.provenance() {
            Some(_) => self.lookup_question(),
            None => self.question(),
        }
    }

    /// Whether the verdict takes the lookup, and its bundled checks are still on their way.
    pub fn awaits_checks(&self) -> bool {
        let is_dump = self
            .answer
            .as_ref()
            .is_some_and(|answer| match &answer.shown {
                Ok(shown) => shown.has_more,
                Err(_) => answer.is_provisional && answer.revision == self.revision,
            });
        let workspace = &self.workspace;
        workspace.system().features.lookup
            && (is_dump || workspace.needs_lookup())
            && self.catalogs.are_coming(workspace)
    }

    /// A file as its editor shows it. In the place of a script, that may be Argo CD's own.
    pub fn text(&self, file: &str) -> Cow<'_, str> {
        let bundled = self.memory.bundled_in(&self.workspace);
        text_on_show(&self.workspace, bundled, file)
    }

    /// The file that the explanation's spans are in. A check may ride on its resource.
    pub fn explained_file(&self) -> &str {
        let explanation = self.report().and_then(|report| report.explanation.as_ref());
        let file = explanation.map(|why| why.file.as_str());
        file.filter(|file| !file.is_empty())
            .unwrap_or(self.workspace.check_file())
    }

    /// The time that scripts see.
    pub fn now(&self) -> i64 {
        self.workspace.settings.now.unwrap_or(self.real_time)
    }

    pub fn apply(&mut self, action: Action) {
        let was_answered = self.current_report().is_some();
        self.arrivals += u32::from(action.is_arrival());
        let is_awaited = self.lag == Lag::Everything && matches!(action, Action::Answered(_));
        self.lag = match self.act(action) {
            Effect::Typed if was_answered => Lag::Everything,
            _ if is_awaited => Lag::AllButVerdict,
            _ => Lag::Nothing,
        };
        self.rendered += u32::from(self.lag == Lag::Nothing);
        // Another system's answer says nothing of the check on show.
        let system = &self.workspace.settings.system;
        self.answer
            .take_if(|answer| answer.workspace.settings.system != *system);
        self.settle_release();
        self.hold_verdict();
    }

    /// Giving a new workspace its release is no change of the user's.
    fn settle_release(&mut self) {
        let catalogs = &self.catalogs;
        let is_chosen = || catalogs.choice.as_deref().and_then(release_of).is_some();
        if self.lacks_release && (catalogs.is_listed || is_chosen()) {
            self.lacks_release = false;
            if let Some(release) = catalogs.preferred() {
                self.workspace.settings.argocd = Some(release.to_string());
                self.revision += 1;
            }
        }
        self.catalogs.follow(&self.workspace);
    }

    /// Until the lookup has answered, any verdict on show would be another check's.
    fn hold_verdict(&mut self) {
        let is_scripts = |answer: &Rc<Answer>| !answer.workspace.needs_lookup();
        let is_outdated =
            self.workspace.needs_lookup() && self.answer.as_ref().is_some_and(is_scripts);
        if is_outdated || self.awaits_checks() {
            self.answer = Some(Rc::new(Answer {
                revision: self.revision,
                workspace: self.workspace.clone(),
                now: self.now(),
                shown: Err(String::new()),
                is_provisional: true,
            }));
        }
    }

    /// A bundled script stays on show while its resource is broken mid-edit.
    fn show_bundled_of(&mut self, answer: &Answer) {
        let workspace = &answer.workspace;
        let shown = answer.shown.as_ref().ok();
        let is_broken = shown.is_some_and(|shown| shown.report.subject.is_none())
            && workspace.has_text(workspace.shown_resource());
        if workspace.has_room_for_bundled() && !is_broken {
            let check = shown.and_then(|shown| shown.bundled.clone());
            self.memory.show_bundled(check);
        }
    }

    fn paste(&mut self, event: Event) -> Effect {
        let mut workspace = self.workspace.clone();
        let effect = self.memory.apply(&mut workspace, event);
        let mut notice = self.memory.take_notice();
        match effect {
            Effect::None => {}
            Effect::Superseded => {
                let notice = notice.take();
                self.successor = Some(Rc::new(Successor { workspace, notice }));
            }
            _ => {
                *self.change() = workspace;
                self.edited = true;
            }
        }
        if let Some(notice) = notice {
            self.act(Action::Notify(Notice::Problem(notice)));
        }
        self.replaced += u32::from(matches!(effect, Effect::Replaced | Effect::Superseded));
        effect
    }

    /// Only a paste tells its effect.
    fn act(&mut self, action: Action) -> Effect {
        match action {
            Action::Open {
                workspace,
                edited,
                is_new,
            } => {
                self.lacks_release = is_new && workspace.settings.argocd.is_none();
                self.memory =
                    Memory::new(EXAMPLES).following(&self.memory, &self.workspace, &workspace);
                *self.change() = workspace;
                self.edited = edited;
                self.opened += 1;
                self.draft = None;
                self.is_tab_chosen = false;
                self.notice = None;
            }
            Action::Paste(event) => return self.paste(event),
            Action::Change(change) => {
                self.change();
                self.memory.change(&mut self.workspace, change);
                self.edited = true;
                self.replaced += 1;
            }
            Action::ShowResource(file, item) => self.change().show_resource(file, item),
            Action::ShowItem(item) => self.change().settings.item = Some(item),
            Action::ShowCase(id) => {
                self.apply(Action::ShowResource(id.file.clone(), None));
                self.case = Some(id);
            }
            Action::ShowSystem(system) => self.change().show_system(system),
            Action::ChooseRelease(choice) => {
                // A catalogue of no release leaves the rules as they are.
                let release = release_of(&choice).or(self.workspace.release().ok().flatten());
                self.lacks_release &= release.is_none();
                self.change().settings.argocd = release.map(|it| it.to_string());
                self.catalogs.choice = Some(choice);
            }
            Action::SetOpenLibs(open) => self.change().settings.open_libs = open,
            Action::SetClock(now) => self.change().settings.now = now,
            Action::SetFragment(fragment) => {
                // The link must go on describing the workspace.
                self.lacks_release &= fragment.is_none();
                self.fragment = fragment;
            }
            Action::ShowTab(tab) => {
                self.tab = tab;
                self.is_tab_chosen = tab.is_some();
                self.area = Area::Details;
            }
            Action::OfferTab(_) if self.is_tab_chosen => {}
            Action::OfferTab(tab) => {
                self.tab = Some(tab);
                self.area = Area::Details;
            }
            Action::ShowArea(area) => self.area = area,
            Action::Arrange(layout) => self.layout = layout,
            Action::ShowGuesses(draft) => self.draft = Some(draft),
            Action::Catalogs(change) => change(&mut self.catalogs),
            Action::Arrived | Action::CatchUp => {}
            Action::RunIsSlow => self.slow = true,
            Action::RestLoaded(result) => self.rest = Some(result),
            Action::Answered(answer) => {
                // Two workers may both give verdicts, and the slower one's may be the older.
                let shown = self.answer.as_ref();
                if shown.is_none_or(|shown| shown.revision <= answer.revision) {
                    self.show_bundled_of(&answer);
                    self.answer = Some(Rc::new(answer));
                    self.answers += 1;
                    self.slow = false;
                }
            }
            Action::Notify(notice) => self.notice = Some(notice),
            Action::Dismiss => self.notice = None,
            Action::SetUnsaved(cause) => self.unsaved = cause,
            Action::Refresh => {
                self.refreshed += 1;
                self.real_time = (js_sys::Date::now() / 1000.0) as i64;
            }
        }
        Effect::None
    }

    fn change(&mut self) -> &mut Workspace {
        self.fragment = None;
        self.successor = None;
        self.revision += 1;
        self.real_time = (js_sys::Date::now() / 1000.0) as i64;
        &mut self.workspace
    }
}
