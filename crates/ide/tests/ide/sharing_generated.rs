//! What must hold of every link, on seeded scripts and resources.

use fastrand::Rng;
use healthpad_ide::{Question, Workspace};
use healthpad_manifest::to_yaml;
use serde_json::{Value, json};

use crate::{ide, workspace};

const SENT_AT: i64 = 1_000;
const READ_AT: i64 = 9_000;

/// Each leaves a text or nil in `v`.
const READS: [&str; 12] = [
    "v = obj.spec.password",
    "v = obj.spec.env[1].value",
    "v = obj.spec.env[2].name",
    "for _, e in ipairs(obj.spec.env) do v = e.value end",
    "v = obj.spec.args[3]",
    "v = table.concat(obj.spec.args)",
    "v = obj.spec.inner.data.a",
    "v = obj.spec.config",
    "v = '' for key in pairs(obj.spec.inner.data) do v = v .. key end",
    "v = obj.status.message",
    "v = obj.status.phase",
    "v = require('os').time() > 5000 and 'late' or nil",
];
const USES: [&str; 7] = [
    "if v == nil then hs.status = 'Missing' end",
    "if v ~= '' then hs.status = 'Progressing' end",
    "if v == 'Ready' then return { status = 'Suspended' } end",
    "if v and #v > 7 then hs.status = 'Degraded' end",
    "hs.message = v",
    "hs.message = (hs.message or '') .. v",
    "if v and string.find(v, '1') then hs.status = 'Unknown' end",
];

fn script(random: &mut Rng) -> String {
    let steps = (0..random.usize(1..4)).map(|_| {
        let (read, used) = (random.choice(READS), random.choice(USES));
        format!("{}\n{}\n", read.unwrap(), used.unwrap())
    });
    let steps: String = steps.collect();
    format!("local hs, v = {{ status = 'Healthy' }}\n{steps}return hs")
}

/// It holds one secret, in one of several places. Everywhere else there is a harmless word.
fn resource(random: &mut Rng, secret: &str) -> Value {
    let mut spec = json!({
        "env": [{ "name": "MODE", "value": "fast" }, { "value": "eu", "name": "ZONE" }],
        "args": ["run", "--mode", "fast"],
        "inner": { "kind": "ConfigMap", "data": { "a": "b" } },
    });
    match random.usize(..6) {
        0 => spec["password"] = secret.into(),
        1 => spec["env"][0] = json!({ "name": "DB_PASSWORD", "value": secret }),
        2 => spec["env"][1] = json!({ "value": secret, "name": "SECRET_KEY_BASE" }),
        3 => spec["args"] = json!(["run", "--password", secret]),
        4 => spec["inner"] = json!({ "data": { "a": secret }, "kind": "Secret" }),
        _ => spec["config"] = json!({ "db": { "token": secret } }).to_string().into(),
    }
    let message = match secret.len() > 5 && random.usize(..3) == 0 {
        true => format!("cannot log in with {secret}"),
        false => "fine".into(),
    };
    let phase = random.choice(["Ready", "Pending"]);
    let status = json!({ "phase": phase, "message": message });
    json!({ "apiVersion": "a.io/v1", "kind": "A", "spec": spec, "status": status })
}

const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nstatus: {phase: Pending}\n";

/// One resource or several, with any of them on show.
fn generated(random: &mut Rng, secret: &str) -> Workspace {
    let mut documents = vec![resource(random, secret)];
    documents.extend(random.bool().then(|| resource(random, secret)));
    let write = |document| match random.bool() {
        true => to_yaml(document),
        false => format!("{document}\n"),
    };
    let mut texts: Vec<_> = documents.iter().map(write).collect();
    texts.extend(random.bool().then(|| CLAIM.into()));
    let mut workspace = workspace(&script(random), &texts.join("---\n"));
    workspace.settings.open_libs = random.bool();
    workspace.settings.item = Some(random.usize(..texts.len()));
    workspace.settings.now = (random.usize(..4) == 0).then_some(7_000);
    workspace
}

#[test]
fn a_secret_flagged_before_trimming_is_gone_after_it_or_still_flagged() {
    let (mut random, mut gone, mut flagged) = (Rng::with_seed(1), 0, 0);
    for _ in 0..300 {
        let secret = random.choice(["$up3r!x1", "#1z", "hunter2"]).unwrap();
        let question = Question::new(generated(&mut random, secret), SENT_AT);
        assert_ne!(question.workspace.secrets(), []);
        let shared = ide().share(&question, true).unwrap();
        let text = shared.workspace.text("testdata/mine.yaml");
        let holds_it = text.contains(secret);
        assert_eq!(holds_it, !shared.secrets.is_empty(), "{text}");
        *if holds_it { &mut flagged } else { &mut gone } += 1;
    }
    assert!(gone > 30 && flagged > 30, "{gone} gone, {flagged} flagged");
}

#[test]
fn a_link_gives_its_senders_verdicts_whole_or_trimmed() {
    let seen = |question: &Question| {
        let (shown, survey) = (ide().verdict(question), ide().survey(question, |_, _| ()));
        let rows = survey.table.rows.into_iter();
        let rows: Vec<_> = rows
            .map(|row| (row.item, row.health, row.message))
            .collect();
        let outcome = shown.report.outcome;
        let message = outcome.message().to_owned();
        (shown.item, outcome.status(), message, rows)
    };
    let mut random = Rng::with_seed(2);
    for _ in 0..200 {
        let sent = Question::new(generated(&mut random, "hunter2"), SENT_AT);
        let shared = ide().share(&sent, random.bool()).unwrap();
        let opened = Workspace::from_fragment(&shared.workspace.to_fragment().unwrap());
        let read = Question::new(opened.unwrap(), READ_AT);
        let script = sent.workspace.text(Workspace::SCRIPT);
        assert_eq!(seen(&read), seen(&sent), "{script}");
    }
}
