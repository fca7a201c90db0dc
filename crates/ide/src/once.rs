//! What a verdict that is not healthy is waiting for.

use healthpad_check::subjects::{self, Item};
use healthpad_check::{Check, FULL_RUN, Report, Status};
use healthpad_manifest::TextFile;

use crate::resources::{Resources, are_copyable};
use crate::search::Inputs;
use crate::verdict::setup_on_show;
use crate::{Ide, Once, Question, Schemas, Setup};

/// Of a command's verdicts that are not healthy, so many are searched, so that a dump stays quick.
const MOST_SEARCHES: usize = 25;
const MOST_EFFORT: u64 = FULL_RUN;
/// A check that takes longer than this cannot run often enough to find anything.
const SLOWEST_RUN: u64 = FULL_RUN / 100;

/// What the verdicts of one command may still spend.
pub(crate) struct Allowance {
    is_unlimited: bool,
    searches: usize,
    effort: u64,
}

impl Allowance {
    pub fn new(is_unlimited: bool) -> Allowance {
        Allowance {
            is_unlimited,
            searches: 0,
            effort: 0,
        }
    }

    /// None if nothing was looked for.
    pub fn once(
        &mut self,
        setup: &Setup,
        check: &dyn Check,
        (group, file): (&[Item], &TextFile),
        report: &Report,
    ) -> Option<Option<Once>> {
        let is_left = self.searches < MOST_SEARCHES && self.effort < MOST_EFFORT;
        let waits = report.outcome.status()? != Status::Healthy && report.effort < SLOWEST_RUN;
        (waits && (is_left || self.is_unlimited)).then_some(())?;
        self.searches += 1;
        Some(self.search(setup, check, (group, file), &Schemas::default()))
    }

    fn search(
        &mut self,
        setup: &Setup,
        check: &dyn Check,
        (group, file): (&[Item], &TextFile),
        schemas: &Schemas,
    ) -> Option<Once> {
        are_copyable(group).then_some(())?;
        let (subjects, mut inputs) = (subjects::written(group, file).ok()?, Inputs::default());
        inputs
            .add(setup.system, &[check], &subjects, (file, None), schemas)
            .ok()?;
        inputs.list.iter().find_map(|input| {
            let (once, effort) = Once::of(check, input, setup.now);
            self.effort += effort;
            once
        })
    }
}

impl Ide {
    /// For the verdict on show. None if that is healthy, or no change was found that makes it so.
    pub fn once(self, question: &Question) -> Option<Once> {
        let read = Resources::on_show(&question.workspace);
        let setup = setup_on_show(question, &read);
        let check = self.load(&setup, &read.items).ok()?.check;
        let group = (&read.items[read.subjects(setup.system)], &read.file);
        let schemas = Schemas::kept_in(&question.workspace);
        Allowance::new(true).search(&setup, &*check, group, &schemas)
    }
}
