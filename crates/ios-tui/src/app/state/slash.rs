//! The commands that start with `/`.

use ios_mcp::tools::{self, split_words};

use super::transcript::Kind;
use super::{App, Mode};
use crate::app::message::Effect;

pub struct Command {
    pub name: &'static str,
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut App, &str),
}

const fn command(
    name: &'static str,
    argument: &'static str,
    summary: &'static str,
    run: fn(&mut App, &str),
) -> Command {
    Command { name, argument, summary, run }
}

pub const COMMANDS: [Command; 12] = [
    command("device", "[NAME]", "Switch device (ctrl+o)", App::switch_device),
    command("screen", "", "Read the screen again (ctrl+r)", |app, _| app.read_screen()),
    command("save", "[FILE]", "Save the steps that worked as a flow", App::save_flow),
    command("audit", "", "Save the audit trail (ctrl+s)", |app, _| app.effects.push(Effect::SaveAudit)),
    command("manual", "", "Drive by hand, with no model", |app, _| app.switch_mode(Mode::Manual)),
    command("agent", "", "Give goals to the model", |app, _| app.switch_mode(Mode::Agent)),
    command("new", "", "Forget earlier goals and recorded steps", |app, _| app.forget()),
    command("picture", "", "Show or hide the phone (ctrl+p)", |app, _| app.toggle_picture()),
    command("halt", "[REASON]", "Refuse every action until you resume", App::halt),
    command("resume", "", "Lift a halt", |app, _| app.effects.push(Effect::Halt(None))),
    command("help", "", "List the keys, and the verbs in manual mode", |app, _| app.help()),
    command("quit", "", "Leave (ctrl+d)", |app, _| app.quit()),
];

const KEYS: &str = "\
enter      send; during a run, steer it
esc        stop after this step; again, abort
tab        complete
↑ ↓        earlier input
ctrl+j     a new line
pgup pgdn  scroll, as the wheel does
drag       select and copy
/          commands";

impl App {
    /// Runs a command, given without its slash.
    pub(super) fn run_command(&mut self, line: &str) {
        let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = if name == "exit" { "quit" } else { name };
        match COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name)) {
            Some(command) => (command.run)(self, argument.trim()),
            None => self.transcript.push(Kind::Failed, &format!("There is no /{name}. Type / for the list.")),
        }
    }

    pub(super) fn switch_device(&mut self, name: &str) {
        match name.trim_matches('"') {
            _ if !self.require_idle() => {}
            "" => self.list_devices(),
            name => self.open(Some(name.to_owned()), name),
        }
    }

    fn switch_mode(&mut self, mode: Mode) {
        match (&self.model, mode) {
            (Some(Err(problem)), Mode::Agent) => self.transcript.push(Kind::Failed, problem),
            _ => {
                if self.require_idle() {
                    self.enter_mode(mode);
                }
            }
        }
    }

    fn forget(&mut self) {
        if self.require_idle() {
            self.effects.push(Effect::Forget);
            self.transcript.push(Kind::Note, "Earlier goals and recorded steps are forgotten.");
        }
    }

    fn halt(&mut self, reason: &str) {
        let reason = if reason.is_empty() { "stopped by the user" } else { reason };
        self.effects.push(Effect::Halt(Some(reason.to_owned())));
    }

    fn save_flow(&mut self, argument: &str) {
        let mut words = match split_words(argument) {
            Ok(words) => words,
            Err(failure) => return self.transcript.push(Kind::Failed, &failure.message),
        };
        let overwrite = words.extract_if(.., |word| word == "--overwrite").count() > 0;
        let file = if words.is_empty() { "flow.yaml".into() } else { words.join(" ").into() };
        self.effects.push(Effect::SaveFlow { file, overwrite });
    }

    fn help(&mut self) {
        self.transcript.push(Kind::Output, KEYS);
        if self.mode == Mode::Manual {
            let verbs: Vec<_> = tools::all().map(|tool| tool.verb).collect();
            self.transcript.gap();
            self.transcript.push(Kind::Output, &format!("Verbs: {}.", verbs.join(", ")));
            self.transcript.push(Kind::Note, "Type one to see what it takes.");
        }
    }
}
