//! Recordings: how they are read, what is found in them, and what is made of them.

use healthpad_ide::replay::{Replayed, Stream};
use healthpad_ide::{Status, Workspace};
use healthpad_manifest::{resources, to_yaml};
use serde_json::{Value, json};

use crate::{ask, ide, system, workspace};

const ROLLOUT: &str = include_str!("../../../../examples/rollout.yaml");
const WIDGET: &str = include_str!("../../../../examples/bugs/2-normal-start/bug.lua.txt");
const SOUND: &str = r#"local status, is = obj.status or {}, {}
for _, condition in ipairs(status.conditions or {}) do is[condition.type] = condition.status == "True" end
if status.observedGeneration ~= obj.metadata.generation or is.Progressing then return { status = "Progressing" } end
return { status = is.Stalled and "Degraded" or is.Ready and "Healthy" or "Progressing" }"#;
/// Says what each step tells it to.
const OBEDIENT: &str = "return { status = obj.metadata.labels.say }";

fn replayed(script: &str, recording: &str) -> Replayed {
    ide().replayed(&ask(&workspace(script, recording)))
}

fn findings(replayed: &Replayed) -> String {
    let found = replayed.findings.iter();
    Vec::from_iter(found.map(|it| format!("{} {}", it.label, it.place))).join(", ")
}

fn verdicts(replayed: &Replayed) -> String {
    replayed.steps.iter().map(|step| &step.word[..1]).collect()
}

fn steps() -> Vec<Value> {
    let documents = resources(ROLLOUT).map(Result::unwrap);
    documents.map(|it| it.value().clone()).collect()
}

fn joined(steps: &[Value], write: impl Fn(&Value) -> String, between: &str) -> String {
    Vec::from_iter(steps.iter().map(write)).join(between)
}

fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// Each step is its spec's number, its status, and the verdict for [`OBEDIENT`].
fn told(steps: &[(u32, &str, &str)]) -> String {
    let step = |(at, (spec, status, say)): (usize, &(u32, &str, &str))| {
        format!(
            "apiVersion: a.io/v1\nkind: Oven\nspec: {{size: {spec}}}\nstatus: {{{status}}}\n\
             metadata: {{name: big, resourceVersion: '{at}', labels: {{say: {say}}}}}\n---\n"
        )
    };
    steps.iter().enumerate().map(step).collect()
}

#[test]
fn every_form_of_a_watch_gives_the_same_steps() {
    let steps = steps();
    let event = |kind: &str, object: &Value| json!({ "object": object, "type": kind });
    let mut events: Vec<_> = steps.iter().map(|step| event("MODIFIED", step)).collect();
    events.insert(2, event("BOOKMARK", &json!({ "kind": "Widget" })));
    let list = json!({ "apiVersion": "v1", "items": [steps[0]], "kind": "List", "metadata": {} });
    let listed = [&[list], &steps[1..]].concat();
    let remarks =
        "Warning: v1 is deprecated: use v2\nW0102 15:04:05.000000 7 watch.go:1] lost: retrying\n";
    let forms = [
        format!("$ kubectl get widget -w -o yaml\n{ROLLOUT}^C\n$ "),
        format!("\u{feff}My rollout\n```yaml\n{ROLLOUT}```\n").replace('\n', "\r\n"),
        ROLLOUT.trim_end().into(),
        ROLLOUT
            .lines()
            .map(|line| format!("    {line}\n"))
            .collect(),
        joined(&steps, to_yaml, ""),
        joined(&steps, to_yaml, remarks) + "error: the watch has ended\n",
        joined(&steps, to_yaml, &format!("{remarks}---\n")),
        joined(&steps, pretty, remarks) + "^C",
        joined(&steps, Value::to_string, "\n"),
        joined(&listed, to_yaml, ""),
        joined(&events, to_yaml, "---\n"),
        joined(&events, to_yaml, ""),
        joined(&events, Value::to_string, "\n"),
    ];
    for form in forms {
        let found = replayed(WIDGET, &form);
        assert_eq!(verdicts(&found), "PDDHPHH", "{form}");
        assert_eq!(
            findings(&found),
            "transient-failure Step 2, early-healthy Step 6"
        );
        assert_eq!(found.notes, [""; 0], "{form}");

        // However it arrives.
        let (mut stream, mut pieces) = (Stream::default(), Vec::new());
        for letter in form.chars() {
            pieces.extend(stream.push(&letter.to_string()).unwrap());
        }
        pieces.extend(stream.finish());
        let read = pieces.iter().flat_map(|piece| piece.read().0);
        let read: Vec<_> = read.map(|it| it.unwrap().value().clone()).collect();
        assert_eq!(read, steps, "{form}");
    }
}

