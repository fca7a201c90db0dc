//! `healthpad catalog`, and what `--catalog` opens: Argo CD's bundled checks.

use std::fs;
use std::path::{Path, PathBuf};

use healthpad_ide::catalog::{BUNDLED_FOLDER, Catalog};
use healthpad_ide::prose::counted;
use healthpad_ide::{Diagnostic, Folder};
use serde_json::json;

use crate::Exit;
use crate::disk::{at, decode, fault, is_hidden, read_file, unreadable, walk, write_atomically};
use crate::render::{self, block};
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Example:
  healthpad catalog ~/src/argo-cd --output argo-cd.catalog.json
  healthpad eval certificate.yaml --catalog argo-cd.catalog.json";

#[derive(clap::Args)]
pub struct Args {
    /// An Argo CD checkout, or its resource_customizations
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to call the catalogue [default: the checkout's VERSION, or the folder's name]
    #[arg(long)]
    name: Option<String>,
    /// The licence of the checks [default: the checkout's LICENSE]
    #[arg(long, value_name = "FILE")]
    license: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let catalog = pack(args)?;
    let text = catalog.to_text().map_err(at(&args.folder))?;
    let Some(file) = &args.output else {
        terminal.print_json(&serde_json::from_str(&text).expect("a catalogue is JSON"));
        return Ok(Exit::Success);
    };
    write_atomically(file, text.as_bytes())?;
    let (name, file) = (&catalog.name, file.to_string_lossy());
    let (kinds, licensed) = (catalog.files.checks().len(), !catalog.license.is_empty());
    let for_people = || {
        let done = format!("Packed {} of {name} into {file}", counted(kinds, "kind"));
        let note = "No licence was found. Give one with --license before you pass this on.";
        render::paint(render::GOOD, &done)
            + "\n"
            + &block("note: ", if licensed { "" } else { note })
    };
    terminal.show(
        || json!({ "name": name, "file": file, "kinds": kinds, "license": licensed }),
        for_people,
    );
    Ok(Exit::Success)
}

/// The scripts of a catalogue's file, of a checkout, or of a folder of `<group>/<Kind>` folders.
pub fn open(path: &Path) -> Result<Folder, Diagnostic> {
    if path.is_dir() {
        return read_folder(&checks_in(path), |name| name.ends_with(".lua"));
    }
    let read = || {
        let size = fs::metadata(path)
            .map_err(|error| unreadable(&error))?
            .len();
        Catalog::check_size(size.try_into().unwrap_or(usize::MAX))?;
        let bytes = fs::read(path).map_err(|error| unreadable(&error))?;
        Catalog::parse(&decode(&bytes)?)
    };
    Ok(read().map_err(at(path))?.scripts().files)
}

/// A file of what [`open`] opened, as the user would look for it.
pub fn name_of(catalog: &Path, file: &Path) -> String {
    checks_in(catalog).join(file).to_string_lossy().into_owned()
}

fn checks_in(folder: &Path) -> PathBuf {
    let bundled = folder.join(BUNDLED_FOLDER);
    if bundled.is_dir() {
        bundled
    } else {
        folder.to_owned()
    }
}

fn pack(args: &Args) -> Result<Catalog, Diagnostic> {
    let checks = checks_in(&args.folder);
    let files = read_folder(&checks, Catalog::takes)?;
    let checks = checks
        .canonicalize()
        .map_err(|error| unreadable(&error).in_file(&checks))?;
    let checkout = match checks.parent() {
        Some(parent) if checks.ends_with(BUNDLED_FOLDER) => parent,
        _ => &checks,
    };
    let beside = |name| Some(checkout.join(name)).filter(|file| file.is_file());
    let license = args.license.clone().or_else(|| beside("LICENSE"));
    let license = license
        .iter()
        .chain(&beside("NOTICE"))
        .map(|file| read_file(file).map(|file| file.text().to_owned()))
        .collect::<Result<Vec<_>, _>>()?;
    let name = match (&args.name, beside("VERSION")) {
        (Some(name), _) => name.clone(),
        (None, Some(file)) => format!(
            "v{}",
            read_file(&file)?.text().trim().trim_start_matches('v')
        ),
        (None, None) => checkout
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
    };
    Ok(Catalog::new(&name, license.join("\n"), files))
}

fn read_folder(root: &Path, takes: fn(&str) -> bool) -> Result<Folder, Diagnostic> {
    let mut folder = Folder::default();
    for entry in walk(root, is_hidden) {
        let entry = entry?;
        let file = entry.path();
        if file.is_file() && takes(&entry.file_name().to_string_lossy()) {
            let parts = file.strip_prefix(root).unwrap_or(file).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            let added = folder.add(&parts.join("/"), read_file(file)?.text().as_bytes());
            added.map_err(|error| fault(root, error))?;
        }
    }
    let is_kind = |check: &&str| !check.is_empty() && check.matches('/').count() <= 1;
    if !folder.checks().iter().any(is_kind) {
        return Err(fault(
            root,
            format!(
                "There is no <group>/<Kind>/health.lua here. Give an Argo CD checkout, or its \
             {BUNDLED_FOLDER}."
            ),
        ));
    }
    Ok(folder)
}
