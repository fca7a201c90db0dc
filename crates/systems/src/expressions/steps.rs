//! The parts of a breakdown that are the same for every system: errors, warnings and traces.

use healthpad_cel::Run;
use healthpad_check::{Breakdown, FilePlace, Form, Row, Section};
use healthpad_manifest::{Diagnostic, Span, TextFile};
use serde_json::{Value, json};

use super::{Detail, Evaluation};

/// A breakdown for a terminal, while it is written.
#[derive(Default)]
pub struct Lines(Vec<(String, String)>);

impl Lines {
    pub fn add(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.0.push((label.into(), text.into()));
    }
}

pub fn of<D: Detail>(evaluation: &Evaluation<D>, form: Form, rejection_key: &str) -> Breakdown {
    let (detail, session) = (&evaluation.ruling.detail, &evaluation.session);
    match form {
        Form::Sections => {
            let own = detail.iter().flat_map(|detail| detail.sections(evaluation));
            let found = [("Error", &session.errors), ("Warning", &session.warnings)];
            let sections = own.chain(found.map(|(name, found)| diagnostics(name, found)));
            Breakdown::Sections(
                sections
                    .filter(|section| !section.rows.is_empty())
                    .collect(),
            )
        }
        Form::Lines => {
            let mut lines = Lines::default();
            detail
                .iter()
                .for_each(|detail| detail.lines(&session.runs, &mut lines));
            session
                .runs
                .iter()
                .for_each(|run| trace_lines(run, &mut lines));
            Breakdown::Lines(lines.0)
        }
        Form::Json => {
            let traces: Vec<_> = session.runs.iter().filter_map(trace_json).collect();
            Breakdown::Json {
                own: match detail {
                    Ok(detail) => detail.json(),
                    Err(reason) => json!({ rejection_key: reason }),
                },
                trace: (!traces.is_empty()).then(|| traces.into()),
            }
        }
    }
}

pub fn place_in(file: &TextFile, span: &Span) -> FilePlace {
    FilePlace {
        file: file.name().into(),
        line: file.locate(span.clone()).line,
        span: span.clone(),
    }
}

pub fn place_of(run: Option<&Run>) -> Option<FilePlace> {
    Some(place_in(&run?.file, run?.span.as_ref()?))
}

pub fn shown(result: &Result<String, String>) -> String {
    result
        .clone()
        .unwrap_or_else(|error| format!("error: {error}"))
}

fn diagnostics(name: &str, found: &[Diagnostic]) -> Section {
    let row = |one: &Diagnostic| {
        // cel-go's errors have no full stop.
        let stop = if one.message.ends_with(['.', '?']) {
            ""
        } else {
            "."
        };
        let hint = one.hint.as_deref().unwrap_or_default();
        Row {
            place: FilePlace::of(one),
            ..Row::new(name, "", format!("{}{stop} {hint}", one.message))
        }
    };
    Section::new(format!("{name}s"), found.iter().map(row))
}

fn trace_lines(run: &Run, lines: &mut Lines) {
    let Some(trace) = &run.trace else { return };
    lines.add("trace of ", &run.label);
    for observation in &trace.values {
        let turns = observation.turns.iter();
        let mut values: Vec<_> = turns.map(|turn| shown(&turn.result)).collect();
        let skipped = observation.count - values.len() as u64;
        if skipped > 0 {
            values.insert(values.len() - 1, format!("{skipped} more"));
        }
        let words: Vec<_> = observation.text.split_whitespace().collect();
        lines.add("  ", format!("{} → {}", words.join(" "), values.join("; ")));
    }
    for read in &trace.reads {
        let label = if read.value.is_some() {
            "  read: "
        } else {
            "  absent: "
        };
        lines.add(label, &read.text);
    }
}

fn trace_json(run: &Run) -> Option<Value> {
    let trace = run.trace.as_ref()?;
    let values = trace.values.iter().map(|observation| {
        let results = observation.turns.iter().map(|turn| turn.result.as_ref());
        let turns = results.map(|result| json!({ "value": result.ok(), "error": result.err() }));
        json!({ "text": observation.text, "count": observation.count, "turns": Value::from_iter(turns) })
    });
    let reads = trace.reads.iter();
    let reads = reads.map(|read| json!({ "path": read.text, "value": read.value }));
    Some(json!({
        "label": run.label,
        "value": run.result.as_ref().ok(),
        "error": run.result.as_ref().err(),
        "values": Value::from_iter(values),
        "reads": Value::from_iter(reads),
    }))
}
