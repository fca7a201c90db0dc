//! Finds the keys of argocd-cm in each kind of file that ends up there.

use healthpad_manifest::{Diagnostic, Member, Tree, first_tree, trees};
use serde_json::Value;

use super::{CUSTOMIZATIONS, Embedded, Form, MAX_ENTRIES, Setting, Style};

pub(super) const COMPARE_OPTIONS: &str = "resource.compareoptions";
const CONFIG_MAP: &str = "argocd-cm";
const HEALTH_CHECKS: &str = "resourceHealthChecks";
/// YAML in a string in a string in a string is as far as anyone goes.
const DEEPEST_STRING: usize = 3;

#[derive(Default)]
pub(super) struct Found {
    pub form: Option<Form>,
    /// By their keys in argocd-cm.
    pub settings: Vec<(String, Setting)>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The first key of a map that becomes argocd-cm, before which others can be added.
    pub first_key: Option<Embedded>,
}

impl Found {
    pub fn add(&mut self, form: Form, key: String, setting: Setting) {
        self.form.get_or_insert(form);
        self.settings.push((key, setting));
    }

    fn is_full(&self) -> bool {
        self.settings.len() + self.faults.len() + self.warnings.len() > MAX_ENTRIES
    }
}

fn mentions_settings(text: &str) -> bool {
    text.contains(CUSTOMIZATIONS) || text.contains(HEALTH_CHECKS) || text.contains("check:")
}

fn has_key_line(text: &str) -> bool {
    text.lines().any(|line| {
        let line = line.trim_start().trim_start_matches(['"', '\'']);
        (line.starts_with(CUSTOMIZATIONS) || line.starts_with(HEALTH_CHECKS)) && line.contains(':')
    })
}

pub(super) fn read(file: &Embedded, found: &mut Found) {
    let (form, faults) = (found.form.take(), found.faults.len());
    let mut others = Vec::new();
    for tree in trees(file.text()) {
        match tree {
            _ if found.is_full() => break,
            Ok(tree) => match other_config_map(&tree) {
                Some(name) => others.push((name, tree)),
                None => Walk::new(file, found).document(&tree),
            },
            Err(error) => found
                .faults
                .push(file.error_within(name_template(file, error))),
        }
    }
    for (name, tree) in others.into_iter().take(MAX_ENTRIES) {
        let message = format!(
            "Argo CD reads only the ConfigMap named `{CONFIG_MAP}`, so nothing in this one counts."
        );
        let cause = file.diagnostic_at(name.span(), message);
        if found.form.is_some() {
            found.warnings.push(cause);
        } else {
            found.faults.push(cause);
            Walk::new(file, found).document(&tree);
        }
    }
    if found.is_full() {
        let message = format!("The configuration is over the limit of {MAX_ENTRIES} keys.");
        found.faults = vec![file.diagnostic(message)];
    } else if found.form.is_none() && found.faults.len() == faults && found.warnings.is_empty() {
        found.faults.push(file.diagnostic(
            "This holds no Argo CD settings. They stand in argocd-cm, Helm values, an \
             Application, the operator's `ArgoCD` resource or a patch.",
        ));
    }
    found.form = form.or(found.form);
}

/// The name of a ConfigMap that has customizations and is not argocd-cm.
fn other_config_map(tree: &Tree) -> Option<Tree> {
    let name = tree.member("metadata")?.value.member("name")?.value;
    let data = tree.member("data")?.value.members();
    let is_other = text_of(tree, "kind")? == "ConfigMap" && name.as_str()? != CONFIG_MAP;
    let customizes = data.iter().any(|key| key.key.starts_with(CUSTOMIZATIONS));
    (is_other && customizes).then_some(name)
}

/// Terraform's syntax, and Helm's where the YAML reader did not already name it.
fn name_template(file: &Embedded, error: Diagnostic) -> Diagnostic {
    let Some(at) = error
        .location
        .as_ref()
        .filter(|_| !error.message.contains("template"))
    else {
        return error;
    };
    let text = file.text();
    let start = text[..at.span.start].rfind('\n').unwrap_or(0);
    let start = text[..start].rfind('\n').unwrap_or(0);
    let end = text[at.span.start..]
        .find('\n')
        .map_or(text.len(), |end| at.span.start + end);
    let message = match &text[start..end] {
        near if near.contains("${") || near.contains("%{") => {
            "`${ … }` or `%{ … }` makes this a Terraform template. Render it first."
        }
        near if near.contains("{{") => {
            "`{{ … }}` makes this a template. Render it first, with `helm template` for example."
        }
        _ => return error,
    };
    Diagnostic {
        message: message.into(),
        ..error
    }
}

