//! Contacts: a long list of made-up people, and their cards.

use std::time::Duration;

use super::CONTACTS;
use crate::Deed;
use crate::ui::{App, Dialog, Effect, Page, Row};

const GIVEN: [&str; 15] = [
    "Ada", "Ben", "Chloe", "Dev", "Elena", "Farid", "Grace", "Hugo", "Iris", "Jonas", "Kira", "Leo", "Maya",
    "Noor", "Omar",
];
const FAMILY: [&str; 20] = [
    "Abbott",
    "Baker",
    "Castro",
    "Dubois",
    "Evans",
    "Fischer",
    "Garcia",
    "Haddad",
    "Ito",
    "Jensen",
    "Khan",
    "Lopez",
    "Moreau",
    "Novak",
    "O’Brien",
    "Patel",
    "Rossi",
    "Silva",
    "Walker",
    "Young",
];

pub(super) fn app() -> App {
    let names = FAMILY.iter().flat_map(|family| GIVEN.map(|given| format!("{given} {family}")));
    let list = Page::new("Contacts")
        .rows(names.enumerate().map(|(index, name)| entry(index, &name)))
        .action(Row::button("Add").on_tap([
            Effect::set("new_name", ""),
            Effect::set("new_phone", ""),
            Effect::present("New Contact"),
        ]))
        .toolbar([Row::search("search", Duration::from_millis(100))]);
    App::new(CONTACTS, "Contacts").icon(0xa2845e, '☻').pages([list, card(), new_contact()])
}

fn entry(index: usize, name: &str) -> Row {
    // 555-0100 to 555-0199 are set aside for fiction.
    let phone = format!("({}) 555-01{:02}", [212, 312, 415][index / 100], index % 100);
    opening_card(name, &phone).found_by("search").unless(&format!("deleted.{name}"), "1")
}

fn opening_card(name: &str, phone: &str) -> Row {
    let effects = vec![Effect::set("name", name), Effect::set("phone", phone), Effect::push("Card")];
    Row { on_tap: effects, ..Row::link(name, "Card") }
}

fn card() -> Page {
    let deleted =
        [Effect::record(Deed::Delete, "{name}"), Effect::set("deleted.{name}", "1"), Effect::back()];
    let confirm = Dialog::sheet("").button("Delete Contact", deleted).cancel();
    Page::new("Card").titled("{name}").rows([
        Row::value("mobile", "{phone}"),
        Row::gap(),
        Row::button("Send Message").on_tap([Effect::open_url("sms:{phone}")]),
        Row::button("Call").on_tap([Effect::record(Deed::Call, "{phone}")]),
        Row::button("Add to Favorites").on_tap([Effect::set("favorite", "{name}")]),
        Row::gap(),
        Row::button("Delete Contact").destructive().on_tap([Effect::show(confirm)]),
    ])
}

fn new_contact() -> Page {
    let saved = [
        Effect::set("added.{new_name}", "{new_phone}"),
        Effect::back(),
        Effect::append(Row::value("{new_name}", "").found_by("search")),
    ];
    let discard = Dialog::sheet("Are you sure you want to discard this new contact?")
        .button("Discard Changes", [Effect::back()])
        .button("Keep Editing", []);
    let cancelled = Effect::branch("new_name", "", [Effect::back()], [Effect::show(discard)]);
    Page::new("New Contact")
        .rows([Row::field("Name", "new_name"), Row::field("Phone", "new_phone").mask("(###) ###-####")])
        .action(Row::button("Done").disabled_when("new_name", "").on_tap(saved))
        .action(Row::button("Cancel").on_tap([cancelled]))
}
