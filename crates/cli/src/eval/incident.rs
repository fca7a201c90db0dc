//! What holds an application up: an Application's record, and where a sync would stop.

use healthpad_ide::Report;
use healthpad_ide::incident::{
    APPLICATION, Application, Brief, Holder, Incident, Line, Task, Waves,
};
use serde_json::{Value, json};

use super::table;
use crate::json::merge;
use crate::render::{block, bold, harmless};
use crate::terminal::Terminal;

const EXAMPLE: &str = "healthpad export --child-apps";

/// No catalogue has a check for one.
pub fn is_application(report: &Report) -> bool {
    let subject = report.subject.as_ref();
    subject.is_some_and(|subject| subject.group_kind() == APPLICATION)
}

/// For people. It comes last, where a terminal leaves it in view.
pub fn print(incident: &Incident, terminal: &mut Terminal) {
    let briefs = incident.briefs();
    if terminal.is_json || briefs.is_empty() {
        return;
    }
    let mut text: String = briefs.iter().map(brief).collect();
    if briefs.iter().any(|brief| brief.offers_example) {
        text += &block(
            "help: ",
            "This prints a check for child Applications, ready for argocd-cm:",
        );
        text += &command(EXAMPLE);
    }
    terminal.print(text.trim_end());
}

fn brief(brief: &Brief) -> String {
    let start = match brief.title.as_str() {
        "" => harmless(&brief.headline) + "\n",
        title => format!("{}\n{}", bold(title), block("", &brief.headline)),
    };
    format!(
        "\n{start}{}",
        brief.lines.iter().map(line).collect::<String>()
    )
}

fn line(line: &Line) -> String {
    let start = match line.subject.as_str() {
        "" => block("", &line.text),
        subject => {
            let health = line
                .health
                .map(|it| table::health(it) + "  ")
                .unwrap_or_default();
            format!(
                "  {health}{}\n{}",
                harmless(subject),
                block("  ", &line.text)
            )
        }
    };
    start + &block("  > ", &line.message) + &command(&line.command)
}

/// Alone on its line, so that it can be copied whole.
fn command(command: &str) -> String {
    block("  ", command)
}

/// Makes the further keys of each resource's line.
pub fn for_programs(incident: &Incident) -> impl Fn(usize) -> Value {
    let waves = incident.waves.as_ref().map(|waves| (waves, stop(waves)));
    move |item| {
        let recorded = incident.applications.get(&item);
        let placed = waves.as_ref().map(|(waves, stop)| {
            let steps = waves.tasks_of(item).iter().map(|task| step(waves, task));
            json!({ "syncSteps": Value::from_iter(steps), "syncStop": stop })
        });
        let lacks_check = incident.lacks_child_check(item);
        merge([
            recorded
                .map(|it| json!({ "application": application(it) }))
                .into(),
            placed.into(),
            lacks_check.then(|| json!({ "childCheck": EXAMPLE })).into(),
        ])
    }
}

fn step(waves: &Waves, task: &Task) -> Value {
    json!({
        "phase": task.step.phase.as_str(),
        "wave": task.step.wave,
        "effect": task.effect.id(),
        "reached": waves.reaches(task),
        "holds": waves.holds(task),
    })
}

fn stop(waves: &Waves) -> Value {
    json!({
        "phase": waves.stop.map(|stop| stop.phase.as_str()),
        "wave": waves.stop.map(|stop| stop.wave),
        "effect": waves.stop.map(|_| if waves.waits() { "waits" } else { "fails" }),
        "open": waves.is_open(),
        "summary": waves.headline(),
    })
}

fn application(application: &Application) -> Value {
    let operation = application.operation.as_ref().map(|operation| {
        json!({
            "state": operation.state.id(),
            "phase": operation.phase,
            "message": operation.message,
            "startedAt": operation.started_at,
            "retries": operation.retries,
        })
    });
    let conditions = application.conditions.iter();
    let conditions = conditions.map(|(name, message)| json!({ "type": name, "message": message }));
    let note = |line: Line| {
        let command = Some(line.command).filter(|it| !it.is_empty());
        json!({ "text": line.text, "command": command })
    };
    json!({
        "summary": application.headline(),
        "health": application.health,
        "sync": application.sync,
        "deleting": application.is_deleted,
        "operation": operation,
        "conditions": Value::from_iter(conditions),
        "resources": Value::from_iter(application.holders.iter().map(holder)),
        "healthRecorded": application.records_health,
        "cluster": application.cluster,
        "fetchAll": application.fetch_all(),
        "notes": Value::from_iter(application.advice().into_iter().map(note)),
    })
}

fn holder(holder: &Holder) -> Value {
    json!({
        "subject": holder.subject,
        "reason": holder.hold.id(),
        "health": holder.health,
        "message": holder.message,
        "wave": holder.wave,
        "command": holder.command(),
    })
}
