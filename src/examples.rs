//! The checks in `examples/`, which `build.rs` compiles in.

use healthpad_ide::{Example, Examples, Workspace};

/// The opening example is the first, and the bugs are the last.
pub static EXAMPLES: Examples = Examples(include!(concat!(env!("OUT_DIR"), "/examples.rs")));
/// One for each bug, in the same order.
static CURES: &[&str] = include!(concat!(env!("OUT_DIR"), "/cures.rs"));

pub fn opening_workspace() -> Workspace {
    first_case(&EXAMPLES.0[0])
}

fn first_case(example: &Example) -> Workspace {
    example.workspace(example.cases[0].0)
}

/// The examples that are not bugs.
pub fn sound() -> Examples {
    Examples(&EXAMPLES.0[..EXAMPLES.0.len() - CURES.len()])
}

pub fn file_of(example: &Example, name: &str) -> &'static str {
    let found = example.files.iter().find(|(own, _)| *own == name);
    found.map_or("", |(_, text)| text)
}

/// A folder of `examples/bugs/`. Its suite opens with three comments: the title, the symptom and the remedy.
#[derive(Clone, Copy)]
pub struct Bug {
    example: &'static Example,
    pub title: &'static str,
    pub symptom: &'static str,
    pub remedy: &'static str,
    pub script: &'static str,
    pub cure: &'static str,
}

impl Bug {
    pub fn all() -> impl Iterator<Item = Bug> {
        let examples = &EXAMPLES.0[sound().0.len()..];
        examples.iter().zip(CURES).map(|(example, cure)| {
            let mut comments = file_of(example, Workspace::SUITE).lines();
            let mut comment = || comments.next().unwrap_or_default().trim_start_matches("# ");
            Bug {
                example,
                title: comment(),
                symptom: comment(),
                remedy: comment(),
                script: file_of(example, Workspace::SCRIPT),
                cure,
            }
        })
    }

    /// The bug whose suite the workspace has unchanged.
    pub fn of(workspace: &Workspace) -> Option<Bug> {
        let suite = workspace.file(Workspace::SUITE);
        Bug::all().find(|bug| file_of(bug.example, Workspace::SUITE).as_bytes() == suite)
    }

    /// Shows the case that goes wrong.
    pub fn workspace(self) -> Workspace {
        first_case(self.example)
    }
}
