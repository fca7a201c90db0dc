//! What `--argocd` finds in the cache, and what is said when it finds nothing.

use super::executable::argocd;
use super::{OVEN, saying};
use crate::support::{Project, Ran};

const CACHE: &str = ".cache/healthpad/catalogs";

fn caching(versions: &[&str]) -> Project {
    let project = Project::with(&[
        ("oven.yaml", OVEN),
        ("own.lua", &saying("Own")),
        (
            "cm.yaml",
            "kind: ConfigMap\ndata:\n  resource.customizations.health.a.io_B: return {}\n",
        ),
    ]);
    for version in versions {
        project.write("argocd", argocd(version));
        project.run("catalog argocd").expect(0, &[]);
    }
    project
}

#[test]
fn the_very_patch_comes_before_the_newest_of_its_series() {
    let project = caching(&["3.1.9", "3.1.10-rc1", "3.1.10", "3.4.3"]);
    for (release, found, note) in [
        ("3.1.9", "3.1.9", ""),
        ("3.1", "3.1.10", ""),
        (
            "3.1.2",
            "3.1.10",
            "those of v3.1.10, as the cache has no v3.1.2. Run `healthpad catalog 3.1.2`",
        ),
    ] {
        let ran = project
            .run(&format!("eval oven.yaml --argocd {release} --json"))
            .expect(0, &[note]);
        assert_eq!(ran.json()[0]["message"], found);
        assert_eq!(ran.stderr.is_empty(), note.is_empty());
    }
}

#[test]
fn the_cache_is_where_xdg_says() {
    let project = caching(&["3.4.3"]);
    let mut command = project.command(&["catalog", "argocd"]);
    Ran::of(command.env("XDG_CACHE_HOME", project.path("xdg")), "").expect(0, &[]);
    assert!(
        project
            .path("xdg/healthpad/catalogs/argo-cd-v3.4.3.json")
            .is_file()
    );
}

#[test]
fn a_replay_takes_its_check_from_the_cache_too() {
    let ran = caching(&["3.4.3"]).run("replay oven.yaml --argocd 3.4 --json");
    assert_eq!(ran.json()[0]["steps"][0]["message"], "3.4.3");
}

#[test]
fn actions_come_from_the_cache_too() {
    let project = caching(&["3.4.3"]);
    project
        .run("list-actions oven.yaml --argocd 3.4")
        .expect(0, &["bake"]);
    project
        .run("run-action oven.yaml bake --argocd 3.4")
        .expect(
            1,
            &["argo-cd-v3.4.3.json/example.com/Oven/actions/bake/action.lua"],
        );
}

#[test]
fn compare_shows_what_takes_over_from_a_removed_entry() {
    let project = caching(&["3.4.3"]);
    let with_oven = project
        .read("cm.yaml")
        .replace("a.io_B", "example.com_Oven");
    project.write(
        "old.yaml",
        with_oven.replace("return {}", "return {status='Degraded'}"),
    );
    let compare = |release| {
        project.run(&format!(
            "compare old.yaml cm.yaml oven.yaml --argocd {release}"
        ))
    };
    compare("3.4").expect(1, &["Healthy", "3.4.3"]);
    compare("3.1").expect(1, &["not consulted", "`healthpad catalog 3.1`"]);
    compare("3.1 --json").expect(1, &["`healthpad catalog 3.1`"]);
}

#[test]
fn a_script_alone_and_a_named_catalogue_take_no_notice_of_it() {
    let project = caching(&["3.4.3"]);
    project.write("action.lua", "return obj");
    for command in [
        "eval oven.yaml --script own.lua --argocd 3.4 --json",
        "run-action oven.yaml --script action.lua --argocd 3.4 --json",
        "what-if oven.yaml --script own.lua --argocd 3.4 --json",
    ] {
        let empty = caching(&[]);
        empty.write("action.lua", "return obj");
        assert_eq!(project.run(command), empty.run(command));
    }

    project.write("old/VERSION", "3.1.9");
    project.write(
        "old/resource_customizations/example.com/Oven/health.lua",
        saying("Named"),
    );
    project
        .run("eval oven.yaml --catalog old --argocd 3.4")
        .expect(0, &["Named", "warning: --catalog has the checks of 3.1.9"]);
    assert_eq!(
        project
            .run("eval oven.yaml --catalog old --argocd 3.1.2")
            .stderr,
        ""
    );
}

#[test]
fn a_missing_catalogue_comes_with_its_command() {
    let project = caching(&["3.4.3"]);
    for (command, code) in [
        ("eval oven.yaml", 0),
        ("eval oven.yaml oven.yaml", 0),
        ("list-actions oven.yaml", 0),
        ("run-action oven.yaml bake", 1),
    ] {
        for format in ["", "--json"] {
            let ran = project.run(&format!("{command} --argocd 3.1 {format}"));
            assert!(
                ran.expect(code, &[])
                    .stdout
                    .contains("`healthpad catalog 3.1`"),
                "{command}"
            );
        }
    }
    let service = "apiVersion: v1\nkind: Service\n";
    project
        .pipe(service, "eval - --argocd 3.1 --expect Healthy")
        .expect(0, &[]);
}

#[test]
fn without_a_release_the_help_names_the_quickest_way() {
    let not_consulted = |cached, help| {
        caching(cached)
            .run("eval oven.yaml")
            .expect(0, &["not consulted", help])
    };
    not_consulted(&[][..], "`healthpad catalog 3.4` once");
    not_consulted(&["3.1.9", "3.3.6", "4.0.0"], "Add `--argocd 3.3`");
}

#[test]
fn a_file_put_there_by_hand_counts_and_a_damaged_one_is_named() {
    let project = caching(&["3.4.3"]);
    let file = format!("{CACHE}/argo-cd-v3.4.3.json");
    project.write(&format!("{CACHE}/argo-cd-v3.3.0.json"), project.read(&file));
    project
        .run("eval oven.yaml --argocd 3.3")
        .expect(0, &["3.4.3"]);

    project.write(&file.replace(".json", ".scripts.json"), "{");
    project
        .run("eval oven.yaml --argocd 3.4")
        .expect(0, &["3.4.3"]);
    project.write(&file, &project.read(&file)[..100]);
    project
        .run("eval oven.yaml --argocd 3.4")
        .expect(2, &["damaged", &file, "`healthpad catalog 3.4.3`"]);
}
