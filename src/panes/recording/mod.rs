//! The Recording tab: the verdict on each step in order, and what changed at the one on show.

mod findings;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::document;
use healthpad_ide::Status;
use healthpad_ide::replay::{Replayed, ShownStep};
use jobs::cases::Replay;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlSelectElement};
use yew::prelude::*;

use super::details::Tab;
use super::resources::use_whole_file;
use super::text::{progress, prose};
use crate::editor::scroll_to;
use crate::icon;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};
pub use findings::{RecordingFindings, RecordingWarning};

const TAB: &str = "Recording";
/// Drawing more on each keystroke would be felt. One more on each side leads on to the others.
const MOST_DRAWN: usize = 100;
const MARKS: [Status; 4] = [
    Status::Healthy,
    Status::Progressing,
    Status::Degraded,
    Status::Suspended,
];

pub fn is_recording(state: &State) -> bool {
    state.shown().is_some_and(|shown| shown.is_recording)
}

/// Of any other file than a recording, it has the second opinions.
#[hook]
pub fn use_replay() -> Latest<Replay> {
    let state = use_app_state();
    let answer = state.answer.as_ref().filter(|it| !it.is_provisional);
    let shown = answer.and_then(|answer| answer.shown.as_ref().ok());
    let has_more = shown.is_some_and(|shown| shown.has_more);
    let is_healthy = shown.is_some_and(|it| it.report.outcome.status() == Some(Status::Healthy));
    let question = use_whole_file(state.verdict_question());
    use_job((has_more || is_healthy).then_some(Replay(question)))
}

#[component]
pub fn RecordingTab() -> Html {
    let (state, store) = (use_app_state(), use_store());
    use_effect_with(is_recording(&state), move |&is_recording| {
        if is_recording {
            store.dispatch(Action::OfferTab(TAB));
        }
    });
    html! { if is_recording(&state) { <Tab name={TAB}><Recording /></Tab> } }
}

#[component]
fn Recording() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_replay());
    let none = Replayed::default();
    let replayed = latest.answer().unwrap_or(&none);
    let item = state.workspace.settings.item;
    let shown = replayed.steps.iter().find(|step| Some(step.item) == item);
    let shown = shown.or(replayed.steps.first());
    let is_own = |step: &&ShownStep| Some(step.object) == shown.map(|shown| shown.object);
    let steps: Vec<_> = replayed.steps.iter().filter(is_own).collect();
    let at = steps.partition_point(|step| Some(step.item) < shown.map(|shown| shown.item));
    use_arrow_keys(steps.iter().map(|step| step.item).collect());
    let offset = shown
        .filter(|_| latest.current().is_some())
        .map(|step| step.offset);
    use_effect_with(shown.map(|step| step.item), {
        let state = state.clone();
        move |_| offset.into_iter().for_each(|offset| follow(&state, offset))
    });
    let Some(shown) = shown else {
        return progress(None, "Replaying…");
    };
    let marks = state.workspace.marks();
    let mark_of = |step: &ShownStep| Some(marks.iter().find(|it| it.0 == step.fingerprint)?.1);
    let drawn = steps
        .iter()
        .enumerate()
        .skip((at / MOST_DRAWN * MOST_DRAWN).saturating_sub(1));
    let chips = drawn.take(MOST_DRAWN + 2).map(|(position, step)| {
        let finding = replayed.findings.iter().find(|it| it.item == step.item);
        let mut label = format!("Step {}: {}", position + 1, step.word);
        label.extend(finding.map(|finding| format!(", {}", finding.label)));
        label.extend(mark_of(step).map(|mark| format!(", should be {}", mark.as_str())));
        let (item, is_shown) = (step.item, position == at);
        html! {
            <li key={item}>
                <button
                    class={classes!("chip", finding.map(|_| "flagged"))}
                    data-status={step.status.as_str()}
                    aria-label={label.clone()}
                    title={label}
                    aria-current={is_shown.then_some("step")}
                    tabindex={if is_shown { "0" } else { "-1" }}
                    onclick={store.on(move |_| Action::ShowItem(item))}
                >
                    { icon::draw(icon::of_status(step.status)) }{ position + 1 }
                    if let Some(mark) = mark_of(step) {
                        <span data-status={mark.as_str()}>{ icon::draw(icon::PENCIL) }</span>
                    }
                </button>
            </li>
        }
    });
    let fingerprint = shown.fingerprint;
    let on_mark = store.on(move |event: Event| {
        let status = MARKS.get(chosen(&event).wrapping_sub(1)).copied();
        Action::change(move |workspace| workspace.mark_step(fingerprint, status))
    });
    let mark = MARKS.iter().position(|it| Some(*it) == mark_of(shown));
    let choices = ["not marked"].into_iter().chain(MARKS.map(Status::as_str));
    html! {
        <div class="recording">
            <header>
                <p data-testid="step">
                    <strong>{ format!("Step {} of {}", at + 1, steps.len()) }</strong>
                    <span class="muted wide-only">{ " · ← and → go through them" }</span>
                </p>
                if replayed.objects.len() > 1 { { objects(replayed, shown, &store) } }
                { chooser("Should be", &mut { choices }, mark.map_or(0, |at| at + 1), shown.item, on_mark) }
            </header>
            <ul class="rollout" aria-label="Timeline">{ for chips }</ul>
            { findings::rows(replayed, Some(shown.item), &store) }
            <ul class="changes" aria-label="Changes">
                for change in &shown.changes { <li>{ prose(change) }</li> }
            </ul>
            { findings::notes(replayed) }
        </div>
    }
}

