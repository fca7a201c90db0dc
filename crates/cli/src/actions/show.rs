//! Actions and their effects, for people.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use healthpad_ide::actions::{Action, Effect, Failure, Line, Operation};
use healthpad_ide::{Outcome, Status};

use crate::render::{self, FAINT, block, harmless, paint};

const UNCONSULTED: &str = "Argo CD's bundled actions were not consulted.";

/// `help` says how to have the bundled actions consulted, if they were not.
pub fn actions(actions: &[Action], help: Option<&str>) -> String {
    match (actions, help) {
        ([], Some(help)) => {
            return block("", &format!("None configured. {UNCONSULTED}")) + &block("help: ", help);
        }
        ([], None) => return block("", "No actions."),
        _ => {}
    }
    let width = actions
        .iter()
        .map(|action| action.name.chars().count())
        .max();
    let line = |action: &Action| {
        let name = format!("{:1$}", action.name, width.unwrap_or(0).min(60));
        let (style, state) = match action.disabled {
            true => (FAINT, "disabled"),
            false => (Style::new(), "enabled "),
        };
        let mut parts = vec![name, state.into()];
        parts.extend(Some(action.display_name.clone()).filter(|label| !label.is_empty()));
        parts.extend(
            action
                .params
                .iter()
                .map(|param| format!("--param {}=…", param.name)),
        );
        format!("  {}\n", paint(style, parts.join("  ").trim_end()))
    };
    actions.iter().map(line).collect()
}

pub fn no_such_action(name: &str, names: &[String], help: Option<&str>) -> String {
    let mut hint = format!("This kind has no script for `{name}`.");
    if !names.is_empty() {
        hint += &format!(" It has `{}`.", names.join("`, `"));
    }
    if let Some(help) = help {
        hint += &format!(" {UNCONSULTED} {help}");
    }
    hint
}

pub fn effects(effects: &[Effect]) -> String {
    match effects {
        [] => block(
            "",
            "The action returns an empty list, so it changes nothing.",
        ),
        _ => effects.iter().map(effect).collect(),
    }
}

fn effect(effect: &Effect) -> String {
    let mut text = match effect.operation {
        Operation::Patch if effect.hunks.is_empty() => block("", "The patch changes nothing."),
        Operation::Patch => block("patch: ", &effect.subject.to_string()),
        Operation::Create => block("create: ", &effect.subject.to_string()),
        Operation::Missing => String::new(),
    };
    let hunks = effect
        .hunks
        .iter()
        .map(|hunk| hunk.iter().map(line).collect());
    text += &hunks.collect::<Vec<String>>().join(&block("", "⋮"));
    text + &block("warning: ", &effect.warnings.join("\n"))
}

pub fn line(line: &Line) -> String {
    let style = match line.sign {
        '+' => AnsiColor::Green.on_default(),
        '-' => AnsiColor::Red.on_default(),
        _ => FAINT,
    };
    format!(
        "  {}\n",
        paint(style, &format!("{} {}", line.sign, line.text))
    )
}

pub fn health(health: Option<&[Outcome; 2]>) -> String {
    let line = |(label, outcome): (&str, &Outcome)| {
        let status = render::status(outcome.status().unwrap_or(Status::Unknown));
        let message = harmless(outcome.message());
        format!("  {} {status}  {message}\n", paint(FAINT, label))
    };
    let labels = ["health before:", "health after: "].into_iter();
    labels.zip(health.into_iter().flatten()).map(line).collect()
}

pub fn failure(failure: &Failure, name_of: impl Fn(&Path) -> String) -> String {
    let (file, source, error) = failure.in_file();
    render::script_error(&error, &name_of(file), source)
}
