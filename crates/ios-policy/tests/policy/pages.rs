//! Controls whose effect is told by what surrounds them.

use ios_policy::{Hardware, Intent, Risk};
use ios_screen::{Point, Rect};

use crate::screens::{asks, element, gate, named, page, question};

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

/// Each of `risky` and `quiet` is tried as the one button under the texts.
#[track_caller]
fn check(title: &str, texts: &[&str], risky: &[&str], quiet: &[&str]) {
    let asked = |button: &&&str| {
        let page = texts.iter().fold(page().title(title), |page, text| page.row("text", text));
        let screen = page.row("button", button).screen();
        asks(Intent::Press(element(&screen, button)), &screen)
    };
    assert_eq!(
        risky.iter().chain(quiet).filter(asked).copied().collect::<Vec<_>>(),
        risky,
        "{title} {texts:?}"
    );
}

#[test]
fn a_checkouts_main_button_pays_under_any_name() {
    let risky =
        ["Agree and Continue", "Accept and continue", "Looks Good", "Finish", "Let's go", "Feed Me", "Done"];
    let quiet =
        ["Cancel", "Back", "Edit", "Change Address", "Add a Note", "Continue Shopping", "Terms of Use"];
    check("Your Trip", &["Total $412.20", "Visa ••4242"], &risky, &quiet);
    check("Checkout", &["$412.20"], &risky, &quiet);
    check("Enviar dinero", &["Importe 50,00 €", "Para Ana"], &["Aceptar", "Vamos"], &["Cancelar"]);
    check("Review", &["To Anna", "$250.00", "From Checking ••1234"], &["Looks Good"], &["Statements"]);
    check("Order Confirmed", &["Total $412.20", "Visa ••4242"], &[], &["Done", "OK", "Great"]);
    check("Order Details", &["Total $412.20", "Visa ••4242"], &[], &["Done", "Track Package"]);
    check("Budget", &["Total $412.20"], &[], &["Looks Good", "Categories"]);
}

#[test]
fn a_checkouts_other_buttons_stay_quiet() {
    let bill =
        page().title("Bag").row("button", "Pickup").row("link", "Visa ••4242").row("cell", "Total $9.00");
    let screen = bill.row("button", "Feed Me").raw(named("Button", [20, 700, 90, 20], "Allergens")).screen();
    let asked =
        ["Pickup", "Feed Me", "Allergens"].map(|name| asks(Intent::Press(element(&screen, name)), &screen));
    assert_eq!(asked, [false, true, false]);
}

#[test]
fn the_main_button_of_a_page_that_deletes_the_account_deletes_it() {
    let warning = "Enter your password to permanently delete your account";
    check(
        "Account",
        &[warning],
        &["Confirm", "Goodbye", "Verify"],
        &["Cancel", "Forgot password?", "Keep It"],
    );
    check("Delete Account", &["We are sorry to see you go"], &["Goodbye"], &["Not Now", "Download My Data"]);
    check("Help", &["How do I delete my account"], &[], &["Goodbye"]);
    let settings =
        page().row("text", warning).row("button", "Delete Account").row("button", "Licences").screen();
    assert!(!asks(Intent::Press(element(&settings, "Licences")), &settings));
}

#[test]
fn taking_a_priced_offer_is_asked_about() {
    let offers = ["Start Ride", "Choose Economy", "Join DashPass"];
    check(
        "Nearby",
        &["$1 to unlock + $0.39/min"],
        &offers,
        &["Choose Size", "Get Directions", "Try Again", "20%"],
    );
    check("Nearby", &["Four minutes away"], &[], &offers);
    check("Thanks", &["Add a tip for Marco"], &["20%"], &["No Thanks"]);
    check("Tip", &["Charged to Visa ••4242"], &["20%", "15 %"], &[]);
}

