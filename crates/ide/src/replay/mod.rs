//! A check's verdicts on the steps of a recording, and what is wrong with them.

mod cases;
mod marks;
mod opinion;
mod view;

use healthpad_check::recording::{Review, Sighting, Stage, Watch};
use healthpad_check::{Check, Options, Report, SystemInfo};
use healthpad_manifest::prose::{excerpt, listed};
use healthpad_manifest::{Diagnostic, Identity, Resource, TextFile};
use serde_json::Value;

use crate::resources::{Resources, start_of};
use crate::{Ide, Setup};
pub use healthpad_check::recording::{Finding, Kind};
pub use healthpad_manifest::{Piece, Stream};
pub(crate) use marks::{fingerprint, marks};
use opinion::second_opinion;
pub(crate) use opinion::{opinion_by, opinion_on};
pub use view::{Replayed, ShownFinding, ShownStep};

/// Takes a recording a piece at a time, and keeps one version of each object.
pub struct Replay<'a> {
    check: Box<dyn Check + 'a>,
    watch: Watch,
    jury: Jury,
}

pub struct Step {
    /// Counts from 0, in the order in which objects first appear.
    pub object: usize,
    pub subject: Identity,
    /// Counts from 1, within its object.
    pub number: usize,
    pub line: u32,
    pub is_deleted: bool,
    pub report: Report,
    /// Those that this step proves. They may be about an earlier one.
    pub findings: Vec<Finding>,
}

/// What the end of a recording shows.
pub struct Conclusion {
    /// Each object, with its last finding if the end gives one.
    pub objects: Vec<(Identity, Option<Finding>)>,
    /// Sentences on what the findings do not cover.
    pub notes: Vec<String>,
}

impl Ide {
    /// The check's warnings, and its replay. `start` is as much of the recording as there is so far,
    /// which may tell the kind that a script is for.
    pub fn replay<'a>(
        self,
        setup: &'a Setup,
        start: &TextFile,
    ) -> Result<(Vec<Diagnostic>, Replay<'a>), Diagnostic> {
        let (check, warnings) = self.load_sound(setup, std::slice::from_ref(start))?;
        let (watch, jury) = (Watch::default(), Jury::new(setup.system));
        Ok((warnings, Replay { check, watch, jury }))
    }

    pub fn is_recording(self, file: &TextFile) -> bool {
        Resources::read(file.clone()).is_recording
    }
}

impl Replay<'_> {
    /// Each step of a piece or, in its place, why it is none: an error if it is broken, and else a
    /// warning.
    pub fn read<'r>(
        &'r mut self,
        piece: &'r Piece,
        is_last: bool,
        now: i64,
    ) -> impl Iterator<Item = Result<Step, Diagnostic>> + 'r {
        let check = &*self.check;
        steps(check, &mut self.watch, &mut self.jury, piece, is_last, now)
    }

    /// The steps that a piece has if no more of it comes. None if it does not look whole.
    pub fn peek(&self, piece: &Piece, now: i64) -> Option<Vec<Step>> {
        let (mut watch, mut jury) = (self.watch.clone(), self.jury.clone());
        let steps = steps(&*self.check, &mut watch, &mut jury, piece, true, now);
        steps.collect::<Result<_, _>>().ok()
    }

    pub fn finish(self) -> Conclusion {
        self.jury.finish()
    }
}

