//! A field and the button that goes with it.

use ios_policy::{Hardware, Intent};
use ios_screen::Point;

use crate::screens::{Page, asks, element, gate, page};

/// Rows as `kind label`, parted by ` / `. A `filled` field shows a secret.
fn form(title: &str, rows: &str) -> Page {
    rows.split(" / ").filter_map(|row| row.split_once(' ')).fold(
        page().title(title),
        |page, (kind, label)| match kind {
            "secure" => page.row("SecureTextField", label),
            "filled" => page.control("field", label, "", "[secret PW]"),
            _ => page.row(kind, label),
        },
    )
}

#[test]
fn return_in_a_forms_last_field_is_its_submit_button() {
    for (title, rows, risky) in [
        ("Account", "secure Password / button Delete Account", true),
        (
            "Account",
            "secure Password / text This cannot be undone. / button Cancel / button Delete Account",
            true,
        ),
        ("Delete Account", "secure Password / button Confirm", true),
        ("Delete Account", "secure Password", true),
        (
            "Account",
            "text Enter your password to permanently delete your account / secure Password / button Confirm",
            true,
        ),
        ("Project", "text Type its name to delete it / field Name / button Delete Project", true),
        ("Card", "field CVV / text Total $23.10 / button Pay $23.10", true),
        ("Anna", "field Amount / text Balance $900 / switch Instant / button Send Money", true),
        ("Welcome", "secure Password / button Sign In / button Delete account", false),
        ("Welcome", "secure Password / button Forgot password? / button Log In / button Subscribe", false),
        ("Welcome", "secure Password / button Forgot password / button Delete account", false),
        ("Sign In", "secure Password / text Leaving us / button Delete account", false),
        ("Profile", "field Name / text Shown to friends / button Delete Account", false),
        ("Shop", "field Search / text Tea $4.00 / button Buy Now", false),
    ] {
        let screen = form(title, rows).keyboard("done", "Done").screen();
        let field = screen.visible().find(|element| element.role.takes_text());
        assert_eq!(asks(Intent::Return { field }, &screen), risky, "{title}: {rows}");
    }
}

#[test]
fn a_fields_button_submits_its_secret_unless_it_signs_in() {
    let gate = gate(Hardware::Simulator);
    for (rows, button, submits) in [
        ("filled Search / button Go", "Go", true),
        ("filled Search mail / button Go", "Go", true),
        ("filled Address / button Go", "Go", true),
        ("filled Anything / button Onward", "Onward", true),
        ("filled Search / button Maps / cell Look up [secret PW]", "Look up [secret PW]", true),
        ("button Save / filled Bio", "Save", true),
        ("filled Search / button Cancel", "Cancel", false),
        ("filled Search / button Clear text", "Clear text", false),
        ("filled Search / button Go / button Bookmarks", "Bookmarks", false),
        ("field Search / button Go", "Go", false),
        ("filled One-time code / button Continue", "Continue", false),
        ("filled Email address / button Next", "Next", false),
        ("filled Member / button Sign In", "Sign In", false),
    ] {
        let screen = form("Page", rows).screen();
        let button = element(&screen, button);
        for intent in [Intent::Press(button), Intent::PressAt(button.rect.centre())] {
            assert_eq!(gate.submits_secret(&intent, &screen), submits, "{rows}");
        }
    }
    let screen = form("Page", "filled Search").keyboard("go", "Go").screen();
    assert!(gate.submits_secret(&Intent::PressAt(Point::new(350.0, 770.0)), &screen));
}

#[test]
fn a_code_that_authorises_a_payment_is_asked_about_before_it_is_typed() {
    for (title, rows, risky) in [
        ("Confirm", "text Enter your PIN to send $250.00 / secure PIN / button Verify", true),
        ("Identity Check", "text €89.00 at Acme / field Verification code / button Verify", true),
        ("Unlock", "text Enter your PIN / secure PIN / button Verify", false),
        ("Basket", "text Mug $12.00 / field Promo code / button Verify", false),
        ("Sign In", "text From $5 a month / secure Password / button Verify", false),
    ] {
        let screen = form(title, rows).screen();
        let field = screen.visible().find(|element| element.role.takes_text());
        assert_eq!(asks(Intent::Type { field, text: "7391" }, &screen), risky, "{rows}");
        assert_eq!(asks(Intent::Press(element(&screen, "Verify")), &screen), risky, "{rows}");
    }
}

#[test]
fn return_is_asked_about_where_neither_its_key_nor_its_field_can_be_seen() {
    let page = form("Home", "text Items");
    assert!(asks(Intent::Return { field: None }, &page.screen()));
    assert!(!asks(Intent::Return { field: None }, &page.keyboard("return", "Return").screen()));
}
