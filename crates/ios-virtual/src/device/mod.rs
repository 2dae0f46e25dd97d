//! The phone's state. Nothing ticks: whoever looks first brings it up to the present.

mod app;
mod drag;
mod dragged;
mod effects;
mod lifecycle;
mod motion;
mod stroke;
mod touch;
mod typing;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use app::{Installed, Process, Shown, Visit};
pub(crate) use lifecycle::LaunchError;
use motion::{Clock, Motion};
pub(crate) use stroke::Stroke;

use crate::apps::{self, SETTINGS, SPRINGBOARD};
use crate::fault::Armed;
use crate::geometry::{LANDSCAPE, PORTRAIT, Rect};
use crate::journal::push_bounded;
use crate::scene::{Layouts, Scene};
use crate::ui::Effect;
use crate::{Crash, Event, EventKind, Options};

const JOURNAL_LIMIT: usize = 4096;
const LOG_LIMIT: usize = 500;

pub(crate) struct Device {
    pub clock: Clock,
    /// Never shrinks, so that an index names an app for good.
    pub apps: Vec<Installed>,
    pub front: Option<usize>,
    /// The fade that follows a change of app or orientation.
    pub fade: Motion,
    pub system_alerts: Vec<Shown>,
    /// The text of the notification that is showing.
    pub banner: Option<String>,
    pub is_shade_open: bool,
    /// How long an app that has left the front is still the one that is read.
    lingers_for: Duration,
    /// That app's last screen, and when it left.
    departed: Option<(Arc<Scene>, Duration)>,
    pub locked: bool,
    pub landscape: bool,
    /// How the device is held, whether or not the app follows.
    is_on_its_side: bool,
    pub pasteboard: Vec<u8>,
    pub location: Option<(f64, f64)>,
    pub faults: Armed,
    pub journal: VecDeque<Event>,
    pub log: VecDeque<String>,
    pub last_crash: Option<Crash>,
    pub serial: u64,
    pub layouts: Layouts,
    timers: BTreeMap<(Duration, u64), Timer>,
    /// Reactions keep the order of their touches, however late each one is.
    reacting_until: Duration,
    last_tap: Option<(Duration, u64)>,
    scene: Option<Arc<Scene>>,
}

struct Timer {
    app: Option<usize>,
    job: Job,
}

enum Job {
    Run(Vec<Effect>),
    /// A search field with this key publishes its query.
    Search(String),
    HideBanner,
}

impl Device {
    pub fn new(Options { costs, timing }: Options) -> Self {
        let mut serial = 0;
        Self {
            clock: Clock::new(timing),
            apps: apps::stock().into_iter().map(|app| Installed::new(app, &mut serial)).collect(),
            front: None,
            fade: Motion::default(),
            system_alerts: Vec::new(),
            banner: None,
            is_shade_open: false,
            lingers_for: costs.lingering,
            departed: None,
            locked: false,
            landscape: false,
            is_on_its_side: false,
            pasteboard: Vec::new(),
            location: None,
            faults: Armed::default(),
            journal: VecDeque::new(),
            log: VecDeque::new(),
            last_crash: None,
            serial,
            layouts: Layouts::default(),
            timers: BTreeMap::new(),
            reacting_until: Duration::ZERO,
            last_tap: None,
            scene: None,
        }
    }

    /// Runs everything that fell due up to `now`, each at its own time.
    pub fn advance(&mut self, now: Duration) {
        while let Some(entry) = self.timers.first_entry().filter(|entry| entry.key().0 <= now) {
            let ((due, _), Timer { app, job }) = entry.remove_entry();
            self.clock.now = due;
            match job {
                Job::Run(effects) => self.run(app, &effects),
                Job::HideBanner => self.banner = None,
                Job::Search(key) => self.publish_query(app, &key),
            }
            self.redraw();
        }
        if now > self.clock.now {
            if self.is_moving() || self.is_loading() {
                self.scene = None;
            }
            self.clock.now = now;
        }
    }

