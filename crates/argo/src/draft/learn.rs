//! Changes the rules that conventions suggest until the cases pass, as little as it can.
//!
//! Healthy is only ever what is left when no rule applies. So a rule that is learnt says what is
//! wrong with a resource, and can never make one Healthy.

use std::collections::HashMap;

use healthpad_check::Status;

use super::clues::Clue;
use super::field::Subject;
use super::messages;
use super::rule::{Rank, Rule, deciding, status_at};
use super::survey::Survey;

const MOST_LEARNT: usize = 40;
const MOST_TESTS: usize = 4;
/// For each new rule, so many failing cases are tried as its start, each with so many clues.
const TRIED_CASES: usize = 6;
const TRIED_CLUES: usize = 30;

/// Cases that the clues can tell apart.
pub struct Lessons<'a> {
    pub list: Vec<Lesson<'a>>,
    clues: Vec<Clue>,
    /// A case that had to be left out, and an earlier one that looks the same with another status.
    pub conflicts: Vec<[usize; 2]>,
}

pub struct Lesson<'a> {
    pub subject: Subject<'a>,
    pub status: Status,
    /// For each clue, whether it holds.
    holds: Vec<bool>,
}

/// A rule that could be added.
struct Proposal {
    clues: Vec<usize>,
    status: Status,
    /// The first and the last position at which it mends its cases and breaks none.
    room: [usize; 2],
    /// The lower, the better.
    price: f32,
}

