//! The checks in `examples/`, which `build.rs` compiles in.

use healthpad_workspace::{Status, System, Workspace};

static EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

const OPENING: (&str, &str) = ("example.com", "Widget");

pub struct Example {
    pub group: &'static str,
    pub kind: &'static str,
    system: Option<System>,
    pub script: &'static str,
    suite: &'static str,
    pub fixtures: &'static [Fixture],
    /// The names and texts of the files in `actions/`.
    actions: &'static [(&'static str, &'static str)],
}

pub struct Fixture {
    pub file: &'static str,
    /// What the suite expects.
    pub status: Status,
    text: &'static str,
}

/// Every example of Argo CD's, the opening one first.
pub fn all() -> impl Iterator<Item = &'static Example> {
    let is_opening = |example: &&Example| (example.group, example.kind) == OPENING;
    let others = of(None).filter(move |example| !is_opening(example));
    of(None).filter(is_opening).chain(others)
}

fn of(system: Option<System>) -> impl Iterator<Item = &'static Example> {
    EXAMPLES
        .iter()
        .filter(move |example| example.system == system)
}

/// Those of every system, with one system's first.
pub fn starting_with(first: Option<System>) -> impl Iterator<Item = &'static Example> {
    let every = || all().chain(System::ALL.into_iter().flat_map(|system| of(Some(system))));
    let others = every().filter(move |example| example.system != first);
    every()
        .filter(move |example| example.system == first)
        .chain(others)
}

pub fn opening_workspace() -> Workspace {
    let example = all().next().expect("examples/ is not empty");
    example.workspace(&example.fixtures[0])
}

/// `testdata/not-ready.yaml` as `not-ready`.
pub fn short_name(file: &str) -> &str {
    let name = file.strip_prefix("testdata/").unwrap_or(file);
    name.strip_suffix(".yaml").unwrap_or(name)
}

impl Example {
    /// The script's opening comment.
    pub fn description(&self) -> &'static str {
        let first_line = self.script.lines().next().unwrap_or_default();
        first_line.trim_start_matches(['-', '#', ' '])
    }

    /// Whether the workspace has this example's suite unchanged, and shows one of its cases.
    pub fn is_on_show(&self, workspace: &Workspace) -> bool {
        let shown = workspace.shown_resource();
        workspace.file(Workspace::SUITE) == self.suite.as_bytes()
            && self.fixtures.iter().any(|fixture| fixture.file == shown)
    }

    /// Whether a text is its script or one of its resources.
    pub fn has_text(&self, text: &[u8]) -> bool {
        let is_it = |own: &str| own.as_bytes() == text;
        is_it(self.script) || self.fixtures.iter().any(|fixture| is_it(fixture.text))
    }

    /// Takes out every file but the script that is still as this example has it.
    pub fn remove_from(&self, workspace: &mut Workspace) {
        let mut own = self.workspace(&self.fixtures[0]).files;
        own.remove(Workspace::SCRIPT);
        workspace
            .files
            .retain(|name, bytes| own.get(name) != Some(&*bytes));
        // The name of one of the example's states would say something false about the user's resource.
        let shown = workspace.shown_resource().to_owned();
        if let Some(resource) = workspace.files.remove(&shown) {
            workspace.add_case("resource", resource);
        }
    }

    /// The example's whole folder, showing one of its fixtures.
    pub fn workspace(&self, shown: &Fixture) -> Workspace {
        let mut workspace = Workspace::default();
        workspace.settings.system = self.system;
        workspace.set_file(workspace.check_file(), self.script);
        workspace.set_file(Workspace::suite_file_of(self.system), self.suite);
        for fixture in self.fixtures {
            workspace.set_file(fixture.file, fixture.text);
        }
        for (file, text) in self.actions {
            workspace.set_file(file, text);
        }
        workspace.settings.resource = Some(shown.file.to_owned());
        workspace
    }
}
