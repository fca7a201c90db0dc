//! Decides what each worker does next. It runs one task at a time, so answers come in order.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use yew::Callback;

use super::worker::{Reply, Worker};
use super::{NextFrame, Progress};

/// A run this old is shown as still going, and a newer request cancels it instead of waiting.
const SLOW_MS: u32 = 120;
/// A job that was slow waits this long after a key. The next key would only cancel it, and a browser
/// lets a cancelled worker run on for up to two seconds.
const TYPING_PAUSE_MS: u32 = 300;
/// A backstop only: the engine's fuel ends every script well before this.
const WATCHDOG_SECONDS: u32 = 60;

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

/// The most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Verdict,
    Call,
    Background,
}

pub struct Task {
    pub kind: Kind,
    pub worker: &'static str,
    pub name: &'static str,
    pub job: Rc<dyn Any>,
    /// Put off until the task runs, which most never do while the user types.
    pub encode: fn(&dyn Any) -> Vec<u8>,
    pub listener: Callback<Progress<Vec<u8>>>,
    pub retried: bool,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<Task>,
    lanes: Vec<Lane>,
    /// The jobs whose last run was slow. They let the others go first.
    slow_jobs: Vec<&'static str>,
    /// Background tasks wait while this is set, which is until what asked for them is painted.
    hold: Option<NextFrame>,
    /// Those of the slow jobs also wait while this is set.
    typing: Option<Timeout>,
}

struct Lane {
    name: &'static str,
    worker: Worker,
    ready: bool,
    run: Option<Run>,
}

struct Run {
    task: Task,
    slow: bool,
    _timers: [Timeout; 2],
}

/// A listener to tell once the queue is free again, since it may well submit a task.
type News = Option<(Callback<Progress<Vec<u8>>>, Progress<Vec<u8>>)>;

pub fn submit(task: Task) {
    update(|queue| {
        queue.waiting.retain(|older| !task.replaces(older));
        match task.kind {
            Kind::Verdict => queue.make_way_for_verdict(),
            Kind::Background => queue.hold_until_painted(),
            Kind::Call => {}
        }
        queue.waiting.push(task);
        None
    });
}

pub fn is_judging() -> bool {
    QUEUE.with_borrow(Queue::is_judging)
}

/// For a verdict that no worker gave.
pub fn make_way_for_verdict() {
    QUEUE.with_borrow_mut(Queue::make_way_for_verdict);
}

fn update(change: impl FnOnce(&mut Queue) -> News) {
    let news = QUEUE.with_borrow_mut(|queue| {
        let news = change(queue);
        queue.cancel_slow_runs();
        queue.start_runs();
        news
    });
    if let Some((listener, progress)) = news {
        listener.emit(progress);
    }
}

/// A timer set in a frame's callback fires once that frame is painted.
fn release_after_frame() -> Timeout {
    Timeout::new(0, || update(|queue| queue.hold.take().and(None)))
}

impl Task {
    fn replaces(&self, older: &Task) -> bool {
        match (self.kind, older.kind) {
            (Kind::Verdict, Kind::Verdict) => true,
            (Kind::Background, Kind::Background) => self.name == older.name,
            _ => false,
        }
    }
}

impl Queue {
    fn make_way_for_verdict(&mut self) {
        self.hold_for_verdict();
        let pause = || update(|queue| queue.typing.take().and(None));
        self.typing = Some(Timeout::new(TYPING_PAUSE_MS, pause));
    }

    fn is_judging(&self) -> bool {
        let runs = self.lanes.iter().filter_map(|lane| lane.run.as_ref());
        let mut tasks = runs.map(|run| &run.task).chain(&self.waiting);
        tasks.any(|task| task.kind == Kind::Verdict)
    }

    fn hold_until_painted(&mut self) {
        self.hold
            .get_or_insert_with(|| NextFrame::new(release_after_frame));
    }

    /// The other panes follow the verdict by a frame, and only then ask for their jobs.
    fn hold_for_verdict(&mut self) {
        self.hold = Some(NextFrame::new(|| NextFrame::new(release_after_frame)));
    }

    /// Ends the workers whose slow run is outdated, or keeps a more urgent task waiting.
    fn cancel_slow_runs(&mut self) {
        let waiting = &self.waiting;
        let outdated = |task: &Task| waiting.iter().any(|newer| newer.replaces(task));
        let in_the_way = |task: &Task| {
            let is_urgent = |other: &Task| other.worker == task.worker && other.kind < task.kind;
            task.kind == Kind::Background && waiting.iter().any(is_urgent)
        };
        let ended = self.lanes.extract_if(.., |lane| {
            let slow = lane.run.as_ref().filter(|run| run.slow);
            slow.is_some_and(|run| outdated(&run.task) || in_the_way(&run.task))
        });
        let tasks = ended.filter_map(|lane| Some(lane.run?.task));
        let interrupted: Vec<_> = tasks.filter(|task| !outdated(task)).collect();
        self.waiting.extend(interrupted);
    }

