use std::time::Duration;

use ios_mcp::Code;
use ios_mcp::flow::Verdict;
use ios_mcp::virtual_phone::ui::{Dialog, Effect, Row};
use ios_mcp::virtual_phone::{Fault, apps};
use tokio::time::Instant;

use super::{APP, Bench};
use crate::assert_has;

fn button(label: &str, id: &str) -> Row {
    Row::button(label).id(id).on_tap([Effect::set("tapped", id)])
}

fn counter() -> [Row; 2] {
    [Row::button("More").on_tap([Effect::add("count", 1)]), Row::text("Count {count}")]
}

#[tokio::test(start_paused = true)]
async fn selectors_pick_what_maestro_picks() {
    let rows = [
        button("Open", "list/first"),
        Row::text("Middle"),
        button("Open", "second"),
        button("Cost ($5)", "cost"),
        button("Off", "off").disabled_when("x", ""),
    ];
    let bench = Bench::showing(rows).await;
    for (selector, tapped) in [
        ("oPEN", "list/first"),
        ("{text: Open, index: 1}", "second"),
        ("{text: Open, index: -1}", "second"),
        ("{id: first}", "list/first"),
        ("{text: Open, below: Middle}", "second"),
        ("{text: Open, above: Middle}", "list/first"),
        ("Cost ($5)", "cost"),
        ("{id: s.*d}", "second"),
        ("{text: 'C.*', enabled: true}", "cost"),
        ("{text: Open, childOf: {containsChild: {id: second}}}", "second"),
        ("{id: cost, point: '50%,50%'}", "cost"),
    ] {
        bench.phone.set_value(APP, "tapped", "");
        bench.passes(&format!("- tapOn: {selector}")).await;
        assert_eq!(bench.value("tapped"), tapped, "{selector}");
    }
    bench.passes("- assertNotVisible: Mid\n- assertNotVisible: {id: open}\n- assertVisible: {text: Off, enabled: false}").await;
    for keys in ["repeat: 2", "point: '50%,50%'"] {
        assert_has(bench.fails(&format!("- tapOn: {{id: off, {keys}}}")).await, "is disabled");
    }
    bench.passes(r"- assertVisible: .*\$5.*").await;
    assert_has(bench.fails("- assertNotVisible: .*$5.*").await, "write a dollar as");
    assert_has(
        bench.passes("- tapOn: Open").await,
        "flow.yaml:3: 2 elements match text \"Open\"; the first was used",
    );
}

#[tokio::test(start_paused = true)]
async fn focus_and_switches_are_selected_by_state() {
    let bench = Bench::showing([Row::field("Name", "name").id("name"), Row::switch("Sync", "sync")]).await;
    bench
        .passes(
            "
- assertNotVisible: {id: name, focused: true}
- tapOn: {text: Sync, checked: false}
- assertNotVisible: {text: Sync, checked: false}
- tapOn: Name
- assertVisible: {id: name, focused: true}",
        )
        .await;
    assert_eq!(bench.value("sync"), "1");
}

#[tokio::test(start_paused = true)]
async fn what_a_person_cannot_see_or_touch_does_not_pass() {
    let rows = (0..40).map(|number| button(&format!("Row {number}"), &format!("r{number}")));
    let bench = Bench::showing(rows).await;
    bench
        .passes(
            "- assertNotVisible: Row 39\n- scrollUntilVisible: {element: Row 39}\n- assertVisible: Row 39",
        )
        .await;
    bench.phone.run([Effect::show(Dialog::alert("Wait").button("OK", []))]);
    tokio::time::sleep(Duration::from_secs(1)).await;
    let report = bench.passes("- tapOn: {text: Row 39, optional: true}").await;
    bench.fails("- assertVisible: Row 39").await;
    assert_has(report, "optional, and failed");
    assert_eq!(bench.value("tapped"), "");
}

