use serde_json::{Value, json};

use crate::support::Project;

const SCRIPT: &str = r#"if obj.spec.paused == true then return { status = "Suspended" } end
if obj.status == nil then return { status = "Progressing" } end
if obj.status.phase == "Failed" then
  return { status = "Degraded", message = "Why: " .. obj.status.reason }
elseif obj.status.phase == "Failed" then
  return { status = "Missing" }
end
for _, c in ipairs(obj.status.conditions or {}) do
  if c.type == "Ready" and c.status == "True" then return { status = "Healthy" } end
end
return { status = "Progressing" }
"#;
const WIDGET: &str =
    "apiVersion: shop.io/v2\nkind: Widget\nmetadata: {name: w, namespace: n}\nspec: {}\n";

fn project(script: &str) -> Project {
    Project::with(&[("health.lua", script), ("widget.yaml", WIDGET)])
}

fn answer(project: &Project, args: &str, code: i32) -> Value {
    project
        .run(&format!("{args} --json"))
        .expect(code, &[])
        .json()
        .remove(0)
}

/// As "status line: when".
fn rows(list: &Value) -> Vec<String> {
    let text = |row: &Value| {
        format!(
            "{} {}: {}",
            row["status"].as_str().unwrap(),
            row["line"],
            row["when"].as_str().unwrap()
        )
    };
    list.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn a_script_alone_has_a_table_whose_examples_get_their_rows_status() {
    let project = project(SCRIPT);
    let outcomes = answer(&project, "outcomes health.lua", 0);
    assert_eq!(
        rows(&outcomes["rows"]),
        [
            "Suspended 1: `spec.paused` is true",
            "Progressing 2: `status` is not set",
            "Degraded 4: `status.phase` is `Failed`",
            "Healthy 9: the Ready condition is True",
            "Progressing 11: otherwise",
        ]
    );
    assert_eq!(
        rows(&outcomes["crashes"]),
        ["Unknown 4: for example, `status.phase` is `Failed` and `status.reason` is not set"]
    );
    assert_eq!(
        (&outcomes["complete"], &outcomes["dead"]),
        (&json!(true), &json!([6]))
    );
    for row in ["rows", "crashes"]
        .iter()
        .flat_map(|key| outcomes[key].as_array().unwrap())
    {
        let verdict = project.pipe(
            row["example"].as_str().unwrap(),
            "eval - --script health.lua --json",
        );
        assert_eq!(verdict.json()[0]["status"], row["status"]);
    }
    project.run("outcomes health.lua --examples").expect(
        0,
        &[
            "✖ Degraded",
            "│   phase: Failed",
            "no resource can reach line 6",
        ],
    );

    project.write(
        "saved.lua",
        format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n")),
    );
    assert_eq!(
        answer(&project, "outcomes saved.lua", 0)["rows"],
        outcomes["rows"]
    );
}

#[test]
fn a_row_has_the_words_of_healthy_once() {
    for test in [
        r#"status.phase == "Up""#,
        "status.ready == true",
        "status.size == 3",
        r#"is("Ready", "True")"#,
        r#"is("Ready", "True", "Done")"#,
        r#"status.phase ~= "A" and status.phase ~= "B""#,
    ] {
        let project = project(&format!(
            r#"local status = obj.status or {{}}
            local function is(name, value, reason)
              for _, c in ipairs(status.conditions or {{}}) do
                if c.type == name and c.status == value and (not reason or c.reason == reason) then return true end
              end
            end
            if {test} then return {{ status = "Healthy" }} end
            return {{ status = "Progressing" }}"#
        ));
        project.write("widget.yaml", format!("{WIDGET}status: {{phase: A}}"));
        let once = answer(&project, "eval widget.yaml --script health.lua", 0);
        let row = &answer(&project, "outcomes health.lua", 0)["rows"][0];
        assert_eq!(
            once["healthyOnce"]["sentence"],
            format!("Healthy once {}.", row["when"].as_str().unwrap())
        );
    }
}

#[test]
fn a_configuration_s_entry_has_the_lines_of_its_file() {
    let entry = |kind: &str, script: &str| {
        format!(
            "  resource.customizations.health.shop.io_{kind}: |\n    {}\n",
            script.trim().replace('\n', "\n    ")
        )
    };
    let config = format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: argocd-cm}}\ndata:\n{}{}",
        entry("Widget", SCRIPT),
        entry("Gadget", "local hs = {}\npcall(print)\nreturn hs"),
    );
    let project = Project::with(&[("cm.yaml", &config), ("widget.yaml", WIDGET)]);
    for picked in ["widget.yaml", "--key shop.io/Widget"] {
        let outcomes = answer(&project, &format!("outcomes cm.yaml {picked}"), 0);
        assert_eq!(
            (&outcomes["rows"][2]["lines"], &outcomes["dead"]),
            (&json!([9]), &json!([11]))
        );
    }
    assert_eq!(
        answer(
            &project,
            "translate cm.yaml --key shop.io/Gadget --to flux",
            1
        )["line"],
        19
    );
}

