//! Keys, the mouse and events, with no device.

use std::time::Duration;

use ios_agent::Event as AgentEvent;
use ios_mcp::Answer;
use ios_mcp::device::{Blocker, DeviceInfo, DeviceKind, Listing, Route};
use ios_mcp::session::Status;
use ios_mcp::{ApprovalRequest, Code, Failure, SafeText};
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Size;

use super::{assert_shows, control, emulator, key, keys, shown};
use crate::app::{App, Canvas, Control, Effect, Job, Launch, Message, Mode, Options, Sight};

const PAUSE: Message = Message::Tick(Duration::from_secs(1));

fn send(app: &mut App, messages: impl IntoIterator<Item = Message>) -> Vec<Effect> {
    messages.into_iter().flat_map(|message| app.update(message)).collect()
}

fn safe(text: &str) -> SafeText {
    Failure::new(Code::Internal, text, "").message
}

fn device(name: &str, kind: DeviceKind) -> DeviceInfo {
    let (id, os_version) = (name.into(), String::new());
    DeviceInfo { id, name: name.into(), kind, os_version, route: Route::Usb, booted: true, blocker: None }
}

fn ready(mode: Mode, options: Options) -> App {
    let mut app = App::new(&Launch { mode, options, ..Launch::default() }, Size::new(80, 24));
    let device = device("Simulator", DeviceKind::Simulator);
    let status = Status { device, halted: None, audit_entries: 0, audit_file: None };
    send(&mut app, [Message::Model(Ok("model".into())), Message::Status(Some(status)), Message::Ended(true)]);
    app
}

fn running(options: Options) -> App {
    let mut app = ready(Mode::Agent, options);
    assert_eq!(send(&mut app, keys("a goal\n")), [Effect::Start(Job::Goal("a goal".into()))]);
    app
}

fn asking() -> App {
    asking_in(None)
}

fn asking_in(trustable_app: Option<String>) -> App {
    let mut app = running(Options::default());
    let [action, app_name, reason, context, question] = ["tap Send", "Messages", "why", "", ""].map(safe);
    app.update(Message::Asked(ApprovalRequest {
        key: "k".into(),
        action,
        app: app_name,
        reason,
        context,
        question,
        trustable_app,
    }));
    app
}

fn answer(granted: bool) -> [Effect; 1] {
    [Effect::Answer { key: "k".into(), answer: if granted { Answer::Yes } else { Answer::No } }]
}

fn paste(text: &str) -> Message {
    Message::Terminal(Event::Paste(text.into()))
}

fn said(text: &str) -> Message {
    Message::Agent(AgentEvent::Text(safe(text)))
}

fn screen(digest: &str, labels: &[&str]) -> Message {
    let control = |(index, label): (usize, &&str)| Control {
        reference: format!("e{}", index + 1),
        role: "button",
        label: (*label).into(),
    };
    Message::Screen(Some(Sight {
        digest: digest.into(),
        controls: labels.iter().enumerate().map(control).collect(),
    }))
}

#[test]
fn an_approval_is_no_unless_yes_is_chosen() {
    let after_a_pause = |keys: Vec<Message>| send(&mut asking(), [PAUSE].into_iter().chain(keys));
    assert_eq!(after_a_pause(vec![key(KeyCode::Enter)]), answer(false));
    assert_eq!(after_a_pause(vec![key(KeyCode::Down), key(KeyCode::Esc)]), answer(false));
    assert_eq!(after_a_pause(vec![key(KeyCode::Down), key(KeyCode::Enter)]), answer(true));
    assert_eq!(after_a_pause(keys("y").collect()), answer(true));
    assert_eq!(after_a_pause(vec![paste("y\n"), control('y')]), []);
    assert_eq!(after_a_pause(keys("say yes\n").collect()), []);
}

#[test]
fn always_is_offered_only_where_an_app_can_be_trusted() {
    let third = || [PAUSE, key(KeyCode::Down), key(KeyCode::Down), key(KeyCode::Enter)];
    let always = [Effect::Answer { key: "k".into(), answer: Answer::Always }];
    assert_eq!(send(&mut asking_in(Some("com.example".into())), third()), always);
    assert_eq!(send(&mut asking(), third()), answer(false));
}

#[test]
fn typing_that_runs_into_an_approval_stays_in_the_draft() {
    let mut app = asking();
    let typing = keys("yes, why\n").flat_map(|key| [Message::Tick(Duration::from_millis(300)), key]);
    assert_eq!(send(&mut app, typing), []);
    assert_eq!(app.editor.text(), "yes, why");
}

