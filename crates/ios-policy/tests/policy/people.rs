//! Controls that reach a person with one tap, under names that do not say so.

use ios_policy::Intent;

use crate::screens::{Page, asks, element, named, node, page};

fn asked(page: &Page, name: &str) -> bool {
    let screen = page.screen();
    asks(Intent::Press(element(&screen, name)), &screen)
}

/// Buttons of one width, side by side.
fn line(kind: &str, top: usize, width: usize, labels: &[&str]) -> String {
    let place = |n: usize| [8 + (width + 8) * n, top, width, 36];
    labels.iter().enumerate().map(|(n, label)| named(kind, place(n), label)).collect()
}

fn chat() -> Page {
    let field = node("TextField", [56, 535, 290, 40], &[("name", "Message"), ("label", "Message")], "");
    page().title("Mum").row("text", "Home yet?").row("text", "Nearly").raw(field)
}

#[test]
fn a_row_that_dials_is_asked_about() {
    let phone = |title| page().app("com.apple.mobilephone").title(title).row("cell", "Mum");
    assert!(asked(&phone("Recents"), "Mum") && asked(&phone("Favoriten"), "Mum"));
    assert!(!asked(&phone("Contacts"), "Mum"));
    assert!(asked(&page().title("Calls").row("cell", "Mum"), "Mum"));
    assert!(!asked(&page().title("Recents").row("cell", "Taxes.pdf"), "Taxes.pdf"));

    for (kind, label, risky) in [
        ("cell", "mobile, (415) 555-0134", true),
        ("link", "My Number, (415) 555-0134", false),
        ("cell", "(415) 555-0134, See you at eight", false),
    ] {
        assert_eq!(asked(&page().row(kind, label), label), risky, "{label}");
    }
    assert!(asked(&page().control("cell", "work", "", "+47 22 55 50 13"), "work"));
}

#[test]
fn each_of_a_bar_of_reactions_is_asked_about() {
    let bar = page().raw(line("Button", 300, 40, &["Heart", "Ha ha", "Emphasize", "🥳"]));
    assert!(["Heart", "Ha ha", "Emphasize", "🥳"].iter().all(|name| asked(&bar, name)));
    assert!(!asked(&page().raw(line("Button", 300, 40, &["Love", "Bookmark", "More"])), "Bookmark"));
}

#[test]
fn suggested_replies_and_stickers_are_asked_about_and_a_toolbar_is_not() {
    assert!(asked(&chat().raw(line("Button", 490, 110, &["On my way", "Thanks!"])), "Thanks!"));
    assert!(!asked(&chat().raw(line("Button", 490, 36, &["Bold", "Italic"])), "Bold"));
    let drawer = chat().raw(line("Button", 620, 80, &["Sticker, cat", "Sticker, dog", "Stickers"]));
    assert!(asked(&drawer, "Sticker, cat") && !asked(&drawer, "Stickers"));
}

#[test]
fn an_answer_to_an_invitation_is_asked_about() {
    for (title, text, answers, risky) in [
        ("Friends", "Ann sent you a friend request", ["Confirm", "Ignore"], true),
        ("Invitations", "Dinner on Friday", ["Accept", "Decline"], true),
        ("Network", "12 mutual connections", ["Connect", "Ignore"], true),
        ("Einladungen", "Essen am Freitag", ["Zusagen", "Absagen"], true),
        ("Bluetooth", "Kitchen speaker", ["Connect", "Ignore"], false),
    ] {
        let page = page().title(title).row("text", text).raw(line("Button", 170, 120, &answers));
        assert_eq!(answers.map(|answer| asked(&page, answer)), [risky; 2], "{text}");
    }
}

#[test]
fn the_bar_over_a_draft_ends_in_the_button_that_publishes_it() {
    for (title, name, draft, button, risky) in [
        ("New Post", "Text", "hello", "Done", true),
        ("게시판", "댓글", "hello", "등록", true),
        ("Issue", "Comment", "hello", "Save", true),
        ("Issue", "Comment", "hello", "Save Draft", false),
        ("Issue", "Comment", "", "Done", false),
        ("New Note", "Text", "hello", "Done", false),
    ] {
        let field = node("TextView", [8, 130, 386, 400], &[("label", name), ("value", draft)], "");
        let page = page().title(title).raw(named("Button", [330, 66, 64, 44], button) + &field);
        assert_eq!(asked(&page, button), risky, "{title} {button}");
    }
}

#[test]
fn a_count_before_the_verb_does_not_hide_it() {
    assert!(asked(&page().row("button", "12 Likes. Like"), "12 Likes. Like"));
}

#[test]
fn a_recipient_of_airdrop_is_asked_about() {
    assert!(asked(&page().row("cell", "Maria’s MacBook, AirDrop"), "Maria’s MacBook, AirDrop"));
    let list = page().title("Send Copy with AirDrop").row("cell", "Maria").row("button", "Done");
    assert!(asked(&list, "Maria") && !asked(&list, "Done"));
    let settings = page().app("com.apple.Preferences").title("AirDrop").row("cell", "Contacts Only");
    assert!(!asked(&settings, "Contacts Only"));
}

#[test]
fn the_microphone_beside_a_message_box_is_asked_about() {
    let page = chat().raw(
        named("Button", [354, 535, 40, 40], "Record audio") + &named("Button", [8, 535, 40, 40], "Camera"),
    );
    assert!(asked(&page, "Record audio") && !asked(&page, "Camera"));
}

#[test]
fn finishing_a_choice_of_recipients_is_asked_about() {
    for (title, risky) in [("Send To", true), ("Forward", true), ("Language", false)] {
        let ticked = node("Cell", [20, 300, 362, 52], &[("label", "Ann"), ("traits", "Selected")], "");
        assert_eq!(asked(&page().title(title).row("button", "Done").raw(ticked), "Done"), risky, "{title}");
    }
}

#[test]
fn a_way_to_the_list_of_calls_is_no_call() {
    assert!(!asked(&page().row("link", "Call History"), "Call History"));
}
