//! The verdict, or what stands in its way.

use healthpad_workspace::cel::{Account, Remark};
use healthpad_workspace::{
    Input, Outcome, Problem, Report, ScriptError, Source, Status, Verdict, line_span, prose,
};
use yew::prelude::*;

use super::config::{lookup, origin, resources};
use super::systems;
use super::text::{prose, shortened};
use crate::editor::{Look, Mark, Severity, reveal, use_marks};
use crate::icon;
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};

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
    let state = use_app_state();
    let store = use_store();
    use_error_mark(&state, Input::Script);
    use_error_mark(&state, Input::Resource);
    let (other_check, dump) = (lookup::use_other_check(), resources::use_dump_summary());
    let card = match state.answer.as_ref().map(|answer| &answer.report) {
        None => no_verdict(icon::HISTORY, "Starting…", ""),
        Some(Ok(report))
            if report.has_more && report.subject.is_some() && state.looked().is_none() =>
        {
            no_verdict(icon::HISTORY, "Looking up checks…", "")
        }
        Some(Ok(report)) => match &report.outcome {
            Outcome::Verdict(verdict) => match state.account() {
                Some(account) => of_account(account, report, of_verdict(verdict, report), &state),
                None => of_verdict(verdict, report),
            },
            Outcome::ScriptError(error) => of_error(error, &state, &store),
            Outcome::Problem(problem) => of_problem(problem, &state),
        },
        Some(Err(cause)) => {
            let message = format!(
                "healthpad itself failed: {cause}. Your text is safe; edit it or reload to try again."
            );
            no_verdict(icon::WARNING, "No verdict", &message)
        }
    };
    let card = Card {
        title: origin::absence(&state).map_or(card.title, AttrValue::from),
        icon: origin::absence(&state).map_or(card.icon, |_| icon::of_status(Status::Empty)),
        origin: origin::origin(&state, &store).unwrap_or(card.origin),
        ..card
    };
    // One sentence, since a screen reader says each changed part of a region apart, in any order.
    let spoken = format!(
        "{}. {}",
        card.title,
        prose::shortened(&card.message, MOST_SPOKEN)
    );
    html! {
        <section
            class="verdict"
            aria-label="Verdict"
            aria-busy={state.slow.to_string()}
            tabindex="0"
            data-status={card.status.as_str()}
        >
            { icon::draw(card.icon) }
            <div>
                <div class="headline">
                    <h2 data-testid="status">{ card.title }</h2>
                    <p class="origin">
                        if state.slow { { "Still running…" } } else { { card.origin } }
                    </p>
                    <origin::DecidingFields />
                </div>
                <p class={classes!("message", card.is_error.then_some("error"))} data-testid="message">
                    if card.is_prose { { prose(&card.message) } } else { { card.message } }
                </p>
                { other_check }
                { dump }
                { card.advice }
                <super::trace::Why />
            </div>
            <p class="spoken" aria-live="polite" aria-atomic="true">{ spoken }</p>
        </section>
    }
}

fn of_verdict(verdict: &Verdict, report: &Report) -> Card {
    let subject = report
        .subject
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    let origin = match verdict.source {
        Source::Script if subject.is_empty() => "From the script".to_owned(),
        Source::Script => format!("From the script, for {}", shortened(&subject)),
        Source::BuiltIn => format!("From the built-in check, for {}", shortened(&subject)),
        Source::PendingDeletion => "From Argo CD itself, before any script runs".to_owned(),
    };
    Card {
        status: verdict.status,
        icon: icon::of_status(verdict.status),
        title: match verdict.status {
            Status::Empty => "Empty status".into(),
            status => status.as_str().into(),
        },
        message: shortened(&verdict.message),
        is_prose: false,
        is_error: false,
        origin: origin.into(),
        advice: html! { if let Some(note) = &verdict.note { <p class="muted">{ prose(note) }</p> } },
    }
}

