use ios_session::device::DeviceKind;
use ios_session::screen::Point;
use ios_session::{Action, Call, Code, Effect as Seen};
use ios_virtual::Fault;
use ios_virtual::ui::{Dialog, Effect, Page, Row};
use serde_json::json;

use crate::bench::{APP, Bench, Setup, app, filler, think};

fn answer(accept: bool, button: Option<&str>) -> Action {
    Action::AnswerAlert { accept, button: button.map(Into::into) }
}

fn dialog(title: &str, buttons: &[&str]) -> Dialog {
    buttons
        .iter()
        .fold(Dialog::alert(title), |dialog, &label| dialog.button(label, [Effect::set("answer", label)]))
}

#[tokio::test(start_paused = true)]
async fn buttons_are_chosen_by_their_words_in_any_order() {
    for (buttons, accept, wanted) in [
        (&["OK", "Cancel"][..], true, "OK"),
        (&["Cancel", "OK"], true, "OK"),
        (&["Update", "Not Now"], false, "Not Now"),
        (&["Abbrechen", "Fortfahren"], false, "Abbrechen"),
        (&["Got It"], false, "Got It"),
    ] {
        let bench = Bench::with([
            Row::button("Open").on_tap([Effect::show(dialog("A new version is ready", buttons))])
        ])
        .await;
        assert_eq!(bench.ok(Action::tap("Open")).await.effect, Seen::NewScreen);
        bench.ok(answer(accept, None)).await;
        assert_eq!(bench.value("answer"), wanted);
    }
}

#[tokio::test(start_paused = true)]
async fn an_unclear_choice_a_missing_alert_and_one_that_stays_are_failures() {
    let bench =
        Bench::with([Row::button("Open").on_tap([Effect::show(dialog("Which size?", &["Small", "Large"]))])])
            .await;
    bench.fails(answer(true, None), Code::AlertNotHandled).await;
    bench.ok(Action::tap("Open")).await;
    assert!(bench.fails(answer(true, None), Code::AlertNotHandled).await.hint.contains("Large"));
    bench.phone.inject(Fault::IgnoreGesture);
    bench.fails(answer(true, Some("large")), Code::AlertNotHandled).await;
    assert_eq!(bench.value("answer"), "");
}

#[tokio::test(start_paused = true)]
async fn a_prompt_missing_from_the_tree_is_shown_blocks_the_app_and_is_answered() {
    let bench = Bench::with(filler(12)).await;
    bench.phone.inject(Fault::HiddenAlert(dialog(
        "Allow “Example” to use your location?",
        &["Allow", "Don’t Allow"],
    )));
    let failure = bench.call(Action::tap("Row 6"), &Call::default()).await.unwrap_err();
    assert!(failure.screen.contains("use your location"), "{failure}");
    think().await;
    assert_eq!(
        bench.session.clipboard(&Call::default()).await.unwrap_err().code,
        Code::ActionRejectedByPolicy
    );
    assert!(bench.phone.events().is_empty());
    assert!(bench.ok(answer(false, None)).await.screen.contains("Row 6"));
    assert_eq!(bench.value("answer"), "Don’t Allow");
}

#[tokio::test(start_paused = true)]
async fn on_a_phone_a_prompt_that_nothing_hints_at_is_found_before_a_pages_first_touch() {
    let prompt = dialog("Allow “Example” to use your location?", &["Allow", "Don’t Allow"]);
    for is_in_a_route in [false, true] {
        let app = app([Row::link("Map", "Map")]).page(Page::new("Map").rows(filler(12)));
        let bench =
            Bench::open(app, Setup { kind: DeviceKind::Phone, frames: false, ..Setup::default() }).await;
        let mut prompt = Some(prompt.clone());
        bench.meddle(move |phone, path, _| {
            let due = prompt.take_if(|_| phone.page_title().as_deref() == Some("Map") && phone.is_settled());
            due.into_iter().for_each(|prompt| phone.inject(Fault::HiddenAlert(prompt)));
            path.ends_with("/wda/apps/list").then(|| json!([{"bundleId": APP, "pid": 1}]))
        });
        if is_in_a_route {
            let steps = [Action::tap("Map").into(), Action::tap("Row 6").into()];
            assert!(bench.session.route(steps.into(), &Call::default()).await.unwrap().failure.is_some());
        } else {
            bench.ok(Action::tap("Map")).await;
            assert!(bench.call(Action::tap("Row 6"), &Call::default()).await.is_err());
        }
        bench.fails(Action::tap(Point::new(200.0, 480.0)), Code::ElementNotInteractable).await;
        assert_eq!((bench.taps(), bench.value("answer")), (vec!["Map".to_owned()], String::new()));
    }
}

#[tokio::test(start_paused = true)]
async fn dismissing_takes_the_harmless_one_of_two_buttons() {
    let bench = Bench::with(filler(3)).await;
    bench.phone.run([Effect::show(dialog("You have a draft", &["Delete Draft", "Review"]))]);
    bench.observe().await;
    bench.fails(answer(false, Some("Save")), Code::AlertNotHandled).await;
    bench.ok(answer(false, None)).await;
    assert_eq!(bench.value("answer"), "Review");
}

#[tokio::test(start_paused = true)]
async fn an_answer_is_not_given_to_an_alert_that_has_replaced_the_one_read() {
    let bench = Bench::with(filler(3)).await;
    bench.phone.run([Effect::show(dialog("Show tips?", &["OK", "Cancel"]))]);
    bench.observe().await;
    bench.phone.inject(Fault::SystemAlert(dialog("Join this network?", &["OK", "Cancel"])));
    bench.fails(answer(true, None), Code::AlertNotHandled).await;
    assert_eq!(bench.value("answer"), "");
}

#[tokio::test(start_paused = true)]
async fn a_hidden_prompt_is_told_from_the_alert_beneath_it_by_its_words() {
    let bench = Bench::with(filler(3)).await;
    bench.phone.run([Effect::show(dialog("Show tips?", &["Cancel", "OK"]))]);
    bench.observe().await;
    bench.phone.inject(Fault::HiddenAlert(dialog("Join this network?", &["Cancel", "OK"])));
    assert!(
        bench.fails(answer(true, None), Code::AlertNotHandled).await.screen.contains("Join this network?")
    );
    assert!(bench.phone.events().is_empty());
}
