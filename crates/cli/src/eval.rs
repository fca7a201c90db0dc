//! `healthpad eval`: the health of each resource in a file.

use anstyle::Style;
use healthpad_manifest::Error;
use healthpad_workspace::timeline::Timeline;
use healthpad_workspace::{
    Input, Outcome, Problem, Report, Request, ScriptError, Status, Verdict, evaluate_each,
};
use serde_json::{Value, json};

use crate::args::Eval;
use crate::disk::read_named;
use crate::render::{self, Text, block, paint};
use crate::terminal::Terminal;
use crate::{Exit, explain, json};

pub fn run(args: &Eval, terminal: &mut Terminal) -> Exit {
    let is_alone = args.config.is_empty() && args.catalog.is_none();
    let Some(script_file) = args.script.as_ref().filter(|_| is_alone) else {
        return crate::look_up::run(args, terminal).unwrap_or_else(|exit| exit);
    };
    let as_json = args.common.json;
    let read = || Ok((read_named(script_file)?, read_named(&args.resource)?));
    let ((script_name, script), (resource_name, resource)) = match read() {
        Ok(files) => files,
        Err(error) => return terminal.refuse_file(&error, as_json),
    };
    let request = Request {
        script,
        resource,
        open_libs: args.open_libs,
        now: args.common.now(),
        explain: args.explain,
    };
    let script = Text {
        name: &script_name,
        content: &request.script,
    };
    let resource = Text {
        name: &resource_name,
        content: &request.resource,
    };

    let show = |(report, timeline): (Report, Option<Timeline>)| {
        let result = match report.outcome.clone() {
            Outcome::Verdict(verdict) => Ok(verdict),
            Outcome::ScriptError(error) => Err(error),
            Outcome::Problem(Problem {
                input,
                message,
                location,
            }) => {
                let text = if input == Input::Script {
                    script
                } else {
                    resource
                };
                return terminal.refuse(text, &Error { message, location }, as_json);
            }
        };
        let status = result
            .as_ref()
            .map_or(Status::Unknown, |verdict| verdict.status);
        let missed = args.expect.filter(|&expected| expected != status);
        if as_json {
            let time = timeline.as_ref().map(explain::timeline_for_programs);
            terminal.print_json(&json::merge([
                for_programs(&report, &result),
                time.unwrap_or_default(),
            ]));
        } else {
            let time = timeline.map(|timeline| block("time (UTC): ", &timeline.to_string()));
            let text = for_people(&report, &result, script, missed) + &time.unwrap_or_default();
            terminal.print(text.trim_end());
        }
        if result.is_err() || missed.is_some() {
            Exit::Failure
        } else {
            Exit::Success
        }
    };
    evaluate_each(&request)
        .map(show)
        .fold(Exit::Success, Exit::max)
}

pub fn for_programs(report: &Report, result: &Result<Verdict, ScriptError>) -> Value {
    let context = json!({
        "subject": report.subject,
        "notice": report.notice,
        "output": report.output,
        "readClock": report.read_clock,
    });
    let why = report.explanation.as_ref().map(explain::for_programs);
    json::merge([json::result(result), context, why.unwrap_or_default()])
}

pub fn for_people(
    report: &Report,
    result: &Result<Verdict, ScriptError>,
    script: Text,
    missed: Option<Status>,
) -> String {
    let status = result
        .as_ref()
        .map_or(Status::Unknown, |verdict| verdict.status);
    let subject = report.subject.clone().unwrap_or_default().to_string();
    let mut text = format!(
        "{}  {}\n",
        render::status(status),
        paint(Style::new(), &subject)
    );
    match result {
        Ok(verdict) => {
            text += &block("", &verdict.message);
            text += &block("note: ", verdict.note.as_deref().unwrap_or_default());
        }
        Err(error) => text += &(render::script_error(script, error) + "\n"),
    }
    text += &block("note: ", report.notice.as_deref().unwrap_or_default());
    text.extend(report.explanation.as_ref().map(explain::for_people));
    text += &block("print: ", &report.output);
    if let Some(expected) = missed {
        text += &(paint(render::BAD, &format!("  expected {expected}")) + "\n");
    }
    text
}