    fn start_runs(&mut self) {
        while let Some(next) = self.next_task() {
            let name = self.waiting[next].worker;
            match self.lanes.iter_mut().find(|lane| lane.name == name) {
                Some(lane) => lane.start(self.waiting.remove(next)),
                None => self.lanes.push(Lane::new(name)),
            }
        }
    }

    /// The most urgent task whose worker is free, or has yet to be started.
    fn next_task(&self) -> Option<usize> {
        let judging = self.is_judging();
        let is_slow = |task: &Task| self.slow_jobs.contains(&task.name);
        let is_held = |task: &Task| {
            let is_early = judging || self.hold.is_some() || self.typing.is_some() && is_slow(task);
            task.kind == Kind::Background && is_early
        };
        let is_busy = |name| {
            let mut lanes = self.lanes.iter();
            lanes.any(|lane| lane.name == name && (!lane.ready || lane.run.is_some()))
        };
        let tasks = self.waiting.iter().enumerate();
        tasks
            .filter(|(_, task)| !(is_busy(task.worker) || is_held(task)))
            .min_by_key(|(_, task)| (task.kind, is_slow(task)))
            .map(|(index, _)| index)
    }

    fn receive(&mut self, worker: &str, reply: Reply) -> News {
        let index = self.lanes.iter().position(|lane| lane.name == worker)?;
        match reply {
            Reply::Ready => {
                self.lanes[index].ready = true;
                None
            }
            Reply::Partly(done, all) => {
                let run = self.lanes[index].run.as_ref().filter(|run| run.slow)?;
                Some((run.task.listener.clone(), Progress::Partly(done, all)))
            }
            Reply::Answer(bytes) => {
                let run = self.lanes[index].run.take()?;
                if !run.slow {
                    self.slow_jobs.retain(|name| *name != run.task.name);
                }
                self.finish(run.task, Ok(bytes))
            }
            Reply::Crashed(cause) => {
                let task = self.end_worker(worker)?;
                if task.retried {
                    return self.finish(task, Err(cause));
                }
                if !self.waiting.iter().any(|newer| newer.replaces(&task)) {
                    self.waiting.insert(
                        0,
                        Task {
                            retried: true,
                            ..task
                        },
                    );
                }
                None
            }
        }
    }

    /// Gives the task to blame. If none ran it is the next, or a worker that cannot load would be
    /// restarted for ever.
    fn end_worker(&mut self, worker: &str) -> Option<Task> {
        let lane = self
            .lanes
            .extract_if(.., |lane| lane.name == worker)
            .next()?;
        let next = || {
            self.waiting
                .extract_if(.., |task| task.worker == worker)
                .next()
        };
        lane.run.map(|run| run.task).or_else(next)
    }

    fn mark_slow(&mut self, worker: &str) -> News {
        let lane = self.lanes.iter_mut().find(|lane| lane.name == worker)?;
        let run = lane.run.as_mut()?;
        run.slow = true;
        if !self.slow_jobs.contains(&run.task.name) {
            self.slow_jobs.push(run.task.name);
        }
        Some((run.task.listener.clone(), Progress::Slow))
    }

    fn give_up(&mut self, worker: &str) -> News {
        let task = self.end_worker(worker)?;
        self.finish(
            task,
            Err(format!("no answer in {WATCHDOG_SECONDS} seconds")),
        )
    }

    fn finish(&mut self, task: Task, result: Result<Vec<u8>, String>) -> News {
        if task.kind == Kind::Verdict {
            self.hold_for_verdict();
        }
        Some((task.listener, Progress::Done(result)))
    }
}

impl Lane {
    fn new(name: &'static str) -> Lane {
        Lane {
            name,
            worker: Worker::start(name, |name, reply| {
                update(|queue| queue.receive(name, reply))
            }),
            ready: false,
            run: None,
        }
    }

    fn start(&mut self, task: Task) {
        self.worker.ask(task.name, &(task.encode)(&*task.job));
        let name = self.name;
        let timer = |milliseconds, act: fn(&mut Queue, &str) -> News| {
            Timeout::new(milliseconds, move || update(|queue| act(queue, name)))
        };
        self.run = Some(Run {
            task,
            slow: false,
            _timers: [
                timer(SLOW_MS, Queue::mark_slow),
                timer(WATCHDOG_SECONDS * 1000, Queue::give_up),
            ],
        });
    }
}
