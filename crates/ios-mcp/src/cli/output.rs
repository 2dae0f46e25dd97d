//! All that the commands print passes through here, so that no file name, error or screen can command the terminal.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Display;
use std::io::{self, Write};

/// Prints a line of the result. A reader that has gone, as `head` does, is no error.
pub fn say(line: impl Display) {
    drop(writeln!(io::stdout(), "{}", harmless(&line.to_string())));
}

/// Prints a line that is not part of the result.
pub fn warn(line: impl Display) {
    drop(prompt(format_args!("{line}\n")));
}

/// As [`warn`], leaving the line open for an answer.
pub fn prompt(text: impl Display) -> io::Result<()> {
    io::stderr().write_all(harmless(&text.to_string()).as_bytes())
}

/// Ends the program as clap would. Its complaints quote the arguments, while its help is all ours and keeps its colours.
pub fn exit_with_usage(error: clap::Error) -> ! {
    use clap::error::ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if matches!(error.kind(), DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion) {
        error.exit();
    }
    drop(prompt(error.render()));
    std::process::exit(error.exit_code())
}

/// A panic's message may quote any text.
pub(super) fn print_panics() {
    std::panic::set_hook(Box::new(|panic| {
        warn(panic);
        let trace = Backtrace::capture();
        if trace.status() == BacktraceStatus::Captured {
            warn(trace);
        }
    }));
}

/// Standard error for the log, which writes each entry whole.
pub(super) struct Log;

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        prompt(String::from_utf8_lossy(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Spells out what could command a terminal or reorder a line. It does so as JSON does, so that JSON keeps its meaning.
fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (letter.is_control() && !matches!(letter, '\n' | '\t')) {
            shown += &format!("\\u{:04x}", u32::from(letter));
        } else {
            shown.push(letter);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out_and_json_keeps_its_meaning() {
        assert_eq!(
            harmless("é\u{1b}]0;x\u{7}\r\u{9b}\u{202e}\t\n"),
            "é\\u001b]0;x\\u0007\\u000d\\u009b\\u202e\t\n"
        );
        let text: String = ('\0'..'\u{2100}').collect();
        let printed = harmless(&serde_json::json!(text).to_string());
        assert!(!printed.contains(char::is_control));
        assert_eq!(serde_json::from_str::<String>(&printed).unwrap(), text);
    }
}
