//! Reads Eno's readiness annotations.

use healthpad_manifest::{Error, Member, Path, Span, Step, Tree, go};
use serde_json::Value as Json;

use crate::expression::Expression;
use crate::yaml::{Reader, find};
use crate::{Input, Note, Resource, System};

const PREFIX: &str = "eno.azure.io/readiness";
const GROUP: &str = "eno.azure.io/readiness-group";

#[derive(Default)]
pub struct Annotations {
    /// In the order of their names.
    pub(super) checks: Vec<(String, Expression)>,
    pub(super) group: Option<i64>,
    /// Eno's words for the first annotation that it refuses, and a note for each mistake.
    pub(super) rejection: Option<(String, Vec<Note>)>,
}

/// Of a resource, of its `metadata`, or of the annotations alone.
pub fn find_annotations(tree: &Tree) -> Vec<Member> {
    let map = find(tree, &["metadata", "annotations"]).or_else(|| find(tree, &["annotations"]));
    let mut members = map.as_ref().unwrap_or(tree).members();
    members.retain(|member| member.key.starts_with(PREFIX));
    members
}

impl Annotations {
    /// None for an empty text.
    pub fn read(trees: &[Tree], reader: &mut Reader) -> Result<Option<Annotations>, Error> {
        let Some(first) = trees.first() else {
            return Ok(None);
        };
        if !first.to_value().is_object() {
            let message =
                format!("Eno's checks are annotations. Write the expression after `{PREFIX}: `.");
            return Err(reader.error(Some(first.span()), message));
        }
        let members = trees
            .iter()
            .map(find_annotations)
            .find(|members| !members.is_empty());
        let mut annotations = Annotations::default();
        for Member { key, value, .. } in members.unwrap_or_default() {
            annotations.add(&key, &value.to_value(), Some(value.source_span()), reader)?;
        }
        Ok(Some(annotations))
    }

    pub fn of(resource: Resource) -> Result<Annotations, Error> {
        let text = resource.written.map_or("", |(_, text)| text);
        let mut reader = Reader::new(System::Eno, Input::Resource, text);
        let mut annotations = Annotations::default();
        let all = resource.value["metadata"]["annotations"]
            .as_object()
            .into_iter()
            .flatten();
        for (key, value) in all.filter(|(key, _)| key.starts_with(PREFIX)) {
            let path = Path(
                ["metadata", "annotations", key]
                    .map(|key| Step::Key(key.into()))
                    .into(),
            );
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
    ) -> Result<(), Error> {
        /// Far more than Kubernetes' 256 KiB of annotations can hold in earnest.
        const MOST_CHECKS: usize = 1_000;
        let text = reader.as_string(value, span.clone(), key)?;
        if key == GROUP {
            self.group = text.parse().ok();
            if self.group.is_none() {
                let message = format!("invalid readiness group value: {}", go::quoted(&text));
                let note = reader.note(span, &message).with_hint(
                    "This annotation is no check. It holds a whole number that orders resources.",
                );
                self.reject(message, &[note]);
            }
            return Ok(());
        }
        if self.checks.len() == MOST_CHECKS {
            return Err(reader.error(
                span,
                crate::limits::ours("There are more than 1,000 readiness checks"),
            ));
        }
        let expression = reader.compile(text, span, System::Eno.variables())?;
        if let Err(rejection) = &expression.program {
            self.reject(
                format!("invalid readiness expression: {}", rejection.message),
                &rejection.notes,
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

    fn reject(&mut self, message: String, notes: &[Note]) {
        self.rejection
            .get_or_insert((message, Vec::new()))
            .1
            .extend_from_slice(notes);
    }
}
