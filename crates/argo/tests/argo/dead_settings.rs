//! Scripts that reach nothing are named, and those that do reach Argo CD are not.

use healthpad_argo::Lookup;
use healthpad_argo::config::{Config, Draft, rename};
use healthpad_check::NearMiss;
use healthpad_manifest::Identity;

const KIND: &str = "shop.example.com/Widget";
const SCRIPT: &str = "return { status = 'Healthy' }";

fn spelled(text: &str) -> String {
    text.replace("KEY", "r.c.health.shop.example.com_Widget")
        .replace("r.c", "resource.customizations")
        .replace(
            "ITEM",
            "{group: shop.example.com, kind: Widget, check: LUA}",
        )
        .replace("LUA", &format!("\"{SCRIPT}\""))
        .replace("CM", "kind: ConfigMap\nmetadata: {name: argocd-cm}")
}

fn read(text: &str) -> Config {
    Config::read("file.yaml", &spelled(text))
}

fn script(config: &Config) -> Option<&str> {
    Some(config.entry(KIND)?.script()?.text())
}

fn misses(config: Config, key: &str) -> Vec<NearMiss> {
    let (group, kind) = key.split_once('/').unwrap();
    let (group, kind) = (group.into(), kind.into());
    let identity = Identity {
        group,
        kind,
        ..Identity::default()
    };
    Lookup::new(config, None)
        .route(&identity)
        .near_misses
        .clone()
}

#[test]
fn a_lost_script_is_a_warning_and_a_near_miss() {
    for (text, line, words) in [
        (
            "r.c: |\n  shop.example.com/Widget:\n    health.lua: LUA\n  shop.example.com/Widget: {}\n",
            2,
            "on line 4 replaces it",
        ),
        (
            "r.c: |\n  shop.example.com/Widget:\n    health.lua: LUA\n    health.lua: ''\n",
            2,
            "on line 4 replaces it",
        ),
        (
            "CM\ndata:\n  KEY: LUA\n  KEY: ''\n",
            4,
            "on line 5 replaces it",
        ),
        (
            "configs:\n  cm:\n    KEY: LUA\nconfigs:\n  params: {}\n",
            3,
            "`configs` on line 4",
        ),
        (
            "server:\n  config:\n    KEY: LUA\n",
            3,
            "Move it under `configs.cm`",
        ),
        (
            "argo-cd:\n  server:\n    config:\n      r.c: |\n        '*/*': {health.lua: LUA}\n",
            4,
            "6.0.0",
        ),
        (
            "configs:\n  cm:\n    KEY: LUA\n    create: false\n",
            3,
            "renders no argocd-cm",
        ),
        (
            "kind: ArgoCD\nspec:\n  resourceCustomizations: |\n    shop.example.com/Widget: {health.lua: LUA}\n",
            3,
            "v0.8.0",
        ),
        (
            "kind: ArgoCD\nspec:\n  ResourceHealthChecks: [ITEM]\n",
            3,
            "Name it `resourceHealthChecks`",
        ),
        (
            "kind: ArgoCD\nspec:\n  controller:\n    resourceHealthChecks: [ITEM]\n",
            4,
            "Move it to `spec.resourceHealthChecks`",
        ),
        (
            "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n  - {group: shop.example.com, kind: Widget, script: LUA}\n",
            4,
            "Name it `check`",
        ),
        (
            "CM\ndata:\n  resource.customization.health.shop.example.com_Widget: LUA\n",
            4,
            "does not start with",
        ),
        (
            "configs:\n  cm:\n    resources.customisations.health.shop.example.com_Widget: LUA\n",
            3,
            "does not start with",
        ),
        (
            "CM\ndata:\n  health.shop.example.com_Widget: LUA\n",
            4,
            "Nothing takes a script",
        ),
        (
            "configs:\n  params:\n    KEY: LUA\n",
            3,
            "under `configs.params`",
        ),
    ] {
        let config = read(text);
        assert_eq!((script(&config), &config.faults), (None, &vec![]), "{text}");
        let [warning] = &config.warnings[..] else {
            panic!("{text}: {:?}", config.warnings)
        };
        assert!(warning.message.contains(words), "{text}: {warning:?}");
        assert_eq!(warning.line(), Some(line), "{text}");
        let misses = misses(config, KIND);
        assert!(misses[0].is_serious && !misses[0].fix.is_empty(), "{text}");
    }
}

