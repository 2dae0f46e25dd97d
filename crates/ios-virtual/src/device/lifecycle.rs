//! Launching, leaving and ending apps.

use std::sync::Arc;
use std::time::Duration;

use super::{Device, Installed, Job, Process};
use crate::apps::SPRINGBOARD;
use crate::scene::Scene;
use crate::ui::{App, Dialog, Effect};
use crate::{Crash, Deed, EventKind, Launch};

const BANNER_SHOWS: Duration = Duration::from_millis(5500);

#[derive(Debug)]
pub(crate) enum LaunchError {
    NotInstalled,
    Locked,
}

impl Device {
    pub fn install(&mut self, app: App) {
        let existing = self.find(&app.bundle);
        let app = Installed::new(app, &mut self.serial);
        match existing {
            Some(index) => {
                self.terminate(index);
                self.apps[index] = app;
            }
            None => self.apps.push(app),
        }
    }

    /// Brings an app forward. Only one that was not running receives `launch`.
    pub fn launch(&mut self, bundle: &str, launch: Launch) -> Result<(), LaunchError> {
        if bundle == SPRINGBOARD {
            self.bring_forward(None);
            return Ok(());
        }
        let index = self.find(bundle).ok_or(LaunchError::NotInstalled)?;
        if self.locked {
            return Err(LaunchError::Locked);
        }
        self.bring_forward(Some(index));
        if self.apps[index].process.is_none() {
            let pid = 1000 + self.next_serial();
            self.apps[index].process = Some(Process { pid, ..Process::default() });
            self.apps[index].launch = Some(launch);
            self.write_log(index, &format!("launched with pid {pid}"));
            self.enter(index, 0, false);
        }
        Ok(())
    }

    pub fn bring_forward(&mut self, app: Option<usize>) {
        if self.front != app {
            if self.app().is_some() && !self.lingers_for.is_zero() {
                self.departed = Some((self.scene(), self.clock.now));
            }
            self.front = app;
            self.fade = self.clock.animate(400);
            self.landscape = self.is_on_its_side && self.can_rotate();
        }
    }

    /// The last screen of an app that is being suspended, while it still counts as active.
    pub fn lingering(&self) -> Option<Arc<Scene>> {
        let (scene, left) = self.departed.as_ref()?;
        (self.clock.now < *left + self.lingers_for && scene.bundle != self.foreground())
            .then(|| scene.clone())
    }

    pub fn shows_dock_service(&self) -> bool {
        self.faults.dock_service && self.app().is_none() && !self.locked && self.system_alerts.is_empty()
    }

    pub fn show_banner(&mut self, text: String) {
        self.banner = Some(text);
        self.schedule(self.clock.now + BANNER_SHOWS, None, Job::HideBanner);
    }

    pub fn can_rotate(&self) -> bool {
        self.app().is_some_and(|app| !app.original.portrait_only)
    }

    /// False if the app does not follow. The device stays turned all the same, and the next app opens that way.
    pub fn rotate(&mut self, landscape: bool) -> bool {
        self.is_on_its_side = landscape;
        if self.landscape != landscape && self.can_rotate() {
            self.landscape = landscape;
            self.fade = self.clock.animate(300);
        }
        self.landscape == landscape
    }

    pub fn lock(&mut self) {
        self.locked = true;
        (self.landscape, self.is_on_its_side) = (false, false);
    }

    pub fn unlock(&mut self) {
        self.locked &= self.faults.passcode;
    }

    /// Ends an app, and says whether it was running.
    pub fn terminate(&mut self, app: usize) -> bool {
        if self.front == Some(app) {
            self.bring_forward(None);
        }
        self.timers.retain(|_, timer| timer.app != Some(app));
        self.system_alerts.retain(|alert| alert.owner != app);
        self.apps[app].process.take().is_some()
    }

    pub fn crash(&mut self, app: usize) {
        let App { bundle, name, .. } = &self.apps[app].original;
        let crash = Crash {
            bundle: bundle.clone(),
            exception: "EXC_BREAKPOINT (SIGTRAP): Unexpectedly found nil while unwrapping an Optional value"
                .into(),
            frames: vec![
                "libswiftCore.dylib _assertionFailure(_:_:file:line:flags:)".into(),
                format!("{name} PageController.handleTap(_:)"),
                "UIKitCore -[UIApplication sendAction:to:from:forEvent:]".into(),
            ],
        };
        self.write_log(app, &crash.exception);
        self.note_in(
            crash.bundle.clone(),
            EventKind::Did { deed: Deed::Crash, detail: crash.exception.clone() },
        );
        self.last_crash = Some(crash);
        self.terminate(app);
    }

    pub fn open_url(&mut self, url: &str) -> Result<(), LaunchError> {
        let (scheme, rest) = url.split_once(':').ok_or(LaunchError::NotInstalled)?;
        if self.locked {
            return Err(LaunchError::Locked);
        }
        if scheme.eq_ignore_ascii_case("tel") {
            let number = rest.trim_start_matches('/');
            let call =
                Dialog::sheet("").button(format!("Call {number}"), [Effect::record(Deed::Call, number)]);
            self.show_system_alert(call.cancel(), true);
        } else {
            let claims =
                |app: &Installed| app.original.schemes.iter().any(|own| own.eq_ignore_ascii_case(scheme));
            let index = self.apps.iter().rposition(claims).ok_or(LaunchError::NotInstalled)?;
            let App { bundle, links, .. } = &self.apps[index].original;
            let page = links.iter().find(|(link, _)| link == url).map(|(_, page)| Effect::push(page));
            self.launch(&bundle.clone(), Launch::default())?;
            self.apps[index].values.set("url", url);
            self.run(Some(index), page.as_slice());
        }
        self.note(EventKind::Url(url.into()));
        Ok(())
    }

    /// Puts an app in front, at rest on `page`, with the pages that link to it beneath.
    pub fn start_on(&mut self, bundle: &str, page: Option<&str>) -> Option<()> {
        let index = self.find(bundle)?;
        let route = match page {
            Some(page) => self.apps[index].route_to(self.apps[index].page_named(page)?),
            None => Vec::new(),
        };
        self.clock.instant = true;
        if page.is_some() {
            self.terminate(index);
        }
        let launched = self.launch(bundle, Launch::default()).ok();
        route.into_iter().for_each(|page| self.enter(index, page, false));
        self.clock.instant = false;
        launched
    }
}
