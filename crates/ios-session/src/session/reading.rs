//! Calls that only read. They work while halted, and never in a blocked app.

use std::time::Duration;

use image::RgbImage;
use ios_device::{App, AppKind, Capability, DeviceError, LogQuery};
use ios_policy::SafeText;
use ios_screen::{Rect, Screen, Target, View};

use super::Session;
use crate::api::{Call, Code, Failure, Fault, Observation};
use crate::picture::{Layout, Picture, PictureOptions, develop};
use crate::reader::{Freshness, Reading};
use crate::report::wording;
use crate::turn::Turn;
use crate::verbs::require_readable;
use crate::wait::Wait;

/// Runs `$body` on the session's turn until it is cancelled, and turns a fault into a recorded failure.
macro_rules! read {
    ($session:ident, $call:ident, $what:literal, |$turn:ident| $body:expr) => {{
        let mut $turn = $session.take_turn($call).await?;
        let read: Option<Result<_, Fault>> = $call.cancel.run_until_cancelled(async { $body }).await;
        read.unwrap_or_else(|| Err(Fault::cancelled())).map_err(|fault| $turn.read_failed($what, &fault))
    }};
}

impl Session {
    /// Reads the screen afresh and gives its digest.
    pub async fn observe(&self, view: &View, call: &Call) -> Result<SafeText, Failure> {
        Ok(self.observe_elements(view, call).await?.screen)
    }

    /// The same, with the elements as data.
    pub async fn observe_elements(&self, view: &View, call: &Call) -> Result<Observation, Failure> {
        read!(self, call, "observe", |turn| {
            let shown = turn.read(Freshness::Requested).await?.shown();
            Ok(turn.replies.in_view(shown, view))
        })
    }

    /// Has the words in this page's picture offered as elements too, until the page is left.
    ///
    /// It is for labels that the tree lacks or gets wrong. A screen with an empty tree needs no asking.
    pub async fn use_ocr(&self, call: &Call) -> Result<(), Failure> {
        read!(self, call, "use OCR", |turn| {
            let page = turn.read(Freshness::Recent).await?.screen;
            turn.hands.reader.use_ocr(page);
            Ok(())
        })
    }

