//! Faults that a test can inject.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use crate::VirtualPhone;
use crate::device::Device;
use crate::scene::Scene;
use crate::ui::{Dialog, Effect, Row};

/// Something that goes wrong. A gesture is any request that touches, types or presses a button.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The next gesture runs, and then its connection is lost.
    LoseReply,
    /// The session ends now, as when another client takes the runner.
    EvictSession,
    /// The session ends while the next gesture is pending. The gesture still runs.
    EvictDuringGesture,
    /// The runner dies and stays down.
    KillRunner,
    /// The runner dies if it is up, and is back with no session after this long.
    RestartRunner(Duration),
    /// The runner dies whenever it reads the tree of the app with this bundle id.
    FatalTree(String),
    /// The main queue serves nothing for this long. Bypass routes still answer.
    Hang(Duration),
    /// The phone locks. `/wda/unlock` opens it.
    Lock,
    /// The phone locks, and only [`VirtualPhone::clear_faults`] opens it.
    LockWithPasscode,
    /// The next so many keystrokes are lost.
    DropKeys(usize),
    /// The keyboard corrects a word when a space, a mark or return ends it, unless Settings has Auto-Correction off.
    Autocorrect {
        /// The word as it is typed.
        from: String,
        /// What it becomes.
        to: String,
    },
    /// The keyboard is Russian, so that a password field takes no Latin letter.
    RussianKeyboard,
    /// The keyboard stays below the screen, as a simulator's can.
    KeyboardStuck,
    /// As on a phone, the clipboard reads as empty and loses writes unless an `.xctrunner` app is in front.
    PhoneClipboard,
    /// The next gesture is answered with 200 and does nothing.
    IgnoreGesture,
    /// Controls with this label take touches and do nothing.
    DeadControl(String),
    /// The foreground app crashes now.
    Crash,
    /// The foreground app crashes on the next tap.
    CrashOnTap,
    /// After the next gesture, so many reads of `/source` give the tree from before it.
    StaleTree(usize),
    /// A system alert appears, and SpringBoard becomes the active app.
    SystemAlert(Dialog),
    /// A system alert appears that `/source` omits. The alert routes and screenshots have it.
    HiddenAlert(Dialog),
    /// A notification with this text shows for 5.5 s. Meanwhile SpringBoard is read, unless the app is named.
    Banner(String),
    /// Notification Center opens. Only the picture and SpringBoard's tree show it.
    NotificationCenter,
    /// As on an iPad, the Dock's empty service is read in place of the home screen, unless SpringBoard is named.
    DockService,
    /// The phone locks with a passcode, and `/wda/locked` denies it, as when the runner started later.
    LockUnseen,
    /// So many reads of `/source` are broken.
    BrokenSnapshot(Broken, usize),
    /// After the next press of Home, snapshots stall for 61 s unless SpringBoard is activated.
    StallAfterHome,
    /// Every row labelled `from`, in every app, is labelled `to`.
    Relabel {
        /// The label as it is.
        from: String,
        /// The label as it will be.
        to: String,
    },
    /// Every row with this label, in every app, is removed.
    RemoveControl(String),
}

/// The ways in which a snapshot breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broken {
    /// 404 `stale element reference`.
    Error,
    /// Every node is a nameless `XCUIElementTypeAny`.
    Untyped,
    /// An application with no window.
    NoWindow,
}

/// Faults that are waiting for their moment.
#[derive(Default)]
pub(crate) struct Armed {
    pub lose_reply: bool,
    pub evict_during_gesture: bool,
    pub ignore_gesture: bool,
    pub crash_on_tap: bool,
    pub stall_after_home: bool,
    pub passcode: bool,
    pub lock_is_unseen: bool,
    pub dock_service: bool,
    pub dropped_keys: usize,
    pub corrections: Vec<(String, String)>,
    pub russian_keyboard: bool,
    pub keyboard_stuck: bool,
    pub phone_clipboard: bool,
    pub stale_reads: usize,
    /// The tree from before the gesture, and how many more reads give it.
    pub stale_tree: Option<(Arc<Scene>, usize)>,
    pub broken: Option<(Broken, usize)>,
    pub fatal_tree: Option<String>,
    pub dead_controls: BTreeSet<String>,
    pub hung_until: Duration,
    pub snapshots_stalled_until: Duration,
}

impl VirtualPhone {
    /// Makes something go wrong, now or at the moment that the fault names.
    pub fn inject(&self, fault: Fault) {
        let (runner, now) = (&self.0.runner, self.now());
        self.change(|device| match fault {
            Fault::LoseReply => device.faults.lose_reply = true,
            Fault::EvictSession => runner.end_session(device),
            Fault::EvictDuringGesture => device.faults.evict_during_gesture = true,
            Fault::KillRunner => runner.stop_until(device, Duration::MAX),
            Fault::RestartRunner(after) => runner.stop_until(device, now.saturating_add(after)),
            Fault::FatalTree(bundle) => device.faults.fatal_tree = Some(bundle),
            Fault::Hang(length) => device.faults.hung_until = now.saturating_add(length),
            Fault::Lock => device.lock(),
            Fault::LockWithPasscode => {
                device.faults.passcode = true;
                device.lock();
            }
            Fault::LockUnseen => {
                (device.faults.passcode, device.faults.lock_is_unseen) = (true, true);
                device.lock();
            }
            Fault::Banner(text) => device.show_banner(text),
            Fault::NotificationCenter => device.is_shade_open = true,
            Fault::DockService => device.faults.dock_service = true,
            Fault::DropKeys(count) => device.faults.dropped_keys = count,
            Fault::Autocorrect { from, to } => device.faults.corrections.push((from, to)),
            Fault::RussianKeyboard => device.faults.russian_keyboard = true,
            Fault::KeyboardStuck => device.faults.keyboard_stuck = true,
            Fault::PhoneClipboard => device.faults.phone_clipboard = true,
            Fault::IgnoreGesture => device.faults.ignore_gesture = true,
            Fault::DeadControl(label) => drop(device.faults.dead_controls.insert(label)),
            Fault::Crash => device.run(device.front, &[Effect::crash()]),
            Fault::CrashOnTap => device.faults.crash_on_tap = true,
            Fault::StaleTree(reads) => device.faults.stale_reads = reads,
            Fault::SystemAlert(dialog) => device.show_system_alert(dialog, true),
            Fault::HiddenAlert(dialog) => device.show_system_alert(dialog, false),
            Fault::BrokenSnapshot(how, reads) => device.faults.broken = Some((how, reads)),
            Fault::StallAfterHome => device.faults.stall_after_home = true,
            Fault::Relabel { from, to } => {
                let rows = all_rows(device).flatten().filter(|row| row.label == from);
                rows.for_each(|row| row.label.clone_from(&to));
            }
            Fault::RemoveControl(label) => {
                all_rows(device).for_each(|rows| rows.retain(|row| row.label != label))
            }
        });
    }

    /// Disarms every waiting fault, revives dead controls and unlocks the phone. A dead runner stays dead.
    pub fn clear_faults(&self) {
        self.change(|device| {
            device.faults = Default::default();
            device.unlock();
        });
    }
}

fn all_rows(device: &mut Device) -> impl Iterator<Item = &mut Vec<Row>> {
    device.apps.iter_mut().flat_map(|app| &mut app.pages).map(|page| &mut page.rows)
}
