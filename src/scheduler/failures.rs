//! The jobs that a pane is waiting for and that failed, so that none fails in silence.

use std::cell::RefCell;

use yew::prelude::*;

use super::hook::{Audience, tell, use_subscription};

thread_local! {
    static FAILURES: RefCell<Vec<Failure>> = RefCell::default();
    static AUDIENCE: Audience = Audience::default();
}

#[derive(Clone, PartialEq)]
pub(super) struct Failure {
    pub cause: String,
    pub retry: Callback<()>,
}

/// Why some job of [`use_job`](super::use_job) has no answer.
#[hook]
pub fn use_failure() -> Option<String> {
    use_subscription(AUDIENCE.with(Audience::clone));
    FAILURES.with_borrow(|all| Some(all.first()?.cause.clone()))
}

/// Runs each of those jobs again.
pub fn retry() {
    let failures = FAILURES.with_borrow(Vec::clone);
    failures.iter().for_each(|failure| failure.retry.emit(()));
}

/// Lists a failure for as long as the caller has it.
#[hook]
pub(super) fn use_listing(failure: Option<Failure>) {
    let cause = failure.as_ref().map(|failure| failure.cause.clone());
    use_effect_with(cause, |_| {
        if let Some(failure) = &failure {
            change(|all| all.push(failure.clone()));
        }
        move || {
            if let Some(failure) = failure {
                change(|all| all.retain(|other| *other != failure));
            }
        }
    });
}

fn change(change: impl FnOnce(&mut Vec<Failure>)) {
    FAILURES.with_borrow_mut(change);
    AUDIENCE.with(tell);
}
