//! Routes, errors, sessions and the page source.

use ios_virtual::apps::{SETTINGS, SHOP, SPRINGBOARD};
use ios_virtual::ui::{App, Page, Row};
use ios_virtual::{Options, Timing};
use serde_json::{Value, json};

use crate::client::{CUSTOM, Client, finger};

#[tokio::test(start_paused = true)]
async fn routes_keep_to_their_prefixes() {
    let client = Client::new(Options::default()).await;
    let status = async |method, path| client.bare(method, path, json!({})).await.unwrap().0;
    assert_eq!(
        [status("GET", "/STATUS").await, status("GET", "/status/").await, status("POST", "/actions").await],
        [200, 404, 404]
    );
    assert_eq!(client.failure("POST", "/wda/homescreen", json!({})).await, "404 unknown command");
    assert_eq!(client.get("/wda/device/info").await["name"], "Virtual iPhone");
    assert_eq!(client.phone.request_counts()["GET /status"], 1);
}

#[tokio::test(start_paused = true)]
async fn a_new_session_ends_the_old_one_and_resets_most_settings() {
    let old = Client::new(Options::default()).await;
    let echo = old
        .post(
            "/appium/settings",
            json!({ "settings": { "snapshotMaxDepth": 2, "mjpegScalingFactor": 20, "made-up": 1 } }),
        )
        .await;
    assert!(echo.get("made-up").is_none());
    assert_eq!(old.source().await.lines().count(), 4, "a declaration, and an application around one window");
    let mut new = old.clone();
    new.connect().await;
    assert_eq!(old.failure("GET", "/source", json!({})).await, "404 invalid session id");
    let settings = new.get("/appium/settings").await;
    assert_eq!([&settings["snapshotMaxDepth"], &settings["mjpegScalingFactor"]], [50, 20]);
}

#[tokio::test(start_paused = true)]
async fn a_deep_tree_is_cut_silently_or_fails_past_xctests_ceiling() {
    let client = Client::new(Options::default()).await;
    client.phone.install(App::new(CUSTOM, "Deep").nested(70).page(Page::new("Main").row(Row::button("Go"))));
    client.phone.open(CUSTOM);
    assert!(!client.source().await.contains("Go"));
    assert_eq!(client.post("/elements", json!({ "using": "id", "value": "Go" })).await, json!([]));
    client.post("/appium/settings", json!({ "settings": { "snapshotMaxDepth": 63 } })).await;
    assert_eq!(client.failure("GET", "/source", json!({})).await, "404 stale element reference");
}

#[tokio::test(start_paused = true)]
async fn a_bound_app_ends_with_its_session() {
    let client = Client::new(Options::default()).await;
    let bind = json!({ "capabilities": { "alwaysMatch": { "appium:bundleId": SHOP } } });
    let (_, session) = client.bare("POST", "/session", bind).await.unwrap();
    assert_eq!(client.phone.foreground(), SHOP);
    let path = format!("/session/{}", session["sessionId"].as_str().unwrap());
    assert_eq!(client.bare("DELETE", &path, json!({})).await.unwrap().0, 200);
    assert_eq!(client.phone.foreground(), SPRINGBOARD);
}

#[tokio::test(start_paused = true)]
async fn only_a_stopped_app_receives_launch_arguments() {
    let client = Client::on(SHOP, "Sign In").await;
    let launch = json!({ "bundleId": SHOP, "arguments": ["-demo"] });
    client.post("/wda/apps/launch", launch.clone()).await;
    assert!(client.phone.last_launch(SHOP).unwrap().arguments.is_empty());
    assert_eq!(client.post("/wda/apps/terminate", launch.clone()).await, true);
    client.post("/wda/apps/launch", launch).await;
    assert_eq!(client.phone.last_launch(SHOP).unwrap().arguments, ["-demo"]);
    assert_eq!(
        client.failure("POST", "/wda/apps/launch", json!({ "bundleId": "absent" })).await,
        "400 invalid argument"
    );
}

