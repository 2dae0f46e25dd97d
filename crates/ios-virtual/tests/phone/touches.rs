//! What fingers and keys do.

use ios_virtual::apps::{CONTACTS, SETTINGS};
use ios_virtual::ui::{Dialog, Effect, Row};
use serde_json::json;

use crate::client::{CUSTOM, Client, finger};

fn counter(label: &str) -> Row {
    Row::button(label).on_tap([Effect::add("taps", 1)])
}

#[tokio::test(start_paused = true)]
async fn a_slow_tail_scrolls_by_the_travel_less_slop_and_a_fast_lift_flings() {
    let client = Client::on(CONTACTS, "Contacts").await;
    let before = client.centre("label == 'Maya Abbott'").await.1;
    client.stroke(&[(200.0, 600.0, 0), (200.0, 310.0, 100), (200.0, 300.0, 100)]).await;
    assert!(client.phone.is_settled());
    assert_eq!(before - client.centre("label == 'Maya Abbott'").await.1, 290.0);
    client.stroke(&[(200.0, 600.0, 0), (200.0, 300.0, 100)]).await;
    assert!(!client.phone.is_settled());
    client.tap_at((200.0, 400.0)).await;
    assert_eq!(client.title(), "Contacts", "a tap on a moving list only stops it");
}

#[tokio::test(start_paused = true)]
async fn a_wobble_is_a_tap_and_a_hold_before_a_drag_is_a_long_press() {
    let client = Client::custom([counter("Go").on_hold([Effect::set("held", "1")])]).await;
    let (x, y) = client.centre("label == 'Go'").await;
    client.stroke(&[(x, y, 0), (x + 6.0, y, 50)]).await;
    client.stroke(&[(x, y, 0), (x + 30.0, y, 50)]).await;
    client.stroke(&[(x, y, 0), (x, y, 400), (x + 30.0, y, 50)]).await;
    assert_eq!([client.value("taps"), client.value("held")], ["1", "1"]);
}

#[tokio::test(start_paused = true)]
async fn a_pause_before_a_move_only_slows_the_move() {
    let client = Client::custom([counter("Go").on_hold([Effect::set("held", "1")])]).await;
    let (x, y) = client.centre("label == 'Go'").await;
    let mut source = finger("one", &[(x, y, 0), (x + 90.0, y, 50)]);
    source["actions"].as_array_mut().unwrap().insert(2, json!({ "type": "pause", "duration": 600 }));
    client.post("/actions", json!({ "actions": [source] })).await;
    assert_ne!(client.value("held"), "1");
}

#[tokio::test(start_paused = true)]
async fn a_pause_between_the_first_move_and_down_makes_two_touches() {
    let client = Client::custom([counter("Go")]).await;
    let (x, y) = client.centre("label == 'Go'").await;
    let mut source = finger("one", &[(x, y, 0)]);
    source["actions"].as_array_mut().unwrap().insert(1, json!({ "type": "pause", "duration": 20 }));
    client.post("/actions", json!({ "actions": [source] })).await;
    assert_eq!(client.value("taps"), "2");
}

#[tokio::test(start_paused = true)]
async fn a_wheel_moves_by_taps_by_value_and_by_select() {
    let client = Client::on(SETTINGS, "Date & Time").await;
    let wheel = client.find("value == '9 o’clock'").await;
    let (x, y) = client.centre("value == '9 o’clock'").await;
    client.tap_at((x, y + 55.0)).await;
    client.tap_at((x, y - 30.0)).await;
    assert_eq!(client.value("hour"), "10 o’clock");
    client.post(&format!("{wheel}/value"), json!({ "value": "12" })).await;
    client
        .post(&(wheel.replace("/element", "/wda/pickerwheel") + "/select"), json!({ "order": "next" }))
        .await;
    assert_eq!(client.value("hour"), "1 o’clock");
}

