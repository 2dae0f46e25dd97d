use ios_policy::{Gate, Hardware, Intent, Refusal, Settings, Signs, Verdict};
use serde_json::{Value, json};

use crate::screens::{element, gate, page, question, running};

fn configured(settings: Value, hardware: Hardware) -> Gate {
    Gate::new(serde_json::from_value(settings).unwrap(), hardware)
}

#[test]
fn wallet_and_passwords_stay_blocked_until_named() {
    for settings in
        [json!({}), json!({"app_blocklist": ["com.bank"]}), json!({"app_allowlist": ["com.apple.*"]})]
    {
        let gate = configured(settings, Hardware::Simulator);
        for app in [
            "com.apple.Passbook",
            "COM.APPLE.PASSBOOK ",
            "com.apple.PassbookUIService",
            "com.apple.Passwords",
        ] {
            assert!(gate.may_enter(app).is_err(), "{app}");
        }
        assert!(gate.may_enter("com.apple.Preferences").is_ok());
    }
    let gate = configured(json!({"app_allowlist": ["*", "com.apple.Passbook"]}), Hardware::Simulator);
    assert!(gate.may_enter("com.apple.Passbook").is_ok() && gate.may_enter("com.apple.Passwords").is_err());
}

#[test]
fn an_allowlist_keeps_the_system_usable_and_the_blocklist_wins() {
    let lists = json!({"app_allowlist": ["com.Example.*"], "app_blocklist": ["com.example.bank"]});
    let gate = configured(lists, Hardware::Phone);
    let apps = ["com.example.app", "com.apple.springboard", "com.example.bank", "com.examples", "é"];
    assert_eq!(apps.map(|app| gate.may_enter(app).is_ok()), [true, true, false, false, false]);
}

#[test]
fn a_blocked_app_can_only_be_left() {
    let gate = gate(Hardware::Simulator);
    let wallet = page().app("com.apple.Passbook").row("link", "Card").screen();
    for intent in [
        Intent::Press(element(&wallet, "Card")),
        Intent::Scroll,
        Intent::Type { field: None, text: "a" },
        Intent::OpenApp("com.apple.Passwords"),
        Intent::Uninstall("com.apple.Passbook"),
        Intent::OpenUrl("SHOEBOX://"),
        Intent::OpenUrl("App-prefs:root=PASSWORDS"),
    ] {
        assert!(
            matches!(
                gate.authorise(&intent, &wallet, &running(), Signs::default()),
                Verdict::Refuse(Refusal::AppNotAllowed { .. })
            ),
            "{intent:?}"
        );
    }
    for intent in [Intent::Leave, Intent::OpenApp("com.example.app"), Intent::OpenUrl("example://")] {
        assert!(
            matches!(gate.authorise(&intent, &wallet, &running(), Signs::default()), Verdict::Go(_)),
            "{intent:?}"
        );
    }
}

#[test]
fn trust_holds_inside_the_app_and_on_a_simulator_only() {
    let trusting = |hardware| configured(json!({"trusted_apps": ["com.example.*"]}), hardware);
    let (own, other) =
        (page().row("button", "Delete").screen(), page().app("org.other").row("button", "Delete").screen());
    let delete = Intent::Press(element(&own, "Delete"));
    let simulator = trusting(Hardware::Simulator);
    assert!(question(&simulator, delete, &own).is_none() && simulator.is_risky(&delete, &own));
    assert!(question(&simulator, Intent::Press(element(&other, "Delete")), &other).is_some());
    assert!(question(&simulator, Intent::OpenUrl("tel:5550100"), &own).is_some());
    assert!(question(&trusting(Hardware::Phone), delete, &own).is_some());
}

#[test]
fn each_setting_changes_only_its_own_questions() {
    let labels = ["Delete", "Send", "Send Payment", "Vent Core", "Ping Crew"];
    let screen = labels.iter().fold(page(), |page, label| page.row("button", label)).screen();
    for (settings, expected) in [
        (json!({}), [true, true, true, false, false]),
        (json!({"enabled": false}), [false; 5]),
        (json!({"confirm_destructive": false}), [false, true, true, false, false]),
        (json!({"confirm_reaching_a_person": false}), [true, false, true, false, false]),
        (json!({"destructive_labels": ["VENT", ""], "person_labels": ["ping crew"]}), [true; 5]),
    ] {
        let gate = configured(settings.clone(), Hardware::Simulator);
        let asked =
            labels.map(|label| question(&gate, Intent::Press(element(&screen, label)), &screen).is_some());
        assert_eq!(asked, expected, "{settings}");
    }
    assert!(serde_json::from_value::<Settings>(json!({"app_blocklst": []})).is_err());
}

#[test]
fn an_entry_that_can_match_no_app_is_refused_with_the_cause() {
    for (entry, cause) in [
        ("", "empty"),
        ("Bank", "no bundle id"),
        ("My Bank*", "no bundle id"),
        ("com.a.b com.c.d", "a space or several"),
        ("com.a.b,com.c.d", "a space or several"),
        ("com.a.b;com.c.d", "a space or several"),
        ("“com.a.b”", "quotation marks"),
        ("'com.a.b'", "quotation marks"),
        ("[\"com.a.b\"]", "a list inside a list"),
        ("*.bank", "one * at the end"),
        ("com.*.bank", "one * at the end"),
        ("com.bank.**", "one * at the end"),
        ("com\\.bank\\..*", "one * at the end"),
        ("com.bank\u{200b}", "only the letters"),
        ("https://bank.example", "only the letters"),
        ("com.bank.", "stray dot"),
    ] {
        for key in ["app_blocklist", "app_allowlist", "trusted_apps"] {
            let refusal = serde_json::from_value::<Settings>(json!({key: ["com.fine", entry]})).unwrap_err();
            assert!(refusal.to_string().contains(cause), "{entry}: {refusal}");
        }
    }
    let gate = configured(json!({"app_blocklist": [" COM.My-Bank.App2 ", "org.*"]}), Hardware::Phone);
    assert!(gate.may_enter("com.my-bank.app2").is_err() && gate.may_enter("org.a").is_err());
}

proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn two_allowlists_together_let_in_what_each_does(first in allowlist(), second in allowlist()) {
        let lets_in = |list: &[String], app| configured(json!({"app_allowlist": list}), Hardware::Phone).may_enter(app).is_ok();
        let both = ios_policy::allowed_by_both(&first, &second);
        for app in ["com.a.b", "com.a.c", "org.d", "com.apple.Passbook", "com.apple.Passwords", "com.apple.Maps"] {
            // A list that is not set has no say, even about Wallet.
            let expected = lets_in(&first, app) && (second.is_empty() || lets_in(&second, app));
            proptest::prop_assert_eq!(lets_in(&both, app), expected, "{} under {:?}", app, both);
        }
    }
}

fn allowlist() -> impl proptest::strategy::Strategy<Value = Vec<String>> {
    let entries =
        "* com.* com.a.* COM.A.B com.a.b* org.d com.apple.Passbook com.apple.Passbook* com.apple.passwords";
    proptest::sample::subsequence(entries.split(' ').map(String::from).collect::<Vec<_>>(), 0..4)
}
