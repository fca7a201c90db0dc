//! Adds the fewest cases that cover what a suite misses.

use healthpad_check::probe::Probe;
use healthpad_check::search::{self, Exploration};
use healthpad_check::suite::{Expected, Suite};
use healthpad_check::vocabulary::words;
use healthpad_check::{Check, Options, Progress, subjects};
use healthpad_document::{CaseEdit, Workspace};
use healthpad_manifest::prose::{counted, listed};
use healthpad_manifest::{Diagnostic, Resource, TextFile, resources};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cases::{MOST_CASES, PATIENCE, add_case};
use crate::search::Start;
use crate::{Ide, Question, Schemas, Setup};

/// Of the lines that stay uncovered.
const MOST_NAMED: usize = 10;
/// A case has its own clock if its result would be another after this many seconds.
const TEN_YEARS: i64 = 10 * 365 * 24 * 60 * 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covered {
    pub workspace: Workspace,
    /// The new fixtures, each with what it expects.
    pub added: Vec<(String, Expected)>,
    /// The lines with a statement or a branch that no case reaches even now.
    pub unreached: Vec<u32>,
    pub summary: String,
}

impl Ide {
    /// `folder` holds the suite so far, if there is one. It gets the check too, unless it has one.
    pub fn cover_files(
        self,
        setup: &Setup,
        (files, schemas): (&[TextFile], &Schemas),
        mut folder: Workspace,
    ) -> Result<(Vec<Diagnostic>, Covered), Diagnostic> {
        let setup = &setup.clone().in_suite();
        let recorded = recorded(&folder, setup).into_iter().map(|(file, _)| file);
        let recorded: Vec<_> = recorded
            .filter(|it| resources(it.text()).all(|it| it.is_ok()))
            .collect();
        let files = if files.is_empty() { &recorded } else { files };
        let mut start = self.start(setup, files, schemas)?;
        if let Some(name) = setup.system.check_file()
            && let Some(text) = text_of(setup, &start)
        {
            if folder.has_text(name) && !folder.text(name).trim().lines().eq(text.trim().lines()) {
                let message = "This is another check than the one that the cases would be for.";
                return Err(Diagnostic::new(message).in_file(name));
            }
            folder.set_file(name, text);
        }
        let warnings = std::mem::take(&mut start.warnings);
        Ok((warnings, cover(folder, setup, start, &|_, _| ())?))
    }

    /// The same for the check on show.
    pub fn cover(self, question: &Question, progress: Progress) -> Result<Covered, Diagnostic> {
        let mut question = question.clone();
        let workspace = question.workspace.clone();
        (
            question.workspace.settings.open_libs,
            question.workspace.settings.now,
        ) = (true, None);
        let start = question.bare().zip(self.start_on_show(&question));
        let (setup, start) = start.ok_or_else(|| Diagnostic::new("The check cannot be read."))?;
        cover(workspace, &setup, start, progress)
    }
}

/// The check as a file of its own, if it is one or is a script in a configuration.
fn text_of(setup: &Setup, start: &Start) -> Option<String> {
    let own = setup.check.as_ref().map(|check| check.text().into());
    own.or_else(|| {
        let key = start.check.entry_for(&start.inputs[0].resource).ok()??;
        let config = healthpad_argo::config::Config::of_files(&setup.configuration);
        Some(config.entry(&key)?.script()?.text().into())
    })
}

/// The fixtures of the cases that expect something, each with its clock.
fn recorded(workspace: &Workspace, setup: &Setup) -> Vec<(TextFile, i64)> {
    let suite = Suite::parse_draft(&workspace.text(setup.system.suite_file)).unwrap_or_default();
    let cases = workspace.all_cases(suite.cases).into_iter();
    let cases = cases.filter(|(id, case)| case.is_recorded && workspace.has_text(&id.file));
    let with_clock =
        cases.map(|(id, case)| (workspace.text_file(&id.file), case.now.unwrap_or(setup.now)));
    with_clock.collect()
}

fn runs_so_far(workspace: &Workspace, setup: &Setup, check: &dyn Check) -> Vec<Probe> {
    let (mut runs, mut stopped) = (Vec::new(), 0);
    for (file, now) in recorded(workspace, setup) {
        let first = subjects::of(setup.system, check, &file)
            .next()
            .unwrap_or_default();
        let subjects = subjects::written(&first, &file).unwrap_or_default();
        if !subjects.is_empty() && stopped < PATIENCE {
            let probe = check.probe(&subjects, now);
            stopped += usize::from(probe.is_partial);
            runs.push(probe);
        }
    }
    runs
}

