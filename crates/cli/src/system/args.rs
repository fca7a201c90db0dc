//! A subcommand for each system in the registry that describes one.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, FromArgMatches, value_parser};
use healthpad_ide::{Outcome, Status, SystemInfo, prose, systems};

use crate::args::Common;

pub struct Command {
    pub system: &'static SystemInfo,
    pub resources: Vec<PathBuf>,
    pub check: Option<PathBuf>,
    pub flags: Flags,
}

#[derive(Args)]
pub struct Flags {
    /// Show the value of each sub-expression, and the fields read
    #[arg(long)]
    pub explain: bool,
    #[arg(long, value_name = "STATUS", ignore_case = true)]
    expect: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

impl Command {
    /// What `--expect` asks for in vain, in the system's words.
    ///
    /// A word of its own must be the verdict's. Any other stands for the health that it means.
    pub fn missed(&self, outcome: &Outcome) -> Option<&'static str> {
        let (expected, own) = (self.flags.expect.as_ref()?, self.system.statuses);
        let is_meant = |(word, _): &(&str, Status)| one_word(word).eq_ignore_ascii_case(expected);
        if let Some((word, _)) = own.iter().copied().find(is_meant) {
            return (outcome.word() != Some(word)).then_some(word);
        }
        let healths = Status::VALID.map(|health| (health.as_str(), health));
        let (_, health) = healths.into_iter().chain(all_words()).find(is_meant)?;
        let word = own.iter().find(|(_, meaning)| *meaning == health);
        let word = word.map_or(health.as_str(), |(word, _)| word);
        (outcome.status() != Some(health)).then_some(word)
    }
}

impl clap::Subcommand for Command {
    fn augment_subcommands(command: clap::Command) -> clap::Command {
        command.subcommands(systems::ALL.iter().copied().filter_map(subcommand))
    }

    fn augment_subcommands_for_update(command: clap::Command) -> clap::Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        systems::find(name).is_some_and(|system| system.subcommand.is_some())
    }
}

impl FromArgMatches for Command {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Command, clap::Error> {
        let (id, matches) = matches.subcommand().unzip();
        let found = id.and_then(systems::find).zip(matches);
        let (system, matches) = found.ok_or(clap::Error::new(ErrorKind::InvalidSubcommand))?;
        let resources = matches.get_many("resource").into_iter().flatten();
        Ok(Command {
            system,
            resources: resources.cloned().collect(),
            check: system
                .check
                .as_ref()
                .and_then(|_| matches.get_one("check").cloned()),
            flags: Flags::from_arg_matches(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

fn subcommand(system: &SystemInfo) -> Option<clap::Command> {
    let help = system.subcommand.as_ref()?;
    let path = |id, name| {
        Arg::new(id)
            .value_name(name)
            .value_parser(value_parser!(PathBuf))
    };
    let resource = path("resource", "RESOURCE").required(true);
    let command = clap::Command::new(system.id);
    let command = match system.check {
        Some(_) => {
            let check = path("check", "FILE").long("check").help(help.check_help);
            let resource =
                resource.help("The live objects: a YAML or JSON file, or - for standard input");
            Flags::augment_args(command.args([resource, check.required(system.needs_check())]))
        }
        None => {
            let resources =
                resource.help("The live objects: YAML or JSON files, or - for standard input");
            Flags::augment_args(command.arg(resources.num_args(1..)))
                .mut_arg("explain", |explain| {
                    explain.help("Show every field that was read")
                })
        }
    };
    let command = command.mut_arg("expect", expect);
    Some(command.about(help.about).after_help(help.examples))
}

/// It takes a health, and any system's word for one.
fn expect(flag: Arg) -> Arg {
    let mut words = Vec::new();
    for (word, health) in all_words().map(|(word, health)| (one_word(word), health)) {
        if Status::named(&word).is_none() && words.iter().all(|(known, _)| *known != word) {
            words.push((word, health));
        }
    }
    let values = Status::VALID.into_iter().filter_map(|health| {
        let meant = words.iter().filter(|(_, meaning)| *meaning == health);
        let aliases: Vec<_> = meant.map(|(word, _)| word).collect();
        let can_occur = Status::MOST_TELLING.contains(&health) || !aliases.is_empty();
        can_occur.then(|| PossibleValue::new(health.as_str()).aliases(aliases))
    });
    let values = PossibleValuesParser::new(values);
    let words = prose::listed(words.into_iter().map(|(word, _)| word));
    let help = format!("Exit with 1 unless every verdict is this. {words} count too");
    flag.value_parser(values).help(help)
}

fn all_words() -> impl Iterator<Item = (&'static str, Status)> {
    systems::ALL
        .iter()
        .flat_map(|system| system.statuses)
        .copied()
}

/// `Not ready` is `NotReady`.
fn one_word(status: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    status.split(' ').map(capitalised).collect()
}
