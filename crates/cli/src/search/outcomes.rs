//! `healthpad outcomes`: when a check gives which status.

use std::path::PathBuf;

use healthpad_ide::outcomes::{Outcomes, Ruling};
use healthpad_ide::{Diagnostic, Ide};
use serde_json::{Value, json};

use super::{Options, read_all, read_schemas};
use crate::inputs::warn;
use crate::render::{self, BAD, FAINT, block, harmless, paint};
use crate::terminal::Terminal;
use crate::{Exit, progress};

pub const EXAMPLES: &str = "Examples:
  healthpad outcomes health.lua
  healthpad outcomes values.yaml --key example.com/Widget --markdown
  healthpad outcomes kustomization.yaml certificate.yaml --examples

Exits with 1 if the check gives no verdict at all, and with 2 on input that cannot be read.";

#[derive(clap::Args)]
pub struct Args {
    /// A script, a check of another system, or a configuration
    #[arg(value_name = "CHECK")]
    check: PathBuf,
    /// YAML or JSON files that give the kind and a realistic start, or - for standard input
    #[arg(value_name = "RESOURCE")]
    resources: Vec<PathBuf>,
    /// Print a smallest resource for each row
    #[arg(long, conflicts_with = "markdown")]
    examples: bool,
    /// Print a table for your docs
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let setup = args.options.setup_of(&args.check)?;
    let (files, schemas) = (
        read_all(&args.resources)?,
        read_schemas(args.options.crd.as_deref())?,
    );
    let (warnings, outcomes) = progress::during("Finding the outcomes", || {
        Ide::whole().outcomes_for(&setup, &files, &schemas)
    })?;
    terminal.show(
        || for_programs(&outcomes),
        || match args.markdown {
            true => outcomes
                .markdown()
                .lines()
                .map(|line| harmless(line) + "\n")
                .collect(),
            false => for_people(&outcomes, args.examples),
        },
    );
    warn(&warnings, terminal);
    Ok(Exit::failure_if(outcomes.always_fails()))
}

fn for_programs(outcomes: &Outcomes) -> Value {
    let row = |row: &Ruling| {
        json!({
            "status": row.word,
            "line": row.lines.first(),
            "lines": row.lines,
            "when": row.when,
            "tests": row.tests,
            "error": Some(&row.fault).filter(|fault| !fault.is_empty()),
            "example": row.example,
        })
    };
    let refusal = outcomes.refusal.as_ref();
    json!({
        "rows": Value::from_iter(outcomes.rows.iter().map(row)),
        "complete": outcomes.is_table,
        "noTable": refusal.map(|it| json!({ "why": it.why, "line": it.line })),
        "crashes": Value::from_iter(outcomes.crashes.iter().map(row)),
        "dead": outcomes.lines.dead,
        "unreached": outcomes.lines.not_run,
        "states": outcomes.states,
        "exhausted": outcomes.is_exhausted,
        "notes": outcomes.notes,
    })
}

fn for_people(outcomes: &Outcomes, with_examples: bool) -> String {
    let mut text = harmless(&outcomes.summary) + "\n\n";
    let rows = outcomes
        .rows
        .iter()
        .zip(1..)
        .map(|(row, number)| (row, Some(number)));
    let all: Vec<_> = rows
        .chain(outcomes.crashes.iter().map(|crash| (crash, None)))
        .collect();
    let width = |row: &Ruling| row.label().chars().count();
    let widest = outcomes
        .rows
        .iter()
        .map(width)
        .fold("Error".len(), usize::max);
    for (row, number) in all {
        let (status, length) = match number {
            Some(_) => (render::status_as(row.status, &row.word), width(row)),
            None => (paint(BAD, "✖ Error"), "Error".len()),
        };
        let line = row.lines.first().map(|line| format!("line {line}"));
        text += &format!(
            "{:>2}  {status}{}  {}  {}\n",
            number.map_or(String::new(), |number: usize| number.to_string()),
            " ".repeat(widest - length),
            paint(FAINT, &format!("{:8}", line.unwrap_or_default())),
            harmless(&row.when),
        );
        text += &block("    ", &row.fault);
        text += &block(
            "    │ ",
            row.example
                .as_deref()
                .filter(|_| with_examples)
                .unwrap_or_default(),
        );
    }
    text + "\n" + &block("note: ", &outcomes.notes.join("\n"))
}
