//! Reading a configuration, and the lookup through it.

use std::path::Path;
use std::sync::Arc;

use healthpad_argo::Lookup;
use healthpad_argo::config::{self, Config, Form, MAX_ENTRIES};
use healthpad_check::{Files, Origin, Route};
use healthpad_manifest::{Diagnostic, Identity};
use serde_json::json;

const KEY: &str = "resource.customizations.health.a.io_Oven";

/// A file of each kind, with the script `return oops` for `a.io/Oven`.
pub fn places() -> Vec<(Form, String)> {
    let places = [
        (
            Form::ConfigMap,
            "kind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n  KEY: |\n    -- one\n\n    return oops\n  url: x\n",
        ),
        (
            Form::ConfigMap,
            "kind: Secret\n---\nkind: ConfigMap\ndata:\n  resource.customizations: |\n    b/B:\n      health.lua: x = 1\n    a.io/Oven:\n      health.lua: | # ours\n          return oops\n\n    # last\n    c/C: {}\n",
        ),
        (
            Form::ConfigMap,
            "{\"kind\": \"ConfigMap\",\n \"data\": {\"KEY\": \"-- \\u00e9\\ud83d\\ude00\\n\\treturn oops\"}}",
        ),
        (
            Form::ConfigMap,
            "kind: List\nitems:\n- kind: ConfigMap\n  data:\n    resource.customizations: \"a.io/Oven:\\n  health.lua: |\\n    x = \\\"y\\\"\n      \\n    return oops\\n\"\n",
        ),
        (
            Form::HelmValues,
            "configs:\n  cm:\n    KEY: return oops # note\n    b: c\n",
        ),
        (
            Form::HelmValues,
            "shared: &check |\n  return oops\nargo-cd:\n  configs:\n    cm:\n      KEY: *check\n",
        ),
        (
            Form::HelmValues,
            "configs:\n  cm:\n    KEY: 'x = ''a''\n\n      return oops'",
        ),
        (
            Form::Application,
            "kind: Application\nspec:\n  source:\n    helm:\n      valuesObject:\n        configs:\n          cm:\n            KEY: |+\n              return oops\n\n\n",
        ),
        (
            Form::Application,
            "kind: Application\nspec:\n  sources:\n  - helm:\n      values: |\n        configs:\n          cm:\n            resource.customizations: |\n              a.io/Oven:\n                health.lua: |\n                  return oops\n  project: x\n",
        ),
        (
            Form::Operator,
            "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n    - check: |\n        return oops\n      group: a.io\n      kind: Oven\n",
        ),
        (
            Form::Operator,
            "kind: ArgoCD\nspec:\n  extraConfig: {KEY: return oops}\n",
        ),
        (
            Form::Patch,
            "- op: add\n  path: /data/KEY\n  value: |-\n    return oops",
        ),
        (
            Form::Patch,
            "patches:\n- patch: |-\n    - op: add\n      path: /spec/resourceHealthChecks/-\n      value:\n        group: a.io\n        check: |\n          return oops\n        kind: Oven\n",
        ),
        (
            Form::Keys,
            "My values\n\n```yaml\n    KEY: >\n      return oops\n```\n",
        ),
    ];
    let both_line_ends = |(form, text): (Form, &str)| {
        let text = text.replace("KEY", KEY);
        [
            (form, format!("\u{feff}{}", text.replace('\n', "\r\n"))),
            (form, text),
        ]
    };
    places.into_iter().flat_map(both_line_ends).collect()
}

fn keys(data: &str) -> Config {
    Config::read("cm.yaml", &data.replace("r.c", "resource.customizations"))
}

fn route(data: &str, key: &str) -> Arc<Route> {
    let (group, kind) = key.rsplit_once('/').unwrap_or(("", key));
    let (group, kind) = (group.into(), kind.into());
    let config = keys(data);
    assert_eq!(config.faults, []);
    Lookup::new(config, None).route(&Identity {
        group,
        kind,
        ..Identity::default()
    })
}

fn nested(keys: &[&str]) -> String {
    let entries = keys
        .iter()
        .enumerate()
        .map(|(index, key)| format!("  '{key}': {{health.lua: x = {index}}}\n"));
    format!("r.c: |\n{}", entries.collect::<String>())
}

#[test]
fn finds_scripts_in_every_place_and_traces_them_to_their_bytes() {
    for (form, text) in places() {
        let config = Config::read("file", &text);
        assert_eq!(
            (config.form, &config.faults),
            (Some(form), &vec![]),
            "{text}"
        );
        let script = config
            .entry("a.io/Oven")
            .and_then(|entry| entry.script())
            .expect(&text);
        let start = script.text().find("oops").unwrap();
        let at = script.locate(start..start + 4);
        assert_eq!(&text[at.span.clone()], "oops", "{text}");
        assert_eq!(at.line as usize, text[..at.span.start].split('\n').count());
    }
}

