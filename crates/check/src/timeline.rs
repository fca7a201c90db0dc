//! When the verdict of a check that reads the clock will change.

use healthpad_manifest::Resource;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::budget::{Budget, FULL_RUN, weight};
use crate::{Check, Options, Report, Status, SystemInfo};

const MOST_RUNS: usize = 5_000;
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const HORIZON_YEARS: i64 = 10;
const MAX_TURNS: usize = 3;

/// The statuses that a resource goes through if nothing changes but the time.
///
/// In words it is "Progressing until 12:10:00, then Degraded", in UTC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// In Unix seconds.
    pub now: i64,
    pub status: Status,
    pub turns: Vec<Turn>,
    /// Whether a limit ended the search early, or more turns follow.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The first second with the new status.
    pub at: i64,
    pub status: Status,
}

impl Timeline {
    /// None if the check does not read the clock for this resource.
    ///
    /// It samples the future and then halves the gap, so it can miss a status that comes and goes
    /// between two samples.
    pub fn of(check: &dyn Check, subject: Resource, now: i64) -> Option<Timeline> {
        let first = check.run(&[subject], Options::at(now));
        if !first.read_clock {
            return None;
        }
        let (mut budget, load) = (Budget::new(MOST_RUNS, FULL_RUN), weight(subject.value));
        budget.spend(first.effort + load);
        let status_of = |report: Report| report.outcome.status().unwrap_or(Status::Unknown);
        let mut status_at = |now| {
            let run = || check.run(&[subject], Options::at(now));
            let report = budget.allows_run().then(run)?;
            budget.spend(report.effort + load);
            Some(status_of(report))
        };
        let mut timeline = Timeline {
            now,
            status: status_of(first),
            turns: Vec::new(),
            is_cut: false,
        };
        timeline.is_cut = timeline.find_turns(&mut status_at).is_none();
        Some(timeline)
    }

    /// None if it stopped before the horizon.
    fn find_turns(&mut self, status_at: &mut dyn FnMut(i64) -> Option<Status>) -> Option<()> {
        let (mut known, mut status) = (self.now, self.status);
        for sample in samples(self.now) {
            let sampled = status_at(sample)?;
            while sampled != status {
                if self.turns.len() == MAX_TURNS {
                    return None;
                }
                let mut turn = Turn {
                    at: sample,
                    status: sampled,
                };
                while turn.at - known > 1 {
                    let at = known.midpoint(turn.at);
                    match status_at(at)? {
                        same if same == status => known = at,
                        other => turn = Turn { at, status: other },
                    }
                }
                (known, status) = (turn.at, turn.status);
                self.turns.push(turn);
            }
            known = sample;
        }
        Some(())
    }

    /// With each status in a system's own words.
    pub fn in_words(&self, system: &SystemInfo) -> String {
        let name = |status| match status {
            Status::Empty => "no status",
            _ => system.word_for(status),
        };
        let mut text = name(self.status).to_owned();
        for &turn in &self.turns {
            text += &format!(" until {}, then {}", self.time_of(turn), name(turn.status));
        }
        match (self.turns.len(), self.is_cut) {
            (0, false) => format!("{text} for the next {HORIZON_YEARS} years"),
            (MAX_TURNS, true) => text + ", and so on",
            (_, true) => text + "; too slow to look further ahead",
            (_, false) => text,
        }
    }

    /// The time of day, with its date if that is not today's.
    fn time_of(&self, turn: Turn) -> String {
        let is_today = turn.at.div_euclid(DAY) == self.now.div_euclid(DAY);
        let layout = if is_today {
            "%H:%M:%S"
        } else {
            "%Y-%m-%d %H:%M:%S"
        };
        let time = Timestamp::from_second(turn.at);
        time.map_or(turn.at.to_string(), |time| {
            time.strftime(layout).to_string()
        })
    }
}

/// Every minute for an hour, every quarter for a day, every hour for a week, then ever wider apart.
fn samples(now: i64) -> impl Iterator<Item = i64> {
    let next = |&offset: &i64| {
        Some(match offset {
            ..HOUR => offset + MINUTE,
            HOUR..DAY => offset + 15 * MINUTE,
            _ if offset < 7 * DAY => offset + HOUR,
            _ => offset + offset / 10,
        })
    };
    let horizon = HORIZON_YEARS * 366 * DAY;
    let offsets =
        std::iter::successors(Some(MINUTE), next).take_while(move |&offset| offset < horizon);
    offsets
        .chain([horizon])
        .map(move |offset| now.saturating_add(offset))
}
