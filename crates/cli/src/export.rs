//! `healthpad export`: checks as argocd-cm, Helm values, a Kustomize patch or the operator's form.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use healthpad_ide::config::{self, Draft, Drift, Saved, Target};
use healthpad_ide::prose::{counted, listed, shortened};
use healthpad_ide::{Diagnostic, Workspace};
use serde_json::json;

use crate::Exit;
use crate::disk::{Disk, at, fault, read_file, rewrite, walk};
use crate::render::{BAD, FAINT, GOOD, block, paint, placed};
use crate::terminal::{Terminal, complain};

pub const EXAMPLES: &str = "Examples:
  healthpad export health.lua --key example.com/Widget
  healthpad export resource_customizations --as helm
  healthpad export example.com/Widget/health.lua --into values.yaml
  healthpad export resource_customizations --into values.yaml --check";

/// Of keys, in characters.
const LONGEST_LIST: usize = 300;

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, folders to search for health.lua, or configuration files to convert
    #[arg(value_name = "PATH", required_unless_present = "child_apps")]
    paths: Vec<PathBuf>,
    /// Add healthpad's check for Applications, with which a child holds its sync wave
    #[arg(long)]
    child_apps: bool,
    /// The kind to check, or a wildcard [default: from the script's folder, name or fixtures]
    #[arg(long, value_name = "GROUP/KIND")]
    key: Option<String>,
    /// The form to print
    #[arg(
        long = "as",
        value_name = "FORM",
        value_enum,
        default_value = "configmap"
    )]
    form: Form,
    /// Write the checks into this configuration file, changing nothing else in it
    #[arg(long, value_name = "FILE", conflicts_with = "form")]
    into: Option<PathBuf>,
    /// With --into: write nothing, and exit with 1 if the file differs from these checks
    #[arg(long, requires = "into")]
    check: bool,
    /// Set useOpenLibs even for a script that does not seem to need it
    #[arg(long)]
    open_libs: bool,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Configmap,
    Helm,
    Kustomize,
    Operator,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let drafts = drafts(args)?;
    match &args.into {
        Some(file) if args.check => return compare(&drafts, file, terminal),
        Some(file) => save(&drafts, file, terminal)?,
        None => print(&drafts, args, terminal)?,
    }
    Ok(Exit::Success)
}

fn print(drafts: &[Draft], args: &Args, terminal: &mut Terminal) -> Result<(), Diagnostic> {
    let target = match args.form {
        Form::Configmap => Target::ConfigMap,
        Form::Helm => Target::Helm,
        Form::Kustomize => Target::Kustomize,
        Form::Operator => Target::Operator,
    };
    let first = args.paths.first().cloned().unwrap_or_default();
    let text = config::export(drafts, target).map_err(at(&first))?;
    match args.json {
        true => terminal.print_json(&json!({ "text": text })),
        false => terminal.print(text.strip_suffix('\n').unwrap_or(&text)),
    }
    Ok(())
}

fn save(drafts: &[Draft], file: &Path, terminal: &mut Terminal) -> Result<(), Diagnostic> {
    let before = read_file(file)?;
    let (text, results) = config::save_all(&before, drafts)?;
    if text != before.text() {
        rewrite(file, &text)?;
    }
    let name = before.name();
    for Saved {
        key,
        is_changed,
        notice,
        ..
    } in results
    {
        let done = match is_changed {
            true => paint(GOOD, &format!("Saved {key} into {name}")),
            false => paint(FAINT, &format!("{name} already has this check for {key}")),
        };
        terminal.show(
            || json!({ "key": key, "file": name, "changed": is_changed, "notice": notice }),
            || done + "\n" + &block("note: ", notice.as_deref().unwrap_or_default()),
        );
    }
    Ok(())
}

fn compare(drafts: &[Draft], file: &Path, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let file = read_file(file)?;
    let (name, comparison) = (file.name(), config::compare_with(&file, drafts)?);
    let mut drifted = 0;
    for (Draft { key, .. }, (drift, line)) in drafts.iter().zip(comparison.drifts) {
        drifted += usize::from(drift.is_some());
        let place = line.map_or(name.into(), |line| format!("{name}:{line}"));
        let text = drift.map(|drift| match drift {
            Drift::Missing => format!("{place}: no check for {key} reaches Argo CD"),
            Drift::Script => format!("{place}: the check for {key} differs from its source"),
            Drift::OpenLibs => format!("{place}: the check for {key} lacks useOpenLibs"),
        });
        if terminal.is_json {
            terminal.print_json(&json!({ "key": key, "file": name, "line": line, "drift": drift }));
        } else if let Some(text) = text {
            terminal.print(&paint(BAD, &text));
        }
    }
    let checks = counted(drafts.len(), "check");
    let mut summary = match drifted {
        0 => paint(GOOD, &format!("No drift in {checks}.")),
        _ => paint(
            BAD,
            &format!("{drifted} of {checks} drifted. Run this without --check to write."),
        ),
    };
    if !comparison.without_source.is_empty() {
        let others = shortened(&listed(comparison.without_source), LONGEST_LIST);
        let note = format!("Not compared, for want of a source: {others}");
        summary = format!("{summary}\n{}", block("note: ", &note));
    }
    if !terminal.is_json {
        terminal.print(summary.trim_end());
    }
    Ok(Exit::failure_if(drifted > 0))
}

fn drafts(args: &Args) -> Result<Vec<Draft>, Diagnostic> {
    let (mut drafts, mut keys) = (Vec::new(), HashSet::new());
    if args.child_apps {
        drafts = healthpad_ide::incident::example()?;
        keys.extend(drafts.iter().map(|draft| draft.key.clone()));
    }
    let checks_in = match args.into {
        Some(_) => config::sound_checks_in,
        None => config::checks_in,
    };
    for path in &args.paths {
        for file in files(path)? {
            let of_folder = || config::key_of_folder(&Disk, &std::path::absolute(&file).ok()?);
            let key = args.key.clone().or_else(of_folder);
            let source = read_file(&file)?;
            for mut draft in checks_in(&source, key.as_deref())? {
                if !keys.insert(draft.key.clone()) {
                    let message = format!(
                        "This is a second check for `{}`, and Argo CD takes only one.",
                        draft.key
                    );
                    return Err(fault(&file, message));
                }
                draft.open_libs |= args.open_libs;
                drafts.push(draft);
            }
            for warning in config::left_out_of(&source) {
                complain(block("warning: ", &placed(&warning)).trim());
            }
        }
    }
    Ok(drafts)
}

fn files(path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let (name, mut scripts) = (Workspace::SCRIPT, Vec::new());
    for entry in walk(path, |_| false) {
        scripts.extend(Some(entry?.into_path()).filter(|file| file.ends_with(name)));
    }
    match scripts.is_empty() {
        true => Err(fault(
            path,
            format!("There is no {name} below this folder."),
        )),
        false => Ok(scripts),
    }
}