impl<'a> Lessons<'a> {
    pub fn of(cases: &[(Subject<'a>, Status)], clues: Vec<Clue>) -> Lessons<'a> {
        let (mut list, mut conflicts, mut firsts) = (Vec::new(), Vec::new(), HashMap::new());
        for (position, &(subject, status)) in cases.iter().enumerate() {
            let holds: Vec<_> = clues.iter().map(|clue| clue.test.holds(subject)).collect();
            let first = *firsts.entry(holds.clone()).or_insert(position);
            if first == position {
                list.push(Lesson {
                    subject,
                    status,
                    holds,
                });
            } else if cases[first].1 != status {
                conflicts.push([position, first]);
            }
        }
        Lessons {
            list,
            clues,
            conflicts,
        }
    }

    pub fn with_status(&self, status: Status) -> Vec<Subject<'a>> {
        let lessons = self.list.iter().filter(|lesson| lesson.status == status);
        lessons.map(|lesson| lesson.subject).collect()
    }

    /// Gives how many cases still fail, and how far-fetched the new rules are.
    /// `spared` is a further resource that none of them may apply to.
    pub fn teach(
        &self,
        rules: &mut Vec<Rule>,
        survey: &Survey,
        spared: Option<Subject>,
    ) -> (usize, u32) {
        self.drop_harmful(rules);
        let is_usable = |clue: &Clue| !spared.is_some_and(|subject| clue.test.holds(subject));
        let usable: Vec<_> = self.clues.iter().map(is_usable).collect();
        let (mut cost, mut hopeless) = (0, Vec::new());
        let mut learnt = 0;
        while learnt < MOST_LEARNT {
            let decided = self.decided(rules);
            let passed = self.passed(rules, &decided);
            let failing = (0..self.list.len()).filter(|at| !passed[*at] && !hopeless.contains(at));
            let failing: Vec<_> = failing.take(TRIED_CASES).collect();
            if failing.is_empty() {
                break;
            }
            let proposals = failing.iter().flat_map(|&case| {
                let found = self.proposals(case, &decided, &passed, &usable);
                match found.is_empty() {
                    true => self.proposals(case, &decided, &passed, &vec![true; usable.len()]),
                    false => found,
                }
            });
            let Some(best) = proposals.min_by(|a, b| a.price.total_cmp(&b.price)) else {
                hopeless.extend(failing);
                continue;
            };
            cost += self.cost(&best.clues, best.status);
            learnt += 1;
            self.insert(rules, &best, survey);
        }
        self.drop_needless(rules);
        (self.failures(rules), cost)
    }

    fn decided(&self, rules: &[Rule]) -> Vec<usize> {
        let each = self.list.iter();
        each.map(|lesson| deciding(rules, lesson.subject)).collect()
    }

    fn passed(&self, rules: &[Rule], decided: &[usize]) -> Vec<bool> {
        let each = self.list.iter().zip(decided);
        each.map(|(lesson, &at)| status_at(rules, at) == lesson.status)
            .collect()
    }

    fn failures(&self, rules: &[Rule]) -> usize {
        let passed = self.passed(rules, &self.decided(rules));
        passed.into_iter().filter(|passed| !passed).count()
    }

    /// Takes out each Degraded or Suspended that the cases contradict and never confirm.
    fn drop_harmful(&self, rules: &mut Vec<Rule>) {
        for at in (0..rules.len()).rev() {
            let rule = &rules[at];
            let met = self
                .list
                .iter()
                .filter(|lesson| rule.applies(lesson.subject));
            let met: Vec<_> = met.collect();
            if rule.status != Status::Progressing
                && met.iter().all(|lesson| lesson.status != rule.status)
                && met
                    .iter()
                    .any(|lesson| deciding(rules, lesson.subject) == at)
            {
                rules.remove(at);
            }
        }
    }

    /// A later rule may do an earlier one's work as well.
    fn drop_needless(&self, rules: &mut Vec<Rule>) {
        let failures = self.failures(rules);
        for at in (0..rules.len()).rev() {
            if rules[at].is_learnt {
                let rule = rules.remove(at);
                if self.failures(rules) > failures {
                    rules.insert(at, rule);
                }
            }
        }
    }

    fn cost(&self, clues: &[usize], status: Status) -> u32 {
        clues.iter().map(|&at| self.clues[at].cost(status)).sum()
    }

    /// Rules that mend a case, each grown from one of its likeliest clues.
    fn proposals(
        &self,
        case: usize,
        decided: &[usize],
        passed: &[bool],
        usable: &[bool],
    ) -> Vec<Proposal> {
        let Lesson { status, holds, .. } = &self.list[case];
        let all = 0..self.list.len();
        // The cases that a rule in front of this one's would take for its own.
        let rivals = all.clone().filter(|&other| {
            let is_harmed = passed[other] || self.list[other].status == Status::Healthy;
            self.list[other].status != *status && is_harmed && decided[other] >= decided[case]
        });
        let rivals: Vec<_> = rivals.collect();
        let mut own: Vec<_> = (0..holds.len()).filter(|&at| holds[at]).collect();
        own.retain(|&at| usable[at] && *status != Status::Healthy);
        own.sort_by_key(|&at| self.clues[at].cost(*status));
        let suffices = |&&at: &&usize| rivals.iter().all(|&other| !self.list[other].holds[at]);
        let starts = own.iter().take(TRIED_CLUES);
        let starts = starts.chain(own.iter().filter(suffices).take(TRIED_CLUES));
        let propose = |&start: &usize| {
            let clues = self.narrowed(start, &own, rivals.clone(), *status)?;
            let is_met = |&other: &usize| clues.iter().all(|&at| self.list[other].holds[at]);
            let (alike, unlike): (Vec<_>, Vec<_>) =
                (all.clone().filter(is_met)).partition(|&other| self.list[other].status == *status);
            let harmed = unlike.iter().filter(|&&other| passed[other]);
            let first = harmed.map(|&other| decided[other] + 1).max().unwrap_or(0);
            let mended = alike
                .iter()
                .filter(|&&it| !passed[it] && decided[it] >= first);
            let last = mended.clone().map(|&other| decided[other]).min()?;
            let is_caught = |other: &&usize| !passed[**other] && decided[**other] >= first;
            let caught = unlike.iter().filter(is_caught).count();
            let worth = (mended.count() as f32).sqrt() / (1 + caught) as f32;
            Some(Proposal {
                price: self.cost(&clues, *status) as f32 / worth,
                clues,
                status: *status,
                room: [first, last],
            })
        };
        starts.filter_map(propose).collect()
    }

    /// Adds clues to a first one until they hold for none of the rivals.
    fn narrowed(
        &self,
        start: usize,
        own: &[usize],
        mut rivals: Vec<usize>,
        status: Status,
    ) -> Option<Vec<usize>> {
        let has_loop = |at: usize| !self.clues[at].test.field.each().is_empty();
        let (mut clues, mut next) = (Vec::new(), start);
        while clues.len() < MOST_TESTS {
            clues.push(next);
            rivals.retain(|&other| self.list[other].holds[next]);
            if rivals.is_empty() {
                return Some(clues);
            }
            let is_looping = clues.iter().any(|&at| has_loop(at));
            let priced = own.iter().filter_map(|&at| {
                let shed = rivals.iter().filter(|&&other| !self.list[other].holds[at]);
                let price =
                    (self.clues[at].cost(status) as usize * 100).checked_div(shed.count())?;
                (!(is_looping && has_loop(at))).then_some((price, at))
            });
            next = priced.min()?.1;
        }
        None
    }

    fn insert(&self, rules: &mut Vec<Rule>, proposal: &Proposal, survey: &Survey) {
        let Proposal {
            status,
            room: [first, last],
            ..
        } = *proposal;
        let tests = proposal.clues.iter().map(|&at| self.clues[at].test.clone());
        let tests: Vec<_> = tests.collect();
        let rank = match status {
            Status::Suspended => Rank::Paused,
            Status::Progressing => Rank::NotReady,
            _ => Rank::FailedByReason,
        };
        let is_kin = |rule: &Rule| rule.status == status && rule.tests[0].field == tests[0].field;
        let after = rules.iter().rposition(is_kin);
        let after = after.or_else(|| rules.iter().rposition(|rule| rule.rank <= rank));
        let rule = Rule {
            message: messages::natural(survey, &tests, status),
            is_learnt: !rules
                .iter()
                .any(|it| it.tests == tests && it.status == status),
            tests,
            status,
            rank,
        };
        rules.insert(after.map_or(0, |at| at + 1).clamp(first, last), rule);
    }
}
