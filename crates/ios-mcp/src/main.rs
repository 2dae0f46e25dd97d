//! The `ios-mcp` command.

fn main() -> std::process::ExitCode {
    ios_mcp::cli::main()
}
