//! The golden flows. They use only what a simulator's own apps have.

use ios_mcp::Code;

use super::Flow;
use super::Line::{self, Do, Fails, Shows};

const SETTINGS: Line = Do("launch com.apple.Preferences --fresh");
const CONTACTS: Line = Do("launch com.apple.MobileAddressBook --fresh");
const GENERAL: Line = Do("tap {General}");
const ACCESSIBILITY: Line = Do("tap {Accessibility}");

/// Every golden flow.
pub fn flows() -> Vec<Flow> {
    [in_settings(), elsewhere()].concat()
}

fn flow(id: &'static str, lines: impl Into<Vec<Line>>) -> Flow {
    Flow { id, lines: lines.into() }
}

fn in_settings() -> Vec<Flow> {
    vec![
        flow(
            "switch",
            [
                SETTINGS,
                ACCESSIBILITY,
                Do("tap {Display & Text Size}"),
                Shows("set {Bold Text} on", "Bold Text =on"),
                Shows("set {Bold Text} off", "Bold Text =off"),
            ],
        ),
        flow(
            "route",
            [
                SETTINGS,
                Shows(
                    r#"steps "tap Accessibility" "tap Motion" "set 'Reduce Motion' on""#,
                    "Reduce Motion =on",
                ),
                Shows("set {Reduce Motion} off", "Reduce Motion =off"),
            ],
        ),
        flow(
            "navigate-and-return",
            [
                SETTINGS,
                GENERAL,
                Shows("tap {About}", "Model Name"),
                Shows("tap {General}", "Keyboard"),
                Shows("tap {Settings}", "Accessibility"),
            ],
        ),
        flow(
            "scroll-to-find",
            [
                SETTINGS,
                Shows("scroll down --until Developer", "Developer"),
                Shows("tap {Developer}", "UI Automation"),
            ],
        ),
        flow(
            "search",
            [
                SETTINGS,
                Shows("type {Search} Motion", "Reduce Motion"),
                Do("tap {Reduce Motion}"),
                Do("expect 'Reduce Motion' --value off"),
            ],
        ),
        flow("read-out", [SETTINGS, GENERAL, Do("tap {About}"), Shows("read {Model Name}", "iPhone")]),
        flow("find", [SETTINGS, Shows("find accessib", "Accessibility")]),
        flow(
            "wait",
            [
                SETTINGS,
                GENERAL,
                Do("wait Keyboard"),
                Fails("wait 'No Such Row' --timeout-s 1", Code::ExpectationFailed),
            ],
        ),
        flow("stale-ref", [SETTINGS, GENERAL, Fails("tap {Accessibility}", Code::ElementStale)]),
        flow("missing-element", [SETTINGS, GENERAL, Fails("tap Teleportation", Code::ElementNotFound)]),
    ]
}

fn elsewhere() -> Vec<Flow> {
    vec![
        flow(
            "deep-link",
            [
                SETTINGS,
                Shows("open_url https://example.com", "com.apple.mobilesafari"),
                Shows("read", "example.com"),
            ],
        ),
        flow(
            "clipboard",
            [SETTINGS, Do("clipboard set 'Grüße, 世界'"), Shows("clipboard get", "Grüße, 世界")],
        ),
        flow("blocked-app", [SETTINGS, Fails("launch com.apple.Passbook", Code::AppNotAllowed)]),
        flow(
            "blocked-action",
            [
                CONTACTS,
                Do("tap Sam Row003"),
                Do("tap {Edit}"),
                Fails("tap Delete Contact", Code::ActionRejectedByPolicy),
            ],
        ),
        flow(
            "permission-alert",
            [
                Shows("launch com.apple.Maps --fresh", "to use your location?"),
                Do("alert dismiss"),
                Do("expect 'Allow Once' --absent"),
            ],
        ),
        flow(
            "long-list",
            [
                CONTACTS,
                Shows("scroll down --until 'Sam Row290' --max-scrolls 40", "Sam Row290"),
                Shows("tap {Sam Row290}", "Edit"),
            ],
        ),
        flow(
            "wheel",
            [
                CONTACTS,
                Do("tap {Add}"),
                Shows("tap add birthday", "wheel"),
                Shows("set {wheel} October", "October"),
                Shows("set {wheel =October} March", "March"),
            ],
        ),
        flow(
            "form",
            [
                CONTACTS,
                Do("tap {Add}"),
                Do("type {First name} Zoë"),
                Do("type {Last name} Zander"),
                Do("type {Company} 'Smith & Sons'"),
                Shows("tap Done", "Zoë Zander"),
            ],
        ),
    ]
}
