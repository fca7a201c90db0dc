//! Writing help: what can be written at a place in a check, and what a word there stands for.

use std::collections::HashSet;

use healthpad_manifest::Span;
use healthpad_manifest::prose::{counted, shortened};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::FieldPath;
use crate::schema::{Field, Schema};
use crate::vocabulary::CONDITION_STATUSES;

/// How many choices are offered at one place.
const MAX_CHOICES: usize = 500;
/// How many values a hover lists, and how many characters it shows of each.
pub const MOST_VALUES: usize = 8;
pub const LONGEST_VALUE: usize = 120;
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

impl Completion {
    /// Offers each label once. None if there is nothing to offer.
    pub fn of(span: Span, mut choices: Vec<Choice>) -> Option<Completion> {
        let mut seen = HashSet::new();
        choices.retain(|choice| seen.insert(choice.label.clone()));
        choices.truncate(MAX_CHOICES);
        (!choices.is_empty()).then_some(Completion { span, choices })
    }
}

/// What is known of the resources that a check is being written for.
#[derive(Default)]
pub struct Samples {
    /// The one on show, or the first of those that are judged together.
    pub shown: Vec<Value>,
    /// Those of the other cases.
    pub others: Vec<Value>,
    pub schema: Option<Schema>,
    /// Lua's `useOpenLibs`.
    pub open_libs: bool,
}

impl Samples {
    pub fn declared(&self, path: &FieldPath) -> Option<Field<'_>> {
        let schema = self.schema.as_ref()?;
        schema.field(&schema.concrete(path))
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
        let usual = CONDITION_STATUSES.into_iter().filter(|_| of_condition);
        let texts = seen
            .chain(allowed)
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty() && text.len() <= LONGEST_VALUE);
        texts.chain(usual).map(String::from).collect()
    }
}

/// A value as Lua would write it, one level deep and at most `longest` characters long.
pub fn show(value: &Value, longest: usize) -> String {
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
pub fn escape(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\'' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_ascii_control() => format!("\\{:03}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
