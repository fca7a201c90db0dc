//! The tests by which cases may be told apart, each with how far-fetched it is.
//!
//! None of them looks at the value of a name, a time or a message.

use healthpad_check::Status;
use healthpad_check::vocabulary::{Meaning, PHASE_FIELDS, SUMMARY_CONDITIONS, among, is_counter};
use serde_json::Value;

use super::conventions::wanted_for;
use super::field::{CONDITIONS, Field, Step, Subject};
use super::rule::{Question, Test};
use super::survey::{Kind, Known, Survey};
use super::words::{counted_by, ends_in, is_particular, is_phase, is_prose, sense, stem};

const MOST_CLUES: usize = 1500;
/// So many numbers are compared, each with each.
const MOST_COUNTERS: usize = 16;

pub struct Clue {
    pub test: Test,
    cost: u32,
    /// What its words suggest where it holds.
    suggests: Option<Meaning>,
}

impl Clue {
    /// How far-fetched it is as the cause of a status.
    pub fn cost(&self, status: Status) -> u32 {
        // What is lacking is also lacking in a new resource, which has neither failed nor paused.
        let is_lack = !self.test.answer && !matches!(self.test.question, Question::Equals(..));
        match (self.suggests, status) {
            _ if is_lack && status != Status::Progressing => self.cost * 2 + 10,
            (Some(Meaning::Failed), Status::Degraded)
            | (Some(Meaning::Paused), Status::Suspended) => self.cost / 2,
            (Some(Meaning::UnderWay), Status::Progressing) => self.cost * 2 / 3,
            (Some(Meaning::Done), _) => self.cost * 2,
            (Some(Meaning::Failed | Meaning::Paused), _) => self.cost * 4 / 3,
            _ => self.cost,
        }
    }
}

/// The cheapest first.
pub fn clues(survey: &Survey, subjects: &[Subject]) -> Vec<Clue> {
    let names = subjects.iter().flat_map(|subject| {
        ["name", "namespace"].map(|key| subject.resource["metadata"][key].as_str())
    });
    let mut all = Clues {
        list: Vec::new(),
        names: names.flatten().collect(),
    };
    let status = Test::filled(&Field::of(&["status"]), Kind::Object);
    all.add(status, 15, Some(Meaning::Done));
    let fields = survey
        .fields()
        .filter(|known| known.is_seen && known.field.depth() > 1);
    let fields: Vec<_> = fields.collect();
    for known in &fields {
        match (
            known.field.condition_type(),
            known.field.is_within("metadata"),
        ) {
            (Some(name), _) => all.of_condition(known, name),
            (None, true) => all.of_metadata(known),
            (None, false) => all.of_field(known),
        }
    }
    all.of_pairs(survey, &fields);
    all.list.sort_by_key(|clue| clue.cost);
    all.list.truncate(MOST_CLUES);
    all.list
}

struct Clues<'a> {
    list: Vec<Clue>,
    /// Those of the resources and their namespaces.
    names: Vec<&'a str>,
}

