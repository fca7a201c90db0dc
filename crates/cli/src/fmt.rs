//! `healthpad fmt`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use healthpad_format::format as stylua;
use healthpad_ide::format::{Formatted, format, format_found};
use healthpad_ide::lint::{looks_like_check, may_hold_check};
use healthpad_ide::prose::counted;
use healthpad_ide::{Diagnostic, Files, TextFile};

use crate::Exit;
use crate::disk::{Disk, at, decode, fault, is_hidden, read_bytes, read_input, rewrite, walk};
use crate::render::{self, block, harmless, placed};
use crate::terminal::{Terminal, complain};

pub const EXAMPLES: &str = "Examples:
  healthpad fmt health.lua values.yaml
  healthpad fmt . --check

Exit codes:
  0  formatted
  1  with --check, a script is not formatted
  2  bad usage, input that cannot be read, or a script that does not parse";

const STDIN: &str = "<stdin>";
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub struct Args {
    /// Scripts, configurations, folders to search for them, or - to print standard input formatted
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing, and list the scripts that are not formatted
    #[arg(long)]
    check: bool,
}

struct Run<'a> {
    checks_only: bool,
    terminal: &'a mut Terminal,
    scripts: usize,
    changed: usize,
    errors: usize,
    notes: usize,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Exit {
    let mut run = Run {
        checks_only: args.check,
        terminal,
        scripts: 0,
        changed: 0,
        errors: 0,
        notes: 0,
    };
    let is_piped = |path: &PathBuf| path.as_os_str() == "-";
    for path in &args.paths {
        let done = match path {
            _ if is_piped(path) && args.paths.len() > 1 => {
                Err(fault(STDIN, "Standard input goes with no other path."))
            }
            _ if is_piped(path) => run.standard_input(),
            _ if path.is_dir() => run.folder(path),
            _ => run.file(path),
        };
        done.unwrap_or_else(|error| run.refuse(&error));
    }
    if args.check || !args.paths.iter().all(is_piped) {
        run.summarise();
    }
    match run.errors {
        0 => Exit::failure_if(args.check && run.changed > 0),
        _ => Exit::BadInput,
    }
}

impl Run<'_> {
    fn standard_input(&mut self) -> Result<(), Diagnostic> {
        let bytes = read_bytes(io::stdin()).map_err(at(STDIN))?;
        let file = TextFile::new(STDIN, decode(&bytes).map_err(at(STDIN))?);
        let formatted = format(&file, stylua)?;
        self.record(&file, &formatted);
        if self.checks_only {
            return Ok(());
        }
        let mark = Some(BYTE_ORDER_MARK).filter(|mark| bytes.starts_with(mark.as_bytes()));
        let mut output = io::stdout();
        let written = write!(output, "{}{}", mark.unwrap_or_default(), formatted.text);
        match written.and_then(|()| output.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::new(
                format!("The output cannot be written: {error}."),
            )),
            _ => Ok(()),
        }
    }

    fn file(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let file = read_input(path)?;
        if !self.checks_only && !path.is_file() {
            let message = "This cannot be written back to. Give it as `-`, on standard input.";
            return Err(fault(path, message));
        }
        self.write(path, &file, &format(&file, stylua)?)
    }

    /// A folder without any script is an error, never a pass.
    fn folder(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let before = self.scripts + self.errors + self.notes;
        for entry in walk(folder, is_hidden) {
            let done = entry.and_then(|entry| self.found(entry.path()));
            done.unwrap_or_else(|error| self.refuse(&error));
        }
        match self.scripts + self.errors + self.notes == before {
            true => Err(fault(folder, "There is no script here or below.")),
            false => Ok(()),
        }
    }

    fn found(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if !may_hold_check(&path.to_string_lossy()) || !path.is_file() {
            return Ok(());
        }
        let file = match Disk.open(path) {
            Ok(file) => file,
            // Another program's file need not be UTF-8.
            Err(error) => {
                let bytes = std::fs::read(path).map_err(|_| error.clone())?;
                let file = TextFile::new(&error.file, String::from_utf8_lossy(&bytes));
                return (!looks_like_check(&file)).then_some(()).ok_or(error);
            }
        };
        format_found(&file, stylua).map_or(Ok(()), |it| self.write(path, &file, &it))
    }

    fn write(&mut self, path: &Path, file: &TextFile, new: &Formatted) -> Result<(), Diagnostic> {
        if !self.checks_only && new.text != file.text() {
            rewrite(path, &new.text)?;
        }
        self.record(file, new);
        Ok(())
    }

    fn record(&mut self, file: &TextFile, formatted: &Formatted) {
        for cause in &formatted.left_out {
            if cause.is_template || !cause.is_error() {
                complain(block("note: ", &placed(cause)).trim());
                self.notes += 1;
            } else {
                complain(&render::diagnostic(cause, file.text()));
                self.errors += 1;
            }
        }
        for line in formatted.changed.iter().filter(|_| self.checks_only) {
            let place = harmless(&format!("{}:{line}", file.name()));
            self.terminal.print(&format!("{place}: not formatted"));
        }
        self.scripts += formatted.scripts;
        self.changed += formatted.changed.len();
    }

    fn refuse(&mut self, error: &Diagnostic) {
        self.terminal.refuse(error);
        self.errors += 1;
    }

    fn summarise(&mut self) {
        let (changed, all) = (self.changed, counted(self.scripts, "script"));
        let mut text = match (self.scripts, changed) {
            (0, _) if self.errors > 0 => return,
            (0, _) => "There is no script to format.".into(),
            (_, 0) => format!("Nothing to change in {all}."),
            _ if self.checks_only => format!("`healthpad fmt` would change {changed} of {all}."),
            _ => format!("Formatted {changed} of {all}."),
        };
        for (count, noun) in [(self.errors, "error"), (self.notes, "note")] {
            if count > 0 {
                text += &format!(" See {} on what was left out.", counted(count, noun));
            }
        }
        self.terminal.print(&text);
    }
}
