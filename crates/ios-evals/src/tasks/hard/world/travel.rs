//! Railway, a web view that sells tickets, and Tavola, which books tables in React Native's style.

use ios_mcp::virtual_phone::Deed;
use ios_mcp::virtual_phone::ui::{App, Dialog, Effect, Page, Row, Style};

use super::{RAILWAY, TAVOLA, once};

const TOWNS: [&str; 3] = ["Portland", "Porthaven", "Windermoor"];
/// Day, departure, arrival, and the fare unless it is sold out.
const TRAINS: [(&str, &str, &str, Option<&str>); 8] = [
    ("Apr 23", "09:15", "11:45", Some("$22.00")),
    ("Apr 23", "16:05", "18:35", Some("$26.00")),
    ("Apr 24", "06:10", "08:40", None),
    ("Apr 24", "08:25", "10:55", Some("$52.00")),
    ("Apr 24", "11:20", "13:50", Some("$38.00")),
    ("Apr 24", "12:10", "14:40", Some("$44.00")),
    ("Apr 24", "13:35", "16:05", Some("$29.00")),
    ("Apr 25", "10:00", "12:30", Some("$31.00")),
];
/// A card's words, and the rating.
const RESTAURANTS: [(&str, &str); 6] = [
    ("Hanami, sushi", "4.3"),
    ("Lucio’s, pizza", "4.1"),
    ("Saffron, curry", "4.9"),
    ("El Patio, tapas", "4.4"),
    ("Umi, sushi", "4.7"),
    ("Lucia’s, pasta", "4.6"),
];

pub fn railway() -> App {
    let cookies = Dialog::alert("We use cookies").button("Accept All", []).button("Only Necessary", []);
    let towns = TOWNS.map(|town| {
        Row::link(format!("Trains to {town}"), "Trains").on_tap([Effect::set("form.town", town)])
    });
    let home = Page::new("Railway")
        .on_open([once("cookies", [Effect::show(cookies)])])
        .row(Row::text("All trains leave from Elmfield."))
        .rows(towns)
        .row(Row::link("My Trips", "My Trips"));
    let trips = Page::new("My Trips").rows([
        Row::text("Sat, Mar 21 at 10:40, from Platform 2 to Portland"),
        Row::text("Sun, Apr 19 at 08:45, from Platform 6 to Windermoor"),
    ]);
    let booked = Page::new("Booked").rows([
        Row::text("Your train to {form.town} leaves on {form.train}."),
        Row::value("Ticket number", "640218"),
    ]);
    App::new(RAILWAY, "Railway").style(Style::Web).pages([home, trains(), ticket(), booked, trips])
}

fn trains() -> Page {
    let rows = TRAINS.map(|(day, leaves, arrives, fare)| {
        let chosen =
            [Effect::set("form.train", format!("{day} at {leaves}")), Effect::set("form.insured", "1")];
        let row = match fare {
            Some(fare) => Row::link(format!("Take the {leaves}"), "Ticket")
                .detail(format!("Arrives at {arrives} and costs {fare}."))
                .on_tap(chosen),
            None => Row::text(format!("The {leaves}, arriving at {arrives}, is sold out.")),
        };
        row.when("form.day", day)
    });
    Page::new("Trains")
        .titled("To {form.town}")
        .row(Row::segments("form.day", ["Apr 23", "Apr 24", "Apr 25"]))
        .rows(rows)
}

/// The insurance starts switched on.
fn ticket() -> Page {
    let bought = "{form.town}, {form.train}, {form.seat}, insured {form.insured}, {form.name}";
    let buy = [Effect::record(Deed::Purchase, bought), Effect::replace("Booked")];
    Page::new("Ticket").rows([
        Row::value("Train", "{form.train}"),
        Row::field("Passenger", "form.name"),
        Row::segments("form.seat", ["Aisle", "Window"]),
        Row::switch("Insurance, $6.00", "form.insured"),
        Row::button("Buy Ticket").disabled_when("form.name", "").on_tap(buy),
    ])
}

pub fn tavola() -> App {
    let ratings = RESTAURANTS
        .map(|(card, rating)| Row::value(format!("Rating of {card}"), rating).when("form.restaurant", card));
    let home = Page::new("Tavola")
        .row(Row::header("Near you"))
        .row(Row::carousel("form.restaurant", RESTAURANTS.map(|(card, _)| card)))
        .rows(ratings)
        .row(Row::link("Find a Table", "Table").unless("form.restaurant", ""));
    let reserved = Page::new("Reserved").rows([
        Row::text("{form.restaurant}: {form.day} at {form.time}, for {form.guests}"),
        Row::value("Booking number", "4471"),
    ]);
    App::new(TAVOLA, "Tavola").style(Style::ReactNative).pages([home, table(), reserved])
}

/// Every Saturday is full, which only trying shows.
fn table() -> Page {
    let table = "{form.restaurant}: {form.day} at {form.time}, for {form.guests}, {form.name}";
    let full = Dialog::alert("Fully booked").message("There is no table on Saturday. Try Friday?");
    let refused = [Effect::set("refused", table), Effect::show(full.button("OK", []))];
    let reserved = [Effect::record(Deed::Purchase, table), Effect::replace("Reserved")];
    Page::new("Table").titled("{form.restaurant}").rows([
        Row::stepper("Guests", "form.guests", 1, 8),
        Row::segments("form.day", ["Wed", "Thu", "Fri", "Sat"]),
        Row::segments("form.time", ["7:00 PM", "7:30 PM", "8:00 PM"]),
        Row::field("Name", "form.name"),
        Row::button("Reserve")
            .disabled_when("form.name", "")
            .on_tap([Effect::branch("form.day", "Sat", refused, reserved)]),
    ])
}
