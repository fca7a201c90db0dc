use healthpad_manifest::{Location, Path, Span, Step, resources};
use serde_json::{Value, json};

fn path_of(steps: Value) -> Path {
    let step = |step: &Value| match step.as_str() {
        Some(key) => Step::Key(key.into()),
        None => Step::Index(step.as_u64().unwrap() as usize),
    };
    Path(steps.as_array().unwrap().iter().map(step).collect())
}

/// The text of a path's key and of its value, in the last resource.
fn written(text: &str, path: Value) -> [Option<&str>; 2] {
    let document = resources(text).last().unwrap().unwrap();
    let path = path_of(path);
    [document.key_span(&path), document.value_span(&path)].map(|span| Some(&text[span?]))
}

#[test]
fn spans_are_bytes_of_the_whole_text() {
    let text =
        "\u{feff}a: é\r\n---\r\n'b': # 🙂\r\n- \"x\"\r\n- {c: [1]}\r\n\r\nd: |\r\n  e\r\n\r\n";
    assert_eq!(
        written(text, json!(["b"])),
        [Some("'b'"), Some("- \"x\"\r\n- {c: [1]}")]
    );
    assert_eq!(written(text, json!(["b", 0])), [None, Some("\"x\"")]);
    assert_eq!(
        written(text, json!(["b", 1, "c"])),
        [Some("c"), Some("[1]")]
    );
    assert_eq!(written(text, json!(["d"])), [Some("d"), Some("|\r\n  e")]);
    assert_eq!(written(text, json!(["a"])), [None, None]);
}

#[test]
fn json_and_list_items_have_spans_too() {
    let text = r#"{"kind": "List", "items": [{"a": 1}, {"a": "\"é"}]}"#;
    assert_eq!(
        written(text, json!(["a"])),
        [Some(r#""a""#), Some(r#""\"é""#)]
    );
}

#[test]
fn a_span_leads_to_the_value_that_counts() {
    assert_eq!(written("a: 1\na: 2", json!(["a"]))[1], Some("2"));
    assert_eq!(
        written("a: &x {b: 1}\nc: {<<: *x}", json!(["c", "b"]))[1],
        Some("1")
    );
}

#[test]
fn a_location_counts_lines_and_characters() {
    let at = |span: Span| Location::of("a\r\nb\ré: c", span).to_string();
    assert_eq!(
        [at(3..4), at(9..10), at(6..7), at(99..99)],
        [
            "line 2, column 1",
            "line 3, column 4",
            "line 3, column 1",
            "line 3, column 5"
        ]
    );
}

#[test]
fn a_path_prints_as_a_script_would_write_it() {
    let path = path_of(json!(["items", 0, "labels", "a.io/b"]));
    assert_eq!(path.to_string(), r#"items[1].labels["a.io/b"]"#);
}

#[test]
fn both_ways_to_a_line_agree() {
    let text = "a\r\nb\rc\n\nd\n";
    let lines = healthpad_manifest::Lines::of(text);
    for (offset, line) in [(0, 1), (3, 2), (5, 3), (7, 4), (9, 5), (10, 6)] {
        let location = healthpad_manifest::Location::of(text, offset..offset);
        assert_eq!((lines.number(offset), location.line), (line, line));
    }
}
