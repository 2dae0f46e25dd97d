//! What a step has sent and seen, and what can truthfully be said of it.

use std::sync::Arc;

use ios_device::driver::DriverError;
use ios_screen::{Element, Screen, Tier};

use super::settle::Settled;
use crate::api::{Done, Effect, Fault, Note};
use crate::report::Redaction;

/// A step's element, and the screen that it was found on.
#[derive(Clone)]
pub struct Found {
    pub element: Element,
    pub screen: Arc<Screen>,
}

#[derive(Default)]
pub(super) struct Progress {
    pub subject: Option<Found>,
    pub tier: Option<Tier>,
    /// The screen that the step's own effect is measured from.
    pub before: Option<Arc<Screen>>,
    /// The screen that its first gesture was sent on, be that only a scroll towards its target.
    pub started_on: Option<Arc<Screen>>,
    /// The last read of the call before, to tell what is moving.
    pub earlier: Option<Arc<Screen>>,
    /// How many gestures may have reached the device.
    pub gestures: u32,
    /// The screen that the last one was sent on, if that had been read.
    pub sent_on: Option<Arc<Screen>>,
    /// Whether a gesture that does more than prepare another has reached the device.
    pub has_acted: bool,
    /// Whether keys have reached the device, after which the step cannot start over.
    pub has_typed: bool,
    /// Whether it has started over once, after waiting for something to pass.
    pub has_begun_again: bool,
    /// Why the last gesture's reply never came.
    pub lost: Option<DriverError>,
    pub settled: Settled,
}

impl Progress {
    /// What the screens show a finished verb to have done. Adds to its notes.
    pub fn effect(&self, done: &mut Done, after: Option<&Screen>, redaction: &Redaction) -> Effect {
        let (None, Some(before), Some(after)) = (done.effect, &self.before, after) else {
            return done.effect.unwrap_or(Effect::Unseen);
        };
        // A time that changed once was set; one that kept changing is running.
        let is_same = before.content_hash() == after.content_hash()
            || (self.settled.ticks > 1 && !before.differs_from(after));
        match (is_same, &self.settled.passing) {
            (true, None) if let Some(id) = self.new_id(after) => {
                done.notes.push(Note::NewId(redaction.seal(id)));
                Effect::Changed
            }
            (true, None) => Effect::NoChange,
            (true, Some(text)) => {
                done.notes.push(Note::ShowedBriefly(redaction.seal(text)));
                Effect::Changed
            }
            (false, _) if after.same_page(before) => Effect::Changed,
            (false, _) => Effect::NewScreen,
        }
    }

    /// An id that the step's element has gained, as when its `star` becomes `star.fill`.
    fn new_id<'s>(&self, after: &'s Screen) -> Option<&'s str> {
        let Found { element, screen } = self.subject.as_ref()?;
        let was = screen.get(element.reference)?;
        let now = after.visible().find(|now| (now.role, now.rect) == (was.role, was.rect))?;
        now.ids().find(|id| was.ids().all(|old| old != *id))
    }

    /// Fails if a gesture's reply was lost and its result was not read back. A mere change may have another cause.
    pub fn require_known(&self, done: &mut Done, effect: Effect) -> Result<(), Fault> {
        let Some(error) = &self.lost else { return Ok(()) };
        if done.is_read_back {
            done.notes.push(Note::ReplyLost);
            return Ok(());
        }
        let seen = match effect {
            Effect::Changed | Effect::NewScreen => "the screen has changed, but perhaps for another reason",
            _ => "the screen shows nothing of the action",
        };
        Err(Fault::unknown_outcome(format!("{error}, and {seen}")))
    }
}
