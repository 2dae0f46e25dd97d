//! Carries out the state's effects on the device and the agent, and reports back in messages.

mod approver;
mod files;
mod watch;

use std::sync::Arc;

use ios_agent::{Agent, Control, Setup};
use ios_mcp::flow::Recorder;
use ios_mcp::{By, Call, CancellationToken, Session, Toolbox};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc, watch as latest};
use tokio::task::JoinSet;

use self::approver::Person;
pub use self::files::file_picture;
pub use self::watch::Framing;
use super::message::{Effect, Job, Message};
use super::{Picture, terminal};

const NO_DEVICE: &str = "No device is open. Press ctrl+o to choose one.";

#[derive(Clone)]
struct Outbox(mpsc::UnboundedSender<Message>);

impl Outbox {
    /// A message sent after the app has closed concerns nobody.
    fn send(&self, message: Message) {
        drop(self.0.send(message));
    }
}

/// What lasts as long as one session.
struct Bench {
    session: Session,
    recorder: Recorder,
    /// Made for the first goal, and kept so that the next one has its context.
    agent: Option<Arc<Mutex<Agent>>>,
    _actions: Arc<watch::Actions>,
    _watchers: JoinSet<()>,
}

pub struct Host {
    toolbox: Toolbox,
    setup: Option<Setup>,
    person: Arc<Person>,
    bench: Option<Bench>,
    /// The person's halt, which outlasts a change of device.
    halt: Option<String>,
    job: JoinSet<bool>,
    control: Control,
    cancel: CancellationToken,
    outbox: Outbox,
    inbox: mpsc::UnboundedReceiver<Message>,
    framing: latest::Sender<Option<Framing>>,
    picture: latest::Sender<Option<Picture>>,
}

impl Host {
    pub fn new(toolbox: Toolbox, setup: Option<Setup>) -> Self {
        let (outbox, inbox) = mpsc::unbounded_channel();
        let outbox = Outbox(outbox);
        Self {
            toolbox,
            setup,
            person: Arc::new(Person::new(outbox.clone())),
            bench: None,
            halt: None,
            job: JoinSet::new(),
            control: Control::default(),
            cancel: CancellationToken::new(),
            outbox,
            inbox,
            framing: latest::Sender::new(None),
            picture: latest::Sender::new(None),
        }
    }

