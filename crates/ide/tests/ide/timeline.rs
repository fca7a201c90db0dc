use healthpad_ide::Question;

use crate::{ide, oven, workspace};

/// 2026-01-15 12:00:00 UTC.
const NOON: i64 = 1_768_478_400;

/// For a script whose status is this expression of `age`, the seconds since noon.
fn timeline(status: &str) -> Option<String> {
    let script =
        format!("local age = require('os').time() - {NOON}\nreturn {{ status = {status} }}");
    look_ahead(&script)
}

fn look_ahead(script: &str) -> Option<String> {
    let timeline = ide().timeline(&Question::new(workspace(script, &oven("")), NOON))?;
    Some(timeline.in_words(healthpad_ide::systems::default()))
}

#[test]
fn a_deadline_is_found_to_the_second() {
    assert_eq!(
        timeline("age > 617 and 'Degraded' or 'Progressing'").unwrap(),
        "Progressing until 12:10:18, then Degraded"
    );
    assert_eq!(
        timeline("age >= 90 * 86400 and 'Degraded' or 'Healthy'").unwrap(),
        "Healthy until 2026-04-15 12:00:00, then Degraded"
    );
}

#[test]
fn two_turns_within_a_minute_are_both_found() {
    assert_eq!(
        timeline("age < 10 and 'Healthy' or age < 20 and 'Progressing' or nil + 1").unwrap(),
        "Healthy until 12:00:10, then Progressing until 12:00:20, then Unknown"
    );
}

#[test]
fn a_cycle_is_cut_short() {
    assert_eq!(
        timeline("age % 7200 < 3600 and 'Healthy' or 'Suspended'").unwrap(),
        "Healthy until 13:00:00, then Suspended until 14:00:00, then Healthy until 15:00:00, \
         then Suspended, and so on"
    );
}

#[test]
fn a_verdict_that_time_leaves_alone_says_so() {
    assert_eq!(
        timeline("'Healthy'").unwrap(),
        "Healthy for the next 10 years"
    );
    assert_eq!(look_ahead("return {}"), None);
}
