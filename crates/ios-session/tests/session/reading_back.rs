//! Fields, keyboards and devices that do not simply show what they were given.

use ios_session::device::DeviceKind;
use ios_session::{
    Action, Button, Call, Check, Code, DeviceAction, Effect as Seen, Expectation, Note, Orientation, Text,
    Typing,
};
use ios_virtual::ui::{App, Effect, Page, Row, Style};
use ios_virtual::{EventKind, Fault, apps};
use serde_json::json;

use crate::bench::{APP, Bench, SECRET, Setup, app, filler, ms, secret};
use crate::typing::typing;

fn minutes() -> String {
    (0..20).map(|line| format!("Item {line} was agreed in Zürich.")).collect::<Vec<_>>().join(" ")
}

fn submit(target: &str, text: &str) -> Action {
    Action::Type(Typing { submit: true, ..typing(Some(target), text) })
}

fn autocorrect(from: &str, to: &str) -> Fault {
    Fault::Autocorrect { from: from.into(), to: to.into() }
}

impl Bench {
    async fn react_native(rows: impl IntoIterator<Item = Row>) -> Self {
        Self::open(app(rows).style(Style::ReactNative), Setup::default()).await
    }

    fn keys(&self) -> Vec<String> {
        let keys = self.phone.events().into_iter().filter_map(|event| match event.kind {
            EventKind::Keys { text, .. } => Some(text),
            _ => None,
        });
        keys.collect()
    }

    async fn text(&self) -> String {
        self.session.read_text(None, &Call::default()).await.unwrap().to_string()
    }

    /// Whether a check holds, unless it cannot tell.
    async fn check(&self, target: &str, check: Check) -> Option<bool> {
        match self.session.expect(Expectation::new(target, check).within(ms(0)), &Call::default()).await {
            Err(failure) if failure.cannot_tell => None,
            result => Some(result.is_ok()),
        }
    }

