//! A job's newest answer, shared by every component that asks for it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use jobs::Job;
use yew::prelude::*;

use super::failures::{Failure, use_listing};
use super::{Kind, Progress, submit};

thread_local! {
    /// One `Topic` for each type of job.
    static TOPICS: RefCell<Vec<Rc<dyn Any>>> = RefCell::default();
}

/// Keeps a job answered, and renders the caller again with each answer. `None` asks for nothing.
///
/// The latest request of each type wins. Components that make equal requests share one run, so
/// build the request in a hook of your own and call that from each.
#[hook]
pub fn use_job<J>(job: Option<J>) -> Latest<J>
where
    J: Job,
{
    let topic = Topic::<J>::shared();
    let asked = job.map(|job| topic.reuse(job));
    use_subscription(topic.audience.clone());
    use_effect_with(asked.clone(), {
        let topic = topic.clone();
        move |asked| asked.iter().for_each(|job| topic.ask(job))
    });
    let done = topic.done.borrow().clone().filter(|_| asked.is_some());
    let cause = done.as_ref().and_then(|done| done.result.as_ref().err());
    use_listing(cause.map(|cause| {
        let topic = topic.clone();
        Failure {
            cause: cause.clone(),
            retry: Callback::from(move |()| topic.retry()),
        }
    }));
    Latest {
        is_current: done.as_ref().map(|done| &done.job) == asked.as_ref(),
        is_slow: topic.slow.get() && asked.is_some(),
        progress: topic.progress.get(),
        done,
    }
}

pub struct Latest<J: Job> {
    done: Option<Rc<Done<J>>>,
    is_current: bool,
    is_slow: bool,
    progress: Option<(usize, usize)>,
}

struct Done<J: Job> {
    job: Rc<J>,
    result: Result<J::Answer, String>,
}

impl<J: Job> Latest<J> {
    /// The newest answer, which may be to an older request. Show this, so that nothing flickers.
    pub fn answer(&self) -> Option<&J::Answer> {
        self.done.as_ref()?.result.as_ref().ok()
    }

    /// The answer to this very request. Use this for spans, which an edit outdates.
    pub fn current(&self) -> Option<&J::Answer> {
        self.answer().filter(|_| self.is_current)
    }

    /// Why the worker gave no answer: a fault of healthpad's or the browser's.
    pub fn failure(&self) -> Option<&str> {
        Some(self.done.as_ref()?.result.as_ref().err()?)
    }

    /// Whether this very request has been answered, or has failed.
    pub fn is_done(&self) -> bool {
        self.is_current && self.done.is_some()
    }

    /// Whether the next answer is taking long enough to say so.
    pub fn is_slow(&self) -> bool {
        self.is_slow
    }

    /// How many steps of a slow run are done, and of how many, if its job reports that.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.progress
    }
}

struct Topic<J: Job> {
    asked: RefCell<Option<Rc<J>>>,
    done: RefCell<Option<Rc<Done<J>>>>,
    slow: Cell<bool>,
    progress: Cell<Option<(usize, usize)>>,
    audience: Audience,
}

pub(super) type Audience = Rc<RefCell<Vec<Callback<()>>>>;

pub(super) fn tell(audience: &Audience) {
    let audience = audience.borrow().clone();
    audience.iter().for_each(|render| render.emit(()));
}

impl<J: Job> Topic<J> {
    fn shared() -> Rc<Self> {
        TOPICS.with_borrow_mut(|topics| {
            let known = topics
                .iter()
                .find_map(|topic| topic.clone().downcast().ok());
            known.unwrap_or_else(|| {
                let topic = Rc::new(Topic {
                    asked: RefCell::default(),
                    done: RefCell::default(),
                    slow: Cell::default(),
                    progress: Cell::default(),
                    audience: Audience::default(),
                });
                topics.push(topic.clone());
                topic
            })
        })
    }

    /// The request already made, if it equals this one.
    fn reuse(&self, job: J) -> Rc<J> {
        let asked = self.asked.borrow().clone();
        asked
            .filter(|asked| **asked == job)
            .unwrap_or_else(|| Rc::new(job))
    }

    /// Does nothing the second time, when several components have had the same failure.
    fn retry(self: &Rc<Self>) {
        if self.done.take().is_some() {
            self.asked.take().inspect(|job| self.ask(job));
            tell(&self.audience);
        }
    }

    fn ask(self: &Rc<Self>, job: &Rc<J>) {
        if self.asked.borrow().as_ref() == Some(job) {
            return;
        }
        self.asked.replace(Some(job.clone()));
        let (topic, asked) = (self.clone(), job.clone());
        let listener = Callback::from(move |progress| {
            // The worker that was asked before may answer after the one that is asked now.
            let is_left = |newer: &Rc<J>| newer.worker() != asked.worker();
            if topic.asked.borrow().as_ref().is_some_and(is_left) {
                return;
            }
            topic.slow.set(!matches!(progress, Progress::Done(_)));
            topic.progress.set(match progress {
                Progress::Partly(done, all) => Some((done, all)),
                _ => None,
            });
            if let Progress::Done(result) = progress {
                let job = asked.clone();
                topic.done.replace(Some(Rc::new(Done { job, result })));
            }
            tell(&topic.audience);
        });
        submit(Kind::Background, job.clone(), listener);
    }
}

#[hook]
pub(super) fn use_subscription(audience: Audience) {
    let update = use_force_update();
    use_effect_with((), move |()| {
        let render = Callback::from(move |()| update.force_update());
        audience.borrow_mut().push(render.clone());
        move || audience.borrow_mut().retain(|other| *other != render)
    });
}