#[test]
fn a_script_that_gets_there_has_no_warning() {
    for text in [
        "x-checks: &checks\n  KEY: LUA\nconfigs:\n  cm:\n    <<: *checks\n",
        "configs:\n  cm:\n    annotations: {a: &it LUA}\n    KEY: *it\n",
        "r.c: |\n  x-shared: &it {health.lua: LUA}\n  shop.example.com/Widget: *it\n",
        "r.c: |\n  a.io/Oven: &it {health.lua: x}\n  shop.example.com/Widget: {<<: *it, health.lua: LUA}\n",
        "- tasks:\n  - k8s:\n      definition: {kind: ConfigMap, metadata: {name: argocd-cm}, data: {KEY: LUA}}\n",
        "- k8s: {kind: ConfigMap, name: argocd-cm, definition: {data: {KEY: LUA}}}\n",
        "extraObjects:\n- |\n  kind: ConfigMap\n  metadata: {name: argocd-cm}\n  data: {KEY: LUA}\n",
        "kind: Policy\nspec:\n  objectDefinition:\n    kind: ArgoCD\n    spec: {resourceHealthChecks: [ITEM]}\n",
        "kind: ConfigMap\nmetadata:\n  name: argocd-cm\n  annotations: {last: LUA}\ndata: {KEY: LUA, resource.customLabels: a}\n",
        "kind: Application\nspec:\n  source:\n    chart: argo-cd\n    targetRevision: 5.46.0\n    helm:\n      values: |\n        server: {config: {KEY: LUA}}\n",
        "kind: ApplicationSet\nspec:\n  values: |\n    a: {{ .b }}\n    {{- if .c }}\n    d: {{ index .e \"f: g\" }}-h\n    {{- end }}\n    configs:\n      cm:\n        KEY: LUA\n",
    ] {
        let config = read(text);
        assert_eq!(
            (script(&config), config.review()),
            (Some(SCRIPT), vec![]),
            "{text}"
        );
        assert_eq!(config.faults, [], "{text}");
    }
}

#[test]
fn the_key_that_gets_there_wins_wherever_it_stands() {
    for text in [
        "configs: {cm: {KEY: LUA}}\nserver: {config: {KEY: other}}\n",
        "kind: ArgoCD\nspec:\n  extraConfig: {KEY: LUA}\n  resourceHealthChecks: [{group: shop.example.com, kind: Widget, check: other}]\n",
    ] {
        let config = read(text);
        assert_eq!(
            (script(&config), config.warnings.len()),
            (Some(SCRIPT), 1),
            "{text}"
        );
    }
}

#[test]
fn what_must_be_rendered_first_says_so() {
    for (text, words) in [
        (
            "configMapGenerator:\n- name: argocd-cm\n  files: [KEY=widget.lua]\n",
            "`kustomize build`",
        ),
        (
            "kind: ApplicationSet\nspec:\n  values: |\n    {{ if .a }}\n    configs:\n      cm:\n        KEY: LUA\n    {{ end }}\n",
            "template",
        ),
    ] {
        let config = read(text);
        assert!(
            config.faults[0].message.contains(words),
            "{:?}",
            config.faults
        );
        assert!(!config.is_unrelated());
    }
}

#[test]
fn a_file_that_only_names_the_keys_is_unrelated() {
    let config = read(
        "kind: Schema\nspec:\n  properties:\n    resourceHealthChecks: {type: array}\n    r.c: {type: string}\n",
    );
    assert!(config.is_unrelated() && config.entries.is_empty());
    assert!(
        config.faults[0]
            .message
            .contains("holds no Argo CD settings")
    );
}

#[test]
fn a_key_that_no_resource_has_is_a_warning_without_a_resource() {
    for (key, words) in [
        ("network.k8s.io_Ingress", "`networking.k8s.io/Ingress`"),
        ("apps_Deploymnet", "`apps/Deployment`"),
        ("Application", "the group is missing"),
        ("shop.example.com-Widget", "A `_` must part"),
        ("lua.shop.example.com_Widget", "no `lua`"),
    ] {
        let warnings = read(&format!("r.c.health.{key}: LUA")).warnings;
        assert!(warnings[0].message.contains(words), "{warnings:?}");
    }
    for key in [
        "extensions_Ingress",
        "acid.zalan.do_postgresql",
        "apps.kruise.io_StatefulSet",
        "batch.volcano.sh_Job",
        "app.k8s.io_Application",
    ] {
        assert_eq!(read(&format!("r.c.health.{key}: LUA")).warnings, []);
    }
}

