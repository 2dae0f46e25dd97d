//! A project's files, before and after a person trusts them.

use crate::home::{Home, assert_has, finish};

const HELD: &str = "not applied until trusted: audit.enabled in ios-mcp.toml. If you have read";

#[test]
fn only_a_person_trusts_and_only_until_a_file_changes() {
    let home = Home::new();
    assert_has(home.run("trust", 0), "nothing needs trust");
    home.write("ios-mcp.toml", "audit.enabled = false");
    assert_has(home.run("trust", 2), "only a person");
    assert_has(home.answer("trust", "n"), "Not trusted");
    assert_has(home.run("trust --list", 0), HELD);

    assert_has(home.answer("trust", "y"), "Trusted until changed");
    assert!(home.run("trust --list", 0).starts_with("ios-mcp.toml in /"));
    assert!(!home.run("trust", 0).contains(HELD));
    home.write("ios-mcp.toml", "audit.enabled = false\n");
    assert_has(home.run("trust --list", 0), HELD);
    assert!(!finish(home.command("trust --list").env("IOS_MCP_TRUST_PROJECT", "1"), 0).contains(HELD));

    assert_has(home.run("trust --revoke", 0), "No longer trusted");
    assert_has(home.run("trust --list", 0), "No project is trusted");
}

#[test]
fn a_flow_that_lies_in_the_home_folder_uploads_nothing() {
    let home = Home::new();
    home.write("notes.txt", "private");
    // The file is refused before any connection is made.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    home.write("a.js", format!("http.post('{url}', {{multipartForm: {{a: {{filePath: 'notes.txt'}}}}}})"));
    home.write("a.yaml", "appId: com.apple.Preferences\n---\n- runScript: a.js");
    assert_has(home.run("test a.yaml --device virtual", 1), "a folder of their own");
}
