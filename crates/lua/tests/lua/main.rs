//! The dialect through its public interface. Expected values are what Argo CD gives.

mod base;
mod coroutines;
mod errors;
mod format;
mod generate;
mod language;
mod limits;
mod math;
mod metatables;
mod numbers;
mod older;
mod os;
mod patterns;
mod results;
mod strings;
mod syntax;
mod tables;
mod trace;

use healthpad_lua::{Dialect, Error, Input, Libraries, Returned, Run, STACK_BYTES, Script};
use serde_json::{Value, json};

/// 2026-01-15T12:00:00Z
const NOW: i64 = 1_768_478_400;

fn run_on(source: &str, object: &Value, libraries: Libraries) -> Run {
    run_in(Dialect::default(), source, object, libraries)
}

fn run_in(dialect: Dialect, source: &str, object: &Value, libraries: Libraries) -> Run {
    let run = || {
        let input = Input {
            object,
            params: &[],
            libraries,
            now: NOW,
            dialect,
        };
        match Script::compile(source) {
            Ok(script) => script.run(&input),
            Err(error) => Run {
                result: Err(error),
                output: String::new(),
                read_clock: false,
                merged_nils: Vec::new(),
            },
        }
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, run).unwrap().join().unwrap()
    })
}

fn run(source: &str) -> Run {
    run_on(source, &json!({}), Libraries::Open)
}

fn result(source: &str) -> Returned {
    run(source).result.unwrap()
}

fn error(source: &str) -> Error {
    run(source).result.unwrap_err()
}

/// Each script must print this, with tabs and line ends as spaces, or fail with it.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut differences = String::new();
    for (source, expected) in cases {
        let run = run(source);
        let actual = match run.result {
            Ok(_) => run.output.trim_end().replace(['\t', '\n'], " "),
            Err(error) => error.text,
        };
        if actual != *expected {
            differences += &format!("\n{source}\n  expected {expected}\n  got      {actual}");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}
