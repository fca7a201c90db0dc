//! Each condition with its values, in the tab and at its line, and a way through a loop's turns.

use std::collections::BTreeMap;

use healthpad_ide::explanation::{Condition, Explanation, Turn};
use healthpad_ide::line_spans;
use yew::prelude::*;

use crate::editor::{Look, Mark, use_marks};
use crate::panes::text::{left_out, link_to};
use crate::store::use_app_state;

/// More would slow each keystroke. The editor still shows them all.
const MOST_LISTED: usize = 100;

/// Which turn is on show, by the condition's place in the list. At first that is the last turn.
type Chosen = BTreeMap<usize, usize>;

#[component]
pub fn Conditions() -> Html {
    let state = use_app_state();
    let chosen = use_state(Chosen::new);
    let file = state.explained_file();
    let notes = super::marks(&state, |why| notes(why, &chosen, &state.text(file)));
    use_marks(file, "trace-values", notes);

    let (Some(answer), Some(why)) = (&state.answer, super::explanation(state.report())) else {
        return Html::default();
    };
    if why.conditions.is_empty() {
        return Html::default();
    }
    let text = answer.text(file);
    let row = |(place, condition): (usize, &Condition)| {
        let position = position(condition, place, &chosen);
        let turn = &condition.turns[position];
        let go_to = |position: usize| {
            let chosen = chosen.clone();
            move |_| {
                chosen.set(
                    chosen
                        .iter()
                        .map(|(a, b)| (*a, *b))
                        .chain([(place, position)])
                        .collect(),
                )
            }
        };
        let last = condition.turns.len() - 1;
        html! {
            <li>
                { link_to(file, Some(condition.span.clone()), format!("Line {}", condition.line)) }
                <span class={classes!("truth", turn.held.then_some("held"))}>{ truth(turn) }</span>
                <div>
                    <code class="test">{ text.get(condition.span.clone()) }</code>
                    <code class="muted">{ values(turn) }</code>
                </div>
                if last > 0 {
                    <span class="turns" role="group" aria-label={format!("Turns of line {}", condition.line)}>
                        <button class="button small" aria-label="Previous turn" onclick={go_to(position.saturating_sub(1))}>{ "‹" }</button>
                        <span aria-live="polite">{ turn_name(condition, turn) }</span>
                        <button class="button small" aria-label="Next turn" onclick={go_to(last.min(position + 1))}>{ "›" }</button>
                    </span>
                }
            </li>
        }
    };
    html! {
        <section aria-label="Conditions">
            <h3 class="caption">{ "Conditions tested" }</h3>
            <ul class="conditions">{ for why.conditions.iter().enumerate().take(MOST_LISTED).map(row) }</ul>
            { left_out(why.conditions.len(), MOST_LISTED, "more condition") }
        </section>
    }
}

fn position(condition: &Condition, place: usize, chosen: &Chosen) -> usize {
    let last = condition.turns.len() - 1;
    chosen.get(&place).map_or(last, |&chosen| chosen.min(last))
}

fn notes(why: &Explanation, chosen: &Chosen, text: &str) -> Vec<Mark> {
    let lines: Vec<_> = line_spans(text).collect();
    let note = |(place, condition): (usize, &Condition)| {
        let turn = &condition.turns[position(condition, place, chosen)];
        let line = lines.partition_point(|line| line.end < condition.span.end);
        let end = lines.get(line)?.end;
        let mut text = format!("{}: {}", truth(turn), values(turn));
        if condition.turns.len() > 1 {
            text += &format!(" ({})", turn_name(condition, turn));
        }
        let class = if turn.held { "value held" } else { "value" };
        Some(Mark {
            span: end..end,
            look: Look::Note { class, text },
        })
    };
    why.conditions.iter().enumerate().filter_map(note).collect()
}

fn truth(turn: &Turn) -> &str {
    let truth = if turn.held { "✓ true" } else { "✗ false" };
    turn.instead.as_deref().unwrap_or(truth)
}

fn values(turn: &Turn) -> String {
    let values = turn
        .values
        .iter()
        .map(|(name, value)| format!("{name} is {value}"));
    values.collect::<Vec<_>>().join(", ")
}

fn turn_name(condition: &Condition, turn: &Turn) -> String {
    let count = condition.turns.last().map_or(0, |last| last.number);
    format!("turn {} of {count}", turn.number)
}