    /// Has the first request for keys lose one character.
    fn drop_key(&self, index: usize) {
        let mut index = Some(index);
        self.meddle(move |_, path, body| {
            let index = index.take_if(|_| path.ends_with("/wda/keys"))?;
            let keys = body["value"][0].as_str()?.chars().enumerate();
            body["value"][0] =
                keys.filter(|(at, _)| *at != index).map(|(_, key)| key).collect::<String>().into();
            None
        });
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_note_is_typed_once_and_read_and_checked_whole() {
    let bench = Bench::with([Row::field("Note", "note").document()]).await;
    assert!(bench.ok(Action::type_into("Note", minutes())).await.notes.is_empty());
    assert_eq!(bench.ok(Action::Type(typing(None, " Closed!"))).await.effect, Seen::Changed);
    assert_eq!(bench.keys(), [minutes(), " Closed!".into()]);
    bench.ok(Action::Erase(1)).await;

    let whole = bench.value("note");
    assert!(bench.text().await.contains(&whole) && whole.ends_with("Closed"));
    assert_eq!(bench.check("Note", Check::Value(whole.clone())).await, Some(true));
    assert_eq!(
        bench.check("Note", Check::Value(whole[..whole.floor_char_boundary(512)].into())).await,
        Some(false)
    );
    assert_eq!(bench.check("Closed", Check::Present).await, Some(true));
}

#[tokio::test(start_paused = true)]
async fn a_key_lost_from_a_long_note_is_mended_from_there_on() {
    let bench = Bench::with([Row::field("Note", "note").document()]).await;
    bench.drop_key(minutes().chars().count() - 5);
    bench.ok(Action::type_into("Note", minutes())).await;
    assert_eq!(bench.value("note"), minutes());
    assert_eq!(bench.keys()[1..], ["\u{8}".repeat(4), "rich.".into()]);
}

#[tokio::test(start_paused = true)]
async fn a_long_value_that_cannot_be_had_whole_is_said_to_be_cut() {
    let bench = Bench::with([Row::field("Note", "note").document()]).await;
    bench.answer("/attribute/value", usize::MAX, json!({"error": "unknown command"}));
    assert!(bench.ok(Action::type_into("Note", minutes())).await.summary.contains("not read back"));
    assert_eq!(bench.keys(), [minutes()]);
    assert!(bench.text().await.contains("[the rest could not be read]"));
    assert_eq!(bench.check("Note", Check::Value(minutes())).await, None);
    assert_eq!(bench.check("Item 19", Check::Absent).await, None);
}

#[tokio::test(start_paused = true)]
async fn a_secret_stays_hidden_wherever_it_lies_in_a_long_value() {
    let bench = Bench::with([Row::field("Note", "note").document(), Row::text("{note}")]).await;
    for is_given_whole in [true, false] {
        if !is_given_whole {
            bench.answer("/attribute/value", usize::MAX, json!({"error": "unknown command"}));
        }
        for start in 485..515 {
            bench.phone.set_value(APP, "note", &format!("{} {SECRET} and the end", "x".repeat(start)));
            let source = bench.session.page_source(&Call::default()).await.unwrap();
            let shown = format!("{}{source}", bench.text().await);
            assert!(!shown.contains("x c"), "at {start}: {shown}");
            assert_eq!(shown.contains("could not be read"), !is_given_whole, "at {start}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_paragraph_costs_no_request() {
    let bench = Bench::with([Row::text(minutes())]).await;
    assert_eq!(bench.text().await.matches("Item 0 ").count(), 1);
    assert!(!bench.phone.request_counts().contains_key("POST /elements"));
}

#[tokio::test(start_paused = true)]
async fn an_amount_takes_its_digits_from_the_right() {
    let bench = Bench::with([Row::field("Limit", "limit").amount()]).await;
    assert!(bench.ok(Action::type_into("Limit", "1250")).await.summary.contains("reads \"12.50\""));
    bench.ok(Action::Type(Typing { clear_first: true, ..typing(None, "5") })).await;
    assert_eq!(bench.value("limit"), "0.05");
    bench.fails(Action::Type(Typing { clear_first: true, ..typing(None, "12.5") }), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn text_for_a_hidden_input_is_read_from_its_label_or_said_to_be_unread() {
    let bench = Bench::react_native([Row::field("Surname", "surname").hidden_by_wrapper()]).await;
    let unread = [Note::NotReadBack("the field is not in the tree")];
    assert_eq!(bench.ok(Action::type_into("Surname", "Mor")).await.notes, unread);
    assert_eq!(bench.ok(Action::Type(typing(None, "eau"))).await.effect, Seen::Unseen);
    assert_eq!(bench.value("surname"), "Moreau");

    let bench = Bench::react_native([Row::field("City", "city").shown_as_label()]).await;
    assert!(bench.ok(Action::type_into("City", "Lis")).await.notes.is_empty());
    assert!(bench.ok(Action::Type(typing(None, "bon"))).await.notes.is_empty());
    bench.drop_key(3);
    bench.fails(Action::Type(typing(None, " Centre")), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn one_hidden_input_follows_another() {
    let field = |name| Row::field(name, name).hidden_by_wrapper();
    let bench = Bench::react_native([field("First"), field("Last")]).await;
    bench.ok(Action::type_into("First", "Ada")).await;
    bench.ok(Action::type_into("Last", "Byron")).await;
    assert_eq!([bench.value("First"), bench.value("Last")], ["Ada", "Byron"]);
}

#[tokio::test(start_paused = true)]
async fn a_field_that_turns_secure_is_judged_by_length() {
    let open = || Bench::with([Row::field("Email", "email"), Row::field("Word", "word").turns_secure()]);
    let bench = open().await;
    let outcome = bench.ok(secret("demo", "Word")).await;
    assert!(outcome.notes.is_empty() && outcome.phases.settle_ms < 1500, "{outcome}");
    assert_eq!(bench.value("word"), SECRET);

    let bench = open().await;
    bench.phone.inject(Fault::DropKeys(1));
    bench.fails(secret("demo", "Word"), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn text_that_the_app_may_have_used_is_not_typed_again() {
    let chip = || vec![Row::button("red").unless("it", "")];
    for (field, others, text, taken) in [
        (Row::field("Tags", "it"), chip(), "red,blue", 4),
        (Row::field("Tags", "it"), chip(), "red,rose", 4),
        (Row::field("Code", "it"), vec![], "123456", 4),
        (Row::field("PIN", "it"), vec![], "1234", 3),
        (Row::field("Word", "it").secure(), vec![], "123456", 4),
    ] {
        let bench = Bench::with([field.id("it")].into_iter().chain(others)).await;
        bench.phone.inject(Fault::DropKeys(taken));
        let failure = bench.fails(Action::type_into("it", text), Code::TextMismatch).await;
        assert!(failure.hint.contains("may have used") && !failure.hint.contains("clear_first"), "{failure}");
        assert_eq!(bench.keys().len(), 1, "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn as_many_dots_as_before_prove_nothing() {
    let bench = Bench::with([Row::field("Word", "word").secure()]).await;
    bench.ok(Action::type_into("Word", "hunter2")).await;
    bench.phone.inject(Fault::IgnoreGesture);
    assert!(bench.ok(Action::Type(typing(None, "hunter3"))).await.summary.contains("not read back"));
}

#[tokio::test(start_paused = true)]
async fn a_password_under_another_keyboard_is_not_tried_again() {
    let bench = Bench::with([Row::field("Name", "name"), Row::field("Word", "word").secure()]).await;
    bench.phone.inject(Fault::RussianKeyboard);
    bench.ok(Action::type_into("Name", "Ada")).await;
    assert!(bench.fails(secret("demo", "Word"), Code::TextMismatch).await.hint.contains("globe key"));
    assert_eq!(bench.keys().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_word_that_return_corrects_is_a_failure_and_is_not_sent_again() {
    let post = [Effect::set("posted", "{draft}"), Effect::set("draft", "")];
    let bench = Bench::with([
        Row::field("Place", "place").on_return("Go", [Effect::add("visits", 1)]),
        Row::field("Tag", "draft").on_return("Go", post),
        Row::text("{posted}").unless("posted", ""),
    ])
    .await;
    bench.phone.inject(autocorrect("Bonn", "Born"));
    let failure = bench.fails(submit("Place", "to Bonn"), Code::TextMismatch).await;
    assert!(failure.message.contains("\"to Bonn\" became \"to Born\""), "{failure}");
    assert_eq!(bench.value("visits"), "1");

    bench.ok(submit("Tag", "in Bern")).await;
    bench.ok(Action::type_into("Tag", "in Bonn")).await;
    bench.fails(Action::Press(Button::Enter), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn typing_as_another_app_comes_forward_fails_and_names_it() {
    for field in [Row::field("Name", "name"), Row::field("Name", "name").hidden_by_wrapper()] {
        let bench = Bench::react_native([field]).await;
        bench.meddle(|phone, path, _| {
            path.ends_with("/wda/keys").then(|| phone.open(apps::SETTINGS));
            None
        });
        let failure = bench.fails(Action::type_into("Name", "Ada"), Code::OutcomeUnknown).await;
        assert!(failure.message.contains("\"Settings\" came to the front"), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_codes_boxes_are_filled_a_key_at_a_time() {
    let bench = Bench::with([Row::field("Digit", "code").boxes(6)]).await;
    bench.phone.inject(Fault::DropKeys(1));
    assert!(bench.ok(Action::Type(typing(None, "448 210"))).await.notes.is_empty());
    assert_eq!(bench.value("code"), "448210");

    let mut setup = Setup::default();
    setup.settings.secrets = [("pin".into(), "7319".into())].into();
    let bench = Bench::open(app([Row::field("Digit", "code").boxes(4)]), setup).await;
    let reply = bench.ok(secret("pin", "Digit 1")).await;
    assert!(bench.value("code") == "7319" && !reply.screen.contains('9'), "{reply}");
}

#[tokio::test(start_paused = true)]
async fn keys_dropped_as_a_form_complains_are_mended() {
    let bench = Bench::with([Row::field("Email", "email"), Row::text("Check it").unless("email", "")]).await;
    bench.drop_key(5);
    bench.ok(Action::type_into("Email", "ada@example.com")).await;
    assert_eq!(bench.value("email"), "ada@example.com");
}

#[tokio::test(start_paused = true)]
async fn a_pages_one_field_needs_no_target_unless_it_would_show_a_secret() {
    let bench = Bench::with([Row::field("Name", "name"), Row::button("Next")]).await;
    let secret = Typing { text: Text::Secret("demo".into()), ..typing(None, "") };
    bench.fails(Action::Type(secret), Code::ElementNotFound).await;
    bench.ok(Action::Type(typing(None, "Ada"))).await;
    assert_eq!(bench.value("name"), "Ada");
}

#[tokio::test(start_paused = true)]
async fn dismissing_the_keyboard_never_presses_the_pages_own_done() {
    for (field, has_bar) in
        [(Row::field("Name", "name").done_bar(), true), (Row::field("Name", "name"), false)]
    {
        let page =
            Page::new("Home").row(field).toolbar([Row::button("Done").on_tap([Effect::add("done", 1)])]);
        let bench = Bench::open(App::new(APP, "Example").page(page), Setup::default()).await;
        bench.ok(Action::type_into("Name", "Ada")).await;
        let result = bench.call(Action::Press(Button::DismissKeyboard), &Call::default()).await;
        assert!(bench.value("done").is_empty() && (result.is_ok() || !has_bar), "{result:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_keyboard_stuck_below_the_screen_covers_nothing() {
    let bench = Bench::with([Row::field("Name", "name")].into_iter().chain(filler(11))).await;
    bench.phone.inject(Fault::KeyboardStuck);
    bench.ok(Action::type_into("Name", "Ada")).await;
    assert_eq!(bench.ok(Action::Press(Button::DismissKeyboard)).await.effect, Seen::AlreadySo);
    bench.ok(Action::tap("Row 10")).await;
    assert_eq!(bench.taps(), ["Name", "Row 10"]);
}

#[tokio::test(start_paused = true)]
async fn a_refused_turn_does_not_open_the_next_app_sideways() {
    let bench = Bench::open(app(filler(3)).portrait_only(), Setup::default()).await;
    for way in [Orientation::UpsideDown, Orientation::LandscapeLeft] {
        bench.fails(Action::Device(DeviceAction::Orientation(way)), Code::ValueMismatch).await;
    }
    let settings = bench.ok(Action::launch("Settings")).await;
    assert!(settings.elements.iter().all(|element| element.frame.right() <= 402.0));
}

#[tokio::test(start_paused = true)]
async fn a_phones_clipboard_is_used_with_the_runner_in_front_or_refused() {
    const RUNNER: &str = "com.example.Runner.xctrunner";
    let bench = Bench::open(app(filler(3)), Setup { kind: DeviceKind::Phone, ..Setup::default() }).await;
    bench.phone.install(App::new(RUNNER, "Runner"));
    bench.phone.inject(Fault::PhoneClipboard);
    let (write, call) = (|text: &str| Action::Device(DeviceAction::Clipboard(text.into())), Call::default());
    bench.ok(Action::launch(RUNNER)).await;
    bench.ok(write("Gate 4")).await;
    assert!(bench.session.clipboard(&call).await.unwrap().contains("Gate 4"));

    bench.ok(Action::launch(APP)).await;
    assert_eq!(bench.session.clipboard(&call).await.unwrap_err().code, Code::NotSupported);
    bench.fails(write(""), Code::NotSupported).await;
}

#[tokio::test(start_paused = true)]
async fn a_field_that_says_its_text_in_its_label_is_read_there() {
    let bench = Bench::with([Row::field("Nickname", "nick").labelled_by_text()]).await;
    assert!(bench.ok(Action::type_into("Nickname", "Grace")).await.notes.is_empty());
    bench.drop_key(2);
    bench.fails(Action::Type(typing(None, " Hopper")), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn a_field_that_is_rebuilt_elsewhere_as_it_fills_is_still_read() {
    let bench = Bench::with([
        Row::field("Password", "word").when("word", ""),
        Row::text("Strength: fair").unless("word", ""),
        Row::field("", "word").secure().unless("word", ""),
    ])
    .await;
    assert!(bench.ok(Action::type_into("Password", "hunter2")).await.notes.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_correction_is_seen_where_the_next_page_quotes_it() {
    let field = Row::field("Find", "find").on_return("Search", [Effect::push("Results")]);
    let results = Page::new("Results").row(Row::text("Results for “{find}”")).rows(filler(6));
    let bench = Bench::open(app([field]).page(results), Setup::default()).await;
    bench.phone.inject(autocorrect("pho", "who"));
    bench.fails(submit("Find", "best pho"), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn typing_over_an_empty_list_waits_only_for_a_searchs_results() {
    let open = async |page: Page| Bench::open(App::new(APP, "Example").page(page), Setup::default()).await;
    let chat = open(Page::new("Chat").toolbar([Row::field("Draft", "draft")])).await;
    assert!(chat.ok(Action::type_into("Draft", "hi")).await.phases.settle_ms < 800);

    let late = Row::button("Lisbon").when("find.query", "lis");
    let search = open(Page::new("Places").row(late).toolbar([Row::search("find", ms(1000))])).await;
    assert!(search.ok(Action::type_into("Search", "lis")).await.screen.contains("Lisbon"));
    assert!(search.ok(Action::Type(typing(None, "x"))).await.phases.settle_ms < 2400);
}
