use ios_policy::{Hardware, Redactor, Settings};
use ios_screen::PART_OF_A_SECRET;
use proptest::prelude::*;

fn plain(hardware: Hardware) -> Redactor {
    Redactor::new(&Settings::default(), hardware).unwrap()
}

fn knowing(secret: &str) -> Redactor {
    let mut redactor = plain(Hardware::Simulator);
    redactor.remember("demo", &secret.into());
    redactor
}

#[test]
fn a_secret_is_named_and_a_damaged_copy_is_not() {
    let redactor = knowing("tr0ub4dor-horse");
    assert_eq!(redactor.scrub("tr0ub4dor-horse").unwrap(), "[secret demo]");
    assert_eq!(redactor.scrub("Wrong: tr0ub4dor-horse.").unwrap(), "Wrong: [secret demo].");
    for damaged in ["Tr0ub4dor-horse", "tr0u b4do r-ho rse", "tr0ub4dor", "tr0ub4dorhorse"] {
        assert_eq!(redactor.scrub(damaged).unwrap(), PART_OF_A_SECRET, "{damaged}");
    }
    assert_eq!(redactor.clean("Hello TR0UB4DOR-HO…"), "Hello [part of a secret]…");
    assert!(!format!("{redactor:?}").contains("tr0ub"));
}

#[test]
fn a_secret_is_known_on_either_side_of_an_ellipsis_and_however_its_accents_are_written() {
    let redactor = knowing("Zebra-77-quilt-mango-99");
    assert_eq!(
        redactor.clean("Key Zebra-77…mango-99."),
        format!("Key {PART_OF_A_SECRET}…{PART_OF_A_SECRET}")
    );
    assert_eq!(redactor.clean("...quilt-mango-99 copied"), format!("...{PART_OF_A_SECRET} copied"));
    assert_eq!(redactor.scrub("Loading… zebras..."), None);
    assert!(!knowing("Crème-brûlée-77").clean("Cre\u{300}me-bru\u{302}le\u{301}e-77").contains("77"));
    assert_eq!(redactor.clean("4111, 1111, 1111, 1111"), "[card ending 1111]");
}

#[test]
fn ordinary_words_inside_a_secret_are_left_alone() {
    assert_eq!(knowing("tr0ub4dor-horse").scrub("horse"), None);
    assert_eq!(knowing("password123").scrub("Forgot Password?"), None);
    assert_eq!(knowing("password123").scrub("a password is needed"), None);
    assert_eq!(knowing("ada@example.com").scrub("Visit example.com"), None);
    assert_eq!(knowing("1234").clean("Order 912345, PIN 1234"), "Order 912345, PIN [secret demo]");
    assert_eq!(knowing("").scrub("anything"), None);
}

#[test]
fn a_marker_survives_a_second_pass() {
    for secret in ["secret", "demo", "part"] {
        let redactor = knowing(secret);
        assert_eq!(redactor.clean("[secret demo] [part of a secret]"), "[secret demo] [part of a secret]");
    }
}

#[test]
fn of_two_secrets_the_one_that_is_whole_is_named() {
    let mut redactor = knowing("hunter2-long-form");
    redactor.remember("short", &"hunter2".into());
    assert_eq!(redactor.scrub("hunter2").unwrap(), "[secret short]");
    assert_eq!(redactor.scrub("hunter2-long-form").unwrap(), "[secret demo]");
}

#[test]
fn secrets_that_start_alike_are_told_apart() {
    let mut redactor = plain(Hardware::Simulator);
    (0..1000).for_each(|n| redactor.remember(&format!("n{n}"), &format!("pass&word-{n:03}").into()));
    redactor.remember("latest", &"pass&word-500".into());
    assert_eq!(
        redactor.clean("pass&word-007, pass%26word-999, PASS WORD 123, pass&word-500, [secret n500]"),
        "[secret n7], [secret n999], [part of a secret], [secret latest], [secret n500]"
    );
}

#[test]
fn a_copy_may_start_inside_another_but_a_pin_takes_no_digit_after_it() {
    assert_eq!(knowing("7r4lr-7rnzx-i7").clean("7r4lr-7rnzx-i7R4LR-7RNZX"), "[secret demo]");
    assert_eq!(knowing("000000").clean("Code 000000, 0 left"), "Code [secret demo], 0 left");
}

#[test]
fn a_secret_that_looks_escaped_is_found_either_way() {
    let redactor = knowing("50%26\\n&amp;");
    for copy in ["50%26\\n&amp;", "50%2526%5Cn%26amp%3B", "50%26\\n&amp;amp;"] {
        assert_eq!(redactor.clean(copy), "[secret demo]", "{copy}");
    }
}

#[test]
fn escaped_copies_are_found() {
    let redactor = knowing("a&b \"c\"/é😀");
    for escaped in [
        "a%26b%20%22c%22%2F%C3%A9%F0%9F%98%80",
        "a%26b+%22c%22/%c3%a9%f0%9f%98%80",
        r#"a&b \"c\"\/\u00e9\ud83d\ude00"#,
        "a&amp;b &quot;c&#34;/&#xE9;😀",
    ] {
        assert_eq!(redactor.clean(&format!("<{escaped}>")), "<[secret demo]>", "{escaped}");
    }
}

