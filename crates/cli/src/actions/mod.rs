//! `healthpad list-actions` and `run-action`.

pub mod args;
pub mod show;

use std::path::Path;

use healthpad_ide::actions::{Actions, Applied, NOT_FOUND, Own, Ran};
use healthpad_ide::{Diagnostic, Given, Ide, Identity, Scope, Setup, systems};
use serde_json::{Value, json};

use crate::disk::{read_configuration, read_file, read_input};
use crate::render::{block, bold};
use crate::terminal::Terminal;
use crate::{Exit, json};
use args::{List, Run};

/// What to print about one resource.
struct Output {
    for_programs: Value,
    for_people: String,
    exit: Exit,
}

pub fn list(args: &List, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    each_resource(args, None, terminal, |actions, resource, help| {
        let ran = actions.discover(resource)?;
        let help = help.filter(|_| ran.is_none());
        let ran = ran.unwrap_or(Ran {
            result: Ok(Vec::new()),
            output: String::new(),
            read_clock: false,
            warnings: Vec::new(),
        });
        Ok(output(ran, args, |offered| {
            let catalog = help.map(|help| json!({ "catalog": false, "help": help }));
            let found = json::merge([json!({ "actions": offered }), catalog.into()]);
            (found, show::actions(&offered, help))
        }))
    })
}

pub fn run(args: &Run, terminal: &mut Terminal) -> Result<Exit, Diagnostic> {
    let (list, name) = (&args.list, args.name.as_deref().unwrap_or_default());
    let health = args.health.as_deref();
    each_resource(list, health, terminal, |actions, resource, help| {
        if let Some(ran) = actions.run(resource, name, &args.params)? {
            return Ok(output(ran, list, describe));
        }
        let hint = show::no_such_action(name, &actions.names(resource)?, help);
        Ok(Output {
            for_programs: json!({ "error": NOT_FOUND, "hint": hint }),
            for_people: block("error: ", NOT_FOUND) + &block("help: ", &hint),
            exit: Exit::Failure,
        })
    })
}

fn describe(applied: Applied) -> (Value, String) {
    let (effects, health) = (&applied.effects, applied.health.as_ref());
    let warnings: Vec<_> = effects.iter().flat_map(|effect| &effect.warnings).collect();
    let found = json!({
        "resources": applied.changes,
        "warnings": warnings,
        "healthBefore": health.map(|[before, _]| json::outcome(before)),
        "healthAfter": health.map(|[_, after]| json::outcome(after)),
    });
    (found, show::effects(effects) + &show::health(health))
}

fn each_resource(
    args: &List,
    health: Option<&Path>,
    terminal: &mut Terminal,
    ask: impl Fn(&Actions, &Value, Option<&str>) -> Result<Output, Diagnostic>,
) -> Result<Exit, Diagnostic> {
    // Either file may be a configuration instead.
    let with = |path: Option<&Path>, configuration| {
        Ide::whole().setup(Given {
            system: Some(systems::default()),
            check: path.map(read_file).transpose()?,
            configuration,
            release: args.release.chosen(),
            now: args.common.now(),
            ..Given::default()
        })
    };
    let scripts = with(args.script.as_deref(), read_configuration(&args.config)?)?;
    let health = with(health, scripts.configuration)?;
    let mut setup = Setup {
        bundled: args.release.bundled(args.catalog.as_deref())?,
        scope: Scope::Nothing,
        ..health
    };
    if scripts.check.is_none() || !setup.configuration.is_empty() {
        setup = args.release.with_cached(setup)?;
    }
    let help = args.release.help(&setup);
    if setup.check.is_some() {
        setup.scope = Scope::Everything;
    }
    let own = scripts.check.map_or(Own::None, Own::Script);
    let actions = Ide::whole().actions(setup, own, args.open_libs)?;
    let file = read_input(&args.resource)?;
    Ok(
        terminal.each(Actions::subjects(&file), |resource, terminal| {
            let (output, subject) = (
                ask(&actions, &resource, help.as_deref())?,
                Identity::of(&resource),
            );
            terminal.show(
                || json::merge([output.for_programs, json!({ "subject": subject })]),
                || bold(&subject.to_string()) + "\n" + &output.for_people,
            );
            Ok(output.exit)
        }),
    )
}

/// What `describe` says of a script's result, or its error, and then what it printed.
fn output<T>(ran: Ran<T>, args: &List, describe: impl FnOnce(T) -> (Value, String)) -> Output {
    let exit = Exit::failure_if(ran.result.is_err());
    let (mut found, mut text) = match ran.result {
        Ok(result) => describe(result),
        Err(failure) => {
            let text = show::failure(&failure, |file| name_of(file, args));
            (json::action_error(&failure.error), text)
        }
    };
    if !ran.warnings.is_empty() {
        text += &block("warning: ", &ran.warnings.join("\n"));
        let of_effects = found["warnings"].as_array().cloned().unwrap_or_default();
        let all = ran.warnings.into_iter().map(Value::from).chain(of_effects);
        found["warnings"] = all.collect();
    }
    let context = json!({ "output": ran.output, "readClock": ran.read_clock });
    Output {
        for_programs: json::merge([found, context]),
        for_people: text + &block("print: ", &ran.output),
        exit,
    }
}

/// A script's file as the user would look for it.
fn name_of(file: &Path, args: &List) -> String {
    let mut given = args.script.iter().chain(&args.config);
    match &args.release.origin(args.catalog.as_deref()) {
        Some(catalog) if !given.any(|path| file.starts_with(path)) => {
            crate::catalog::name_of(catalog, file)
        }
        _ => file.to_string_lossy().into_owned(),
    }
}
