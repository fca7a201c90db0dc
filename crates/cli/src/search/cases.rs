//! `healthpad cases`: the fewest cases that cover what a suite misses.

use std::path::PathBuf;

use healthpad_ide::{Diagnostic, Ide};
use serde_json::json;

use super::{Options, read_all, read_schemas};
use crate::disk::suite::{read_suite, write_suite};
use crate::inputs::warn;
use crate::render::{FAINT, harmless, paint};
use crate::terminal::Terminal;
use crate::{Exit, progress};

pub const EXAMPLE: &str = "Examples:
  healthpad cases health.lua --key example.com/Widget --output .
  healthpad cases health.lua live.yaml --crd crd.yaml --output checks/example.com/Widget
  healthpad cases kustomization.yaml --output checks/certificate

The cases record what the check does now, right or wrong. Read them before you commit them.";

#[derive(clap::Args)]
pub struct Args {
    /// The health.lua, the configuration or another system's check
    #[arg(value_name = "CHECK")]
    check: PathBuf,
    /// YAML or JSON files that give the kind and a realistic start, or - for standard input
    #[arg(value_name = "RESOURCE")]
    resources: Vec<PathBuf>,
    /// The check's folder. The cases that it has stay, and count
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let (mut setup, folder) = (args.options.setup_of(&args.check)?, &args.output);
    let schemas = read_schemas(args.options.crd.as_deref())?;
    let (files, before) = (
        read_all(&args.resources)?,
        read_suite(folder, setup.system)?,
    );
    // A relative path may not show the folders that name the kind.
    let places = [args.check.parent(), Some(folder)].into_iter().flatten();
    let mut places = places.filter_map(|it| std::path::absolute(it.join(".")).ok());
    setup.kind = setup
        .kind
        .or_else(|| places.find_map(|it| healthpad_ide::kind_in(it.to_str()?)));
    let covered = progress::during("Looking for cases", || {
        Ide::whole().cover_files(&setup, (&files, &schemas), before.clone())
    });
    let (warnings, covered) =
        covered.map_err(|cause| match before.files.contains_key(&cause.file) {
            true => cause.clone().in_file(folder.join(cause.file)),
            false => cause,
        })?;
    let written = write_suite(folder, setup.system, &before, &covered.workspace)?;
    let added = || {
        covered
            .added
            .iter()
            .map(|(file, it)| (folder.join(file), it))
    };
    terminal.show(
        || {
            let case = |(file, it): (_, &healthpad_ide::Expected)| {
                json!({ "file": file, "status": it.status, "message": it.message })
            };
            let cases: Vec<_> = added().map(case).collect();
            json!({ "files": written, "cases": cases, "unreached": covered.unreached, "note": covered.summary })
        },
        || {
            let lines = added().map(|(file, it)| {
                let file = harmless(&file.display().to_string());
                format!("{file}  {}\n", paint(FAINT, &it.status))
            });
            String::from_iter(lines) + &covered.summary + "\n"
        },
    );
    warn(&warnings, terminal);
    Ok(Exit::Success)
}
