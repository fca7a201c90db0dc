//! Commands for the user's shell, in which every name stays one word of text.

use std::collections::BTreeMap;

use healthpad_manifest::Identity;

/// None for a name that no cluster would accept.
pub fn get(resource: &Identity) -> Option<String> {
    Some(command(&argument(resource)?, &word(&resource.namespace)?))
}

/// One command whose output is one text. That is for pasting, so it leaves Secrets out.
pub fn get_all<'a>(resources: impl Iterator<Item = &'a Identity>) -> Option<String> {
    let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
    for resource in resources.filter(|it| it.group_kind() != "Secret") {
        if let Some((namespace, argument)) = word(&resource.namespace).zip(argument(resource)) {
            by_namespace.entry(namespace).or_default().push(argument);
        }
    }
    let commands = by_namespace
        .iter()
        .map(|(namespace, all)| command(&all.join(" "), namespace) + " --ignore-not-found");
    match &commands.collect::<Vec<_>>()[..] {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("({})", several.join("; echo ---; "))),
    }
}

/// `argocd app VERB NAME`.
pub fn argocd(verb: &str, application: &Identity) -> Option<String> {
    let name = match application.namespace.as_str() {
        "" => application.name.clone(),
        namespace => format!("{namespace}/{}", application.name),
    };
    let is_usable = !application.name.is_empty() && !name.starts_with('-');
    let name = word(&name).filter(|_| is_usable)?;
    Some(format!("argocd app {verb} {name}"))
}

fn command(arguments: &str, namespace: &str) -> String {
    match namespace {
        "" => format!("kubectl get {arguments} -o yaml"),
        _ => format!("kubectl get {arguments} -n {namespace} -o yaml"),
    }
}

/// With its group, since kinds of one name are common. It never starts like a flag.
fn argument(resource: &Identity) -> Option<String> {
    let Identity { group, name, .. } = resource;
    let kind = resource.kind.to_lowercase();
    let dot = if group.is_empty() { "" } else { "." };
    let is_usable = kind.starts_with(|c: char| c.is_ascii_alphabetic()) && !name.is_empty();
    word(&format!("{kind}{dot}{group}/{name}")).filter(|_| is_usable)
}

/// Shells disagree on a backslash within quotes, and terminals act on control characters.
fn word(text: &str) -> Option<String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._/:".contains(c);
    let is_quotable =
        |c: char| c != '\\' && (c.is_ascii_graphic() || c == ' ' || c.is_alphanumeric());
    match text.chars().all(is_plain) {
        true => Some(text.into()),
        false => {
            (text.chars().all(is_quotable)).then(|| format!("'{}'", text.replace('\'', r"'\''")))
        }
    }
}
