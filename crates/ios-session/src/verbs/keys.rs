//! Hardware buttons, single keys, and putting the keyboard away.

use std::sync::Arc;
use std::time::Duration;

use ios_policy::Intent;
use ios_screen::{Element, Point, Role, Screen};
use ios_wda::{HardwareButton, SPRINGBOARD, WdaError};

use super::typing::KEYS_PER_SECOND;
use crate::failure::Fault;
use crate::gesture::Gesture;
use crate::outcome::Done;
use crate::pipeline::Run;
use crate::resolve::{not_interactable, touch_point};
use crate::settle::{BRIEF, IN_PLACE, Watch};
use crate::{Button, Code, Effect};

/// How far above the keyboard its accessory bar reaches.
const ACCESSORY_HEIGHT: f64 = 100.0;
const KEYBOARD_LEAVES_WITHIN: Duration = Duration::from_millis(700);
const SMALL_SCROLL: Point = Point::new(0.0, -40.0);

impl Run<'_> {
    pub(super) async fn press(&mut self, button: Button) -> Result<Done, Fault> {
        let summary = format!("pressed {button}");
        let screen = self.current().await?;
        match button {
            Button::Enter => self.press_return().await?,
            Button::Tab => self.press_key("\t").await?,
            Button::Delete => self.press_key("\u{8}").await?,
            Button::Space => self.press_key(" ").await?,
            Button::DismissKeyboard => return self.dismiss_keyboard(screen).await,
            Button::Home => return self.go_home(&screen).await,
            Button::Siri => {
                let permit = self.authorise(&Intent::Siri, &screen).await?;
                self.perform(&permit, Gesture::Siri).await?;
                self.settle(Watch::ANYTHING.leaving_app()).await?;
            }
            Button::VolumeUp | Button::VolumeDown => {
                if self.shared.info.kind != ios_device::DeviceKind::Phone {
                    return Err(Fault::new(
                        Code::NotSupported,
                        "only a phone has volume buttons",
                        "Use a phone.",
                    ));
                }
                let key = if button == Button::VolumeUp {
                    HardwareButton::VolumeUp
                } else {
                    HardwareButton::VolumeDown
                };
                let permit = self.authorise(&Intent::Device, &screen).await?;
                self.perform(&permit, Gesture::Hardware(key)).await?;
                self.settle(Watch::ANYTHING.with_patience(Duration::ZERO)).await?;
                return Ok(Done::with(Effect::Unseen, summary));
            }
        }
        Ok(Done::new(summary))
    }

    pub(super) async fn press_return(&mut self) -> Result<(), Fault> {
        self.press_key("\n").await
    }

    /// After other keys the whole action cannot start over, so a key that provably never ran starts over alone.
    async fn press_key(&mut self, text: &str) -> Result<(), Fault> {
        let pressed = self.try_key(text).await;
        match self.unsent.take_if(|error| matches!(error, WdaError::NoSession)) {
            Some(_) => self.try_key(text).await,
            None => pressed,
        }
    }

    async fn try_key(&mut self, text: &str) -> Result<(), Fault> {
        let focus = self.existing_focus().await?;
        let field = focus.field.as_ref();
        let intent = if text == "\n" { Intent::Return { field } } else { Intent::Type { field, text } };
        let permit = self.authorise(&intent, &focus.screen).await?;
        self.perform(&permit, Gesture::Keys { text, per_second: KEYS_PER_SECOND }).await?;
        self.settle(Watch::ANYTHING).await.map(drop)
    }

    async fn go_home(&mut self, before: &Arc<Screen>) -> Result<Done, Fault> {
        let at_home = |screen: &Screen| screen.bundle_id() == Some(SPRINGBOARD);
        let permit = self.authorise(&Intent::Leave, before).await?;
        self.perform(&permit, Gesture::Home).await?;
        let after = self.settle(Watch::until(&at_home, IN_PLACE).leaving_app()).await?;
        Ok(if at_home(&after) && after.dialog().is_none() && after.content_hash() == before.content_hash() {
            Done::with(Effect::AlreadySo, "already on the home screen")
        } else {
            Done::new("pressed home")
        })
    }

    /// Tries what a person would, mildest first. Never the return key, which may send.
    async fn dismiss_keyboard(&mut self, mut screen: Arc<Screen>) -> Result<Done, Fault> {
        self.shared.admit(&screen)?;
        if screen.keyboard().is_none() {
            return Ok(Done::with(Effect::AlreadySo, "no keyboard is showing"));
        }
        let is_gone = |now: &Screen| now.keyboard().is_none();
        for way in [Way::Key, Way::Scroll, Way::Title] {
            screen = match (way, screen.scroll_area(None)) {
                (Way::Scroll, Some(area)) => self.drag_content(&screen, SMALL_SCROLL, area.window).await?,
                _ => {
                    let Some(point) = way.point_on(&screen) else { continue };
                    let permit = self.authorise(&Intent::PressAt(point), &screen).await?;
                    self.perform(&permit, Gesture::tap(point)).await?;
                    self.settle(Watch::until(&is_gone, BRIEF).with_patience(KEYBOARD_LEAVES_WITHIN)).await?
                }
            };
            if is_gone(&screen) {
                return Ok(Done::new("dismissed the keyboard"));
            }
        }
        let hint = "Taps scroll their target clear of it. Press enter only if that does what you want.";
        Err(not_interactable("this app offers no harmless way to dismiss the keyboard".into(), hint))
    }
}

/// A way to put the keyboard away.
#[derive(Clone, Copy)]
enum Way {
    /// Its own hide key, or Done on the bar above it.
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
                        && button.rect.y >= keyboard.rect.y - ACCESSORY_HEIGHT
                        && ios_policy::is_done_word(&button.label)
                })
            }),
            Self::Scroll => None,
            Self::Title => {
                element(&|text| text.role == Role::Text && Some(text.label.as_str()) == screen.title())
            }
        }
    }
}