fn steps<'r>(
    check: &'r dyn Check,
    watch: &'r mut Watch,
    jury: &'r mut Jury,
    piece: &'r Piece,
    is_last: bool,
    now: i64,
) -> impl Iterator<Item = Result<Step, Diagnostic>> + 'r {
    let (items, ending) = piece.read();
    let (file, mut items) = (TextFile::new("", &piece.text), items.peekable());
    std::iter::from_fn(move || {
        let item = items.next()?;
        let end = (is_last && items.peek().is_none()).then_some(ending);
        let mut start = start_of(&item, &file);
        start.iter_mut().for_each(|it| it.line += piece.lines_above);
        Some(match watch.see(&item, end) {
            Err(mut cause) => {
                if let Some(last) = watch.doubted(&item, end) {
                    let report = check.run(&[Resource::bare(last.value())], Options::at(now));
                    cause.message += &as_it_stands(&report);
                }
                Err(cause.at(start))
            }
            Ok((document, seen)) => {
                let value = document.value();
                let report = check.run(&[Resource::bare(value)], Options::at(now));
                Ok(Step {
                    findings: jury.hear(value, &seen, &report, now),
                    object: seen.object,
                    subject: Identity::of(value),
                    number: seen.step,
                    line: start.map_or(0, |start| start.line),
                    is_deleted: seen.is_gone,
                    report,
                })
            }
        })
    })
}

/// What follows the warning about a step that may be whole after all.
fn as_it_stands(report: &Report) -> String {
    let word = report.outcome.word().filter(|word| !word.is_empty());
    let message = match report.outcome.message() {
        "" => String::new(),
        message => format!(" ({})", excerpt(message)),
    };
    word.map(|word| format!(" As it stands, it would be {word}{message}."))
        .unwrap_or_default()
}

/// The reviews of all the objects of a recording.
#[derive(Clone)]
struct Jury {
    system: &'static SystemInfo,
    objects: Vec<Reviewed>,
    read_clock: bool,
}

#[derive(Clone)]
struct Reviewed {
    subject: Identity,
    review: Review,
    stage: Stage,
    /// Whether any step has said how far it is.
    is_telling: bool,
    lacks_verdict: bool,
}

impl Jury {
    fn new(system: &'static SystemInfo) -> Jury {
        Jury {
            system,
            objects: Vec::new(),
            read_clock: false,
        }
    }

    fn hear(&mut self, value: &Value, seen: &Sighting, report: &Report, now: i64) -> Vec<Finding> {
        if seen.object == self.objects.len() {
            self.objects.push(Reviewed {
                subject: Identity::of(value),
                review: Review::new(self.system),
                stage: seen.stage,
                is_telling: false,
                lacks_verdict: false,
            });
        }
        let object = &mut self.objects[seen.object];
        object.stage = seen.stage;
        object.is_telling |= seen.stage.status().is_some();
        object.lacks_verdict |= report.outcome.status().is_none();
        self.read_clock |= report.read_clock;
        let objection = second_opinion(self.system, report, value, now);
        object.review.step(seen, report, objection)
    }

    fn finish(self) -> Conclusion {
        let about = |start: &str, end: &str, applies: fn(&Reviewed) -> bool| {
            const MOST_NAMED: usize = 3;
            let mut found = self.objects.iter().filter(|object| applies(object));
            let named = found.by_ref().take(MOST_NAMED);
            let mut names: Vec<_> = named.map(|it| format!("`{}`", it.subject)).collect();
            names.extend(found.next().map(|_| "others".into()));
            (!names.is_empty()).then(|| format!("{start} {}{end}.", listed(names)))
        };
        let is_apart = self.system.features.judges_together && self.objects.len() > 1;
        let notes = [
            about("Steps have no verdict, and so no findings, for", "", |it| {
                it.lacks_verdict
            }),
            about("The recording ends before", " has settled", |it| {
                it.stage == Stage::OnTheWay
            }),
            about(
                "No status says in a usual way how far",
                " has come, so a verdict that is too early may be missed",
                |it| !it.is_telling && !it.lacks_verdict,
            ),
            (self.read_clock).then(|| {
                "The check reads the clock, which is not set back to the time of each step.".into()
            }),
            is_apart.then(|| {
                let name = self.system.name;
                format!("{name} judges all objects together, but here it sees one at a time.")
            }),
        ];
        let end = |mut object: Reviewed| (object.subject, object.review.finish());
        Conclusion {
            notes: notes.into_iter().flatten().collect(),
            objects: self.objects.into_iter().map(end).collect(),
        }
    }
}
