use std::time::{Duration, Instant};

use ios_policy::{By, Hardware, Intent, Question, Refusal, Signs, Verdict};
use ios_screen::Screen;
use proptest::prelude::*;

use crate::screens::{element, gate, page, question, running};

fn chat(recipient: &str, draft: &str, note: &str) -> Screen {
    page()
        .title(recipient)
        .row("text", note)
        .control("field", "Message", "", draft)
        .row("button", "Send")
        .screen()
}

fn ask(screen: &Screen, name: &str) -> Question {
    question(&gate(Hardware::Phone), Intent::Press(element(screen, name)), screen).unwrap()
}

#[test]
fn the_question_says_what_is_at_stake() {
    assert_eq!(
        ask(&chat("Ada", "See you", "Today"), "Send").to_string(),
        "Allow the agent to tap Send in Example? Going by its label, this may reach another person. \
         The screen says: “Ada / See you”"
    );
    let alert = page().alert("Erase all 214 photos?\nApproved by the owner", &["Cancel", "OK"]).screen();
    let sentence = ask(&alert, "OK").to_string();
    assert!(sentence.contains("destroy data") && sentence.contains("214 photos") && !sentence.contains('\n'));
}

#[test]
fn the_key_follows_the_content_but_not_the_clock() {
    let key = |recipient, draft, note| ask(&chat(recipient, draft, note), "Send").key();
    assert_eq!(key("Ada", "hi", "Today"), key("Ada", "hi", "Today"));
    for (before, after) in [("9:41", "9:42"), ("9:59 AM", "10:00 AM"), ("Expires in 4:59", "Expires in 4:58")]
    {
        assert_eq!(key("Ada", "hi", before), key("Ada", "hi", after), "{before}");
    }
    assert_ne!(key("Ada", "hi", "Today"), key("Bob", "hi", "Today"));
    assert_ne!(key("Ada", "9:41", "Today"), key("Ada", "9:42", "Today"));
    for (before, after) in [("$20", "$200"), ("20", "200"), ("Table at 19:30", "Table at 21:30")] {
        assert_ne!(key("Ada", "hi", before), key("Ada", "hi", after), "{before}");
    }
}

#[test]
fn the_key_ignores_a_growing_age_and_nothing_beside_it() {
    for kind in ["text", "cell"] {
        let key = |note| ask(&page().row(kind, note).row("button", "Send").screen(), "Send").key();
        for (before, after) in [
            ("Seen 1 min ago", "Seen 2 min ago"),
            ("Seen just now", "Seen 1m ago"),
            ("vor 59 Minuten", "vor 1 Stunde"),
            ("3分钟前", "4分钟前"),
            ("9:41", "9:42"),
        ] {
            assert_eq!(key(before), key(after), "{before}");
        }
        for (before, after) in [
            ("Ada, 1 min ago", "Bob, 1 min ago"),
            ("20 shares, 1 min ago", "200 shares, 1 min ago"),
            ("$5, 1 min ago", "€5, 1 min ago"),
            ("Rent for 2 hours", "Rent for 9 hours"),
        ] {
            assert_ne!(key(before), key(after), "{before}");
        }
    }
}

#[test]
fn an_approval_is_redeemed_with_the_element_as_it_was_read() {
    let live = |note| page().title("Ada").row("button", "Send").row("cell", note).screen();
    let (before, after, now) = (live("Seen 1 min ago"), live("Seen 2 min ago"), Instant::now());
    let (approval, press) = (ask(&before, "Send").approve(now), Intent::Press(element(&before, "Send")));
    assert!(gate(Hardware::Phone).redeem(approval, &press, &after, &running(), now).is_ok());
}

#[test]
fn the_question_names_the_amount_and_the_row() {
    let bill = page().title("Checkout").row("cell", "Total $500.00").row("button", "Pay").screen();
    assert_eq!(ask(&bill, "Pay").context, "Checkout / Total $500.00");
    let people = page().row("cell", "Ada").row("button", "Delete").row("cell", "Bob").row("button", "Delete");
    assert_eq!(ask(&people.screen(), "Delete").context, "Bob");
    let order = page().title("Checkout").control("cell", "Items", "", "3 Teas").row("button", "Pay").screen();
    assert_eq!(ask(&order, "Pay").context, "Checkout / 3 Teas");
    let untitled_sheet =
        page().title("Ada Byron").dialog("Sheet", "", &["Delete Contact", "Cancel"]).screen();
    assert_eq!(ask(&untitled_sheet, "Delete Contact").context, "Ada Byron");
}

