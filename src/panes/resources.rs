//! The Resources tab: every resource of a dump, worst first, and their application's health if the
//! system has such a thing. Above them, or for one Application alone, what holds it up.

use healthpad_ide::table::{Health, Row, Table};
use healthpad_ide::{NO_ENTRY, Question, Status, Survey};
use jobs::verdict::JudgeAll;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::editor::scroll_to;
use crate::panes::briefs::brief;
use crate::panes::details::Tab;
use crate::panes::status;
use crate::panes::text::progress;
use crate::scheduler::{Latest, use_job};
use crate::state::{Action, State};
use crate::store::{Store, use_app_state, use_store};

const TAB: &str = "Resources";
/// Drawing thousands of rows at once would stall the page.
const ROWS_AT_A_TIME: usize = 100;

fn is_dump(state: &State) -> bool {
    state
        .shown()
        .is_some_and(|shown| shown.has_more && !shown.is_recording)
}

/// Whether there is a dump or an Application, which `argocd app get` prints without its kind.
fn is_surveyed(state: &State) -> bool {
    let subject = state.report().and_then(|report| report.subject.as_ref());
    let workspace = &state.workspace;
    let is_application = subject.is_some_and(|subject| match subject.kind.as_str() {
        "" => workspace
            .text(workspace.shown_resource())
            .contains("destination"),
        kind => kind == "Application" && subject.group == "argoproj.io",
    });
    is_dump(state) || is_application && workspace.system().features.lookup
}

/// Picking one of a file's resources, which also moves the real clock on, is no reason to judge them all again.
#[hook]
pub fn use_whole_file(question: Question) -> Question {
    let mut question = question;
    question.workspace.settings.item = None;
    let real_time = std::mem::take(&mut question.real_time);
    let refreshed = use_app_state().refreshed;
    question.real_time = *use_memo((question.clone(), refreshed), |_| real_time);
    question
}

#[hook]
fn use_survey() -> Latest<JudgeAll> {
    let state = use_app_state();
    let question = use_whole_file(state.lookup_question());
    use_job(is_surveyed(&state).then_some(JudgeAll(question)))
}

#[component]
pub fn ResourcesTab() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_survey());
    let has_briefs = latest
        .answer()
        .is_some_and(|survey| !survey.briefs.is_empty());
    let applies = is_dump(&state) || is_surveyed(&state) && has_briefs;
    let is_recording = super::recording::is_recording(&state);
    use_deciding_first(latest.current().map(|survey| &survey.table));
    use_effect_with(applies, move |&applies| {
        if applies && !is_recording {
            store.dispatch(Action::OfferTab(TAB));
        }
    });
    let count = latest.answer().map(|survey| survey.table.rows.len());
    let count = count.filter(|_| is_dump(&state));
    html! { if applies { <Tab name={TAB} {count}><Resources /></Tab> } }
}

/// A pasted dump must not open on a green verdict while another resource holds its application up.
#[hook]
fn use_deciding_first(table: Option<&Table>) {
    let (state, store) = (use_app_state(), use_store());
    let settled = use_mut_ref(|| None);
    let is_known = state.current_report().is_some() && (table.is_some() || !is_dump(&state));
    let is_new = is_known && settled.replace(Some(state.arrivals)) != Some(state.arrivals);
    let is_unpicked = state.edited && state.workspace.settings.item.is_none();
    let has_roll_up = is_dump(&state) && state.workspace.system().features.lookup;
    let deciding = table
        .filter(|_| is_new && is_unpicked && has_roll_up)
        .and_then(|table| {
            let first = table.rows.iter().find(|row| row.item == 0)?;
            let is_calm = matches!(first.health, Health::Is(Status::Healthy) | Health::None);
            let deciding = table.rows.iter().find(|row| table.is_decided_by(row));
            deciding
                .filter(|_| is_calm)
                .map(|row| (row.item, row.offset))
        });
    use_effect(move || {
        if let Some((item, offset)) = deciding {
            store.dispatch(Action::ShowItem(item));
            scroll_to(state.workspace.shown_resource(), offset);
        }
    });
}