impl Clues<'_> {
    /// Adds a test and its opposite.
    fn add(&mut self, test: Test, cost: u32, suggests: Option<Meaning>) {
        let field = &test.field;
        let steps = field.depth() - usize::from(field.condition_type().is_some());
        let cost = cost
            + 4 * steps.saturating_sub(2) as u32
            + if field.each().is_empty() { 0 } else { 8 }
            + if field.is_within("spec") { 25 } else { 0 };
        let (surcharge, opposite) = match (&test.question, suggests) {
            (_, Some(Meaning::Done)) => (6, Some(Meaning::UnderWay)),
            (Question::Equals(..), _) => (0, Some(Meaning::UnderWay)),
            (_, Some(_)) => (20, Some(Meaning::Done)),
            (Question::Among(_), None) => (20, None),
            (_, None) => (0, Some(Meaning::UnderWay)),
        };
        self.list.push(Clue {
            test: test.clone().negated(),
            cost: cost + surcharge,
            suggests: opposite,
        });
        self.list.push(Clue {
            test,
            cost,
            suggests,
        });
    }

    fn of_condition(&mut self, known: &Known, name: &str) {
        let (field, said) = (&known.field, sense(name));
        let cost = match SUMMARY_CONDITIONS.contains(&name) {
            true => 18,
            false => 24,
        };
        match field.name() {
            _ if matches!(field.0.last(), Some(Step::Condition(_))) => {
                self.add(Test::filled(&field.key("type"), Kind::Mixed), 45, said);
            }
            "status" => {
                for value in &known.seen {
                    let text = value.as_str().map_or(value.to_string(), String::from);
                    let suggests = match (text.to_lowercase().as_str(), said) {
                        ("true", _) => said,
                        ("false", Some(Meaning::Done) | None) => None,
                        ("false", _) => Some(Meaning::Done),
                        _ => Some(Meaning::UnderWay),
                    };
                    self.add(Test::is(field, value.clone()), cost, suggests);
                }
            }
            "reason" | "severity" => self.words(known, cost + 12),
            key if is_prose(key) || is_particular(field) || ends_in(key, "generation") => {}
            "type" => {}
            _ => self.words(known, 50),
        }
    }

    fn of_metadata(&mut self, known: &Known) {
        let field = &known.field;
        if field.name() == "deletionTimestamp" {
            self.add(
                Test::filled(field, Kind::Mixed),
                20,
                Some(Meaning::UnderWay),
            );
        } else if among(field.parent().name(), "annotations labels") {
            let said = sense(field.name());
            let is_pause = |text| sense(text) == Some(Meaning::Paused);
            if matches!(said, Some(Meaning::Paused)) {
                for value in known.seen.iter().filter(|value| is_word(value, false)) {
                    self.add(Test::is(field, value.clone()), 50, said);
                }
            } else if said.is_some() || is_phase(field.name()) || known.texts().any(is_pause) {
                self.words(known, 60);
            }
        }
    }

    fn of_field(&mut self, known: &Known) {
        let (field, name) = (&known.field, known.field.name());
        let said = sense(name);
        let in_list_of_conditions = field.parent().name() == CONDITIONS;
        if is_phase(name) && !in_list_of_conditions {
            self.words(known, if PHASE_FIELDS.contains(&name) { 14 } else { 24 });
        } else if ends_in(name, "generation") {
            return self.add(Test::new(field, Question::Old), 30, Some(Meaning::UnderWay));
        } else if ends_in(name, "reason severity") {
            self.words(known, 34);
        } else if !is_prose(name) && !is_particular(field) && known.kind != Kind::Number {
            self.words(known, 50);
        }
        let is_item = field.0.last().is_some_and(Step::is_loop);
        let cost = match (known.kind, said) {
            _ if is_item || in_list_of_conditions => return,
            (_, Some(Meaning::Failed | Meaning::Paused)) => 36,
            (Kind::Flag, Some(Meaning::Done)) => {
                self.add(Test::is(field, false), 26, None);
                26
            }
            (Kind::Flag, _) => 44,
            (Kind::Number, Some(Meaning::Done)) => 40,
            (Kind::Text, _) if is_phase(name) => 36,
            (Kind::Text, _) if is_prose(name) || is_particular(field) => 75,
            _ => 62,
        };
        self.add(Test::filled(field, known.kind), cost, said);
    }

    fn words(&mut self, known: &Known, cost: u32) {
        let may_be_phrase = is_phase(known.field.name());
        for value in known.seen.iter().filter(|it| is_word(it, may_be_phrase)) {
            let text = value.as_str().unwrap_or_default();
            let is_name = |name: &&str| text == *name || text.starts_with(&format!("{name}-"));
            let said = sense(text);
            if said.is_some() && !text.contains('-') || !self.names.iter().any(is_name) {
                self.add(Test::is(&known.field, value.clone()), cost, said);
            }
        }
    }

    fn of_pairs(&mut self, survey: &Survey, fields: &[&Known]) {
        let fields = fields.iter().filter(|Known { field, .. }| {
            field.condition_type().is_none() && !field.is_within("metadata") && field.depth() <= 4
        });
        let counters = fields
            .clone()
            .filter(|known| known.kind == Kind::Number && is_counter(known.field.name()));
        let (of_status, of_spec): (Vec<&Known>, Vec<&Known>) = counters
            .copied()
            .partition(|known| known.field.is_within("status"));
        for counter in of_status.iter().take(MOST_COUNTERS) {
            let (field, wanted) = (&counter.field, wanted_for(survey, counter));
            let others = of_status.iter().take(MOST_COUNTERS);
            let beside =
                others.filter(|it| it.field != *field && it.field.parent() == field.parent());
            let specified = of_spec.iter().filter(|it| it.field.each().is_empty());
            for other in beside
                .chain(specified.take(MOST_COUNTERS))
                .map(|it| &it.field)
            {
                let cost = match () {
                    _ if wanted.as_ref() == Some(other) => 30,
                    _ if stem(other.name()) == stem(field.name()) => 42,
                    _ if counted_by(field.name()).is_some() => 52,
                    _ => 66,
                };
                let below = Test::new(field, Question::Below(other.clone()));
                self.add(below, cost, Some(Meaning::UnderWay));
                let equal = Test::new(field, Question::Equals(other.clone(), Kind::Number));
                self.add(equal, cost + 6, Some(Meaning::Done));
            }
        }
        let texts =
            fields.filter(|known| known.kind == Kind::Text && known.field.each().is_empty());
        let texts: Vec<_> = texts
            .map(|known| (&known.field, stem(known.field.name())))
            .collect();
        for (position, (field, own)) in texts.iter().enumerate() {
            let is_twin = |(other, stem): &&(&Field, String)| {
                let is_near =
                    other.parent() == field.parent() || other.depth() + field.depth() == 4;
                stem == own && is_near && field.is_within("status")
            };
            let is_steady = !is_prose(field.name()) && !ends_in(field.name(), "at time timestamp");
            for (other, _) in texts[position + 1..]
                .iter()
                .filter(is_twin)
                .filter(|_| is_steady)
            {
                let equal = Test::new(field, Question::Equals((*other).clone(), Kind::Text));
                self.add(equal, 34, Some(Meaning::Done));
            }
        }
    }
}

/// Whether it can be one of a few values that a controller chooses from.
fn is_word(value: &Value, may_be_phrase: bool) -> bool {
    let Value::String(text) = value else {
        return may_be_phrase && value.as_u64().is_some_and(|code| code < 100);
    };
    let is_allowed = |letter: char| {
        letter.is_alphanumeric() || matches!(letter, '_' | '-') || may_be_phrase && letter == ' '
    };
    text.len() <= 60
        && text.starts_with(char::is_alphabetic)
        && text.chars().all(is_allowed)
        && text.chars().filter(char::is_ascii_digit).count() <= usize::from(!text.contains('-'))
}
