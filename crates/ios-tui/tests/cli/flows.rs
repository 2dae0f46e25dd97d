use std::fs;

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
    for part in ["passed a", "flows/b.yaml:3", "-e A=x=y -e B -e MAESTRO_C\n", "2 flows: 1 passed, 1 failed"]
    {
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