#[tokio::test(start_paused = true)]
async fn what_a_dialog_or_the_keyboard_covers_has_not_gone() {
    let refuse = |label, dialog: Dialog| Row::button(label).on_tap([Effect::show(dialog.cancel())]);
    let top = [
        Row::field("Name", "name"),
        refuse("Alert", Dialog::alert("No")),
        refuse("Sheet", Dialog::sheet("")),
    ];
    let bench =
        Bench::showing(top.into_iter().chain((0..12).map(|n| Row::value(format!("Row {n}"), "")))).await;
    for (opener, cover) in [("Alert", "a dialog"), ("Sheet", "a dialog"), ("Name", "the keyboard")] {
        let commands =
            format!("- launchApp\n- tapOn: {opener}\n- assertNotVisible: Row 99\n- assertNotVisible: Row 9");
        let failure = bench.fails(&commands).await;
        assert_has(&failure, "flow.yaml:6");
        assert_has(&failure, &format!("{cover} only covers it"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_caption_has_the_state_of_its_control() {
    let bench = Bench::showing([Row::choice("Never", "lock"), Row::search("find", Duration::ZERO)]).await;
    bench.passes("- tapOn: {text: Never, selected: false}\n- tapOn: {text: Search, focused: false}").await;
    // The keyboard has a search key too.
    for (text, state) in [("Never", "selected"), ("Search, above: q", "focused")] {
        bench.passes(&format!("- assertVisible: {{text: {text}, {state}: true}}")).await;
        bench.fails(&format!("- assertVisible: {{text: {text}, {state}: false}}")).await;
    }
}

#[tokio::test(start_paused = true)]
async fn text_is_typed_as_written_and_read_back() {
    let bench = Bench::showing([Row::field("Code", "code").max_length(12), Row::text("ab")]).await;
    bench.passes("- tapOn: Code\n- inputText: 0071.50\n- eraseText: 2\n- copyTextFrom: ab\n- pasteText\n- inputRandomNumber: {length: 2}").await;
    assert!(
        bench.value("code").starts_with("0071.ab") && bench.value("code").len() == 9,
        "{}",
        bench.value("code")
    );
    assert_eq!(bench.fails("- inputText: far too long").await.cause.code, Code::TextMismatch);
}

#[tokio::test(start_paused = true)]
async fn nothing_is_typed_or_erased_in_a_field_other_than_the_one_tapped() {
    let bench = Bench::showing([Row::field("Email", "email"), Row::field("Word", "word").secure()]).await;
    bench.phone.inject(Fault::DeadControl("Word".into()));
    bench.passes("- tapOn: Email\n- inputText: ada").await;
    for command in ["inputText: hunter2", "eraseText"] {
        assert_has(bench.fails(&format!("- tapOn: Word\n- {command}")).await, "another field has the focus");
    }
    assert_eq!(bench.value("email"), "ada");
}

#[tokio::test(start_paused = true)]
async fn absent_conditions_share_one_wait() {
    let bench = Bench::showing(counter()).await;
    let seconds = async |condition: &str| {
        let started = Instant::now();
        bench.passes(&format!("- runFlow: {{when: {condition}, commands: [tapOn: More]}}\n").repeat(5)).await;
        started.elapsed().as_secs()
    };
    assert_eq!(seconds("{visible: Absent}").await, 7);
    assert_eq!(seconds("{visible: Absent, timeout: 0}").await, 0);
    assert_eq!(seconds("{platform: Android, visible: More}").await, 0);
    assert_eq!(bench.value("count"), "");
}

#[tokio::test(start_paused = true)]
async fn loops_repeat_and_never_halt_the_session() {
    let bench = Bench::showing(counter().into_iter().chain([Row::switch("Flip", "flip")])).await;
    bench
        .passes(
            "
- repeat: {while: {notVisible: Count 3}, commands: [tapOn: More]}
- tapOn: {text: More, repeat: 2}
- repeat: {times: 15, commands: [tapOn: Flip]}",
        )
        .await;
    assert_eq!([bench.value("count"), bench.value("flip")], ["5", "1"]);
}

#[tokio::test(start_paused = true)]
async fn retries_are_reported_and_optional_steps_warn() {
    let mut bench = Bench::showing(counter()).await;
    let report = bench.passes("- retry: {commands: [tapOn: More, extendedWaitUntil: {visible: Count 2, timeout: 0}]}\n- tapOn: {text: Absent, optional: true}").await;
    assert_has(&report, "attempt 1 failed");
    assert_has(&report, "flow.yaml:4: optional, and failed");
    bench.options.retries = 2;
    assert_eq!(
        bench.run("- tapOn: More\n- extendedWaitUntil: {visible: Count 4, timeout: 0}").await.verdict(),
        Verdict::Flaky
    );
    assert_eq!(bench.run("- tapOn: More\n- assertTrue: false").await.verdict(), Verdict::Failed);
    assert_eq!(bench.value("count"), "7");
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_neither_optional_nor_retried() {
    let mut bench = Bench::showing([button("Delete Account", "delete")]).await;
    (bench.options.call.approver, bench.options.retries) = (None, 2);
    let report = bench.run("- retry: {commands: [tapOn: {id: delete, optional: true}]}").await;
    assert_eq!(
        (report.failure().unwrap().cause.code, report.attempts.len()),
        (Code::ActionRequiresApproval, 1)
    );
    assert_eq!(bench.value("tapped"), "");
}

#[tokio::test(start_paused = true)]
async fn a_failure_says_where_and_what_and_can_be_resumed() {
    let mut bench = Bench::showing(counter().into_iter().chain([button("Finnish", "end")])).await;
    bench.write("inner.yaml", "appId: x\n---\n- tapOn: More\n- tapOn: ${output.last}\n");
    let commands =
        "- evalScript: ${output.last = 'Finish'}\n- tapOn: More\n- runFlow: inner.yaml\n- tapOn: More";
    let failure = bench.fails(commands).await;
    for part in [
        "inner.yaml:4: tapOn ${output.last}",
        "flow.yaml:5\n",
        "text \"Finish\"",
        "nearest: text \"Finnish\"",
        "Count 2",
        "--device virtual --from 5,4",
    ] {
        assert_has(&failure, part);
    }
    bench.phone.inject(Fault::Relabel { from: "Finnish".into(), to: "Finish".into() });
    bench.options.from = failure.resume;
    bench.passes(commands).await;
    assert_eq!([bench.value("count"), bench.value("tapped")], ["3", "end"]);
    assert_has(bench.fails("- tapOn: More").await, "no step is at 5,4");
}

#[tokio::test(start_paused = true)]
async fn a_crash_comes_with_its_report_and_the_closing_hook_still_runs() {
    let bench = Bench::showing(counter()).await;
    bench.phone.inject(Fault::CrashOnTap);
    let report = bench.play(&format!("appId: {APP}\nonFlowComplete: [launchApp]\n---\n- tapOn: More")).await;
    assert_has(report.failure().unwrap(), &bench.phone.last_crash().unwrap().exception);
    assert_eq!(bench.phone.foreground(), APP);
}

#[tokio::test(start_paused = true)]
async fn a_launch_takes_arguments_and_permissions() {
    let bench = Bench::new().await;
    let shop = async |launch: &str| {
        let commands = "- tapOn: Browse as Guest\n- tapOn: Find a Store";
        let report =
            bench.play(&format!("appId: {}\n---\n- launchApp: {launch}\n{commands}", apps::SHOP)).await;
        assert!(report.passed(), "{report}");
        bench.phone.value(apps::SHOP, "permission.location")
    };
    assert_eq!(
        shop("{permissions: {location: inuse}, arguments: {flag: true, word: 'true', n: 1}}").await.unwrap(),
        "granted"
    );
    assert_eq!(
        bench.phone.last_launch(apps::SHOP).unwrap().arguments,
        ["flag", "true", "-word", "true", "-n", "1"]
    );
    assert_eq!(shop("{permissions: {location: never, all: allow}}").await.unwrap(), "denied");
}

#[tokio::test(start_paused = true)]
async fn the_device_around_the_app_can_be_changed() {
    let bench = Bench::showing(counter()).await;
    let started = Instant::now();
    bench
        .passes(
            "
- assertLightMode
- toggleDarkMode
- assertDarkMode
- travel: {points: ['0, 0', '0, 0.01'], speed: 100}
- setOrientation: LANDSCAPE_LEFT
- waitForAnimationToEnd
- openLink: shop://orders",
        )
        .await;
    assert!(started.elapsed() > Duration::from_secs(11), "1,112 m at 100 m/s");
    assert_eq!(bench.phone.foreground(), apps::SHOP);
    bench.fails("- assertLightMode").await;
}

#[tokio::test(start_paused = true)]
async fn scroll_until_visible_moves_the_carousel_that_holds_the_card() {
    let shelf = |name: &str| Row::carousel(name, (0..10).map(|card| format!("{name} {card}"))).id(name);
    let bench = Bench::showing(["Drama", "Comedy", "Nature"].map(shelf)).await;
    bench.passes("- scrollUntilVisible: {element: Drama 7, direction: RIGHT}\n- tapOn: Drama 7").await;
    assert_eq!([bench.value("Drama"), bench.value("Comedy.dragged")], ["Drama 7", ""]);
}

#[tokio::test(start_paused = true)]
async fn a_swipe_from_an_element_stops_a_tenth_short_of_the_edge() {
    let bench = Bench::showing([Row::slider("Level", "level")]).await;
    bench.passes("- swipe: {from: Level, direction: RIGHT}").await;
    assert_eq!(bench.value("level"), "100");
}

#[tokio::test(start_paused = true)]
async fn the_step_after_a_tap_sees_a_status_that_passes() {
    let download =
        [Effect::set("busy", "1"), Effect::after(Duration::from_secs(3), [Effect::set("busy", "")])];
    let rows = [Row::button("Keep").on_tap(download), Row::text("Downloading…").when("busy", "1")];
    Bench::showing(rows).await.passes("- tapOn: Keep\n- assertVisible: Downloading.*").await;
}

#[tokio::test(start_paused = true)]
async fn a_condition_that_cannot_be_told_takes_no_branch() {
    let bench = Bench::showing([Row::text("Payment failed"), Row::switch("Flip", "flip")]).await;
    bench.session.conceal("word", "Payment failed".into()).await;
    for block in ["runFlow: {when: {notVisible", "runFlow: {when: {visible", "repeat: {while: {notVisible"] {
        let failure = bench.fails(&format!("- {block}: Payment failed}}, commands: [tapOn: Flip]}}")).await;
        assert_has(&failure, "cannot tell whether");
        assert_has(&failure, "a secret is on the screen");
    }
    assert_eq!(bench.value("flip"), "0");
    bench.passes("- runFlow: {when: {notVisible: {id: absent}}, commands: [tapOn: Flip]}").await;
    assert_eq!(bench.value("flip"), "1");
}
