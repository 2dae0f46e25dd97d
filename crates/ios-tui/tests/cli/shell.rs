//! `do` and `approve`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::thread;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::home::{Home, assert_has, finish};

const CALL: &str = "do open_url tel:5550100";

/// A home with the virtual iPhone open, which is closed even if the test fails.
struct Open(Home);

impl Open {
    fn new() -> Self {
        let open = Self(Home::new());
        open.0.run("do open --device virtual --app com.apple.Preferences", 0);
        open
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        for line in ["do close", "do close --session other"] {
            self.0.command(line).output().unwrap();
        }
    }
}

/// A background process removes its socket as it exits.
fn background_processes(home: &Home) -> usize {
    let entries = home.path(".ios-mcp/do").read_dir().unwrap();
    entries.filter(|entry| entry.as_ref().unwrap().file_type().unwrap().is_socket()).count()
}

#[test]
fn commands_turn_on_bold_text_and_close_leaves_no_process() {
    let Open(home) = &Open::new();
    assert_eq!(home.path(".ios-mcp/do").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    home.run("do tap Accessibility", 0);
    let screen = home.run("do tap 'Display & Text Size'", 0);
    let reference =
        screen.lines().find_map(|line| line.strip_suffix(" switch Bold Text =off")).expect(&screen);
    home.run(&format!("do set {reference} on"), 0);
    let checked: Value =
        serde_json::from_str(&home.run("do expect 'Bold Text' --json --value on", 0)).unwrap();
    assert!(checked["ok"] == true && checked["effect"] == "already_so", "{checked}");

    let picture = home.run("do screenshot", 0);
    assert!(fs::read(picture.lines().next().unwrap()).unwrap().starts_with(&[0xff, 0xd8]));
    assert_has(home.run("do expect --timeout-s 0 -- --json", 1), "expectation_failed: expect \"--json\"");
    assert_has(home.run("do tap A --colour red", 2), "no argument");
    home.run("do close", 0);
    assert_eq!(background_processes(home), 0);
    assert_has(home.run("do status", 0), "no session");
    assert_eq!(background_processes(home), 0);
}

#[test]
fn parallel_first_commands_share_one_process() {
    let Open(home) = &Open(Home::new());
    thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(|| home.run("do --device virtual observe", 0))))
    });
    assert_eq!(home.path(".ios-mcp/audit").read_dir().unwrap().count(), 1, "one session has one trail");
}

#[test]
fn a_session_belongs_to_its_working_tree_or_its_name() {
    let Open(home) = &Open(Home::new());
    home.write(".git/HEAD", "");
    home.write("inner/file", "");
    home.write("nested/.git", "");
    home.run("do open virtual", 0);
    let status = |folder| finish(home.command("do status").current_dir(home.path(folder)), 0);
    assert_has(status("inner"), "virtual");
    assert_has(status("nested"), "no session");
    assert_has(home.run("do open virtual-2 --session other", 0), "virtual-2");
    assert_eq!(background_processes(home), 2);
}

#[test]
fn open_replaces_a_process_of_another_build_or_with_other_settings() {
    let Open(home) = &Open::new();
    for (name, value) in [("IOS_MCP_FLOWS__HOSTS", "localhost"), ("IOS_MCP_SECRET_PIN", "9731")] {
        assert_has(finish(home.command("do status").env(name, value), 0), "keeps the settings");
    }
    home.write("ios-mcp.toml", "policy.app_blocklist = ['com.apple.Preferences']");
    assert_has(home.run("do open virtual --app com.apple.Preferences", 1), "app_not_allowed");

    // Another process makes the copy: a file that this one has open for writing could not be run.
    let copy = [env!("CARGO_BIN_EXE_ios-agent").into(), home.path("newer")];
    finish(std::process::Command::new("cp").args(copy), 0);
    assert_has(finish(&mut home.command_of(home.path("newer"), "do tap General"), 1), "another build");
    finish(&mut home.command_of(home.path("newer"), "do open virtual"), 0);
    assert_has(home.run("do status", 1), "another build");
}

#[test]
fn a_command_that_cannot_make_its_socket_says_what_to_do() {
    let home = Home::new();
    home.write(".ios-mcp", "");
    assert_has(home.run("do status", 1), "If a sandbox bars");
}

#[test]
fn only_a_person_at_a_terminal_approves() {
    let Open(home) = &Open::new();
    assert_has(home.run(CALL, 1), "ios-agent approve");
    assert_has(home.run("approve", 2), "not an interactive terminal");
    assert_has(home.answer("approve", ""), "5550100");
    assert_has(home.run(CALL, 1), "declined");

    home.run(CALL, 1);
    home.answer("approve", "y");
    assert_has(home.run(CALL, 0), "Call 5550100");
    home.run("do alert dismiss", 0);
    assert_has(home.answer(CALL, "y"), "Call 5550100");
}

#[test]
fn always_holds_in_later_sessions_until_it_is_forgotten() {
    let Open(home) = &Open::new();
    let risky = |exit| {
        home.run("do launch com.apple.Preferences --fresh", 0);
        home.run("do tap General --effect deletes", exit)
    };
    assert_has(risky(1), "add com.apple.Preferences to policy.trusted_apps");
    assert_has(home.answer("approve", "always"), "--forget");
    risky(0);
    home.run("do close", 0);
    home.run("do open virtual", 0);
    risky(0);
    home.run(CALL, 1);
    assert_has(home.answer("approve", "always"), "Declined");
    assert_has(home.run("approve --forget", 0), "com.apple.Preferences");
    risky(1);
    home.answer("do tap General --effect deletes", "always");
    risky(0);
}