#[test]
fn a_last_step_that_is_cut_off_anywhere_changes_no_verdict() {
    for whole in [ROLLOUT.into(), joined(&steps(), pretty, "")] {
        let start = whole.rfind("apiVersion").unwrap();
        for (end, mark) in (start + 1..whole.len()).flat_map(|end| [(end, ""), (end, "^C")]) {
            let text = whole[..end].to_owned() + mark;
            let found = replayed(SOUND, &text);
            let is_named = found.notes.iter().any(|note| note.contains("cut off"));
            let expected = if is_named { "PPPHPP" } else { "PPPHPPH" };
            assert_eq!(verdicts(&found), expected, "{}", &text[start..]);
            assert_eq!(findings(&found), "", "{}", &text[start..]);
        }
    }
}

#[test]
fn a_broken_step_is_named_with_its_line_and_the_rest_is_replayed() {
    let text = ROLLOUT.replacen("readyReplicas: 2", "readyReplicas: 2: 3", 1);
    let line = text.lines().position(|it| it.contains("2: 3")).unwrap() + 1;
    let found = replayed(WIDGET, &text);
    assert_eq!(verdicts(&found), "PDHPHH");
    assert!(found.notes[0].starts_with(&format!("Left out at line {line}:")));

    let error = "---\ntype: ERROR\nobject: {kind: Status, message: too old}\n";
    let found = replayed(WIDGET, &(ROLLOUT.to_owned() + error));
    assert_eq!(verdicts(&found), "PDDHPHH");
    assert!(found.notes[0].ends_with("steps may be missing: too old."));
}

#[test]
fn a_dump_and_variants_by_hand_are_no_recording() {
    let copy = |change: fn(&mut Value, usize)| {
        let mut steps = steps();
        (steps.iter_mut().enumerate()).for_each(|(at, step)| change(&mut step["metadata"], at));
        let workspace = workspace(SOUND, &joined(&steps, to_yaml, "---\n"));
        ide().verdict(&ask(&workspace)).is_recording
    };
    assert!(!copy(
        |metadata, at| metadata["name"] = format!("n{at}").into()
    ));
    assert!(!copy(
        |metadata, at| metadata["uid"] = format!("u{at}").into()
    ));
    assert!(!copy(|metadata, _| metadata["resourceVersion"] = "1".into()));
    assert!(!copy(
        |metadata, _| *metadata = json!({ "name": "demo", "generation": 1 })
    ));
    assert!(copy(
        |metadata, at| *metadata = json!({ "name": "demo", "resourceVersion": at })
    ));
}

#[test]
fn objects_that_are_interleaved_or_made_again_keep_their_own_course() {
    let twin = |step: &Value| {
        let mut other = step.clone();
        other["metadata"]["name"] = "twin".into();
        [step.clone(), other]
    };
    let both: Vec<_> = steps()[..4].iter().flat_map(twin).collect();
    let found = replayed(WIDGET, &joined(&both, to_yaml, "---\n"));
    assert_eq!(verdicts(&found), "PDDHPDDH");
    assert!(findings(&found).ends_with("transient-failure Step 2 of example.com/Widget shop/twin"));

    let mut lives = steps()[1..4].to_vec();
    lives[2]["metadata"]["uid"] = "another".into();
    let found = replayed(WIDGET, &joined(&lives, to_yaml, "---\n"));
    assert_eq!(
        (verdicts(&found), findings(&found)),
        ("DDH".into(), "".into())
    );
    assert_eq!(found.steps[2].changes, ["The object was made again."]);
}

