//! `ios-agent init`: sets up a coding agent in this project, with the MCP server or with a skill for `do`.

mod edit;

use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use clap::ValueEnum;
use ios_mcp::cli::{Exit, cannot, say};
use ios_mcp::{Code, Failure};

use self::edit::Edit;
use super::{can_ask, confirm};

const PROGRAM: &str = "ios-agent";
const SKILL: &str = include_str!("SKILL.md");

#[derive(clap::Args)]
pub struct Args {
    /// The agent [default: each one whose folder is here]
    #[arg(ignore_case = true)]
    agents: Vec<Agent>,
    /// Write a skill that teaches `ios-agent do`, in place of the MCP entry
    #[arg(long)]
    skill: bool,
    /// Make the change without asking
    #[arg(long, short)]
    yes: bool,
    /// Only show the change
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Cursor,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(alias = "vs-code")]
    Vscode,
}

impl Agent {
    /// The folder that shows it is in use, its MCP file, and its folder of skills.
    fn places(self) -> [&'static str; 3] {
        match self {
            Self::Claude => [".claude", ".mcp.json", ".claude/skills"],
            Self::Cursor => [".cursor", ".cursor/mcp.json", ".cursor/skills"],
            Self::Codex => [".codex", ".codex/config.toml", ".agents/skills"],
            Self::Gemini => [".gemini", ".gemini/settings.json", ".gemini/skills"],
            Self::Vscode => [".vscode", ".vscode/mcp.json", ".github/skills"],
        }
    }
}

impl Args {
    pub fn run(mut self) -> Exit {
        if self.agents.is_empty() {
            self.agents
                .extend(Agent::value_variants().iter().filter(|agent| Path::new(agent.places()[0]).is_dir()));
        }
        if self.agents.is_empty() {
            let hint = "Name one: `ios-agent init claude`, cursor, codex, gemini or vscode.";
            return Err(Failure::new(Code::InvalidArgument, "no coding agent has a folder here", hint));
        }
        self.agents.iter().try_for_each(|&agent| self.set_up(agent)).map(|()| ExitCode::SUCCESS)
    }

    fn set_up(&self, agent: Agent) -> Result<(), Failure> {
        let [_, servers, skills] = agent.places();
        let file = if self.skill { format!("{skills}/ios-agent/SKILL.md") } else { servers.into() };
        let refuse = |cause: String| {
            Failure::new(
                Code::InvalidArgument,
                format!("{file} was left as it is: {cause}"),
                "Correct it and run this again.",
            )
        };
        let old = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| refuse(error.to_string()))?,
        };
        let program = program().map_err(cannot("find this program"))?;
        let new = match agent {
            _ if self.skill && old.is_empty() => Ok(Edit::Write(skill(&program))),
            _ if self.skill => Ok(Edit::Present(PROGRAM.into())),
            Agent::Claude | Agent::Cursor | Agent::Gemini => edit::add_to_json(&old, "mcpServers", &program),
            Agent::Vscode => edit::add_to_json(&old, "servers", &program),
            Agent::Codex => edit::add_to_toml(&old, &program),
        };
        match new.map_err(refuse)? {
            Edit::Write(new) => self.apply(&file, &old, &new),
            Edit::Present(name) => {
                say(format!(
                    "{file} is already set up, as {name:?}. To replace that, remove it and run this again."
                ));
                Ok(())
            }
        }
    }

    fn apply(&self, file: &str, old: &str, new: &str) -> Result<(), Failure> {
        say(format!("{file}:\n{}", edit::difference(old, new)));
        if !self.dry_run && !self.yes && !can_ask() {
            return Err(Failure::new(
                Code::InvalidArgument,
                "nothing was written, as nobody can be asked",
                "Add --yes.",
            ));
        }
        if !self.dry_run && (self.yes || confirm("Make this change?")) {
            ios_mcp::flow::file::replace(Path::new(file), new.as_bytes())
                .map_err(cannot(format!("write {file}")))?;
            say(format!("Wrote {file}. Restart the agent to load it."));
        }
        Ok(())
    }
}

fn skill(program: &str) -> String {
    match program {
        PROGRAM => SKILL.into(),
        path => format!("{SKILL}- If the shell cannot find `{PROGRAM}`, it is `{path}`.\n"),
    }
}

/// This program's bare name if that finds it, since the file may be shared with other people's machines.
fn program() -> io::Result<String> {
    let ours = env::current_exe()?.canonicalize()?;
    let path = env::var_os("PATH").unwrap_or_default();
    // A Python environment, such as the one `uvx` makes, is on this PATH but will not be on the agent's.
    let mut lasting = env::split_paths(&path).filter(|dir| !dir.with_file_name("pyvenv.cfg").exists());
    let found = lasting.find_map(|dir| dir.join(PROGRAM).canonicalize().ok());
    Ok(if found.as_ref() == Some(&ours) { PROGRAM.into() } else { ours.display().to_string() })
}
