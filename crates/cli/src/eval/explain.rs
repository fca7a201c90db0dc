//! What `--explain` prints.

use healthpad_ide::explanation::{Condition, Explanation};
use healthpad_ide::timeline::{Timeline, Turn};
use healthpad_ide::{Diagnostic, TextFile, systems};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::source;
use crate::render::{self, block};

pub fn for_people(explanation: &Explanation, script: Option<&TextFile>) -> String {
    let Explanation {
        sentence,
        consequence,
        ..
    } = explanation;
    let mut text = block("why: ", &format!("{sentence} {consequence}"));
    text += &warnings_for_people(&explanation.warnings);
    for remark in &explanation.remarks {
        text += &block("note: ", remark);
    }
    text.extend(script.map(|file| source::for_people(file, explanation)));
    for condition in &explanation.conditions {
        text += &block(&format!("line {}: ", condition.line), &turns(condition));
    }
    let skipped: Vec<String> = lines(explanation, false)
        .map(|line| line.to_string())
        .collect();
    text += &block("lines not run: ", &skipped.join(", "));
    text.extend(explanation.reads.iter().map(render::read));
    if explanation.cut {
        text += &block(
            "note: ",
            "The trace was cut: it shows the start of the run only.",
        );
    }
    text
}

pub fn warnings_for_people(warnings: &[Diagnostic]) -> String {
    let one = |warning: &Diagnostic| {
        let line = warning.line().unwrap_or_default();
        block("warning: ", &format!("line {line}: {}", warning.message))
    };
    warnings.iter().map(one).collect()
}

pub fn warnings_for_programs(warnings: &[Diagnostic]) -> Value {
    let one = |it: &Diagnostic| json!({ "line": it.line(), "message": it.message });
    warnings.iter().map(one).collect()
}

fn turns(condition: &Condition) -> String {
    let turns = condition.turns.iter().map(|turn| {
        let values = turn
            .values
            .iter()
            .map(|(name, value)| format!("{name} = {value}"));
        let values = values.collect::<Vec<_>>().join(", ");
        match condition.turns.len() {
            1 => format!("{} with {values}\n", turn.held),
            _ => format!("turn {}, {} with {values}\n", turn.number, turn.held),
        }
    });
    turns.collect()
}

fn lines(explanation: &Explanation, ran: bool) -> impl Iterator<Item = u32> {
    let lines = explanation.lines.iter();
    lines.filter(move |line| line.1 == ran).map(|line| line.0)
}

pub fn for_programs(explanation: &Explanation) -> Value {
    let paths = |found: bool| -> Vec<String> {
        let reads = explanation
            .reads
            .iter()
            .filter(|read| read.value.is_some() == found);
        reads.map(|read| read.path.to_string()).collect()
    };
    json!({
        "why": explanation.sentence,
        "consequence": explanation.consequence,
        "warnings": warnings_for_programs(&explanation.warnings),
        "remarks": explanation.remarks,
        "linesRun": lines(explanation, true).collect::<Value>(),
        "linesNotRun": lines(explanation, false).collect::<Value>(),
        "read": paths(true),
        "absent": paths(false),
        "traceCut": explanation.cut,
    })
}

pub fn timeline_for_people(timeline: &Timeline) -> String {
    block("time (UTC): ", &timeline.in_words(systems::default()))
}

pub fn timeline_for_programs(timeline: &Timeline) -> Value {
    let turn = |turn: &Turn| {
        let at = Timestamp::from_second(turn.at)
            .ok()
            .map(|at| at.to_string());
        json!({ "at": at, "status": turn.status })
    };
    let turns = Value::from_iter(timeline.turns.iter().map(turn));
    let text = timeline.in_words(systems::default());
    json!({ "timeline": { "text": text, "turns": turns, "cut": timeline.is_cut } })
}
