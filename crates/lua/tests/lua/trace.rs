use healthpad_lua::{Input, Libraries, Script};
use serde_json::json;

use crate::{NOW, generate};

#[test]
fn tracing_never_changes_a_run() {
    let object = json!({ "n": 4, "name": "kiln", "list": [1, "two", { "n": 3 }] });
    let input = Input {
        object: &object,
        params: &[],
        libraries: Libraries::Open,
        now: NOW,
        dialect: Default::default(),
    };
    let mut rng = fastrand::Rng::with_seed(7);
    let mut finished = 0;
    for _ in 0..600 {
        let source = generate::script(&mut rng);
        let script = Script::compile(&source).unwrap_or_else(|error| panic!("{error}\n{source}"));
        let (run, trace) = script.trace(&input);
        assert_eq!(run, script.run(&input), "{source}");
        assert!(!trace.cut && trace.statements[0].runs == 1, "{source}");
        finished += u32::from(run.result.is_ok());
    }
    assert!(
        (100..500).contains(&finished),
        "{finished} ran to their end"
    );
}

#[test]
fn every_kind_of_line_end_counts_as_one() {
    for end in ["\n", "\r\n", "\r"] {
        let script = Script::compile(&["local a", "", "local b"].join(end)).unwrap();
        let statements = script.blank_trace().statements;
        let lines: Vec<_> = statements.iter().map(|statement| statement.line).collect();
        assert_eq!(lines, [1, 3], "{end:?}");
    }
}
