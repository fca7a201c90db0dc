//! The script of one entry of a configuration, to be run without the rest of the lookup.

use std::sync::Arc;

use healthpad_check::probe::Probe;
use healthpad_check::{Origin, Release, Route};
use healthpad_manifest::{Diagnostic, NO_KIND};
use serde_json::Value;

use super::place::Places;
use crate::config::{Config, Embedded};
use crate::{Assessed, HealthScript, Settings};

pub struct EntryScript {
    pub script: HealthScript,
    pub places: Places,
    pub open_libs: bool,
    release: Release,
}

/// The key of the entry that wins. Fails with the reason if none does.
pub fn key_of(route: &Route) -> Result<&str, Diagnostic> {
    let winner = route.winner();
    let entry = winner.filter(|winner| matches!(winner.origin, Origin::Entry | Origin::Wildcard));
    let cause = || Diagnostic {
        hint: route
            .near_misses
            .first()
            .map(|miss| format!("{} {}", miss.cause.with_file_name(), miss.fix)),
        ..Diagnostic::new(match route.key.as_str() {
            "" => NO_KIND.into(),
            key => format!("The configuration has no check for `{key}`."),
        })
    };
    entry.map(|entry| entry.key.as_str()).ok_or_else(cause)
}

impl EntryScript {
    /// For what [`key_of`] gave. Fails for a script past one of healthpad's own limits.
    pub fn new(config: &Config, key: &str, release: Release) -> Result<EntryScript, Diagnostic> {
        let entry = config.entry(key).expect("a winner has an entry");
        let home = entry.script().expect("a winner has a script");
        EntryScript::at(home, entry.open_libs(), release)
    }

    /// For a script in any file.
    pub fn at(home: &Embedded, open_libs: bool, release: Release) -> Result<Self, Diagnostic> {
        let script = HealthScript::of(home.text(), home.compile());
        let script = script.map_err(|error| home.error_within(error))?;
        Ok(EntryScript {
            places: Places::of(home),
            open_libs,
            script,
            release,
        })
    }

    pub fn settings(&self, now: i64) -> Settings {
        Settings::new(self.open_libs, now).under(self.release)
    }

    /// As the lookup would, had `route` been this resource's.
    pub fn assess(&self, route: Arc<Route>, resource: &Value, now: i64, traced: bool) -> Assessed {
        let (burnt_before, settings) = (self.script.fuel_burnt(), self.settings(now));
        let (assessment, trace) = match traced {
            true => {
                let (assessment, trace) = self.script.trace(resource, settings);
                (assessment, Some(trace))
            }
            false => (self.script.assess(resource, settings), None),
        };
        Assessed {
            route,
            assessment: Some(assessment),
            script: Some(self.places.script.clone()),
            trace,
            reason: None,
            fuel_burnt: self.script.fuel_burnt() - burnt_before,
        }
    }

    pub fn probe(&self, resource: &Value, now: i64) -> Probe {
        let mut probe = super::probe::of(&self.script, resource, self.settings(now));
        let conclusion = &mut probe.conclusion;
        conclusion.file = Some(self.places.script.file_name().into());
        conclusion.line = conclusion.line.map(|line| self.places.line(line));
        self.places
            .reword(&mut conclusion.message, &mut conclusion.note);
        probe
    }
}
