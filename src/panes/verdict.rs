//! The verdict, or what stands in its way.

use healthpad_ide::table::Health;
use healthpad_ide::{
    Diagnostic, FilePlace, Outcome, Report, ScriptError, Source, Status, SystemInfo, Verdict, prose,
};
use jobs::search::HealthyOnce;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::config::{lookup, origin};
use super::text::{check_noun, link_to, prose, shortened};
use super::{resources, systems};
use crate::editor::{Mark, use_marks};
use crate::icon;
use crate::later::later;
use crate::scheduler::use_job;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store, use_verdict_state};

/// How many characters of the message are announced.
const MOST_SPOKEN: usize = 300;

/// What every outcome comes down to on the page.
struct Card {
    status: Status,
    icon: &'static str,
    title: AttrValue,
    message: String,
    /// Whether the message is healthpad's own, with code in backticks.
    is_prose: bool,
    is_error: bool,
    /// Where the verdict came from.
    origin: Html,
    advice: Html,
}

#[component]
pub fn VerdictPane() -> Html {
    let state = use_verdict_state();
    let store = use_store();
    use_error_marks(&state, state.workspace.check_file());
    use_error_marks(&state, state.workspace.shown_resource());
    let card = match state
        .answer
        .as_ref()
        .map(|answer| (&answer.shown, answer.is_provisional))
    {
        None => no_verdict(icon::HISTORY, "Starting…", ""),
        Some((_, true)) => no_verdict(icon::HISTORY, "Looking up checks…", ""),
        Some((Ok(shown), _)) => of_report(&shown.report, &state, &store),
        Some((Err(cause), _)) => {
            let message = format!(
                "healthpad itself failed: {cause}. Your text is safe; edit it or reload to try again."
            );
            no_verdict(icon::WARNING, "No verdict", &message)
        }
    };
    // One sentence, since a screen reader says each changed part of a region apart, in any order.
    let spoken = format!(
        "{}. {}",
        card.title,
        prose::shortened(&card.message, MOST_SPOKEN)
    );
    // Where there is a fault, its place comes before the reasons.
    let leads_with_origin = card.is_error || card.is_prose;
    let origin = html! {
        <p class="origin">if state.slow { { "Still running…" } } else { { card.origin } }</p>
    };
    let section = use_node_ref();
    use_effect_with((card.title.clone(), state.arrivals), {
        let section = section.clone();
        // Or a scroll through the last verdict would hide the status of this one.
        move |_| _ = section.cast::<Element>().map(|it| it.set_scroll_top(0))
    });
    html! {
        <section
            class="verdict"
            ref={section}
            aria-label="Verdict"
            aria-busy={state.slow.to_string()}
            tabindex="0"
            data-status={card.status.as_str()}
        >
            { icon::draw(card.icon) }
            <h2 data-testid="status">{ card.title }</h2>
            <div class="account">
                <p class={classes!("message", card.is_error.then_some("error"))} data-testid="message">
                    if card.is_prose { { prose(&card.message) } } else { { card.message } }
                </p>
                if leads_with_origin { { origin.clone() } }
                { later(|| html! { <Surroundings /> }) }
                { later(|| html! { <super::cases::ClockNote /> }) }
                { super::text::fixed_point() }
                { card.advice }
                <super::trace::Why />
                <origin::DecidingFields />
                { super::text::fixed_point() }
                if !leads_with_origin { { origin } }
                { later(|| html! { <Once /> }) }
                { later(|| html! { <super::releases::Elsewhere /> }) }
            </div>
            <p class="spoken" aria-live="polite" aria-atomic="true">{ spoken }</p>
        </section>
    }
}

fn of_report(report: &Report, state: &State, store: &Store) -> Card {
    let card = match &report.outcome {
        Outcome::Verdict(verdict) => of_verdict(verdict, report, state.workspace.system()),
        Outcome::ScriptError(error) => of_error(error, state, store),
        Outcome::NoCheck(meaning) => no_verdict(
            icon::of_status(Status::Empty),
            Health::of(report).label(),
            meaning,
        ),
        Outcome::Refused(cause) => of_refusal(cause, state),
    };
    Card {
        origin: origin::origin(state, store).unwrap_or(card.origin),
        ..card
    }
}

