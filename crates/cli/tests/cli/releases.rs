//! `--argocd`, what other releases say, and `upgrade`.

use serde_json::json;

use crate::support::{Project, Ran};

const AUTOSCALER: &str = "apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
status:
  conditions:
  - {type: AbleToScale, status: 'True', message: able}
  - {type: ScalingActive, status: 'False', reason: FailedGetResourceMetric, message: 'no | <b>metrics</b>'}
";
const CLAIM: &str =
    "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\nstatus: {phase: Bound}\n";
const OVEN: &str = "apiVersion: a.io/v1\nkind: Oven\nmetadata: {name: big}\n";

fn project() -> Project {
    let dump = [AUTOSCALER, CLAIM].join("---\n");
    Project::with(&[
        ("hpa.yaml", AUTOSCALER),
        ("claim.yaml", CLAIM),
        ("oven.yaml", OVEN),
        ("dump.yaml", &dump),
    ])
}

/// With a cache in which each release's check for an Oven gives a status.
fn with_cache(project: &Project, statuses: &[(&str, &str)], args: &str) -> Ran {
    for (name, status) in statuses {
        let files = json!({ "a.io/Oven/health.lua": format!("return {{ status = '{status}' }}") });
        let catalog = json!({ "healthpadCatalog": 1, "name": name, "notice": "", "license": "", "files": files });
        project.write(
            &format!(".cache/healthpad/catalogs/argo-cd-{name}.json"),
            catalog.to_string(),
        );
    }
    project.run(args)
}

#[test]
fn whichever_release_is_chosen_the_others_answer_is_told() {
    let project = project();
    let newest = &project.run("eval hpa.yaml --json").expect(0, &[]).json()[0];
    assert_eq!(
        (&newest["status"], &newest["release"]),
        (&json!("Degraded"), &json!("3.6"))
    );
    let [older] = &newest["otherReleases"].as_array().unwrap()[..] else {
        panic!("{newest}")
    };
    assert_eq!(
        older["releases"],
        json!(["2.12", "2.13", "2.14", "3.0", "3.1", "3.2", "3.3", "3.4"])
    );
    assert_eq!(
        (&older["status"], &older["message"]),
        (&json!("Healthy"), &json!("able"))
    );
    project
        .run("eval hpa.yaml")
        .expect(0, &["3.4 and older say Healthy."]);
    project
        .run("eval hpa.yaml --argocd v3.1.9 --expect Healthy")
        .expect(0, &["3.5 and newer say Degraded."]);
    project
        .run("eval dump.yaml")
        .expect(0, &["shop/web: 3.4 and older say Healthy."]);
    assert_eq!(
        project.run("eval claim.yaml --json").json()[0].get("otherReleases"),
        None
    );
}

#[test]
fn the_variable_chooses_a_release_and_the_flag_overrides_it() {
    let project = project();
    let status = |variable, args: &[&str]| {
        let mut command = project.command(&[&["eval", "hpa.yaml", "--json"], args].concat());
        Ran::of(command.env("HEALTHPAD_ARGOCD", variable), "").json()[0]["status"].clone()
    };
    assert_eq!(status("3.4", &[]), "Healthy");
    assert_eq!(status("3.4", &["--argocd", "3.5"]), "Degraded");
    assert_eq!(status("", &[]), "Degraded");
}

#[test]
fn an_unknown_release_names_the_supported_ones() {
    for args in ["eval hpa.yaml --argocd 2.9", "upgrade 3.1 4.0 hpa.yaml"] {
        project()
            .run(args)
            .expect(2, &["2.12, 2.13, 2.14, 3.0, 3.1, 3.2, 3.3, 3.4, 3.5, 3.6"]);
    }
}

#[test]
fn other_releases_bundled_scripts_are_run_as_far_as_they_are_at_hand() {
    let cache = [
        ("v3.1.9", "Progressing"),
        ("v3.3.6", "Healthy"),
        ("v3.4.3", "Healthy"),
    ];
    let found = &with_cache(&project(), &cache, "eval oven.yaml --argocd 3.4 --json").json()[0];
    assert_eq!(found["status"], "Healthy");
    assert_eq!(found["otherReleases"][0]["releases"], json!(["3.1"]));
    assert_eq!(found["otherReleases"][0]["status"], "Progressing");
    assert_eq!(
        found["unconsultedReleases"],
        json!(["2.12", "2.13", "2.14", "3.0", "3.2", "3.5", "3.6"])
    );
}

