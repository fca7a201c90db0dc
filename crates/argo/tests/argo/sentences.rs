//! Which facts the sentence under a verdict names.

use healthpad_argo::releases;
use healthpad_argo::system::BareScript;
use healthpad_check::{Check, Options};
use healthpad_manifest::{Resource, TextFile, first_document};

const KILN: &str = r#"
metadata: { generation: 4, creationTimestamp: "1970-01-01T00:00:00Z" }
spec: { shelves: 3, paused: false }
status:
  observedGeneration: 4
  phase: Firing
  loaded: 3
  fault: { message: smoke }
  trays: [{ name: a, ok: true }, { name: b, ok: true }, { name: c, ok: true }]
  doors: [{ state: shut }, { state: stuck }]
  conditions:
  - { type: Ready, status: "False", reason: Warming }
  - { type: Sealed, status: "True" }
"#;

const NOT_READY: &str = r#"`status.conditions[1].status` is "False" (the Ready condition)"#;
const SEALED: &str = r#"`status.conditions[2].status` is "True" (the Sealed condition)"#;

/// In a script, `EACH` starts a loop over the conditions, and `GIVE Status` returns one.
fn sentence(script: &str) -> String {
    let mut lua = script.replace("EACH", "for _, c in ipairs(obj.status.conditions) do");
    for status in ["Healthy", "Progressing", "Degraded", "Suspended"] {
        let returned = format!("return {{ status = '{status}' }}");
        lua = lua.replace(&format!("GIVE {status}"), &returned);
    }
    let check = BareScript::new(TextFile::new("", lua), true, releases::DEFAULT).unwrap();
    let kiln = first_document(KILN).unwrap();
    let options = Options::at(700).explained();
    let report = check.run(&[Resource::bare(kiln.value())], options);
    report.explanation.unwrap().sentence
}

