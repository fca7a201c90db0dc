//! `healthpad new`: a first script for a kind of resource.

use std::path::PathBuf;

use healthpad_ide::{Diagnostic, Files, Ide, Workspace};
use serde_json::json;

use super::{read_all, read_schemas};
use crate::disk::Disk;
use crate::terminal::{Terminal, complain};
use crate::{Exit, render};

pub const EXAMPLE: &str = "Examples:
  kubectl get widget mine -o yaml | healthpad new - > health.lua
  kubectl get crd widgets.example.com -o yaml | healthpad new - > health.lua
  healthpad new rollout.yaml --crd crd.yaml > health.lua
  healthpad new --cases . > health.lua";

#[derive(clap::Args)]
pub struct Args {
    /// Resources, a recording or a CustomResourceDefinition: YAML or JSON files, or - for standard input
    #[arg(value_name = "RESOURCE", required_unless_present_any = ["cases", "crd"])]
    resources: Vec<PathBuf>,
    /// A folder with a health_test.yaml, whose cases the script is to pass
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The resource's CustomResourceDefinition, which knows the fields that it does not show yet
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
    /// Print the script and its guesses in a JSON object
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let (mut paths, mut crd) = (args.resources.clone(), args.crd.clone());
    if paths.is_empty() && args.cases.is_none() {
        paths.extend(crd.take());
    }
    let (schemas, files) = (read_schemas(crd.as_deref())?, read_all(&paths)?);
    let suite = args.cases.as_deref().map(|path| {
        let folder = path.parent().filter(|_| path.ends_with(Workspace::SUITE));
        (&Disk as &dyn Files, folder.unwrap_or(path))
    });
    let draft = Ide::whole().draft_for(&files, suite, &schemas)?;
    terminal.show(
        || json!({ "script": draft.script, "guesses": draft.guesses }),
        || draft.script.clone(),
    );
    for guess in draft.guesses.iter().filter(|_| !terminal.is_json) {
        complain(&format!("note: {}", render::harmless(guess)));
    }
    Ok(Exit::Success)
}
