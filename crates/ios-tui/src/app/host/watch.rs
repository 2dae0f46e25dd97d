//! Watching a session from outside its turn, so that watching adds nothing to what a run costs.

use std::sync::{Arc, Weak};

use ios_mcp::screen::{self, Element, Screen};
use ios_mcp::session::{Observer, StepEvent};
use ios_mcp::{Code, Session, Step};
use ratatui::layout::Size;
use tokio::sync::watch;

use super::Outbox;
use crate::app::message::{Control, Message, Sight};
use crate::app::{Picture, Protocol};

/// The longest edge of a picture, in pixels. A pane is seldom taller.
const LONGEST_EDGE: u32 = 1400;

/// How the picture is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Framing {
    pub protocol: Protocol,
    pub room: Size,
    pub cell: Option<Size>,
}

/// Passes on each action, for as long as it is kept.
pub struct Actions(Outbox);

/// A session keeps its observers for good, and this one ends with the [`Actions`].
struct Relay(Weak<Actions>);

impl Actions {
    pub fn watch(session: &Session, outbox: Outbox) -> Arc<Self> {
        let actions = Arc::new(Self(outbox));
        session.watch(Arc::new(Relay(Arc::downgrade(&actions))));
        actions
    }
}

impl Observer for Relay {
    fn step(&self, event: &StepEvent<'_>) {
        let was_tried = matches!(event.step, Step::Act(_)) && event.played.result != Err(Code::Cancelled);
        if was_tried && let Some(actions) = self.0.upgrade() {
            actions.0.send(Message::Acted);
        }
    }
}

/// Passes on each screen that the session reads for itself.
pub async fn screens(session: Session, outbox: Outbox) {
    let mut screens = session.screens();
    screens.mark_changed();
    while screens.changed().await.is_ok() {
        let screen = screens.borrow_and_update().clone();
        outbox.send(Message::Screen(screen.map(|screen| sight(&session, &screen))));
    }
}

fn sight(session: &Session, screen: &Screen) -> Sight {
    let redact = |text: &str| session.redact(text).to_string();
    let digest = redact(&screen::digest(screen, &session.view(), &redact));
    Sight { digest, controls: screen.visible().map(|element| control(session, element)).collect() }
}

fn control(session: &Session, element: &Element) -> Control {
    let label = public(session, element.display_name());
    Control { reference: element.reference.to_string(), role: element.role.as_str(), label }
}

/// Screen text on one line, or nothing if any of it is private.
fn public(session: &Session, text: &str) -> String {
    let line = screen::one_line(text);
    if [text, &line].iter().all(|text| *session.redact(text) == **text) { line } else { String::new() }
}

/// Takes a picture straight after each of those reads, while one is wanted.
///
/// It is never taken later: by then the phone may show something that no read has vouched for.
pub async fn pictures(
    session: Session,
    mut framing: watch::Receiver<Option<Framing>>,
    shown: watch::Sender<Option<Picture>>,
) {
    let (mut screens, mut image) = (session.screens(), None);
    screens.mark_changed();
    loop {
        tokio::select! {
            biased;
            Ok(()) = screens.changed() => {
                let is_wanted = framing.borrow().is_some();
                image = if is_wanted { session.peek(LONGEST_EDGE).await.map(Arc::new) } else { None };
            }
            Ok(()) = framing.changed() => {}
            else => return,
        }
        let wanted = image.clone().zip(*framing.borrow_and_update());
        let encode = |(image, Framing { protocol, room, cell }): (Arc<_>, _)| {
            Picture::new(&image, protocol, room, cell)
        };
        shown.send_replace(tokio::task::spawn_blocking(move || wanted.and_then(encode)).await.ok().flatten());
    }
}
