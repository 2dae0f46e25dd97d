//! The command's side: finds or starts the background process, and relays one request.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use std::{env, io};

use ios_mcp::cli::{Globals, progress, warn};
use ios_mcp::{Code, Config, Failure, Guards, Reply, private_dir};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::Command;
use tokio::time::timeout;

use super::background::READY;
use super::wire::{Connection, Event, Greeting, Opening, Request};
use crate::commands::ask;

/// Long enough for an old process to stop its runners first.
const CONNECT_WAIT: Duration = Duration::from_secs(30);
const OUTDATED: io::ErrorKind = io::ErrorKind::InvalidData;

pub(super) async fn send(
    request: &Request,
    socket: &Path,
    globals: &Globals,
    config: &Config,
) -> Result<Reply, Failure> {
    let connected = timeout(CONNECT_WAIT, connect(request, socket, globals, config)).await;
    let connection =
        connected.unwrap_or_else(|elapsed| Err(elapsed.into())).map_err(|error| unreached(socket, error))?;
    exchange(request, connection).await.map_err(|error| {
        let message = format!("the background process stopped before it answered: {error}");
        Failure::new(
            Code::OutcomeUnknown,
            message,
            "The action may have run. Open the device and look before repeating it.",
        )
    })
}

fn unreached(socket: &Path, error: io::Error) -> Failure {
    let hint = match error.kind() {
        OUTDATED => "Run `ios-agent do open`, which replaces it.",
        _ => {
            "If a sandbox bars that folder or its socket, ask the user to allow this command or to add the MCP server with `ios-agent init`."
        }
    };
    Failure::new(
        Code::Internal,
        format!("cannot reach the background process at {}: {error}", socket.display()),
        hint,
    )
}

async fn connect(
    request: &Request,
    socket: &Path,
    globals: &Globals,
    config: &Config,
) -> io::Result<Connection> {
    let ours = Greeting::ours(config)?;
    loop {
        let mut connection = Connection::new(match UnixStream::connect(socket).await {
            Ok(stream) => stream,
            Err(_) => start(socket, globals).await?,
        });
        // It was on its way out.
        let Ok(theirs) = connection.receive::<Greeting>().await else { continue };
        let (opens, closes) = (request.has("open_session"), request.has("close_session"));
        if theirs.build == ours.build {
            if theirs.settings == ours.settings
                || closes
                || (!opens && may_go_on(&theirs.guards, &ours.guards)?)
            {
                return Ok(connection);
            }
        } else if !opens && !closes {
            // Starting afresh here would drop the session, and an older build leaves no record of its device.
            return Err(io::Error::new(OUTDATED, "it is from another build of ios-agent"));
        }
        connection.send(&Opening::Stop).await?;
        connection.closed().await;
    }
}

/// Whether a session whose settings have changed may keep its own. If not, it is to be replaced.
fn may_go_on(held: &Guards, present: &Guards) -> io::Result<bool> {
    let (tightened, loosened) = (held.looser_than(present).join(", "), present.looser_than(held).join(", "));
    if tightened.is_empty() {
        warn(
            "note: this session keeps the settings that it was opened with; `do open` applies the present ones",
        );
        return Ok(true);
    }
    if !loosened.is_empty() {
        // Neither set is safe to choose unasked.
        let cause = format!(
            "the settings have changed since it began: tighter in {tightened}, and looser in {loosened}"
        );
        return Err(io::Error::new(OUTDATED, cause));
    }
    warn(format!("note: the session starts again, since the settings are now tighter in {tightened}"));
    Ok(false)
}

async fn start(socket: &Path, globals: &Globals) -> io::Result<UnixStream> {
    socket.parent().map_or(Ok(()), private_dir)?;
    // Of several first commands, one starts the process and the rest find it.
    let turn = File::create(socket.with_extension("lock"))?;
    let _turn = tokio::task::spawn_blocking(move || turn.lock().map(|()| turn)).await??;
    loop {
        if let Ok(stream) = UnixStream::connect(socket).await {
            return Ok(stream);
        }
        spawn(socket, globals).await?;
    }
}

async fn spawn(socket: &Path, globals: &Globals) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command
        .arg("background")
        .arg(socket)
        .args(globals.config.iter().flat_map(|file| [Path::new("--config"), file]));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).process_group(0);
    let output = command.spawn()?.stdout.ok_or(io::ErrorKind::BrokenPipe)?;
    match BufReader::new(output).lines().next_line().await? {
        Some(line) if line == READY => Ok(()),
        cause => Err(io::Error::other(cause.unwrap_or_else(|| "it exited at once".into()))),
    }
}

async fn exchange(request: &Request, mut connection: Connection) -> io::Result<Reply> {
    connection.send(&Opening::Run(request.clone())).await?;
    let report = progress();
    loop {
        match connection.receive().await? {
            Event::Progress(line) => report(&line),
            Event::Note(line) => warn(line),
            Event::Ask { question, trustable_app } => {
                connection.send(&ask(&question, trustable_app.as_deref())).await?
            }
            Event::Done(reply) => {
                connection.closed().await;
                return Ok(reply);
            }
        }
    }
}
