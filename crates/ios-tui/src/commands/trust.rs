//! `ios-agent trust`: a person lets a project's settings files do what their own can.

use std::path::PathBuf;
use std::process::ExitCode;

use ios_mcp::cli::{Exit, cannot, say, verdict};
use ios_mcp::{Code, Config, Failure, Project, TrustStore};

use super::{can_ask, confirm};

#[derive(clap::Args)]
pub struct Args {
    /// Show the trusted projects
    #[arg(long)]
    list: bool,
    /// Stop trusting a project [default: this one]
    #[arg(long, value_name = "DIR", num_args = 0..=1, default_missing_value = ".", conflicts_with = "list")]
    revoke: Option<PathBuf>,
}

impl Args {
    pub fn run(self, config: &Config) -> Exit {
        let store = TrustStore::new(&config.state_dir);
        if self.list {
            let lines: Vec<_> = store.list().iter().map(describe).collect();
            say(if lines.is_empty() { "No project is trusted.".into() } else { lines.join("\n") });
        } else if let Some(folder) = self.revoke {
            let was_trusted = store.revoke(&folder).map_err(cannot("revoke the trust"))?;
            say(if was_trusted {
                "No longer trusted. Restart any server that runs there."
            } else {
                "It was not trusted."
            });
        } else {
            return grant(&store, &config.project);
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn grant(store: &TrustStore, project: &Project) -> Exit {
    if project.files.is_empty() {
        say("There is no .env or ios-mcp.toml here, so nothing needs trust.");
        return Ok(ExitCode::SUCCESS);
    }
    if project.files.keys().all(|name| store.trusts(project, name)) {
        say(format!("Already trusted: {}", describe(project)));
        return Ok(ExitCode::SUCCESS);
    }
    // An agent that reads our notes would otherwise lift the limits itself.
    if !can_ask() {
        let message = "only a person can trust a project, and this is not an interactive terminal";
        return Err(Failure::new(
            Code::InvalidArgument,
            message,
            "Ask the user to run it in their own terminal.",
        ));
    }
    let is_granted = confirm(&format!(
        "Trusted files can loosen the gate on a phone, choose where its screen and your keys go, and name programs to run.\n\
         Have you read {}, and do you trust what is there?",
        describe(project)
    ));
    if is_granted {
        store.grant(project).map_err(cannot("record the trust"))?;
    }
    say(if is_granted {
        "Trusted until changed. Restart any server that runs here."
    } else {
        "Not trusted."
    });
    Ok(verdict(is_granted))
}

fn describe(project: &Project) -> String {
    let names: Vec<_> = project.files.keys().map(String::as_str).collect();
    format!("{} in {}", names.join(" and "), project.folder.display())
}
