use serde_json::json;

use crate::test::project;

const LEAKY: &str = "broken: true\nenv:\n- value: hunter2\n  name: DB_PASS\n";

#[test]
fn a_packed_link_comes_with_a_warning_of_its_secrets() {
    let project = project();
    assert_eq!(project.run("link pack a.io/A").stderr, "");
    project.write("a.io/A/new.yaml", LEAKY);
    let warning = "may hold a secret. A password or key, in `new.yaml` at line 3.";
    let ran = project.run("link pack a.io/A").expect(0, &[warning]);
    assert_eq!(ran.stdout.lines().count(), 1);
    assert_eq!(
        project.run("link pack a.io/A --json").json()[0]["secrets"],
        json!([{ "file": "new.yaml", "line": 3, "what": "A password or key" }])
    );
}

#[test]
fn so_does_the_link_of_a_failing_case() {
    let project = project();
    project.write("a.io/A/new.yaml", LEAKY);
    let ran = project.run("test . --link");
    let ran = ran.expect(1, &["#v1.", "may hold a secret"]);
    assert!(!ran.stdout.contains("hunter2"));
    assert_eq!(
        project.run("test . --link --json").json()[1]["secrets"][0]["line"],
        3
    );
    assert!(!project.run("test .").stdout.contains("secret"));
}
