//! What a file is to lint, going by its name and its look.

use std::path::Path;

use healthpad_argo::action::{self, ACTION_FILE, DISCOVERY_FILE};
use healthpad_argo::lint::reads_resource;
use healthpad_check::Status;
use healthpad_document::Workspace;
use healthpad_document::recognise::{is_config, is_yaml};
use healthpad_manifest::TextFile;

pub const UNKNOWN_PLACE: &str = "It seems to hold a check, but in no place that is known.";
/// Neovim's plugins and OpenResty's modules have a `health.lua` too.
const OF_OTHER_HOSTS: [&str; 4] = ["vim.", "ngx.", "return M", "return _M"];
/// How a script is named that a kustomization's generator takes into argocd-cm.
const SPLIT_KEY: &str = "resource.customizations.health.";
const TERRAFORM: [&str; 4] = ["tf", "tfvars", "hcl", "tofu"];
const TEMPLATES: [&str; 9] = [
    "tftpl",
    "tpl",
    "tmpl",
    "gotmpl",
    "j2",
    "jsonnet",
    "libsonnet",
    "cue",
    "nix",
];
/// Keys that only a check in CEL has.
const CEL_KEYS: [&str; 3] = [
    "healthCheckExprs",
    "eno.azure.io/readiness",
    "celExpressions",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Lua,
    Yaml,
    Terraform,
    /// A template, or a program that prints YAML.
    Template,
    /// Standard input, or a name that could be any text's.
    Text,
    Other,
}

impl Format {
    pub fn of(name: &str) -> Format {
        let path = Path::new(name);
        match path.extension().map(|it| it.to_str().unwrap_or_default()) {
            _ if is_yaml(name) => Format::Yaml,
            Some("lua") => Format::Lua,
            Some(extension) if TERRAFORM.contains(&extension) => Format::Terraform,
            Some(extension) if TEMPLATES.contains(&extension) => Format::Template,
            _ if file_name(name).starts_with(SPLIT_KEY) => Format::Lua,
            None | Some("txt") => Format::Text,
            Some(_) => Format::Other,
        }
    }
}

/// Whether a file in a folder is worth reading.
pub fn may_hold_check(name: &str) -> bool {
    !matches!(Format::of(name), Format::Text | Format::Other)
}

/// Whether a file seems to hold a check, however broken the rest of it is.
pub fn looks_like_check(file: &TextFile) -> bool {
    let text = file.text();
    // A CRD only names the fields.
    let is_no_crd = |document: &&str| !document.contains("openAPIV3Schema");
    match Format::of(file.name()) {
        Format::Lua => is_script(file) || returns_status(text),
        Format::Yaml => text
            .split("\n---")
            .filter(is_no_crd)
            .any(|it| has_check_key(it) || has_lua(it)),
        _ => has_check_key(text) || has_key(text, &["customizations.health", "health.lua"]),
    }
}

pub fn has_check_key(text: &str) -> bool {
    is_config(text) || has_key(text, &CEL_KEYS)
}

/// Whether a text has what looks like a health script anywhere in it.
pub fn has_lua(text: &str) -> bool {
    has_key(text, &["obj.status", "obj.spec", "obj.metadata"]) && returns_status(text)
}

fn has_key(text: &str, keys: &[&str]) -> bool {
    let names_key = |text: &str| keys.iter().any(|key| text.contains(key));
    let mut code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    names_key(text) && code.any(names_key)
}

/// Whether Lua is meant for Argo CD: it is named as such a script, or reads `obj`.
pub fn is_script(file: &TextFile) -> bool {
    let name = file_name(file.name());
    let key = name.strip_suffix(".lua").and_then(|it| it.split_once('_'));
    // `en_US` is no key, and `game_Settings` only looks like one.
    let is_key = key.is_some_and(|(group, kind)| {
        kind.starts_with(char::is_uppercase)
            && !group.contains(char::is_uppercase)
            && (group.contains('.')
                || kind.contains(char::is_lowercase) && returns_status(file.text()))
    });
    let mut folders = Path::new(file.name()).iter();
    let is_named = is_key
        || name == Workspace::SCRIPT
        || name.starts_with(SPLIT_KEY)
        || is_action(file.name()) && folders.any(|folder| folder == action::FOLDER);
    let is_foreign = || OF_OTHER_HOSTS.iter().any(|it| file.text().contains(it));
    is_named && !is_foreign() || reads_resource(file.text())
}

/// Whether it has `return` and a status, in any letter case or cut short.
pub fn returns_status(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_named = |status| text.contains(&Status::as_str(status)[..7].to_lowercase());
    let telling = [
        Status::Healthy,
        Status::Progressing,
        Status::Degraded,
        Status::Suspended,
    ];
    text.contains("return") && telling.into_iter().any(is_named)
}

pub fn is_action(name: &str) -> bool {
    [ACTION_FILE, DISCOVERY_FILE].contains(&file_name(name))
}

/// Whether YAML may hold settings under a key that is misspelt or out of place.
pub fn mentions_settings(text: &str) -> bool {
    let pieces = [
        "resource.custom",
        "ustomizations.health",
        "ustomization.health",
        "resourceHealthChecks",
    ];
    has_key(text, &pieces)
}

/// Whether YAML has an action of a template that no quotes or block make harmless.
pub fn has_bare_action(text: &str) -> bool {
    text.lines().map(str::trim_start).any(|line| {
        let value = line.split_once(": ").map_or("", |(_, value)| value);
        [line, value]
            .iter()
            .any(|it| it.starts_with("{{") || it.starts_with("{%"))
    })
}

fn file_name(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
