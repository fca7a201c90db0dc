//! `healthpad catalog`, and what `--catalog` opens: Argo CD's bundled checks.

pub mod cache;
mod download;
mod folder;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use healthpad_ide::catalog::{Catalog, executable};
use healthpad_ide::prose::counted;
use healthpad_ide::{Diagnostic, Release, releases};
use serde_json::json;

use crate::Exit;
use crate::disk::{at, decode, fault, read_file, unreadable, write_atomically};
use crate::render::{self, block};
use crate::terminal::Terminal;
use download::{UPSTREAM, Wanted, download};

pub const EXAMPLE: &str = "Examples:
  healthpad catalog 3.4
  healthpad catalog /usr/local/bin/argocd
  healthpad eval certificate.yaml --argocd 3.4

  healthpad catalog ~/src/argo-cd --output argo-cd.catalog.json
  healthpad eval certificate.yaml --catalog argo-cd.catalog.json";

/// The release that advice names where the user has named none.
pub const SAMPLE: Release = Release::new(3, 4);

#[derive(clap::Args)]
pub struct Args {
    /// A release to download, such as 3.1 or v3.1.9; a Linux argocd executable; a checkout; or a catalogue file
    source: PathBuf,
    /// The file to write [default: the cache, where --argocd finds it; for a folder, standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to call the catalogue [default: its release, or the folder's name]
    #[arg(long)]
    name: Option<String>,
    /// The licence of the checks [default: Argo CD's, or the checkout's LICENSE]
    #[arg(long, value_name = "FILE")]
    license: Option<PathBuf>,
    /// The git repository to download from: an address or a path
    #[arg(long, value_name = "URL", default_value = UPSTREAM)]
    #[arg(env = "HEALTHPAD_ARGOCD_REPOSITORY", hide_env_values = true)]
    repository: String,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let catalog = obtain(args)?;
    let text = catalog.to_text().map_err(at(&args.source))?;
    let file = match &args.output {
        Some(file) => write_atomically(file, text.as_bytes()).map(|()| file.clone())?,
        None if args.source.is_dir() => {
            terminal.print_json(&serde_json::from_str(&text).expect("a catalogue is JSON"));
            return Ok(Exit::Success);
        }
        None => cache::store(&catalog)?,
    };
    let (name, file) = (&catalog.name, file.to_string_lossy());
    let (kinds, licensed) = (catalog.files.checks().len(), !catalog.license.is_empty());
    let for_people = || {
        let done = format!("Packed {} of {name} into {file}", counted(kinds, "kind"));
        let note = "No licence was found. Give one with --license before you pass this on.";
        let help = match (&args.output, releases::parse(name)) {
            (Some(_), _) => String::new(),
            (None, Ok(release)) if name.contains('-') => usage(release.series()),
            (None, Ok(release)) => usage(release),
            (None, Err(unknown)) => {
                format!("{unknown} Give --catalog this file to use it all the same.")
            }
        };
        render::paint(render::GOOD, &done)
            + "\n"
            + &block("note: ", if licensed { "" } else { note })
            + &block("help: ", &help)
    };
    terminal.show(
        || json!({ "name": name, "file": file, "kinds": kinds, "license": licensed }),
        for_people,
    );
    Ok(Exit::Success)
}

fn usage(release: Release) -> String {
    format!("`healthpad eval RESOURCE --argocd {release}` now consults them.")
}

/// What is on the disk comes before a release of the same name.
fn obtain(args: &Args) -> Result<Catalog, Diagnostic> {
    let (source, name, license) = (&args.source, args.name.as_deref(), args.license.as_deref());
    if source.is_dir() {
        return folder::pack(source, name, license);
    }
    if source.extension().is_some_and(|it| it == "json") && source.is_file() {
        let catalog = read(source)?;
        let name = name.map_or(catalog.name.clone(), String::from);
        return Ok(Catalog { name, ..catalog });
    }
    if source.try_exists().unwrap_or(true) {
        return unpack(args);
    }
    let Some(wanted) = source.to_str().and_then(Wanted::parse) else {
        let known = releases::SUPPORTED.map(|release| release.to_string());
        let hint = format!(
            "To download a release, name one of {}. For an `argocd`, give its path.",
            known.join(", ")
        );
        return Err(fault(source, "There is no such file or folder.").with_hint(hint));
    };
    // CI leaves a variable empty that has no value.
    let repository = Some(&*args.repository).filter(|it| !it.is_empty());
    download(&wanted?, repository.unwrap_or(UPSTREAM), name, license)
}

fn unpack(args: &Args) -> Result<Catalog, Diagnostic> {
    let read = || {
        let failed = |error| unreadable(&error);
        let file = File::open(&args.source).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        let mut bytes = Vec::new();
        (&file).take(8).read_to_end(&mut bytes).map_err(failed)?;
        executable::admit(&bytes, size)?;
        bytes.reserve_exact(size as usize);
        // A pipe has no size.
        let mut rest = file.take(executable::MAX_EXECUTABLE_BYTES);
        rest.read_to_end(&mut bytes).map_err(failed)?;
        executable::read(&bytes, args.name.as_deref())
    };
    let mut catalog = read().map_err(at(&args.source))?;
    if let Some(license) = &args.license {
        catalog.license = read_file(license)?.text().into();
    }
    Ok(catalog)
}

/// The scripts of a catalogue's file, of a checkout, or of a folder of `<group>/<Kind>` folders.
pub fn open(path: &Path) -> Result<Catalog, Diagnostic> {
    if path.is_dir() {
        return folder::scripts(path);
    }
    Ok(read(path)?.scripts())
}

fn read(path: &Path) -> Result<Catalog, Diagnostic> {
    let read = || {
        let size = fs::metadata(path)
            .map_err(|error| unreadable(&error))?
            .len();
        Catalog::check_size(size.try_into().unwrap_or(usize::MAX))?;
        let bytes = fs::read(path).map_err(|error| unreadable(&error))?;
        Catalog::parse(&decode(&bytes)?)
    };
    read().map_err(at(path))
}

/// A file of what [`open`] opened, as the user would look for it.
pub fn name_of(catalog: &Path, file: &Path) -> String {
    let file = folder::checks_in(catalog).join(file);
    file.to_string_lossy().into_owned()
}
