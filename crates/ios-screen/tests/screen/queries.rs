use ios_screen::{Answer, Check, Doubt, Evidence, Query, Role, Screen, Target, fold, has_words, holds_value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::build::*;

fn ask<'s>(screen: &'s Screen, text: &str, check: Check) -> Answer<'s> {
    Query { target: &Target::text(text), check: &check }.ask(screen)
}

fn saying(line: &str) -> Screen {
    list("Page", [cell([caption(line)])])
}

#[test]
fn a_denial_does_not_say_what_it_denies() {
    for (line, words) in [
        ("Not Connected", "Connected"),
        ("Your message could not be sent.", "sent"),
        ("This card isn’t verified", "verified"),
        ("No longer available", "available"),
        ("Nicht verbunden", "verbunden"),
        ("Non connecté", "connecté"),
        ("Не подключено", "подключено"),
        ("Bağlı değil", "Bağlı"),
        ("未连接", "连接"),
        ("接続されていません", "接続"),
    ] {
        let screen = saying(line);
        assert!(matches!(ask(&screen, words, Check::Present), Answer::Fails(Evidence::Denied(_))), "{line}");
        assert!(ask(&screen, line, Check::Present).holds(), "{line}");
    }
    for (line, words) in [("No problems. Connected", "Connected"), ("Do Not Disturb, On", "On")] {
        assert!(ask(&saying(line), words, Check::Present).holds(), "{line}");
    }
}

#[test]
fn words_soon_after_a_denial_are_neither_there_nor_absent() {
    for (line, words) in [
        ("Your order was not successfully placed", "placed"),
        ("No files were deleted", "deleted"),
        ("Nothing was deleted", "deleted"),
        ("Neither saved nor sent", "sent"),
        ("Nicht mit dem Internet verbunden", "verbunden"),
        ("Сообщение не было отправлено", "отправлено"),
        ("Sans Serif", "Serif"),
        ("Salvo no iCloud", "iCloud"),
    ] {
        let screen = saying(line);
        for check in [Check::Present, Check::Absent] {
            assert_eq!(ask(&screen, words, check), Answer::CannotTell(Doubt::Denial), "{line}");
        }
        assert!(ask(&screen, line, Check::Present).holds(), "{line}");
    }
    for (line, words) in [
        ("Invoice no 42", "42"),
        ("Not sent but saved", "saved"),
        ("No fees\nPayment sent", "Payment sent"),
        ("Non-stop flight booked", "booked"),
    ] {
        assert!(ask(&saying(line), words, Check::Present).holds(), "{line}");
    }
}

#[test]
fn text_in_a_row_is_text_and_a_search_does_not_find_itself() {
    let screen = list("People", [field("Search", "Bob"), cell([caption("No results for Bob")])]);
    let text = Target::Text { text: "No results".into(), role: Some(Role::Text) };
    assert!(!Query { target: &text, check: &Check::Absent }.ask(&screen).holds());
    assert!(ask(&screen, "Bob", Check::Absent).holds() && !ask(&screen, "Bob", Check::Present).holds());
}

#[test]
fn a_search_that_found_nothing_is_no_hit_and_a_result_that_quotes_it_is_one() {
    for (line, is_hit) in [
        ("0 results for Dune", false),
        ("Dune was not found", false),
        ("Review: “Dune” is a triumph", true),
        ("Dune: No Way Home", true),
    ] {
        let screen = list("Films", [field("Search", "Dune"), cell([caption(line)])]);
        let answers = [Check::Present, Check::Absent].map(|check| ask(&screen, "Dune", check).holds());
        assert_eq!(answers, [is_hit, !is_hit], "{line}");
    }
}

#[test]
fn a_switch_that_is_on_is_selected_and_a_text_in_a_disabled_view_is_disabled() {
    let next = node("Other", [20, 700, 362, 50])
        .id("next")
        .set("enabled", "false")
        .with([text("Continue", [150, 715, 100, 20])]);
    let screen = app([page("Setup", [switch("Sync", "1")]), next]).lean();
    assert!(ask(&screen, "Sync", Check::Selected(true)).holds());
    assert!(ask(&screen, "Continue", Check::Enabled(false)).holds());
}

