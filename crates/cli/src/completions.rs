//! `healthpad completions`: a script that teaches a shell the commands and flags.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Exit;
use crate::terminal::Terminal;

pub const EXAMPLE: &str = "Examples:
  source <(healthpad completions bash)    in ~/.bashrc
  healthpad completions fish | source     in ~/.config/fish/config.fish";

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Exit {
    let mut script = Vec::new();
    let mut command = crate::args::Args::command();
    clap_complete::generate(args.shell, &mut command, "healthpad", &mut script);
    terminal.print(String::from_utf8_lossy(&script).trim_end());
    Exit::Success
}
