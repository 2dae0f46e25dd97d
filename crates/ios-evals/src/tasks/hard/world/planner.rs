//! Calendar, with a date picker, and Lists, in React Native's style.

use ios_mcp::virtual_phone::Deed;
use ios_mcp::virtual_phone::ui::{App, Dialog, Effect, Page, Row, Style, Wheel};

use super::{CALENDAR, LISTS};

/// Title, start, place and guests.
const EVENTS: [(&str, &str, &str, &str); 5] = [
    ("Team review", "Thu, Apr 16 09:30", "Room 12", "Iris Novak"),
    ("Choir", "Thu, Apr 16 19:00", "Town Hall", "None"),
    ("Haircut", "Fri, Apr 17 11:00", "Mill Lane", "None"),
    ("Hike", "Sat, Apr 18 10:00", "Windermoor", "Leo Rossi"),
    ("Lunch", "Mon, Apr 20 12:30", "Canteen", "Noor Khan, Dev Ito"),
];

/// Each list's items. A ticked one starts with `+`.
const ITEMS: [(&str, &[&str]); 4] = [
    ("Groceries", &["Bread", "Limes", "Rice", "+Coffee"]),
    ("Packing", &["Passport", "Charger", "Boots", "+Tickets"]),
    ("To Do", &["Pay Leo", "Split the dinner bill", "Top up checking", "Set up Trails", "Clean the inbox"]),
    (
        "Before Flying",
        &[
            "Data Roaming on",
            "+Silent Mode on",
            "Low Power Mode on",
            "24-Hour Time on",
            "Auto-Lock at 1 minute",
            "Penny card: Use Abroad on",
        ],
    ),
];

pub fn calendar() -> App {
    let rows = EVENTS.map(|(title, start, ..)| {
        Row::link(title, title).detail(start).unless(&format!("shown.deleted.{title}"), "1")
    });
    let blank =
        [("title", ""), ("place", ""), ("day", "Today"), ("hour", "09 o’clock"), ("minute", "00 minutes")];
    let blank = blank.map(|(field, value)| Effect::set(format!("form.{field}"), value));
    let agenda = Page::new("Calendar")
        .row(Row::header("Today is Wed, Apr 15"))
        .rows(rows)
        .action(Row::button("Add").on_tap(blank).on_tap([Effect::present("New Event")]));
    App::new(CALENDAR, "Calendar").page(agenda).pages(EVENTS.map(event)).page(new_event())
}

fn event((title, start, place, guests): (&str, &str, &str, &str)) -> Page {
    let deleted = [
        Effect::record(Deed::Delete, title),
        Effect::set(format!("shown.deleted.{title}"), "1"),
        Effect::back(),
    ];
    let confirm = Dialog::sheet("Delete this event?").button("Delete", deleted).cancel();
    Page::new(title).rows([
        Row::value("Starts", start),
        Row::value("Location", place),
        Row::value("Guests", guests),
        Row::gap(),
        Row::button("Delete Event").on_tap([Effect::show(confirm)]),
    ])
}

/// While `shown.fragile` is set, the next Save crashes the app and saves nothing.
fn new_event() -> Page {
    let start = "{form.day} {form.hour} {form.minute}";
    let saved = [
        Effect::add("events", 1),
        Effect::set("title", "{form.title}"),
        Effect::set("place", "{form.place}"),
        Effect::set("start", start),
        Effect::back(),
        Effect::append(Row::text(format!("{{form.title}}, {start}, {{form.place}}"))),
    ];
    let save =
        Effect::branch("shown.fragile", "1", [Effect::set("shown.fragile", ""), Effect::crash()], saved);
    let hours = Wheel::new("form.hour", (0..24).map(|hour| format!("{hour:02} o’clock")));
    let minutes = Wheel::new("form.minute", (0..60).step_by(5).map(|minute| format!("{minute:02} minutes")));
    Page::new("New Event")
        .rows([
            Row::field("Title", "form.title"),
            Row::field("Location", "form.place"),
            Row::header("Starts"),
        ])
        .row(Row::wheels([Wheel::days("form.day"), hours.wrapping(), minutes.wrapping()]))
        .action(Row::button("Save").disabled_when("form.title", "").on_tap([save]))
        .action(Row::button("Cancel").on_tap([Effect::back()]))
}

pub fn lists() -> App {
    let index = Page::new("Lists").rows(ITEMS.map(|(name, _)| Row::link(name, name)));
    let mut app = App::new(LISTS, "Lists").style(Style::ReactNative).page(index);
    for (name, items) in ITEMS {
        for ticked in items.iter().filter_map(|item| item.strip_prefix('+')) {
            app = app.value(ticked, "1");
        }
        app = app.value(&format!("added.{name}"), "").page(list(name, items));
    }
    app
}

/// An item's tick is kept under its label. New items gather under `added.LIST`, and are counted under `count.LIST`.
fn list(name: &str, items: &[&str]) -> Page {
    let key = format!("form.{name}");
    let added = [
        Effect::add(format!("count.{name}"), 1),
        Effect::set(format!("added.{name}"), format!("{{added.{name}}}{{{key}}};")),
        Effect::append(Row::text(format!("{{{key}}}"))),
        Effect::set(&key, ""),
    ];
    let add = [Effect::branch(&key, "", [], added)];
    let ticks = items.iter().map(|item| item.trim_start_matches('+')).map(|item| Row::switch(item, item));
    Page::new(name).row(Row::header("Switch an item on to tick it off")).rows(ticks).toolbar([
        Row::field("New item", &key).on_return("Done", add.clone()),
        Row::button("Add").on_tap(add),
    ])
}
