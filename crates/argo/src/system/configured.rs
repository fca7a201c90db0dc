//! Resources whose check is left to Argo CD's lookup.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use healthpad_check::notes::Goal;
use healthpad_check::probe::Probe;
use healthpad_check::suite::{Plan, Tester};
use healthpad_check::{
    Change, Check, Cluster, Options, Origin, Outcome, Provenance, Release, Report, Route, Script,
    ScriptError, header,
};
use healthpad_manifest::{Diagnostic, Identity, Location, NO_KIND, Path, Resource, TextFile};
use serde_json::Value;

use super::bare::runs_for;
use super::entry::{EntryScript, key_of};
use super::place::Places;
use super::tester::EntryTester;
use crate::config::{Config, Draft, Embedded};
use crate::{Assessed, Lookup, builtin, explain, incident, rollup};

pub struct Configured<'a> {
    lookup: RefCell<Lookup<'a>>,
    release: Release,
    /// The user's own script, and the key that it stands for.
    own: Option<(TextFile, String)>,
    /// The kind whose entry judges every resource.
    picked: Option<Identity>,
    /// By their keys.
    scripts: RefCell<HashMap<String, Result<Rc<EntryScript>, Diagnostic>>>,
}

impl<'a> Configured<'a> {
    /// As the cluster would be with the user's script saved under its key.
    pub fn new(
        cluster: Cluster<'a>,
        script: Option<TextFile>,
        open_libs: Option<bool>,
        release: Release,
    ) -> Self {
        let mut config = Config::of_files(cluster.configuration);
        let picked = cluster.key.as_deref().filter(|_| script.is_none());
        let picked = picked.map(kind_of);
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
            lookup: RefCell::new(Lookup::new(config, cluster.bundled).under(release)),
            release,
            own,
            picked,
            scripts: RefCell::default(),
        }
    }

    pub(super) fn route_of(&self, subject: &Identity) -> Arc<Route> {
        let kind = self.picked.as_ref().unwrap_or(subject);
        self.lookup.borrow_mut().route(kind)
    }

    /// The script of an entry that has won.
    pub(super) fn script(&self, key: &str) -> Result<Rc<EntryScript>, Diagnostic> {
        let compile =
            || EntryScript::new(&self.lookup.borrow().config, key, self.release).map(Rc::new);
        let mut scripts = self.scripts.borrow_mut();
        scripts.entry(key.into()).or_insert_with(compile).clone()
    }

    fn script_for(&self, resource: &Value) -> Result<Rc<EntryScript>, Diagnostic> {
        self.script(key_of(&self.route_of(&Identity::of(resource)))?)
    }

    fn bundled_script(&self, resource: &Value, now: i64) -> Option<Rc<EntryScript>> {
        let route = self.route_of(&Identity::of(resource));
        let winner = route.winner().filter(|it| it.origin == Origin::Bundled)?;
        let (file, mut scripts) = (winner.file.as_ref()?, self.scripts.borrow_mut());
        if !scripts.contains_key(file) {
            let home = self.lookup.borrow_mut().judge(resource, now, false).ok()?;
            let script = EntryScript::at(&home.script?, winner.open_libs, self.release);
            scripts.insert(file.clone(), script.map(Rc::new));
        }
        scripts[file].clone().ok()
    }

    fn assess(&self, resource: &Value, options: Options) -> Result<Assessed, Diagnostic> {
        let Options { now, explain, .. } = options;
        match &self.picked {
            Some(kind) => {
                Ok(self
                    .script_for(resource)?
                    .assess(self.route_of(kind), resource, now, explain))
            }
            None => self.lookup.borrow_mut().judge(resource, now, explain),
        }
    }

    /// The user's script, if it is the one that wins.
    fn own_winner(&self, route: &Route) -> Option<&TextFile> {
        let (winner, (script, key)) = route.winner().zip(self.own.as_ref())?;
        let is_configured = matches!(winner.origin, Origin::Entry | Origin::Wildcard);
        (is_configured && winner.key == *key).then_some(script)
    }

    /// Also gives where the script failed. The explanation's places are in the file that holds it.
    fn report(&self, assessed: Assessed, subject: Resource) -> (Report, Option<Diagnostic>) {
        let Some(mut assessment) = assessed.assessment else {
            return (unchecked(&assessed.route, subject), None);
        };
        let (script, own) = (assessed.script.as_ref(), self.own_winner(&assessed.route));
        let needs_places =
            own.is_none() && (assessed.trace.is_some() || assessment.result.is_err());
        let places = script.filter(|_| needs_places).map(Places::of);
        if let (Some(places), Err(error)) = (&places, &mut assessment.result) {
            places.reword(&mut error.text, &mut error.hint);
        }
        let failure = script
            .zip(assessment.result.as_ref().err())
            .map(|(script, error)| in_file(script, error));
        let traced = assessed.trace.zip(script).map(|(trace, script)| {
            let file = own.cloned();
            let file = file.unwrap_or_else(|| TextFile::new("", script.text()));
            let line = |line| places.as_ref().map_or(line, |places| places.line(line));
            let mut explanation = explain::of_script(&file, &assessment, &trace, subject, &line);
            places
                .iter()
                .for_each(|places| places.explanation(&mut explanation));
            explanation
        });
        let built_in = || Some(explain::of_built_in(assessed.reason?, &assessment, subject));
        let explanation = traced.or_else(built_in);
        for warning in &mut assessment.warnings {
            match (own, script) {
                (Some(own), _) => warning.file = own.name().into(),
                (_, Some(script)) => *warning = script.error_within(warning.clone()).as_warning(),
                _ => {}
            }
        }
        let report = Report {
            explanation,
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
        let typed = incident::with_its_kind(subject.value);
        let value = typed.as_ref().unwrap_or(subject.value);
        let subject = Resource { value, ..subject };
        let (route, (mut report, failure)) = match self.assess(subject.value, options) {
            Ok(assessed) => (assessed.route.clone(), self.report(assessed, subject)),
            Err(cause) => {
                let report = Report::on(subject, Outcome::Refused(cause.clone()));
                (self.route_of(&subject.identity()), (report, Some(cause)))
            }
        };
        report.provenance = report.subject.is_some().then(|| Provenance {
            is_own: self.own_winner(&route).is_some(),
            left_out: rollup::left_out(
                subject.value,
                report.outcome.status(),
                &route,
                &self.lookup.borrow().config,
                self.release,
            ),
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
        Some(self.route_of(subject))
    }

    fn changes(&self, subject: &Value) -> Vec<&'static Change> {
        match (&self.picked, self.script_for(subject)) {
            (Some(_), Ok(entry)) => entry.script.changes(subject),
            _ => self.lookup.borrow_mut().changes(subject),
        }
    }

    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        let resource = subjects[0].value;
        let script = self.script_for(resource).ok();
        match script.or_else(|| self.bundled_script(resource, now)) {
            Some(script) => script.probe(resource, now),
            None => {
                let report = self.run(subjects, Options::at(now).explained());
                Probe::of(&report, resource, builtin::words_of(resource))
            }
        }
    }

    fn goals(&self, subject: &Value) -> Vec<Goal> {
        let Ok(entry) = self.script_for(subject) else {
            return Vec::new();
        };
        let mut goals = super::goals::of(&entry.script);
        goals
            .iter_mut()
            .for_each(|goal| goal.line = entry.places.line(goal.line));
        goals
    }

    fn subjects(&self) -> Vec<Value> {
        let own = self.own.as_ref().map(|(_, key)| key.clone());
        match own.or(self.picked.as_ref().map(Identity::group_kind)) {
            Some(key) => vec![header(&key)],
            None => self.entries().iter().map(|(key, _)| header(key)).collect(),
        }
    }

    fn script(&self, subject: &Value) -> Option<Script> {
        let entry = self.script_for(subject).ok()?;
        Some(Script {
            text: entry.places.script.text().into(),
            line_in_file: Box::new(move |line| entry.places.line(line)),
        })
    }

    fn entries(&self) -> Vec<(String, String)> {
        let lookup = self.lookup.borrow();
        let entries = lookup.config.entries.iter();
        let entries = entries.filter_map(|entry| {
            let text = format!("{} {}", entry.open_libs(), entry.script()?.text());
            Some((entry.key.clone(), text))
        });
        entries.collect()
    }

    fn entry_for(&self, subject: &Value) -> Result<Option<String>, Diagnostic> {
        let key = key_of(&self.route_of(&Identity::of(subject)))?.to_owned();
        runs_for(subject, self.release).map(|()| Some(key))
    }

    fn tester(&self, plan: Plan) -> Option<Box<dyn Tester + '_>> {
        Some(Box::new(EntryTester::new(self, plan)))
    }
}

/// A kind that has this very key, even if the key is a pattern.
fn kind_of(key: &str) -> Identity {
    let (group, kind) = key.rsplit_once('/').unwrap_or(("", key));
    Identity {
        group: group.into(),
        kind: kind.into(),
        ..Identity::default()
    }
}

/// Says what it means that no check was found.
fn unchecked(route: &Route, subject: Resource) -> Report {
    let (identity, key) = (subject.identity(), &route.key);
    if identity.kind.is_empty() {
        return Report::refused(Diagnostic::new(NO_KIND).at(first_line(subject)));
    }
    let meaning = match route.catalog {
        _ if key == incident::APPLICATION => {
            "Argo CD has no check for an Application, unless argocd-cm adds one.".into()
        }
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
