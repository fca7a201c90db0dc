use crate::{CEL_SYSTEMS, OBJECT, check_of, run_expression, try_judge};

#[test]
fn what_is_past_a_limit_of_ours_is_refused_as_ours() {
    for (expression, named) in [
        ("(".repeat(5_000), "nests more than 100 levels"),
        ("1 + ".repeat(5_000) + "1", "chains more than 250"),
        (
            "lists.range(9000).all(a, lists.range(900000).size() > 0) || true".into(),
            "30 million steps",
        ),
        (
            "['ab']".to_owned() + &".map(s, s + s)".repeat(60),
            "30 million steps",
        ),
        (
            "[1]".to_owned() + &".map(a, [a, a])".repeat(60) + ".map(a, a == a)",
            "30 million steps",
        ),
        (
            "[1]".to_owned() + &".map(a, [[[[[a]]]]])".repeat(100),
            "nests more than 400 levels",
        ),
        ("'a'.matches('((a{999}){999}){999}')".into(), "too large"),
        (
            "compareResourceQuantities('1e999999999', '1')".into(),
            "more than 1000 digits",
        ),
    ] {
        let error = try_judge("eno", &check_of("eno", &expression), OBJECT).unwrap_err();
        assert!(
            error.message.contains(named) && error.message.contains("healthpad's own"),
            "{error}"
        );
        assert!(error.location.is_some());
    }
}

#[test]
fn what_is_just_within_the_limits_runs() {
    for (expression, value) in [
        ("1 + ".repeat(249) + "1", "250"),
        ("int(".repeat(99) + "1" + &")".repeat(99), "1"),
        ("[1]".to_owned() + &".map(a, a)".repeat(240), "[1]"),
        ("false || ".repeat(5_000) + "true", "true"),
    ] {
        assert_eq!(
            run_expression("eno", &expression)
                .unwrap()
                .result
                .as_deref(),
            Ok(value)
        );
    }
}

#[test]
fn an_overlong_expression_is_rejected_as_cel_go_does() {
    let reason = run_expression("eno", &"1".repeat(100_001)).unwrap_err();
    assert!(reason.ends_with("size: 100001, limit 100000"));
}

#[test]
fn no_jumble_of_tokens_panics_or_points_outside_the_text() {
    let tokens = "self object s l m . . ? [ ] ( ) ( ) { } : , + - * / % ! == < && || in 1 -1 2u 0x 1e .5 'é' b'\\xff' r' \" \\ ` \
        .map(x, .all(x, x has( .size() .format([ '%.s' .matches( '[\\\\p{' .substring( .optMap(x, optional.of( timestamp( url( quantity( null";
    let tokens: Vec<_> = tokens.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(5);
    for turn in 0..6_000 {
        let expression: String = (0..random.usize(1..8))
            .map(|_| tokens[random.usize(..tokens.len())])
            .collect();
        let system = CEL_SYSTEMS[turn % 3];
        let check = check_of(system, &expression);
        for error in try_judge(system, &check, OBJECT).unwrap().errors() {
            assert!(check.get(error.span().unwrap()).is_some(), "{expression}");
        }
    }
}
