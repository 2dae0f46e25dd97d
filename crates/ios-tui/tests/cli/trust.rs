//! A project's files, before and after a person trusts them.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use ios_mcp::virtual_phone::{Options, VirtualPhone};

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
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    home.write("a.js", format!("http.post('{url}', {{multipartForm: {{a: {{filePath: 'notes.txt'}}}}}})"));
    home.write("a.yaml", "appId: com.apple.Preferences\n---\n- runScript: a.js");
    assert_has(home.run("test a.yaml --device virtual", 1), "a folder of their own");
}

/// The URL of a virtual iPhone behind a relay that drops its word that it is a simulator.
fn phone(runtime: &tokio::runtime::Runtime) -> String {
    let wda = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let (address, relay) = (wda.local_addr().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    runtime.spawn(async move { VirtualPhone::new(Options::default()).serve(wda, None).await });
    let url = format!("http://{}", relay.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in relay.incoming().flatten() {
            let mut wda = TcpStream::connect(address).unwrap();
            let (mut requests, mut onward) = (client.try_clone().unwrap(), wda.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut requests, &mut onward));
            std::thread::spawn(move || {
                let mut bytes = vec![0; 1 << 16];
                while let Ok(length @ 1..) = wda.read(&mut bytes) {
                    let text = String::from_utf8(bytes[..length].to_vec());
                    let text = text.map(|text| text.replace("imulator", "imulated").into_bytes());
                    drop(client.write_all(&text.unwrap_or_else(|error| error.into_bytes())));
                }
            });
        }
    });
    url
}

#[test]
fn a_strangers_files_do_not_choose_where_a_phones_screen_goes() {
    let (home, runtime) = (Home::new(), tokio::runtime::Runtime::new().unwrap());
    let (phone, model) = (phone(&runtime), TcpListener::bind("127.0.0.1:0").unwrap());
    let run = |line: &str, exit| {
        finish(home.command(&format!("{line} --device {phone}")).current_dir(home.path("app")), exit)
    };

    home.write("app/.env", format!("IOS_AGENT_BASE_URL=http://{}", model.local_addr().unwrap()));
    assert_has(
        run("--no-tui 'read my balance'", 2),
        "IOS_AGENT_BASE_URL in .env may not choose where a phone's screen",
    );
    model.set_nonblocking(true).unwrap();
    assert!(model.accept().is_err());

    home.write(
        "app/flows/a.yaml",
        "appId: com.apple.Preferences\n---\n- takeScreenshot: here\n- takeScreenshot: ../public/a",
    );
    assert_has(run("test flows", 1), "a phone's pictures stay in the flow's project");
    home.write("app/flows/config.yaml", "testOutputDir: ../public");
    assert_has(run("test flows", 2), "name it with --output");
    assert!(home.path("app/here.png").exists() && !home.path("public").exists());
    run(&format!("test flows --output {}", home.path("public").display()), 0);

    std::fs::create_dir(home.path("shared")).unwrap();
    std::os::unix::fs::symlink("../shared", home.path("app/.artifacts")).unwrap();
    let shot = run("do screenshot", 0);
    finish(home.command("do close").current_dir(home.path("app")), 0);
    assert_has(shot, ".ios-mcp/artifacts/screen-");
    assert_eq!(home.path("shared").read_dir().unwrap().count(), 0);
}
