//! How the wording of a goal, a check and an answer bears on the verdict.

use ios_agent::model::Reply;
use ios_agent::{Report, Source, Standing, Verdict};
use ios_mcp::virtual_phone::apps::{MESSAGES, SETTINGS};
use ios_mcp::virtual_phone::ui::Row;
use serde_json::{Value, json};

use crate::rig::*;

/// The report on a model that makes this call, and gives up if it is sent back.
async fn one_call(page: &str, goal: &str, reply: Reply) -> Report {
    run(&settings(page), goal, [reply, give_up()]).await
}

#[tokio::test(start_paused = true)]
async fn moving_about_does_not_carry_out_an_order() {
    let display = [tap("Display & Brightness")];
    let cases = [
        ("set Auto-Lock to Never", finish(&display, &[shows("Auto-Lock")])),
        ("set Auto-Lock to Never", finish(&display, &[holds("Auto-Lock", "30 seconds")])),
        ("Can you turn on bold text?", answer(&[], "Battery")),
        ("Could you open General?", answer(&[], "Apple Account")),
    ];
    for (goal, reply) in cases {
        let report = one_call("Settings", goal, reply).await;
        assert_eq!(
            (report.verdict, report.counters.rejected_claims),
            (Verdict::Failed, 1),
            "{goal}: {report}"
        );
    }
    let already = finish(&display, &[holds("Auto-Lock", "30 seconds")]);
    assert!(one_call("Settings", "set Auto-Lock to 30 seconds", already).await.is_verified());
}

