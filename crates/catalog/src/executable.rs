//! The catalogue inside an `argocd` executable. The page does without this.

use healthpad_document::Folder;
use healthpad_executable::Refusal;
use healthpad_manifest::Diagnostic;

use crate::Catalog;

pub use healthpad_executable::MAX_EXECUTABLE_BYTES;

/// Refuses what it can by a file's size and its first eight bytes, before the rest is read.
pub fn admit(start: &[u8], size: u64) -> Result<(), Diagnostic> {
    healthpad_executable::admit(start, size).map_err(refused)
}

/// It is named after the executable's release, unless a `name` is given.
pub fn read(file: &[u8], name: Option<&str>) -> Result<Catalog, Diagnostic> {
    let bundled = healthpad_executable::read(file).map_err(refused)?;
    let name = name.or(bundled.version.as_deref()).ok_or_else(|| {
        Diagnostic::new("The executable does not say which release it is.")
            .with_hint("Name it as `argocd version --client` does, such as `--name v3.4.3`.")
    })?;
    let mut files = Folder::default();
    for (path, bytes) in bundled.files.iter().filter(|it| Catalog::takes(it.0)) {
        let added = files.add(path, bytes);
        added.map_err(|error| Diagnostic::new(error.to_string()))?;
    }
    match files.left_out() {
        [] => Ok(Catalog::new(name, healthpad_executable::license(), files)),
        _ => Err(refused(Refusal::Damaged)),
    }
}

fn refused(refusal: Refusal) -> Diagnostic {
    Diagnostic::new(refusal.to_string())
        .with_hint("`healthpad catalog RELEASE` downloads the checks of a release, such as 3.4.")
}
