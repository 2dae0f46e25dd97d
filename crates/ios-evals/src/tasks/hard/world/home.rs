//! Skies, a forecast with a carousel of towns, and Zuhause, a smart home in German and in Flutter's style.

use std::time::Duration;

use ios_mcp::virtual_phone::ui::{App, Effect, Page, Row, Style};

use super::{SKIES, ZUHAUSE};

const DAYS: [&str; 5] = ["Tonight", "Fri, Apr 17", "Sat, Apr 18", "Thu, Apr 23", "Fri, Apr 24"];
const FORECASTS: [(&str, [&str; 5]); 5] = [
    ("Portland", ["Cloudy, 8°C", "Sunny, 15°C", "Sunny, 17°C", "Cloudy, 14°C", "Rain, 11°C"]),
    ("Elmfield", ["Clear, 2°C", "Sunny, 12°C", "Sunny, 14°C", "Rain, 10°C", "Rain, 9°C"]),
    ("Ashby", ["Fog, 6°C", "Cloudy, 11°C", "Cloudy, 12°C", "Sunny, 13°C", "Rain, 12°C"]),
    ("Porthaven", ["Wind, 9°C", "Rain, 12°C", "Rain, 13°C", "Rain, 14°C", "Sunny, 19°C"]),
    ("Windermoor", ["Clear, 5°C", "Sunny, 10°C", "Rain, 7°C", "Cloudy, 9°C", "Cloudy, 8°C"]),
];
/// Each room, whether its light is on, and its heating.
const ROOMS: [(&str, &str, &str); 3] =
    [("Wohnzimmer", "1", "19"), ("Küche", "0", "18"), ("Schlafzimmer", "1", "16")];

pub fn skies() -> App {
    let forecasts = FORECASTS.into_iter().flat_map(|(town, forecast)| {
        DAYS.into_iter().zip(forecast).map(move |(day, sky)| Row::value(day, sky).when("form.town", town))
    });
    let page = Page::new("Skies")
        .row(Row::carousel("form.town", FORECASTS.map(|(town, _)| town)))
        .row(Row::header("Forecast for {form.town}"))
        .rows(forecasts);
    App::new(SKIES, "Skies").value("form.town", "Portland").page(page)
}

pub fn zuhause() -> App {
    let rooms = ROOMS.map(|(room, ..)| room).into_iter().chain(["Garage"]);
    let index = Page::new("Zuhause").rows(rooms.map(|room| Row::link(room, room)));
    let mut app = App::new(ZUHAUSE, "Zuhause").style(Style::Flutter).page(index).page(garage());
    for (room, is_lit, degrees) in ROOMS {
        let (light, heating) = (format!("light.{room}"), format!("heating.{room}"));
        let page =
            Page::new(room).rows([Row::switch("Licht", &light), Row::stepper("Heizung", &heating, 12, 26)]);
        app = app.value(&light, is_lit).value(&heating, degrees).page(page);
    }
    app
}

/// The lock takes the switch, and gives it back a moment later.
fn garage() -> Page {
    let undone = [Effect::set("locked", "0"), Effect::set("shown.unreachable", "1")];
    Page::new("Garage").rows([
        Row::switch("Tor verriegelt", "locked").on_tap([Effect::after(Duration::from_millis(1500), undone)]),
        Row::text("Das Schloss ist nicht erreichbar.").when("shown.unreachable", "1"),
    ])
}
