//! Reading a suite.

use healthpad_check::suite::Suite;
use healthpad_manifest::Diagnostic;

#[test]
fn keys_match_in_any_case_and_unknown_ones_only_warn() {
    let text = "Tests:\n- INPUTPATH: a\n  healthstatus: {Status: Healthy, message: 3}\n  name: x\n";
    let suite = Suite::parse(text).unwrap();
    let case = &suite.cases[0];
    assert_eq!(
        [
            &case.input_path,
            &case.expected.status,
            &case.expected.message
        ],
        ["a", "Healthy", "3"]
    );
    let warnings: Vec<_> = suite.warnings.iter().map(Diagnostic::to_string).collect();
    assert_eq!(
        warnings,
        [
            "line 4, column 3: `Tests[1].name` is ignored. The keys there are `inputPath`, `healthStatus`, `now`."
        ]
    );
}

#[test]
fn a_suite_of_the_wrong_shape_is_refused_at_its_place() {
    for (text, complaint) in [
        ("# none", "The suite has no tests"),
        ("tests: []", "The suite has no tests"),
        ("tests: a", "line 1, column 8: `tests` must be a list"),
        (
            "tests:\n- input: a",
            "line 2, column 3: `tests[1]` needs an `inputPath`",
        ),
        (
            "tests:\n- inputPath: a\n  healthStatus: Healthy",
            "line 3, column 17: `tests[1].healthStatus` must be a map",
        ),
        (
            "tests:\n- inputPath: a\n  now: noon",
            "line 3, column 8: `tests[1].now` must be a time",
        ),
    ] {
        let error = Suite::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(complaint), "{error}");
    }
}