#[test]
fn without_a_table_the_rows_are_what_the_search_found() {
    let project = project(
        "local hs = { status = 'Progressing' }\nrepeat until true\nif (obj.status or {}).phase == 'Up' then hs.status = 'Healthy' end\nreturn hs",
    );
    let outcomes = answer(&project, "outcomes health.lua", 0);
    assert_eq!(
        (&outcomes["complete"], &outcomes["noTable"]["line"]),
        (&json!(false), &json!(2))
    );
    assert_eq!(
        rows(&outcomes["rows"]),
        [
            "Progressing 1: for example, `status` is not set",
            "Healthy 3: for example, `status.phase` is `Up`"
        ]
    );

    project.write(
        "flux.yaml",
        "- apiVersion: shop.io/v2\n  kind: Widget\n  current: status.?phase.orValue('') == 'Up'",
    );
    let found = rows(&answer(&project, "outcomes flux.yaml", 0)["rows"]);
    assert!(
        found.contains(&"Current 3: for example, `status.phase` is `Up`".into()),
        "{found:?}"
    );
    project
        .run("translate flux.yaml --to eno")
        .expect(2, &["Only a Lua script"]);
}

/// The reader takes `status.nodes` for something that is never `false`, and the given resource shows otherwise.
#[test]
fn what_a_resource_contradicts_is_not_shown() {
    let project = project(
        "if obj.status and obj.status.nodes then return { status = 'Healthy', message = 'of ' .. #obj.status.nodes } end\nreturn { status = 'Progressing' }",
    );
    assert_eq!(
        answer(&project, "outcomes health.lua widget.yaml", 0)["complete"],
        true
    );
    answer(&project, "translate health.lua widget.yaml --to flux", 0);
    project.write("widget.yaml", format!("{WIDGET}status: {{nodes: false}}"));
    assert_eq!(
        answer(&project, "outcomes health.lua widget.yaml", 0)["complete"],
        false
    );
    for system in ["flux", "eno", "ocm"] {
        let refusal = answer(
            &project,
            &format!("translate health.lua widget.yaml --to {system}"),
            1,
        );
        assert_eq!((refusal.get("text"), &refusal["line"]), (None, &json!(2)));
        let why = refusal["refused"].as_str().unwrap();
        assert!(
            why.starts_with("on `widget.yaml`, the script would say Progressing, but "),
            "{why}"
        );
    }
}

#[test]
fn a_translation_runs_in_its_system_and_says_what_differs() {
    let project = project(SCRIPT);
    let states = [
        "{phase: Failed, reason: r}",
        "{conditions: [{type: Ready, status: 'True'}]}",
        "{}",
    ];
    for (system, kinds, words) in [
        (
            "flux",
            "status generation missingField crash deletion message",
            ["Failed", "Current", "InProgress"],
        ),
        (
            "eno",
            "status crash deletion message",
            ["Not ready", "Ready", "Not ready"],
        ),
        (
            "ocm",
            "status crash deletion message",
            ["Degraded=True", "Ready=True", "Ready=False"],
        ),
    ] {
        let command = format!("translate health.lua widget.yaml --to {system}");
        let translation = answer(&project, &command, 0);
        let stated = translation["differences"].as_array().unwrap().iter();
        assert_eq!(
            Vec::from_iter(stated.map(|it| it["kind"].as_str().unwrap())).join(" "),
            kinds
        );
        let printed = project
            .run(&command)
            .expect(0, &["Suspended", "agrees with the script on"])
            .stdout;
        assert_eq!(printed, translation["text"]);
        project.write("check.yaml", printed);
        for (status, word) in states.iter().zip(words) {
            let ran = project.pipe(
                &format!("{WIDGET}status: {status}"),
                &format!("{system} - --check check.yaml"),
            );
            assert!(
                ran.stdout.lines().next().unwrap().contains(word),
                "{system} {status}: {ran:?}"
            );
        }
    }
}

#[test]
fn a_script_that_cannot_run_gets_its_line_and_no_all_clear() {
    for (script, line) in [
        ("local x = 1\nif x then", 2),
        ("\n\nreturn { status = string.lower('A') and 'Healthy' }", 3),
    ] {
        let project = project(script);
        assert_eq!(
            answer(&project, "outcomes health.lua", 1)["crashes"][0]["line"],
            line
        );
        assert_eq!(
            answer(&project, "translate health.lua --to flux", 1)["line"],
            line
        );
    }
    project("")
        .run("outcomes missing.lua")
        .expect(2, &["missing.lua"]);
}

