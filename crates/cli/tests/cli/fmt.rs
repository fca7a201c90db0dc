use crate::support::Project;

const UGLY: &str =
    "local hs={status='Healthy'}\nif obj.status==nil then hs.status='Progressing' end\nreturn hs\n";
const NEAT: &str = "local hs = { status = \"Healthy\" }\nif obj.status == nil then\n  hs.status = \"Progressing\"\nend\nreturn hs\n";
const KEY: &str = "resource.customizations.health.example.com_Widget";

fn indented(text: &str, margin: usize) -> String {
    let line = |line| format!("{:margin$}{line}\n", "");
    text.lines().map(line).collect()
}

fn values(script: &str) -> String {
    format!(
        "# 🚀 top\nconfigs:\n  cm:\n    url:   'x'  # odd\n    {KEY}: |- # why\n{}\n    # next\n    \
         resource.customizations: |\n      example.com/Gadget:\n        health.lua: |\n{}    \
         resource.customizations.actions.example.com_Widget: |\n      definitions:\n      - name: go\n        \
         action.lua: |\n{}server: {{replicas:   2}}\n",
        indented(script, 8),
        indented(script, 10),
        indented(script, 10),
    )
}

/// Formats a file twice, and gives its text.
#[track_caller]
fn formatted(name: &str, text: &str) -> String {
    let project = Project::with(&[(name, text)]);
    project
        .run(&format!("fmt {name}"))
        .expect(0, &["Formatted"]);
    project
        .run("fmt . --check")
        .expect(0, &["Nothing to change"]);
    project.read(name)
}

#[test]
fn check_lists_what_would_change_and_writes_nothing() {
    let project = Project::with(&[
        ("a/health.lua", UGLY),
        ("b/health.lua", NEAT),
        ("values.yaml", &values(UGLY)),
    ]);
    let told = [
        "a/health.lua:1: not formatted",
        "values.yaml:5: not formatted",
        "4 of 5 scripts",
    ];
    project.run("fmt . --check").expect(1, &told);
    assert_eq!(project.read("a/health.lua"), UGLY);
}

#[test]
fn only_the_scripts_of_a_file_change_however_it_is_saved() {
    let ways: [fn(&str) -> String; 3] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
    ];
    for saved in ways {
        assert_eq!(
            formatted("values.yaml", &saved(&values(UGLY))),
            saved(&values(NEAT))
        );
        assert_eq!(formatted("health.lua", &saved(UGLY)), saved(NEAT));
        for (ugly, neat) in [(values(UGLY), values(NEAT)), (UGLY.into(), NEAT.into())] {
            let piped = Project::with(&[])
                .pipe(&saved(&ugly), "fmt -")
                .expect(0, &[]);
            assert_eq!(piped.stdout, saved(&neat));
        }
    }
}

#[test]
fn a_scalar_keeps_its_style_unless_it_needs_more_lines() {
    let block = format!("|\n{}", indented(NEAT, 2));
    for (written, wanted) in [
        (
            "return {status='Healthy'}\n".to_owned(),
            "return { status = \"Healthy\" }\n",
        ),
        (
            "'return {status=''Healthy''}'\n".into(),
            "'return { status = \"Healthy\" }'\n",
        ),
        (format!("{UGLY:?}\n"), &block),
        (format!("|\n\n{}", indented(UGLY, 2)), &block),
    ] {
        assert_eq!(
            formatted("cm.yaml", &format!("{KEY}: {written}")),
            format!("{KEY}: {wanted}")
        );
    }
    let json = |script: &str| format!("{{\"data\": {{\"{KEY}\": {script:?}}}}}\n");
    assert_eq!(formatted("cm.json", &json(UGLY)), json(NEAT));
}

#[test]
fn a_shared_script_changes_at_its_anchor() {
    let file = |script: &str| {
        format!("shared: &check {script}configs:\n  cm:\n    {KEY}: *check\n    {KEY}2: *check\n")
    };
    let block = |script| format!("|\n{}", indented(script, 2));
    for ugly in [block(UGLY), format!("{UGLY:?}\n")] {
        assert_eq!(formatted("values.yaml", &file(&ugly)), file(&block(NEAT)));
    }
}

#[test]
fn a_script_that_does_not_parse_stays_and_spoils_no_other() {
    let file = |script| {
        format!(
            "{KEY}1: |\n  if obj.status then\n{KEY}2: |\n{}",
            indented(script, 2)
        )
    };
    let project = Project::with(&[("cm.yaml", &file(UGLY))]);
    let told = [
        "This script is not formatted",
        "cm.yaml:2",
        "Formatted 1 of 1 script. See 1 error",
    ];
    project.run("fmt cm.yaml").expect(2, &told);
    assert_eq!(project.read("cm.yaml"), file(NEAT));

    project.write("cm.yaml", file(UGLY) + "other: [\n");
    project.run("fmt cm.yaml").expect(2, &["cm.yaml:"]);
    assert_eq!(project.read("cm.yaml"), file(UGLY) + "other: [\n");
}

#[test]
fn a_script_that_never_reaches_argo_cd_is_named_as_left_out() {
    let text = format!("elsewhere:\n  {KEY}: |\n{}", indented(UGLY, 4));
    let told = ["values.yaml:2: This is not formatted", "See 1 note"];
    Project::with(&[("values.yaml", &text)])
        .run("fmt . --check")
        .expect(0, &told);
}

#[test]
fn a_folder_keeps_what_is_not_ours() {
    let template = format!("{{{{- if .Values.on }}}}\n{}{{{{- end }}}}\n", values(UGLY));
    let others = [
        ("game.lua", "x={1,2}\n"),
        (
            "lua/plugin/health.lua",
            "local M={}\nvim.health.ok('healthy')\nreturn M\n",
        ),
        ("pod.yaml", "kind:   Pod\n"),
    ];
    let project = Project::with(&others);
    project
        .run("fmt .")
        .expect(2, &["There is no script here or below."]);
    project.write("templates/cm.yaml", &template);
    project
        .run("fmt .")
        .expect(0, &["note: ./templates/cm.yaml", "See 1 note"]);
    for (name, text) in others
        .into_iter()
        .chain([("templates/cm.yaml", &*template)])
    {
        assert_eq!(project.read(name), text);
    }
}
