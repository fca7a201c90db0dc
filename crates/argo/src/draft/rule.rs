//! A draft is a list of rules. The first that applies gives the status, and past the last it is Healthy.

use healthpad_check::Status;
use serde_json::Value;

use super::field::{Field, Step, Subject};
use super::survey::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// All must hold, for one item if they have a loop.
    pub tests: Vec<Test>,
    pub status: Status,
    pub rank: Rank,
    pub message: Message,
    /// Whether the cases led to it, where conventions did not.
    pub is_learnt: bool,
}

/// The order of rules, unless the cases ask for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    PausedBySpec,
    Outdated,
    Paused,
    Failed,
    Busy,
    /// A reason that tells of a failure is none while the controller says that it is at work.
    FailedByReason,
    NotReady,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub field: Field,
    pub question: Question,
    /// The answer for which it holds.
    pub answer: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Among(Vec<Value>),
    /// There, and neither empty, 0 nor false.
    Filled(Kind),
    Below(Field),
    Equals(Field, Kind),
    /// An earlier generation than the resource's.
    Old,
}

/// The first of the fields that is there, or else the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    pub fields: Vec<Field>,
    pub text: String,
}

impl Rule {
    pub fn each(&self) -> &[Step] {
        let loops = self.tests.iter().map(|test| test.field.each());
        loops.max_by_key(|each| each.len()).unwrap_or_default()
    }

    /// The item for which it applies, which is null if it has no loop.
    pub fn applies_at<'a>(&self, subject: Subject<'a>) -> Option<&'a Value> {
        let holds = |item: &&'a Value| self.tests.iter().all(|test| test.holds_at(subject, item));
        subject.turns(self.each()).into_iter().find(holds)
    }

    pub fn applies(&self, subject: Subject) -> bool {
        self.applies_at(subject).is_some()
    }

    /// Whether `other` applies wherever this one does.
    pub fn implies(&self, other: &Rule) -> bool {
        let follows = |test| self.tests.iter().any(|own| own.implies(test));
        other.tests.iter().all(follows)
    }
}

/// The position of the rule that gives the status. Past the last for Healthy.
pub fn deciding(rules: &[Rule], subject: Subject) -> usize {
    let position = rules.iter().position(|rule| rule.applies(subject));
    position.unwrap_or(rules.len())
}

pub fn status_at(rules: &[Rule], position: usize) -> Status {
    rules
        .get(position)
        .map_or(Status::Healthy, |rule| rule.status)
}

impl Test {
    pub fn new(field: &Field, question: Question) -> Test {
        Test {
            field: field.clone(),
            question,
            answer: true,
        }
    }

    pub fn is(field: &Field, value: impl Into<Value>) -> Test {
        Test::new(field, Question::Among(vec![value.into()]))
    }

    pub fn filled(field: &Field, kind: Kind) -> Test {
        Test::new(field, Question::Filled(kind))
    }

    pub fn negated(self) -> Test {
        let answer = !self.answer;
        Test { answer, ..self }
    }

    /// For any item, if it has a loop.
    pub fn holds(&self, subject: Subject) -> bool {
        let turns = subject.turns(self.field.each());
        turns.into_iter().any(|item| self.holds_at(subject, item))
    }

    fn holds_at<'a>(&self, subject: Subject<'a>, item: &'a Value) -> bool {
        let value = subject.read(&self.field, item);
        let number = |field| subject.read(field, item).as_f64();
        let count = |field| number(field).unwrap_or(absent_count(field).into());
        let answer = match &self.question {
            Question::Among(values) => values.contains(value),
            Question::Filled(kind) => is_filled(value, *kind),
            Question::Below(other) => count(&self.field) < count(other),
            Question::Equals(other, Kind::Number) => count(&self.field) == count(other),
            Question::Equals(other, _) => value == subject.read(other, item),
            Question::Old => subject.is_old(value),
        };
        answer == self.answer
    }

    fn implies(&self, other: &Test) -> bool {
        let (Question::Among(own), Question::Among(others)) = (&self.question, &other.question)
        else {
            return self == other;
        };
        self.field == other.field
            && match (self.answer, other.answer) {
                (true, answer) => own.iter().all(|value| others.contains(value) == answer),
                (false, answer) => !answer && others.iter().all(|value| own.contains(value)),
            }
    }
}

/// What a number that is left out stands for.
pub fn absent_count(field: &Field) -> u8 {
    u8::from(*field == Field::of(&["spec", "replicas"]))
}

fn is_filled(value: &Value, kind: Kind) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        _ if kind == Kind::Mixed => true,
        Value::Bool(true) => true,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => fields.values().any(|field| !field.is_null()),
    }
}

impl Message {
    pub fn text(text: impl Into<String>) -> Message {
        Message {
            fields: Vec::new(),
            text: text.into(),
        }
    }

    pub fn on<'a>(&'a self, subject: Subject<'a>, item: &'a Value) -> &'a str {
        let mut texts = self.fields.iter();
        let found = texts.find_map(|field| subject.read(field, item).as_str());
        found.unwrap_or(&self.text)
    }
}
