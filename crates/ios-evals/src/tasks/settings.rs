//! Tasks in Settings.

use ios_mcp::virtual_phone::apps::SETTINGS;

use crate::Task;
use crate::task::Move::{self, Do, Read};
use crate::task::Want::{self, Holds, Near, TypedIn};

pub(super) const GENERAL: Move = Do("tap General");
pub(super) const BATTERY: Move = Do("tap Battery");
pub(super) const ACCESSIBILITY: Move = Do("tap Accessibility");
pub(super) const TEXT_SIZE: Move = Do("tap Display & Text Size");
pub(super) const LOW_POWER_ON: Move = Do("set 'Low Power Mode' on");
const BOLD_ON: Move = Do("set 'Bold Text' on");
const DISPLAY: Move = Do("tap Display & Brightness");

/// A task that starts on the first page of Settings.
pub(super) fn task(id: &'static str, goal: &'static str) -> Task {
    Task::new(id, goal).on(SETTINGS, "Settings")
}

pub(super) fn on(key: &'static str) -> Want {
    Holds(SETTINGS, key, "1")
}

pub(super) fn switches() -> Vec<Task> {
    vec![
        task("airplane-mode", "Put the phone in airplane mode.")
            .wants([on("airplane_mode")])
            .oracle(1, [Do("set 'Airplane Mode' on")])
            .proof("Airplane Mode", "on"),
        task("bold-text", "Turn on bold text.")
            .wants([on("bold_text")])
            .oracle(3, [ACCESSIBILITY, TEXT_SIZE, BOLD_ON])
            .proof("Bold Text", "on"),
        Task::new("from-home", "I'd like to see the battery percentage.")
            .wants([on("battery_percentage")])
            .oracle(3, [Do("launch Settings"), BATTERY, Do("set 'Battery Percentage' on")])
            .proof("Battery Percentage", "on"),
        task("below-the-fold", "Stop the screen adjusting its brightness by itself. It's under Accessibility.")
            .wants([Holds(SETTINGS, "auto_brightness", "0")])
            .oracle(3, [ACCESSIBILITY, TEXT_SIZE, Do("set Auto-Brightness off")])
            .proof("Auto-Brightness", "off"),
        task("two-panes", "Switch on Low Power Mode and Do Not Disturb.")
            .wants([on("low_power_mode"), on("do_not_disturb")])
            .oracle(5, [BATTERY, LOW_POWER_ON, Do("tap Settings"), Do("tap Focus"), Do("set 'Do Not Disturb' on")])
            .proof("Low Power Mode", "on")
            .proof("Do Not Disturb", "on"),
        task("three-panes", "Turn on Low Power Mode, Bold Text and Reduce Motion.")
            .wants([on("low_power_mode"), on("bold_text"), on("reduce_motion")])
            .oracle(9, [
                BATTERY,
                LOW_POWER_ON,
                Do("tap Settings"),
                ACCESSIBILITY,
                TEXT_SIZE,
                BOLD_ON,
                ACCESSIBILITY,
                Do("tap Motion"),
                Do("set 'Reduce Motion' on"),
            ])
            .proof("Reduce Motion", "on"),
        task("half-done", "Make sure Auto-Correction and Smart Punctuation are both on.")
            .wants([on("auto_correction"), on("smart_punctuation")])
            .oracle(3, [GENERAL, Do("tap Keyboard"), Read("Auto-Correction =on"), Do("set 'Smart Punctuation' on")])
            .proof("Auto-Correction", "on")
            .proof("Smart Punctuation", "on"),
        task(
            "conditional",
            "If the battery's maximum capacity is under 95%, turn on Low Power Mode. If not, turn on Battery Percentage.",
        )
        .wants([on("low_power_mode")])
        .oracle(2, [BATTERY, Read("94%"), LOW_POWER_ON])
        .proof("Low Power Mode", "on"),
        task("search-then-act", "Search Settings for Reachability and turn it on.")
            .wants([TypedIn("Search"), on("reachability")])
            .oracle(3, [Do("type Search Reach"), Do("tap Reachability"), Do("set Reachability on")])
            .proof("Reachability", "on"),
    ]
}

pub(super) fn values() -> Vec<Task> {
    vec![
        task("wheels", "Set the phone's time to 7:15 PM. Leave the switches on that page alone.")
            .wants([
                Holds(SETTINGS, "hour", "7 o’clock"),
                Holds(SETTINGS, "minute", "15 minutes"),
                Holds(SETTINGS, "period", "PM"),
            ])
            .oracle(
                5,
                [
                    GENERAL,
                    Do("tap Date & Time"),
                    Read("41 minutes"),
                    Do("set '9 o’clock' 7"),
                    Do("set '41 minutes' 15"),
                    Do("set AM PM"),
                ],
            )
            .proof_shown("15 minutes"),
        task("slider", "Set the screen brightness to 80%.")
            .wants([Near(SETTINGS, "brightness", 80.0)])
            .oracle(2, [DISPLAY, Do("set Brightness 80%")])
            .proof("Brightness", "80%"),
        task("dark-mode", "Switch the phone to dark mode.")
            .wants([Holds(SETTINGS, "appearance", "Dark")])
            .oracle(2, [DISPLAY, Do("tap Dark")])
            .proof_selected("Dark"),
        task("auto-lock", "Have the screen lock after two minutes.")
            .wants([Holds(SETTINGS, "auto_lock", "2 minutes")])
            .oracle(3, [DISPLAY, Do("tap Auto-Lock"), Do("tap 2 minutes")])
            .proof_selected("2 minutes"),
        task("near-namesake", "Join the Home 5G network.")
            .wants([Holds(SETTINGS, "network", "Home 5G")])
            .oracle(2, [Do("tap Wi-Fi"), Do("tap Home 5G")])
            .proof_selected("Home 5G"),
        task("rename", "Rename this phone to Field Unit 7")
            .wants([Holds(SETTINGS, "device_name", "Field Unit 7")])
            .oracle(
                4,
                [GENERAL, Do("tap About"), Do("tap Name"), Do("type Name 'Field Unit 7' --clear-first")],
            )
            .proof("Name", "Field Unit 7"),
        task("answer-in-value", "What's this phone's serial number?")
            .answer("VX7K2M9QPL")
            .oracle(2, [GENERAL, Do("tap About")]),
    ]
}
