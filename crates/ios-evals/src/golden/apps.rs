//! Stand-ins for the Apple apps that the golden flows need in more detail than the virtual iPhone has.

use ios_mcp::virtual_phone::apps::CONTACTS;
use ios_mcp::virtual_phone::ui::{App, Effect, Page, Row, Wheel};
use ios_mcp::virtual_phone::{Deed, Options, VirtualPhone};

use crate::Conditions;

const MONTHS: &str = "January February March April May June July August September October November December";

/// A virtual iPhone that every golden flow can run on.
pub fn phone(conditions: &Conditions) -> VirtualPhone {
    let phone = VirtualPhone::new(Options { timing: conditions.timing, ..Options::default() });
    phone.install(contacts());
    phone.install(maps());
    conditions.faults.iter().for_each(|fault| phone.inject(fault.clone()));
    phone
}

/// The long list's people, for a simulator to import.
pub(crate) fn vcards() -> String {
    let card = |family| {
        format!("BEGIN:VCARD\r\nVERSION:3.0\r\nN:{family};Sam;;;\r\nFN:Sam {family}\r\nEND:VCARD\r\n")
    };
    families().map(card).collect()
}

fn families() -> impl Iterator<Item = String> {
    (1..=300).map(|number| format!("Row{number:03}"))
}

fn contacts() -> App {
    let person = |family| {
        let name = format!("Sam {family}");
        Row::link(&name, "Card").on_tap([Effect::set("name", &name)])
    };
    let list = Page::new("Contacts")
        .rows(families().map(person))
        .action(Row::button("Add").on_tap([Effect::present("New Contact")]));
    let card = Page::new("Card").titled("{name}").action(Row::button("Edit").on_tap([Effect::push("Edit")]));
    let edit =
        Page::new("Edit").row(Row::button("Delete Contact").on_tap([Effect::record(Deed::Delete, "{name}")]));
    let birthday =
        [Wheel::new("month", MONTHS.split(' ')), Wheel::new("day", (1..=31).map(|day| day.to_string()))];
    let saved = [Effect::set("name", "{first} {last}"), Effect::back(), Effect::push("Card")];
    let form = Page::new("New Contact")
        .rows([
            Row::field("First name", "first"),
            Row::field("Last name", "last"),
            Row::field("Company", "company"),
            Row::gap(),
            Row::button("add birthday")
                .on_tap([Effect::set("has_birthday", "1")])
                .unless("has_birthday", "1"),
            Row::wheels(birthday.map(Wheel::wrapping)).when("has_birthday", "1"),
        ])
        .action(Row::button("Done").on_tap(saved));
    App::new(CONTACTS, "Contacts").pages([list, card, edit, form])
}

fn maps() -> App {
    let ask = Effect::ask_permission("location", "Allow “Maps” to use your location?");
    App::new("com.apple.Maps", "Maps").page(Page::new("Maps").on_open([ask]).row(Row::map("Map", "zoom")))
}
