//! Many resources at a glance: worst first, with the health of the application that they make up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use healthpad_manifest::Location;
use healthpad_manifest::prose::{counted, shortened};
use serde::{Deserialize, Serialize};

use crate::{Candidate, LeftOut, Outcome, Report, Source, Status};

/// How much of a message a row keeps, in characters.
const LONGEST_MESSAGE: usize = 300;
/// How many of the resources that decide are named in a sentence.
const NAMED: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// What cannot be read comes first, then the worst status, and last what has no health.
    pub rows: Vec<Row>,
    /// The application's health.
    pub status: Status,
    /// How many resources have no check but may have a bundled one, and would then count.
    pub unconsulted: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The resource's position in the text, from 0.
    pub item: usize,
    pub line: u32,
    pub offset: usize,
    /// Such as `apps/Deployment shop/web`. Empty if the document is broken.
    pub subject: String,
    pub health: Health,
    own_word: Option<String>,
    /// On one line, and cut short.
    pub message: String,
    /// Where the check comes from, in a few words.
    pub source: String,
    pub left_out: Option<LeftOut>,
    /// Such as `2` or `PreSync -1`. Empty unless the resources have sync waves.
    pub wave: String,
    /// Whether an entry came close, or Argo CD picks among several at random.
    pub is_suspect: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    Unreadable,
    Is(Status),
    None,
    /// No check was found, but the bundled ones were not consulted.
    NotConsulted,
}

impl Row {
    /// `start` is where the resource, or what is wrong with it, starts in its file.
    pub fn of(item: usize, start: &Location, report: &Report) -> Row {
        let is_judged = !matches!(report.outcome, Outcome::Refused(_));
        let provenance = report.provenance.as_ref().filter(|_| is_judged);
        let route = provenance.map(|provenance| &*provenance.route);
        let failed_at = provenance.and_then(|provenance| provenance.failure.as_ref()?.line());
        let source = route.and_then(|route| route.winner()).map(|winner| {
            let line = winner.line.and(failed_at).or(winner.line);
            Candidate {
                line,
                ..winner.clone()
            }
            .label()
        });
        let verdict = report.outcome.verdict();
        let health = Health::of(report);
        Row {
            item,
            line: start.line,
            offset: start.span.start,
            subject: cell(&report.subject.clone().unwrap_or_default().to_string()),
            health,
            own_word: verdict.and_then(|verdict| verdict.own_word.clone()),
            message: match report.outcome {
                Outcome::NoCheck(_) => String::new(),
                _ => cell(report.outcome.message()),
            },
            source: match verdict.map(|verdict| verdict.source) {
                Some(Source::PendingDeletion) => "being deleted".into(),
                _ => source.unwrap_or_default(),
            },
            left_out: provenance.and_then(|provenance| provenance.left_out),
            wave: String::new(),
            is_suspect: route.is_some_and(|route| {
                route.near_misses.iter().any(|miss| miss.is_serious) || route.overlap.is_some()
            }),
        }
    }

    /// The health in the system's own words.
    pub fn label(&self) -> &str {
        self.own_word.as_deref().unwrap_or(self.health.label())
    }

    /// The status with which it counts in the application's health.
    fn counts_as(&self) -> Option<Status> {
        match (self.health, self.left_out) {
            (Health::Is(status), None) => Some(status),
            _ => None,
        }
    }
}

impl Health {
    pub fn of(report: &Report) -> Health {
        let provenance = report.provenance.as_ref();
        match (&report.outcome, report.outcome.status()) {
            (_, Some(status)) => Health::Is(status),
            (Outcome::Refused(_), _) => Health::Unreadable,
            _ if provenance.is_some_and(|found| found.route.catalog) => Health::None,
            _ => Health::NotConsulted,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Health::Unreadable => "Unreadable",
            Health::Is(Status::Empty) => "Empty status",
            Health::Is(status) => status.as_str(),
            Health::None => "No health",
            Health::NotConsulted => "No check found",
        }
    }
}

