//! A script's run as a search sees it.

use healthpad_check::Status;
use healthpad_check::probe::{Conclusion, Probe, Read, Stance};
use healthpad_lua::trace::Followed;
use serde_json::Value;

use super::uses;
use crate::explain::cause;
use crate::{Assessment, HealthScript, Settings, deletion};

/// Following a run burns no fuel, but takes time.
const EFFORT_PER_VALUE: u64 = 300;
/// So does setting it up, for each byte of the script.
const EFFORT_PER_BYTE: u64 = 5;

pub fn of(check: &HealthScript, resource: &Value, settings: Settings) -> Probe {
    let runs = deletion::pending(resource, settings.release).is_none();
    let Some(script) = check.script().filter(|_| runs) else {
        let assessment = check.assess(resource, settings);
        let probe = Probe::without_reads(conclusion(assessment, None, false));
        let notes = (!runs).then(deletion::notes).unwrap_or_default();
        return Probe { notes, ..probe };
    };
    let (burnt_before, input) = (script.fuel_burnt(), settings.input(resource));
    let size = script.tree().body.last().map_or(0, |last| last.span.end) as u64;
    script.follow(&input, |run, followed: &Followed| {
        let (line, failure) = match &run.result {
            Ok(returned) => (cause::place(followed, returned).map(|it| it.line), None),
            Err(error) => (None, followed.failure(error)),
        };
        let has_ended = run.result.is_ok() && followed.replay.exit.is_some();
        let assessment = Assessment::of(run, script, &input, || failure);
        let reads = followed.reads().into_iter().map(|read| Read {
            path: read.path,
            is_walked: read.walked,
        });
        let values = followed.replay.evaluations.len() as u64;
        Probe {
            reads: reads.collect(),
            notes: uses::of(followed),
            has_result: assessment.result.is_ok(),
            is_partial: followed.cut,
            effort: script.fuel_burnt() - burnt_before
                + values * EFFORT_PER_VALUE
                + size * EFFORT_PER_BYTE,
            ..Probe::without_reads(conclusion(assessment, line, has_ended))
        }
    })
}

fn conclusion(assessment: Assessment, line: Option<u32>, has_ended: bool) -> Conclusion {
    match assessment.result {
        Ok(verdict) => Conclusion {
            stance: match verdict.status {
                // Only a result that Argo CD rejects comes with a note of ours.
                Status::Empty | Status::Unknown if verdict.note.is_some() => Stance::Invalid,
                status => Stance::of(status),
            },
            status: verdict.status.to_string(),
            message: verdict.message,
            file: None,
            line,
            note: verdict.note,
        },
        Err(error) => Conclusion {
            stance: match has_ended {
                true => Stance::Invalid,
                false => Stance::Crash,
            },
            status: Status::Unknown.to_string(),
            message: error.text,
            file: None,
            line: error.line.or(line),
            note: error.hint,
        },
    }
}
