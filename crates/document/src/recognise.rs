//! Tells what a text is meant as without a parser, which the page lacks.

use healthpad_manifest::starts_like;

/// Whether a text is meant as configuration, judged by its look alone: it may well be broken.
pub fn is_config(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let words = ["ustomi", "ealth", "esourceActions"];
    if !words.iter().any(|word| text.contains(word)) || text.starts_with("--[") {
        return false;
    }
    if text.starts_with(['{', '[']) {
        return text.contains("resource.customizations") || text.split(['"', '/']).any(is_setting);
    }
    // Where only Argo CD's settings stand, a script under any key is meant as one.
    let has_script = ["obj.", "hs.", "return {", "return obj"]
        .iter()
        .any(|it| text.contains(it))
        && text.contains("return");
    let places = ["kind: ArgoCD", "name: argocd-cm", "cm:"];
    let mut lines = text.lines().map(str::trim);
    lines.any(|line| names_setting(line) || has_script && places.contains(&line))
}

fn names_setting(line: &str) -> bool {
    let bare = |text| str::trim_start_matches(text, [' ', '"', '\'']);
    let item = line.strip_prefix("- ").map(bare);
    let Some((key, rest)) = item.unwrap_or(bare(line)).split_once(':') else {
        // A file of a kustomization's generator, which is named like its key.
        return item.is_some_and(|item| item.split('/').any(is_setting));
    };
    let is_key = |piece: &str| {
        piece
            .split_once(':')
            .is_some_and(|(key, _)| is_setting(key.trim_start()))
    };
    let is_plain =
        key.starts_with(['{', '[']) || key.chars().all(|c| c.is_alphanumeric() || c == '-');
    let is_bracketed = is_plain && (key.starts_with('{') || bare(rest).starts_with(['{', '[']));
    (item.is_some() || !key.contains(' ')) && is_setting(key)
        || (key == "path" || is_bracketed) && rest.split('/').skip(1).any(is_setting)
        || is_bracketed && line.split(['{', ',']).any(is_key)
}

/// Whether a key is one that holds scripts, or a misspelling of one.
fn is_setting(key: &str) -> bool {
    let keys = ["resource.customizations", "resourceHealthChecks"];
    let word = key.split([' ', '=']).next().unwrap_or_default();
    !word.starts_with(['#', '-']) && keys.iter().any(|known| starts_like(word, known))
}

/// Whether a text that [`is_config`] was more likely pasted to be judged: it has a live status.
pub fn is_live(text: &str) -> bool {
    let is_status = |line: &str| {
        let key = line.trim_start();
        line.len() - key.len() <= 12
            && (key.trim_end() == "status:" || key.starts_with("\"status\": {"))
    };
    text.lines().any(is_status)
}

/// Whether a file that starts with these bytes is meant to be a catalogue, and not a resource.
pub fn is_catalog(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&start[..start.len().min(256)]);
    let key = start
        .trim_start_matches('\u{feff}')
        .trim_start()
        .strip_prefix('{');
    key.is_some_and(|key| key.trim_start().starts_with("\"healthpadCatalog\""))
}

/// By a file's name, which for JSON does too.
pub fn is_yaml(name: &str) -> bool {
    matches!(name.rsplit_once('.'), Some((_, "yaml" | "yml" | "json")))
}