#[test]
fn fixing_the_key_brings_the_script_into_use() {
    let split = |end: &str| {
        (
            format!("CM\ndata:\n  {end}: LUA # ours\n"),
            "CM\ndata:\n  KEY: LUA # ours\n",
        )
    };
    let nested = |key: &str, field: &str| {
        let mended = "r.c: |\n  shop.example.com/Widget:\n    health.lua: LUA\n";
        (format!("r.c: |\n  {key}:\n    {field}: LUA\n"), mended)
    };
    let listed = |list: &str, item: &str| {
        let mended = "kind: ArgoCD\nspec:\n  resourceHealthChecks:\n  - group: shop.example.com\n    kind: Widget\n    check: LUA\n";
        (
            format!("kind: ArgoCD\nspec:\n  {list}:\n  - {item}\n    check: LUA\n"),
            mended,
        )
    };
    for ((text, mended), cause) in [
        (split("r.c.health.shop.example.com_Widgit"), "a slip away"),
        (split("r.c.health.shop.exmaple.com_Widget"), "the group is"),
        (split("r.c.health.shop.example.io_Widget"), "the group is"),
        (split("r.c.health.shop.example.com-Widget"), "a dash"),
        (split("r.c.health.shop.example.comWidget"), "nothing parts"),
        (split("r.c.health.lua.shop.example.com_Widget"), "no `lua`"),
        (split("r.c.health.shop.example.com_Widget.lua"), "no `lua`"),
        (
            split("r.c.health.shop.example.com_v1_Widget"),
            "more than one `_`",
        ),
        (
            split("r.c.health.shop.example.com/Widget"),
            "Kubernetes refuses",
        ),
        (
            split("r.c.healthCheck.shop.example.com_Widget"),
            "not a type",
        ),
        (
            split("resource.customization.health.shop.example.com_widgets"),
            "does not start with",
        ),
        (
            nested("shop.example.com/v1/Widget", "health.lua"),
            "no version",
        ),
        (nested(KIND, "health"), "ignores the field"),
        (
            nested("shop.example.com/widgets", "health.lua."),
            "ignores the field",
        ),
        (
            listed(
                "resourceHealthChecks",
                "group: shop.example.com\n    kind: widgets",
            ),
            "plural",
        ),
        (
            listed(
                "resourceHealthChecks",
                "group: shop.example.com/v1\n    kind: Widget",
            ),
            "Kubernetes refuses",
        ),
        (
            listed("resourceHealthChecks", "kind: Widget"),
            "group is missing",
        ),
        (
            listed(
                "resourceHealthCheck",
                "group: shop.example.com\n    kind: Widget",
            ),
            "The operator ignores",
        ),
    ] {
        let misses = misses(read(&text), KIND);
        let miss = misses.first().expect(&text);
        assert!(
            miss.is_serious && miss.cause.message.contains(cause),
            "{text}: {miss:?}"
        );
        let to = miss.rename_to.as_ref().expect(&text);
        assert_eq!(
            rename("file.yaml", &spelled(&text), &miss.key, to),
            Some(spelled(mended)),
            "{text}"
        );
    }
}

#[test]
fn a_neighbouring_kind_is_no_near_miss() {
    for (key, kind) in [
        ("ecs.aws.io_Cluster", "eks.aws.io/Cluster"),
        ("gateway.io_TCPRoute", "gateway.io/UDPRoute"),
        ("apps_StatefulSet", "apps.kruise.io/StatefulSet"),
    ] {
        assert_eq!(misses(read(&format!("r.c.health.{key}: LUA")), kind), []);
    }
}

#[test]
fn an_empty_editor_is_not_an_empty_check() {
    let mut config = read("r.c.actions.shop.example.com_Widget: 'discovery.lua: x'");
    let (key, script) = (KIND.into(), String::new());
    config.overlay(
        "health.lua",
        &Draft {
            key,
            script,
            open_libs: false,
        },
    );
    assert_eq!(misses(config, KIND), []);
}

#[test]
fn an_extra_config_is_the_operators_only_where_nothing_says_otherwise() {
    assert!(read("kubeProxyReplacement: true\nextraConfig: {foo: bar}\n").is_unrelated());
    assert_eq!(script(&read("extraConfig: {KEY: LUA}\n")), Some(SCRIPT));
    let values = read("configs: {params: {}}\nextraConfig: {KEY: LUA}\n");
    assert_eq!(script(&values), None);
    assert!(values.warnings[0].message.contains("`extraConfig`"));
}
