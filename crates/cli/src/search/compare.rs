//! `healthpad compare`: the inputs on which two checks disagree.

use std::path::PathBuf;

use healthpad_ide::compare::{Comparison, Difference};
use healthpad_ide::prose::counted;
use healthpad_ide::{Compared, Diagnostic, Ide};
use serde_json::{Value, json};

use super::{
    Options, conclusion_for_people, conclusion_for_programs, headline, read_all, read_schemas,
};
use crate::inputs::warn;
use crate::render::{FAINT, block, bold, harmless, paint};
use crate::terminal::Terminal;
use crate::{Exit, progress};

pub const EXAMPLE: &str = "Examples:
  git show main:health.lua | healthpad compare - health.lua --strict
  healthpad compare health.lua kustomization.yaml testdata/*.yaml
  git show main:values.yaml | healthpad compare - values.yaml live.yaml

Exits with 1 on a difference, and with 2 on input that cannot be read or if no resource gets a verdict.";

const OPEN_LIBS: &str =
    "A script uses a library that only `useOpenLibs` provides. Here, that is --open-libs.";

#[derive(clap::Args)]
pub struct Args {
    /// The check or configuration before the change, or the id of a system that needs no file
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The check after it
    #[arg(value_name = "NEW")]
    new: PathBuf,
    /// YAML or JSON files that give the kind and a realistic start, or - for standard input
    #[arg(value_name = "RESOURCE")]
    resources: Vec<PathBuf>,
    /// Also exit with 1 if the search ends unfinished
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub options: Options,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let side = |path| {
        args.options
            .release
            .with_cached(args.options.setup_of(path)?)
    };
    let (before, after) = (side(&args.old)?, side(&args.new)?);
    let schemas = read_schemas(args.options.crd.as_deref())?;
    let files = read_all(&args.resources)?;
    let (warnings, compared) = progress::during("Comparing", || {
        Ide::whole().compare_files([&before, &after], &files, &schemas)
    })?;
    let comparison = &compared.comparison;
    // Where one side has no check, Argo CD may have a bundled one.
    let help = comparison.differences.iter().find_map(|it| {
        let sides = [(&it.before, &before), (&it.after, &after)].into_iter();
        let mut unjudged = sides.filter(|(side, _)| !side.is_verdict() && !side.stance.is_fault());
        unjudged.find_map(|(_, setup)| args.options.release.help(setup))
    });
    let is_stuck = !comparison.is_conclusive() || !comparison.differences.is_empty();
    let lacks_libraries = is_stuck && (before.lacks_open_libs() || after.lacks_open_libs());
    let help = help.or(lacks_libraries.then(|| OPEN_LIBS.into()));
    let key = help.as_ref().map(|help| json!({ "help": help }));
    terminal.show(
        || crate::json::merge([for_programs(comparison), key.into()]),
        || for_people(&compared) + &block("help: ", help.as_deref().unwrap_or_default()),
    );
    warn(&warnings, terminal);
    Ok(match comparison.differences.len() {
        0 if comparison.judged == 0 => Exit::BadInput,
        count => Exit::failure_if(count > 0 || args.strict && !comparison.is_conclusive()),
    })
}

pub fn for_programs(comparison: &Comparison) -> Value {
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
    let unreached = |is_before| {
        let places = comparison
            .unreached
            .iter()
            .filter(|it| it.is_before == is_before);
        Vec::from_iter(places.map(|place| place.line))
    };
    let bounds = comparison.bounds;
    json!({
        "exhausted": comparison.is_exhausted,
        "bounds": { "listItems": bounds.items, "text": bounds.to_string() },
        "unreached": unreached(false),
        "unreachedBefore": unreached(true),
        "differences": Value::from_iter(comparison.differences.iter().map(difference)),
        "states": comparison.states,
        "cut": comparison.is_cut,
        "conclusive": comparison.is_conclusive(),
        "notes": comparison.gaps(),
    })
}

pub fn for_people(
    Compared {
        comparison, diff, ..
    }: &Compared,
) -> String {
    let mut text = String::new();
    // Past this, `git diff` is the better place to read it.
    const LONGEST_DIFF: usize = 40;
    if diff.iter().map(Vec::len).sum::<usize>() <= LONGEST_DIFF {
        for hunk in diff {
            text.extend(hunk.iter().map(crate::actions::show::line));
            text += "\n";
        }
    }
    for difference in &comparison.differences {
        text += &bold(&difference.name());
        if let Some(derived) = &difference.derived {
            text += &harmless(&format!(" when {}", derived.change));
        }
        if difference.similar > 0 {
            text += &paint(
                FAINT,
                &format!(" (and {} more like it)", difference.similar),
            );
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
        text += "\n";
        if let Some(derived) = difference
            .derived
            .as_ref()
            .filter(|_| difference.input.is_empty())
        {
            let lines = derived.resource.lines();
            text.extend(lines.map(|line| format!("    {}\n", paint(FAINT, line))));
        }
        text += "\n";
    }
    let count = comparison.differences.len();
    text += &headline(count, "difference", comparison.is_conclusive());
    text += &format!(" {}\n", counted(comparison.states, "input"));
    text + &block("note: ", &comparison.notes().join("\n"))
}
