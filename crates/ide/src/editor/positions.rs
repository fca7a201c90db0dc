//! Editors count lines and UTF-16 units from 0, where the core counts bytes.

use healthpad_manifest::TextFile;

pub struct Positions {
    file: TextFile,
    /// Where each line starts. One ends in LF, CRLF or a lone CR.
    starts: Vec<usize>,
}

impl Positions {
    pub fn of(file: &TextFile) -> Positions {
        let bytes = file.text().as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        let ends = (0..bytes.len()).filter(ends_line);
        Positions {
            starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect(),
            file: file.clone(),
        }
    }

    /// The line and the column of a byte.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let text = self.file.text();
        let offset = text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = text[self.starts[line]..offset].trim_end_matches('\r');
        (line as u32, before.encode_utf16().count() as u32)
    }

    /// A place past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, line: u32, column: u32) -> usize {
        let text = self.file.text();
        let Some(&start) = self.starts.get(line as usize) else {
            return text.len();
        };
        let mut units = 0;
        let before = text[start..].chars().take_while(|c| {
            units += c.len_utf16();
            units <= column as usize && !matches!(c, '\r' | '\n')
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}