fn text_of(map: &Tree, key: &str) -> Option<String> {
    map.member(key)?.value.as_str().map(String::from)
}

struct Walk<'a> {
    text: Embedded,
    found: &'a mut Found,
    /// The keys from the top of the resource, or from where a patch points. Lists add nothing.
    path: Vec<String>,
    kind: Option<String>,
    is_patch: bool,
    strings: usize,
}

impl<'a> Walk<'a> {
    fn new(text: &Embedded, found: &'a mut Found) -> Self {
        Walk {
            text: text.clone(),
            found,
            path: Vec::new(),
            kind: None,
            is_patch: false,
            strings: 0,
        }
    }

    fn document(&mut self, tree: &Tree) {
        self.kind = text_of(tree, "kind");
        let name = tree.member("metadata");
        let name = name.and_then(|metadata| text_of(&metadata.value, "name"));
        match (self.kind.as_deref(), tree.member("items")) {
            (Some("List"), Some(items)) => {
                let items = items.value.items().into_iter();
                let items = items.filter(|item| other_config_map(item).is_none());
                return items.for_each(|item| self.document(&item));
            }
            (Some("ConfigMap"), _) if name.as_deref() == Some(CONFIG_MAP) => {
                self.found.form.get_or_insert(Form::ConfigMap);
            }
            (Some("ArgoCD"), _) => _ = self.found.form.get_or_insert(Form::Operator),
            (Some("ConfigMap"), _) if name.is_some() && other_config_map(tree).is_none() => {
                // Flux keeps a release's values in a ConfigMap of any name.
                let values = tree.member("data").map(|data| data.value.members());
                return values
                    .iter()
                    .flatten()
                    .for_each(|values| self.string(&values.value));
            }
            _ => {}
        }
        self.value(tree);
    }

    fn value(&mut self, tree: &Tree) {
        if self.found.is_full() {
            return;
        }
        tree.items().iter().for_each(|item| self.value(item));
        let members = tree.members();
        let get = |key: &str| members.iter().find(|member| member.key == key);
        if let (Some(_), Some(path), Some(value)) = (get("op"), get("path"), get("value")) {
            return self.operation(tree, &path.value, value);
        }
        let listed = match self.path.last().map(String::as_str) {
            None | Some(HEALTH_CHECKS) => get("check").map(|script| ("health", script)),
            Some("resourceActions") => get("action").map(|script| ("actions", script)),
            _ => None,
        };
        if let (Some((purpose, script)), Some(kind)) = (listed, get("kind")) {
            return self.listed(purpose, text_of(tree, "group"), &kind.value, script);
        }
        if let (Some(form), Some(first)) = (self.form(), members.first())
            && form != Form::Keys
        {
            self.found.form.get_or_insert(form);
            self.found.first_key.get_or_insert(self.key_of(first));
        }
        for member in &members {
            self.member(&member.key, self.key_of(member), member);
        }
    }

    /// `key` is the member's own, except in a patch, where `name` is the path that ends in it.
    fn member(&mut self, key: &str, name: Embedded, member: &Member) {
        let is_ours = key.starts_with(CUSTOMIZATIONS) || key == COMPARE_OPTIONS;
        let style = if key == member.key {
            Style::Split
        } else {
            Style::Patch
        };
        match self.form() {
            _ if self.found.is_full() => {}
            Some(form) if is_ours => self.add(form, style, key.into(), name, member),
            Some(Form::ConfigMap) => _ = self.string_of(key, member),
            None if is_ours => self.found.warnings.push(name.diagnostic(format!(
                "This key stands under `{}`, from where nothing reaches argocd-cm. It belongs under \
                 `data` in the ConfigMap, `configs.cm` in Helm values or `spec.extraConfig` for \
                 the operator.",
                self.path.join(".")
            ))),
            _ if key == "resourceCustomizations" && self.path == ["spec"] => {
                self.add(Form::Operator, style, CUSTOMIZATIONS.into(), name, member);
            }
            _ if member.value.as_str().is_none() => {
                self.path.push(key.into());
                self.value(&member.value);
                self.path.pop();
            }
            _ if matches!(key, "values" | "valuesContent" | "patch") => self.string(&member.value),
            _ => {}
        }
    }

