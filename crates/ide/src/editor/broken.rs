//! Reads around the entries whose YAML is broken, which would otherwise hide every check of the file.
//!
//! A parser stops at the first break, and often some lines after its cause. So a few stretches
//! nearby are blanked in turn, and the one is kept after which most can be read.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::iter::successors;

use healthpad_manifest::{Diagnostic, Location, Span, TextFile, line_span, line_spans};

use super::reading::Reading;

/// How many breaks are read around.
const MOST_BREAKS: usize = 20;
/// How many errors may turn out to hide nothing. Each costs a few readings.
const MOST_IN_VAIN: usize = 3;
/// How far out from the line before an error its cause is looked for.
const MOST_LEVELS: usize = 8;

/// With the errors that were blanked among its findings.
pub fn around_breaks(mut reading: Reading) -> Reading {
    let (mut breaks, mut in_vain) = (Vec::new(), Vec::new());
    while breaks.len() < MOST_BREAKS && in_vain.len() < MOST_IN_VAIN {
        let Some((at, _)) = errors(&reading).find(|(at, _)| !in_vain.contains(at)) else {
            break;
        };
        match gain(&reading, at, MOST_BREAKS - breaks.len()) {
            Some((passed, better)) => {
                breaks.extend(passed);
                reading = better;
            }
            None => in_vain.push(at),
        }
    }
    reading.findings.extend(breaks);
    reading
}

/// A reading with more checks, and the errors on the way to it. One break may hide the next.
fn gain(reading: &Reading, at: usize, most: usize) -> Option<(Vec<Diagnostic>, Reading)> {
    let (_, error) = errors(reading).find(|(other, _)| *other == at && most > 0)?;
    let (stretch, after, next) = best_without(reading, at)?;
    let (mut passed, better) = match after.count() > reading.count() {
        true => (Vec::new(), after),
        false => gain(&after, next?, most - 1)?,
    };
    passed.push(blamed_on(&stretch, error, &reading.file));
    Some((passed, better))
}

/// The stretch to blank for the error at an offset, how the file reads then, and its first new error.
fn best_without(reading: &Reading, at: usize) -> Option<(Span, Reading, Option<usize>)> {
    let file = &reading.file;
    let known: Vec<_> = errors(reading).map(|(at, _)| at).collect();
    let tried = suspects(file.text(), at).into_iter().filter_map(|stretch| {
        let after = Reading {
            blanked: [&reading.blanked[..], std::slice::from_ref(&stretch)].concat(),
            ..Reading::of_yaml(blank(file, &stretch))
        };
        let new = errors(&after).map(|(next, _)| next);
        let next = new.filter(|next| !known.contains(next)).min();
        let gets_on = next.is_some_and(|next| next > at)
            && errors(&after).all(|(other, _)| other != at)
            && blocks_in(&file.text()[stretch.clone()]) < 2;
        let is_better =
            after.count() > reading.count() || after.count() == reading.count() && gets_on;
        is_better.then_some((stretch, after, next))
    });
    // Of equals, the likeliest.
    tried.rev().max_by_key(|(_, after, next)| {
        let checks = (after.whole_scripts().count(), after.count());
        let checks = (checks, expressions_in(after));
        let fewest_findings = Reverse(after.findings.len());
        (checks, next.unwrap_or(usize::MAX), fewest_findings)
    })
}

/// An error at its cause, if the parser stopped elsewhere.
fn blamed_on(stretch: &Span, error: &Diagnostic, file: &TextFile) -> Diagnostic {
    let is_there = |at: &Location| (stretch.start..=stretch.end).contains(&at.span.start);
    let Some(at) = error.location.as_ref().filter(|at| !is_there(at)) else {
        return error.clone();
    };
    let line = line_span(&file.text()[stretch.clone()], 1).unwrap_or_default();
    Diagnostic {
        location: Some(file.locate(stretch.start + line.start..stretch.start + line.end)),
        message: format!(
            "This breaks the YAML on line {}. {}",
            at.line, error.message
        ),
        ..error.clone()
    }
}

fn errors(reading: &Reading) -> impl Iterator<Item = (usize, &Diagnostic)> {
    let errors = reading.findings.iter().filter(|it| it.is_error());
    errors.filter_map(|error| Some((error.span()?.start, error)))
}

/// What may have caused an error, the likeliest first.
fn suspects(text: &str, at: usize) -> Vec<Span> {
    let lines: Vec<_> = line_spans(text).filter(|line| !line.is_empty()).collect();
    let margin = |line: usize| {
        let before = &text[..lines[line].start];
        before.len() - before.trim_end_matches([' ', '\t']).len()
    };
    let whole = |first: usize, last: usize| lines[first].start - margin(first)..lines[last].end;
    let with_block = |first: usize, least: usize| {
        let below = (first + 1..lines.len()).take_while(|&line| margin(line) >= least);
        whole(first, below.last().unwrap_or(first))
    };
    let entry = |first: usize| with_block(first, margin(first) + 1);
    let Some(own) = (0..lines.len()).rfind(|&line| lines[line].start - margin(line) <= at) else {
        return Vec::new();
    };
    let parent = |line: &usize| (0..*line).rfind(|&above| margin(above) < margin(*line));
    let mut suspects = vec![entry(own), whole(own, own)];
    // Its own indentation may be the mistake.
    suspects.extend((own + 1 < lines.len()).then(|| with_block(own, margin(own + 1))));
    let open = (0..own).rfind(|&above| leaves_open(&text[lines[above].clone()]));
    suspects.extend(open.map(entry));
    // An entry that is indented wrongly shows only where the next one starts.
    let before = successors(own.checked_sub(1), parent).take(MOST_LEVELS);
    suspects.extend(before.map(|first| whole(first, own - 1)));
    suspects.extend(successors(parent(&own), parent).take(2).map(entry));
    let mut seen = HashSet::new();
    suspects.retain(|stretch| seen.insert(stretch.clone()));
    suspects
}

/// Whether a line's value starts with a quote or a bracket that the line does not close.
fn leaves_open(line: &str) -> bool {
    let value = line.split_once(": ").map(|(_, value)| value);
    let mut rest = value
        .or(line.strip_prefix("- "))
        .unwrap_or_default()
        .chars();
    match rest.next() {
        Some(quote @ ('"' | '\'')) => !rest.any(|c| c == quote),
        Some('[' | '{') => !rest.any(|c| matches!(c, ']' | '}')),
        _ => false,
    }
}

/// How many `|` and `>` blocks start in a text.
fn blocks_in(text: &str) -> usize {
    let ends = text.lines().map(|it| it.trim_end_matches([' ', '-', '+']));
    ends.filter(|line| line.ends_with(['|', '>'])).count()
}

/// Its lines become comments of their own length, indented as the line after them.
fn blank(file: &TextFile, stretch: &Span) -> TextFile {
    let (text, after) = (file.text(), &file.text()[stretch.end..]);
    let space = &after[..after.len() - after.trim_start().len()];
    let margin = space.len() - space.trim_end_matches(' ').len();
    let mut blanked = text[..stretch.start].to_owned();
    for line in text[stretch.clone()].split_inclusive(['\r', '\n']) {
        let length = line.trim_end_matches(['\r', '\n']).len();
        blanked.extend((0..length).map(|column| if column == margin { '#' } else { ' ' }));
        blanked += &line[length..];
    }
    TextFile::new(file.name(), blanked + after)
}

fn expressions_in(reading: &Reading) -> usize {
    let loaded = reading.documents.iter().map(|it| it.load(&reading.file));
    loaded.flatten().map(|it| it.expressions(None).len()).sum()
}
