//! One invocation of a tool.

use std::{ffi::OsStr, io, process::Stdio, time::Duration};

use serde::de::DeserializeOwned;
use tokio::{io::AsyncWriteExt, net::unix::pipe, process::Command, time::timeout};

use super::{Daemon, Ending, watchdog::Watchdog};
use crate::{
    DeviceError, ErrorKind, Host,
    diagnosis::{Diagnosis, Symptoms},
    error::Result,
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(60);

/// What to say when a program is absent or fails.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub name: &'static str,
    pub how_to_install: &'static str,
    pub symptoms: Symptoms,
    /// The kind of a failure that has no known symptom.
    pub fails_as: ErrorKind,
    /// How the lines begin that it prints of a failure, even one after which it exits 0.
    pub complaints: &'static [&'static str],
}

impl Program {
    /// A utility that comes with the system.
    pub const fn stock(name: &'static str) -> Self {
        let how_to_install = "Put /usr/bin and /bin on PATH.";
        Self { name, how_to_install, symptoms: &[], fails_as: ErrorKind::Internal, complaints: &[] }
    }

    pub fn on(self, host: &Host) -> Tool {
        self.at(host, self.name)
    }

    /// The program, run through another executable or from a configured path.
    pub fn at(self, host: &Host, executable: impl AsRef<OsStr>) -> Tool {
        let mut command = Command::new(executable);
        command.envs(host.variables()).stdin(Stdio::null());
        Tool { program: self, host: host.clone(), command, input: Vec::new(), limit: DEFAULT_LIMIT }
    }

    pub fn parse<T: DeserializeOwned>(self, json: &[u8]) -> Result<T> {
        serde_json::from_slice(json).map_err(|error| self.unreadable(error))
    }

    pub fn unreadable(self, error: impl std::fmt::Display) -> DeviceError {
        ErrorKind::Internal.because(
            format!("cannot read the output of {}: {error}", self.name),
            "Report this, with the output of `ios-mcp doctor`.",
        )
    }

    fn is_complaint(self, line: &str) -> bool {
        self.complaints.iter().any(|complaint| line.starts_with(complaint))
    }

    fn too_slow(self, limit: Duration) -> DeviceError {
        ErrorKind::Timeout.because(
            format!("{} did not finish within {} s", self.name, limit.as_secs()),
            "Try again; if it hangs again, restart the device.",
        )
    }
}

/// A command line that has not run yet.
pub(crate) struct Tool {
    program: Program,
    host: Host,
    command: Command,
    input: Vec<u8>,
    limit: Duration,
}

impl Tool {
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    pub fn within(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    /// Runs to the end, and returns standard output.
    pub async fn output(mut self) -> Result<Vec<u8>> {
        self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (watchdog, mut child) = Watchdog::spawn(&self.host, &mut self.command, Ending::Terminate, &[])
            .map_err(|error| self.not_started(error))?;
        let stdin = child.stdin.take();
        let feed = async {
            if let Some(mut stdin) = stdin {
                // A tool that stops reading says why in its own output.
                let _ = stdin.write_all(&self.input).await;
            }
        };
        let finished = timeout(self.limit, async { tokio::join!(feed, child.wait_with_output()).1 }).await;
        let output = finished
            .map_err(|_| self.program.too_slow(self.limit))?
            .map_err(|error| self.program.unreadable(error))?;
        watchdog.kill();
        let complained =
            String::from_utf8_lossy(&output.stderr).lines().any(|it| self.program.is_complaint(it));
        if output.status.success() && !complained {
            return Ok(output.stdout);
        }
        let mut diagnosis = Diagnosis::new(self.program);
        for stream in [&output.stdout, &output.stderr] {
            String::from_utf8_lossy(stream).lines().for_each(|line| diagnosis.read(line));
        }
        Err(diagnosis.failure())
    }

    pub async fn run(self) -> Result<()> {
        self.output().await.map(drop)
    }

    pub async fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output().await?).into_owned())
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T> {
        let program = self.program;
        program.parse(&self.output().await?)
    }

    /// Runs to the end, handing over each line of both streams as it comes.
    pub async fn follow(self, mut on_line: impl FnMut(&str)) -> Result<Diagnosis> {
        let (program, limit) = (self.program, self.limit);
        let mut daemon = self.spawn(Ending::Terminate, &[])?;
        let succeeded = timeout(limit, async {
            let mut complained = false;
            while let Some(line) = daemon.next_line().await {
                complained |= program.is_complaint(&line);
                on_line(&line);
            }
            daemon.succeeded().await && !complained
        });
        let succeeded = succeeded.await.map_err(|_| program.too_slow(limit))?;
        let diagnosis = daemon.finish();
        if succeeded { Ok(diagnosis) } else { Err(diagnosis.failure()) }
    }

    /// Starts a child that keeps running. `farewell` is a command to run when it is ended.
    pub fn spawn(mut self, ending: Ending, farewell: &[String]) -> Result<Daemon> {
        let mut spawn = || {
            let (reader, writer) = io::pipe()?;
            self.command.stdout(writer.try_clone()?).stderr(writer);
            let output = pipe::Receiver::from_owned_fd(reader.into())?;
            let (watchdog, child) = Watchdog::spawn(&self.host, &mut self.command, ending, farewell)?;
            Ok(Daemon::new(self.program, watchdog, child, output, ending))
        };
        spawn().map_err(|error| self.not_started(error))
    }

    fn not_started(&self, error: io::Error) -> DeviceError {
        let executable = self.command.as_std().get_program().display();
        let cause = match error.kind() {
            io::ErrorKind::NotFound => format!("`{executable}` is not installed"),
            _ => format!("cannot run `{executable}`: {error}"),
        };
        ErrorKind::ToolchainMissing.because(cause, self.program.how_to_install)
    }
}
