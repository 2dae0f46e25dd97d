//! What keys and the mouse do.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Size};

use super::dialog::{Dialog, step};
use super::menu::Menu;
use super::transcript::{GUTTER, Kind};
use super::{App, Mode, Work};
use crate::app::layout::{Beside, is_wide};
use crate::app::message::Effect;

const WHEEL_ROWS: isize = 3;
const LONGEST_INPUT: usize = 50_000;

impl App {
    pub(super) fn on_terminal(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                self.toast = None;
                self.transcript.deselect();
                self.press(key);
            }
            Event::Paste(text) if self.editor.text().len() + text.len() > LONGEST_INPUT => {
                self.toast = Some("Not pasted: the input holds 50 kB at most");
            }
            // Pasted text never answers a question.
            Event::Paste(text) => {
                self.editor.insert(&text);
                self.suggest();
            }
            Event::Mouse(mouse) => self.on_mouse(mouse),
            Event::Resize(width, height) => self.size = Size::new(width, height),
            _ => {}
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let page = self.transcript_height().saturating_sub(2).max(1).cast_signed();
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('c'), true) => self.interrupt(),
            (KeyCode::Char('d'), true) if self.editor.text().is_empty() => self.quit(),
            (KeyCode::Char('s'), true) => self.effects.push(Effect::SaveAudit),
            (KeyCode::Char('p'), true) => self.toggle_picture(),
            (KeyCode::PageUp, _) => self.scroll(-page),
            (KeyCode::PageDown, _) => self.scroll(page),
            (KeyCode::Home, true) => self.scroll(isize::MIN),
            (KeyCode::End, true) => self.transcript.follow(),
            (_, true) if self.dialog.is_some() => {}
            (KeyCode::Char('o'), true) => self.switch_device(""),
            (KeyCode::Char('r'), true) => self.read_screen(),
            _ => match self.dialog.take() {
                Some(dialog) => self.press_in_dialog(dialog, key),
                None => self.press_in_composer(key),
            },
        }
    }

    fn press_in_composer(&mut self, key: KeyEvent) {
        let Menu { items, selected } = &self.menu;
        let chosen = selected.and_then(|selected| items.get(selected));
        match key.code {
            KeyCode::Up | KeyCode::Down if !items.is_empty() => {
                self.menu.selected = step(*selected, key.code, items.len());
                return;
            }
            KeyCode::Esc if !items.is_empty() => return self.menu = Menu::default(),
            KeyCode::Esc => return self.stop(),
            KeyCode::Tab => chosen.or(items.first()).into_iter().for_each(|item| self.editor.set(&item.line)),
            KeyCode::Enter if key.modifiers.is_empty() => {
                chosen.inspect(|item| self.editor.set(&item.line));
                // A completed verb may need more words; a command runs as it is.
                if chosen.is_none_or(|item| item.line.starts_with('/')) {
                    let line = self.editor.take();
                    self.submit(&line);
                }
            }
            _ => self.editor.press(key),
        }
        self.suggest();
    }

    /// Fills the menu for the line as it stands.
    pub(super) fn suggest(&mut self) {
        let line = self.editor.text();
        self.menu = match (line.strip_prefix('/'), self.mode) {
            _ if self.editor.is_recalling() || self.editor.cursor() < line.len() => Menu::default(),
            (Some(name), _) if !name.contains(char::is_whitespace) => Menu::of_commands(name),
            (None, Mode::Manual) => {
                Menu::of_verbs(line, self.digest.as_ref().map_or(&[], |digest| &digest.controls))
            }
            _ => Menu::default(),
        };
    }

    /// Ctrl+c undoes the nearest thing: the job, the draft, and only then the app.
    fn interrupt(&mut self) {
        if let Some(question) = self.dialog.take_if(|dialog| matches!(dialog, Dialog::Approval(_))) {
            self.press_in_dialog(question, KeyCode::Esc.into());
        }
        match &self.activity {
            Some(activity) if activity.work != Work::Closing && !activity.is_aborting() => self.stop(),
            None if self.dialog.is_none() && !self.editor.text().is_empty() => {
                self.editor.take();
                self.suggest();
            }
            _ => self.quit(),
        }
    }

    pub(super) fn toggle_picture(&mut self) {
        self.beside = match self.beside {
            Beside::DigestFirst | Beside::PictureFirst if is_wide(self.size) => Beside::Digest,
            Beside::PictureFirst => Beside::DigestFirst,
            _ if self.can_show_picture => Beside::PictureFirst,
            _ => {
                return self
                    .transcript
                    .push(Kind::Note, "Pictures are off: see --picture, --inline and NO_COLOR.");
            }
        };
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let (panes, at) = (self.panes(), Position::new(mouse.column, mouse.row));
        let wheel = if mouse.kind == MouseEventKind::ScrollUp { -WHEEL_ROWS } else { WHEEL_ROWS };
        match mouse.kind {
            MouseEventKind::ScrollUp | MouseEventKind::ScrollDown => match &mut self.digest {
                Some(digest) if panes.digest.contains(at) => digest.scroll(wheel),
                _ => self.scroll(wheel),
            },
            MouseEventKind::Down(MouseButton::Left) if panes.transcript.contains(at) => self.select(at, true),
            MouseEventKind::Down(_) => self.transcript.deselect(),
            MouseEventKind::Drag(MouseButton::Left) => {
                self.scroll(isize::from(at.y >= panes.transcript.bottom()) - isize::from(at.y == 0));
                self.select(at, false);
            }
            MouseEventKind::Up(MouseButton::Left) => {
                if let Some(text) = self.transcript.selected_text() {
                    self.effects.push(Effect::Copy(text));
                    self.toast = Some("Copied");
                }
            }
            _ => {}
        }
    }

    fn select(&mut self, at: Position, starts: bool) {
        let pane = self.panes().transcript;
        let top = self.transcript.window(self.transcript_height()).start;
        let (row, column) =
            (at.y.min(pane.bottom()).saturating_sub(pane.y), at.x.saturating_sub(pane.x + GUTTER));
        self.transcript.select(top + usize::from(row), column.into(), starts);
    }

    fn scroll(&mut self, rows: isize) {
        self.transcript.scroll(rows, self.transcript_height());
    }
}
