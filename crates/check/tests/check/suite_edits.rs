use fastrand::Rng;
use healthpad_check::suite::{Expected, Suite, SuiteEdit};

const SUITE: &str = r#"# About all
tests:
  # About a
  - inputPath: a.yaml # beside a
    healthStatus:
      status: Healthy # beside its status
      message: "fine"

  - healthStatus: {status: Degraded, message: bad}
    inputPath: b.yaml
    # Inside b
# The end
"#;

fn expected(status: &str, message: &str) -> Expected {
    Expected {
        status: status.into(),
        message: message.into(),
    }
}

#[test]
fn a_new_suite_is_laid_out_as_argo_cds_own() {
    let text = SuiteEdit::Add(vec!["a.yaml".into()]).apply("").unwrap();
    let text = SuiteEdit::Expect(vec![(0, expected("Healthy", "yes"))])
        .apply(&text)
        .unwrap();
    let text = SuiteEdit::SetClock(0, Some(60)).apply(&text).unwrap();
    let wanted = r#"tests:
  - inputPath: a.yaml
    healthStatus:
      status: Healthy
      message: "yes"
    now: "1970-01-01T00:01:00Z"
"#;
    assert_eq!(text, wanted);
}

#[test]
fn only_what_changes_is_rewritten() {
    let edit = SuiteEdit::Expect(vec![
        (0, expected("Missing", "gone")),
        (1, expected("Degraded", "a, b")),
    ]);
    let wanted = SUITE
        .replace("Healthy", "Missing")
        .replace("fine", "gone")
        .replace("bad", "\"a, b\"");
    assert_eq!(edit.apply(SUITE).unwrap(), wanted);
    assert_eq!(
        SuiteEdit::Rename(0, "c.yaml".into()).apply(SUITE).unwrap(),
        SUITE.replace("a.yaml", "c.yaml")
    );
    let added = SuiteEdit::Add(vec!["c.yaml".into()]).apply(SUITE).unwrap();
    assert_eq!(
        added,
        SUITE.replace("# The end", "\n  - inputPath: c.yaml\n# The end")
    );
    assert_eq!(SuiteEdit::Remove(2).apply(&added).unwrap(), SUITE);
}

#[test]
fn a_cases_comments_go_where_it_goes() {
    let (top, cases) = SUITE
        .strip_suffix("# The end\n")
        .unwrap()
        .split_at(SUITE.find("  # About a\n").unwrap());
    let (a, b) = cases.split_once("\n\n").unwrap();
    let moved = SuiteEdit::Move { from: 1, to: 0 }.apply(SUITE).unwrap();
    assert_eq!(moved, format!("{top}{b}\n{a}\n# The end\n"));
    assert_eq!(
        SuiteEdit::Remove(0).apply(SUITE).unwrap(),
        format!("{top}{b}# The end\n")
    );
}

#[test]
fn a_shared_anchor_is_never_changed_behind_another_cases_back() {
    let text = "tests:\n- inputPath: a\n  healthStatus: &ok {status: Healthy}\n- inputPath: b\n  healthStatus: *ok\n";
    let edit = SuiteEdit::Expect(vec![(0, expected("Degraded", ""))]);
    let cases = Suite::parse(&edit.apply(text).unwrap()).unwrap().cases;
    assert_eq!(
        [&cases[0].expected.status, &cases[1].expected.status],
        ["Degraded", "Healthy"]
    );
    let error = edit.apply(&format!("# A comment\n{text}")).unwrap_err();
    assert!(error.message.contains("by hand"), "{error}");
}

