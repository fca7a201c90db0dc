//! Findings for a script that does not parse.
//!
//! The parser stops at its first error. Where that is another language's habit, a stand-in takes its
//! place and the text is parsed again, so that all are reported at once.

use healthpad_lua::syntax::{self, SyntaxError, Tree};
use healthpad_manifest::Span;
use healthpad_manifest::{Diagnostic, Lines, Severity};

use super::hit::Hit;
use super::rules::foreign_syntax::{self, Habit};
use super::rules::syntax_error;
use super::{MAX_FINDINGS_PER_RULE, Options, only_offer};

pub struct Repair {
    patched: Patched,
    habits: Vec<(Span, Habit)>,
    /// The script with all stand-ins.
    pub parsed: Result<Tree, SyntaxError>,
}

impl Repair {
    pub fn of(source: &str, error: SyntaxError) -> Repair {
        let mut patched = Patched {
            text: source.into(),
            patches: Vec::new(),
        };
        let mut habits: Vec<(Span, Habit)> = Vec::new();
        let mut parsed = Err(error);
        while let Err(error) = &parsed
            && habits.len() < MAX_FINDINGS_PER_RULE
            && let Some(habit) = foreign_syntax::recognise(&patched.text, error)
        {
            let span = patched.original(&habit.span);
            if habits
                .iter()
                .any(|(seen, _)| seen.start < span.end && span.start < seen.end)
            {
                break;
            }
            patched.replace(&habit.span, &habit.stand_in);
            habits.push((span, habit));
            parsed = syntax::parse(&patched.text);
        }
        Repair {
            patched,
            habits,
            parsed,
        }
    }

    pub fn findings(self, source: &str, lines: &Lines, options: Options) -> Vec<Diagnostic> {
        let original = |span: &Span| self.patched.original(span);
        let has_math = options.open_libs && !options.is_action;
        let is_cut_short = self.habits.len() == MAX_FINDINGS_PER_RULE;
        let finding = |(span, habit): (Span, Habit)| {
            let hit = habit.hit(source, span, self.parsed.as_ref().ok(), &original, has_math);
            hit.into_finding(foreign_syntax::NAME, Severity::Error, lines)
        };
        let mut findings: Vec<_> = self.habits.into_iter().map(finding).collect();
        let is_certain = |finding: &Diagnostic| finding.fixes.iter().any(|fix| fix.is_safe);
        // Only a script that parses in the end shows that each habit was understood.
        if !findings.iter().all(is_certain) || self.parsed.is_err() && !is_cut_short {
            only_offer(&mut findings);
        }
        if let Err(error) = &self.parsed {
            let span = original(&error.span);
            // On a line with a stand-in, the error may be the stand-in's.
            let line = lines.number(span.start);
            if !is_cut_short && findings.iter().all(|finding| finding.line() != Some(line)) {
                let hit = Hit::at(&span, syntax_error::sentence(&error.message));
                findings.push(Diagnostic {
                    is_template: error.is_template,
                    ..hit.into_finding(syntax_error::NAME, Severity::Error, lines)
                });
            }
        }
        findings
    }
}

struct Patched {
    text: String,
    /// What was replaced, in the text of that moment, and the length of what took its place.
    patches: Vec<(Span, usize)>,
}

impl Patched {
    fn replace(&mut self, span: &Span, text: &str) {
        self.text.replace_range(span.clone(), text);
        self.patches.push((span.clone(), text.len()));
    }

    /// A span that cuts into a stand-in grows to all that it stands for.
    fn original(&self, span: &Span) -> Span {
        self.patches
            .iter()
            .rfold(span.clone(), |span, (old, length)| {
                let back = |offset: usize, inside: usize| match offset {
                    _ if offset <= old.start => offset,
                    _ if offset < old.start + length => inside,
                    _ => offset + old.len() - length,
                };
                back(span.start, old.start)..back(span.end, old.end)
            })
    }
}
