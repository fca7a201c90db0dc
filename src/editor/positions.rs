//! Rust counts bytes. CodeMirror counts UTF-16 units, and one for a line end of any kind.

pub struct Positions {
    /// After each character on which the two counts differ: the byte offset and the position.
    steps: Vec<(usize, usize)>,
}

impl Positions {
    pub fn of(text: &str) -> Positions {
        let mut steps = vec![(0, 0)];
        if text.is_ascii() && !text.contains('\r') {
            return Positions { steps };
        }
        let mut position = 0;
        for (at, character) in text.char_indices() {
            let ends_crlf = character == '\n' && text[..at].ends_with('\r');
            position += if ends_crlf { 0 } else { character.len_utf16() };
            if ends_crlf || !character.is_ascii() {
                steps.push((at + character.len_utf8(), position));
            }
        }
        Positions { steps }
    }

    pub fn at(&self, byte: usize) -> usize {
        let (step, position) = self.steps[self.steps.partition_point(|step| step.0 <= byte) - 1];
        position + (byte - step)
    }
}