#[component]
fn Resources() -> Html {
    let (state, store, latest) = (use_app_state(), use_store(), use_survey());
    let (filter, limit) = (use_state(String::new), use_state(|| ROWS_AT_A_TIME));
    let progress = html! {
        if let Some(cause) = latest.failure() {
            <p>{ format!("healthpad itself failed: {cause}.") }</p>
        } else if latest.answer().is_none() || latest.is_slow() {
            { match latest.progress() {
                parts @ Some((done, all)) => progress(parts, &format!("Judged {done} of {all} resources…")),
                None => progress(None, "Reading the resources…"),
            } }
        }
    };
    let Some(survey) = latest.answer() else {
        return progress;
    };
    let briefs: Html = survey.briefs.iter().map(|it| brief(it, &store)).collect();
    if !is_dump(&state) {
        return briefs;
    }
    let table = &survey.table;
    let has_waves = table.has_waves();
    let wanted = filter.to_lowercase();
    let matches = |row: &&Row| {
        let texts = [row.subject.as_str(), row.label(), &row.source, &row.message];
        wanted.is_empty()
            || texts
                .iter()
                .any(|text| text.to_lowercase().contains(&wanted))
    };
    let rows: Vec<_> = table.rows.iter().filter(matches).collect();
    let has_lookup = state.workspace.system().features.lookup;
    let oninput = move |event: InputEvent| {
        filter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    let (drawn, more) = (*limit, move |_| limit.set(*limit + ROWS_AT_A_TIME));
    html! {
        <div class="resources">
            { progress }
            { briefs }
            <header>
                <p class="roll-up" data-testid="roll-up">
                    if has_lookup && table.has_roll_up() {
                        { application(table) }{ " " }<span class="muted">{ table.summary().join(" ") }</span>
                    } else {
                        <span class="muted">{ "Each has a verdict of its own. The worst come first." }</span>
                    }
                </p>
                <input class="field" type="search" placeholder="Filter" aria-label="Filter the resources" {oninput} />
            </header>
            <table>
                <thead>
                    <tr>
                        if has_waves { <th scope="col">{ "Wave" }</th> }
                        <th scope="col">{ "Health" }</th>
                        <th scope="col">{ "Resource" }</th>
                        if has_lookup { <th scope="col">{ "Check" }</th> }
                        <th scope="col">{ "Message" }</th>
                    </tr>
                </thead>
                <tbody>
                    { for rows.iter().take(drawn).map(|found| row(found, table, has_waves, &state, &store)) }
                </tbody>
            </table>
            if rows.len() > drawn {
                <button class="button small" onclick={more}>{ format!("Show more ({} left)", rows.len() - drawn) }</button>
            }
        </div>
    }
}

/// For the verdict, which is on one resource: what holds the application up, its place in the dump,
/// and the health of them all.
#[hook]
pub fn use_dump_summary() -> Option<Html> {
    let (state, store, latest) = (use_app_state(), use_store(), use_survey());
    let survey = latest.answer().filter(|_| is_surveyed(&state))?;
    let table = &survey.table;
    let item = state.shown()?.item;
    let place = format!("Resource {} of {}", item + 1, table.rows.len());
    let onclick = store.on(|_| Action::ShowTab(Some(TAB)));
    let own = survey.briefs.iter().find(|brief| brief.item == Some(item));
    let brief = own
        .or(survey.briefs.first())
        .filter(|brief| !brief.title.is_empty());
    Some(html! {
        <>
            if let Some(brief) = brief {
                <p data-testid="held-up">
                    <button class="link" onclick={&onclick}>{ &brief.title }</button>{ ": " }<b>{ &brief.headline }</b>
                </p>
            }
            if is_dump(&state) {
                <div class="remedy" data-testid="dump">
                    <button class="link" {onclick}>{ place }</button>
                    if state.workspace.system().features.lookup {
                        if table.has_roll_up() { <span>{ application(table) }</span> }
                        { script_kind(survey, &state, &store) }
                    }
                </div>
            }
        </>
    })
}

fn row(row: &Row, table: &Table, has_waves: bool, state: &State, store: &Store) -> Html {
    let (item, offset) = (row.item, row.offset);
    let (file, store) = (state.workspace.shown_resource().to_owned(), store.clone());
    let onclick = move |_| {
        store.dispatch(Action::ShowItem(item));
        scroll_to(&file, offset);
    };
    let is_shown = state.shown().is_some_and(|shown| shown.item == item);
    let has_lookup = state.workspace.system().features.lookup;
    let left_out = row.left_out.filter(|_| matches!(row.health, Health::Is(_)));
    html! {
        <tr class={classes!(is_shown.then_some("shown"))}>
            if has_waves { <td>{ &row.wave }</td> }
            <td>{ status::of_health(row.health, row.label()) }</td>
            <th scope="row">
                <button class="link" aria-current={is_shown.then_some("true")} {onclick}>
                    if row.subject.is_empty() { { format!("Line {}", row.line) } } else { { &row.subject } }
                </button>
            </th>
            if has_lookup { <td class="muted">{ &row.source }</td> }
            <td>
                if has_lookup && table.is_decided_by(row) { <span class="role runs">{ "Decides" }</span>{ " " } }
                if row.is_suspect { <span class="role">{ "See Lookup" }</span>{ " " } }
                if let Some(reason) = left_out { <span class="role">{ format!("Left out: {}", reason.label()) }</span>{ " " } }
                { &row.message }
            </td>
        </tr>
    }
}

fn application(table: &Table) -> Html {
    let health = Health::Is(table.status);
    html! { <>{ "Application " }{ status::of_health(health, health.label()) }{ table.reservation() }</> }
}

/// Among several kinds, the script is the check for one. A configuration's bar says which itself.
fn script_kind(survey: &Survey, state: &State, store: &Store) -> Html {
    const MOST_KINDS: usize = 500;
    let workspace = &state.workspace;
    if survey.kinds.len() < 2 || !workspace.has_script() || workspace.config_file().is_some() {
        return Html::default();
    }
    let onchange = store.on(|event: Event| {
        let entry = Some(event.target_unchecked_into::<HtmlSelectElement>().value());
        Action::change(|workspace| workspace.settings.entry = entry)
    });
    let key = survey.script_key.as_deref();
    html! {
        <label class="chooser">
            <span class="muted">{ "The script checks" }</span>
            <select class="field" key={key.unwrap_or_default()} {onchange}>
                <option value={NO_ENTRY} selected={key.is_none()}>{ "none of these" }</option>
                for kind in survey.kinds.iter().take(MOST_KINDS) {
                    <option value={kind.clone()} selected={key == Some(kind)}>{ kind }</option>
                }
            </select>
        </label>
    }
}
