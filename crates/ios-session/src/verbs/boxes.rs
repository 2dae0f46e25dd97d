//! A code's boxes. They lose keys while the keyboard moves along, so they are filled a key at a time.

use std::sync::Arc;
use std::time::Duration;

use ios_screen::{Element, Screen, typed};

use super::echo::{Echo, field_gone, require_same_app};
use super::focus::same_field;
use super::keys::KEYS_PER_SECOND;
use crate::api::{Code, Fault};
use crate::executor::{Executor, Gesture, Watch};
use crate::wait::{BRIEF_QUIET, KEYS_SHOW};

const FEWEST_BOXES: usize = 4;

/// The row of boxes that a field is one of, on this or a later screen. Empty if it is none.
pub fn boxes_like<'s>(screen: &'s Screen, field: &Element) -> Vec<&'s Element> {
    let is_alike = |other: &&Element| {
        other.role.takes_text()
            && other.rect.width < other.rect.height * 2.0
            && (other.rect.width - field.rect.width).abs() <= field.rect.width / 5.0
    };
    let gap = |other: &Element| (other.rect.y - field.rect.y).abs();
    let nearest = screen.visible().filter(is_alike).min_by(|a, b| gap(a).total_cmp(&gap(b)));
    let in_row = |other: &&Element| nearest.is_some_and(|it| it.rect.vertical_gap(other.rect) <= 0.0);
    let mut row: Vec<_> = screen.visible().filter(is_alike).filter(in_row).collect();
    row.sort_by(|a, b| a.rect.x.total_cmp(&b.rect.x));
    if row.len() < FEWEST_BOXES { Vec::new() } else { row }
}

/// Fills the boxes from the focused one on. Gives the reason, if the last key could not be read back.
pub async fn fill(
    executor: &mut Executor<'_>,
    screen: &Arc<Screen>,
    first: &Element,
    text: &str,
    quiet: Duration,
) -> Result<Option<&'static str>, Fault> {
    // What groups a code for the eye has no box.
    let text = text.replace([' ', '-'], "");
    let (mut screen, mut is_retry) = (screen.clone(), false);
    let before = spelled(executor, &screen, first);
    let (mut done, count) = (0, text.chars().count());
    while let Some((at, key)) = text.char_indices().nth(done) {
        let (so_far, is_last) = (&text[..at + key.len_utf8()], done + 1 == count);
        let (was, shown) = (spelled(executor, &screen, first), values(&screen, first));
        let echoed = |now: &Screen| values(now, first) != shown;
        let watch = Watch::until(&echoed, if is_last { quiet } else { BRIEF_QUIET }).with_patience(KEYS_SHOW);
        let after =
            executor.perform(Gesture::keys(Some(first), &so_far[at..], KEYS_PER_SECOND), watch).await?;
        require_same_app(executor, &screen, &after)?;
        if boxes_like(&after, first).is_empty() {
            return match field_gone(&screen, &after)? {
                Echo::Unread(why) if is_last => Ok(Some(why)),
                _ => Err(Fault::unknown_outcome(format!(
                    "the page moved on after {} of {count} keys",
                    done + 1
                ))),
            };
        }
        screen = after;
        let now = spelled(executor, &screen, first);
        let took = if typed::is_dots(&now) { typed::took_hidden } else { typed::took };
        // Later boxes may still hold an earlier code.
        if took(&before, so_far, &now) || now.starts_with(so_far) {
            (done, is_retry) = (done + 1, false);
        } else if is_last && now.is_empty() && !was.is_empty() {
            return Ok(Some("the boxes emptied on the last key"));
        } else if now == was && !is_retry && first_empty_has_focus(executor, &screen, first).await? {
            is_retry = true;
        } else {
            let message =
                format!("the boxes took {done} of the {count} characters, and the rest were not typed");
            return Err(Fault::new(Code::TextMismatch, message, "Empty them before typing again."));
        }
    }
    Ok(None)
}

fn values(screen: &Screen, first: &Element) -> Vec<Option<String>> {
    boxes_like(screen, first).into_iter().map(|each| each.value.clone()).collect()
}

/// What the boxes of the latest screen truly hold, from the first on.
fn spelled(executor: &Executor, screen: &Screen, first: &Element) -> String {
    let onwards = boxes_like(screen, first).into_iter().filter(|each| each.rect.centre().x > first.rect.x);
    onwards.map(|each| executor.true_value(each)).collect()
}

/// A key is never sent again to a focus that has moved on.
async fn first_empty_has_focus(
    executor: &Executor<'_>,
    screen: &Screen,
    first: &Element,
) -> Result<bool, Fault> {
    let empty = boxes_like(screen, first).into_iter().find(|each| each.value.is_none());
    let focused = executor.queries().focused().await?;
    Ok(empty.zip(focused).is_some_and(|(empty, focused)| same_field(empty.rect, focused.rect)))
}
