//! From a request to its reports. The page's worker and the command both come through here.

use healthpad_argo::{Assessment, Check, Settings};
use healthpad_manifest::{Document, Error, Identity, resources};

use crate::explanation::Explanation;
use crate::timeline::Timeline;
use crate::{Input, Outcome, Problem, Report, Request};

pub(crate) const ONLY_FIRST: &str =
    "The text holds more than one resource. Only the first is judged here.";

/// Judges the first resource of the request, and says so if there are more.
///
/// It needs a stack of [`STACK_BYTES`](crate::STACK_BYTES).
pub fn evaluate(request: &Request) -> Report {
    Evaluator::default().evaluate(request)
}

/// [`evaluate`] for one request after another. It does not read the same resource twice running.
#[derive(Default)]
pub struct Evaluator(Option<Reading>);

struct Reading {
    text: String,
    first: Result<Document, Error>,
    has_more: bool,
}

impl Evaluator {
    pub fn evaluate(&mut self, request: &Request) -> Report {
        let check = match Check::new(&request.script) {
            Ok(check) => check,
            Err(error) => return unreadable(Input::Script, error),
        };
        self.0.take_if(|last| last.text != request.resource);
        let reading = self.0.get_or_insert_with(|| Reading::of(&request.resource));
        let mut report = judge(&check, &reading.first, request);
        if reading.has_more {
            report.has_more = true;
            let notice = report.notice.map(|notice| format!("{ONLY_FIRST} {notice}"));
            report.notice = notice.or(Some(ONLY_FIRST.into()));
        }
        report
    }
}

/// [`evaluate`] for a request whose one resource has been read already.
pub(crate) fn evaluate_read(request: &Request, resource: &Result<Document, Error>) -> Report {
    match Check::new(&request.script) {
        Ok(check) => judge(&check, resource, request),
        Err(error) => unreadable(Input::Script, error),
    }
}

impl Reading {
    fn of(text: &str) -> Reading {
        let mut resources = resources(text);
        let first = resources.next().expect("a text has a resource or an error");
        Reading {
            text: text.to_owned(),
            has_more: first.is_ok() && resources.next().is_some(),
            first,
        }
    }
}

/// Judges each resource of the request in turn. There is always at least one report.
///
/// A run that is explained and read the clock also has a timeline.
pub fn evaluate_each(
    request: &Request,
) -> Box<dyn Iterator<Item = (Report, Option<Timeline>)> + '_> {
    let check = match Check::new(&request.script) {
        Ok(check) => check,
        Err(error) => return Box::new([(unreadable(Input::Script, error), None)].into_iter()),
    };
    Box::new(resources(&request.resource).map(move |resource| {
        let report = judge(&check, &resource, request);
        let timed = resource
            .ok()
            .filter(|_| request.explain && report.read_clock);
        let timeline =
            timed.and_then(|timed| Timeline::of(&check, timed.value(), settings(request)));
        (report, timeline)
    }))
}

fn settings(request: &Request) -> Settings {
    Settings {
        open_libs: request.open_libs,
        now: request.now,
    }
}

fn judge(check: &Check, resource: &Result<Document, Error>, request: &Request) -> Report {
    let resource = match resource {
        Ok(resource) => resource,
        Err(error) => return unreadable(Input::Resource, error.clone()),
    };
    let settings = settings(request);
    let (assessment, explanation) = if request.explain {
        let (assessment, trace) = check.trace(resource.value(), settings);
        let explanation = Explanation::of_script(&assessment, &trace, resource);
        (assessment, Some(explanation))
    } else {
        (check.assess(resource.value(), settings), None)
    };
    report(assessment, explanation, resource)
}

pub(crate) fn report(
    assessment: Assessment,
    explanation: Option<Explanation>,
    resource: &Document,
) -> Report {
    Report {
        has_more: false,
        outcome: assessment
            .result
            .map_or_else(Outcome::ScriptError, Outcome::Verdict),
        explanation,
        output: assessment.output,
        read_clock: assessment.read_clock,
        subject: Some(Identity::of(resource.value())),
        notice: resource.notice(),
    }
}

pub(crate) fn unreadable(input: Input, error: Error) -> Report {
    let Error { message, location } = error;
    Report {
        outcome: Outcome::Problem(Problem {
            input,
            message,
            location,
        }),
        output: String::new(),
        read_clock: false,
        subject: None,
        notice: None,
        explanation: None,
        has_more: false,
    }
}
