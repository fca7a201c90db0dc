//! Runs the expressions behind one verdict, and keeps what there is to tell of them.

use healthpad_manifest::{Diagnostic, Resource, Span, TextFile};

use crate::expression::Expression;
use crate::machine::{Context, Machine, Notice, Recorder};
use crate::value::{Key, Map, Value, shorten};
use crate::{Environment, Run, hints, trace};

/// Of errors, and of warnings.
const MOST_DIAGNOSTICS: usize = 100;

/// Each of its methods fails only when one of healthpad's own limits is passed.
pub struct Session {
    pub context: Context,
    /// The file of the check, which is blamed for work outside any expression.
    pub file: TextFile,
    traces: bool,
    /// In order.
    pub runs: Vec<Run>,
    pub errors: Vec<Diagnostic>,
    /// The most important first.
    pub warnings: Vec<Diagnostic>,
    /// Whether an expression that counts was true only for want of items.
    pub is_vacuous: bool,
}

/// What an expression can see.
pub struct Scope<'a> {
    pub resource: Resource<'a>,
    /// A map.
    pub variables: Value,
}

pub struct Evaluated {
    /// Its position in [`Session::runs`].
    pub run: usize,
    pub result: Result<Value, String>,
    /// Where `all()` met an empty list.
    pub empty_all: Option<Span>,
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

impl Session {
    /// With `traces`, each run records the values of its sub-expressions and the fields read.
    pub fn new(environment: &'static Environment, file: TextFile, traces: bool) -> Self {
        Session {
            context: Context::new(environment),
            file,
            traces,
            runs: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            is_vacuous: false,
        }
    }

    /// An expression that does not compile fails with its compile errors.
    pub fn run(
        &mut self,
        label: &str,
        expression: &Expression,
        scope: &Scope,
    ) -> Result<Evaluated, Diagnostic> {
        self.context.cost = 0;
        let mut recorder = Recorder::new(self.traces);
        let result = match &expression.program {
            Err(rejection) => {
                self.fail(rejection.causes.iter().cloned());
                Err(rejection.message.clone())
            }
            Ok(tree) => {
                let mut machine = Machine::new(&mut self.context, &scope.variables, recorder);
                let outcome = machine.evaluate(tree);
                recorder = machine.recorder;
                if let Err(failure) = &outcome {
                    let diagnostic =
                        expression.diagnose(failure, &self.context, Some(&scope.variables));
                    if failure.is_our_limit() {
                        return Err(Diagnostic {
                            hint: None,
                            ..diagnostic
                        });
                    }
                    self.fail([diagnostic]);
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
            file: expression.file.clone(),
            span: expression.span(),
            result: result.as_ref().map(shorten).map_err(String::clone),
            trace: self
                .traces
                .then(|| trace::of(recorder, expression, scope.resource)),
        });
        Ok(Evaluated {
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
                    self.warn(expression.diagnostic_at(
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
    pub fn warn_of_empty_all(&mut self, expression: &Expression, evaluated: &Evaluated) {
        if let (Some(span), Ok(Value::Bool(true))) = (&evaluated.empty_all, &evaluated.result) {
            self.is_vacuous = true;
            let message = "`all()` is true here only because the list is empty.";
            self.warn(expression.diagnostic_at(span, message, Some(hints::USE_EXISTS.into())));
        }
    }

    /// For work outside an expression, in bytes.
    pub fn account(&mut self, bytes: usize) -> Result<(), Diagnostic> {
        let work = self.context.bytes(bytes);
        work.map_err(|failure| self.file.error(None, failure.message))
    }

    pub fn fail(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics
            .into_iter()
            .for_each(|diagnostic| add(&mut self.errors, diagnostic));
    }

    pub fn warn(&mut self, diagnostic: Diagnostic) {
        add(&mut self.warnings, diagnostic.as_warning());
    }

    /// Runs on a made-up object, and keeps nothing of it.
    pub fn experiment<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let kept = (
            self.runs.len(),
            self.errors.len(),
            self.warnings.len(),
            self.traces,
        );
        self.traces = false;
        let result = run(self);
        self.runs.truncate(kept.0);
        self.errors.truncate(kept.1);
        self.warnings.truncate(kept.2);
        self.traces = kept.3;
        result
    }
}

fn add(diagnostics: &mut Vec<Diagnostic>, diagnostic: Diagnostic) {
    if diagnostics.len() < MOST_DIAGNOSTICS && !diagnostics.contains(&diagnostic) {
        diagnostics.push(diagnostic);
    }
}
