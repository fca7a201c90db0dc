//! The Share button, and the menu that shows what is about to leave the page.

mod outgoing;

use std::rc::Rc;

use healthpad_ide::Secret;
use jobs::cases::Trim;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::outgoing::Outgoing;
use super::menu::Menu;
use super::text::prose;
use crate::scheduler::use_job;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};
use crate::{icon, link_file, transfer};

const ID: &str = "share";
/// Discord takes no longer message, and other chat tools cut links not much later.
const CHAT_CHARACTERS: usize = 2000;
const SECRETS_LISTED: usize = 4;

/// What was last put on the clipboard, or could not be.
#[derive(Clone, Copy, PartialEq)]
enum Copied {
    Nothing,
    Link,
    Markdown,
    Refused,
}

#[component]
pub fn ShareButton() -> Html {
    let state = use_app_state();
    let store = use_store();
    let copied = use_state_eq(|| Copied::Nothing);
    let trim = use_state(|| false);
    let onclick = {
        let (copied, trim) = (copied.clone(), *trim);
        move |_| {
            copied.set(Copied::Nothing);
            let mut workspace = state.workspace.clone();
            // With a running clock, the same link could give its reader another verdict.
            if state.report().is_some_and(|report| report.read_clock) {
                workspace.settings.now = Some(state.now());
                store.dispatch(Action::SetClock(workspace.settings.now));
            }
            let outgoing = Outgoing::of(workspace);
            if outgoing.secrets.is_empty() && !trim {
                copy_link(&outgoing, &store, &copied, true);
            }
        }
    };
    html! {
        <>
            <button class="button primary" popovertarget={ID} popovertargetaction="show" {onclick}>
                { icon::draw(icon::LINK) }{ "Share" }
            </button>
            <Menu id={ID} label="Link"><Choices {copied} {trim} /></Menu>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    copied: UseStateHandle<Copied>,
    /// Outlasts the menu, so that whoever chose it never copies every field by surprise.
    trim: UseStateHandle<bool>,
}

#[component]
fn Choices(Props { copied, trim }: &Props) -> Html {
    let state = use_app_state();
    let store = use_store();
    let trimmed = use_job(trim.then(|| Trim(state.question())));
    let chosen = match (**trim, trimmed.current(), trimmed.failure()) {
        (false, ..) => Ok(state.workspace.clone()),
        (true, Some(answer), _) => answer.clone(),
        (true, None, Some(cause)) => Err(format!("healthpad itself failed: {cause}.")),
        (true, None, None) => Err("Checking that the verdicts stay the same…".to_owned()),
    };
    let outgoing = use_memo(chosen, |chosen| {
        chosen.clone().map(|whole| Rc::new(Outgoing::of(whole)))
    });
    let onchange = {
        let (trim, copied, store) = (trim.clone(), copied.clone(), store.clone());
        move |_| {
            // Or the address bar would still offer every field.
            store.dispatch(Action::SetFragment(None));
            copied.set(Copied::Nothing);
            trim.set(!*trim);
        }
    };
    html! {
        <>
            <div class="share-state" role="status">
                { match &*outgoing {
                    Ok(outgoing) => summary(outgoing, **copied, **trim),
                    Err(cause) => html! { <p>{ prose(cause) }</p> },
                } }
            </div>
            <label class="menu-row switch">
                <input type="checkbox" role="switch" checked={**trim} {onchange} />
                { "Only the fields that the script reads" }
            </label>
            if let Ok(outgoing) = &*outgoing { { ways_out(outgoing, &state, &store, copied, !**trim) } }
        </>
    }
}

fn summary(outgoing: &Outgoing, copied: Copied, trimmed: bool) -> Html {
    let (icon, headline) = match copied {
        Copied::Link => (icon::CHECK, "Link copied"),
        Copied::Markdown => (icon::CHECK, "Bug report copied"),
        Copied::Refused => (icon::WARNING, "The browser did not allow copying"),
        Copied::Nothing if outgoing.secrets.is_empty() => (icon::LINK, "Nothing looks secret"),
        Copied::Nothing => (icon::WARNING, "This may hold secrets"),
    };
    let length = match &outgoing.link {
        Ok(link) if link.len() <= CHAT_CHARACTERS => format!("{} characters.", link.len()),
        Ok(link) => format!(
            "{} characters, which chat tools may cut short: send the file.",
            link.len()
        ),
        Err(cause) => cause.clone(),
    };
    let content = match trimmed {
        true => "Every verdict stays the same.",
        false => "The link holds the whole workspace.",
    };
    let unlisted = outgoing.secrets.len().saturating_sub(SECRETS_LISTED);
    html! {
        <>
            <h2>{ icon::draw(icon) }{ headline }</h2>
            if !outgoing.secrets.is_empty() {
                <ul>
                    { for outgoing.secrets.iter().take(SECRETS_LISTED).map(secret) }
                    if unlisted > 0 { <li>{ "And more" }</li> }
                </ul>
            }
            <p class="muted">{ format!("{content} {length}") }</p>
        </>
    }
}

fn secret(Secret { file, line, what }: &Secret) -> Html {
    html! { <li>{ prose(&format!("{what}, in `{file}` at line {line}")) }</li> }
}

fn ways_out(
    outgoing: &Rc<Outgoing>,
    state: &State,
    store: &Store,
    copied: &UseStateHandle<Copied>,
    whole: bool,
) -> Html {
    type Act = dyn Fn(&Outgoing, &Store, &UseStateHandle<Copied>);
    let on = |act: Box<Act>| {
        let (outgoing, store, copied) = (outgoing.clone(), store.clone(), copied.clone());
        move |_| act(&outgoing, &store, &copied)
    };
    let link = on(Box::new(move |outgoing, store, copied| {
        copy_link(outgoing, store, copied, whole)
    }));
    let file = on(Box::new(|outgoing, store, _| {
        link_file::download(&outgoing.workspace, store)
    }));
    let outcome = state.current_report().map(|report| report.outcome.clone());
    let has_outcome = outcome.is_some();
    let markdown = on(Box::new(move |outgoing, _, copied| {
        if let Some(outcome) = &outcome {
            let report = outgoing
                .workspace
                .bug_report(outcome, outgoing.link.as_deref().ok());
            copy(report, Copied::Markdown, copied);
        }
    }));
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let is_safe = outgoing.secrets.is_empty();
    let is_short = outgoing
        .link
        .as_ref()
        .is_ok_and(|link| link.len() <= CHAT_CHARACTERS);
    let class = |leads: bool| {
        classes!(
            "button",
            "small",
            if leads && is_safe {
                "primary"
            } else {
                "outlined"
            }
        )
    };
    html! {
        <>
            if let (Copied::Refused, Ok(link)) = (**copied, &outgoing.link) {
                <div class="menu-row">
                    <input class="field" aria-label="Link" readonly=true value={link.clone()} onfocus={select} />
                </div>
            }
            <div class="menu-row">
                <button class={class(is_short)} disabled={outgoing.link.is_err()} onclick={link}>
                    { if is_safe { "Copy link" } else { "Copy link anyway" } }
                </button>
                <button class={class(false)} disabled={!has_outcome} onclick={markdown}>{ "Copy as Markdown" }</button>
                <button class={class(!is_short)} onclick={file}>{ "Download file" }</button>
            </div>
        </>
    }
}

/// Only a link to the `whole` workspace goes in the address bar, where a reload opens it.
fn copy_link(outgoing: &Outgoing, store: &Store, copied: &UseStateHandle<Copied>, whole: bool) {
    if let Ok(link) = &outgoing.link {
        let fragment = link.split_once('#').filter(|_| whole);
        store.dispatch(Action::SetFragment(
            fragment.map(|(_, fragment)| fragment.into()),
        ));
        copy(link.clone(), Copied::Link, copied);
    }
}

fn copy(text: String, what: Copied, copied: &UseStateHandle<Copied>) {
    let copied = copied.setter();
    yew::platform::spawn_local(async move {
        copied.set(if transfer::copy(&text).await {
            what
        } else {
            Copied::Refused
        });
    });
}
