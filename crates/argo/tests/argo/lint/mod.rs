mod fixes;
mod reference;
mod rules;
mod verdicts;

use healthpad_argo::lint::{Options, Shape, Shapes, lint};
use healthpad_check::{FieldPath, Key};
use healthpad_manifest::Diagnostic;

fn findings(script: &str) -> Vec<Diagnostic> {
    lint(script, Options::default()).unwrap()
}

fn rules_of(findings: &[Diagnostic]) -> Vec<&str> {
    findings
        .iter()
        .map(|finding| finding.rule.as_str())
        .collect()
}

/// A CRD that says only that the status has a `phase` and a list of `nodes`.
struct SmallCrd;

impl Shapes for SmallCrd {
    fn shape(&self, path: &FieldPath) -> Shape {
        let is = |names: &[&str]| {
            path.0 == Vec::from_iter(names.iter().map(|&name| Key::Name(name.into())))
        };
        match path {
            _ if is(&["status"]) => Shape::Object(vec!["phase".into(), "nodes".into()]),
            _ if is(&["status", "nodes"]) => Shape::List,
            _ => Shape::Other,
        }
    }
}
