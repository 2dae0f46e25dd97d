//! What can truthfully be said of an action once it has run.

use ios_screen::Screen;

use super::Run;
use super::reply::Snapshot;
use crate::failure::Fault;
use crate::frames::Still;
use crate::outcome::Done;
use crate::settle::Watch;
use crate::{Code, Effect};

impl Run<'_> {
    /// Says what the screens show a finished action to have done.
    pub(super) async fn conclude(
        &mut self,
        done: Done,
        picture: Option<Snapshot>,
    ) -> Result<(Effect, String), Fault> {
        let mut summary = done.summary;
        let seen = self
            .before
            .clone()
            .zip(self.latest())
            .map_or(Effect::Unseen, |(before, after)| compare(&before, &after, self.sightings.ticks));
        let mut effect = done.effect.unwrap_or(seen);
        if let Some(text) =
            self.sightings.passing.as_deref().filter(|_| done.effect.is_none() && effect == Effect::NoChange)
        {
            effect = Effect::Changed;
            summary += &format!("; {} showed, then went", self.shared.voice.quote(text));
        }
        if effect == Effect::NoChange
            && let Some(before) = picture.filter(|_| self.gestures == 1)
            && let Some(after) = self.picture_like(&before).await
            && Still::new(after).differs_from(&Still::new(before.image))
        {
            effect = Effect::Changed;
            summary += "; the picture changed but the tree did not";
        }
        if let Some(error) = &self.lost {
            // On a page that changes by itself, a change is no sign of the gesture.
            let is_restless = self.sightings.unfinished.is_some()
                || self.earlier.as_ref().zip(self.before.as_ref()).is_some_and(|(a, b)| differs(a, b));
            let is_doubtful = done.effect.is_none() && effect == Effect::Changed && is_restless;
            // Nor is what an earlier gesture of the same action did.
            let last_did_nothing = self.gestures > 1 && !self.last_gesture_showed();
            if is_doubtful || last_did_nothing || matches!(effect, Effect::NoChange | Effect::Unseen) {
                return Err(Fault::unknown_outcome(format!(
                    "{error}, and the screen shows nothing of the action"
                )));
            }
            summary += "; the device's reply was lost, so this is judged from the screen";
        }
        if let Some(note) = self.sightings.unfinished {
            summary += &format!("; {note}");
        }
        if let Some(Err(fault)) =
            self.latest().filter(|_| self.has_sent()).map(|screen| self.shared.admit(&screen))
        {
            return Err(Fault { message: format!("{summary}, but {}", fault.message), ..fault });
        }
        Ok((effect, summary))
    }

    /// Whether the screen differs from the one that the last gesture was sent on.
    pub fn last_gesture_showed(&self) -> bool {
        self.sent_on.as_ref().zip(self.latest()).is_none_or(|(before, after)| differs(before, &after))
    }

    /// Adds to a fault what the caller must know of gestures already sent.
    pub(super) async fn qualify(&mut self, fault: Fault) -> Fault {
        // The last gesture may still be taking effect, and the next action starts from what is read here.
        let is_unsettled = self.has_sent() && self.latest().is_none();
        let unread = if is_unsettled { self.settle(Watch::ANYTHING).await.err() } else { None };
        let unseen = unread.as_ref().is_some_and(|unread| unread.code != Code::AppCrashed);
        let fault = unread.filter(|_| !unseen).unwrap_or(fault);
        let is_crash = fault.code == Code::AppCrashed;
        match (&self.lost, &self.aim.subject) {
            (Some(error), _) if !is_crash => Fault::unknown_outcome(format!("{error}; {}", fault.message)),
            (None, _) if unseen => {
                Fault::unknown_outcome(format!("the action was sent, but then {}", fault.message))
            }
            (_, Some((element, _))) if is_crash && self.has_sent() => Fault {
                message: format!("{} was touched, and {}", self.name(element), fault.message),
                ..fault
            },
            _ => fault,
        }
    }

    /// Fails, once, if an app that has left the front has exited.
    pub async fn require_alive(&mut self) -> Result<(), Fault> {
        match self.rig.sight.departed.take() {
            Some(app) => self.require_running(&app).await,
            None => Ok(()),
        }
    }

    /// Fails, with its crash report where there is one, if an app has no process.
    pub async fn require_running(&mut self, app: &str) -> Result<(), Fault> {
        // System services that show sheets of their own come and go.
        let transient = app.starts_with("com.apple.") && (app.ends_with("Service") || app.ends_with("UI"));
        if transient || self.is_running(app).await? {
            return Ok(());
        }
        let report = self.rig.link.device.crash_report(app, self.started).await.ok().flatten();
        let lines = report.map(|report| report.to_string()).unwrap_or_default();
        let cause: String = lines.lines().map(|line| format!("\n> {}", ios_screen::one_line(line))).collect();
        Err(Fault::new(
            Code::AppCrashed,
            format!("{app} has exited{cause}"),
            "Launch it again. The same step may crash it again.",
        ))
    }

    pub async fn is_running(&self, app: &str) -> Result<bool, Fault> {
        let link = &self.rig.link;
        link.ask(|| link.wda.is_running(app)).await
    }
}

/// Whether a person would see a difference, other than in a time.
pub(super) fn differs(a: &Screen, b: &Screen) -> bool {
    let only_times = a.layout_hash() == b.layout_hash() && a.visible().count() == b.visible().count();
    a.content_hash() != b.content_hash() && !only_times
}

fn compare(before: &Screen, after: &Screen, ticks: u32) -> Effect {
    // A time that changed once was set; one that kept changing is running.
    if before.content_hash() == after.content_hash() || (ticks > 1 && !differs(before, after)) {
        Effect::NoChange
    } else if after.same_page(before) {
        Effect::Changed
    } else {
        Effect::NewScreen
    }
}
