//! The background process: holds one toolbox, and exits when that is closed or left idle.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, mem};

use async_trait::async_trait;
use ios_mcp::cli::{Exit, cannot, interrupted, say};
use ios_mcp::{Answer, ApprovalRequest, Approver, Call, Config, Devices, Failure, Reply, Session, Toolbox};
use tokio::net::UnixListener;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

use super::memory::Memory;
use super::wire::{Connection, Event, Greeting, Opening, Order, Request};
use crate::app::file_picture;

pub(super) const READY: &str = "ready";
const IDLE_LIFE: Duration = Duration::from_secs(30 * 60);

#[derive(clap::Args)]
pub struct Background {
    socket: PathBuf,
}

impl Background {
    pub async fn run(self, config: &Config) -> Exit {
        // Only a command that found the socket dead starts this process.
        drop(fs::remove_file(&self.socket));
        let (toolbox, stop) = (Toolbox::new(Devices::new(config)), interrupted());
        let listening = Holder::new(toolbox.clone(), &self.socket)
            .and_then(|holder| Ok((holder, UnixListener::bind(&self.socket)?)));
        // The command that started this process reads one line, and reports any other than READY.
        let (holder, listener) = listening.inspect_err(|error| say(error)).map_err(cannot("listen"))?;
        say(READY);

        let last = tokio::select! {
            last = serve(&listener, holder) => last,
            () = stop => None,
        };
        // The device is free before the socket is, so that a successor can open it.
        toolbox.close().await;
        toolbox.devices().shutdown().await;
        drop(fs::remove_file(&self.socket));
        // The last command waits for this to close, and so returns only once the process has gone.
        mem::forget(last);
        Ok(ExitCode::SUCCESS)
    }
}

/// Serves commands until there is nothing left to keep, and gives back the last one's connection.
async fn serve(listener: &UnixListener, holder: Arc<Holder>) -> Option<Connection> {
    let (toolbox, mut commands) = (&holder.toolbox, JoinSet::new());
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                commands.spawn(attend(Connection::new(accepted.ok()?.0), holder.clone()));
            }
            Some(ended) = commands.join_next() => {
                let (connection, wish) = ended.ok().and_then(Result::ok).unzip();
                let is_spent = toolbox.is_blank() || (wish == Some(Wish::Close) && toolbox.current().is_none());
                if wish == Some(Wish::Stop) || (is_spent && commands.is_empty()) {
                    return connection;
                }
            }
            () = tokio::time::sleep(IDLE_LIFE), if commands.is_empty() => return None,
        }
    }
}

/// What a command wants to become of the process.
#[derive(PartialEq)]
enum Wish {
    Stay,
    Close,
    Stop,
}

async fn attend(mut connection: Connection, holder: Arc<Holder>) -> io::Result<(Connection, Wish)> {
    connection.send(&holder.greeting).await?;
    let Opening::Run(request) = connection.receive().await? else { return Ok((connection, Wish::Stop)) };
    let wish = if request.has("close_session") { Wish::Close } else { Wish::Stay };

    let ((events, mut outgoing), (answers, incoming)) =
        (mpsc::unbounded_channel(), mpsc::unbounded_channel());
    if !request.has("close_session")
        && !request.has("open_session")
        && let Some(notice) = holder.memory.lock().await.notice()
    {
        connection.send(&Event::Note(notice)).await?;
    }
    let terminal = Arc::new(Terminal { events: events.clone(), answers: incoming.into() });
    let call = Call {
        progress: Some(Arc::new(move |line| drop(events.send(Event::Progress(line.into()))))),
        approver: request.can_ask.then_some(terminal as _),
        ..Call::default()
    };
    // A command that is interrupted hangs up, which drops the work and so cancels it.
    let mut work = std::pin::pin!(holder.carry_out(request, &call));
    let reply = loop {
        tokio::select! {
            reply = &mut work => break reply,
            Some(event) = outgoing.recv() => connection.send(&event).await?,
            answer = connection.receive() => answers.send(answer?).map_err(io::Error::other)?,
        }
    };
    connection.send(&Event::Done(reply)).await?;
    Ok((connection, wish))
}

/// What the process keeps between commands.
struct Holder {
    toolbox: Toolbox,
    greeting: Greeting,
    memory: Mutex<Memory>,
}

impl Holder {
    fn new(toolbox: Toolbox, socket: &Path) -> io::Result<Arc<Self>> {
        let (greeting, memory) =
            (Greeting::ours(toolbox.devices().config())?, Memory::recall(socket, &toolbox)?);
        Ok(Arc::new(Self { toolbox, greeting, memory: memory.into() }))
    }

    async fn carry_out(&self, request: Request, call: &Call) -> Reply {
        let (is_alone, mut last) = (request.orders.len() == 1, None);
        for order in request.orders {
            if last.insert(self.obey(order, is_alone, call).await.unwrap_or_else(Reply::from)).is_error {
                break;
            }
        }
        let (config, session) = (self.toolbox.devices().config(), self.toolbox.current());
        let folder = config.artifacts_dir_in(&request.working_dir, session.as_ref().map(Session::device));
        file_picture(last.unwrap_or_default(), &request.working_dir.join(folder))
    }

    async fn obey(&self, mut order: Order, is_alone: bool, call: &Call) -> Result<Reply, Failure> {
        let Self { toolbox, memory, .. } = self;
        if order.tool == "open_session" && order.arguments["device"].is_null() && toolbox.current().is_none()
        {
            // It stays on the device, as it does while that is open, unless it is there to apply a new default.
            let memory = memory.lock().await;
            let stays = memory.is_inherited() && !memory.default_has_changed(toolbox.devices().config());
            if let (true, Some(device)) = (stays || !is_alone, toolbox.wanted()) {
                order.arguments["device"] = device.into();
            }
        }
        if let Some(key) = order.arguments["idem_key"].as_str() {
            // The key is written down with its device, so that must be known first.
            if toolbox.wanted().is_none() {
                toolbox.session(call).await?;
            }
            let mut memory = memory.lock().await;
            memory.follow(toolbox).and_then(|()| memory.spend_key(key))?;
        }
        let reply = toolbox.run(&order.tool, order.arguments, call).await;
        memory.lock().await.follow(toolbox).map(|()| reply)
    }
}

/// The person at the command's terminal.
struct Terminal {
    events: mpsc::UnboundedSender<Event>,
    answers: Mutex<mpsc::UnboundedReceiver<Answer>>,
}

#[async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        let (question, trustable_app) = (request.question.to_string(), request.trustable_app.clone());
        drop(self.events.send(Event::Ask { question, trustable_app }));
        let answer = self.answers.lock().await.recv().await;
        answer.unwrap_or_else(|| Answer::Nobody { how: "The command was interrupted.".into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_idle_process_stops_serving() {
        let (dir, config) = (tempfile::tempdir().unwrap(), Config::default());
        let listener = UnixListener::bind(dir.path().join("socket")).unwrap();
        let began = tokio::time::Instant::now();
        let holder = Holder::new(Toolbox::new(Devices::new(&config)), &dir.path().join("socket"));
        serve(&listener, holder.unwrap()).await;
        assert_eq!(began.elapsed(), IDLE_LIFE);
    }
}
