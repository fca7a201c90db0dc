//! A folder as a JSON object from each path to its text.

use std::collections::BTreeMap;

use healthpad_document::Folder;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(folder: &Folder, serializer: S) -> Result<S::Ok, S::Error> {
    let files = folder.below("");
    serializer.collect_map(files.map(|(path, bytes)| (path, String::from_utf8_lossy(bytes))))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Folder, D::Error> {
    let mut folder = Folder::default();
    for (path, text) in BTreeMap::<String, String>::deserialize(deserializer)? {
        folder.add(&path, text.as_bytes()).map_err(Error::custom)?;
    }
    Ok(folder)
}
