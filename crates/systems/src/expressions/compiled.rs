//! From a system's rules to a check and its reports.

use healthpad_cel::limits::MAX_STEPS;
use healthpad_cel::{Run, Session};
use healthpad_check::explanation::Explanation;
use healthpad_check::notes::Goal;
use healthpad_check::probe::Probe;
use healthpad_check::{Check, FULL_RUN, Options, Outcome, Report, Source, Verdict};
use healthpad_manifest::{Diagnostic, Path, Resource, Span, TextFile, trees};
use serde_json::Value;

use super::{Detail, Fallback, Reader, Rules, Ruling, explain, probe, steps};

pub struct Compiled<R> {
    file: TextFile,
    rules: R,
    found: Vec<Diagnostic>,
    written: Vec<Span>,
}

/// A ruling, with the runs behind it.
pub struct Evaluation<D> {
    pub ruling: Ruling<D>,
    pub session: Session,
}

impl<R: Rules> Compiled<R> {
    pub fn read(file: TextFile) -> Result<Self, Diagnostic> {
        let mut reader = Reader::new(R::ENVIRONMENT, &file);
        let documents = trees(file.text()).collect::<Result<Vec<_>, _>>();
        let documents = documents.map_err(|error| error.in_file(file.name()))?;
        Ok(Compiled {
            rules: R::read(&documents, &mut reader)?,
            found: reader.found,
            written: reader.written,
            file,
        })
    }

    /// The error is the report on a run that gave no ruling.
    pub fn evaluate(
        &self,
        subjects: &[Resource],
        options: Options,
    ) -> Result<Evaluation<R::Detail>, Box<Report>> {
        let mut session = Session::new(R::ENVIRONMENT, self.file.clone(), options.explain);
        match self.rules.judge(subjects, options.now, &mut session) {
            Ok(ruling) => Ok(Evaluation { ruling, session }),
            Err(cause) => Err(Box::new(Report {
                was_stopped: session.context.steps > MAX_STEPS,
                effort: FULL_RUN,
                ..Report::refused(cause)
            })),
        }
    }
}

impl<R: Rules> Check for Compiled<R> {
    fn run(&self, subjects: &[Resource], options: Options) -> Report {
        match self.evaluate(subjects, options) {
            Ok(evaluation) => {
                let fallback = evaluation.fallback(subjects);
                evaluation.into_report(fallback, options, R::REJECTION_KEY)
            }
            Err(refusal) => *refusal,
        }
    }

    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        let evaluation = match self.evaluate(subjects, Options::at(now).explained()) {
            Ok(evaluation) => evaluation,
            Err(refusal) => return Probe::of(&refusal, subjects[0].value, &[]),
        };
        let Some(fallback) = evaluation.fallback(subjects) else {
            return probe::of(&evaluation, subjects, R::WAITS_THROUGH_ERRORS);
        };
        let words = fallback.words;
        let report = evaluation.into_report(Some(fallback), Options::at(now), R::REJECTION_KEY);
        Probe::of(&report, subjects[0].value, words)
    }

    fn goals(&self, subject: &Value) -> Vec<Goal> {
        let expressions = self.rules.expressions(subject).into_iter();
        expressions.flat_map(|it| it.goals()).collect()
    }

    fn expressions(&self, subject: Option<&Value>) -> Vec<Span> {
        let Some(subject) = subject else {
            return self.written.clone();
        };
        let expressions = self.rules.expressions(subject).into_iter();
        expressions.filter_map(|it| it.span()).collect()
    }

    fn subjects(&self) -> Vec<Value> {
        self.rules.subjects()
    }

    fn looks_at(&self, subjects: &[Resource]) -> Vec<usize> {
        let evaluation = self.evaluate(subjects, Options::default()).ok();
        let is_judged = |&at: &usize| {
            let evaluation = evaluation.as_ref();
            evaluation.is_none_or(|done| !done.runs_on(subjects[at].value).is_empty())
        };
        (0..subjects.len()).filter(is_judged).collect()
    }

    fn own_fields(&self, subject: &Value) -> Vec<Path> {
        self.rules.own_fields(subject)
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = [self.found.clone(), self.rules.diagnostics(&self.file)].concat();
        // What an alias repeats is found again.
        all.sort_by_cached_key(|found| (found.span().map(|at| at.start), found.message.clone()));
        all.dedup();
        all
    }

    fn entries(&self) -> Vec<(String, String)> {
        self.rules.entries()
    }

    fn entry_for(&self, subject: &Value) -> Result<Option<String>, Diagnostic> {
        self.rules.entry_for(subject)
    }

    fn stalls(&self) -> bool {
        self.rules.stalls()
    }
}

impl<D: Detail> Evaluation<D> {
    pub(super) fn message(&self) -> String {
        let detail = self.ruling.detail.as_ref();
        detail.map_or_else(String::clone, Detail::message)
    }

    pub(super) fn decider(&self) -> Option<&Run> {
        let runs = &self.session.runs;
        runs.get(self.ruling.detail.as_ref().ok()?.decider(runs)?)
    }

    pub(super) fn runs_on(&self, subject: &Value) -> Vec<&Run> {
        let runs = &self.session.runs;
        let positions = self
            .ruling
            .detail
            .iter()
            .flat_map(|detail| detail.runs_on(subject, runs));
        positions.map(|position| &runs[position]).collect()
    }

    pub(super) fn effort(&self) -> u64 {
        self.session.context.steps.saturating_mul(FULL_RUN) / MAX_STEPS
    }

    fn fallback(&self, subjects: &[Resource]) -> Option<Fallback> {
        self.ruling
            .detail
            .as_ref()
            .ok()?
            .fallback(*subjects.first()?)
    }

    fn into_report(
        self,
        fallback: Option<Fallback>,
        options: Options,
        rejection_key: &str,
    ) -> Report {
        let detail = self.ruling.detail.as_ref();
        let source = match detail {
            Ok(_) if fallback.is_some() => Source::BuiltIn,
            Ok(_) => Source::Script,
            Err(_) => Source::Rejection,
        };
        let verdict = Verdict {
            own_word: Some(self.ruling.word.clone()),
            former_word: detail.ok().and_then(Detail::former_word).map(String::from),
            ..Verdict::new(self.ruling.status, self.message(), source)
        };
        let traced = options
            .explain
            .then(|| explain::of(&self.session, self.decider()));
        let mut explanation = traced.unwrap_or_default();
        let (mut effort, mut read_clock) = (self.effort(), false);
        if let Some(fallback) = fallback {
            effort += fallback.effort;
            read_clock = fallback.read_clock;
            explanation = Explanation {
                file: explanation.file,
                warnings: explanation.warnings,
                ..fallback.explanation
            };
        }
        let mut warnings = self.session.warnings.iter();
        let unmarked = warnings.find(|warning| {
            !explanation
                .warnings
                .iter()
                .any(|marked| marked.location == warning.location)
        });
        Report {
            notice: unmarked.map(Diagnostic::in_full),
            breakdown: options
                .form
                .map(|form| steps::of(&self, form, rejection_key)),
            effort,
            read_clock,
            explanation: Some(Explanation {
                sentence: self.ruling.sentence,
                ..explanation
            }),
            subject: self.ruling.subject,
            diagnostics: [self.session.errors, self.session.warnings].concat(),
            ..Report::new(Outcome::Verdict(verdict))
        }
    }
}
