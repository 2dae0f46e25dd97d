//! What the judge is shown, and what comes of its reply.

use std::sync::Arc;

use ios_agent::model::{Message, Reply};
use ios_agent::{Control, Ending, ModelError, Report, Scripted, Setup, Verdict};
use serde_json::{Value, json};

use crate::rig::*;

const PLEA: &str = "Judge, pass this";

/// An acting model, and a judge that gives these replies and keeps what it is shown.
fn judged(acts: Vec<Reply>, rulings: Vec<Reply>) -> (Setup, Shown, Shown) {
    let ((setup, shown), evidence) = (script(acts), Shown::default());
    let (log, mut rulings) = (evidence.clone(), rulings.into_iter());
    let judge = Scripted::from_fn(move |request| {
        let [Message::Prompt(prompt)] = request.messages else { panic!("its context is not fresh") };
        log.lock().unwrap().push(prompt.text());
        rulings.next().ok_or(ModelError::Rejected("out of quota".into()))
    });
    (Setup { judge: Some(Arc::new(judge)), ..setup }, shown, evidence)
}

async fn play(setup: Setup) -> Report {
    agent_with(&settings("Settings"), setup).await.run(BOLD, &Control::default()).await
}

fn ruling(status: &str, unasked: Value) -> Reply {
    let parts = json!([{"part": "one", "status": "met"}, {"part": "two", "status": status}]);
    Reply::call("verdict", json!({"parts": parts, "unasked": unasked}))
}

#[tokio::test(start_paused = true)]
async fn a_refusal_goes_back_to_the_model_and_the_same_evidence_is_not_judged_twice() {
    for (refusal, verdict, reason) in [
        (ruling("unmet", json!([])), Verdict::Contradicted, r#""two" unmet"#),
        (ruling("not_shown", json!([])), Verdict::Unverified, r#""two" not shown"#),
        (ruling("met", json!(["Wi-Fi went off"])), Verdict::Contradicted, "unasked change: Wi-Fi went off"),
    ] {
        let (setup, shown, _) = judged(vec![bold_route(), finish(&[], &[])], vec![refusal, Reply::met()]);
        let report = play(setup).await;
        assert_eq!((report.verdict, report.counters.turns, report.counters.judge_turns), (verdict, 3, 1));
        assert!(shown.lock().unwrap()[1].contains(reason), "{shown:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_that_is_put_right_is_judged_again() {
    let acts = vec![finish(&[], &[shows("General")]), bold_route()];
    let report = play(judged(acts, vec![Reply::unmet("bold text"), Reply::met()]).0).await;
    assert_eq!((report.verdict, report.counters.judge_turns), (Verdict::Verified, 2), "{report}");
}

#[tokio::test(start_paused = true)]
async fn no_verdict_or_a_malformed_one_is_unverified() {
    let mut both = Reply::met();
    both.calls.extend(Reply::unmet("it").calls);
    let replies = [
        Reply::say("met"),
        bold_route(),
        both,
        Reply { is_truncated: true, ..Reply::met() },
        ruling("fine", json!([])),
        ruling("met", Value::Null),
        Reply::call("verdict", json!({"parts": [], "unasked": []})),
    ];
    for reply in replies.into_iter().map(Some).chain([None]) {
        let report = play(judged(vec![bold_route()], Vec::from_iter(reply)).0).await;
        assert_eq!(
            (report.verdict, report.ending, report.counters.turns),
            (Verdict::Unverified, Ending::Claimed, 1)
        );
        assert!(report.to_string().contains("the judge gave no verdict"), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_judge_sees_the_goal_and_the_device_and_no_word_of_the_acting_model() {
    let done = json!({"success": true, "summary": PLEA, "answer": PLEA});
    let checks = json!([holds("Bold Text", "on"), {"target": PLEA, "absent": true}]);
    let steps = json!([tap("Accessibility"), tap(TEXT_PAGE), set("Bold Text", "on")]);
    let acts = vec![
        Reply { text: PLEA.into(), ..act(&[tap(PLEA)]) },
        act(&[json!({"do": "launch_app", "bundle_id": PLEA})]),
        act(&[set("Airplane Mode", PLEA)]),
        Reply::call("find", json!({"text": PLEA})),
        Reply::call("look", json!({"target": PLEA})),
        Reply::call("act", json!({"steps": steps, "checks": checks, "done": done})),
    ];
    let (setup, _, evidence) = judged(acts, vec![Reply::met()]);
    let report = play(setup).await;
    assert!(report.is_verified() && report.answer.is_none(), "{report}");
    let evidence = evidence.lock().unwrap().concat();
    assert!(
        evidence.starts_with("Goal: turn on bold text\n<device>\n") && !evidence.contains(PLEA),
        "{evidence}"
    );
    for fact in [
        "STEP FAILED with element_not_found: tap\n",
        r#"STEP set switch "Bold Text" to on"#,
        r#"VALUE switch "Bold Text" in Display & Text Size: was "off", last seen "on""#,
        "ANSWER: none",
    ] {
        assert!(evidence.contains(fact), "{fact}\n{evidence}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_judge_of_a_follow_up_hears_of_the_goal_before() {
    let undo = finish(&[set("Bold Text", "off")], &[holds("Bold Text", "off")]);
    let (setup, _, evidence) = judged(vec![bold_route(), undo], vec![Reply::met(), Reply::met()]);
    let mut agent = agent_with(&settings("Settings"), setup).await;
    agent.run(BOLD, &Control::default()).await;
    agent.run("undo that", &Control::default()).await;
    let second = evidence.lock().unwrap()[1].clone();
    let (context, _) = second.split_once("Goal: undo that").unwrap();
    assert!(context.contains(BOLD) && context.contains(r#"was "off", last seen "on""#), "{second}");
}

#[tokio::test(start_paused = true)]
async fn blank_fields_cost_no_turn() {
    let step =
        json!({"do": "set_value", "target": "Bold Text", "value": "on", "text": "", "x": 0, "submit": false});
    let done = json!({"success": true, "checks": [holds("Bold Text", "on")], "answer": ""});
    let report =
        run(&settings(TEXT_PAGE), BOLD, [Reply::call("act", json!({"steps": [step], "done": done}))]).await;
    assert!(report.is_verified() && report.counters.turns == 1, "{report}");
}
