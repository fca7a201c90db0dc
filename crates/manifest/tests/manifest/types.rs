//! Values as Kubernetes types them, which is by YAML 1.1.

use serde_json::{Value, json};

use crate::read;

#[track_caller]
fn check(texts: &str, expected: Value) {
    let values = texts
        .split(" ; ")
        .map(|text| read(&format!("a: {text}"))["a"].take());
    assert_eq!(values.collect::<Value>(), expected);
}

#[test]
fn many_words_are_booleans() {
    check(
        "True ; yes ; Y ; ON ; False ; no ; n ; Off",
        json!([true, true, true, true, false, false, false, false]),
    );
    check(
        "'True' ; \"yes\" ; tRUE ; !!str on",
        json!(["True", "yes", "tRUE", "on"]),
    );
    check(
        "~ ; null ; NULL ;  ; None",
        json!([null, null, null, null, "None"]),
    );
}

#[test]
fn numbers_come_in_many_spellings() {
    check(
        "010 ; 0o10 ; 0x1F ; 0b11 ; 1_000 ; +5 ; 08",
        json!([8, 8, 31, 3, 1000, 5, 8]),
    );
    check(
        "1.0 ; 1e3 ; 1.10 ; .5 ; !!float 2",
        json!([1, 1000, 1.1, 0.5, 2]),
    );
    check(
        "9223372036854775807 ; 9223372036854775808",
        json!([i64::MAX, 2f64.powi(63)]),
    );
}

#[test]
fn times_and_versions_stay_text() {
    let texts = [
        "2026-01-15T12:00:00Z",
        "2026-01-15",
        "1:30",
        "1.2.3",
        "100m",
        "1e999",
    ];
    check(&texts.join(" ; "), json!(texts));
}

#[test]
fn keys_become_text_and_the_last_of_a_name_counts() {
    assert_eq!(
        read("on: a\n0x10: b\n1.5: c"),
        json!({"true": "a", "16": "b", "1.5": "c"})
    );
    assert_eq!(read("1048576.25: a"), json!({"1.0485762e+06": "a"}));
    assert_eq!(read("a: {b: 1}\na: {c: 2}"), json!({"a": {"c": 2}}));
}

#[test]
fn aliases_and_merges_are_expanded() {
    let value = read("a: &a {k: 1, l: 1}\nb: &b {k: 2, m: 2}\nc: {<<: [*a, *b], l: 3}\nd: *a");
    assert_eq!(value["c"], json!({"k": 1, "l": 3, "m": 2}));
    assert_eq!(value["d"], value["a"]);
}

#[test]
fn a_block_that_ends_the_text_gains_no_line_break() {
    check(
        "|\n  x ; |\n  x\n ; >-\n  x\n  z ; !!binary aGk=",
        json!(["x", "x\n", "x z", "hi"]),
    );
}

#[test]
fn json_is_read_as_json() {
    let text = "{\n\t\"a\": \"\\ud83d\\ude42\\/\",\n\t\"b\": [1.0, \"yes\", null]\n}";
    assert_eq!(read(text), json!({"a": "🙂/", "b": [1, "yes", null]}));
}