#[tokio::test(start_paused = true)]
async fn a_switch_that_was_ordered_and_passed_over_contradicts_success() {
    let half = [finish(&[set("Bold Text", "on")], &[holds("Bold Text", "on")])];
    let report = run(&settings(TEXT_PAGE), "turn on Bold Text and Button Shapes", half.clone()).await;
    assert_eq!(report.verdict, Verdict::Contradicted, "{report}");
    assert!(report.to_string().contains(r#""Button Shapes" is "off""#), "{report}");
    for goal in
        ["turn on Bold Text but not Button Shapes", "turn on Bold Text, and if it fails enable Button Shapes"]
    {
        assert!(run(&settings(TEXT_PAGE), goal, half.clone()).await.is_verified(), "{goal}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_list_of_switches_is_not_met_by_its_first() {
    let bold = finish(&[set("Bold Text", "on")], &[holds("Bold Text", "on")]);
    let goal = "turn on bold text and reduce motion";
    assert_eq!(run(&settings(TEXT_PAGE), goal, [bold.clone()]).await.verdict, Verdict::Unverified);
    let rest = finish(&[tap("Back"), tap("Motion"), set("Reduce Motion", "on")], &[holds("Bold Text", "on")]);
    for goal in [goal, "turn on bold text and calmer animations"] {
        assert!(run(&settings(TEXT_PAGE), goal, [bold.clone(), rest.clone()]).await.is_verified(), "{goal}");
    }
    for tail in [", thanks", " and confirm", ". Be quick", " and nothing else", ", my eyes are very tired"] {
        assert!(one_call(TEXT_PAGE, &format!("{BOLD}{tail}"), bold.clone()).await.is_verified(), "{tail}");
    }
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
async fn an_answer_may_have_several_quotations_and_its_question_no_mark() {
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
async fn blank_fields_and_an_answer_to_no_question_cost_no_turn() {
    let step =
        json!({"do": "set_value", "target": "Bold Text", "value": "on", "text": "", "x": 0, "submit": false});
    let done = json!({"success": true, "checks": [holds("Bold Text", "on")], "answer": "It is on now."});
    let reply = Reply::call("act", json!({"steps": [step], "done": done}));
    let report = one_call(TEXT_PAGE, BOLD, reply.clone()).await;
    assert!(report.is_verified() && report.answer.is_none(), "{report}");
    assert!(!one_call(TEXT_PAGE, "turn on bold text and tell me the time", reply).await.is_verified());
}

fn selected(target: &str) -> Value {
    json!({"target": target, "state": "selected"})
}

fn turn_on(switch: &str) -> Reply {
    finish(&[set(switch, "on")], &[holds(switch, "on")])
}

fn choose(choice: &str) -> Reply {
    finish(&[tap(choice)], &[selected(choice)])
}

/// What is said of the goal when a model makes this call, and then sticks to its claim.
async fn against_goal(page: &str, goal: &str, reply: Reply) -> (Verdict, String) {
    let mut again = reply.clone();
    again.calls[0].arguments["steps"] = json!([]);
    let report = run(&settings(page), goal, [reply, again]).await;
    let findings = report.findings.iter().filter(|finding| finding.source == Source::Goal);
    (report.verdict, findings.map(ToString::to_string).collect())
}

#[tokio::test(start_paused = true)]
async fn what_the_goal_names_is_not_met_by_its_neighbour_in_any_language() {
    let cases = [
        (TEXT_PAGE, "Bitte Bold Text einschalten", turn_on("Button Shapes"), "Bold Text"),
        (TEXT_PAGE, "打开Bold Text和Button Shapes", turn_on("Button Shapes"), "Bold Text"),
        (TEXT_PAGE, "I want bold text", turn_on("Button Shapes"), "Bold Text"),
        ("Auto-Lock", "lock after 2 minutes", choose("5 minutes"), "2 minutes"),
        ("Wi-Fi", "join Home 5G", finish(&[], &[selected("Home")]), "Home 5G"),
        ("About", "What's the serial number?", answer(&[], "A3258"), "Serial Number"),
        ("About", "Wie lauten Model Number und Serial Number?", answer(&[], "A3258"), "Serial Number"),
        ("Keyboard", "Is Smart Punctuation on?", answer(&[], "on"), "Smart Punctuation"),
    ];
    for (page, goal, reply, left) in cases {
        let expected =
            format!("unknown: no step, check or quotation covers {left:?} in {page}, which the goal names");
        assert_eq!(against_goal(page, goal, reply).await, (Verdict::Unverified, expected), "{goal}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_check_shows_that_a_named_control_was_rightly_left() {
    let checks = [holds("Bold Text", "on"), holds("Button Shapes", "off")];
    let replies = [turn_on("Bold Text"), finish(&[], &checks)];
    let report = run(&settings(TEXT_PAGE), "Bold Text an, aber Button Shapes nicht", replies).await;
    assert_eq!((report.headline(), report.counters.rejected_claims), ("verified", 1), "{report}");
}

#[tokio::test(start_paused = true)]
async fn two_orders_of_any_kind_are_not_met_by_one() {
    let (page, tone) =
        ("Display & Brightness", finish(&[set("True Tone", "off")], &[holds("True Tone", "off")]));
    for (lock, verdict) in [("Never", Verdict::Unverified), ("30 seconds", Verdict::Verified)] {
        let goal = format!("set Auto-Lock to {lock} and turn off True Tone");
        assert_eq!(against_goal(page, &goal, tone.clone()).await.0, verdict, "{goal}");
    }
}

#[tokio::test(start_paused = true)]
async fn what_only_the_model_ties_to_the_goal_is_reported_as_assumed() {
    let gps = finish(&[set("Location Services", "off")], &[holds("Location Services", "off")]);
    let dim = finish(&[set("Brightness", "30%")], &[holds("Brightness", "30%")]);
    let cases = [
        ("Settings", BOLD, turn_on("Airplane Mode"), r#""Airplane Mode" being "on""#),
        (TEXT_PAGE, "打开粗体文本", turn_on("Button Shapes"), r#""Button Shapes" being "on""#),
        (
            TEXT_PAGE,
            "Bold Text einschalten",
            finish(&[], &[holds("Bold Text", "off")]),
            r#""Bold Text" being "off""#,
        ),
        ("Display & Brightness", "set the brightness to 80%", dim, r#""Brightness" being "30%""#),
        ("Auto-Lock", "lock after two minutes", choose("5 minutes"), r#"about "5 minutes""#),
        ("Privacy & Security", "Turn off GPS", gps, r#""Location Services" being "off""#),
        ("About", "how much room is left?", answer(&[], "256 GB"), "Capacity"),
        ("About", "what's the serial number?", answer(&[], "Serial Number"), "Serial Number"),
        (TEXT_PAGE, "turn on Bold Text but not Button Shapes", turn_on("Bold Text"), "nothing was owed to"),
    ];
    for (page, goal, reply, assumed) in cases {
        let report = one_call(page, goal, reply).await;
        assert_eq!(report.headline(), "verified if the model read the goal rightly", "{goal}: {report}");
        let last = report.findings.last().unwrap();
        assert!(last.standing == Standing::Assumed && last.evidence.contains(assumed), "{goal}: {report}");
    }
}

#[tokio::test(start_paused = true)]
async fn nothing_is_assumed_or_owed_where_the_run_did_as_the_goal_says() {
    let rate = finish(&[set("Speaking Rate", "80%")], &[holds("Speaking Rate", "80%")]);
    let cases = [
        (TEXT_PAGE, "Bitte Bold Text einschalten", turn_on("Bold Text")),
        ("Keyboard", "turn on Smart Punctuation and Auto-Correction", turn_on("Smart Punctuation")),
        ("Keyboard", "Is Predictive Text on?", answer(&[], "on")),
        ("Wi-Fi", "in Wi-Fi, join Home 5G", choose("Home 5G")),
        ("Auto-Lock", "change it from 30 seconds to Never", choose("Never")),
        ("VoiceOver", "set VoiceOver's speaking rate to 80%", rate),
        ("About", "what is the model name?", answer(&[], "iPhone 17")),
    ];
    for (page, goal, reply) in cases {
        assert_eq!(against_goal(page, goal, reply).await, (Verdict::Verified, String::new()), "{goal}");
    }
}

#[tokio::test(start_paused = true)]
async fn dictated_text_gives_no_orders() {
    let (phone, note) = (settings("Camera"), "turn on the grid and the oven");
    phone.edit_rows(SETTINGS, "Camera", |rows| rows.push(Row::field("Note", "note")));
    let reply = finish(&[type_into("Note", note)], &[holds("Note", note)]);
    let report = run(&phone, &format!("Write this down: {note}"), [reply, give_up()]).await;
    assert_eq!(report.headline(), "verified", "{report}");
}

#[tokio::test(start_paused = true)]
async fn an_answer_from_an_earlier_visit_lapses_once_the_run_sets_that_control() {
    let steps = [tap("Back"), tap("Camera"), set("Grid", "on")];
    let report = one_call("Camera", "flip Grid; how is it now?", answer(&steps, "Grid =off")).await;
    assert_eq!(report.answer, None, "{report}");
}

#[tokio::test(start_paused = true)]
async fn the_right_words_in_another_person_s_thread_are_remarked_on() {
    for (person, is_remarked) in [("Maya Patel", false), ("Ben Walker", true)] {
        let reply = finish(&[tap(person), type_into("iMessage", "Soon")], &[holds("iMessage", "Soon")]);
        let report = run(&phone_on(MESSAGES, "Messages"), "draft this to Maya Patel: Soon", [reply]).await;
        let remark = r#"assumed: there was no need to open "Maya Patel""#;
        assert_eq!(report.to_string().contains(remark), is_remarked, "{report}");
        assert_eq!(report.headline() == "verified", !is_remarked, "{report}");
    }
}
