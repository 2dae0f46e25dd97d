//! Controls whose effect is told by what surrounds them.

use ios_policy::{Hardware, Intent, Risk};
use ios_screen::Rect;

use crate::screens::{asks, element, gate, page, question};

#[test]
fn a_page_is_read_whatever_holds_its_text() {
    for kind in ["text", "cell", "drawn"] {
        for (title, text, button, risky) in [
            ("Manage", "Delete this album and its 30 photos?", "Yes", true),
            ("Review", "Transfer $500 to Bob", "Confirm", true),
            ("Review", "Send to 214 people", "Confirm", true),
            ("Last Step", "Visa ending 1111 will be charged $42.00", "Continue", true),
            ("Review Order", "Total €42,00", "Finish", true),
            ("Transfer", "$500 to Bob", "Done", true),
            ("Garden", "Are you sure you want to uproot it?", "Yes", true),
            ("Order Confirmed", "Total $42.00", "Done", false),
            ("Order Details", "Total $42.00", "Done", false),
            ("Budget", "Groceries $42.00", "Next", false),
            ("Tour", "Show tips?", "Yes", false),
        ] {
            let screen = page().title(title).row(kind, text).row("button", button).screen();
            assert_eq!(
                asks(Intent::Press(element(&screen, button)), &screen),
                risky,
                "{kind} {title} {text}"
            );
        }
    }
}

#[test]
fn a_permission_prompt_is_known_by_its_title() {
    for title in ["“Example” Would Like to Access Your Contacts", "“Example”想访问你的通讯录"]
    {
        let screen = page().alert(title, &["Cancel", "OK"]).screen();
        let risk = |hardware, name| {
            question(&gate(hardware), Intent::Press(element(&screen, name)), &screen).map(|asked| asked.risk)
        };
        assert_eq!(risk(Hardware::Phone, "OK"), Some(Risk::Permission), "{title}");
        assert_eq!([risk(Hardware::Phone, "Cancel"), risk(Hardware::Simulator, "OK")], [None, None]);
    }
}

#[test]
fn return_may_answer_the_alert_in_front() {
    for (text, risky) in [("Erase all photos?", true), ("Show tips?", false)] {
        let screen = page().alert(text, &["Cancel", "OK"]).screen();
        assert_eq!(asks(Intent::Return { field: None }, &screen), risky, "{text}");
    }
}

#[test]
fn an_id_is_read_with_its_words_run_together() {
    let asked = |id| {
        let screen = page().control("drawn", "", id, "").screen();
        asks(Intent::Press(element(&screen, id)), &screen)
    };
    for id in ["deletebutton", "btnsend", "LOGOUTBUTTON", "removeallitem", "paynow", "sharebtn"] {
        assert!(asked(id), "{id}");
    }
    for id in ["payload", "sender", "preset", "postcode", "bookmark", "undeleted", "orderlist"] {
        assert!(!asked(id), "{id}");
    }
}

#[test]
fn a_title_that_starts_like_a_command_opens_quietly() {
    for (label, risky) in
        [("Call me when you land", false), ("Like a Rolling Stone", false), ("Call Ada", true)]
    {
        let screen = page().row("link", label).screen();
        assert_eq!(asks(Intent::Press(element(&screen, label)), &screen), risky, "{label}");
    }
}

#[test]
fn words_seen_on_a_canvas_are_judged_like_buttons() {
    let lines = ["Wipe this save?", "Yes", "Buy 500 Gems", "$4.99", "Play", "Cancel"];
    let place = |top| Rect { x: 100.0, y: f64::from(top), width: 200.0, height: 30.0 };
    let screen =
        page().screen().with_seen(lines.map(String::from).into_iter().zip((200..800).step_by(80).map(place)));
    let asked = lines[1..].iter().map(|line| asks(Intent::Press(element(&screen, line)), &screen));
    assert_eq!(asked.collect::<Vec<_>>(), [true, true, true, false, false]);
}

#[test]
fn a_text_that_repeats_the_title_is_still_a_button() {
    for title in ["Delete Account", "Sign Out", "Pay"] {
        let screen = page().title(title).row("text", "This is permanent.").row("text", title).screen();
        assert!(asks(Intent::Press(element(&screen, title)), &screen), "{title}");
    }
}
