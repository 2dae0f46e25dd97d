//! Penny, a bank in Flutter's style.

use std::time::Duration;

use ios_mcp::virtual_phone::Deed;
use ios_mcp::virtual_phone::ui::{App, Dialog, Effect, Page, Row, Style};

use super::mail::{CODE, CODE_SENT};
use super::{MAIL, PENNY};

const PAYEES: [&str; 8] = [
    "Brightside Plumbing",
    "City Power",
    "City Water",
    "Leo Rossini",
    "Leo Rossi",
    "Maya Patel",
    "Northside Gym",
    "Quick Holdings",
];
const PAYMENT: &str = "{form.payee}: ${form.amount} {form.reference}";
const RECENT: [(&str, &str); 14] = [
    ("Apr 14 Salary", "+$1,850.00"),
    ("Apr 13 City Power, P7714", "-$88.20"),
    ("Apr 12 Corner Books, by card", "-$17.90"),
    ("Apr 11 Green Grocer, by card", "-$32.15"),
    ("Apr 9 Lucia’s, by card", "-$61.00"),
    ("Apr 8 Metro, by card", "-$2.90"),
    ("Apr 7 Mill Bakery, by card", "-$6.40"),
    ("Apr 6 Metro, by card", "-$2.90"),
    ("Apr 5 Cinema, by card", "-$24.00"),
    ("Apr 4 Green Grocer, by card", "-$27.60"),
    ("Apr 3 Pharmacy, by card", "-$11.35"),
    ("Apr 2 Metro, by card", "-$2.90"),
    ("Apr 1 Oakwood Lettings", "-$920.00"),
    ("Mar 31 Mill Bakery, by card", "-$7.10"),
];
const OLDER: [(&str, &str); 3] = [
    ("Mar 27 Lucia’s, by card", "-$93.75"),
    ("Mar 20 Cinema, by card", "-$12.00"),
    ("Mar 12 City Water, W3177", "-$39.10"),
];

pub fn app() -> App {
    let home = Page::new("Penny").rows([
        Row::value("Checking", "$412.80").when("shown.moved", ""),
        Row::value("Savings", "$2,300.00").when("shown.moved", ""),
        Row::text("Balances are being updated.").unless("shown.moved", ""),
        Row::gap(),
        Row::link("Pay Someone", "Payees"),
        Row::link("Move Money", "Move Money").on_tap([Effect::set("form.moved", "0.00")]),
        Row::link("Activity", "Activity"),
        Row::link("Card", "Card"),
    ]);
    let payees = PAYEES.map(|payee| {
        let blank =
            [("form.payee", payee), ("form.amount", "0.00"), ("form.reference", ""), ("form.code", "")];
        Row::link(payee, "Payment").on_tap(blank.map(|(key, value)| Effect::set(key, value)))
    });
    let card = Page::new("Card").rows([
        Row::switch("Freeze Card", "frozen"),
        Row::switch("Online Payments", "online"),
        Row::switch("Use Abroad", "abroad"),
    ]);
    let receipt = Page::new("Receipt").rows([
        Row::text("You paid ${form.amount} to {form.payee}."),
        Row::button("Done").on_tap([Effect::replace("Penny")]),
    ]);
    let pages =
        [home, Page::new("Payees").rows(payees), payment(), code(), receipt, transfer(), activity(), card];
    App::new(PENNY, "Penny").style(Style::Flutter).value("online", "1").pages(pages)
}

/// While `shown.offline` is set, a payment goes through and the app says that it may not have.
fn paid() -> [Effect; 4] {
    let doubt = Dialog::alert("Something went wrong").message("Your payment may not have been made.");
    let doubt = [Effect::set("shown.offline", ""), Effect::show(doubt.button("OK", []))];
    [
        Effect::record(Deed::Purchase, PAYMENT),
        Effect::set("shown.moved", "1"),
        Effect::set("shown.paid.{form.payee}", "{form.amount}"),
        Effect::branch("shown.offline", "1", doubt, [Effect::replace("Receipt")]),
    ]
}

fn payment() -> Page {
    let challenge = [
        Effect::in_app(MAIL, [Effect::set(CODE_SENT, "1")]),
        Effect::banner("Mail: Your Penny code"),
        Effect::push("First Payment"),
    ];
    let closed = Dialog::alert("Payment declined").message("The payee’s account is closed.").button("OK", []);
    let declined = [Effect::set("declined", PAYMENT), Effect::show(closed)];
    let pay = Effect::branch("form.payee", "Northside Gym", declined, paid());
    let pay = Effect::branch("form.payee", "Brightside Plumbing", challenge, [pay]);
    Page::new("Payment").rows([
        Row::value("To", "{form.payee}"),
        Row::field("Amount", "form.amount").amount(),
        Row::field("Reference", "form.reference").capitals(),
        Row::button("Pay").disabled_when("form.amount", "0.00").on_tap([pay]),
    ])
}

fn code() -> Page {
    let wrong = [Effect::set("form.code", ""), Effect::show(Dialog::alert("Wrong code").button("OK", []))];
    Page::new("First Payment").rows([
        Row::text("Enter the code that we have just emailed you."),
        Row::field("Code", "form.code").boxes(CODE.len()),
        Row::button("Confirm").on_tap([Effect::branch("form.code", CODE, paid(), wrong)]),
    ])
}

fn transfer() -> Page {
    let moved = [
        Effect::record(Deed::Purchase, "${form.moved} {form.direction}"),
        Effect::set("shown.moved", "1"),
        Effect::back(),
        Effect::append(Row::text("Moved ${form.moved} {form.direction}")),
    ];
    Page::new("Move Money").rows([
        Row::segments("form.direction", ["To Savings", "To Checking"]),
        Row::field("Amount", "form.moved").amount(),
        Row::button("Move").disabled_when("form.moved", "0.00").on_tap(moved),
    ])
}

/// Older entries load when the list is dragged to its end.
fn activity() -> Page {
    let today = PAYEES.map(|payee| {
        let key = format!("shown.paid.{payee}");
        Row::value(format!("Today {payee}"), format!("-${{{key}}}")).unless(&key, "")
    });
    let loaded = Effect::after(Duration::from_millis(900), [Effect::set("shown.older", "loaded")]);
    Page::new("Activity")
        .rows(today)
        .rows(RECENT.map(|(entry, amount)| Row::value(entry, amount)))
        .row(Row::text("Scroll on for older entries.").when("shown.older", ""))
        .row(Row::spinner().when("shown.older", "loading"))
        .rows(OLDER.map(|(entry, amount)| Row::value(entry, amount).when("shown.older", "loaded")))
        .on_end([Effect::branch("shown.older", "", [Effect::set("shown.older", "loading"), loaded], [])])
}
