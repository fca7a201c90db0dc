//! `healthpad compare`: the inputs on which two checks disagree.

use std::path::{Path, PathBuf};

use healthpad_ide::compare::{Comparison, Difference};
use healthpad_ide::{Diagnostic, Ide, Setup, systems};
use serde_json::{Value, json};

use super::{CUT, Options, conclusion_for_people, conclusion_for_programs, counted, read_schemas};
use crate::Exit;
use crate::disk::read_input;
use crate::render::{BAD, FAINT, GOOD, block, bold, harmless, paint};
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Example:
  git show main:health.lua | healthpad compare - health.lua testdata/*.yaml

Exits with 1 on a difference, and with 2 on input that cannot be read.";

#[derive(clap::Args)]
pub struct Args {
    /// The check before the change, or the id of a system that needs no file
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The check after it
    #[arg(value_name = "NEW")]
    new: PathBuf,
    /// YAML or JSON files, or - for standard input
    #[arg(value_name = "RESOURCE", required = true)]
    resources: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let (before, after) = (side(&args.old, args)?, side(&args.new, args)?);
    let schemas = read_schemas(args.options.crd.as_deref())?;
    let files = args.resources.iter().map(|path| read_input(path));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let comparison = Ide::whole().compare_files([&before, &after], &files, &schemas)?;
    terminal.show(|| for_programs(&comparison), || for_people(&comparison));
    Ok(Exit::failure_if(!comparison.differences.is_empty()))
}

/// A system's id stands for that system without a check, unless a file has this name.
fn side(path: &Path, Args { options, .. }: &Args) -> Result<Setup, Diagnostic> {
    let system = path.to_str().and_then(systems::find);
    match system.filter(|_| !path.is_file()) {
        Some(system) => options.setup(Some(system), None),
        None => options.setup(options.system, Some(read_input(path)?)),
    }
}

fn for_programs(comparison: &Comparison) -> Value {
    let difference = |difference: &Difference| {
        let derived = difference.derived.as_ref();
        json!({
            "input": difference.name(),
            "change": derived.map(|derived| &derived.change),
            "before": conclusion_for_programs(&difference.before),
            "after": conclusion_for_programs(&difference.after),
            "messageOnly": difference.is_message_only,
            "similar": difference.similar,
            "resource": derived.map(|derived| &derived.resource),
        })
    };
    json!({
        "differences": Value::from_iter(comparison.differences.iter().map(difference)),
        "states": comparison.states,
        "cut": comparison.is_cut,
    })
}

fn for_people(comparison: &Comparison) -> String {
    let mut text = String::new();
    for difference in &comparison.differences {
        text += &bold(&difference.name());
        if let Some(derived) = &difference.derived {
            text += &harmless(&format!(" when {}", derived.change));
        }
        if difference.similar > 0 {
            text += &paint(FAINT, &format!("  and {} more like it", difference.similar));
        }
        for (label, conclusion) in [
            ("before", &difference.before),
            ("after ", &difference.after),
        ] {
            text += &format!(
                "\n  {}  {}",
                paint(FAINT, label),
                conclusion_for_people(conclusion)
            );
        }
        text += "\n\n";
    }
    let style = if comparison.differences.is_empty() {
        GOOD
    } else {
        BAD
    };
    text += &paint(style, &counted(comparison.differences.len(), "difference"));
    text += &format!(
        " in {}, given and derived\n",
        counted(comparison.states, "input")
    );
    text + &block("note: ", if comparison.is_cut { CUT } else { "" })
}
