//! `ios-agent test`: runs flows, with no model.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use async_trait::async_trait;
use futures::future::join_all;
use ios_mcp::cli::{Exit, cannot, interrupted, progress, say, verdict, warn};
use ios_mcp::device::{DeviceInfo, DeviceKind, is_inside};
use ios_mcp::flow::{Access, Lane, Output, Resume, RunOptions, Selection, Shard, Suite, SuiteReport, file};
use ios_mcp::{Answer, ApprovalRequest, Approver, Call, Code, Config, Devices, Failure};

use super::{can_ask, confirm};

const BAD_INPUT: u8 = 2;

#[derive(clap::Args)]
pub struct Args {
    /// Flow files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check the flows, and open no device
    #[arg(long)]
    check: bool,
    /// A device's name or id, a WebDriverAgent's URL, or `virtual`; repeat it to run in parallel [default: a booted simulator]
    #[arg(long = "device", short, value_name = "DEVICE")]
    devices: Vec<String>,
    /// Launch this app first, by bundle id or name
    #[arg(long, short)]
    app: Option<String>,
    /// Set a variable; a bare NAME takes its value from the environment
    #[arg(long, short, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// Run only the flows that have one of these tags
    #[arg(long, value_name = "TAG,…", value_delimiter = ',')]
    include_tags: Vec<String>,
    /// Leave out the flows that have one of these tags
    #[arg(long, value_name = "TAG,…", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// Read this Maestro config in place of the folder's config.yaml
    #[arg(long, value_name = "FILE")]
    workspace: Option<PathBuf>,
    /// Run share I of N, for a CI matrix
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run a failed flow up to N more times; a pass is then marked flaky
    #[arg(long, value_name = "N", default_value_t = 0)]
    retries: u32,
    /// Start one flow at the step that a failure named, on the screen as it is
    #[arg(long, value_name = "LINE,…")]
    from: Option<Resume>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write DIR/index.html, with a picture of each step
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Where screenshots, videos and diff pictures go [default: the workspace's testOutputDir, or here]
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Make assertScreenshot write its baselines
    #[arg(long)]
    update_baselines: bool,
}

impl Args {
    pub async fn run(self, config: &Config) -> Exit {
        let suite = match Suite::plan(&self.paths, &self.selection(), &Access::Everything) {
            Ok(suite) => suite,
            Err(error) => {
                warn(error);
                return Ok(ExitCode::from(BAD_INPUT));
            }
        };
        suite.warnings().iter().for_each(|warning| warn(format!("warning: {warning}")));
        let options = self.options(&suite, config)?;
        if self.check {
            suite.flows().for_each(|flow| say(format!("ok {}", flow.file().display())));
            return Ok(ExitCode::SUCCESS);
        }
        let page = self.report.as_ref().map(|folder| folder.join("index.html"));
        for (path, kind) in [(&self.junit, Output::Junit), (&page, Output::Page)] {
            let Some(path) = path else { continue };
            kind.may_replace(path).map_err(|error| {
                invalid(
                    format!("cannot write {}: {error}", path.display()),
                    "Name another path, or remove that file.",
                )
            })?;
        }
        let junit = self.junit.as_deref().map(ReportFile::clear).transpose()?;
        let page = page.as_deref().map(ReportFile::clear).transpose()?;

        let (devices, cancel) = (Devices::new(config), options.call.cancel.clone());
        let stop = interrupted();
        tokio::spawn(async move {
            stop.await;
            cancel.cancel();
        });
        let report = self.play(&suite, &devices, &options).await;
        devices.shutdown().await;
        let report = report?;
        say(&report);
        if let Some(junit) = junit {
            junit.write(&report.junit())?;
        }
        if let Some(page) = page {
            page.write(&report.html())?;
            say(format!("report: {}", page.path.display()));
        }
        Ok(verdict(report.passed()))
    }

    fn selection(&self) -> Selection {
        Selection {
            include_tags: self.include_tags.clone(),
            exclude_tags: self.exclude_tags.clone(),
            config: self.workspace.clone(),
            shard: self.shard.unwrap_or_default(),
            only_checks: self.check,
            makes_baselines: self.update_baselines,
        }
    }

    fn options(&self, suite: &Suite, config: &Config) -> Result<RunOptions, Failure> {
        if let Some(from) = &self.from
            && !matches!(suite.flows().collect::<Vec<_>>()[..], [flow] if from.is_in(flow))
        {
            return Err(invalid(
                format!("--from {from} needs one flow, with a step there"),
                "Copy the command that the failure gave.",
            ));
        }
        Ok(RunOptions {
            env: self.variables(config)?,
            call: Call { progress: Some(progress()), ..Call::default() },
            access: Access::Everything,
            other_devices: config.device_urls.clone(),
            output_dir: self.output.as_deref().or(suite.output_dir()).map(Path::to_owned).unwrap_or_default(),
            pictures: self.report.is_some(),
            update_baselines: self.update_baselines,
            retries: self.retries,
            from: self.from.clone(),
        })
    }

    fn variables(&self, config: &Config) -> Result<BTreeMap<String, String>, Failure> {
        let imported = config.variable_names().filter(|name| name.starts_with("MAESTRO_"));
        let read = |given: &str| match (given.split_once('='), config.variable(given)) {
            (Some((name, value)), _) => Ok((name.to_owned(), value.to_owned())),
            (None, Some(variable)) => Ok((given.to_owned(), variable.value.clone())),
            (None, None) => {
                Err(invalid(format!("-e {given} has no value"), "Write -e NAME=VALUE, or export it."))
            }
        };
        imported.chain(self.env.iter().map(String::as_str)).map(read).collect()
    }

