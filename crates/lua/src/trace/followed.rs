//! A run's links as they are, and the answers that can be had from them one by one.

use healthpad_manifest::Step;

use super::outline::Outline;
use super::resource::Resource;
use super::{Failure, Id, Log, Read, Replay, Seen, Trace, failure, summary};
use crate::syntax::Tree;
use crate::{Error, Returned, Run};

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

    pub fn trace(&self, run: &Run) -> Trace {
        Trace {
            failure: (run.result.as_ref().err()).and_then(|error| self.failure(error)),
            cut: self.cut,
            ..summary::summarise(&self.replay)
        }
    }

    pub fn reads(&self) -> Vec<Read> {
        summary::reads(&self.replay)
    }

    pub fn failure(&self, error: &Error) -> Option<Failure> {
        (!self.cut).then(|| failure::at(&self.replay, error))?
    }

    /// What gave a field of the returned table its value. Of keys that differ only in letter case,
    /// the last in sorted order counts, as in Go.
    pub fn field(&self, name: &str, returned: &Returned) -> Option<Id> {
        let (Seen::Table(table), Returned::Table(json), false) = (&self.result, returned, self.cut)
        else {
            return None;
        };
        let stored = self.replay.stored.get(table)?.iter();
        let named = stored.filter_map(|(key, &id)| match key {
            Step::Key(key) if key.eq_ignore_ascii_case(name) => Some((key, id)),
            _ => None,
        });
        // The library may have stored something else there since.
        let is_kept = |&(key, id): &(&String, Id)| match json[key].as_str() {
            Some(text) => self.replay.evaluations[id].value == Seen::string(text.as_bytes()),
            None => !matches!(self.replay.evaluations[id].value, Seen::String(_)),
        };
        Some(named.filter(is_kept).max()?.1)
    }

    /// The value of the `return` that ended the script.
    pub fn exit(&self) -> Option<Id> {
        self.replay.exit.filter(|_| !self.cut)
    }
}
