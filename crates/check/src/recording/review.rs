//! Holds a check's verdicts on one object against what its versions say of themselves.

use healthpad_manifest::prose::shortened;

use super::{Sighting, Stage};
use crate::{Outcome, Report, Status, SystemInfo};

/// How often a verdict may leave each status under one spec before that is flapping.
const DEPARTURES: [(Status, usize); 2] = [(Status::Healthy, 1), (Status::Degraded, 2)];
const LONGEST_ERROR: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    TransientFailure,
    EarlyHealthy,
    NeverHealthy,
    Flapping,
    Crash,
    SecondOpinion,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::TransientFailure => "transient-failure",
            Kind::EarlyHealthy => "early-healthy",
            Kind::NeverHealthy => "never-healthy",
            Kind::Flapping => "flapping",
            Kind::Crash => "crash",
            Kind::SecondOpinion => "second-opinion",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    /// Counts from 1. Of several in a row with one cause, the first.
    pub step: usize,
    /// Whole sentences, with code in `backticks`.
    pub message: String,
}

/// Gives each finding as soon as the steps so far prove it.
#[derive(Clone)]
pub struct Review {
    system: &'static SystemInfo,
    rollout: Rollout,
    /// The cause of the finding on the step before, which is not told twice in a row.
    told: Option<(Kind, bool)>,
    /// On the latest rollout that has ended without being Healthy.
    never_healthy: Option<Finding>,
    was_healthy: bool,
}

/// The steps with one spec.
#[derive(Clone, Default)]
struct Rollout {
    has_settled: bool,
    /// The first step of each stretch of Degraded since it was last Healthy, with the system's word.
    failures: Vec<(usize, String)>,
    /// Healthy on a step that said too little. They count once it has a status, or has settled.
    unanswered: Option<Finding>,
    unclear: Option<Finding>,
    departures: [usize; 2],
    is_flapping: bool,
    last: Option<Last>,
    /// The latest settled step, unless one of them was Healthy.
    missed: Option<Last>,
    was_recognised: bool,
}

#[derive(Clone)]
struct Last {
    step: usize,
    stage: Stage,
    status: Status,
    word: String,
}

impl Review {
    pub fn new(system: &'static SystemInfo) -> Review {
        Review {
            system,
            rollout: Rollout::default(),
            told: None,
            never_healthy: None,
            was_healthy: false,
        }
    }

    /// `objection` is a second opinion on a Healthy verdict.
    pub fn step(
        &mut self,
        seen: &Sighting,
        report: &Report,
        objection: Option<String>,
    ) -> Vec<Finding> {
        if seen.has_new_spec {
            self.end_rollout();
        }
        let told = self.told.take();
        let (Some(status), Some(word)) = (report.outcome.status(), report.outcome.word()) else {
            return Vec::new();
        };
        let word = if word.is_empty() { "no status" } else { word };
        let now = Last {
            step: seen.step,
            stage: seen.stage,
            status,
            word: word.into(),
        };
        let own = match self.crash(report) {
            Some(message) => Some((Kind::Crash, message)),
            None if status != Status::Healthy || seen.stage == Stage::Deleted => None,
            None => self.too_early(seen, &now, objection),
        };
        self.told =
            (own.as_ref()).map(|(kind, _)| (*kind, *kind != Kind::Crash && seen.is_unanswered));
        let own = own.filter(|_| self.told != told);
        let mut found = Vec::new();
        if seen.stage != Stage::Deleted {
            found.extend(self.confirmed(seen));
            found.extend(self.mended(&now));
            found.extend(self.flapping(&now));
            self.remember(now);
        }
        found.extend(own.map(|(kind, message)| finding(kind, seen.step, message)));
        found
    }

    /// What only the end of the recording shows.
    pub fn finish(&mut self) -> Option<Finding> {
        let last = self.rollout.last.clone().filter(|last| last.step > 1);
        self.end_rollout();
        let last = last?;
        let is_waiting = !matches!(last.status, Status::Degraded | Status::Suspended);
        let state = match last.stage {
            _ if self.was_healthy || !is_waiting => None,
            Stage::Failed if !self.system.features.is_two_valued => {
                Some(", though the object has failed")
            }
            Stage::Unclear => Some(""),
            _ => None,
        };
        let never = state.map(|state| {
            let (word, healthy, waiter) = (
                &last.word,
                self.system.word_for(Status::Healthy),
                self.waiter(),
            );
            let message = format!(
                "Never {healthy}, and still {word} at the end{state}. {waiter} would keep waiting."
            );
            finding(Kind::NeverHealthy, last.step, message)
        });
        self.never_healthy.take().or(never)
    }