    async fn play(
        &self,
        suite: &Suite,
        devices: &Devices,
        options: &RunOptions,
    ) -> Result<SuiteReport, Failure> {
        let mut names = self.device_names();
        // A share may be empty, and a device that would get no flow is not worth booting.
        names.truncate(suite.flows().count());
        let opened =
            names.iter().map(|name| devices.open(name.as_deref(), self.app.as_deref(), false, &options.call));
        let terminal: Arc<dyn Approver> = Arc::new(Terminal::default());
        let mut lanes = Vec::new();
        for session in join_all(opened).await {
            let session = session?;
            self.keep_pictures_here(suite, session.device())?;
            let approver = if has_consent(session.device(), devices.config()) {
                Arc::new(Consent)
            } else {
                terminal.clone()
            };
            lanes.push(Lane { session, approver: Some(approver) });
        }
        let report = suite.run(&lanes, options, &|flow| say(flow)).await;
        join_all(lanes.iter().map(|lane| lane.session.close())).await;
        Ok(report)
    }

    /// A workspace's config may be a stranger's, so it does not choose where a phone's screen goes.
    fn keep_pictures_here(&self, suite: &Suite, device: &DeviceInfo) -> Result<(), Failure> {
        let here = Path::new(".");
        match suite.output_dir() {
            Some(folder)
                if device.kind == DeviceKind::Phone
                    && self.output.is_none()
                    && !is_inside(&here.join(folder), here) =>
            {
                let message = format!(
                    "testOutputDir would put a phone's pictures outside the project, in {}",
                    folder.display()
                );
                Err(invalid(message, "If you want them there, name it with --output."))
            }
            _ => Ok(()),
        }
    }

    /// Each further `virtual` is another virtual iPhone.
    fn device_names(&self) -> Vec<Option<String>> {
        let mut virtuals = 0;
        let name = |name: &String| {
            virtuals += usize::from(name == "virtual");
            Some(if name == "virtual" && virtuals > 1 { format!("virtual-{virtuals}") } else { name.clone() })
        };
        if self.devices.is_empty() { vec![None] } else { self.devices.iter().map(name).collect() }
    }
}

fn invalid(message: String, hint: &str) -> Failure {
    Failure::new(Code::InvalidArgument, message, hint)
}

/// Where a report goes.
struct ReportFile<'p> {
    path: &'p Path,
    /// Those of the report that was there.
    permissions: Option<fs::Permissions>,
}

impl<'p> ReportFile<'p> {
    /// Fails now if a report cannot be written, and leaves no earlier run's to be taken for this one's.
    fn clear(path: &'p Path) -> Result<Self, Failure> {
        let mut file = Self { path, permissions: None };
        file.write("").map_err(|failure| Failure { code: Code::InvalidArgument, ..failure })?;
        if let Ok(found) = path.symlink_metadata()
            && found.is_file()
        {
            file.permissions = Some(found.permissions());
            fs::remove_file(path).map_err(cannot(format!("replace {}", path.display())))?;
        }
        Ok(file)
    }

    fn write(&self, text: &str) -> Result<(), Failure> {
        let written = match &self.permissions {
            Some(permissions) => file::replace_with(self.path, text.as_bytes(), permissions.clone()),
            None => file::replace(self.path, text.as_bytes()),
        };
        written.map_err(cannot(format!("write {}", self.path.display())))
    }
}

/// Running a flow is a person's consent to its steps, except on a phone that they have not listed.
fn has_consent(device: &DeviceInfo, config: &Config) -> bool {
    device.kind != DeviceKind::Phone || config.flows.trusted_phones.iter().any(|id| device.has_id(id))
}

struct Consent;

#[async_trait]
impl Approver for Consent {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        Answer::Yes
    }
}

/// Asks at the terminal, for one device at a time.
#[derive(Default)]
struct Terminal(tokio::sync::Mutex<()>);

#[async_trait]
impl Approver for Terminal {
    async fn ask(&self, request: &ApprovalRequest) -> Answer {
        if !can_ask() {
            let how = "Run this at a terminal, or list the phone's id under flows.trusted_phones in your own config.";
            return Answer::Nobody { how: how.into() };
        }
        let (_turn, question) = (self.0.lock().await, request.question.clone());
        let agreed = tokio::task::spawn_blocking(move || confirm(&question)).await;
        if agreed.unwrap_or(false) { Answer::Yes } else { Answer::No }
    }
}

#[cfg(test)]
mod tests {
    use ios_mcp::device::Route;

    use super::*;

    #[test]
    fn only_a_listed_phone_is_run_unasked() {
        let device = |kind| DeviceInfo {
            id: "00008140-AB".into(),
            name: "Phone".into(),
            kind,
            os_version: String::new(),
            route: Route::Usb,
            booted: true,
            blocker: None,
        };
        let mut config = Config::default();
        assert!(has_consent(&device(DeviceKind::Simulator), &config));
        assert!(!has_consent(&device(DeviceKind::Phone), &config));
        config.flows.trusted_phones = vec!["00008140-ab".into()];
        assert!(has_consent(&device(DeviceKind::Phone), &config));
    }
}
