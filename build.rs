//! Builds the example picker from `examples/<group or system>/<Kind>/`, and sizes the wasm stack.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_macros,
    reason = "a build script is no part of the core"
)]

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_yaml::Value;

/// The example that the page opens on, and so the first.
const OPENING: &str = "example.com/Widget";
/// The group whose examples open with their `bug.lua.txt`. Their `health.lua` is the cure.
const BUGS: &str = "bugs";
/// No example has a check for it, which `healthpad test` would run in the place of each bug's own.
const KIND_OF_BUGS: &str = "example.com/Gadget";
const BUG: &str = "bug.lua.txt";
const SCRIPT: &str = "health.lua";

fn main() {
    if env::var("CARGO_CFG_TARGET_ARCH").as_deref() == Ok("wasm32") {
        // The Lua parser recurses, and the default of 1 MiB ends before the nesting limit does.
        println!("cargo::rustc-link-arg-bins=-zstack-size={}", 8 << 20);
        if env::var("PROFILE").as_deref() == Ok("release") {
            // These tell scripts/split.js what refers to what.
            println!("cargo::rustc-link-arg-bin=page=--emit-relocs");
        }
    }

    println!("cargo::rerun-if-changed=examples");
    let mut examples: Vec<_> = folders(Path::new("examples"))
        .flat_map(|group| folders(&group))
        .collect();
    examples.sort_by_key(|folder| (!folder.ends_with(OPENING), is_bug(folder)));
    let cures = examples.iter().filter(|folder| is_bug(folder));
    let cures =
        Vec::from_iter(cures.map(|folder| fs::read_to_string(folder.join(SCRIPT)).unwrap()));
    let examples: String = examples.iter().map(|folder| example(folder)).collect();
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    fs::write(out.join("examples.rs"), format!("&[{examples}]")).unwrap();
    fs::write(out.join("cures.rs"), format!("&{cures:?}")).unwrap();
}

fn is_bug(folder: &Path) -> bool {
    folder.parent().is_some_and(|group| group.ends_with(BUGS))
}

/// The source of one `Example`.
fn example(folder: &Path) -> String {
    let read = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap().to_string_lossy();
        let text = fs::read_to_string(&path);
        let text = text.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        (name.replace('\\', "/"), text)
    };
    let mut files: Vec<_> = files(folder).into_iter().map(read).collect();
    let mut place = folder;
    if is_bug(folder) {
        files.retain(|(name, _)| name != SCRIPT);
        let bug = files.iter_mut().find(|(name, _)| name == BUG);
        bug.expect("a bug has its faulty script").0 = SCRIPT.into();
        place = Path::new(KIND_OF_BUGS);
    }
    let is_suite = |name: &str| name.ends_with("_test.yaml") && !name.contains('/');
    let suite = files.iter().find(|(name, _)| is_suite(name));
    let suite: Value = serde_yaml::from_str(&suite.expect("an example has a suite").1).unwrap();
    let cases = suite["tests"].as_sequence().expect("a suite has tests");
    let cases = cases.iter().map(|case| {
        let (file, status) = (&case["inputPath"], &case["healthStatus"]["status"]);
        let both = file.as_str().zip(status.as_str());
        both.expect("a case has an inputPath and a status")
    });
    format!(
        "Example {{ group: {:?}, kind: {:?}, files: &{files:?}, cases: &{:?} }},",
        place.parent().and_then(Path::file_name).unwrap(),
        place.file_name().unwrap(),
        cases.collect::<Vec<_>>(),
    )
}

fn folders(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(parent)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut folders: Vec<_> = entries.filter(|path| path.is_dir()).collect();
    folders.sort();
    folders.into_iter()
}

/// Every file below a folder.
fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let mut found: Vec<_> = paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect();
    found.sort();
    found
}
