//! JSON lists that grow side by side, and wait on disk once they are long.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde_json::Value;
use tempfile::SpooledTempFile;

use crate::json;

const CHUNK_BYTES: usize = 16 << 10;
const MOST_BYTES_IN_MEMORY: usize = 256 << 10;

pub struct Spool(SpooledTempFile);

#[derive(Default)]
pub struct List {
    /// The start and the length of each part that is in the spool.
    chunks: Vec<(u64, u64)>,
    rest: String,
}

impl Spool {
    pub fn new() -> Spool {
        Spool(SpooledTempFile::new(MOST_BYTES_IN_MEMORY))
    }

    pub fn push(&mut self, list: &mut List, item: &Value) -> io::Result<()> {
        let is_first = list.chunks.is_empty() && list.rest.is_empty();
        list.rest.extend((!is_first).then_some(','));
        list.rest += &json::line(item);
        if list.rest.len() >= CHUNK_BYTES {
            let start = self.0.seek(SeekFrom::End(0))?;
            self.0.write_all(list.rest.as_bytes())?;
            list.chunks.push((start, list.rest.len() as u64));
            list.rest.clear();
        }
        Ok(())
    }

    pub fn write(&mut self, list: &List, to: &mut impl Write) -> io::Result<()> {
        to.write_all(b"[")?;
        for &(start, length) in &list.chunks {
            self.0.seek(SeekFrom::Start(start))?;
            io::copy(&mut Read::by_ref(&mut self.0).take(length), to)?;
        }
        write!(to, "{}]", list.rest)
    }
}
