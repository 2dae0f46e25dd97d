//! Questions that take the input's place until they are answered.

use std::time::Duration;

use ios_mcp::device::{DeviceInfo, DeviceKind, Listing};
use ios_mcp::{Answer, ApprovalRequest};
use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::transcript::Kind;
use super::{App, Mode};
use crate::app::message::Effect;

/// The keyboard must rest this long before a key can approve: until then it belongs to what was being typed.
const SETTLE: Duration = Duration::from_millis(400);

#[derive(Debug)]
pub enum Dialog {
    Approval(Approval),
    Picker(Picker),
    /// There is no model, for this reason.
    NoModel(String),
}

#[derive(Debug)]
pub struct Approval {
    pub request: ApprovalRequest,
    /// A place among its choices.
    pub selected: usize,
    /// How long no key has been pressed, until that is long enough.
    pub quiet: Duration,
}

#[derive(Debug)]
pub struct Picker {
    pub listing: Listing,
    pub selected: Option<usize>,
}

impl Approval {
    pub fn new(request: ApprovalRequest) -> Self {
        Self { request, selected: 0, quiet: Duration::ZERO }
    }

    pub fn is_armed(&self) -> bool {
        self.quiet >= SETTLE
    }

    /// "Always" has no key of its own, so that no stray letter gives it.
    pub fn choices(&self) -> &'static [Answer] {
        match self.request.trustable_app {
            Some(_) => &[Answer::No, Answer::Yes, Answer::Always],
            None => &[Answer::No, Answer::Yes],
        }
    }

    /// The answer that a key gives, if any.
    fn press(&mut self, key: KeyEvent) -> Option<Answer> {
        match key.code {
            KeyCode::Esc => return Some(Answer::No),
            _ if !self.is_armed() => self.quiet = Duration::ZERO,
            KeyCode::Char('y' | 'Y') => return Some(Answer::Yes),
            KeyCode::Char('n' | 'N') => return Some(Answer::No),
            KeyCode::Enter => return self.choices().get(self.selected).cloned(),
            KeyCode::Up | KeyCode::Down | KeyCode::Tab => {
                self.selected = step(Some(self.selected), key.code, self.choices().len())?;
            }
            _ => (self.quiet, self.selected) = (Duration::ZERO, 0),
        }
        None
    }
}

impl Picker {
    /// Starts on a running simulator if there is one, and never on a phone.
    pub fn new(mut listing: Listing) -> Self {
        let rank = |device: &DeviceInfo| {
            (
                device.blocker.is_some(),
                device.kind == DeviceKind::Virtual,
                !device.booted,
                device.kind == DeviceKind::Phone,
            )
        };
        listing.devices.sort_by_key(rank);
        let is_safe = |device: &DeviceInfo| device.kind != DeviceKind::Phone && device.blocker.is_none();
        Self { selected: listing.devices.iter().position(is_safe), listing }
    }

    pub fn device(&self) -> Option<&DeviceInfo> {
        self.listing.devices.get(self.selected?)
    }
}

/// The next place in a list that wraps round.
pub fn step(place: Option<usize>, key: KeyCode, count: usize) -> Option<usize> {
    let last = count.checked_sub(1)?;
    Some(match key {
        KeyCode::Up => place.and_then(|place| place.checked_sub(1)).unwrap_or(last),
        _ => place.filter(|&place| place < last).map_or(0, |place| place + 1),
    })
}

impl App {
    pub(super) fn press_in_dialog(&mut self, dialog: Dialog, key: KeyEvent) {
        match dialog {
            Dialog::Approval(approval) => self.press_in_approval(approval, key),
            Dialog::Picker(picker) => self.press_in_picker(picker, key),
            Dialog::NoModel(_) if key.code == KeyCode::Enter => {
                self.drop_queue();
                self.enter_mode(Mode::Manual);
                self.open_first_device();
            }
            Dialog::NoModel(_) if key.code == KeyCode::Esc => self.quit(),
            Dialog::NoModel(_) => self.dialog = Some(dialog),
        }
    }

    fn press_in_approval(&mut self, mut approval: Approval, key: KeyEvent) {
        let Some(answer) = approval.press(key) else {
            if !approval.is_armed() && matches!(key.code, KeyCode::Char(_) | KeyCode::Backspace) {
                self.editor.press(key);
            }
            self.dialog = Some(Dialog::Approval(approval));
            return;
        };
        let ApprovalRequest { key, action, app, .. } = approval.request;
        let verb = match answer {
            Answer::Yes => "allowed",
            Answer::Always => "allowed, until `ios-agent approve --forget`",
            _ => "declined",
        };
        self.transcript.push(Kind::Note, &format!("You {verb}: {action} in {app}"));
        self.effects.push(Effect::Answer { key, answer });
    }

    fn press_in_picker(&mut self, mut picker: Picker, key: KeyEvent) {
        match (key.code, picker.device()) {
            (KeyCode::Esc, _) => return self.drop_queue(),
            (KeyCode::Enter, Some(device)) if device.blocker.is_none() => {
                return self.open(Some(device.id.clone()), &device.name);
            }
            (KeyCode::Up | KeyCode::Down | KeyCode::Tab, _) => {
                picker.selected = step(picker.selected, key.code, picker.listing.devices.len());
            }
            _ => {}
        }
        self.dialog = Some(Dialog::Picker(picker));
    }
}
