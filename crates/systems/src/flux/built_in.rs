//! What Flux does where no entry runs: kstatus, or its own rule for Jobs.

use healthpad_cel::value::shorten;
use healthpad_manifest::Identity;
use serde_json::Value;

use super::assessment::ending;
use super::{Decision, Status};
use crate::expressions::Ruling;
use crate::kstatus;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    pub assessment: kstatus::Assessment,
    pub is_job: bool,
    /// Whether an entry matches, and is passed over.
    pub has_entry: bool,
    /// What the Kustomization says in the end, if the object stays like this.
    pub ending: Option<String>,
}

pub(super) fn is_job(object: &Identity) -> bool {
    object.group_kind() == "batch/Job"
}

pub(super) fn judge(object: &Value, has_entry: bool, now: i64) -> Ruling<Decision> {
    let subject = Identity::of(object);
    let is_job = is_job(&subject);
    let (assessment, reason) = match is_job {
        true => (
            kstatus::assess_job_as_flux(object),
            "Flux has a rule of its own for Jobs.".into(),
        ),
        false => {
            let kind = shorten(subject.group_kind());
            let reason =
                format!("No entry is for `{kind}`, so Flux uses its built-in kstatus rules.");
            (kstatus::assess(object, now), reason)
        }
    };
    let status = assessment.status;
    let error = (status == Status::Unknown).then_some(assessment.message.as_str());
    Ruling {
        status: status.meaning(),
        word: status.word().into(),
        sentence: format!("{reason} {}", assessment.why),
        detail: Ok(Decision::BuiltIn(BuiltIn {
            ending: ending(status, error, &subject),
            assessment,
            is_job,
            has_entry,
        })),
        subject: Some(subject),
    }
}