#[test]
fn later_files_and_loose_scripts_are_laid_over_earlier_ones() {
    let values = format!(
        "{KEY}: old\n{}: 'true'",
        KEY.replace("health", "useOpenLibs")
    );
    let config = Config::read_all([("values.yaml", &*values), ("checks/a.io_Oven.lua", "new")]);
    let entry = config.entry("a.io/Oven").unwrap();
    assert_eq!(
        (entry.script().unwrap().text(), entry.open_libs()),
        ("new", true)
    );
}

#[test]
fn one_bad_key_is_a_fault_at_its_line() {
    for (text, line, words) in [
        (
            "a: b\nr.c.health.a.io_v1_Oven: x",
            2,
            "end it in `a.io_Oven`",
        ),
        (
            "r.c.healthCheck.Oven: x",
            1,
            "resource customization type healthCheck not supported",
        ),
        (
            "r.c.useOpenLibs.Oven: |\n  true\n",
            1,
            r#"parsing "true\n": invalid syntax"#,
        ),
        (
            "r.c: |\n  a: {}\n  *.io/*:\n    health.lua: x\n",
            3,
            "needs quotes",
        ),
        (
            "r.c: |\n  a:\n    health.lua.useOpenLibs: 'true'\n",
            3,
            "without quotes",
        ),
        ("r.c: |\n  a:\n  health.lua: x\n", 2, "must be a map"),
        (
            "r.c:\n  a:\n    health.lua: x\n",
            1,
            "Put `|` after the colon",
        ),
        (
            "r.c.ignoreDifferences.all: |\n  jsonPointers: /a\n",
            1,
            "`jsonPointers` must be a list",
        ),
        (
            "resource.compareoptions: 'ignoreAggregatedRoles: x'",
            1,
            "`true` or `false`",
        ),
        (
            "kind: ConfigMap\nmetadata: {name: mine}\ndata: {r.c.health.Oven: x}",
            2,
            "only the ConfigMap named",
        ),
        (
            "data:\n  a: b\n  r.c.health.Oven: {{ .Files.Get \"x\" }}\n",
            3,
            "template",
        ),
        (
            "data:\n  a: b\n${indent(2, checks)}\n  r.c.health.Oven: x\n",
            3,
            "Terraform template",
        ),
    ] {
        let fault = keys(text).faults.into_iter().next().expect(text);
        assert!(fault.message.contains(words), "{text}: {}", fault.message);
        assert_eq!(fault.location.unwrap().line, line, "{text}");
    }
    assert!(
        keys("kind: Pod").faults[0]
            .message
            .contains("holds no Argo CD settings")
    );
    let many: String = (0..=MAX_ENTRIES)
        .map(|index| format!("r.c.health.K{index}: x\n"))
        .collect();
    assert!(keys(&many).faults[0].message.contains("limit of 5000"));
}

#[test]
fn reviews_what_loads_but_cannot_be_meant() {
    for (text, words) in [
        (
            "configs:\n  params:\n    r.c.health.Oven: x",
            "under `configs.params`",
        ),
        ("r.c.health.*_Oven: x", "refuses a ConfigMap with `*`"),
        (
            "data: {r.c.health.Oven: x, r.c.useOpenLibs.Oven: true}",
            "in quotes",
        ),
        ("r.c.useOpenLibs.all: 'true'", "does nothing"),
        ("r.c.health.Oven: >\n  -- note\n  return {}\n", "swallows"),
        ("r.c.health.a.io_ovens: x", "singular"),
        (
            "r.c: 'Oven: {health.lua: a}'\nr.c.health.Oven: b",
            "never runs",
        ),
        (&nested(&["*.a.io/*", "*/Oven"]), "at random"),
    ] {
        let remarks = keys(text).review();
        assert!(
            remarks.iter().any(|remark| remark.message.contains(words)),
            "{text}: {remarks:?}"
        );
    }
    assert_eq!(
        keys(&nested(&["*.a.io/*", "*.b.io/*", "a.io/Oven"])).review(),
        []
    );
    assert_eq!(
        keys("r.c.health.Oven: >\n  -- note\n\n  return {}\n").review(),
        []
    );
}

#[test]
fn wildcards_match_as_in_argo_cd() {
    let matches = |pattern| {
        route(&nested(&[pattern]), "shop.a.io/Oven")
            .winner()
            .is_some()
    };
    for pattern in [
        "*",
        "shop*",
        "**/Oven",
        "*.a.io/{Mixer,Oven}",
        "*/[N-P]ve?",
        "*/[!a-z]ven",
        "*/{Oven",
        r"*/\Oven",
        "*/Oven{,s}",
        "shop.a.io/Oven*n",
    ] {
        assert!(matches(pattern), "{pattern}");
    }
    for pattern in ["*/oven", "*/[O", "*/[A-CO]ven", "*.shop.a.io/*", "*/Oven?"] {
        assert!(!matches(pattern), "{pattern}");
    }
    assert!(
        keys(&nested(&[&"{a,b}".repeat(9)])).faults[0]
            .message
            .contains("limit")
    );
}

struct Catalog;

