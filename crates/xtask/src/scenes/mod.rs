//! Each state of the terminal app, reached through the messages that would lead to it.

mod script;

use std::time::Duration;

use ios_agent::{Event, SetupError, Verdict};
use ios_mcp::cli::DeviceArgs;
use ios_mcp::session::Effect;
use ios_mcp::virtual_phone::apps;
use ios_mcp::{ApprovalRequest, Code};
use ios_tui::app::{Launch, Message, Mode, Options, Protocol};
use ratatui::crossterm::event::KeyCode;

use self::script::{
    MODEL, SETTINGS, TEXT_SIZE, THREAD, finished, listing, opened, planned, replied, spent, step, turn,
};
use crate::paint::LIGHT;
use crate::stage::{Stage, safe};

type Scene = fn() -> Stage;

pub const ALL: [(&str, Scene); 17] = [
    ("empty", || ready(&Launch::default())),
    ("starting", starting),
    ("streaming", || streaming(&Launch::default())),
    ("approval", approval),
    ("picker", picker),
    ("menu", || verified(&Launch::default()).type_in("/")),
    ("error", error),
    ("no-key", no_key),
    ("finished", || verified(&Launch::default())),
    ("manual", manual),
    ("narrow", || streaming(&Launch::default()).resized(80, 24)),
    ("narrow-approval", || approval().resized(80, 24)),
    ("inline", inline),
    ("light", light),
    ("blocks", blocks),
    ("no-color", no_color),
    ("scripts", scripts),
];

fn launched(launch: &Launch) -> Stage {
    Stage::new(launch, 132, 36).hear([Message::Model(Ok(MODEL.into()))])
}

fn ready(launch: &Launch) -> Stage {
    launched(launch).hear(opened()).see(SETTINGS).showing(apps::SETTINGS, "Settings", &[])
}

fn starting() -> Stage {
    let device = DeviceArgs { device: Some("iPhone 17 Pro".into()), ..DeviceArgs::default() };
    let progress =
        ["booting the simulator", "starting WebDriverAgent"].map(|line| Message::Progress(line.into()));
    launched(&Launch { device, ..Launch::default() }).hear(progress).wait(12).type_in("Turn on bold text\n")
}

/// Two steps into a route of three.
fn on_the_way(launch: &Launch) -> Stage {
    let reasoning =
        "Settings is open. Bold Text is under Accessibility, in Display & Text Size, so one route will do.";
    ready(launch)
        .type_in("Turn on bold text\n")
        .agent(turn(1, reasoning))
        .agent(planned(&["tap e18", "tap \"Display & Text Size\"", "set \"Bold Text\" to on"]))
        .hear([
            Message::Acted,
            step("tapped button \"Accessibility\"; now on \"Accessibility\"", Ok(Effect::NewScreen)),
        ])
        .hear([
            Message::Acted,
            step(
                "tapped button \"Display & Text Size\"; now on \"Display & Text Size\"",
                Ok(Effect::NewScreen),
            ),
        ])
        .agent([Event::Counters(spent(1, 2))])
        .see(TEXT_SIZE)
        .wait(3)
}

fn switched_on(launch: &Launch) -> Stage {
    on_the_way(launch)
        .hear([Message::Acted, step("set switch \"Bold Text\" to on", Ok(Effect::Changed))])
        .agent([Event::Counters(spent(1, 3))])
        .see(&TEXT_SIZE.replace("Bold Text =off", "Bold Text =on"))
        .showing(apps::SETTINGS, "Display & Text Size", &[("bold_text", "1")])
}

fn verified(launch: &Launch) -> Stage {
    switched_on(launch).hear(finished(Verdict::Verified, "saw e40 switch Bold Text =on", spent(1, 3)))
}

fn streaming(launch: &Launch) -> Stage {
    verified(launch)
        .type_in("Now make the buttons easier to see\n")
        .agent(turn(
            1,
            "Button Shapes underlines whatever can be tapped, and it is on this page. Increase Contrast may",
        ))
        .wait(2)
        .type_in("Leave the contrast alone\n")
}

