//! What the chosen script gives: for an action its parameters, its diff and the health after it.

use std::collections::BTreeMap;

use healthpad_ide::actions::{Effect, Fault, Menu, MenuEntry, Operation, Trial};
use healthpad_ide::{DISCOVERY_FILE, action_file};
use jobs::actions::{ListActions, TryAction};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::editor::{Mark, use_marks};
use crate::icon;
use crate::panes::status;
use crate::panes::text::{counted, diff, left_out, prose, shortened};
use crate::scheduler::use_job;
use crate::store::use_app_state;

/// Laying out more would stall every keystroke. `healthpad run-action` prints them all.
const MOST_LINES: usize = 1_000;
const MOST_EFFECTS: usize = 20;

#[derive(PartialEq, Properties)]
pub struct DiscoveryProps {
    pub menu: Menu,
    pub is_current: bool,
}

#[component]
pub fn Discovery(DiscoveryProps { menu, is_current }: &DiscoveryProps) -> Html {
    let error = menu.discovery_error.as_ref();
    use_error_mark(DISCOVERY_FILE, is_current.then_some(error));
    let offered = menu.entries.iter().filter(|entry| entry.is_offered).count();
    html! {
        <>
            if let Some(error) = error {
                { fault(error) }
            } else {
                <p>{ format!("This resource's menu has {}.", counted(offered, "action")) }</p>
                <p class="muted">
                    { prose("Discovery returns each action under its name, with any of `disabled`, `displayName`, `iconClass` and `params`.") }
                </p>
            }
            { for menu.warnings.iter().map(|warning| caution(warning)) }
            { printed(&menu.output) }
            { for menu.tests.failures.iter().map(|failure| caution(failure)) }
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub among: ListActions,
    pub entry: MenuEntry,
    /// By action and parameter. The panel keeps them, so that they outlast a visit to another script.
    pub typed: UseStateHandle<BTreeMap<(String, String), String>>,
}

#[component]
pub fn ActionTrial(
    Props {
        among,
        entry,
        typed,
    }: &Props,
) -> Html {
    let action = &entry.action;
    let key = |name: &String| (action.name.clone(), name.clone());
    let value = |name: &String| typed.get(&key(name)).cloned().unwrap_or_default();
    let declared = action.params.iter().map(|param| &param.name);
    let params = declared
        .chain(&entry.undeclared)
        .map(|name| (name.clone(), value(name)));
    // Argo CD sends nothing for a parameter that it does not ask for.
    let is_sent =
        |(name, value): &(String, String)| !(value.is_empty() && entry.undeclared.contains(name));
    let latest = use_job(Some(TryAction {
        among: among.clone(),
        name: action.name.clone(),
        params: params.clone().filter(is_sent).collect(),
    }));
    let current = latest
        .current()
        .map(|(_, trial)| trial.as_ref()?.result.as_ref().err());
    use_error_mark(&action_file(&action.name), current);

    let field = |(name, value): (String, String)| {
        let (typed, key) = (typed.clone(), key(&name));
        let oninput = move |event: InputEvent| {
            let mut values = (*typed).clone();
            values.insert(
                key.clone(),
                event.target_unchecked_into::<HtmlInputElement>().value(),
            );
            typed.set(values);
        };
        html! { <label class="chooser">{ name }<input class="field" {value} {oninput} spellcheck="false" /></label> }
    };
    let answer = latest.answer().filter(|(name, _)| *name == action.name);
    html! {
        <>
            if !action.display_name.is_empty() { <h3>{ shortened(&action.display_name) }</h3> }
            if params.clone().next().is_some() { <div class="params">{ for params.map(field) }</div> }
            if let Some(name) = entry.undeclared.first() {
                { caution(&format!("Argo CD will not ask for `{name}` until discovery gives this action `params = {{ {{ name = \"{name}\" }} }}`.")) }
            }
            if !entry.is_offered {
                { caution("Discovery does not offer this action, so Argo CD shows no button for it.") }
            } else if action.disabled {
                { caution("Discovery disables this action for this resource. If it ran anyway:") }
            }
            { match (answer, latest.failure()) {
                (Some((_, Some(result))), _) => trial(result),
                (Some((_, None)), _) => caution("This action has no script, so its button would fail."),
                (None, failure) => failure.map(caution).unwrap_or_default(),
            } }
        </>
    }
}

fn trial(trial: &Trial) -> Html {
    html! {
        <>
            if let Some([before, after]) = &trial.health {
                <p class="health-change" data-testid="health-after">
                    <span class="muted">{ "Health " }</span>{ status::of_outcome(before) }
                    <span class="muted">{ " → " }</span>{ status::of_outcome(after) }{ " " }{ shortened(after.message()) }
                </p>
            }
            { for trial.warnings.iter().map(|warning| caution(warning)) }
            { match &trial.result {
                Err(error) => fault(error),
                Ok(effects) if effects.is_empty() => html! { <p>{ "The action returns an empty list, so it changes nothing." }</p> },
                Ok(effects) => html! {
                    <>
                        { for effects.iter().take(MOST_EFFECTS).map(effect) }
                        { left_out(effects.len(), MOST_EFFECTS, "more resource") }
                    </>
                },
            } }
            { printed(&trial.output) }
        </>
    }
}

fn effect(effect: &Effect) -> Html {
    let subject = shortened(&effect.subject.to_string());
    let title = match effect.operation {
        Operation::Patch if effect.hunks.is_empty() => format!("Leaves {subject} as it is"),
        Operation::Patch => format!("Patches {subject}"),
        Operation::Create => format!("Creates {subject}"),
        Operation::Missing => "Does nothing".into(),
    };
    html! {
        <>
            <p class="caption">{ title }</p>
            { for effect.warnings.iter().map(|warning| caution(warning)) }
            { diff(&effect.hunks, MOST_LINES) }
        </>
    }
}

fn fault(
    Fault {
        error,
        borrowed_from,
    }: &Fault,
) -> Html {
    let lender = borrowed_from
        .as_ref()
        .map(|lender| format!(" from {lender}"));
    html! {
        <>
            <p class="caption">{ "The script" }{ lender }{ " fails" }</p>
            <pre class="error">{ shortened(&error.text) }</pre>
            if let Some(hint) = &error.hint { <p class="muted">{ prose(hint) }</p> }
        </>
    }
}

fn caution(text: &str) -> Html {
    html! { <p class="caution">{ icon::draw(icon::WARNING) }<span>{ prose(text) }</span></p> }
}

fn printed(output: &str) -> Html {
    html! { if !output.is_empty() { <p class="caption">{ "Printed" }</p><pre>{ shortened(output) }</pre> } }
}

/// `answer` is None while it is about an older text.
#[hook]
fn use_error_mark(file: &str, answer: Option<Option<&Fault>>) {
    let state = use_app_state();
    let marks = answer.map(|fault| {
        let own = fault.filter(|fault| fault.borrowed_from.is_none());
        Vec::from_iter(
            own.and_then(|fault| Mark::of_error(&fault.error, &state.workspace.text(file))),
        )
    });
    use_marks(file, "error", marks);
}
