//! What the files are that a user names as a check: scripts, configurations or another system's.

use healthpad_argo::system::is_script;
use healthpad_check::{Release, SystemInfo};
use healthpad_document::Folder;
use healthpad_document::recognise::{is_config, is_yaml};
use healthpad_manifest::{Diagnostic, TextFile, first_tree, is_blank};

use crate::{Ide, Scope, Setup};

/// What a command was given.
#[derive(Default)]
pub struct Given {
    /// None leaves it to the files' names and content.
    pub system: Option<&'static SystemInfo>,
    /// A check of any system, or a configuration.
    pub check: Option<TextFile>,
    pub configuration: Vec<TextFile>,
    pub bundled: Option<Folder>,
    /// The configuration's entry that `check` stands for or, without one, that judges every resource.
    pub key: Option<String>,
    /// For a script of its own. One in a configuration keeps its `useOpenLibs`.
    pub open_libs: bool,
    /// Of Argo CD. Other systems take no notice.
    pub release: Option<Release>,
    /// In Unix seconds.
    pub now: i64,
}

impl Ide {
    pub fn setup(self, given: Given) -> Result<Setup, Diagnostic> {
        let (mut check, mut configuration) = (given.check, given.configuration);
        let system = given
            .system
            .unwrap_or_else(|| match (&check, &configuration[..]) {
                (Some(check), _) => system_of(check),
                (None, [only]) => system_of_configuration(only),
                _ => healthpad_systems::default(),
            });
        let name = system.name;
        // As it ends a key of argocd-cm, too.
        let kind = given.key.map(|key| match key.contains('/') {
            true => key,
            false => key.replacen('_', "/", 1),
        });
        if !system.features.lookup {
            let mut files = check.into_iter().chain(configuration);
            let check = files.next();
            let refusal = match (&check, files.next()) {
                (_, Some(file)) => {
                    file.error(None, format!("{name} takes its check from one file."))
                }
                (Some(file), _) if system.check.is_none() => {
                    file.error(None, format!("{name} has fixed rules, and takes no check."))
                }
                _ => {
                    return Ok(Setup {
                        kind,
                        ..Setup::bare(system, check, given.now)
                    });
                }
            };
            return Err(refusal);
        }
        if let Some(file) = check.take_if(|file| !is_meant_as_lua(file)) {
            let other = system_of_configuration(&file);
            if other != system {
                let message = format!("This is a check for {}, and not for {name}.", other.name);
                let hint = format!(
                    "Run it with `healthpad {} RESOURCE --check FILE`.",
                    other.id
                );
                return Err(file.error(None, message).with_hint(hint));
            }
            configuration.push(file);
        }
        let is_bare = check.is_some() && configuration.is_empty() && given.bundled.is_none();
        Ok(Setup {
            scope: match &kind {
                _ if is_bare => Scope::Everything,
                Some(key) => Scope::Entry(key.clone()),
                None => Scope::LikelyKind,
            },
            kind,
            configuration,
            bundled: given.bundled,
            open_libs: given.open_libs.then_some(true),
            release: given.release,
            ..Setup::bare(system, check, given.now)
        })
    }

    /// One for each system that has checks in these files.
    pub fn setups(
        self,
        configuration: &[TextFile],
        release: Option<Release>,
        now: i64,
    ) -> Result<Vec<Setup>, Diagnostic> {
        let systems: Vec<_> = configuration.iter().map(system_of_configuration).collect();
        let setup = |&system: &&'static SystemInfo| {
            let files = configuration.iter().zip(&systems);
            let own = files.filter(|(_, of_file)| **of_file == system);
            self.setup(Given {
                system: Some(system),
                configuration: own.map(|(file, _)| file.clone()).collect(),
                release,
                now,
                ..Given::default()
            })
        };
        let all = healthpad_systems::ALL.iter();
        all.filter(|system| systems.contains(system))
            .map(setup)
            .collect()
    }
}

/// By its name, or else by its content.
fn system_of(check: &TextFile) -> &'static SystemInfo {
    let name = check.name().rsplit(['/', '\\']).next();
    let mut all = healthpad_systems::ALL.iter().copied();
    let by_content = || healthpad_systems::recognise(check.text());
    all.find(|system| system.check_file() == name)
        .or_else(|| by_content().filter(|_| !check.name().ends_with(".lua")))
        .unwrap_or(healthpad_systems::default())
}

/// Argo CD's settings come first, since a HelmRelease of Argo CD may have Flux's checks too.
fn system_of_configuration(file: &TextFile) -> &'static SystemInfo {
    match is_config(file.text()) {
        true => healthpad_systems::default(),
        false => system_of(file),
    }
}

/// It may be broken, and its name may say nothing, as that of a pipe does.
fn is_meant_as_lua(file: &TextFile) -> bool {
    let (name, text) = (file.name(), file.text());
    let is_data = || {
        let top = first_tree(text).ok().flatten();
        // A line of Lua with a colon in it is a map to YAML, but its key is more than a word.
        let is_word = |key: &str| !key.contains([' ', '=', '(']);
        top.is_some_and(|top| {
            let first = top.members().into_iter().next();
            first.map_or(!top.items().is_empty(), |first| is_word(&first.key))
        })
    };
    // To Lua, `---` is a comment.
    name.ends_with(".lua")
        || is_script(text) && !is_blank(text)
        || !(is_yaml(name) || is_config(text) || is_data())
}
