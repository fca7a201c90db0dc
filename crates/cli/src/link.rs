//! `healthpad link`: a check's folder to a link, and back.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use healthpad_ide::{Diagnostic, Folder, LinkError, Release, Workspace};
use serde_json::json;

use crate::disk::{at, create_all, fault, read_standard_input, unreadable, walk};
use crate::render::{block, harmless};
use crate::secrets::{secrets_json, secrets_warning};
use crate::terminal::{Terminal, complain};
use crate::{Exit, json, release};

pub const EXAMPLES: &str = "Examples:
  healthpad link pack example.com/Widget > link.txt
  healthpad link unpack - Widget < link.txt";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a link that holds every file of a check's folder
    #[command(after_help = EXAMPLES)]
    Pack {
        /// The folder of one check, or a zip of it
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        site: Site,
        #[command(flatten)]
        release: release::Flag,
        /// Print {"link": URL}
        #[arg(long)]
        json: bool,
    },
    /// Write a link's files into a folder, overwriting none
    #[command(after_help = EXAMPLES)]
    Unpack {
        /// The link, or - for standard input
        link: String,
        /// The folder to write to
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Write DIR as a zip file in Argo CD's layout, as the page exports it
        #[arg(long)]
        zip: bool,
        /// Print {"files": [PATH, …]}
        #[arg(long)]
        json: bool,
    },
}

const LOCAL_PAGE: &str = "http://localhost:8080/";
/// What an error in a link has in the place of a file.
const THE_LINK: &str = "the link";

#[derive(clap::Args)]
pub struct Site {
    /// The address of the page that links open
    #[arg(
        long,
        value_name = "URL",
        env = "HEALTHPAD_URL",
        default_value = LOCAL_PAGE
    )]
    base: String,
}

impl Site {
    /// Whether no address was given, so that links lead to the reader's own machine.
    pub fn is_local(&self) -> bool {
        self.page() == LOCAL_PAGE
    }

    fn page(&self) -> &str {
        // CI gives an unset variable as an empty one.
        let page = self.base.split('#').next().filter(|page| !page.is_empty());
        page.unwrap_or(LOCAL_PAGE)
    }

    pub fn link(
        &self,
        workspace: &Workspace,
        release: Option<Release>,
    ) -> Result<String, LinkError> {
        let mut workspace = workspace.clone();
        workspace.settings.argocd = release
            .map(|it| it.to_string())
            .or(workspace.settings.argocd);
        Ok(format!("{}#{}", self.page(), workspace.to_fragment()?))
    }
}

pub fn run(command: &Command, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    match command {
        Command::Pack {
            folder,
            site,
            release,
            ..
        } => {
            let workspace = pack(folder)?;
            let link = site
                .link(&workspace, release.chosen())
                .map_err(|it| fault(folder, it))?;
            let secrets = workspace.secrets();
            if !secrets.is_empty() {
                complain(secrets_warning(&secrets).trim_end());
            }
            terminal.show(
                || json::merge([json!({ "link": link }), secrets_json(&secrets)]),
                || harmless(&link),
            );
        }
        Command::Unpack {
            link, folder, zip, ..
        } => {
            let workspace = open(link)?;
            let (files, note) = (
                unpack(&workspace, folder, *zip)?,
                workspace.unknown_system(),
            );
            if terminal.is_json {
                let note = note.map(|note| json!({ "note": note }));
                terminal.print_json(&json::merge([json!({ "files": files }), note.into()]));
            } else {
                files
                    .iter()
                    .for_each(|file| terminal.print(&harmless(file)));
                note.inspect(|note| complain(block("note: ", note).trim()));
            }
        }
    }
    Ok(Exit::Success)
}

fn pack(path: &Path) -> Result<Workspace, Diagnostic> {
    let folder = match path.is_file() {
        true => read_zip(path)?,
        false => read_folder(path)?,
    };
    if let Some(sentence) = folder.left_out().first() {
        return Err(fault(path, sentence));
    }
    match folder.checks()[..] {
        [check] => Ok(healthpad_ide::Ide::whole().open_check(&folder, check)),
        [] => Err(fault(
            path,
            "There is no health.lua here, nor any other check.",
        )),
        [first, ..] => Err(fault(
            path,
            format!("There are several checks here. Name the folder of one, such as `{first}`."),
        )),
    }
}

