//! Keeping a touch that is meant for the app off a notification that lies over it.

use super::gesture::Gesture;
use crate::api::{Fault, FaultDetail};
use crate::reader::{Reader, Reading};
use crate::wait::{BANNER_LEAVES, Wait};

/// Fails if a banner would take the gesture. It first waits for that to go, so that the action can begin again.
pub(super) async fn require_clear(gesture: &Gesture<'_>, reader: &mut Reader) -> Result<(), Fault> {
    let is_in_the_way = |reading: &Reading| {
        reading.banner.is_some_and(|banner| {
            gesture.starts().any(|point| banner.contains(point))
                && !gesture.aimed_at().any(|element| element.rect == banner)
        })
    };
    if !reader.last().is_some_and(is_in_the_way) {
        return Ok(());
    }
    let fault = Fault::not_interactable("a notification covers that place", "Wait, or swipe it up.");
    let mut wait = Wait::up_to(BANNER_LEAVES);
    while let Some(reading) = reader.read_again(&mut wait, "a notification").await? {
        if !is_in_the_way(&reading) {
            return Err(fault.with(FaultDetail::Passed));
        }
    }
    Err(wait.fail(fault))
}
