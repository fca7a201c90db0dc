//! What goes into a link, and what its sender should know first.

use std::collections::BTreeSet;

use healthpad_check::{Options, Origin, Report, subjects};
use healthpad_document::{MAX_SECRETS, Workspace};
use healthpad_manifest::Identity;
use healthpad_manifest::prose::listed;
use serde::{Deserialize, Serialize};

use crate::resources::Resources;
use crate::verdict::setup_on_show;
use crate::{Ide, Question, Setup, TrimError};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shared {
    /// Its clock is fixed if any of its verdicts read it, and it carries their bundled scripts.
    pub workspace: Workspace,
    /// What looks secret in it, and where.
    pub secrets: Vec<String>,
    /// Sentences on what is not listed, and where its reader may not see what its sender saw.
    pub caveats: Vec<String>,
}

impl Ide {
    /// The whole workspace or, with `trims`, only what its verdicts need.
    pub fn share(self, question: &Question, trims: bool) -> Result<Shared, TrimError> {
        let whole = &question.workspace;
        let (mut workspace, known) = match trims {
            true => (self.trim(question)?, whole.secret_values()),
            false => (whole.clone(), BTreeSet::new()),
        };
        if whole.settings.now.is_none() && self.reads_clock(question) {
            workspace.settings.now = Some(question.real_time);
        }
        let others = whole.systems_in_use().filter(|it| *it != whole.system());
        let others: Vec<_> = others.map(|system| system.name.to_owned()).collect();
        let untried = (trims && !others.is_empty()).then(|| {
            format!(
                "That holds for {} only: {} may need fields that are gone.",
                whole.system().name,
                listed(others)
            )
        });
        let secrets = workspace.secrets_knowing(&known);
        let unlisted = (secrets.len() == MAX_SECRETS)
            .then(|| format!("Only {MAX_SECRETS} places are listed, and there may be more."));
        Ok(Shared {
            secrets: secrets.iter().map(ToString::to_string).collect(),
            caveats: unlisted.into_iter().chain(untried).collect(),
            workspace: self.with_bundled(question, workspace),
        })
    }

    fn reads_clock(self, question: &Question) -> bool {
        let (mut reads_clock, mut goes_on) = (false, true);
        files_as_shown(question).all(|(read, setup)| {
            self.judge_each(&read, &setup, |report| {
                reads_clock = report.read_clock;
                // After one run that had to be stopped, the rest would only keep the sender waiting.
                goes_on = !(reads_clock || report.was_stopped);
                goes_on
            });
            goes_on
        });
        reads_clock
    }

    /// Adds the bundled script of each kind that goes through the lookup, or that it has none.
    fn with_bundled(self, question: &Question, workspace: Workspace) -> Workspace {
        let catalog = question.workspace.carried_catalog();
        if catalog.is_none() && question.bundled.is_none() {
            return workspace;
        }
        let catalog = catalog.as_deref().unwrap_or(&question.catalog);
        let (mut workspace, mut seen) = (workspace.without_carried(), BTreeSet::new());
        for (read, setup) in files_as_shown(question) {
            let Ok(loaded) = self.load(&setup, &read.items) else {
                continue;
            };
            let resources = read.items.iter().flatten();
            let routes = resources.filter_map(|it| loaded.check.route(&Identity::of(it.value())));
            for route in routes.filter(|route| route.catalog && seen.insert(route.key.clone())) {
                let mut candidates = route.candidates.iter();
                let bundled = candidates.find(|it| it.origin == Origin::Bundled);
                let script = bundled.and_then(|it| setup.text_of(it.file.as_ref()?));
                workspace.carry_script(catalog, &route.key, script.unwrap_or_default().text());
            }
        }
        workspace
    }

    /// Hands over each report on a file, for as long as `goes_on` says so.
    pub(crate) fn judge_each(
        self,
        read: &Resources,
        setup: &Setup,
        goes_on: impl FnMut(Report) -> bool,
    ) {
        let Ok(loaded) = self.load(setup, &read.items) else {
            return;
        };
        let (check, options) = (&*loaded.check, Options::at(setup.now));
        let groups = read.groups(setup.system, 0..read.items.len()).into_iter();
        groups
            .map(|group| subjects::judge(check, &read.items[group], &read.file, options))
            .all(goes_on);
    }
}

/// Each file of resources, with what judges it when it is on show. The one on show comes first.
pub(crate) fn files_as_shown(question: &Question) -> impl Iterator<Item = (Resources, Setup)> {
    let (workspace, mut showing) = (&question.workspace, question.clone());
    let shown = workspace.shown_resource();
    let others = workspace.resource_names().filter(move |it| *it != shown);
    let names = [shown].into_iter().chain(others);
    names.filter(|it| workspace.has_text(it)).map(move |name| {
        showing.workspace.show_resource(name, None);
        let read = Resources::of(workspace, name);
        let setup = setup_on_show(&showing, &read);
        (read, setup)
    })
}
