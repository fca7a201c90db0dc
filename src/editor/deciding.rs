//! The places in the two editors that a verdict rests on.

use healthpad_ide::explanation::Explanation;
use healthpad_ide::{Outcome, Span};
use jobs::verdict::deciding_fields;

use super::Mark;
use crate::state::State;

/// What an editor on this file should have in view for the verdict on show.
pub fn place_in(file: &str, state: &State) -> Option<Span> {
    let report = state.current_report()?;
    let error = match &report.outcome {
        Outcome::Refused(cause) if cause.file == file => cause.span(),
        Outcome::ScriptError(error) if file == state.workspace.check_file() => {
            Mark::of_error(error, &state.text(file)).map(|mark| mark.span)
        }
        _ => None,
    };
    let why = report.explanation.as_ref();
    let line = why.filter(|_| file == state.explained_file());
    let field = why.filter(|_| file == state.workspace.shown_resource());
    error
        .or_else(|| field_in_resource(field?))
        .or_else(|| line?.decided.clone())
}

/// Where the sentence names no field, the last one that was read is the nearest to the decision.
fn field_in_resource(why: &Explanation) -> Option<Span> {
    let mut fields = deciding_fields(why)
        .into_iter()
        .chain(why.reads.iter().rev());
    fields.find_map(|read| read.in_resource.clone())
}
