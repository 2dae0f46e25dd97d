use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::home::{Home, assert_has};

const SOURCE: &str = r#"<XCUIElementTypeApplication type="XCUIElementTypeApplication" name="Shop" x="0" y="0" width="390" height="844">
  <XCUIElementTypeButton type="XCUIElementTypeButton" label="Pay with 4111 1111 1111 1111" enabled="true" x="9" y="99" width="99" height="44"/>
</XCUIElementTypeApplication>"#;

#[test]
fn the_demo_does_its_task_and_says_what_it_is() {
    let output = Home::new().run("demo", 0);
    ["virtual iPhone", "scripted", "Bold Text =off", "Bold Text =on"]
        .iter()
        .for_each(|part| assert_has(&output, part));
}

#[test]
fn a_digest_is_redacted_and_the_same_however_the_file_was_saved() {
    let home = Home::new();
    home.write("plain.xml", SOURCE);
    home.write("windows.xml", format!("\u{feff}{}\r\n", SOURCE.replace('\n', "\r\n")));
    let digest = home.run("digest plain.xml", 0);
    assert!(digest.contains("Pay with") && !digest.contains("4111 1111"), "{digest}");
    assert_eq!(home.run("digest windows.xml", 0), digest);
}

#[test]
fn a_file_that_is_no_tree_is_refused_with_its_cause() {
    let home = Home::new();
    home.write("cut.xml", &SOURCE[..150]);
    home.write("wide.xml", b"\xff\xfe<\0");
    for (file, cause) in
        [("cut.xml", "malformed"), ("wide.xml", "not UTF-8"), ("/dev/zero", "32 MB"), ("absent", "No such")]
    {
        assert_has(home.run(&format!("digest {file}"), 2), cause);
    }
}

#[test]
fn the_served_virtual_iphone_can_be_attached_to() {
    let home = Home::new();
    let mut server = home.command("virtual --port 0").stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let attached = home.command(&format!("quickstart --device {url} --app com.apple.Preferences")).output();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(url.starts_with("http://127.0.0.1:"), "{url}");
    assert_has(String::from_utf8(attached.unwrap().stdout).unwrap(), "Accessibility");
}

#[test]
fn without_xcode_quickstart_offers_the_virtual_iphone_and_doctor_gives_remedies() {
    let home = Home::new();
    assert_has(home.run("quickstart", 1), "--device virtual");
    let report: serde_json::Value = serde_json::from_str(&home.run("doctor --json", 1)).unwrap();
    assert!(report["checks"][0]["remedy"].is_string(), "{report}");
}
