//! Finds mistakes in a script without running it. Each rule is one file in `rules`.

mod fix;
mod hit;
mod lines;
mod repair;
mod result_variable;
mod rules;
mod script;
mod shapes;
mod silence;
mod uses;

use healthpad_lua::syntax::{self, Node, Tree, walk};
use healthpad_manifest::{Diagnostic, Lines, Location};

use crate::analysis::expr::is_global;
use crate::analysis::path::{FieldPath, Key};
pub use crate::analysis::path::{Shape, Shapes};
pub use fix::{Fixed, fix, only_offer, safe_edits};
pub use lines::renumbered;
pub use shapes::Example;

use repair::Repair;
use rules::{foreign_syntax, syntax_error};
use script::{Script, is_target};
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
        Err(error) => Repair::of(source, error).findings(source, &lines, options),
    };
    findings.sort_by_key(|finding| (finding.span().map(|span| span.start), finding.severity));
    Ok(findings)
}

/// Whether the text that has these findings parses.
pub fn is_lua(findings: &[Diagnostic]) -> bool {
    let mut rules = findings.iter().map(|finding| finding.rule.as_str());
    !rules.any(|rule| rule == syntax_error::NAME || rule == foreign_syntax::NAME)
}

/// Whether a script counts on being given `obj`, as Lua that is written for something else does not.
pub fn reads_resource(source: &str) -> bool {
    if !source.contains("obj") {
        return false;
    }
    let parsed = syntax::parse(source).or_else(|error| Repair::of(source, error).parsed);
    let fields = ["obj.status", "obj.spec", "obj.metadata"];
    match parsed {
        Ok(tree) => reads_obj_first(&tree),
        Err(_) => fields.iter().any(|field| source.contains(field)),
    }
}

fn reads_obj_first(tree: &Tree) -> bool {
    let mut is_read = None;
    walk(&tree.body, |node, ancestors| match node {
        Node::Expr(expr) if is_global(expr, "obj") => {
            is_read.get_or_insert(!is_target(expr, ancestors));
        }
        _ => {}
    });
    is_read == Some(true)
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
    if !findings.is_empty() && script.is_reflective() {
        only_offer(&mut findings);
    }
    findings
}
