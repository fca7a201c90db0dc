//! The workspace's own action scripts: the kind that they are for, and their way into argocd-cm.

use healthpad_argo::action::{ACTION_FILE, FOLDER, Scripts};
use healthpad_argo::config::{self, Config, Embedded};
use healthpad_document::{DISCOVERY_FILE, Workspace};
use healthpad_manifest::{Diagnostic, Identity};

use crate::resources::{Resources, first_of};
use crate::setup::{is_custom, kinds};
use crate::{Ide, Question};

impl Ide {
    /// The open configuration's text with the workspace's actions written into it, and their kind.
    pub fn save_actions(self, question: &Question) -> Result<(String, String), String> {
        let workspace = &question.workspace;
        let file = crate::config::open_config(workspace)?;
        let key = self.kind_of_actions(question);
        let key = key.ok_or("There are no action scripts for a kind of resource yet.")?;
        let save = || {
            let unsaved = unsaved(workspace, &Config::read(file.name(), file.text()), &key)?;
            let (mut discovery, mut actions) = (None, Vec::new());
            for (name, script) in &unsaved {
                script.require_code()?;
                match name {
                    Some(name) => actions.push((*name, script.text())),
                    None => discovery = Some(script.text()),
                }
            }
            config::save_actions(file.name(), file.text(), &key, discovery, &actions)
        };
        let text = save().map_err(|error| error.in_file(file.name()).with_file_name())?;
        Ok((text, key))
    }

    /// The kind that they were made for. For a folder's, that follows from the resources.
    pub(super) fn kind_of_actions(self, question: &Question) -> Option<String> {
        let workspace = Some(&question.workspace).filter(|it| it.has_actions())?;
        if let Some(key) = &workspace.settings.actions_for {
            return Some(key.clone());
        }
        let read = Resources::on_show(workspace);
        let on_show = kinds(&read.items);
        let setup = question.in_cluster(workspace.system(), read.file.name(), &read.items);
        let of_script = || self.script_key(&setup, &read.items);
        let in_dump = (on_show.len() > 1).then(of_script).flatten();
        let of_case = |name| Some(Identity::of(&first_of(workspace, name)?).group_kind());
        let cases = workspace.resource_names().filter_map(of_case);
        let all: Vec<_> = cases.chain(on_show).collect();
        let named = [workspace.settings.folder.clone(), in_dump]
            .into_iter()
            .flatten();
        let custom = all.iter().filter(|key| is_custom(key)).cloned();
        let mut likely = named.chain(custom).chain(all.first().cloned());
        likely.find(|key| all.contains(key))
    }
}

/// The own scripts that the entry of `key` does not have as they are. Discovery has no name.
pub(super) fn unsaved<'a>(
    workspace: &'a Workspace,
    config: &Config,
    key: &str,
) -> Result<Vec<(Option<&'a str>, Embedded)>, Diagnostic> {
    let (saved, mut unsaved) = (Scripts::configured(config, key)?, Vec::new());
    for file in workspace.files.keys() {
        let (name, old) = match file.split('/').collect::<Vec<_>>()[..] {
            [FOLDER, name, ACTION_FILE] => (Some(name), saved.action(name)?),
            _ if file == DISCOVERY_FILE => (None, saved.discovery()?.pop()),
            _ => continue,
        };
        let text = workspace.text(file);
        if old.as_ref().map_or("", |old| old.source()) != text {
            unsaved.push((name, Embedded::file(file, &text)));
        }
    }
    Ok(unsaved)
}
