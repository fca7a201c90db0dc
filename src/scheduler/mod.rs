//! Runs jobs in workers: [`use_job`] for what follows the workspace, [`call`] for one-off requests.

mod failures;
mod frame;
mod glance;
mod hook;
mod queue;
mod worker;

use std::any::Any;
use std::rc::Rc;

use futures_channel::oneshot;
use jobs::Job;
use yew::Callback;

pub use failures::{retry, use_failure};
pub use frame::NextFrame;
pub use glance::glance;
pub use hook::{Latest, use_job};
use queue::{Kind, Task};

/// What becomes of a job. One that a newer request replaces hears no more.
pub enum Progress<T> {
    Slow,
    /// So many steps are done, of so many.
    Partly(usize, usize),
    /// The error is a fault of healthpad's or the browser's, never of the user's texts.
    Done(Result<T, String>),
}

/// Runs a job once, ahead of those of [`use_job`]. No later request cancels it.
pub async fn call<J: Job>(job: J) -> Result<J::Answer, String> {
    once(|listener| submit(Kind::Call, Rc::new(job), listener)).await
}

/// As [`call`], for a worker that is built apart from the jobs, and turns one text into another.
pub async fn call_worker(worker: &'static str, text: String) -> Result<String, String> {
    let task = |listener| Task {
        kind: Kind::Call,
        worker,
        name: worker,
        job: Rc::new(text),
        encode: |text| {
            text.downcast_ref::<String>()
                .cloned()
                .unwrap_or_default()
                .into()
        },
        listener,
        retried: false,
    };
    let answer = once(|listener| queue::submit(task(listener))).await?;
    String::from_utf8(answer).map_err(|error| error.to_string())
}

async fn once<T: 'static>(start: impl FnOnce(Callback<Progress<T>>)) -> Result<T, String> {
    let (sender, receiver) = oneshot::channel();
    let sender = std::cell::Cell::new(Some(sender));
    let listener = Callback::from(move |progress| {
        if let Progress::Done(result) = progress
            && let Some(sender) = sender.take()
        {
            let _ = sender.send(result);
        }
    });
    start(listener);
    receiver.await.expect("a call is always answered")
}

/// Runs the job that gives the verdict. Those of [`use_job`] wait until its answer is painted.
pub fn judge<J: Job>(job: J, listener: Callback<Progress<J::Answer>>) {
    submit(Kind::Verdict, Rc::new(job), listener);
}

fn submit<J: Job>(kind: Kind, job: Rc<J>, listener: Callback<Progress<J::Answer>>) {
    queue::submit(Task {
        kind,
        worker: job.worker(),
        name: jobs::name::<J>(),
        job,
        encode: encode::<J>,
        listener: listener.reform(|progress: Progress<Vec<u8>>| match progress {
            Progress::Slow => Progress::Slow,
            Progress::Partly(done, all) => Progress::Partly(done, all),
            Progress::Done(result) => Progress::Done(result.and_then(|bytes| decode::<J>(&bytes))),
        }),
        retried: false,
    });
}

fn encode<J: Job>(job: &dyn Any) -> Vec<u8> {
    let job: &J = job.downcast_ref().expect("a task holds its own job");
    postcard::to_stdvec(job).expect("a job is plain data")
}

fn decode<J: Job>(bytes: &[u8]) -> Result<J::Answer, String> {
    postcard::from_bytes(bytes).map_err(|error| error.to_string())
}
