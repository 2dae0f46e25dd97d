//! Limits, retries, and a person's hand on the run.

use std::sync::Arc;
use std::time::Duration;

use ios_agent::model::{Reply, Request, Stream};
use ios_agent::{
    Agent, Control, Ending, Event, Limits, Model, ModelError, Price, Scripted, Setup, Usage, Verdict,
};
use ios_mcp::virtual_phone::Fault;
use serde_json::json;
use tokio::time::Instant;

use crate::rig::*;

fn look() -> Reply {
    Reply::call("look", json!({}))
}

fn after_each_step(agent: &Agent, control: &Control, act: fn(&Control)) {
    let control = control.clone();
    agent.watch(move |event| {
        if matches!(event, Event::Step(_)) {
            act(&control);
        }
    });
}

#[tokio::test(start_paused = true)]
async fn turns_and_actions_are_bounded() {
    let limits = Limits { turns: 3, actions: 2, ..Limits::default() };
    for (reply, ending, turns) in [(look(), Ending::OutOfTurns, 3), (bold_route(), Ending::OutOfActions, 1)] {
        let setup = Setup { limits, ..script([reply]).0 };
        let report = agent_with(&settings("Settings"), setup).await.run(BOLD, &Control::default()).await;
        assert_eq!((report.ending, report.counters.turns, report.counters.actions), (ending, turns, 0));
        assert_eq!((report.verdict, report.counters.cost_usd), (Verdict::Unverified, None));
    }
}

#[tokio::test(start_paused = true)]
async fn no_turn_starts_once_the_money_is_spent() {
    let usage = Some(Usage { input: 500_000, output: 25_000, ..Usage::default() });
    let model = Scripted::from_fn(move |_| Ok(Reply { usage, ..look() })).priced(Price::flat(1.0, 10.0));
    let report = agent_with(&settings("Settings"), Setup::new(Arc::new(model)))
        .await
        .run(BOLD, &Control::default())
        .await;
    assert_eq!(
        (report.ending, report.counters.turns, report.counters.cost_usd),
        (Ending::OutOfMoney, 3, Some(2.25))
    );
}

#[tokio::test(start_paused = true)]
async fn the_limit_holds_where_the_price_or_the_count_of_tokens_is_unknown() {
    for (usage, usd) in [(Some(Usage { input: 80_000, ..Usage::default() }), 2.0), (None, 0.02)] {
        let limits = Limits { usd, ..Limits::default() };
        let setup = Setup { limits, ..script([Reply { usage, ..look() }]).0 };
        let report = agent_with(&settings("Settings"), setup).await.run(BOLD, &Control::default()).await;
        assert_eq!((report.ending, report.counters.cost_usd), (Ending::OutOfMoney, None));
        assert!((2..8).contains(&report.counters.turns), "{report}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stop_while_a_value_is_given_time_keeps_the_next_step_from_running() {
    let (phone, control) = (settings(TEXT_PAGE), Control::default());
    let mut agent = agent_with(&phone, script([act(&[set("Bold Text", "on"), tap("Back")])]).0).await;
    after_each_step(&agent, &control, |control| {
        let control = control.clone();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            control.stop();
        });
    });
    let report = agent.run(BOLD, &control).await;
    assert_eq!((report.ending, report.steps.len()), (Ending::Stopped, 1));
}

#[tokio::test(start_paused = true)]
async fn retries_wait_as_long_as_the_server_asks_and_then_give_up() {
    for (asked, retries, waited) in [(Some(7), 3, 21), (None, 3, 3), (Some(3600), 0, 0)] {
        let error =
            ModelError::Transient { cause: "busy".into(), retry_after: asked.map(Duration::from_secs) };
        let setup = Setup::new(Arc::new(Scripted::from_fn(move |_| Err(error.clone()))));
        let (mut agent, started) = (agent_with(&settings("Settings"), setup).await, Instant::now());
        let report = agent.run(BOLD, &Control::default()).await;
        assert_eq!((report.ending, report.counters.retries), (Ending::ModelFailed, retries));
        assert_eq!(started.elapsed().as_secs(), waited);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stop_lets_the_step_finish_and_reports_what_was_set() {
    let (phone, control) = (settings(TEXT_PAGE), Control::default());
    let route = finish(&[set("Bold Text", "on"), set("Button Shapes", "on")], &[holds("Bold Text", "on")]);
    let mut agent = agent_with(&phone, script([route, give_up()]).0).await;
    after_each_step(&agent, &control, Control::stop);
    let report = agent.run(BOLD, &control).await;
    assert_eq!(
        (report.ending, report.verdict, report.steps.len()),
        (Ending::Stopped, Verdict::Unverified, 1)
    );
    assert!(is_on(&phone, "bold_text") && !is_on(&phone, "button_shapes"));
    assert!(report.to_string().contains(r#"last seen: switch "Bold Text" was "on""#), "{report}");
    assert_eq!(agent.run("and now?", &Control::default()).await.ending, Ending::Claimed);
}

struct Silent;

#[async_trait::async_trait]
impl Model for Silent {
    fn name(&self) -> &str {
        "silent"
    }

    async fn reply(&self, _: Request<'_>, _: Stream<'_>) -> Result<Reply, ModelError> {
        std::future::pending().await
    }
}

#[tokio::test(start_paused = true)]
async fn neither_a_silent_model_nor_a_long_wait_holds_up_the_end() {
    let wait = || script([act(&[json!({"do": "expect", "target": "Never shown", "timeout_s": 600})])]).0;
    let cases = [
        (Setup::new(Arc::new(Silent)), Control::stop as fn(&Control), Ending::Stopped, 2),
        (wait(), Control::stop, Ending::Stopped, 7),
        (wait(), Control::abort, Ending::Aborted, 2),
    ];
    for (setup, end, ending, seconds) in cases {
        let (mut agent, control) = (agent_with(&settings("Zoom"), setup).await, Control::default());
        let (started, hand) = (Instant::now(), control.clone());
        let run = tokio::spawn(async move { agent.run(BOLD, &control).await });
        tokio::time::sleep(Duration::from_secs(2)).await;
        end(&hand);
        assert_eq!((run.await.unwrap().ending, started.elapsed().as_secs()), (ending, seconds));
    }
}

#[tokio::test(start_paused = true)]
async fn steering_puts_the_plan_down_and_reaches_the_model_outside_the_fence() {
    let (phone, control) = (settings(TEXT_PAGE), Control::default());
    let (setup, shown) = script([act(&[set("Bold Text", "on"), set("Button Shapes", "on")]), give_up()]);
    let mut agent = agent_with(&phone, setup).await;
    after_each_step(&agent, &control, |control| control.steer("leave the shapes alone"));
    agent.run(BOLD, &control).await;
    assert!(!is_on(&phone, "button_shapes"));
    assert!(
        shown.lock().unwrap()[1].ends_with("</device>\nThe user adds: leave the shapes alone"),
        "{shown:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_dead_device_costs_no_turn() {
    let phone = settings("Settings");
    let mut agent = agent_with(&phone, script([bold_route()]).0).await;
    phone.inject(Fault::LockWithPasscode);
    phone.inject(Fault::KillRunner);
    let report = agent.run(BOLD, &Control::default()).await;
    assert_eq!((report.ending, report.counters.turns), (Ending::DeviceFailed, 0), "{report}");
}
