use ios_session::{Action, Call, Code, Effect as Seen};
use ios_virtual::Fault;
use ios_virtual::ui::{Dialog, Effect, Row};

use crate::bench::{Bench, filler, think};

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
