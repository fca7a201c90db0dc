//! The arguments of `list-actions` and `run-action`. Each doc comment here is a line of `--help`.

use std::path::PathBuf;

use crate::args::Common;
use crate::release;

pub const LIST_EXAMPLE: &str = "Examples:
  healthpad list-actions widget.yaml --script actions/discovery.lua
  healthpad list-actions web.yaml --argocd 3.4";

pub const RUN_EXAMPLE: &str = "Examples:
  healthpad run-action widget.yaml --script actions/scale/action.lua --param replicas=5
  healthpad run-action web.yaml restart --config argocd-cm.yaml --catalog ~/src/argo-cd";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("scripts").arg(release::ID).required(true).multiple(true))]
pub struct List {
    /// A YAML or JSON file, or - for standard input
    pub resource: PathBuf,
    /// The script to run, whatever the resource's kind
    #[arg(long, value_name = "FILE", group = "scripts")]
    pub script: Option<PathBuf>,
    /// An argocd-cm, or Helm values or any other file that holds its keys
    #[arg(long, value_name = "FILE", group = "scripts")]
    pub config: Vec<PathBuf>,
    /// Argo CD's bundled scripts: a checkout, a folder of checks, or a catalogue file
    #[arg(long, value_name = "PATH", group = "scripts")]
    pub catalog: Option<PathBuf>,
    /// Open Lua's string, math and os libraries, which Argo CD never does for actions
    #[arg(long)]
    pub open_libs: bool,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    pub list: List,
    /// The action to look up. Not needed with --script
    #[arg(required_unless_present = "script")]
    pub name: Option<String>,
    /// A parameter for the action, which gets each as a string
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = param)]
    pub params: Vec<(String, String)>,
    /// The health.lua that judges the resource before and after [default: Argo CD's lookup]
    #[arg(long, value_name = "FILE")]
    pub health: Option<PathBuf>,
}

fn param(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}
