//! Runs a suite's cases as Argo CD's own test runner does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use healthpad_check::suite::{Caveat, Plan, Tested, Tester};
use healthpad_check::{Coverage, Files, Outcome, Release};
use healthpad_lua::trace::Trace;
use healthpad_manifest::{Diagnostic, Identity, Resource, TextFile, first_document};
use serde_json::Value;

use super::configured::Configured;
use super::entry::{EntryScript, key_of};
use crate::{
    Assessment, HealthScript, SCRIPT_FILE, Settings, coverage, deletion, releases, script_for,
};

/// A fixture's group and kind choose its script among the folders around the suite's.
pub struct TreeTester<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    real_time: i64,
    release: Release,
    scripts: HashMap<PathBuf, Result<HealthScript, Diagnostic>>,
    /// The runs of the folder's own script, while coverage is counted.
    traced: Option<Vec<(Assessment, Trace)>>,
}

impl<'a> TreeTester<'a> {
    pub fn new(files: &'a dyn Files, folder: &'a Path, plan: Plan) -> Self {
        TreeTester {
            files,
            folder,
            real_time: plan.now,
            release: releases::or_default(plan.release),
            scripts: HashMap::new(),
            traced: plan.counts_coverage.then(Vec::new),
        }
    }

    fn script_for(&self, resource: &Identity) -> PathBuf {
        // A kind of the core group has no folder for its group.
        let levels = if resource.group.is_empty() { 1 } else { 2 };
        let root = self.folder.ancestors().nth(levels);
        root.and_then(|root| script_for(self.files, root, resource, self.release))
            .unwrap_or_else(|| self.folder.join(SCRIPT_FILE))
    }
}

impl Tester for TreeTester<'_> {
    fn test(&mut self, fixture: &TextFile, now: i64) -> Result<Tested, Diagnostic> {
        let document =
            first_document(fixture.text()).map_err(|error| error.in_file(fixture.name()))?;
        let resource = document.value();
        let file = self.script_for(&Identity::of(resource));
        let compile = |file: &PathBuf| HealthScript::new(&self.files.read(file)?);
        let script = self.scripts.entry(file.clone()).or_insert_with_key(compile);
        let script = script
            .as_ref()
            .map_err(|error| error.clone().in_file(&file))?;

        let is_own = file == self.folder.join(SCRIPT_FILE);
        let traced = self.traced.as_mut().filter(|_| is_own);
        let [closed, open] = [false, true].map(|open| Settings::new(open, now).under(self.release));
        let mut tested = run(script, resource, open, self.real_time, traced);
        if tested.report.outcome.verdict().is_some() && script.run(resource, closed).result.is_err()
        {
            tested.caveats.push(Caveat::NeedsOpenLibs);
        }
        tested.check_file = Some(file.to_string_lossy().into());
        Ok(tested)
    }

    fn coverage(&self) -> Option<Coverage> {
        let runs = self.traced.as_ref()?;
        let source = self.files.read(&self.folder.join(SCRIPT_FILE)).ok()?;
        coverage::of(&HealthScript::new(&source).ok()?, runs)
    }
}

/// A fixture's group and kind choose its script among a configuration's, with its own `useOpenLibs`.
pub struct EntryTester<'a, 'c> {
    check: &'a Configured<'c>,
    real_time: i64,
    /// The first that ran, whose coverage is counted.
    first: Option<Rc<EntryScript>>,
    traced: Option<Vec<(Assessment, Trace)>>,
}

impl<'a, 'c> EntryTester<'a, 'c> {
    pub fn new(check: &'a Configured<'c>, plan: Plan) -> Self {
        EntryTester {
            check,
            real_time: plan.now,
            first: None,
            traced: plan.counts_coverage.then(Vec::new),
        }
    }
}

impl Tester for EntryTester<'_, '_> {
    fn test(&mut self, fixture: &TextFile, now: i64) -> Result<Tested, Diagnostic> {
        let document =
            first_document(fixture.text()).map_err(|error| error.in_file(fixture.name()))?;
        let resource = document.value();
        let entry = match key_of(&self.check.route_of(&Identity::of(resource))) {
            Ok(key) => self.check.script(key)?,
            Err(cause) => return Ok(Tested::unchecked(&cause)),
        };
        let is_first = Rc::ptr_eq(self.first.get_or_insert(entry.clone()), &entry);
        let traced = self.traced.as_mut().filter(|_| is_first);
        let settings = entry.settings(now);
        let mut tested = run(&entry.script, resource, settings, self.real_time, traced);
        if let Outcome::ScriptError(error) = &mut tested.report.outcome {
            entry.places.error(error);
            tested
                .caveats
                .extend(error.needs_open_libs.then_some(Caveat::NeedsOpenLibs));
        }
        let home = &entry.places.script;
        Ok(Tested {
            check_file: Some(home.file_name().into()),
            entry: Some((home.text().into(), entry.open_libs)),
            ..tested
        })
    }

    fn coverage(&self) -> Option<Coverage> {
        let entry = self.first.as_ref()?;
        let mut coverage = coverage::of(&entry.script, self.traced.as_ref()?)?;
        entry.places.coverage(&mut coverage);
        Some(coverage)
    }
}

/// Even on a resource that is being deleted. The run is added to `traced`, if that is given.
fn run(
    script: &HealthScript,
    resource: &Value,
    settings: Settings,
    real_time: i64,
    traced: Option<&mut Vec<(Assessment, Trace)>>,
) -> Tested {
    let assessment = match traced {
        Some(traced) => {
            let (assessment, run) = script.run_traced(resource, settings);
            traced.push((assessment.clone(), run.trace));
            assessment
        }
        None => script.run(resource, settings),
    };
    let at = |now| script.run(resource, Settings { now, ..settings }).result;
    let depends_on_clock = assessment.read_clock
        && settings.now != real_time
        && at(real_time).as_ref().ok() != assessment.result.as_ref().ok();
    let caveats = [
        deletion::pending(resource, settings.release).map(|_| Caveat::PendingDeletion),
        depends_on_clock.then_some(Caveat::DependsOnClock),
    ];
    Tested {
        caveats: caveats.into_iter().flatten().collect(),
        ..Tested::of(super::report(assessment, Resource::bare(resource)))
    }
}
