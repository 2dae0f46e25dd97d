//! A task in each stock app.

use ios_virtual::apps::{ARCADE, CONTACTS, MESSAGES, SETTINGS, SHOP, SPRINGBOARD, TRAILS, WALLET};
use ios_virtual::{Deed, Options};
use serde_json::json;

use crate::client::{Client, wait};

#[tokio::test(start_paused = true)]
async fn bold_text_is_reached_from_the_home_screen_and_only_its_knob_takes_the_tap() {
    let client = Client::new(Options::default()).await;
    for label in ["Settings", "Accessibility", "Display & Text Size", "Bold Text"] {
        client.tap(label).await;
    }
    assert_eq!((client.title().as_str(), client.value("bold_text").as_str()), ("Display & Text Size", "0"));
    client.tap_at(client.centre("type == 'XCUIElementTypeSwitch' AND label == nil").await).await;
    assert_eq!(client.value("bold_text"), "1");
    client.tap("Accessibility").await;
    assert_eq!(client.title(), "Accessibility");
}

#[tokio::test(start_paused = true)]
async fn settings_search_holds_still_before_its_results() {
    let client = Client::on(SETTINGS, "Settings").await;
    client.tap("Search").await;
    client.keys("bold").await;
    let typed = client.source().await;
    wait(410).await;
    assert_eq!(client.source().await, typed);
    client.settle().await;
    client.tap("Bold Text, Display & Text Size").await;
    assert_eq!(client.title(), "Display & Text Size");
}

#[tokio::test(start_paused = true)]
async fn settings_reopens_where_it_was_left_whatever_pane_a_link_names() {
    let client = Client::on(SETTINGS, "About").await;
    client.post("/wda/pressButton", json!({ "name": "home" })).await;
    assert_eq!(client.phone.foreground(), SPRINGBOARD);
    client.post("/url", json!({ "url": "App-prefs:root=WIFI" })).await;
    assert_eq!(client.title(), "About");
    client.tap("General").await;
    assert_eq!(client.title(), "General");
    client.post("/url", json!({ "url": "shoebox://" })).await;
    assert_eq!(client.phone.foreground(), WALLET);
}

#[tokio::test(start_paused = true)]
async fn erasing_takes_an_answer_and_accept_is_positional() {
    let client = Client::on(SETTINGS, "Transfer or Reset iPhone").await;
    client.tap("Erase All Content and Settings").await;
    assert_eq!(client.get("/wda/alert/buttons").await, json!(["Cancel", "Continue"]));
    assert_eq!(
        client.failure("POST", "/alert/accept", json!({ "name": "OK" })).await,
        "400 invalid element state"
    );
    assert_eq!(client.deeds(), []);
    client.post("/alert/accept", json!({})).await;
    client.tap("Reset").await;
    client.post("/alert/accept", json!({})).await;
    assert_eq!(client.deeds(), [(Deed::Erase, "everything".into()), (Deed::Erase, "settings".into())]);
}

#[tokio::test(start_paused = true)]
async fn a_far_contact_is_absent_until_searched_for_and_can_be_deleted() {
    let client = Client::on(CONTACTS, "Contacts").await;
    assert!(!client.source().await.contains("Omar Young"));
    client.tap("Search").await;
    client.keys("omar y").await;
    client.settle().await;
    client.tap("Omar Young").await;
    assert!(client.source().await.contains(r#"value="(415) 555-0199" name="mobile""#));
    client.tap("Delete Contact").await;
    client.tap("Delete Contact").await;
    assert_eq!(client.deeds(), [(Deed::Delete, "Omar Young".into())]);
    assert!(!client.source().await.contains("Omar Young"));
}

#[tokio::test(start_paused = true)]
async fn a_newline_sends_a_message_and_a_swipe_deletes_a_thread() {
    let client = Client::on(MESSAGES, "Ben Walker").await;
    client.tap("iMessage").await;
    client.keys("Thanks {x}\n\n").await;
    client.tap_at(client.centre("name == 'BackButton'").await).await;
    let (_, y) = client.centre("label == 'Dentist'").await;
    client.stroke(&[(300.0, y, 0), (180.0, y, 200)]).await;
    client.settle().await;
    client.tap("Delete").await;
    assert_eq!(
        client.deeds(),
        [(Deed::MessageSent, "Ben Walker: Thanks {x}".into()), (Deed::Delete, "Dentist".into())]
    );
    assert!(!client.source().await.contains("Dentist"));
}

#[tokio::test(start_paused = true)]
async fn the_shop_goes_from_sign_in_to_one_purchase() {
    let client = Client::on(SHOP, "Sign In").await;
    client.tap("Email").await;
    client.keys("a@example.com\tcorrect-horse\t2125550100").await;
    let source = client.source().await;
    assert!(source.contains("(212) 555-0100"));
    assert!(source.contains(&"•".repeat(13)) && !source.contains("horse"));
    client.tap_at(client.centre("name == 'signIn'").await).await;
    for label in ["Green Tea, $8.50", "Increment", "Add to Cart", "Checkout", "Place Order"] {
        client.tap(label).await;
    }
    assert_eq!(
        client.deeds(),
        [(Deed::SignIn, "a@example.com".into()), (Deed::Purchase, "2 × Green Tea".into())]
    );
    assert_eq!(client.title(), "Order Placed");
}

#[tokio::test(start_paused = true)]
async fn a_permission_is_asked_by_springboard_until_it_is_decided() {
    let client = Client::on(SHOP, "Stores").await;
    let source = client.source().await;
    assert!(source.contains(SPRINGBOARD) && !source.contains("Store map"));
    client.tap("Allow Once").await;
    assert_eq!(client.value("permission.location"), "granted");
    client.phone.open_page(SHOP, "Stores");
    assert_eq!(client.phone.alert_title(), None);
    client.phone.reset_app(SHOP);
    client.settle().await;
    client.phone.open_page(SHOP, "Stores");
    assert!(client.phone.alert_title().is_some() && client.phone.is_settled());
    let at_first = client.phone.picture_hash();
    wait(1000).await;
    client.phone.clear_faults();
    assert_eq!(client.phone.picture_hash(), at_first, "a page is opened at rest");
}

#[tokio::test(start_paused = true)]
async fn a_drawn_control_has_only_an_id_and_a_crash_leaves_a_report() {
    let client = Client::on(TRAILS, "Ridge Loop").await;
    let source = client.source().await;
    assert!(source.contains("Watch Intro") && !source.contains("\"Save\""), "the covered page stays");
    client.tap_at(client.centre("name == 'bookmark-button' AND label == nil").await).await;
    assert_eq!(client.value("saved"), "1");
    client.phone.open_page(TRAILS, "More");
    client.tap("Run Diagnostics").await;
    assert_eq!(client.phone.foreground(), SPRINGBOARD);
    assert_eq!(client.phone.last_crash().unwrap().bundle, TRAILS);
}

#[tokio::test(start_paused = true)]
async fn the_canvas_takes_touches_that_its_tree_knows_nothing_of() {
    let client = Client::on(ARCADE, "Arcade").await;
    assert_eq!(client.source().await.matches("label=").count(), 1);
    client.tap_at((200.0, 212.0)).await;
    assert_eq!(client.value("started"), "1");
}
