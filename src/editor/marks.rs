//! What features draw in the editors. Each has a layer of its own, and none disturbs another.

use healthpad_ide::{Diagnostic, Fix, ScriptError, Severity, Span, line_span};
use serde::Serialize;
use yew::prelude::*;

use super::changes::{Change, changes};
use super::positions::Positions;
use super::registry;
use crate::panes::text::shortened;
use crate::state::Lag;
use crate::store::use_app_state;

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Bytes of the file.
    pub span: Span,
    pub look: Look,
}

/// `Look` in `static/editor/marks.ts`. A class is one or more of the feature's own CSS classes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Look {
    /// An underline with a tooltip, which F8 goes to.
    Problem { severity: Severity, message: String },
    /// A problem whose message has `backticks`, with the name of its rule and buttons that fix it.
    Finding {
        severity: Severity,
        message: String,
        source: String,
        #[serde(skip)]
        fixes: Vec<Fix>,
    },
    /// A class on the text, and a tooltip unless the title is empty.
    Text { class: &'static str, title: String },
    /// A class on the text, and a `data-target` that tells what is being pointed at.
    Target { class: &'static str, target: String },
    /// A class on each line that the span touches, and on its number.
    Lines { class: &'static str },
    /// Text shown after the span, that is no part of the file.
    Note { class: &'static str, text: String },
}

impl Mark {
    /// None for a diagnostic without a place.
    pub fn of(diagnostic: &Diagnostic) -> Option<Mark> {
        let hint = diagnostic
            .hint
            .as_deref()
            .unwrap_or_default()
            .replace('`', "");
        let look = Look::Problem {
            severity: diagnostic.severity,
            message: shortened(format!("{}\n{hint}", diagnostic.message).trim_end()),
        };
        Some(Mark {
            span: diagnostic.span()?,
            look,
        })
    }

    /// None for an error without a line.
    pub fn of_error(error: &ScriptError, script: &str) -> Option<Mark> {
        let span = error
            .span
            .clone()
            .or_else(|| line_span(script, error.line?))?;
        let look = Look::Problem {
            severity: Severity::Error,
            message: shortened(&error.text),
        };
        Some(Mark { span, look })
    }
}

#[derive(Serialize)]
struct Placed<'a> {
    from: usize,
    to: usize,
    #[serde(flatten)]
    look: &'a Look,
    /// Each with its title.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<(&'a str, Vec<Change<'a>>)>,
}

/// Draws marks on a file, in whichever editor shows it, for as long as the caller is mounted.
///
/// Pass `None` while the answer is about an older text: the marks then move along with the edits.
#[hook]
pub fn use_marks(file: &str, layer: &'static str, marks: Option<Vec<Mark>>) {
    let state = use_app_state();
    let document = (file.to_owned(), state.opened);
    use_effect_with(document.clone(), move |(file, _)| {
        let file = file.clone();
        move || registry::set_layer(&file, layer, None)
    });
    // Drawing them would hold up the frame of a key.
    let marks = marks.filter(|_| state.lag == Lag::Nothing);
    let bytes = state.workspace.files.get(file).cloned();
    use_effect_with((document, bytes, marks), move |((file, _), _, marks)| {
        if let Some(marks) = marks {
            let placed = (!marks.is_empty()).then(|| place(marks, &state.text(file)));
            registry::set_layer(file, layer, placed);
        }
    });
}

fn place(marks: &[Mark], text: &str) -> String {
    let positions = Positions::of(text);
    let placed = marks.iter().map(|Mark { span, look }| Placed {
        from: positions.at(span.start),
        to: positions.at(span.end.max(span.start)),
        look,
        fixes: match look {
            Look::Finding { fixes, .. } => fixes
                .iter()
                .map(|fix| (&*fix.title, changes(&fix.edits, &positions)))
                .collect(),
            _ => Vec::new(),
        },
    });
    serde_json::to_string(&placed.collect::<Vec<_>>()).expect("marks are plain data")
}
