//! Which releases would answer otherwise than the chosen one.

use std::cell::OnceCell;

use healthpad_argo::releases::{SUPPORTED, named, or_default};
use healthpad_check::{Change, Check, Outcome, Release, Status};
use healthpad_manifest::Identity;
use healthpad_manifest::prose::shortened;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Cause, Judge, are_alike};
use crate::resources::Resources;
use crate::verdict::setup_on_show;
use crate::{Folder, Ide, Question, Setup};

/// Of another release's message, in a sentence.
const LONGEST_MESSAGE: usize = 120;
/// Of the resources of a dump that are not on show.
const MOST_NAMED: usize = 3;

/// The other releases' answers on one resource.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Elsewhere {
    pub differing: Vec<Otherwise>,
    /// Those whose answer is up to bundled checks that are not at hand.
    pub unconsulted: Vec<Release>,
}

/// An answer that is not the chosen release's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Otherwise {
    /// The oldest first.
    pub releases: Vec<Release>,
    /// None if the resource has no check there.
    pub status: Option<Status>,
    pub message: String,
    /// Such as "3.4 and older say Healthy."
    pub sentence: String,
    pub cause: Cause,
}

/// The same setup under each other release. A check is loaded only where its answer can differ.
pub(crate) struct Others<'a> {
    ide: Ide,
    setup: &'a Setup,
    /// That the user's own check stands for.
    key: Option<String>,
    checks: [OnceCell<Option<Box<dyn Check + 'a>>>; SUPPORTED.len()],
}

/// Releases with the same of these give the same answer.
type Grounds = (Vec<bool>, Option<String>);

impl<'a> Others<'a> {
    pub fn new(ide: Ide, setup: &'a Setup, key: Option<String>) -> Self {
        let checks = Default::default();
        Others {
            ide,
            setup,
            key,
            checks,
        }
    }

    /// `outcome` is that of `check`, under the chosen release. It is asked for only if it is needed.
    pub fn on(
        &self,
        check: &dyn Check,
        resource: &Value,
        outcome: impl FnOnce() -> Outcome,
    ) -> Elsewhere {
        let Setup {
            system,
            release,
            bundled,
            now,
            ..
        } = self.setup;
        let chosen = Judge {
            check,
            release: *release,
            bundled: bundled.as_ref(),
        };
        let (kind, changes) = (Identity::of(resource), check.changes(resource));
        let is_bundled = chosen.leaves_to_bundled(&kind);
        let mut elsewhere = Elsewhere::default();
        if system.features.releases.is_empty() || changes.is_empty() && !is_bundled {
            return elsewhere;
        }
        let outcome = outcome();
        if matches!(outcome, Outcome::Refused(_)) || chosen.is_blind(&kind, &outcome) {
            return elsewhere;
        }
        let mut known = vec![(grounds(chosen, &kind, &changes), outcome.clone())];
        for (at, &other) in SUPPORTED.iter().enumerate() {
            let is_chosen = other == or_default(*release).series();
            let Some(judge) = self.judge(at).filter(|_| !is_chosen) else {
                continue;
            };
            let grounds = grounds(judge, &kind, &judge.check.changes(resource));
            let found = known
                .iter()
                .position(|(of, _)| *of == grounds)
                .unwrap_or_else(|| {
                    known.push((grounds, judge.outcome(resource, *now)));
                    known.len() - 1
                });
            let there = &known[found].1;
            if judge.is_blind(&kind, there) {
                elsewhere.unconsulted.push(other);
            } else if !are_alike(&outcome, there) && !matches!(there, Outcome::Refused(_)) {
                elsewhere.add(other, there, || {
                    chosen.cause(judge, resource, [&outcome, there])
                });
            }
        }
        for answer in &mut elsewhere.differing {
            answer.sentence = answer.sentence_beside(&outcome);
        }
        elsewhere
    }

