use ios_session::{Action, Button, Code, Effect as Seen, Text, Typing};
use ios_virtual::Fault;
use ios_virtual::ui::{Effect, Page, Row};
use serde_json::{Value, json};

use crate::bench::{APP, Bench, Setup, app, filler, ms};

pub fn typing(target: Option<&str>, text: &str) -> Typing {
    Typing {
        text: Text::Plain(text.into()),
        target: target.map(Into::into),
        clear_first: false,
        submit: false,
    }
}

#[tokio::test(start_paused = true)]
async fn each_field_gets_its_own_text() {
    let bench = Bench::with([Row::field("Name", "name"), Row::field("City", "city")]).await;
    bench.ok(Action::type_into("Name", "Ada")).await;
    bench.ok(Action::type_into("City", "Zürich")).await;
    bench.ok(Action::Type(typing(None, " West"))).await;
    bench.ok(Action::type_into("Name", " Byron")).await;
    assert_eq!([bench.value("name"), bench.value("city")], ["Ada Byron", "Zürich West"]);
}

#[tokio::test(start_paused = true)]
async fn formatting_passes_and_a_length_cap_fails() {
    let bench = Bench::with([
        Row::field("Phone", "phone").mask("(###) ###-####"),
        Row::field("Code", "code").capitals(),
        Row::field("Zip", "zip").max_length(4),
        Row::field("Password", "password").secure(),
    ])
    .await;
    bench.ok(Action::type_into("Phone", "555-123-4567")).await;
    bench.ok(Action::type_into("Code", "abc")).await;
    assert!(!bench.ok(Action::type_into("Password", "hunter2")).await.to_string().contains("hunter2"));
    let failure = bench.fails(Action::type_into("Zip", "80331"), Code::TextMismatch).await;
    assert!(failure.message.contains("\"8033\""), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn dropped_keys_are_mended_or_else_reported() {
    let bench = Bench::with([Row::field("City", "city"), Row::field("Password", "password").secure()]).await;
    bench.phone.inject(Fault::DropKeys(2));
    bench.ok(Action::type_into("City", "Lisbon")).await;
    bench.phone.inject(Fault::DropKeys(1));
    bench.ok(Action::type_into("City", " Centre")).await;
    bench.phone.inject(Fault::DropKeys(1));
    bench.fails(Action::type_into("Password", "hunter2"), Code::TextMismatch).await;
    assert_eq!([bench.value("city"), bench.value("password")], ["Lisbon Centre", "unter2"]);
    bench.phone.inject(Fault::DropKeys(100));
    bench.fails(Action::type_into("City", "!"), Code::TextMismatch).await;
}

#[tokio::test(start_paused = true)]
async fn a_long_value_is_cleared_whole_wherever_the_caret_lands() {
    let bench = Bench::with([Row::field("Note", "note")]).await;
    bench.phone.set_value(APP, "note", &"long text ".repeat(6));
    bench.ok(Action::Type(Typing { clear_first: true, ..typing(Some("Note"), "short") })).await;
    assert_eq!(bench.value("note"), "short");
    bench.ok(Action::Erase(2)).await;
    assert_eq!(bench.value("note"), "sho");
    bench.ok(Action::set("Note", "")).await;
    assert_eq!(bench.value("note"), "");
}

#[tokio::test(start_paused = true)]
async fn an_apps_own_keypad_needs_no_keyboard() {
    let bench = Bench::with([Row::field("PIN", "pin").own_keypad()]).await;
    bench.ok(Action::type_into("PIN", "2468")).await;
    assert_eq!(bench.value("pin"), "2468");
}

#[tokio::test(start_paused = true)]
async fn nothing_is_typed_when_the_field_did_not_take_focus() {
    let bench = Bench::with([
        Row::field("Name", "name"),
        Row::field("Password", "password").secure(),
        Row::button("Next"),
    ])
    .await;
    bench.fails(Action::Type(typing(None, "x")), Code::ElementNotFound).await;
    bench.fails(Action::type_into("Next", "x"), Code::ElementNotInteractable).await;
    bench.ok(Action::type_into("Name", "Ada")).await;
    bench.phone.inject(Fault::IgnoreGesture);
    bench.fails(Action::type_into("Password", "hunter2"), Code::ElementNotInteractable).await;
    assert_eq!([bench.value("name"), bench.value("password")], ["Ada", ""]);
}

#[tokio::test(start_paused = true)]
async fn search_results_that_stall_are_waited_for() {
    let rows = [
        Row::search("find", ms(420)),
        Row::button("Bluetooth").found_by("find"),
        Row::button("Battery").found_by("find"),
    ];
    let bench = Bench::with(rows).await;
    bench.ok(Action::type_into("Search", "Blue")).await;
    assert!(bench.phone.is_settled());
}

#[tokio::test(start_paused = true)]
async fn submit_presses_return_after_the_text_is_read_back() {
    let field = Row::field("Address", "address").on_return("Go", [Effect::push("Site")]);
    let bench = Bench::open(app([field]).page(Page::new("Site").rows(filler(6))), Setup::default()).await;
    let outcome =
        bench.ok(Action::Type(Typing { submit: true, ..typing(Some("Address"), "example.com") })).await;
    assert_eq!((outcome.effect, bench.value("address").as_str()), (Seen::NewScreen, "example.com"));
}

#[tokio::test(start_paused = true)]
async fn text_that_is_too_long_or_holds_control_keys_is_refused() {
    let bench = Bench::with([Row::field("Name", "name")]).await;
    assert!(
        bench
            .fails(Action::type_into("Name", "x".repeat(10_001)), Code::InvalidArgument)
            .await
            .message
            .contains("10000")
    );
    bench.fails(Action::type_into("Name", "a\u{8}b"), Code::InvalidArgument).await;
    assert_eq!(bench.ok(Action::Press(Button::DismissKeyboard)).await.effect, Seen::AlreadySo);
    assert!(bench.phone.events().is_empty());
}

#[tokio::test(start_paused = true)]
async fn moving_focus_is_a_change() {
    let bench = Bench::with([Row::field("Name", "name"), Row::field("City", "city")]).await;
    bench.ok(Action::tap("Name")).await;
    let outcome = bench.ok(Action::tap("City")).await;
    assert!(outcome.effect == Seen::Changed && outcome.phases.settle_ms < 500, "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn text_that_a_field_has_swallowed_whole_is_not_typed_again() {
    let bench = Bench::with([Row::field("Code", "code")]).await;
    bench.phone.inject(Fault::DropKeys(4));
    bench.fails(Action::type_into("Code", "4821"), Code::TextMismatch).await;
    assert_eq!(bench.value("code"), "");
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_read_back_or_did_nothing_is_said_to_be_so() {
    let code = Row::field("Code", "code").on_return("Go", []);
    let app = app([code, Row::field("Name", "name")]).page(Page::new("Welcome").rows(filler(6)));
    let bench = Bench::open(app, Setup::default()).await;
    assert!(bench.ok(Action::type_into("Name", "Name")).await.summary.contains("not read back"));
    bench.fails(Action::type_into("Code", "1\t2"), Code::InvalidArgument).await;

    bench.ok(Action::type_into("Code", "12")).await;
    bench.meddle(|_, path, body| {
        (path.ends_with("/wda/keys") && body["value"][0] == "\n").then_some(Value::Null)
    });
    let dead_return = bench.ok(Action::Type(Typing { submit: true, ..typing(None, "3") })).await;
    assert_eq!(dead_return.effect, Seen::NoChange, "{dead_return}");

    bench.meddle(|phone, path, _| {
        path.ends_with("/wda/keys").then(|| phone.run([Effect::after(ms(100), [Effect::push("Welcome")])]));
        None
    });
    assert!(bench.ok(Action::Type(typing(None, "4"))).await.summary.contains("the page moved on"));
}

#[tokio::test(start_paused = true)]
async fn a_delete_key_that_is_dropped_is_a_failure() {
    let bench = Bench::with([Row::field("Name", "name")]).await;
    bench.ok(Action::type_into("Name", "Ada Byron")).await;
    bench.phone.inject(Fault::DropKeys(1));
    bench.fails(Action::Erase(3), Code::TextMismatch).await;
    bench.ok(Action::Press(Button::Space)).await;
    assert_eq!(bench.value("name"), "Ada Byr ");
}

#[tokio::test(start_paused = true)]
async fn a_return_key_that_never_ran_is_sent_again_without_the_text() {
    let bench = Bench::with([Row::field("Code", "code").on_return("Go", [Effect::add("tries", 1)])]).await;
    let mut eviction = Some(Fault::EvictSession);
    bench.meddle(move |phone, _, body| {
        eviction.take_if(|_| body["value"][0] == "\n").into_iter().for_each(|fault| phone.inject(fault));
        None
    });
    bench.ok(Action::Type(Typing { submit: true, ..typing(Some("Code"), "1234") })).await;
    assert_eq!((bench.value("code"), bench.value("tries")), ("1234".into(), "1".into()));
}

#[tokio::test(start_paused = true)]
async fn a_secret_is_not_typed_where_no_field_can_be_seen_to_take_it() {
    let bench = Bench::with([Row::field("Name", "name")]).await;
    bench.ok(Action::tap("Name")).await;
    bench.answer("/element/active", usize::MAX, json!({"error": "no such element"}));
    bench
        .fails(
            Action::Type(Typing { text: Text::Secret("demo".into()), ..typing(None, "") }),
            Code::ElementNotFound,
        )
        .await;
    assert!(bench.ok(Action::Type(typing(None, "Ada"))).await.notes.is_empty(), "the page shows it");
    bench.phone.inject(Fault::IgnoreGesture);
    assert!(bench.ok(Action::Type(typing(None, " Byron"))).await.summary.contains("not read back"));
    assert_eq!(bench.value("name"), "Ada");
}

#[tokio::test(start_paused = true)]
async fn typing_into_a_button_is_refused_with_the_name_of_a_field() {
    let bench = Bench::with([Row::button("Messages"), Row::field("iMessage", "draft").id("body")]).await;
    let failure = bench.fails(Action::type_into("Messages", "hi"), Code::ElementNotInteractable).await;
    assert!(failure.hint.contains("\"iMessage\"") && bench.taps().is_empty(), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn a_return_that_empties_its_field_is_a_change_though_the_page_looks_as_it_did() {
    let field =
        Row::field("Item", "item").on_return("Done", [Effect::add("items", 1), Effect::set("item", "")]);
    let bench = Bench::with([field]).await;
    for item in ["milk", "eggs"] {
        let outcome = bench.ok(Action::Type(Typing { submit: true, ..typing(Some("Item"), item) })).await;
        assert_eq!(outcome.effect, Seen::Changed, "{outcome}");
    }
    assert_eq!(bench.value("items"), "2");
}

#[tokio::test(start_paused = true)]
async fn mending_text_with_an_emoji_leaves_what_was_there() {
    let bench = Bench::with([Row::field("Notes", "notes")]).await;
    bench.ok(Action::type_into("Notes", "Door 4821")).await;
    bench.phone.inject(Fault::DropKeys(1));
    bench.ok(Action::type_into("Notes", " see you 👨‍👩‍👧")).await;
    assert_eq!(bench.value("notes"), "Door 4821 see you 👨‍👩‍👧");
}

#[tokio::test(start_paused = true)]
async fn a_fields_own_completion_is_dropped_or_else_not_submitted() {
    for is_selected in [true, false] {
        let field = Row::field("Address", "address").on_return("Go", [Effect::add("visits", 1)]);
        let bench = Bench::with([field]).await;
        bench.meddle(move |phone, _, body| {
            let text = match body["value"][0].as_str()? {
                "\n" => return None,
                "\u{8}" if is_selected => "shop.com",
                _ => "shop.com.au",
            };
            phone.set_value(APP, "address", text);
            Some(Value::Null)
        });
        let go = Action::Type(Typing { submit: true, ..typing(Some("Address"), "shop.com") });
        let result = bench.call(go, &Default::default()).await;
        assert_eq!((result.is_ok(), bench.value("visits") == "1"), (is_selected, is_selected), "{result:?}");
    }
}