    /// Follows any change but the passing of time.
    pub fn redraw(&mut self) {
        self.scene = None;
        self.layouts.get_mut().clear();
    }

    pub fn scene(&mut self) -> Arc<Scene> {
        let scene = self.scene.take().unwrap_or_else(|| Arc::new(Scene::of(self)));
        self.scene.insert(scene).clone()
    }

    pub fn is_moving(&self) -> bool {
        self.clock.now < self.clock.moving_until || self.is_scrolling()
    }

    fn is_scrolling(&self) -> bool {
        self.visit().is_some_and(|visit| self.clock.now < visit.scroll.motion.end())
    }

    fn is_loading(&self) -> bool {
        self.process()
            .is_some_and(|process| process.stack.iter().any(|visit| self.clock.now < visit.loading.until))
    }

    pub fn is_settled(&self) -> bool {
        !self.is_moving() && !self.is_loading() && self.timers.is_empty()
    }

    pub fn screen(&self) -> Rect {
        if self.landscape { LANDSCAPE } else { PORTRAIT }
    }

    pub fn find(&self, bundle: &str) -> Option<usize> {
        self.apps.iter().position(|app| app.original.bundle == bundle)
    }

    /// The app on the screen: none on the home and lock screens.
    pub fn app(&self) -> Option<&Installed> {
        self.front.filter(|_| !self.locked).map(|index| &self.apps[index])
    }

    fn app_mut(&mut self) -> Option<&mut Installed> {
        self.front.filter(|_| !self.locked).map(|index| &mut self.apps[index])
    }

    pub fn process(&self) -> Option<&Process> {
        self.app()?.process.as_ref()
    }

    fn process_mut(&mut self) -> Option<&mut Process> {
        self.app_mut()?.process.as_mut()
    }

    pub fn visit(&self) -> Option<&Visit> {
        self.app()?.visit()
    }

    fn visit_mut(&mut self) -> Option<&mut Visit> {
        self.app_mut()?.visit_mut()
    }

    pub fn foreground(&self) -> &str {
        self.app().map_or(SPRINGBOARD, |app| &app.original.bundle)
    }

    /// The dialog that takes touches: the system's before the app's.
    pub fn dialog(&self) -> Option<&Shown> {
        self.system_alerts.last().or_else(|| self.process()?.dialog.as_ref())
    }

    /// A value of the Settings app, where the system keeps its own.
    pub fn setting(&self, key: &str) -> &str {
        self.find(SETTINGS).map_or("", |index| self.apps[index].values.text(key))
    }

    pub fn is_dark(&self) -> bool {
        self.setting("appearance") == "Dark"
    }

    pub fn note(&mut self, kind: EventKind) {
        self.note_in(self.foreground().to_owned(), kind);
    }

    fn note_in(&mut self, app: String, kind: EventKind) {
        push_bounded(&mut self.journal, Event { at: self.clock.now, app, kind }, JOURNAL_LIMIT);
    }

    fn write_log(&mut self, app: usize, message: &str) {
        let line = format!("{:.3} {}: {message}", self.clock.now.as_secs_f64(), self.apps[app].original.name);
        push_bounded(&mut self.log, line, LOG_LIMIT);
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn schedule(&mut self, due: Duration, app: Option<usize>, job: Job) {
        let order = self.next_serial();
        self.timers.insert((due, order), Timer { app, job });
    }

    /// Runs a control's effects after the app's response time.
    fn react(&mut self, app: Option<usize>, effects: Vec<Effect>) {
        self.reacting_until = self.reacting_until.max(self.clock.now + self.clock.response());
        if self.reacting_until == self.clock.now {
            self.run(app, &effects);
        } else if !effects.is_empty() {
            self.schedule(self.reacting_until, app, Job::Run(effects));
        }
    }
}
