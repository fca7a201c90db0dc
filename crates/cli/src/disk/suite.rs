//! A check's folder, for the commands that add cases to it.

use std::path::{Path, PathBuf};

use healthpad_ide::{Diagnostic, Files, SystemInfo, Workspace};

use super::{Disk, create_all, read_file, rewrite};

/// The check, the suite and the fixtures, as far as they are there.
pub fn read_suite(folder: &Path, system: &SystemInfo) -> Result<Workspace, Diagnostic> {
    let mut workspace = Workspace::default();
    let read = |workspace: &mut Workspace, name: &str| {
        if folder.join(name).is_file() {
            workspace.set_file(name, read_file(&folder.join(name))?.text());
        }
        Ok::<_, Diagnostic>(())
    };
    for name in system.check_file().into_iter().chain([system.suite_file]) {
        read(&mut workspace, name)?;
    }
    let fixtures = Disk.list(&folder.join("testdata")).into_iter();
    let fixtures = fixtures.map(|name| format!("testdata/{name}"));
    let fixtures = fixtures.filter(|name| Workspace::is_resource(name));
    for name in fixtures.chain(workspace.fixtures_of(system)) {
        read(&mut workspace, &name)?;
    }
    Ok(workspace)
}

/// Makes the new files and rewrites the suite, and gives the paths of those.
pub fn write_suite(
    folder: &Path,
    system: &SystemInfo,
    before: &Workspace,
    after: &Workspace,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let new = after
        .files
        .iter()
        .filter(|(name, _)| !before.files.contains_key(*name));
    let new: Vec<_> = new
        .map(|(name, bytes)| (folder.join(name), bytes.to_vec()))
        .collect();
    create_all(&new)?;
    let (suite, mut written) = (
        system.suite_file,
        Vec::from_iter(new.into_iter().map(|it| it.0)),
    );
    if before.files.contains_key(suite) && before.file(suite) != after.file(suite) {
        rewrite(&folder.join(suite), &after.text(suite))?;
        written.push(folder.join(suite));
    }
    Ok(written)
}
