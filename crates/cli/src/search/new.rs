//! `healthpad new`: a first script for a kind of resource.

use std::path::PathBuf;

use healthpad_ide::{Diagnostic, Ide};
use serde_json::json;

use super::read_schemas;
use crate::Exit;
use crate::disk::read_input;
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Example:
  kubectl get crd widgets.example.com -o yaml | healthpad new - > health.lua";

#[derive(clap::Args)]
pub struct Args {
    /// A resource or a CustomResourceDefinition: a YAML or JSON file, or - for standard input
    resource: PathBuf,
    /// The resource's CustomResourceDefinition, which knows the fields that it does not show yet
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
    /// Print the script in a JSON object
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let schemas = read_schemas(args.crd.as_deref())?;
    let script = Ide::whole().draft_for(&read_input(&args.resource)?, &schemas)?;
    terminal.show(|| json!({ "script": script }), || script.clone());
    Ok(Exit::Success)
}