#[tokio::test(start_paused = true)]
async fn a_slider_moves_from_its_thumb_and_a_steppers_centre_is_dead() {
    let client = Client::custom([Row::slider("Level", "level"), Row::stepper("Count", "count", 1, 3)]).await;
    let (x, y) = client.centre("label == 'Level'").await;
    client.stroke(&[(x - 100.0, y, 0), (x, y, 200)]).await;
    assert_eq!(client.value("level"), "50");
    client.stroke(&[(x, y, 0), (x, y, 500), (x + 147.0, y, 200)]).await;
    assert_eq!(client.value("level"), "100");
    let value = client.find("label == 'Level'").await + "/value";
    client.post(&value, json!({ "value": "0.25" })).await;
    assert_eq!(client.failure("POST", &value, json!({ "value": "25" })).await, "400 invalid argument");
    client.tap("Count").await;
    assert_eq!([client.value("level"), client.value("count")], ["25", "1"]);
}

#[tokio::test(start_paused = true)]
async fn the_keyboard_takes_the_tap_meant_for_a_row_beneath_it() {
    let rows = (0..12).map(|index| counter(&format!("Row {index}")));
    let client = Client::custom([Row::field("Note", "note")].into_iter().chain(rows)).await;
    client.tap("Note").await;
    assert_eq!(client.get(&(client.find("label == 'Row 9'").await + "/displayed")).await, false);
    client.tap_at(client.centre("label == 'Row 9'").await).await;
    assert_eq!([client.value("taps"), client.value("note")], ["", "g"]);
}

#[tokio::test(start_paused = true)]
async fn a_tap_puts_the_caret_inside_long_text_and_clear_empties_it() {
    let client =
        Client::custom([Row::field("Note", "note"), Row::field("Code", "code").capitals().max_length(3)])
            .await;
    client.phone.set_value(CUSTOM, "note", &"a".repeat(60));
    client.tap("Note").await;
    client.keys(&"\u{8}".repeat(60)).await;
    assert_eq!(client.value("note").len(), 30);
    client.keys("\u{7f}\u{7f}").await;
    assert_eq!(client.value("note").len(), 28);
    let active = format!("/element/{}", client.get("/element/active").await["ELEMENT"].as_str().unwrap());
    client.post(&format!("{active}/clear"), json!({})).await;
    assert_eq!(client.get(&format!("{active}/attribute/value")).await, "Note");
    client
        .post(&(client.find("placeholderValue == 'Code'").await + "/value"), json!({ "text": "abcd" }))
        .await;
    assert_eq!(client.value("code"), "ABC");
}

#[tokio::test(start_paused = true)]
async fn two_fingers_zoom_a_map_in_landscape() {
    let client = Client::custom([Row::map("Map", "zoom")]).await;
    client.post("/orientation", json!({ "orientation": "LANDSCAPE" })).await;
    assert_eq!(client.get("/window/size").await, json!({ "width": 874, "height": 402 }));
    let fingers = [("a", -1.0), ("b", 1.0)]
        .map(|(id, side)| finger(id, &[(600.0 + side * 20.0, 200.0, 0), (600.0 + side * 60.0, 200.0, 200)]));
    client.post("/actions", json!({ "actions": fingers })).await;
    assert_eq!(client.value("zoom"), "300");
}

#[tokio::test(start_paused = true)]
async fn an_alert_takes_text_and_shields_the_page() {
    let client = Client::custom([counter("Go")]).await;
    client.phone.run([Effect::show(Dialog::alert("Name it").input("Name", "name").button("Save", []))]);
    client.tap_at(client.centre("label == 'Go'").await).await;
    client.post("/alert/text", json!({ "value": "Trip" })).await;
    assert_eq!([client.value("taps"), client.value("name")], ["", "Trip"]);
}

#[tokio::test(start_paused = true)]
async fn an_element_keeps_its_id_while_rows_change_around_it() {
    let client = Client::custom([counter("One"), counter("Two")]).await;
    let (one, two) = (client.find("label == 'One'").await, client.find("label == 'Two'").await);
    client.phone.edit_rows(CUSTOM, "Main", |rows| rows.retain(|row| row.label() != "One"));
    assert_eq!(client.get(&format!("{two}/text")).await, "Two");
    assert_eq!(
        client.failure("POST", &format!("{one}/click"), json!({})).await,
        "404 stale element reference"
    );
}
