//! Calls that only read. They work while halted, and never in a blocked app.

use std::time::Duration;

use ios_device::{App, AppKind, Capability, DeviceError, LogQuery};
use ios_policy::SafeText;
use ios_screen::{Rect, Role, Screen, View};
use tokio::time::Instant;

use crate::failure::Fault;
use crate::pipeline::Run;
use crate::{Call, Code, Failure, Picture, PictureOptions, Session, Target};

/// Runs `$body` with a `Run`, in turn and until cancelled, and turns a fault into a recorded failure.
macro_rules! read {
    ($session:ident, $call:ident, $what:literal, |$run:ident| $body:expr) => {{
        let mut rig = $session.turn($call).await?;
        let mut $run = Run::new(&$session.shared, &mut rig, $call);
        let read: Option<Result<_, Fault>> = $call.cancel.run_until_cancelled(async { $body }).await;
        let read = read.unwrap_or_else(|| Err(crate::pipeline::cancelled()));
        read.map_err(|fault| $run.read_failed($what, &fault))
    }};
}

impl Session {
    /// The view that replies use: the whole screen, within the token budget.
    pub fn view(&self) -> View {
        self.shared.view()
    }

    /// Reads the screen afresh and gives its digest.
    pub async fn observe(&self, view: &View, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "observe", |run| {
            let screen = run.look_again().await?;
            if view.query.is_none() && view.region.is_none() {
                run.rig.sight.shown = Some(screen.clone());
            }
            Ok(self.reply(&run.digest(&screen, view)))
        })
    }

    /// Has the words in this page's picture offered as elements too, until the page is left.
    ///
    /// It is for labels that the tree lacks or gets wrong. A screen with an empty tree needs no asking.
    pub async fn use_ocr(&self, call: &Call) -> Result<(), Failure> {
        read!(self, call, "use OCR", |run| {
            run.rig.sight.ocr_page = Some(run.recent().await?);
            run.rig.sight.forget();
            Ok(())
        })
    }

    /// All the text of the screen, or of one element, uncut.
    pub async fn read_text(&self, target: Option<&Target>, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read text", |run| {
            let screen = run.look_again().await?;
            require_readable(&screen)?;
            let within = target.map(|target| run.locate(&screen, target, |_| false)).transpose()?;
            Ok(self.reply(&ios_screen::full_text(&screen, within, &self.shared.voice.redactor())))
        })
    }

    /// Searches the whole tree, hidden and off-screen nodes included.
    pub async fn find(&self, text: &str, limit: usize, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "find", |run| {
            let screen = run.look_again().await?;
            require_readable(&screen)?;
            Ok(self.reply(&ios_screen::find(&screen, text, limit, &self.shared.voice.redactor())))
        })
    }

    /// Reads the screen until `probe` finds something in it, or for `timeout`; at least once.
    ///
    /// The screen holds no secret, but pass its text through [`Session::redact`] before showing or storing it.
    pub async fn inspect<T>(
        &self,
        timeout: Duration,
        call: &Call,
        mut probe: impl FnMut(&Screen) -> Option<T> + Send,
    ) -> Result<Option<T>, Failure> {
        read!(self, call, "inspect", |run| {
            let deadline = Instant::now() + timeout;
            let mut screen = run.recent().await?;
            loop {
                self.shared.admit(&screen)?;
                let found = probe(&screen);
                if found.is_some() || Instant::now() >= deadline {
                    break Ok(found);
                }
                screen = run.look_soon().await?;
            }
        })
    }

    /// An upright picture of the screen, with private data masked.
    pub async fn screenshot(&self, options: PictureOptions, call: &Call) -> Result<Picture, Failure> {
        read!(self, call, "screenshot", |run| run.picture(options).await)
    }

    /// The same picture at the device's full size, not encoded, and how many of its pixels make a point.
    pub async fn capture(&self, call: &Call) -> Result<(image::RgbImage, f64), Failure> {
        read!(self, call, "screenshot", |run| run.capture().await)
    }

    /// The frame of the element that has keyboard focus.
    pub async fn focus(&self, call: &Call) -> Result<Option<Rect>, Failure> {
        read!(self, call, "read the focus", |run| Ok(run.focused().await?.map(|handle| handle.rect)))
    }

    /// The clipboard's text.
    pub async fn clipboard(&self, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read the clipboard", |run| Ok(
            self.reply(&quoted_lines(run.clipboard().await?.lines()))
        ))
    }

    /// Whether the device is in dark mode.
    pub async fn is_dark(&self, call: &Call) -> Result<bool, Failure> {
        read!(self, call, "read the appearance", |run| {
            let link = &run.rig.link;
            Ok(link.ask(|| link.wda.device_info()).await?.user_interface_style == "dark")
        })
    }

    /// The installed apps.
    pub async fn apps(&self, kind: AppKind, call: &Call) -> Result<Vec<App>, Failure> {
        read!(self, call, "list apps", |run| Ok(run.rig.link.device.list_apps(kind).await?))
    }

    /// Log lines. With neither an app nor a predicate they are those of the app in front.
    pub async fn logs(&self, mut query: LogQuery, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read logs", |run| {
            if query.bundle_id.is_none() && query.predicate.is_none() {
                query.bundle_id = run.current().await?.bundle_id().map(str::to_owned);
            }
            query.bundle_id.iter().try_for_each(|app| self.shared.gate.may_enter(app))?;
            let lines = run.rig.link.device.logs(query).await?;
            Ok(self.reply(&quoted_lines(lines.iter().map(String::as_str))))
        })
    }

    /// What XCTest's accessibility audit finds on the screen, one issue a line.
    pub async fn accessibility_audit(&self, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "audit accessibility", |run| {
            run.look_again().await?;
            let link = &run.rig.link;
            let issues = link.ask(|| link.wda.accessibility_audit()).await?;
            let lines: Vec<_> = issues
                .iter()
                .map(|issue| format!("{}: {}", issue.compact_description, issue.element))
                .collect();
            Ok(self.reply(&quoted_lines(lines.iter().map(String::as_str))))
        })
    }

    /// Each host operation, with the reason if this device cannot do it.
    pub async fn capabilities(&self, call: &Call) -> Result<Vec<(Capability, Option<DeviceError>)>, Failure> {
        let rig = self.turn(call).await?;
        Ok(Capability::ALL
            .into_iter()
            .map(|capability| (capability, rig.link.device.supports(capability).err()))
            .collect())
    }
}

