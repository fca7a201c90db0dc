//! Runs a health script on a resource.

use healthpad_check::{Change, Release, ScriptError, Verdict};
use healthpad_lua::trace::{Failure, Trace};
use healthpad_lua::{self as lua, Dialect, ErrorKind, Libraries, Script};
use healthpad_manifest::{Diagnostic, Location};
use serde_json::Value;

use crate::explain::cause::Cause;
use crate::explain::hint::{Scene, of_release};
use crate::explain::warnings::miscompiled;
use crate::{deletion, releases, result};

/// A `health.lua`, ready to judge any number of resources.
pub struct HealthScript {
    /// A syntax error is kept, since Argo CD meets it only when a resource needs the script.
    script: Result<Script, lua::Error>,
    is_blank: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Argo CD's `useOpenLibs`.
    pub open_libs: bool,
    /// The script's clock, in Unix seconds.
    pub now: i64,
    pub release: Release,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    pub result: Result<Verdict, ScriptError>,
    /// What the script printed.
    pub output: String,
    pub read_clock: bool,
    /// Of the places that the run passed and some releases miscompile. They name no file.
    pub warnings: Vec<Diagnostic>,
}

/// What a run did, and why it gave its status.
#[derive(Clone, Debug, Default)]
pub struct Traced {
    pub trace: Trace,
    pub(crate) cause: Option<Cause>,
}

impl HealthScript {
    /// Fails only for a script past one of healthpad's own limits, of which Argo CD says nothing.
    pub fn new(source: &str) -> Result<HealthScript, Diagnostic> {
        HealthScript::of(source, Script::compile(source))
    }

    pub(crate) fn of(
        source: &str,
        compiled: Result<Script, lua::Error>,
    ) -> Result<HealthScript, Diagnostic> {
        match compiled {
            Err(error) if error.kind == ErrorKind::Limit => {
                Err(Diagnostic::new(error.text)
                    .at(error.span.map(|span| Location::of(source, span))))
            }
            script => Ok(HealthScript {
                script,
                is_blank: source.trim().is_empty(),
            }),
        }
    }

    /// The health that a cluster would show.
    pub fn assess(&self, resource: &Value, settings: Settings) -> Assessment {
        match deletion::pending(resource, settings.release) {
            Some(verdict) => Assessment::without_run(Ok(verdict)),
            None => self.run(resource, settings),
        }
    }

    /// The same as [`HealthScript::assess`], with how the script got there.
    pub fn trace(&self, resource: &Value, settings: Settings) -> (Assessment, Traced) {
        match deletion::pending(resource, settings.release) {
            Some(verdict) => (Assessment::without_run(Ok(verdict)), Traced::default()),
            None => self.run_traced(resource, settings),
        }
    }

    /// The rules that differ between releases and may bear on its verdict on a resource.
    pub(crate) fn changes(&self, resource: &Value) -> Vec<&'static Change> {
        let is_hook = deletion::depends_on_release(resource);
        let script = self.script();
        let names = |name| script.is_some_and(|script| script.source().contains(name));
        let has_merged_nil = script.is_some_and(Script::has_merged_nil);
        let rules = [
            is_hook.then_some(&releases::HOOK_FINALIZER),
            has_merged_nil.then_some(&releases::NIL_COMPILED),
            names("actionParams").then_some(&releases::ACTION_PARAMS),
            names("math").then_some(&releases::MATH_ON_STRINGS),
        ];
        rules.into_iter().flatten().collect()
    }

    pub(crate) fn limit_fuel(&mut self, fuel: u64) {
        if let Ok(script) = &mut self.script {
            script.limit_fuel(fuel);
        }
    }

    /// By all runs so far.
    pub fn fuel_burnt(&self) -> u64 {
        self.script().map_or(0, Script::fuel_burnt)
    }

    /// What the script says, even of a resource that is being deleted.
    pub(crate) fn run(&self, resource: &Value, settings: Settings) -> Assessment {
        let Some(script) = self.script() else {
            return self.without_script();
        };
        let input = settings.input(resource);
        let run = script.run(&input);
        // Only an error needs the slower run, for its hint.
        let failure = || script.trace(&input).1.failure;
        Assessment::of(run, script, &input, failure)
    }

    pub(crate) fn run_traced(&self, resource: &Value, settings: Settings) -> (Assessment, Traced) {
        let Some(script) = self.script() else {
            return (self.without_script(), Traced::default());
        };
        let input = settings.input(resource);
        script.follow(&input, |run, followed| {
            let (trace, returned) = (followed.trace(&run), run.result.as_ref().ok());
            let cause = returned.and_then(|returned| Cause::of(followed, returned, resource));
            let assessment = Assessment::of(run, script, &input, || trace.failure.clone());
            (assessment, Traced { trace, cause })
        })
    }

    pub(crate) fn script(&self) -> Option<&Script> {
        self.script.as_ref().ok().filter(|_| !self.is_blank)
    }

    fn without_script(&self) -> Assessment {
        Assessment::without_run(match &self.script {
            Ok(_) => Ok(result::blank_script()),
            Err(error) => Err(explain(error.clone())),
        })
    }
}

