//! Whole runs through the host.

use std::sync::Arc;
use std::time::Duration;

use ios_agent::model::{Reply, Request};
use ios_agent::{Agent, Control, Ending, Price, Scripted, Setup, Usage};
use ios_mcp::virtual_phone::{VirtualPhone, apps};
use ios_mcp::{By, Call, Config, Devices, Toolbox, open_virtual};
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::Size;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{assert_shows, control, key, keys, shown};
use crate::app::host::{Framing, Host};
use crate::app::{App, Launch, Message, Mode, Protocol};

const GOAL: &str = "turn on bold text";
/// Longer than any gap between the messages of one job.
const QUIET: Duration = Duration::from_secs(5);
/// Makes room for the picture.
const WIDEN: Message = Message::Terminal(Event::Resize(140, 40));

struct Bench {
    phone: VirtualPhone,
    toolbox: Toolbox,
    folder: TempDir,
}

impl Bench {
    async fn on(app: &str) -> Self {
        let (phone, folder) = (VirtualPhone::new(Default::default()), TempDir::new().unwrap());
        phone.open(app);
        let session = open_virtual(&phone, Default::default()).await.unwrap();
        let config = Config {
            state_dir: folder.path().into(),
            artifacts_dir: folder.path().into(),
            ..Config::default()
        };
        Self { phone, toolbox: Toolbox::with_session(Devices::new(&config), session), folder }
    }

    async fn open(&self, mode: Mode, setup: Option<Setup>) -> Watched {
        let app = App::new(&Launch { mode, ..Launch::default() }, Size::new(100, 40));
        let mut watched = Watched { host: Host::new(self.toolbox.clone(), setup), app };

        watched.finish([Message::Model(Ok("scripted".into()))]).await;
        watched
    }
}

struct Watched {
    app: App,
    host: Host,
}

impl Watched {
    fn send(&mut self, messages: impl IntoIterator<Item = Message>) {
        for message in messages {
            self.app.update(message).into_iter().for_each(|effect| self.host.perform(effect));
            let room = self.app.picture_size();
            self.host.frame((room.width > 0).then_some(Framing {
                protocol: Protocol::Blocks,
                room,
                cell: None,
            }));
        }
    }

    /// Sends messages, and follows what comes of them until nothing more does.
    async fn finish(&mut self, messages: impl IntoIterator<Item = Message>) {
        self.send(messages);
        while let Ok(message) = tokio::time::timeout(QUIET, self.host.next()).await {
            self.send([message]);
        }
    }
}

fn act(arguments: Value) -> Reply {
    Reply {
        usage: Some(Usage { input: 900, output: 40, ..Usage::default() }),
        ..Reply::call("act", arguments)
    }
}

/// Two turns that turn on Bold Text, each charged for the length of all that it was sent.
fn bold_text() -> Setup {
    let done = json!({"success": true, "summary": "On.", "checks": [{"target": "Bold Text", "value": "on"}]});
    let mut turns = [
        json!({"steps": ["tap Accessibility", "tap 'Display & Text Size'"]}),
        json!({"steps": ["set 'Bold Text' on"], "done": done}),
    ]
    .into_iter()
    .cycle();
    let reply = move |request: Request<'_>| {
        let usage = Some(Usage { input: format!("{:?}", request.messages).len() as u64, ..Usage::default() });
        Ok(Reply { usage, ..act(turns.next().unwrap()) })
    };
    let judgement = Reply { usage: Some(Usage::default()), ..Reply::met() };
    Setup::new(Arc::new(Scripted::from_fn(reply).with_judge(judgement).priced(Price::flat(3.0, 15.0))))
}

#[tokio::test(start_paused = true)]
async fn watching_a_run_changes_no_counter() {
    let unwatched = Bench::on(apps::SETTINGS).await;
    unwatched.toolbox.run("open_session", json!({}), &Call::default()).await;
    tokio::time::sleep(QUIET).await;
    unwatched.toolbox.run("observe", json!({}), &Call::default()).await;
    tokio::time::sleep(QUIET).await;
    let report =
        Agent::new(unwatched.toolbox.current().unwrap(), bold_text()).run(GOAL, &Control::default()).await;

    let watched = Bench::on(apps::SETTINGS).await;
    let mut app = watched.open(Mode::Agent, Some(bold_text())).await;
    app.finish([WIDEN]).await;
    app.finish(keys(GOAL).chain([key(KeyCode::Enter), control('r'), control('s')])).await;
    assert!(report.is_verified() && app.host.pictures().borrow().is_some());
    ["✓ tapped", "\"Display & Text Size\"", "1 changed"]
        .iter()
        .for_each(|text| assert_shows(&mut app.app, text));
    assert_eq!(app.app.report, Some(report));

    let steps = |bench: &Bench| {
        let trail = bench.toolbox.current().unwrap().trail();
        Vec::from_iter(trail.into_iter().map(|entry| (entry.what, entry.phases)))
    };
    assert_eq!(steps(&watched), steps(&unwatched), "each step's requests and times");
    // The pictures themselves are all that the device is asked for besides.
    let mut requests = watched.phone.request_counts();
    assert!(requests.remove("GET /screenshot") > Some(1), "{requests:?}");
    assert_eq!(requests, unwatched.phone.request_counts());
}

