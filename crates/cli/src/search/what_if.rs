//! `healthpad what-if`: the states of a resource in which a check goes wrong.

use std::path::PathBuf;

use healthpad_ide::prose::counted;
use healthpad_ide::what_if::{CUT, Finding, WhatIf};
use healthpad_ide::{Diagnostic, Given, Ide, Searched};
use serde_json::{Value, json};

use super::{Options, conclusion_for_people, conclusion_for_programs, headline, read_schemas};
use crate::disk::{read_configuration, read_input};
use crate::inputs::{read_each, warn};
use crate::progress::Progress;
use crate::render::{BAD, FAINT, block, bold, harmless, paint};
use crate::replay::remarks::opinion_as_finding;
use crate::terminal::Terminal;
use crate::{Exit, json};

pub const EXAMPLE: &str = "Examples:
  kubectl get widget demo -o yaml | healthpad what-if - --script health.lua
  healthpad what-if testdata/*.yaml --config values.yaml
  healthpad what-if certificate.yaml --check kustomization.yaml

Exits with 1 on a finding, and with 2 on input that cannot be read or if no resource has a check.";

#[derive(clap::Args)]
pub struct Args {
    /// YAML or JSON files, or - for standard input
    #[arg(value_name = "RESOURCE", required = true)]
    resources: Vec<PathBuf>,
    /// The health.lua, the configuration or another system's check to try
    #[arg(
        long,
        visible_alias = "check",
        value_name = "FILE",
        required_unless_present_any = ["system", "config"]
    )]
    script: Option<PathBuf>,
    /// An argocd-cm, or Helm values or any other file that holds its keys
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let setup = args.options.setup(Given {
        check: args.script.as_deref().map(read_input).transpose()?,
        configuration: read_configuration(&args.config)?,
        ..Given::default()
    })?;
    let schemas = read_schemas(args.options.crd.as_deref())?;
    let (files, unread) = read_each(&args.resources, terminal);
    let (warnings, searches) = Ide::whole().what_if_each(&setup, &files, &schemas)?;
    let mut has_searched = false;
    let progress = Progress::start("Searching");
    let exit = terminal.each(searches, |searched, terminal| {
        let Searched {
            file,
            subject,
            found,
            second_opinion,
        } = &searched;
        let input = (args.resources.len() > 1).then(|| file.name());
        let named = input.map(|input| format!(" ({input})")).unwrap_or_default();
        let name = harmless((subject.to_string() + &named).trim());
        let input = || Value::from(input.map(|input| json!({ "input": input })));
        let context = || json::merge([json!({ "subject": subject }), input()]);
        // A check without a file of its own goes by the resource's.
        let check = setup.check.as_ref().unwrap_or(file).name();
        match found {
            Ok(found) => terminal.show(
                || json::merge([for_programs(found, second_opinion.as_ref()), context()]),
                || for_people(found, second_opinion.as_ref(), &name, check),
            ),
            Err(cause) => terminal.show(
                || {
                    json::merge([
                        json!({ "none": true, "message": cause.in_full() }),
                        context(),
                    ])
                },
                || {
                    format!(
                        "{}  {name}\n{}",
                        bold("Not searched"),
                        block("", &cause.in_full())
                    )
                },
            ),
        }
        has_searched |= found.is_ok();
        let has_findings = found.as_ref().is_ok_and(|found| !found.findings.is_empty());
        Ok(Exit::failure_if(has_findings))
    });
    drop(progress);
    warn(&warnings, terminal);
    Ok(match has_searched {
        true => exit.max(unread),
        false => Exit::BadInput,
    })
}

fn for_programs(found: &WhatIf, opinion: Option<&String>) -> Value {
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
        "findings": Value::from_iter(found.findings.iter().map(finding).chain(opinion.map(opinion_as_finding))),
        "states": found.states,
        "cut": found.is_cut,
    })
}

fn for_people(found: &WhatIf, opinion: Option<&String>, subject: &str, check: &str) -> String {
    let mut text = String::new();
    for finding in &found.findings {
        let check = finding.conclusion.file.as_deref().unwrap_or(check);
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
    if let Some(opinion) = opinion {
        text += &format!("{}\n{}\n", paint(BAD, "second-opinion"), block("", opinion));
    }
    text += &headline(
        found.findings.len() + usize::from(opinion.is_some()),
        "finding",
        !found.is_cut,
    );
    text += &format!(" {}", counted(found.states, "state"));
    if !subject.is_empty() {
        text += &format!(" of {subject}");
    }
    text + "\n" + &block("note: ", if found.is_cut { CUT } else { "" })
}
