use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::home::{Home, assert_has, finish};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/flows");

fn flow(commands: &str) -> String {
    format!("appId: com.apple.Preferences\n---\n{commands}\n")
}

#[test]
fn checking_needs_no_device_and_bad_input_exits_2() {
    let home = Home::new();
    assert_has(home.run(&format!("test --check '{EXAMPLES}'"), 0), "checkout.yaml");
    home.write("good.yml", flow("- back"));
    home.write("bad.yaml", flow("- back\n- tapon: General"));
    for (arguments, complaint) in [
        ("bad.yaml", "bad.yaml:4:3: unknown command `tapon`; did you mean `tapOn`?"),
        ("absent.yaml", "absent.yaml does not exist"),
        ("good.yml --from 9", "needs one flow, with a step there"),
        ("good.yml -e UNSET", "has no value"),
        ("good.yml --junit good.yml/out.xml", "cannot write good.yml/out.xml"),
        ("good.yml --shard 3/2", "I/N"),
    ] {
        assert_has(home.run(&format!("test --device virtual {arguments}"), 2), complaint);
    }
}

#[test]
fn a_suite_runs_on_several_devices_and_reports_its_failure() {
    let home = Home::new();
    home.write("flows/a.yaml", flow("- assertTrue: ${[A, B, MAESTRO_C, HOME].join() === 'x=y,b,c,'}"));
    home.write("flows/b.yaml", flow("- assertTrue: ${A === 'other'}"));
    let mut command = home.command("test flows -d virtual -d virtual -e A=x=y -e B --junit out/junit.xml");
    let output = finish(command.env("B", "b").env("MAESTRO_C", "c"), 1);
    for part in ["passed a", "flows/b.yaml:3", "-e A -e B -e MAESTRO_C\n", "2 flows: 1 passed, 1 failed"] {
        assert_has(&output, part);
    }
    assert_has(
        fs::read_to_string(home.path("out/junit.xml")).unwrap(),
        r#"tests="2" skipped="0" failures="1""#,
    );
}

#[test]
fn running_a_flow_is_consent_on_a_simulator() {
    let home = Home::new();
    home.write("call.yaml", flow("- clearState"));
    assert_has(home.run("test call.yaml --device virtual", 0), "1 passed");
}

#[test]
fn a_script_that_is_stuck_in_a_built_in_ends_while_the_program_goes_on() {
    let home = Home::new();
    home.write("a.yaml", flow("- evalScript: ${'a'.repeat(2e7).indexOf('a'.repeat(1e6) + 'b')}"));
    home.write("b.yaml", flow("- extendedWaitUntil: {visible: Nothing, timeout: 120000}"));
    let mut run = home.command("test a.yaml b.yaml --device virtual").stdout(Stdio::null()).spawn().unwrap();
    for is_running in [true, false] {
        let mut children = Command::new("pgrep");
        children.args(["-P", &run.id().to_string()]);
        while children.output().unwrap().status.success() != is_running {
            assert!(run.try_wait().unwrap().is_none(), "the script's process never began, or never ended");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
    assert!(run.try_wait().unwrap().is_none());
    run.kill().and_then(|()| run.wait()).unwrap();
}

#[test]
fn a_write_that_fails_leaves_the_old_baseline() {
    let home = Home::new();
    home.write("a.yaml", flow("- assertScreenshot: page"));
    home.write("page.png", b"\x89PNG old");
    let full_disk = r#"trap '' XFSZ; ulimit -f 1; exec "$0" test a.yaml -d virtual --update-baselines"#;
    let mut shell = home.command_of("/bin/sh", "-c");
    assert_has(finish(shell.arg(full_disk).arg(home.command("").get_program()), 1), "cannot use page.png");
    assert_eq!(fs::read(home.path("page.png")).unwrap(), b"\x89PNG old");
}

#[test]
fn a_report_keeps_the_permissions_of_the_last_and_may_go_to_standard_output() {
    let home = Home::new();
    home.write("a.yaml", flow("- back"));
    home.run("test a.yaml -d virtual --report out", 0);
    fs::set_permissions(home.path("out/index.html"), fs::Permissions::from_mode(0o600)).unwrap();
    assert_has(home.run("test a.yaml -d virtual --report out --junit /dev/stdout", 0), "</testsuites>");
    assert_has(fs::read_to_string(home.path("out/index.html")).unwrap(), "1 passed");
    assert_eq!(home.path("out/index.html").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn no_file_name_or_argument_commands_the_terminal() {
    let (home, odd) = (Home::new(), "x\u{1b}]0;y\u{7}\u{9b}\r\u{202e}");
    home.write(&format!("{odd}/a.yaml"), flow("- back"));
    for (line, exit) in [("test --check", 0), ("test --check --workspace", 2), ("test --shard", 2)] {
        let output = finish(home.command(line).args([odd, odd]).env("CLICOLOR_FORCE", "1"), exit);
        assert!(!output.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r', '\u{202e}']), "{output:?}");
    }
}

#[test]
fn a_report_replaces_only_an_earlier_report() {
    let home = Home::new();
    let mine = [("a.yaml", flow("- back")), ("b.yaml", flow("- back")), ("site/index.html", "<html>".into())];
    mine.iter().for_each(|(name, text)| home.write(name, text));
    home.write("out.xml", "");
    for _ in 0..2 {
        home.run("test a.yaml -d virtual --junit out.xml --report out", 0);
    }
    for options in ["--junit a.yaml", "--junit out/index.html", "--junit out.xml --report site"] {
        assert_has(
            home.run(&format!("test -d virtual {options} b.yaml"), 2),
            "would replace a file that is not",
        );
    }
    for (name, text) in mine {
        assert_eq!(fs::read_to_string(home.path(name)).unwrap(), text);
    }
    assert!(home.path("out.xml").exists());
}
