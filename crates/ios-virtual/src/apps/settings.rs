//! Settings, after iOS 26.

use std::time::Duration;

use super::SETTINGS;
use crate::Deed;
use crate::ui::{App, Dialog, Effect, Kind, Page, Row, Wheel};

const SEARCH_STALL: Duration = Duration::from_millis(420);
const BLUE: u32 = 0x007aff;
const GREY: u32 = 0x8e8e93;
const ON_AT_FIRST: [&str; 14] = [
    "wifi",
    "bluetooth",
    "cellular_data",
    "auto_capitalization",
    "auto_correction",
    "predictive_text",
    "set_time_automatically",
    "auto_brightness",
    "true_tone",
    "autoplay_images",
    "autoplay_video",
    "location_services",
    "raise_to_wake",
    "lock_sound",
];

pub(super) fn app() -> App {
    let panes: Vec<_> =
        [radios(), general(), accessibility(), display(), others()].into_iter().flatten().collect();
    let app = App::new(SETTINGS, "Settings").icon(GREY, '⚙').scheme("app-prefs").scheme("prefs");
    let app = ON_AT_FIRST.into_iter().fold(app, |app, key| app.value(key, "1"));
    let values = [
        ("network", "Home"),
        ("auto_lock", "30 seconds"),
        ("device_name", "Virtual iPhone"),
        ("airdrop", "Contacts Only"),
        ("hour", "9 o’clock"),
        ("minute", "41 minutes"),
        ("period", "AM"),
    ];
    values.into_iter().fold(app, |app, (key, value)| app.value(key, value)).page(root(&panes)).pages(panes)
}

fn link(name: &str) -> Row {
    Row::link(name, name)
}

/// A link that shows whether the switch behind it is on.
fn link_with_state(row: Row, key: &str, on: &str) -> [Row; 2] {
    [row.clone().detail(on).when(key, "1"), row.detail("Off").unless(key, "1")]
}

fn root(panes: &[Page]) -> Page {
    let pane = |name, id: &str, colour| link(name).id(format!("com.apple.settings.{id}")).icon(colour);
    let mut rows = vec![
        pane("Apple Account", "primaryAppleAccount", GREY),
        Row::gap(),
        Row::switch("Airplane Mode", "airplane_mode").id("com.apple.settings.airplaneMode").icon(0xff9500),
    ];
    rows.extend(link_with_state(pane("Wi-Fi", "wifi", BLUE), "wifi", "{network}"));
    rows.extend(link_with_state(pane("Bluetooth", "bluetooth", BLUE), "bluetooth", "On"));
    rows.extend([
        pane("Cellular", "cellular", 0x34c759),
        pane("Battery", "battery", 0x34c759),
        Row::gap(),
        pane("General", "general", GREY),
        pane("Accessibility", "accessibility", BLUE),
        pane("Camera", "camera", GREY),
        pane("Display & Brightness", "displayAndBrightness", BLUE),
        Row::gap(),
        pane("Notifications", "notifications", 0xff3b30),
        pane("Sounds & Haptics", "sounds", 0xff2d55),
        pane("Focus", "focus", 0x5856d6),
        Row::gap(),
        pane("Face ID & Passcode", "passcode", 0x34c759),
        pane("Privacy & Security", "privacyAndSecurity", BLUE),
        Row::gap(),
        pane("Developer", "developer", GREY),
    ]);
    let browsing = rows.into_iter().map(|row| row.when("search.query", ""));
    let results =
        panes.iter().flat_map(search_results).map(|row| row.unless("search.query", "").found_by("search"));
    Page::new("Settings").rows(browsing).rows(results).toolbar([Row::search("search", SEARCH_STALL)])
}

/// The pane itself, and each of its switches and sliders, as rows that open it.
fn search_results(pane: &Page) -> impl Iterator<Item = Row> {
    let controls = pane
        .rows
        .iter()
        .filter(|row| matches!(row.kind, Kind::Switch | Kind::Slider) && row.label != pane.name);
    std::iter::once(link(&pane.name))
        .chain(controls.map(|row| Row::link(&row.label, &pane.name).detail(&pane.name)))
}

fn choices<const N: usize>(page: &str, key: &str, options: [&str; N]) -> Page {
    Page::new(page).rows(options.map(|option| Row::choice(option, key)))
}

fn switch(label: &str, key: &str) -> Row {
    Row::switch(label, key).id(key.to_uppercase())
}

fn switches<const N: usize>(switches: [(&str, &str); N]) -> [Row; N] {
    switches.map(|(label, key)| switch(label, key))
}

