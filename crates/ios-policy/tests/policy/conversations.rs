//! Message boxes whose names and buttons say nothing of sending.

use ios_policy::Intent;

use crate::screens::{Page, asks, element, named, node, page};

/// Texts above a box that is docked on the keyboard, with a button at each end and one inside.
fn chat(title: &str, name: &str, draft: &str) -> Page {
    let texts = ["Home yet?", "Nearly", "Get milk"]
        .iter()
        .fold(page().title(title), |page, text| page.row("text", text));
    let field =
        node("TextField", [56, 535, 290, 40], &[("name", name), ("label", name), ("value", draft)], "");
    let buttons =
        [("Plus", 8), ("Smile", 300), ("Up", 354)].map(|(label, x)| named("Button", [x, 535, 40, 40], label));
    texts.raw(field + &buttons.concat()).keyboard("return", "Return")
}

fn asked(page: Page) -> [bool; 3] {
    let screen = page.screen();
    ["Plus", "Smile", "Up"].map(|name| asks(Intent::Press(element(&screen, name)), &screen))
}

#[test]
fn the_last_control_beside_a_draft_is_asked_about() {
    assert_eq!(asked(chat("Mum", "Aa", "hi")), [false, false, true]);
    assert_eq!(asked(chat("אמא", "Aa", "hi")), [true, false, false]);
    assert_eq!(asked(chat("Mum", "Aa", "")), [false; 3]);
    assert_eq!(asked(chat("Mum", "Search", "hi")), [false; 3]);
}

#[test]
fn a_toolbar_under_a_draft_ends_in_its_send_button() {
    let field = node("TextView", [8, 490, 386, 40], &[("name", "Aa"), ("label", "Aa"), ("value", "hi")], "");
    let buttons =
        [("Plus", 8), ("Smile", 60), ("Up", 354)].map(|(label, x)| named("Button", [x, 535, 40, 40], label));
    let page = page().row("text", "Home yet?").row("text", "Nearly").raw(field + &buttons.concat());
    assert_eq!(asked(page.keyboard("return", "Return")), [false, false, true]);
}

#[test]
fn return_at_the_foot_of_a_conversation_is_asked_about() {
    let asked = |page: Page, name| {
        let screen = page.screen();
        asks(Intent::Return { field: Some(element(&screen, name)) }, &screen)
    };
    assert!(asked(chat("Mum", "Aa", "hi"), "Aa"));
    assert!(!asked(chat("News", "Address", "example.com"), "Address"));
    assert!(!asked(chat("News", "Aa", "example.com").keyboard("go", "Go"), "Aa"));
    assert!(!asked(chat("Profile", "City", "Oslo").row("field", "Street"), "City"));
    let high_up = page().row("text", "Welcome").row("text", "Pick a name").row("field", "Aa");
    assert!(!asked(high_up.keyboard("return", "Return"), "Aa"));
}
