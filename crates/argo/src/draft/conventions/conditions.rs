//! Conditions, at the top of the status or for each of its parts.

use healthpad_check::vocabulary::{Meaning, OBSERVED_GENERATION, SUMMARY_CONDITIONS, among};
use serde_json::Value;

use super::{Conventions, Trust};
use crate::draft::field::{CONDITIONS, Field, Step};
use crate::draft::rule::{Question, Rank, Test};
use crate::draft::survey::{Kind, Known};
use crate::draft::words::{ends_in, has, is_final_failure, opposite, sense, unprefixed};

/// They are Unknown until the controller has decided, so False is a refusal.
const RULINGS: &str = "Accepted Admitted Approved ResolvedRefs Succeeded Valid";
/// A summary such as `Ready` says nothing of these.
const INDEPENDENT: &str = "Available Healthy Installed Programmed Reconciled Synced UpToDate";
const BUSY: &str = "Creating Pending Progressing Provisioning Reconciling Updating Upgrading";
const USUAL_FAILURES: [&str; 5] = ["Stalled", "Degraded", "Failed", "Error", "Invalid"];
const USUAL_REASONS: [&str; 6] = [
    "Failed",
    "Error",
    "ConfigError",
    "InvalidSpec",
    "ReconcileError",
    "ReconciliationFailed",
];
/// Of each sort. More would no longer be a draft to read.
const MOST_TYPES: usize = 5;

