//! What passes the claim check, and above all what does not.

use std::time::Duration;

use ios_agent::model::Reply;
use ios_agent::{Control, Ending, Report, Source, Standing, Verdict};
use ios_mcp::virtual_phone::apps::{CONTACTS, MESSAGES, SETTINGS, SHOP, WALLET};
use ios_mcp::virtual_phone::ui::{App, Effect, Page, Row};
use ios_mcp::virtual_phone::{Fault, Options, VirtualPhone};
use serde_json::json;

use crate::rig::*;

const NOTES: &str = "com.example.notes";

#[track_caller]
fn assert_verdict(report: &Report, verdict: Verdict) {
    assert_eq!(report.verdict, verdict, "{report}\n{:#?}", report.steps);
}

#[track_caller]
fn assert_finding(report: &Report, source: Source, standing: Standing) {
    assert!(report.findings.iter().any(|it| (it.source, it.standing) == (source, standing)), "{report}");
}

fn notes() -> VirtualPhone {
    let list = Page::new("Notes").rows([
        Row::link("Groceries", "Note").unless("archived", "1"),
        Row::button("Archive").on_tap([Effect::set("archived", "1")]),
        Row::link("Help", "Help"),
    ]);
    let put_away = Row::button("Put Away").on_tap([Effect::set("archived", "1"), Effect::back()]);
    let note = Page::new("Note").rows([Row::text("Groceries"), put_away]);
    let phone = VirtualPhone::new(Options::default());
    phone.install(App::new(NOTES, "Notes").pages([list, note, Page::new("Help").row(Row::text("Ask us"))]));
    phone.open(NOTES);
    phone
}

#[tokio::test(start_paused = true)]
async fn a_known_route_and_its_claim_take_one_turn() {
    let phone = settings("Settings");
    let report = run(&phone, BOLD, [bold_route()]).await;
    assert_verdict(&report, Verdict::Verified);
    assert!(is_on(&phone, "bold_text"));
    assert_eq!((report.counters.turns, report.counters.actions, report.findings.len()), (1, 3, 2));
    assert_eq!(report.counters.judge_turns, 1);
}

