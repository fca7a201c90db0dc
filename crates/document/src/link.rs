//! A workspace as the fragment of a URL: `v1.<length>.<data>`. See `docs/sharing.md`.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::{Settings, Workspace};

const VERSION: usize = 1;

/// The most that a link may unpack to, names and settings included.
pub const MAX_UNPACKED_BYTES: usize = 32 << 20;
/// The most files that a link may hold.
pub const MAX_FILES: usize = 20_000;

/// Past this size no link is short enough to chat, and packing quickly matters more.
const QUICK_PACKING_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("This is not a healthpad link.")]
    NotALink,
    #[error(
        "This link is cut short, as chat tools do to long links. Copy all of it, or ask for it again."
    )]
    CutShort,
    #[error("This link was changed on its way here and cannot be read. Ask for it again.")]
    Damaged,
    #[error(
        "This link is from a newer healthpad: it has format version {0}, and this one reads up to version {VERSION}."
    )]
    NewerVersion(usize),
    #[error("The workspace is over the unpacked size limit of {} MiB.", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
    #[error("The workspace is over the file count limit of {MAX_FILES} files.")]
    TooManyFiles,
    #[error("The file name {0:?} is not a plain relative path.")]
    BadName(String),
}

/// The first line of the unpacked data. The files' bytes follow it, in this order.
#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(default)]
    settings: Settings,
    files: Vec<(String, usize)>,
}

impl Workspace {
    /// The text that goes after `#` in a link.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let packed = pack(self)?;
        let quick = packed.len() > QUICK_PACKING_BYTES;
        let data = BASE64.encode(compress_to_vec_zlib(&packed, if quick { 1 } else { 9 }));
        Ok(format!("v{VERSION}.{}.{data}", data.len()))
    }

    /// Reads the text after `#` in a link. Punctuation that a sentence left on its end is ignored.
    pub fn from_fragment(fragment: &str) -> Result<Workspace, LinkError> {
        let rest = fragment.strip_prefix('v').ok_or(LinkError::NotALink)?;
        let (version, rest) = leading_number(rest, LinkError::NotALink)?;
        if version > VERSION {
            return Err(LinkError::NewerVersion(version));
        }
        let (length, rest) = leading_number(rest, LinkError::Damaged)?;
        let data = rest.as_bytes().get(..length).ok_or(LinkError::CutShort)?;
        let compressed = BASE64.decode(data).map_err(|_| LinkError::Damaged)?;
        match decompress_to_vec_zlib_with_limit(&compressed, MAX_UNPACKED_BYTES) {
            Ok(packed) => unpack(&packed),
            Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(LinkError::TooLarge),
            Err(_) => Err(LinkError::Damaged),
        }
    }

    /// Reads a workspace file, which holds a link. None for any other text.
    pub fn from_file(text: &str) -> Option<Result<Workspace, LinkError>> {
        let (site, fragment) = text.trim().split_once('#')?;
        let is_address = site.contains("://") && !site.contains([' ', '\n']);
        let read = is_address.then(|| Workspace::from_fragment(fragment));
        read.filter(|read| !matches!(read, Err(LinkError::NotALink)))
    }
}

/// Splits `12.rest`. Digits that run to the end of the text mean that the rest was cut off.
fn leading_number(text: &str, otherwise: LinkError) -> Result<(usize, &str), LinkError> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(LinkError::CutShort);
    }
    text.split_once('.')
        .and_then(|(number, rest)| Some((number.parse().ok()?, rest)))
        .ok_or(otherwise)
}

fn pack(workspace: &Workspace) -> Result<Vec<u8>, LinkError> {
    let files = workspace.files.iter();
    let header = Header {
        settings: workspace.settings.clone(),
        files: files
            .map(|(name, bytes)| (name.clone(), bytes.len()))
            .collect(),
    };
    check_files(&header)?;
    let mut packed = serde_json::to_vec(&header).expect("a header has only string keys");
    packed.push(b'\n');
    let content: usize = header.files.iter().map(|(_, length)| length).sum();
    if packed.len() + content > MAX_UNPACKED_BYTES {
        return Err(LinkError::TooLarge);
    }
    for bytes in workspace.files.values() {
        packed.extend_from_slice(bytes);
    }
    Ok(packed)
}

fn unpack(packed: &[u8]) -> Result<Workspace, LinkError> {
    let mut parts = packed.splitn(2, |byte| *byte == b'\n');
    let (Some(header), Some(mut rest)) = (parts.next(), parts.next()) else {
        return Err(LinkError::Damaged);
    };
    let header: Header = serde_json::from_slice(header).map_err(|_| LinkError::Damaged)?;
    check_files(&header)?;
    let mut workspace = Workspace {
        settings: header.settings,
        ..Workspace::default()
    };
    for (name, length) in header.files {
        let bytes = rest.split_off(..length).ok_or(LinkError::Damaged)?;
        if workspace.files.insert(name, bytes.into()).is_some() {
            return Err(LinkError::Damaged);
        }
    }
    if !rest.is_empty() {
        return Err(LinkError::Damaged);
    }
    Ok(workspace)
}

fn check_files(header: &Header) -> Result<(), LinkError> {
    if header.files.len() > MAX_FILES {
        return Err(LinkError::TooManyFiles);
    }
    match header.files.iter().find(|(name, _)| !is_plain_path(name)) {
        Some((name, _)) => Err(LinkError::BadName(name.clone())),
        None => Ok(()),
    }
}

/// Whether the name stays inside any folder that it is joined to, on Windows too.
pub fn is_plain_path(name: &str) -> bool {
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    !has_drive
        && !name.contains(['\\', '\0'])
        && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