#[test]
fn each_finding_needs_its_evidence() {
    let [h, p, d] = ["Healthy", "Progressing", "Degraded"];
    let [busy, done, failed] = ["phase: Pending", "phase: Ready", "phase: Failed"];
    let stalled = "phase: Ready, conditions: [{type: Stalled, status: 'True'}]";
    let cases: &[(&[_], &str)] = &[
        (&[(1, "", p), (1, busy, p), (1, done, h), (1, done, h)], ""),
        // A real failure, one that a new spec mends, and a rollout that is still going.
        (&[(1, busy, p), (1, failed, d), (1, failed, d)], ""),
        (&[(1, failed, d), (2, busy, p), (2, done, h)], ""),
        (&[(1, "", p), (1, busy, p)], ""),
        // The controller may have had nothing to do, and the kind may never get a status.
        (&[(1, done, h), (2, done, h)], ""),
        (&[(1, "", h), (2, "", h)], ""),
        (&[(1, done, h), (1, busy, p), (1, done, h)], ""),
        (
            &[(1, failed, d), (1, busy, p), (1, done, h)],
            "transient-failure Step 1",
        ),
        (&[(1, "", h), (1, done, h)], "early-healthy Step 1"),
        (
            &[(1, busy, h), (1, busy, h), (1, done, h)],
            "early-healthy Step 1",
        ),
        (
            &[(1, done, h), (2, done, h), (2, busy, p)],
            "early-healthy Step 2",
        ),
        (
            &[
                (1, "replicas: 2, readyReplicas: 1", h),
                (1, "replicas: 2, readyReplicas: 2", h),
            ],
            "early-healthy Step 1",
        ),
        (
            &[(1, done, p), (2, busy, p), (2, done, p)],
            "never-healthy Step 3",
        ),
        (
            &[(1, done, h), (2, busy, p), (2, done, p)],
            "never-healthy Step 3",
        ),
        (&[(1, busy, p), (1, failed, p)], "never-healthy Step 2"),
        (
            &[
                (1, done, h),
                (1, busy, p),
                (1, done, h),
                (1, busy, p),
                (1, done, h),
                (1, busy, p),
            ],
            "flapping Step 4",
        ),
        (&[(1, done, h), (1, stalled, h)], "second-opinion Step 2"),
    ];
    for (steps, expected) in cases {
        let found = replayed(OBEDIENT, &told(steps));
        assert_eq!(found.steps.len(), steps.len());
        assert_eq!(findings(&found), *expected, "{steps:?}");
    }
    assert_eq!(findings(&replayed(SOUND, ROLLOUT)), "");
    let crashing = format!("local _ = obj.status.readyReplicas + 0\n{SOUND}");
    assert_eq!(findings(&replayed(&crashing, ROLLOUT)), "crash Step 1");
}

#[test]
fn a_step_tells_what_has_changed_without_bookkeeping() {
    let changes = &replayed(SOUND, ROLLOUT).steps[5].changes;
    let expected = [
        "`status.conditions[Progressing].reason` `RolledOut` → `ReplacingPods`",
        r#"`status.conditions[Progressing].status` `"False"` → `"True"`"#,
        "`status.observedGeneration` `1` → `2`",
    ];
    assert_eq!(*changes, expected);
}

#[test]
fn every_system_replays_step_by_step() {
    let ready = "status.conditions.exists(c, c.type == 'Ready' && c.status == 'True')";
    let work = format!(
        "kind: ManifestWork\nspec:\n  workload:\n    manifests: [{}]\n  manifestConfigs:\n  - \
         resourceIdentifier: {{group: example.com, resource: widgets, namespace: shop, name: demo}}\n    \
         conditionRules: [{{condition: Ready, type: CEL, celExpressions: [\"object.{ready}\"]}}]",
        steps()[0]
    );
    let checks = [
        ("eno", format!("eno.azure.io/readiness: self.{ready}")),
        (
            "flux",
            format!("- apiVersion: example.com/v1\n  kind: Widget\n  current: {ready}"),
        ),
        ("ocm", work),
        ("kstatus", String::new()),
    ];
    for (id, check) in checks {
        let mut workspace = workspace("", ROLLOUT);
        workspace.show_system(system(id));
        workspace.set_file(system(id).check_file().unwrap_or("unused"), check);
        let found = ide().replayed(&ask(&workspace));
        assert!(
            findings(&found).contains("early-healthy Step 6"),
            "{id}: {found:?}"
        );
        for step in &found.steps {
            workspace.settings.item = Some(step.item);
            let shown = ide().verdict(&ask(&workspace));
            assert!(shown.is_recording);
            assert_eq!(shown.report.outcome.status(), Some(step.status), "{id}");
        }
    }
}

fn cases(workspace: &Workspace) -> Vec<String> {
    let list = ide().cases(&ask(workspace)).list.into_iter();
    let described = list.map(|case| {
        let expected = case.expected.map(|it| it.status).unwrap_or_default();
        let failure = if case.passed == Some(false) { "!" } else { "" };
        format!("{} {expected}{failure}", &case.id.file["testdata/".len()..])
    });
    described.collect()
}

