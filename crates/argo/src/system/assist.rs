//! Writing help in a script.

use healthpad_check::Status;
use healthpad_check::assist::{
    Choice, Completion, Hover, LONGEST_VALUE, MOST_VALUES, Samples, escape, show,
};
use healthpad_check::schema::Field;

use crate::analysis::path::{in_lua, is_lua_name};
use crate::cursor::{self, Slot, Wanted};

/// The choices at a byte offset of the script, from the resource on show, its other cases and the CRD.
pub fn complete(script: &str, offset: usize, samples: &Samples) -> Option<Completion> {
    let Slot {
        typed,
        is_in_quotes,
        wanted,
    } = cursor::slot(script, offset, samples.open_libs)?;
    let word = |label: String| Choice {
        label,
        ..Choice::default()
    };
    let mut choices: Vec<_> = match wanted {
        Wanted::Member(names) | Wanted::Name(names) => names.into_iter().map(word).collect(),
        Wanted::Status => Status::VALID
            .iter()
            .map(|status| word(status.to_string()))
            .collect(),
        Wanted::Field(path) => samples.fields(&path),
        Wanted::Value(path) => samples.texts(&path).into_iter().map(word).collect(),
    };
    for choice in &mut choices {
        choice.takes_dot = !is_in_quotes && !is_lua_name(&choice.label);
        choice.text = match choice.takes_dot {
            true => format!("[\"{}\"]", escape(&choice.label)),
            false => escape(&choice.label),
        };
    }
    Completion::of(typed, choices)
}

/// The value of the field that the word at a byte offset of the script stands for.
pub fn hover(script: &str, offset: usize, samples: &Samples) -> Option<Hover> {
    let (span, path) = cursor::field_at(script, offset)?;
    let found = path.find(samples.shown.first()?);
    let mut values: Vec<_> = found
        .iter()
        .take(MOST_VALUES)
        .map(|value| show(value, LONGEST_VALUE))
        .collect();
    values.extend(
        (found.len() > MOST_VALUES).then(|| format!("and {} more", found.len() - MOST_VALUES)),
    );
    values.extend(found.is_empty().then(|| "nil".into()));
    Some(Hover {
        span,
        about: samples
            .declared(&path)
            .and_then(Field::description)
            .map(String::from),
        path: in_lua(&path),
        values,
    })
}
