//! Writing help in a CEL check. It goes by the text before the cursor, which seldom parses yet.

use healthpad_cel::{Environment, Name, NameKind, names};
use healthpad_check::assist::{Choice, Completion, Hover, MOST_VALUES, Samples};
use healthpad_check::explanation::in_short;
use healthpad_check::{FieldPath, Key};

/// How far before the cursor a path, or the loop that it is in, may start.
const MOST_BYTES_BACK: usize = 2_000;
const LOOPS: [&str; 6] = ["all", "exists", "exists_one", "filter", "map", "sortBy"];

/// The choices at a byte offset of the check: fields, the values they hold, and functions.
pub fn complete(
    text: &str,
    offset: usize,
    environment: &'static Environment,
    samples: &Samples,
) -> Option<Completion> {
    let (before, typed) = last_word(up_to(text, offset)?);
    let known = names(environment);
    let named =
        |keep: fn(NameKind) -> bool| known.iter().filter(move |name| keep(name.kind)).map(choice);
    let choices: Vec<_> = if let Some(holder) = before_dot(before) {
        let path = path_at_end(holder, environment, samples);
        let namespace = format!("{}.", last_word(holder).1);
        let members = known.iter().filter_map(|name| {
            let label = name.name.strip_prefix(&namespace)?.to_owned();
            Some(Choice {
                text: label.clone(),
                label,
                ..choice(name)
            })
        });
        let has_methods = path.is_some() || holder.ends_with(')');
        let fields = path.iter().flat_map(|path| samples.fields(path));
        let methods = named(|kind| kind == NameKind::Method).filter(|_| has_methods);
        fields.map(as_field).chain(members).chain(methods).collect()
    } else if let Some(compared) = before_comparison(before) {
        let path = path_at_end(compared, environment, samples)?;
        let texts = samples.texts(&path);
        // Anything else would need escapes, both CEL's and YAML's.
        let plain = texts
            .into_iter()
            .filter(|text| !text.contains(['\'', '"', '\\', '\n', ':', '#']));
        plain
            .map(|label| Choice {
                text: label.clone(),
                label,
                ..Choice::default()
            })
            .collect()
    } else if before.ends_with(':') || typed.is_empty() && before.ends_with(['\'', '"']) {
        Vec::new()
    } else {
        named(|kind| kind != NameKind::Method).collect()
    };
    Completion::of(offset - typed.len()..offset, choices)
}

/// The value of the field, or the use of the function, at a byte offset of the check.
pub fn hover(
    text: &str,
    offset: usize,
    environment: &'static Environment,
    samples: &Samples,
) -> Option<Hover> {
    let after = text.get(offset..)?.trim_start_matches(is_word_character);
    let end = text.len() - after.len();
    let head = up_to(text, end).filter(|_| end > offset && !after.starts_with(':'))?;
    let word = last_word(head).1;
    let span = end - word.len()..end;
    if after.starts_with('(') {
        let is_called = |name: &Name| head.ends_with(&name.name) && name.name.len() >= word.len();
        let called: Vec<_> = names(environment).into_iter().filter(is_called).collect();
        return Some(Hover {
            span,
            path: called.first()?.name.clone(),
            values: called
                .iter()
                .flat_map(|name| name.usages.clone())
                .take(MOST_VALUES)
                .collect(),
            about: called.first()?.about.clone(),
        });
    }
    let path = path_at_end(head, environment, samples)?;
    let found = samples
        .shown
        .iter()
        .flat_map(|object| path.find(object))
        .filter(|value| !value.is_null());
    let mut values: Vec<_> = found.take(MOST_VALUES).map(in_short).collect();
    values.extend(values.is_empty().then(|| "absent".into()));
    Some(Hover {
        span,
        path: word.into(),
        values,
        about: None,
    })
}

fn choice(name: &Name) -> Choice {
    Choice {
        label: name.name.clone(),
        text: name.name.clone(),
        takes_dot: false,
        detail: name.usages.first().cloned().unwrap_or_default(),
        about: name.about.clone(),
    }
}

fn as_field(choice: Choice) -> Choice {
    let label = &choice.label;
    let takes_dot =
        !label.chars().all(is_word_character) || label.starts_with(|c: char| c.is_ascii_digit());
    let text = match takes_dot {
        true => format!("['{}']", label.escape_default()),
        false => label.clone(),
    };
    Choice {
        text,
        takes_dot,
        ..choice
    }
}

/// The field of the live object that the end of a text stands for.
fn path_at_end(mut text: &str, environment: &Environment, samples: &Samples) -> Option<FieldPath> {
    let mut keys = Vec::new();
    loop {
        if let Some((holder, index)) = text
            .strip_suffix(']')
            .and_then(|text| text.rsplit_once('['))
        {
            let index = index.trim_start_matches('?');
            keys.push(match index.strip_prefix(['\'', '"']) {
                Some(key) => Key::Name(key.trim_end_matches(['\'', '"']).into()),
                None => index
                    .parse()
                    .map_or(Key::Each, |at: usize| Key::Position(at.saturating_add(1))),
            });
            text = holder;
        } else if text.ends_with(')') {
            let (holder, name) = last_word(before_arguments(text)?);
            text = before_dot(holder)
                .filter(|_| matches!(name, "filter" | "sortBy" | "orValue" | "value"))?;
        } else {
            let (before, word) = Some(last_word(text)).filter(|(_, word)| !word.is_empty())?;
            if let Some(holder) = before_dot(before) {
                keys.push(Key::Name(word.into()));
                text = holder;
            } else if let Some(list) = range_of(word, before) {
                keys.push(Key::Each);
                text = list;
            } else {
                let is_top_level = || {
                    matches!(word, "status" | "spec" | "metadata")
                        || samples.shown.iter().any(|object| !object[word].is_null())
                };
                match environment.object {
                    Some(object) if object == word => {}
                    None if is_top_level() => keys.push(Key::Name(word.into())),
                    _ => return None,
                }
                keys.reverse();
                return Some(FieldPath(keys));
            }
        }
    }
}

/// The text up to the end of the list that the nearest loop with this variable goes through.
fn range_of<'a>(variable: &str, text: &'a str) -> Option<&'a str> {
    text.rmatch_indices('(').find_map(|(at, _)| {
        let rest = text[at + 1..].trim_start().strip_prefix(variable)?;
        let (holder, name) = last_word(&text[..at]);
        before_dot(holder).filter(|_| rest.trim_start().starts_with(',') && LOOPS.contains(&name))
    })
}

fn before_arguments(text: &str) -> Option<&str> {
    let mut depth = 0;
    let (at, _) = text.rmatch_indices(['(', ')']).find(|(_, bracket)| {
        depth += if *bracket == ")" { 1 } else { -1 };
        depth == 0
    })?;
    Some(&text[..at])
}

/// What stands before `== '`.
fn before_comparison(text: &str) -> Option<&str> {
    let text = text.strip_suffix(['\'', '"'])?.trim_end();
    Some(
        text.strip_suffix("==")
            .or(text.strip_suffix("!="))?
            .trim_end(),
    )
}

fn before_dot(text: &str) -> Option<&str> {
    Some(
        text.strip_suffix(".?")
            .or(text.strip_suffix('.'))?
            .trim_end(),
    )
}

fn up_to(text: &str, end: usize) -> Option<&str> {
    text.get(text.ceil_char_boundary(end.saturating_sub(MOST_BYTES_BACK))..end)
}

fn last_word(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_word_character).len())
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
