//! The made-up devices, screens and events that the states are built from.

use ios_agent::{
    Claim, Counters, Ending, Event, Finding, Report, Source, Standing, StepRecord, Usage, Verdict,
};
use ios_mcp::device::{Blocker, DeviceInfo, DeviceKind, Listing, Route};
use ios_mcp::session::batch::Played;
use ios_mcp::session::{Effect, Status};
use ios_mcp::{Code, Reply};
use ios_tui::app::Message;
use serde_json::json;

use crate::stage::safe;

pub const MODEL: &str = "scripted";

pub const SETTINGS: &str = "\
Settings (com.apple.Preferences)
e11 button Apple Account
e12 switch Airplane Mode =off
e13 button Wi-Fi, Home
e14 button Bluetooth, On
e15 button Cellular
e16 button Battery
e17 button General
e18 button Accessibility
e19 button Camera
e20 button Display & Brightness
e21 button Notifications
e25 search Search [empty]
more below";

pub const TEXT_SIZE: &str = "\
Display & Text Size (com.apple.Preferences)
e38 button Accessibility [back]
e40 switch Bold Text =off
e41 button Larger Text, Off
e42 switch Button Shapes =off
e43 switch On/Off Labels =off
e44 switch Reduce Transparency =off
e45 text Makes some backgrounds solid, so that text on them is easier to read.
e46 switch Increase Contrast =off
e47 text Widens the difference between foreground and background colors.
e48 switch Differentiate Without Color =off
e49 text Adds shapes or words where color alone carries meaning.
e50 switch Smart Invert =off
e51 text Reverses the colors of the display, apart from images and media.
e52 switch Reduce White Point =off
e53 text Softens bright colors.
more below";

pub const THREAD: &str = "\
Maya Patel (com.apple.MobileSMS)
e19 button Messages [back]
e21 cell Are we still on for dinner?
e22 cell Yes! Where?
e23 cell Lucia’s, at 7:30 on Thursday.
e24 field iMessage [empty]
e25 button Send [disabled]";

fn device(name: &str, kind: DeviceKind, booted: bool) -> DeviceInfo {
    let (os_version, route) = match kind {
        DeviceKind::Simulator => ("26.1", Route::Simulator),
        DeviceKind::Phone => ("26.0", Route::Usb),
        DeviceKind::Virtual => ("", Route::InProcess),
    };
    DeviceInfo {
        id: name.into(),
        name: name.into(),
        kind,
        os_version: os_version.into(),
        route,
        booted,
        blocker: None,
    }
}

fn virtual_phone() -> DeviceInfo {
    DeviceInfo { id: "virtual".into(), ..device("Virtual iPhone", DeviceKind::Virtual, true) }
}

pub fn listing() -> Listing {
    let blocker = Blocker {
        reason: "Developer Mode is off".into(),
        remedy: "Turn it on in Settings > Privacy & Security, and restart the phone.".into(),
    };
    let devices = vec![
        device("Work iPhone", DeviceKind::Phone, true),
        DeviceInfo { blocker: Some(blocker), ..device("Old iPhone", DeviceKind::Phone, true) },
        device("iPhone Air", DeviceKind::Simulator, false),
        device("iPhone 17 Pro", DeviceKind::Simulator, true),
        virtual_phone(),
    ];
    Listing { devices, problems: Vec::new() }
}

/// The end of the job that opens the virtual iPhone.
pub fn opened() -> [Message; 3] {
    let status = Status { device: virtual_phone(), halted: None, audit_entries: 0, audit_file: None };
    let (text, json) = (format!("opened\n{SETTINGS}"), json!({"device": status.device, "screen": SETTINGS}));
    [
        Message::Replied(Reply { text, json, ..Reply::default() }),
        Message::Status(Some(status)),
        Message::Ended(true),
    ]
}

pub fn replied(summary: &str, screen: &str) -> Message {
    Message::Replied(Reply {
        text: format!("{summary}\n{screen}"),
        json: json!({"screen": screen}),
        ..Reply::default()
    })
}

pub fn turn(turn: u32, reasoning: &str) -> [Event; 2] {
    [Event::TurnStarted { turn, model: MODEL.into() }, Event::Reasoning(safe(reasoning))]
}

pub fn planned(steps: &[&str]) -> [Event; 2] {
    [Event::TurnEnded { usage: None }, Event::Planned(steps.iter().map(|step| safe(step)).collect())]
}

pub fn step(summary: &str, result: Result<Effect, Code>) -> Message {
    let played = Played { result, raised_alert: false, addressed_alert: false };
    Message::Agent(Event::Step(StepRecord { summary: safe(summary), is_action: true, played, tier: None }))
}

pub fn spent(turns: u32, actions: u32) -> Counters {
    let usage = Usage { input: u64::from(turns) * 1_180, output: u64::from(turns) * 94, ..Usage::default() };
    Counters { turns, actions, usage, cost_usd: Some(f64::from(turns) * 0.004_95), ..Counters::default() }
}

pub fn finished(verdict: Verdict, evidence: &str, counters: Counters) -> [Message; 2] {
    let is_verified = verdict == Verdict::Verified;
    let standing = if is_verified { Standing::Holds } else { Standing::Fails };
    let report = Report {
        goal: safe("Turn on bold text"),
        device: virtual_phone().to_string(),
        model: MODEL.into(),
        verdict,
        ending: Ending::Claimed,
        detail: None,
        claim: Some(Claim { success: true, summary: safe("Bold Text is on."), answer: None }),
        answer: None,
        findings: vec![Finding { source: Source::Check, standing, is_proof: true, evidence: safe(evidence) }],
        steps: Vec::new(),
        counters,
    };
    [Message::Agent(Event::Finished(report.into())), Message::Ended(is_verified)]
}
