//! Whatever the script, fixing it keeps each verdict that had no error.

use fastrand::Rng;
use healthpad_argo::config::{self, Config};
use healthpad_argo::lint::{Options, fix};
use healthpad_argo::{HealthScript, Settings};
use healthpad_check::Verdict;
use healthpad_lua::syntax::parse;
use serde_json::{Value, json};

/// `S` stands for a status, `M` for a message, `T` for a test and `B` for another statement.
const STATEMENTS: [&str; 22] = [
    "hs.status = S",
    "hs.status = S",
    "hs.message = M",
    "hs = { status = S, message = M }",
    "state = S",
    "hs.status = state",
    "state = names[state] or S",
    "hs.status = T and S or S",
    "hs.status = by[obj.status.phase] or S",
    "hs.message = hs.status",
    "hs.message = tostring(state)",
    "hs = result(S, M)",
    "alias = hs",
    "if T then B end",
    "if T then B else B end",
    "if T then return { status = S, message = M } end",
    "if T then return result(state, M) end",
    "if T then return 'Degraded' end",
    "if obj.status.ready > 5 then null.message = 'x' end",
    "if not pcall(function() return 'a' + obj.kind end) then B end",
    "local u = table.unpack if u then B end",
    "for _, v in pairs(hs) do if v == 'Healthy' then state = S end end",
];
const STATUSES: [&str; 9] = [
    "'Healthy'",
    "\"Degraded\"",
    "'Progressing'",
    "'Progressing'",
    "'healthy'",
    "\"degraded\"",
    "'Progresing'",
    "Healthy",
    "(Suspended or 'Missing')",
];
const MESSAGES: [&str; 9] = [
    "'fine'",
    "'fine'",
    "obj.kind",
    "false",
    "#obj.kind",
    "null",
    "'is ' + obj.kind",
    "tostring('inf' + obj.status.ready)",
    "obj.status.ready + obj.status.ready + ' pods'",
];
const TESTS: [&str; 12] = [
    "obj.status.ready > 0",
    "obj.status.phase == 'Failed'",
    "obj.status.phase == state",
    "obj.status.phase == Healthy",
    "obj.status.phase ~= null",
    "obj.status.phase != nil",
    "state == 'Healthy'",
    "hs.status == 'Healthy'",
    "not hs.status",
    "not hs.message",
    "alias.status == 'Degraded'",
    "type(hs.message) == 'number'",
];

fn expanded(pattern: &str, rng: &mut Rng) -> String {
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let choices = match word {
            "S" => &STATUSES[..],
            "M" => &MESSAGES,
            "T" => &TESTS,
            "B" => &STATEMENTS[..13],
            _ => return piece.to_owned(),
        };
        expanded(choices[rng.usize(..choices.len())], rng) + &piece[word.len()..]
    };
    let pieces = pattern.split_inclusive([' ', '(', '\n']);
    pieces.map(piece).collect()
}

fn any_script(rng: &mut Rng) -> String {
    let mut lines = vec![
        "local hs, state, alias = { status = S }, S, {}",
        "local names, by = { healthy = 'Healthy' }, { Failed = S }",
        "local function result(s, m) return { status = s, message = m } end",
    ];
    lines.extend((0..rng.usize(1..5)).map(|_| STATEMENTS[rng.usize(..STATEMENTS.len())]));
    lines.push(["return hs\n", "return { status = state }\n"][rng.usize(..2)]);
    expanded(&lines.join("\n"), rng)
}

/// For each of a few resources. An invalid or empty status counts as an error.
fn verdicts(script: &str) -> Vec<Option<Verdict>> {
    let script = HealthScript::new(script).unwrap();
    let settings = Settings::new(false, 0);
    let verdict = |status: Value| {
        let resource = json!({ "kind": "Oven", "status": status });
        let verdict = script.assess(&resource, settings).result.ok();
        verdict.filter(|verdict| verdict.note.is_none())
    };
    let statuses = [
        json!({ "ready": 0 }),
        json!({ "ready": 1, "phase": "Failed" }),
        json!({ "ready": 1, "phase": "healthy" }),
        json!({ "ready": 0, "phase": "Healthy" }),
    ];
    statuses.map(verdict).into()
}

#[test]
fn fixes_keep_every_verdict_that_had_no_error() {
    let (mut rng, mut kept, mut mended) = (Rng::with_seed(12), 0, 0);
    for _ in 0..1500 {
        let script = any_script(&mut rng);
        let fixed = fix(&script, Options::default()).unwrap().text;
        if fixed == script {
            continue;
        }
        assert!(parse(&fixed).is_ok(), "{script}");
        for (before, after) in verdicts(&script).into_iter().zip(verdicts(&fixed)) {
            match before {
                Some(_) => assert_eq!(before, after, "{script}\n{fixed}"),
                None => mended += usize::from(after.is_some()),
            }
            kept += usize::from(before.is_some());
        }
    }
    assert!(kept > 300 && mended > 300, "{kept} {mended}");
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// A key with a text, in one of YAML's styles.
fn member(key: &str, text: &str, style: usize) -> String {
    match style {
        0 => format!("{key}: {}\n", json!(text)),
        1 => format!(
            "{key}: > # folded\n{}",
            indented(&text.replace('\n', "\n\n"))
        ),
        2 => format!("{key}: '{}'\n", text.replace('\'', "''").replace('\n', " ")),
        _ => format!("{key}: | # kept\n{}", indented(text)),
    }
}

fn any_configuration(rng: &mut Rng) -> String {
    let mut script = |key: &str| member(key, &any_script(rng), rng.usize(..6));
    let split =
        ["A", "B"].map(|kind| script(&format!("resource.customizations.health.a.io_{kind}")));
    let nested =
        ["C", "D"].map(|kind| format!("a.io/{kind}:\n{}", indented(&script("health.lua"))));
    let nested = member(
        "resource.customizations",
        &nested.concat(),
        3 * rng.usize(..2),
    );
    let keys = indented(&format!("url: a != b # mine\n{}{nested}", split.concat()));
    let values = format!("configs:\n{}", indented(&format!("cm:\n{keys}")));
    let text = match rng.usize(..3) {
        0 => format!("kind: ConfigMap\nmetadata: {{name: argocd-cm}}\ndata:\n{keys}"),
        1 => format!(
            "kind: Application\nhelm:\n{}",
            indented(&member("values", &values, 3))
        ),
        _ => values,
    };
    text.replace('\n', ["\n", "\r\n"][rng.usize(..2)])
}

#[test]
fn each_script_of_a_configuration_is_fixed_as_it_would_be_alone() {
    let scripts = |text: &str| -> Vec<_> {
        let entries = Config::read("cm.yaml", text).entries.into_iter();
        entries
            .map(|it| it.script().unwrap().text().to_owned())
            .collect()
    };
    let (mut rng, mut applied) = (Rng::with_seed(12), 0);
    for _ in 0..100 {
        let text = any_configuration(&mut rng);
        let linted = config::lint("cm.yaml", &text, None, true).unwrap();
        let (before, after) = (scripts(&text), scripts(&linted.text));
        assert_eq!((linted.scripts, after.len()), (4, 4), "{text}");
        for (before, after) in before.iter().zip(&after) {
            assert_eq!(
                *after,
                fix(before, Options::default()).unwrap().text,
                "{text}"
            );
        }
        for kept in ["url: a != b # mine", "# kept", "# folded", "\r\n", "\n"] {
            let count = |text: &str| text.matches(kept).count();
            assert_eq!(count(&linted.text), count(&text), "{text}");
        }
        applied += linted.fixed;
    }
    assert!(applied > 200, "{applied}");
}
