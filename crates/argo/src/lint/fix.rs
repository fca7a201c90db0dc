//! Applying fixes.

use healthpad_manifest::{Diagnostic, Edit, Fix};

use super::{Options, is_lua, lint};

/// One fix can uncover another: rules see nothing until the syntax is mended.
const MAX_ROUNDS: usize = 20;

#[derive(Clone)]
pub struct Fixed {
    pub text: String,
    /// How many fixes were applied.
    pub count: usize,
    /// What is left to mend in `text`.
    pub findings: Vec<Diagnostic>,
}

/// Applies safe fixes until there are no more. The text is either Lua afterwards, or unchanged.
pub fn fix(source: &str, options: Options) -> Result<Fixed, Diagnostic> {
    let mut kept = Fixed {
        text: source.into(),
        count: 0,
        findings: lint(source, options)?,
    };
    let mut draft = kept.clone();
    for _ in 0..MAX_ROUNDS {
        let fixes = compatible(&draft.findings);
        let text = Edit::apply_all(&draft.text, fixes.iter().flat_map(|fix| &fix.edits));
        // Fixes that would take the script past a limit are left out.
        let Some(findings) = (!fixes.is_empty())
            .then(|| lint(&text, options).ok())
            .flatten()
        else {
            break;
        };
        draft = Fixed {
            count: draft.count + fixes.len(),
            text,
            findings,
        };
        if is_lua(&draft.findings) {
            kept = draft.clone();
        }
    }
    only_offer(&mut kept.findings);
    Ok(kept)
}

/// Takes back the promise that the fixes of these findings are applied unasked.
pub fn only_offer(findings: &mut [Diagnostic]) {
    let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
    fixes.for_each(|fix| fix.is_safe = false);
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