#[test]
fn distinct_steps_become_cases_that_expect_what_they_should() {
    let mut steps = steps()[1..4].to_vec();
    steps.push(steps[2].clone());
    steps[3]["metadata"]["resourceVersion"] = "9000".into();
    steps[0]["metadata"]["managedFields"] = json!([{ "manager": "kubectl" }]);
    let mut before = workspace(WIDGET, &joined(&steps, to_yaml, "---\n"));
    let marked = ide().replayed(&ask(&before)).steps[1].fingerprint;
    before.mark_step(marked, Some(Status::Degraded));

    let (after, done) = ide().split_into_cases(&ask(&before)).unwrap();
    let expected = [
        "step-1.yaml Progressing!",
        "step-2.yaml Degraded",
        "step-3.yaml Healthy",
        "mine.yaml ",
    ];
    assert_eq!(cases(&after), expected);
    assert!(done.starts_with("Added 3 cases. For 1,"), "{done}");
    let first = after.text("testdata/step-1.yaml");
    assert!(
        !["managedFields", "uid", "resourceVersion"]
            .iter()
            .any(|it| first.contains(it))
    );
    assert_eq!(ide().split_into_cases(&ask(&after)).unwrap().0, after);
}

#[test]
fn splitting_says_what_it_leaves_out() {
    let split = |text: &str| {
        ide()
            .split_into_cases(&ask(&workspace(SOUND, text)))
            .unwrap()
            .1
    };
    assert_eq!(
        split("{apiVersion: a.io/v1, kind: Oven, metadata: {name: big}}\n---\nkind: [\n"),
        "Added 1 case. That leaves out 1 document, broken or cut off."
    );
    assert!(split("kind: [\n---\nkind: {\n").starts_with("No case was added"));
    let broken = joined(&steps(), to_yaml, "---\n") + "---\nkind: [\n";
    assert!(split(&broken).ends_with("That leaves out 1 step, broken or cut off."));
}

#[test]
fn a_dump_splits_into_the_resources_that_the_script_is_for() {
    let dump = "kind: List\nitems:\n\
        - {apiVersion: a.io/v1, kind: Oven, metadata: {name: big}}\n\
        - {apiVersion: v1, kind: Service, metadata: {name: web}}\n\
        - {apiVersion: a.io/v1, kind: Oven, metadata: {name: small}}";
    let (after, done) = ide()
        .split_into_cases(&ask(&workspace(SOUND, dump)))
        .unwrap();
    assert_eq!(
        cases(&after),
        ["mine.yaml ", "oven-big.yaml ", "oven-small.yaml "]
    );
    assert_eq!(
        done,
        "Added 2 cases. The script is not for 1 other resource."
    );
}

#[test]
fn stored_marks_keep_their_steps_and_so_does_a_trimmed_link() {
    let mut workspace = workspace(WIDGET, ROLLOUT);
    workspace.set_file(
        Workspace::MARKS,
        "healthpad marks 1\nd815bef7d63b0524 Suspended\n",
    );
    let marked = |workspace: &Workspace| {
        let (marks, steps) = (workspace.marks(), ide().replayed(&ask(workspace)).steps);
        let is_marked = |it: u64| marks.contains(&(it, Status::Suspended));
        steps.iter().position(|step| is_marked(step.fingerprint))
    };
    assert_eq!(marked(&workspace), Some(5));

    let trimmed = ide().trim(&ask(&workspace)).unwrap();
    let text = trimmed.text("testdata/mine.yaml");
    assert!(
        !["demo", "shop", "0b6f6d52"]
            .iter()
            .any(|it| text.contains(it)),
        "{text}"
    );
    let [before, after] = [&workspace, &trimmed].map(|it| ide().replayed(&ask(it)));
    assert_eq!(findings(&after), findings(&before));
    assert_eq!(marked(&trimmed), Some(5));
}

#[test]
fn kstatus_disputes_only_a_healthy_verdict_on_what_is_unfinished_or_failed() {
    let opinion = |say: &str, status: &str| {
        let found = replayed(OBEDIENT, &told(&[(1, status, say)])).findings;
        found.first().map(|finding| finding.text.clone())
    };
    let stalled = "conditions: [{type: Stalled, status: 'True', message: No gas}]";
    let expected = "The check says Healthy, but kstatus says that it has failed (No gas). \
                    The `Stalled` condition is true.";
    assert_eq!(opinion("Healthy", stalled).unwrap(), expected);
    let unready = opinion("Healthy", "conditions: [{type: Ready, status: 'False'}]");
    assert!(unready.unwrap().contains("still reconciling"));
    assert_eq!(opinion("Progressing", stalled), None);
    assert_eq!(opinion("Healthy", "phase: Ready"), None);
}
