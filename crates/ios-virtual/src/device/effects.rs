//! Carrying out effects: values, pages and dialogs.

use super::app::Transition;
use super::motion::Glide;
use super::{Device, Job, Shown, Visit};
use crate::ui::{Dialog, Effect, Step};
use crate::{EventKind, Launch};

/// Pages that open one another on arrival stop here.
const DEEPEST_STACK: usize = 64;

impl Device {
    /// Runs effects for an app, or for the home screen.
    pub fn run(&mut self, app: Option<usize>, effects: &[Effect]) {
        for Effect(step) in effects {
            match (step, app) {
                // As on iOS, an icon or link that cannot open does nothing.
                (Step::Launch(bundle), _) => drop(self.launch(bundle, Launch::default())),
                (_, Some(app)) => self.step(app, step),
                (_, None) => {}
            }
        }
    }

    fn step(&mut self, app: usize, step: &Step) {
        let values = &self.apps[app].values;
        match step {
            Step::Push(page) | Step::Present(page) | Step::Replace(page) => {
                self.navigate(app, &values.expand(page), step);
            }
            Step::Back => drop(self.go_back(app)),
            Step::Set(key, value) => self.store(app, &values.expand(key), &values.expand(value)),
            Step::Toggle(key) => self.store(app, key, if values.text(key) == "1" { "0" } else { "1" }),
            Step::Add(key, amount) => self.store(app, key, &(values.number(key) + amount).to_string()),
            Step::Show(dialog) => {
                let shown = self.shown(app, dialog.clone(), true);
                if let Some(process) = &mut self.apps[app].process {
                    process.focus = None;
                    process.dialog = Some(shown);
                }
            }
            Step::Ask { service, dialog } if values.text(service).is_empty() => {
                let shown = self.shown(app, dialog.clone(), true);
                self.system_alerts.push(shown);
            }
            Step::After(delay, effects) => {
                self.schedule(self.clock.now.saturating_add(*delay), Some(app), Job::Run(effects.clone()));
            }
            Step::Branch { key, value, then, otherwise } => {
                self.run(Some(app), if values.text(key) == values.expand(value) { then } else { otherwise });
            }
            Step::Record(deed, detail) => {
                let event = EventKind::Did { deed: *deed, detail: values.expand(detail) };
                self.note_in(self.apps[app].original.bundle.clone(), event);
            }
            Step::Append(row) => {
                let mut row = *row.clone();
                row.label = values.expand(&row.label);
                if let Some(page) = self.apps[app].visit().map(|visit| visit.page) {
                    self.apps[app].pages[page].rows.push(row);
                    self.apps[app].adopt_rows(&mut self.serial);
                    self.scroll_to(f64::MAX);
                }
            }
            Step::RemoveRow(uid) => {
                self.apps[app].pages.iter_mut().for_each(|page| page.rows.retain(|row| row.uid != *uid));
            }
            Step::OpenUrl(url) => drop(self.open_url(&values.expand(url))),
            Step::Banner(text) => self.show_banner(values.expand(text)),
            Step::SystemAlert(dialog) => {
                let shown = self.shown(app, dialog.clone(), true);
                self.system_alerts.push(shown);
            }
            Step::Elsewhere(bundle, effects) => self.run(self.find(bundle), effects),
            Step::Crash => self.crash(app),
            Step::Ask { .. } | Step::Launch(_) => {}
        }
    }

    /// Changes a value as a control does: journalled, and animated if a switch or wheel shows it.
    pub fn store(&mut self, app: usize, key: &str, value: &str) {
        if self.apps[app].values.get(key) == Some(value) {
            return;
        }
        self.apps[app].values.set(key, value);
        let changed = EventKind::Changed { key: key.into(), value: value.into() };
        self.note_in(self.apps[app].original.bundle.clone(), changed);
        let app = &mut self.apps[app];
        let animates =
            app.visit().is_some_and(|visit| app.pages[visit.page].rows.iter().any(|row| row.slides(key)));
        if let Some(process) = app.process.as_mut().filter(|_| animates) {
            process.changing = Some((key.into(), self.clock.animate(200)));
        }
    }

    fn navigate(&mut self, app: usize, page: &str, how: &Step) -> Option<()> {
        let page = self.apps[app].page_named(page)?;
        let process =
            self.apps[app].process.as_mut().filter(|process| process.stack.len() < DEEPEST_STACK)?;
        let left = match how {
            Step::Replace(_) => process.stack.drain(..).next_back(),
            _ => None,
        };
        process.transition = Some(Transition { left, forward: true, motion: self.clock.transition() });
        self.enter(app, page, matches!(how, Step::Present(_)));
        Some(())
    }

    /// Puts a page on the stack and runs its opening effects.
    pub(super) fn enter(&mut self, app: usize, page: usize, is_sheet: bool) {
        let (serial, loading) = (self.next_serial(), self.clock.loading());
        let Some(process) = &mut self.apps[app].process else { return };
        process.focus = None;
        process.stack.push(Visit { serial, page, is_sheet, loading, ..Visit::default() });
        self.write_log(app, &format!("showing {}", self.apps[app].pages[page].name));
        self.run(Some(app), &self.apps[app].pages[page].on_open.clone());
    }

    fn go_back(&mut self, app: usize) -> Option<()> {
        let process = self.apps[app].process.as_mut().filter(|process| process.stack.len() > 1)?;
        let left = process.stack.pop();
        process.focus = None;
        process.transition = Some(Transition { left, forward: false, motion: self.clock.transition() });
        Some(())
    }

    /// Animates the front list to an offset, or as near as its content allows.
    pub(super) fn scroll_to(&mut self, offset: f64) -> Option<()> {
        self.redraw();
        let list = self.scene().list?;
        let to = offset.clamp(0.0, list.furthest);
        if to != list.offset {
            let motion = self.clock.animate(250);
            self.visit_mut()?.scroll = Glide { from: list.offset, to, motion };
        }
        self.redraw();
        Some(())
    }

    fn shown(&mut self, owner: usize, mut dialog: Dialog, in_tree: bool) -> Shown {
        let values = &mut self.apps[owner].values;
        let labels = dialog.buttons.iter_mut().map(|(label, _)| label);
        for text in labels.chain([&mut dialog.title, &mut dialog.message]) {
            *text = values.expand(text);
        }
        if let Some((_, key)) = &dialog.input {
            values.set(key, "");
        }
        Shown { serial: self.next_serial(), dialog, owner, in_tree, motion: self.clock.animate(250) }
    }

    /// Shows an alert above everything. Its buttons act on the foreground app, or else on Settings.
    pub fn show_system_alert(&mut self, dialog: Dialog, in_tree: bool) {
        let shown = self.shown(self.front.unwrap_or_default(), dialog, in_tree);
        self.system_alerts.push(shown);
    }

    pub(super) fn close_dialog(&mut self) -> Option<Shown> {
        let shown = self.system_alerts.pop().or_else(|| self.process_mut()?.dialog.take())?;
        self.fade = self.clock.animate(200);
        Some(shown)
    }

    /// Presses a button of the front dialog.
    pub fn answer(&mut self, button: usize) -> Option<()> {
        let (label, effects) = self.dialog()?.dialog.buttons.get(button)?.clone();
        if self.faults.dead_controls.contains(&label) {
            return None;
        }
        let Shown { dialog, owner, .. } = self.close_dialog()?;
        self.note(EventKind::Answer { alert: dialog.title, button: label });
        self.react(Some(owner), effects);
        Some(())
    }
}
