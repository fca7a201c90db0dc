//! What a replay prints: for people a line as each step arrives, and for programs one for each object.

use std::collections::HashMap;
use std::io::{self, Write};

use healthpad_ide::prose::counted;
use healthpad_ide::replay::{Conclusion, Finding, Step};
use healthpad_ide::table::Health;
use healthpad_ide::{Diagnostic, Identity, Outcome};
use serde_json::{Value, json};

use super::spool::{List, Spool};
use crate::disk::fault;
use crate::inputs::MOST_DIAGNOSTICS;
use crate::render::{self, BAD, FAINT, block, bold, harmless, paint};
use crate::search::headline;
use crate::terminal::{Terminal, complain};
use crate::{Exit, json};

const DUMP: &str = "No object comes twice, so this is a dump and not a recording.";
const HOW_TO_RECORD: &str = "Record with `kubectl get KIND NAME --watch -o yaml`.";

pub struct Output<'a> {
    pub terminal: &'a mut Terminal,
    pub file: String,
    /// The object whose name was printed last.
    heading: Option<usize>,
    /// For people, a file's lines wait for its end, so that each finding can stand under its step.
    held: Option<Held>,
    spool: Spool,
    /// For programs, each object's steps and findings.
    lists: Vec<[List; 2]>,
    /// For programs, the first broken steps. They follow the objects.
    broken: Vec<Diagnostic>,
    steps: usize,
    verdicts: usize,
    findings: usize,
    has_broken: bool,
    left_out: usize,
}

#[derive(Default)]
struct Held {
    /// Each step's lines, in the order of the file.
    texts: Vec<String>,
    /// By a step's object and number.
    positions: HashMap<(usize, usize), usize>,
}

