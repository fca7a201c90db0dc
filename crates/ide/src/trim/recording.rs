//! Keeps a trimmed recording a recording, with nothing of its objects' real names.

use std::collections::HashMap;

use healthpad_check::recording::Recording;
use healthpad_document::{REDACTED, Workspace};
use healthpad_manifest::{Identity, to_yaml};
use serde_json::{Value, json};

use crate::replay::fingerprint;

/// `trimmed` has a value for each item of the file. The marks of its steps move along with them.
pub(super) fn text(
    recording: &Recording,
    mut trimmed: Vec<Value>,
    workspace: &mut Workspace,
) -> String {
    let mut marks = workspace.marks();
    let known: HashMap<_, _> = marks.iter().copied().collect();
    for (position, object) in recording.objects.iter().enumerate() {
        let mut life = 0;
        for step in &object.steps {
            life += usize::from(step.sighting.is_new);
            let value = &mut trimmed[step.item];
            let Identity { name, .. } = Identity::of(value);
            if !value["metadata"].is_object() {
                value["metadata"] = json!({});
            }
            let metadata = &mut value["metadata"];
            if name.is_empty() || name == REDACTED {
                metadata["name"] = format!("object-{}", position + 1).into();
            }
            metadata["uid"] = format!("life-{life}").into();
            metadata["resourceVersion"] = (step.item + 1).to_string().into();
            let mark = known.get(&fingerprint(step.value));
            marks.extend(mark.map(|&status| (fingerprint(value), status)));
            if step.sighting.is_gone {
                *value = json!({ "type": "DELETED", "object": value.take() });
            }
        }
    }
    workspace.set_marks(&marks);
    let documents: Vec<_> = trimmed.iter().map(to_yaml).collect();
    documents.join("---\n")
}
