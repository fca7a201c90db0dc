//! Lets a table see each run that the search makes.

use std::cell::RefCell;

use healthpad_check::notes::Goal;
use healthpad_check::probe::{Conclusion, Probe};
use healthpad_check::search::{Exploration, explore};
use healthpad_check::{Check, Input, Options, Report};
use healthpad_manifest::{Diagnostic, Path, Resource};
use serde_json::Value;

type Visitor<'a> = &'a mut dyn FnMut(&Value, &Conclusion);

struct Watched<'a, 'v> {
    check: &'a dyn Check,
    see: RefCell<Visitor<'v>>,
}

pub fn explore_seeing(check: &dyn Check, inputs: &[Input], now: i64, see: Visitor) -> Exploration {
    let see = RefCell::new(see);
    explore(&Watched { check, see }, inputs, now)
}

impl Check for Watched<'_, '_> {
    fn run(&self, subjects: &[Resource], options: Options) -> Report {
        self.check.run(subjects, options)
    }

    fn probe(&self, subjects: &[Resource], now: i64) -> Probe {
        let probe = self.check.probe(subjects, now);
        (self.see.borrow_mut())(subjects[0].value, &probe.conclusion);
        probe
    }

    fn goals(&self, subject: &Value) -> Vec<Goal> {
        self.check.goals(subject)
    }

    fn own_fields(&self, subject: &Value) -> Vec<Path> {
        self.check.own_fields(subject)
    }

    fn entry_for(&self, subject: &Value) -> Result<Option<String>, Diagnostic> {
        self.check.entry_for(subject)
    }
}
