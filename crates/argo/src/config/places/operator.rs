//! The operator's lists, each item of which becomes a split key.

use healthpad_manifest::{Member, Tree, starts_like};

use super::{Walk, is_script};
use crate::config::dead_setting::Flaw;
use crate::config::{CUSTOMIZATIONS, Embedded, Form, Style};

pub(super) const HEALTH_CHECKS: &str = "resourceHealthChecks";
const ACTIONS: &str = "resourceActions";

/// Whether a key is meant to be one of the lists.
pub(super) fn is_list(key: &str) -> bool {
    starts_like(key, HEALTH_CHECKS) || starts_like(key, ACTIONS)
}

pub(super) fn retired() -> Flaw {
    Flaw::new(
        "The operator ignores `spec.resourceCustomizations` from v0.8.0 on, and `v1beta1` has no \
         such field.",
        format!("Move each check into `spec.{HEALTH_CHECKS}`, with its `group` and `kind`."),
    )
}

impl Walk<'_> {
    /// The list that the current path is meant to end in. A bare list is one of checks.
    fn list(&self) -> Option<&'static str> {
        match self.path.last() {
            None if self.kind.as_deref() != Some("ArgoCD") => Some(HEALTH_CHECKS),
            last => {
                let mut lists = [HEALTH_CHECKS, ACTIONS].into_iter();
                lists.find(|list| last.is_some_and(|last| starts_like(last, list)))
            }
        }
    }

    /// Why the operator does not see the list at the current path, whose key is `name`.
    pub(super) fn flaw_of_list(&self, name: &Embedded) -> Option<Flaw> {
        let (list, (key, above)) = (self.list()?, self.path.split_last()?);
        let cause = format!("The operator ignores `{}`.", self.path.join("."));
        if self.kind.as_deref() == Some("ArgoCD") && above != ["spec"] {
            return Some(Flaw::new(cause, format!("Move it to `spec.{list}`.")));
        }
        (key != list).then(|| Flaw::misnamed(cause, name, &name.text().replace(key, list)))
    }

    /// Reads a map if it is an item of one of the lists.
    pub(super) fn listed(&mut self, item: &Tree, members: &[Member]) -> bool {
        let (purpose, field) = match self.list() {
            Some(HEALTH_CHECKS) => ("health", "check"),
            Some(_) => ("actions", "action"),
            None => return false,
        };
        let get = |key: &str| members.iter().find(|member| member.key == key);
        let is_meant = |member: &&Member| {
            let is_named = member.key.eq_ignore_ascii_case(field);
            !self.path.is_empty()
                && member
                    .value
                    .as_str()
                    .is_some_and(|it| is_named || is_script(it))
        };
        let (Some(script), Some(kind)) =
            (get(field).or(members.iter().find(is_meant)), get("kind"))
        else {
            return false;
        };
        let text = |member: &Member| member.value.as_str().unwrap_or_default().to_owned();
        let group = get("group").map(text).filter(|group| !group.is_empty());
        let group = group.map(|group| group + "_").unwrap_or_default();
        let name = self.text.scalar(&kind.value, &text(kind));
        let key = format!("{CUSTOMIZATIONS}.{purpose}.{group}{}", name.text());
        let form = match self.is_patch {
            true => Form::Patch,
            false => Form::Operator,
        };

        let ignored = |member: &Member, meant| {
            let cause = format!("The operator ignores the field `{}`.", member.key);
            Flaw::misnamed(cause, &self.key_of(member), meant)
        };
        let flaw = (script.key != field).then(|| ignored(script, field));
        let is_group = |member: &&Member| {
            let key = member.key.to_lowercase();
            group.is_empty()
                && member.key != "group"
                && (key.contains("group") || key == "apiversion")
        };
        if let Some(odd) = members.iter().find(is_group) {
            let message = format!(
                "The operator ignores the field `{}`, and takes this for a kind of the core \
                 group. Write `group`, without a version.",
                odd.key
            );
            let warning = self.key_of(odd).diagnostic(message);
            self.found.warnings.push(warning);
        }
        let (live, lost) = (self.found.settings.len(), self.found.lost.len());
        for (earlier, later) in item.replaced_members() {
            let flaw = Flaw::repeated(&self.text.part(later, &earlier.key));
            if earlier.key == field {
                let setting = self.setting(
                    Style::Listed,
                    name.clone(),
                    &earlier,
                    earlier.value.as_str(),
                );
                self.lose(key.clone(), setting, flaw);
            }
        }
        self.despite(flaw, |walk| {
            walk.add(form, Style::Listed, key, name, script)
        });
        let live = self.found.settings[live..].iter_mut().map(|(_, it)| it);
        let lost = self.found.lost[lost..].iter_mut().map(|(_, it, _)| it);
        live.chain(lost)
            .for_each(|setting| setting.item = Some(item.clone()));
        true
    }
}
