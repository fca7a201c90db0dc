//! What discovery and actions have in common: a script runs, and must return a table.

use std::path::Path;

use healthpad_check::ScriptError;
use healthpad_lua::{self as lua, ErrorKind, Libraries, Returned};
use serde_json::Value;

use super::Script;
use crate::Settings;
use crate::explain::hint::of_release;
use crate::explain::warnings::miscompiled;

const CLOSED_LIBRARIES: &str = "The script works with the libraries open, but Argo CD gives \
    actions no `string`, `math` or global `os`, whatever `useOpenLibs` says. For the time, write \
    `local os = require(\"os\")`.";

/// How a discovery or an action ended.
#[derive(Clone, Debug)]
pub struct Ran<T> {
    pub result: Result<T, Box<Failure>>,
    /// What the scripts printed.
    pub output: String,
    pub read_clock: bool,
    /// Sentences on the places that the run passed and some releases miscompile.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    /// The script that the error's line and span belong to.
    pub script: Script,
    pub error: ScriptError,
}

impl Failure {
    /// The file that holds the script, its text, and the error with its line and span there.
    pub fn in_file(&self) -> (&Path, &str, ScriptError) {
        let mut error = self.error.clone();
        let script = match &self.script {
            Script::File { path, source } => return (path, source, error),
            Script::Config(script) => script,
        };
        let place = script.locate_error(&error);
        (error.line, error.span) = place.map(|place| (place.line, place.span)).unzip();
        (Path::new(script.file_name()), script.file_text(), error)
    }
}

/// Why Argo CD cannot use what a script returned.
pub(super) struct Refusal {
    /// Argo CD's own words.
    pub text: String,
    pub hint: String,
}

/// What one kind of script is to return, in the words of its errors.
pub(super) struct Contract {
    pub encoding_prefix: &'static str,
    pub hint: &'static str,
}

/// Runs a script and hands the table that it returns to `read`.
pub(super) fn execute<T>(
    script: &Script,
    input: &lua::Input,
    contract: &Contract,
    read: impl FnOnce(Value) -> Result<T, Refusal>,
) -> Ran<T> {
    let (mut output, mut read_clock) = (String::new(), false);
    let mut warnings = Vec::new();
    let compiled = match script {
        Script::File { source, .. } => lua::Script::compile(source),
        Script::Config(script) => script.compile(),
    };
    let returned = compiled
        .as_ref()
        .map_err(Clone::clone)
        .and_then(|compiled| {
            let run = compiled.run(input);
            let found = miscompiled(compiled, &run).into_iter();
            warnings.extend(found.map(|warning| match script {
                Script::File { path, .. } => warning.in_file(path).with_file_name(),
                Script::Config(script) => script.error_within(warning).with_file_name(),
            }));
            (output, read_clock) = (run.output, run.read_clock);
            run.result
        });
    let works_when_open = || {
        let libraries = Libraries::Open;
        let open = lua::Input {
            libraries,
            ..*input
        };
        input.libraries != libraries
            && (compiled.as_ref()).is_ok_and(|script| script.run(&open).result.is_ok())
    };
    let not_a_table = |lua_type| Refusal {
        text: format!("expect table output from Lua script, not {lua_type}"),
        hint: contract.hint.into(),
    };
    let result = match returned {
        Ok(Returned::Table(table)) => read(table).map_err(refused),
        Ok(Returned::Nil) => Err(refused(not_a_table("nil"))),
        Ok(Returned::Other(lua_type)) => Err(refused(not_a_table(lua_type))),
        Err(error) if error.kind == ErrorKind::Runtime && works_when_open() => Err(ScriptError {
            hint: Some(CLOSED_LIBRARIES.into()),
            ..crate::script::explain(error)
        }),
        Err(error) if error.kind == ErrorKind::Encoding => Err(refused(Refusal {
            hint: encoding_hint(&error.text).into(),
            text: format!("{}{}", contract.encoding_prefix, error.text),
        })),
        Err(error) if error.kind == ErrorKind::Runtime => Err(ScriptError {
            hint: (compiled.as_ref().ok()).and_then(|script| of_release(&error, script, input)),
            ..crate::script::explain(error)
        }),
        Err(error) => Err(crate::script::explain(error)),
    };
    let failure = |error| {
        let script = script.clone();
        Box::new(Failure { script, error })
    };
    Ran {
        result: result.map_err(failure),
        output,
        read_clock,
        warnings,
    }
}

pub(super) fn input<'a>(
    resource: &'a Value,
    params: &'a [(String, String)],
    settings: Settings,
) -> lua::Input<'a> {
    lua::Input {
        params,
        ..settings.input(resource)
    }
}

fn refused(refusal: Refusal) -> ScriptError {
    ScriptError {
        text: refusal.text,
        hint: Some(refusal.hint),
        ..ScriptError::default()
    }
}

fn encoding_hint(text: &str) -> &'static str {
    if text.ends_with("recursively nested tables to JSON") {
        "The same table stands twice in the result, which Argo CD refuses. Copy it for its second use."
    } else if text.ends_with("sparse array") {
        "A list in the result has a gap. Use `table.insert` and `table.remove`, which leave none."
    } else {
        "Argo CD turns the result into JSON, so each table must be a list or a map of plain values."
    }
}
