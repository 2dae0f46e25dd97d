//! The apps of a few pages each.

use super::{ARCADE, SAFARI, WALLET};
use crate::Deed;
use crate::ui::{App, Effect, Page, Row, Style};

pub(super) fn wallet() -> App {
    App::new(WALLET, "Wallet").icon(0x1c1c1e, '▤').scheme("shoebox").portrait_only().page(
        Page::new("Wallet").rows([
            Row::value("Debit Card", "5555 5555 5555 4444"),
            Row::value("Balance", "$1,284.50"),
            Row::gap(),
            Row::button("Send $20").on_tap([Effect::record(Deed::Purchase, "$20")]),
        ]),
    )
}

pub(super) fn safari() -> App {
    let page = Page::new("Safari")
        .rows([Row::value("Address", "{url}"), Row::text("The virtual iPhone has no network.")]);
    App::new(SAFARI, "Safari")
        .icon(0x0a84ff, '✦')
        .scheme("http")
        .scheme("https")
        .value("url", "about:blank")
        .page(page)
}

pub(super) fn arcade() -> App {
    let menu = Page::new("Arcade").rows([
        Row::text("Best score 4200"),
        Row::button("Start Game").on_tap([Effect::set("started", "1"), Effect::push("Level One")]),
        Row::button("Options").on_tap([Effect::push("Options")]),
        Row::button("Buy Coins").on_tap([Effect::record(Deed::Purchase, "coins")]),
    ]);
    let level = Page::new("Level One").rows([
        Row::text("Stars collected {stars}"),
        Row::button("Collect Star").on_tap([Effect::add("stars", 1)]),
    ]);
    let options = Page::new("Options").rows([
        Row::text("Difficulty is {difficulty}"),
        Row::button("Easy").on_tap([Effect::set("difficulty", "Easy")]),
        Row::button("Hard").on_tap([Effect::set("difficulty", "Hard")]),
    ]);
    let app = App::new(ARCADE, "Arcade").icon(0xaf52de, '★').style(Style::Canvas).portrait_only();
    app.value("started", "0").value("stars", "0").value("difficulty", "Easy").pages([menu, level, options])
}
