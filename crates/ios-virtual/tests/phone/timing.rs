//! Simulated time: costs, animations and seeded delays.

use std::collections::BTreeSet;

use ios_virtual::apps::{SETTINGS, TRAILS};
use ios_virtual::{Costs, Options, Timing};
use serde_json::json;
use tokio::time::Instant;

use crate::client::{Client, wait};

#[tokio::test(start_paused = true)]
async fn a_lean_read_saves_most_on_a_simulator_and_half_on_a_heavy_phone() {
    for (costs, saving) in [(Costs::simulator(), 6.0..8.0), (Costs::heavy(), 1.9..2.1)] {
        let client = Client::new(Options { costs, ..Options::default() }).await;
        client.phone.open(SETTINGS);
        let start = Instant::now();
        client.get("/source?excluded_attributes=visible,accessible").await;
        let lean = start.elapsed();
        client.source().await;
        let ratio = (start.elapsed() - lean).div_duration_f64(lean);
        assert!(saving.contains(&ratio), "{ratio}");
    }
}

/// Milliseconds from a tap on General until the phone is at rest.
async fn time_to_open(seed: u64) -> u128 {
    let client = Client::new(Options { timing: Timing::random(seed), ..Options::default() }).await;
    client.phone.open(SETTINGS);
    let start = Instant::now();
    client.tap("General").await;
    assert!(client.source().await.contains("Software Update"));
    start.elapsed().as_millis()
}

#[tokio::test(start_paused = true)]
async fn random_timings_vary_within_bounds_and_repeat_by_seed() {
    let mut times = BTreeSet::new();
    for seed in 0..40 {
        times.insert(time_to_open(seed).await);
    }
    assert!(times.len() > 10 && times.last() > Some(&1200) && times.last() < Some(&2900), "{times:?}");
    assert_eq!(time_to_open(7).await, time_to_open(7).await);
}

#[tokio::test(start_paused = true)]
async fn cool_off_waits_out_a_transition_that_would_swallow_a_tap() {
    let client = Client::on(SETTINGS, "General").await;
    let (x, y) = client.centre("label == 'About'").await;
    client.stroke(&[(x, y, 0)]).await;
    client.stroke(&[(350.0, y, 0)]).await;
    assert_eq!(
        client.phone.events().iter().filter_map(|event| event.tapped()).collect::<Vec<_>>(),
        ["About"]
    );
    client.post("/appium/settings", json!({ "settings": { "animationCoolOffTimeout": 2 } })).await;
    assert_eq!(client.source().await.matches("<XCUIElementTypeNavigationBar").count(), 1);
}

#[tokio::test(start_paused = true)]
async fn the_picture_hash_counts_the_pictures_of_a_still_page_a_caret_and_a_video() {
    let client = Client::on(SETTINGS, "Settings").await;
    let pictures = async || {
        let mut hashes = BTreeSet::new();
        for _ in 0..20 {
            hashes.insert(client.phone.picture_hash());
            wait(100).await;
        }
        hashes.len()
    };
    assert_eq!(pictures().await, 1);
    client.tap("Search").await;
    assert_eq!(pictures().await, 2);
    client.phone.open_page(TRAILS, "Intro");
    assert_eq!(pictures().await, 20);
}