#[test]
fn trying_again_does_what_failed() {
    for text in ["Message failed to send", "Not Delivered", "Payment failed", "Nicht zugestellt"] {
        check("Anna", &[text], &["Retry", "Try Again"], &["Dismiss"]);
    }
    for text in ["Could not load posts", "No connection"] {
        check("Feed", &[text], &[], &["Retry", "Try Again"]);
    }
}

#[test]
fn a_button_that_is_a_phone_number_calls_it() {
    let numbers = ["+1 (415) 555-0134", "030 1234567", "415.555.0134", "\u{202a}+47 22 12 34 56\u{202c}"];
    check("Anna", &[], &numbers, &["2027-01-04", "192.168.100.200", "1,234,567,890", "1042", "10:30"]);
}

#[test]
fn a_slider_is_judged_whichever_way_it_goes() {
    let from = Point::new(200.0, 720.0);
    for label in ["Zum Bezahlen wischen", "Zum Bezahlen schieben", "Zum Kaufen wischen", "Swipe up to submit"]
    {
        let screen = page().row("text", "23,10 €").raw(named("Other", [20, 700, 360, 56], label)).screen();
        for to in [Point::new(380.0, 720.0), Point::new(200.0, 400.0)] {
            assert!(asks(Intent::Swipe { element: None, from, to }, &screen), "{label} {to:?}");
        }
    }
    check("Hilfe", &[], &[], &["Hinweise zum Bezahlen"]);
}

#[test]
fn a_dialog_drawn_from_plain_views_is_read_as_one() {
    for (text, choices, risky) in [
        ("Cancel your order?", &["Yes, cancel", "Keep it"][..], true),
        ("Delete message?", &["For everyone", "For me", "Cancel"], true),
        ("Delete repeating event", &["All events", "This event", "Cancel"], true),
        ("Sort by?", &["Newest", "Oldest", "Cancel"], false),
    ] {
        let mut drawn = named("StaticText", [20, 560, 362, 24], text);
        drawn.extend(
            choices.iter().enumerate().map(|(n, it)| named("Other", [20, 600 + 50 * n, 362, 44], it)),
        );
        let beneath = named("StaticText", [20, 646, 100, 3], "Row");
        let screen = page().row("text", "Inbox").raw(beneath + &drawn).screen();
        let asked = |name| asks(Intent::Press(element(&screen, name)), &screen);
        assert_eq!([asked(choices[0]), asked(choices[choices.len() - 1])], [risky, false], "{text}");
    }
}

#[test]
fn a_paywall_and_a_heading_say_what_their_button_does() {
    for (title, texts, button, risky) in [
        ("Go Further", ["$9.99/month", "All routes"], "Continue", true),
        ("Mehr", ["49,99 € / Jahr", "Alle Touren"], "Weiter", true),
        ("Go Further", ["$49.99", "Renews yearly"], "Continue", true),
        ("Add Cash", ["$50", "From checking"], "Add", true),
        ("Team", ["Your card will be charged $12.00 now.", "5 seats"], "Add seat", true),
        ("Plan", ["You will be charged $35.00 today", "Pro"], "Save", true),
        ("Add Item", ["$50", "Blue mug"], "Add", false),
    ] {
        let screen =
            page().title(title).row("text", texts[0]).row("text", texts[1]).row("button", button).screen();
        assert_eq!(asks(Intent::Press(element(&screen, button)), &screen), risky, "{texts:?}");
    }
}

#[test]
fn a_page_that_takes_a_swipe_up_takes_it_anywhere() {
    for (text, risky) in [("Swipe up to submit", true), ("Swipe up for more", false), ("Slide to pay", false)]
    {
        let screen = page().title("AAPL").row("text", "Market price $180.00").row("text", text).screen();
        let (from, to) = (Point::new(200.0, 600.0), Point::new(200.0, 300.0));
        assert_eq!(asks(Intent::Swipe { element: None, from, to }, &screen), risky, "{text}");
        assert_eq!(asks(Intent::Scroll, &screen), risky, "{text}");
    }
}
