//! Changes to a suite's text.
//!
//! Each is made twice: to the suite's value, and by `layout` to its text. The new text counts only
//! if it reads back as the new value and keeps its comments, so no layout, however odd, can make an
//! edit go wrong.

use healthpad_manifest::{Diagnostic, first_document, to_yaml};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::layout::Layout;
use super::{Expected, Suite, document};
use healthpad_manifest::go_json;

/// Cases count from 0, in the suite's order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SuiteEdit {
    /// Lists these fixtures at the end, with nothing expected yet.
    Add(Vec<String>),
    Remove(usize),
    Move {
        from: usize,
        to: usize,
    },
    Rename(usize, String),
    Expect(Vec<(usize, Expected)>),
    /// In Unix seconds.
    SetClock(usize, Option<i64>),
}

impl SuiteEdit {
    /// The text with this change, and with its comments and layout. It may start out empty.
    pub fn apply(&self, text: &str) -> Result<String, Diagnostic> {
        Suite::parse_draft(text)?;
        let Some(document) = document(text)? else {
            return self.apply(&Layout::start(text));
        };
        let mut top = document.value().as_object().cloned().unwrap_or_default();
        let key = spelling(&top, "tests");
        let old = top.get(&key).and_then(Value::as_array);
        let old = old.cloned().unwrap_or_default();
        let new = self.change(old.clone())?;
        if new == old {
            return Ok(text.to_owned());
        }

        let layout = Layout::new(text, &document, &key);
        let edited = match *self {
            SuiteEdit::Add(_) => layout.append(&new[old.len()..]),
            SuiteEdit::Remove(index) => layout.remove(index),
            SuiteEdit::Move { from, to } => layout.reorder(from, to),
            _ => layout.update(&old, &new),
        };
        // The last case leaves a bare `tests:` behind.
        top.insert(key, Some(new).filter(|new| !new.is_empty()).into());
        let wanted = Value::Object(top);
        let reads_back = |text: &String| first_document(text).is_ok_and(|it| *it.value() == wanted);
        // What is removed takes its comments along.
        let removes = matches!(self, SuiteEdit::Remove(_) | SuiteEdit::SetClock(_, None));
        let keeps_comments = |edited: &String| {
            removes || comment_marks(edited, &wanted) >= comment_marks(text, document.value())
        };
        match edited.filter(reads_back).filter(keeps_comments) {
            Some(edited) => Ok(edited),
            None if layout.is_all_data() => Ok(to_yaml(&wanted)),
            None => Err(Diagnostic::new(
                "This change would lose the suite's comments, because of its brackets or anchors. \
                 Make it by hand.",
            )),
        }
    }

    fn change(&self, mut tests: Vec<Value>) -> Result<Vec<Value>, Diagnostic> {
        let count = tests.len();
        let existing = |&index: &usize| match index < count {
            true => Ok(index),
            false => Err(Diagnostic::new(format!(
                "The suite has no case {}.",
                index + 1
            ))),
        };
        match self {
            SuiteEdit::Add(paths) => {
                tests.extend(paths.iter().map(|path| json!({ "inputPath": path })));
            }
            SuiteEdit::Remove(index) => _ = tests.remove(existing(index)?),
            SuiteEdit::Move { from, to } => {
                let test = tests.remove(existing(from)?);
                tests.insert(existing(to)?, test);
            }
            SuiteEdit::Rename(index, path) => {
                *field(&mut tests[existing(index)?], "inputPath") = json!(path);
            }
            SuiteEdit::Expect(expectations) => {
                for (index, expected) in expectations {
                    expect(
                        field(&mut tests[existing(index)?], "healthStatus"),
                        expected,
                    );
                }
            }
            SuiteEdit::SetClock(index, Some(now)) => {
                let now = Timestamp::from_second(*now)
                    .map_err(|_| Diagnostic::new("This time is too far from today."))?;
                *field(&mut tests[existing(index)?], "now") = json!(now.to_string());
            }
            SuiteEdit::SetClock(index, None) => {
                if let Value::Object(test) = &mut tests[existing(index)?] {
                    test.retain(|key, _| !key.eq_ignore_ascii_case("now"));
                }
            }
        }
        Ok(tests)
    }
}

/// How many more `#` a text has than its value.
fn comment_marks(text: &str, value: &Value) -> isize {
    let marks = |text: &str| text.matches('#').count() as isize;
    marks(text) - marks(&value.to_string())
}

fn expect(health: &mut Value, expected: &Expected) {
    *field(health, "status") = json!(expected.status);
    let has_message = |map| !go_json::field(map, "message").is_empty();
    if !expected.message.is_empty() || health.as_object().is_some_and(has_message) {
        *field(health, "message") = json!(expected.message);
    }
}

/// A field of a map, or of a null that becomes one.
fn field<'a>(map: &'a mut Value, name: &str) -> &'a mut Value {
    let key = map
        .as_object()
        .map_or(name.into(), |map| spelling(map, name));
    &mut map[key]
}

/// The key that Argo CD reads for this field, in the letter case that the suite gives it.
fn spelling(map: &Map<String, Value>, name: &str) -> String {
    let with_value = go_json::field(map, name).pop().map(|(key, _)| key);
    let bare = || {
        map.keys()
            .map(String::as_str)
            .find(|key| key.eq_ignore_ascii_case(name))
    };
    with_value.or_else(bare).unwrap_or(name).to_owned()
}
