//! The catalogues in the user's cache, where `--argocd` finds them.
//!
//! Each is `argo-cd-NAME.json`, with a twin that has only its scripts and is quicker to read.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use healthpad_ide::catalog::Catalog;
use healthpad_ide::{Diagnostic, Files, Folder, Release, releases};

use crate::disk::{Disk, fault, write_atomically};

const TWIN: &str = "scripts.json";

pub struct Entry {
    /// Such as `v3.1.9` or `v3.5.0-rc1`.
    pub name: String,
    pub release: Release,
    pub file: PathBuf,
}

/// The scripts of the catalogue that [`find`] picks, and the release that they are of.
pub fn cached(release: Release) -> Result<Option<(Release, Folder)>, Diagnostic> {
    let Some(Entry { release, file, .. }) = find(release) else {
        return Ok(None);
    };
    let twin = file.with_extension(TWIN);
    let age = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
    // The whole may have been put there by hand.
    let quick = (age(&twin) >= age(&file)).then(|| super::open(&twin).ok());
    let scripts = quick.flatten().map_or_else(|| super::open(&file), Ok);
    let scripts = scripts.map_err(|error| error.with_hint(how_to_get(release)))?;
    Ok(Some((release, scripts.files)))
}

/// A sentence with the command that puts a release into the cache.
pub fn how_to_get(release: Release) -> String {
    format!("Run `healthpad catalog {release}` to download the bundled checks of that release.")
}

/// That very patch, or else the newest of its series.
pub fn find(release: Release) -> Option<Entry> {
    let series = entries().filter(|entry| entry.release.series() == release.series());
    series.max_by_key(|entry| (entry.release == release, entry.rank()))
}

/// Of those that `--argocd` can name.
pub fn newest() -> Option<Entry> {
    let supported = entries().filter(|entry| releases::SUPPORTED.contains(&entry.release.series()));
    supported.max_by_key(Entry::rank)
}

/// Returns its file. Whatever fails, each file of the cache stays whole.
pub fn store(catalog: &Catalog) -> Result<PathBuf, Diagnostic> {
    let elsewhere = "Give --output a file to write it to.";
    let Some(release) = Release::find(&catalog.name) else {
        let message = format!(
            "`{}` is no release, so --argocd could not find it in the cache.",
            catalog.name
        );
        return Err(Diagnostic::new(message).with_hint(elsewhere));
    };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-+".contains(c);
    let name = match catalog.name.trim_start_matches(['v', 'V']) {
        version if version.chars().all(is_plain) => format!("v{version}"),
        _ => format!("v{release}"),
    };
    let homeless = || Diagnostic::new("There is no home folder for a cache.").with_hint(elsewhere);
    let folder = folder().ok_or_else(homeless)?;
    fs::create_dir_all(&folder).map_err(|error| {
        fault(&folder, format!("The cache cannot be made: {error}.")).with_hint(elsewhere)
    })?;
    let file = folder.join(format!("argo-cd-{name}.json"));
    let twin = Catalog {
        files: catalog.scripts().files,
        ..catalog.clone()
    };
    write_atomically(&file, catalog.to_text()?.as_bytes())?;
    write_atomically(&file.with_extension(TWIN), twin.to_text()?.as_bytes())?;
    Ok(file)
}

impl Entry {
    /// A candidate comes before its release.
    fn rank(&self) -> (Release, bool, String) {
        (self.release, !self.name.contains('-'), self.name.clone())
    }
}

fn entries() -> impl Iterator<Item = Entry> {
    folder().into_iter().flat_map(|folder| {
        let files = Disk.list(&folder).into_iter();
        files
            .filter(|file| !file.ends_with(TWIN))
            .filter_map(move |file| {
                let name = file.strip_prefix("argo-cd-")?.strip_suffix(".json")?;
                Some(Entry {
                    name: name.into(),
                    release: Release::find(name)?,
                    file: folder.join(&file),
                })
            })
    })
}

fn folder() -> Option<PathBuf> {
    let cache = etcetera::choose_base_strategy().ok()?.cache_dir();
    Some(cache.join("healthpad").join("catalogs"))
}
