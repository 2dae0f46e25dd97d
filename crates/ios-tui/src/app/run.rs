//! The loop: wait for a message, update the state, carry out its effects, and draw.

use std::io;
use std::pin::pin;
use std::time::Duration;

use ios_agent::{Setup, SetupError};
use ios_mcp::cli::{Exit, cannot, interrupted, say, verdict};
use ios_mcp::{Config, Devices, Toolbox};
use ratatui::crossterm::event::Event;
use ratatui::layout::Size;
use tokio::time::{Instant, sleep_until};

use super::host::{Framing, Host};
use super::terminal::{self, Terminal};
use super::{App, Canvas, Launch, Message, Protocol};

/// Messages that come faster than this share a frame.
const FRAME: Duration = Duration::from_millis(16);
const TICK: Duration = Duration::from_millis(100);

/// What the loop holds.
struct Running {
    app: App,
    host: Host,
    canvas: Canvas,
    protocol: Protocol,
    cell: Option<Size>,
}

impl Launch {
    /// Opens the app, until the person leaves. It fails if the last goal was not verified.
    pub(crate) async fn run(
        mut self,
        config: &Config,
        setup: impl FnOnce() -> Result<Setup, SetupError>,
    ) -> Exit {
        let (size, cell) = terminal::measure();
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        self.is_colourless = variable("NO_COLOR").is_some();
        let detected =
            if self.is_colourless { Protocol::Off } else { Protocol::detect(variable, cell.is_some()) };
        let (protocol, is_inline) = (*self.options.picture.get_or_insert(detected), self.options.inline);
        let (mut app, mut canvas) = (App::new(&self, size), Canvas::new(is_inline));

        let signal = interrupted();
        let terminal = Terminal::take(is_inline).map_err(cannot("use the terminal"))?;
        canvas.draw(&mut app, None, &mut io::stdout()).map_err(cannot("draw"))?;
        // Making a model's client takes longer than a first frame may.
        let setup = setup();
        let model = setup.as_ref().map(|setup| setup.model.name().to_owned()).map_err(ToString::to_string);
        let host = Host::new(Toolbox::new(Devices::new(config)), setup.ok());
        let mut running = Running { app, host, canvas, protocol, cell };
        running.handle(Message::Model(model));
        running.until_over(signal).await;
        drop(terminal);

        let report = running.app.report;
        report.iter().filter(|_| !is_inline).for_each(say);
        Ok(verdict(report.map_or(self.goal.is_none(), |report| report.is_verified())))
    }
}

impl Running {
    async fn until_over(&mut self, signal: impl Future<Output = ()>) {
        let (mut events, mut pictures, mut signal) = (terminal::events(), self.host.pictures(), pin!(signal));
        let (mut drawn, mut ticked) = (Instant::now(), Instant::now());
        let (mut is_stale, mut is_attended) = (true, true);
        while !self.app.is_over {
            let message = tokio::select! {
                biased;
                () = sleep_until(drawn + FRAME), if is_stale => {
                    let picture = pictures.borrow_and_update().clone();
                    let result = self.canvas.draw(&mut self.app, picture.as_ref(), &mut io::stdout());
                    (drawn, is_stale) = (Instant::now(), false);
                    if result.is_ok() || !is_attended { continue } else { Message::Quit }
                }
                () = &mut signal, if is_attended => Message::Quit,
                event = events.recv(), if is_attended => event.map_or(Message::Quit, Message::Terminal),
                () = sleep_until(ticked + TICK), if self.app.is_animated() => {
                    Message::Tick(std::mem::replace(&mut ticked, Instant::now()).elapsed())
                }
                message = self.host.next() => message,
                Ok(()) = pictures.changed() => Message::Tick(Duration::ZERO),
            };
            is_attended &= !matches!(message, Message::Quit);
            // Time counts from now for what this message starts, and a question's pause from when it is put.
            if !self.app.is_animated() || matches!(message, Message::Asked(_)) {
                ticked = Instant::now();
            }
            self.handle(message);
            is_stale = true;
        }
        drop(self.canvas.draw(&mut self.app, None, &mut io::stdout()));
    }

    fn handle(&mut self, message: Message) {
        if let Message::Terminal(Event::Resize(..)) = message {
            self.cell = terminal::measure().1;
            self.canvas.forget();
        }
        let effects = self.app.update(message);
        let room = self.app.picture_size();
        self.host.frame((room.width > 0).then_some(Framing {
            protocol: self.protocol,
            room,
            cell: self.cell,
        }));
        // Only now, or a read made for the picture could end before one is wanted.
        effects.into_iter().for_each(|effect| self.host.perform(effect));
    }
}
