//! Random scripts on random resources: the table and each translation say what the script does.

use fastrand::Rng;
use healthpad_argo::{HealthScript, Settings, Traced};
use healthpad_check::{Options, Sources};
use healthpad_manifest::{Resource, TextFile};
use healthpad_outcomes::{Table, Target};
use serde_json::{Value, json};

use crate::translated;

const SCRIPTS: u64 = 200;
const RESOURCES: usize = 30;

const START: &str = r#"local hs, status = { status = "Progressing" }, obj.status or {}
local flag, count, kept, byType, names = false, 0, nil, {}, {}
local function find(wanted)
  for _, c in ipairs(status.conditions or {}) do
    if c.type == wanted then return c end
  end
end
local function has(list, wanted)
  for _, each in ipairs(list) do if each == wanted then return true end end
  return false
end
"#;
const TESTS: &[&str] = &[
    r#"status.phase == "A""#,
    r#"status.phase ~= "B""#,
    "status.phase",
    "obj.spec.paused",
    "obj.spec.paused == false",
    r#"has({ "A", "" }, status.phase)"#,
    "(status.ready or 0) < (obj.spec.wanted or 1)",
    "status.ready == obj.spec.wanted",
    "status.ready ~= nil and status.ready + 1 >= 2",
    "status.conditions == nil",
    "#(status.conditions or {}) > 1",
    r#"(find("X") or {}).status == "True""#,
    r#"find("Y")"#,
    r#"(byType.X or {}).status ~= "False""#,
    r#"kept and kept.status == "False""#,
    r#"status.phase and status.phase:find("^A")"#,
    r#"type(status.ready) == "number""#,
    "flag",
    "count > 0",
    "count == 2",
    "#names >= 1",
    r#"hs.status == "Healthy""#,
];
const ITEM_TESTS: &[&str] = &[
    r#"c.type == "X""#,
    r#"c.type == "Y""#,
    r#"c.status == "True""#,
    r#"c.status ~= "False""#,
    "c.status",
    "c.type == status.phase",
    "kept and kept.type == c.type",
];
const STEPS: &[&str] = &[
    "flag = true",
    "flag = false",
    "count = count + 1",
    "count = count + 2",
];
const ITEM_STEPS: &[&str] = &[
    "kept = c",
    r#"flag = c.status == "True""#,
    r#"byType[c.type or "none"] = c"#,
    "table.insert(names, c.type)",
    "do break end",
];
const LOOPS: &[&str] = &[
    "for _, c in ipairs(status.conditions or {}) do",
    "for _, c in pairs(status.conditions or {}) do",
    "for i = #(status.conditions or {}), 1, -1 do local c = status.conditions[i]",
    "for _, c in ipairs(status.parts or {}) do",
];

fn pick<'a>(rng: &mut Rng, texts: &[&'a str]) -> &'a str {
    texts[rng.usize(..texts.len())]
}

fn test(rng: &mut Rng, in_loop: bool) -> String {
    match rng.u8(..8) {
        0 => format!("({}) and ({})", test(rng, in_loop), test(rng, in_loop)),
        1 => format!("({}) or ({})", test(rng, in_loop), test(rng, in_loop)),
        2 => format!("not ({})", test(rng, in_loop)),
        3..7 if in_loop => pick(rng, ITEM_TESTS).into(),
        _ => pick(rng, TESTS).into(),
    }
}

fn block(rng: &mut Rng, depth: u8, in_loop: bool) -> String {
    let length = if depth == 0 {
        rng.u8(2..5)
    } else {
        rng.u8(1..3)
    };
    (0..length)
        .map(|_| statement(rng, depth, in_loop) + "\n")
        .collect()
}

