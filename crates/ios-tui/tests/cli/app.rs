//! The app on a real pseudo-terminal, and manual mode on a pipe.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::home::{Home, assert_has, finish};

const PATIENCE: Duration = Duration::from_secs(30);
const ON_SETTINGS: &str = "--device virtual --app com.apple.Preferences";

struct Terminal {
    pty: Box<dyn MasterPty>,
    child: Box<dyn Child>,
    keyboard: Box<dyn Write>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    modes_before: String,
    _home: Home,
}

impl Terminal {
    fn open(line: &str, variables: &[(&str, &str)]) -> Self {
        let (home, pair) = (Home::new(), native_pty_system().openpty(PtySize::default()).unwrap());
        let modes_before = format!("{:?}", pair.master.get_termios());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_ios-agent"));
        command.env_clear();
        command.env("HOME", home.path(""));
        command.env("PATH", "");
        variables.iter().for_each(|(name, value)| command.env(name, value));
        command.cwd(home.path(""));
        command.args(line.split_whitespace());
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                drop(sender.send(bytes[..count].to_vec()));
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            pty: pair.master,
            child,
            keyboard,
            output,
            emulator: Default::default(),
            modes_before,
            _home: home,
        }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        while !holds(self.emulator.screen()) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("it never got there:\n{}", self.emulator.screen().contents());
            };
            self.emulator.process(&bytes);
        }
        self
    }

    #[track_caller]
    fn see(&mut self, text: &str) -> &mut Self {
        self.until(|screen| screen.contents().contains(text))
    }

    fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.emulator.set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// Requires this exit code and a terminal as it was found, and gives what is left on it.
    #[track_caller]
    fn ends(&mut self, code: u32) -> String {
        while let Ok(bytes) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&bytes);
        }
        let screen = self.emulator.screen();
        assert_eq!(self.child.wait().unwrap().exit_code(), code, "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.modes_before);
        screen.contents()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|exit| exit.is_none()) {
            drop(self.child.kill());
        }
    }
}

fn has_colour(screen: &vt100::Screen, is_counted: impl Fn(vt100::Color) -> bool) -> bool {
    let (rows, columns) = screen.size();
    let mut cells =
        (0..rows.get()).flat_map(|row| (0..columns.get()).filter_map(move |column| screen.cell(row, column)));
    cells.any(|cell| is_counted(cell.fgcolor()) || is_counted(cell.bgcolor()))
}

#[test]
fn manual_mode_turns_on_bold_text_and_leaves_the_terminal_as_it_was() {
    let mut terminal = Terminal::open("manual --device virtual", &[("COLORTERM", "truecolor")]);
    terminal.see("Virtual iPhone · manual").press("launch Settings\r").see("button Accessibility");
    terminal.press("tap Accessibility\r").see("button VoiceOver");
    terminal.press("tap disp\t\r").see("Bold Text =off");
    terminal.press("set bold\ton\r").see("Bold Text =on").see("4 actions");
    terminal
        .resize(130, 34)
        .until(|screen| has_colour(screen, |colour| matches!(colour, vt100::Color::Rgb(..))));
    terminal.press("/quit\r").ends(0);
}

#[test]
fn with_no_key_it_says_how_to_set_one_and_offers_manual_mode() {
    let mut terminal = Terminal::open("", &[("NO_COLOR", "1")]);
    terminal
        .see("ANTHROPIC_API_KEY")
        .press("\r")
        .see("Choose a device")
        .press("\r")
        .see("Virtual iPhone · manual");
    assert!(!has_colour(terminal.emulator.screen(), |colour| colour != vt100::Color::Default));
    terminal.press("\x04").ends(0);
}

#[test]
fn quickstart_ends_in_manual_mode_and_a_signal_restores_the_terminal() {
    let mut terminal = Terminal::open("quickstart --device virtual", &[]);
    terminal.see("Virtual iPhone · manual");
    let pid = Pid::from_raw(terminal.child.process_id().unwrap().cast_signed()).unwrap();
    kill_process(pid, Signal::TERM).unwrap();
    terminal.ends(0);
}

#[test]
fn inline_leaves_the_transcript_and_takes_keys_typed_ahead() {
    let mut terminal = Terminal::open(&format!("manual --inline {ON_SETTINGS}"), &[]);
    terminal.see("A verb").press("tap General\r").see("1 action");
    let left = terminal.see("button About").press("\x03\x03").ends(0);
    assert!(left.contains("› tap General") && !left.contains("ctrl+o"), "{left}");
}

#[test]
fn on_a_pipe_manual_mode_prints_plain_lines_and_stops_at_a_failure() {
    let home = Home::new();
    let play = |script: &str, exit| {
        home.write("script", script);
        finish(
            home.command(&format!("manual {ON_SETTINGS}")).stdin(File::open(home.path("script")).unwrap()),
            exit,
        )
    };
    let output =
        play("\u{feff}tap Accessibility\r\n\r\n# why\r\nTAP Display & Text Size\r\nset \"Bold Text\" on", 0);
    assert_has(&output, "Bold Text =on");
    assert!(!output.contains('\x1b'));
    assert!(!play("tap Nothing\ntap General\n", 1).contains("About"));
    assert_has(play("tpa General\n", 2), "no tool");
    assert_has(play("launch Messages\ntap Dentist\ntype iMessage Hi\ntap Send\ny\n", 1), "at a terminal");
}
