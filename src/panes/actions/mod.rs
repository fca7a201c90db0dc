//! The Actions tab: the resource's menu, the chosen script, and what it would do.

mod menu;
mod outcome;
mod script;

use healthpad_ide::Question;
use healthpad_ide::actions::Menu;
use jobs::actions::ListActions;
use yew::prelude::*;

use super::details::Tab;
use super::text::prose;
use crate::scheduler::use_job;
use crate::state::State;
use crate::store::{use_app_state, use_store};
use menu::{ActionMenu, NewAction};
use outcome::ActionTrial;

/// Which script is on show.
#[derive(Clone, PartialEq)]
enum Choice {
    Discovery,
    Action(String),
}

#[component]
pub fn ActionsTab() -> Html {
    let state = use_app_state();
    let among = request(&state);
    let could_have_actions = state.workspace.has_actions()
        || state.workspace.config_file().is_some()
        || state.catalogs.bundled.is_some();
    let is_wanted = could_have_actions || state.tab == Some("Actions");
    let latest = use_job(among.clone().filter(|_| is_wanted));
    let Some(among) = among else {
        return Html::default();
    };
    let menu = latest.answer().and_then(|menu| menu.as_ref().ok());
    let count = menu
        .map(|menu| menu.entries.len())
        .filter(|&count| count > 0);
    let problem = latest
        .answer()
        .and_then(|menu| menu.as_ref().err())
        .map(String::as_str);
    html! {
        <Tab name="Actions" {count}>
            if let Some(menu) = menu {
                <Panel key={state.opened} {among} menu={menu.clone()} is_current={latest.current().is_some()} />
            } else if let Some(problem) = problem.or(latest.failure()) {
                <p>{ prose(problem) }</p>
            }
        </Tab>
    }
}

/// Whether scripts that were copied from the open configuration have changed since.
#[hook]
pub fn use_unsaved_actions() -> bool {
    let state = use_app_state();
    let is_copied = state.workspace.settings.saves_actions && state.workspace.has_actions();
    let latest = use_job(request(&state).filter(|_| is_copied));
    // Until it is known, saving does no harm.
    is_copied && !matches!(latest.current(), Some(Ok(menu)) if !menu.is_unsaved)
}

/// None while there is no resource to act on.
fn request(state: &State) -> Option<ListActions> {
    let subject = state.report()?.subject.as_ref()?;
    let bundled = state.catalogs.bundled.as_ref();
    let question = Question {
        bundled: bundled.map(|catalog| catalog.for_kind(subject)),
        catalog: bundled.map_or(String::new(), |catalog| catalog.name.clone()),
        ..state.question()
    };
    Some(ListActions { question })
}

#[derive(PartialEq, Properties)]
struct Props {
    among: ListActions,
    menu: Menu,
    /// Whether the menu is about the texts as they are, so that its spans hold.
    is_current: bool,
}

#[component]
fn Panel(
    Props {
        among,
        menu,
        is_current,
    }: &Props,
) -> Html {
    let store = use_store();
    let chosen = use_state_eq(|| None::<Choice>);
    let typed = use_state(Default::default);
    let choose = {
        let chosen = chosen.setter();
        Callback::from(move |choice| chosen.set(Some(choice)))
    };
    let first = menu
        .entries
        .iter()
        .find(|entry| entry.is_offered && !entry.action.disabled);
    let first = first.map_or(Choice::Discovery, |entry| {
        Choice::Action(entry.action.name.clone())
    });
    let is_empty = menu.discovery.is_empty() && menu.entries.is_empty();
    // Fixed once, or an edit to discovery could move the editor to another script.
    if chosen.is_none() && !is_empty && *is_current {
        choose.emit(first.clone());
    }
    if is_empty {
        let unconsulted =
            among.question.bundled.is_none().then_some(
                " Argo CD's bundled actions were not consulted: load them under Catalogue.",
            );
        return html! {
            <div class="no-actions">
                <p>{ "An action is a button in a resource's menu, such as Restart. There is none here yet." }{ unconsulted }</p>
                <NewAction menu={menu.clone()} {choose} />
            </div>
        };
    }

    let choice = (*chosen).clone().unwrap_or(first);
    let entry = menu
        .entries
        .iter()
        .find(|entry| choice == Choice::Action(entry.action.name.clone()));
    html! {
        <div class="actions">
            <ActionMenu menu={menu.clone()} choice={choice.clone()} {choose} />
            { script::view(&choice, menu, &among.question, &store) }
            <div class="outcome" role="group" aria-label="Outcome">
                if let Some(entry) = entry {
                    <ActionTrial key={entry.action.name.as_str()} among={among.clone()} entry={entry.clone()} {typed} />
                } else if choice == Choice::Discovery {
                    <outcome::Discovery menu={menu.clone()} is_current={*is_current} />
                }
            </div>
        </div>
    }
}