#[test]
fn only_a_person_lifts_a_persons_halt() {
    let Open(home) = &Open::new();
    home.run("approve --halt", 0);
    home.run("approve --resume", 2);
    home.run("do resume", 1);
    assert_has(home.run("do tap General", 1), "session_halted");
    home.answer("approve --resume", "yes");
    home.run("do tap General", 0);
}

/// `ios-agent virtual`, which is killed when dropped.
struct Served(Child, String);

impl Served {
    fn new(home: &Home) -> Self {
        let mut child = home.command("virtual --port 0").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let url = lines
            .into_iter()
            .find_map(|line| Some(line.split_once("BASE_URL=")?.1.split(' ').next()?.to_owned()));
        Self(child, url.unwrap())
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// The name and text of every file under a folder.
fn stored(dir: &Path) -> String {
    let entry = |path: PathBuf| {
        let text = if path.is_dir() { stored(&path) } else { fs::read_to_string(&path).unwrap_or_default() };
        format!("{}\n{text}\n", path.display())
    };
    dir.read_dir().unwrap().map(|found| entry(found.unwrap().path())).collect()
}

#[test]
fn a_password_in_a_devices_url_is_neither_printed_nor_stored() {
    let Open(home) = &Open(Home::new());
    let phone = Served::new(home);
    let url = phone.1.replace("//", "//ci:CANARY@");
    home.write(
        "f.yaml",
        "appId: com.apple.Preferences\n---\n- extendedWaitUntil: {visible: Bye, timeout: 1}",
    );
    let mut said = home.run(&format!("do open --json --device {url}"), 0) + &home.run("do status", 0);
    said += &(stored(&home.path("")) + &home.run("do close", 0));
    said += &home.run(&format!("test f.yaml --device {url} --junit o.xml --report report"), 1);
    for line in ["doctor", "doctor --json", "devices"] {
        said += &finish(home.command(line).env("IOS_MCP_WDA__BASE_URL", &url), 0);
    }
    for (mistyped, exit) in [
        (url.replace("http://", ""), 1),
        (url.replace("http", "ftp"), 2),
        (url.replace("CANARY", "1/CANARY"), 2),
        (format!("{}?key=CANARY", phone.1), 2),
    ] {
        said += &(home.run(&format!("do open --device '{mistyped}'"), exit) + &stored(&home.path("")));
    }
    assert_has(&said, &phone.1);
    assert!(!said.to_lowercase().contains("canary"), "{said}");
}

/// Kills the background process that this home's `do` started, which has its device's lock.
fn kill_background(home: &Home) {
    let holders = home.path(".ios-mcp/locks").read_dir().unwrap().map(|lock| lock.unwrap().path());
    let held = holders.filter(|lock| fs::File::open(lock).unwrap().try_lock_shared().is_err());
    let [lock] = held.collect::<Vec<_>>().try_into().unwrap();
    let pid = Pid::from_raw(fs::read_to_string(&lock).unwrap().parse().unwrap()).unwrap();
    kill_process(pid, Signal::KILL).unwrap();
    fs::File::open(lock).unwrap().lock_shared().unwrap();
}

#[test]
fn after_its_process_ends_do_stays_on_the_device_and_repeats_no_key() {
    let Open(home) = &Open(Home::new());
    let (opened, other) = (Served::new(home), Served::new(home));
    let run = |line, exit| finish(home.command(line).env("IOS_MCP_DEFAULT_DEVICE", "virtual"), exit);
    let open = format!("do open {} --app com.apple.Preferences", opened.1);
    run(&open, 0);
    run("do tap General --idem-key k", 0);
    kill_background(home);
    let repeat = run("do tap General --idem-key k", 1);
    assert!(repeat.contains("outcome_unknown") && repeat.contains("had ended"), "{repeat}");
    for line in ["do expect About", "do --app com.apple.Preferences observe", "do open"] {
        run(line, 0);
        assert_has(run("do status", 0), &opened.1);
        kill_background(home);
    }

    assert_has(finish(home.command("do open").env("IOS_MCP_WDA__BASE_URL", &other.1), 0), &other.1);
    kill_background(home);
    drop(other);
    assert_has(run("do observe", 1), "device_unavailable");
    run("do close", 0);
    assert_has(run("do observe", 0), "virtual");
}

#[test]
fn tighter_settings_hold_from_the_next_command() {
    let Open(home) = &Open(Home::new());
    home.write("ios-mcp.toml", "audit.enabled = false");
    home.answer("trust", "y");
    finish(home.command("do open virtual").env("IOS_MCP_POLICY__ENABLED", "false"), 0);
    assert_has(home.run(CALL, 1), "ios-agent approve");
    assert!(!home.path(".ios-mcp/audit").exists());

    home.run("trust --revoke", 0);
    let mixed = finish(home.command(CALL).env("IOS_MCP_POLICY__ENABLED", "false"), 1);
    assert_has(mixed, "tighter in audit.enabled, and looser in policy.enabled");
    assert_has(home.run("do observe", 0), "now tighter in audit.enabled");
    assert!(home.path(".ios-mcp/audit").exists());
    assert_has(finish(home.command(CALL).env("IOS_MCP_POLICY__ENABLED", "false"), 1), "keeps the settings");
}
