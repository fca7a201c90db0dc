//! The list of scripts, and adding to it.

use healthpad_ide::actions::{Menu, MenuEntry};
use healthpad_ide::is_action_name;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Choice;
use crate::panes::catalog::score;
use crate::panes::text::prose;
use crate::state::Action;
use crate::store::{use_app_state, use_store};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub menu: Menu,
    #[prop_or(Choice::Discovery)]
    pub choice: Choice,
    pub choose: Callback<Choice>,
}

#[component]
pub fn ActionMenu(
    Props {
        menu,
        choice,
        choose,
    }: &Props,
) -> Html {
    let item = |to: Choice, label: &str, remark: Option<&str>| {
        let is_chosen = (to == *choice).to_string();
        html! {
            <li>
                <button aria-current={is_chosen} onclick={choose.reform(move |_| to.clone())}>
                    <span>{ label }</span>{ " " }<span class="muted">{ remark }</span>
                </button>
            </li>
        }
    };
    let entry = |entry: &MenuEntry| {
        let remark = match entry {
            MenuEntry { script: None, .. } => Some("no script"),
            MenuEntry {
                is_offered: false, ..
            } => Some("not offered"),
            _ => entry.action.disabled.then_some("disabled"),
        };
        item(
            Choice::Action(entry.action.name.clone()),
            &entry.action.name,
            remark,
        )
    };
    let discovery = menu.discovery_error.as_ref().map(|_| "fails");
    html! {
        <div class="action-menu">
            <ul aria-label="Scripts">
                { item(Choice::Discovery, "Discovery", discovery) }
                { for menu.entries.iter().map(entry) }
            </ul>
            <NewAction menu={menu.clone()} {choose} />
            if menu.tests.passed + menu.tests.failed > 0 {
                <p title="action_test.yaml"><span class="muted">{ "Tests " }</span>{ score(&menu.tests) }</p>
            }
        </div>
    }
}

#[component]
pub fn NewAction(Props { menu, choose, .. }: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let field = use_node_ref();
    if let Some(kind) = menu.rival(&state.workspace) {
        let text = format!(
            "Your own action scripts are for `{kind}`. Those of another kind need another workspace."
        );
        return html! { <p class="muted">{ prose(&text) }</p> };
    }
    let onsubmit = {
        let (field, menu, choose) = (field.clone(), menu.clone(), choose.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let Some(field) = field.cast::<HtmlInputElement>() else {
                return;
            };
            let (name, menu) = (field.value().trim().to_owned(), menu.clone());
            if !is_action_name(&name) {
                return store
                    .report_problem("An action's name is made of letters, digits, - and _.");
            }
            field.set_value("");
            choose.emit(Choice::Action(name.clone()));
            store.dispatch(Action::change(move |workspace| {
                menu.copy_into(workspace);
                workspace.add_action(&name);
            }));
        }
    };
    html! {
        <form class="new-action" {onsubmit}>
            <input class="field" ref={field} aria-label="Name of a new action" placeholder="New action" spellcheck="false" />
            <button class="button small" aria-label="Add the action">{ "Add" }</button>
        </form>
    }
}
