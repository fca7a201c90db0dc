//! Finds mistakes in a script without running it. Each rule is one file in `rules`.

mod fix;
mod hit;
mod repair;
mod result_variable;
mod rules;
mod script;
mod shapes;
mod silence;

use healthpad_lua::syntax;
use healthpad_manifest::{Diagnostic, Lines, Location};

use crate::analysis::path::{FieldPath, Key};
pub use crate::analysis::path::{Shape, Shapes};
pub use fix::{Fixed, fix, safe_edits};
pub use shapes::Example;

use script::Script;
use silence::Silences;

/// How many findings one rule reports in one script.
pub const MAX_FINDINGS_PER_RULE: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Argo CD's `useOpenLibs`.
    pub open_libs: bool,
    /// An action or discovery script. It returns no health, and never has the libraries open.
    pub is_action: bool,
    /// The resource's schema, if there is a CRD.
    pub shapes: Option<&'a dyn Shapes>,
}

/// The findings, in the order of the text. A syntax error is a finding too: this fails only for a
/// script past one of healthpad's own limits.
pub fn lint(source: &str, options: Options) -> Result<Vec<Diagnostic>, Diagnostic> {
    let lines = Lines::of(source);
    let mut findings = match syntax::parse(source) {
        Ok(tree) => check(&Script::new(source, &tree, &lines, options)),
        Err(error) if error.is_limit => {
            return Err(Diagnostic::new(error.message).at(Some(Location::of(source, error.span))));
        }
        Err(error) => repair::findings(source, error, &lines, options),
    };
    findings.sort_by_key(|finding| (finding.span().map(|span| span.start), finding.severity));
    Ok(findings)
}

fn check(script: &Script) -> Vec<Diagnostic> {
    let silences = Silences::of(script);
    let mut findings = Vec::new();
    for rule in rules::ALL {
        let mut hits = (rule.check)(script);
        hits.sort_by_key(|hit| hit.span.start);
        hits.dedup_by_key(|hit| hit.span.clone());
        let found = hits
            .into_iter()
            .map(|hit| hit.into_finding(rule.name, rule.severity, script.lines))
            .filter(|finding| !silences.cover(finding));
        findings.extend(found.take(MAX_FINDINGS_PER_RULE));
    }
    findings
}
