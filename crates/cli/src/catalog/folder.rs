//! The checks in an Argo CD checkout, or in any folder of `<group>/<Kind>` folders.

use std::path::{Path, PathBuf};

use healthpad_ide::catalog::{BUNDLED_FOLDER, Catalog};
use healthpad_ide::{Diagnostic, Folder};

use crate::disk::{fault, is_hidden, read_file, unreadable, walk};

/// Where neither is given, the name and the licence are the checkout's.
pub fn pack(
    folder: &Path,
    name: Option<&str>,
    license: Option<&Path>,
) -> Result<Catalog, Diagnostic> {
    let files = read(&checks_in(folder), Catalog::takes)?;
    let checkout = checkout_of(folder)?;
    let beside = |name| Some(checkout.join(name)).filter(|file| file.is_file());
    let license = license.map(Path::to_owned).or_else(|| beside("LICENSE"));
    let license = license
        .iter()
        .chain(&beside("NOTICE"))
        .map(|file| read_file(file).map(|file| file.text().to_owned()))
        .collect::<Result<Vec<_>, _>>()?;
    let own_name = checkout.file_name().unwrap_or_default().to_string_lossy();
    let name = match name {
        Some(name) => name.into(),
        None => version(folder)?.unwrap_or(own_name.into()),
    };
    Ok(Catalog::new(&name, license.join("\n"), files))
}

/// Only a checkout's `VERSION` gives them a name.
pub fn scripts(folder: &Path) -> Result<Catalog, Diagnostic> {
    Ok(Catalog {
        files: read(&checks_in(folder), |name| name.ends_with(".lua"))?,
        name: version(folder).ok().flatten().unwrap_or_default(),
        ..Catalog::default()
    })
}

/// Such as `v3.4.3`.
pub fn version(folder: &Path) -> Result<Option<String>, Diagnostic> {
    let file = Some(checkout_of(folder)?.join("VERSION")).filter(|file| file.is_file());
    let file = file.as_deref().map(read_file).transpose()?;
    Ok(file.map(|file| format!("v{}", file.text().trim().trim_start_matches('v'))))
}

pub fn checks_in(folder: &Path) -> PathBuf {
    let bundled = folder.join(BUNDLED_FOLDER);
    if bundled.is_dir() {
        bundled
    } else {
        folder.to_owned()
    }
}

fn checkout_of(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let checks = checks_in(folder);
    let real = checks.canonicalize();
    let mut real = real.map_err(|error| unreadable(&error).in_file(&checks))?;
    if real.ends_with(BUNDLED_FOLDER) {
        real.pop();
    }
    Ok(real)
}

fn read(root: &Path, takes: fn(&str) -> bool) -> Result<Folder, Diagnostic> {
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
