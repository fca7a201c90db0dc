//! Fixes settle, and leave a script that parses.

use healthpad_argo::lint::{Options, fix, lint};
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
    ("x = n // 2", "x = n // 2"),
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
    let script = "x = 1 + n // 2";
    for (options, division) in [
        (open, "x = 1 + math.floor(n / 2)"),
        (Options::default(), "x = 1 + (n - n % 2) / 2"),
    ] {
        let offered = lint(script, options).unwrap().remove(0).fixes;
        let offered: Vec<_> = offered.iter().map(|fix| fix.apply(script)).collect();
        assert_eq!(offered, [division, "x = 1 + n -- 2"]);
    }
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
            "x = obj.a and\n  # obj.b > 0 && true",
            "x = obj.a and\n  # obj.b > 0 and true",
        ),
        (
            "t = {\n  # the first\n  1 }",
            "t = {\n  -- the first\n  1 }",
        ),
        ("x = 1\n// one\ny = 2", "x = 1\n-- one\ny = 2"),
        ("x = 1 -/* a */ 2", "x = 1 - --[[ a ]] 2"),
        (
            "if obj.a or obj.b and obj.c then end",
            "if obj.a or obj.b and obj.c then end",
        ),
    ] {
        assert_eq!(fixed(before), after);
    }
}

#[test]
fn a_value_that_only_argo_cd_sees_is_mended() {
    for script in [
        "hs = {} hs.status = ¤ hs.message = 'a' .. hs.message return hs",
        "local s = ¤ if obj.a then s = 'Degraded' end return { status = s }",
        "local function result(s) return { status = s } end return result(¤)",
        "local by = { A = ¤ } return { status = by[obj.phase] }",
    ] {
        for wrong in ["\"healthy\"", "\"Helthy\"", "Healthy"] {
            let right = script.replace('¤', "\"Healthy\"");
            assert_eq!(fixed(&script.replace('¤', wrong)), right);
        }
    }
    assert_eq!(
        fixed("return { status = 'Healthy', message = #obj.a }"),
        "return { status = 'Healthy', message = tostring(#obj.a) }"
    );
}

#[test]
fn a_fix_that_guesses_or_could_change_a_run_is_only_offered() {
    for script in [
        "local want = 'healthy' local s = want if obj.s == want then s = 'Healthy' end return { status = s }",
        "local by = { healthy = 'Healthy' } local s = 'healthy' s = by[s] return { status = s }",
        "hs = { status = 'healthy' } hs.message = hs.status hs.status = 'Healthy' return hs",
        "hs = obj.status hs.status = 'healthy' if obj.status.status == 'Healthy' then x = 1 end return hs",
        "hs = { status = 'healthy' } x = _G.hs.status return hs",
        "hs = { status = 'Healthy', message = false } hs.message = hs.message or 'ok' return hs",
        "hs = { status = 'Healthy', message = 0 } if hs.message == 0 then hs.message = '' end return hs",
        "obj.status = 'healthy' return obj",
        "return { status = 'Regressing' }",
        "return { status = obj.a and Healthy or 'Degraded' }",
        "return { status = obj.phase == Healthy and 'Healthy' or 'Degraded' }",
        "return { status = 'Healthy', message = obj.a + obj.b + ' pods' }",
        "return { status = 'Healthy', message = 'left: ' + obj.a - 1 }",
        "return { status = pcall(function() return 'a' + obj.a end) and 'Healthy' or 'Degraded' }",
        "local spread = table.unpack return { status = spread and 'Healthy' or 'Degraded' }",
        "if obj.paused then null.message = 'x' end return { status = 'Healthy' }",
        "local a, b = 1, 2 a, b = b, a return { status = 'Healthy' }",
        "local timeout = 5 * 60 // 300",
        "x = n\n  // 2",
        "x = { a = n // k, b = 2,\n}",
        "x ^= 2",
        "x = a != b\nif x then",
        "x = a != b & c",
    ] {
        let fixes: Vec<_> = findings(script)
            .into_iter()
            .flat_map(|it| it.fixes)
            .collect();
        assert!(
            !fixes.is_empty() && fixes.iter().all(|fix| !fix.is_safe),
            "{script}"
        );
        assert_eq!(fixed(script), script);
    }
}

#[test]
fn more_habits_than_are_reported_are_mended_all_or_not_at_all() {
    let script = "x = 1 != 2\n".repeat(150);
    assert_eq!(fixed(&script), script.replace("!=", "~="));
    assert_eq!(fixed(&format!("{script}if")), script + "if");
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
        assert!(settled == script || parse(&settled).is_ok(), "{script}");
        if parse(&script).is_ok() {
            for fix in findings(&script).iter().flat_map(|finding| &finding.fixes) {
                assert!(parse(&fix.apply(&script)).is_ok(), "{script}: {fix:?}");
                applied += 1;
            }
        }
    }
    assert!(applied > 100, "{applied}");
}
