//! `healthpad replay`: a check's verdict on each step of a recording, and what is wrong with them.

mod cases;
pub mod remarks;
mod show;
mod source;
mod spool;

use std::path::PathBuf;

use healthpad_ide::replay::{Piece, Replay};
use healthpad_ide::{Diagnostic, Given, Ide, MAX_TEXT_BYTES, Setup, SystemInfo, TextFile};

use crate::args::Common;
use crate::disk::read_input;
use crate::inputs::{Lookup, require_check, warn};
use crate::terminal::Terminal;
use crate::{Exit, release, search};
use show::Output;
use source::{Arrival, Source};

pub const EXAMPLES: &str = "Examples:
  kubectl get widget demo -w -o yaml | healthpad replay - --script health.lua
  healthpad replay rollout.yaml --config values.yaml
  healthpad replay rollout.yaml --script Widget/health.lua --output Widget

Exits with 1 on a finding, and with 2 on a broken step, a dump, or if no step has a verdict.";

#[derive(clap::Args)]
pub struct Args {
    /// What kubectl get --watch prints as YAML or JSON, or - for standard input
    #[arg(value_name = "RECORDING")]
    recording: PathBuf,
    /// The health.lua, the configuration or another system's check [default: Argo CD's lookup]
    #[arg(long, visible_alias = "check", value_name = "FILE")]
    script: Option<PathBuf>,
    #[command(flatten)]
    lookup: Lookup,
    /// Whose check it is [default: from the check's name or content]
    #[arg(long, value_name = "ID", value_parser = search::system())]
    system: Option<&'static SystemInfo>,
    /// Open Lua's string, math and os libraries for a script, as useOpenLibs does
    #[arg(long)]
    open_libs: bool,
    /// Add the distinct steps as cases to this check's folder, which may be new
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub release: release::Flag,
    #[command(flatten)]
    pub common: Common,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let setup = Ide::whole().setup(Given {
        system: args.system,
        check: args.script.as_deref().map(read_input).transpose()?,
        open_libs: args.open_libs,
        now: args.common.now(),
        ..args.lookup.given(&args.release)?
    })?;
    let setup = args.release.with_cached(setup)?;
    if !setup.system.features.lookup {
        require_check(&setup)?;
    }
    let mut source = Source::open(&args.recording)?;
    let mut session = Session {
        args,
        setup: &setup,
        replay: None,
        output: Output::new(source.name(), source.is_live(), terminal),
        peeked: None,
        kept: String::new(),
    };
    for arrival in &mut source {
        // A watch has no end to wait for, and what is not read may hold a finding.
        if !session.output.terminal.is_heard() {
            return Ok(Exit::BadInput);
        }
        match arrival {
            Ok(Arrival::Ended { piece, is_last }) => session.read(&piece, is_last)?,
            Ok(Arrival::Paused(piece)) => session.peek(piece)?,
            Err(cause) => session.output.leave_out(cause),
        }
    }
    session.finish()
}

struct Session<'a> {
    args: &'a Args,
    setup: &'a Setup,
    /// None until there is a resource, which may decide the check.
    replay: Option<Replay<'a>>,
    output: Output<'a>,
    /// The piece whose steps were printed before it was known to have ended.
    peeked: Option<Piece>,
    /// The recording so far, if cases are to be made of it.
    kept: String,
}

impl<'a> Session<'a> {
    fn read(&mut self, piece: &Piece, is_last: bool) -> Result<(), Diagnostic> {
        self.start(piece)?;
        let is_printed = self.is_printed(piece);
        self.peeked = None;
        let now = self.args.common.now();
        for step in self
            .replay
            .iter_mut()
            .flat_map(|it| it.read(piece, is_last, now))
        {
            match step {
                Ok(step) => self.output.step(&step, is_printed)?,
                Err(cause) => self.output.leave_out(cause),
            }
        }
        if self.args.output.is_some() && self.kept.len() <= MAX_TEXT_BYTES {
            self.kept.extend(["---\n", &piece.text]);
        }
        Ok(())
    }

    /// A YAML document has no end marker, and the next may be minutes away.
    fn peek(&mut self, piece: Piece) -> Result<(), Diagnostic> {
        self.start(&piece)?;
        let replay = self
            .replay
            .as_ref()
            .filter(|_| !self.output.terminal.is_json);
        let steps = replay.and_then(|it| it.peek(&piece, self.args.common.now()));
        if let Some(steps) = steps.filter(|_| !self.is_printed(&piece)) {
            steps.iter().for_each(|step| self.output.print(step));
            self.peeked = Some(piece);
        }
        Ok(())
    }

    /// Says so if only the start of it was.
    fn is_printed(&mut self, piece: &Piece) -> bool {
        let is_other = |peeked: &mut Piece| peeked.text.trim_end() != piece.text.trim_end();
        if self.peeked.take_if(is_other).is_some() {
            self.output
                .note("More of that step has arrived, so it is judged again.");
        }
        self.peeked.is_some()
    }

    fn start(&mut self, piece: &Piece) -> Result<(), Diagnostic> {
        if self.replay.is_none() {
            let start = TextFile::new(&self.output.file, &piece.text);
            let (warnings, replay) = Ide::whole().replay(self.setup, &start)?;
            warn(&warnings, self.output.terminal);
            self.replay = Some(replay);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Exit, Diagnostic> {
        let exit = self.output.finish(self.replay.map(Replay::finish))?;
        if let Some(folder) = self
            .args
            .output
            .as_ref()
            .filter(|_| self.output.has_steps())
        {
            let recording = TextFile::new(&self.output.file, self.kept);
            let done = cases::write(folder, self.setup, &recording)?;
            self.output.note(&done);
        }
        Ok(exit)
    }
}
