//! `healthpad upgrade`: the resources whose health would change with another release of Argo CD.

use std::path::PathBuf;

use healthpad_ide::prose::in_markdown;
use healthpad_ide::releases::upgrade::{KindShifts, Shift, Shifts, Side};
use healthpad_ide::{Diagnostic, Ide, Outcome, Release, releases};
use serde_json::{Value, json};

use crate::args::Common;
use crate::catalog::cache::{cached, how_to_get};
use crate::disk::read_configuration;
use crate::inputs::{MOST_DIAGNOSTICS, read_each, warn};
use crate::render::{self, FAINT, block, bold, first_line, harmless, paint};
use crate::terminal::{Terminal, complain};
use crate::{Exit, json, progress};

pub const EXAMPLES: &str = "Examples:
  kubectl get hpa,rollouts,certificates -A -o yaml | healthpad upgrade 3.1 3.5 -
  healthpad upgrade 2.14 3.4 dump.yaml --config argocd-cm.yaml --markdown

Exit codes:
  0  every resource was compared, and no status changes
  1  a status changes
  2  bad usage, input that cannot be read, or resources that could not be compared";

const NO_CHECK: &str = "No health check";

#[derive(clap::Args)]
pub struct Args {
    /// The release that you run, such as 3.1 or v3.1.9
    #[arg(value_parser = releases::parse)]
    from: Release,
    /// The release that you would go to
    #[arg(value_parser = releases::parse)]
    to: Release,
    /// YAML or JSON files, or - for standard input
    #[arg(value_name = "RESOURCE", required = true)]
    resources: Vec<PathBuf>,
    /// An argocd-cm, or Helm values or any other file that holds its keys
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Print Markdown, for a pull request or a ticket
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    pub common: Common,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let sides = [side(args.from)?, side(args.to)?];
    let configuration = read_configuration(&args.config)?;
    let (files, unread) = read_each(&args.resources, terminal);
    let (mut shifts, warnings) = progress::during("Judging with both releases", || {
        Ide::whole().shifts(&sides, &configuration, &files, args.common.now())
    })?;
    if shifts.lacks_bundled {
        let lacking = sides.iter().filter(|side| side.bundled.is_none());
        shifts.left_out.splice(
            1..1,
            lacking.filter_map(|side| side.release).map(how_to_get),
        );
    }
    if unread != Exit::Success {
        shifts.left_out.push("A file could not be read.".into());
    }
    if let more @ 1.. = shifts.left_out.len().saturating_sub(MOST_DIAGNOSTICS) {
        shifts.left_out.truncate(MOST_DIAGNOSTICS);
        shifts
            .left_out
            .push(format!("{more} more were not compared."));
    }
    if terminal.is_json {
        shifts
            .each()
            .for_each(|shift| terminal.print_json(&for_programs(shift, &sides)));
        shifts
            .left_out
            .iter()
            .for_each(|note| complain(block("warning: ", note).trim()));
    } else if args.markdown {
        terminal.print(in_a_document(&shifts, &sides).trim_end());
    } else {
        terminal.print(for_people(&shifts, &sides).trim_end());
    }
    warn(&warnings, terminal);
    Ok(unread.max(
        match shifts.each().filter(|it| it.changes_status()).count() {
            0 if !shifts.left_out.is_empty() => Exit::BadInput,
            count => Exit::failure_if(count > 0),
        },
    ))
}

/// A series is named after the patch whose checks are at hand. No patch stands in for another, as
/// that would hide what changed between them.
fn side(release: Release) -> Result<Side, Diagnostic> {
    let (patch, bundled) = cached(release)?
        .filter(|(found, _)| release.patch.is_none() || *found == release)
        .unzip();
    Ok(Side {
        name: patch.unwrap_or(release).to_string(),
        release: Some(release),
        bundled,
    })
}

fn for_people(shifts: &Shifts, sides: &[Side; 2]) -> String {
    let width = sides.iter().map(|side| side.name.len()).max().unwrap_or(0);
    let health = |(side, outcome): (&Side, &Option<Outcome>)| {
        let health = match outcome
            .as_ref()
            .and_then(|it| Some((it.status()?, first_line(it.message()))))
        {
            Some((status, message)) => {
                format!("{}  {}", render::status(status), harmless(&message))
            }
            None => paint(FAINT, &format!("· {NO_CHECK}")),
        };
        format!("    {:width$}  {}\n", side.name, health.trim_end())
    };
    let mut text = String::new();
    for KindShifts {
        kind,
        causes,
        shifts,
    } in &shifts.kinds
    {
        text += &(bold(kind) + "\n" + &block("cause: ", &causes.join("\n")));
        for shift in shifts {
            text += &block("", &shift.name().replace('\n', " "));
            text.extend(sides.iter().zip([&shift.before, &shift.after]).map(health));
        }
        text.push('\n');
    }
    text + &shifts.summary + "\n" + &block("warning: ", &shifts.left_out.join("\n"))
}

fn in_a_document(shifts: &Shifts, [from, to]: &[Side; 2]) -> String {
    let escaped = |text: &str| in_markdown(&harmless(text));
    let sentence = |text: &str| escaped(&text.replace('`', ""));
    let health = |outcome: &Option<Outcome>| match outcome {
        Some(outcome) => {
            let word = outcome
                .word()
                .filter(|word| !word.is_empty())
                .unwrap_or("Empty status");
            format!("**{word}** {}", escaped(&first_line(outcome.message())))
                .trim_end()
                .to_owned()
        }
        None => NO_CHECK.into(),
    };
    let mut text = shifts.summary.clone() + "\n";
    text.extend(
        shifts
            .left_out
            .iter()
            .map(|note| format!("\n> {}\n", sentence(note))),
    );
    for KindShifts {
        kind,
        causes,
        shifts,
    } in &shifts.kinds
    {
        text += &format!("\n### {}\n", escaped(kind));
        text.extend(
            causes
                .iter()
                .map(|cause| format!("\n{}\n", sentence(cause))),
        );
        text += &format!(
            "\n| Resource | {} | {} |\n|---|---|---|\n",
            from.name, to.name
        );
        for shift in shifts {
            let (before, after) = (health(&shift.before), health(&shift.after));
            text += &format!("| {} | {before} | {after} |\n", escaped(&shift.name()));
        }
    }
    text
}

fn for_programs(shift: &Shift, [from, to]: &[Side; 2]) -> Value {
    let health = |side: &Side, outcome: &Option<Outcome>| {
        let health = outcome
            .as_ref()
            .map_or(json!({ "none": true }), json::outcome);
        json::merge([json!({ "release": side.name }), health])
    };
    json!({
        "subject": shift.subject,
        "input": shift.file,
        "line": shift.line,
        "from": health(from, &shift.before),
        "to": health(to, &shift.after),
        "statusChanges": shift.changes_status(),
        "cause": if shift.cause.is_bundled_script { "bundledScript" } else { "builtInRule" },
        "why": shift.cause.sentence,
    })
}
