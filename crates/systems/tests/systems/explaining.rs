use healthpad_systems::{find, recognise};

use crate::{CEL_SYSTEMS, OBJECT, check_of, judge, judge_expression, run_expression, warnings_of};

#[test]
fn an_error_is_marked_in_every_style_of_scalar() {
    for scalar in [
        "s != 'é' && m.gone > 1",
        "s != 'é'\n    && m.gone > 1 # why",
        "'s != ''é'' && m.gone > 1'",
        r#""s != \"\u00e9\\t\"\t&&\x20m.gone > 1""#,
        "\"s != 'é' \\\n    && m.gone > 1\"",
        "| # why\n    s != 'é' &&\n\n      m.gone > 1\n",
        ">-\r\n    s != 'é'\r\n    && m.gone > 1\r\n",
        "&shared !!str s != 'é' && m.gone > 1",
    ] {
        let check = format!("- apiVersion: v1\n  current: {scalar}");
        let report = judge("flux", &check, OBJECT);
        let span = report.errors().next().unwrap().span().unwrap();
        assert_eq!(&check[span], "m.gone", "{scalar}");
    }
}

#[test]
fn recognised_mistakes_get_a_hint() {
    for (system, expression, hint) in [
        ("flux", r"s == 'a\n", "not closed"),
        ("flux", r"s == 'a\d'", "no such escape"),
        (
            "eno",
            "self.metadata.nmae",
            "`metadata` has no field `nmae`. Did you mean `name`?",
        ),
        ("eno", "self.m.other", "test `has(self.m.other)` first."),
        ("ocm", "object.m.other", "`object.m.?other.orValue(…)`"),
        (
            "eno",
            "self.s > 1",
            "One is a string and the other a number.",
        ),
        (
            "eno",
            "isQuantity(self.s)",
            "Eno does not have `isQuantity`. It exists in OCM.",
        ),
        (
            "eno",
            "self.l.indexOf(1)",
            "Only OCM has `list(T).indexOf(T) -> int`",
        ),
        (
            "flux",
            "lists.range(2)",
            "Flux does not have `lists.range`. It exists in Eno.",
        ),
        ("flux", "s.length()", "CEL calls it `size`."),
        ("flux", "self.s", "Flux has no `self`."),
        ("ocm", "self.s", "OCM calls the live object `object`."),
        ("flux", "b and b", "Write `&&`"),
        ("flux", "duration('1d')", "There is no unit for days"),
    ] {
        let report = judge_expression(system, expression);
        let errors: Vec<_> = report.errors().collect();
        assert!(
            errors
                .iter()
                .flat_map(|error| &error.hint)
                .any(|found| found.contains(hint)),
            "{expression}: {errors:?}"
        );
    }
}

#[test]
fn comparing_a_boolean_with_a_string_is_flagged() {
    let warning = warnings_of(&judge_expression("eno", "self.b == 'True'")).remove(0);
    assert!(warning.hint.unwrap().contains("unquoted `True`"));
}

#[test]
fn a_trace_lists_the_fields_found_and_those_absent() {
    let trace = run_expression("eno", "has(self.m.z) || self.l[1] == 2")
        .unwrap()
        .trace
        .unwrap();
    let reads: Vec<_> = trace
        .reads
        .iter()
        .map(|read| (&*read.text, read.value.as_deref()))
        .collect();
    assert_eq!(
        reads,
        [
            ("m", Some(r#"{"k": 1}"#)),
            ("m.z", None),
            ("l", Some("[1, 2]")),
            ("l[1]", Some("2"))
        ]
    );
    assert_eq!(&OBJECT[trace.reads[3].resource_span.clone().unwrap()], "2");
}

#[test]
fn a_trace_keeps_the_first_turns_of_a_long_loop_and_the_one_that_decided() {
    let trace = run_expression("eno", "lists.range(900).exists(x, x == 700)")
        .unwrap()
        .trace
        .unwrap();
    let test = trace
        .values
        .iter()
        .find(|values| values.text == "x == 700")
        .unwrap();
    assert_eq!((test.count, test.turns.len()), (701, 10));
    assert_eq!(
        (&*test.turns[9].items, test.turns[9].result.as_deref()),
        (&[700][..], Ok("true"))
    );
}

#[test]
fn a_pasted_check_is_recognised_and_nothing_else_is() {
    for system in CEL_SYSTEMS {
        assert_eq!(
            recognise(&check_of(system, "true")),
            Some(find(system).unwrap())
        );
    }
    for other in [
        OBJECT,
        "",
        "local current = {}\nreturn current",
        "apiVersion: v1\nmetadata: {}\ncurrent: 1",
    ] {
        assert_eq!(recognise(other), None, "{other}");
    }
}
