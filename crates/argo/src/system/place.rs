//! From places in a script to those in the user's file that holds it.

use std::collections::BTreeMap;

use healthpad_check::explanation::Explanation;
use healthpad_check::{Coverage, ScriptError};
use healthpad_manifest::{Span, line_spans};

use crate::config::Embedded;
use crate::lint::renumbered;

pub struct Places {
    pub script: Embedded,
    lines: Vec<Span>,
}

impl Places {
    pub fn of(script: &Embedded) -> Places {
        Places {
            lines: line_spans(script.text()).collect(),
            script: script.clone(),
        }
    }

    /// An error at the very end of a script is blamed on its last line.
    pub fn line(&self, line: u32) -> u32 {
        let span = self.lines.get(line.saturating_sub(1) as usize);
        let span = span.or(self.lines.last()).cloned();
        self.script.locate(span.unwrap_or_default()).line
    }

    fn span(&self, span: &mut Span) {
        *span = self.script.locate(span.clone()).span;
    }

    /// The lines that our own words name. `<string>:2:` is Argo CD's, and stays.
    pub fn reword(&self, message: &mut String, hint: &mut Option<String>) {
        let in_file = |text: &str| renumbered(text, |line| self.line(line));
        if message.contains(" on line ") && self.script.compile().is_err() {
            *message = in_file(message);
        }
        *hint = hint.as_deref().map(in_file);
    }

    pub fn error(&self, error: &mut ScriptError) {
        self.reword(&mut error.text, &mut error.hint);
        let place = self.script.locate_error(error);
        (error.line, error.span) = place.map(|place| (place.line, place.span)).unzip();
    }

    /// All but its sentence, which is written with [`Places::line`].
    pub fn explanation(&self, explanation: &mut Explanation) {
        explanation.file = self.script.file_name().into();
        let reads = explanation.reads.iter_mut();
        let spans = reads.flat_map(|read| &mut read.in_check);
        spans
            .chain(&mut explanation.decided)
            .for_each(|span| self.span(span));
        for warning in &mut explanation.warnings {
            warning.location = warning.span().map(|span| self.script.locate(span));
            warning.file = explanation.file.clone();
        }
        for condition in &mut explanation.conditions {
            self.span(&mut condition.span);
            condition.line = self.line(condition.line);
        }
        // A quoted script has many of its lines on one of the file.
        let mut lines = BTreeMap::new();
        for &(line, ran) in &explanation.lines {
            *lines.entry(self.line(line)).or_default() |= ran;
        }
        explanation.lines = lines.into_iter().collect();
    }

    pub fn coverage(&self, coverage: &mut Coverage) {
        for (line, runs) in std::mem::take(&mut coverage.lines) {
            let least = coverage.lines.entry(self.line(line)).or_insert(runs);
            *least = runs.min(*least);
        }
        for branch in &mut coverage.branches {
            self.span(&mut branch.span);
            branch.line = self.line(branch.line);
        }
    }
}