    fn judge(&self, at: usize) -> Option<Judge<'_>> {
        let release = Some(SUPPORTED[at]);
        let mut shelf = self.setup.shelf.iter();
        let bundled = shelf
            .find(|(of, _)| Some(of.series()) == release)
            .map(|(_, files)| files);
        let load = || {
            self.ide
                .load_under(self.setup, self.key.clone(), release, bundled)
                .ok()
        };
        let check = self.checks[at].get_or_init(load).as_deref()?;
        Some(Judge {
            check,
            release,
            bundled,
        })
    }
}

fn grounds(judge: Judge, kind: &Identity, changes: &[&Change]) -> Grounds {
    let release = or_default(judge.release);
    let all = healthpad_argo::releases::CHANGES.iter();
    let lacked = all.map(|change| changes.contains(&change) && !release.has(change));
    (
        lacked.collect(),
        judge.bundled_script(kind).map(|(_, text)| text),
    )
}

impl Elsewhere {
    fn add(&mut self, release: Release, outcome: &Outcome, cause: impl FnOnce() -> Cause) {
        let status = outcome.status();
        let message = status.map_or("", |_| outcome.message());
        let first_line = |text: &str| text.lines().next().map(String::from);
        let is_same = |it: &&mut Otherwise| {
            it.status == status && first_line(&it.message) == first_line(message)
        };
        match self.differing.iter_mut().find(is_same) {
            Some(answer) => answer.releases.push(release),
            None => self.differing.push(Otherwise {
                releases: vec![release],
                status,
                message: message.into(),
                sentence: String::new(),
                cause: cause(),
            }),
        }
    }
}

impl Otherwise {
    fn sentence_beside(&self, chosen: &Outcome) -> String {
        let verb = |one, several| {
            if self.releases.len() == 1 {
                one
            } else {
                several
            }
        };
        let message = shortened(
            self.message.lines().next().unwrap_or_default(),
            LONGEST_MESSAGE,
        );
        let answer = match self.status {
            None => format!("{} no check for this kind", verb("has", "have")),
            Some(Status::Empty) => format!("{} an empty status", verb("gives", "give")),
            Some(status) if chosen.status() != Some(status) => {
                format!("{} {status}", verb("says", "say"))
            }
            Some(_) if message.is_empty() => format!("{} no message", verb("gives", "give")),
            Some(_) => format!(
                "{} the message “{}”",
                verb("gives", "give"),
                message.replace('`', "'")
            ),
        };
        format!("{} {answer}.", named(&self.releases))
    }
}

impl Ide {
    /// Where other releases differ on the resource on show, and then on a few others of its file.
    /// `shelf` has the bundled scripts of those at hand.
    pub fn other_releases(
        self,
        question: &Question,
        shelf: Vec<(Release, Folder)>,
    ) -> Vec<Otherwise> {
        let read = Resources::on_show(&question.workspace);
        let setup = Setup {
            shelf,
            ..setup_on_show(question, &read)
        };
        let Ok(loaded) = self.load(&setup, &read.items) else {
            return Vec::new();
        };
        let others = Others::new(self, &setup, loaded.key);
        let judge = Judge {
            check: &*loaded.check,
            release: setup.release,
            bundled: None,
        };
        let on = |at: usize| {
            let resource = read.items[at].as_ref().ok()?.value();
            let found = others.on(judge.check, resource, || judge.outcome(resource, setup.now));
            Some((resource, found.differing))
        };
        let shown = read.position();
        let mut found = on(shown).map(|(_, answers)| answers).unwrap_or_default();
        let rest = (0..read.items.len())
            .filter(|&at| at != shown)
            .filter_map(on);
        let rest = rest.filter_map(|(resource, answers)| {
            let status = || judge.outcome(resource, setup.now).status();
            let answer = answers.into_iter().find(|it| it.status != status())?;
            let sentence = format!("`{}`: {}", Identity::of(resource), answer.sentence);
            Some(Otherwise { sentence, ..answer })
        });
        let mut rest: Vec<_> = rest.collect();
        if let (more @ 1.., Some(last)) = (
            rest.len().saturating_sub(MOST_NAMED),
            rest.get_mut(MOST_NAMED - 1),
        ) {
            last.sentence += &format!(" Releases differ on {more} more.");
        }
        found.extend(rest.into_iter().take(MOST_NAMED));
        found
    }
}
