//! `healthpad ID`: what one of the other systems makes of each resource.

mod args;

use std::collections::HashSet;

use healthpad_ide::{Breakdown, Diagnostic, Form, Ide, Outcome, Report, Setup, Status};
use serde_json::{Value, json};

use crate::disk::{read_input, source_of};
use crate::render::{self, block};
use crate::replay::remarks::{opinion_for_people, opinion_for_programs};
use crate::terminal::Terminal;
use crate::{Exit, json, once};
pub use args::Command;

pub fn run(command: &Command, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let check = command.check.as_deref().map(read_input).transpose()?;
    let setup = Setup::bare(command.system, check, command.flags.common.now());
    let explain = command.flags.explain;
    let form = if terminal.is_json {
        Form::Json
    } else {
        Form::Lines
    };
    let files = command.resources.iter().map(|path| read_input(path));
    let mut warned = HashSet::new();
    Ok(terminal.each(files, |file, terminal| {
        let (of_check, verdicts) = Ide::whole().judge(&setup, &file, explain, form)?;
        let input = (command.resources.len() > 1).then(|| file.name());
        let reports = verdicts.map(|judged| match judged.report.outcome {
            Outcome::Refused(cause) => Err(cause),
            _ => Ok((judged.report, judged.once, judged.second_opinion)),
        });
        Ok(
            terminal.each(reports, |(mut report, once, opinion), terminal| {
                // What is amiss in the check itself is in every report. People need it once.
                report.diagnostics.retain(|found| {
                    let is_repeated =
                        !terminal.is_json && !found.is_error() && of_check.contains(found);
                    !is_repeated || warned.insert((found.span(), found.message.clone()))
                });
                let missed = command.missed(&report.outcome);
                terminal.show(
                    || {
                        json::merge([
                            for_programs(&report),
                            once::for_programs(&once),
                            opinion_for_programs(opinion.as_ref()),
                            input.map(|input| json!({ "input": input })).into(),
                        ])
                    },
                    || {
                        for_people(&report, &once::for_people(&once), explain, missed)
                            + &opinion_for_people(opinion.as_ref())
                            + &block("input: ", input.unwrap_or_default())
                    },
                );
                Ok(Exit::failure_if(
                    missed.is_some() || report.errors().next().is_some(),
                ))
            }),
        )
    }))
}

fn for_people(report: &Report, once: &str, explain: bool, missed: Option<&str>) -> String {
    let (outcome, why) = (&report.outcome, report.explanation.as_ref());
    let health = outcome.status().unwrap_or(Status::Unknown);
    let status = render::status_as(health, outcome.word().unwrap_or(health.as_str()));
    let mut text = render::heading(&status, report.subject.as_ref())
        .trim_end()
        .to_owned()
        + "\n";
    if let Some(Breakdown::Lines(lines)) = &report.breakdown {
        text.extend(why.map(|why| block("", &why.sentence)));
        text.extend(lines.iter().map(|(label, line)| block(label, line)));
    } else {
        text += &block("", outcome.message());
        if let Some(why) = why {
            let count = if explain {
                why.reads.len()
            } else {
                why.deciding
            };
            text += &block("why: ", &why.sentence);
            text.extend(why.reads.iter().take(count).map(render::read));
        }
    }
    text += once;
    for found in &report.diagnostics {
        text += &(render::diagnostic(found, source_of(found).text()) + "\n");
    }
    text.extend(missed.map(render::missed));
    text
}

fn for_programs(report: &Report) -> Value {
    let outcome = &report.outcome;
    let (own, trace) = match &report.breakdown {
        Some(Breakdown::Json { own, trace }) => (own.clone(), trace.as_ref()),
        _ => (
            json!({ "status": outcome.word(), "message": outcome.message() }),
            None,
        ),
    };
    let diagnostics = |is_error: bool| {
        let wanted = report
            .diagnostics
            .iter()
            .filter(|found| found.is_error() == is_error);
        Value::from_iter(wanted.map(|found| {
            let said = json!({ "message": found.message, "hint": found.hint });
            json::merge([said, json::place(found)])
        }))
    };
    let shared = json!({
        "health": outcome.status(),
        "why": report.explanation.as_ref().map(|why| &why.sentence),
        "subject": report.subject,
        "errors": diagnostics(true),
        "warnings": diagnostics(false),
    });
    json::merge([
        own,
        shared,
        trace.map(|trace| json!({ "trace": trace })).into(),
    ])
}
