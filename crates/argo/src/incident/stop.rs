//! Where a sync would stop, in words.

use std::collections::BTreeSet;

use healthpad_check::table::{Health, cell};
use healthpad_manifest::prose::{code, counted, some_of};

use super::brief::{MOST_NAMED, capped, named};
use super::{Brief, Effect, Line, Task, Waves};

impl Waves {
    pub(super) fn brief(&self) -> Brief {
        let mut lines = Vec::new();
        for effect in [
            Effect::Fails,
            Effect::Waits,
            Effect::Open,
            Effect::NotAwaited,
        ] {
            lines.extend(capped(self.reached(effect).map(line)));
        }
        lines.extend(capped(self.misread.iter().map(|(subject, written, wave)| Line {
            subject: cell(&subject.to_string()),
            ..Line::saying(format!(
                "Its wave `{written}` is not read, so it is in wave {wave}. A wave is a whole number in quotes, and every annotation must be text."
            ))
        })));
        lines.extend(self.remarks().into_iter().map(Line::saying));
        Brief {
            item: None,
            title: "Sync waves".into(),
            headline: self.headline(),
            lines,
            offers_example: self.tasks.iter().any(Task::is_unchecked_child),
        }
    }

    pub fn headline(&self) -> String {
        let names = |effect| named(self.reached(effect).map(|task| &task.subject));
        let (waits, fails, passed) = (
            names(Effect::Waits),
            names(Effect::Fails),
            names(Effect::NotAwaited),
        );
        let Some(stop) = self.stop.map(|stop| stop.name()) else {
            let children = self.tasks.iter().filter(|task| task.is_unchecked_child());
            let children = named(children.map(|task| &task.subject));
            return match (names(Effect::Open), self.reached(Effect::NotAwaited).next()) {
                (open, _) if !open.is_empty() => {
                    format!(
                        "The answer is open: a sync may stop at {open}, whose health is not known."
                    )
                }
                _ if self.is_open() => {
                    "The answer is open: not every document could be judged.".into()
                }
                (_, Some(last)) => format!(
                    "A sync would not wait for {passed}, because {} is the last one here.",
                    last.step.name()
                ),
                _ if !children.is_empty() => {
                    format!(
                        "A sync would go through every wave here, without waiting for {children}."
                    )
                }
                _ => "A sync would go through every wave here.".into(),
            };
        };
        let sentence = match (waits.is_empty(), fails.is_empty()) {
            (true, _) => format!("A sync would fail at {stop}, because of {fails}."),
            (_, true) => format!("A sync would wait at {stop}, for {waits}."),
            _ => format!(
                "A sync would wait at {stop}, for {waits}, and then fail because of {fails}."
            ),
        };
        match self.is_open() {
            true => sentence + " Whether it gets that far is open.",
            false => sentence,
        }
    }

    fn reached(&self, effect: Effect) -> impl Iterator<Item = &Task> {
        let tasks = self.tasks.iter();
        tasks.filter(move |task| task.effect == effect && self.reaches(task))
    }

    /// What the answer rests on, and what it leaves out.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let run = self
            .tasks
            .iter()
            .filter(|task| task.effect != Effect::OnFailure);
        let later: BTreeSet<_> = run
            .filter(|task| !self.reaches(task))
            .map(|task| task.step)
            .collect();
        if !later.is_empty() {
            let steps = some_of(later.iter().map(|step| step.name()), MOST_NAMED);
            remarks.push(format!("Not reached: {steps}."));
        }
        if self.reached(Effect::NotAwaited).next().is_some() {
            remarks.push("If the application has a later wave or a PostSync hook that is not in this text, a sync does wait for these, or fails on one that is Degraded.".into());
        } else if self.stop.is_none() {
            remarks.push("A resource that is not in this text can still stop it.".into());
        }
        if self.unjudged > 0 {
            let documents = counted(self.unjudged, "document");
            remarks.push(format!("{documents} could not be judged, and may stop it."));
        }
        if self.not_applied > 0 {
            let resources = counted(self.not_applied, "resource");
            remarks.push(format!("A sync does not apply {resources} here: owned by another, skipped, or a hook of no sync phase."));
        }
        if self.owners.len() > 1 {
            let names = some_of(self.owners.iter().map(code), MOST_NAMED);
            remarks.push(format!("The resources are taken as one application's, but belong to {names}, which sync apart."));
        }
        let children = self.tasks.iter().filter(|task| task.is_unchecked_child());
        let children = named(children.map(|task| &task.subject));
        if !children.is_empty() {
            remarks.push(format!("A child Application without a check does not hold its wave, and none was found for {children}. Argo CD has none unless argocd-cm adds one."));
        }
        remarks
    }
}

fn line(task: &Task) -> Line {
    let why = match (task.effect, task.is_hook) {
        (Effect::Fails, true) if task.is_error => "its check ends in an error, which fails a hook",
        (Effect::Fails, true) => "this hook fails",
        (Effect::Fails, false) => "it fails the sync",
        (Effect::Waits, true) => "this hook is still running",
        (Effect::Waits, false) if task.is_error => {
            "its check ends in an error, on which a sync keeps waiting"
        }
        (Effect::Waits, false) => "the sync waits until it is Healthy",
        _ if task.health == Health::NotConsulted => {
            "it may have a bundled check, and those were not consulted"
        }
        (Effect::Open, _) => "it could not be judged",
        _ => "the sync ends without waiting for it",
    };
    Line {
        health: Some(task.health),
        subject: cell(&task.subject.to_string()),
        message: task.message.clone(),
        ..Line::saying(format!("In {}, {why}.", task.step.name()))
    }
}
