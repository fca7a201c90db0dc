//! What a rule answers.

use healthpad_check::Status as Health;
use healthpad_manifest::Path;

use super::field::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Current,
    InProgress,
    Failed,
    Terminating,
    /// The rules ended with an error, which is then the message.
    Unknown,
}

pub(super) struct Decision {
    pub status: Status,
    pub message: String,
    pub why: String,
    /// They need not be in the object: that one is absent may be what decided.
    pub fields: Vec<Path>,
}

/// `Err` is a decision that comes early, so that `?` passes over the tests after it.
pub(super) type OrDecided<T = ()> = Result<T, Decision>;

/// The rule of a kind, given the top of an object.
pub(super) type Rule = fn(&Field) -> OrDecided<Decision>;

impl Status {
    pub fn word(self) -> &'static str {
        self.entry().0
    }

    pub fn meaning(self) -> Health {
        self.entry().1
    }

    pub(crate) const fn entry(self) -> (&'static str, Health) {
        match self {
            Status::Current => ("Current", Health::Healthy),
            Status::InProgress => ("InProgress", Health::Progressing),
            Status::Failed => ("Failed", Health::Degraded),
            Status::Terminating => ("Terminating", Health::Progressing),
            Status::Unknown => ("Unknown", Health::Unknown),
        }
    }
}

/// `message` is the one that kstatus gives, and `why` is ours.
pub(super) fn decide(status: Status, message: &str, why: &str, fields: &[&Field]) -> Decision {
    Decision {
        status,
        message: message.into(),
        why: why.into(),
        fields: fields.iter().map(|field| field.path.clone()).collect(),
    }
}
