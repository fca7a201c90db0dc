//! The commands that search a check, and `new`. Resources and their CRD give them a start.

pub mod cases;
pub mod compare;
pub mod new;
pub mod outcomes;
pub mod translate;
pub mod what_if;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use healthpad_ide::{
    Conclusion, Diagnostic, Given, Ide, Schemas, Setup, Stance, SystemInfo, TextFile, prose,
    systems,
};
use serde_json::{Value, json};

use crate::args::Common;
use crate::disk::{read_configuration, read_input};
use crate::inputs::require_check;
use crate::release;
use crate::render::{self, BAD, FAINT, GOOD, bold, paint};

#[derive(clap::Args)]
pub struct Options {
    /// Whose check it is [default: from the check's name or content]
    #[arg(long, value_name = "ID", value_parser = system())]
    system: Option<&'static SystemInfo>,
    /// The configuration's check to run on every resource, or what a script is for [default: by the resources]
    #[arg(long, value_name = "GROUP/KIND")]
    key: Option<String>,
    /// Open Lua's string, math and os libraries for a script. A configuration has its own useOpenLibs
    #[arg(long)]
    open_libs: bool,
    /// The resource's CustomResourceDefinition: it tells optional fields and their values
    #[arg(long, value_name = "FILE")]
    crd: Option<PathBuf>,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

pub fn system() -> impl TypedValueParser<Value = &'static SystemInfo> {
    PossibleValuesParser::new(systems::ALL.iter().map(|system| system.id))
        .try_map(|id| systems::find(&id).ok_or("not a system"))
}

impl Options {
    /// A system's id stands for that system without a check, unless a file has this name.
    fn setup_of(&self, check: &Path) -> Result<Setup, Diagnostic> {
        let system = check.to_str().and_then(systems::find);
        let system = system.filter(|_| !check.is_file());
        let mut given = Given {
            system,
            ..Given::default()
        };
        match system {
            Some(_) => {}
            None if check.is_dir() => given.configuration = read_configuration(&[check.into()])?,
            None => given.check = Some(read_input(check)?),
        }
        self.setup(given)
    }

    fn setup(&self, given: Given) -> Result<Setup, Diagnostic> {
        let setup = Ide::whole().setup(Given {
            system: given.system.or(self.system),
            key: self.key.clone(),
            open_libs: self.open_libs,
            release: self.release.chosen(),
            now: self.common.now(),
            ..given
        })?;
        require_check(&setup).map(|()| setup)
    }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<TextFile>, Diagnostic> {
    paths.iter().map(|path| read_input(path)).collect()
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
        "file": conclusion.file,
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
    let message = render::first_line(&conclusion.message);
    format!("{status}  {}", paint(FAINT, &message))
}

/// Such as `2 findings in`. None are good news only after a look at everything.
pub fn headline(count: usize, noun: &str, is_conclusive: bool) -> String {
    match count {
        0 if is_conclusive => paint(GOOD, &format!("No {noun}s")) + " in",
        0 => bold("Inconclusive") + " after",
        _ => paint(BAD, &prose::counted(count, noun)) + " in",
    }
}
