//! Files that are dropped together. Each goes where its name and its look say, or is refused by name.

use super::crd::CRD_KIND;
use super::making_way::outermost;
use super::{Dropped, Effect, Memory, is_dropped_config};
use crate::Workspace;

/// More would not fit in a notice.
const MOST_NAMED: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Config,
    /// The file that it becomes.
    File(&'static str),
    Resource,
}

impl Memory {
    pub(super) fn drop_several(
        &mut self,
        workspace: &mut Workspace,
        files: &[(String, Result<String, String>)],
    ) -> Effect {
        let (mut taken, mut refused) = (Vec::new(), Vec::new());
        let mut filled = Vec::new();
        for (name, text) in files {
            let (name, text) = (name.as_str(), text.as_deref().map_err(String::as_str));
            match text.and_then(|text| Ok((role_of(name, text)?, text))) {
                Ok((role, _)) if filled.contains(&role) => {
                    refused.push((name, "a workspace has only one such file"))
                }
                Ok((role, text)) => {
                    filled.extend(Some(role).filter(|role| *role != Role::Resource));
                    taken.push((role, name, text));
                }
                Err(cause) => refused.push((name, cause)),
            }
        }
        self.refuse(&refused);

        // First, since it takes the place of the script that an earlier one gave.
        let config = taken.iter().find(|(role, ..)| *role == Role::Config);
        let effect = match config {
            Some((_, name, text)) => self.open_config(workspace, Some(name), text),
            None => Effect::replaced_if(!taken.is_empty()),
        };
        let mut resources = taken.iter().filter(|(role, ..)| *role == Role::Resource);
        if let Some((_, name, text)) = resources.next() {
            self.add_first_case(workspace, name, text);
            let first = workspace.shown_resource().to_owned();
            resources.for_each(|(_, name, text)| workspace.add_case(case_name(name), text));
            workspace.show_resource(first, None);
        }
        for (role, _, text) in taken {
            if let Role::File(file) = role {
                workspace.set_file(file, text);
                let mut systems = healthpad_systems::ALL.iter();
                if let Some(system) = systems.find(|system| system.check_file() == Some(file)) {
                    workspace.show_system(system);
                }
            }
        }
        effect
    }

    /// An example makes way for it, and so does an empty case that no suite lists.
    fn add_first_case(&mut self, workspace: &mut Workspace, name: &str, text: &str) {
        let shown = workspace.shown_resource().to_owned();
        let suite = workspace.system().suite_file;
        if let Some(example) = self.example_in(workspace) {
            self.make_way(workspace, example, text);
        } else if !workspace.has_text(&shown) && !workspace.text(suite).contains(&shown) {
            workspace.files.remove(&shown);
        }
        workspace.add_case(case_name(name), text);
    }

    /// Each file's name, and why it was not opened.
    pub(super) fn refuse(&mut self, files: &[(&str, &str)]) {
        let named = files.iter().take(MOST_NAMED);
        let named = named.map(|(name, cause)| format!("{name} was not opened: {cause}."));
        let more = files.len().saturating_sub(MOST_NAMED);
        let more = (more > 0).then(|| format!("The same goes for {more} more."));
        let sentences: Vec<_> = named.chain(more).collect();
        self.notice = (!files.is_empty()).then(|| sentences.join(" "));
    }
}

fn role_of(name: &str, text: &str) -> Result<Role, &'static str> {
    let systems = healthpad_systems::ALL.iter();
    let mut checks = systems.filter_map(|system| system.check_file());
    match checks.find(|file| *file == name) {
        _ if !matches!(Dropped::of(text), Dropped::Text) => Err("drop it by itself"),
        Some(file) => Ok(Role::File(file)),
        None if name.ends_with(".lua") => Ok(Role::File(Workspace::SCRIPT)),
        None if is_dropped_config(name, text, "") => Ok(Role::Config),
        None if name.ends_with("_test.yaml") => Err("a suite opens with its whole folder"),
        None if outermost(text, "kind") == [CRD_KIND] => Ok(Role::File(Workspace::CRD)),
        None if Workspace::is_resource(name) => Ok(Role::Resource),
        None => Err("its name does not say what it is, so drop it by itself on a pane"),
    }
}

fn case_name(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
