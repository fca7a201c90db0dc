//! How an example makes way for the user's own resource. That happens at once, so it goes by the
//! look of the text alone.

use super::crd::{CRD_KIND, is_like_crd};
use super::{Memory, edit};
use crate::{Example, Workspace};

/// What is left of an example after the user has brought a resource of their own.
#[derive(Debug, PartialEq)]
pub enum Remnant {
    Cases(&'static Example),
    Script(&'static Example),
}

impl Memory {
    /// `kind` is that of the resource on show, and `script_key` the entry that the script stands for.
    pub fn remnant(
        &self,
        workspace: &Workspace,
        kind: &str,
        script_key: Option<&str>,
    ) -> Option<Remnant> {
        // The examples of other systems are not named after a kind.
        let is_other = |example: &&Example| {
            example.system().runs_lua() && !matches!(kind, "" | CRD_KIND) && kind != example.kind
        };
        let cases = self.examples.on_show(workspace).filter(is_other);
        let script = self.examples.with_script_of(workspace).filter(|example| {
            let is_entry = script_key.is_some_and(|key| key.ends_with(example.kind));
            workspace.system() == example.system()
                && workspace.config_file().is_none()
                && (self.lender == Some(*example) || is_other(example) && !is_entry)
        });
        cases.map(Remnant::Cases).or(script.map(Remnant::Script))
    }

    /// The example that is on show, or that has left its check here.
    pub(super) fn example_in(&self, workspace: &Workspace) -> Option<&'static Example> {
        self.lender.or_else(|| self.examples.on_show(workspace))
    }

    /// The example that has to go when `text` is pasted into the resource on show.
    pub(super) fn outgrown(&self, workspace: &Workspace, text: &str) -> Option<&'static Example> {
        let example = self.example_in(workspace)?;
        let before = workspace.file(workspace.shown_resource());
        let is_small = !edit::is_mostly_new(before, text.as_bytes());
        let is_edit = example.has_text(text.as_bytes())
            || text.trim().is_empty()
            || is_small && is_for(example, text);
        let is_its_schema = self.is_chosen(example) && defines(text, example);
        (!is_edit && !is_its_schema).then_some(example)
    }

    /// Takes out what the user has not changed, and tells whether there was any. Whoever chose an
    /// example, and brings a resource of its very type, wants its check.
    pub(super) fn make_way(
        &mut self,
        workspace: &mut Workspace,
        example: &'static Example,
        resource: &str,
    ) -> bool {
        let before = workspace.files.clone();
        let lends = self.is_chosen(example) && is_for(example, resource);
        let check = example.system().check_file().unwrap_or_default();
        if self.lender.is_none() {
            example.remove_from(workspace, check);
            self.crd.leave(example, workspace);
        }
        if !lends && example.has_text(workspace.file(check)) {
            workspace.files.remove(check);
        }
        self.lender = lends.then_some(example);
        !workspace.files.keys().eq(before.keys())
    }

    /// The first is what the page opens on, unasked.
    fn is_chosen(&self, example: &Example) -> bool {
        self.examples.0.first() != Some(example)
    }
}

/// Whether a text has the group and the kind of one of the example's fixtures.
fn is_for(example: &Example, text: &str) -> bool {
    let own = type_of(text);
    let mut fixtures = example.cases.iter().map(|(file, _)| example.text(file));
    !own.1.is_empty() && fixtures.any(|fixture| type_of(fixture) == own)
}

fn defines(text: &str, example: &Example) -> bool {
    let has = |key, wanted| values(text, key).any(|(_, value)| value == wanted);
    is_like_crd(text) && has("group", example.group) && has("kind", example.kind)
}

/// The groups and the kinds of a text's documents.
fn type_of(text: &str) -> (Vec<&str>, Vec<&str>) {
    let mut groups = outermost(text, "apiVersion");
    for group in &mut groups {
        *group = group.rsplit_once('/').map_or("", |(group, _)| group);
    }
    (groups, outermost(text, "kind"))
}

/// The values of a key where it is least indented, without repeats.
pub(super) fn outermost<'a>(text: &'a str, key: &'a str) -> Vec<&'a str> {
    let least = values(text, key).map(|(indent, _)| indent).min();
    let outermost = values(text, key).filter(|(indent, _)| Some(*indent) == least);
    let mut found: Vec<_> = outermost.map(|(_, value)| value).collect();
    found.dedup();
    found
}

/// The indentation and the first word of each line of YAML or JSON that starts with a key.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    lines.filter_map(move |line| {
        let content = line.trim_start();
        let rest = content.trim_start_matches('"').strip_prefix(key)?;
        let rest = rest.trim_start_matches('"').strip_prefix(':')?;
        let word = rest.split_whitespace().next()?;
        let value = word.trim_matches(['"', '\'', ',']);
        Some((line.len() - content.len(), value))
    })
}
