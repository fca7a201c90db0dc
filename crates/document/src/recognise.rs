//! Tells what a text is meant as without a parser, which the page lacks.

/// Whether a text is meant as configuration, judged by its look alone: it may well be broken.
pub fn is_config(text: &str) -> bool {
    const KEYS: [&str; 3] = [
        "resource.customizations",
        "resourceHealthChecks",
        "resourceCustomizations",
    ];
    if !KEYS.iter().any(|key| text.contains(key)) || text.trim_start().starts_with("--[") {
        return false;
    }
    let is_json = text
        .trim_start_matches('\u{feff}')
        .trim_start()
        .starts_with(['{', '[']);
    let names_key = |line: &str| {
        let line = line.trim_start();
        let line = line
            .strip_prefix("- ")
            .unwrap_or(line)
            .trim_start_matches(['"', '\'']);
        let is_key = KEYS.iter().any(|key| line.starts_with(key)) && line.contains(':');
        is_key
            || line.starts_with("path") && KEYS.iter().any(|key| line.contains(&format!("/{key}")))
    };
    is_json || text.trim_start_matches('\u{feff}').lines().any(names_key)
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