impl<'a> Output<'a> {
    pub fn new(file: &str, is_live: bool, terminal: &'a mut Terminal) -> Output<'a> {
        Output {
            terminal,
            file: file.into(),
            heading: None,
            held: (!is_live).then(Held::default),
            spool: Spool::new(),
            lists: Vec::new(),
            broken: Vec::new(),
            steps: 0,
            verdicts: 0,
            findings: 0,
            has_broken: false,
            left_out: 0,
        }
    }

    pub fn has_steps(&self) -> bool {
        self.steps > 0
    }

    pub fn step(&mut self, step: &Step, is_printed: bool) -> Result<(), Diagnostic> {
        self.steps += 1;
        self.verdicts += usize::from(step.report.outcome.status().is_some());
        self.findings += step.findings.len();
        if !self.terminal.is_json {
            if !is_printed {
                self.print(step);
            }
            return Ok(());
        }
        if step.object == self.lists.len() {
            self.lists.push(Default::default());
        }
        let [steps, findings] = &mut self.lists[step.object];
        self.spool
            .push(steps, &for_programs(step))
            .map_err(unkept)?;
        let mut found = step.findings.iter().map(finding_for_programs);
        found.try_for_each(|it| self.spool.push(findings, &it).map_err(unkept))
    }

    pub fn print(&mut self, step: &Step) {
        let heading = self.head(step.object, &step.subject);
        let outcome = &step.report.outcome;
        let status = match outcome.status().zip(outcome.word()) {
            Some((status, word)) => render::status_as(status, word),
            None => paint(FAINT, &format!("· {}", Health::of(&step.report).label())),
        };
        let gap = " ".repeat(13_usize.saturating_sub(render::plain(&status).chars().count()));
        let message = harmless(&render::first_line(outcome.message()));
        let deleted = if step.is_deleted { " (deleted)" } else { "" };
        let line = format!("{:>4}  {status}{gap}  {message}{deleted}", step.number);
        let text = heading + line.trim_end();
        match &mut self.held {
            Some(held) => {
                (held.positions).insert((step.object, step.number), held.texts.len());
                held.texts.push(text);
            }
            None => self.terminal.print(&text),
        }
        for finding in &step.findings {
            self.print_finding(step.object, &step.subject, finding);
        }
    }

    pub fn note(&mut self, note: &str) {
        match self.terminal.is_json {
            true => complain(block("note: ", note).trim()),
            false => self.terminal.print(block("note: ", note).trim_end()),
        }
    }

    pub fn leave_out(&mut self, cause: Diagnostic) {
        let cause = cause.in_file(&self.file);
        self.left_out += 1;
        self.has_broken |= cause.is_error();
        match self.terminal.is_json && cause.is_error() && self.broken.len() < MOST_DIAGNOSTICS {
            true => self.broken.push(cause),
            false => complain(&render::diagnostic(&cause, "")),
        }
    }

    /// `end` is None if nothing has arrived.
    pub fn finish(&mut self, end: Option<Conclusion>) -> Result<Exit, Diagnostic> {
        let (objects, notes) = end.map_or_else(Default::default, |end| (end.objects, end.notes));
        for (object, (subject, last)) in objects.iter().enumerate() {
            self.findings += usize::from(last.is_some());
            if self.terminal.is_json {
                self.write_object(object, subject, last.as_ref())?;
            } else if let Some(finding) = last {
                self.print_finding(object, subject, finding);
            }
        }
        for text in self.held.take().unwrap_or_default().texts {
            self.terminal.print(&text);
        }
        for cause in std::mem::take(&mut self.broken) {
            self.terminal.refuse(&cause);
        }
        match objects.len() {
            0 if self.has_broken => return Ok(Exit::BadInput),
            0 => {
                return Err(
                    fault(&self.file, "There is no step to replay.").with_hint(HOW_TO_RECORD)
                );
            }
            count @ 2.. if count == self.steps => {
                return Err(fault(&self.file, DUMP).with_hint("`healthpad eval` judges a dump."));
            }
            _ => {}
        }
        if !self.terminal.is_json {
            let summary = self.summary();
            self.terminal.print(&format!("\n{summary}"));
        }
        notes.iter().for_each(|note| self.note(note));
        if self.steps == 1 {
            self.note(&format!("One step is no rollout. {HOW_TO_RECORD}"));
        }
        Ok(match self.has_broken || self.verdicts == 0 {
            true => Exit::BadInput,
            false => Exit::failure_if(self.findings > 0),
        })
    }

    fn summary(&self) -> String {
        let is_whole = self.verdicts == self.steps && !self.has_broken;
        let headline = headline(self.findings, "finding", is_whole);
        let left_out = match self.left_out {
            0 => String::new(),
            count => format!(", with {count} left out"),
        };
        format!("{headline} {}{left_out}", counted(self.steps, "step"))
    }

    /// The line that names an object, unless the last line was about it too.
    fn head(&mut self, object: usize, subject: &Identity) -> String {
        match self.heading.replace(object) == Some(object) {
            true => String::new(),
            false => bold(&subject.to_string()) + "\n",
        }
    }

    fn print_finding(&mut self, object: usize, subject: &Identity, finding: &Finding) {
        let (kind, step) = (paint(BAD, finding.kind.name()), finding.step);
        let line = format!(
            "      {kind} at step {step}: {}",
            harmless(&finding.message)
        );
        match &mut self.held {
            Some(held) => held.texts[held.positions[&(object, step)]].extend(["\n", &line]),
            None => {
                let heading = self.head(object, subject);
                self.terminal.print(&(heading + &line));
            }
        }
    }

    fn write_object(
        &mut self,
        object: usize,
        subject: &Identity,
        last: Option<&Finding>,
    ) -> Result<(), Diagnostic> {
        let ([steps, findings], spool) = (&mut self.lists[object], &mut self.spool);
        if let Some(finding) = last {
            spool
                .push(findings, &finding_for_programs(finding))
                .map_err(unkept)?;
        }
        let mut write = |to: &mut io::StdoutLock| {
            to.write_all(br#"{"steps":"#)?;
            spool.write(steps, to)?;
            to.write_all(br#","findings":"#)?;
            spool.write(findings, to)?;
            writeln!(to, r#","subject":{}}}"#, json::line(&json!(subject)))
        };
        match write(&mut io::stdout().lock()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unkept(error)),
            _ => Ok(()),
        }
    }
}

fn for_programs(step: &Step) -> Value {
    let outcome = &step.report.outcome;
    let more = match outcome {
        Outcome::Verdict(_) => step
            .report
            .errors()
            .next()
            .map(|it| json!({ "error": it.message })),
        Outcome::ScriptError(error) => Some(json!({ "error": error.text })),
        Outcome::NoCheck(_) | Outcome::Refused(_) => Some(json!({ "none": true })),
    };
    let own = json!({
        "status": outcome.word(),
        "message": outcome.message(),
        "health": outcome.status(),
        "line": step.line,
    });
    json::merge([own, more.into()])
}

fn finding_for_programs(finding: &Finding) -> Value {
    json!({ "kind": finding.kind.name(), "step": finding.step, "message": finding.message })
}

fn unkept(error: io::Error) -> Diagnostic {
    Diagnostic::new(format!("The output cannot be written: {error}."))
}
