//! The rules that the conventions of Kubernetes suggest for the fields at hand.

mod conditions;
mod counters;
mod phases;

pub use counters::wanted_for;

use healthpad_check::Status;
use healthpad_check::vocabulary::{Meaning, OBSERVED_GENERATION};

use super::field::{Field, Subject};
use super::messages;
use super::rule::{Question, Rank, Rule, Test};
use super::survey::{Kind, Known, Survey};
use super::words::{ends_in, has, is_prose, sense};

const PAUSE_FLAGS: [&str; 5] = ["suspend", "paused", "suspended", "pause", "hibernate"];

pub struct Conventions<'a> {
    survey: &'a Survey<'a>,
    /// No rule may apply to one of these.
    healthy: &'a [Subject<'a>],
    /// What these say of a failure is known to pass.
    waiting: &'a [Subject<'a>],
    pub rules: Vec<Rule>,
    /// A resource to which one of these applies is no model of health.
    doubts: Vec<Rule>,
    /// Whether a rule so far asks for a sign of health.
    has_signal: bool,
    /// Of each such sign that a Healthy resource lacks, the test that it is absent.
    optional: Vec<Test>,
}

/// Whether a convention outweighs the guess that a given resource is Healthy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Firm,
    Tentative,
}

impl<'a> Conventions<'a> {
    pub fn of(
        survey: &'a Survey<'a>,
        healthy: &'a [Subject<'a>],
        waiting: &'a [Subject<'a>],
    ) -> Conventions<'a> {
        let mut all = Conventions {
            survey,
            healthy,
            waiting,
            rules: Vec::new(),
            doubts: Vec::new(),
            has_signal: false,
            optional: Vec::new(),
        };
        all.pause_flags();
        if !survey.has_no_status() {
            all.generation();
            all.conditions();
            all.phases();
            all.flags();
            all.counters();
            all.errors();
            all.last_resort();
            all.outdated_conditions();
        }
        all.rules.sort_by_key(|rule| rule.rank);
        all
    }

    /// Among resources of which nobody has said what they are, the one that looks best, if it looks well.
    pub fn model<'s>(&self, subjects: &[Subject<'s>]) -> Option<Subject<'s>> {
        let applying = |rules: &[Rule], subject| {
            let applying = rules.iter().filter(|rule| rule.applies(subject));
            applying.count()
        };
        let is_reported = |subject: &Subject| {
            let mut fields = subject.resource["status"].as_object().into_iter().flatten();
            fields.any(|(key, value)| {
                let is_blank = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
                key != OBSERVED_GENERATION && !is_blank
            })
        };
        let reported = subjects.iter().copied().filter(is_reported);
        let well = reported.filter(|&subject| applying(&self.doubts, subject) == 0);
        well.min_by_key(|&subject| applying(&self.rules, subject))
    }

    /// Adds a rule, unless a Healthy resource contradicts it.
    fn offer(&mut self, rank: Rank, trust: Trust, tests: Vec<Test>) -> bool {
        let rule = self.rule(rank, tests);
        if self.healthy.iter().any(|&subject| rule.applies(subject)) {
            return false;
        }
        self.doubts
            .extend((trust == Trust::Firm).then(|| rule.clone()));
        self.rules.push(rule);
        true
    }

    fn rule(&self, rank: Rank, tests: Vec<Test>) -> Rule {
        let status = match rank {
            Rank::PausedBySpec | Rank::Paused => Status::Suspended,
            Rank::Failed | Rank::FailedByReason => Status::Degraded,
            Rank::Outdated | Rank::Busy | Rank::NotReady => Status::Progressing,
        };
        Rule {
            message: messages::natural(self.survey, &tests, status),
            tests,
            status,
            rank,
            is_learnt: false,
        }
    }

    /// Waits for a sign of health. If a Healthy resource lacks the field, only where it is there.
    fn demand(&mut self, trust: Trust, lacking: Test) {
        self.has_signal = true;
        if !self.offer(Rank::NotReady, trust, vec![lacking.clone()]) {
            let is_there = Test::filled(&lacking.field, Kind::Mixed);
            let tests = match lacking.question {
                Question::Filled(_) => vec![Test::is(&lacking.field, false)],
                _ => vec![lacking, is_there.clone()],
            };
            self.offer(Rank::NotReady, trust, tests);
            let has_loop = !is_there.field.each().is_empty();
            self.optional
                .extend((!has_loop).then(|| is_there.negated()));
        }
    }

    /// The sign that comes first is firm, and those beside it are not.
    fn trust(&self) -> Trust {
        match self.has_signal {
            true => Trust::Tentative,
            false => Trust::Firm,
        }
    }

    fn knows_health(&self) -> bool {
        !self.healthy.is_empty()
    }

    /// The fields of the status down to a depth, apart from conditions.
    fn status_fields(&self, depth: usize) -> impl Iterator<Item = &'a Known> + use<'a> {
        self.survey.fields().filter(move |Known { field, .. }| {
            let is_condition =
                field.condition_type().is_some() || field.to_string().contains(".conditions[");
            field.is_within("status") && (2..=depth).contains(&field.depth()) && !is_condition
        })
    }

    /// A flag that is off is mostly left out, so the two usual ones are asked for even if none is seen.
    fn pause_flags(&mut self) {
        let flags = PAUSE_FLAGS.map(|name| Field::of(&["spec", name]));
        let is_known = |flag: &&Field| self.survey.kind(flag) == Some(Kind::Flag);
        let mut chosen: Vec<_> = flags.iter().filter(is_known).collect();
        // Such as that of an update strategy.
        let nested = self.survey.fields().map(|known| &known.field).filter(|it| {
            it.is_within("spec") && it.depth() > 2 && it.each().is_empty() && it.name() == "paused"
        });
        chosen.extend(nested.filter(is_known).take(1));
        if chosen.is_empty() {
            let is_possible = |flag: &&Field| self.survey.may_have(flag, Kind::Flag);
            chosen.extend(flags[..2].iter().filter(is_possible));
        }
        for flag in chosen {
            let tests = vec![Test::filled(flag, Kind::Flag)];
            self.offer(Rank::PausedBySpec, Trust::Firm, tests);
        }
    }

    fn generation(&mut self) {
        let own = Field::of(&["status", OBSERVED_GENERATION]);
        let is_other = |known: &&Known| {
            let name = known.field.name();
            ends_in(name, "generation") && has(name, "applied evaluated reconciled synced")
        };
        let other = self.status_fields(2).find(is_other);
        let field = match (self.survey.get(&own), other) {
            (None, Some(other)) => other.field.clone(),
            (None, None) if !self.survey.may_have(&own, Kind::Number) => return,
            _ => own,
        };
        let tests = vec![Test::new(&field, Question::Old)];
        self.offer(Rank::Outdated, Trust::Firm, tests);
    }

    fn flags(&mut self) {
        let trust = self.trust();
        for Known { field, kind, .. } in self.status_fields(2) {
            let (name, is_on) = (field.name(), Test::filled(field, Kind::Flag));
            let sums_up = ["ready", "healthy", "available"].contains(&name);
            match sense(name).filter(|_| *kind == Kind::Flag) {
                Some(Meaning::Failed) => _ = self.offer(Rank::Failed, Trust::Firm, vec![is_on]),
                Some(Meaning::Paused) => _ = self.offer(Rank::Paused, Trust::Firm, vec![is_on]),
                Some(Meaning::Done) if sums_up || trust == Trust::Firm => {
                    self.demand(trust, is_on.negated());
                }
                Some(Meaning::Done) if self.knows_health() => {
                    self.offer(Rank::NotReady, trust, vec![Test::is(field, false)]);
                }
                _ => {}
            }
        }
    }

    /// A text such as `failureMessage`. One about the last error may outlast it.
    fn errors(&mut self) {
        let trust = self.trust();
        for Known { field, kind, .. } in self.status_fields(2) {
            let name = field.name();
            let is_error = is_prose(name) && has(name, "err error errors failure");
            if is_error && !has(name, "last") && !matches!(kind, Kind::Number | Kind::Flag) {
                self.offer(
                    Rank::FailedByReason,
                    trust,
                    vec![Test::filled(field, *kind)],
                );
            }
        }
    }

    /// Something has to keep a new resource from being Healthy.
    fn last_resort(&mut self) {
        // With no replicas wanted, no counter falls short.
        let new = serde_json::json!({ "spec": { "replicas": 0 } });
        let waits = |rules: &[Rule]| {
            let subject = Subject {
                resource: &new,
                skips_old: false,
            };
            rules.iter().any(|rule| rule.applies(subject))
        };
        if !self.has_signal {
            self.assumed_conditions();
        }
        let absent = std::mem::take(&mut self.optional);
        if !waits(&self.rules) && !absent.is_empty() {
            self.offer(Rank::NotReady, Trust::Tentative, absent);
        }
        if !waits(&self.rules) {
            let status = Test::filled(&Field::of(&["status"]), Kind::Object);
            self.offer(Rank::Outdated, Trust::Firm, vec![status.negated()]);
        }
    }

    /// The different values that the Healthy resources have in a field.
    fn healthy_values(&self, field: &Field) -> Vec<serde_json::Value> {
        let mut values = Vec::new();
        for subject in self.healthy {
            for item in subject.turns(field.each()) {
                let value = subject.read(field, item);
                if !value.is_null() && !values.contains(value) && values.len() < 20 {
                    values.push(value.clone());
                }
            }
        }
        values
    }
}
