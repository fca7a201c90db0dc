//! What the commands that judge single resources have to say of second opinions and recordings.

use std::collections::HashSet;

use healthpad_ide::replay::Kind;
use healthpad_ide::what_if::Likelihood;
use healthpad_ide::{Ide, Judged, Status, TextFile};
use serde_json::{Value, json};

use crate::inputs::MOST_DIAGNOSTICS;
use crate::render::block;
use crate::terminal::Terminal;

pub fn opinion_for_people(opinion: Option<&String>) -> String {
    block("second opinion: ", opinion.map_or("", String::as_str))
}

pub fn opinion_for_programs(opinion: Option<&String>) -> Value {
    opinion.map(|it| json!({ "secondOpinion": it })).into()
}

/// With the keys of what-if's own findings.
pub fn opinion_as_finding(opinion: &String) -> Value {
    json!({
        "kind": Kind::SecondOpinion.name(),
        "change": "the resource is as given",
        "status": Status::Healthy,
        "message": null,
        "file": null,
        "line": null,
        "error": null,
        "likelihood": Likelihood::Given,
        "summary": opinion,
        "also": [],
        "hint": "Wait for what kstatus waits for, unless that is normal for this kind.",
        "resource": null,
    })
}

/// What follows the last verdict.
#[derive(Default)]
pub struct Remarks {
    subjects: HashSet<String>,
    /// Those in which a name has come again.
    suspects: Vec<TextFile>,
    /// Those that a table has no room for.
    opinions: Vec<String>,
}

impl Remarks {
    pub fn hear(&mut self, judged: &Judged, is_table: bool) {
        let Some(subject) = &judged.report.subject else {
            return;
        };
        let opinion = judged.second_opinion.as_ref().filter(|_| is_table);
        self.opinions
            .extend(opinion.map(|it| format!("{subject}: {it}")));
        let is_known = |file: &TextFile| file.name() == judged.file.name();
        if !self.subjects.insert(subject.to_string()) && !self.suspects.iter().any(is_known) {
            self.suspects.push(judged.file.clone());
        }
    }

    pub fn print(&self, terminal: &mut Terminal) {
        let listed = self.opinions.iter().take(MOST_DIAGNOSTICS);
        let mut text: String = listed.map(|it| opinion_for_people(Some(it))).collect();
        if let more @ 1.. = self.opinions.len().saturating_sub(MOST_DIAGNOSTICS) {
            text += &block("", &format!("--json has {more} more second opinions."));
        }
        let suspects = self.suspects.iter().filter(|_| !terminal.is_json);
        for file in suspects.filter(|file| Ide::whole().is_recording(file)) {
            let advice =
                "`healthpad replay` shows its steps in order, and where the check goes wrong.";
            text += &block(
                "help: ",
                &format!("{} is a recording. {advice}", file.name()),
            );
        }
        if !text.is_empty() {
            terminal.print(text.trim_end());
        }
    }
}
