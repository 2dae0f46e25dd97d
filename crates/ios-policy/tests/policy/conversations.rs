//! Message boxes whose names and buttons say nothing of sending.

use ios_policy::Intent;
use ios_screen::Point;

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
    assert_eq!(asked(chat("אמא", "Aa", "hi")), [true, false, true]);
    assert_eq!(asked(chat("Mum", "رسالة", "hi")), [true, false, true]);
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
    assert!(!asked(chat("Today", "Add a task", "milk"), "Add a task"));
    assert!(!asked(chat("News", "Address", "example.com"), "Address"));
    assert!(!asked(chat("News", "Aa", "example.com").keyboard("go", "Go"), "Aa"));
    assert!(!asked(chat("Profile", "City", "Oslo").row("field", "Street"), "City"));
    let high_up = page().row("text", "Welcome").row("text", "Pick a name").row("field", "Aa");
    assert!(!asked(high_up.keyboard("return", "Return"), "Aa"));
}

#[test]
fn a_send_button_that_is_no_element_is_known_by_its_place() {
    for (draft, x, risky) in
        [("hi", 370.0, true), ("hi", 150.0, false), ("hi", 20.0, false), ("", 370.0, false)]
    {
        let field = node("TextView", [50, 520, 250, 40], &[("label", "Message"), ("value", draft)], "");
        let screen = page().raw(field + &node("Other", [350, 520, 40, 40], &[], "")).screen();
        assert_eq!(asks(Intent::PressAt(Point::new(x, 540.0)), &screen), risky, "{draft} {x}");
    }
}

#[test]
fn a_nameless_box_in_mid_screen_is_known_by_the_button_on_its_line() {
    for (kind, name, top, risky) in [
        ("TextView", "", 520, true),
        ("TextField", "", 520, true),
        ("TextField", "Nickname", 520, false),
        ("TextView", "", 570, false),
    ] {
        let field = node(kind, [50, 520, 250, 40], &[("label", name), ("value", "see you at 8")], "");
        let texts = page().row("text", "Home yet?").row("text", "Nearly");
        let screen = texts.raw(field + &named("Button", [350, top, 40, 40], "Up")).screen();
        assert_eq!(asks(Intent::Press(element(&screen, "Up")), &screen), risky, "{kind} {name} {top}");
    }
}
