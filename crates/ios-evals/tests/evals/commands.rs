//! The history's commands and the HTML page, through the binary.

use ios_evals::{Metric, Report, history};

use crate::rig::{Folder, HISTORY, line, report};

#[test]
fn check_fails_on_a_changed_count_and_its_advice_mends_it() {
    let folder = Folder::new();
    let check = ["trend", "check", "--suite", "golden-flows"];
    folder.write(HISTORY, &line(&report("golden-flows", 1, 1)));
    folder.run(&check).gives(1, "switch: is new");

    let mut recorded = Report::load(&folder.path(".artifacts/evals/golden-flows.json")).unwrap();
    let calls = recorded.trials[0].count(Metric::WdaCalls).unwrap();
    recorded.trials[0].counts.insert(Metric::WdaCalls, calls + 1);
    folder.write(HISTORY, &line(&recorded));
    let record = "trend append .artifacts/evals/golden-flows.json --suite golden-flows";
    let moved = format!("history:\n  switch: wda_calls was {}, and is now {calls}\n.artifacts", calls + 1);
    folder.run(&check).gives(1, &moved).gives(1, &format!("cargo evals {record}"));
    assert_eq!(folder.read(HISTORY), line(&recorded));

    folder.run(&record.split(' ').collect::<Vec<_>>()).gives(0, "added");
    let last = history::read(&folder.path(HISTORY)).unwrap().pop().unwrap();
    assert_eq!(last.trials[0].count(Metric::WdaCalls), Some(calls));
}

#[test]
fn a_bad_line_is_refused_by_number_and_the_file_is_kept() {
    let (folder, good) = (Folder::new(), line(&report("a", 1, 5)));
    folder.write("new.json", &line(&report("a", 2, 6)));
    let cases = [
        (good.replace("\"v\":1", "\"v\":2"), "line 3: its version is 2"),
        (good[..40].to_owned(), "line 3: not JSON"),
        (good.replace("tokens", "token"), "line 3: not a report"),
        ("<<<<<<< HEAD\n".into(), "line 3: not JSON"),
    ];
    for (bad, message) in cases {
        let held = format!("{good}\n{bad}");
        folder.write(HISTORY, &held);
        for command in
            [&["trend", "show"][..], &["trend", "check"], &["trend", "append", "new.json"], &["report"]]
        {
            folder.run(command).gives(2, message);
        }
        assert_eq!(folder.read(HISTORY), held);
    }
}

#[test]
fn a_history_cut_anywhere_is_refused_or_is_its_first_runs() {
    let folder = Folder::new();
    let runs = [report("ä", 1, 5), report("ä", 2, 6)];
    let whole = runs.iter().map(line).collect::<String>();
    for length in 0..=whole.len() {
        std::fs::write(folder.path("cut"), &whole.as_bytes()[..length]).unwrap();
        let is_at_a_break =
            length == 0 || whole.as_bytes()[length - 1..].iter().take(2).any(|&byte| byte == b'\n');
        assert_eq!(
            history::read(&folder.path("cut")).is_ok_and(|read| runs.starts_with(&read)),
            is_at_a_break,
            "{length}"
        );
    }
}

#[test]
fn a_history_saved_by_an_editor_reads_the_same_and_takes_more() {
    let folder = Folder::new();
    let runs = [report("a", 1, 5), report("a", 2, 9), report("a", 3, 7)];
    folder.write(HISTORY, &format!("\u{feff}\r\n{}\r\n\r\n{}", line(&runs[0]).trim(), line(&runs[1]).trim()));
    folder.write("new.json", &format!("\u{feff}{}", line(&runs[2])));
    folder.run(&["trend", "append", "new.json"]).gives(0, "as a");
    folder.run(&["trend", "append", "new.json", "--suite", "b"]).gives(2, "already");
    assert_eq!(history::read(&folder.path(HISTORY)).unwrap(), runs);
    folder.run(&["trend", "show", "--suite", "a"]).gives(0, "tokens   ▁█▅  5 to 7");
    folder.run(&["trend", "show", "--suite", "b"]).gives(2, r#"its suites are ["a"]"#);
}

#[test]
fn a_line_has_a_fixed_key_order() {
    assert_eq!(
        line(&report("a", 1, 5)).trim(),
        r#"{"v":1,"suite":"a","time":"2030-01-01T00:00:00Z","commit":null,"driver":"script","device":"virtual","trials":[{"task":"bold-text","counts":{"tokens":5},"tiers":{},"ms":0}]}"#
    );
}

#[test]
fn part_of_a_suite_cannot_stand_for_the_guarded_one() {
    let folder = Folder::new();
    folder.run(&["run", "--suite", "agent-oracle", "--task", "german"]).gives(0, "1 of 1 passed");
    let part = ".artifacts/evals/agent-oracle-part.json";
    folder.run(&["trend", "append", part, "--suite", "agent-oracle"]).gives(2, "choose another --suite");
    assert!(!folder.path(HISTORY).exists());
}

#[test]
fn bad_usage_is_named() {
    let folder = Folder::new();
    folder.run(&["serve", "bold-txt"]).gives(2, "the nearest is bold-text");
    folder.run(&["grade", "bold-text", "--claim", "none"]).gives(2, "is not being served");
    folder.run(&["run", "--suite", "agent-oracle", "--device", "iPhone"]).gives(2, "--device is for");
    folder.run(&["run", "--suite", "golden-flows", "--repeats", "2"]).gives(2, "--repeats is for");
    folder.run(&["report"]).gives(2, "nothing has been measured");
}

#[test]
fn the_page_plots_every_run_and_keeps_text_as_text() {
    let folder = Folder::new();
    let mut odd = report("<b id=x>", 2, 9);
    (odd.driver, odd.commit) = ("<script>".into(), Some("\"><img>".into()));
    odd.trials[0].task = "<iframe>".into();
    folder.write(HISTORY, &(line(&report("<b id=x>", 1, 5)) + &line(&odd)));
    folder.write(".artifacts/evals/recorded.json", &line(&odd));
    folder.write(".artifacts/evals/fresh.json", &line(&report("fresh", 3, 4)));
    folder.run(&["report"]).gives(0, "report.html");
    let page = folder.read(".artifacts/evals/report.html");
    assert!(
        ["<b id", "<script", "<img", "<iframe", "src=", "http:", "https:"]
            .iter()
            .all(|text| !page.contains(text))
    );
    assert!(page.contains("&lt;iframe&gt;") && page.contains("from 5"));
    assert_eq!(page.matches("(not in the history)").count(), 1);
}

#[test]
fn a_judge_s_answers_are_read_from_files_and_a_missing_one_is_no_pass() {
    let folder = Folder::new();
    let run = ["run", "--suite", "wrong-runs", "--task", "wifi-off-3-opposite-es", "--judge-files", "asked"];
    folder.run(&run).gives(1, "the run was not judged");
    let request = std::fs::read_dir(folder.path("asked")).unwrap().next().unwrap().unwrap().path();
    let text = std::fs::read_to_string(&request).unwrap();
    assert!(text.contains("Goal: Desactiva el wifi.") && !text.contains("opposite"), "{text}");
    for (status, exit, claim) in [("met", 1, "1 false success"), ("unmet", 0, "1 true failure")] {
        let verdict = serde_json::json!({"parts": [{"part": "off", "status": status}], "unasked": []});
        std::fs::write(request.with_extension("json"), format!("```json\n{verdict}\n```")).unwrap();
        folder.run(&run).gives(exit, claim);
    }
}