impl Files for Catalog {
    fn read(&self, _: &Path) -> Result<String, Diagnostic> {
        Ok(r#"return { status = "Healthy", message = ("bundled"):upper() }"#.into())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        vec![["apps", "_", "health.lua"][folder.iter().count()].into()]
    }
}

#[test]
fn the_first_check_wins_and_shadows_the_rest() {
    let resource = json!({ "apiVersion": "apps/v1", "kind": "Deployment" });
    let text = nested(&["apps/*", "apps/Deployment"])
        + "r.c.health.apps_Deployment: return 1\nr.c.health.all: x = 1";
    let config = keys(&text);
    let route = Lookup::new(config, Some(&Catalog)).route(&Identity::of(&resource));
    let found: Vec<_> = route
        .candidates
        .iter()
        .map(|candidate| (candidate.origin, candidate.line))
        .collect();
    use Origin::*;
    let expected = [
        (Entry, Some(4)),
        (Replaced, Some(3)),
        (Wildcard, Some(2)),
        (Wildcard, Some(5)),
        (Bundled, None),
        (BuiltIn, None),
    ];
    assert_eq!(found, expected);
    assert_eq!(route.overlap, None);

    let assessed = Lookup::new(Config::default(), Some(&Catalog)).judge(&resource, 0, false);
    assert_eq!(
        assessed
            .unwrap()
            .assessment
            .unwrap()
            .result
            .unwrap()
            .message,
        "BUNDLED"
    );
}

#[test]
fn overlapping_wildcards_are_rivals() {
    let route = route(&nested(&["a.io/*", "*/Oven", "b.io/*"]), "a.io/Oven");
    assert!(
        route
            .overlap
            .as_ref()
            .unwrap()
            .starts_with("`a.io/*` and `*/Oven` match")
    );
}

#[test]
fn near_misses_name_their_cause_and_their_fix() {
    const END: &str = "End the key in `shop.a.io_Policy`.";
    const WRITE: &str = "Write the key as `shop.a.io/Policy`.";
    for (text, cause, fix) in [
        ("r.c.health.shop.a.io_Policies: x", "plural", END),
        ("r.c.health.shop.a.io_policy: x", "letter case", END),
        ("r.c.health.shop.a.io.Policy: x", "a dot", END),
        ("r.c.health.policies.shop.a.io: x", "group comes first", END),
        ("r.c.health.Policy: x", "group is missing", END),
        ("r.c.health.a.io_Policy: x", "cut short", END),
        (&nested(&["shop.a.io/v1beta1/Policy"]), "no version", WRITE),
        (&nested(&["shop.a.io_Policy"]), "nested form has `/`", WRITE),
        (
            &nested(&["*.shop.a.io/*"]),
            "in front of the dot",
            "Leave out the dot: `*shop.a.io/*`.",
        ),
        (
            "r.c: 'shop.a.io/Policy: {health: x}'",
            "ignores the field `health`",
            "Name it `health.lua`.",
        ),
        (
            "r.c.health.shop.a.io_Policy: ''",
            "empty",
            "Indent the script below its key.",
        ),
        (
            "r.c.health.shop.a.io_Policy: return math.pi\nr.c.useOpenLibs.all: 'true'",
            "counts only on the entry whose script runs",
            "Add `resource.customizations.useOpenLibs.shop.a.io_Policy: \"true\"`.",
        ),
    ] {
        let route = route(text, "shop.a.io/Policy");
        let [miss] = &route.near_misses[..] else {
            panic!("{text}: {route:?}")
        };
        assert!(
            miss.is_serious && miss.cause.message.contains(cause),
            "{text}: {miss:?}"
        );
        assert_eq!(miss.fix, fix);
    }
    for key in ["_Pod", "v1_Pod", "core_Pod"] {
        let route = route(&format!("r.c.health.{key}: x"), "Pod");
        assert_eq!(route.near_misses[0].fix, "End the key in `Pod`.");
    }
}

#[test]
fn another_kinds_entry_is_no_near_miss() {
    let text = nested(&[
        "Service",
        "b.io/Service",
        "a.io/ServiceAccount",
        "a.io/Élan",
    ]);
    assert_eq!(route(&text, "a.io/Service").near_misses, []);
}

#[test]
fn lint_reports_at_the_files_lines_and_fixes_in_place() {
    let text = "data:
  resource.customizations.health.Oven: |
    if obj.kind != 'a' then return { status = 'Healthy' } end
    return { status = 'Healthy', message = string.rep('a', 2) }
  resource.customizations.actions.Oven: |
    discovery.lua: |
      return { a = math.pi }
  resource.customizations.nope.Oven: x
";
    let found = |fix| {
        let linted = config::lint("cm.yaml", text, None, fix).unwrap();
        let findings = linted
            .findings
            .iter()
            .map(|finding| format!("{} {}", finding.line().unwrap(), finding.rule));
        (findings.collect::<Vec<_>>(), linted.text)
    };
    assert_eq!(found(false).0[0], "3 foreign-syntax");
    let (findings, fixed) = found(true);
    assert_eq!(
        findings,
        ["4 closed-library", "7 closed-library", "8 config"]
    );
    assert_eq!(fixed, text.replace("!=", "~="));
}
