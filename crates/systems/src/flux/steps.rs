//! The entry, the generation gate and each expression, for the page, a terminal and programs.

use healthpad_cel::Run;
use healthpad_check::{Row, Section};
use healthpad_manifest::Resource;
use serde_json::{Value, json};

use super::{Assessment, BuiltIn, Decision, Generations, Step};
use crate::expressions::{Detail, Evaluation, Fallback, Lines, place_in, place_of, shown};
use crate::kstatus;

impl Detail for Decision {
    fn message(&self) -> String {
        match self {
            Decision::ByEntry(assessment) => assessment.error.clone().unwrap_or_default(),
            Decision::BuiltIn(built_in) => built_in.assessment.message.clone(),
        }
    }

    fn decider(&self, _: &[Run]) -> Option<usize> {
        let Decision::ByEntry(assessment) = self else {
            return None;
        };
        let mut tried = assessment.expressions.iter();
        tried.find(|tried| tried.step == assessment.decided_by)?.run
    }

    fn fallback(&self, subject: Resource) -> Option<Fallback> {
        let Decision::BuiltIn(BuiltIn { assessment, .. }) = self else {
            return None;
        };
        Some(Fallback {
            explanation: assessment.explanation(subject),
            words: kstatus::words_of(subject.value),
            effort: assessment.effort(),
            read_clock: assessment.read_clock,
        })
    }

    fn former_word(&self) -> Option<&'static str> {
        matches!(self, Decision::BuiltIn(built_in) if !built_in.has_entry).then_some("No entry")
    }

    fn sections(&self, evaluation: &Evaluation<Self>) -> Vec<Section> {
        let mut rows = match self {
            Decision::ByEntry(assessment) => assessment.rows(evaluation),
            Decision::BuiltIn(built_in) => built_in.rows(),
        };
        let about = "If the object stays like this, Flux says:";
        rows.extend(self.ending().map(|quote| Row {
            quote: quote.into(),
            ..Row::new("In the end", "", about)
        }));
        vec![Section::new("Steps", rows)]
    }

    fn lines(&self, runs: &[Run], lines: &mut Lines) {
        match self {
            Decision::ByEntry(assessment) => assessment.lines(runs, lines),
            Decision::BuiltIn(built_in) => lines.add("message: ", &built_in.assessment.message),
        }
        lines.add("in the end: ", self.ending().unwrap_or_default());
    }

    fn json(&self) -> Value {
        match self {
            Decision::ByEntry(assessment) => json!({
                "entry": assessment.entry,
                "owner": assessment.owner,
                "status": assessment.status.word(),
                "decidedBy": assessment.decided_by.name(),
                "error": assessment.error,
            }),
            Decision::BuiltIn(built_in) => json!({
                "entry": null,
                "status": built_in.assessment.status.word(),
                "decidedBy": if built_in.is_job { "job" } else { "kstatus" },
                "message": built_in.assessment.message,
            }),
        }
    }
}

impl Decision {
    fn ending(&self) -> Option<&str> {
        match self {
            Decision::ByEntry(assessment) => assessment.ending.as_deref(),
            Decision::BuiltIn(built_in) => built_in.ending.as_deref(),
        }
    }
}

impl BuiltIn {
    fn rows(&self) -> Vec<Row> {
        let assessment = &self.assessment;
        let entry = if self.has_entry {
            "passed over"
        } else {
            "none matches"
        };
        let rule = if self.is_job {
            "Rule for Jobs"
        } else {
            "kstatus"
        };
        let decided = Row {
            health: Some(assessment.status.meaning()),
            quote: assessment.message.clone(),
            ..Row::new(rule, assessment.status.word(), &assessment.why)
        };
        vec![Row::new("Entry", entry, ""), decided]
    }
}

impl Assessment {
    fn entry_name(&self) -> String {
        let owner = self.owner.as_ref().map(|name| format!(" of {name}"));
        format!(
            "healthCheckExprs[{}]{}",
            self.entry,
            owner.unwrap_or_default()
        )
    }

    fn rows(&self, evaluation: &Evaluation<Decision>) -> Vec<Row> {
        let (ruling, runs) = (&evaluation.ruling, &evaluation.session.runs);
        let marked = |step, row: Row| match self.decided_by == step {
            true => Row {
                health: Some(ruling.status),
                about: format!("This decides: {}. {}", ruling.word, row.about),
                ..row
            },
            false => row,
        };
        let kind = ruling.subject.as_ref().map(|subject| subject.group_kind());
        let entry = Row {
            place: Some(place_in(&evaluation.session.file, &self.entry_span)),
            ..Row::new(
                "Entry",
                self.entry_name(),
                format!("It matches `{}`.", kind.unwrap_or_default()),
            )
        };
        let gate = match self.generations {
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
        let expressions = self.expressions.iter().map(|tried| {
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
        let otherwise = (self.decided_by == Step::Default)
            .then(|| marked(Step::Default, Row::new("Otherwise", "none is true", "")));
        let start = [entry, marked(Step::ObservedGeneration, gate)].into_iter();
        start.chain(expressions).chain(otherwise).collect()
    }

    fn lines(&self, runs: &[Run], lines: &mut Lines) {
        lines.add("entry: ", self.entry_name());
        if let Some(Generations { observed, latest }) = self.generations {
            lines.add("generation: ", format!("{latest}, observed {observed}"));
        }
        for tried in self.expressions.iter().filter(|tried| tried.is_set) {
            let result = tried
                .run
                .map_or("not reached".into(), |run| shown(&runs[run].result));
            lines.add(format!("{}: ", tried.step.name()), result);
        }
    }
}
