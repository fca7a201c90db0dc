//! What an open file is: a script and its purpose, or a template.

use std::path::Path;

use healthpad_argo::action::{ACTION_FILE, DISCOVERY_FILE};
use healthpad_argo::config::{Config, Embedded, Role, Script};
use healthpad_manifest::{Diagnostic, TextFile};

use crate::lint::files::has_bare_action;

/// A Lua file as a script. Its name tells what it is for.
pub fn script_of_file(file: &TextFile, open_libs: bool) -> Script {
    let path = Path::new(file.name());
    let role = if path.ends_with(DISCOVERY_FILE) {
        Role::Discovery
    } else if path.ends_with(ACTION_FILE) {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        Role::Action(folder.to_string_lossy().into())
    } else {
        Role::Health
    };
    let named = Config::read(file.name(), "").entries.pop().map(|it| it.key);
    Script {
        key: (named.filter(|key| key.contains(char::is_uppercase))).unwrap_or_default(),
        open_libs: open_libs && role == Role::Health,
        role,
        text: Embedded::file(file.name(), file.text()),
        label: 0..0,
    }
}

/// Whether YAML has this error because it is a template. Sound values have `{{` in their strings too.
pub fn is_template(file: &TextFile, error: &Diagnostic) -> bool {
    let line = error.line().unwrap_or_default() as usize;
    let mut near = file.text().lines().skip(line.saturating_sub(2)).take(3);
    let mut folders = Path::new(file.name()).iter();
    error.is_template
        || near.any(has_bare_action)
        || folders.any(|folder| folder == "templates") && file.text().contains("{{")
}