#[test]
fn the_picker_never_starts_on_a_phone_or_opens_what_is_blocked() {
    let blocker = Some(Blocker { reason: "it is locked".into(), remedy: "Unlock it.".into() });
    let devices =
        vec![device("Mine", DeviceKind::Phone), DeviceInfo { blocker, ..device("Old", DeviceKind::Phone) }];
    let mut app = ready(Mode::Agent, Options::default());
    assert_eq!(app.update(control('o')), [Effect::Start(Job::List)]);
    send(&mut app, [Message::Listed(Listing { devices, problems: Vec::new() }), Message::Ended(true)]);
    assert_eq!(send(&mut app, [key(KeyCode::Enter), key(KeyCode::Up), key(KeyCode::Enter)]), []);
    assert_shows(&mut app, "It is locked. Unlock it.");
    let open = Job::Tool("open_session", serde_json::json!({"device": "Mine"}));
    assert_eq!(send(&mut app, [key(KeyCode::Up), key(KeyCode::Enter)]), [Effect::Start(open)]);
}

#[test]
fn with_no_key_no_device_opens_until_manual_mode_is_chosen() {
    let mut app = App::new(&Launch::default(), Size::new(80, 24));
    assert_eq!(app.update(Message::Model(Err("set ANTHROPIC_API_KEY".into()))), []);
    assert_shows(&mut app, "ANTHROPIC_API_KEY");
    assert!(matches!(app.update(key(KeyCode::Enter))[..], [Effect::Start(Job::Tool("open_session", _))]));
    assert_eq!(app.mode, Mode::Manual);
}

#[test]
fn during_a_run_typing_steers_and_escape_stops_and_then_aborts() {
    let mut app = running(Options::default());
    assert_eq!(send(&mut app, keys("not that\n")), [Effect::Steer("not that".into())]);
    assert_eq!(app.update(control('r')), [], "a read would add to the run");
    assert_eq!(send(&mut app, [key(KeyCode::Esc), key(KeyCode::Esc)]), [Effect::Stop, Effect::Abort]);
    assert_eq!(send(&mut app, [Message::Unread(vec!["not that".into()]), Message::Ended(false)]), []);
    assert_eq!(app.editor.text(), "not that");
    assert!(!app.is_animated());
}

#[test]
fn pasted_verbs_wait_for_enter_and_stop_at_a_failure() {
    let mut app = ready(Mode::Manual, Options::default());
    assert_eq!(app.update(paste("tap A\r\n\r\ntap B\rtap C")), []);
    let tap = |target| [Effect::Start(Job::Tool("tap", serde_json::json!({"target": target})))];
    assert_eq!(app.update(key(KeyCode::Enter)), tap("A"));
    assert_eq!(app.update(Message::Ended(true)), tap("B"));
    assert_eq!(app.update(Message::Ended(false)), []);
    assert_shows(&mut app, "Not run: tap C");
}

#[test]
fn history_comes_back_and_keeps_the_draft() {
    let mut app = ready(Mode::Agent, Options::default());
    send(&mut app, keys("/help\n/audit\ndraft 👩‍👩‍👧").chain([key(KeyCode::Backspace)]));
    let mut after = |code| {
        app.update(key(code));
        app.editor.text().to_owned()
    };
    let texts = [KeyCode::Up, KeyCode::Up, KeyCode::Up, KeyCode::Down, KeyCode::Down].map(&mut after);
    assert_eq!(texts, ["/audit", "/help", "/help", "/audit", "draft "]);
}

#[test]
fn the_line_takes_a_shells_keys_and_a_paste_at_the_cursor() {
    let alt = |code| Message::Terminal(Event::Key(KeyEvent::new(code, KeyModifiers::ALT)));
    for (edits, edited) in [
        (vec![control('w')], "open é設 "),
        (vec![control('a'), control('d'), alt(KeyCode::Char('f')), control('k')], "pen "),
        (vec![alt(KeyCode::Left), control('u')], "now"),
        (vec![alt(KeyCode::Char('b')), paste("a\r\n\u{1b}b"), control('j')], "open é設 a\nb\nnow"),
        (vec![key(KeyCode::Char('\u{202e}'))], "open é設 now"),
    ] {
        let mut app = ready(Mode::Agent, Options::default());
        send(&mut app, keys("open é設 now").chain(edits));
        assert_eq!(app.editor.text(), edited);
    }
}

#[test]
fn tab_completes_verbs_options_labels_and_refs() {
    let cases = [
        ("ta", "tap "),
        ("tap bold t", "tap \"Bold Text\" "),
        ("set \"bo", "set \"Bold Text\" "),
        ("tap text", "tap \"Bold Text\" "),
        ("tap e3", "tap e3 "),
        ("tap Del", "tap e2 "),
        ("tap force", "tap e4 "),
        ("scroll d", "scroll down "),
        ("tap Wi-Fi --do", "tap Wi-Fi --double "),
        ("/dev", "/device "),
    ];
    for (typed, completed) in cases {
        let mut app = ready(Mode::Manual, Options::default());
        app.update(screen("Page", &["Bold Text", "Delete", "Delete", "--force"]));
        send(&mut app, keys(typed).chain(keys("\t")));
        assert_eq!(app.editor.text(), completed);
    }
}

