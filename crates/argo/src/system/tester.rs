//! Runs a suite's cases as Argo CD's own test runner does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use healthpad_check::suite::{Caveat, Plan, Tested, Tester};
use healthpad_check::{Coverage, Files};
use healthpad_lua::trace::Trace;
use healthpad_manifest::{Diagnostic, Identity, Resource, TextFile, first_document};

use crate::{Assessment, HealthScript, SCRIPT_FILE, Settings, coverage, deletion, script_for};

/// A fixture's group and kind choose its script among the folders around the suite's.
pub struct TreeTester<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    real_time: i64,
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
            scripts: HashMap::new(),
            traced: plan.counts_coverage.then(Vec::new),
        }
    }

    fn script_for(&self, resource: &Identity) -> PathBuf {
        // A kind of the core group has no folder for its group.
        let levels = if resource.group.is_empty() { 1 } else { 2 };
        let root = self.folder.ancestors().nth(levels);
        root.and_then(|root| script_for(self.files, root, resource))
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

        let run = |open_libs, now| script.run(resource, Settings { open_libs, now });
        let assessment = match &mut self.traced {
            Some(traced) if file == self.folder.join(SCRIPT_FILE) => {
                let open_libs = true;
                let (assessment, trace) = script.run_traced(resource, Settings { open_libs, now });
                traced.push((assessment.clone(), trace));
                assessment
            }
            _ => run(true, now),
        };
        let verdict = assessment.result.as_ref().ok();
        let depends_on_clock = assessment.read_clock
            && now != self.real_time
            && run(true, self.real_time).result.as_ref().ok() != verdict;
        let needs_open_libs = verdict.is_some() && run(false, now).result.is_err();
        let caveats = [
            deletion::pending(resource).map(|_| Caveat::PendingDeletion),
            depends_on_clock.then_some(Caveat::DependsOnClock),
            needs_open_libs.then_some(Caveat::NeedsOpenLibs),
        ];
        Ok(Tested {
            report: super::report(assessment, Resource::bare(resource)),
            check_file: Some(file.to_string_lossy().into()),
            caveats: caveats.into_iter().flatten().collect(),
        })
    }

    fn coverage(&self) -> Option<Coverage> {
        let runs = self.traced.as_ref()?;
        let source = self.files.read(&self.folder.join(SCRIPT_FILE)).ok()?;
        coverage::of(&HealthScript::new(&source).ok()?, runs)
    }
}
