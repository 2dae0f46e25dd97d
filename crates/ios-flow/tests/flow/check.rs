use std::path::Path;
use std::sync::Arc;

use ios_flow::{Access, Flow, LoadError};

use crate::{Folder, HEADER, assert_has};

const EVERY_COMMAND: &str = include_str!("every-command.yaml");

fn parse(yaml: &str) -> Result<Arc<Flow>, LoadError> {
    Flow::parse(yaml, Path::new("f.yaml"), &Access::default())
}

fn load(file: &Path) -> Result<Arc<Flow>, LoadError> {
    Flow::load(file, &Access::Everything)
}

#[test]
fn every_command_is_accepted_however_the_file_was_saved() {
    let windows = format!("\u{feff}---\n{EVERY_COMMAND}\n\n").replace('\n', "\r\n");
    for yaml in [EVERY_COMMAND, &windows] {
        let flow = parse(yaml).unwrap();
        assert_eq!((flow.name(), flow.warnings()), ("Everything", &[][..]));
    }
}

#[test]
fn a_mistake_has_its_place_and_its_fix() {
    for (commands, place, fix) in [
        ("- tapon: A", "3:3", "did you mean `tapOn`?"),
        ("- tapOn:A", "3:3", "write `tapOn: `"),
        ("- tapOn:\n  id: a", "4:3", "indent it"),
        ("- tapOn:\n    txt: a", "4:5", "did you mean `text`?"),
        ("- tapOn:\n\tid: a", "4:2", "spaces, not tabs"),
        ("- tapOn: Price: 5", "3:15", "put the value in quotes"),
        ("- tapOn: \"\\d+\"", "3:10", "single quotes"),
        ("- tapOn: 'A", "3:10", "close the quotes"),
        ("- tapOn:\n    id: a\n    id: b", "5:5", "given twice"),
        ("- tapOn", "3:3", "nothing is selected"),
        ("- tapOn:\n    point: 50%,150%", "4:12", "such as `50%,50%`"),
        ("- extendedWaitUntil:\n    visible: A\n    timeout: 5s", "5:14", "milliseconds"),
        ("- swipe:\n    start: 1,1", "4:5", "both `start` and `end`"),
        ("- scroll: down", "3:11", "takes nothing"),
        ("- repeat:\n    times: 2", "3:3", "needs `commands`"),
        ("- eraseText: 99999999", "3:14", "limit of 10000"),
        ("tapOn: A", "3:1", "start each with `- `"),
        ("- assertWithAI: it looks right", "3:3", "`assertWithAI` needs a model"),
        ("- tapOn:\n    css: .a", "4:10", "`css`"),
        ("- pressKey: Lock", "3:13", "`pressKey: Lock` is not supported"),
        ("- assertNotVisible: (?!a).*", "3:21", "lookaround"),
        (r"- assertNotVisible: \p{Alnum}+", "3:21", "Java's own escapes"),
        (r"- assertNotVisible: \p{L}{9000}", "3:21", "too large to compile"),
        ("- tapOn: '((a{30}){30}){30}'", "3:10", "limit of 10000 characters"),
        ("- tapOn: {text: '.{6000}', below: '.{6000}'}", "3:10", "limit of 10000 characters"),
        ("- assertTrue: output.n == 2", "3:15", "always true"),
        ("- assertTrue: ${a} == ${b}", "3:15", "always true"),
        ("- assertTrue: ${/a$/.test(b)}", "3:15", "no other `$`"),
        ("- assertTrue: ${a} ${b}", "3:15", "always true"),
        ("- assertTrue: no", "3:15", "always true"),
        ("- evalScript: output.n = 1", "3:15", "would not run"),
        ("- evalScript: ${check('$5')}", "3:15", "nothing in it runs"),
        ("- assertNotVisible: ${NAME", "3:21", "nothing in it runs"),
        ("- assertVisible:\n    id: order\n    text: #1001", "5:5", "starts with # in quotes"),
        ("- assertScreenshot: {path: a, thresholdPercentage: 0.95}", "3:52", "above 1"),
        ("- tapOn:\n    text: Row ${n +}", "4:11", "bad JavaScript (SyntaxError"),
        ("- evalScript: ${return 1}", "3:15", "bad JavaScript"),
        ("- runFlow:\n    env:\n      A: ${'a}\n    commands: [back]", "5:10", "bad JavaScript"),
        ("- inputText: ${faker.name().firstName()}", "3:14", "`faker` is not available"),
    ] {
        let error = parse(&format!("{HEADER}{commands}\n")).unwrap_err();
        assert_has(&error, &format!("f.yaml:{place}: "));
        assert_has(&error, fix);
    }
}

#[test]
fn scripts_are_compiled_and_not_run() {
    let folder = Folder::new();
    let check = |script: &str| {
        folder.write("a.js", script);
        load(&folder.write("f.yaml", format!("{HEADER}- runScript: a.js\n- runScript: a.js")))
    };
    let deep = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
    for script in ["for (;;);", "JSON.parse('{')", "\u{feff}#!/usr/bin/env node\nconst a = 1 // end", &deep] {
        check(script).unwrap();
    }
    for script in ["1\n\nif (a {}", "let a\n\nlet a", "\n\n}); for (;;); (function () {"] {
        let error = check(script).unwrap_err();
        assert_has(&error, "a.js: bad JavaScript (SyntaxError");
        assert_has(&error, "at its line 3");
    }
    assert_has(parse("appId: a\nenv:\n  A: ${1 +}\n---\n- back").unwrap_err(), "f.yaml:3:6: bad JavaScript");
}

