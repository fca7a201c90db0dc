//! The changed parts of two checks that a search has not properly tried.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use similar::DiffTag;

use crate::diff;
use crate::notes::{Goal, Site, Test, Way};
use crate::probe::Stance;
use crate::search::flip::LONGEST_LIST;
use crate::search::survey::Survey;

/// A line of one of the two checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub is_before: bool,
    pub line: u32,
}

/// What the runs of one check have shown, over all the searches of one entry.
#[derive(Default)]
pub struct Seen {
    ways: HashSet<(Site, Way)>,
    /// The places that use a field, each with whether there are only samples for that use.
    uses: HashSet<(Site, bool)>,
    /// Those that do arithmetic with one.
    sums: HashSet<Site>,
}

impl Seen {
    pub fn add(&mut self, survey: &Survey, side: usize) {
        // Where both crash, nothing was compared.
        self.ways.extend(survey.ways(side, |state| {
            (state.probes.iter()).any(|it| it.conclusion.stance != Stance::Crash)
        }));
        let uses = survey
            .kept
            .iter()
            .flat_map(|it| &it.state.probes[side].notes.uses);
        let sums = uses.clone().filter(|used| used.test == Test::Computed);
        self.sums.extend(sums.map(|used| used.site));
        self.uses.extend(uses.map(|used| {
            let is_sampled = matches!(
                used.test,
                Test::Computed | Test::Resembles(_) | Test::Length(LONGEST_LIST..)
            );
            (used.site, is_sampled)
        }));
    }

    /// It never ran, or it never went this way and is no plain test of a field.
    fn has_missed(&self, &Goal { site, way, .. }: &Goal) -> bool {
        let took = |way| self.ways.contains(&(site, way));
        let has_run = [Way::Ran, Way::Held, Way::Failed].into_iter().any(took);
        let is_direct = [false, true]
            .into_iter()
            .any(|it| self.uses.contains(&(site, it)));
        !(took(way) || has_run && is_direct)
    }

    fn has_sampled(&self, &Goal { site, .. }: &Goal) -> bool {
        let mut uses = self.uses.iter();
        uses.any(|&(it, is_sampled)| is_sampled && site.0 <= it.0 && it.1 <= site.1)
    }
}

/// The changed lines that were never run, and those that were tried only with samples.
pub fn doubts(goals: [Vec<Goal>; 2], seen: &[Seen; 2]) -> [Vec<Place>; 2] {
    let [old, new] = goals
        .each_ref()
        .map(|all| Vec::from_iter(all.iter().map(|it| it.text)));
    let (mut unreached, mut sampled) = (Vec::new(), Vec::new());
    let mut edits = diff::edits(&old, &new);
    edits.retain(|edit| edit.tag() != DiffTag::Equal);
    for (side, is_before) in [(1, false), (0, true)] {
        let changed = edits.iter().flat_map(|edit| match is_before {
            true => edit.old_range(),
            false => edit.new_range(),
        });
        for goal in changed.map(|at| &goals[side][at]) {
            let (line, seen) = (goal.line, &seen[side]);
            if seen.has_missed(goal) {
                unreached.push(Place { is_before, line });
            } else if seen.has_sampled(goal) {
                sampled.push(Place { is_before, line });
            }
        }
    }
    // A change to any number may move the point at which a sum decides.
    for sum in seen[1].sums.iter().filter(|_| !edits.is_empty()) {
        let around = goals[1]
            .iter()
            .rfind(|it| it.site.0 <= sum.0 && sum.1 <= it.site.1);
        sampled.extend(around.map(|it| Place {
            is_before: false,
            line: it.line,
        }));
    }
    [unreached, sampled]
}
