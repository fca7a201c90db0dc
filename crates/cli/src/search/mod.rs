//! `healthpad what-if`, `compare` and `new`: the commands that start from a resource and its CRD.

pub mod compare;
pub mod new;
pub mod what_if;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use healthpad_ide::{
    Conclusion, Diagnostic, Ide, Schemas, Setup, Stance, SystemInfo, TextFile, prose, systems,
};
use serde_json::{Value, json};

use crate::args::Common;
use crate::disk::{fault, read_input};
use crate::render::{self, BAD, FAINT, paint};

const CUT: &str = "The search was cut at its limit, so more may be left to find.";

#[derive(clap::Args)]
pub struct Options {
    /// Whose check it is [default: from the check's name or content]
    #[arg(long, value_name = "ID", value_parser = system())]
    system: Option<&'static SystemInfo>,
    /// Open Lua's string, math and os libraries, as useOpenLibs does
    #[arg(long)]
    open_libs: bool,
    /// The resource's CustomResourceDefinition: it tells optional fields and their values
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

fn system() -> impl TypedValueParser<Value = &'static SystemInfo> {
    PossibleValuesParser::new(systems::ALL.iter().map(|system| system.id))
        .try_map(|id| systems::find(&id).ok_or("not a system"))
}

impl Options {
    fn setup(
        &self,
        system: Option<&'static SystemInfo>,
        check: Option<TextFile>,
    ) -> Result<Setup, Diagnostic> {
        let system = system.or_else(|| Some(Ide::whole().system_of(check.as_ref()?)));
        let system = system.unwrap_or(systems::default());
        let name = system.name;
        match &check {
            None if system.needs_check() => Err(fault(
                system.id,
                format!("{name} needs a check. Name its file."),
            )),
            Some(file) if system.check.is_none() => {
                Err(file.error(None, format!("{name} has fixed rules, and takes no check.")))
            }
            _ => Ok(Setup {
                open_libs: self.open_libs.then_some(true),
                ..Setup::bare(system, check, self.common.now())
            }),
        }
    }
}

fn read_schemas(crd: Option<&Path>) -> Result<Schemas, Diagnostic> {
    match crd {
        Some(path) => Schemas::from_file(&read_input(path)?),
        None => Ok(Schemas::default()),
    }
}

fn conclusion_for_programs(conclusion: &Conclusion) -> Value {
    json!({
        "status": conclusion.status,
        "message": conclusion.message,
        "line": conclusion.line,
        "error": (conclusion.stance == Stance::Crash).then_some(&conclusion.message),
    })
}

/// On one line.
fn conclusion_for_people(conclusion: &Conclusion) -> String {
    let status = match conclusion.stance {
        Stance::Crash => paint(BAD, "✖ Error"),
        _ => render::status_as(conclusion.meaning(), &conclusion.status),
    };
    let first_line = conclusion.message.lines().next().unwrap_or_default();
    let message = prose::shortened(first_line, 200);
    format!("{status}  {}", paint(FAINT, &message))
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("No {noun}s"),
        _ => prose::counted(count, noun),
    }
}
