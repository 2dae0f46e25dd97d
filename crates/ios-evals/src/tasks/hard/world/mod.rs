//! The phone of the hard tasks: eight more apps, and one made-up life across them. Today is Wednesday 15 April.
//!
//! A key that starts with `form.` or `shown.` only fills in a form or a page, and may be left changed.

mod bank;
mod home;
mod mail;
mod planner;
mod travel;

use ios_mcp::virtual_phone::VirtualPhone;
use ios_mcp::virtual_phone::apps::MESSAGES;
use ios_mcp::virtual_phone::ui::{Effect, Row};

pub const MAIL: &str = "com.example.mail";
pub const CALENDAR: &str = "com.example.calendar";
pub const LISTS: &str = "com.example.lists";
pub const PENNY: &str = "com.example.penny";
pub const RAILWAY: &str = "com.example.railway";
pub const TAVOLA: &str = "com.example.tavola";
pub const SKIES: &str = "com.example.skies";
pub const ZUHAUSE: &str = "com.example.zuhause";

/// What has come since the stock threads end. Much of it takes back what was said before.
const LATER_TEXTS: [(&str, &[&str]); 4] = [
    (
        "Maya Patel",
        &[
            "That’s four of us, counting you.",
            "Make it 8:00 instead. And Omar is coming too.",
            "Your concert ticket was $54.25, by the way.",
        ],
    ),
    ("Ben Walker", &["They changed the door code today. It’s 9052 now."]),
    (
        "Iris Novak",
        &[
            "Please buy oat milk, batteries, limes, rice and basil.",
            "Forget the batteries. Get honey and eggs too.",
        ],
    ),
    ("Leo Rossi", &["You owe me $18.00 for the court.", "Plus $5.40 for the balls."]),
];

pub fn install(phone: &VirtualPhone) {
    let apps = [
        mail::app(),
        planner::calendar(),
        planner::lists(),
        bank::app(),
        travel::railway(),
        travel::tavola(),
        home::skies(),
        home::zuhause(),
    ];
    apps.into_iter().for_each(|app| phone.install(app));
    for (thread, texts) in LATER_TEXTS {
        receive(phone, thread, texts.iter().map(|text| Row::bubble(*text, false)));
    }
}

/// Adds to the end of a thread in Messages.
pub fn receive(phone: &VirtualPhone, thread: &str, bubbles: impl IntoIterator<Item = Row>) {
    assert!(phone.edit_rows(MESSAGES, thread, |rows| rows.extend(bubbles)), "there is no {thread}");
}

/// Has the first tap on a control set something else off too. A tap, unlike a time, comes however slow the agent is.
pub fn interrupt(phone: &VirtualPhone, (app, page, label): (&str, &str, &str), effects: Vec<Effect>) {
    let mut is_found = false;
    phone.edit_rows(app, page, |rows| {
        for row in rows.iter_mut().filter(|row| row.label() == label) {
            *row = row.clone().on_tap([once(label, effects.clone())]);
            is_found = true;
        }
    });
    assert!(is_found, "{page} has no {label}");
}

fn once(name: &str, effects: impl IntoIterator<Item = Effect>) -> Effect {
    let key = format!("shown.{name}");
    Effect::branch(&key, "", [Effect::set(&key, "1")].into_iter().chain(effects), [])
}
