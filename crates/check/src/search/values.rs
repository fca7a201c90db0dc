//! The values of a field that a check can tell apart.

use healthpad_manifest::{Path, Step};
use serde_json::{Value, json};

use super::fields::{Fields, pattern};
use crate::notes::{Shape, Test};
use crate::vocabulary::{
    CONDITION_STATUSES, OBSERVED_GENERATION, is_conditions, is_generation, is_of_condition,
    last_key, number, parent, words,
};

/// Far from any clock, so that a case made with one keeps its verdict.
const PAST: &str = "2020-01-01T00:00:00Z";
const FUTURE: &str = "2100-01-01T00:00:00Z";
const LONGEST_TEXT: usize = 300;

impl Fields<'_> {
    /// For a field that is neither a list nor a map: one value on each side of each of the `tests`.
    pub fn values(&self, path: &Path, tests: &[&Test], resource: &Value) -> Vec<Value> {
        let named = || {
            tests.iter().filter_map(|test| match test {
                Test::Equals(value) => Some(value),
                _ => None,
            })
        };
        let shape = self.shape(path);
        let mut values = match shape {
            Shape::Flag => vec![true.into(), false.into()],
            Shape::Number => numbers(path, tests).map(Value::from).collect(),
            Shape::Numeral => {
                let numerals = numbers(path, tests).map(|number| number.to_string());
                numerals
                    .chain([placeholder(path)])
                    .map(Value::from)
                    .collect()
            }
            Shape::Text | Shape::Time => {
                tests.iter().flat_map(|it| texts(path, shape, it)).collect()
            }
            Shape::List | Shape::Map => Vec::new(),
        };
        // Where nothing says otherwise, the field may hold whatever it is compared with.
        let is_open = self.get(path).is_none_or(|field| field.declared.is_none());
        let fits = |value: &&Value| {
            shape.suits(value) || is_open && !matches!(shape, Shape::Numeral | Shape::Time)
        };
        values.extend(named().filter(fits).cloned());
        let allowed = self.allowed(path);
        if allowed.is_empty() {
            values.extend((shape < Shape::Map).then(|| self.blank(path, resource)));
        } else {
            values.retain(|value| allowed.contains(value) || self.in_schema(path).is_none());
            values.extend(
                allowed
                    .into_iter()
                    .find(|it| named().all(|name| name != it)),
            );
        }
        let mut distinct = Vec::new();
        for value in values {
            distinct.extend((!distinct.contains(&value)).then_some(value));
        }
        distinct
    }

    /// The same by all its tests so far, whatever the fields hold that it is compared with.
    pub fn candidates(&self, path: &Path, resource: &Value) -> Vec<Value> {
        let mut shared = Vec::new();
        let related = self.get(path).into_iter().flat_map(|field| &field.related);
        for other in related.filter(|_| !is_generation(path)) {
            let constants = self.tests(other).iter();
            shared.extend(
                constants
                    .filter(|it| matches!(it, Test::Equals(_) | Test::Near(_)))
                    .cloned(),
            );
            let (other, value) = (other.clone(), self.blank(&pattern(other), resource));
            shared.push(Test::Against { other, value });
        }
        let tests: Vec<_> = self.tests(path).iter().chain(&shared).collect();
        self.values(path, &tests, resource)
    }

    /// All the values that a field can have, if that is known.
    pub fn allowed(&self, path: &Path) -> Vec<Value> {
        let listed = self.in_schema(path).into_iter().flat_map(|it| it.allowed());
        let listed: Vec<_> = listed.cloned().collect();
        let is_truth = is_of_condition(path, "status") && self.shape(path) == Shape::Text;
        match listed.is_empty() && is_truth {
            true => CONDITION_STATUSES.map(Value::from).into(),
            false => listed,
        }
    }

    /// A value of the right shape that means as little as it can.
    pub fn blank(&self, path: &Path, resource: &Value) -> Value {
        if let Some(first) = self.allowed(path).into_iter().next() {
            return first;
        }
        let generation = resource["metadata"]["generation"].as_i64();
        let number = match last_key(path) {
            "generation" | OBSERVED_GENERATION => generation.unwrap_or(2),
            _ => 1,
        };
        match self.shape(path) {
            Shape::Flag => true.into(),
            Shape::Number => number.into(),
            Shape::Numeral => number.to_string().into(),
            Shape::Time => PAST.into(),
            Shape::Text => placeholder(path).into(),
            Shape::List => json!([]),
            Shape::Map if last_key(path).is_empty() && is_conditions(&parent(path)) => {
                let field = |key: &str| {
                    let value = self.blank(&path.join(Step::Key(key.into())), resource);
                    (key.to_owned(), value)
                };
                Value::from_iter(["type", "status", "reason", "message"].map(field))
            }
            Shape::Map => {
                let fields = self.in_schema(path).into_iter().flat_map(|it| it.fields());
                let required = fields.filter(|(_, field)| field.is_always_set());
                Value::from_iter(required.map(|(key, field)| {
                    let blank = || self.blank(&path.join(Step::Key(key.into())), resource);
                    (key, field.default().cloned().unwrap_or_else(blank))
                }))
            }
        }
    }
}

pub fn around(number: i64) -> Vec<i64> {
    vec![number, number.saturating_add(1), number.saturating_sub(1)]
}

fn numbers<'a>(path: &'a Path, tests: &'a [&Test]) -> impl Iterator<Item = i64> + 'a {
    tests.iter().flat_map(move |test| match test {
        Test::Equals(value) => number(value).map_or(Vec::new(), |it| around(it)[..2].into()),
        Test::Near(number) => around(*number),
        Test::Computed => vec![0, 1, 2, 3],
        // The generation stays, and what is compared with it moves.
        Test::Against { .. } if is_generation(path) => Vec::new(),
        Test::Against { other, value } if is_generation(other) => {
            number(value).map_or(Vec::new(), around)
        }
        Test::Against { .. } => vec![0, 1, 2],
        _ => Vec::new(),
    })
}

fn texts(path: &Path, shape: Shape, test: &Test) -> Vec<Value> {
    let texts = match (test, shape) {
        (Test::Against { value, .. }, _) => {
            let other = match shape {
                Shape::Time => FUTURE.into(),
                _ => placeholder(path) + "-2",
            };
            let same = value.as_str().map(String::from);
            same.into_iter().chain([other]).collect()
        }
        (Test::Resembles(_) | Test::Computed, Shape::Time) => vec![FUTURE.into()],
        (Test::Resembles(text), _) => vec![text.clone()],
        (&Test::Length(length @ ..LONGEST_TEXT), Shape::Text) => {
            let lengths = [length.saturating_sub(1), length, length + 1];
            lengths.map(|length| "x".repeat(length)).into()
        }
        _ => Vec::new(),
    };
    texts.into_iter().map(Value::from).collect()
}

/// A text that no check names, and that no other field or item has.
pub fn placeholder(path: &Path) -> String {
    let index = path.0.iter().rev().find_map(|step| match step {
        Step::Index(index @ 1..) => Some((index + 1).to_string()),
        _ => None,
    });
    let (words, index) = (words(last_key(path)), index.unwrap_or_default());
    let text = match words.last().map_or("item", String::as_str) {
        "message" => format!("Example {} {index}", words.join(" ")),
        last @ ("health" | "phase" | "reason" | "state" | "status" | "type") => {
            format!("Other{}{}{index}", last[..1].to_uppercase(), &last[1..])
        }
        last => format!("example-{last}{index}"),
    };
    text.trim_end().into()
}
