//! The entry, the generation gate and each expression, for the page, a terminal and programs.

use healthpad_cel::Run;
use healthpad_check::{Row, Section};
use serde_json::{Value, json};

use super::{Assessment, Generations, Step};
use crate::expressions::{Detail, Evaluation, Lines, place_in, place_of, shown};

impl Detail for Option<Assessment> {
    fn message(&self) -> String {
        let error = self.as_ref().and_then(|found| found.error.clone());
        error.unwrap_or_default()
    }

    fn decider(&self, _: &[Run]) -> Option<usize> {
        let assessment = self.as_ref()?;
        let mut tried = assessment.expressions.iter();
        tried.find(|tried| tried.step == assessment.decided_by)?.run
    }

    fn sections(&self, evaluation: &Evaluation<Self>) -> Vec<Section> {
        let Some(assessment) = self else {
            return Vec::new();
        };
        let (ruling, runs) = (&evaluation.ruling, &evaluation.session.runs);
        let marked = |step, row: Row| match assessment.decided_by == step {
            true => Row {
                health: Some(ruling.status),
                about: format!("This decides: {}. {}", ruling.word, row.about),
                ..row
            },
            false => row,
        };
        let kind = ruling.subject.as_ref().map(|subject| subject.group_kind());
        let entry = Row {
            place: Some(place_in(&evaluation.session.file, &assessment.entry_span)),
            ..Row::new(
                "Entry",
                format!("healthCheckExprs[{}]", assessment.entry),
                format!("It matches `{}`.", kind.unwrap_or_default()),
            )
        };
        let gate = match assessment.generations {
            Some(both) => Row::new(
                "Generation",
                if both.observed == both.latest {
                    "equal"
                } else {
                    "differs"
                },
                format!(
                    "`status.observedGeneration` is {} and `metadata.generation` is {}.",
                    both.observed, both.latest
                ),
            ),
            None => Row::new(
                "Generation",
                "not compared",
                "That takes integers in both `status.observedGeneration` and `metadata.generation`.",
            ),
        };
        let expressions = assessment.expressions.iter().map(|tried| {
            let run = tried.run.map(|run| &runs[run]);
            let (value, quote) = match run.map(|run| &run.result) {
                Some(Ok(value)) => (value.as_str(), ""),
                Some(Err(error)) => ("error", error.as_str()),
                None if tried.is_set => ("not reached", ""),
                None => ("not set", ""),
            };
            let row = Row {
                quote: quote.into(),
                place: place_of(run),
                ..Row::new(tried.step.name(), value, "")
            };
            marked(tried.step, row)
        });
        let otherwise = (assessment.decided_by == Step::Default)
            .then(|| marked(Step::Default, Row::new("Otherwise", "none is true", "")));
        let ending = assessment.ending.clone().map(|quote| Row {
            quote,
            ..Row::new(
                "In the end",
                "",
                "If the object stays like this, the Kustomization says:",
            )
        });
        let start = [entry, marked(Step::ObservedGeneration, gate)].into_iter();
        vec![Section::new(
            "Steps",
            start.chain(expressions).chain(otherwise).chain(ending),
        )]
    }

    fn lines(&self, runs: &[Run], lines: &mut Lines) {
        let Some(assessment) = self else { return };
        lines.add("entry: ", format!("healthCheckExprs[{}]", assessment.entry));
        if let Some(Generations { observed, latest }) = assessment.generations {
            lines.add("generation: ", format!("{latest}, observed {observed}"));
        }
        for tried in assessment.expressions.iter().filter(|tried| tried.is_set) {
            let result = tried
                .run
                .map_or("not reached".into(), |run| shown(&runs[run].result));
            lines.add(format!("{}: ", tried.step.name()), result);
        }
        lines.add(
            "in the end: ",
            assessment.ending.clone().unwrap_or_default(),
        );
    }

    fn json(&self) -> Value {
        let Some(assessment) = self else {
            return json!({ "entry": null });
        };
        json!({
            "entry": assessment.entry,
            "status": format!("{:?}", assessment.status),
            "decidedBy": assessment.decided_by.name(),
            "error": assessment.error,
        })
    }
}
