//! The `ios-agent` command.

fn main() -> std::process::ExitCode {
    ios_tui::main()
}
