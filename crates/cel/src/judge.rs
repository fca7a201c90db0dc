//! Runs the expressions behind one verdict, and keeps what the report tells of them.

use healthpad_manifest::{Error, Identity, Location, Span};

use crate::expression::Expression;
use crate::machine::{Context, Machine, Notice, Recorder};
use crate::value::{Key, Map, Value, shorten};
use crate::{
    Detail, Health, Input, Note, Options, Problem, Report, Resource, Run, System, hints, trace,
};

/// Of errors, and of warnings.
const MOST_NOTES: usize = 100;

pub struct Judge<'a> {
    pub context: Context,
    pub options: Options,
    check_text: &'a str,
    runs: Vec<Run>,
    errors: Vec<Note>,
    warnings: Vec<Note>,
}

/// What an expression can see.
pub struct Scope<'a> {
    pub resource: Resource<'a>,
    /// A map.
    pub variables: Value,
}

pub struct Answer {
    /// Its position in the report.
    pub run: usize,
    pub result: Result<Value, String>,
    /// Where `all()` met an empty list.
    pub empty_all: Option<Span>,
}

/// The head of a report.
pub struct Verdict {
    pub health: Health,
    pub status: String,
    pub sentence: String,
}

impl<'a> Scope<'a> {
    pub fn new<const N: usize>(resource: Resource<'a>, variables: [(&str, Value); N]) -> Self {
        let entries = variables.map(|(name, value)| (Key::String(name.into()), value));
        Scope {
            resource,
            variables: Map::value(entries.into(), None),
        }
    }
}

impl<'a> Judge<'a> {
    pub fn new(system: System, check_text: &'a str, options: Options) -> Self {
        let context = Context::new(system);
        Judge {
            context,
            options,
            check_text,
            runs: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// An expression that does not compile fails with its compile errors.
    pub fn run(
        &mut self,
        label: &str,
        expression: &Expression,
        scope: &Scope,
    ) -> Result<Answer, Problem> {
        self.context.cost = 0;
        let mut recorder = Recorder::new(self.options.trace);
        let result = match &expression.program {
            Err(rejection) => {
                self.fail(rejection.notes.iter().cloned());
                Err(rejection.message.clone())
            }
            Ok(tree) => {
                let mut machine = Machine::new(&mut self.context, &scope.variables, recorder);
                let outcome = machine.evaluate(tree);
                recorder = machine.recorder;
                if let Err(failure) = &outcome {
                    let note =
                        expression.failure_note(failure, &self.context, Some(&scope.variables));
                    if failure.is_our_limit() {
                        return Err(self.problem(note, Some(scope.resource)));
                    }
                    self.fail([note]);
                }
                outcome.map_err(|failure| failure.message)
            }
        };
        let empty_all = self.heed(expression, &recorder);
        // What the report holds counts as work too.
        let lines = recorder.reads.len()
            + recorder
                .values
                .values()
                .map(|values| values.kept.len())
                .sum::<usize>();
        self.account(
            256 * (4 + lines) + 4 * (label.len() + result.as_ref().err().map_or(0, String::len)),
        )?;
        self.runs.push(Run {
            label: label.into(),
            input: expression.input,
            span: expression.span(),
            result: result.as_ref().map(shorten).map_err(String::clone),
            trace: self
                .options
                .trace
                .then(|| trace::of(recorder, expression, scope.resource)),
        });
        Ok(Answer {
            run: self.runs.len() - 1,
            result,
            empty_all,
        })
    }

    /// Warns of what the run noticed, and gives the place of an `all()` over nothing.
    fn heed(&mut self, expression: &Expression, recorder: &Recorder) -> Option<Span> {
        let mut empty_all = None;
        for (span, notice) in recorder.notices.values() {
            match notice {
                Notice::AllOfNothing => empty_all = empty_all.or(Some(span.clone())),
                Notice::NeverEqual(a, b) => {
                    let message = format!(
                        "`{}` and `{}` are never equal: their types differ.",
                        shorten(a),
                        shorten(b)
                    );
                    self.warn(expression.note(
                        span,
                        message,
                        hints::operand_types(&[a.type_name(), b.type_name()]),
                    ));
                }
            }
        }
        empty_all
    }

    /// Warns if an expression was true with the help of an `all()` over nothing.
    pub fn warn_of_empty_all(&mut self, expression: &Expression, answer: &Answer) {
        if let (Some(span), Ok(Value::Bool(true))) = (&answer.empty_all, &answer.result) {
            let message = "`all()` is true here only because the list is empty.";
            self.warn(expression.note(span, message, Some(hints::USE_EXISTS.into())));
        }
    }

    /// For work outside an expression, in bytes.
    pub fn account(&mut self, bytes: usize) -> Result<(), Problem> {
        let work = self.context.bytes(bytes);
        work.map_err(|failure| self.problem(Note::in_check(None, failure.message), None))
    }

    pub fn fail(&mut self, notes: impl IntoIterator<Item = Note>) {
        notes
            .into_iter()
            .for_each(|note| add(&mut self.errors, note));
    }

    pub fn warn(&mut self, note: Note) {
        add(&mut self.warnings, note);
    }

    /// Runs on a made-up object, and leaves nothing in the report.
    pub fn aside<T>(&mut self, experiment: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (
            self.runs.len(),
            self.errors.len(),
            self.warnings.len(),
            self.options,
        );
        self.options.trace = false;
        let result = experiment(self);
        self.runs.truncate(kept.0);
        self.errors.truncate(kept.1);
        self.warnings.truncate(kept.2);
        self.options = kept.3;
        result
    }

    pub fn report(
        self,
        Verdict {
            health,
            status,
            sentence,
        }: Verdict,
        subject: Option<Identity>,
        detail: Detail,
    ) -> Report {
        Report {
            health,
            status,
            sentence,
            subject,
            detail,
            runs: self.runs,
            errors: self.errors,
            warnings: self.warnings,
            steps: self.context.steps,
        }
    }

    /// The report on a check that the system refuses.
    pub fn reject(mut self, message: String, notes: &[Note], sentence: &str) -> Report {
        self.fail(notes.iter().cloned());
        let verdict = Verdict {
            health: Health::Unknown,
            status: "Rejected".into(),
            sentence: sentence.into(),
        };
        self.report(verdict, None, Detail::Rejected(message))
    }

    fn problem(&self, note: Note, resource: Option<Resource>) -> Problem {
        let text = match note.input {
            Input::Check => Some(self.check_text),
            Input::Resource => resource
                .and_then(|resource| resource.written)
                .map(|(_, text)| text),
        };
        let location = text
            .zip(note.span)
            .map(|(text, span)| Location::of(text, span));
        Problem {
            input: note.input,
            error: Error {
                message: note.message,
                location,
            },
        }
    }
}

fn add(notes: &mut Vec<Note>, note: Note) {
    if notes.len() < MOST_NOTES && !notes.contains(&note) {
        notes.push(note);
    }
}
