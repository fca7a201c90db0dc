//! Writes files whole or not at all, and never over what someone else has written.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use healthpad_ide::Diagnostic;
use same_file::Handle;
use tempfile::NamedTempFile;

/// What each file held when this process first read it, or last wrote it, by its real path.
static SEEN: Mutex<BTreeMap<PathBuf, u64>> = Mutex::new(BTreeMap::new());

pub(super) fn remember(file: &Path, bytes: &[u8]) {
    if let Ok(file) = file.canonicalize() {
        let fingerprint = fingerprint(bytes);
        seen().entry(file).or_insert(fingerprint);
    }
}

/// Gives a file a new text, with the byte-order mark and the encoding that it has.
///
/// Refuses one that has changed since this process read it.
pub fn rewrite(file: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || {
        let real = file.canonicalize()?;
        let expected = seen().get(&real).copied().ok_or_else(changed)?;
        let bytes = encoded_like(&fs::read(&real)?, text);
        replace(&real, &bytes, Some(expected))?;
        seen().insert(real, fingerprint(&bytes));
        Ok(())
    };
    write().map_err(|error| unwritable(&error).in_file(file))
}

/// Writes a file whatever it holds now, such as a report.
pub fn write_atomically(file: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = match file.canonicalize() {
        Ok(real) if real.is_file() => replace(&real, bytes, None),
        // Such as `/dev/stdout`, which must not be replaced.
        _ if file.symlink_metadata().is_ok() => {
            fs::write(file, bytes).or_else(|error| match error.kind() {
                io::ErrorKind::BrokenPipe => Ok(()),
                _ => Err(error),
            })
        }
        _ => new_draft(file, bytes).and_then(|draft| Ok(draft.into_temp_path().persist(file)?)),
    };
    written.map_err(|error| unwritable(&error).in_file(file))
}

/// Makes new files and their folders: all of them, or none.
pub fn create_all(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Diagnostic> {
    let mut made = Vec::new();
    for (file, bytes) in files {
        let Err(error) = create(file, bytes, &mut made) else {
            continue;
        };
        made.reverse();
        made.retain(|path| fs::remove_file(path).is_err() && fs::remove_dir(path).is_err());
        let hint = match made.first() {
            None => "Nothing was written.".into(),
            Some(path) => format!("`{}` is left behind.", path.display()),
        };
        return Err(unwritable(&error).with_hint(hint).in_file(file));
    }
    Ok(())
}

fn create<'a>(file: &'a Path, bytes: &[u8], made: &mut Vec<&'a Path>) -> io::Result<()> {
    let folders: Vec<_> = file.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev() {
        if !folder.as_os_str().is_empty() && !folder.is_dir() {
            fs::create_dir(folder)?;
            made.push(folder);
        }
    }
    new_draft(file, bytes)?.persist_noclobber(file)?;
    made.push(file);
    Ok(())
}

/// `expected` is the fingerprint that the file must still have, if any.
fn replace(file: &Path, bytes: &[u8], expected: Option<u64>) -> io::Result<()> {
    let metadata = file.metadata()?;
    // A new file takes the old one's place, which the old one's permissions would not prevent.
    let opened = File::options().read(true).write(true).open(file);
    let mut old = opened.map_err(|error| match metadata.permissions().readonly() {
        true => io::Error::other("it is read-only"),
        false => error,
    })?;
    let draft = draft(file, bytes, tempfile::Builder::new())?;
    keep_identity(draft.as_file(), &metadata)?;
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.as_file().sync_all()?;

    if let Some(expected) = expected {
        // Where a file system has no locks, the comparison alone has to do.
        let _ = old.lock();
        let mut now = Vec::new();
        old.read_to_end(&mut now)?;
        // A writer that was waited for has put another file under this name.
        let is_replaced = Handle::from_file(old.try_clone()?)? != Handle::from_path(file)?;
        if is_replaced || fingerprint(&now) != expected {
            return Err(changed());
        }
    }
    // Windows does not replace a file that is open.
    if cfg!(windows) {
        drop(old);
    }
    draft.persist(file)?;
    Ok(())
}

fn changed() -> io::Error {
    io::Error::other("it has changed since it was read. Run the command again")
}

#[cfg(unix)]
fn keep_identity(draft: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    if old.nlink() > 1 {
        return Err(io::Error::other(
            "it has a hard link, whose other name would keep the old text",
        ));
    }
    let new = draft.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    let given = fchown(draft, Some(old.uid()), Some(old.gid()));
    given.map_err(|_| io::Error::other("it would lose its owner or its group"))
}

#[cfg(not(unix))]
fn keep_identity(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// A draft with the permissions of any new file.
fn new_draft(file: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    draft(file, bytes, builder)
}

fn draft(file: &Path, bytes: &[u8], mut builder: tempfile::Builder) -> io::Result<NamedTempFile> {
    let draft = builder
        .prefix(".healthpad-")
        .tempfile_in(file.parent().unwrap_or(file));
    // Only the kind of an error, since its text names the draft, which the user has never seen.
    let mut draft = draft.map_err(|error| error.kind())?;
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}

fn encoded_like(model: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    let utf_16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    match Encoding::for_bom(model) {
        Some((encoding, _)) if encoding == UTF_16LE => utf_16(u16::to_le_bytes),
        Some((encoding, _)) if encoding == UTF_16BE => utf_16(u16::to_be_bytes),
        Some(_) => marked.into(),
        None => text.into(),
    }
}

fn unwritable(error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("This cannot be written: {error}."))
}

fn seen() -> MutexGuard<'static, BTreeMap<PathBuf, u64>> {
    SEEN.lock().expect("no thread panics with the lock")
}

fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
