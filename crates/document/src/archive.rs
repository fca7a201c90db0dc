//! Zip files, in and out.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{Folder, FolderError, MAX_FILES, Workspace};

impl Folder {
    /// Unpacks no more than the limits allow, whatever sizes the zip claims.
    pub fn from_zip(zip: &[u8]) -> Result<Folder, FolderError> {
        let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|_| FolderError::NotAZip)?;
        let names = archive.file_names().map(|name| {
            // Windows PowerShell writes backslashes, and some tools start with `./`.
            let name = name.map_err(|_| FolderError::NotAZip)?.replace('\\', "/");
            Ok(name.trim_start_matches("./").to_owned())
        });
        let mut names: Vec<_> = (0..).zip(names.collect::<Result<Vec<_>, _>>()?).collect();
        names.retain(|(_, name)| {
            !(name.is_empty() || name.ends_with('/') || Folder::is_clutter(name))
        });
        if names.len() > MAX_FILES {
            return Err(FolderError::TooManyFiles);
        }

        let mut folder = Folder::default();
        // Counts damaged entries too, which would otherwise cost time without a bound.
        let mut room = folder.room();
        for (index, name) in names {
            let mut bytes = Vec::new();
            let unpacked = unpack(&mut archive, index, room + 1, &mut bytes);
            room = room.checked_sub(bytes.len()).ok_or(FolderError::TooLarge)?;
            match unpacked {
                Ok(()) => folder.add(&name, &bytes)?,
                Err(reason) => folder.leave_out(&name, reason),
            }
        }
        Ok(folder)
    }
}

fn unpack(
    archive: &mut ZipArchive<Cursor<&[u8]>>,
    index: usize,
    most: usize,
    bytes: &mut Vec<u8>,
) -> Result<(), &'static str> {
    let entry = archive
        .by_index(index)
        .map_err(|_| "it is encrypted, or packed in an unusual way")?;
    if entry.is_symlink() {
        return Err("it is a symbolic link");
    }
    match entry.take(most as u64).read_to_end(bytes) {
        Ok(_) => Ok(()),
        Err(_) => Err("it is damaged"),
    }
}

impl Workspace {
    /// The files that are for committing, below [`Workspace::folder`]. Equal files give equal zips.
    pub fn to_zip(&self) -> Result<Vec<u8>, String> {
        self.write_zip()
            .map_err(|error| format!("The zip cannot be written: {error}."))
    }

    fn write_zip(&self) -> ZipResult<Vec<u8>> {
        let folder = self.folder();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.files {
            if !name.starts_with(Workspace::PRIVATE) {
                zip.start_file(format!("{folder}/{name}"), SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}
