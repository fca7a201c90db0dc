//! `--output`: the distinct steps as cases in a check's folder.

use std::path::Path;

use healthpad_ide::{Diagnostic, Files, Ide, MAX_TEXT_BYTES, Setup, TextFile, Workspace};

use crate::disk::{Disk, create_all, fault, read_file, rewrite};

/// Adds to the cases that are there, and says what it did.
pub fn write(folder: &Path, setup: &Setup, recording: &TextFile) -> Result<String, Diagnostic> {
    if recording.text().len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        let message = format!("No cases are made of a recording of over {limit} MiB.");
        return Err(recording.error(None, message));
    }
    let suite = setup.system.suite_file;
    let fixtures = Disk.list(&folder.join("testdata")).into_iter();
    let fixtures = fixtures.map(|name| format!("testdata/{name}"));
    let mut before = Workspace::default();
    for name in fixtures
        .filter(|name| Workspace::is_resource(name))
        .chain([suite.into()])
    {
        if folder.join(&name).is_file() {
            before.set_file(&name, read_file(&folder.join(&name))?.text());
        }
    }
    let added = Ide::whole().cases_from_steps(&before, setup, recording);
    let (mut after, done) = added.map_err(|cause| fault(folder, cause))?;
    if let Some((name, check)) = setup.system.check_file().zip(setup.check.as_ref())
        && !folder.join(name).exists()
    {
        after.set_file(name, check.text());
    }
    let new = after
        .files
        .iter()
        .filter(|(name, _)| !before.files.contains_key(*name));
    let new: Vec<_> = new
        .map(|(name, bytes)| (folder.join(name), bytes.to_vec()))
        .collect();
    create_all(&new)?;
    if before.files.contains_key(suite) && before.file(suite) != after.file(suite) {
        rewrite(&folder.join(suite), &after.text(suite))?;
    }
    Ok(format!("{}: {done}", folder.display()))
}
