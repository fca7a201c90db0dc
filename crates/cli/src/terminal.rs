//! Standard output and standard error, coloured where that is wanted.

use std::io::{self, Write};

use healthpad_ide::{Diagnostic, Release};
use serde_json::{Value, json};

use crate::disk::source_of;
use crate::{Exit, github, json, progress, render};

pub struct Terminal {
    pub is_json: bool,
    /// The one that was asked for, which each line of JSON then names.
    pub release: Option<Release>,
    /// Why standard output takes no more. The work goes on, so that the exit code stays true.
    failure: Option<io::Error>,
}

impl Terminal {
    pub fn new(is_json: bool) -> Terminal {
        Terminal {
            is_json,
            release: None,
            failure: None,
        }
    }

    /// Prints a result in the form that was asked for.
    pub fn show(
        &mut self,
        for_programs: impl FnOnce() -> Value,
        for_people: impl FnOnce() -> String,
    ) {
        match self.is_json {
            true => self.print_json(&for_programs()),
            false => self.print(for_people().trim_end()),
        }
    }

    /// Prints a line for people. Users' text in it must have been through [`render`].
    pub fn print(&mut self, line: &str) {
        self.write(anstream::stdout(), &github::defused(line));
    }

    /// Prints what [`github::annotation`] made.
    pub fn annotate(&mut self, annotation: &str) {
        self.write(io::stdout(), annotation);
    }

    pub fn print_json(&mut self, value: &Value) {
        let release = self.release.filter(|_| value.is_object());
        let named = release
            .map(|it| json::merge([value.clone(), json!({ "release": it.series().to_string() })]));
        self.write(io::stdout(), &json::line(named.as_ref().unwrap_or(value)));
    }

    /// Reports input that cannot be read, to people on standard error.
    pub fn refuse(&mut self, error: &Diagnostic) -> Exit {
        match self.is_json {
            true => self.print_json(&json::input_error(error)),
            false => complain(&render::diagnostic(error, source_of(error).text())),
        }
        Exit::BadInput
    }

    /// Goes on after what cannot be read, and ends as the worst of the results.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = Result<T, Diagnostic>>,
        mut show: impl FnMut(T, &mut Terminal) -> Result<Exit, Diagnostic>,
    ) -> Exit {
        let exits = items.into_iter().map(|item| {
            let shown = item.and_then(|item| show(item, self));
            shown.unwrap_or_else(|error| self.refuse(&error))
        });
        exits.fold(Exit::Success, Exit::max)
    }

    /// Whether standard output still takes what is printed.
    pub fn is_heard(&self) -> bool {
        self.failure.is_none()
    }

    /// A reader that stopped listening, as `head` does, is no fault. A full disk is.
    pub fn finish(self) -> Exit {
        match self.failure {
            None => Exit::Success,
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Exit::Success,
            Some(error) => {
                complain(&format!("error: The output cannot be written: {error}."));
                Exit::BadInput
            }
        }
    }

    fn write(&mut self, mut stream: impl Write, line: &str) {
        if self.failure.is_none() {
            self.failure = progress::aside(|| writeln!(stream, "{line}")).err();
        }
    }
}

/// Prints to standard error. Users' text in it must have been through [`render`].
pub fn complain(message: &str) {
    // If standard error is closed too, there is nowhere left to say so.
    let _ = progress::aside(|| writeln!(anstream::stderr(), "{}", github::defused(message)));
}