    /// The next thing that happened. Dropping the wait loses nothing.
    pub async fn next(&mut self) -> Message {
        loop {
            tokio::select! {
                biased;
                Some(message) = self.inbox.recv() => return message,
                Some(ended) = self.job.join_next() => {
                    let succeeded = ended.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()));
                    self.follow_session();
                    self.outbox.send(Message::Unread(self.control.take_unread()));
                    self.outbox.send(Message::Ended(succeeded));
                }
            }
        }
    }

    /// The phone's latest picture.
    pub fn pictures(&self) -> latest::Receiver<Option<Picture>> {
        self.picture.subscribe()
    }

    /// Says how pictures are wanted. With `None`, none is taken.
    pub fn frame(&self, framing: Option<Framing>) {
        self.framing.send_if_modified(|current| std::mem::replace(current, framing) != framing);
    }

    pub fn perform(&mut self, effect: Effect) {
        let folder = &self.toolbox.artifacts_dir();
        match effect {
            Effect::Start(job) => self.start(job),
            Effect::Stop => self.control.stop(),
            Effect::Abort => {
                self.control.abort();
                self.cancel.cancel();
            }
            Effect::Steer(message) => self.steer(message),
            Effect::Answer { key, answer } => self.person.answer(key, answer),
            Effect::Halt(reason) => self.set_halt(reason),
            Effect::Forget => self.bench.iter_mut().for_each(|bench| {
                bench.agent = None;
                bench.recorder.clear();
            }),
            Effect::SaveAudit => {
                self.tell(self.toolbox.current().map(|session| files::save_audit(&session, folder)))
            }
            Effect::SaveFlow { file, overwrite } => {
                self.tell(
                    self.bench.as_ref().map(|bench| files::save_flow(&bench.recorder, &file, overwrite)),
                );
            }
            Effect::Copy(text) => {
                if let Err(error) = terminal::copy(&text) {
                    self.tell(Some(Err(format!("Cannot copy: {error}"))));
                }
            }
        }
    }

    fn start(&mut self, job: Job) {
        (self.control, self.cancel) = Default::default();
        let (toolbox, outbox) = (self.toolbox.clone(), self.outbox.clone());
        match job {
            Job::List => self.spawn(async move {
                outbox.send(Message::Listed(toolbox.devices().list().await));
                true
            }),
            Job::Tool(tool, arguments) => self.start_tool(tool, arguments),
            Job::Goal(goal) => {
                let (agent, control) = (self.agent(), self.control.clone());
                self.spawn(async move {
                    let Some(agent) = agent else { return false };
                    agent.lock().await.run(&goal, &control).await.is_verified()
                });
            }
            Job::Close => self.spawn(async move {
                toolbox.close().await;
                toolbox.devices().shutdown().await;
                true
            }),
        }
    }

    fn start_tool(&mut self, tool: &'static str, arguments: Value) {
        let (toolbox, outbox, progress) = (self.toolbox.clone(), self.outbox.clone(), self.outbox.clone());
        let call = Call {
            cancel: self.cancel.clone(),
            progress: Some(Arc::new(move |line| progress.send(Message::Progress(line.to_owned())))),
            approver: Some(self.person.clone()),
            // A person who repeats an action means to.
            scripted: true,
            ..Call::default()
        };
        self.spawn(async move {
            let reply = file_picture(toolbox.run(tool, arguments, &call).await, &toolbox.artifacts_dir());
            let succeeded = !reply.is_error;
            outbox.send(Message::Replied(reply));
            succeeded
        });
    }

    fn spawn(&mut self, job: impl Future<Output = bool> + Send + 'static) {
        self.job.spawn(job);
    }

    fn agent(&mut self) -> Option<Arc<Mutex<Agent>>> {
        let (bench, setup, outbox) = (self.bench.as_mut()?, self.setup.clone()?, self.outbox.clone());
        let agent = bench.agent.get_or_insert_with(|| {
            let agent = Agent::new(bench.session.clone(), setup).with_approver(self.person.clone());
            agent.watch(move |event| outbox.send(Message::Agent(event.clone())));
            Arc::new(Mutex::new(agent))
        });
        Some(agent.clone())
    }

    fn steer(&self, message: String) {
        if self.job.is_empty() {
            self.outbox.send(Message::Unread(vec![message]));
        } else {
            self.control.steer(message);
        }
    }

    fn set_halt(&mut self, reason: Option<String>) {
        let session = self.toolbox.current();
        let told = match &reason {
            Some(reason) => {
                session.inspect(|session| session.halt(reason, By::Person));
                Ok("Halted. No action runs until /resume.".to_owned())
            }
            None => {
                let lifted = session.map_or(Ok(()), |session| session.resume(By::Person));
                lifted.map(|()| "Resumed.".to_owned()).map_err(|failure| failure.summary())
            }
        };
        self.halt = reason;
        self.tell(Some(told));
        self.outbox.send(Message::Status(self.toolbox.current().as_ref().map(Session::status)));
    }

    /// Any tool may have opened, changed or closed the device.
    fn follow_session(&mut self) {
        let session = self.toolbox.current();
        let known = self.bench.as_ref().map(|bench| bench.session.device());
        if known != session.as_ref().map(Session::device) {
            self.bench = None;
            self.picture.send_replace(None);
            self.outbox.send(Message::Screen(None));
            self.bench = session.clone().map(|session| self.set_up(session));
        }
        self.outbox.send(Message::Status(session.as_ref().map(Session::status)));
    }

    fn set_up(&self, session: Session) -> Bench {
        self.halt.iter().for_each(|reason| session.halt(reason, By::Person));
        let mut watchers = JoinSet::new();
        watchers.spawn(watch::screens(session.clone(), self.outbox.clone()));
        watchers.spawn(watch::pictures(session.clone(), self.framing.subscribe(), self.picture.clone()));
        let (recorder, actions) =
            (Recorder::attach(&session), watch::Actions::watch(&session, self.outbox.clone()));
        Bench { session, recorder, _actions: actions, agent: None, _watchers: watchers }
    }

    /// Reports something that needs an open device; `None` if there was none.
    fn tell(&self, result: Option<Result<String, String>>) {
        self.outbox.send(Message::Told(result.unwrap_or_else(|| Err(NO_DEVICE.into()))));
    }
}
