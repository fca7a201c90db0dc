//! `docs/rules.md` is made from the comment on top of each rule. `UPDATE_DOCS=1` rewrites it.

use std::fs;
use std::path::{Path, PathBuf};

use healthpad_argo::lint::{Options, lint};
use healthpad_manifest::{Diagnostic, Severity};

use super::{SmallCrd, rules_of};

const INTRODUCTION: &str = "\
# Lint rules

<!-- Made from crates/argo/src/lint/rules. After a change there: UPDATE_DOCS=1 cargo test -p healthpad-argo -->

The page marks these findings as you type, and [`healthpad lint`](command.md#lint) prints them. An
*error* fails, or gives no valid health, whenever the script gets there. A *warning* runs, but hardly
as its author meant. Beside these rules for Lua, `config` names a mistake in
[a configuration](configuration.md), and `flux`, `eno` or `ocm` one in a check of that system.

`--fix` applies the *safe* fixes. Such a fix leaves no doubt about what was meant, and changes only runs
that fail, or that give an invalid or empty status. Afterwards the script parses, or it is unchanged. A
script that parses and uses `pcall`, `_G`, `load`, metatables or the like has no safe fixes. All other fixes
are offered one by one, among them those for what every release of Argo CD miscompiles, since they change its verdict.
That of `miscompiled-nil` is safe: it makes the older releases answer as the newer ones do.

A comment silences rules on its own line or, when it stands alone, on the next. What follows the
rules is free text.

```lua
-- healthpad: ignore pairs-order, mixed-and-or because there is one entry at most
-- healthpad: ignore-file closed-library
```
";

pub struct Rule {
    pub name: String,
    prose: String,
    pub bad: String,
    good: String,
}

impl Rule {
    fn read(file: &Path) -> Rule {
        let source = fs::read_to_string(file).unwrap();
        let lines = source.lines().map_while(|line| line.strip_prefix("//!"));
        let comment: String = lines
            .map(|line| format!("{}\n", line.strip_prefix(' ').unwrap_or(line)))
            .collect();
        let parts: Vec<_> = comment
            .split("```lua\n")
            .map(|part| part.split("```").next().unwrap())
            .collect();
        let [prose, bad, good] = parts[..] else {
            panic!("{file:?} must start with prose and two scripts")
        };
        Rule {
            name: file
                .file_stem()
                .unwrap()
                .to_str()
                .unwrap()
                .replace('_', "-"),
            prose: prose.trim().into(),
            bad: bad.into(),
            good: good.into(),
        }
    }

    fn lint(&self, script: &str) -> Vec<Diagnostic> {
        let shapes = (self.name == "unknown-field").then_some(&SmallCrd as _);
        lint(
            script,
            Options {
                shapes,
                ..Options::default()
            },
        )
        .unwrap()
    }

    fn severity(&self) -> &'static str {
        match self.lint(&self.bad)[0].severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn rules() -> Vec<Rule> {
    let files = fs::read_dir(in_crate("src/lint/rules"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut rules: Vec<_> = files
        .filter(|file| !file.ends_with("mod.rs"))
        .map(|file| Rule::read(&file))
        .collect();
    rules.sort_by(|a, b| a.name.cmp(&b.name));
    rules
}

#[test]
fn each_bad_example_draws_only_its_rule_and_each_good_one_nothing() {
    for rule in rules() {
        let found = rule.lint(&rule.bad);
        let mut names = rules_of(&found);
        names.dedup();
        assert_eq!(names, [&rule.name]);
        assert_eq!(rule.lint(&rule.good), [], "{}", rule.name);
    }
}

#[test]
fn the_reference_is_up_to_date() {
    let rules = rules();
    let mut page = format!("{INTRODUCTION}\n| Rule | Severity |\n|---|---|\n");
    for rule in &rules {
        page += &format!("| [{0}](#{0}) | {1} |\n", rule.name, rule.severity());
    }
    for Rule {
        name,
        prose,
        bad,
        good,
    } in &rules
    {
        page += &format!(
            "\n## {name}\n\n{prose}\n\nReported:\n\n```lua\n{bad}```\n\nInstead:\n\n```lua\n{good}```\n"
        );
    }
    let file = in_crate("../../docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&file, &page).unwrap();
    }
    let is_current = fs::read_to_string(file).unwrap().lines().eq(page.lines());
    assert!(
        is_current,
        "docs/rules.md is stale: run this test with UPDATE_DOCS=1"
    );
}

#[test]
fn the_script_in_the_guide_draws_nothing() {
    let guide = fs::read_to_string(in_crate("../../docs/writing-a-check.md")).unwrap();
    let script = guide.split("```").nth(1).unwrap().strip_prefix("lua");
    assert_eq!(lint(script.unwrap(), Options::default()).unwrap(), []);
}
