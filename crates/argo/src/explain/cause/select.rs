//! Keeps the best of a status's grounds, each once.

use healthpad_check::vocabulary::{SUMMARY_CONDITIONS, items};
use healthpad_lua::trace::Seen;
use healthpad_manifest::{Path, Step};

use super::{Grounds, Inquiry, Reason, Weight, best};

/// More than a sentence has room for.
const MOST_KEPT: usize = 40;
/// What is said of so many items of a list is said of the list, if it holds for all.
const MANY_ITEMS: usize = 3;

impl Inquiry<'_, '_> {
    pub(super) fn select(&self, mut grounds: Grounds) -> Vec<Reason> {
        let least = best(&grounds).min(Weight::Presence);
        grounds.retain(|(weight, _)| *weight >= least);
        let mut reasons = Vec::<Reason>::new();
        for (_, reason) in grounds {
            if reasons.len() < MOST_KEPT && !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
        let mut kept = Vec::new();
        for reason in reasons.iter().filter(|it| !self.is_implied(it, &reasons)) {
            let better =
                (self.status_for_type(reason)).or_else(|| self.of_every_item(reason, &reasons));
            let reason = better.unwrap_or_else(|| reason.clone());
            kept.extend((!kept.contains(&reason)).then_some(reason));
        }
        kept
    }

    /// Whether it is about a condition that speaks for the whole resource, such as `Ready`.
    pub(super) fn sums_up(&self, reason: &Reason) -> bool {
        let condition = self.condition(reason);
        condition.is_some_and(|(_, name)| SUMMARY_CONDITIONS.contains(&name))
    }

    pub(super) fn in_order(&self, mut grounds: Grounds) -> Grounds {
        let first = Vec::from_iter(grounds.extract_if(.., |(_, reason)| self.sums_up(reason)));
        [first, grounds].concat()
    }

    /// A condition's other fields name its type anyway, and what has a field is there.
    fn is_implied(&self, reason: &Reason, all: &[Reason]) -> bool {
        let holder = match reason {
            Reason::Is(path, _) if self.is_type(reason) => &path.0[..path.0.len() - 1],
            Reason::Is(path, Seen::Table(_)) => &path.0,
            _ => return false,
        };
        let is_within = |other: &Reason| match other {
            Reason::Lacks(list, _) => list.0.starts_with(holder),
            _ => other.field().is_some_and(|it| it.0.starts_with(holder)),
        };
        all.iter().any(|other| other != reason && is_within(other))
    }

    /// A script that has read a condition's status goes by that, even if the last test was of its type.
    fn status_for_type(&self, reason: &Reason) -> Option<Reason> {
        let (item, _) = self.condition(reason).filter(|_| self.is_type(reason))?;
        let path = item.join(Step::Key("status".into()));
        let mut evaluations = self.replay.evaluations.iter();
        let read = evaluations.find(|it| it.field.as_deref() == Some(&path))?;
        Some(Reason::Is(path.into(), read.value.clone()))
    }

    fn of_every_item(&self, reason: &Reason, all: &[Reason]) -> Option<Reason> {
        let split = |reason: &Reason| {
            let Reason::Is(path, value) = reason else {
                return None;
            };
            let at = (path.0.iter()).rposition(|step| matches!(step, Step::Index(_)))?;
            let [list, field] = [&path.0[..at], &path.0[at + 1..]].map(|it| Path(it.into()));
            Some((list, field, value.clone()))
        };
        let own = split(reason)?;
        let alike = all.iter().filter(|it| split(it).as_ref() == Some(&own));
        let is_common = alike.count() >= MANY_ITEMS;
        let (list, field, value) = own;
        let found = reason.field()?.find(self.resource);
        let mut items = items(list.find(self.resource)?).iter();
        let holds = is_common && items.all(|item| field.find(item) == found);
        holds.then_some(Reason::Every(list, field, value))
    }
}
