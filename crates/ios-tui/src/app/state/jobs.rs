//! Turning what was typed into jobs, one at a time.

use std::collections::VecDeque;
use std::time::Duration;

use ios_mcp::tools::ToolCall;
use serde_json::json;

use super::transcript::Kind;
use super::{App, Mode};
use crate::app::message::{Effect, Job};
use crate::app::opening;

/// Commands that need no slash in manual mode. As tools, the last two would act in a caller's name.
const BARE_COMMANDS: [&str; 5] = ["help", "quit", "exit", "halt", "resume"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Opening,
    Listing,
    Reading,
    /// Reading, for the picture's sake alone.
    Glancing,
    Verb,
    Goal,
    Closing,
}

/// The job under way.
#[derive(Debug)]
pub struct Activity {
    pub work: Work,
    pub label: String,
    pub elapsed: Duration,
    /// The model's steps that have yet to end.
    pub plan: VecDeque<String>,
    /// How often it has been told to stop.
    pub stops: u8,
}

impl Activity {
    /// A run takes one request to stop and another to abort. Other jobs have no steps to stop between.
    pub fn is_aborting(&self) -> bool {
        self.stops > u8::from(self.work == Work::Goal)
    }
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

impl App {
    pub(super) fn submit(&mut self, line: &str) {
        self.transcript.follow();
        let is_running = self.activity.as_ref().is_some_and(|job| job.work == Work::Goal && job.stops == 0);
        match (self.mode, self.command_in(line)) {
            _ if line.is_empty() => {}
            // A halt must not wait its turn.
            (mode, Some(command))
                if mode == Mode::Agent || first_word(command).eq_ignore_ascii_case("halt") =>
            {
                self.echo(line);
                self.run_command(command);
            }
            (Mode::Manual, _) => {
                self.queue
                    .extend(line.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned));
            }
            (Mode::Agent, _) if is_running => {
                self.steering.push_back(line.to_owned());
                self.effects.push(Effect::Steer(line.to_owned()));
            }
            (Mode::Agent, _) => self.queue.push_back(line.to_owned()),
        }
    }

    /// The command that a line gives, without its slash.
    fn command_in<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_bare = self.mode == Mode::Manual
            && BARE_COMMANDS.iter().any(|bare| bare.eq_ignore_ascii_case(first_word(line)));
        line.strip_prefix('/').or(is_bare.then_some(line)).filter(|_| !line.contains('\n'))
    }

    /// Starts whatever has been waiting, if nothing is in its way.
    pub(super) fn advance(&mut self) {
        while self.activity.is_none() && self.dialog.is_none() && self.model.is_some() && !self.is_over {
            if self.is_quitting {
                return self.start(Work::Closing, "Closing", Job::Close);
            }
            if self.mode == Mode::Agent && self.status.is_none() && !self.queue.is_empty() {
                return self.list_devices();
            }
            let Some(line) = self.queue.pop_front() else { return };
            self.echo(&line);
            match (self.command_in(&line), self.mode) {
                (Some(command), _) => self.run_command(command),
                (None, Mode::Agent) => self.start(Work::Goal, "Reading the screen", Job::Goal(line)),
                (None, Mode::Manual) => self.start_verb(&line),
            }
        }
    }

    fn start_verb(&mut self, line: &str) {
        match ToolCall::from_line(line) {
            Ok(ToolCall { tool, arguments }) => {
                self.start(Work::Verb, "Working", Job::Tool(tool.name, arguments))
            }
            Err(failure) => {
                self.transcript.push(Kind::Failed, &format!("{}\n{}", failure.message, failure.hint));
                self.drop_queue();
            }
        }
    }

    pub(super) fn on_ended(&mut self, succeeded: bool) {
        let Some(activity) = self.activity.take() else { return };
        self.transcript.end_stream();
        match activity.work {
            Work::Closing => self.is_over = true,
            Work::Opening if self.status.is_none() && activity.stops == 0 && !self.is_quitting => {
                self.list_devices()
            }
            Work::Goal if succeeded => {
                // The file takes the goal that the command line gave, and no later one.
                let file = self.flow_file.take();
                self.effects.extend(file.map(|file| Effect::SaveFlow { file, overwrite: false }));
            }
            // What was typed during a stop is meant for afterwards.
            Work::Goal if activity.stops > 0 => self.flow_file = None,
            Work::Glancing => {}
            _ if succeeded => {}
            _ => {
                self.flow_file = None;
                self.drop_queue();
            }
        }
    }

    /// What was typed ahead counted on the earlier lines working.
    pub(super) fn drop_queue(&mut self) {
        for line in std::mem::take(&mut self.queue) {
            self.transcript.push(Kind::Note, &format!("Not run: {line}"));
        }
    }

    pub(super) fn open_first_device(&mut self) {
        match self.wanted.device.clone() {
            _ if self.picks_first => self.list_devices(),
            Some(name) => self.open(Some(name.clone()), &ios_mcp::device::shown_selector(&name)),
            None => self.open(None, "the device"),
        }
    }

    pub(super) fn open(&mut self, device: Option<String>, name: &str) {
        self.wanted.device = device;
        let arguments = opening(&self.wanted);
        self.transcript.gap();
        self.start(Work::Opening, &format!("Opening {name}"), Job::Tool("open_session", arguments));
    }

    pub(super) fn list_devices(&mut self) {
        self.start(Work::Listing, "Looking for devices", Job::List);
    }

    /// A read during a run would add to its cost and change what the model is told next.
    pub(super) fn read_screen(&mut self) {
        match &self.activity {
            None => self.start(Work::Reading, "Reading the screen", Job::Tool("observe", json!({}))),
            Some(_) => self.toast = Some("The screen is read after each step"),
        }
    }

    /// A picture is taken only after a read, so a phone that comes into view needs one, between jobs.
    pub(super) fn read_for_picture(&mut self, is_shown: bool) {
        let is_free = self.activity.is_none() && self.dialog.is_none() && !self.is_quitting;
        self.lacks_picture |= !is_shown;
        if is_shown && is_free && std::mem::take(&mut self.lacks_picture) && self.status.is_some() {
            self.start(Work::Glancing, "Reading the screen", Job::Tool("observe", json!({})));
        }
    }

    pub(super) fn stop(&mut self) {
        let Some(activity) = &mut self.activity else { return self.transcript.follow() };
        activity.stops = activity.stops.saturating_add(1);
        self.effects.push(if activity.is_aborting() { Effect::Abort } else { Effect::Stop });
        self.drop_queue();
    }

    pub(super) fn quit(&mut self) {
        // Asking twice gives up on a device that will not close.
        self.is_over |= self.is_quitting || self.model.is_none();
        (self.is_quitting, self.dialog) = (true, None);
        if let Some(activity) = &mut self.activity {
            activity.stops = u8::MAX;
            self.effects.push(Effect::Abort);
        }
    }

    pub(super) fn require_idle(&mut self) -> bool {
        self.toast = self.activity.as_ref().map(|_| "Busy: wait, or press esc");
        self.toast.is_none()
    }

    pub(super) fn echo(&mut self, line: &str) {
        self.transcript.gap();
        self.transcript.push(Kind::Input, line);
    }

    fn start(&mut self, work: Work, label: &str, job: Job) {
        let (label, plan) = (label.to_owned(), VecDeque::new());
        self.activity = Some(Activity { work, label, elapsed: Duration::ZERO, plan, stops: 0 });
        self.effects.push(Effect::Start(job));
    }
}
