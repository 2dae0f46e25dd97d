//! What the state hears of the world, and what it asks of it.

use std::path::PathBuf;
use std::time::Duration;

use ios_agent::Event;
use ios_mcp::device::Listing;
use ios_mcp::session::Status;
use ios_mcp::{Answer, ApprovalRequest, Reply};
use ratatui::crossterm::event;
use serde_json::Value;

/// Something that happened.
#[derive(Debug)]
pub enum Message {
    /// A key, a paste, the mouse or a new size.
    Terminal(event::Event),
    /// This much time passed while something was animated.
    Tick(Duration),
    /// The process was asked to stop, or the terminal has gone.
    Quit,
    /// The model's name, or why there is none. Nothing starts before this.
    Model(Result<String, String>),
    /// What a slow job is doing.
    Progress(String),
    /// How the session stands, if one is open.
    Status(Option<Status>),
    /// The devices to choose from.
    Listed(Listing),
    /// The session's latest screen; `None` if there is none that may be shown.
    Screen(Option<Sight>),
    /// An event of the agent's run.
    Agent(Event),
    /// An action was tried on the device. Its result follows.
    Acted,
    /// A tool's reply.
    Replied(Reply),
    /// The gate has stopped an action.
    Asked(ApprovalRequest),
    /// That question no longer waits for an answer.
    Withdrawn,
    /// What came of saving or halting.
    Told(Result<String, String>),
    /// Steering that came too late for the run.
    Unread(Vec<String>),
    /// The job ended, and whether it succeeded.
    Ended(bool),
}

/// One screen, redacted.
#[derive(Debug, Clone, Default)]
pub struct Sight {
    /// What a model reads.
    pub digest: String,
    /// What can be named in a command.
    pub controls: Vec<Control>,
}

/// An element, by ref and by name.
#[derive(Debug, Clone)]
pub struct Control {
    /// Such as `e7`.
    pub reference: String,
    /// Such as `button`.
    pub role: &'static str,
    /// Its label; empty if it has none that may be shown.
    pub label: String,
}

/// Something to be done.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Start a job. One runs at a time, and each is answered by [`Message::Ended`].
    Start(Job),
    /// End the run after the step under way.
    Stop,
    /// End the job now.
    Abort,
    /// Give the model a message.
    Steer(String),
    /// Answer a question of the gate.
    Answer {
        /// The question's key.
        key: String,
        /// What the person said.
        answer: Answer,
    },
    /// Halt the session for this reason, or lift its halt.
    Halt(Option<String>),
    /// Forget the conversation and the recorded steps.
    Forget,
    /// Write the audit trail to a new file.
    SaveAudit,
    /// Write the steps that worked as a flow.
    SaveFlow {
        /// Where.
        file: PathBuf,
        /// Whether a file that is there may be replaced.
        overwrite: bool,
    },
    /// Put text on the clipboard.
    Copy(String),
}

/// Work that takes time.
#[derive(Debug, Clone, PartialEq)]
pub enum Job {
    /// List the devices.
    List,
    /// Run a tool with these arguments.
    Tool(&'static str, Value),
    /// Carry out a goal.
    Goal(String),
    /// Release the device and stop its runner.
    Close,
}
