//! Turns what a run recorded into the [`Trace`] of its report.

use std::collections::HashMap;

use healthpad_manifest::{Path, Resource};

use crate::expression::Expression;
use crate::limits::MAX_READS;
use crate::machine::Recorder;
use crate::value::{Value, shorten};
use crate::{Observation, Read, Trace, Turn, hints};

pub fn of(recorder: Recorder, expression: &Expression, resource: Resource) -> Trace {
    let mut values: Vec<_> = recorder.values.into_values().collect();
    values.sort_by_key(|values| (values.span.start, usize::MAX - values.span.end));
    let values = values.into_iter().map(|values| Observation {
        text: shorten(&expression.source[values.span.clone()]),
        span: expression.locate(&values.span),
        count: values.count,
        turns: values
            .kept
            .into_iter()
            .map(|(items, result)| Turn {
                items,
                result: result.map(shorten),
            })
            .collect(),
    });
    let (mut reads, mut positions) = (Vec::new(), HashMap::new());
    for access in &recorder.reads {
        let position = *positions
            .entry(access.place.path())
            .or_insert_with_key(|path| {
                reads.push(read(path, access.value.as_ref(), resource));
                reads.len() - 1
            });
        reads[position]
            .spans
            .extend(expression.locate(&access.span));
    }
    Trace {
        values: values.collect(),
        reads,
        notes: recorder.watcher.finish(expression),
        cut: recorder.reads.len() == MAX_READS,
    }
}

fn read(path: &Path, value: Option<&Value>, resource: Resource) -> Read {
    let shown = Path(path.0[..path.0.len() - usize::from(value.is_none())].into());
    let document = resource
        .written
        .map(|(document, _)| document)
        .filter(|_| !shown.0.is_empty());
    Read {
        path: path.clone(),
        text: hints::path_text(path),
        value: value.map(shorten),
        spans: Vec::new(),
        resource_span: document.and_then(|document| {
            document
                .key_span(&shown)
                .or_else(|| document.value_span(&shown))
        }),
    }
}
