//! The examples that the page opens on, and how one makes way for the user's own work.

use healthpad_check::{Status, SystemInfo};
use healthpad_systems as systems;

use crate::Workspace;

/// A folder `examples/<group>/<kind>`, as the page's `build.rs` compiles it in.
#[derive(Debug, PartialEq)]
pub struct Example {
    /// A system's id or, for the default system, an API group.
    pub group: &'static str,
    pub kind: &'static str,
    /// Names and texts.
    pub files: &'static [(&'static str, &'static str)],
    /// Each case's fixture, and the status that the suite expects of it.
    pub cases: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Examples(pub &'static [Example]);

impl Examples {
    /// Each system's together, with one system's first.
    pub fn starting_with(
        self,
        first: &'static SystemInfo,
    ) -> impl Iterator<Item = &'static Example> {
        let others = systems::ALL
            .iter()
            .copied()
            .filter(move |system| *system != first);
        let of = move |system| {
            self.0
                .iter()
                .filter(move |example| example.system() == system)
        };
        [first].into_iter().chain(others).flat_map(of)
    }

    /// The example that has one of its cases on show: with its suite unchanged or, once that has
    /// gone, with the fixture unchanged.
    pub(crate) fn on_show(self, workspace: &Workspace) -> Option<&'static Example> {
        let shown = workspace.shown_resource();
        self.0.iter().find(|example| {
            let suite = example.system().suite_file;
            let telling = match workspace.files.contains_key(suite) {
                true => suite,
                false => shown,
            };
            example.cases.iter().any(|(file, _)| *file == shown)
                && workspace.file(telling) == example.text(telling).as_bytes()
        })
    }

    /// Whether the workspace is an example just as it opens, under any release.
    pub fn has(self, workspace: &Workspace) -> bool {
        let example = self.on_show(workspace);
        example.is_some_and(|example| {
            let mut opened = example.workspace(workspace.shown_resource());
            opened.settings.argocd = workspace.settings.argocd.clone();
            opened == *workspace
        })
    }

    /// The example whose script the workspace has unchanged.
    pub fn with_script_of(self, workspace: &Workspace) -> Option<&'static Example> {
        let script = workspace.file(Workspace::SCRIPT);
        let mut usual = self
            .0
            .iter()
            .filter(|example| example.system() == systems::default());
        usual.find(|example| example.text(Workspace::SCRIPT).as_bytes() == script)
    }
}

impl Example {
    pub fn system(&self) -> &'static SystemInfo {
        systems::find(self.group).unwrap_or(systems::default())
    }

    /// The group, or the system's name.
    pub fn heading(&self) -> &'static str {
        systems::find(self.group).map_or(self.group, |system| system.name)
    }

    /// The opening comment of its check or, without one, of its suite.
    pub fn description(&self) -> &'static str {
        let system = self.system();
        let text = self.text(system.check_file().unwrap_or(system.suite_file));
        let first_line = text.lines().next().unwrap_or_default();
        first_line.trim_start_matches(['-', '#', ' '])
    }

    /// Each fixture, with what its expected status means.
    pub fn states(&self) -> impl Iterator<Item = (&'static str, Status)> {
        let meaning = |word| self.system().meaning_of(word).unwrap_or(Status::Unknown);
        self.cases
            .iter()
            .map(move |&(file, word)| (file, meaning(word)))
    }

    /// The whole folder, showing one of its fixtures.
    pub fn workspace(&self, shown: &str) -> Workspace {
        let mut workspace = Workspace::default();
        workspace.show_system(self.system());
        self.files
            .iter()
            .for_each(|(name, text)| workspace.set_file(name, text));
        workspace.show_resource(shown, None);
        workspace
    }

    pub(crate) fn has_text(&self, text: &[u8]) -> bool {
        self.files.iter().any(|(_, own)| own.as_bytes() == text)
    }

    /// Takes out each file that is still as this example has it, apart from `kept`.
    pub(crate) fn remove_from(&self, workspace: &mut Workspace, kept: &str) {
        let shown = workspace.shown_resource().to_owned();
        let is_own = |name: &str, bytes: &[u8]| {
            self.files
                .iter()
                .any(|(own, text)| *own == name && text.as_bytes() == bytes)
        };
        let is_pasted_over =
            !self.text(&shown).is_empty() && !is_own(&shown, workspace.file(&shown));
        workspace
            .files
            .retain(|name, bytes| name == kept || !is_own(name, bytes));
        // The name of one of the example's states would say something false about the user's resource.
        if is_pasted_over && let Some(resource) = workspace.files.remove(&shown) {
            let item = workspace.settings.item;
            workspace.add_case("resource", resource);
            workspace.settings.item = item;
        }
    }

    pub(crate) fn text(&self, file: &str) -> &'static str {
        let found = self.files.iter().find(|(name, _)| *name == file);
        found.map_or("", |(_, text)| text)
    }
}
