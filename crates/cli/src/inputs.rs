//! What the commands that judge share in reading their files.

use std::path::PathBuf;

use healthpad_ide::{Diagnostic, Given, Setup, SystemInfo, TextFile};

use crate::disk::{fault, read_configuration, read_input};
use crate::render::{block, placed};
use crate::terminal::{Terminal, complain};
use crate::{Exit, release};

/// Of a configuration's errors, and of its warnings. More would only hide the first.
pub const MOST_DIAGNOSTICS: usize = 20;

// What Argo CD's lookup goes through. clap would show a doc comment as the subcommand's.
#[derive(clap::Args)]
pub struct Lookup {
    /// An argocd-cm, or Helm values or any other file that holds its keys
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The configuration's check to run, or for --script to replace [default: by the resources]
    #[arg(long, value_name = "GROUP/KIND")]
    key: Option<String>,
    /// Argo CD's bundled checks: a checkout, a folder of checks, or a catalogue file
    #[arg(long, value_name = "PATH")]
    pub catalog: Option<PathBuf>,
}

impl Lookup {
    pub fn given(&self, release: &release::Flag) -> Result<Given, Diagnostic> {
        Ok(Given {
            configuration: read_configuration(&self.config)?,
            bundled: release.bundled(self.catalog.as_deref())?,
            key: self.key.clone(),
            release: release.chosen(),
            ..Given::default()
        })
    }
}

/// A file that cannot be read is reported, and spoils no other.
pub fn read_each(paths: &[PathBuf], terminal: &mut Terminal) -> (Vec<TextFile>, Exit) {
    let mut files = Vec::new();
    let exit = terminal.each(paths.iter().map(|path| read_input(path)), |file, _| {
        files.push(file);
        Ok(Exit::Success)
    });
    (files, exit)
}

pub fn require_check(setup: &Setup) -> Result<(), Diagnostic> {
    let SystemInfo { id, name, .. } = setup.system;
    match setup.check.is_none() && setup.configuration.is_empty() && setup.system.needs_check() {
        true => Err(fault(id, format!("{name} needs a check. Name its file."))),
        false => Ok(()),
    }
}

/// Tells people, on standard error, what is amiss in a check.
pub fn warn(warnings: &[Diagnostic], terminal: &Terminal) {
    if terminal.is_json {
        return;
    }
    for warning in warnings.iter().take(MOST_DIAGNOSTICS) {
        let hint = block("help: ", warning.hint.as_deref().unwrap_or_default());
        complain((block("warning: ", &placed(warning)) + &hint).trim());
    }
    if let more @ 1.. = warnings.len().saturating_sub(MOST_DIAGNOSTICS) {
        complain(&format!("`healthpad lint` lists {more} more."));
    }
}
