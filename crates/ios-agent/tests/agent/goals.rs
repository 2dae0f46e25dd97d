//! How the wording of a goal, a check and an answer bears on the verdict.

use ios_agent::model::Reply;
use ios_agent::{Report, Verdict};
use serde_json::json;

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
