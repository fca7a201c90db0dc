//! The list of subcommands in `--help`, grouped by job.

use clap::CommandFactory;

use crate::args::Args;

/// Each heading stands above this subcommand and those that follow it in `args::Command`, so that
/// none can be left out.
const HEADINGS: [(&str, &str); 5] = [
    ("eval", "Ask what Argo CD would do:"),
    ("new", "Write a check:"),
    ("test", "Test and review checks:"),
    ("translate", "Other systems:"),
    ("link", "Share and set up:"),
];

/// clap has headings for flags, but none for subcommands.
pub fn command() -> clap::Command {
    let command = Args::command();
    let (heading, literal) = (
        command.get_styles().get_header(),
        command.get_styles().get_literal(),
    );
    let names = command.get_subcommands().map(|it| it.get_name().len());
    let width = names.max().unwrap_or(0);
    let mut list = String::new();
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        let name = subcommand.get_name();
        if let Some((_, title)) = HEADINGS.iter().find(|(first, _)| *first == name) {
            list += &format!("\n{heading}{title}{heading:#}\n");
        }
        let about = subcommand.get_about().cloned().unwrap_or_default();
        list += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{list}\n\
         `healthpad help COMMAND` shows a command's flags and examples.\n\n\
         {heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}
