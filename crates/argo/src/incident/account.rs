//! An Application's record, in words.

use healthpad_check::Status;
use healthpad_check::table::{Health, cell};
use healthpad_manifest::prose::{code, counted, excerpt, shortened, some_of};

use super::brief::{MOST_NAMED, capped, named};
use super::{Application, Brief, Hold, Holder, Line, Operation, State, kubectl};
use crate::releases;

/// In characters. An error of Helm's or Kustomize's has its cause at the end of a long line.
const LONGEST_MESSAGE: usize = 2_000;

impl Application {
    /// `is_alone` is false in a dump, whose waves tell of the children in it.
    pub(super) fn brief(&self, is_alone: bool) -> Brief {
        let mut lines = Vec::from_iter(self.operation.as_ref().and_then(operation));
        let conditions = self.conditions.iter();
        lines.extend(capped(conditions.map(|(name, message)| {
            quoting(format!("Condition `{}`:", excerpt(name)), message)
        })));
        let has_message = !self.health_message.is_empty();
        lines.extend(has_message.then(|| quoting("Its health:".into(), &self.health_message)));
        lines.extend(capped(self.holders.iter().map(|it| self.line(it))));
        lines.extend(self.advice());
        let is_child = is_alone && self.is_unchecked_child;
        lines.extend(self.children(is_child).map(Line::saying));
        let states = [self.health.map_or("", Status::as_str), &self.sync];
        let states: Vec<_> = states.into_iter().filter(|it| !it.is_empty()).collect();
        let name = &self.subject.name;
        Brief {
            item: None,
            title: cell(&match states.is_empty() {
                true => format!("Application {name}"),
                false => format!("Application {name} is {}", states.join(" and ")),
            }),
            headline: self.headline(),
            lines,
            offers_example: is_child || self.unchecked_children > 0,
        }
    }

    pub fn headline(&self) -> String {
        let names = |holds: &[Hold]| {
            let holders = self.holders.iter().filter(|it| holds.contains(&it.hold));
            Some(named(holders.map(|it| &it.subject))).filter(|names| !names.is_empty())
        };
        let say = |before: &str, holds: &[Hold]| Some(format!("{before} {}.", names(holds)?));
        let failed = names(&[Hold::HookFailed, Hold::Failed]);
        let failed = failed.map_or(String::new(), |names| format!(" at {names}"));
        let who = if self.is_deleted {
            "Its deletion"
        } else {
            "The sync"
        };
        let waits = || {
            let waits = [
                ("a confirmation to delete", Hold::Confirmation),
                ("the removal of", Hold::Deletion),
                ("the hook", Hold::Hook),
                ("the health of", Hold::Awaited),
            ];
            let mut waits = waits.into_iter();
            waits.find_map(|(what, hold)| say(&format!("{who} waits for {what}"), &[hold]))
        };
        let mut conditions = self.conditions.iter();
        let error = conditions.find(|(name, _)| name.ends_with("Error"));
        let error = error.map(|(name, _)| format!("Argo CD reports an error: {}.", excerpt(name)));
        let sentence = match self.state() {
            _ if self.is_deleted => waits().or(Some("It is being deleted.".into())),
            Some(State::Requested) => Some("A sync is requested, and has not started.".into()),
            Some(State::Running) => waits().or(Some("A sync is running.".into())),
            Some(State::Retrying) => Some(format!("The sync failed{failed}, and will be retried.")),
            Some(State::Terminating) => Some("The sync is being terminated.".into()),
            Some(State::Failed) => Some(format!("The last sync failed{failed}.")),
            Some(State::Succeeded) | None => error
                .or_else(|| say("It is held up by", &[Hold::Unhealthy]))
                .or_else(|| say("No sync is running to apply", &[Hold::NotApplied]))
                .or_else(|| say("No sync is running to prune", &[Hold::ToPrune])),
        };
        sentence.unwrap_or_else(|| {
            let sentence = match self.health {
                _ if !self.has_status => "It has no status, so it does not tell what holds it up.",
                Some(Status::Healthy) if self.sync == "Synced" && self.records_health => {
                    "It records no resource and no sync that holds it up."
                }
                Some(Status::Healthy) if self.sync == "Synced" => {
                    "No sync holds it up, but it does not tell how its resources are."
                }
                _ => "It does not record which resource holds it up.",
            };
            sentence.into()
        })
    }

