//! `healthpad eno`, `ocm` and `flux`: what a CEL check makes of each resource.

mod for_people;
mod for_programs;

use std::path::PathBuf;

use clap::ValueEnum;
use healthpad_cel::{Health, Input, Note, Options, Problem, Report, System, evaluate};
use healthpad_manifest::Location;

use crate::Exit;
use crate::args::Common;
use crate::disk::read_input;
use crate::render::{self, Text};
use crate::terminal::Terminal;

pub const ENO_EXAMPLE: &str = "Examples:
  healthpad eno resource.yaml                     the resource holds its own annotations
  healthpad eno live.yaml --check annotations.yaml";
pub const OCM_EXAMPLE: &str = "Example:
  healthpad ocm live-objects.yaml --check manifestwork.yaml";
pub const FLUX_EXAMPLE: &str = "Example:
  kubectl get certificate web -o yaml | healthpad flux - --check kustomization.yaml";

#[derive(clap::Args)]
pub struct Args {
    /// The live objects: a YAML or JSON file, or - for standard input
    resource: PathBuf,
    /// Eno's annotations, OCM's ManifestWork, or Flux's Kustomization or healthCheckExprs
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
    /// Show the value of each sub-expression, and the fields read
    #[arg(long)]
    explain: bool,
    /// Exit with 1 unless every verdict is this. Ready, NotReady, Current, InProgress and Failed count too
    #[arg(long, value_name = "STATUS", ignore_case = true)]
    expect: Option<Expected>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "verbatim")]
enum Expected {
    #[value(aliases = ["Ready", "Current"])]
    Healthy,
    #[value(aliases = ["NotReady", "InProgress"])]
    Progressing,
    #[value(alias = "Failed")]
    Degraded,
    Unknown,
}

impl Expected {
    fn name(self, system: System) -> String {
        let own = match (system, self) {
            (System::Flux, Expected::Healthy) => "Current",
            (System::Flux, Expected::Progressing) => "InProgress",
            (System::Flux, Expected::Degraded) => "Failed",
            (System::Eno, Expected::Healthy) => "Ready",
            (System::Eno, Expected::Progressing) => "Not ready",
            _ => return format!("{self:?}"),
        };
        own.to_owned()
    }

    fn health(self) -> Health {
        match self {
            Expected::Healthy => Health::Healthy,
            Expected::Progressing => Health::Progressing,
            Expected::Degraded => Health::Degraded,
            Expected::Unknown => Health::Unknown,
        }
    }
}

#[derive(Clone, Copy)]
struct Texts<'a> {
    check: Text<'a>,
    resource: Text<'a>,
}

impl<'a> Texts<'a> {
    fn get(self, input: Input) -> Text<'a> {
        match input {
            Input::Check => self.check,
            Input::Resource => self.resource,
        }
    }

    fn locate(self, note: &Note) -> (Text<'a>, Option<Location>) {
        let text = self.get(note.input);
        (
            text,
            note.span
                .clone()
                .map(|span| Location::of(text.content, span)),
        )
    }
}

pub fn run(system: System, args: &Args, terminal: &mut Terminal) -> Exit {
    let as_json = args.common.json;
    let (resource_name, resource) = read_input(&args.resource);
    let (check_name, check) = match &args.check {
        Some(file) => read_input(file),
        None => (resource_name.clone(), Ok(String::new())),
    };
    let (check, resource) = match (check, resource) {
        (Ok(check), Ok(resource)) => (check, resource),
        (Err(error), _) => return terminal.refuse(Text::unread(&check_name), &error, as_json),
        (_, Err(error)) => return terminal.refuse(Text::unread(&resource_name), &error, as_json),
    };
    let texts = Texts {
        check: Text {
            name: &check_name,
            content: &check,
        },
        resource: Text {
            name: &resource_name,
            content: &resource,
        },
    };
    let show = |result: Result<Report, Problem>| {
        let report = match result {
            Ok(report) => report,
            Err(Problem { input, error }) => {
                return terminal.refuse(texts.get(input), &error, as_json);
            }
        };
        let missed = args
            .expect
            .filter(|expected| expected.health() != report.health);
        if as_json {
            terminal.print_json(&for_programs::report(system, &report, texts));
        } else {
            let missed = missed.map(|expected| {
                render::paint(
                    render::BAD,
                    &format!("  expected {}", expected.name(system)),
                )
            });
            terminal.print(
                (for_people::report(&report, texts) + &missed.unwrap_or_default()).trim_end(),
            );
        }
        if report.errors.is_empty() && missed.is_none() {
            Exit::Success
        } else {
            Exit::Failure
        }
    };
    let options = Options {
        now: args.common.now(),
        trace: args.explain,
    };
    evaluate(system, &check, &resource, options)
        .map(show)
        .fold(Exit::Success, Exit::max)
}
