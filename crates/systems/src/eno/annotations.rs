//! Reads Eno's readiness annotations.

use healthpad_check::vocabulary::path_of;
use healthpad_manifest::{Diagnostic, Member, Resource, Span, Tree, go};
use serde_json::Value as Json;

use super::ENVIRONMENT;
use crate::expressions::reader::{Reader, find};
use healthpad_cel::Expression;

pub(super) const PREFIX: &str = "eno.azure.io/readiness";
const GROUP: &str = "eno.azure.io/readiness-group";

#[derive(Default)]
pub struct Annotations {
    /// In the order of their names.
    pub(super) checks: Vec<(String, Expression)>,
    pub(super) group: Option<i64>,
    /// Eno's words for the first annotation that it refuses, and a note for each mistake.
    pub(super) rejection: Option<(String, Vec<Diagnostic>)>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// Of a resource, of its `metadata`, or of the annotations alone.
fn map_of(tree: &Tree) -> Tree {
    let map = find(tree, &["metadata", "annotations"]).or_else(|| find(tree, &["annotations"]));
    map.unwrap_or(tree.clone())
}

pub fn find_annotations(tree: &Tree) -> Vec<Member> {
    let mut members = map_of(tree).members();
    members.retain(|member| member.key.starts_with(PREFIX));
    members
}

impl Annotations {
    /// None for an empty text.
    pub fn read(trees: &[Tree], reader: &mut Reader) -> Result<Option<Annotations>, Diagnostic> {
        let Some(first) = trees.first() else {
            return Ok(None);
        };
        if !first.to_value().is_object() {
            let message =
                format!("Eno's checks are annotations. Write the expression after `{PREFIX}: `.");
            return Err(reader.error(Some(first.span()), message));
        }
        let mut annotations = Annotations::default();
        let mut annotated = trees
            .iter()
            .filter(|tree| !find_annotations(tree).is_empty());
        if let Some(tree) = annotated.next() {
            reader.expect_once(&map_of(tree));
            for Member { key, value, .. } in find_annotations(tree) {
                annotations.add(&key, &value.to_value(), Some(value.source_span()), reader)?;
            }
        }
        if let Some(next) = annotated.next() {
            reader.pass_over(next, "set of readiness annotations");
        }
        annotations.warnings = std::mem::take(&mut reader.warnings);
        Ok(Some(annotations))
    }

    pub fn of(resource: Resource) -> Result<Annotations, Diagnostic> {
        let file = resource.written.map(|(_, file)| file.clone());
        let mut reader = Reader::new(&ENVIRONMENT, &file.unwrap_or_default());
        let mut annotations = Annotations::default();
        let all = resource.value["metadata"]["annotations"]
            .as_object()
            .into_iter()
            .flatten();
        for (key, value) in all.filter(|(key, _)| key.starts_with(PREFIX)) {
            let path = path_of(&["metadata", "annotations", key]);
            let span = resource
                .written
                .and_then(|(document, _)| document.value_span(&path));
            annotations.add(key, value, span, &mut reader)?;
        }
        Ok(annotations)
    }

    fn add(
        &mut self,
        key: &str,
        value: &Json,
        span: Option<Span>,
        reader: &mut Reader,
    ) -> Result<(), Diagnostic> {
        /// Far more than Kubernetes' 256 KiB of annotations can hold in earnest.
        const MOST_CHECKS: usize = 1_000;
        let text = reader.as_string(value, span.clone(), key)?;
        if key == GROUP {
            self.group = text.parse().ok();
            if self.group.is_none() {
                let message = format!("invalid readiness group value: {}", go::quoted(&text));
                let note = reader.error(span, &message).with_hint(
                    "This annotation is no check. It holds a whole number that orders resources.",
                );
                reader.found.push(note.clone());
                self.reject(message, &[note]);
            }
            return Ok(());
        }
        if self.checks.len() == MOST_CHECKS {
            return Err(reader.error(
                span,
                healthpad_cel::limits::ours("There are more than 1,000 readiness checks"),
            ));
        }
        let expression = reader.compile(text, span, ENVIRONMENT.variables)?;
        if let Err(rejection) = &expression.program {
            self.reject(
                format!("invalid readiness expression: {}", rejection.message),
                &rejection.causes,
            );
        }
        let name = match &key[PREFIX.len()..] {
            "" => "default",
            rest => rest.strip_prefix('-').unwrap_or(key),
        };
        let position = self.checks.partition_point(|(other, _)| **other <= *name);
        self.checks.insert(position, (name.into(), expression));
        Ok(())
    }

    fn reject(&mut self, message: String, notes: &[Diagnostic]) {
        self.rejection
            .get_or_insert((message, Vec::new()))
            .1
            .extend_from_slice(notes);
    }
}
