//! `healthpad what-if`: the states of a resource in which a check goes wrong.

use std::path::PathBuf;

use healthpad_ide::what_if::{Finding, WhatIf};
use healthpad_ide::{Diagnostic, Ide, Identity};
use serde_json::{Value, json};

use super::{CUT, Options, conclusion_for_people, conclusion_for_programs, counted, read_schemas};
use crate::disk::read_input;
use crate::render::{BAD, FAINT, GOOD, block, bold, harmless, paint};
use crate::terminal::Terminal;
use crate::{Exit, json};

pub const EXAMPLE: &str = "Examples:
  kubectl get widget demo -o yaml | healthpad what-if - --script health.lua
  healthpad what-if certificate.yaml --check kustomization.yaml

Exits with 1 on a finding, and with 2 on input that cannot be read.";

#[derive(clap::Args)]
pub struct Args {
    /// A YAML or JSON file, or - for standard input
    resource: PathBuf,
    /// The health.lua, or another system's check, to try
    #[arg(
        long,
        visible_alias = "check",
        value_name = "FILE",
        required_unless_present = "system"
    )]
    script: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let check = args.script.as_deref().map(read_input).transpose()?;
    let setup = args.options.setup(args.options.system, check)?;
    let schemas = read_schemas(args.options.crd.as_deref())?;
    let file = read_input(&args.resource)?;
    // A check without a file of its own goes by the resource's.
    let check = setup.check.as_ref().unwrap_or(&file).name();
    let searches = Ide::whole().what_if_each(&setup, &file, &schemas)?;
    Ok(terminal.each(searches, |(subject, found), terminal| {
        terminal.show(
            || for_programs(&found, &subject),
            || for_people(&found, &subject, check),
        );
        Ok(Exit::failure_if(!found.findings.is_empty()))
    }))
}

fn for_programs(found: &WhatIf, subject: &Identity) -> Value {
    let finding = |finding: &Finding| {
        let cause = json!({ "kind": finding.kind, "change": finding.change });
        let more = json!({
            "likelihood": finding.likelihood,
            "summary": finding.summary,
            "also": finding.also,
            "hint": finding.advice,
            "resource": finding.resource,
        });
        json::merge([cause, conclusion_for_programs(&finding.conclusion), more])
    };
    json!({
        "findings": Value::from_iter(found.findings.iter().map(finding)),
        "states": found.states,
        "cut": found.is_cut,
        "subject": subject,
    })
}

fn for_people(found: &WhatIf, subject: &Identity, check: &str) -> String {
    let mut text = String::new();
    for finding in &found.findings {
        let line = finding.conclusion.line.map(|line| format!(":{line}"));
        text += &format!(
            "{} {}  {}\n",
            paint(BAD, finding.kind.as_str()),
            bold(&format!("{check}{}", line.unwrap_or_default())),
            paint(FAINT, finding.likelihood.label())
        );
        text += &block("", &finding.summary);
        for change in &finding.also {
            text += &block("also when: ", change);
        }
        text += &format!("  {}\n", conclusion_for_people(&finding.conclusion));
        text += &(block("help: ", &finding.advice) + "\n");
    }
    let style = if found.findings.is_empty() { GOOD } else { BAD };
    text += &paint(style, &counted(found.findings.len(), "finding"));
    text += &format!(" in {}", counted(found.states, "state"));
    let subject = subject.to_string();
    if !subject.is_empty() {
        text += &format!(" of {}", harmless(&subject));
    }
    text + "\n" + &block("note: ", if found.is_cut { CUT } else { "" })
}