fn statement(rng: &mut Rng, depth: u8, in_loop: bool) -> String {
    let status = pick(rng, &["Healthy", "Degraded", "Progressing", "Suspended"]);
    let inner = |rng: &mut Rng| block(rng, depth + 1, in_loop);
    match rng.u8(depth * 2..depth * 3 + 6) {
        0 | 1 => format!("{}\n{}end", pick(rng, LOOPS), block(rng, depth + 1, true)),
        2 if rng.bool() => format!("{}\n{}end", pick(rng, LOOPS), block(rng, depth + 1, true)),
        2..5 => format!("if {} then\n{}end", test(rng, in_loop), inner(rng)),
        5 => format!(
            "if {} then\n{}else\n{}end",
            test(rng, in_loop),
            inner(rng),
            inner(rng)
        ),
        _ => match rng.u8(..6) {
            0 | 1 => format!("hs.status = {status:?}"),
            2 => format!("do return {{ status = {status:?} }} end"),
            3 | 4 if in_loop => pick(rng, ITEM_STEPS).into(),
            _ => pick(rng, STEPS).into(),
        },
    }
}

/// With each field left out at times.
fn some_of(rng: &mut Rng, fields: Value) -> Value {
    let choices = fields.as_object().unwrap().iter();
    let chosen = choices.filter_map(|(key, values)| {
        let value = values.get(rng.usize(..=values.as_array()?.len()))?;
        Some((key.clone(), value.clone()))
    });
    Value::Object(chosen.collect())
}

fn resource(rng: &mut Rng) -> Value {
    let mut list = || {
        let item = json!({ "type": ["X", "X", "Y", "A"], "status": ["True", "False", "Unknown"] });
        Value::from_iter((0..rng.u8(..5)).map(|_| some_of(rng, item.clone())))
    };
    let (conditions, parts) = ([list(), list(), list()], [list()]);
    let status = json!({ "phase": ["A", "B", "AB", ""], "ready": [0, 1, 2], "conditions": conditions, "parts": parts });
    json!({
        "apiVersion": "example.com/v1",
        "kind": "Widget",
        "metadata": { "name": "demo" },
        "spec": some_of(rng, json!({ "paused": [true, false], "wanted": [0, 2] })),
        "status": some_of(rng, status),
    })
}

#[test]
fn tables_and_translations_agree_with_their_scripts() {
    let (mut tables, mut translations) = (0, 0);
    for seed in 0..SCRIPTS {
        let rng = &mut Rng::with_seed(seed);
        let script = format!("{START}{}return hs", block(rng, 0, false));
        let Ok(table) = Table::of(&script) else {
            continue;
        };
        tables += 1;
        let checks = Target::ALL.into_iter().filter_map(|target| {
            let text = translated(&table, target).ok()?;
            let system = healthpad_systems::EVERY
                .iter()
                .find(|system| system.info().id == target.id())?;
            let check = system.load(Sources::bare(Some(TextFile::new("check.yaml", &text))));
            Some((
                target,
                check.unwrap_or_else(|error| panic!("{error}\n{text}")),
                text,
            ))
        });
        let checks: Vec<_> = checks.collect();
        translations += checks.len();
        let lua = HealthScript::new(&script).unwrap();
        for _ in 0..RESOURCES {
            let resource = resource(rng);
            let (assessment, Traced { trace, .. }) = lua.trace(&resource, Settings::new(true, 0));
            let status = assessment.result.unwrap().status;
            let row = &table.rows[table.row_of(&resource).unwrap()];
            assert_eq!(
                row.ending.status, status,
                "{seed}: {}\n{script}\n{resource}",
                row.when
            );
            let ran = trace
                .statements
                .iter()
                .filter(|statement| statement.runs > 0);
            for dead in ran.filter(|statement| {
                table
                    .dead
                    .iter()
                    .any(|block| block.contains(&statement.line))
            }) {
                let is_shared = script
                    .lines()
                    .nth(dead.line as usize - 1)
                    .unwrap()
                    .contains(" then return");
                assert!(
                    is_shared,
                    "{seed}: line {} is not dead\n{script}\n{resource}",
                    dead.line
                );
            }
            for (target, check, text) in &checks {
                let report = check.run(&[Resource::bare(&resource)], Options::at(0));
                let answer = (report.outcome.status(), report.errors().next());
                assert_eq!(
                    answer,
                    (Some(target.meaning(status)), None),
                    "{seed}\n{script}\n{text}\n{resource}"
                );
            }
        }
    }
    assert!(
        tables > SCRIPTS / 2 && translations as u64 > tables * 2,
        "{tables}, {translations}"
    );
}