fn approval() -> Stage {
    let request = ApprovalRequest {
        key: String::new(),
        action: safe("tap Send"),
        app: safe("Messages"),
        reason: safe("Going by its label, this may reach another person"),
        context: safe("Maya Patel / Running ten minutes late"),
        question: safe(""),
        trustable_app: None,
    };
    let route = ["launch Messages", "tap \"Maya Patel\"", "type 24 characters", "tap \"Send\""];
    ready(&Launch::default())
        .type_in("Tell Maya that I am running ten minutes late\n")
        .agent(turn(1, "I will open her thread in Messages, write the text and send it."))
        .agent(planned(&route))
        .hear([Message::Acted, step("launched \"Messages\"", Ok(Effect::NewScreen))])
        .hear([
            Message::Acted,
            step("tapped cell \"Maya Patel\"; now on \"Maya Patel\"", Ok(Effect::NewScreen)),
        ])
        .hear([Message::Acted, step("typed in field \"iMessage\"", Ok(Effect::Changed))])
        .agent([Event::Counters(spent(1, 3))])
        .see(THREAD)
        .see(&THREAD.replace("[empty]", "=Running ten minutes late").replace(" [disabled]", ""))
        .showing(apps::MESSAGES, "Maya Patel", &[("draft.Maya Patel", "Running ten minutes late")])
        .hear([Message::Asked(request)])
        .wait(1)
}

fn picker() -> Stage {
    let stage = ready(&Launch::default()).type_in("/device\n");
    stage.hear([Message::Listed(listing()), Message::Ended(true)]).press([KeyCode::Up])
}

fn error() -> Stage {
    let retry = Event::Retrying { cause: safe("the provider is overloaded"), wait: Duration::from_secs(2) };
    on_the_way(&Launch::default())
        .hear([step("value_mismatch: e40 \"Bold Text\" is still off", Err(Code::ValueMismatch))])
        .agent([retry])
        .agent(turn(2, "It may only be slow to show."))
        .hear(finished(Verdict::Contradicted, "e40 switch Bold Text =off", spent(2, 3)))
        .showing(apps::SETTINGS, "Display & Text Size", &[])
}

fn no_key() -> Stage {
    let problem = SetupError::MissingKey { provider: "anthropic", variable: "ANTHROPIC_API_KEY" };
    Stage::new(&Launch::default(), 80, 24).hear([Message::Model(Err(problem.to_string()))])
}

fn manual() -> Stage {
    let done = |subject, summary| [subject, replied(summary, TEXT_SIZE), Message::Ended(true)];
    ready(&Launch { mode: Mode::Manual, ..Launch::default() })
        .type_in("tap Accessibility\n")
        .hear(done(Message::Acted, "tapped button \"Accessibility\"; now on \"Accessibility\""))
        .type_in("tap e33\n")
        .hear(done(Message::Acted, "tapped button \"Display & Text Size\"; now on \"Display & Text Size\""))
        .see(TEXT_SIZE)
        .showing(apps::SETTINGS, "Display & Text Size", &[])
        .type_in("set b")
        .press([KeyCode::Down])
}

fn inline() -> Stage {
    streaming(&Launch { options: Options { inline: true, ..Options::default() }, ..Launch::default() })
        .resized(90, 36)
}

fn light() -> Stage {
    let mut stage = approval();
    stage.theme = LIGHT;
    stage
}

fn blocks() -> Stage {
    let mut stage = on_the_way(&Launch::default()).showing(apps::SETTINGS, "Display & Text Size", &[]);
    stage.protocol = Protocol::Blocks;
    stage
}

fn no_color() -> Stage {
    let options = Options { picture: Some(Protocol::Off), ..Options::default() };
    verified(&Launch { options, is_colourless: true, ..Launch::default() }).resized(100, 28)
}

/// Wide and right-to-left text, and a label that tries to command the terminal.
fn scripts() -> Stage {
    let screen = "設定 (com.apple.Preferences)\ne1 switch 文字を太くする =off\ne2 button נגישות\ne3 button \x1b[2J\x1b[31mRed";
    ready(&Launch::default())
        .resized(80, 24)
        .type_in("הפעל טקסט מודגש\n")
        .see(screen)
        .type_in("文字を太くして")
}
