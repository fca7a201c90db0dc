//! `healthpad eval`: the health of each resource in some files, by one script or by the whole lookup.

mod explain;
mod incident;
mod releases;
mod route;
mod source;
mod table;

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use healthpad_ide::table::{Health, Table};
use healthpad_ide::{
    Diagnostic, Form, Given, Ide, Judged, Origin, Outcome, Report, Scope, Setup, Status, TextFile,
    systems,
};
use serde_json::{Value, json};

use crate::args::Common;
use crate::disk::read_input;
use crate::inputs::{Lookup, MOST_DIAGNOSTICS, read_each, warn};
use crate::release;
use crate::render::{self, block};
use crate::replay::remarks::{Remarks, opinion_for_people, opinion_for_programs};
use crate::terminal::Terminal;
use crate::{Exit, catalog, json, once};

pub const EXAMPLES: &str = "Examples:
  healthpad eval widget.yaml --script health.lua --explain
  healthpad eval widget.yaml --config values.yaml --argocd 3.4
  kubectl get all -o yaml | healthpad eval -";

#[derive(clap::Args)]
pub struct Args {
    /// YAML or JSON files, or - for standard input
    #[arg(value_name = "RESOURCE", required = true)]
    resources: Vec<PathBuf>,
    /// The health.lua to run, or a configuration [default: the check that Argo CD's lookup finds]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    lookup: Lookup,
    /// Open Lua's string, math and os libraries, as useOpenLibs does
    #[arg(long, requires = "script")]
    open_libs: bool,
    /// Say why: the line that decided, the value of each condition, the fields read
    #[arg(long)]
    explain: bool,
    /// Exit with 1 unless every resource has this status
    #[arg(long, value_name = "STATUS", value_parser = status(), ignore_case = true)]
    expect: Option<Status>,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

fn status() -> impl TypedValueParser<Value = Status> {
    PossibleValuesParser::new(Status::VALID.map(Status::as_str)).try_map(|name| {
        let same = |status: &Status| status.as_str().eq_ignore_ascii_case(&name);
        Status::VALID.into_iter().find(same).ok_or("not a status")
    })
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let ide = Ide::whole();
    let setup = ide.setup(Given {
        system: Some(systems::default()),
        check: args.script.as_deref().map(read_input).transpose()?,
        open_libs: args.open_libs,
        now: args.common.now(),
        ..args.lookup.given(&args.release)?
    })?;
    let setup = release::with_others(args.release.with_cached(setup)?);
    let help = args.release.help(&setup);
    let is_bare = setup.scope == Scope::Everything;
    let (files, unread) = read_each(&args.resources, terminal);
    let (diagnostics, verdicts) = ide.judge_files(&setup, &files, args.explain, Form::Lines)?;
    let (errors, mut warnings): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().partition(|it| it.is_error());
    let most_errors = if terminal.is_json {
        1
    } else {
        MOST_DIAGNOSTICS
    };
    let errors = errors.iter().take(most_errors);
    if let Some(exit) = errors.map(|error| terminal.refuse(error)).max() {
        return Ok(exit);
    }

    let (incident, verdicts) = healthpad_ide::incident::among(&setup, &files, verdicts);
    let incident_keys = incident::for_programs(&incident);
    let mut verdicts = verdicts.peekable();
    let first = verdicts.next();
    let is_table = !is_bare && !terminal.is_json && verdicts.peek().is_some();
    let (mut rows, mut notes, mut kinds) = (Vec::new(), String::new(), HashSet::new());
    let verdicts = first.into_iter().chain(verdicts).map(Ok);
    let mut remarks = Remarks::default();
    let exit = terminal.each(verdicts, |mut judged, terminal| {
        remarks.hear(&judged, is_table && !args.explain);
        let input = (args.resources.len() > 1).then(|| judged.file.name().to_owned());
        rows.extend(is_table.then(|| table::row(&judged, input.as_deref())));
        if let Outcome::Refused(cause) = judged.report.outcome {
            return Err(cause);
        }
        let script = script_file(&mut judged.report, &setup, args);
        let Report {
            outcome,
            provenance,
            ..
        } = &judged.report;
        // A near miss says the same beside the verdict.
        if !terminal.is_json {
            let misses = provenance.iter().flat_map(|found| &found.route.near_misses);
            let told: Vec<_> = misses
                .filter(|miss| miss.is_serious)
                .map(|miss| &miss.cause)
                .collect();
            warnings.retain(|it| {
                !told
                    .iter()
                    .any(|cause| (&cause.file, cause.line()) == (&it.file, it.line()))
            });
        }
        for found in &judged.report.diagnostics {
            if is_table && !args.explain && !warnings.contains(found) {
                warnings.push(found.clone());
            }
        }
        let missed = args
            .expect
            .filter(|&status| outcome.status() != Some(status));
        let is_unconsulted = Health::of(&judged.report) == Health::NotConsulted
            && !incident::is_application(&judged.report);
        let help = help.as_deref().filter(|_| is_unconsulted);
        // What a lone Application records is told below, and is its answer.
        let is_told =
            incident::is_application(&judged.report) && outcome.status().is_none() && !is_table;
        if is_told
            && !terminal.is_json
            && missed.is_none()
            && provenance
                .as_ref()
                .is_some_and(|it| it.route.near_misses.is_empty())
        {
            return Ok(Exit::Success);
        }
        if !is_table || args.explain {
            terminal.show(
                || {
                    json::merge([
                        for_programs(&judged, script.as_ref(), input.as_deref(), help),
                        releases::for_programs(setup.release, &judged.elsewhere),
                        incident_keys(judged.item),
                    ])
                },
                || for_people(&judged, script.as_ref(), input.as_deref(), missed, help),
            );
        } else if let Some(found) = provenance
            .as_ref()
            .filter(|it| kinds.insert(it.route.key.clone()))
        {
            notes += &route::warnings(&found.route, false);
        }
        if is_table && !args.explain {
            notes += &once::below_table(&judged);
            notes += &releases::for_table(&judged);
        }
        let is_error = matches!(outcome, Outcome::ScriptError(_));
        Ok(Exit::failure_if(is_error || missed.is_some()))
    });
    if is_table {
        incident.place(&mut rows);
        let table = table::for_people(&Table::of(rows), args.expect, help.as_deref());
        terminal.print((table + &notes).trim_end());
    }
    incident::print(&incident, terminal);
    remarks.print(terminal);
    warn(&warnings, terminal);
    Ok(exit.max(unread))
}

/// The file that holds the script, under the name by which the user would look for it. Moves a
/// script's error to its place there.
fn script_file(report: &mut Report, setup: &Setup, args: &Args) -> Option<TextFile> {
    let Some(provenance) = report.provenance.as_ref().filter(|found| !found.is_own) else {
        return setup.check.clone();
    };
    let name = match (&mut report.outcome, &provenance.failure) {
        (Outcome::ScriptError(error), Some(failure)) => {
            (error.line, error.span) = (failure.line(), failure.span());
            // For a script within a configuration, `useOpenLibs` is set there.
            error.needs_open_libs &= failure.file.ends_with(".lua");
            &failure.file
        }
        _ => &report.explanation.as_ref()?.file,
    };
    let file = setup.text_of(Some(name).filter(|name| !name.is_empty())?)?;
    let catalog = args.release.origin(args.lookup.catalog.as_deref());
    Some(match (&catalog, provenance.route.winner()?.origin) {
        (Some(catalog), Origin::Bundled) => {
            TextFile::new(catalog::name_of(catalog, file.name().as_ref()), file.text())
        }
        _ => file,
    })
}

/// `input` is the resource's file, if several were given.
fn for_programs(
    Judged {
        report,
        timeline,
        once,
        second_opinion,
        ..
    }: &Judged,
    script: Option<&TextFile>,
    input: Option<&str>,
    help: Option<&str>,
) -> Value {
    let run = report.outcome.status().map(|_| {
        json!({ "notice": report.notice, "output": report.output, "readClock": report.read_clock })
    });
    let provenance = report.provenance.as_ref();
    let failed_at = provenance.and_then(|found| found.failure.as_ref()?.line());
    json::merge([
        json::outcome(&report.outcome),
        json!({ "subject": report.subject }),
        input.map(|input| json!({ "input": input })).into(),
        help.map(|help| json!({ "help": help })).into(),
        run.into(),
        (!report.diagnostics.is_empty())
            .then(|| json!({ "warnings": explain::warnings_for_programs(&report.diagnostics) }))
            .into(),
        opinion_for_programs(second_opinion.as_ref()),
        report
            .explanation
            .as_ref()
            .map(explain::for_programs)
            .into(),
        script
            .zip(report.explanation.as_ref())
            .map(|(file, why)| source::for_programs(file, why))
            .into(),
        failed_at
            .map(|_| json!({ "file": script.map(TextFile::name) }))
            .into(),
        once::for_programs(once),
        provenance.map(route::for_programs).into(),
        timeline.as_ref().map(explain::timeline_for_programs).into(),
    ])
}

/// An error without a `script` is a built-in check's, and is about the resource's file.
fn for_people(
    Judged {
        file,
        report,
        timeline,
        elsewhere,
        once,
        second_opinion,
        ..
    }: &Judged,
    script: Option<&TextFile>,
    input: Option<&str>,
    missed: Option<Status>,
    help: Option<&str>,
) -> String {
    let health = Health::of(report);
    let mut text = render::heading(&table::health(health), report.subject.as_ref()) + "\n";
    text += &match (&report.outcome, script) {
        (Outcome::ScriptError(error), Some(file)) => {
            render::script_error(error, file.name(), file.text())
        }
        (Outcome::ScriptError(error), None) => render::script_error(error, file.name(), ""),
        (outcome, _) => block("", outcome.message()),
    };
    text += &once::for_people(once);
    text += &block("input: ", input.unwrap_or_default());
    text += &block("help: ", help.unwrap_or_default());
    let note = report.outcome.verdict().and_then(|it| it.note.as_ref());
    text.extend(
        note.into_iter()
            .chain(&report.notice)
            .map(|note| block("note: ", note)),
    );
    text += &match &report.explanation {
        Some(why) => explain::for_people(why, script),
        None => explain::warnings_for_people(&report.diagnostics),
    };
    text += &opinion_for_people(second_opinion.as_ref());
    text += &block("print: ", &report.output);
    text.extend(
        report
            .provenance
            .as_ref()
            .map(|found| route::for_people(&found.route)),
    );
    text += &releases::for_people(elsewhere);
    text.extend(missed.map(render::missed));
    text.extend(timeline.as_ref().map(explain::timeline_for_people));
    text
}