#[test]
fn changes_are_marked_until_the_page_changes() {
    let mut app = ready(Mode::Agent, Options::default());
    let after = "Page\ne1 switch A =on\ne3 button C";
    send(
        &mut app,
        [screen("Page\ne1 switch A =off\ne2 button B", &[]), screen(after, &[]), screen(after, &[])],
    );
    ["~ e1 switch A =on", "+ e3 button C", "1 new · 1 changed · 1 gone"]
        .iter()
        .for_each(|text| assert_shows(&mut app, text));
    app.update(screen("Other\ne4 button D", &[]));
    assert_shows(&mut app, "│ e4 button D");
}

#[test]
fn the_view_holds_still_while_scrolled_and_a_drag_copies_unwrapped_text() {
    let mut app = running(Options::default());
    let long = "word ".repeat(15) + "end";
    send(&mut app, (0..10_000).map(|line| said(&format!("line {line}\n"))).chain([said(&long)]));
    let row = shown(&mut app).lines().position(|row| row.contains("word")).unwrap() as u16;
    let mouse = |kind, column, row| {
        Message::Terminal(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    };
    let drag = [
        mouse(MouseEventKind::Down(MouseButton::Left), 8, row - 1),
        mouse(MouseEventKind::Drag(MouseButton::Left), 79, row + 1),
        mouse(MouseEventKind::Up(MouseButton::Left), 79, row + 1),
    ];
    assert_eq!(send(&mut app, drag), [Effect::Copy(format!("9999\n{long}"))]);

    send(&mut app, [key(KeyCode::PageUp), key(KeyCode::PageUp)]);
    let top = |app: &mut App| shown(app).split_whitespace().nth(1).map(str::to_owned);
    let before = top(&mut app);
    send(&mut app, [said("\nmore\nand more"), Message::Terminal(Event::Resize(120, 24))]);
    assert_eq!(top(&mut app), before);
    assert!(!shown(&mut app).contains("and more"));
}

#[test]
fn no_stream_shows_a_reply_once_it_is_whole() {
    let mut app = running(Options { no_stream: true, ..Options::default() });
    send(&mut app, [said("first "), said("half")]);
    assert!(!shown(&mut app).contains("first"));
    app.update(Message::Agent(AgentEvent::TurnEnded { usage: None }));
    assert_shows(&mut app, "first half");
}

#[test]
fn no_text_from_outside_reaches_the_terminal_as_a_command() {
    let evil = "\x1b]52;c;AAAA\x07\u{9b}2J\u{202e}\r\x08x";
    for inline in [false, true] {
        let mut app = ready(Mode::Manual, Options { inline, ..Options::default() });
        let status = Status {
            device: device(evil, DeviceKind::Phone),
            halted: None,
            audit_entries: 0,
            audit_file: None,
        };
        let listing = Listing { devices: vec![status.device.clone()], problems: Vec::new() };
        let messages = [
            Message::Status(Some(status)),
            screen(&format!("{evil}\ne1 button {evil}"), &[evil]),
            Message::Told(Err(evil.into())),
            paste("tap "),
            paste(evil),
            key(KeyCode::Enter),
            Message::Progress(evil.into()),
            Message::Listed(listing),
        ];
        for message in messages {
            let mut output = Vec::new();
            app.update(message);
            Canvas::new(inline).draw(&mut app, None, &mut output).unwrap();
            let output = String::from_utf8(output).unwrap();
            assert!(
                !output.contains("\x1b]") && !output.contains(['\x07', '\x08', '\u{9b}', '\u{202e}']),
                "{output:?}"
            );
        }
    }
}

#[test]
fn inline_each_line_is_left_in_the_scrollback_once() {
    let mut app = running(Options { inline: true, ..Options::default() });
    let (mut canvas, mut terminal) = (Canvas::new(true), emulator(80, 200));
    let pieces = (0..40).flat_map(|line| [said(&format!("設定 {line}")), said(" ends\n")]);
    for message in pieces.chain([control('d'), Message::Ended(false), Message::Ended(true)]) {
        app.update(message);
        canvas.draw(&mut app, None, &mut terminal).unwrap();
    }
    let text = terminal.screen().contents();
    assert!((0..40).all(|line| text.matches(&format!("設定 {line} ends")).count() == 1), "{text}");
    assert!(text.trim_end().ends_with("設定 39 ends"), "{text}");
}
