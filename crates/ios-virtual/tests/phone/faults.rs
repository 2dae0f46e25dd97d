//! Each fault does what it says, judged by the phone's own state.

use std::time::Duration;

use ios_virtual::apps::{SETTINGS, SPRINGBOARD};
use ios_virtual::ui::{Dialog, Effect, Row};
use ios_virtual::{Broken, Dropped, Fault};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout};

use crate::client::{CUSTOM, Client, wait};

async fn suffering(fault: Fault) -> Client {
    let client = Client::custom([
        Row::button("Go").on_tap([Effect::add("taps", 1)]),
        Row::text("Taps: {taps}"),
        Row::field("Note", "note"),
    ])
    .await;
    client.phone.inject(fault);
    client
}

async fn tap(client: &Client) -> Result<(u16, Value), Dropped> {
    client.send("POST", "/wda/tap", json!({ "x": 200, "y": 160 })).await
}

#[tokio::test(start_paused = true)]
async fn a_lost_reply_and_a_late_eviction_follow_a_tap_that_landed() {
    let client = suffering(Fault::LoseReply).await;
    assert_eq!(tap(&client).await, Err(Dropped::Reset));
    client.phone.inject(Fault::EvictDuringGesture);
    assert!(tap(&client).await.unwrap().1["message"].as_str().unwrap().ends_with("still pending"));
    assert_eq!(tap(&client).await.unwrap().1["message"], "Session does not exist");
    assert_eq!(client.value("taps"), "2");
}

#[tokio::test(start_paused = true)]
async fn a_hung_queue_lets_status_through_and_runs_an_abandoned_tap_later() {
    let client = suffering(Fault::Hang(Duration::from_secs(5))).await;
    assert!(timeout(Duration::from_secs(1), tap(&client)).await.is_err());
    assert_eq!(client.bare("GET", "/status", json!({})).await.unwrap().1["ready"], true);
    assert_eq!(client.value("taps"), "");
    assert!(client.source().await.contains("Taps: 1"));
}

#[tokio::test(start_paused = true)]
async fn a_dying_runner_drops_its_queue_and_returns_with_no_session() {
    let client = suffering(Fault::Hang(Duration::from_secs(5))).await;
    let restart = async {
        wait(100).await;
        client.phone.inject(Fault::RestartRunner(Duration::from_secs(2)));
    };
    assert_eq!(tokio::join!(tap(&client), restart).0, Err(Dropped::Reset));
    assert_eq!(tap(&client).await, Err(Dropped::Refused));
    wait(6000).await;
    assert_eq!(tap(&client).await.unwrap().0, 404);
    assert_eq!(client.value("taps"), "");
}

#[tokio::test(start_paused = true)]
async fn a_fatal_tree_kills_the_runner() {
    let client = suffering(Fault::FatalTree(CUSTOM.into())).await;
    assert_eq!(client.send("GET", "/source", json!({})).await, Err(Dropped::Reset));
    assert_eq!(tap(&client).await, Err(Dropped::Refused));
}

#[tokio::test(start_paused = true)]
async fn these_faults_answer_200_to_a_tap_that_does_nothing() {
    let alert = Dialog::alert("Low Battery").button("Close", []);
    let faults = [
        Fault::IgnoreGesture,
        Fault::DeadControl("Go".into()),
        Fault::RemoveControl("Go".into()),
        Fault::Lock,
        Fault::CrashOnTap,
        Fault::HiddenAlert(alert),
    ];
    for fault in faults {
        let client = suffering(fault.clone()).await;
        assert_eq!(tap(&client).await.unwrap().0, 200);
        assert_eq!(client.phone.value(CUSTOM, "taps"), None, "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_hidden_alert_is_known_only_to_the_alert_routes() {
    let client =
        suffering(Fault::HiddenAlert(Dialog::alert("Low Battery").message("10% left").cancel())).await;
    assert!(!client.source().await.contains("Battery"));
    assert_eq!(client.get("/wda/apps/list").await[1]["bundleId"], SPRINGBOARD);
    assert_eq!(client.get("/alert/text").await, "Low Battery\n10% left");
    client.post("/wda/setPasteboard", json!({ "content": "aGk=" })).await;
    assert_eq!(client.post("/wda/getPasteboard", json!({})).await, "aGk=");
    assert_eq!(
        client.failure("GET", "/alert/text", json!({})).await,
        "404 no such alert",
        "reading the pasteboard accepted it"
    );
}

#[tokio::test(start_paused = true)]
async fn stale_and_broken_trees_last_for_their_count() {
    let client = suffering(Fault::StaleTree(2)).await;
    tap(&client).await.unwrap();
    for fresh in [false, false, true] {
        assert_eq!(client.source().await.contains("Taps: 1"), fresh);
    }
    client.phone.inject(Fault::BrokenSnapshot(Broken::Error, 1));
    assert_eq!(client.failure("GET", "/source", json!({})).await, "404 stale element reference");
    for how in [Broken::Untyped, Broken::NoWindow] {
        client.phone.inject(Fault::BrokenSnapshot(how, 1));
        assert!(!client.source().await.contains("Window"));
    }
    client.phone.inject(Fault::Relabel { from: "Go".into(), to: "Stop".into() });
    assert!(client.source().await.contains("Stop"));
}

#[tokio::test(start_paused = true)]
async fn dropped_keys_are_lost_once() {
    let client = suffering(Fault::DropKeys(2)).await;
    client.tap("Note").await;
    client.keys("abc").await;
    client.keys("def").await;
    assert_eq!(client.value("note"), "cdef");
}

#[tokio::test(start_paused = true)]
async fn a_passcode_defeats_unlock() {
    let client = suffering(Fault::LockWithPasscode).await;
    let (_, error) = client.send("POST", "/wda/apps/launch", json!({ "bundleId": SETTINGS })).await.unwrap();
    assert!(error["message"].as_str().unwrap().contains("could not be, unlocked"));
    assert_eq!(client.failure("POST", "/wda/unlock", json!({})).await, "500 unknown error");
    client.phone.clear_faults();
    assert_eq!(client.phone.foreground(), CUSTOM);
}

#[tokio::test(start_paused = true)]
async fn the_snapshot_after_home_stalls() {
    let client = suffering(Fault::StallAfterHome).await;
    client.post("/wda/pressButton", json!({ "name": "home" })).await;
    let start = Instant::now();
    assert!(client.source().await.contains(SPRINGBOARD));
    assert_eq!(start.elapsed().as_secs(), 61);
}

#[tokio::test(start_paused = true)]
async fn autocorrect_heeds_the_switch_that_another_app_turns_off() {
    let off = Effect::in_app(SETTINGS, [Effect::set("auto_correction", "0")]);
    let prompt = Effect::system_alert(Dialog::alert("Stop correcting?").button("Stop", [off]));
    let client = Client::custom([Row::button("Ask").on_tap([prompt]), Row::field("Note", "note")]).await;
    client.phone.inject(Fault::Autocorrect { from: "teh".into(), to: "the".into() });
    client.tap("Note").await;
    client.keys("teh ").await;
    client.tap("Ask").await;
    client.tap("Stop").await;
    client.keys("teh ").await;
    assert_eq!((client.value("note"), client.phone.foreground()), ("the teh ".into(), CUSTOM.into()));
}
