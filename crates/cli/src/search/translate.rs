//! `healthpad translate`: a script as the check of a system that runs CEL.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use healthpad_ide::outcomes::{Refusal, Translation, targets};
use healthpad_ide::{Diagnostic, Ide, SystemInfo, systems};
use serde_json::{Value, json};

use super::{Options, read_all, read_schemas};
use crate::inputs::warn;
use crate::render::harmless;
use crate::terminal::{Terminal, complain};
use crate::{Exit, progress};

pub const EXAMPLES: &str = "Examples:
  healthpad translate health.lua widget.yaml --to flux > flux.yaml
  healthpad translate values.yaml --key example.com/Widget --to eno

Exits with 1 if the script cannot be translated, and with 2 on input that cannot be read.";

#[derive(clap::Args)]
pub struct Args {
    /// A health.lua, or a configuration
    #[arg(value_name = "SCRIPT")]
    script: PathBuf,
    /// YAML or JSON files that give the kind and a realistic start, or - for standard input
    #[arg(value_name = "RESOURCE")]
    resources: Vec<PathBuf>,
    /// The system to write a check for
    #[arg(long, value_name = "ID", value_parser = target())]
    to: &'static SystemInfo,
    #[command(flatten)]
    pub options: Options,
}

fn target() -> impl TypedValueParser<Value = &'static SystemInfo> {
    PossibleValuesParser::new(targets().map(|system| system.id))
        .try_map(|id| systems::find(&id).ok_or("not a system"))
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let setup = args.options.setup_of(&args.script)?;
    let (files, schemas) = (
        read_all(&args.resources)?,
        read_schemas(args.options.crd.as_deref())?,
    );
    let (warnings, translated) = progress::during("Translating", || {
        Ide::whole().translate_for(&setup, args.to, &files, &schemas)
    })?;
    match &translated {
        Ok(translation) => show(translation, terminal),
        Err(Refusal { line, why }) if terminal.is_json => {
            terminal.print_json(&json!({ "refused": why, "line": line }));
        }
        Err(Refusal { line, why }) => {
            let place = args.script.display();
            complain(&harmless(&format!(
                "error: {place}:{line}: Not translated: {why}."
            )));
        }
    }
    warn(&warnings, terminal);
    Ok(Exit::failure_if(translated.is_err()))
}

fn show(
    Translation {
        text,
        differences,
        notes,
    }: &Translation,
    terminal: &mut Terminal,
) {
    let difference =
        |(kind, sentence): &(String, String)| json!({ "kind": kind, "text": sentence });
    terminal.show(
        || json!({ "text": text, "differences": Value::from_iter(differences.iter().map(difference)), "notes": notes }),
        || text.lines().map(|line| harmless(line) + "\n").collect(),
    );
    let sentences = differences
        .iter()
        .map(|(_, sentence)| sentence)
        .chain(notes);
    for sentence in sentences.filter(|_| !terminal.is_json) {
        complain(&format!("note: {}", harmless(sentence)));
    }
}
