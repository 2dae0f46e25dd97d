//! Everything that the app knows, and how each message changes it. There is no I/O and no clock here.

pub(super) mod dialog;
pub(super) mod digest;
mod editor;
mod input;
mod jobs;
pub(super) mod menu;
mod results;
mod slash;
pub(super) mod transcript;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use ios_agent::{Counters, Report};
use ios_mcp::cli::DeviceArgs;
use ios_mcp::session::Status;
use ratatui::layout::Size;

use self::dialog::{Approval, Dialog, Picker};
use self::digest::Digest;
use self::editor::Editor;
pub(super) use self::jobs::{Activity, Work};
use self::menu::Menu;
use self::transcript::{Kind, Transcript};
use super::layout::{Beside, Panes};
use super::message::{Effect, Message};
use super::{Launch, Protocol, view};

const AGENT_WELCOME: &str = "\
Say what you want done. Results are checked on the device, and nothing is sent, paid or deleted without your yes. Try:

  Turn on bold text
  What is the door code that Ben sent me?";

const MANUAL_WELCOME: &str = "\
Drive by hand, with the verbs that a model gets. Tab completes verbs, labels and refs. Try:

  launch Settings
  tap Accessibility
  set \"Bold Text\" on";

/// Who drives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// The model, from goals.
    #[default]
    Agent,
    /// The person, with verbs.
    Manual,
}

/// The state of the app.
#[derive(Debug)]
pub struct App {
    pub(super) mode: Mode,
    pub(super) size: Size,
    pub(super) is_colourless: bool,
    pub(super) transcript: Transcript,
    pub(super) editor: Editor,
    pub(super) menu: Menu,
    pub(super) dialog: Option<Dialog>,
    pub(super) digest: Option<Digest>,
    pub(super) status: Option<Status>,
    /// The model's name or why there is none, once that is known.
    pub(super) model: Option<Result<String, String>>,
    pub(super) activity: Option<Activity>,
    /// Lines that wait for the job under way.
    pub(super) queue: VecDeque<String>,
    /// Messages that the model has yet to be given.
    pub(super) steering: VecDeque<String>,
    /// A few words that show until the next key.
    pub(super) toast: Option<&'static str>,
    /// The last goal's report.
    pub(super) report: Option<Report>,
    pub(super) is_over: bool,
    is_quitting: bool,
    beside: Beside,
    pub(super) can_show_picture: bool,
    /// Whether the phone has been hidden since it was last known to have a picture.
    lacks_picture: bool,
    wanted: DeviceArgs,
    picks_first: bool,
    flow_file: Option<PathBuf>,
    streams: bool,
    /// Pieces of the model's reply, while it is not to be streamed.
    held: Vec<(Kind, String)>,
    finished: Counters,
    running: Option<Counters>,
    effects: Vec<Effect>,
}

impl App {
    /// The first frame's state. [`Message::Model`] sets it going.
    pub fn new(launch: &Launch, size: Size) -> Self {
        let Launch { mode, device, goal, flow_file, options, is_colourless } = launch.clone();
        let can_show_picture = !options.inline && options.picture != Some(Protocol::Off);
        let beside = match (options.inline, can_show_picture) {
            (true, _) => Beside::Nothing,
            (false, true) => Beside::DigestFirst,
            (false, false) => Beside::Digest,
        };
        let mut app = Self {
            mode,
            size,
            is_colourless,
            transcript: Transcript::default(),
            editor: Editor::default(),
            menu: Menu::default(),
            dialog: None,
            digest: None,
            status: None,
            model: None,
            activity: None,
            queue: goal.into_iter().collect(),
            steering: VecDeque::new(),
            toast: None,
            report: None,
            is_over: false,
            is_quitting: false,
            beside,
            can_show_picture,
            lacks_picture: false,
            wanted: device,
            picks_first: options.pick,
            flow_file,
            streams: !options.no_stream,
            held: Vec::new(),
            finished: Counters { cost_usd: Some(0.0), ..Counters::default() },
            running: None,
            effects: Vec::new(),
        };
        app.transcript.fit(app.panes().transcript.width);
        app.transcript.gap();
        app.transcript.push(Kind::Title, concat!("ios-agent ", env!("CARGO_PKG_VERSION")));
        if app.queue.is_empty() {
            app.enter_mode(mode);
        }
        app
    }

