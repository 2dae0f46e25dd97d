//! The background process: holds one toolbox, and exits when that is closed or left idle.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, mem};

use async_trait::async_trait;
use ios_mcp::cli::{Exit, cannot, interrupted, say};
use ios_mcp::{Answer, ApprovalRequest, Approver, Call, Config, Devices, Reply, Toolbox};
use tokio::net::UnixListener;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

use super::wire::{Connection, Event, Greeting, Opening, Request};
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
        let listening =
            Greeting::ours(config).and_then(|greeting| Ok((greeting, UnixListener::bind(&self.socket)?)));
        // The command that started this process reads one line, and reports any other than READY.
        let (greeting, listener) = listening.inspect_err(|error| say(error)).map_err(cannot("listen"))?;
        let (toolbox, stop) = (Toolbox::new(Devices::new(config)), interrupted());
        say(READY);

        let last = tokio::select! {
            last = serve(&listener, &toolbox, greeting) => last,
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
async fn serve(listener: &UnixListener, toolbox: &Toolbox, greeting: Greeting) -> Option<Connection> {
    let mut commands = JoinSet::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                commands.spawn(attend(Connection::new(accepted.ok()?.0), toolbox.clone(), greeting.clone()));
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

async fn attend(
    mut connection: Connection,
    toolbox: Toolbox,
    greeting: Greeting,
) -> io::Result<(Connection, Wish)> {
    connection.send(&greeting).await?;
    let Opening::Run(request) = connection.receive().await? else { return Ok((connection, Wish::Stop)) };
    let wish = if request.has("close_session") { Wish::Close } else { Wish::Stay };

    let ((events, mut outgoing), (answers, incoming)) =
        (mpsc::unbounded_channel(), mpsc::unbounded_channel());
    let terminal = Arc::new(Terminal { events: events.clone(), answers: incoming.into() });
    let call = Call {
        progress: Some(Arc::new(move |line| drop(events.send(Event::Progress(line.into()))))),
        approver: request.can_ask.then_some(terminal as _),
        ..Call::default()
    };
    // A command that is interrupted hangs up, which drops the work and so cancels it.
    let mut work = std::pin::pin!(carry_out(request, &toolbox, &call));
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

async fn carry_out(request: Request, toolbox: &Toolbox, call: &Call) -> Reply {
    let mut last = None;
    for order in request.orders {
        if last.insert(toolbox.run(&order.tool, order.arguments, call).await).is_error {
            break;
        }
    }
    file_picture(last.unwrap_or_default(), &request.pictures)
}

/// The person at the command's terminal.
struct Terminal {
    events: mpsc::UnboundedSender<Event>,
    answers: Mutex<mpsc::UnboundedReceiver<bool>>,
}

#[async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        drop(self.events.send(Event::Ask(request.question.to_string())));
        match self.answers.lock().await.recv().await {
            Some(true) => Answer::Yes,
            Some(false) => Answer::No,
            None => Answer::Nobody { how: "The command was interrupted.".into() },
        }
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
        serve(&listener, &Toolbox::new(Devices::new(&config)), Greeting::ours(&config).unwrap()).await;
        assert_eq!(began.elapsed(), IDLE_LIFE);
    }
}
