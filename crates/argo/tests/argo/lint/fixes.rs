//! Fixes settle, and leave a script that parses.

use healthpad_argo::lint::{Options, fix};
use healthpad_lua::syntax::parse;

use super::reference::rules;
use super::{findings, rules_of};

#[track_caller]
fn fixed(script: &str) -> String {
    let once = fix(script, Options::default()).unwrap();
    assert_eq!(
        fix(&once.text, Options::default()).unwrap().count,
        0,
        "{script}"
    );
    once.text
}

const FOREIGN: [(&str, &str); 20] = [
    (
        "x = a != b && !c || d === e",
        "x = a ~= b and not c or d == e",
    ),
    ("x = a&&(!b)", "x = a and (not b)"),
    (
        "x = 'a != b' -- &&\nx = a <> b",
        "x = 'a != b' -- &&\nx = a ~= b",
    ),
    ("t.n += 1", "t.n = t.n + 1"),
    ("n -= a - b", "n = n - (a - b)"),
    ("s ..= a .. b", "s = s .. a .. b"),
    ("n++\nx = 1", "n = n + 1\nx = 1"),
    ("t[f()] += 1", "t[f()] += 1"),
    ("x = n // 2", "x = (n - n % 2) / 2"),
    (
        "// it's != here\nx = 1 // the first one",
        "-- it's != here\nx = 1 -- the first one",
    ),
    ("x = n // half", "x = n // half"),
    ("# don't\nx = #t # a length", "-- don't\nx = #t -- a length"),
    ("/* a\nt[u[1]] */ x = 1", "--[==[ a\nt[u[1]] ]==] x = 1"),
    (
        "if a then\r\nelif b != 1 then\r\nend",
        "if a then\r\nelseif b ~= 1 then\r\nend",
    ),
    ("let x = “é”", "local x = \"é\""),
    ("local x <const> = 2 ** 3", "local x = 2 ^ 3"),
    ("x\u{a0}= 1", "x = 1"),
    ("x = a & b", "x = a & b"),
    ("x = a != null", "x = a ~= nil"),
    ("\u{feff}# title\nx = 1", "\u{feff}-- title\nx = 1"),
];

#[test]
fn foreign_syntax_becomes_lua_where_the_meaning_is_clear() {
    for (before, after) in FOREIGN {
        assert_eq!(rules_of(&findings(before))[0], "foreign-syntax", "{before}");
        assert_eq!(fixed(before), after);
    }
    let open = Options {
        open_libs: true,
        ..Options::default()
    };
    assert_eq!(
        fix("x = 1 + n // 2", open).unwrap().text,
        "x = 1 + math.floor(n / 2)"
    );
}

#[test]
fn all_foreign_syntax_is_reported_at_once_with_the_error_that_remains() {
    let script = "x = a && b\nx = a || b != c\nif x return end";
    let found = findings(script);
    let places: Vec<_> = found
        .iter()
        .map(|finding| (finding.line().unwrap(), &script[finding.span().unwrap()]))
        .collect();
    assert_eq!(places[..3], [(1, "&&"), (2, "||"), (2, "!=")]);
    assert_eq!(
        (found[3].line().unwrap(), found[3].rule.as_str()),
        (3, "syntax-error")
    );
}

#[test]
fn only_what_is_certain_is_applied() {
    for (before, after) in [
        (
            "return { status = 'healthy' }",
            "return { status = 'Healthy' }",
        ),
        (
            "return { status = 'Unhealthy' }",
            "return { status = 'Unhealthy' }",
        ),
        (
            "return { status = Degraded }",
            "return { status = \"Degraded\" }",
        ),
        ("return 'Healthy'", "return { status = 'Healthy' }"),
        ("x = 'a: '+obj.a + 'b'", "x = 'a: ' .. obj.a .. 'b'"),
        ("x = table.unpack(obj.a)", "x = unpack(obj.a)"),
        (
            "local a, b a, b = b, a",
            "local a, b a, b = unpack({ b, a }, 1, 2)",
        ),
        (
            "if obj.a or obj.b and obj.c then end",
            "if obj.a or obj.b and obj.c then end",
        ),
    ] {
        assert_eq!(fixed(before), after);
    }
}

#[test]
fn each_fix_of_the_reference_removes_a_finding() {
    for rule in rules() {
        let before = findings(&rule.bad);
        for fix in before.iter().flat_map(|finding| &finding.fixes) {
            assert!(
                findings(&fix.apply(&rule.bad)).len() < before.len(),
                "{}: {fix:?}",
                rule.name
            );
        }
    }
}

#[test]
fn fixes_of_mangled_scripts_settle_and_keep_the_syntax() {
    let mut scripts: Vec<_> = rules().into_iter().map(|rule| rule.bad).collect();
    scripts.extend(FOREIGN.map(|(before, _)| before.to_owned()));
    let words: Vec<_> = scripts
        .iter()
        .flat_map(|script| script.split(' '))
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut applied = 0;
    for _ in 0..3000 {
        let mut parts: Vec<_> = scripts[random.usize(..scripts.len())].split(' ').collect();
        let at = random.usize(..parts.len());
        parts[at] = words[random.usize(..words.len())];
        let script = parts.join(" ");
        let settled = fixed(&script);
        if parse(&script).is_ok() {
            assert!(parse(&settled).is_ok(), "{script}");
            for fix in findings(&script).iter().flat_map(|finding| &finding.fixes) {
                assert!(parse(&fix.apply(&script)).is_ok(), "{script}: {fix:?}");
                applied += 1;
            }
        }
    }
    assert!(applied > 100, "{applied}");
}