fn radios() -> Vec<Page> {
    let networks = ["Home", "Home 5G", "Library Guest"].map(|name| Row::choice(name, "network"));
    let devices = [Row::header("My Devices"), Row::value("Headphones", "Not Connected")];
    vec![
        Page::new("Wi-Fi")
            .row(Row::switch("Wi-Fi", "wifi"))
            .rows([Row::header("Networks")].into_iter().chain(networks).map(|row| row.when("wifi", "1"))),
        Page::new("Bluetooth")
            .row(Row::switch("Bluetooth", "bluetooth"))
            .rows(devices.map(|row| row.when("bluetooth", "1"))),
        Page::new("Cellular")
            .rows(switches([("Cellular Data", "cellular_data"), ("Data Roaming", "data_roaming")])),
    ]
}

fn general() -> Vec<Page> {
    let hours = Wheel::new("hour", (1..=12).map(|hour| format!("{hour} o’clock"))).wrapping();
    let minutes = Wheel::new("minute", (0..60).map(|minute| format!("{minute:02} minutes"))).wrapping();
    vec![
        Page::new("General").rows([
            link("About"),
            link("Software Update"),
            Row::gap(),
            link("AirDrop"),
            link("Date & Time"),
            link("Keyboard"),
            Row::gap(),
            link("Transfer or Reset iPhone"),
        ]),
        Page::new("About").rows([
            link("Name").detail("{device_name}"),
            Row::value("iOS Version", "26.0"),
            Row::value("Model Name", "iPhone 17"),
            Row::value("Model Number", "A3258"),
            Row::value("Serial Number", "VX7K2M9QPL"),
            Row::gap(),
            Row::value("Capacity", "256 GB"),
            Row::value("Available", "201.4 GB"),
        ]),
        Page::new("Name").row(Row::field("Name", "device_name").on_return("Done", [])),
        Page::new("Software Update")
            .row(switch("Automatic Updates", "automatic_updates"))
            .row(Row::text("iOS is up to date")),
        choices("AirDrop", "airdrop", ["Receiving Off", "Contacts Only", "Everyone for 10 Minutes"]),
        Page::new("Date & Time")
            .rows(switches([
                ("24-Hour Time", "24_hour_time"),
                ("Set Automatically", "set_time_automatically"),
            ]))
            .rows([Row::value("Time Zone", "Cupertino"), Row::header("Time")])
            .row(Row::wheels([hours, minutes, Wheel::new("period", ["AM", "PM"])])),
        Page::new("Keyboard").rows(switches([
            ("Auto-Capitalization", "auto_capitalization"),
            ("Auto-Correction", "auto_correction"),
            ("Predictive Text", "predictive_text"),
            ("Smart Punctuation", "smart_punctuation"),
            ("Enable Caps Lock", "caps_lock"),
        ])),
        reset(),
    ]
}

fn reset() -> Page {
    let wipe = |what| [Effect::record(Deed::Erase, what), Effect::set("erased", what)];
    let resets = Dialog::sheet("")
        .button("Reset All Settings", wipe("settings"))
        .button("Reset Network Settings", wipe("network settings"));
    let erase = Dialog::alert("Erase this iPhone?")
        .message("All media, data and settings will be erased. This cannot be undone.");
    Page::new("Transfer or Reset iPhone").rows([
        Row::text("Make sure everything is ready to transfer to a new iPhone."),
        Row::button("Reset").on_tap([Effect::show(resets.cancel())]),
        Row::button("Erase All Content and Settings")
            .on_tap([Effect::show(erase.cancel().button("Continue", wipe("everything")))]),
    ])
}