fn read_zip(path: &Path) -> Result<Folder, Diagnostic> {
    let zip = fs::read(path).map_err(|error| unreadable(&error).in_file(path))?;
    Folder::from_zip(&zip).map_err(|error| fault(path, error))
}

/// Names start with the two folders above the files, which say where the check belongs.
fn read_folder(path: &Path) -> Result<Folder, Diagnostic> {
    let real = path
        .canonicalize()
        .map_err(|error| unreadable(&error).in_file(path))?;
    let above = real.ancestors().take(3).last().unwrap_or(&real);
    let mut folder = Folder::default();
    for entry in walk(&real, Folder::is_clutter) {
        let entry = entry?;
        let file = entry.path();
        if entry.file_type().is_dir() {
            continue;
        }
        // It could carry a file from anywhere into a link that is meant for others.
        if !entry.file_type().is_file() {
            return Err(fault(
                file,
                "This is not a plain file. Put a copy in its place.",
            ));
        }
        let parts = file.strip_prefix(above).unwrap_or(file).iter();
        let parts: Option<Vec<_>> = parts.map(|part| part.to_str()).collect();
        let parts = parts.ok_or_else(|| fault(file, "This file's name is not UTF-8."))?;
        let mut bytes = Vec::new();
        File::open(file)
            .and_then(|file| file.take(folder.room() as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(&error).in_file(file))?;
        folder
            .add(&parts.join("/"), &bytes)
            .map_err(|error| fault(path, error))?;
    }
    Ok(folder)
}

fn open(link: &str) -> Result<Workspace, Diagnostic> {
    let link = match link {
        "-" => &read_standard_input().map_err(at(THE_LINK))?,
        _ => link,
    };
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment);
    Workspace::from_fragment(fragment.trim()).map_err(|error| fault(THE_LINK, error))
}

/// Gives the paths of the files.
fn unpack(workspace: &Workspace, target: &Path, as_zip: bool) -> Result<Vec<String>, Diagnostic> {
    let mut files: Vec<(PathBuf, Vec<u8>)> = if as_zip {
        vec![(
            target.into(),
            workspace.to_zip().map_err(|error| fault(target, error))?,
        )]
    } else {
        let files = workspace.files.iter();
        files
            .map(|(name, bytes)| (target.join(name), bytes.to_vec()))
            .collect()
    };
    // Nothing is written unless everything can be.
    for (file, bytes) in &files {
        check_way(file, bytes, target)?;
    }
    if let Some(name) = workspace
        .files
        .keys()
        .find(|name| is_unwelcome(name, workspace))
    {
        return Err(fault(
            THE_LINK,
            format!("The file name {name:?} cannot be written safely."),
        ));
    }
    let name = |(file, _): &(PathBuf, _)| file.to_string_lossy().into_owned();
    let names = files.iter().map(name).collect();
    files.retain(|(file, _)| !file.exists());
    create_all(&files).map(|()| names)
}

/// A name inside `.git`, whose files git would obey, or below another file of the link.
fn is_unwelcome(name: &str, workspace: &Workspace) -> bool {
    let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
    name.split('/')
        .any(|part| part.eq_ignore_ascii_case(".git"))
        || folders.any(|folder| workspace.files.contains_key(folder))
}

/// A file that is there with the same bytes is in nobody's way.
fn check_way(file: &Path, bytes: &[u8], target: &Path) -> Result<(), Diagnostic> {
    let mut inside = file.ancestors().take_while(|path| *path != target);
    if let Some(path) = inside.find(|path| path.is_symlink() || (*path != file && path.is_file())) {
        return Err(fault(
            path,
            "This is a link or a file, and it is in the way. Nothing was written.",
        ));
    }
    if file.exists() && fs::read(file).ok().as_deref() != Some(bytes) {
        return Err(fault(
            file,
            "This is there already, with other content. Nothing was written.",
        ));
    }
    Ok(())
}
