//! An app that is fed messages, and the emulated terminal that shows it.

use std::io;
use std::num::NonZeroU16;
use std::time::Duration;

use image::ImageResult;
use ios_agent::Event;
use ios_mcp::SafeText;
use ios_mcp::virtual_phone::VirtualPhone;
use ios_tui::app::{App, Canvas, Control, Launch, Message, Picture, Protocol, Sight};
use ratatui::crossterm::event::{Event as Input, KeyCode};
use ratatui::layout::Size;

use crate::paint::{CELL, DARK, Images, Terminal, Theme};

pub struct Stage {
    app: App,
    size: Size,
    is_inline: bool,
    /// Only drawn, for the picture.
    phone: Option<VirtualPhone>,
    pub protocol: Protocol,
    pub theme: Theme,
}

impl Stage {
    pub fn new(launch: &Launch, width: u16, height: u16) -> Self {
        let (size, is_inline) = (Size::new(width, height), launch.options.inline);
        Self {
            app: App::new(launch, size),
            size,
            is_inline,
            phone: None,
            protocol: Protocol::Iterm2,
            theme: DARK,
        }
    }

    pub fn hear(mut self, messages: impl IntoIterator<Item = Message>) -> Self {
        messages.into_iter().for_each(|message| drop(self.app.update(message)));
        self
    }

    pub fn agent(self, events: impl IntoIterator<Item = Event>) -> Self {
        self.hear(events.into_iter().map(Message::Agent))
    }

    pub fn press(self, keys: impl IntoIterator<Item = KeyCode>) -> Self {
        self.hear(keys.into_iter().map(|key| Message::Terminal(Input::Key(key.into()))))
    }

    /// A line feed is the enter key.
    pub fn type_in(self, text: &str) -> Self {
        self.press(
            text.chars().map(|letter| if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) }),
        )
    }

    pub fn wait(self, seconds: u64) -> Self {
        self.hear([Message::Tick(Duration::from_secs(seconds))])
    }

    pub fn resized(self, width: u16, height: u16) -> Self {
        Self { size: Size::new(width, height), ..self }
            .hear([Message::Terminal(Input::Resize(width, height))])
    }

    /// The session has read this screen.
    pub fn see(self, digest: &str) -> Self {
        let control = |line: &str| {
            let (reference, rest) = line.split_once(' ')?;
            let (role, rest) = rest.split_once(' ')?;
            let role = ["button", "switch"].into_iter().find(|known| *known == role)?;
            Some(Control {
                reference: reference.into(),
                role,
                label: rest.split(['=', '[']).next()?.trim().into(),
            })
        };
        let sight = Sight { digest: digest.into(), controls: digest.lines().filter_map(control).collect() };
        self.hear([Message::Screen(Some(sight))])
    }

    /// The phone shows this page, with these values.
    pub fn showing(self, app: &str, page: &str, values: &[(&str, &str)]) -> Self {
        let phone = VirtualPhone::new(Default::default());
        let is_known =
            values.iter().all(|(key, value)| phone.set_value(app, key, value)) && phone.open_page(app, page);
        assert!(is_known, "the virtual iPhone has no page {page} in {app}");
        Self { phone: Some(phone), ..self }
    }

    pub fn picture(&self) -> ImageResult<Option<Picture>> {
        let Some(phone) = &self.phone else { return Ok(None) };
        let image = image::load_from_memory(&phone.screenshot_png())?.into_rgb8();
        Ok(Picture::new(&image, self.protocol, self.app.picture_size(), Some(CELL)))
    }

    /// What the app would write to a terminal.
    pub fn draw(&mut self, picture: Option<&Picture>) -> io::Result<Vec<u8>> {
        let mut output = Vec::new();
        Canvas::new(self.is_inline).draw(&mut self.app, picture, &mut output)?;
        Ok(output)
    }

    /// A terminal that has been sent that.
    pub fn show(&mut self, picture: Option<&Picture>) -> io::Result<Terminal> {
        let [rows, columns] = [self.size.height, self.size.width]
            .map(|cells| NonZeroU16::new(cells).unwrap_or(NonZeroU16::MIN));
        let mut terminal = Terminal::new_with_callbacks(rows, columns, 0, Images::default());
        terminal.process(b"$ ios-agent --inline\r\n");
        terminal.process(&self.draw(picture)?);
        Ok(terminal)
    }
}

/// Text as it would leave a session.
pub fn safe(text: &str) -> SafeText {
    ios_mcp::Failure::new(ios_mcp::Code::Internal, text, "").message
}
