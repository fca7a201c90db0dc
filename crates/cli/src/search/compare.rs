//! `healthpad compare`: the inputs on which two checks disagree.

use std::path::{Path, PathBuf};

use healthpad_ide::compare::{Comparison, Difference};
use healthpad_ide::prose::counted;
use healthpad_ide::{Diagnostic, Given, Ide, Setup, systems};
use serde_json::{Value, json};

use super::{Options, conclusion_for_people, conclusion_for_programs, headline, read_schemas};
use crate::Exit;
use crate::disk::{read_configuration, read_input};
use crate::inputs::warn;
use crate::render::{FAINT, block, bold, harmless, paint};
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Examples:
  git show main:health.lua | healthpad compare - health.lua testdata/*.yaml
  git show main:values.yaml | healthpad compare - values.yaml live.yaml

Exits with 1 on a difference, and with 2 on input that cannot be read or if no resource gets a verdict.";

#[derive(clap::Args)]
pub struct Args {
    /// The check or configuration before the change, or the id of a system that needs no file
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
    let (warnings, comparison) = Ide::whole().compare_files([&before, &after], &files, &schemas)?;
    // Where one side has no check, Argo CD may have a bundled one.
    let help = comparison.differences.iter().find_map(|it| {
        let sides = [(&it.before, &before), (&it.after, &after)].into_iter();
        let mut unjudged = sides.filter(|(side, _)| !side.is_verdict() && !side.stance.is_fault());
        unjudged.find_map(|(_, setup)| args.options.release.help(setup))
    });
    let key = help.as_ref().map(|help| json!({ "help": help }));
    terminal.show(
        || crate::json::merge([for_programs(&comparison), key.into()]),
        || for_people(&comparison) + &block("help: ", help.as_deref().unwrap_or_default()),
    );
    warn(&warnings, terminal);
    Ok(match comparison.differences.len() {
        0 if comparison.judged == 0 => Exit::BadInput,
        count => Exit::failure_if(count > 0),
    })
}

/// A system's id stands for that system without a check, unless a file has this name.
fn side(path: &Path, Args { options, .. }: &Args) -> Result<Setup, Diagnostic> {
    let system = path.to_str().and_then(systems::find);
    let system = system.filter(|_| !path.is_file());
    let mut given = Given {
        system,
        ..Given::default()
    };
    match system {
        Some(_) => {}
        None if path.is_dir() => given.configuration = read_configuration(&[path.into()])?,
        None => given.check = Some(read_input(path)?),
    }
    options.release.with_cached(options.setup(given)?)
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
        "conclusive": comparison.is_conclusive(),
        "notes": comparison.gaps(),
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
    let count = comparison.differences.len();
    text += &headline(count, "difference", comparison.is_conclusive());
    text += &format!(
        " {}, given and derived\n",
        counted(comparison.states, "input")
    );
    text + &block("note: ", &comparison.gaps().join("\n"))
}
