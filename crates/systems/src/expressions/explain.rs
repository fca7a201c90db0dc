//! The traces of a check's expressions, as one explanation.

use std::collections::{BTreeSet, HashMap, HashSet};

use healthpad_cel::{Observation, Run, Session, Trace};
use healthpad_check::explanation::{Condition, Explanation, MAX_READS, Read, Turn};
use healthpad_manifest::{Diagnostic, Span, Step};

const MOST_CONDITIONS: usize = 500;
const MOST_VALUES: usize = 8;

/// All but its sentence.
pub fn of(session: &Session, decider: Option<&Run>) -> Explanation {
    let file = session.runs.first().map_or(&session.file, |run| &run.file);
    let line = |span: &Span| file.locate(span.clone()).line;
    let is_marked =
        |warning: &&Diagnostic| warning.location.is_some() && warning.file == file.name();
    let warnings = session
        .warnings
        .iter()
        .filter(is_marked)
        .map(|warning| Diagnostic {
            message: warning.in_full(),
            hint: None,
            ..warning.clone()
        });
    let traced = || {
        session
            .runs
            .iter()
            .filter_map(|run| Some((run, run.trace.as_ref()?)))
    };
    let mut tested = traced().flat_map(|(run, trace)| conditions(run, trace, &line));
    let conditions = tested.by_ref().take(MOST_CONDITIONS).collect();
    let mut reads = reads(traced().map(|(_, trace)| trace));
    let cut =
        tested.next().is_some() || reads.len() > MAX_READS || traced().any(|(_, trace)| trace.cut);
    reads.truncate(MAX_READS);
    let lines: BTreeSet<_> = session
        .runs
        .iter()
        .flat_map(|run| &run.span)
        .map(line)
        .collect();
    Explanation {
        file: file.name().into(),
        decided: decider.and_then(|run| run.span.clone()),
        warnings: warnings.collect(),
        lines: lines.into_iter().map(|line| (line, true)).collect(),
        conditions,
        reads,
        cut,
        ..Explanation::default()
    }
}

/// The whole expression, then each innermost test in it, with the values that it was made of.
fn conditions(run: &Run, trace: &Trace, line: &dyn Fn(&Span) -> u32) -> Vec<Condition> {
    let nodes: Vec<_> = trace
        .values
        .iter()
        .filter_map(|node| Some((node, node.span.as_ref()?)))
        .collect();
    let parents = parents(nodes.iter().map(|(_, span)| *span));
    let mut is_listed: Vec<_> = nodes.iter().map(|(node, _)| is_test(node)).collect();
    for (index, parent) in parents.iter().enumerate() {
        if let Some(parent) = *parent
            && is_test(nodes[index].0)
            && depth(nodes[index].0) == depth(nodes[parent].0)
        {
            is_listed[parent] = parents[parent].is_none();
        }
    }
    let mut parts = vec![Vec::new(); nodes.len()];
    let mut owners = Vec::from_iter(0..nodes.len());
    for (index, (node, _)) in nodes.iter().enumerate() {
        match parents[index] {
            None => is_listed[index] = true,
            Some(parent) if !is_listed[index] => {
                owners[index] = owners[parent];
                let is_on_the_way = is_path(&nodes[parent].0.text);
                let is_unwrapped_next = nodes[parent]
                    .0
                    .text
                    .starts_with(&format!("{}.orValue(", node.text));
                if !(is_test(node) || is_on_the_way || is_unwrapped_next) {
                    parts[owners[index]].push(*node);
                }
            }
            Some(_) => {}
        }
    }
    let listed = nodes
        .iter()
        .enumerate()
        .filter(|(index, _)| is_listed[*index]);
    let condition = |(index, (node, span)): (usize, &(&Observation, &Span))| {
        let name = parents[index].map_or(&run.label, |_| &node.text);
        Condition {
            span: (*span).clone(),
            line: line(span),
            turns: turns(node, name, parents[index].is_none(), &parts[index]),
        }
    };
    listed
        .map(condition)
        .filter(|condition| !condition.turns.is_empty())
        .collect()
}

fn turns(node: &Observation, name: &str, is_whole: bool, parts: &[&Observation]) -> Vec<Turn> {
    let shown = |result: &Result<String, String>| match result {
        Ok(value) => value.clone(),
        Err(error) => format!("an error ({error})"),
    };
    let turn = |(position, turn): (usize, &healthpad_cel::Turn)| {
        let values = parts.iter().filter_map(|part| {
            let same = part.turns.iter().find(|other| other.items == turn.items)?;
            Some((part.text.clone(), shown(&same.result)))
        });
        let mut values: Vec<_> = values.take(MOST_VALUES).collect();
        if is_whole || values.is_empty() {
            values.insert(0, (name.to_owned(), shown(&turn.result)));
        }
        let is_last = position + 1 == node.turns.len();
        Turn {
            number: if is_last {
                node.count
            } else {
                position as u64 + 1
            } as u32,
            held: turn.result.as_deref() == Ok("true"),
            instead: match turn.result.as_deref() {
                Ok("true" | "false") => None,
                Ok(_) => Some("value".into()),
                Err(_) => Some("error".into()),
            },
            values,
        }
    };
    node.turns.iter().enumerate().map(turn).collect()
}

/// For spans in which outer ones come first, the position of the nearest one around each.
fn parents<'a>(spans: impl Iterator<Item = &'a Span>) -> Vec<Option<usize>> {
    let mut open: Vec<(usize, &Span)> = Vec::new();
    let parent = |(index, span): (usize, &'a Span)| {
        while open.pop_if(|(_, outer)| outer.end < span.end).is_some() {}
        let parent = open.last().map(|(index, _)| *index);
        open.push((index, span));
        parent
    };
    spans.enumerate().map(parent).collect()
}

fn is_test(node: &Observation) -> bool {
    let mut results = node.turns.iter().map(|turn| turn.result.as_deref());
    results.any(|result| matches!(result, Ok("true" | "false")))
}

/// How many loops are around it.
fn depth(node: &Observation) -> usize {
    node.turns.first().map_or(0, |turn| turn.items.len())
}

fn is_path(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "_.?[]".contains(c))
}

/// A field that several expressions read is listed once.
fn reads<'a>(traces: impl Iterator<Item = &'a Trace>) -> Vec<Read> {
    let (mut reads, mut positions) = (Vec::new(), HashMap::new());
    for read in traces.flat_map(|trace| &trace.reads) {
        let position = *positions
            .entry((&read.path, &read.resource_span))
            .or_insert_with(|| {
                reads.push(Read {
                    path: read.path.clone(),
                    written: Some(read.text.clone()),
                    value: read.value.clone(),
                    walked: false,
                    in_check: Vec::new(),
                    in_resource: read.resource_span.clone(),
                });
                reads.len() - 1
            });
        reads[position].in_check.extend(read.spans.iter().cloned());
    }
    let lists: HashSet<_> = positions
        .keys()
        .flat_map(|(path, _)| {
            let steps = path.0.iter().enumerate();
            steps.filter_map(|(at, step)| matches!(step, Step::Index(_)).then_some(&path.0[..at]))
        })
        .collect();
    for read in &mut reads {
        read.walked = lists.contains(&read.path.0[..]);
    }
    reads
}
