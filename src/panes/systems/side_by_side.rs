//! A script beside the other systems of the same workspace, on every case.

use healthpad_ide::side_by_side::{self, Agreement, Column, Line};
use healthpad_ide::{Actual, SystemInfo, systems};
use jobs::search::CompareSystems;
use jobs::verdict::Columns;
use yew::prelude::*;

use crate::icon;
use crate::panes::compare::differences;
use crate::panes::details::Tab;
use crate::panes::status;
use crate::panes::text::{counted, progress, prose, resource_name, shortened};
use crate::panes::warnings::Warning;
use crate::scheduler::{Latest, use_job};
use crate::state::Action;
use crate::store::{Store, use_app_state, use_store};

const TAB: &str = "Side by side";
const MOST_LISTED: usize = 200;

struct Sides(
    Latest<Columns<true>>,
    Latest<Columns<false>>,
    Latest<CompareSystems>,
);

#[hook]
fn use_sides() -> Sides {
    let state = use_app_state();
    let question = side_by_side::applies(&state.workspace).then(|| state.question());
    Sides(
        use_job(question.clone().map(Columns)),
        use_job(question.clone().map(Columns)),
        use_job(question.map(CompareSystems)),
    )
}

impl Sides {
    fn lines(&self) -> Option<Vec<Line<'_>>> {
        Some(side_by_side::lines(
            self.0.answer()?.first()?,
            self.1.answer()?,
        ))
    }

    /// How many kinds of difference the search found that no case shows.
    fn found(&self) -> usize {
        let all = self.2.answer().into_iter().flatten();
        all.map(|(_, it)| it.comparison.differences.len()).sum()
    }

    fn systems(&self) -> impl Iterator<Item = &'static SystemInfo> {
        let columns = [self.0.answer(), self.1.answer()].into_iter().flatten();
        columns.flatten().map(Column::system)
    }
}

fn dissenter(line: &Line) -> Option<&'static SystemInfo> {
    match line.agreement {
        Agreement::Disagree(system) => Some(system),
        _ => None,
    }
}

#[component]
pub fn SideBySideTab() -> Html {
    let sides = use_sides();
    let Some(lines) = sides.lines() else {
        return Html::default();
    };
    let count = lines.iter().filter_map(dissenter).count() + sides.found();
    // A 0 would pass for an all-clear.
    let is_clear = sides
        .2
        .answer()
        .is_some_and(|all| all.iter().all(|it| it.1.comparison.is_conclusive()));
    let count = (count > 0 || is_clear).then_some(count);
    html! { <Tab name={TAB} {count}>if !lines.is_empty() { <Table /> }<BeyondCases /></Tab> }
}

#[component]
fn BeyondCases() -> Html {
    let (sides, store) = (use_sides(), use_store());
    let Some(all) = sides.2.answer().filter(|_| !sides.2.is_slow()) else {
        return progress(sides.2.progress(), "Searching beyond the cases…");
    };
    let own = systems::default().name;
    html! {
        for (id, found) in all {
            if let Some(other) = systems::find(id) {
                <p class="beyond-cases">
                    <strong>{ format!("{own} and {} beyond the cases. ", other.name) }</strong>{ prose(&found.summary) }
                </p>
                { differences(&found.comparison, [own, other.name], &store) }
            }
        }
    }
}

#[component]
fn Table() -> Html {
    let (sides, store) = (use_sides(), use_store());
    let mut lines = sides.lines().unwrap_or_default();
    let summary = summary(&lines);
    let hidden = lines.len().saturating_sub(MOST_LISTED);
    if hidden > 0 {
        let (first, rest): (Vec<_>, Vec<_>) = lines
            .into_iter()
            .partition(|line| dissenter(line).is_some());
        lines = first.into_iter().chain(rest).take(MOST_LISTED).collect();
    }
    html! {
        <table class="side-by-side">
            <caption>{ summary }if hidden > 0 { { format!(" {hidden} are not listed.") } }</caption>
            <thead>
                <tr>
                    <th scope="col">{ "Case" }</th>
                    for system in sides.systems() { <th scope="col">{ system.name }</th> }
                    <th scope="col">{ "Together" }</th>
                </tr>
            </thead>
            <tbody>{ for lines.iter().map(|line| row(line, &store)) }</tbody>
        </table>
    }
}

fn summary(lines: &[Line]) -> String {
    let count = |wanted| lines.iter().filter(|line| line.agreement == wanted).count();
    let (agreeing, silent) = (count(Agreement::Agree), count(Agreement::NoVerdict));
    let judged = match lines.len() - agreeing - silent {
        0 if agreeing == 0 => String::new(),
        0 => format!("The checks agree on {}. ", counted(agreeing, "case")),
        differing => format!(
            "The checks disagree on {differing} of {}. ",
            counted(lines.len(), "case")
        ),
    };
    match silent {
        0 => judged.trim_end().into(),
        _ => format!(
            "{judged}No check gives a verdict on {}.",
            counted(silent, "case")
        ),
    }
}

fn row(line: &Line, store: &Store) -> Html {
    let (file, item) = (line.first.file.clone(), line.first.item.as_ref());
    let (name, position) = (
        resource_name(&file, item),
        item.map(|(position, _)| *position),
    );
    let onclick = store.on(move |_| Action::ShowResource(file.clone(), position));
    let together = match line.agreement {
        Agreement::Disagree(_) => {
            html! { <strong>{ icon::draw(icon::WARNING) }{ "Disagree" }</strong> }
        }
        Agreement::Agree => html! { <span class="muted">{ "Agree" }</span> },
        Agreement::NoVerdict => html! { <span class="muted">{ "Nothing to compare" }</span> },
    };
    html! {
        <tr class={classes!(dissenter(line).map(|_| "differs"))}>
            <th scope="row"><button class="link" {onclick}>{ name }</button></th>
            <td>{ verdict(&line.first.actual) }</td>
            for other in &line.others { <td>{ other.map(verdict) }</td> }
            <td>{ together }</td>
        </tr>
    }
}

fn verdict(judged: &Actual) -> Html {
    let (word, message) = match &judged.result {
        Ok(actual) => (actual.status.as_str(), &actual.message),
        Err(cause) => ("No verdict", cause),
    };
    html! { <span title={shortened(message)}>{ status::word(judged.health, word) }</span> }
}

#[component]
pub fn Disagreement() -> Html {
    let (sides, store) = (use_sides(), use_store());
    let lines = sides.lines().unwrap_or_default();
    let differing: Vec<_> = lines.iter().filter_map(dissenter).collect();
    let Some((own, first)) = sides.systems().next().zip(differing.first()) else {
        return Html::default();
    };
    let others = match differing.iter().all(|system| system == first) {
        true => first.name,
        false => "the other systems",
    };
    let cases = counted(differing.len(), "case");
    html! {
        <Warning text={format!("{} and {others} disagree on {cases}.", own.name)}>
            <button class="link" onclick={store.on(|_| Action::ShowTab(Some(TAB)))}>{ "See which" }</button>
        </Warning>
    }
}