    /// What the map at the current path is, if its keys become those of argocd-cm.
    fn form(&self) -> Option<Form> {
        let path: Vec<_> = self.path.iter().map(String::as_str).collect();
        let form = match (path.as_slice(), self.kind.as_deref()) {
            (["data"], None | Some("ConfigMap")) => Form::ConfigMap,
            (["spec", "extraConfig"] | ["extraConfig"], None | Some("ArgoCD")) => Form::Operator,
            ([.., "configs", "cm"] | [.., "server", "config"], None) => Form::HelmValues,
            ([.., "configs", "cm"] | [.., "server", "config"], _) => Form::Application,
            ([] | ["cm"], None) => Form::Keys,
            _ => return None,
        };
        Some(if self.is_patch { Form::Patch } else { form })
    }

    /// One operation of a JSON patch. Its value is read as if it stood where the path points.
    fn operation(&mut self, operation: &Tree, path: &Tree, value: &Member) {
        let adds = matches!(text_of(operation, "op").as_deref(), Some("add" | "replace"));
        let Some(pointer) = path.as_str().filter(|_| adds) else {
            return;
        };
        let is_index = |step: &&str| *step == "-" || step.parse::<usize>().is_ok();
        let steps = pointer.split('/').skip(1).filter(|step| !is_index(step));
        let mut steps: Vec<_> = steps
            .map(|step| step.replace("~1", "/").replace("~0", "~"))
            .collect();
        let Some(key) = steps.pop() else {
            return;
        };
        let name = self.text.scalar(path, pointer);
        let mut walk = Walk {
            path: steps,
            is_patch: true,
            strings: self.strings,
            ..Walk::new(&self.text, self.found)
        };
        walk.member(&key, name, value);
    }

    /// An item of the operator's lists, which the operator turns into a split key.
    fn listed(&mut self, purpose: &str, group: Option<String>, kind: &Tree, script: &Member) {
        let group = group.filter(|group| !group.is_empty());
        let group = group.map(|group| group + "_").unwrap_or_default();
        let name = self.text.scalar(kind, kind.as_str().unwrap_or_default());
        let key = format!("{CUSTOMIZATIONS}.{purpose}.{group}{}", name.text());
        let form = if self.is_patch {
            Form::Patch
        } else {
            Form::Operator
        };
        self.add(form, Style::Listed, key, name, script);
    }

    /// A string that is YAML in turn: Helm values, or a patch in a kustomization.
    fn string(&mut self, tree: &Tree) {
        let Some(text) = tree.as_str().filter(|text| mentions_settings(text)) else {
            return;
        };
        let text = self.text.scalar(tree, text);
        match first_tree(text.text()) {
            Ok(Some(top)) if self.strings < DEEPEST_STRING => {
                let is_new = self.found.form.is_none();
                let mut walk = Walk::new(&text, self.found);
                walk.strings = self.strings + 1;
                walk.document(&top);
                if is_new && self.found.form == Some(Form::HelmValues) {
                    self.found.form = Some(Form::Application);
                }
            }
            Err(error) if has_key_line(text.text()) => {
                let cause = text.error_within(name_template(&text, error));
                self.found.faults.push(cause);
            }
            _ => {}
        }
    }

    fn add(&mut self, form: Form, style: Style, key: String, name: Embedded, member: &Member) {
        self.found.form.get_or_insert(form);
        let Some(text) = self.string_of(&key, member) else {
            return;
        };
        let value = self.text.scalar(&member.value, &text);
        let is_helm = matches!(form, Form::HelmValues | Form::Application);
        // The chart leaves out an empty value, and makes a string of any other.
        if is_helm && text.is_empty() && !key.contains(".health.") {
            return;
        }
        if member.value.as_str().is_none() && !text.is_empty() && !is_helm && form != Form::Keys {
            let message =
                format!("Kubernetes takes only strings here. Write `\"{text}\"`, in quotes.");
            self.found.warnings.push(value.diagnostic(message));
        }
        let field = self.key_of(member);
        if style == Style::Split {
            self.found.first_key.get_or_insert(field.clone());
        }
        let setting = Setting {
            style,
            name,
            field,
            value,
        };
        self.found.add(form, key, setting);
    }

    /// A value as the string that a ConfigMap needs.
    fn string_of(&mut self, key: &str, member: &Member) -> Option<String> {
        match member.value.to_value() {
            Value::String(text) => Some(text),
            Value::Null => Some(String::new()),
            Value::Array(_) | Value::Object(_) => {
                let message =
                    format!("The value of `{key}` must be a string. Put `|` after the colon.");
                self.found
                    .faults
                    .push(self.key_of(member).diagnostic(message));
                None
            }
            other => Some(other.to_string()),
        }
    }

    fn key_of(&self, member: &Member) -> Embedded {
        self.text.part(member.key_span.clone(), &member.key)
    }
}
