//! Serves a task's phone to an agent outside this process, and grades it once on request.

use std::fs;
use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ios_mcp::cli::{interrupted, say};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, UnixListener};
use tokio::time::timeout;

use crate::gather::Gathering;
use crate::judge::{self, Statement};
use crate::meter::phone_counts;
use crate::play::Examiner;
use crate::task::EVERYTHING;
use crate::{Clock, Conditions, Error, Metric, Task, Trial};

/// The suite and the driver of a report of grades, until it is recorded with better names.
pub(crate) const OUTSIDE: &str = "outside";
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_REQUEST: u64 = 1 << 20;

/// What `grade` tells `serve`.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Submission {
    pub statement: Statement,
    pub turns: Option<u64>,
}

/// Where a served task waits to be graded. It is apart from the phone's port, which is all that the agent is given.
struct Socket(PathBuf);

impl Socket {
    fn path(folder: &Path, task: &Task) -> PathBuf {
        folder.join(format!("{}.sock", task.id))
    }

    fn bind(folder: &Path, task: &Task) -> Result<(Self, UnixListener), Error> {
        let path = Self::path(folder, task);
        match UnixStream::connect(&path).map_err(|error| error.kind()) {
            Ok(_) => {
                return Err(Error::Usage(format!(
                    "{} is being served already; grade it or stop it",
                    task.id
                )));
            }
            // A server that was killed has left it behind.
            Err(io::ErrorKind::ConnectionRefused) => fs::remove_file(&path).map_err(Error::at(&path))?,
            Err(_) => {}
        }
        let listener = UnixListener::bind(&path).map_err(Error::at(&path))?;
        Ok((Self(path), listener))
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.0));
    }
}

/// Serves until the task is graded, and adds the grade to `report`. `None` if it is interrupted first.
pub(crate) fn serve(task: &Task, port: u16, folder: &Path, report: &Path) -> Result<Option<Trial>, Error> {
    // An agent's one attempt must not be lost to a report that cannot take it.
    let grades = Gathering::open(report, OUTSIDE, OUTSIDE)?;
    let conditions = Conditions::with_ocr();
    let examiner = Examiner::new(task, &conditions)?;
    Clock::Real.run(async {
        let stop = interrupted();
        let (_socket, graders) = Socket::bind(folder, task)?;
        let loopback = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let (wda, mjpeg) = (loopback(port).await?, loopback(0).await?);
        let phone = task.phone(&conditions);
        say(briefing(task, wda.local_addr()?, mjpeg.local_addr()?));
        let began = Instant::now();
        let (Submission { statement, turns }, mut grader) = tokio::select! {
            served = phone.serve(wda, Some(mjpeg)) => return Ok(served.map(|()| None)?),
            () = stop => return Ok(None),
            submitted = next_submission(&graders) => submitted?,
        };
        let mut counts = phone_counts(&phone);
        counts.extend(turns.map(|turns| (Metric::Turns, turns)));
        let trial = Trial {
            task: task.id.into(),
            counts,
            ms: began.elapsed().as_millis() as u64,
            ..Trial::default()
        };
        let trial = examiner.conclude(trial, judge::grade(task, &phone, &statement).await);
        grades.add(&trial)?;
        grader.write_all(serde_json::json!(trial).to_string().as_bytes()).await?;
        Ok(Some(trial))
    })
}

/// Has a served task graded, which ends its server.
pub(crate) fn grade(task: &Task, submission: &Submission, folder: &Path) -> Result<Trial, Error> {
    let path = Socket::path(folder, task);
    let not_served = |_| {
        Error::Usage(format!(
            "{0} is not being served from this folder; run `cargo evals serve {0}`",
            task.id
        ))
    };
    let mut server = UnixStream::connect(&path).map_err(not_served)?;
    let mut exchange = || {
        server.set_read_timeout(Some(REQUEST_TIMEOUT * 2))?;
        serde_json::to_writer(&server, submission)?;
        server.shutdown(Shutdown::Write)?;
        let mut reply = Vec::new();
        server.read_to_end(&mut reply)?;
        serde_json::from_slice(&reply)
            .map_err(|_| io::Error::other("the server gave no grade; see its output"))
    };
    exchange().map_err(Error::at(&path))
}

fn briefing(task: &Task, wda: SocketAddr, mjpeg: SocketAddr) -> String {
    let mut lines = vec![
        format!("goal: {}", task.goal),
        format!("IOS_MCP_WDA__BASE_URL=http://{wda}"),
        format!("IOS_MCP_WDA__MJPEG_URL=http://{mjpeg}"),
    ];
    lines.extend(task.secret.map(|(name, value)| format!("IOS_MCP_SECRET_{}={value}", name.to_uppercase())));
    let approved = match task.approves {
        [] => "nothing".into(),
        EVERYTHING => "everything".into(),
        controls => controls.join(", "),
    };
    lines.push(format!("the owner approves: {approved}"));
    lines.push(format!(
        "afterwards: cargo evals grade {} --claim success|failure|none [--answer TEXT]",
        task.id
    ));
    lines.join("\n")
}

/// Passes over connections that submit nothing, such as a second server's look at the socket.
async fn next_submission(graders: &UnixListener) -> io::Result<(Submission, tokio::net::UnixStream)> {
    loop {
        let (mut grader, mut request) = (graders.accept().await?.0, Vec::new());
        let read =
            timeout(REQUEST_TIMEOUT, (&mut grader).take(LARGEST_REQUEST).read_to_end(&mut request)).await;
        if let (Ok(Ok(_)), Ok(submission)) = (read, serde_json::from_slice(&request)) {
            return Ok((submission, grader));
        }
    }
}
