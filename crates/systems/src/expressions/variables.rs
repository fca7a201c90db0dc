//! `${NAME}` in an expression, which Flux's `postBuild` fills in before any system sees it.

use healthpad_cel::Expression;
use healthpad_manifest::prose::excerpt;
use healthpad_manifest::{Diagnostic, Severity, Span};

/// Of one expression. More would only repeat the advice.
const MOST_NAMED: usize = 10;
const HINT: &str = "Fill in its value to try the check, by hand or with `flux envsubst`. \
    If no `postBuild` does, it stays in the expression as it is.";

/// A warning for each.
pub fn unfilled(expression: &Expression) -> Vec<Diagnostic> {
    let source = &expression.source;
    let warning = |span: Span| {
        let name = excerpt(&source[span.clone()]);
        let message = format!("`{name}` is a postBuild variable that is not filled in.");
        expression
            .diagnostic_at(&span, message, Some(HINT.into()))
            .as_warning()
            .as_template()
    };
    spans(source).take(MOST_NAMED).map(warning).collect()
}

/// The one at which the expression stops being CEL, as an error.
pub fn obstacle(expression: &Expression) -> Option<Diagnostic> {
    let cause = expression.program.as_ref().err()?.causes.first()?.span()?;
    let is_cause = |found: &Diagnostic| found.span().is_some_and(|at| at.start == cause.start);
    let variable = unfilled(expression).into_iter().find(is_cause)?;
    Some(Diagnostic {
        severity: Severity::Error,
        ..variable
    })
}

/// A name, perhaps with a default or the like. `${a.b == 1}` is an expression, and `$${A}` an escape.
fn spans(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices("${").filter_map(|(start, _)| {
        let inner = text[start + 2..].split_inclusive(['}', '{']).next()?;
        let rest = inner.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_variable = rest.len() < inner.len()
            && rest.starts_with(['}', ':', '=', '-', '/', '%', '#', '^', ','])
            && !rest.starts_with("==")
            && rest.ends_with('}')
            && !text[..start].ends_with('$');
        is_variable.then_some(start..start + 2 + inner.len())
    })
}
