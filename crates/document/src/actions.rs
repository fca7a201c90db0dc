//! Gives a workspace action scripts of its own.

use crate::Workspace;

pub const DISCOVERY_FILE: &str = "actions/discovery.lua";

const FIRST_ACTION: &str =
    "-- Change obj and return it. Parameters are in actionParams, as strings.
obj.metadata.annotations = obj.metadata.annotations or {}
obj.metadata.annotations[\"example.com/requested\"] = \"true\"
return obj
";

pub fn action_file(name: &str) -> String {
    format!("actions/{name}/action.lua")
}

/// Whether a name can be that of an action's folder.
pub fn is_action_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
}

impl Workspace {
    /// Whether it has action scripts of its own.
    pub fn has_actions(&self) -> bool {
        self.files
            .keys()
            .any(|name| name.starts_with("actions/") && name.ends_with(".lua"))
    }

    /// Adds a script to start from, and a discovery that offers it if there is none. Overwrites nothing.
    pub fn add_action(&mut self, name: &str) {
        let discovery =
            format!("local actions = {{}}\nactions[\"{name}\"] = {{}}\nreturn actions\n");
        for (file, text) in [
            (DISCOVERY_FILE, discovery.as_str()),
            (&action_file(name), FIRST_ACTION),
        ] {
            if !self.files.contains_key(file) {
                self.set_file(file, text);
            }
        }
    }
}
