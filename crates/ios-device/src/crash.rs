//! Finds and reads `.ips` crash reports: a line of JSON metadata, then a JSON body.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use jiff::Timestamp;
use serde::Deserialize;
use tokio::time::{Instant, sleep};

use crate::{CrashReport, error::Result, files};

/// Other values of `bug_type` are hangs, memory kills and the like, with other bodies.
const CRASH: &str = "309";
const TOP_FRAMES: usize = 8;
const TEXT_CHARS: usize = 300;
const REPORT_DELAY: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(500);

/// The crash being looked for.
pub(crate) struct Search<'a> {
    pub bundle_id: &'a str,
    pub since: SystemTime,
    /// All of a Mac's simulators write to one folder.
    pub simulator: Option<&'a str>,
}

impl Search<'_> {
    /// Looks in `dirs` until the report appears, running `refresh` before each look.
    pub async fn wait<F>(&self, dirs: &[PathBuf], refresh: impl Fn() -> F) -> Result<Option<CrashReport>>
    where
        F: Future<Output = Result<()>>,
    {
        let deadline = Instant::now() + REPORT_DELAY;
        loop {
            refresh().await?;
            let reports =
                dirs.iter().flat_map(|dir| files::children(dir)).filter_map(|path| self.read(&path));
            let latest = reports.max_by_key(|(time, _)| *time).map(|(_, report)| report);
            if latest.is_some() || Instant::now() >= deadline {
                return Ok(latest);
            }
            sleep(POLL).await;
        }
    }

    fn read(&self, path: &Path) -> Option<(SystemTime, CrashReport)> {
        // File times can be coarser than the clock, so this only spares reading old reports.
        let recent = path.metadata().ok()?.modified().ok()? + REPORT_DELAY >= self.since;
        (recent && files::has_extension(path, "ips")).then(|| self.parse(&fs::read(path).ok()?))?
    }

    fn parse(&self, file: &[u8]) -> Option<(SystemTime, CrashReport)> {
        let mut json = serde_json::Deserializer::from_slice(file);
        let header = Header::deserialize(&mut json).ok()?;
        if header.bug_type != CRASH || header.bundle_id != self.bundle_id {
            return None;
        }
        let body = Body::deserialize(&mut json).ok()?;
        let time = Timestamp::strptime("%Y-%m-%d %H:%M:%S%.f %z", &body.capture_time).ok()?;
        let time = SystemTime::try_from(time).ok()?;
        let here = self
            .simulator
            .is_none_or(|udid| body.coalition_name.ends_with(udid) || body.proc_path.contains(udid));
        (here && time >= self.since).then(|| (time, body.report()))
    }
}

