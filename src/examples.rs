//! The checks in `examples/`, which `build.rs` compiles in.

use healthpad_ide::{Example, Examples, Workspace};

pub static EXAMPLES: Examples = Examples(include!(concat!(env!("OUT_DIR"), "/examples.rs")));

pub fn opening_workspace() -> Workspace {
    let example = &EXAMPLES.0[0];
    example.workspace(example.cases[0].0)
}
