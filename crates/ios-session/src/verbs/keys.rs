//! Hardware buttons, single keys, and putting the keyboard away.

use std::time::Duration;

use ios_device::driver::{HardwareButton, Trouble};
use ios_screen::{Element, Point, Role, Screen};

use super::echo::require_uncorrected;
use super::focus::{Focus, existing_focus};
use super::stroke::drag_content;
use crate::api::{Button, Code, Done, Effect, Fault, TapStyle, Verb};
use crate::executor::{Executor, Gesture, Watch, touch_point};
use crate::reader::Keys;
use crate::wait::{BRIEF_QUIET, KEYBOARD_LEAVES, QUIET};

pub const KEYS_PER_SECOND: u32 = 60;
const SMALL_SCROLL: Point = Point::new(0.0, -40.0);

pub async fn press(executor: &mut Executor<'_>, button: Button) -> Result<Done, Fault> {
    let done = Done::new(Verb::Press).value(button);
    let key = match button {
        Button::Enter => "\n",
        Button::Tab => "\t",
        Button::Delete => "\u{8}",
        Button::Space => " ",
        Button::DismissKeyboard => return dismiss_keyboard(executor).await,
        Button::Home => return go_home(executor).await,
        Button::Siri => {
            return executor.perform(Gesture::siri(), Watch::ANYTHING.leaving_app()).await.and(Ok(done));
        }
        Button::VolumeUp => return press_volume(executor, HardwareButton::VolumeUp, done).await,
        Button::VolumeDown => return press_volume(executor, HardwareButton::VolumeDown, done).await,
    };
    if matches!(button, Button::Delete | Button::Space) {
        executor.expect_keys(Some(Keys::Plain(0)));
    }
    let pressed_in = press_key(executor, key).await?;
    if button != Button::Delete {
        require_uncorrected(executor, &pressed_in)?;
    }
    Ok(done)
}

/// After other keys the whole action cannot start over, so a key that provably never ran starts over alone.
///
/// Gives the focus as it was before the key.
pub async fn press_key(executor: &mut Executor<'_>, key: &str) -> Result<Focus, Fault> {
    match try_key(executor, key).await {
        Err(fault) if fault.never_sent().is_some_and(|error| error.trouble == Trouble::NoSession) => {
            try_key(executor, key).await
        }
        pressed => pressed,
    }
}

async fn try_key(executor: &mut Executor<'_>, key: &str) -> Result<Focus, Fault> {
    let focus = existing_focus(executor).await?;
    executor.perform(Gesture::keys(focus.field.as_ref(), key, KEYS_PER_SECOND), Watch::ANYTHING).await?;
    Ok(focus)
}

async fn press_volume(
    executor: &mut Executor<'_>,
    button: HardwareButton,
    done: Done,
) -> Result<Done, Fault> {
    if !executor.queries().is_phone() {
        return Err(Fault::new(Code::NotSupported, "only a phone has volume buttons", "Use a phone."));
    }
    executor.perform(Gesture::hardware(button), Watch::ANYTHING.with_patience(Duration::ZERO)).await?;
    Ok(done.effect(Effect::Unseen))
}

async fn go_home(executor: &mut Executor<'_>) -> Result<Done, Fault> {
    if let Some(screen) = executor.current().filter(|screen| screen.has_cover_sheet()) {
        executor.perform(Gesture::lift_cover_sheet(screen.bounds()), Watch::ANYTHING).await?;
    }
    let after =
        executor.perform(Gesture::home(), Watch::until(&Screen::is_springboard, QUIET).leaving_app()).await?;
    let done = Done::new(Verb::GoHome);
    if !after.is_springboard() || after.dialog().is_some() {
        return Ok(done);
    }
    let was_there = executor.before().is_some_and(|before| before.content_hash() == after.content_hash());
    Ok(if was_there { done.effect(Effect::AlreadySo) } else { done }.read_back())
}

/// Tries what a person would, mildest first. Never the return key, which may send.
async fn dismiss_keyboard(executor: &mut Executor<'_>) -> Result<Done, Fault> {
    let (mut screen, done) = (executor.screen().await?, Done::new(Verb::DismissKeyboard).read_back());
    let is_gone = |now: &Screen| now.keyboard().is_none();
    if is_gone(&screen) {
        return Ok(done.effect(Effect::AlreadySo));
    }
    for way in [Way::Key, Way::Scroll, Way::Title] {
        screen = match (way, screen.scroll_area(None), way.point_on(&screen)) {
            (Way::Scroll, Some(area), _) => {
                drag_content(executor, &screen, SMALL_SCROLL, area.window).await?
            }
            (_, _, Some(point)) => {
                let watch = Watch::until(&is_gone, BRIEF_QUIET).with_patience(KEYBOARD_LEAVES);
                executor.perform(Gesture::press_at(point, TapStyle::Single), watch).await?
            }
            _ => continue,
        };
        if is_gone(&screen) {
            return Ok(done);
        }
    }
    let hint = "Taps scroll their target clear of it. Press enter only if that does what you want.";
    Err(Fault::not_interactable("this app offers no harmless way to dismiss the keyboard", hint))
}

/// A way to put the keyboard away.
#[derive(Clone, Copy)]
enum Way {
    /// Its own hide key, or Done on its bar. A page's own Done may lie just above that, and would finish the page.
    Key,
    Scroll,
    /// A tap on the page's title, which is no control.
    Title,
}

impl Way {
    fn point_on(self, screen: &Screen) -> Option<Point> {
        let keyboard = screen.keyboard()?;
        let element = |wanted: &dyn Fn(&Element) -> bool| {
            screen.visible().find(|element| wanted(element)).and_then(|e| touch_point(e).ok())
        };
        match self {
            Self::Key => keyboard.hide_key.as_ref().map(|key| key.rect.centre()).or_else(|| {
                element(&|button| {
                    button.role == Role::Button
                        && screen.is_keyboard_accessory(button)
                        && ios_policy::is_done_word(&button.label)
                })
            }),
            Self::Scroll => None,
            Self::Title => {
                // A title may lie in a button, which opens a menu or a profile.
                let is_plain = |point: &Point| {
                    !screen.visible().any(|other| other.role.is_control() && other.rect.contains(*point))
                };
                element(&|text| text.role == Role::Text && screen.is_title(text)).filter(is_plain)
            }
        }
    }
}
