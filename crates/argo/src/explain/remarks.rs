//! What the resource says beside the fields that decided, which the script did not look at.

use healthpad_check::Status;
use healthpad_check::vocabulary::last_key;
use healthpad_lua::trace::{Seen, Trace};
use healthpad_manifest::prose::listed;
use healthpad_manifest::{Path, Step};
use serde_json::Value;

use super::cause::{Cause, Reason, condition_of};

const MOST_UNREAD: usize = 4;

pub fn on(status: Status, cause: &Cause, trace: &Trace, resource: &Value) -> Vec<String> {
    let unread = Unread { trace, resource };
    let fields = cause.reasons.iter().filter_map(Reason::field);
    let mut fields = fields.filter(|field| last_key(field) != "type");
    let deciding = fields.find_map(|field| condition_of(field, resource));
    let of_condition = deciding.into_iter().flat_map(|(item, name)| {
        let reason = unread
            .reason(&item, name)
            .filter(|_| status == Status::Degraded);
        [unread.generation(&item, name), reason]
    });
    let is_lack = |reason: &Reason| matches!(reason, Reason::Is(_, Seen::Nil) | Reason::Lacks(..));
    let found_nothing = cause.reasons.iter().all(is_lack);
    let is_waiting = status == Status::Progressing && found_nothing && !cause.reasons.is_empty();
    let of_status = is_waiting.then(|| unread.status()).flatten();
    of_condition.chain([of_status]).flatten().collect()
}

struct Unread<'a> {
    trace: &'a Trace,
    resource: &'a Value,
}

impl Unread<'_> {
    fn value(&self, parent: &Path, key: &str) -> Option<&Value> {
        let path = parent.join(Step::Key(key.into()));
        let was_read = self.trace.reads.iter().any(|read| read.path == path);
        path.find(self.resource).filter(|_| !was_read)
    }

    fn generation(&self, condition: &Path, name: &str) -> Option<String> {
        let observed = self.value(condition, "observedGeneration")?.as_i64()?;
        let current = self.resource["metadata"]["generation"].as_i64()?;
        (observed < current).then(|| {
            format!(
                "That {name:.60} condition was written for generation {observed}, and the spec is at \
                 {current}. The script does not read its `observedGeneration`: skip conditions of \
                 older generations."
            )
        })
    }

    fn reason(&self, condition: &Path, name: &str) -> Option<String> {
        let reason = self.value(condition, "reason")?.as_str()?;
        Some(format!(
            "The script does not read the `reason` of that {name:.60} condition, \"{reason:.60}\". \
             If that is a normal step on the way, Degraded fails a sync wave too early."
        ))
    }

    fn status(&self) -> Option<String> {
        let status = Path(vec![Step::Key("status".into())]);
        let keys = self.resource["status"].as_object()?.keys();
        let unread = keys
            .filter(|key| *key != "observedGeneration")
            .filter_map(|key| {
                Some(match self.value(&status, key)? {
                    Value::Array(_) | Value::Object(_) | Value::Null => {
                        format!("`status.{key:.60}`")
                    }
                    value => format!("`status.{key:.60}` ({:.60})", value.to_string()),
                })
            });
        let unread = listed(unread.take(MOST_UNREAD));
        (!unread.is_empty()).then(|| {
            format!(
                "The script does not read {unread}. If this kind reports its state that way, the \
                 verdict stays Progressing for ever."
            )
        })
    }
}