fn objects(replayed: &Replayed, shown: &ShownStep, store: &Store) -> Html {
    let runs = replayed.steps.chunk_by(|a, b| a.object == b.object);
    let firsts: Vec<_> = runs.map(|steps| steps[0].item).collect();
    let onchange = store.on(move |event| Action::ShowItem(firsts[chosen(&event)]));
    let mut names = replayed.objects.iter().map(String::as_str);
    chooser("Object", &mut names, shown.object, 0, onchange)
}

/// A browser keeps what the user has picked, so another `subject` gets another element.
fn chooser(
    label: &'static str,
    choices: &mut dyn Iterator<Item = &str>,
    current: usize,
    subject: usize,
    onchange: Callback<Event>,
) -> Html {
    html! {
        <label class="chooser">
            <span class="muted">{ label }</span>
            <select class="field" key={subject} {onchange}>
                for (at, choice) in choices.enumerate() {
                    <option selected={at == current}>{ choice }</option>
                }
            </select>
        </label>
    }
}

fn chosen(event: &Event) -> usize {
    let select: HtmlSelectElement = event.target_unchecked_into();
    select.selected_index() as usize
}

/// `items` are the steps to go through. The keys work anywhere but where they have a job already.
#[hook]
fn use_arrow_keys(items: Vec<usize>) {
    let (state, store) = (use_app_state(), use_store());
    use_effect_with(items, move |items| {
        let items = items.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listener =
            EventListener::new_with_options(&document(), "keydown", options, move |event| {
                let event: &KeyboardEvent = event.unchecked_ref();
                let item = state.workspace.settings.item.unwrap_or(0);
                let at = items.partition_point(|other| *other < item);
                let next = match event.key().as_str() {
                    _ if event.alt_key() || event.ctrl_key() || event.meta_key() || is_typing() => {
                        None
                    }
                    "ArrowLeft" => items.get(at.wrapping_sub(1)),
                    "ArrowRight" => items.get(at + 1),
                    "Home" => items.first(),
                    "End" => items.last(),
                    _ => None,
                };
                if let Some(&next) = next {
                    event.prevent_default();
                    store.dispatch(Action::ShowItem(next));
                }
            });
        move || drop(listener)
    });
}

fn is_typing() -> bool {
    find(":is(input, select, [contenteditable], [role=separator], [role=tab], dialog *, [popover] *):focus").is_some()
}

/// Brings the step on show into view. Its editor goes to the field that decided, if the check reads any.
fn follow(state: &State, offset: usize) {
    let why = state.report().and_then(|it| it.explanation.as_ref());
    if why.is_none_or(|why| why.reads.is_empty()) {
        scroll_to(state.workspace.shown_resource(), offset);
    }
    let is_picked = state.workspace.settings.item.is_some();
    if let Some(chip) = find(".rollout [aria-current]").filter(|_| is_picked && !is_typing()) {
        let _ = chip.unchecked_into::<HtmlElement>().focus();
    }
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok().flatten()
}
