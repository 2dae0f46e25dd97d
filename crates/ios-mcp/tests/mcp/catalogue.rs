use std::collections::HashSet;
use std::{env, fs};

use ios_mcp::tools::{self, Kind, parse_step};
use ios_mcp::{Action, Step};
use serde_json::json;

use crate::assert_has;

/// The tools and arguments of the Python ios-mcp, which its users' prompts and permission rules name.
const CONTRACT: &str = "doctor; list_devices kind; open_session device app fresh; session_status; close_session; list_apps kind;
    launch_app bundle_id fresh; terminate_app bundle_id; open_url url; install_app path; observe query region budget include_elements;
    screenshot annotate_refs; read_text ref target; find text limit budget; wait_for text timeout_s absent;
    get_logs since_s predicate limit; export_trace; tap ref target role double long_press_s approve idem_key;
    type text ref target clear_first submit approve idem_key; type_secret secret_ref ref target submit idem_key;
    set_value value ref target approve idem_key; scroll direction ref target until max_scrolls idem_key;
    swipe direction ref target idem_key; drag from_ref to_ref duration_s idem_key; press_button name idem_key;
    handle_alert action button; halt reason; resume; set_permission bundle_id service grant; clipboard action text;
    set_device_state orientation appearance latitude longitude clean_status_bar";

#[test]
fn the_inherited_tools_are_on_by_default_with_their_arguments() {
    assert_eq!(CONTRACT.split(';').count(), 31);
    for mut words in CONTRACT.split(';').map(str::split_whitespace) {
        let tool = tools::find(words.next().unwrap()).unwrap();
        assert!(tool.is_in(&[]), "{}", tool.name);
        words.for_each(|name| assert!(tool.params().any(|param| param.name == name), "{} {name}", tool.name));
    }
}

#[test]
fn no_two_tools_share_a_word() {
    let mut taken = HashSet::new();
    for word in tools::all().flat_map(|tool| HashSet::from([tool.name, tool.verb])) {
        assert!(taken.insert(word), "{word}");
    }
}

#[test]
fn the_reference_page_is_current() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(page, tools::reference()).unwrap();
    }
    assert!(fs::read_to_string(page).unwrap() == tools::reference(), "run this test with UPDATE_DOCS=1");
}

#[test]
fn steps_are_read_as_meant() {
    for (step, meaning) in [
        (json!({"do": "tap", "target": "e7", "ref": null, "double": false}), "tap e7"),
        (json!({"do": "tap", "target": "e7", "role": "button"}), "tap button \"e7\""),
        (json!({"do": "tap", "x": "10", "y": 20.0, "long_press_s": 1}), "long-press (10, 20)"),
        (json!({"do": "swipe", "direction": "left", "x": 300, "y": 90}), "swipe left on (300, 90)"),
        (json!({"do": "drag", "from_ref": "e2", "to_x": 30, "to_y": 40}), "drag e2 to (30, 40)"),
        (json!("drag e2 Bin"), "drag e2 to \"Bin\""),
        (json!({"do": "scroll", "direction": "UP", "until": "e7"}), "scroll up until \"e7\""),
        (json!({"do": "expect", "target": "hour", "value": 7}), "expect \"hour\" to hold \"7\""),
        (json!({"do": "expect", "target": "Row", "count": 0}), "expect 0 of \"Row\""),
        (json!({"do": "expect", "target": "Pay", "state": "disabled"}), "expect \"Pay\" disabled"),
        (json!("wait Loading --absent"), "expect no \"Loading\""),
    ] {
        assert_eq!(parse_step(step).unwrap().to_string(), meaning);
    }
}

#[test]
fn no_argument_is_ever_ignored() {
    for (step, complaint) in [
        (json!({"do": "tap", "label": "A"}), "no argument \"label\""),
        (json!({"do": "tap", "ref": "e1", "target": "A"}), "not both"),
        (json!({"do": "tap", "ref": "e1", "role": "cell"}), "role does not apply"),
        (json!({"do": "tap", "target": "A", "x": 1, "y": 1}), "does not apply"),
        (json!({"do": "tap", "target": "A", "double": true, "long_press_s": 1}), "double does not apply"),
        (json!({"do": "tap", "target": "A", "idem_key": "k"}), "idem_key does not apply"),
        (json!({"do": "tap", "x": 1}), "go together"),
        (json!({"do": "tap", "target": "A", "long_press_s": -1}), "from 0 up"),
        (json!({"do": "expect", "target": "A", "value": "1", "absent": true}), "absent does not apply"),
        (json!({"do": "handle_alert", "action": "yes"}), "one of accept, dismiss"),
        (json!({"do": "launch_app", "bundle_id": "a", "locale": "de)"}), "locale must"),
        (json!({"do": "install_app", "path": "a"}), "cannot be a step"),
        (json!({"target": "A"}), "needs its verb"),
    ] {
        assert_has(parse_step(step).unwrap_err(), complaint);
    }
}

#[test]
fn each_direction_and_button_is_the_one_that_its_word_names() {
    for (verb, name) in [("swipe", "direction"), ("press_button", "name")] {
        let param = tools::find(verb).unwrap().params().find(|param| param.name == name).unwrap();
        let Kind::Choice(words) = param.kind else { panic!("{name} is not a choice") };
        for word in words {
            let meant = match parse_step(json!({"do": verb, name: word})).unwrap() {
                Step::Act(Action::Swipe { direction, .. }) => json!(direction),
                Step::Act(Action::Press(button)) => json!(button),
                other => panic!("{other}"),
            };
            assert_eq!(meant, *word);
        }
    }
}

#[test]
fn a_locale_becomes_launch_arguments() {
    let step = parse_step(json!({"do": "launch_app", "bundle_id": "a", "locale": "de_DE"})).unwrap();
    assert_has(format!("{step:?}"), r#"["-AppleLanguages", "(de-DE)", "-AppleLocale", "de_DE"]"#);
}