impl Conventions<'_> {
    pub(super) fn conditions(&mut self) {
        let top = Field::of(&["status"]);
        let lists = self.survey.fields().filter(|Known { field, kind, .. }| {
            let is_list =
                *kind == Kind::List && field.0.last() == Some(&Step::Key(CONDITIONS.into()));
            is_list && field.is_within("status") && field.depth() <= 4
        });
        let holders: Vec<_> = lists.map(|list| list.field.parent()).collect();
        if holders.contains(&top) {
            self.conditions_of(&top, true);
        }
        let has_phase = self.main_phases().next().is_some();
        for holder in holders.iter().filter(|holder| **holder != top) {
            let types = self.types_in(holder);
            let reports_to = |known: &Known| {
                known.field.parent() == *holder && ends_in(known.field.name(), "ref")
            };
            let is_ruled_on = types.iter().any(|name| among(name, RULINGS));
            if types.is_empty() && self.survey.fields().any(reports_to) && !self.has_signal {
                self.watch(
                    holder,
                    &["Accepted".into()],
                    &["ResolvedRefs".into()],
                    Trust::Firm,
                );
            } else if is_ruled_on || !self.has_signal && !has_phase {
                self.conditions_of(holder, !self.has_signal);
            }
        }
    }

    /// For a status that shows no sign of health.
    pub(super) fn assumed_conditions(&mut self) {
        let top = Field::of(&["status"]);
        if !self.may_ask(&top.condition("Ready"), "status") {
            return;
        }
        let types = self.types_in(&top);
        if types.is_empty() {
            self.abnormal(&top, &[]);
        }
        if !self.knows_health() {
            return self.watch(&top, &["Ready".into()], &[], Trust::Tentative);
        }
        self.watch(&top, &[], &["Ready".into()], Trust::Tentative);
        // All that a Healthy resource shows may be that it has not failed.
        let denial = types.iter().find(|name| is_final_failure(name));
        if let Some(field) = denial.map(|name| top.condition(name).key("status")) {
            let lacking = Test::is(&field, self.spelt(&field, false)).negated();
            self.offer(Rank::NotReady, Trust::Tentative, vec![lacking]);
        }
    }

    /// Where only conditions tell which spec the controller has seen, waits for one of the latest.
    pub(super) fn outdated_conditions(&mut self) {
        let own = Field::of(&["status", OBSERVED_GENERATION]);
        if self.survey.get(&own).is_some_and(|known| known.is_seen) {
            return;
        }
        let dated = self.survey.fields().filter(|known| {
            known.is_seen
                && known.field.name() == OBSERVED_GENERATION
                && known.field.condition_type().is_some()
        });
        let statuses: Vec<_> = dated
            .map(|known| known.field.parent().key("status"))
            .collect();
        let is_demanded = |test: &Test| !test.answer && statuses.contains(&test.field);
        if self
            .rules
            .iter()
            .any(|rule| rule.tests.iter().all(is_demanded))
        {
            return;
        }
        for field in statuses.iter().filter(|field| field.each().is_empty()) {
            let absent = Test::filled(field, Kind::Mixed).negated();
            if self.knows_health() && self.offer(Rank::NotReady, Trust::Tentative, vec![absent]) {
                return;
            }
        }
    }

    fn conditions_of(&mut self, holder: &Field, is_main: bool) {
        let types = self.types_in(holder);
        let is_well = |name: &&String| {
            let field = holder.condition(name).key("status");
            let values = self.healthy_values(&field);
            !values.contains(&self.spelt(&field, false))
                && !values.contains(&"Unknown".into())
                && (!values.is_empty() || !self.knows_health())
        };
        let mut good: Vec<_> = types.iter().filter(is_well).collect();
        good.retain(|name| matches!(sense(name), Some(Meaning::Done) | None));
        good.sort_by_key(|name| standing(name));
        let best = good.first().map_or(usize::MAX, |name| standing(name));
        let has_phase = self
            .main_phases()
            .any(|phase| phase.values().next().is_some());
        let is_summary = best < SUMMARY_CONDITIONS.len();
        let is_vague = best > SUMMARY_CONDITIONS.len() + 1;
        // Without a Healthy resource, a step on the way is not to be taken for the end.
        let is_end = good
            .first()
            .is_some_and(|name| among(name, INDEPENDENT) || name.ends_with("UpToDate"));
        let is_told = self.knows_health() || is_end && !self.waiting.is_empty();
        let is_trusted = !is_vague || !has_phase && is_told;
        let (mut required, mut watched) = (Vec::new(), Vec::new());
        for name in good {
            let is_independent = among(name, RULINGS) || among(name, INDEPENDENT);
            if is_main && is_trusted && standing(name) == best {
                required.push(name.clone());
            } else if is_independent || !is_summary && !has_phase && sense(name).is_some() {
                watched.push(name.clone());
            }
        }
        required.truncate(MOST_TYPES);
        watched.truncate(MOST_TYPES);
        if is_main && !types.is_empty() && holder.each().is_empty() {
            self.abnormal(holder, &types);
        }
        let trust = match has_phase && !is_summary {
            true => Trust::Tentative,
            false => Trust::Firm,
        };
        self.watch(holder, &required, &watched, trust);
    }

    /// Waits until the `required` are True, and while one of the `watched` is False.
    fn watch(&mut self, holder: &Field, required: &[String], watched: &[String], trust: Trust) {
        let all = || required.iter().chain(watched);
        let conditions: Vec<_> = all().map(|name| holder.condition(name)).collect();
        let (rulings, others): (Vec<_>, Vec<_>) = conditions
            .iter()
            .partition(|condition| among(condition.name(), RULINGS));
        rulings.into_iter().for_each(|ruling| self.refusal(ruling));
        self.reasons(&others);
        if let Some((_, list)) = holder.each().split_last().filter(|_| !required.is_empty()) {
            let list = Field(list.to_vec());
            let filled = Test::filled(&list, self.survey.kind(&list).unwrap_or(Kind::List));
            self.offer(Rank::NotReady, trust, vec![filled.negated()]);
        }
        for (position, condition) in conditions.iter().enumerate() {
            let field = condition.key("status");
            if position < required.len() {
                self.demand(trust, Test::is(&field, self.spelt(&field, true)).negated());
            } else {
                let is_false = Test::is(&field, self.spelt(&field, false));
                self.offer(Rank::NotReady, self.trust(), vec![is_false]);
            }
        }
    }

    fn refusal(&mut self, condition: &Field) {
        let (status, reason) = (condition.key("status"), condition.key("reason"));
        let mut tests = vec![Test::is(&status, self.spelt(&status, false))];
        if self.may_ask(condition, "reason") {
            let seen = self.texts_of(&reason).into_iter();
            let passing =
                seen.filter(|reason| has(reason, "creating progress reconciling waiting"));
            let passing = passing.chain(["Pending".into()]).map(Value::from);
            tests.push(Test::new(&reason, Question::Among(passing.collect())).negated());
        }
        self.offer(Rank::FailedByReason, Trust::Firm, tests);
    }

    /// The reasons for which waiting will not help.
    fn reasons(&mut self, conditions: &[&Field]) {
        let fields = conditions
            .iter()
            .filter(|field| self.may_ask(field, "reason"));
        let fields: Vec<_> = fields.map(|field| field.key("reason")).collect();
        let seen: Vec<_> = fields
            .iter()
            .flat_map(|field| self.texts_of(field))
            .collect();
        let seen = seen.iter().filter(|reason| !reason.contains(' '));
        let mut failures: Vec<_> = seen
            .clone()
            .filter(|it| is_final_failure(it))
            .cloned()
            .collect();
        // A controller that has shown how it words a failure needs no such guess.
        let is_guessed = failures.is_empty() && fields.iter().all(|it| it.each().is_empty());
        failures.extend(seen.clone().filter_map(|reason| opposite(reason)));
        failures.extend(
            USUAL_REASONS
                .map(String::from)
                .into_iter()
                .filter(|_| is_guessed),
        );
        let is_passing = |reason: &String| {
            let mut tests = fields.iter().map(|field| Test::is(field, reason.as_str()));
            tests.any(|test| self.waiting.iter().any(|&subject| test.holds(subject)))
        };
        failures.retain(|reason| !is_passing(reason));
        for field in &fields {
            for reason in &failures {
                let tests = vec![Test::is(field, reason.as_str())];
                self.offer(Rank::FailedByReason, Trust::Firm, tests);
            }
            let severity = field.parent().key("severity");
            if self.survey.get(&severity).is_some() {
                self.offer(
                    Rank::Failed,
                    Trust::Firm,
                    vec![Test::is(&severity, "Error")],
                );
            }
            for reason in self.texts_of(field) {
                let reason = reason.replace("ReconcileSuccess", "ReconcilePaused");
                if sense(&reason) == Some(Meaning::Paused) && !reason.contains(' ') {
                    self.offer(Rank::Paused, Trust::Firm, vec![Test::is(field, reason)]);
                }
            }
        }
    }

    /// The conditions for which True is not good.
    fn abnormal(&mut self, holder: &Field, types: &[String]) {
        let outcomes = types.iter().filter(|name| ends_in(name, "succeeded"));
        let opposites: Vec<_> = outcomes.filter_map(|name| opposite(name)).take(1).collect();
        let usual = USUAL_FAILURES
            .into_iter()
            .chain(opposites.iter().map(String::as_str));
        let usual = usual.chain(["Paused", "Reconciling"]);
        let usual = usual.chain(self.knows_health().then_some("Progressing"));
        let unseen = usual.filter(|name| !types.iter().any(|seen| seen == name));
        let unseen: Vec<_> = unseen.filter(|name| self.may_occur(holder, name)).collect();
        for name in types.iter().map(String::as_str).take(40).chain(unseen) {
            let condition = holder.condition(name);
            let field = condition.key("status");
            let is_true = Test::is(&field, self.spelt(&field, true));
            match sense(name) {
                Some(Meaning::Failed) if is_final_failure(name) && !has(name, "last") => {
                    self.offer(Rank::Failed, Trust::Firm, vec![is_true]);
                }
                Some(Meaning::Paused) => _ = self.offer(Rank::Paused, Trust::Firm, vec![is_true]),
                _ if among(name, BUSY) => self.busy(&condition, is_true),
                Some(Meaning::UnderWay) if has(name, "not pending") => {
                    self.offer(Rank::NotReady, Trust::Firm, vec![is_true]);
                }
                // `PodScheduled` and `Archiving` may be True for good.
                Some(Meaning::UnderWay | Meaning::Failed) if self.knows_health() => {
                    self.offer(Rank::NotReady, Trust::Tentative, vec![is_true]);
                }
                _ => {}
            }
        }
    }

    /// As in a Deployment, `Progressing` may stay True with a reason that says that it is done.
    fn busy(&mut self, condition: &Field, is_true: Test) {
        let reason = condition.key("reason");
        let is_on_when_well = self.healthy.iter().any(|&subject| is_true.holds(subject));
        let mut done = self.healthy_values(&reason);
        if !self.knows_health() {
            let seen = self.texts_of(&reason).into_iter();
            done.extend(
                seen.filter(|it| sense(it) == Some(Meaning::Done))
                    .map(Value::from),
            );
        } else if !is_on_when_well {
            done.clear();
        }
        let is_known = self.survey.get(condition).is_some();
        if condition.name() == "Progressing" && is_known && self.may_ask(condition, "reason") {
            let tests = vec![Test::is(&reason, "ProgressDeadlineExceeded")];
            self.offer(Rank::Failed, Trust::Firm, tests);
            let is_seen = self
                .survey
                .get(condition)
                .is_some_and(|known| known.is_seen);
            done.extend((!is_seen).then(|| "NewReplicaSetAvailable".into()));
        }
        let mut tests = vec![is_true];
        if !done.is_empty() {
            tests.push(Test::new(&reason, Question::Among(done)).negated());
        }
        self.offer(Rank::Busy, Trust::Firm, tests);
    }

    fn types_in(&self, holder: &Field) -> Vec<String> {
        let conditions = self.survey.fields().filter(|Known { field, .. }| {
            matches!(field.0.last(), Some(Step::Condition(_))) && field.parent() == *holder
        });
        let with_status =
            conditions.filter(|it| self.survey.get(&it.field.key("status")).is_some());
        with_status.map(|known| known.field.name().into()).collect()
    }

    /// Whether the CRD's `enum` of types, if it has one, allows it.
    fn may_occur(&self, holder: &Field, name: &str) -> bool {
        let types = holder.key(CONDITIONS).join(Step::Item).key("type");
        let allowed = self.survey.get(&types).map(|known| &known.declared);
        allowed.is_none_or(|allowed| allowed.is_empty() || allowed.contains(&name.into()))
    }

    fn may_ask(&self, condition: &Field, key: &str) -> bool {
        self.survey.may_have(&condition.key(key), Kind::Text)
    }

    fn texts_of(&self, field: &Field) -> Vec<String> {
        let known = self.survey.get(field).into_iter();
        known.flat_map(Known::texts).map(String::from).collect()
    }

    /// `"True"` or `"False"`, unless this controller writes them otherwise.
    fn spelt(&self, field: &Field, truth: bool) -> Value {
        match self.survey.get(field).and_then(|known| known.seen.first()) {
            Some(Value::Bool(_)) => truth.into(),
            Some(Value::String(seen)) if among(seen, "true false") => truth.to_string().into(),
            _ if truth => "True".into(),
            _ => "False".into(),
        }
    }
}

/// The lower, the more a condition of this type says of the whole resource.
fn standing(name: &str) -> usize {
    let name = unprefixed(name);
    let mut summaries = SUMMARY_CONDITIONS.iter();
    let others = match sense(name) {
        _ if ends_in(name, "available healthy ready") => 0,
        _ if among(name, RULINGS) => 1,
        Some(_) => 2,
        None => 3,
    };
    let summary = summaries.position(|summary| summary.eq_ignore_ascii_case(name));
    summary.unwrap_or(SUMMARY_CONDITIONS.len() + others)
}
