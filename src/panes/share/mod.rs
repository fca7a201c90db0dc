//! The Share button, and the menu that shows what is about to leave the page.
//!
//! Nothing leaves until a worker has searched those very texts for secrets.

mod outgoing;

use std::cell::RefCell;
use std::rc::Rc;

use jobs::cases::Share;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::outgoing::{Copied, OnCopied, Outgoing};
use super::menu::Menu;
use super::text::prose;
use super::warnings::TryAgain;
use crate::later::later;
use crate::pasting::use_contents;
use crate::scheduler::use_job;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};
use crate::transfer::Reserved;
use crate::{embed, icon, link_file};

const ID: &str = "share";
/// Discord takes no longer message, and other chat tools cut links not much later.
const CHAT_CHARACTERS: usize = 2000;

/// A click on Share, which copies the link if nothing turns out to look secret.
#[derive(Clone, Default)]
struct Click(Rc<RefCell<Option<Reserved>>>);

impl PartialEq for Click {
    fn eq(&self, other: &Click) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[component]
pub fn ShareButton() -> Html {
    let (click, trim) = (use_state(Click::default), use_state(|| false));
    let onclick = {
        let (click, trim) = (click.clone(), *trim);
        move |_| {
            click.0.take();
            click.set(Click(Rc::new((!trim).then(Reserved::now).into())));
        }
    };
    let choices = move || html! { <Choices click={(*click).clone()} trim={trim.clone()} /> };
    html! {
        <>
            <button class="button primary" popovertarget={ID} popovertargetaction="show" {onclick}>
                { icon::draw(icon::LINK) }{ "Share" }
            </button>
            <Menu id={ID} label="Link">{ later(choices) }</Menu>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    click: Click,
    /// Outlasts the menu, so that whoever chose it never copies every field by surprise.
    trim: UseStateHandle<bool>,
}

#[component]
fn Choices(Props { click, trim }: &Props) -> Html {
    let (state, store) = (use_app_state(), use_store());
    let (copied, trims) = (use_state(|| None), **trim);
    let question = state.lookup_question();
    // What a worker reads in a paste may yet change the workspace, and so the link.
    let is_settled = use_contents().is_done() && !state.awaits_checks();
    let latest = use_job(is_settled.then_some(Share { question, trims }));
    let shared = latest.current().and_then(|answer| answer.as_ref().ok());

    // With a running clock, the same link could give its reader another verdict.
    let reads_clock = state.report().is_some_and(|report| report.read_clock)
        || shared.is_some_and(|shared| shared.workspace.settings.now.is_some());
    let stop_at = (reads_clock && state.workspace.settings.now.is_none()).then(|| state.now());
    use_effect_with(stop_at, {
        let store = store.clone();
        move |&now| {
            if now.is_some() {
                store.dispatch(Action::SetClock(now));
            }
        }
    });

    let shared = shared.filter(|_| stop_at.is_none()).cloned();
    let outgoing = use_memo((shared, trims), |(shared, trims)| {
        Some(Rc::new(Outgoing::of(shared.clone()?, *trims)))
    });
    use_effect_with(click.clone(), |click| {
        let click = click.clone();
        move || drop(click.0.take())
    });
    use_effect({
        let (click, outgoing) = (click.clone(), outgoing.clone());
        let (store, on_copied) = (store.clone(), copied.setter());
        move || {
            if let Some(outgoing) = &*outgoing
                && let Some(clipboard) = click.0.take()
                && outgoing.shared.secrets.is_empty()
            {
                outgoing.copy_link(clipboard, &store, &on_copied);
            }
        }
    });

    let onchange = {
        let (click, trim, store) = (click.clone(), trim.clone(), store.clone());
        let on_copied = copied.setter();
        move |_| {
            click.0.take();
            on_copied.set(None);
            // Or the address bar would still offer every field.
            store.dispatch(Action::SetFragment(None));
            trim.set(!*trim);
        }
    };
    let sent = outgoing.as_deref().map(|it| &it.shared.workspace);
    let last = copied.as_ref().filter(|(_, of)| Some(of) == sent);
    let last = last.map(|(what, _)| *what);
    html! {
        <>
            <div class="share-state" role="status">
                { match (&*outgoing, latest.current(), latest.failure()) {
                    (Some(outgoing), ..) => summary(outgoing, last),
                    (_, Some(Err(cause)), _) => html! { <p>{ prose(cause) }</p> },
                    (.., Some(cause)) if latest.is_done() => html! {
                        <p>{ format!("Nothing was copied, because the search for secrets failed: {cause}. ") }<TryAgain /></p>
                    },
                    _ if trims => html! { <p>{ "Checking that the verdicts stay the same…" }</p> },
                    _ => html! { <p>{ "Looking for secrets…" }</p> },
                } }
            </div>
            <label class="menu-row switch">
                <input type="checkbox" role="switch" checked={trims} {onchange} />
                { "Only the fields that the script reads" }
            </label>
            if let Some(outgoing) = &*outgoing { { ways_out(outgoing, last, &state, &store, &copied.setter()) } }
        </>
    }
}

fn summary(outgoing: &Outgoing, copied: Option<Copied>) -> Html {
    let (secrets, caveats) = (&outgoing.shared.secrets, &outgoing.shared.caveats);
    let (icon, headline) = match copied {
        Some(Copied::Link) => (icon::CHECK, "Link copied"),
        Some(Copied::Markdown) => (icon::CHECK, "Bug report copied"),
        Some(Copied::Embed) => (icon::CHECK, "Embed code copied"),
        Some(Copied::Refused) => (icon::WARNING, "The browser did not allow copying"),
        None if secrets.is_empty() => (icon::LINK, "Nothing looks secret"),
        None => (icon::WARNING, "This may hold secrets"),
    };
    let length = match &outgoing.link {
        Ok(link) if link.len() <= CHAT_CHARACTERS => format!("{} characters.", link.len()),
        Ok(link) => format!(
            "{} characters, which chat tools may cut short: send the file.",
            link.len()
        ),
        Err(cause) => cause.clone(),
    };
    let content = match outgoing.is_trimmed {
        true => "Every verdict stays the same.",
        false => "The link holds the whole workspace.",
    };
    html! {
        <>
            <h2>{ icon::draw(icon) }{ headline }</h2>
            if !secrets.is_empty() {
                if secrets.len() > 1 { <p>{ format!("In {} places:", secrets.len()) }</p> }
                <ul tabindex="0" aria-label="What looks secret">for secret in secrets { <li>{ prose(secret) }</li> }</ul>
            }
            <p class="muted">{ format!("{content} {length}") }</p>
            for caveat in caveats { <p class="caveat">{ prose(caveat) }</p> }
        </>
    }
}

fn ways_out(
    outgoing: &Rc<Outgoing>,
    copied: Option<Copied>,
    state: &State,
    store: &Store,
    on_copied: &OnCopied,
) -> Html {
    type Act = dyn Fn(&Outgoing, &Store, &OnCopied);
    let on = |act: Box<Act>| {
        let (outgoing, store, on_copied) = (outgoing.clone(), store.clone(), on_copied.clone());
        move |_| act(&outgoing, &store, &on_copied)
    };
    let link = on(Box::new(|outgoing, store, on_copied| {
        outgoing.copy_link(Reserved::now(), store, on_copied)
    }));
    let file = on(Box::new(|outgoing, store, _| {
        link_file::download(&outgoing.shared.workspace, store)
    }));
    let outcome = state.current_report().map(|report| report.outcome.clone());
    let has_outcome = outcome.is_some();
    let markdown = on(Box::new(move |outgoing, _, on_copied| {
        if let Some(outcome) = &outcome {
            let link = outgoing.link.as_deref().ok();
            let report = outgoing.shared.workspace.bug_report(outcome, link);
            outgoing.copy(report, Copied::Markdown, Reserved::now(), on_copied);
        }
    }));
    let snippet = on(Box::new(|outgoing, _, on_copied| {
        if let Ok(link) = &outgoing.link {
            let snippet = embed::snippet(&outgoing.shared.workspace, link);
            outgoing.copy(snippet, Copied::Embed, Reserved::now(), on_copied);
        }
    }));
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    let is_safe = outgoing.shared.secrets.is_empty();
    let is_short = outgoing
        .link
        .as_ref()
        .is_ok_and(|link| link.len() <= CHAT_CHARACTERS);
    let label = |words: &str| format!("{words}{}", if is_safe { "" } else { " anyway" });
    let class = |leads: bool| match leads && is_safe {
        true => "button small primary",
        false => "button small outlined",
    };
    html! {
        <>
            if let (Some(Copied::Refused), Ok(link)) = (copied, &outgoing.link) {
                <div class="menu-row">
                    <input class="field" aria-label="Link" readonly=true value={link.clone()} onfocus={select} />
                    <input class="field" aria-label="Embed code" readonly=true value={embed::snippet(&outgoing.shared.workspace, link)} onfocus={select} />
                </div>
            }
            <div class="menu-row">
                <button class={class(is_short)} disabled={outgoing.link.is_err()} onclick={link}>
                    { label("Copy link") }
                </button>
                <button class={class(false)} disabled={!has_outcome} onclick={markdown}>{ label("Copy as Markdown") }</button>
                <button class={class(!is_short)} onclick={file}>{ label("Download file") }</button>
                <button class={class(false)} disabled={outgoing.link.is_err()} title="An iframe for your docs or a blog" onclick={snippet}>
                    { label("Copy embed code") }
                </button>
            </div>
        </>
    }
}
