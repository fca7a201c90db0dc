//! The cases of a `health.lua`.

use std::collections::HashMap;
use std::path::Path;

use healthpad_argo::{Expected, Files, Lookup, Runner, open_libs_warning};
use healthpad_manifest::{Error, first_document};

use super::{Cases, Judgement, aside, file_of};
use crate::Workspace;

/// After this many, the rest would only keep the user waiting, a second or more each.
const MOST_TIMEOUTS: usize = 2;

impl Cases {
    /// Runs as `healthpad test` does: with the libraries open, and at `now` unless a case has a clock.
    pub fn of_lua(workspace: &Workspace, now: i64) -> Cases {
        let script = Script(workspace);
        let mut runner = Runner::new(&script, Path::new(""), now);
        runner.count_coverage();
        let key = workspace
            .config_file()
            .and(workspace.settings.entry.clone());
        let config = workspace.config_with_script(key.clone());
        let mut lookup = Lookup::new(&config, None);
        let (mut asides, mut crashes, mut timeouts) = (HashMap::new(), 0, 0);
        let mut cases = Cases::run(workspace, Workspace::SUITE, |case, text| {
            let file = file_of(case);
            if let Some(reason) = aside::reason(workspace, &file, key.as_deref(), &mut lookup) {
                asides.insert(file.clone(), reason);
                // One that is recorded still runs, since `healthpad test` would run it.
                if !case.is_recorded || !workspace.has_script() {
                    return Err(reason.into()).into();
                }
            }
            if timeouts == MOST_TIMEOUTS {
                return Err("Not run, because the cases before it ran out of time.".into()).into();
            }
            let resource = match first_document(text) {
                Ok(resource) => resource,
                Err(error) => {
                    if workspace.first_resource(&file).is_ok() {
                        asides.insert(file, aside::WRAPPED);
                    }
                    return Err(error.to_string()).into();
                }
            };
            let judged = match runner.run_on(case, resource.value()) {
                Ok(judged) => judged,
                Err(unreadable) => return Err(unreadable.error.to_string()).into(),
            };
            crashes += usize::from(case.is_recorded && judged.needs_open_libs);
            let result = judged.assessment.result.as_ref();
            timeouts +=
                usize::from(result.is_err_and(|error| error.text.ends_with("deadline exceeded")));
            let result = result
                .map(Expected::from)
                .map_err(|error| error.text.clone());
            Judgement {
                read_clock: judged.assessment.read_clock,
                caveats: judged
                    .caveats()
                    .map(|caveat| format!("This case {caveat}"))
                    .collect(),
                ..result.into()
            }
        });
        cases.warnings.extend(open_libs_warning(crashes));
        for case in &mut cases.list {
            case.aside = asides.get(&case.id.file).map(|&reason| reason.into());
        }
        let is_tested = cases.list.iter().any(|case| case.aside.is_none());
        cases.coverage = runner.coverage().filter(|_| is_tested);
        cases
    }
}

/// A workspace has one script, which judges resources of every kind.
struct Script<'a>(&'a Workspace);

impl Files for Script<'_> {
    fn read(&self, _: &Path) -> Result<String, Error> {
        Ok(self.0.text(Workspace::SCRIPT).into_owned())
    }

    fn list(&self, _: &Path) -> Vec<String> {
        Vec::new()
    }
}