#[derive(Deserialize)]
struct Header {
    bug_type: String,
    #[serde(rename = "bundleID")]
    bundle_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Body {
    capture_time: String,
    coalition_name: String,
    proc_path: String,
    exception: Exception,
    exception_reason: Option<Reason>,
    /// "Application specific information", where Swift puts the message of a fatal error.
    asi: BTreeMap<String, Vec<String>>,
    last_exception_backtrace: Vec<Frame>,
    faulting_thread: usize,
    threads: Vec<Thread>,
    used_images: Vec<Image>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Exception {
    r#type: String,
    signal: Option<String>,
    subtype: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reason {
    name: String,
    composed_message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thread {
    frames: Vec<Frame>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Frame {
    image_index: usize,
    image_offset: u64,
    symbol: Option<String>,
    source_file: Option<String>,
    source_line: Option<u64>,
}

#[derive(Deserialize)]
struct Image {
    name: Option<String>,
}

impl Body {
    fn report(&self) -> CrashReport {
        // After an uncaught exception the faulting thread shows only the abort, not the throw.
        let frames = match self.threads.get(self.faulting_thread) {
            Some(thread) if self.last_exception_backtrace.is_empty() => &thread.frames,
            _ => &self.last_exception_backtrace,
        };
        CrashReport {
            exception: one_line(&self.exception()),
            frames: frames.iter().take(TOP_FRAMES).map(|frame| one_line(&self.describe(frame))).collect(),
        }
    }

    fn exception(&self) -> String {
        let Exception { r#type, signal, subtype } = &self.exception;
        let mut text = r#type.clone();
        text.extend(signal.iter().map(|signal| format!(" ({signal})")));
        let thrown = self.exception_reason.as_ref().map(|it| format!("{}: {}", it.name, it.composed_message));
        let logged = || self.asi.values().flatten().max_by_key(|message| message.len()).cloned();
        text.extend(thrown.or_else(|| subtype.clone()).or_else(logged).map(|reason| format!(": {reason}")));
        text
    }

    fn describe(&self, frame: &Frame) -> String {
        let image = self.used_images.get(frame.image_index).and_then(|image| image.name.as_deref());
        let symbol = frame.symbol.clone().unwrap_or_else(|| format!("+{:#x}", frame.image_offset));
        let mut text = format!("{} {symbol}", image.unwrap_or("???"));
        if let (Some(file), Some(line)) = (&frame.source_file, frame.source_line) {
            text += &format!(" ({file}:{line})");
        }
        text
    }
}

fn one_line(text: &str) -> String {
    text.trim().chars().map(|c| if c.is_control() { ' ' } else { c }).take(TEXT_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const THROWN: &str = r#"{"bug_type":"309","bundleID":"com.example.Shop"}
{"captureTime" : "2026-03-01 09:30:00.2500 -0800", "coalitionName" : "com.apple.CoreSimulator.SimDevice.SIM-1",
 "exception" : {"type":"EXC_CRASH","signal":"SIGABRT"}, "asi" : {"libsystem_c.dylib":["abort() called"]},
 "exceptionReason" : {"name":"NSRangeException","composed_message":"index 3\nbeyond bounds"},
 "lastExceptionBacktrace" : [{"imageIndex":1,"imageOffset":255},
   {"imageIndex":0,"symbol":"Cart.total()","sourceFile":"Cart.swift","sourceLine":41}],
 "faultingThread" : 0, "threads" : [{"frames":[{"imageIndex":1,"symbol":"abort"}]}],
 "usedImages" : [{"name":"Shop"},{"size":0}]}"#;

    fn search(since: &str, simulator: &'static str) -> Search<'static> {
        let since = since.parse::<Timestamp>().unwrap().try_into().unwrap();
        Search { bundle_id: "com.example.Shop", since, simulator: Some(simulator) }
    }

    #[test]
    fn an_uncaught_exception_shows_where_it_was_thrown() {
        let (_, report) = search("2026-03-01T17:30:00Z", "SIM-1").parse(THROWN.as_bytes()).unwrap();
        assert_eq!(
            report.to_string(),
            "EXC_CRASH (SIGABRT): NSRangeException: index 3 beyond bounds\n  at ??? +0xff\n  \
             at Shop Cart.total() (Cart.swift:41)"
        );
    }

    #[test]
    fn other_crashes_are_passed_over() {
        let wanted = search("2026-03-01T17:30:00Z", "SIM-1");
        assert!(search("2026-03-01T17:30:01Z", "SIM-1").parse(THROWN.as_bytes()).is_none());
        assert!(search("2026-03-01T17:30:00Z", "SIM-2").parse(THROWN.as_bytes()).is_none());
        assert!(wanted.parse(THROWN.replace("example.Shop", "example.Shop2").as_bytes()).is_none());
        assert!(wanted.parse(THROWN.replace("309", "288").as_bytes()).is_none());
    }

    #[test]
    fn a_report_still_being_written_is_not_read() {
        let wanted = search("2026-03-01T17:30:00Z", "SIM-1");
        assert!((0..THROWN.len()).all(|end| wanted.parse(&THROWN.as_bytes()[..end]).is_none()));
    }
}