    fn line(&self, holder: &Holder) -> Line {
        let text = match holder.hold {
            Hold::HookFailed => "This hook failed.".into(),
            Hold::Failed => "The sync failed here.".into(),
            Hold::Confirmation => "It is deleted only once that is confirmed.".into(),
            Hold::Deletion => "It is not gone yet. Look at its finalizers.".into(),
            Hold::Hook => "This hook is still running.".into(),
            Hold::Awaited => "The sync waits for it.".into(),
            Hold::Unhealthy => String::new(),
            Hold::NotApplied if self.state() == Some(State::Running) => {
                format!("Not applied yet. It is in wave {}.", holder.wave)
            }
            Hold::NotApplied => "OutOfSync: it is not applied as its source has it.".into(),
            Hold::ToPrune => "It is no longer in the source, and is not pruned yet.".into(),
        };
        Line {
            health: holder.health.map(Health::Is),
            subject: cell(&holder.subject.to_string()),
            ..quoting(text, &holder.message).with_command(holder.command())
        }
    }

    /// What the record lacks, and what to run next.
    pub fn advice(&self) -> Vec<Line> {
        let argocd = |verb| kubectl::argocd(verb, &self.subject);
        let get = || argocd("get").map(|command| command + " -o yaml");
        let mut lines = Vec::new();
        let mut say = |text: &str, command| lines.push(Line::saying(text).with_command(command));
        if self.holders.iter().any(|it| it.hold == Hold::Confirmation) {
            say(
                "If they are meant to go, confirm it:",
                argocd("confirm-deletion"),
            );
        }
        if self.is_deleted && !self.finalizers.is_empty() {
            let names = some_of(self.finalizers.iter().map(code), MOST_NAMED);
            say(
                &format!("The Application stays until its finalizers are done: {names}."),
                None,
            );
        }
        if !self.has_status {
            say(
                "If this is a manifest, fetch the live Application:",
                kubectl::get(&self.subject),
            );
        } else if self.resources.is_empty() {
            say(
                "It lists no resources, and so records no health for them.",
                None,
            );
        } else if !self.records_health && self.is_health_elsewhere {
            let text = "It records no health for its resources: from 3.0 Argo CD keeps that in its cache \
                (`resourceHealthSource: appTree`). This prints the Application with their health:";
            say(text, get());
        } else if !self.records_health {
            say(
                "It records no health for its resources. They may have no checks, or this may show it:",
                get(),
            );
        } else if let Some(health) = self.health.filter(|_| self.is_unexplained()) {
            say(
                &format!("None of its resources is recorded as {health}."),
                None,
            );
        }
        if self
            .holders
            .iter()
            .any(|it| it.health == Some(Status::Missing))
        {
            let counts = match self.release.has(&releases::MISSING_RESOURCES) {
                true => "only if none of them exists",
                false => "only if its kind has a built-in check or an entry in argocd-cm",
            };
            let release = self.release.series();
            say(
                &format!(
                    "In {release}, a resource that does not exist makes an application Missing {counts}."
                ),
                None,
            );
        }
        if let Some(command) = self.fetch_all() {
            let cluster = match self.cluster.as_str() {
                "" => "its destination cluster".into(),
                _ if self.is_in_own_cluster() => "the cluster that Argo CD runs in".into(),
                cluster => format!("the destination cluster, `{}`", excerpt(cluster)),
            };
            let text = format!(
                "Point kubectl at {cluster}. To see why, fetch them all and give healthpad the output:"
            );
            say(&text, Some(command));
        }
        lines
    }

    fn children(&self, is_child: bool) -> Option<String> {
        let children = counted(self.unchecked_children, "child Application");
        let start = match self.unchecked_children {
            0 if is_child => "It has a sync wave, but no check for Applications was found".into(),
            0 => return None,
            _ => format!("It has {children} without a recorded health"),
        };
        Some(format!(
            "{start}. Argo CD has no check for them unless argocd-cm adds one, and a child without a check does not hold its wave."
        ))
    }
}

fn operation(operation: &Operation) -> Option<Line> {
    if matches!(operation.state, State::Succeeded | State::Requested) {
        return None;
    }
    let mut text = format!("Operation {}", excerpt(&operation.phase));
    if !operation.started_at.is_empty() {
        text += &format!(", started {}", excerpt(&operation.started_at));
    }
    if operation.retries > 0 {
        text += &format!(", retry {}", operation.retries);
    }
    text.push(if operation.message.is_empty() {
        '.'
    } else {
        ':'
    });
    Some(quoting(text, &operation.message))
}

fn quoting(text: String, message: &str) -> Line {
    Line {
        message: shortened(message.trim(), LONGEST_MESSAGE),
        ..Line::saying(text)
    }
}
