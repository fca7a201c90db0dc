//! What is there against what is wanted.

use super::{Conventions, Trust};
use crate::draft::field::Field;
use crate::draft::rule::{Question, Rank, Test};
use crate::draft::survey::{Kind, Known, Survey};
use crate::draft::words::{counted_by, has, stem};

const MOST_COUNTERS: usize = 2;

impl Conventions<'_> {
    pub(super) fn counters(&mut self) {
        let trust = self.trust();
        let depth = if self.has_signal { 2 } else { 4 };
        let pairs = self.status_fields(depth).filter_map(|known| {
            let wanted = wanted_for(self.survey, known)?;
            Some(Test::new(&known.field, Question::Below(wanted)))
        });
        let mut tests: Vec<_> = pairs.collect();
        // What is available is ready, so either will do.
        let has_ready = tests.iter().any(|test| has(test.field.name(), "ready"));
        tests.retain(|test| !(has_ready && has(test.field.name(), "available")));
        tests.sort_by_key(|test| (test.field.depth(), !has(test.field.name(), "ready")));
        // Beside a better sign, a counter that only the CRD knows may never be filled in.
        tests.retain(|test| {
            trust == Trust::Firm || self.survey.get(&test.field).is_some_and(|it| it.is_seen)
        });
        let [ready, replicas] = ["readyReplicas", "replicas"].map(|it| Field::of(&["status", it]));
        let is_starting = trust == Trust::Firm
            && !tests
                .iter()
                .any(|it| has(it.field.name(), "available healthy ready"))
            && self.survey.may_have(&ready, Kind::Number)
            && self.survey.kind(&replicas) == Some(Kind::Number);
        if is_starting {
            tests.insert(0, Test::new(&ready, Question::Below(replicas)));
        }
        for test in tests.into_iter().take(MOST_COUNTERS) {
            self.has_signal |= self.offer(Rank::NotReady, trust, vec![test]);
        }
        self.targets();
    }

    /// Such as `currentRevision` beside `updateRevision`.
    fn targets(&mut self) {
        let texts = self
            .status_fields(2)
            .filter(|known| known.kind == Kind::Text);
        let texts: Vec<_> = texts.filter(|known| known.is_seen).collect();
        for current in texts.iter().filter(|it| has(it.field.name(), "current")) {
            let target = texts.iter().find(|Known { field, .. }| {
                has(field.name(), "desired target update")
                    && stem(field.name()) == stem(current.field.name())
            });
            if let Some(target) = target.filter(|_| self.knows_health()) {
                let question = Question::Equals(target.field.clone(), Kind::Text);
                let differs = Test::new(&current.field, question).negated();
                self.offer(Rank::NotReady, Trust::Tentative, vec![differs]);
            }
        }
    }
}

/// For a counter of things that are well, the one that says how many there should be.
pub fn wanted_for(survey: &Survey, counter: &Known) -> Option<Field> {
    let name = counter.field.name();
    let things = counted_by(name).filter(|_| counter.kind == Kind::Number)?;
    let (spec, holder) = (Field::of(&["spec"]), counter.field.parent());
    let numbers = survey.fields().filter(|Known { field, kind, .. }| {
        let is_beside = field.0.starts_with(&holder.0) && field.depth() == counter.field.depth();
        let is_in_spec = holder.depth() == 1 && field.depth() == 2 && field.0.starts_with(&spec.0);
        *kind == Kind::Number && (is_beside || is_in_spec) && *field != counter.field
    });
    let fit = |field: &Field| {
        let (other, in_spec) = (field.name(), field.is_within("spec"));
        let is_same = stem(other) == things && !has(other, "current updated");
        let is_size = ["replicas", "size", "instances", "total"].contains(&other);
        match () {
            _ if is_same && in_spec => Some(0),
            _ if has(other, "desired expected") && (is_same || things.is_empty()) => Some(1),
            _ if is_same => Some(2),
            _ if is_size => Some(3),
            _ => None,
        }
    };
    let fitting = numbers.filter_map(|known| Some((fit(&known.field)?, &known.field)));
    Some(fitting.min_by_key(|(fit, _)| *fit)?.1.clone())
}
