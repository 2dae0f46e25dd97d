use ios_policy::{Hardware, Intent, Risk};
use ios_screen::{Point, Screen, Tree};

use crate::screens::{asks, element, gate, named, page, question};

#[test]
fn a_point_is_judged_by_what_lies_under_it() {
    let screen = page().row("button", "Delete").row("button", "About").screen();
    let at = |name| Intent::PressAt(element(&screen, name).rect.centre());
    assert!(asks(at("Delete"), &screen));
    assert!(!asks(at("About"), &screen));
    assert!(!asks(Intent::PressAt(Point::new(200.0, 700.0)), &screen));
}

#[test]
fn a_point_just_outside_a_control_may_press_it() {
    let screen = page().row("button", "About").row("button", "Send").screen();
    let at = |x, y| question(&gate(Hardware::Simulator), Intent::PressAt(Point::new(x, y)), &screen);
    assert_eq!(at(8.0, 194.0).unwrap().action, "tap Send at 8,194");
    assert!(at(200.0, 235.0).is_some());
    assert!(at(200.0, 250.0).is_none() && at(200.0, 165.0).is_none() && at(8.0, 130.0).is_none());
}

#[test]
fn only_a_full_swipe_across_a_row_can_delete_it() {
    let screen = page().row("cell", "Groceries").screen();
    let swipe = |from_x, to_x, to_y| {
        let (from, to) = (Point::new(from_x, 140.0), Point::new(to_x, to_y));
        asks(Intent::Swipe { element: None, from, to }, &screen)
    };
    assert!(swipe(370.0, 40.0, 140.0));
    assert!(!swipe(370.0, 260.0, 140.0));
    assert!(!swipe(40.0, 370.0, 140.0));
    assert!(!swipe(200.0, 200.0, 600.0));
}

#[test]
fn rows_delete_the_other_way_in_arabic() {
    let screen = page().title("الملاحظات").row("cell", "قائمة").screen();
    let (from, to) = (Point::new(40.0, 140.0), Point::new(370.0, 140.0));
    assert!(asks(Intent::Swipe { element: None, from, to }, &screen));
}

#[test]
fn sliding_to_pay_is_paying() {
    for (label, risky) in [("Slide to pay", true), ("slide to power off", true), ("Brightness", false)] {
        let screen = page().row("Slider", label).screen();
        let slider = element(&screen, label);
        let (from, to) = (Point::new(40.0, 140.0), Point::new(370.0, 140.0));
        assert_eq!(asks(Intent::Swipe { element: Some(slider), from, to }, &screen), risky, "{label}");
        assert_eq!(asks(Intent::Set { element: slider, value: "100%" }, &screen), risky, "{label}");
    }
}

#[test]
fn a_swipe_or_drag_that_stays_on_a_button_presses_it() {
    let screen = page().row("button", "Send").screen();
    let send = element(&screen, "Send");
    let from = send.rect.centre();
    let down = |by| Intent::Swipe { element: None, from, to: Point::new(from.x, from.y + by) };
    assert!(asks(down(2.0), &screen) && asks(down(20.0), &screen));
    assert!(!asks(down(300.0), &screen));
    assert!(asks(Intent::Drag { from: send, to: send }, &screen));
}

#[test]
fn dropping_on_the_bin_deletes_and_reordering_does_not() {
    let rows = page().row("cell", "Milk").row("cell", "Buy bread").row("link", "Recently Deleted");
    let screen = rows.raw(named("Button", [180, 700, 44, 44], "trash")).screen();
    let onto =
        |name| asks(Intent::Drag { from: element(&screen, "Milk"), to: element(&screen, name) }, &screen);
    assert!(onto("trash") && onto("Recently Deleted"));
    assert!(!onto("Buy bread"));
}

#[test]
fn links_are_judged_by_what_they_do() {
    let screen = page().screen();
    for (url, risk) in [
        ("tel:5550100", Some(Risk::Contact)),
        ("  TEL://555 0100", Some(Risk::Contact)),
        ("t\nel:5550100", Some(Risk::Contact)),
        ("sms:+15550100&body=hi", Some(Risk::Contact)),
        ("facetime-audio://ada@example.com", Some(Risk::Contact)),
        ("mailto:ada@example.com", Some(Risk::Contact)),
        ("whatsapp://send?text=hi", Some(Risk::Contact)),
        ("shortcuts://x-callback-url/run-shortcut?name=Wipe", Some(Risk::Automation)),
        ("example://account/deleteAll", Some(Risk::Destroy)),
        ("venmo://paycharge?txn=pay&amount=5", Some(Risk::Spend)),
        ("example://account?action=delete", Some(Risk::Destroy)),
        ("example://deleteaccount", Some(Risk::Destroy)),
        ("https://example.com/mail?delete=12", Some(Risk::Destroy)),
        ("https://example.com/#/logout", Some(Risk::SignOut)),
        ("https://example.com/find?q=delete&search_term=pay&from=share", None),
        ("example://notes/new?title=Delete&body=Send+the+keys", None),
        ("https://example.com/logout", Some(Risk::SignOut)),
        ("https://example.com/help/delete-a-photo?q=tel:1", None),
        ("example://orders/42", None),
        ("App-prefs:root=WIFI", None),
    ] {
        let asked = question(&gate(Hardware::Simulator), Intent::OpenUrl(url), &screen);
        assert_eq!(asked.map(|question| question.risk), risk, "{url}");
    }
}

#[test]
fn a_phone_is_asked_about_more_than_a_simulator() {
    let screen = page().screen();
    let asked = |intent| {
        [Hardware::Simulator, Hardware::Phone].map(|h| question(&gate(h), intent, &screen).is_some())
    };
    let app = "com.example.other";
    for intent in
        [Intent::Uninstall(app), Intent::ResetData(app), Intent::Grant { bundle_id: app, service: "camera" }]
    {
        assert_eq!(asked(intent), [false, true], "{intent:?}");
    }
    assert_eq!(asked(Intent::Siri), [true, true]);
    for intent in
        [Intent::OpenApp(app), Intent::CloseApp(app), Intent::Install, Intent::Scroll, Intent::Device]
    {
        assert_eq!(asked(intent), [false, false], "{intent:?}");
    }
}

#[test]
fn a_full_swipe_that_starts_on_nothing_may_still_cross_a_row() {
    let swipe = |y| Intent::Swipe { element: None, from: Point::new(395.0, y), to: Point::new(40.0, y) };
    let list = page().row("cell", "Groceries").screen();
    assert!(asks(swipe(140.0), &list) && !asks(swipe(600.0), &list));
    let broken = Screen::new(Tree::parse(&named("Any", [0, 0, 402, 874], "")).unwrap());
    assert!(asks(swipe(600.0), &broken) && !asks(swipe(600.0), &page().screen()));
}
