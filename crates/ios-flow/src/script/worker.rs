//! Where scripts run. QuickJS cannot be interrupted inside a built-in such as `indexOf`, so only ending its process is sure to stop it.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, process, thread};

use ios_session::CancellationToken;
use serde::{Deserialize, Serialize};
use tokio::process::{Child, Command};

use super::interpreter::Interpreter;
use super::{Evaluated, Job};

const WORKER_ARGUMENT: &str = "--run-flow-scripts";
const POLL: Duration = Duration::from_millis(50);

static PROGRAM_CAN_BE_A_WORKER: AtomicBool = AtomicBool::new(false);

/// Makes flows' scripts run in a second copy of this program, which ends when their time is up. Call it first in `main`.
///
/// In that copy it does not return. Without it scripts run on a thread, and one that is stuck in a built-in
/// fails its step on time but keeps its core until the built-in returns.
pub fn isolate_scripts() {
    if env::args_os().nth(1).is_some_and(|argument| argument == WORKER_ARGUMENT) {
        let served = io::stdin().as_fd().try_clone_to_owned().and_then(|socket| serve(socket.into()));
        process::exit(served.is_err().into());
    }
    PROGRAM_CAN_BE_A_WORKER.store(true, Ordering::Relaxed);
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToWorker {
    Run(Job),
    Response(Result<String, String>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum FromWorker {
    Request(String),
    Done(Evaluated),
}

/// An interpreter at the other end of a socket. It stops when this end closes, so it outlives no crash.
pub(super) struct Worker {
    socket: BufReader<UnixStream>,
    /// What has come of the next message.
    partial: Vec<u8>,
    /// Held so that tokio reaps it.
    _process: Option<Child>,
}

impl Worker {
    pub fn start() -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(POLL))?;
        // An upgrade may have taken the program's file away, which is no reason to fail a flow.
        let process =
            if PROGRAM_CAN_BE_A_WORKER.load(Ordering::Relaxed) { spawn(&theirs).ok() } else { None };
        if process.is_none() {
            thread::Builder::new().spawn(move || serve(theirs))?;
        }
        Ok(Self { socket: BufReader::new(ours), partial: Vec::new(), _process: process })
    }

    pub fn send(&self, message: &ToWorker) -> io::Result<()> {
        send(self.socket.get_ref(), message)
    }

    /// The next message, if it comes within a moment.
    pub fn poll(&mut self) -> io::Result<Option<FromWorker>> {
        match self.socket.read_until(b'\n', &mut self.partial) {
            Ok(0) => Err(io::Error::other("it crashed, or was killed")),
            Ok(_) => Ok(Some(serde_json::from_slice(&std::mem::take(&mut self.partial))?)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn spawn(socket: &UnixStream) -> io::Result<Child> {
    let mut command = Command::new(env::current_exe()?);
    command.arg(WORKER_ARGUMENT).stdin(OwnedFd::from(socket.try_clone()?));
    // In a group of its own, ctrl+c does not reach it before the run knows that it was cancelled.
    command.stdout(Stdio::null()).stderr(Stdio::null()).process_group(0).spawn()
}

fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}

/// Returns when the other end closes, whatever the script is doing.
fn serve(socket: UnixStream) -> io::Result<()> {
    let ((to_run, jobs), (to_script, responses)) = (mpsc::channel(), mpsc::channel());
    let (requests, results, stop) = (socket.try_clone()?, socket.try_clone()?, CancellationToken::new());
    let _stop_on_return = stop.clone().drop_guard();
    let http = move |request| {
        send(&requests, &FromWorker::Request(request)).map_err(|error| error.to_string())?;
        responses.recv().unwrap_or_else(|_| Err("cancelled".into()))
    };
    thread::Builder::new().spawn(move || {
        let interpreter = Interpreter::new(http, &stop);
        for job in jobs {
            let evaluated = match &interpreter {
                Ok(interpreter) => interpreter.evaluate(job),
                Err(error) => Evaluated::failed(error.clone()),
            };
            send(&results, &FromWorker::Done(evaluated))?;
        }
        io::Result::Ok(())
    })?;
    for line in BufReader::new(socket).lines() {
        match serde_json::from_str(&line?)? {
            ToWorker::Run(job) => drop(to_run.send(job)),
            ToWorker::Response(response) => drop(to_script.send(response)),
        }
    }
    Ok(())
}
