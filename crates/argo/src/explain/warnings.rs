//! Mistakes that raise no error: a comparison that cannot hold, a misspelled field, or a miscompiled `nil`.

use healthpad_lua::trace::{Fact, Read, Seen, Trace};
use healthpad_lua::{Run, Script};
use healthpad_manifest::{Diagnostic, Location, Span, Step, TextFile};
use serde_json::Value;

use super::absence::near_miss;
use crate::Assessment;

const MOST_WARNINGS: usize = 10;

pub fn of(
    script: &TextFile,
    assessment: &Assessment,
    trace: &Trace,
    resource: &Value,
) -> Vec<Diagnostic> {
    let comparisons = trace.mismatches.iter().filter_map(|[a, b]| {
        let (fact, message) = (mismatch(a, b).map(|message| (a, message)))
            .or_else(|| mismatch(b, a).map(|message| (b, message)))?;
        Some(warning(script, fact.line, &fact.span, message))
    });
    let mut warnings = assessment.warnings.clone();
    for warning in &mut warnings {
        warning.file = script.name().into();
    }
    warnings.extend(comparisons.take(MOST_WARNINGS));
    // A crash has a hint of its own.
    if trace.failure.is_none() {
        warnings.extend(misspellings(script, trace, resource).take(MOST_WARNINGS));
    }
    warnings
}

/// Under every release, as the script may well be meant for an older one.
pub fn miscompiled(script: &Script, run: &Run) -> Vec<Diagnostic> {
    const MESSAGE: &str = "Argo CD 3.4 and older miscompile this `nil`, so that a variable can be \
        cleared or read as a leftover value. The lint rule `miscompiled-nil` has a safe rewrite.";
    let warning = |span: &Span| {
        let place = Location::of(script.source(), span.clone());
        Diagnostic::new(MESSAGE).at(place).as_warning()
    };
    run.merged_nils.iter().map(warning).collect()
}

/// `line` is the one that gopher-lua would blame.
fn warning(script: &TextFile, line: u32, span: &Span, message: String) -> Diagnostic {
    let place = Location {
        line,
        ..script.locate(span.clone())
    };
    Diagnostic::new(message)
        .at(place)
        .in_file(script.name())
        .as_warning()
}

/// Only when the two sides would be equal, or at least comparable, but for their types.
fn mismatch(fact: &Fact, other: &Fact) -> Option<String> {
    let (path, value, wanted) = (fact.field.as_ref()?, &fact.value, &other.value);
    let is_truth = |text: &str| ["true", "false"].contains(&text.to_lowercase().as_str());
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let advice = match (value, wanted) {
        (Seen::Boolean(_), Seen::String(text)) if is_truth(text) => {
            "YAML reads an unquoted `True` or `False` as a boolean. A condition's status is a \
             string, so quote it in the resource; compare a real boolean with `true`."
        }
        (Seen::String(text), Seen::Boolean(_)) if is_truth(text) => "Compare it with a string.",
        (Seen::String(text), Seen::Number(_)) if is_number(text) => "Wrap it in `tonumber()`.",
        (Seen::Number(_), Seen::String(text)) if other.field.is_none() && is_number(text) => {
            "Compare it with a number."
        }
        _ => return None,
    };
    let (kind, other_kind) = (value.type_name(), wanted.type_name());
    Some(format!(
        "`{path}` is the {kind} {value}, which never equals the {other_kind} {wanted}. {advice}"
    ))
}

fn misspellings<'a>(
    script: &'a TextFile,
    trace: &'a Trace,
    resource: &'a Value,
) -> impl Iterator<Item = Diagnostic> {
    /// Each costs a look at all the fields beside it.
    const MOST_TRIED: usize = 100;
    let absent = trace
        .reads
        .iter()
        .filter(|read| !read.found)
        .take(MOST_TRIED);
    let mut blamed = Vec::new();
    absent.filter_map(move |Read { path, sites, .. }| {
        let near = near_miss(path, resource)?;
        // A script that reads both knows the difference, and labels often differ by one letter.
        let is_known = trace.reads.iter().any(|read| read.path == near);
        let is_label = path.0.first() == Some(&Step::Key("metadata".into())) && path.0.len() > 2;
        let site = sites
            .first()
            .filter(|site| !is_known && !is_label && !blamed.contains(site))?;
        blamed.push(site);
        let message =
            format!("`{path}` is absent, but the resource has `{near}`. Is it misspelled?");
        Some(warning(script, site.line, &site.span, message))
    })
}