#[test]
fn a_script_built_to_explode_ends_as_unfinished() {
    let flips: String = (0..80)
        .map(|n| format!("if s.f{n} then x = not x end\n"))
        .collect();
    let project = project(&format!(
        "local s, x = obj.status or {{}}\n{flips}return {{ status = x and 'Healthy' or 'Degraded' }}"
    ));
    let outcomes = answer(&project, "outcomes health.lua", 0);
    assert_eq!(
        (&outcomes["complete"], &outcomes["exhausted"]),
        (&json!(false), &json!(false))
    );
    assert!(outcomes["notes"].to_string().contains("unfinished"));
    project
        .run("translate health.lua --to flux")
        .expect(1, &["too many ways"]);
}

#[test]
fn a_script_s_texts_stay_texts_in_markdown() {
    let project = project(
        r#"if obj.metadata.name == "a|<img>`\n" then return { status = "Healthy" } end return { status = "Degraded" }"#,
    );
    let markdown = project.run("outcomes health.lua --markdown").stdout;
    let row = r#"| 1 | `metadata.name` is "a\|\<img\>'\\n" | Healthy | 1 |"#;
    assert!(markdown.contains(row), "{markdown}");
}

#[test]
fn a_translation_takes_a_null_for_not_set() {
    for (test, status, is_healthy) in [
        ("s.done ~= nil", "{done: null}", false),
        ("not s.error", "{error: null}", true),
        ("s.have == s.want", "{have: null}", true),
        (
            "(s.have or 0) == (s.want or 0)",
            "{have: null, want: 0}",
            true,
        ),
        ("next(s) and s.phase ~= 'Down'", "{phase: null}", false),
    ] {
        let project = project(&format!(
            "local s = obj.status or {{}}\nif {test} then return {{ status = 'Healthy' }} end\nreturn {{ status = 'Progressing' }}"
        ));
        for system in ["flux", "eno", "ocm"] {
            let command = format!("translate health.lua widget.yaml --to {system}");
            project.write("check.yaml", project.run(&command).expect(0, &[]).stdout);
            let status_word = if is_healthy { "Healthy" } else { "Progressing" };
            let ran = project.pipe(
                &format!("{WIDGET}status: {status}"),
                &format!("{system} - --check check.yaml --expect {status_word}"),
            );
            assert!(!ran.expect(0, &[]).stdout.contains("warning"), "{test}");
        }
    }
    let project = project(
        "return { status = ((obj.status or {}).errors or 0) < 1 and 'Healthy' or 'Degraded' }",
    );
    project
        .run("translate health.lua --to flux")
        .expect(0, &["Where `status.errors` is `null`"]);
}

#[test]
fn a_draft_has_a_short_table_and_a_translation() {
    let status = "status: {observedGeneration: 1, phase: Running, readyReplicas: 2}";
    let project = project("");
    project.write(
        "widget.yaml",
        WIDGET.replace("spec: {}", "spec: {replicas: 2}") + status,
    );
    project.write("health.lua", project.run("new widget.yaml").stdout);
    let table = rows(&answer(&project, "outcomes health.lua", 0)["rows"]).join("\n");
    for words in [
        ": `status.observedGeneration` is below `metadata.generation`\n",
        "`status.readyReplicas` (0 if not set) is below `spec.replicas` (1 if not set)",
    ] {
        assert!(table.contains(words), "{table}");
    }
    let text = project
        .run("translate health.lua widget.yaml --to flux")
        .expect(0, &["readyReplicas.orValue(0)"]);
    project.write("check.yaml", text.stdout);
    project
        .run("flux widget.yaml --check check.yaml --expect Healthy")
        .expect(0, &[]);
}

#[test]
fn a_translation_says_where_the_order_of_a_map_decides() {
    let script = "for _, zone in pairs(obj.status.zones or {}) do
      if zone.state == 'Up' then return { status = 'Healthy' } end
      if zone.state == 'Down' then return { status = 'Degraded' } end
    end
    return { status = 'Progressing' }";
    let zones =
        format!("{WIDGET}status: {{zones: {{west: {{state: Up}}, east: {{state: Down}}}}}}");
    let said = "If `status.zones` is a map, the order of its entries can decide";
    for resource in [WIDGET, &zones] {
        let project = Project::with(&[("health.lua", script), ("widget.yaml", resource)]);
        project
            .run("translate health.lua widget.yaml --to flux")
            .expect(0, &[said]);
    }
    let of_list = project(&script.replace("pairs", "ipairs"));
    let translation = answer(&of_list, "translate health.lua widget.yaml --to flux", 0);
    assert!(!translation["differences"].to_string().contains("order"));
}
