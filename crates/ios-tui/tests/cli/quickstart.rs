//! `quickstart` on a make-believe Mac that has Xcode and nothing else.

use ios_stand_ins::{Mac, World};

use crate::home::{assert_has, finish};

#[test]
fn it_repairs_nothing_unasked_and_with_consent_ends_on_a_screen() {
    let mac = Mac::new(World::default());
    let quickstart = |options: &[&str], exit| {
        finish(mac.command(env!("CARGO_BIN_EXE_ios-agent")).arg("quickstart").args(options), exit)
    };
    let repairs = || ["simctl create", "build-for-testing"].map(|tool| mac.calls(tool).len());
    assert_has(quickstart(&[], 1), "quickstart --yes");
    assert_eq!(repairs(), [0, 0]);

    for _ in 0..2 {
        let shown = quickstart(&["--yes", "--app", "com.apple.Preferences"], 0);
        assert_has(&shown, "opened iPhone 17 (simulator");
        assert_has(&shown, "button Accessibility");
        assert_eq!(repairs(), [1, 1]);
    }
    assert_eq!(mac.calls("open -a Simulator").len(), 2);
    let logs = mac.home().join(".ios-mcp/runs/CREATED/Logs/Test");
    assert_eq!(logs.read_dir().unwrap().count(), 1, "only the last run's log is kept");
}
