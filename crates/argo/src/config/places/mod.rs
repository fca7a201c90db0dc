//! Finds the keys of argocd-cm in each kind of file that ends up there, and those that fall short.

mod operator;

use healthpad_manifest::{Diagnostic, Member, Tree, first_tree, starts_like, trees};
use serde_json::Value;

use super::dead_setting::{Flaw, Mend};
use super::home::{Home, is_turned_off};
use super::template::{name_template, tree_around_placeholders};
use super::{CUSTOMIZATIONS, Embedded, Form, MAX_ENTRIES, Setting, Style};
use operator::HEALTH_CHECKS;

pub(super) const COMPARE_OPTIONS: &str = "resource.compareoptions";
const NO_SETTINGS: &str = "This holds no Argo CD settings. They stand in argocd-cm, Helm \
     values, an Application, the operator's `ArgoCD` resource or a patch.";
const CONFIG_MAP: &str = "argocd-cm";
/// YAML in a string in a string in a string is as far as anyone goes.
const DEEPEST_STRING: usize = 3;

#[derive(Default)]
pub(super) struct Found {
    pub form: Option<Form>,
    /// By their keys in argocd-cm.
    pub settings: Vec<(String, Setting)>,
    /// Those that do not get there, by the keys that they would have.
    pub lost: Vec<(String, Setting, Flaw)>,
    pub faults: Vec<Diagnostic>,
    /// How many of the faults say only that a file has no settings.
    pub unrelated_files: usize,
    pub warnings: Vec<Diagnostic>,
    /// The first map that has keys of argocd-cm.
    pub home: Option<Home>,
    /// The first place where such a map could be started.
    pub spare_home: Option<Home>,
    /// The file's ConfigMaps with settings and another name, each after that name.
    others: Vec<(Tree, Tree)>,
}

impl Found {
    pub fn add(&mut self, form: Form, key: String, setting: Setting) {
        self.form.get_or_insert(form);
        self.settings.push((key, setting));
    }

    fn count(&self) -> usize {
        self.settings.len() + self.lost.len() + self.faults.len() + self.warnings.len()
    }

    fn is_full(&self) -> bool {
        self.count() > MAX_ENTRIES
    }
}

pub(super) fn read(file: &Embedded, found: &mut Found) {
    let (form, count, settings) = (found.form.take(), found.count(), found.settings.len());
    for tree in trees(file.text()) {
        match tree {
            _ if found.is_full() => break,
            Ok(tree) => Walk::new(file, found).document(&tree),
            Err(error) => found
                .faults
                .push(file.error_within(name_template(file, error))),
        }
    }
    for (name, tree) in std::mem::take(&mut found.others).iter().take(MAX_ENTRIES) {
        let message = format!(
            "Argo CD reads only the ConfigMap named `{CONFIG_MAP}`, so nothing in this one counts. \
             Move its keys there."
        );
        let cause = file.diagnostic_at(name.span(), message);
        if found.form.is_some() {
            found.warnings.push(cause);
        } else {
            found.faults.push(cause);
            Walk::new(file, found).contents(tree);
        }
    }
    // The operator lays `extraConfig` over its lists, wherever the two stand.
    found.settings[settings..].sort_by_key(|(_, setting)| setting.style != Style::Listed);
    if found.is_full() {
        let message = format!("The configuration is over the limit of {MAX_ENTRIES} keys.");
        (found.faults, found.unrelated_files) = (vec![file.diagnostic(message)], 0);
    } else if found.form.is_none() && found.count() == count {
        found.faults.push(file.diagnostic(NO_SETTINGS));
        found.unrelated_files += 1;
    }
    found.form = form.or(found.form);
}