#[test]
fn a_comment_within_a_changed_value_stays_or_the_change_is_refused() {
    let suite = |health: &str| format!("tests:\n- inputPath: a\n  healthStatus:{health}\n");
    let edit = SuiteEdit::Expect(vec![(0, expected("Healthy", "new"))]);
    let with_message = |text| suite(&format!("\n    status: Healthy\n    message: {text}"));
    for (before, after) in [
        (">- # agreed\n      old # text", "new # agreed"),
        (
            "&a |2  # agreed\n      old\n    # below",
            "new  # agreed\n    # below",
        ),
        ("|\n      # text", "new"),
        ("'| # text' # agreed", "new # agreed"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let [before, after] =
                [before, after].map(|it| with_message(it).replace('\n', line_end));
            assert_eq!(edit.apply(&before).unwrap(), after);
        }
    }
    let error = edit.apply(&suite(" { # agreed\n    status: Healthy }"));
    assert!(error.unwrap_err().message.contains("by hand"));
}

#[test]
fn a_case_that_is_not_there_is_an_error() {
    assert_eq!(
        SuiteEdit::Remove(2).apply(SUITE).unwrap_err().message,
        "The suite has no case 3."
    );
}

type Model = Vec<(String, Expected, Option<i64>)>;

#[test]
fn any_edits_read_back_as_made_and_keep_the_comments() {
    let starts = [
        SUITE.to_owned(),
        format!("\u{feff}{}", SUITE.replace('\n', "\r\n")),
        "# About all\n".into(),
        "tests: [] # About all".into(),
        "---\n# About all\nTests:\n- InputPath: a\n  HealthStatus:\n    message: >\n      long\n\n      text\n    status:\n- now: 2026-01-15T12:00:00Z\n  inputPath: 'b'\nother: 1".into(),
        "# About all\ntests:\n    - # first\n        inputPath: a\n        healthStatus:\n    -   {inputPath: b}".into(),
        r#"{"tests": [{"inputPath": "a", "healthStatus": {"status": "Healthy"}}]}"#.into(),
    ];
    let mut rng = Rng::with_seed(1);
    for start in starts.iter().cycle().take(140) {
        let (mut text, mut model) = (start.clone(), read(start));
        for _ in 0..8 {
            let edit = any_edit(&mut rng, &mut model);
            text = edit
                .apply(&text)
                .unwrap_or_else(|error| panic!("{error} {edit:?}\n{text}"));
            assert_eq!(read(&text), model, "{edit:?}\n{text}");
            for comment in ["# About all", "# The end"] {
                assert_eq!(text.contains(comment), start.contains(comment), "{text}");
            }
            assert_eq!(
                start.contains('\r'),
                text.matches("\r\n").count() == text.matches('\n').count().max(1)
            );
        }
    }
}

fn read(text: &str) -> Model {
    let cases = Suite::parse_draft(text).unwrap().cases.into_iter();
    cases
        .map(|case| (case.input_path, case.expected, case.now))
        .collect()
}

/// Makes the same edit to the model.
fn any_edit(rng: &mut Rng, model: &mut Model) -> SuiteEdit {
    const TEXTS: [&str; 10] = [
        "a", "yes", "010", "a: b", "a #b", "{a, b}", "'\"", " é ", "a\nb", " a\n\n",
    ];
    let text = TEXTS[rng.usize(..TEXTS.len())].to_owned();
    let [index, to] = [(); 2].map(|()| rng.usize(..model.len().max(1)));
    match if model.is_empty() { 0 } else { rng.u8(..7) } {
        0 => {
            model.push((text.clone(), Expected::default(), None));
            SuiteEdit::Add(vec![text])
        }
        1 => {
            model.remove(index);
            SuiteEdit::Remove(index)
        }
        2 => {
            let case = model.remove(index);
            model.insert(to, case);
            SuiteEdit::Move { from: index, to }
        }
        3 => {
            model[index].0 = text.clone();
            SuiteEdit::Rename(index, text)
        }
        4 => {
            model[index].2 = rng.bool().then(|| rng.i64(0..2_000_000_000));
            SuiteEdit::SetClock(index, model[index].2)
        }
        _ => {
            model[index].1 = expected(
                ["Healthy", ""][rng.usize(..2)],
                if rng.bool() { &text } else { "" },
            );
            SuiteEdit::Expect(vec![(index, model[index].1.clone())])
        }
    }
}
