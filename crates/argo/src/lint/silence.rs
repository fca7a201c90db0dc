//! Comments that switch a rule off: `-- healthpad: ignore RULE` and `-- healthpad: ignore-file RULE`.

use std::collections::HashSet;

use healthpad_manifest::{Diagnostic, Span};

use super::script::Script;

/// One rule named in a comment.
pub struct Silence<'t> {
    pub rule: &'t str,
    pub span: Span,
    /// None for the whole file.
    line: Option<u32>,
}

pub struct Silences<'t>(HashSet<(&'t str, Option<u32>)>);

impl<'t> Silences<'t> {
    pub fn of(script: &Script<'t>) -> Self {
        Silences(
            all(script)
                .map(|silence| (silence.rule, silence.line))
                .collect(),
        )
    }

    pub fn cover(&self, finding: &Diagnostic) -> bool {
        let lines = [None, finding.line()];
        lines
            .iter()
            .any(|line| self.0.contains(&(&finding.rule, *line)))
    }
}

pub fn all<'t>(script: &Script<'t>) -> impl Iterator<Item = Silence<'t>> {
    let comments = script.tree.comments.iter();
    comments
        .filter_map(|comment| read(script, comment))
        .flatten()
}

fn read<'t>(script: &Script<'t>, comment: &Span) -> Option<Vec<Silence<'t>>> {
    let text = script.source[comment.clone()].trim_start_matches(['-', ' ', '\t']);
    let text = text
        .strip_prefix("healthpad:")?
        .trim_start()
        .strip_prefix("ignore")?;
    let (list, line) = match text.strip_prefix("-file") {
        Some(list) => (list, None),
        None => (text, Some(line_meant(script, comment))),
    };
    let mut start = comment.end - list.len();
    let mut silences = Vec::new();
    // Commas join the rules. Whatever follows the last is the reason.
    for item in list.split(',') {
        let trimmed = item.trim_start();
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let (rule, reason) =
            trimmed.split_at(trimmed.find(|c| !is_in_name(c)).unwrap_or(trimmed.len()));
        let at = start + item.len() - trimmed.len();
        let span = if rule.is_empty() {
            comment.clone()
        } else {
            at..at + rule.len()
        };
        silences.push(Silence { rule, span, line });
        if !reason.trim().is_empty() {
            break;
        }
        start += item.len() + 1;
    }
    Some(silences)
}

/// A comment after code is about its own line, and one that stands alone about the next.
fn line_meant(script: &Script, comment: &Span) -> u32 {
    let before = script.source[..comment.start].trim_end_matches([' ', '\t', '\u{feff}']);
    let stands_alone = before.is_empty() || before.ends_with(['\n', '\r']);
    script.line(comment) + u32::from(stands_alone)
}
