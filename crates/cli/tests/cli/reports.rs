//! What `healthpad test` writes for other tools.

use healthpad_ide::{Ide, Question, Workspace};

use crate::support::Ran;
use crate::test::{SUITE, project};

#[test]
fn coverage_names_what_no_case_reaches() {
    let table = "         Lines        Branches  Script
      3/4  75%        3/4  75%  a.io/A/health.lua
                                  lines never run: 4
                                  never true on line: 3
                                  statuses never reached: Degraded
";
    let project = project();
    project
        .run("test a.io --coverage --lcov lcov.info")
        .expect(0, &[table]);
    let lcov = "SF:a.io/A/health.lua BRDA:1,0,0,1 BRDA:1,0,1,1 BRDA:3,1,0,0 BRDA:3,1,1,1 BRF:4 BRH:3 \
        DA:1,2 DA:2,1 DA:3,1 DA:4,0 DA:6,1 LF:5 LH:4 end_of_record ";
    assert_eq!(project.read("lcov.info"), lcov.replace(' ', "\n"));
}

/// `genhtml --branch-coverage` 2.x refuses a file that breaks this.
#[test]
fn an_lcov_line_with_branches_is_hit_exactly_if_they_were_tested() {
    let project = project();
    let script = "if obj.a then return 1 end
if obj.b then
  if obj.c then obj.d = 1 elseif obj.e then obj.d = 2 end
elseif
  obj.f
then
  obj.d = 3
end
if obj.g.h then
  obj.d = 4
elseif obj.i then
  obj.d = 5
end";
    project.write("a.io/A/health.lua", script);
    project.run("test a.io --lcov lcov.info").expect(1, &[]);
    let lcov = project.read("lcov.info");
    let records = |tag: &str| -> Vec<Vec<&str>> {
        let lines = lcov.lines().filter_map(|line| line.strip_prefix(tag));
        lines.map(|line| line.split(',').collect()).collect()
    };
    let (lines, branches) = (records("DA:"), records("BRDA:"));
    assert_eq!(branches.len(), 14);
    for branch in &branches {
        let line = lines.iter().find(|line| line[0] == branch[0]).expect(&lcov);
        assert_eq!(line[1] == "0", branch[3] == "-", "{branch:?} in {lcov}");
    }
    let hit = lines.iter().filter(|line| line[1] != "0").count();
    assert!(lcov.contains(&format!("LF:{}\nLH:{hit}\n", lines.len())));
}

#[test]
fn junit_is_well_formed_whatever_the_texts_hold() {
    let project = project();
    project.write(
        "a.io/A/ready.yaml",
        r#"{ready: true, note: "<a> & ]]> \e"}"#,
    );
    project.write(
        "a.io/A/health_test.yaml",
        format!("{SUITE}- inputPath: \"<\\\"\\a\\n\"\n"),
    );
    project.write("b.io/B/health_test.yaml", "tests: 1");
    project.run("test . --junit out.xml").expect(2, &[]);

    let xml = project.read("out.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let counts = ["tests", "failures", "errors"]
        .map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(counts, ["4", "1", "2"]);
    let named = |name| {
        document
            .descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    assert_eq!(named("testcase").count(), 4);
    let failure = named("failure").next().unwrap().text().unwrap();
    assert!(
        failure.ends_with(r#"Healthy "<a> & ]]> \u001b""#),
        "{failure}"
    );
}

#[test]
fn a_report_that_cannot_be_written_fails_the_run() {
    project()
        .run("test . --junit gone/out.xml")
        .expect(2, &["cannot be written"]);
}

#[test]
fn github_gets_each_failure_on_its_line() {
    let project = project();
    project.write("a.io/A/ready.yaml", "{ready: true, note: 100%}");
    let annotation = "\n::error file=a.io/A/health_test.yaml,line=3,title=ready.yaml::\
        expected  Healthy \"fine\"%0Aactual    Healthy \"100%25\"\n";
    Ran::of(
        project
            .command(&["test", "."])
            .env("GITHUB_ACTIONS", "true"),
        "",
    )
    .expect(1, &[annotation]);
    assert!(!project.run("test .").stdout.contains("::error"));

    project.write("a.io/A/health.lua", "\nreturn obj.a.b");
    project
        .run("test . --github")
        .expect(1, &["::error file=a.io/A/health.lua,line=2,"]);
}

#[test]
fn a_failures_link_opens_the_same_failure() {
    let project = project();
    project.write("a.io/A/new.yaml", "broken: true");
    let lines = project
        .run("test . --link --base https://pad.example/ --json")
        .json();
    assert!(lines[0]["link"].is_null());
    let link = lines[1]["link"].as_str().unwrap();
    project
        .run("test . --link --base https://pad.example/")
        .expect(1, &[link]);

    let workspace =
        Workspace::from_fragment(link.strip_prefix("https://pad.example/#").unwrap()).unwrap();
    assert_eq!(workspace.text(workspace.shown_resource()), "broken: true");
    let case = &Ide::whole().cases(&Question::new(workspace, 0)).list[0];
    assert_eq!(case.expected.as_ref().unwrap().status, "Progressing");
    assert_eq!(case.actual.result.as_ref().unwrap().status, "Degraded");
}
