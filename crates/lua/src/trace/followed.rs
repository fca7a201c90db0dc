//! A run's links as they are, for a search, which needs few of a trace's answers and needs them quickly.

use super::outline::Outline;
use super::resource::Resource;
use super::{Failure, Log, Read, Replay, Seen, cause, failure, summary};
use crate::syntax::Tree;
use crate::{Error, Returned};

pub struct Followed<'t> {
    pub replay: Replay<'t>,
    /// The value that the script returned.
    pub result: Seen,
    /// The run was too long to follow to its end.
    pub cut: bool,
}

impl Followed<'_> {
    pub(crate) fn with<T>(
        log: Log,
        source: &str,
        tree: &Tree,
        object: &serde_json::Value,
        read: impl FnOnce(&Followed) -> T,
    ) -> T {
        let outline = Outline::new(source, tree);
        let mut replay = Replay::new(&outline, Resource::new(object));
        for event in log.events {
            replay.step(event);
        }
        let (result, cut) = (log.result, log.cut);
        read(&Followed {
            replay,
            result,
            cut,
        })
    }

    pub fn reads(&self) -> Vec<Read> {
        summary::reads(&self.replay)
    }

    pub fn failure(&self, error: &Error) -> Option<Failure> {
        failure::at(&self.replay, error).filter(|_| !self.cut)
    }

    /// The line that chose a field of the returned table, or else that of the `return`.
    pub fn line_of(&self, field: &str, returned: &Returned) -> Option<u32> {
        let fields = cause::of_fields(&self.replay, &self.result, returned);
        let own = fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(field));
        let of_exit = || Some(self.replay.fact(self.replay.exit?).line);
        let line = own.map(|(_, cause)| cause.chosen.line).or_else(of_exit);
        line.filter(|_| !self.cut)
    }
}