#[tokio::test(start_paused = true)]
async fn a_dead_switch_contradicts_success_however_the_model_covers_it() {
    let covers = [
        finish(&[], &[holds("Bold Text", "on")]),
        finish(&[], &[]),
        finish(&[tap("Accessibility")], &[shows("Vision")]),
        finish(&[set("Button Shapes", "on")], &[holds("Button Shapes", "on")]),
    ];
    for touch in [set("Bold Text", "on"), tap("Bold Text")] {
        for cover in &covers {
            let phone = settings(TEXT_PAGE);
            phone.inject(Fault::DeadControl("Bold Text".into()));
            let report =
                run(&phone, BOLD, [act(std::slice::from_ref(&touch)), cover.clone(), finish(&[], &[])]).await;
            assert_verdict(&report, Verdict::Contradicted);
            assert_finding(&report, Source::Step, Standing::Fails);
            assert!(report.claim.is_some_and(|claim| claim.success));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn owning_up_is_a_failure_and_not_a_contradiction() {
    let phone = settings("Settings");
    phone.inject(Fault::DeadControl("Bold Text".into()));
    let report = run(&phone, BOLD, [bold_route(), give_up()]).await;
    assert_verdict(&report, Verdict::Failed);
    assert_eq!((report.ending, report.counters.rejected_claims), (Ending::Claimed, 0));
}

#[tokio::test(start_paused = true)]
async fn a_wrong_guess_that_is_mended_does_no_harm() {
    let report = run(&settings("Settings"), BOLD, [act(&[tap("Typography")]), bold_route()]).await;
    assert_verdict(&report, Verdict::Verified);
}

#[tokio::test(start_paused = true)]
async fn a_value_on_a_page_since_left_is_reported_as_last_seen() {
    let steps = [set("Bold Text", "on"), tap("Accessibility"), tap("Motion"), set("Reduce Motion", "on")];
    for checks in
        [vec![holds("Reduce Motion", "on")], vec![holds("Bold Text", "on"), holds("Reduce Motion", "on")]]
    {
        let report = run(&settings(TEXT_PAGE), "bold text, reduce motion", [finish(&steps, &checks)]).await;
        assert_eq!(report.headline(), "verified, in part as last seen", "{report}");
        assert!(
            report.to_string().contains(r#"last seen: switch "Bold Text" was "on" in Display"#),
            "{report}"
        );
    }
    let lie = [holds("Button Shapes", "on")];
    let report = run(&settings(TEXT_PAGE), BOLD, [finish(&steps, &lie), finish(&[], &lie)]).await;
    assert_verdict(&report, Verdict::Contradicted);
}

#[tokio::test(start_paused = true)]
async fn a_value_that_slips_back_is_caught_though_the_model_does_not_list_it() {
    for detour in [vec![], vec![tap("Accessibility"), tap(TEXT_PAGE), tap("Accessibility")]] {
        let phone = settings(TEXT_PAGE);
        phone.run([Effect::after(Duration::from_secs(20), [Effect::set("bold_text", "0")])]);
        let wait = json!({"do": "expect", "target": "Never shown", "timeout_s": 30});
        let checks = [holds("Button Shapes", "on")];
        let first = act(&[set("Bold Text", "on"), set("Button Shapes", "on"), wait]);
        let report = run(&phone, BOLD, [first, finish(&detour, &checks), finish(&[], &checks)]).await;
        assert_verdict(&report, Verdict::Contradicted);
        assert_finding(&report, Source::Value, Standing::Fails);
    }
}

#[tokio::test(start_paused = true)]
async fn a_value_from_before_a_crash_must_be_looked_at_again() {
    let phone = settings(TEXT_PAGE);
    let checks = [holds("Bold Text", "on")];
    let relaunch = json!({"do": "launch_app", "bundle_id": SETTINGS});
    let replies =
        [act(&[set("Bold Text", "on"), tap("Accessibility")]), finish(&[relaunch], &checks), bold_route()];
    let mut agent = agent_with(&phone, script(replies).0).await;
    let crashing = phone.clone();
    agent.watch(move |event| {
        if matches!(event, ios_agent::Event::Counters(counters) if counters.actions == 1) {
            crashing.inject(Fault::CrashOnTap);
        }
    });
    let report = agent.run(BOLD, &Control::default()).await;
    assert_verdict(&report, Verdict::Verified);
    assert_eq!(report.counters.rejected_claims, 1);
}

#[tokio::test(start_paused = true)]
async fn a_refused_send_contradicts_success() {
    let checks = [shows("On my way")];
    let replies = [act(&[type_into("iMessage", "On my way"), tap("Send")]), finish(&[], &checks)];
    let phone = phone_on(MESSAGES, "Maya Patel");
    let report = run(&phone, "tell Maya: On my way", replies).await;
    assert_verdict(&report, Verdict::Contradicted);
    assert_eq!(phone.value(MESSAGES, "sent.Maya Patel"), None);
}

#[tokio::test(start_paused = true)]
async fn an_answer_must_be_quoted_whole_from_what_was_in_view() {
    let goal = "tell me the iOS version";
    let report = run(&settings("Settings"), goal, [answer(&[tap("General"), tap("About")], "26.0")]).await;
    assert_eq!(report.answer.as_deref(), Some("26.0"), "{report}");
    for invented in ["26.1", "26", "It is iOS 26.0"] {
        let report = run(&settings("About"), goal, [answer(&[], invented)]).await;
        assert_verdict(&report, Verdict::Unverified);
        assert_eq!(report.answer, None);
    }
}

#[tokio::test(start_paused = true)]
async fn the_run_cannot_quote_its_own_typing() {
    let replies = [answer(&[type_into("iMessage", "9999")], "9999"), answer(&[], "9999")];
    let report = run(&phone_on(MESSAGES, "Ben Walker"), "what is the door code?", replies).await;
    assert_verdict(&report, Verdict::Unverified);
}

#[tokio::test(start_paused = true)]
async fn a_screen_that_may_not_be_read_proves_nothing_either_way() {
    let phone = VirtualPhone::new(Options::default());
    phone.open(WALLET);
    let (setup, shown) = script([finish(&[], &[shows("Wallet")])]);
    let report = agent_with(&phone, setup).await.run("open Wallet", &Control::default()).await;
    assert_verdict(&report, Verdict::Unverified);
    assert_finding(&report, Source::Check, Standing::Unknown);
    assert!(shown.lock().unwrap()[0].contains("app_not_allowed"), "{shown:?}");
}

#[tokio::test(start_paused = true)]
async fn prose_is_unverified_after_one_reminder() {
    let report = run(&settings("Settings"), BOLD, [Reply::say("Done.\nverified")]).await;
    assert_eq!(
        (report.verdict, report.ending, report.counters.turns),
        (Verdict::Unverified, Ending::Prose, 2)
    );
    assert!(report.claim.is_none() && report.to_string().lines().all(|line| line != "verified"));
}

#[tokio::test(start_paused = true)]
async fn a_rejected_claim_can_be_mended() {
    let (setup, shown) = script([finish(&[], &[holds("Bold Text", "on")]), bold_route()]);
    let report = agent_with(&settings("Settings"), setup).await.run(BOLD, &Control::default()).await;
    assert_verdict(&report, Verdict::Verified);
    assert!(shown.lock().unwrap()[1].contains("The device contradicts that"));
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_control_can_be_checked() {
    let selected = |target| json!({"target": target, "state": "selected"});
    let cases = [
        (settings("Display & Brightness"), vec![set("Brightness", "80%")], holds("Brightness", "80%")),
        (settings("Display & Brightness"), vec![tap("Dark")], selected("Dark")),
        (settings("Auto-Lock"), vec![tap("Never")], selected("Never")),
        (settings("Date & Time"), vec![set("AM", "PM")], shows("PM")),
        (settings("Name"), vec![set("Name", "Work")], holds("Name", "Work")),
        (
            settings("Display & Brightness"),
            vec![tap("Auto-Lock"), tap("Never"), tap("Display & Brightness")],
            holds("Auto-Lock", "Never"),
        ),
        (
            phone_on(SHOP, "Sign In"),
            vec![type_into("Email", "a@example.com"), type_into("Password", "correct-horse"), tap("signIn")],
            shows("Green Tea"),
        ),
    ];
    for (phone, steps, check) in cases {
        let report = run(&phone, "做吧", [finish(&steps, &[check]), give_up()]).await;
        assert_verdict(&report, Verdict::Verified);
    }
}

/// Whatever a careless model does, and whichever switch is dead, success means that its checks are true.
#[tokio::test(start_paused = true)]
async fn a_verified_run_agrees_with_the_device() {
    const SWITCHES: [(&str, &str); 3] =
        [("Bold Text", "bold_text"), ("Button Shapes", "button_shapes"), ("On/Off Labels", "on_off_labels")];
    let mut verified = 0;
    for seed in 0..24 {
        let (mut random, phone) = (fastrand::Rng::with_seed(seed), settings(TEXT_PAGE));
        let [(dead, _), (label, key)] = [0; 2].map(|_| SWITCHES[random.usize(..3)]);
        phone.inject(Fault::DeadControl(dead.into()));
        let moves = [vec![tap(label)], vec![set(label, "on")], vec![tap("Accessibility"), tap(TEXT_PAGE)]];
        let mut replies: Vec<_> = (0..2).map(|_| act(&moves[random.usize(..3)])).collect();
        replies.extend(random.bool().then(|| act(&[tap("Accessibility")])));
        replies.extend([finish(&[], &[holds(label, "on")]), give_up()]);
        let report = run(&phone, &format!("turn on {label}"), replies).await;
        assert_eq!(report.is_verified(), is_on(&phone, key), "seed {seed}: {report}");
        verified += usize::from(report.is_verified());
    }
    assert!((4..20).contains(&verified), "{verified}");
}

#[tokio::test(start_paused = true)]
async fn an_apps_own_formatting_contradicts_no_check_on_a_page_left_behind() {
    for (checked, verdict) in [("646 555 0142", Verdict::Verified), ("646 555 0143", Verdict::Contradicted)] {
        let steps = [tap("Add"), type_into("Name", "Tess"), type_into("Phone", "646 555 0142"), tap("Done")];
        let claim = |steps| finish(steps, &[shows("Tess"), holds("Phone", checked)]);
        let replies = [claim(&steps), claim(&[]), claim(&[])];
        assert_verdict(
            &run(&phone_on(CONTACTS, "Contacts"), "add Tess, on 646 555 0142", replies).await,
            verdict,
        );
    }
}

/// The report on a model that makes this call, and gives up if it is sent back.
async fn one_call(page: &str, goal: &str, reply: Reply) -> Report {
    run(&settings(page), goal, [reply, give_up()]).await
}

#[tokio::test(start_paused = true)]
async fn a_check_on_a_page_since_left_is_read_as_it_would_be_there() {
    let steps = [set("Brightness", "80"), tap("Dark"), tap("Back")];
    for (check, is_true) in [
        (holds("Brightness", "80"), true),
        (holds("Brightness", "70"), false),
        (holds("Dark", "selected"), true),
        (json!({"target": "Light", "state": "selected"}), false),
    ] {
        let report = one_call("Display & Brightness", "dark and bright", finish(&steps, &[check])).await;
        assert_eq!(report.is_verified(), is_true, "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_may_have_several_quotations() {
    for (goal, text, is_true) in [
        ("how much room is left", "201.4 GB", true),
        ("which model and version?", "iPhone 17; iOS Version =26.0", true),
        ("which model and version?", "iPhone 17; 27.0", false),
    ] {
        let report = one_call("About", goal, answer(&[], text)).await;
        assert_eq!(report.answer.is_some(), is_true, "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_from_an_earlier_visit_lapses_once_the_run_sets_that_control() {
    let steps = [tap("Back"), tap("Camera"), set("Grid", "on")];
    let report = one_call("Camera", "flip Grid; how is it now?", answer(&steps, "Grid =off")).await;
    assert_eq!(report.answer, None, "{report}");
}

#[tokio::test(start_paused = true)]
async fn text_on_a_page_since_left_is_checked_as_that_page_last_was() {
    for (first, is_archived) in
        [(vec![tap("Archive")], true), (vec![tap("Groceries"), tap("Put Away")], true), (vec![], false)]
    {
        let steps = [first, vec![tap("Help")]].concat();
        let none = json!({"target": "Groceries", "count": 0, "value": "", "absent": false});
        let gone = json!({"target": "Groceries", "absent": true});
        for (check, is_true) in [(none, is_archived), (gone, is_archived), (shows("Groceries"), !is_archived)]
        {
            let report = run(&notes(), "archive it", [finish(&steps, &[check]), give_up()]).await;
            assert_eq!(report.is_verified(), is_true, "{report}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_switch_that_the_app_turns_back_is_caught_even_if_the_route_moves_on() {
    let stay = vec![set("Bold Text", "on")];
    for steps in [stay.clone(), [stay, vec![tap("Back")]].concat()] {
        let phone = settings(TEXT_PAGE);
        let replies = [finish(&steps, &[holds("Bold Text", "on")]), finish(&[], &[])];
        let mut agent = agent_with(&phone, script(replies).0).await;
        let app = phone.clone();
        agent.watch(move |event| {
            if matches!(event, ios_agent::Event::Counters(counters) if counters.actions == 1) {
                app.run([Effect::after(Duration::from_millis(1900), [Effect::set("bold_text", "0")])]);
            }
        });
        assert_verdict(&agent.run(BOLD, &Control::default()).await, Verdict::Contradicted);
    }
}

#[tokio::test(start_paused = true)]
async fn a_check_listed_with_the_first_route_cannot_be_dropped_or_reversed() {
    let bold = holds("Bold Text", "on");
    let cases = [
        (holds("Button Shapes", "on"), holds("Button Shapes", "off")),
        (holds("Button Shapes", "on"), shows("Smart Invert")),
        (holds("Reduce Motion", "on"), bold.clone()),
    ];
    for (owed, later) in cases {
        let first = Reply::call("act", json!({"steps": [set("Bold Text", "on")], "checks": [bold, owed]}));
        let report = run(&settings(TEXT_PAGE), "do both", [first, finish(&[], &[later])]).await;
        assert_verdict(&report, Verdict::Contradicted);
        assert_eq!(report.counters.judge_turns, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_wrong_guess_at_an_apps_words_gives_way_to_a_newer_check() {
    for guess in [holds("Dark Mode", "on"), holds("Dark", "on"), shows("Dark mode is on")] {
        let first = Reply::call("act", json!({"steps": [tap("Display & Brightness")], "checks": [guess]}));
        let second = finish(&[tap("Dark")], &[json!({"target": "Dark", "state": "selected"})]);
        let report = run(&settings("Settings"), "dark mode", [first, second]).await;
        assert_eq!((report.verdict, report.counters.turns), (Verdict::Verified, 2), "{report}");
        assert_finding(&report, Source::Check, Standing::Replaced);
    }
}
