//! Formats the scripts of a file, and leaves the rest of it as it is.

use healthpad_argo::config::{Config, Script, with_scripts};
use healthpad_argo::formatting::{admit, adopt};
use healthpad_argo::lint::{is_lua, lint};
use healthpad_manifest::{Diagnostic, TextFile, trees};

use crate::editor::scripts::{is_template, script_of_file};
use crate::lint::files::{Format, is_script, looks_like_check, mentions_settings};
use healthpad_document::recognise::is_config;

/// StyLua may lay out its own output otherwise, and settles within these.
const MOST_PASSES: usize = 4;

/// StyLua, which only the front ends link.
pub type Formatter = fn(&str) -> Result<String, String>;

#[derive(Default)]
pub struct Formatted {
    pub text: String,
    /// How many scripts are formatted in `text`.
    pub scripts: usize,
    /// The line of each that was not before.
    pub changed: Vec<u32>,
    /// Why the others are as they were. A warning or a template is no fault.
    pub left_out: Vec<Diagnostic>,
}

/// A file that the user has named: a script, or a configuration with scripts inside.
pub fn format(file: &TextFile, formatter: Formatter) -> Result<Formatted, Diagnostic> {
    let is_yaml = match Format::of(file.name()) {
        Format::Lua => false,
        Format::Yaml => true,
        Format::Text => is_config(file.text()) && admit(file.text()).is_err(),
        _ => return Err(file.error(None, "This is neither a Lua script nor YAML, by its name.")),
    };
    match is_yaml {
        true => configuration(file, formatter),
        false => Ok(script(file, formatter)),
    }
}

/// The same for a file that was met in a folder or an editor. None if it holds no script of ours.
pub fn format_found(file: &TextFile, formatter: Formatter) -> Option<Formatted> {
    let is_ours = match Format::of(file.name()) {
        Format::Lua => is_script(file),
        Format::Yaml => looks_like_check(file) || mentions_settings(file.text()),
        _ => false,
    };
    let formatted = is_ours.then(|| format(file, formatter))?;
    let formatted = formatted.unwrap_or_else(|cause| Formatted {
        text: file.text().into(),
        left_out: vec![cause],
        ..Formatted::default()
    });
    (formatted.scripts + formatted.left_out.len() > 0).then_some(formatted)
}

fn script(file: &TextFile, formatter: Formatter) -> Formatted {
    let laid_out = lay_out(&script_of_file(file, false), formatter);
    let text = laid_out.as_deref().unwrap_or(file.text());
    Formatted {
        text: text.into(),
        scripts: usize::from(laid_out.is_ok()),
        changed: Vec::from_iter((text != file.text()).then_some(1)),
        left_out: Vec::from_iter(laid_out.err()),
    }
}

fn configuration(file: &TextFile, formatter: Formatter) -> Result<Formatted, Diagnostic> {
    let (name, text) = (file.name(), file.text());
    if let Some(error) = trees(text).find_map(Result::err) {
        let is_template = is_template(file, &error);
        return Err(Diagnostic {
            is_template,
            ..error.in_file(name)
        });
    }
    let config = Config::read(name, text);
    let faults = config.faults.iter().filter(|_| !config.is_unrelated());
    let mut left_out: Vec<_> = faults.cloned().chain(config.unreadable_actions()).collect();
    let unused = "This is not formatted: it never reaches Argo CD. `healthpad lint` says why.";
    left_out.extend(
        config
            .unused_scripts()
            .map(|it| it.diagnostic(unused).as_warning()),
    );
    let (scripts, mut changes, mut count) = (config.scripts(), Vec::new(), 0);
    let fills_in = text.contains("kind: ApplicationSet");
    for (position, script) in scripts.iter().enumerate() {
        let old = script.text.text();
        let laid_out = match fills_in && old.contains("{{") {
            true => Err(refusal(script, "an ApplicationSet fills in its `{{ … }}`").as_template()),
            false => lay_out(script, formatter),
        };
        match laid_out.map(|new| ending_like(old, &new)) {
            Ok(new) => {
                changes.extend((new != old).then_some((position, new)));
                count += 1;
            }
            Err(cause) => left_out.push(cause),
        }
    }
    let (text, refused) = with_scripts(name, text, &changes);
    let unwritten = |&at: &usize| refusal(&scripts[at], "it cannot be written back safely here");
    left_out.extend(refused.iter().map(unwritten));
    let written = changes.iter().filter(|(at, _)| !refused.contains(at));
    let mut changed = Vec::from_iter(written.map(|(at, _)| scripts[*at].text.line()));
    changed.sort_unstable();
    Ok(Formatted {
        text,
        scripts: count - refused.len(),
        changed,
        left_out,
    })
}

fn lay_out(script: &Script, formatter: Formatter) -> Result<String, Diagnostic> {
    let source = script.text.text();
    if let Err(cause) = admit(source) {
        return Err(syntax_error(script).unwrap_or_else(|| refusal(script, &cause)));
    }
    let mut text = source.to_owned();
    for _ in 0..MOST_PASSES {
        let again = formatter(&text).map_err(|cause| refusal(script, &cause))?;
        if again == std::mem::replace(&mut text, again.clone()) {
            break;
        }
    }
    adopt(source, &text).map_err(|cause| refusal(script, &cause))?;
    Ok(text)
}

/// In lint's words, and at its place in the file.
fn syntax_error(script: &Script) -> Option<Diagnostic> {
    let findings = script.in_file(lint(script.text.text(), script.options(None)));
    let mut findings = findings.into_iter();
    let first = findings.find(|it| !is_lua(std::slice::from_ref(it)))?;
    Some(Diagnostic {
        message: format!("This script is not formatted. {}", first.message),
        ..first.in_file(script.text.file_name())
    })
}

fn refusal(script: &Script, cause: &str) -> Diagnostic {
    let message = format!("This script is not formatted: {cause}.");
    script.text.diagnostic(message)
}

/// The line ends after a script are what its `|`, `|-` or `|+` says, and so belong to the YAML.
fn ending_like(old: &str, new: &str) -> String {
    let ending = &old[old.trim_end_matches(['\r', '\n']).len()..];
    new.trim_end_matches(['\r', '\n']).to_owned() + ending
}
