//! `ios-agent demo`: a scripted task on the virtual iPhone, through the same client and tools as a real one.

use std::process::ExitCode;

use ios_mcp::cli::{Exit, say, verdict};
use ios_mcp::tools::ToolCall;
use ios_mcp::{Call, Config, Devices, Toolbox};

const SCRIPT: [&str; 5] = [
    "open virtual --app com.apple.Preferences",
    "tap Accessibility",
    r#"tap "Display & Text Size""#,
    r#"set "Bold Text" on"#,
    r#"expect "Bold Text" --value on"#,
];

pub async fn run() -> Exit {
    say("Task: turn on Bold Text in Settings.");
    say(
        "The device is a virtual iPhone and the route is scripted: no Apple hardware and no model take part.",
    );
    // The user's settings are for their own devices, and a demo leaves no audit file behind.
    let toolbox = Toolbox::new(Devices::new(&Config { session: Default::default(), ..Config::default() }));
    for line in SCRIPT {
        let ToolCall { tool, arguments } = ToolCall::from_line(line)?;
        let reply = toolbox.run(tool.name, arguments, &Call::default()).await;
        say(format!("\n> {line}\n{}", reply.text));
        if reply.is_error {
            return Ok(verdict(false));
        }
    }
    say("\nBold Text is on, as read back from the screen.");
    say("Drive it yourself with `ios-agent manual --device virtual`. On a Mac, run `ios-agent quickstart`.");
    Ok(ExitCode::SUCCESS)
}