/// Marks each line as quoted, so that none can pass for an element or a note of ours.
fn quoted_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = lines.map(|line| format!("> {}", ios_screen::one_line(line))).collect();
    if quoted.is_empty() { "nothing".into() } else { quoted.join("\n") }
}

/// Fails on a screen that neither its tree nor its picture says anything of.
pub(crate) fn require_readable(screen: &Screen) -> Result<(), Fault> {
    if screen.visible().any(|element| element.role == Role::Seen) { Ok(()) } else { require_tree(screen) }
}

/// OCR misses words, so only a tree can prove that something is not there.
pub(crate) fn require_tree(screen: &Screen) -> Result<(), Fault> {
    let hint = "Take a screenshot, and tap by position.";
    screen.unreadable().map_or(Ok(()), |why| Err(Fault::new(Code::ScreenUnreadable, why.to_string(), hint)))
}

impl Run<'_> {
    pub(crate) async fn clipboard(&mut self) -> Result<String, Fault> {
        let screen = self.look_for_prompt().await?;
        self.shared.admit(&screen)?;
        if screen.dialog().is_some() {
            let message = "an alert is showing, and reading the clipboard would accept it";
            return Err(Fault::new(Code::ActionRejectedByPolicy, message, "Answer the alert first."));
        }
        let link = &self.rig.link;
        match link.device.supports(Capability::Clipboard) {
            Ok(()) => Ok(link.device.clipboard().await?),
            Err(_) => Ok(link.wda.pasteboard().await?),
        }
    }
}
