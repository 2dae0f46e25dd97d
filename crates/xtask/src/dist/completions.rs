//! Shell completions.

use std::fs;
use std::path::Path;

use clap::Command;
use clap_complete::Shell;

use super::{Result, VERSION, folder};

/// Where in an installation prefix each shell looks.
const PLACES: [(Shell, &str); 3] = [
    (Shell::Bash, "share/bash-completion/completions"),
    (Shell::Fish, "share/fish/vendor_completions.d"),
    (Shell::Zsh, "share/zsh/site-functions"),
];

pub fn write(name: &'static str, command: &Command, prefix: &Path) -> Result {
    let mut command = completable(name, command);
    for (shell, place) in PLACES {
        let file = clap_complete::generate_to(shell, &mut command, name, folder(prefix.join(place))?)?;
        if shell == Shell::Bash {
            mend_bash(&file, name)?;
        }
    }
    Ok(())
}

/// Leaves out hidden commands, and the bare goal, as zsh would take a command's name for one.
fn completable(name: &'static str, command: &Command) -> Command {
    let options = command.get_arguments().filter(|argument| !argument.is_positional());
    let commands = command.get_subcommands().filter(|command| !command.is_hide_set());
    Command::new(name).version(VERSION).args(options).subcommands(commands)
}

/// clap_complete 4.6 spells a hyphen in the program's name in two ways, so that no command's options complete.
fn mend_bash(file: &Path, name: &str) -> Result {
    let (wrong, right) = (name.replace('-', "__subcmd__"), name.replace('-', "__"));
    Ok(fs::write(file, fs::read_to_string(file)?.replace(&wrong, &right))?)
}
