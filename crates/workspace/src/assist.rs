//! Writing help: what can be written at a place in the script, and what a word there stands for.

use std::collections::HashSet;

use healthpad_argo::Status;
use healthpad_argo::cursor::{self, Slot, Wanted, is_lua_name};
use healthpad_argo::lint::FieldPath;
use healthpad_manifest::Span;
use healthpad_manifest::prose::{counted, shortened};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Workspace;
use crate::lint::{declared, schema_of};
use crate::schema::{Field, Schema};

/// How many choices are offered at one place.
pub(crate) const MAX_CHOICES: usize = 500;
/// How many values a hover lists, and how many characters it shows of each.
const MOST_VALUES: usize = 8;
const LONGEST_VALUE: usize = 120;
const LONGEST_DETAIL: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// What is typed already, and is replaced.
    pub span: Span,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub label: String,
    /// What is written.
    pub text: String,
    /// Whether the dot before the span goes too, for a field that needs brackets.
    pub takes_dot: bool,
    /// A few words beside the label, such as the field's value.
    pub detail: String,
    /// The CRD's description.
    pub about: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    pub span: Span,
    pub path: String,
    /// One for each item that the path goes through. `nil` where the field is absent.
    pub values: Vec<String>,
    pub about: Option<String>,
}

/// The choices at a byte offset of the script, from the resource on show, its other cases and the CRD.
pub fn complete(workspace: &Workspace, offset: usize) -> Option<Completion> {
    let script = workspace.text(Workspace::SCRIPT);
    let Slot {
        typed,
        is_in_quotes,
        wanted,
    } = cursor::slot(&script, offset, workspace.settings.open_libs)?;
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
        Wanted::Field(path) => Sources::of(workspace).fields(&path),
        Wanted::Value(path) => Sources::of(workspace)
            .texts(&path)
            .into_iter()
            .map(word)
            .collect(),
    };
    let mut seen = HashSet::new();
    choices.retain(|choice| seen.insert(choice.label.clone()));
    choices.truncate(MAX_CHOICES);
    for choice in &mut choices {
        choice.takes_dot = !is_in_quotes && !is_lua_name(&choice.label);
        choice.text = match choice.takes_dot {
            true => format!("[\"{}\"]", escape(&choice.label)),
            false => escape(&choice.label),
        };
    }
    (!choices.is_empty()).then_some(Completion {
        span: typed,
        choices,
    })
}

/// The value of the field that the word at a byte offset of the script stands for.
pub fn hover(workspace: &Workspace, offset: usize) -> Option<Hover> {
    let (span, path) = cursor::field_at(&workspace.text(Workspace::SCRIPT), offset)?;
    let sources = Sources::of(workspace);
    let found = path.find(sources.shown.as_ref()?);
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
        about: sources
            .declared(&path)
            .and_then(Field::description)
            .map(String::from),
        path: path.to_string(),
        values,
    })
}

pub(crate) struct Sources {
    pub shown: Option<Value>,
    others: Vec<Value>,
    schema: Option<Schema>,
}

impl Sources {
    pub fn of(workspace: &Workspace) -> Sources {
        /// Other cases are read on each request, so only this much of them.
        const MOST_BYTES: usize = 256 << 10;
        let read = |name| Some(workspace.first_resource(name).ok()?.0);
        let shown = read(workspace.shown_resource());
        let mut bytes = 0;
        let others = workspace
            .resource_names()
            .filter(|name| *name != workspace.shown_resource())
            .take_while(|name| {
                bytes += workspace.file(name).len();
                bytes <= MOST_BYTES
            });
        Sources {
            schema: shown
                .as_ref()
                .and_then(|resource| schema_of(workspace, resource)),
            others: others.filter_map(read).collect(),
            shown,
        }
    }

    fn declared(&self, path: &FieldPath) -> Option<Field<'_>> {
        declared(self.schema.as_ref()?, path)
    }

    pub fn fields(&self, path: &FieldPath) -> Vec<Choice> {
        let declared: Vec<_> = self
            .declared(path)
            .into_iter()
            .flat_map(Field::fields)
            .collect();
        let choice = |name: &str, detail: String| {
            let field = declared.iter().find(|(declared, _)| *declared == name);
            Choice {
                label: name.into(),
                detail,
                about: field
                    .and_then(|(_, field)| field.description())
                    .map(String::from),
                ..Choice::default()
            }
        };
        let entries = |resource| {
            path.find(resource)
                .into_iter()
                .filter_map(Value::as_object)
                .flatten()
                .take(4 * MAX_CHOICES)
        };
        let shown = self
            .shown
            .iter()
            .flat_map(entries)
            .map(|(name, value)| choice(name, show(value, LONGEST_DETAIL)));
        let of_crd = declared
            .iter()
            .map(|(name, field)| choice(name, format!("{}, not set", field.type_name())));
        let others = self
            .others
            .iter()
            .flat_map(entries)
            .map(|(name, _)| choice(name, "in another case".into()));
        shown.chain(of_crd).chain(others).collect()
    }

    /// The strings that a field is known to hold.
    pub fn texts(&self, path: &FieldPath) -> Vec<String> {
        let seen = self
            .shown
            .iter()
            .chain(&self.others)
            .flat_map(|resource| path.find(resource));
        let allowed = self.declared(path).into_iter().flat_map(Field::allowed);
        let of_condition = path.last_name() == Some("status")
            && path
                .parent()
                .and_then(|item| item.parent())
                .is_some_and(|list| list.is_conditions());
        let usual = ["True", "False", "Unknown"]
            .into_iter()
            .filter(|_| of_condition);
        let texts = seen
            .chain(allowed)
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty() && text.len() <= LONGEST_VALUE);
        texts.chain(usual).map(String::from).collect()
    }
}

/// A value as Lua would write it, one level deep and at most `longest` characters long.
fn show(value: &Value, longest: usize) -> String {
    let outline = |value: &Value| match value {
        Value::Null => "nil".into(),
        Value::Array(items) => counted(items.len(), "item"),
        Value::Object(entries) if entries.is_empty() => "{}".into(),
        Value::Object(_) => "{…}".into(),
        Value::String(text) => format!("\"{}\"", escape(&format!("{text:.longest$}"))),
        scalar => scalar.to_string(),
    };
    let text = match value {
        Value::Object(entries) if !entries.is_empty() && longest > LONGEST_DETAIL => {
            let fields = entries
                .iter()
                .take(longest)
                .map(|(name, value)| format!("{name} = {}", outline(value)));
            format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
        }
        _ => outline(value),
    };
    shortened(&text, longest)
}

/// A text as it stands between either kind of quotes in Lua.
fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\'' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_ascii_control() => format!("\\{:03}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
