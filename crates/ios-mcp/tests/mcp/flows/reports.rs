use std::sync::Arc;
use std::time::Duration;

use ios_mcp::flow::{Access, FlowReport, Lane, Recorder, Selection, Suite, SuiteReport, Verdict};
use ios_mcp::virtual_phone::ui::Row;
use ios_mcp::virtual_phone::{Costs, Options};

use super::{APP, Bench, Consent};
use crate::{SETTINGS, assert_has};

fn suite_of(flow: FlowReport) -> SuiteReport {
    SuiteReport { flows: vec![flow], duration: Duration::ZERO }
}

/// The attributes of the first element with this name.
#[track_caller]
fn tag<'x>(xml: &'x str, name: &str) -> &'x str {
    xml.split_once(&format!("<{name} ")).and_then(|(_, rest)| rest.split('>').next()).expect(xml)
}

#[tokio::test(start_paused = true)]
async fn junit_holds_every_attempt_and_no_character_that_xml_forbids() {
    let mut bench = Bench::new().await;
    bench.options.retries = 1;
    let mut flow = bench.run("- assertTrue: false").await;
    let odd = "a\0\u{8}\u{1b}]0;b\u{fffe}\u{ffff}<c>";
    flow.name = odd.into();
    flow.file = std::path::Path::new(odd).into();
    for attempt in &mut flow.attempts {
        attempt.failure.as_mut().unwrap().command = Some(odd.into());
    }
    let xml = suite_of(flow).junit();
    assert!(
        !xml.contains(|c| matches!(c, '\0'..='\t' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')),
        "{xml:?}"
    );
    let kept = "a   ]0;b  &lt;c&gt;";
    for attribute in ["name", "classname", "file"] {
        assert_has(tag(&xml, "testcase"), &format!(r#"{attribute}="{kept}""#));
    }
    assert_has(tag(&xml, "testsuite"), r#"name="flows" tests="1""#);
    assert_has(tag(&xml, "property"), r#"name="device""#);
    assert_has(tag(&xml, "rerunFailure"), r#"type="expectation_failed""#);
    assert_has(&xml, &format!("{kept}</failure>"));
    assert_has(&xml, &format!("{kept}</stackTrace>"));
}

#[tokio::test(start_paused = true)]
async fn a_password_is_in_no_artifact_whatever_its_name() {
    for name in ["PASSWORD", "P"] {
        let mut bench =
            Bench::showing([Row::field("Word", "word").secure(), Row::text("You typed {word}")]).await;
        bench.options.env = [(name.into(), "canary-123".into())].into();
        let recorder = Recorder::attach(&bench.session);
        let commands = "- tapOn: Word\n- inputText: ${V}\n- assertVisible: You typed ${V}\n- assertVisible: .*${V}\n- evalScript: ${console.log(V)}\n- extendedWaitUntil:\n    visible: No ${V}\n    timeout: 0";
        let report = bench
            .run(&commands.replace("${V}", &format!("${{{name}}}")).replace("(V)", &format!("({name})")))
            .await;
        assert_eq!(
            (bench.value("word").as_str(), report.failure().unwrap().place().line),
            ("canary-123", 8),
            "{report}"
        );
        let (text, suite) = (report.to_string(), suite_of(report));
        assert_has(&text, &format!("--from 8 -e {name}"));
        let trail = serde_json::to_string(&bench.session.trail()).unwrap();
        for artifact in [
            text,
            format!("{suite:?}"),
            suite.junit(),
            suite.html(),
            trail,
            recorder.recording(None).unwrap().yaml,
        ] {
            assert!(!artifact.contains("canary"), "{artifact}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_resume_command_holds_no_value() {
    let mut bench = Bench::new().await;
    bench.options.env =
        [("MODE", "a b"), ("P", "canary")].map(|(name, value)| (name.into(), value.into())).into();
    let failure = bench.fails("- assertTrue: false").await;
    assert!(failure.command.as_ref().unwrap().ends_with("--from 3 -e MODE -e P"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn a_label_that_resembles_the_password_can_still_be_tapped() {
    let mut bench = Bench::showing([Row::field("Password", "word").secure()]).await;
    bench.options.env = [("PASSWORD".into(), "password123".into())].into();
    bench.passes("- tapOn: Password\n- inputText: ${PASSWORD}").await;
    assert_eq!(bench.value("word"), "password123");
}

#[tokio::test(start_paused = true)]
async fn reports_keep_screen_text_as_text_and_mark_flaky_passes() {
    let rows = [Row::text("<script>alert(1)</script>]]>"), Row::switch("Flip", "flip")];
    let mut bench = Bench::showing(rows).await;
    bench.options.retries = 1;
    let suite = suite_of(
        bench.run("- tapOn: Flip\n- assertVisible: {text: Flip, checked: false, label: '\"><i>'}").await,
    );
    assert_has(&suite, "1 flow: 0 passed, 1 flaky");
    assert_has(tag(&suite.junit(), "flakyFailure"), r#"type="expectation_failed""#);
    for page in [suite.junit(), suite.html()] {
        assert_has(&page, "&lt;script&gt;alert(1)");
        assert!(!["<script", "<i>", "]]>"].iter().any(|markup| page.contains(markup)), "{page}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_baseline_is_compared_and_its_difference_drawn() {
    let bench = Bench::showing([Row::switch("Flip", "flip"), Row::text("State {flip}")]).await;
    let check = "- assertScreenshot: {path: shots/flip, cropOn: State.*, thresholdPercentage: 100}";
    bench.passes(&format!("- takeScreenshot: {{path: shots/flip, cropOn: State.*}}\n{check}")).await;
    assert_has(bench.fails(&format!("- tapOn: Flip\n{check}")).await, "% of pixels match");
    assert!(bench.path("flip_diff.png").exists());
}

#[tokio::test(start_paused = true)]
async fn with_no_threshold_one_changed_digit_fails_and_a_blinking_caret_does_not() {
    let bench = Bench::showing([Row::field("Name", "name"), Row::text("Total 3")]).await;
    bench.passes("- takeScreenshot: page\n- assertScreenshot: page").await;
    bench.passes("- tapOn: Name\n- inputText: Wil\n- takeScreenshot: typing").await;
    let blinks = bench.passes("- repeat: {times: 4, commands: [assertScreenshot: typing]}").await;
    let notes = || blinks.attempts[0].steps.iter().flat_map(|step| &step.notes);
    assert!(notes().any(|note| note.starts_with("99.")), "the caret never blinked");
    assert_has(bench.fails("- inputText: l\n- assertScreenshot: typing").await, "the page differs at");

    let other = Bench::showing([Row::field("Name", "name"), Row::text("Total 8")]).await;
    let check = format!("- assertScreenshot:\n    path: {}\n", bench.path("page").display());
    assert_has(other.fails(&check).await, "the page differs at");
    other.passes(&format!("{check}    thresholdPercentage: 95")).await;
}

/// Plays a folder on some phones with a simulator's costs.
async fn play_folder(home: &Bench, phones: usize) -> SuiteReport {
    let mut lanes = Vec::new();
    for _ in 0..phones {
        let session = Bench::on(Options { costs: Costs::simulator(), ..Options::default() }).await.session;
        lanes.push(Lane { session, approver: Some(Arc::new(Consent)) });
    }
    let suite = Suite::plan(&[home.path("")], &Selection::default(), &Access::Everything).unwrap();
    suite.run(&lanes, &home.options, &|_| {}).await
}

#[tokio::test(start_paused = true)]
async fn eight_devices_share_a_suite() {
    let home = Bench::new().await;
    let routes = [
        "[tapOn: Camera]",
        "[tapOn: General, tapOn: About]",
        "[tapOn: Airplane Mode]",
        "[tapOn: Accessibility, tapOn: Motion]",
    ];
    for (name, route) in ('a'..='p').zip(routes.iter().cycle()) {
        home.write(
            &format!("{name}.yaml"),
            &format!("appId: {SETTINGS}\nonFlowStart: [launchApp]\n---\n{route}"),
        );
    }
    let (one, eight) = (play_folder(&home, 1).await, play_folder(&home, 8).await);
    println!("{one} on one device; {eight} on eight");
    assert!(one.passed() && eight.passed() && eight.duration * 6 <= one.duration);
    assert!(eight.flows.iter().map(|flow| &flow.name).is_sorted());
}

#[tokio::test(start_paused = true)]
async fn a_sequence_that_stops_leaves_the_rest_marked_as_not_run() {
    let home = Bench::new().await;
    home.write("config.yaml", "executionOrder: {continueOnFailure: false, flowsOrder: [b, a]}");
    home.write("a.yaml", &format!("appId: {APP}\n---\n- assertTrue: yes"));
    home.write("b.yaml", &format!("appId: {APP}\n---\n- assertTrue: 0"));
    let report = play_folder(&home, 2).await;
    assert_eq!(
        report.flows.iter().map(FlowReport::verdict).collect::<Vec<_>>(),
        [Verdict::Failed, Verdict::NotRun]
    );
    assert_has(report.junit(), r#"tests="2" skipped="1" failures="1""#);
    assert_has(report.junit(), r#"<skipped message="the run ended before its turn"/>"#);
}

#[tokio::test(start_paused = true)]
async fn a_password_is_masked_where_it_was_shown_before_it_was_typed() {
    let mut bench = Bench::showing([Row::field("Word", "word").secure()]).await;
    bench.options.env = [("P".into(), "canary-123".into())].into();
    let log = "- evalScript: ${console.log('using ' + P)}";
    bench.write("a.yaml", &format!("appId: {APP}\n---\n{log}\n- assertTrue: ${{P}}\n- tapOn: ${{P}}"));
    bench.write("b.yaml", &format!("appId: {APP}\n---\n{log}\n- tapOn: Word\n- inputText: ${{P}}"));
    let suite = Suite::plan(&[bench.path("")], &Selection::default(), &Access::Everything).unwrap();
    let lane = Lane { session: bench.session.clone(), approver: None };
    let report = suite.run(&[lane], &bench.options, &|_| {}).await;
    assert_has(report.html(), "using [secret P]");
    assert!(!format!("{report:?}").contains("canary"), "{report:?}");
}

#[tokio::test(start_paused = true)]
async fn a_picture_replaces_only_an_earlier_screenshot() {
    let bench = Bench::showing([Row::switch("Flip", "flip"), Row::text("State")]).await;
    for name in ["page.png", "page.jpg"] {
        bench
            .passes(&format!("- takeScreenshot: {name}\n- takeScreenshot: {{path: {name}, cropOn: State}}"))
            .await;
    }
    bench.write("notes.png", "mine");
    bench.write("notes.mp4", "mine");
    for command in ["takeScreenshot", "startRecording"] {
        assert_has(bench.fails(&format!("- tapOn: Flip\n- {command}: notes")).await, "would replace a file");
    }
    assert_eq!(bench.value("flip"), "0");

    let mut icon = std::fs::read(bench.path("page.jpg")).unwrap();
    let mark = icon.windows(9).position(|bytes| bytes == b"ios-agent").unwrap();
    icon[mark] = b'x';
    std::fs::write(bench.path("icon.jpg"), &icon).unwrap();
    assert_has(bench.fails("- takeScreenshot: icon.jpg").await, "not an earlier screenshot");
    assert_eq!(std::fs::read(bench.path("icon.jpg")).unwrap(), icon);
    bench.passes("- takeScreenshot: {path: icon.jpg, cropOn: State}").await;
}
