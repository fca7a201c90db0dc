//! The CEL checks of Eno, OCM and Flux, in the reports that Lua's come in.
//!
//! Nothing outside this module calls into it, so a program that only runs Lua links no CEL.

mod assist;
mod cases;
mod explain;
mod sections;
mod trim;
mod what_if;

use healthpad_cel::{self as cel, Check, Detail, Health, Note, Options, System};
use healthpad_manifest::{Lines, Span, resources};
use serde::{Deserialize, Serialize};

use crate::evaluate::{ONLY_FIRST, unreadable};
use crate::{Input, Outcome, Report, Source, Status, Verdict, Workspace};
pub use assist::{complete, hover};
pub use cases::{CaseJudge, agrees, cases};
pub use sections::{Row, Section};
pub use trim::with_all_reads;
pub use what_if::what_if;

/// What a CEL system has to say beyond a [`Report`], whose status is in Argo CD's terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// The status in the system's own words.
    pub status: String,
    /// The text that holds the expressions, which the explanation's spans are in.
    pub source: Input,
    pub errors: Vec<Remark>,
    /// The system's steps to its verdict.
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub input: Input,
    pub line: u32,
    pub span: Span,
}

/// Judges the resource on show. There is an account whenever there is a verdict.
pub fn evaluate(
    workspace: &Workspace,
    system: System,
    real_time: i64,
) -> (Report, Option<Account>) {
    let check = workspace.text(Workspace::check_file_of(Some(system)));
    let resource = workspace.text(workspace.shown_resource());
    let options = Options {
        now: workspace.settings.now.unwrap_or(real_time),
        trace: true,
    };
    let judged = Check::read(system, &check).and_then(|read| read.judge_text(&resource, options));
    let judged = match judged {
        Ok(judged) => judged,
        Err(problem) => return (unreadable(input(problem.input), problem.error), None),
    };
    let places = Places {
        check: Lines::of(&check),
        resource: Lines::of(&resource),
    };
    let source = judged
        .runs
        .first()
        .map_or(Input::Script, |run| input(run.input));
    let has_more = system != System::Ocm && resources(&resource).nth(1).is_some();
    let more = has_more.then(|| ONLY_FIRST.into());
    let unmarked = judged
        .warnings
        .iter()
        .find(|note| note.span.is_none() || input(note.input) != source);
    let report = Report {
        outcome: Outcome::Verdict(Verdict {
            status: status(judged.health),
            message: message(&judged),
            source: Source::Script,
            note: None,
        }),
        output: String::new(),
        read_clock: false,
        subject: judged.subject.clone(),
        notice: more.or(unmarked.map(with_hint)),
        explanation: Some(explain::explanation(&judged, source, &places)),
        has_more: false,
    };
    let account = Account {
        source,
        errors: judged
            .errors
            .iter()
            .map(|note| places.remark(note))
            .collect(),
        sections: sections::of(&judged, &places),
        status: judged.status,
    };
    (report, Some(account))
}

/// What the system itself would show beside the status. Suites hold it, so it must stay as it is.
fn message(report: &cel::Report) -> String {
    match &report.detail {
        Detail::Rejected(text) => text.clone(),
        Detail::Flux(assessment) => {
            let error = assessment.as_ref().and_then(|found| found.error.clone());
            error.unwrap_or_default()
        }
        Detail::Eno(readiness) => match &readiness.log {
            Some(log) => format!("{log} (unmet: {})", readiness.unmet.join(", ")),
            None => String::new(),
        },
        Detail::Ocm(work) => {
            let conditions = work.aggregates.iter().map(|aggregate| &aggregate.condition);
            let telling = conditions.filter(|condition| {
                work.aggregates.len() == 1 || condition.reason != "ResourcesAvailable"
            });
            let messages: Vec<_> = telling.map(|condition| &*condition.message).collect();
            messages.join("; ")
        }
    }
}

fn status(health: Health) -> Status {
    match health {
        Health::Healthy => Status::Healthy,
        Health::Progressing => Status::Progressing,
        Health::Degraded => Status::Degraded,
        Health::Unknown => Status::Unknown,
    }
}

fn input(input: cel::Input) -> Input {
    match input {
        cel::Input::Check => Input::Script,
        cel::Input::Resource => Input::Resource,
    }
}

fn with_hint(note: &Note) -> String {
    match &note.hint {
        Some(hint) => format!("{} {hint}", note.message),
        None => note.message.clone(),
    }
}

/// The lines of the two texts.
struct Places {
    check: Lines,
    resource: Lines,
}

impl Places {
    fn at(&self, input: Input, span: &Span) -> Place {
        let lines = match input {
            Input::Script => &self.check,
            Input::Resource => &self.resource,
        };
        Place {
            input,
            line: lines.number(span.start),
            span: span.clone(),
        }
    }

    fn remark(&self, note: &Note) -> Remark {
        Remark {
            message: note.message.clone(),
            hint: note.hint.clone(),
            place: note
                .span
                .as_ref()
                .map(|span| self.at(input(note.input), span)),
        }
    }
}
