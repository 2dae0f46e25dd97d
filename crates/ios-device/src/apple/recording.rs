//! Records a simulator's screen.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{
    ErrorKind, Host, arguments,
    error::Result,
    files,
    process::{Daemon, Ending, registry::Role},
    runner::readiness::Stage,
    tools::simctl::simctl,
};

const START_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Recording {
    recorder: Daemon,
    file: PathBuf,
}

impl Recording {
    pub async fn start(host: &Host, udid: &str, file: &Path) -> Result<Self> {
        let file = arguments::output_path(file)?;
        // The file is overwritten, so it had better be a video.
        if !["mp4", "mov"].iter().any(|extension| files::has_extension(&file, extension)) {
            let cause = format!("{} is not the name of a video", file.display());
            return Err(ErrorKind::InvalidArgument.because(cause, "End it in .mp4 or .mov."));
        }
        // The default codec, HEVC, does not play in most browsers.
        let record = simctl(host).args(["io", udid, "recordVideo", "--codec", "h264", "--force"]).arg(&file);
        let mut recorder = record.spawn(Ending::Interrupt, &[])?.recorded(host, Role::Recorder, udid).await?;
        let stage = Stage::new("the recorder", ErrorKind::DeviceNotReady, ErrorKind::Timeout, START_LIMIT);
        let started =
            stage.until_line(&mut recorder, |line| line.contains("Recording started").then_some(())).await;
        let (recorder, ()) = recorder.keep_if(started).await?;
        Ok(Self { recorder, file })
    }

    pub async fn finish(self) -> Result<PathBuf> {
        if self.recorder.stop().await && self.file.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(self.file);
        }
        let cause = format!("the recorder did not finish {}", self.file.display());
        Err(ErrorKind::DeviceNotReady.because(cause, "Check the disk's free space, and record again."))
    }
}
