use std::time::Duration;

use ios_mcp::flow::{Recorder, Recording};
use ios_mcp::screen::Screen;
use ios_mcp::session::Stated;
use ios_mcp::tools::parse_step;
use ios_mcp::virtual_phone::ui::{Effect, Row};
use ios_mcp::virtual_phone::{Costs, Fault, Options, Timing, apps};
use ios_mcp::{Action, Call};
use tokio::time::Instant;

use super::{APP, Bench};
use crate::assert_has;

/// An app, steps as a shell would give them, and what the app holds afterwards.
struct Route(&'static str, &'static str, &'static [(&'static str, &'static str)]);

const BOLD_TEXT: Route = Route(
    apps::SETTINGS,
    "tap General; tap About; tap General; tap Settings; tap Nothing; tap Accessibility; tap 'Display & Text Size'; set 'Bold Text' on",
    &[("bold_text", "1")],
);
const ROUTES: [Route; 9] = [
    BOLD_TEXT,
    // The switch has the name of its page, and no id.
    Route(
        apps::SETTINGS,
        "tap Wi-Fi; set Wi-Fi off; set Wi-Fi off; expect Wi-Fi --value off",
        &[("wifi", "0")],
    ),
    // The first target needed no scroll, so a replay makes none until the second.
    Route(
        apps::CONTACTS,
        "scroll down; tap 'Maya Abbott'; tap Contacts; tap 'Dev Baker'; tap 'Add to Favorites'",
        &[("favorite", "Dev Baker")],
    ),
    // The first tap scrolls a little, and the recorded `scrollUntilVisible` a screenful.
    Route(
        apps::SETTINGS,
        "type bold --target Search; tap 'Clear text'; tap 'Display & Brightness'; set Brightness 100%; tap Settings; tap General",
        &[("brightness", "100")],
    ),
    Route(
        apps::SETTINGS,
        "tap General; tap 'Date & Time'; set 'Set Automatically' off; set '9 o’clock' 7",
        &[("hour", "7 o’clock")],
    ),
    Route(
        apps::SETTINGS,
        "scroll down; tap Developer; tap Settings; scroll up; tap 'Display & Brightness'; set Brightness 100%; expect Brightness --value 100%",
        &[("brightness", "100")],
    ),
    Route(
        apps::CONTACTS,
        "scroll down; scroll down --until 'Iris Baker'; tap 'Iris Baker'; tap 'Add to Favorites'",
        &[("favorite", "Iris Baker")],
    ),
    Route(
        apps::SHOP,
        "type ada@example.com --target Email; type_secret shop --target Password --submit; tap 'Green Tea'; set Small Large; set Quantity 3; tap 'Add to Cart'; expect '3 × Green'; expect empty --absent",
        &[("cart", "3 × Green Tea"), ("size", "Large")],
    ),
    Route(
        apps::SHOP,
        "tap 'Browse as Guest'; tap 'Find a Store'; handle_alert dismiss; expect 'Turn on location'",
        &[("permission.location", "denied")],
    ),
];

async fn record(bench: &Bench, steps: &str) -> Recording {
    let recorder = Recorder::attach(&bench.session);
    for step in steps.split("; ") {
        let result = bench.session.step(parse_step(step.into()).unwrap(), &bench.options.call).await;
        assert!(result.is_ok() || step == "tap Nothing", "{step}: {}", result.unwrap_err());
    }
    recorder.recording(None).unwrap()
}

async fn bench(options: Options) -> Bench {
    let bench = Bench::on(options).await;
    bench.session.conceal("shop", "correct-horse".into()).await;
    bench
}

impl Route {
    async fn recorded(&self) -> String {
        record(&bench(Options::default()).await, &format!("launch_app {}; {}", self.0, self.1)).await.yaml
    }
}

#[tokio::test(start_paused = true)]
async fn a_recording_has_checks_and_neither_failures_nor_dead_ends() {
    let expected = r#"appId: "com.apple.Preferences"
---
- launchApp
- assertVisible: "Settings"
- tapOn:
    id: "com.apple.settings.accessibility"
- assertVisible: "Vision"
- tapOn:
    id: "DISPLAY_AND_TEXT"
- assertVisible: "Bold Text"
- tapOn:
    id: "ENHANCE_TEXT_LEGIBILITY"
    checked: false
    optional: true
- assertVisible:
    id: "ENHANCE_TEXT_LEGIBILITY"
    checked: true
"#;
    assert_eq!(BOLD_TEXT.recorded().await, expected);
}

/// `FLOW_REPLAYS=20` gives the figure in docs/flows.md.
#[tokio::test(start_paused = true)]
async fn recordings_replay_under_random_timing() {
    let replays = std::env::var("FLOW_REPLAYS").map_or(1, |count| count.parse().unwrap());
    for route in ROUTES {
        let yaml = route.recorded().await;
        assert!(!yaml.contains("correct-horse") && !yaml.contains('#'), "{yaml}");
        for seed in 1..=replays {
            let bench = bench(Options { timing: Timing::random(seed), ..Options::default() }).await;
            let report = bench.play(&yaml).await;
            assert!(report.passed(), "seed {seed}: {report}\n{yaml}");
            // An app may answer the last tap late.
            tokio::time::sleep(Duration::from_secs(2)).await;
            for (key, value) in route.2 {
                assert_eq!(bench.phone.value(route.0, key).as_deref(), Some(*value), "seed {seed}: {report}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_broken_app_fails_at_the_line_that_it_breaks() {
    let yaml = BOLD_TEXT.recorded().await;
    for (fault, line) in
        [(Fault::RemoveControl("Accessibility".into()), 5), (Fault::DeadControl("Bold Text".into()), 15)]
    {
        let bench = Bench::new().await;
        bench.phone.inject(fault);
        let report = bench.play(&yaml).await;
        assert_eq!(report.failure().map(|failure| failure.place().line), Some(line), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_tap_that_changes_its_page_is_followed_by_a_check_of_the_change() {
    let bench = Bench::showing([
        Row::segments("size", ["Small", "Large"]),
        Row::button("Show").on_tap([Effect::set("shown", "1")]),
        Row::text("Details").when("shown", "1"),
        Row::button("Remove").on_tap([Effect::set("shown", "")]),
    ])
    .await;
    let yaml = record(&bench, "tap Large; tap Show; tap Remove").await.yaml;
    let checks = r#"- assertVisible:
    text: "Large"
    selected: true
- tapOn: "Show"
- assertVisible: "Details"
- tapOn: "Remove"
- assertNotVisible: "Details"
"#;
    assert!(yaml.ends_with(checks), "{yaml}");
}

#[tokio::test(start_paused = true)]
async fn a_stepper_is_recorded_in_maestros_own_commands() {
    let page =
        || Bench::showing([Row::stepper("Adults", "adults", 1, 9), Row::stepper("Rooms", "rooms", 1, 9)]);
    let recording = record(&page().await, "set Adults 3; set Rooms 4; set Rooms 3").await;
    let (yaml, replay) = (&recording.yaml, page().await);
    assert!(recording.notes.is_empty() && !yaml.contains("setValue"), "{yaml}");
    for _ in 0..2 {
        let report = replay.play(yaml).await;
        assert!(report.passed(), "{report}\n{yaml}");
        assert_eq!([replay.value("adults"), replay.value("rooms")], ["3", "3"], "{yaml}");
    }
    let broken = page().await;
    broken.phone.inject(Fault::DeadControl("Decrement".into()));
    assert!(!broken.play(yaml).await.passed(), "{yaml}");
}

#[tokio::test(start_paused = true)]
async fn a_row_is_not_named_by_its_chevron_nor_a_page_by_what_led_to_it() {
    let steps = "launch_app com.apple.Preferences; tap General; tap About; tap Name; expect Name --value 'Virtual iPhone'";
    let yaml = record(&Bench::new().await, steps).await.yaml;
    assert_has(&yaml, "- tapOn: \"Name\"\n- assertNotVisible:");
    assert_has(&yaml, "- assertVisible:\n    text: \"Virtual iPhone\"\n    childOf: ");
}

#[tokio::test(start_paused = true)]
async fn a_recording_that_begins_on_an_inner_page_does_not_restart_the_app() {
    let bench = Bench::new().await;
    bench.phone.open(apps::TRAILS);
    bench.phone.open_page(apps::TRAILS, "Einstellungen");
    assert_has(record(&bench, "expect Einstellungen").await.yaml, "- launchApp:\n    stopApp: false");
}

#[tokio::test(start_paused = true)]
async fn a_replay_costs_no_more_than_the_steps_did() {
    let costly = || Bench::on(Options { costs: Costs::simulator(), ..Options::default() });
    let requests = |bench: &Bench| bench.phone.request_counts().values().sum::<u64>();
    let (live, replay) = (costly().await, costly().await);
    let started = Instant::now();
    let steps = "launch_app com.apple.Preferences --fresh; tap Accessibility; tap 'Display & Text Size'; set 'Bold Text' on";
    let yaml =
        record(&live, steps).await.yaml.replace("- launchApp", "- launchApp: {permissions: {all: unset}}");
    let spent = started.elapsed();
    let report = replay.play(&yaml).await;
    println!("live {spent:?} {}, replay {:?} {}", requests(&live), report.duration(), requests(&replay));
    assert!(
        report.passed() && report.duration() <= spent && requests(&replay) <= requests(&live),
        "{report}"
    );
}

#[tokio::test(start_paused = true)]
async fn any_label_is_recorded_as_text_and_picks_its_own_element() {
    let labels =
        ["a.c", "abc", "${1 + 1}", "(?=x) \"q\" \\d", "no", "- x: #y", "[", "Twin", "Twin", "日本\u{85}語"];
    let rows = || {
        labels
            .iter()
            .zip(0..)
            .map(|(label, n)| Row::button(*label).on_tap([Effect::set("log", format!("{{log}}{n}"))]))
    };
    let page = || rows().chain([Row::text("Log {log}")]);
    let (live, replay) = (Bench::showing(page()).await, Bench::showing(page()).await);
    replay.phone.set_value(APP, "log", "");
    let (recorder, call) = (Recorder::attach(&live.session), &live.options.call);
    for place in 0..labels.len() {
        let button = |screen: &Screen| {
            screen.visible().filter(|e| e.role.is_control()).nth(place).map(|e| e.reference)
        };
        let button = live.session.inspect(Default::default(), call, button).await.unwrap().unwrap();
        live.session.act(Action::tap(button), call).await.unwrap();
    }
    let yaml = recorder.recording(None).unwrap().yaml;
    let report = replay.play(&yaml).await;
    assert_eq!((replay.value("log").as_str(), report.warnings()), ("0123456789", vec![]), "{report}\n{yaml}");
    assert!(!yaml.contains("point"), "{yaml}");
}

#[tokio::test(start_paused = true)]
async fn private_text_becomes_a_variable_and_gaps_are_told() {
    let bench = Bench::showing([Row::field("PIN", "pin").secure(), Row::field("Card", "card")]).await;
    let recording =
        record(&bench, "type 918273 --target PIN; type 4242424242424242 --target Card; press_button siri")
            .await;
    assert_eq!(recording.variables, ["SECRET_CARD", "SECRET_PIN"]);
    assert!(!recording.yaml.contains("918273") && !recording.yaml.contains("4242"), "{}", recording.yaml);
    assert_has(recording.notes.join("\n"), "not recorded: press siri");
}

#[tokio::test(start_paused = true)]
async fn a_stated_effect_is_asked_about_again_on_replay() {
    let page = || {
        let pay = || [Effect::set("paid", "1")];
        Bench::showing([
            Row::button("Blue").on_tap(pay()),
            Row::field("Box", "box").on_return("Go", pay()),
            Row::switch("Flip", "paid"),
        ])
    };
    for step in ["tap Blue", "type 5 --target Box --submit", "set Flip on", "open_url https://example.com"] {
        let bench = page().await;
        let recorder = Recorder::attach(&bench.session);
        let call = Call { effects: vec![Some(Stated::Pays)], ..bench.options.call.clone() };
        bench.session.step(parse_step(step.into()).unwrap(), &call).await.unwrap();
        let yaml = recorder.recording(None).unwrap().yaml;
        assert_has(&yaml, r#"label: "effect: pays""#);

        let mut unattended = page().await;
        unattended.options.call.approver = None;
        let report = unattended.play(&yaml).await;
        assert!(
            report.failure().is_some_and(|failure| failure.cause.code.is_unapproved()),
            "{report}\n{yaml}"
        );
        assert_eq!(unattended.value("paid"), "0", "{yaml}");
        assert!(page().await.play(&yaml).await.passed(), "{yaml}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_password_given_as_plain_text_is_in_no_recording_or_trail() {
    let bench = Bench::showing([Row::field("Word", "word").secure(), Row::text("was {word}")]).await;
    let steps = "type canary-1 --target Word; expect 'was canary-1'; set Word canary-two; expect 'was canary-two'; \
        open_url https://u:canary@example.com/a; open_url https://example.com/?token=canary";
    let yaml = record(&bench, steps).await.yaml;
    bench.session.act(Action::OpenUrl("app://u:canary#1@h".into()), &bench.options.call).await.unwrap_err();
    let trail = serde_json::to_string(&bench.session.trail()).unwrap();
    assert_has(&trail, "https://example.com/a");
    assert!(!yaml.contains("canary") && !trail.contains("canary"), "{yaml}\n{trail}");
}

#[tokio::test(start_paused = true)]
async fn bidi_marks_are_not_taken_for_secrets() {
    let page = || Bench::showing([Row::button("Chat with \u{2068}Bob\u{2069}"), Row::field("Name", "name")]);
    let steps = "expect 'Chat with Bob'; tap 'Chat with Bob'; type \u{202a}555\u{202c} --target Name";
    let Recording { yaml, variables, notes, .. } = record(&page().await, steps).await;
    assert!(variables.is_empty() && notes.is_empty(), "{yaml}");
    assert!(page().await.play(&yaml).await.passed(), "{yaml}");
}

#[tokio::test(start_paused = true)]
async fn a_long_wait_keeps_its_timeout_and_leaves_the_next_check_its_own() {
    let page = || Bench::showing([Row::text("Ready").when("ready", "1"), Row::text("Job")]);
    let (live, replay) = (page().await, page().await);
    live.phone.set_value(APP, "ready", "1");
    let yaml = record(&live, "wait_for Ready --timeout-s 40; expect Job").await.yaml;
    assert_has(&yaml, "- extendedWaitUntil:\n    visible: \"Ready\"\n    timeout: 40000\n");
    assert_has(&yaml, "visible: \"Job\"\n    timeout: 42000\n");
    let late = async {
        tokio::time::sleep(Duration::from_secs(24)).await;
        replay.phone.set_value(APP, "ready", "1");
    };
    let (report, ()) = tokio::join!(replay.play(&yaml), late);
    assert!(report.passed(), "{report}");
}

#[tokio::test(start_paused = true)]
async fn text_that_only_reads_the_same_is_not_absent() {
    let bench = Bench::showing([Row::text("\u{200e}No\u{a0}cafe\u{301}")]).await;
    assert!(!bench.run("- assertNotVisible: No café").await.passed());
    bench.passes("- assertNotVisible: No cafe").await;
}

#[tokio::test(start_paused = true)]
async fn a_switch_is_told_from_its_twins_whatever_state_they_are_in() {
    let page = || Bench::showing(["orders", "offers", "news"].map(|key| Row::switch("Badges", key)));
    let first = page().await;
    let twin =
        |screen: &Screen| screen.visible().filter(|it| it.label == "Badges").nth(1).map(|it| it.reference);
    let offers =
        first.session.inspect(Duration::from_secs(2), &Call::default(), twin).await.unwrap().unwrap();
    let yaml = record(&first, &format!("set {offers} on")).await.yaml.replace("- launchApp\n", "");
    for already_on in [&["orders", "offers"][..], &["news"]] {
        let replay = page().await;
        assert!(already_on.iter().all(|key| replay.phone.set_value(APP, key, "1")));
        let report = replay.play(&yaml).await;
        assert!(report.passed() && replay.value("offers") == "1", "{report}\n{yaml}");
    }
}

#[tokio::test(start_paused = true)]
async fn text_that_replaces_other_text_is_checked_since_a_replay_may_erase_too_little() {
    let page = || Bench::showing([Row::field("Bio", "bio")]);
    let yaml = record(&page().await, "type Hello --target Bio --clear-first")
        .await
        .yaml
        .replace("- launchApp\n", "");
    for (length, passes) in [(20, true), (64, false)] {
        let replay = page().await;
        replay.phone.set_value(APP, "bio", &"x".repeat(length));
        assert_eq!(replay.play(&yaml).await.passed(), passes, "{yaml}");
    }
}

#[tokio::test(start_paused = true)]
async fn no_pin_shown_password_or_typed_token_is_stored() {
    let keys = (0..10).map(|digit| Row::button(digit.to_string()).on_tap([Effect::add("keys", 1)]));
    let rows = [Row::field("Passwort", "a"), Row::field("Address", "b"), Row::text("PIN: {keys} entered")];
    let bench = Bench::showing(rows.into_iter().chain(keys)).await;
    let steps = "tap 7; type hunter2 --target Passwort; type https://a.example/?token=abc --target Address";
    let yaml = record(&bench, steps).await.yaml;
    let trail: String =
        bench.session.trail().iter().map(|it| format!("{} {:?}", it.what, it.element)).collect();
    assert!(yaml.contains("tapOn: ${SECRET_PIN_KEY}"), "{yaml}");
    for private in ["\"7\"", "hunter2", "abc"] {
        assert!(!yaml.contains(private) && !trail.contains(private), "{yaml}{trail}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_switch_that_was_recorded_as_unselected_fails_when_it_is_on() {
    let bench = Bench::showing([Row::switch("Bold", "bold")]).await;
    let yaml = record(&bench, "expect Bold --state unselected").await.yaml.replace("- launchApp\n", "");
    assert!(bench.play(&yaml).await.passed(), "{yaml}");
    bench.phone.set_value(APP, "bold", "1");
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert!(!bench.play(&yaml).await.passed(), "{yaml}");
}

#[tokio::test(start_paused = true)]
async fn a_title_does_not_answer_for_the_state_of_a_control_with_its_words() {
    let bench = Bench::showing([Row::switch("Page", "on")]).await;
    bench
        .passes("- tapOn: { text: Page, checked: false }\n- assertVisible: { text: Page, checked: true }")
        .await;
    bench.fails("- assertVisible: { text: Page, checked: false }").await;
}