struct Walk<'a> {
    text: Embedded,
    found: &'a mut Found,
    /// The keys from the top of the resource, or from where a patch points. Lists add nothing.
    path: Vec<String>,
    kind: Option<String>,
    is_patch: bool,
    strings: usize,
    /// Why nothing here or below reaches argocd-cm.
    flaw: Option<Flaw>,
    /// Whether the resource asks for a release of the chart that still reads `server.config`.
    has_old_chart: bool,
    /// Whether the document has keys of the chart that the operator's `spec` has not.
    is_values: bool,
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
            flaw: None,
            has_old_chart: false,
            is_values: false,
        }
    }

    /// For a resource, a patch or a string within the present one.
    fn within(&mut self, text: &Embedded) -> Walk<'_> {
        Walk {
            strings: self.strings,
            flaw: self.flaw.clone(),
            has_old_chart: self.has_old_chart,
            ..Walk::new(text, self.found)
        }
    }

    /// Goes on where nothing reaches argocd-cm, if there is a flaw. The outermost one is reported.
    fn despite(&mut self, flaw: Option<Flaw>, go_on: impl FnOnce(&mut Self)) {
        let outer = self.flaw.clone();
        self.flaw = outer.clone().or(flaw);
        go_on(self);
        self.flaw = outer;
    }

    fn document(&mut self, top: &Tree) {
        self.kind = text_of(top, "kind");
        self.is_values = ["configs", "global"]
            .iter()
            .any(|key| top.member(key).is_some());
        // Ansible may name the kind beside the rest of the resource.
        let definition = top.member("definition").map(|member| member.value);
        let tree = definition.as_ref().filter(|_| self.kind.is_some());
        let tree = tree.unwrap_or(top);
        let metadata = tree.member("metadata").map(|metadata| metadata.value);
        let name = metadata.as_ref().unwrap_or(top).member("name");
        let name = name.map(|name| name.value);
        let spec = tree.member("spec");
        self.has_old_chart |= spec.is_some_and(|spec| names_old_chart(&spec.value));
        match (self.kind.as_deref(), name) {
            (Some("ConfigMap"), Some(name)) if name.as_str() != Some(CONFIG_MAP) => {
                let data = tree.member("data").map(|data| data.value.members());
                let data = data.unwrap_or_default();
                if !data.iter().any(|key| key.key.starts_with(CUSTOMIZATIONS)) {
                    // Flux keeps a release's values in a ConfigMap of any name.
                    return data.iter().for_each(|values| self.string(&values.value));
                }
                // The name in a patch need not be that of its target.
                if self.strings == 0 && self.flaw.is_none() {
                    return self.found.others.push((name, tree.clone()));
                }
            }
            (Some("ConfigMap"), Some(_)) => self.recognise(Form::ConfigMap, tree, &["data"]),
            (Some("ArgoCD"), _) => self.recognise(Form::Operator, tree, &["spec", "extraConfig"]),
            _ => {}
        }
        self.contents(tree);
    }

    fn recognise(&mut self, form: Form, tree: &Tree, path: &'static [&'static str]) {
        self.found.form.get_or_insert(form);
        self.offer(Home::below(&self.text, tree, path));
    }

    fn offer(&mut self, home: Option<Home>) {
        if self.found.spare_home.is_none() && self.flaw.is_none() && !self.is_patch {
            self.found.spare_home = home;
        }
    }

    /// Any value, which may be a whole resource: an item of a `List`, a task's, a policy's.
    fn value(&mut self, tree: &Tree) {
        let has = |key| tree.member(key).is_some();
        let is_resource = text_of(tree, "kind").is_some()
            && ["metadata", "data", "spec", "definition"]
                .into_iter()
                .any(has);
        if is_resource {
            self.within(&self.text.clone()).document(tree);
        } else if tree.as_str().is_some_and(holds_resource) {
            self.string(tree);
        } else {
            self.contents(tree);
        }
    }

    fn contents(&mut self, tree: &Tree) {
        if self.found.is_full() {
            return;
        }
        tree.items().iter().for_each(|item| self.value(item));
        let members = tree.members();
        let get = |key: &str| members.iter().find(|member| member.key == key);
        if let (Some(_), Some(path), Some(value)) = (get("op"), get("path"), get("value")) {
            return self.operation(tree, &path.value, value);
        }
        if self.listed(tree, &members) {
            return;
        }
        if self.path == ["configMapGenerator"] {
            return self.generator(tree);
        }
        self.offer(self.home_in_values(tree, &members));
        self.despite(self.flaw_of_map(&members), |walk| {
            walk.settle(tree, &members);
            for (member, later) in tree.replaced_members() {
                let flaw = Flaw::repeated(&walk.text.part(later, &member.key));
                walk.despite(Some(flaw), |walk| {
                    walk.member(&member.key, walk.key_of(&member), &member);
                });
            }
            for member in &members {
                walk.member(&member.key, walk.key_of(member), member);
            }
        });
    }

    /// Takes a map whose keys become those of argocd-cm as the place for more.
    fn settle(&mut self, map: &Tree, members: &[Member]) {
        let is_ours = |member: &Member| is_setting(&member.key);
        let form = self.form().filter(|form| match form {
            Form::Keys => members.iter().any(is_ours),
            // Any manifest may have a `data`, and any chart an `extraConfig`.
            Form::ConfigMap | Form::Operator if self.kind.is_none() => members.iter().any(is_ours),
            _ => !members.is_empty(),
        });
        if let Some(form) = form.filter(|_| self.flaw.is_none()) {
            self.found.form.get_or_insert(form);
            let home = self.found.home.take();
            self.found.home = home.or_else(|| Home::below(&self.text, map, &[]));
        }
    }

    fn home_in_values(&self, map: &Tree, members: &[Member]) -> Option<Home> {
        let has_old_settings = || {
            let config = map.member("server")?.value.member("config")?.value;
            let members = config.members();
            members.iter().find(|key| is_setting(&key.key)).map(|_| ())
        };
        match (self.steps().as_slice(), &self.kind) {
            (["argo-cd"], None) => Home::in_chart(&self.text, map),
            ([] | ["argocd"], None) | ([.., "values" | "valuesObject"], _) => {
                match has_old_settings() {
                    Some(()) => Home::in_chart(&self.text, map),
                    None => Home::in_values(&self.text, map, members),
                }
            }
            _ => None,
        }
    }

    /// Why the chart does nothing with the map at the current path.
    fn flaw_of_map(&self, members: &[Member]) -> Option<Flaw> {
        match self.steps().as_slice() {
            [.., "server", "config"] if !self.has_old_chart => Some(Flaw::new(
                "The chart ignores `server.config` from 6.0.0 on, so this never reaches argocd-cm.",
                "Move it under `configs.cm`.",
            )),
            [.., "configs", "cm"] if is_turned_off(members) => Some(Flaw::new(
                "With `create: false` the chart renders no argocd-cm, so this never reaches Argo CD.",
                "Remove `create: false`, or move this into your own argocd-cm.",
            )),
            _ => None,
        }
    }

    /// `key` is the member's own, except in a patch, where `name` is the path that ends in it.
    fn member(&mut self, key: &str, name: Embedded, member: &Member) {
        let (form, text) = (self.form(), member.value.as_str());
        let style = match key == member.key {
            true => Style::Split,
            false => Style::Patch,
        };
        let is_misspelt =
            || starts_like(key, CUSTOMIZATIONS) && (form.is_some() || key.contains(".health."));
        let (key, flaw) = match (form, text) {
            _ if self.found.is_full() => return,
            (Some(form), _) if is_setting(key) => {
                return self.add(form, style, key.into(), name, member);
            }
            (Some(Form::ConfigMap), None) if self.flaw.is_none() && self.kind.is_some() => {
                self.string_of(key, member);
                return;
            }
            (_, None) => {
                self.path.push(key.into());
                self.despite(self.flaw_of_list(&name), |walk| walk.value(&member.value));
                self.path.pop();
                return;
            }
            _ if key == "resourceCustomizations" && self.path == ["spec"] => {
                self.found.form.get_or_insert(Form::Operator);
                (CUSTOMIZATIONS.into(), operator::retired())
            }
            _ if is_setting(key) => (key.into(), Flaw::misplaced(&self.path)),
            _ if is_misspelt() => misspelt(key, &name),
            (_, Some(text)) if holds_yaml(key) || holds_resource(text) => {
                return self.string(&member.value);
            }
            (_, Some(text)) if is_script(text) && self.is_among_settings() => unknown(key),
            _ => return,
        };
        self.lose(key, self.setting(style, name, member, text), flaw);
    }

    fn steps(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    /// What the map at the current path is, if its keys are meant to become those of argocd-cm.
    fn form(&self) -> Option<Form> {
        let form = match (self.steps().as_slice(), self.kind.as_deref()) {
            (["data"], None | Some("ConfigMap")) => Form::ConfigMap,
            (["extraConfig"], _) if self.is_values => return None,
            (["spec", "extraConfig"] | ["extraConfig"], None | Some("ArgoCD")) => Form::Operator,
            ([.., "configs", "cm"] | [.., "server", "config"], None) => Form::HelmValues,
            ([.., "configs", "cm"] | [.., "server", "config"], _) => Form::Application,
            ([] | ["cm"], None) => Form::Keys,
            _ => return None,
        };
        Some(if self.is_patch { Form::Patch } else { form })
    }

    /// Whether a script here can only be meant for Argo CD.
    fn is_among_settings(&self) -> bool {
        let steps = self.steps();
        let is_ours = |step: &&str| starts_like(step, CUSTOMIZATIONS) || operator::is_list(step);
        matches!(self.kind.as_deref(), Some("ArgoCD" | "ConfigMap")) && !steps.contains(&"metadata")
            || steps.windows(2).any(|pair| pair == ["configs", "cm"])
            || steps.iter().any(is_ours)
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
            ..self.within(&self.text.clone())
        };
        walk.member(&key, name, value);
    }

    /// An item of a kustomization's `configMapGenerator`, whose scripts may be in other files.
    fn generator(&mut self, item: &Tree) {
        let lists = ["files", "literals"].into_iter();
        let mut sources = lists
            .flat_map(|list| item.member(list))
            .flat_map(|list| list.value.items());
        let names_setting = |source: &Tree| {
            let key = source.as_str().and_then(|text| text.split('=').next());
            key.is_some_and(|key| key.split('/').any(|name| starts_like(name, CUSTOMIZATIONS)))
        };
        if let Some(source) = sources.find(names_setting) {
            let message = "Kustomize puts these settings together, and healthpad does not read \
                           them here. Run `kustomize build` first, and give it the result.";
            let fault = self.text.diagnostic_at(source.span(), message);
            self.found.faults.push(fault.as_template());
        }
    }

    /// A string that is YAML in turn: Helm values, a patch in a kustomization, or a manifest.
    fn string(&mut self, tree: &Tree) {
        let Some(text) = tree.as_str().filter(|text| mentions_settings(text)) else {
            return;
        };
        let text = self.text.scalar(tree, text);
        let top = match self.kind.as_deref() {
            Some("ApplicationSet") => tree_around_placeholders(text.text()),
            _ => first_tree(text.text()),
        };
        match top {
            Ok(Some(top)) if self.strings < DEEPEST_STRING => {
                let is_new = self.found.form.is_none();
                let mut walk = self.within(&text);
                walk.strings += 1;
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
        if let Some(flaw) = self.flaw.clone() {
            let setting = self.setting(style, name, member, member.value.as_str());
            return self.lose(key, setting, flaw);
        }
        let Some(text) = self.string_of(&key, member) else {
            return;
        };
        let setting = self.setting(style, name, member, Some(&text));
        let is_helm = matches!(form, Form::HelmValues | Form::Application);
        // The chart leaves out an empty value, and makes a string of any other.
        if is_helm && text.is_empty() && !key.contains(".health.") && key != CUSTOMIZATIONS {
            return;
        }
        if member.value.as_str().is_none() && !text.is_empty() && !is_helm && form != Form::Keys {
            let message =
                format!("Kubernetes takes only strings here. Write `\"{text}\"`, in quotes.");
            self.found.warnings.push(setting.value.diagnostic(message));
        }
        self.found.add(form, key, setting);
    }

    fn lose(&mut self, key: String, setting: Setting, flaw: Flaw) {
        if !setting.value.text().trim().is_empty() {
            let flaw = self.flaw.clone().unwrap_or(flaw);
            self.found.lost.push((key, setting, flaw));
        }
    }

    fn setting(
        &self,
        style: Style,
        name: Embedded,
        member: &Member,
        text: Option<&str>,
    ) -> Setting {
        Setting {
            style,
            name,
            field: self.key_of(member),
            value: self.text.scalar(&member.value, text.unwrap_or_default()),
            item: None,
        }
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
        self.text.key(member)
    }
}

fn text_of(map: &Tree, key: &str) -> Option<String> {
    map.member(key)?.value.as_str().map(String::from)
}

fn is_setting(key: &str) -> bool {
    key.starts_with(CUSTOMIZATIONS) || key == COMPARE_OPTIONS
}

fn holds_yaml(key: &str) -> bool {
    matches!(key, "values" | "valuesContent" | "patch" | "templatePatch")
}

fn holds_resource(text: &str) -> bool {
    let is_kind = |line: &str| matches!(line.trim_end(), "kind: ConfigMap" | "kind: ArgoCD");
    text.lines().any(is_kind)
}

fn mentions_settings(text: &str) -> bool {
    let words = ["ustomi", "ealth", "check:", "action:", "configs:"];
    words.iter().any(|word| text.contains(word))
}

fn has_key_line(text: &str) -> bool {
    text.lines().any(|line| {
        let line = line.trim_start().trim_start_matches(['"', '\'']);
        (line.starts_with(CUSTOMIZATIONS) || line.starts_with(HEALTH_CHECKS)) && line.contains(':')
    })
}

/// Whether a text is a health script by its look.
fn is_script(text: &str) -> bool {
    let words = ["Healthy", "Progressing", "Degraded"];
    text.contains("return") && text.contains("status") && words.iter().any(|it| text.contains(it))
}

/// Whether an Application or a HelmRelease pins the argo-cd chart below 6.0.0.
fn names_old_chart(tree: &Tree) -> bool {
    let version = || text_of(tree, "targetRevision").or_else(|| text_of(tree, "version"));
    let is_old = |version: String| {
        let major = version
            .trim_start_matches(['v', '^', '~'])
            .split('.')
            .next();
        matches!(major, Some("2" | "3" | "4" | "5"))
    };
    let below = ["source", "sources", "chart", "template", "spec"].into_iter();
    let below = below.filter_map(|key| Some(tree.member(key)?.value));
    text_of(tree, "chart").is_some_and(|chart| chart == "argo-cd") && version().is_some_and(is_old)
        || below.chain(tree.items()).any(|it| names_old_chart(&it))
}

/// The key that was meant, and what is wrong with its start.
fn misspelt(key: &str, name: &Embedded) -> (String, Flaw) {
    let types = ["health", "useOpenLibs", "actions", "ignore", "knownType"];
    let start = types.iter().filter_map(|purpose| key.find(purpose)).min();
    let meant = match start {
        Some(start) => format!("{CUSTOMIZATIONS}.{}", &key[start..]),
        None => CUSTOMIZATIONS.into(),
    };
    let flaw = Flaw::new(
        format!("Argo CD ignores this key, which does not start with `{CUSTOMIZATIONS}`."),
        format!("Write it as `{meant}`."),
    );
    let mend = Mend::Name(name.clone(), name.text().replace(key, &meant));
    (meant, flaw.mended_by(mend))
}

/// The same for any other key with a script.
fn unknown(key: &str) -> (String, Flaw) {
    let flaw = Flaw::new(
        format!("Nothing takes a script from `{key}` here."),
        format!(
            "Its key in argocd-cm is `{CUSTOMIZATIONS}.health.<group>_<Kind>`, or it is the \
             `check` of an item in the operator's `spec.{HEALTH_CHECKS}`."
        ),
    );
    let target = key.rsplit("health.").next().unwrap_or_default();
    (format!("{CUSTOMIZATIONS}.health.{target}"), flaw)
}