#[test]
fn a_broken_outline_is_explained() {
    for (yaml, fix) in [
        ("", "a flow starts with `appId"),
        ("- launchApp", "a flow starts with `appId"),
        ("appId: a\n- launchApp", "a line of ---"),
        ("appid: a\n---\n- launchApp", "did you mean `appId`?"),
        ("appId: &a x\nname: *a\n---\n- back", "no YAML aliases"),
        ("appId: a\n---\n", "there are no commands"),
    ] {
        assert_has(parse(yaml).unwrap_err(), fix);
    }
}

#[test]
fn keys_that_maestro_passes_over_are_warned_of() {
    let flow = parse("appId: a\nonFlowEnd: [back]\n---\n- inputText: {id: b, text: c}").unwrap();
    assert_has(&flow.warnings()[0], "f.yaml:2:1: ignored: unknown key `onFlowEnd`");
    assert_has(&flow.warnings()[1], "f.yaml:4:15: ignored: unknown key `id`");
}

#[test]
fn a_guard_that_is_only_text_is_warned_of() {
    let flow = parse(&format!("{HEADER}- runFlow: {{when: {{true: a == 1}}, commands: [back]}}")).unwrap();
    assert_has(&flow.warnings()[0], "f.yaml:3:12: the condition is only text");
}

#[test]
fn a_flood_of_mistakes_is_counted() {
    let error = parse(&format!("{HEADER}{}", "- bakc\n".repeat(130))).unwrap_err().to_string();
    assert_eq!((error.lines().count(), error.lines().last()), (101, Some("and 30 more")));
}

#[test]
fn another_platforms_block_may_use_what_ios_lacks() {
    let folder = Folder::new();
    folder.write("web.yaml", format!("{HEADER}- tapOn: {{css: .a}}"));
    let guarded = format!("{HEADER}- runFlow: {{when: {{platform: Web}}, file: web.yaml}}\n");
    load(&folder.write("a.yaml", &guarded)).unwrap();
    assert_has(load(&folder.write("b.yaml", guarded + "- runFlow: web.yaml")).unwrap_err(), "web.yaml:3:16");
}

#[test]
fn every_absent_file_is_named() {
    let commands = "- runScript: ../a.js\n- runFlow: b.yaml\n- assertScreenshot: c\n- addMedia: [d.mp4]\n- takeScreenshot: e\n- assertScreenshot: e";
    let folder = Folder::new();
    let error = load(&folder.write("in/f.yaml", format!("{HEADER}{commands}"))).unwrap_err().to_string();
    assert_eq!(error.lines().count(), 4, "{error}");
    for name in ["a.js", "in/b.yaml", "in/c.png", "in/d.mp4"] {
        assert_has(&error, &format!("{} does not exist", folder.path(name).display()));
    }
}

#[test]
fn includes_stop_at_a_cycle_and_at_the_limit() {
    let folder = Folder::new();
    // Each file includes the next twice, which would never end if files were read at each mention.
    for number in 0..33 {
        folder.write(
            &format!("{number}.yaml"),
            format!("{HEADER}- runFlow: {0}.yaml\n- runFlow: {0}.yaml", number + 1),
        );
    }
    folder.write("33.yaml", format!("{HEADER}- back"));
    load(&folder.path("1.yaml")).unwrap();
    assert_has(load(&folder.path("0.yaml")).unwrap_err(), "limit of 32 deep");
    assert_has(
        load(&folder.write("a.yaml", format!("{HEADER}- runFlow: ./a.yaml"))).unwrap_err(),
        "includes itself",
    );
}

#[test]
fn what_is_too_large_or_not_text_is_refused() {
    let folder = Folder::new();
    assert_has(load(&folder.write("a.yaml", vec![b'#'; (1 << 20) + 1])).unwrap_err(), "limit of 1 MB");
    assert_has(load(&folder.write("b.yaml", b"\xff\xfea\0")).unwrap_err(), "save it as UTF-8");
    assert_has(parse(&format!("{HEADER}{}back", "- ".repeat(100))).unwrap_err(), "limit of 64 levels");
    let typing = |length| parse(&format!("{HEADER}- inputText: {}", "é".repeat(length)));
    typing(10_000).unwrap();
    assert_has(typing(10_001).unwrap_err(), "limit of 10000 characters");
}

#[test]
fn limits_keep_a_flow_to_its_folders() {
    let folder = Folder::new();
    let outside = folder.write("outside.js", "1");
    folder.write("in/.env", "KEY='x'");
    std::os::unix::fs::symlink(&outside, folder.path("in/link.js")).unwrap();
    std::os::unix::fs::symlink(folder.path("in/.env"), folder.path("in/env.js")).unwrap();
    let access = Access::Only { folders: vec![folder.path("in")], hosts: Vec::new() };
    for (script, why) in [
        ("../outside.js", "outside the folders"),
        ("../absent.js", "outside the folders"),
        ("link.js", "outside the folders"),
        (".env", "must end in .js"),
        ("env.js", "must end in .js"),
    ] {
        let flow = folder.write("in/f.yaml", format!("{HEADER}- runScript: {script}"));
        assert_has(Flow::load(&flow, &access).unwrap_err(), why);
    }
}

#[test]
fn a_damaged_file_is_accepted_or_refused_at_one_of_its_lines() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..200 {
        let mut characters: Vec<char> = EVERY_COMMAND.chars().collect();
        for _ in 0..3 {
            let place = random.usize(..characters.len());
            characters[place] = random.choice(" \n\t-:'\"{}[]$#*&é%".chars().collect::<Vec<_>>()).unwrap();
        }
        let yaml: String = characters.into_iter().collect();
        if let Err(LoadError::Invalid(problems)) = parse(&yaml) {
            let lines = 1..=yaml.lines().count() + 1;
            assert!(
                !problems.is_empty() && problems.iter().all(|problem| lines.contains(&problem.place.line)),
                "{yaml}"
            );
        }
    }
}
