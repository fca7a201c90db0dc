//! Prints the name, the licence and the files of an `argocd` executable as JSON, for
//! `scripts/catalogs.js`. This compiles in seconds, where the command takes minutes.
#![expect(clippy::disallowed_methods, clippy::disallowed_macros)]

use std::error::Error;
use std::process::ExitCode;

use serde_json::{Map, Value, json};

fn main() -> ExitCode {
    match unpack() {
        Ok(unpacked) => println!("{unpacked}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn unpack() -> Result<Value, Box<dyn Error>> {
    let file = std::fs::read(std::env::args().nth(1).ok_or("Name an executable.")?)?;
    let bundled = healthpad_executable::read(&file).map_err(|refusal| refusal.to_string())?;
    let files = bundled.files.into_iter();
    let files = files.map(|(path, bytes)| (path.into(), String::from_utf8_lossy(bytes).into()));
    Ok(json!({
        "name": bundled.version.ok_or("The executable does not say which release it is.")?,
        "license": healthpad_executable::license(),
        "files": Map::from_iter(files),
    }))
}