#[test]
fn an_amount_an_address_and_a_contraction_are_each_one_word() {
    for (text, part) in [
        ("Balance -$50.00", "$50.00"),
        ("-£5", "5"),
        ("1\u{202f}250 €", "250 €"),
        ("1'250 CHF", "250 CHF"),
        ("$.99", "99"),
        ("1/2 cup", "2 cup"),
        ("Raised $5K", "Raised $5"),
        ("john.smith@corp.com", "smith@corp.com"),
        ("sam@example.co.uk", "sam@example.co"),
        ("You won’t be charged", "You won"),
    ] {
        assert!(!has_words(text, part) && has_words(text, text), "{text}");
    }
    assert!(has_words("Call +1 415 555 0199", "415 555 0199") && has_words("Sent to a@b.co.", "a@b.co"));
    assert!(has_words("Tea - $5", "$5") && has_words("No. 5", "5") && has_words("Jan 2024 250 km", "250 km"));
}

#[test]
fn words_are_whole_words_and_whole_numbers() {
    for (text, part) in
        [("iOS Version, 18.2", "18.2"), ("Total: 5.", "5"), ("128GB", "128"), ("名称小明", "小明")]
    {
        assert!(has_words(text, part), "{text}");
    }
    for (text, part) in
        [("18.2", "18"), ("18.2", "2"), ("−5°", "5°"), ("1,250", "250"), ("only", "on"), ("a", " ")]
    {
        assert!(!has_words(text, part), "{text}");
    }
}

#[test]
fn no_guess_at_a_secret_gets_an_answer_of_its_own() {
    let screen = list("Page", [cell([caption("Incorrect [secret bank]")]), link("Help")]);
    for guess in ["password", "zzz", "Incorrect password"] {
        for check in [Check::Present, Check::Absent, Check::Count(0)] {
            assert_eq!(ask(&screen, guess, check), Answer::CannotTell(Doubt::Secret), "{guess}");
        }
    }
    assert!(ask(&screen, "Help", Check::Present).holds());
}

#[test]
fn a_wheel_holds_its_phrase_or_its_number_and_no_other_phrase() {
    let screen = app([node("PickerWheel", [0, 300, 100, 216]).value("5 minutes")]).lean();
    let holds = |wanted| holds_value(&screen.elements()[0], wanted);
    assert!(holds("5") && holds("5 Minutes") && !holds("5 hours") && !holds("50"));
}

#[test]
fn an_empty_view_over_content_is_a_veil_whatever_the_page() {
    let cover = || node("Other", FULL);
    let veil =
        |title, views: Vec<Node>| app([page(title, numbered(3))].into_iter().chain(views)).lean().veil();
    assert!(veil("Home", vec![cover()]).is_some());
    assert_eq!(veil("Home", vec![cover()]), veil("Other", vec![cover()]));
    assert_ne!(veil("Home", vec![cover()]), veil("Home", vec![cover(), cover()]));
    assert_eq!(veil("Home", vec![node("Other", [0, 600, 402, 274])]), None, "it lies over nothing");
    assert_eq!(app([cover(), page("Home", numbered(3))]).lean().veil(), None, "it is a background");
    let keyboards_window = window([view([cover()])]);
    assert_eq!(windows([window([page("Home", numbered(3))]), keyboards_window]).lean().veil(), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_text_has_itself_and_only_what_it_contains(text in "[aZ9 .,:−ß名ﬁİ\u{200b}'-]{1,12}", from in 0..12usize) {
        prop_assert_eq!(has_words(&text, &text), !fold(&text).is_empty());
        let piece: String = text.chars().skip(from).collect();
        prop_assert!(!has_words(&text, &piece) || fold(&text).contains(&fold(&piece)));
    }

    #[test]
    fn presence_and_absence_never_agree(line in "((not|no|sent|paid|1|10|未|,) ?){1,5}", words in "(not|sent|paid|1)( sent)?") {
        let screen = saying(&line);
        let [present, absent] = [Check::Present, Check::Absent].map(|check| ask(&screen, &words, check).holds());
        prop_assert!(!(present && absent));
        prop_assert!(present || absent || ask(&screen, &words, Check::Absent) == Answer::CannotTell(Doubt::Denial));
        prop_assert_eq!(absent, ask(&screen, &words, Check::Count(0)).holds());
    }
}

#[test]
fn a_deed_that_is_yet_to_be_done_is_not_affirmed() {
    let query = ios_screen::Query { target: &"delivered".into(), check: &ios_screen::Check::Present };
    for (label, holds) in [("Yet to be delivered", false), ("Delivered: No", false), ("Was delivered", true)]
    {
        assert_eq!(query.ask(&app([text(label, [20, 200, 300, 20])]).lean()).holds(), holds, "{label}");
    }
}