#[tokio::test(start_paused = true)]
async fn a_follow_up_has_the_first_goal_until_it_is_forgotten() {
    let knows = |request: Request<'_>| {
        let summary = format!("knows {}", format!("{:?}", request.messages).contains("first goal"));
        Ok(act(json!({"done": {"success": false, "summary": summary}})))
    };
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Agent, Some(Setup::new(Arc::new(Scripted::from_fn(knows))))).await;
    for (typed, summary) in
        [("first goal\n", "knows true"), ("second\n", "knows true"), ("/new\nthird\n", "knows false")]
    {
        app.finish(keys(typed)).await;
        assert_eq!(&*app.app.report.clone().unwrap().claim.unwrap().summary, summary);
    }
    assert_shows(&mut app.app, "3 turns  0 actions  2.8k tok  $?");
}

#[tokio::test(start_paused = true)]
async fn escape_stops_after_the_step_with_a_report() {
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Agent, Some(bold_text())).await;
    app.send(keys(GOAL).chain(keys("\n")));
    while !shown(&mut app.app).contains("○ tap") {
        let message = app.host.next().await;
        app.send([message]);
    }
    app.finish([key(KeyCode::Esc)]).await;
    let report = app.app.report.unwrap();
    assert_eq!((report.ending, report.steps.len()), (Ending::Stopped, 1));
}

#[tokio::test(start_paused = true)]
async fn a_message_is_sent_only_after_a_yes() {
    let bench = Bench::on(apps::MESSAGES).await;
    let mut app = bench.open(Mode::Manual, None).await;
    app.finish(keys("tap Maya Patel\ntype iMessage Hello\n")).await;
    for (answer, sent) in [("\n", None), ("y", Some("Hello"))] {
        app.finish(keys("tap Send\n")).await;
        ["tap Send", "App     Messages", "Maya Patel / Hello"]
            .iter()
            .for_each(|text| assert_shows(&mut app.app, text));
        app.finish([Message::Tick(Duration::from_secs(1))].into_iter().chain(keys(answer))).await;
        assert_eq!(
            bench.phone.value(apps::MESSAGES, "sent.Maya Patel").filter(|text| !text.is_empty()).as_deref(),
            sent
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_halt_here_is_a_person_s() {
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Manual, None).await;
    app.finish(keys("halt\ntap General\n")).await;
    assert_shows(&mut app.app, "session_halted");
    assert!(bench.toolbox.current().unwrap().resume(By::Caller).is_err());
    app.finish(keys("resume\ntap General\n")).await;
    assert_eq!(bench.phone.page_title().as_deref(), Some("General"));
}

#[tokio::test(start_paused = true)]
async fn a_blocked_app_has_neither_digest_nor_picture() {
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Manual, None).await;
    app.finish([WIDEN]).await;
    assert!(app.app.digest.is_some() && app.host.pictures().borrow().is_some());
    assert!(bench.phone.open(apps::WALLET));
    app.finish([control('r')]).await;
    assert!(app.app.digest.is_none() && app.host.pictures().borrow().is_none());
    assert_shows(&mut app.app, "app_not_allowed");
}

#[tokio::test(start_paused = true)]
async fn the_flow_and_the_audit_trail_are_saved_and_nothing_is_overwritten_unasked() {
    let bench = Bench::on(apps::SETTINGS).await;
    let (mut app, flow) = (bench.open(Mode::Manual, None).await, bench.folder.path().join("my flow.yaml"));
    std::fs::write(&flow, "appId: mine\n---\n- back").unwrap();
    app.finish(keys("tap General\n")).await;
    app.finish(keys(&format!("/save {}\n", flow.display()))).await;
    assert_eq!(std::fs::read_to_string(&flow).unwrap(), "appId: mine\n---\n- back");
    app.finish(keys(&format!("/save {} --overwrite\n", flow.display())).chain([control('s')])).await;
    assert!(std::fs::read_to_string(&flow).unwrap().contains("tapOn"));

    let mut files = bench.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let audit = files.find(|file| file.extension().is_some_and(|extension| extension == "jsonl")).unwrap();
    assert!(std::fs::read_to_string(audit).unwrap().contains("General"));
}

#[tokio::test(start_paused = true)]
async fn each_step_of_a_route_has_its_own_mark_and_quit_waits_its_turn() {
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Manual, None).await;
    app.finish(keys("steps 'tap General' 'tap Nothing' 'tap About'\n")).await;
    ["✓ 1. tapped", "\"General\"", "✗ 2. ", "step 3 did not run"]
        .iter()
        .for_each(|text| assert_shows(&mut app.app, text));
    app.finish(keys("tap About\nquit\n")).await;
    assert!(app.app.is_over && bench.toolbox.current().is_none());
    assert_eq!(bench.phone.page_title().as_deref(), Some("About"));
}

#[tokio::test(start_paused = true)]
async fn a_picture_that_is_wanted_late_is_not_taken_on_the_word_of_an_old_read() {
    let bench = Bench::on(apps::SETTINGS).await;
    let mut app = bench.open(Mode::Manual, None).await;
    assert!(bench.phone.open(apps::WALLET));
    app.finish([WIDEN]).await;
    assert!(!bench.phone.request_counts().contains_key("GET /screenshot"));
    assert_shows(&mut app.app, "No picture");
}