/// A CEL system's verdict, in its own words.
fn of_account(account: &Account, report: &Report, card: Card, state: &State) -> Card {
    let subject = report
        .subject
        .as_ref()
        .map(ToString::to_string)
        .unwrap_or_default();
    let origin = html! {
        <>
            { "From " }{ systems::name(state.workspace.settings.system) }
            if !subject.is_empty() { { ", for " }{ shortened(&subject) } }
        </>
    };
    let advice = account.errors.first().map(|error| {
        html! {
            <p data-testid="error">
                if let Some(place) = &error.place { { systems::link(place, "Error at line", state) }{ ": " } }
                <code>{ shortened(&error.message) }</code>
                if let Some(hint) = &error.hint { { " · " }<span class="muted">{ prose(hint) }</span> }
            </p>
        }
    });
    Card {
        title: shortened(&account.status).into(),
        is_error: card.status == Status::Unknown && !account.errors.is_empty(),
        origin,
        advice: advice.unwrap_or_default(),
        ..card
    }
}

fn of_error(error: &ScriptError, state: &State, store: &Store) -> Card {
    let origin = html! {
        <>
            { "The script failed" }
            if let Some(line) = error.line { { " at " }{ place(format!("line {line}"), state, Input::Script) } }
        </>
    };
    let advice = html! {
        if error.needs_open_libs {
            <p class="remedy">
                <span>{ "It fails only because the libraries are closed, as they are in argocd-cm without " }<code>{ "useOpenLibs" }</code>{ "." }</span>
                <button class="button small primary" onclick={store.on(|_| Action::SetOpenLibs(true))}>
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

fn of_problem(problem: &Problem, state: &State) -> Card {
    let card = no_verdict(icon::PENCIL, "No verdict", &problem.message);
    let Some(location) = &problem.location else {
        return card;
    };
    let text = match problem.input {
        Input::Script if state.workspace.settings.system.is_some() => {
            "The check cannot be read at "
        }
        Input::Script => "The script cannot be read at ",
        Input::Resource => "The resource cannot be read at ",
    };
    let place = place(
        format!("line {}, column {}", location.line, location.column),
        state,
        problem.input,
    );
    Card {
        icon: icon::WARNING,
        origin: html! { <>{ text }{ place }</> },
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

/// The error's place, as a button that goes there.
fn place(text: String, state: &State, input: Input) -> Html {
    let file = state.file_of(input).to_owned();
    let mark = state
        .report()
        .and_then(|report| error_mark(report, state, input));
    let onclick = move |_| mark.iter().for_each(|mark| reveal(&file, &mark.span));
    html! { <button class="link" {onclick}>{ text }</button> }
}

#[hook]
fn use_error_mark(state: &State, input: Input) {
    let report = state.current_report();
    let marks = report.map(|report| {
        let errors = state
            .account()
            .into_iter()
            .flat_map(|account| &account.errors);
        let others = errors.filter_map(|error| remark_mark(error, input));
        error_mark(report, state, input)
            .into_iter()
            .chain(others)
            .collect()
    });
    use_marks(state.file_of(input), "error", marks);
}

fn remark_mark(error: &Remark, input: Input) -> Option<Mark> {
    let span = error
        .place
        .as_ref()
        .filter(|place| place.input == input)?
        .span
        .clone();
    let hint = error.hint.as_deref().unwrap_or_default().replace('`', "");
    let look = Look::Problem {
        severity: Severity::Error,
        message: shortened(format!("{}\n{hint}", error.message).trim_end()),
    };
    Some(Mark { span, look })
}

fn error_mark(report: &Report, state: &State, input: Input) -> Option<Mark> {
    let (span, message) = match &report.outcome {
        Outcome::ScriptError(error) if input == Input::Script => {
            let whole_line = || line_span(&state.workspace.text(state.file_of(input)), error.line?);
            (error.span.clone().or_else(whole_line)?, &error.text)
        }
        Outcome::Problem(problem) if problem.input == input => {
            (problem.location.as_ref()?.span.clone(), &problem.message)
        }
        _ => return None,
    };
    let look = Look::Problem {
        severity: Severity::Error,
        message: shortened(message),
    };
    Some(Mark { span, look })
}