    /// Takes in a message, and gives what must be done about it.
    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Terminal(event) => self.on_terminal(event),
            Message::Tick(time) => self.on_tick(time),
            Message::Quit if self.is_quitting => {}
            Message::Quit => self.quit(),
            Message::Model(model) => self.on_model(model),
            Message::Progress(progress) => self.on_progress(&progress),
            Message::Status(status) => self.status = status,
            Message::Listed(_) | Message::Asked(_) if self.is_quitting => {}
            Message::Listed(listing) => self.dialog = Some(Dialog::Picker(Picker::new(listing))),
            Message::Screen(sight) => {
                self.digest = sight.map(|sight| Digest::after(self.digest.take(), sight));
                // Refs in an open menu belong to the screen that it was made for.
                if self.mode == Mode::Manual && !self.editor.text().starts_with('/') {
                    self.suggest();
                }
            }
            Message::Agent(event) => self.on_agent(event),
            Message::Acted => {
                let is_by_hand = self.activity.as_ref().is_some_and(|job| job.work == Work::Verb);
                self.finished.actions += u32::from(is_by_hand);
            }
            Message::Replied(reply) => self.on_reply(&reply),
            Message::Asked(request) => self.dialog = Some(Dialog::Approval(Approval::new(request))),
            Message::Withdrawn => drop(self.dialog.take_if(|dialog| matches!(dialog, Dialog::Approval(_)))),
            Message::Told(Ok(text)) => self.transcript.push(Kind::Done, &text),
            Message::Told(Err(text)) => self.transcript.push(Kind::Failed, &text),
            Message::Unread(messages) => self.on_unread(&messages),
            Message::Ended(succeeded) => self.on_ended(succeeded),
        }
        self.advance();
        let panes = self.panes();
        self.transcript.fit(panes.transcript.width);
        self.read_for_picture(!panes.phone.is_empty());
        std::mem::take(&mut self.effects)
    }

    /// Whether it needs [`Message::Tick`]s. While it does not, nothing wakes the app.
    pub fn is_animated(&self) -> bool {
        match &self.dialog {
            Some(Dialog::Approval(approval)) => !approval.is_armed(),
            _ => self.activity.is_some(),
        }
    }

    /// The most cells that the phone's picture may take; none while it is not shown.
    pub fn picture_size(&self) -> Size {
        self.panes().picture()
    }

    pub(super) fn panes(&self) -> Panes {
        let width = Panes::new(self.size, self.beside, 0).bottom.width;
        Panes::new(self.size, self.beside, view::bottom_height(self, width))
    }

    /// The rows that the transcript has, above what is under way.
    pub(super) fn transcript_height(&self) -> usize {
        let pane = self.panes().transcript;
        usize::from(pane.height).saturating_sub(view::live_height(self, pane.width))
    }

    fn enter_mode(&mut self, mode: Mode) {
        self.mode = mode;
        let welcome = if mode == Mode::Agent { AGENT_WELCOME } else { MANUAL_WELCOME };
        self.transcript.gap();
        for line in welcome.lines() {
            match line.strip_prefix("  ") {
                Some(example) => self.transcript.push(Kind::Example, example),
                None if line.is_empty() => self.transcript.gap(),
                None => self.transcript.push(Kind::Output, line),
            }
        }
    }

    /// A missing key is reported before any device boots.
    fn on_model(&mut self, model: Result<String, String>) {
        match &model {
            Err(problem) if self.mode == Mode::Agent => self.dialog = Some(Dialog::NoModel(problem.clone())),
            _ => self.open_first_device(),
        }
        self.model = Some(model);
    }

    fn on_tick(&mut self, time: Duration) {
        match (&mut self.dialog, &mut self.activity) {
            (Some(Dialog::Approval(approval)), _) => approval.quiet += time,
            (_, Some(activity)) => activity.elapsed += time,
            _ => {}
        }
    }

    /// Late steering goes back to the person: as a goal of its own it could mean something else.
    fn on_unread(&mut self, messages: &[String]) {
        self.steering.clear();
        if !messages.is_empty() {
            self.editor.set(format!("{} {}", messages.join(" "), self.editor.text()).trim_end());
            self.toast = Some("The run ended before the model read this");
        }
    }
}
