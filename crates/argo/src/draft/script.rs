//! Writes the Lua for a shape. It uses no library, so it runs in the closed sandbox.

use crate::analysis::path::is_lua_name;

use super::shape::{Conditions, Shape, Signal};
use healthpad_check::vocabulary::{Meaning, meaning};

pub fn write(kind: &str, shape: &Shape) -> String {
    let kind: String = kind
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(63)
        .collect();
    let kind = if kind.is_empty() { "resource" } else { &kind };
    let needs_spec = shape.pause.is_some()
        || matches!(shape.signal, Signal::Replicas { desired, .. } if desired.starts_with("spec"));
    let has_status = !matches!(shape.signal, Signal::Nothing { has_status: false });

    let mut head =
        format!("-- A draft for {kind}: check it against what its controller reports.\n");
    if needs_spec {
        head += "local spec = obj.spec or {}\n";
    }
    let reads_status =
        shape.has_observed_generation || !matches!(shape.signal, Signal::Nothing { .. });
    if reads_status {
        head += "local status = obj.status or {}\n";
    }
    let mut parts = vec![head];
    if let Some(flag) = &shape.pause {
        parts.push(when(
            &format!("spec.{flag}"),
            "Suspended",
            &quote(&format!("spec.{flag} is set")),
        ));
    }
    let message = |fallback: &str| match &shape.message {
        Some(field) => format!("status.{field} or {fallback}"),
        None => fallback.into(),
    };
    let own_generation = shape
        .has_observed_generation
        .then_some("status.observedGeneration");
    if !matches!(shape.signal, Signal::Conditions(_)) {
        parts.extend(generation_check(own_generation.as_slice()));
    }
    match &shape.signal {
        Signal::Conditions(conditions) => parts.extend(by_conditions(conditions, own_generation)),
        Signal::Phase { field, values } => parts.push(by_phase(field, values, &message("phase"))),
        Signal::Replicas {
            ready,
            desired,
            has_updated,
        } => parts.push(by_replicas(ready, desired, *has_updated)),
        Signal::Flag(flag) => parts.push(
            when(&field_of("status", flag), "Healthy", &message("\"Ready\""))
                + &verdict("Progressing", &message("\"Waiting to become ready\"")),
        ),
        Signal::Nothing { .. } if has_status => parts.push(
            "-- No field of the status has a usual name. Test the one that says it is ready.\n"
                .to_owned()
                + &when("not obj.status", "Progressing", WAITING)
                + &verdict("Healthy", "\"The controller has reported\""),
        ),
        Signal::Nothing { .. } => parts.push(
            "-- The CRD declares no status, so there is nothing to wait for.\n".to_owned()
                + &verdict("Healthy", "\"The resource exists\""),
        ),
    }
    parts.join("\n")
}

const WAITING: &str = "\"Waiting for the controller\"";

fn generation_check(sources: &[&str]) -> Option<String> {
    let observed = sources.join(" or ");
    let check = when(
        "observed and observed < (obj.metadata.generation or 0)",
        "Progressing",
        "\"The spec has changed\"",
    );
    (!sources.is_empty()).then(|| {
        format!(
            "-- Until the controller has seen the latest spec, the status tells of an earlier one.\n\
             local observed = tonumber({observed} or \"\")\n{check}"
        )
    })
}