    /// All the text of the screen, or of one element, uncut.
    pub async fn read_text(&self, target: Option<&Target>, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read text", |turn| {
            let (screen, redaction) =
                (turn.read(Freshness::Requested).await?.screen, &self.oversight.redaction);
            require_readable(&screen)?;
            let locate = |target| {
                let found = ios_screen::locate(&screen, turn.hands.reader.refs(), target, |_| false);
                found
                    .map(|found| found.element)
                    .map_err(|miss| wording::miss(&miss, target, &screen, redaction))
            };
            Ok(self.reply(&ios_screen::full_text(
                &screen,
                target.map(locate).transpose()?,
                &redaction.cleaner(),
            )))
        })
    }

    /// Searches the whole tree, hidden and off-screen nodes included.
    pub async fn find(&self, text: &str, limit: usize, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "find", |turn| {
            let screen = turn.read(Freshness::Requested).await?.screen;
            require_readable(&screen)?;
            Ok(self.reply(&ios_screen::find(&screen, text, limit, &self.oversight.redaction.cleaner())))
        })
    }

    /// The page source as XML, redacted.
    pub async fn page_source(&self, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read the tree", |turn| {
            let (reading, redaction) = (turn.read(Freshness::Requested).await?, &self.oversight.redaction);
            match reading.screen.tree().rewrite_source(&reading.source, &redaction.cleaner()) {
                Ok(source) => Ok(redaction.reply_as_xml(&source)),
                Err(error) => Err(Fault::new(Code::ScreenUnreadable, error.to_string(), "Look again.")),
            }
        })
    }

    /// Reads the screen until `probe` finds something in it, or for `timeout`; at least once.
    ///
    /// The screen holds no stored secret, but pass its text through [`Session::redact`] before showing or storing it.
    pub async fn inspect<T>(
        &self,
        timeout: Duration,
        call: &Call,
        mut probe: impl FnMut(&Screen) -> Option<T> + Send,
    ) -> Result<Option<T>, Failure> {
        read!(self, call, "inspect", |turn| {
            let (mut wait, mut reading) = (Wait::up_to(timeout), Some(turn.read(Freshness::Recent).await?));
            while let Some(screen) = reading.map(|reading| reading.screen) {
                self.oversight.admit(&screen)?;
                if let Some(found) = probe(&screen) {
                    return Ok(Some(found));
                }
                reading = turn.hands.reader.read_again(&mut wait, "not yet").await?;
            }
            Ok(None)
        })
    }

    /// An upright picture of the screen, with private data masked.
    pub async fn screenshot(&self, options: PictureOptions, call: &Call) -> Result<Picture, Failure> {
        read!(self, call, "screenshot", |turn| {
            let (png, layout) = self.photograph(&mut turn, options).await?;
            let orientation = if layout.is_landscape() { "landscape" } else { "portrait" };
            let masked = if layout.masks.is_empty() { "" } else { "; private data is masked" };
            let points = layout.bounds.width;
            let (jpeg, width, height) = develop(move || layout.render(&png)).await?;
            let scale = points / f64::from(width.max(1));
            let caption = format!("{width}x{height} px, {orientation}; {scale:.3} points a pixel{masked}");
            Ok(Picture { jpeg, width, height, caption: self.reply(&caption) })
        })
    }

    /// The same picture at the device's full size, not encoded, and how many of its pixels make a point.
    pub async fn capture(&self, call: &Call) -> Result<(RgbImage, f64), Failure> {
        read!(self, call, "screenshot", |turn| {
            let (png, layout) =
                self.photograph(&mut turn, PictureOptions { annotate: false, full_size: true }).await?;
            develop(move || layout.draw(&png)).await
        })
    }

    /// The frame of the element that has keyboard focus.
    pub async fn focus(&self, call: &Call) -> Result<Option<Rect>, Failure> {
        read!(self, call, "read the focus", |turn| {
            Ok(turn.hands.reader.queries().focused().await?.map(|handle| handle.rect))
        })
    }

    /// The clipboard's text.
    pub async fn clipboard(&self, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read the clipboard", |turn| {
            let screen = turn.read(Freshness::WithPrompts).await?.screen;
            let text = turn.hands.reader.queries().clipboard(&screen).await?;
            Ok(self.quoted(self.oversight.redaction.scrub(&text).lines()))
        })
    }

    /// Whether the device is in dark mode.
    pub async fn is_dark(&self, call: &Call) -> Result<bool, Failure> {
        read!(self, call, "read the appearance", |turn| turn.hands.reader.queries().is_dark().await)
    }

    /// The installed apps.
    pub async fn apps(&self, kind: AppKind, call: &Call) -> Result<Vec<App>, Failure> {
        read!(self, call, "list apps", |turn| turn.hands.reader.queries().apps(kind).await)
    }

    /// Log lines, never a blocked app's. With neither an app nor a predicate they are those of the app in front.
    pub async fn logs(&self, mut query: LogQuery, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "read logs", |turn| {
            let is_search = query.predicate.is_some();
            if query.bundle_id.is_none() && !is_search {
                query.bundle_id = turn.read(Freshness::Recent).await?.screen.bundle_id().map(str::to_owned);
            }
            query.bundle_id.iter().try_for_each(|app| self.oversight.gate.may_enter(app))?;
            let is_blocked = |app: &str| self.oversight.gate.may_enter(app).is_err();
            let mut lines = turn.hands.reader.queries().logs(query, is_blocked).await?;
            if is_search {
                // Whether such a line matched would confirm a guess at its secret.
                lines.retain(|line| self.oversight.redaction.rules().scrub(line).is_none());
            }
            Ok(self.quoted(lines.iter().map(String::as_str)))
        })
    }

    /// What XCTest's accessibility audit finds on the screen, one issue a line.
    pub async fn accessibility_audit(&self, call: &Call) -> Result<SafeText, Failure> {
        read!(self, call, "audit accessibility", |turn| {
            turn.read(Freshness::Requested).await?;
            let issues = turn.hands.reader.queries().accessibility_audit().await?;
            let lines: Vec<_> = issues
                .iter()
                .map(|issue| format!("{}: {}", issue.compact_description, issue.element))
                .collect();
            Ok(self.quoted(lines.iter().map(String::as_str)))
        })
    }

    /// Each host operation, with the reason if this device cannot do it.
    pub async fn capabilities(&self, call: &Call) -> Result<Vec<(Capability, Option<DeviceError>)>, Failure> {
        let turn = self.take_turn(call).await?;
        let queries = turn.hands.reader.queries();
        Ok(Capability::ALL
            .into_iter()
            .map(|capability| (capability, queries.supports(capability).err()))
            .collect())
    }

    /// The tree is read on both sides of the picture, so that neither a blocked app nor a card can slip in between.
    async fn photograph(&self, turn: &mut Turn, options: PictureOptions) -> Result<(Vec<u8>, Layout), Fault> {
        let pictured = |reading: Reading| -> Result<_, Fault> {
            reading.apps_behind.iter().try_for_each(|app| self.oversight.gate.may_enter(app))?;
            Ok(reading.screen)
        };
        let before = pictured(turn.read(Freshness::Recent).await?)?;
        let png = turn.hands.reader.queries().screenshot().await?;
        let after = pictured(turn.read(Freshness::Now).await?)?;
        let max_edge = if options.full_size { u32::MAX } else { self.settings().max_image_edge.max(1) };
        let mut layout = Layout::masking([&before, &after], &self.oversight.redaction.rules(), max_edge);
        if options.annotate {
            layout.boxes = after.visible().map(|element| (element.reference, element.rect)).collect();
        }
        Ok((png, turn.hands.reader.queries().oriented(layout).await))
    }

    fn quoted<'a>(&self, lines: impl Iterator<Item = &'a str>) -> SafeText {
        let quoted = self.oversight.redaction.quote_lines(lines);
        self.reply(if quoted.is_empty() { "nothing" } else { &quoted })
    }
}