#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    let mut wrong = String::new();
    for (script, expected) in cases {
        let sentence = sentence(script);
        if !sentence.ends_with(&format!(", because {expected}.")) {
            wrong += &format!("\n{script}\n  expected {expected}\n  got      {sentence}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn what_is_not_healthy_lacks_what_healthy_takes() {
    expect(&[
        (
            "if obj.status.phase == 'Done' then GIVE Healthy end
            if obj.status.error then GIVE Degraded end
            GIVE Progressing",
            r#"`status.phase` is "Firing""#,
        ),
        (
            "local ready, sealed = false, false
            EACH
              if c.type == 'Ready' then ready = c.status == 'True' end
              if c.type == 'Sealed' then sealed = c.status == 'True' end
            end
            if ready then GIVE Healthy elseif not sealed then GIVE Progressing else GIVE Degraded end",
            NOT_READY,
        ),
        (
            "if obj.status.observedGeneration ~= obj.metadata.generation then GIVE Progressing end
            if obj.status.cool and obj.status.cool.done then GIVE Healthy end
            GIVE Progressing",
            "`status.cool` is absent",
        ),
    ]);
}

#[test]
fn what_is_left_after_many_tests_is_told_by_values_and_not_by_the_last_absence() {
    expect(&[(
        "local function glaze() if obj.status.glaze ~= nil then return obj.status.glaze.id end return '' end
        if obj.spec.paused then GIVE Suspended end
        if obj.status.loaded < obj.spec.shelves then GIVE Progressing end
        if glaze() ~= '' then GIVE Progressing end
        GIVE Healthy",
        "no other status applies: `status.loaded` and `spec.shelves` are both 3",
    )]);
}

#[test]
fn a_loop_is_told_by_the_condition_that_it_looks_for() {
    expect(&[
        (
            "EACH if c.status == 'True' and c.type == 'Ready' then GIVE Healthy end end GIVE Progressing",
            NOT_READY,
        ),
        (
            "EACH if c.status == 'True' and c.type == 'Cool' then GIVE Healthy end end GIVE Progressing",
            "`status.conditions` has no Cool condition",
        ),
        (
            "EACH
              if c.status ~= 'True' then goto continue end
              if c.type == 'Sealed' then GIVE Healthy end
              ::continue::
            end",
            SEALED,
        ),
        (
            "local function find(name) EACH if c.type == name then return c end end end
            if find('Cool') == nil then GIVE Progressing end",
            "`status.conditions` has no Cool condition",
        ),
        (
            "local ready = false
            EACH ready = ready or c.type == 'Ready' and c.status == 'True' end
            return { status = ready and 'Healthy' or 'Progressing' }",
            NOT_READY,
        ),
        (
            "for _, tray in ipairs(obj.status.trays) do if not tray.ok then GIVE Degraded end end GIVE Healthy",
            "`ok` is true in every item of `status.trays`",
        ),
    ]);
}

#[test]
fn a_flag_is_told_by_the_call_that_gave_it() {
    expect(&[(
        "local function passes(name)
          EACH if c.type == name and c.status == 'False' then return false, c.reason end end
          return true
        end
        if obj.status ~= nil then
          local ready, why = passes('Ready')
          local sealed = passes('Sealed')
          if not ready then GIVE Degraded end
        end",
        NOT_READY,
    )]);
}

#[test]
fn a_count_is_told_by_what_it_counts_or_misses() {
    let count = "local n = 0 EACH
        if c.type == 'Ready' and c.status == 'True' then n = n + 1 end
        if c.type == 'Sealed' and c.status == 'True' then n = n + 1 end
      end";
    expect(&[
        (
            &format!("{count} if n == 2 then GIVE Healthy else GIVE Degraded end"),
            NOT_READY,
        ),
        (&format!("{count} if n > 0 then GIVE Healthy end"), SEALED),
        (
            "local stuck = {}
            for i, door in ipairs(obj.status.doors) do
              if door.state == 'stuck' then table.insert(stuck, i) end
            end
            if #stuck > 0 then GIVE Degraded end",
            r#"`status.doors[2].state` is "stuck""#,
        ),
    ]);
}

#[test]
fn a_field_that_is_only_asked_for_is_a_reason_and_a_nil_guard_is_none() {
    expect(&[
        (
            "if obj.status.phase == 'Done' then GIVE Healthy end
            if obj.status ~= nil and obj.status.fault ~= nil then
              return { status = 'Degraded', message = obj.status.fault.message }
            end",
            "`status.fault` is present",
        ),
        (
            "if obj.status.doors ~= nil and table.getn(obj.status.doors) > 0 then GIVE Suspended end",
            "`status.doors` has 2 items",
        ),
        (
            "if obj.status.loaded ~= nil then if obj.status.loaded > 2 then GIVE Healthy end end",
            "`status.loaded` is 3",
        ),
    ]);
}

#[test]
fn the_script_s_own_workings_are_seen_through() {
    expect(&[
        (
            "local ok = pcall(function() return obj.status.cool.done end)
            if not ok then GIVE Progressing end",
            "`status.cool` is absent and `pcall` catches an error",
        ),
        (
            "local ok, hot = pcall(function() return obj.status.phase == 'Firing' end)
            if ok and hot then GIVE Progressing end",
            r#"`status.phase` is "Firing""#,
        ),
        (
            "local ok, result = pcall(function()
              if obj.status.loaded == 3 then GIVE Healthy end
            end)
            if ok then return result end",
            "`status.loaded` is 3",
        ),
        (
            "local hs = { status = 'Progressing' }
            if obj.status.cool then hs.status = 'Healthy' end
            if hs.status == 'Healthy' and obj.status.fault then hs.status = 'Degraded' end
            return hs",
            "`status.cool` is absent",
        ),
        (
            "local year = obj.metadata.creationTimestamp:match('%d+')
            local age = os.time() - os.time({ year = year, month = 1, day = 1, hour = 0 })
            if age > 600 then GIVE Degraded end",
            r#"`age` is 700 and `metadata.creationTimestamp` is "1970-01-01T00:00:00Z""#,
        ),
    ]);
}

#[test]
fn a_long_chain_of_flags_and_counts_still_gets_a_sentence() {
    let script = "local n, seen, flag = 0, {}, false
        for i = 1, 400 do
          if not flag and n < 1000 and #seen < 1000 then n = n + 1 table.insert(seen, i) end
          flag = flag and n > i
        end
        if obj.status.loaded == 3 then if n == 400 then GIVE Healthy end end";
    let sentence = sentence(script);
    assert!(sentence.starts_with("Healthy at line 6"), "{sentence}");
}