fn by_conditions(conditions: &Conditions, own_generation: Option<&str>) -> Vec<String> {
    let message = |of: &str, fallback: &str| match conditions.has_message {
        true => format!("{of}.message or {}", quote(fallback)),
        false => quote(fallback),
    };
    let summary = &conditions.summary;
    let mut parts = vec![format!(
        "-- By type, so that their order does not matter.\n\
         local conditions = {{}}\n\
         for _, condition in ipairs(status.conditions or {{}}) do\n  \
           conditions[condition.type] = condition\n\
         end\n\
         local ready = {} or {{}}\n",
        field_of("conditions", summary)
    )];
    let of_condition = conditions
        .has_observed_generation
        .then_some("ready.observedGeneration");
    parts.extend(generation_check(&Vec::from_iter(
        own_generation.into_iter().chain(of_condition),
    )));
    if !conditions.failures.is_empty() {
        let names: Vec<_> = conditions.failures.iter().map(|name| quote(name)).collect();
        let text = if conditions.has_message {
            "failure.message or name"
        } else {
            "name"
        };
        parts.push(format!(
            "for _, name in ipairs({{ {} }}) do\n  \
               local failure = conditions[name] or {{}}\n  \
               if failure.status == \"True\" then\n    {}  end\n\
             end\n",
            names.join(", "),
            verdict("Degraded", text)
        ));
    }
    parts.push(when(
        "ready.status == \"True\"",
        "Healthy",
        &message("ready", summary),
    ));
    let mut last = String::new();
    let mut failed = "ready.status == \"False\"".to_owned();
    if let Some(reasons) = &conditions.transient_reasons {
        last +=
            "-- Many controllers say False during a normal start too. List those reasons here.\n";
        last += &table(
            "underWay",
            reasons.iter().map(|reason| (reason, "true".into())),
        );
        failed += " and not underWay[ready.reason or \"\"]";
    }
    last += &when(
        &failed,
        "Degraded",
        &message("ready", &format!("{summary} is False")),
    );
    parts.push(
        last + &verdict(
            "Progressing",
            &message("ready", &format!("Waiting for {summary}")),
        ),
    );
    parts
}

fn by_phase(field: &str, values: &[String], message: &str) -> String {
    let entries = values
        .iter()
        .filter(|value| !value.is_empty())
        .map(|value| {
            let status = match meaning(value) {
                Some(Meaning::Done) => "Healthy",
                Some(Meaning::Failed) => "Degraded",
                Some(Meaning::Paused) => "Suspended",
                Some(Meaning::UnderWay) | None => "Progressing",
            };
            (value, quote(status))
        });
    format!(
        "local phase = {}\n{}\n\
         -- Guessed from the names. Any other value counts as Progressing.\n{}\
         return {{ status = statuses[phase] or \"Progressing\", message = {message} }}\n",
        field_of("status", field),
        when("not phase", "Progressing", WAITING),
        table("statuses", entries),
    )
}

fn by_replicas(ready: &str, desired: &str, has_updated: bool) -> String {
    let mut text = when("next(status) == nil", "Progressing", WAITING);
    text += &format!(
        "\n-- Counters are left out of the status while they are zero.\n\
         local desired = {desired}\n\
         local ready = status.{ready} or 0\n\
         local tally = ready .. \" of \" .. desired .. \" ready\"\n"
    );
    let updated = if has_updated {
        " and (status.updatedReplicas or 0) >= desired"
    } else {
        ""
    };
    text + &when(&format!("ready >= desired{updated}"), "Healthy", "tally")
        + &verdict("Progressing", "tally")
}

fn when(condition: &str, status: &str, message: &str) -> String {
    format!("if {condition} then\n  {}end\n", verdict(status, message))
}

fn verdict(status: &str, message: &str) -> String {
    format!("return {{ status = \"{status}\", message = {message} }}\n")
}

fn table<'a>(name: &str, entries: impl Iterator<Item = (&'a String, String)>) -> String {
    let entry = |(key, value): (&String, String)| match is_lua_name(key) {
        true => format!("  {key} = {value},\n"),
        false => format!("  [{}] = {value},\n", quote(key)),
    };
    format!(
        "local {name} = {{\n{}}}\n",
        entries.map(entry).collect::<String>()
    )
}

fn field_of(table: &str, key: &str) -> String {
    match is_lua_name(key) {
        true => format!("{table}.{key}"),
        false => format!("{table}[{}]", quote(key)),
    }
}

fn quote(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).into(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
