use ios_policy::Intent;
use ios_screen::Point;

use crate::screens::{Page, asks, element, named, node, page};

fn return_asks(page: Page, name: &str) -> bool {
    let screen = page.screen();
    let field = Some(element(&screen, name));
    assert!(!asks(Intent::Type { field, text: "send and delete it all" }, &screen));
    let asked = asks(Intent::Return { field }, &screen);
    for text in ["hello\n", "hello\rthere", "\u{e007}"] {
        assert_eq!(asks(Intent::Type { field, text }, &screen), asked, "{text:?}");
    }
    assert_eq!(asks(Intent::Set { element: element(&screen, name), value: "hello\n" }, &screen), asked);
    asked
}

#[test]
fn a_return_key_is_judged_by_its_label_or_id() {
    for (label, id, risky) in [
        ("send", "Send", true),
        ("送信", "送信", true),
        ("lähetä", "Send", true),
        ("return", "Return", false),
        ("search", "Search", false),
        ("go", "Go", false),
        ("next", "Next", false),
        ("done", "Done", false),
    ] {
        let page = page().row("field", "Text").keyboard(label, id);
        assert_eq!(asks(Intent::PressAt(Point::new(350.0, 770.0)), &page.screen()), risky, "{label}");
        assert_eq!(return_asks(page, "Text"), risky, "{label}");
    }
}

#[test]
fn a_plain_return_may_send_from_a_composer() {
    for name in ["iMessage", "Add a comment…", "Nachricht", "chatInput"] {
        assert!(return_asks(page().row("field", name).keyboard("return", "Return"), name), "{name}");
    }
    assert!(!return_asks(
        page().row("field", "Search messages").keyboard("return", "Return"),
        "Search messages"
    ));
}

#[test]
fn return_may_press_the_button_that_goes_with_the_field() {
    let beside = named("TextField", [20, 500, 300, 40], "Aa") + &named("Button", [330, 500, 50, 40], "Send");
    assert!(return_asks(page().raw(beside), "Aa"));
    let form = || page().row("field", "Name").row("field", "Amount").row("button", "Pay Now");
    assert!(return_asks(form().keyboard("go", "Go"), "Amount"));
    assert!(!return_asks(
        page().row("field", "Name").row("button", "Delete Contact").keyboard("done", "Done"),
        "Name"
    ));

    let screen = form().keyboard("next", "Next").screen();
    let field = Some(element(&screen, "Name"));
    assert!(!asks(Intent::Type { field, text: "Ada\n" }, &screen));
    assert!(asks(Intent::Type { field, text: "Ada\t20\n" }, &screen));
    assert!(asks(Intent::Type { field, text: "Ada\n20\n" }, &screen));
}

#[test]
fn a_newline_in_a_document_is_a_newline() {
    for name in ["Note", "Message body"] {
        let body = node("TextView", [0, 116, 402, 400], &[("name", name), ("label", name)], "");
        let share = named("Button", [340, 62, 44, 44], "Share");
        assert!(!return_asks(page().raw(share + &body).keyboard("return", "Return"), name), "{name}");
    }
}

#[test]
fn return_in_a_dialog_answers_it() {
    let dialog = |text: &str| {
        let inside = named("StaticText", [57, 340, 288, 30], text)
            + &named("TextField", [57, 380, 288, 30], "Name")
            + &named("Button", [57, 480, 140, 40], "Cancel")
            + &named("Button", [200, 480, 140, 40], "OK");
        page().raw(node("Alert", [41, 330, 320, 200], &[("name", text), ("label", text)], &inside))
    };
    assert!(return_asks(dialog("Type its name to delete the project"), "Name"));
    assert!(!return_asks(dialog("New Folder"), "Name"));
}
