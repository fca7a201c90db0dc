//! Applying fixes.

use healthpad_manifest::{Diagnostic, Edit, Fix};

use super::{Options, lint};

/// One fix can uncover another: rules see nothing until the syntax is mended.
const MAX_ROUNDS: usize = 20;

pub struct Fixed {
    pub text: String,
    /// How many fixes were applied.
    pub count: usize,
    /// What is left to mend in `text`.
    pub findings: Vec<Diagnostic>,
}

/// Applies safe fixes until there are no more.
pub fn fix(source: &str, options: Options) -> Result<Fixed, Diagnostic> {
    let mut fixed = Fixed {
        text: source.into(),
        count: 0,
        findings: lint(source, options)?,
    };
    for _ in 0..MAX_ROUNDS {
        let fixes = compatible(&fixed.findings);
        let text = Edit::apply_all(&fixed.text, fixes.iter().flat_map(|fix| &fix.edits));
        // Fixes that would take the script past a limit are left out.
        let Some(findings) = (!fixes.is_empty())
            .then(|| lint(&text, options).ok())
            .flatten()
        else {
            break;
        };
        fixed = Fixed {
            count: fixed.count + fixes.len(),
            text,
            findings,
        };
    }
    Ok(fixed)
}

/// The safe fixes that do not touch each other, in order.
fn compatible(findings: &[Diagnostic]) -> Vec<&Fix> {
    let all = findings.iter().flat_map(|finding| &finding.fixes);
    let mut fixes: Vec<_> = all.filter(|fix| fix.is_safe).collect();
    fixes.sort_by_key(|fix| fix.edits[0].span.start);
    let mut taken = None;
    fixes.retain(|fix| {
        let is_free = taken < Some(fix.edits[0].span.start);
        if is_free {
            taken = fix.edits.last().map(|edit| edit.span.end);
        }
        is_free
    });
    fixes
}

/// The edits that apply every safe fix, and leave an editor's cursor in place.
pub fn safe_edits(source: &str, options: Options) -> Vec<Edit> {
    fix(source, options).map_or(Vec::new(), |fixed| {
        crate::rewrite::edits(source, &fixed.text)
    })
}