fn of_verdict(verdict: &Verdict, report: &Report, system: &SystemInfo) -> Card {
    let subject = report.subject.as_ref().map(ToString::to_string);
    let subject = subject.filter(|subject| !subject.is_empty());
    let subject = subject.map_or(String::new(), |subject| {
        format!(", for {}", shortened(&subject))
    });
    let origin = match verdict.source {
        _ if !system.runs_lua() => format!("From {}{subject}", system.name),
        Source::Script | Source::Rejection => format!("From the script{subject}"),
        Source::BuiltIn => format!("From the built-in check{subject}"),
        Source::PendingDeletion => format!("From {} itself, before any script runs", system.name),
    };
    let error = report.errors().next();
    let advice = html! {
        <>
            if let Some(error) = error {
                <p data-testid="error">
                    if let Some(place) = FilePlace::of(error) { { systems::link(place, "Error at line") }{ ": " } }
                    <code>{ shortened(&error.message) }</code>
                    if let Some(hint) = &error.hint { { " · " }<span class="muted">{ prose(hint) }</span> }
                </p>
            }
            if let Some(note) = &verdict.note { <p class="muted">{ prose(note) }</p> }
        </>
    };
    Card {
        status: verdict.status,
        icon: icon::of_status(verdict.status),
        title: match verdict.word() {
            "" => "Empty status".into(),
            word => shortened(word).into(),
        },
        message: shortened(&verdict.message),
        is_prose: false,
        is_error: verdict.status == Status::Unknown && error.is_some(),
        origin: origin.into(),
        advice,
    }
}

fn of_error(error: &ScriptError, state: &State, store: &Store) -> Card {
    let file = state.workspace.check_file();
    let span = Mark::of_error(error, &state.text(file)).map(|mark| mark.span);
    let origin = html! {
        <>
            { "The script failed" }
            if let Some(line) = error.line { { " at " }{ link_to(file, span, format!("line {line}")) } }
        </>
    };
    let advice = html! {
        if error.needs_open_libs {
            <p class="remedy">
                <span>{ "It fails only because the libraries are closed, as they are in argocd-cm without " }<code>{ "useOpenLibs" }</code>{ "." }</span>
                <button class="button small primary" onclick={store.on(open_libraries)}>
                    { "Turn on open libraries" }
                </button>
            </p>
        } else if let Some(hint) = &error.hint {
            <p class="muted">{ prose(hint) }</p>
        }
    };
    Card {
        status: Status::Unknown,
        icon: icon::of_status(Status::Unknown),
        title: Status::Unknown.as_str().into(),
        message: shortened(&error.text),
        is_prose: false,
        is_error: true,
        origin,
        advice,
    }
}

/// The button goes with the error, so the verdict takes over its focus.
fn open_libraries(click: MouseEvent) -> Action {
    if let Ok(Some(verdict)) = click.target_unchecked_into::<Element>().closest(".verdict") {
        _ = verdict.unchecked_into::<HtmlElement>().focus();
    }
    Action::SetOpenLibs(true)
}

fn of_refusal(cause: &Diagnostic, state: &State) -> Card {
    let card = no_verdict(icon::PENCIL, "No verdict", &cause.in_full());
    let Some(location) = &cause.location else {
        return card;
    };
    let unreadable = match cause.file == state.workspace.check_file() {
        true => check_noun(state.workspace.system()),
        false => "resource",
    };
    let text = format!("line {}, column {}", location.line, location.column);
    Card {
        icon: icon::WARNING,
        origin: html! { <>{ format!("The {unreadable} cannot be read at ") }{ link_to(&cause.file, cause.span(), text) }</> },
        ..card
    }
}

fn no_verdict(icon: &'static str, title: &'static str, message: &str) -> Card {
    Card {
        status: Status::Empty,
        icon,
        title: title.into(),
        message: message.into(),
        is_prose: true,
        is_error: false,
        origin: Html::default(),
        advice: Html::default(),
    }
}

/// Which check ran instead, and how the other resources of the file fare.
#[component]
fn Surroundings() -> Html {
    let (other_check, dump) = (lookup::use_other_check(), resources::use_dump_summary());
    html! { <>{ other_check }{ dump }</> }
}

/// What a verdict that is not healthy waits for. It comes later, so it stands last and moves nothing.
#[component]
fn Once() -> Html {
    let state = use_app_state();
    let status = state.report().and_then(|report| report.outcome.status());
    let waits = status.is_some_and(|status| status != Status::Healthy);
    let once = use_job(waits.then(|| HealthyOnce(state.verdict_question())));
    html! {
        if let Some(Some(sentence)) = once.answer().filter(|_| !once.is_slow()) {
            <p class="once" data-testid="once">{ prose(sentence) }</p>
        }
    }
}

#[hook]
fn use_error_marks(state: &State, file: &str) {
    let marks = state.current_report().map(|report| {
        let own = match &report.outcome {
            Outcome::ScriptError(error) if file == state.workspace.check_file() => {
                Mark::of_error(error, &state.text(file))
            }
            Outcome::Refused(cause) if cause.file == file => Mark::of(cause),
            _ => None,
        };
        let others = report.errors().filter(|error| error.file == file);
        own.into_iter().chain(others.filter_map(Mark::of)).collect()
    });
    use_marks(file, "error", marks);
}
