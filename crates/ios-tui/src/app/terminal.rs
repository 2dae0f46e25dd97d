//! Taking over the terminal, and giving it back on every way out.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::process::{Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ratatui::crossterm::cursor::Show;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::execute;
use ratatui::crossterm::style::Print;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::layout::Size;
use tokio::sync::mpsc;

/// Presses, drags and the wheel. Plain movement is left out, as it would wake the app for nothing.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1002l\x1b[?1000l";
/// Assumed of a terminal that gives no size.
const USUAL_SIZE: Size = Size::new(80, 24);

/// The terminal in raw mode, until this is dropped.
///
/// Standard error is held back meanwhile. A log line cannot tear the display, and a panic's message comes
/// out after the terminal is restored.
pub struct Terminal {
    is_inline: bool,
    errors: OwnedFd,
    held_errors: File,
}

impl Terminal {
    pub fn take(is_inline: bool) -> io::Result<Self> {
        let taken = Self {
            is_inline,
            errors: rustix::io::fcntl_dupfd_cloexec(io::stderr(), 0)?,
            held_errors: tempfile::tempfile()?,
        };
        rustix::stdio::dup2_stderr(&taken.held_errors)?;
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnableBracketedPaste)?;
        if !is_inline {
            execute!(io::stdout(), EnterAlternateScreen, Print(MOUSE_ON))?;
        }
        Ok(taken)
    }
}

impl Drop for Terminal {
    /// Each step is tried whatever came of the last, since the terminal may have gone.
    fn drop(&mut self) {
        if !self.is_inline {
            drop(execute!(io::stdout(), Print(MOUSE_OFF), LeaveAlternateScreen));
        }
        drop(execute!(io::stdout(), DisableBracketedPaste, Show));
        drop(terminal::disable_raw_mode());
        let restored = rustix::stdio::dup2_stderr(&self.errors).map_err(io::Error::from);
        drop(
            restored
                .and_then(|()| self.held_errors.rewind())
                .and_then(|()| io::copy(&mut self.held_errors, &mut io::stderr())),
        );
    }
}

/// The window's size in cells, and a cell's in pixels if the terminal says.
pub fn measure() -> (Size, Option<Size>) {
    match terminal::window_size() {
        Ok(window) if window.columns > 0 && window.rows > 0 => {
            let cell = Size::new(window.width / window.columns, window.height / window.rows);
            (
                Size::new(window.columns, window.rows),
                Some(cell).filter(|cell| cell.width > 0 && cell.height > 0),
            )
        }
        _ => (USUAL_SIZE, None),
    }
}

/// The terminal's events, until it hangs up. A thread blocks on them, so waiting costs nothing.
pub fn events() -> mpsc::UnboundedReceiver<event::Event> {
    let (sender, receiver) = mpsc::unbounded_channel();
    std::thread::spawn(move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {});
    receiver
}

/// Copies through the terminal, which works over SSH too. Apple's Terminal ignores that, so a Mac also runs `pbcopy`.
pub fn copy(text: &str) -> io::Result<()> {
    execute!(io::stdout(), Print(format!("\x1b]52;c;{}\x07", STANDARD.encode(text))))?;
    if cfg!(target_os = "macos") {
        let mut child = Command::new("/usr/bin/pbcopy").stdin(Stdio::piped()).spawn()?;
        child.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()))?;
        child.wait()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    #[test]
    #[ignore = "run on a terminal by the test below"]
    #[should_panic = "on purpose"]
    fn panics_with_the_terminal_taken() {
        let _terminal = Terminal::take(false).unwrap();
        panic!("on purpose");
    }

    #[test]
    fn a_panic_restores_the_terminal_and_is_shown() {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let before = pty.master.get_termios().unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "panics_with_the_terminal_taken"]);
        command.env("RUST_BACKTRACE", "0");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let (mut output, mut terminal) = (Vec::new(), vt100::Parser::default());
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        assert!(child.wait().unwrap().success());
        terminal.process(&output);
        assert!(String::from_utf8_lossy(&output).contains(MOUSE_ON));
        assert!(!terminal.screen().alternate_screen() && terminal.screen().contents().contains("on purpose"));
        assert_eq!(pty.master.get_termios().unwrap(), before);
    }
}
