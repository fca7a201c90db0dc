//! Running `health_test.yaml` as Argo CD's own runner does.

use std::path::Path;

use healthpad_argo::system::SYSTEM;
use healthpad_check::Files;
use healthpad_check::suite::{CaseRun, Caveat, Plan, Suite, SuiteRun};
use healthpad_manifest::Diagnostic;

struct Tree<'a>(&'a [(&'a str, &'a str)]);

impl Files for Tree<'_> {
    fn read(&self, file: &Path) -> Result<String, Diagnostic> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == file);
        Ok(found.ok_or_else(|| Diagnostic::new("missing"))?.1.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let below = self
            .0
            .iter()
            .filter_map(|(name, _)| Path::new(name).strip_prefix(folder).ok());
        below
            .filter_map(|path| Some(path.iter().next()?.to_str()?.into()))
            .collect()
    }
}

/// Runs one case in `a.io/A` on `fixture.yaml`, which expects Healthy and no message.
fn run(fixture: &str, scripts: &[(&str, &str)], more: &str) -> CaseRun {
    let suite = format!(
        "tests: [{{inputPath: ./x/../fixture.yaml, healthStatus: {{status: Healthy}}, {more}}}]"
    );
    let files = [&[("a.io/A/fixture.yaml", fixture)], scripts].concat();
    let cases = Suite::parse(&suite).unwrap().cases;
    let plan = Plan {
        now: 1_000,
        ..Plan::default()
    };
    let run = SuiteRun::of(&SYSTEM, &Tree(&files), Path::new("a.io/A"), cases, plan);
    run.unwrap().cases.remove(0)
}

fn run_script(script: &str, more: &str) -> CaseRun {
    run("kind: A", &[("a.io/A/health.lua", script)], more)
}

fn has(run: &CaseRun, caveat: Caveat) -> bool {
    run.result.as_ref().unwrap().has(caveat)
}

#[test]
fn both_status_and_message_must_be_equal() {
    assert!(run_script("return {status = 'Healthy'}", "").passed());
    assert!(!run_script("return {status = 'Healthy', message = ' '}", "").passed());
    assert!(!run_script("return {status = 'Degraded'}", "").passed());
    let crashed = run_script("error()", "");
    assert!(crashed.result.is_ok() && !crashed.passed());
}

#[test]
fn the_fixtures_kind_picks_the_script() {
    let scripts = ["a.io/A", "b.io/B", "_.io/B", "_.io/_", "c.io/_"]
        .map(|folder| format!("{folder}/health.lua"));
    let scripts = scripts.each_ref().map(|name| (name.as_str(), "return {}"));
    for (group, kind, folder) in [
        ("b.io", "B", "b.io/B"),
        ("c.io", "B", "_.io/B"),
        ("c.io", "C", "_.io/_"),
        ("c.org", "B", "a.io/A"),
    ] {
        let fixture = format!("apiVersion: {group}/v1\nkind: {kind}\n---\nnot: [read");
        assert_eq!(
            Path::new(
                &run(&fixture, &scripts, "")
                    .result
                    .unwrap()
                    .check_file
                    .unwrap()
            ),
            Path::new(folder).join("health.lua")
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    assert_eq!(
        run("a: [", &[], "").result.unwrap_err().file,
        "a.io/A/fixture.yaml"
    );
    assert_eq!(
        run("a: 1", &[], "").result.unwrap_err().file,
        "a.io/A/health.lua"
    );
}

#[test]
fn a_resource_that_is_being_deleted_is_still_run() {
    let fixture = "metadata: {deletionTimestamp: '2026-01-15T12:00:00Z'}";
    let judged = run(
        fixture,
        &[("a.io/A/health.lua", "return {status = 'Healthy'}")],
        "",
    );
    assert!(judged.passed() && has(&judged, Caveat::PendingDeletion));
}

#[test]
fn a_pass_that_needs_open_libraries_is_flagged() {
    let judged = run_script("return {status = string.sub('Healthy', 1)}", "");
    assert!(judged.passed() && has(&judged, Caveat::NeedsOpenLibs));
    assert!(!has(
        &run_script("return {status = 'Healthy'}", ""),
        Caveat::NeedsOpenLibs
    ));
}

#[test]
fn a_cases_clock_is_flagged_only_if_the_real_time_gives_another_result() {
    for (deadline, is_flagged) in [(500, true), (5_000, false)] {
        let script =
            format!("return {{status = os.time() < {deadline} and 'Healthy' or 'Degraded'}}");
        let judged = run_script(&script, "now: '1970-01-01T00:00:01Z'");
        assert_eq!(
            (judged.passed(), has(&judged, Caveat::DependsOnClock)),
            (true, is_flagged)
        );
    }
}