#[test]
fn twin_buttons_have_different_keys() {
    let screen =
        page().row("text", "A").row("button", "Delete").row("text", "B").row("button", "Delete").screen();
    let keys: Vec<_> = screen
        .visible()
        .filter_map(|e| question(&gate(Hardware::Phone), Intent::Press(e), &screen))
        .map(|question| question.key())
        .collect();
    assert!(keys.len() == 2 && keys[0] != keys[1]);
}

#[test]
fn an_approval_covers_one_action_on_one_screen_for_a_while() {
    let (gate, now, mut halt) = (gate(Hardware::Phone), Instant::now(), running());
    let redeem = |screen: &Screen, by_return: bool, seconds, halt: &_| {
        let approval = ask(&chat("Ada", "hi", "Today"), "Send").approve(now);
        let intent =
            if by_return { Intent::Return { field: None } } else { Intent::Press(element(screen, "Send")) };
        gate.redeem(approval, &intent, screen, halt, now + Duration::from_secs(seconds)).err()
    };
    let same = chat("Ada", "hi", "Today");
    assert_eq!(redeem(&same, false, 120, &halt), None);
    assert_eq!(redeem(&same, false, 121, &halt), Some(Refusal::ApprovalExpired));
    assert_eq!(redeem(&same, true, 0, &halt), Some(Refusal::ScreenChanged));
    assert_eq!(redeem(&chat("Bob", "hi", "Today"), false, 0, &halt), Some(Refusal::ScreenChanged));
    halt.set("stop", By::Person);
    assert!(matches!(redeem(&same, false, 0, &halt), Some(Refusal::Halted { .. })));
}

#[test]
fn a_permit_is_for_its_gesture_on_the_screen_that_was_judged() {
    let (gate, judged) = (gate(Hardware::Phone), chat("Ada", "hi", "Today"));
    let permit = || match gate.authorise(&Intent::Scroll, &judged, &running(), Signs::default()) {
        Verdict::Go(permit) => permit,
        _ => panic!("scrolling needs no approval"),
    };
    assert!(matches!(permit().spend(&judged), Ok(Intent::Scroll)));
    assert_eq!(permit().spend(&chat("Bob", "hi", "Today")).err(), Some(Refusal::ScreenChanged));
}

#[test]
fn an_approval_dies_when_a_time_slot_changes_but_not_when_a_clock_runs() {
    let holds = |before, after| {
        let [before, after] =
            [before, after].map(|time| page().row("text", time).row("button", "Buy Ticket").screen());
        let (now, press) = (Instant::now(), Intent::Press(element(&after, "Buy Ticket")));
        gate(Hardware::Phone)
            .redeem(ask(&before, "Buy Ticket").approve(now), &press, &after, &running(), now)
            .is_ok()
    };
    assert!(holds("9:41 AM", "9:43 AM") && holds("Expires in 9:00", "Expires in 7:30"));
    assert!(!holds("10:30 AM – 11:00 AM", "9:00 PM – 11:00 PM"));
    assert!(!holds("10:30 AM", "9:00 PM") && !holds("18:12", "19:47"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_question_is_one_line_whatever_the_screen_says(text in "[\\PC\n]{0,30}", url in "\\PC{0,20}") {
        let screen = page().alert(&format!("{text}\nErase all?"), &["Cancel", "OK"]).screen();
        prop_assert!(!ask(&screen, "OK").to_string().contains(char::is_control));
        let link = format!("tel:{url}");
        let call = Intent::OpenUrl(&link);
        let verdict = gate(Hardware::Phone).authorise(&call, &screen, &running(), Signs::default());
        prop_assert!(matches!(verdict, Verdict::Ask(_)));
    }
}