#[tokio::test(start_paused = true)]
async fn the_source_escapes_text_and_honours_exclusions() {
    let client = Client::custom([Row::text("a<b & \"c\"\nd\u{1}")]).await;
    assert!(
        client
            .source()
            .await
            .contains(r#"label="a&lt;b &amp; &quot;c&quot;&#10;d" enabled="true" visible="true""#)
    );
    let lean = client.get("/source?excluded_attributes=Visible%2Caccessible").await.to_string();
    assert!(!lean.contains("visible=") && !lean.contains("accessible=") && lean.contains("bundleId="));
    let tree = client.get("/source?format=json&excluded_attributes=Visible,enabled").await;
    assert_eq!((&tree["isVisible"], tree.get("isEnabled")), (&json!("1"), None));
}

#[tokio::test(start_paused = true)]
async fn each_strategy_finds_what_it_should() {
    let client = Client::on(SETTINGS, "Motion").await;
    let cases = [
        ("accessibility id", "BackButton", 1),
        ("class name", "XCUIElementTypeSwitch", 6),
        ("partial link text", "label=Video", 2),
        ("predicate string", "type == 'XCUIElementTypeSwitch' AND label BEGINSWITH[c] \"auto\"", 2),
        ("predicate string", "wdName IN {'BackButton', 'absent'} || NOT (rect.y >= 0)", 1),
        ("predicate string", "label LIKE 'Reduce M?t*' && isAccessible == YES", 1),
        ("class chain", "**/XCUIElementTypeCell", 3),
        ("class chain", "**/XCUIElementTypeCell[$value == '1'$]", 2),
        ("class chain", "XCUIElementTypeWindow/**/XCUIElementTypeSwitch[`label MATCHES 'Auto.*'`][-1]/*", 2),
    ];
    for (using, value, count) in cases {
        let found = client.post("/elements", json!({ "using": using, "value": value })).await;
        assert_eq!(found.as_array().unwrap().len(), count, "{value}");
    }
    for (using, value, error) in [
        ("id", "absent", "404 no such element"),
        ("predicate string", "colour == 1", "500 unknown error"),
        ("class chain", "**/[", "400 invalid selector"),
        ("-ios class chain", "*", "400 invalid argument"),
    ] {
        assert_eq!(
            client.failure("POST", "/element", json!({ "using": using, "value": value })).await,
            error
        );
    }
}

#[tokio::test(start_paused = true)]
async fn malformed_actions_touch_nothing() {
    let client = Client::new(Options::default()).await;
    let tap = finger("one", &[(60.0, 120.0, 0)]);
    let with = |key: &str, value: Value| {
        let mut source = tap.clone();
        source[key] = value;
        json!([source])
    };
    let bad = [
        json!([]),
        json!([tap, tap]),
        with("type", json!("none")),
        with("parameters", json!({})),
        with("actions", json!([{ "type": "pointerDown" }])),
    ];
    for actions in bad {
        assert_eq!(
            client.failure("POST", "/actions", json!({ "actions": actions })).await,
            "500 unknown error"
        );
    }
    assert_eq!(client.phone.events(), []);
}

#[tokio::test(start_paused = true)]
async fn random_requests_always_get_an_answer() {
    let mut dice = fastrand::Rng::with_seed(1);
    let client = Client::new(Options { timing: Timing::random(1), ..Options::default() }).await;
    let apps = client.phone.installed_apps();
    let odd = [
        json!(null),
        json!(-1e300),
        json!(1e300),
        json!("é\n\t\u{8}{"),
        json!(["ß", "\n"]),
        json!({}),
        json!("LANDSCAPE"),
        json!("left"),
    ];
    let paths = [
        "/wda/keys",
        "/wda/tap",
        "/wda/swipe",
        "/wda/pinch",
        "/wda/pressAndDragWithVelocity",
        "/orientation",
        "/alert/accept",
        "/url",
    ];
    let words = [
        "(", ")", "NOT", "name", "==", "'a", "'", "IN", "{", "}", "[c]", "MATCHES", "1", "**/", "*", "[`",
        "`]", "[0]",
    ];
    for step in 0..1500 {
        if step % 60 == 0 {
            client.phone.open(&apps[dice.usize(..apps.len())].bundle);
        }
        let point = |dice: &mut fastrand::Rng, time| (dice.f64() * 402.0, dice.f64() * 874.0, time);
        let (path, body) = match dice.u8(..8) {
            0..4 => ("/actions", json!({ "actions": [finger("a", &[point(&mut dice, 0)])] })),
            4 => (
                "/actions",
                json!({ "actions": [finger("a", &[point(&mut dice, 0), point(&mut dice, 90)])] }),
            ),
            5 => {
                let query: Vec<_> = (0..dice.usize(..7)).map(|_| words[dice.usize(..words.len())]).collect();
                (
                    "/elements",
                    json!({ "using": if dice.bool() { "class chain" } else { "predicate string" }, "value": query.join(" ") }),
                )
            }
            _ => {
                let keys = [
                    "value",
                    "x",
                    "y",
                    "direction",
                    "scale",
                    "velocity",
                    "fromX",
                    "fromY",
                    "orientation",
                    "url",
                ];
                (
                    paths[dice.usize(..paths.len())],
                    keys.into_iter().map(|key| (key, odd[dice.usize(..odd.len())].clone())).collect(),
                )
            }
        };
        assert!(client.send("POST", path, body.clone()).await.is_ok(), "{path} {body}");
    }
}