#[test]
fn a_secret_that_repeats_itself_is_found_in_linear_time() {
    let started = std::time::Instant::now();
    for unit in ["x", "-", "ab", "%41"] {
        let secret = unit.repeat(8192 / unit.len());
        let mut redactor = knowing(&secret);
        redactor.note_typed(&format!("!{secret}"));
        assert_eq!(redactor.clean(&format!("<{secret}> + &lt;")), "<[secret demo]> + &lt;");
        assert_eq!(redactor.scrub(&format!("!{secret}")), None);
    }
    // Each took over half a minute when the search began again at every character.
    assert!(started.elapsed().as_secs() < 15);
    let redactor = knowing(&format!("{}tail", "x".repeat(100)));
    assert_eq!(redactor.clean(&format!("{}TAI…", "X".repeat(150))), "[part of a secret]…");
}

#[test]
fn only_the_start_of_what_was_typed_is_an_echo() {
    let mut redactor = knowing("tr0ub4dor horse");
    redactor.note_typed("é  Tr0ub4dor horse, or staple");
    assert_eq!(redactor.scrub("Draft:\n\u{200e}é\ttr0ub4dor horse"), None);
    assert_eq!(redactor.scrub("Saved: tr0ub4dor horse").unwrap(), "Saved: [secret demo]");
}

#[test]
fn cards_keep_their_last_four_digits() {
    let redactor = plain(Hardware::Simulator);
    for card in [
        "4111111111111111",
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111\u{a0}1111\u{2009}1111 - 1111",
        "4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
        "４１１１ １１１１ １１１１ １１１１",
        "٤١١١ ١١١١ ١١١١ ١١١١",
    ] {
        assert_eq!(redactor.clean(&format!("Card {card}.")), "Card [card ending 1111].", "{card}");
    }
    assert_eq!(redactor.clean("3782 822463 10005"), "[card ending 0005]");
    assert_eq!(redactor.clean("e12 4111 1111 1111 1111 12/29"), "e12 [card ending 1111] 12/29");
    for other in ["4111 1111 1111 1112", "1700000000004", "+1 555 010 0199", "2027-01-02 16:09:02"] {
        assert_eq!(redactor.clean(other), other);
    }
}

#[test]
fn addresses_are_hidden_on_a_phone_only() {
    let text = "To ada.b+x@mail.example.co.uk. 请联系bob@example.cn谢谢 @ada logo@2x.png";
    assert_eq!(plain(Hardware::Phone).clean(text), "To [email]. 请联系[email]谢谢 @ada logo@2x.png");
    assert_eq!(plain(Hardware::Simulator).clean(text), text);
}

#[test]
fn configured_patterns_add_to_ours() {
    let with = |pattern: &str| {
        Redactor::new(
            &Settings { redact_patterns: vec![pattern.into()], ..Settings::default() },
            Hardware::Phone,
        )
    };
    assert_eq!(with(r"ID-\d+|x*").unwrap().clean("ID-42 a@b.io"), "[redacted] [email]");
    assert!(with("(").unwrap_err().to_string().contains("redact_patterns"));
}

#[test]
fn pictures_hide_what_text_hides() {
    let redactor = knowing("tr0ub4dor-horse");
    for text in ["tr0ub4dor-horse", "[secret demo]", PART_OF_A_SECRET, "4111 1111 1111 1111"] {
        assert!(redactor.hides(text), "{text}");
    }
    assert!(!redactor.hides("A secret horse"));
}

#[test]
fn sealing_keeps_lines_and_drops_other_controls() {
    let sealed = plain(Hardware::Simulator).seal("a\u{1b}[2J\r\nb\t\u{202e}c 41111111\u{0}11111111");
    assert_eq!(&*sealed, "a[2J\nb c [card ending 1111]");
    assert_eq!(serde_json::to_value(&sealed).unwrap(), sealed.to_string());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_secret_survives(secret in "[!-~é漢]{6,20}", before in "\\PC{0,12}", after in "\\PC{0,12}") {
        let redactor = knowing(&secret);
        let text = format!("{before}{secret}{after}{secret}");
        prop_assert!(!redactor.scrub(&text).unwrap().contains(&secret));
        prop_assert!(!redactor.seal(&text).contains(&secret));
        let quoted = serde_json::to_string(&secret).unwrap();
        prop_assert!(redactor.clean(&quoted).contains("[secret demo]"));
    }

    #[test]
    fn no_card_survives_the_numbers_around_it(before in "[0-9 ]{0,12}", after in "[0-9 ]{0,12}") {
        let cleaned = plain(Hardware::Phone).clean(&format!("{before} 5555 5555 5555 4444 {after}"));
        prop_assert!(!cleaned.contains("5555 5555"), "{cleaned}");
    }
}