    fn end_rollout(&mut self) {
        self.told.take_if(|(kind, _)| *kind != Kind::Crash);
        let Some(missed) = std::mem::take(&mut self.rollout).missed else {
            return;
        };
        let (healthy, waiter) = (self.system.word_for(Status::Healthy), self.waiter());
        let end = match missed.status {
            Status::Degraded => "would have failed",
            _ => "would never have gone on",
        };
        let message = format!(
            "The rollout has settled, but the check says {} and never {healthy}. {waiter} {end}.",
            missed.word
        );
        self.never_healthy = Some(finding(Kind::NeverHealthy, missed.step, message));
    }

    fn crash(&self, report: &Report) -> Option<String> {
        let error = match &report.outcome {
            Outcome::ScriptError(error) => &error.text,
            _ => &report.errors().next()?.message,
        };
        let error = shortened(error.lines().next().unwrap_or_default(), LONGEST_ERROR);
        let error = error.trim_end_matches('.');
        let effect = match report.outcome {
            Outcome::ScriptError(_) => {
                " A sync would wait here, or end in an error if this is a hook."
            }
            _ => "",
        };
        Some(format!("The check fails: {error}.{effect}"))
    }

    fn too_early(
        &mut self,
        seen: &Sighting,
        now: &Last,
        objection: Option<String>,
    ) -> Option<(Kind, String)> {
        let why = match seen.why.as_str() {
            "" => "before the rollout has settled".into(),
            why => format!("while {why}"),
        };
        let message = format!(
            "{} {why}. {} would have gone on too soon.",
            now.word,
            self.waiter()
        );
        let rollout = &mut self.rollout;
        match seen.stage {
            _ if rollout.has_settled => {}
            Stage::OnTheWay | Stage::Failed => return Some((Kind::EarlyHealthy, message)),
            Stage::Unclear if objection.is_some() => return Some((Kind::EarlyHealthy, message)),
            Stage::Unclear => {
                let suspicion = match seen.is_unanswered {
                    true => &mut rollout.unanswered,
                    false => &mut rollout.unclear,
                };
                suspicion.get_or_insert(finding(Kind::EarlyHealthy, seen.step, message));
            }
            _ => {}
        }
        Some((Kind::SecondOpinion, objection?))
    }

    fn confirmed(&mut self, seen: &Sighting) -> impl Iterator<Item = Finding> + use<> {
        let unanswered = self.rollout.unanswered.take_if(|_| !seen.is_unanswered);
        let unclear = (self.rollout.unclear).take_if(|_| seen.stage == Stage::Settled);
        unanswered.into_iter().chain(unclear)
    }

    fn mended(&mut self, now: &Last) -> Vec<Finding> {
        let (waiter, rollout) = (self.waiter(), &mut self.rollout);
        let was_failing = (rollout.last.as_ref()).is_some_and(|it| it.status == Status::Degraded);
        // More would be flapping, and a stream may have any number.
        let has_room = rollout.failures.len() <= DEPARTURES[1].1;
        if now.status == Status::Degraded && !was_failing && has_room {
            rollout.failures.push((now.step, now.word.clone()));
        }
        let is_well = now.status == Status::Healthy || now.stage == Stage::Settled;
        if !is_well || now.status == Status::Degraded {
            return Vec::new();
        }
        let mended = rollout.failures.drain(..).map(|(step, word)| {
            let message = format!(
                "{word}, but well again at step {} with the same spec. \
                 {waiter} would have failed here, where waiting was enough.",
                now.step
            );
            finding(Kind::TransientFailure, step, message)
        });
        mended.collect()
    }

    fn flapping(&mut self, now: &Last) -> Option<Finding> {
        let (waiter, rollout) = (self.waiter(), &mut self.rollout);
        let last = rollout.last.as_ref().filter(|it| it.status != now.status)?;
        let left = DEPARTURES.iter().position(|it| it.0 == last.status)?;
        rollout.departures[left] += 1;
        if rollout.departures[left] <= DEPARTURES[left].1 || rollout.is_flapping {
            return None;
        }
        rollout.is_flapping = true;
        let message = format!(
            "The verdict has left {} {} times with the same spec. \
             {waiter} would go by whichever it saw first.",
            last.word, rollout.departures[left]
        );
        Some(finding(Kind::Flapping, now.step, message))
    }

    fn remember(&mut self, now: Last) {
        let (rollout, is_healthy) = (&mut self.rollout, now.status == Status::Healthy);
        self.was_healthy |= is_healthy;
        rollout.has_settled |= now.stage == Stage::Settled;
        rollout.was_recognised |= is_healthy && rollout.has_settled;
        if rollout.was_recognised || now.stage != Stage::Settled {
            rollout
                .missed
                .take_if(|_| is_healthy || now.stage == Stage::Failed);
        } else {
            rollout.missed = Some(now.clone());
        }
        rollout.last = Some(now);
    }

    fn waiter(&self) -> &'static str {
        match self.system.features.lookup {
            true => "A sync",
            false => "Whatever waits for it",
        }
    }
}

fn finding(kind: Kind, step: usize, message: String) -> Finding {
    Finding {
        kind,
        step,
        message,
    }
}
