//! What a reply says of the screen.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use ios_policy::SafeText;
use ios_screen::{Element, Screen, View};

use super::Run;
use super::verdict::differs;
use crate::failure::Fault;
use crate::ocr::Pictured;
use crate::session::{Shared, lock};
use crate::{Action, Failure};

/// A picture that has rested for less than a caret's blink may be moving by itself.
const SETTLED_PICTURE: Duration = Duration::from_millis(600);

/// The picture before an action, to catch a change that the tree does not show.
pub(super) struct Snapshot {
    pub image: Bytes,
    is_frame: bool,
}

impl Shared {
    pub fn view(&self) -> View {
        View { budget: self.settings.token_budget, ..View::default() }
    }

    /// Refuses a blocked app's screen.
    pub fn admit(&self, screen: &Screen) -> Result<(), Fault> {
        Ok(self.gate.may_enter(screen.bundle_id().unwrap_or_default())?)
    }

    /// Refuses to act while halted, or once the audit trail has failed.
    pub fn may_act(&self) -> Result<(), Fault> {
        lock(&self.audit).require_intact()?;
        Ok(lock(&self.halt).check()?)
    }
}

impl Run<'_> {
    pub(crate) fn digest(&self, screen: &Screen, view: &View) -> String {
        let sight = &self.rig.sight;
        let notes = [
            sight.blind.as_ref().map(|blind| format!("left unread for a minute: {}", blind.why)),
            self.is_cut_short().then(|| "deeper content is missing: the device reads no further".into()),
            sight
                .pictured
                .as_ref()
                .and_then(Pictured::problem)
                .map(|problem| format!("{problem}; tap by x and y")),
        ];
        let digest = ios_screen::digest(screen, view, &self.shared.voice.redactor());
        std::iter::once(digest).chain(notes.into_iter().flatten()).collect::<Vec<String>>().join("\n")
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        self.rig.sight.blind.is_none() && self.rig.sight.seen.as_ref().is_some_and(|seen| !seen.is_whole)
    }

    /// An element as a digest lists it.
    pub(crate) fn line(&self, element: &Element) -> String {
        ios_screen::line(element, &self.shared.voice.redactor())
    }

    /// An element by ref and name.
    pub(crate) fn name(&self, element: &Element) -> String {
        format!("{} {}", element.reference, self.shared.voice.quote(element.display_name()))
    }

    /// Adds the label to a summary that has only the ref, for a route, whose screens in between are not shown.
    pub(super) fn with_label(&self, summary: &str) -> String {
        let subject = self.aim.subject.as_ref().map(|(element, _)| element).filter(|e| !e.name().is_empty());
        let labelled = subject.and_then(|element| {
            let (head, tail) = summary.split_once(&element.reference.to_string())?;
            let is_bare = tail.is_empty()
                || [" (", " to ", " is ", ", ", "; "].iter().any(|next| tail.starts_with(next));
            is_bare.then(|| format!("{head}{}{tail}", self.name(element)))
        });
        labelled.unwrap_or_else(|| summary.to_owned())
    }

    /// What the caller has not been told yet. `before` is the screen that the call started on.
    pub(super) fn report_screen(&mut self, no_change: bool, before: Option<Arc<Screen>>) -> SafeText {
        let Some(after) = self.tell() else { return self.shared.voice.reply("") };
        let shown = self.rig.sight.shown.replace(after.clone());
        let (view, redact) = (self.shared.view(), self.shared.voice.redactor());
        let since = |earlier: &Screen| {
            if after.same_page(earlier) {
                ios_screen::changes(earlier, &after, &view, &redact)
            } else {
                Some(self.digest(&after, &view))
            }
        };
        let news = shown.as_deref().map_or_else(|| Some(self.digest(&after, &view)), since);
        let late = shown.zip(before).is_some_and(|(shown, before)| differs(&shown, &before));
        let notes = [(no_change, "no change"), (late, "the screen had changed since the last reply")];
        let lines: Vec<_> = notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| *note)
            .chain(news.as_deref())
            .collect();
        self.shared.voice.reply(&lines.join("\n"))
    }

    pub(super) fn whole_screen(&mut self) -> SafeText {
        let text = self.whole_screen_text();
        self.shared.voice.reply(&text)
    }

    pub(super) fn failure(&mut self, fault: &Fault) -> Failure {
        let screen = self.whole_screen_text();
        self.shared.voice.failure(fault, &screen)
    }

    pub(crate) fn read_failed(&mut self, what: &str, fault: &Fault) -> Failure {
        self.shared.note(what, Some(fault));
        self.failure(fault)
    }

    /// The screen, if it is known. One from an earlier call may no longer be true.
    fn whole_screen_text(&mut self) -> String {
        let Some(screen) = self.tell().filter(|_| self.rig.sight.fresh().is_some()) else {
            return String::new();
        };
        self.rig.sight.shown = Some(screen.clone());
        self.digest(&screen, &self.shared.view())
    }

    /// The latest screen, if the caller may be told of it.
    fn tell(&self) -> Option<Arc<Screen>> {
        self.latest().filter(|screen| self.shared.admit(screen).is_ok())
    }

    /// A frame is free. A screenshot is worth taking only where the tree is expected to miss the effect.
    pub(super) async fn picture_to_compare(&self, action: &Action, screen: &Screen) -> Option<Snapshot> {
        if screen.unreadable().is_some() || matches!(action, Action::Pinch { .. }) {
            return Some(Snapshot {
                image: self.rig.link.wda.screenshot().await.ok()?.into(),
                is_frame: false,
            });
        }
        let motion = self.rig.sight.frames.motion().filter(|motion| motion.still_for() >= SETTLED_PICTURE)?;
        Some(Snapshot { image: motion.frame, is_frame: true })
    }

    /// The picture now, from the same source.
    pub(super) async fn picture_like(&self, before: &Snapshot) -> Option<Bytes> {
        if before.is_frame {
            let motion = self.rig.sight.frames.motion()?;
            return (motion.still_for() >= SETTLED_PICTURE).then_some(motion.frame);
        }
        self.rig.link.wda.screenshot().await.ok().map(Bytes::from)
    }
}