#[test]
fn an_upgrade_lists_what_changes_with_its_cause() {
    let (project, cache) = (project(), [("v3.4.3", "Healthy"), ("v3.5.1", "Suspended")]);
    let run = |flag| {
        with_cache(
            &project,
            &cache,
            &format!("upgrade 3.4 3.5 dump.yaml oven.yaml {flag}"),
        )
    };
    let lines = run("--json").expect(1, &[]).json();
    let told = |line: &serde_json::Value| {
        json!([
            line["subject"]["name"],
            line["from"]["status"],
            line["to"]["status"],
            line["cause"]
        ])
    };
    assert_eq!(
        Vec::from_iter(lines.iter().map(told)),
        [
            json!(["big", "Healthy", "Suspended", "bundledScript"]),
            json!(["web", "Healthy", "Degraded", "builtInRule"])
        ]
    );
    run("").expect(
        1,
        &[
            "a.io/Oven\n  cause: The bundled script for `a.io/Oven` differs.",
            "the status changes for 2 of 3 resources.",
        ],
    );
    run("--markdown").expect(
        1,
        &[r"| shop/web | **Healthy** able | **Degraded** no \| \<b\>metrics\</b\> |"],
    );
}

#[test]
fn an_upgrade_gives_no_all_clear_for_what_it_could_not_compare() {
    let project = project();
    project
        .run("upgrade 3.1 3.4 dump.yaml")
        .expect(0, &["changes for 0 of 2 resources."]);
    project.run("upgrade 3.1 3.4 claim.yaml oven.yaml").expect(
        2,
        &[
            "that could be compared",
            "`a.io/Oven`",
            "healthpad catalog 3.1",
        ],
    );
    project.write("broken.yaml", format!("{CLAIM}---\nkind: [\n"));
    project
        .run("upgrade 3.1 3.4 broken.yaml --json")
        .expect(2, &["was not compared"]);
}

#[test]
fn a_configured_script_is_the_same_in_every_release() {
    let project = project();
    project.write("cm.yaml", "kind: ConfigMap\ndata:\n  resource.customizations.health.autoscaling_HorizontalPodAutoscaler: error('x')\n");
    project
        .run("upgrade 2.12 3.6 hpa.yaml --config cm.yaml")
        .expect(0, &["0 of 1 resource."]);
}

#[test]
fn whatever_judges_names_the_release_and_links_keep_it() {
    let project = project();
    project.write("Oven/health.lua", "return { status = 'Healthy' }");
    project.write("Oven/oven.yaml", OVEN);
    let case = "tests: [{inputPath: oven.yaml, healthStatus: {status: Degraded}}]";
    project.write("Oven/health_test.yaml", case);
    for command in [
        "test Oven --link",
        "what-if oven.yaml --script Oven/health.lua",
    ] {
        let lines = project
            .run(&format!("{command} --argocd v3.1.9 --json"))
            .json();
        assert_eq!(lines[0]["release"], "3.1", "{command}");
    }
    for command in ["test Oven --link", "link pack Oven"] {
        let lines = project
            .run(&format!("{command} --argocd v3.1.9 --json"))
            .json();
        let (_, fragment) = lines[0]["link"].as_str().unwrap().split_once('#').unwrap();
        let opened = healthpad_ide::Workspace::from_fragment(fragment).unwrap();
        assert_eq!(
            opened.settings.argocd.as_deref(),
            Some("3.1.9"),
            "{command}"
        );
    }
}

#[test]
fn in_an_upgrade_no_patch_stands_in_for_another() {
    let ran = with_cache(
        &project(),
        &[("v3.1.9", "Healthy")],
        "upgrade 3.1.0 3.1.16 oven.yaml",
    );
    ran.expect(
        2,
        &[
            "nothing could be compared",
            "`healthpad catalog 3.1.0`",
            "`healthpad catalog 3.1.16`",
        ],
    );
}

#[test]
fn a_catalogue_of_another_release_than_the_rules_says_so_and_can_enter_the_cache() {
    let project = project();
    with_cache(&project, &[("v3.1.9", "Healthy")], "--version");
    std::fs::rename(
        project.path(".cache/healthpad/catalogs/argo-cd-v3.1.9.json"),
        project.path("c.json"),
    )
    .unwrap();
    let ran = project.run("eval hpa.yaml --catalog c.json");
    assert!(
        ran.stderr.contains("those of 3.6. Add `--argocd 3.1.9`"),
        "{ran:?}"
    );
    project
        .run("catalog c.json")
        .expect(0, &["1 kind of v3.1.9"]);
    project
        .run("eval oven.yaml --argocd 3.1")
        .expect(0, &["Healthy"]);
}

#[test]
fn a_total_with_unjudged_resources_says_so_in_its_line() {
    project()
        .run("eval hpa.yaml oven.yaml --argocd 3.4")
        .expect(0, &["Healthy, or worse\n"]);
}
