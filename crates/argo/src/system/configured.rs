//! Resources whose check is left to Argo CD's lookup.

use std::cell::RefCell;
use std::sync::Arc;

use healthpad_check::{
    Check, Cluster, Options, Origin, Outcome, Provenance, Report, Route, ScriptError, Status,
};
use healthpad_manifest::{Diagnostic, Identity, Location, Path, Resource, TextFile};

use crate::config::{Config, Draft, Embedded};
use crate::{Assessed, Lookup, explain, rollup};

pub struct Configured<'a> {
    lookup: RefCell<Lookup<'a>>,
    /// The user's own script, and the key that it stands for.
    own: Option<(TextFile, String)>,
}

impl<'a> Configured<'a> {
    /// As the cluster would be with the user's script saved under its key.
    pub fn new(cluster: Cluster<'a>, script: Option<TextFile>, open_libs: Option<bool>) -> Self {
        let mut config = Config::of_files(cluster.configuration);
        let own = script.zip(cluster.key);
        if let Some((script, key)) = &own {
            let was_open = || config.entry(key).is_some_and(|entry| entry.open_libs());
            let draft = Draft {
                key: key.clone(),
                script: script.text().into(),
                open_libs: open_libs.unwrap_or_else(was_open),
            };
            config.overlay(script.name(), &draft);
        }
        Configured {
            lookup: RefCell::new(Lookup::new(config, cluster.bundled)),
            own,
        }
    }

    /// The user's script, if it is the one that wins.
    fn own_winner(&self, route: &Route) -> Option<&TextFile> {
        let (winner, (script, key)) = route.winner().zip(self.own.as_ref())?;
        let is_configured = matches!(winner.origin, Origin::Entry | Origin::Wildcard);
        (is_configured && winner.key == *key).then_some(script)
    }

    /// Also gives where the script failed.
    fn report(&self, assessed: Assessed, subject: Resource) -> (Report, Option<Diagnostic>) {
        let Some(assessment) = assessed.assessment else {
            return (unchecked(&assessed.route, subject), None);
        };
        let result = assessment.result.as_ref();
        let status = result.map_or(Status::Unknown, |verdict| verdict.status);
        let script = assessed.script.as_ref();
        let failure = script
            .zip(result.err())
            .map(|(script, error)| in_file(script, error));
        let traced = assessed.trace.zip(script).map(|(trace, script)| {
            let own = self.own_winner(&assessed.route).cloned();
            let file = own.unwrap_or_else(|| TextFile::new("", script.text()));
            explain::of_script(&file, &assessment, &trace, subject)
        });
        let built_in = || Some(explain::of_built_in(assessed.reason?, status, subject));
        let report = Report {
            explanation: traced.or_else(built_in),
            effort: assessed.fuel_burnt,
            ..super::report(assessment, subject)
        };
        (report, failure)
    }
}

impl Check for Configured<'_> {
    fn run(&self, subjects: &[Resource], options: Options) -> Report {
        let Some(&subject) = subjects.first() else {
            return Report::without_subject();
        };
        let mut lookup = self.lookup.borrow_mut();
        let (route, (mut report, failure)) =
            match lookup.judge(subject.value, options.now, options.explain) {
                Ok(assessed) => (assessed.route.clone(), self.report(assessed, subject)),
                Err(cause) => {
                    let report = Report::on(subject, Outcome::Refused(cause.clone()));
                    (lookup.route(&subject.identity()), (report, Some(cause)))
                }
            };
        report.provenance = report.subject.is_some().then(|| Provenance {
            is_own: self.own_winner(&route).is_some(),
            left_out: rollup::left_out(subject.value, report.outcome.status()),
            failure,
            route,
        });
        report
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        let config = &self.lookup.borrow().config;
        let warnings = config.warnings.iter().cloned().map(Diagnostic::as_warning);
        config.faults.iter().cloned().chain(warnings).collect()
    }

    fn route(&self, subject: &Identity) -> Option<Arc<Route>> {
        Some(self.lookup.borrow_mut().route(subject))
    }
}

/// Says what it means that no check was found.
fn unchecked(route: &Route, subject: Resource) -> Report {
    let (identity, key) = (subject.identity(), &route.key);
    if identity.kind.is_empty() {
        let message = "This has no `kind` and `apiVersion` by which Argo CD could find its check.";
        return Report::refused(Diagnostic::new(message).at(first_line(subject)));
    }
    let meaning = match route.catalog {
        true => format!("`{key}` has no health check, so Argo CD shows no health for it."),
        false => format!(
            "No configured or built-in check applies to `{key}`. Argo CD's bundled checks were not consulted."
        ),
    };
    Report {
        subject: Some(identity),
        ..Report::new(Outcome::NoCheck(meaning))
    }
}

fn first_line(subject: Resource) -> Option<Location> {
    let (document, file) = subject.written?;
    let start = document.value_span(&Path::default())?.start;
    Some(Location {
        column: 1,
        ..file.locate(start..start)
    })
}

fn in_file(script: &Embedded, error: &ScriptError) -> Diagnostic {
    let failure = Diagnostic::new(&error.text).at(script.locate_error(error));
    failure.in_file(script.file_name())
}