impl Table {
    pub fn of(mut rows: Vec<Row>) -> Table {
        rows.sort_by_key(|row| {
            let rank = match row.health {
                Health::Unreadable => (2, 0),
                Health::Is(status) => (1, status.severity()),
                Health::None | Health::NotConsulted => (0, usize::from(row.is_suspect)),
            };
            (Reverse(rank), row.left_out.is_some())
        });
        let is_open = |row: &&Row| {
            row.health == Health::NotConsulted && row.left_out == Some(LeftOut::NoHealth)
        };
        Table {
            status: Status::worst(rows.iter().filter_map(Row::counts_as)),
            unconsulted: rows.iter().filter(is_open).count(),
            rows,
        }
    }

    pub fn has_waves(&self) -> bool {
        self.rows.iter().any(|row| !row.wave.is_empty())
    }

    /// False for a mere list of Applications, which "Healthy" would wrongly seem to sum up.
    pub fn has_roll_up(&self) -> bool {
        let is_application = |row: &Row| row.subject.starts_with("argoproj.io/Application ");
        let is_unchecked = |row: &Row| row.counts_as().is_none();
        self.has_waves()
            || !(self.rows.iter().all(is_application) && self.rows.iter().any(is_unchecked))
    }

    /// What follows the application's health, since a resource that was not judged may lower it.
    pub fn reservation(&self) -> &'static str {
        let is_open =
            self.unconsulted > 0 || self.rows.iter().any(|row| row.health == Health::Unreadable);
        if is_open && self.status == Status::Healthy {
            ", or worse"
        } else {
            ""
        }
    }

    /// Whether a row is among those that keep the application from being Healthy.
    pub fn is_decided_by(&self, row: &Row) -> bool {
        self.status != Status::Healthy && row.counts_as() == Some(self.status)
    }

    /// What decides the application's health, and what has no say in it.
    pub fn summary(&self) -> Vec<String> {
        let deciding: Vec<_> = self
            .rows
            .iter()
            .filter(|row| self.is_decided_by(row))
            .collect();
        let names: Vec<_> = deciding
            .iter()
            .take(NAMED)
            .map(|row| row.subject.as_str())
            .collect();
        let with_a_say = self.rows.iter().filter_map(Row::counts_as).count();
        let mut sentences = vec![match deciding.len() {
            0 if with_a_say == 0 => "No resource counts towards it.".into(),
            0 => format!(
                "That is the worst of {} with a say.",
                counted(with_a_say, "resource")
            ),
            1..=NAMED => format!("Decided by {}.", names.join(", ")),
            all => format!("Decided by {} and {} more.", names.join(", "), all - NAMED),
        }];
        let mut reasons = BTreeMap::<_, usize>::new();
        for reason in self.rows.iter().filter_map(|row| row.left_out) {
            *reasons.entry(reason).or_default() += 1;
        }
        if self.unconsulted > 0 {
            reasons.remove(&LeftOut::NoHealth);
        }
        let reasons: Vec<_> = reasons
            .iter()
            .map(|(reason, count)| format!("{} ({count})", reason.label()))
            .collect();
        sentences
            .extend((!reasons.is_empty()).then(|| format!("Left out: {}.", reasons.join(", "))));
        let unreadable = self
            .rows
            .iter()
            .filter(|row| row.health == Health::Unreadable)
            .count();
        sentences.extend(
            (unreadable > 0)
                .then(|| format!("{} could not be judged.", counted(unreadable, "document"))),
        );
        sentences.extend((self.unconsulted > 0).then(|| {
            let resources = counted(self.unconsulted, "resource");
            format!("No check was found for {resources}, but bundled checks were not consulted.")
        }));
        sentences
    }
}

/// On one line, and cut short.
pub fn cell(text: &str) -> String {
    shortened(text, LONGEST_MESSAGE).replace(['\n', '\r', '\t'], " ")
}
