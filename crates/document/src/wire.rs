//! The parts of a workspace on their way to or from a worker, in a format that names no fields.

/// Each file as one run of bytes, which is far quicker than a list of numbers.
pub mod files {
    use std::collections::BTreeMap;
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};
    use serde_bytes::{ByteBuf, Bytes};

    type Files = BTreeMap<String, Arc<[u8]>>;

    pub fn serialize<S: Serializer>(files: &Files, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(files.iter().map(|(name, bytes)| (name, Bytes::new(bytes))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Files, D::Error> {
        let mut files = Files::new();
        for (name, bytes) in Vec::<(String, ByteBuf)>::deserialize(deserializer)? {
            files.insert(name, bytes.into_vec().into());
        }
        Ok(files)
    }
}

/// Settings leave out their defaults and keep unknown keys, so they travel as the JSON of a link.
pub mod settings {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};

    use crate::Settings;

    pub fn serialize<S: Serializer>(settings: &Settings, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(settings).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Settings, D::Error> {
        let json = String::deserialize(deserializer)?;
        serde_json::from_slice(json.as_bytes()).map_err(de::Error::custom)
    }
}
