//! What the user has said that steps of a recording should be.
//!
//! A step goes by a fingerprint of its content, so its mark outlasts changes to the others.

use healthpad_check::Status;

use crate::Workspace;

/// Each further line is a fingerprint in hexadecimal, a space and a status.
const HEADER: &str = "healthpad marks 1\n";

impl Workspace {
    pub const MARKS: &str = ".healthpad/marks.txt";

    /// Lines that this release cannot read are passed over.
    pub fn marks(&self) -> Vec<(u64, Status)> {
        let mark = |line: &str| {
            let (step, status) = line.split_once(' ')?;
            Some((u64::from_str_radix(step, 16).ok()?, Status::named(status)?))
        };
        self.text(Self::MARKS).lines().filter_map(mark).collect()
    }

    pub fn set_marks(&mut self, marks: &[(u64, Status)]) {
        let mut text = String::from(HEADER);
        for (step, status) in marks {
            text += &format!("{step:x} {}\n", status.as_str());
        }
        match marks {
            [] => drop(self.files.remove(Self::MARKS)),
            _ => self.set_file(Self::MARKS, text),
        }
    }

    /// None takes the mark away.
    pub fn mark_step(&mut self, step: u64, status: Option<Status>) {
        let mut marks = self.marks();
        marks.retain(|(other, _)| *other != step);
        marks.extend(status.map(|status| (step, status)));
        self.set_marks(&marks);
    }
}