impl Settings {
    /// Under the release whose rules apply by default.
    pub const fn new(open_libs: bool, now: i64) -> Settings {
        let release = releases::DEFAULT;
        Settings {
            open_libs,
            now,
            release,
        }
    }

    pub const fn under(self, release: Release) -> Settings {
        Settings { release, ..self }
    }

    pub(crate) fn input(self, resource: &Value) -> lua::Input<'_> {
        lua::Input {
            object: resource,
            params: &[],
            libraries: match self.open_libs {
                true => Libraries::Open,
                false => Libraries::Restricted,
            },
            now: self.now,
            dialect: Dialect {
                merges_nil: !self.release.has(&releases::NIL_COMPILED),
                has_tracebacks: !self.release.has(&releases::NO_TRACEBACK),
                lacks_action_params: !self.release.has(&releases::ACTION_PARAMS),
                has_strict_math: !self.release.has(&releases::MATH_ON_STRINGS),
            },
        }
    }
}

impl Assessment {
    pub(crate) fn of(
        run: lua::Run,
        script: &Script,
        input: &lua::Input,
        failure: impl FnOnce() -> Option<Failure>,
    ) -> Assessment {
        Assessment {
            warnings: miscompiled(script, &run),
            result: match run.result {
                Ok(returned) => result::read(returned),
                Err(error) if error.kind == ErrorKind::Runtime => {
                    Err(diagnose(error, failure(), script, input))
                }
                Err(error) => Err(explain(error)),
            },
            output: run.output,
            read_clock: run.read_clock,
        }
    }

    pub(crate) fn without_run(result: Result<Verdict, ScriptError>) -> Assessment {
        Assessment {
            result,
            output: String::new(),
            read_clock: false,
            warnings: Vec::new(),
        }
    }
}

/// Adds a hint to a run-time error, and whether the same run works with the libraries open.
fn diagnose(
    error: lua::Error,
    failure: Option<Failure>,
    script: &Script,
    input: &lua::Input,
) -> ScriptError {
    let scene = Scene {
        error: &error.text,
        open_libs: input.libraries == Libraries::Open,
        resource: input.object,
    };
    let open = lua::Input {
        libraries: Libraries::Open,
        ..*input
    };
    let works = |run: lua::Run| {
        run.result
            .is_ok_and(|returned| result::read(returned).is_ok())
    };
    let needs_open_libs = !scene.open_libs && works(script.run(&open));
    let hint = of_release(&error, script, input);
    let hint = hint.or_else(|| scene.hint(&failure?));
    let hint = match hint {
        Some(hint) if !needs_open_libs || hint.contains("useOpenLibs") => Some(hint),
        _ => needs_open_libs.then(|| scene.how_to_open()),
    };
    ScriptError {
        hint,
        needs_open_libs,
        ..explain(error)
    }
}

pub(crate) fn explain(error: lua::Error) -> ScriptError {
    let hint = match error.kind {
        ErrorKind::Timeout => Some("Argo CD stops a script after one second. Is a loop endless?"),
        ErrorKind::Encoding => Some(
            "Argo CD turns the result into JSON. Return a table with only `status` and `message`.",
        ),
        ErrorKind::Limit => Some("This limit is healthpad's own, so Argo CD may answer otherwise."),
        ErrorKind::Syntax | ErrorKind::Runtime => None,
    };
    ScriptError {
        text: error.text + &error.traceback,
        line: error.line,
        span: error.span,
        hint: hint.map(String::from),
        needs_open_libs: false,
        is_timeout: error.kind == ErrorKind::Timeout,
    }
}
