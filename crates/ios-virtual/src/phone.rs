//! The handle to a phone: setting it up, and reading its true state.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

use crate::device::Device;
use crate::geometry::{Rect, SCALE};
use crate::paint::Picture;
use crate::ui::{App, Effect, Row};
use crate::wda::Runner;
use crate::{Costs, Event, Options};

/// A virtual iPhone. Clones are handles to the same phone.
#[derive(Clone)]
pub struct VirtualPhone(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub costs: Costs,
    pub runner: Runner,
    born: Instant,
    device: Mutex<Device>,
    last_screenshot: Mutex<Option<(u64, Vec<u8>)>>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl std::fmt::Debug for VirtualPhone {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("VirtualPhone").finish_non_exhaustive()
    }
}

impl VirtualPhone {
    /// A phone on its home screen, with the stock apps installed and the runner up.
    pub fn new(options: Options) -> Self {
        Self(Arc::new(Shared {
            costs: options.costs,
            runner: Runner::default(),
            born: Instant::now(),
            device: Mutex::new(Device::new(options)),
            last_screenshot: Mutex::default(),
        }))
    }

    pub(crate) fn now(&self) -> Duration {
        self.0.born.elapsed()
    }

    /// Uses the device as it is now, without changing what it shows.
    pub(crate) fn look<T>(&self, read: impl FnOnce(&mut Device) -> T) -> T {
        let mut device = lock(&self.0.device);
        device.advance(self.now());
        read(&mut device)
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Device) -> T) -> T {
        self.look(|device| {
            let result = change(device);
            device.redraw();
            result
        })
    }

    /// Installs an app, in place of any with its bundle id.
    pub fn install(&self, app: App) {
        self.change(|device| device.install(app));
    }

    /// Brings an app forward at once, with no animation. False if it is not installed or the phone is locked.
    pub fn open(&self, bundle: &str) -> bool {
        self.change(|device| device.start_on(bundle, None)).is_some()
    }

    /// Restarts an app at rest on the named page, above the pages that link to it. False if there is none such.
    pub fn open_page(&self, bundle: &str, page: &str) -> bool {
        self.change(|device| device.start_on(bundle, Some(page))).is_some()
    }

    /// Changes the rows of a page. A row that is kept stays the same element. False if there is no such page.
    pub fn edit_rows(&self, bundle: &str, page: &str, edit: impl FnOnce(&mut Vec<Row>)) -> bool {
        let edited = self.change(|device| {
            let app = device.find(bundle).map(|index| &mut device.apps[index])?;
            let page = app.page_named(page)?;
            edit(&mut app.pages[page].rows);
            app.adopt_rows(&mut device.serial);
            Some(())
        });
        edited.is_some()
    }

    /// Runs effects in the foreground app, as if it had decided on them itself.
    pub fn run(&self, effects: impl IntoIterator<Item = Effect>) {
        let effects: Vec<_> = effects.into_iter().collect();
        self.change(|device| device.run(device.front, &effects));
    }

    /// The bundle id of the app on the screen: `com.apple.springboard` on the home and lock screens.
    pub fn foreground(&self) -> String {
        self.look(|device| device.foreground().into())
    }

    /// The title of the foreground app's top page.
    pub fn page_title(&self) -> Option<String> {
        self.look(|device| Some(device.app()?.title(device.visit()?)))
    }

    /// The title of the alert or action sheet that is showing.
    pub fn alert_title(&self) -> Option<String> {
        self.look(|device| Some(device.dialog()?.dialog.title.clone()))
    }

    /// What an app holds under a key.
    pub fn value(&self, bundle: &str, key: &str) -> Option<String> {
        self.look(|device| device.apps[device.find(bundle)?].values.get(key).map(Into::into))
    }

    /// Stores a value, with no animation and no event. False if the app is not installed.
    pub fn set_value(&self, bundle: &str, key: &str, value: &str) -> bool {
        self.change(|device| device.find(bundle).map(|index| device.apps[index].values.set(key, value)))
            .is_some()
    }

    /// Whether nothing is animating and no change is on its way. Carets, video and standing spinners do not count.
    pub fn is_settled(&self) -> bool {
        self.look(|device| device.is_settled())
    }

    /// Whether the phone is locked.
    pub fn is_locked(&self) -> bool {
        self.look(|device| device.locked)
    }

    /// The last 4,096 events, oldest first.
    pub fn events(&self) -> Vec<Event> {
        self.look(|device| device.journal.iter().cloned().collect())
    }

    /// The same as [`events`](Self::events), leaving the journal empty.
    pub fn take_events(&self) -> Vec<Event> {
        self.look(|device| device.journal.drain(..).collect())
    }

    /// Requests received, by route without its session prefix: `GET /source`, `POST /element/:id/click`.
    pub fn request_counts(&self) -> BTreeMap<String, u64> {
        self.0.runner.request_counts()
    }

    /// A number that changes when the pixels do, and costs no drawing.
    pub fn picture_hash(&self) -> u64 {
        self.look(|device| device.scene().picture_hash(device.clock.now))
    }

    /// The screen, upright, at three pixels a point.
    pub fn screenshot_png(&self) -> Vec<u8> {
        let (scene, now, screen) = self.look(|device| (device.scene(), device.clock.now, device.screen()));
        let hash = scene.picture_hash(now);
        let mut last = lock(&self.0.last_screenshot);
        let cached = last.take().filter(|(drawn, _)| *drawn == hash).map(|(_, png)| png);
        let png = cached.or_else(|| Picture::of(&scene, now, screen, SCALE)?.png().ok());
        last.insert((hash, png.expect("a screen has a size, and encoding to memory cannot fail"))).1.clone()
    }

    /// Part of the screen, or all of it.
    pub(crate) fn picture(&self, area: Option<Rect>, scale: f64) -> Option<Picture> {
        let (scene, now, screen) = self.look(|device| (device.scene(), device.clock.now, device.screen()));
        Picture::of(&scene, now, area.map_or(screen, |area| area.intersection(screen)), scale)
    }
}
