//! Compiling a script once and running it on any number of resources.

use std::cell::{Cell, OnceCell};

use healthpad_manifest::Span;

use crate::error::Error;
use crate::limits::{FUEL, TRACE_FUEL};
use crate::lower::{self, Options, Program};
use crate::syntax::{SyntaxError, Tree};
use crate::trace::{Followed, Log, Trace};
use crate::{machine, syntax};

/// The name that Argo CD's messages give to the script.
pub(crate) const CHUNK_NAME: &str = "<string>";

pub struct Script {
    source: String,
    tree: Tree,
    program: Program,
    /// With probes, with `nil` merged, and with both. None if that is too large for piccolo.
    variants: [OnceCell<Option<Program>>; 3],
    fuel_burnt: Cell<u64>,
    fuel_per_run: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The global `obj`.
    pub object: &'a serde_json::Value,
    /// The global `actionParams`: names and their values.
    pub params: &'a [(String, String)],
    pub libraries: Libraries,
    /// Seconds since 1970.
    pub now: i64,
    pub dialect: Dialect,
}

/// What older releases of Argo CD do otherwise. The default is the newest's way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// It has the [`nil_fault`](crate::nil_fault).
    pub merges_nil: bool,
    /// Every run-time error has a traceback, and not only a panic in Go.
    pub has_tracebacks: bool,
    pub lacks_action_params: bool,
    /// `math` takes no string for a number.
    pub has_strict_math: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Libraries {
    /// What a script in argocd-cm gets by default: base, `table` and `package`.
    Restricted,
    /// What `useOpenLibs` gives.
    Open,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub result: Result<Returned, Error>,
    /// What the script printed.
    pub output: String,
    pub read_clock: bool,
    /// The first few places of the [`nil_fault`](crate::nil_fault) that the run passed, in any dialect.
    pub merged_nils: Vec<Span>,
}

/// The last value that the script returned.
#[derive(Clone, Debug, PartialEq)]
pub enum Returned {
    Nil,
    /// As Argo CD encodes it: keys are sorted, and an empty table is `[]`.
    Table(serde_json::Value),
    /// The name of its Lua type.
    Other(&'static str),
}

impl Script {
    pub fn compile(source: &str) -> Result<Script, Error> {
        Script::of(source, syntax::parse(source))
    }

    /// For a script within another file. There, a byte-order mark reaches Argo CD, which refuses it.
    pub fn compile_embedded(source: &str) -> Result<Script, Error> {
        Script::of(source, syntax::parse_embedded(source))
    }

    fn of(source: &str, parsed: Result<Tree, SyntaxError>) -> Result<Script, Error> {
        let in_script = |error| Error::in_chunk(CHUNK_NAME, error);
        let tree = parsed.map_err(in_script)?;
        Ok(Script {
            program: lower::lower(&tree, &Options::for_script(source)).map_err(in_script)?,
            variants: Default::default(),
            fuel_burnt: Cell::new(0),
            fuel_per_run: FUEL,
            source: source.to_owned(),
            tree,
        })
    }

    /// Stops each run sooner than Argo CD would. One that burns less than this ends as it always does.
    pub fn limit_fuel(&mut self, fuel: u64) {
        self.fuel_per_run = fuel.min(FUEL);
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it has a place of the [`nil_fault`](crate::nil_fault).
    pub fn has_merged_nil(&self) -> bool {
        self.program.has_merged_nil
    }

    pub fn run(&self, input: &Input) -> Run {
        let program = self.variant(false, input.dialect).unwrap_or(&self.program);
        machine::run(program, input, self.fuel_per_run, &self.fuel_burnt).0
    }

    /// By all runs so far. It lets a caller bound a search over many runs.
    pub fn fuel_burnt(&self) -> u64 {
        self.fuel_burnt.get()
    }

    /// Gives the same [`Run`] as [`Script::run`].
    pub fn trace(&self, input: &Input) -> (Run, Trace) {
        self.follow(input, |run, followed| {
            let trace = followed.trace(&run);
            (run, trace)
        })
    }

    /// The same run, with the links that a trace is made from.
    pub fn follow<T>(&self, input: &Input, read: impl FnOnce(Run, &Followed) -> T) -> T {
        let (run, log) = self.logged(input);
        Followed::with(log, &self.source, &self.tree, input.object, |followed| {
            read(run, followed)
        })
    }

    fn logged(&self, input: &Input) -> (Run, Log) {
        let fuel = TRACE_FUEL.min(self.fuel_per_run);
        let traced = self
            .variant(true, input.dialect)
            .map(|program| machine::run(program, input, fuel, &self.fuel_burnt));
        // Probes burn fuel, so only a run without them can tell whether a long one times out.
        match traced {
            Some((run, log)) if !log.cut => (run, log),
            Some((_, log)) => (self.run(input), log),
            None => (
                self.run(input),
                Log {
                    cut: true,
                    ..Log::default()
                },
            ),
        }
    }

    /// The trace of no run at all: every statement and condition, and none of them reached.
    pub fn blank_trace(&self) -> Trace {
        Trace::blank(&self.source, &self.tree)
    }

    /// None if there is no need of one, or it is too large for piccolo.
    fn variant(&self, probes: bool, dialect: Dialect) -> Option<&Program> {
        let merges_nil = dialect.merges_nil && self.has_merged_nil();
        let index = (usize::from(probes) + 2 * usize::from(merges_nil)).checked_sub(1)?;
        let lower = || {
            let options = Options {
                probes,
                merges_nil,
                ..Options::for_script(&self.source)
            };
            lower::lower(&self.tree, &options).ok()
        };
        self.variants[index].get_or_init(lower).as_ref()
    }
}