fn cover(
    before: Workspace,
    setup: &Setup,
    Start {
        check, inputs, now, ..
    }: Start,
    progress: Progress,
) -> Result<Covered, Diagnostic> {
    let so_far = runs_so_far(&before, setup, &*check);
    let found = search::cover(&*check, &inputs, (&so_far, now), progress);
    let (input, mut workspace) = (&inputs[0], before.clone());
    let (mut expectations, mut clocks) = (Vec::new(), Vec::new());
    for example in found.examples.iter().take(MOST_CASES) {
        let all = [&example.resource]
            .into_iter()
            .chain(input.others.iter().map(|it| &**it));
        let subjects: Vec<_> = all.map(Resource::bare).collect();
        let at = |now| {
            check
                .run(&subjects, Options::at(now))
                .outcome
                .verdict()
                .map(Expected::from)
        };
        let Some(expected) = at(now) else { continue };
        let (name, text) = (
            name(&expected, &example.resource),
            input.yaml_with(&example.resource),
        );
        let id = add_case(&mut workspace, &name, text);
        let lasts = at(now + TEN_YEARS).as_ref() == Some(&expected);
        clocks.extend((!lasts).then(|| CaseEdit::SetClock(id.clone(), Some(now))));
        expectations.push((id, expected));
    }
    if expectations.is_empty() && so_far.is_empty() {
        let cause = input
            .probe(&*check, &input.resource, now)
            .conclusion
            .message;
        let message = "The check gives no verdict on any resource that was tried.";
        let file = setup.check.clone().unwrap_or_default();
        return Err(file.error(None, message).with_hint(cause));
    }
    let added: Vec<_> = expectations
        .iter()
        .map(|(id, it)| (id.file.clone(), it.clone()))
        .collect();
    let record = (!added.is_empty()).then_some(CaseEdit::Expect(expectations));
    for edit in record.iter().chain(&clocks) {
        workspace = workspace
            .with_edit(setup.system.suite_file, edit)
            .map_err(Diagnostic::new)?;
    }
    if before.has_text(before.shown_resource()) {
        workspace.show_resource(before.shown_resource(), before.settings.item);
    }
    Ok(Covered {
        summary: summary(added.len(), &found),
        unreached: found.unreached_lines(),
        workspace,
        added,
    })
}

/// Such as `degraded-ready-false`.
fn name(expected: &Expected, resource: &Value) -> String {
    let mut header = resource.clone();
    if let Value::Object(fields) = &mut header {
        fields.retain(|key, _| ["apiVersion", "kind", "metadata"].contains(&key.as_str()));
    }
    if let Some(Value::Object(fields)) = header.get_mut("metadata") {
        fields.retain(|key, _| ["name", "namespace", "generation"].contains(&key.as_str()));
    }
    let status = words(&expected.status).join("-");
    let reason = search::name(&header, resource);
    match reason.starts_with(&status) {
        true => reason,
        false => format!("{status}-{reason}"),
    }
}

fn summary(added: usize, found: &Exploration) -> String {
    let (lines, extent) = (found.unreached_lines(), found.extent);
    let mut summary = match added {
        0 if lines.is_empty() => "The cases cover the check already.".into(),
        0 => "No case was added.".into(),
        _ => format!(
            "Added {}. Read them: they record what the check does now, right or wrong.",
            counted(added, "case")
        ),
    };
    if let more @ 1.. = found.examples.len().saturating_sub(MOST_CASES) {
        summary += &format!(" {more} more are over the limit for one go.");
    }
    if !lines.is_empty() {
        let mut names: Vec<_> = lines.iter().take(MOST_NAMED).map(u32::to_string).collect();
        names.extend((lines.len() > MOST_NAMED).then(|| "others".into()));
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let cause = match (extent.is_exhausted, extent.bounds.items) {
            (false, _) => "The search ended unfinished, without a way".into(),
            (true, None) => "The search found no way".into(),
            (true, Some(items)) => format!("With lists of up to {items}, the search found no way"),
        };
        summary += &format!(" {cause} to cover all of {noun} {}.", listed(names));
    }
    summary
}
