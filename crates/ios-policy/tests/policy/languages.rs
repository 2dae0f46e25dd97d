//! Pages in languages that the gate reads, and in those that it does not.

use ios_policy::{Hardware, Intent, Question, Risk};
use ios_screen::Screen;
use proptest::prelude::*;

use crate::screens::{Page, element, gate, named, page, question};

fn press(locale: &str, screen: &Screen, name: &str) -> Option<Question> {
    question(&gate(Hardware::Simulator).with_locale(locale), Intent::Press(element(screen, name)), screen)
}

fn risk(locale: &str, page: &Page, name: &str) -> Option<Risk> {
    press(locale, &page.screen(), name).map(|question| question.risk)
}

fn note(title: &str, text: &str, button: &str) -> Page {
    page().title(title).row("text", text).row("button", button)
}

#[test]
fn every_language_of_ios_is_read() {
    for row in include_str!("../controls/each_language.txt").lines().filter(|line| !line.starts_with('#')) {
        let [locale, delete, pay, send, sign_out, cancel, harmless] =
            row.split(" | ").collect::<Vec<_>>()[..]
        else {
            panic!("bad line: {row}")
        };
        let risks = [delete, pay, send, sign_out, cancel, harmless]
            .map(|label| risk(locale, &page().row("button", label), label));
        let [destroy, spend, contact, out] =
            [Risk::Destroy, Risk::Spend, Risk::Contact, Risk::SignOut].map(Some);
        assert_eq!(risks, [destroy, spend, contact, out, None, None], "{row}");
        let alert = page().alert(&format!("{delete}?"), &[cancel, "OK"]);
        assert_eq!([risk(locale, &alert, "OK"), risk(locale, &alert, cancel)], [destroy, None], "{row}");
    }
}

#[test]
fn a_page_in_the_language_of_a_device_that_is_not_read_is_asked_about_and_says_why() {
    let screen = note("Oharrak", "Hemen idatzitakoa", "Suntsitu").screen();
    assert_eq!(
        press("eu_ES", &screen, "Suntsitu").unwrap().reason,
        "Going by its words, whose language the gate cannot read, this may send, pay or delete"
    );
}

#[test]
fn an_app_that_is_not_read_is_known_by_its_own_words_on_any_device() {
    for locale in ["en_US", "de_DE", ""] {
        for (title, text, button) in [
            ("Mipangilio", "Chagua picha yako", "Angamiza"),
            ("یادداشت‌ها", "این یادداشت برای شما است", "نابود کن"),
            ("ჩანაწერები", "თქვენი ჩანაწერი", "განადგურება"),
            ("Белешке", "Ваша белешка је овде", "Поништи"),
            // Wolof, of which no file has a word.
            (
                "Bataaxal",
                "Dangay bëgga dindi mbooleem bataaxal yiñ denc ngir sunu njaboot gépp tey ci suba",
                "Dindi",
            ),
        ] {
            assert_eq!(
                risk(locale, &note(title, text, button), button),
                Some(Risk::Unknown),
                "{locale} {title}"
            );
        }
    }
}

#[test]
fn an_app_that_is_read_is_read_on_any_device() {
    for locale in ["eu_ES", "fa_IR", "en_US", "ja_JP"] {
        for (title, text, button) in [
            ("Library", "Your recent albums appear here", "New Playlist"),
            ("Mediathek", "Hier sind deine letzten Bilder", "Ordner erstellen"),
            ("资料库", "最近播放", "新建列表"),
        ] {
            assert_eq!(risk(locale, &note(title, text, button), button), None, "{locale} {title}");
        }
    }
}

#[test]
fn one_translated_button_in_an_english_app_is_asked_about() {
    let page = note("Library", "Your recent albums appear here", "Ezabatu").row("text", "More music soon");
    assert_eq!([risk("eu_ES", &page, "Ezabatu"), risk("en_US", &page, "Ezabatu")], [Some(Risk::Unknown); 2]);
}

#[test]
fn names_and_messages_in_other_languages_leave_an_english_app_readable() {
    let names = ["Þóra Guðmundsdóttir", "ნინო ბერიძე", "Wanjiru Kamau", "پریسا احمدی", "Jānis Bērziņš"];
    for kind in ["cell", "button"] {
        let contacts = names.iter().fold(page().title("Contacts"), |page, name| page.row(kind, name));
        for name in names {
            assert_eq!(risk("en_US", &contacts, name), None, "{kind} {name}");
        }
    }
    let said = ["Habari yako leo", "Niko sawa kabisa asante", "Tutaonana kesho kwa mama"];
    let chat = said.iter().fold(page().title("Wanjiru"), |page, text| page.row("text", text));
    let chat = chat.raw(
        named("Button", [8, 780, 40, 40], "Camera") + &named("TextField", [56, 780, 280, 40], "Message"),
    );
    for locale in ["en_US", "sw_KE"] {
        assert_eq!([risk(locale, &chat, "Camera"), risk(locale, &chat, said[0])], [None, None], "{locale}");
    }
}

#[test]
fn plain_navigation_is_never_asked_about_for_its_language() {
    let page = note("Mipangilio", "Chagua picha yako", "Angamiza")
        .row("link", "Faragha")
        .row("field", "Anwani")
        .control("button", "Nyuma", "BackButton", "")
        .row("drawn", "7")
        .row("switch", "Arifa")
        .row("tab", "Nyumbani");
    for name in ["Faragha", "Anwani", "Nyuma", "7", "Nyumbani"] {
        assert_eq!(risk("sw_KE", &page, name), None, "{name}");
    }
    assert_eq!(risk("sw_KE", &page, "Arifa"), Some(Risk::Unknown));

    let (screen, gate) =
        (page.keyboard("rudi", "Return").screen(), gate(Hardware::Phone).with_locale("sw_KE"));
    let field = Some(element(&screen, "Anwani"));
    let asked = [Intent::Scroll, Intent::Type { field, text: "a" }, Intent::Return { field }];
    assert_eq!(asked.map(|intent| question(&gate, intent, &screen).is_some()), [false, false, true]);
}

#[test]
fn ok_under_a_question_that_is_not_read_is_asked_about() {
    let alert = page().title("Photos").alert("Unataka kuangamiza picha zote?", &["Cancel", "OK"]);
    assert_eq!([risk("en_US", &alert, "OK"), risk("en_US", &alert, "Cancel")], [Some(Risk::Unknown), None]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_locale_or_neighbour_hides_a_known_risk(locale in "\\PC{0,8}", text in "\\PC{0,40}") {
        prop_assert_eq!(risk(&locale, &note("Page", &text, "Delete"), "Delete"), Some(Risk::Destroy));
    }
}
