//! Reads and writes the user's files.

pub mod suite;
mod write;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use healthpad_ide::{Diagnostic, Files, Location, MAX_TEXT_BYTES, TextFile};
use walkdir::{DirEntry, WalkDir};

pub use write::{create_all, rewrite, write_atomically};

/// What [`read_input`] has read, by name. A pipe cannot be read again to quote from it.
static INPUTS: Mutex<BTreeMap<String, TextFile>> = Mutex::new(BTreeMap::new());

pub struct Disk;

impl Files for Disk {
    fn read(&self, file: &Path) -> Result<String, Diagnostic> {
        let bytes = read_bytes(File::open(file).map_err(|error| unreadable(&error))?)?;
        write::remember(file, &bytes);
        text_of(&bytes)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }
}

pub fn read_file(file: &Path) -> Result<TextFile, Diagnostic> {
    match file.as_os_str() == "-" {
        true => Err(fault(
            file,
            "This cannot come from standard input. Name a file.",
        )),
        false => Disk.open(file),
    }
}

/// A file, or standard input for `-`.
pub fn read_input(path: &Path) -> Result<TextFile, Diagnostic> {
    const STDIN: &str = "<stdin>";
    let file = match path.as_os_str() == "-" {
        true => TextFile::new(STDIN, read_standard_input().map_err(at(STDIN))?),
        false => Disk.open(path)?,
    };
    let mut inputs = INPUTS.lock().expect("no thread panics with the lock");
    inputs.insert(file.name().into(), file.clone());
    Ok(file)
}

/// What `--config` names. A folder stands for the `<group>_<Kind>.lua` files in it.
pub fn read_configuration(paths: &[PathBuf]) -> Result<Vec<TextFile>, Diagnostic> {
    let within = |path: &PathBuf| {
        let mut scripts = Disk.list(path);
        scripts.retain(|name| name.ends_with(".lua") && !is_hidden(name));
        scripts.sort();
        match scripts.is_empty() {
            true => vec![path.clone()],
            false => scripts.iter().map(|name| path.join(name)).collect(),
        }
    };
    let files = paths.iter().flat_map(within);
    files.map(|path| read_input(&path)).collect()
}

/// The file that a diagnostic has its place in. Empty if there is nothing to quote.
pub fn source_of(diagnostic: &Diagnostic) -> TextFile {
    let inputs = INPUTS.lock().expect("no thread panics with the lock");
    let path = Path::new(&diagnostic.file);
    let can_be_quoted = diagnostic.location.is_some() && path.is_file();
    let read_again = || can_be_quoted.then(|| Disk.open(path).ok())?;
    let known = inputs.get(&diagnostic.file).cloned();
    known.or_else(read_again).unwrap_or_default()
}

/// A second reading would find nothing, and pass for an empty file.
pub fn read_standard_input() -> Result<String, Diagnostic> {
    static IS_READ: AtomicBool = AtomicBool::new(false);
    match IS_READ.swap(true, Ordering::Relaxed) {
        true => Err(Diagnostic::new(
            "Only one file can be `-`, for standard input.",
        )),
        false => text_of(&read_bytes(io::stdin())?),
    }
}

/// A path and all below it, in the order of their names, without what `skips` names.
pub fn walk(
    root: &Path,
    skips: fn(&str) -> bool,
) -> impl Iterator<Item = Result<DirEntry, Diagnostic>> {
    let is_kept =
        move |entry: &DirEntry| entry.depth() == 0 || !skips(&entry.file_name().to_string_lossy());
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    entries.filter_entry(is_kept).map(move |entry| {
        entry.map_err(|error| {
            let cause = error.io_error().expect("links are not followed");
            unreadable(cause).in_file(error.path().unwrap_or(root))
        })
    })
}

pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

/// Ties an error to its file.
pub fn at(file: impl AsRef<Path>) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| error.in_file(&file)
}

/// An error about a file as a whole.
pub fn fault(file: impl AsRef<Path>, message: impl ToString) -> Diagnostic {
    Diagnostic::new(message.to_string()).in_file(file)
}

/// Reads no further than is needed to see that a text is past every size limit.
pub fn read_bytes(source: impl Read) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let mut source = source.take(MAX_TEXT_BYTES as u64 + 1);
    source
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&error))?;
    Ok(bytes)
}

fn text_of(bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > MAX_TEXT_BYTES {
        // Whoever is given this refuses it for its length, and names the limit that applies.
        return Ok(String::from_utf8_lossy(bytes).into_owned());
    }
    decode(bytes)
}

/// UTF-8, or what a byte-order mark names. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if !malformed {
        return Ok(text.into_owned());
    }
    let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let error = Diagnostic::new("This is not UTF-8 text. Save the file as UTF-8.");
    Err(error.at(Location::of(&text, at..at)))
}

pub fn unreadable(error: &io::Error) -> Diagnostic {
    Diagnostic::new(match error.kind() {
        io::ErrorKind::NotFound => "There is no such file or folder.".into(),
        io::ErrorKind::IsADirectory => "This is a folder, not a file.".into(),
        _ => format!("This cannot be read: {error}."),
    })
}