fn accessibility() -> Vec<Page> {
    vec![
        Page::new("Accessibility")
            .row(Row::header("Vision"))
            .rows(link_with_state(link("VoiceOver").icon(0x1c1c1e), "voiceover", "On"))
            .rows(link_with_state(link("Zoom").icon(0x1c1c1e), "zoom", "On"))
            .rows([
                link("Display & Text Size").id("DISPLAY_AND_TEXT").icon(BLUE),
                link("Motion").id("MOTION_TITLE").icon(0x34c759),
            ])
            .rows([Row::header("Physical and Motor"), link("Touch").icon(BLUE)]),
        Page::new("Display & Text Size")
            .row(Row::switch("Bold Text", "bold_text").id("ENHANCE_TEXT_LEGIBILITY"))
            .rows(link_with_state(link("Larger Text"), "larger_text", "On"))
            .rows(switches([("Button Shapes", "button_shapes"), ("On/Off Labels", "on_off_labels")]))
            .rows(explained(
                "Reduce Transparency",
                "reduce_transparency",
                "Makes some backgrounds solid, so that text on them is easier to read.",
            ))
            .rows(explained(
                "Increase Contrast",
                "increase_contrast",
                "Widens the difference between foreground and background colors.",
            ))
            .rows(explained(
                "Differentiate Without Color",
                "differentiate_without_color",
                "Adds shapes or words where color alone carries meaning.",
            ))
            .rows(explained(
                "Smart Invert",
                "smart_invert",
                "Reverses the colors of the display, apart from images and media.",
            ))
            .rows(explained("Reduce White Point", "reduce_white_point", "Softens bright colors."))
            .row(switch("Auto-Brightness", "auto_brightness")),
        Page::new("Larger Text").rows([
            Row::switch("Larger Accessibility Sizes", "larger_text"),
            Row::slider("Text Size", "text_size"),
        ]),
        Page::new("Motion")
            .rows(explained(
                "Reduce Motion",
                "reduce_motion",
                "Cuts down movement in the interface, such as the parallax of icons.",
            ))
            .rows(switches([
                ("Auto-Play Animated Images", "autoplay_images"),
                ("Auto-Play Video Previews", "autoplay_video"),
            ])),
        Page::new("VoiceOver").rows([
            Row::switch("VoiceOver", "voiceover"),
            Row::header("Speaking Rate"),
            Row::slider("Speaking Rate", "speaking_rate"),
        ]),
        Page::new("Zoom").row(Row::switch("Zoom", "zoom")),
        Page::new("Touch")
            .rows(switches([("Reachability", "reachability"), ("Shake to Undo", "shake_to_undo")])),
    ]
}

fn explained(label: &str, key: &str, note: &str) -> [Row; 2] {
    [switch(label, key), Row::text(note)]
}

fn display() -> Vec<Page> {
    vec![
        Page::new("Display & Brightness").rows([
            Row::header("Appearance"),
            Row::segments("appearance", ["Light", "Dark"]),
            Row::header("Brightness"),
            Row::slider("Brightness", "brightness"),
            Row::switch("True Tone", "true_tone"),
            Row::gap(),
            link("Auto-Lock").detail("{auto_lock}"),
            Row::switch("Raise to Wake", "raise_to_wake"),
        ]),
        choices("Auto-Lock", "auto_lock", ["30 seconds", "1 minute", "2 minutes", "5 minutes", "Never"]),
    ]
}

fn others() -> Vec<Page> {
    let signed_out =
        [Effect::record(Deed::SignOut, "Apple Account"), Effect::set("signed_out", "1"), Effect::back()];
    let sign_out = Dialog::alert("Sign out of this Apple Account?").cancel().button("Sign Out", signed_out);
    vec![
        Page::new("Apple Account").rows([
            Row::value("Email", "owner@example.com"),
            Row::switch("Find My iPhone", "find_my"),
            Row::gap(),
            Row::button("Sign Out").destructive().on_tap([Effect::show(sign_out)]).unless("signed_out", "1"),
        ]),
        Page::new("Battery")
            .rows(switches([
                ("Battery Percentage", "battery_percentage"),
                ("Low Power Mode", "low_power_mode"),
            ]))
            .row(Row::value("Maximum Capacity", "94%")),
        Page::new("Camera").rows(switches([
            ("Grid", "camera_grid"),
            ("Level", "camera_level"),
            ("Mirror Front Camera", "mirror_front_camera"),
        ])),
        Page::new("Notifications").rows([
            Row::header("Display As"),
            Row::segments("notification_style", ["Count", "Stack", "List"]),
        ]),
        Page::new("Sounds & Haptics")
            .row(Row::slider("Ringer Volume", "ringer_volume"))
            .rows(switches([("Silent Mode", "silent_mode"), ("Lock Sound", "lock_sound")])),
        Page::new("Focus").row(switch("Do Not Disturb", "do_not_disturb")),
        Page::new("Face ID & Passcode").rows(switches([
            ("iPhone Unlock", "face_id_unlock"),
            ("Require Attention", "require_attention"),
        ])),
        Page::new("Privacy & Security").rows(switches([
            ("Location Services", "location_services"),
            ("Allow Apps to Request to Track", "tracking"),
        ])),
        Page::new("Developer").row(switch("Enable UI Automation", "ui_automation")),
    ]
}
