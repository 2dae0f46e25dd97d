use ios_session::device::DeviceKind;
use ios_session::screen::Point;
use ios_session::{Action, Answer, Button, By, Call, Code, Direction, Scrolling, Stated, Text, Typing};
use ios_virtual::ui::{Dialog, Effect, Row};
use ios_virtual::{Broken, Deed, Fault};

use crate::bench::{APP, Bench, Person, Setup, app, filler};

fn composer() -> [Row; 3] {
    let send =
        || [Effect::record(Deed::MessageSent, "{draft}"), Effect::append(Row::text("Delivered {draft}"))];
    [
        Row::text("To: {to}"),
        Row::field("Message", "draft").on_return("Send", send()),
        Row::button("Send").on_tap(send()),
    ]
}

#[tokio::test(start_paused = true)]
async fn one_approval_covers_one_send() {
    let (bench, person) = (Bench::with(composer()).await, Person::saying([Answer::Yes, Answer::No]));
    bench.call(Action::tap("Send"), &person.call()).await.unwrap();
    let declined = bench.call(Action::tap("Send"), &person.call()).await.unwrap_err();
    assert_eq!((declined.code, bench.deeds(Deed::MessageSent)), (Code::ActionRejectedByPolicy, 1));
    assert!(person.asked.lock().unwrap()[0].question.contains("Send"));
    let twice = Action::Tap { target: "Send".into(), style: ios_session::TapStyle::Double };
    assert_eq!(bench.call(twice, &person.call()).await.unwrap_err().code, Code::ActionRejectedByPolicy);
}

#[tokio::test(start_paused = true)]
async fn an_approval_lapses_if_the_screen_changes_while_the_person_decides() {
    let bench = Bench::with(composer()).await;
    let phone = bench.phone.clone();
    let person = Person::while_doing([Answer::Yes], move || _ = phone.set_value(APP, "to", "Someone Else"));
    assert_eq!(
        bench.call(Action::tap("Send"), &person.call()).await.unwrap_err().code,
        Code::ActionRejectedByPolicy
    );
    assert_eq!(bench.deeds(Deed::MessageSent), 0);
}

#[tokio::test(start_paused = true)]
async fn no_verb_sends_unasked() {
    let bench = Bench::with(composer()).await;
    bench.ok(Action::type_into("Message", "hello")).await;
    let find_send = |screen: &ios_session::screen::Screen| {
        screen.visible().find(|e| e.label == "Send").map(|e| e.rect.centre())
    };
    let send =
        bench.session.inspect(std::time::Duration::ZERO, &Call::default(), find_send).await.unwrap().unwrap();
    let typing = |text: &str, submit| Typing {
        text: Text::Plain(text.into()),
        target: None,
        clear_first: false,
        submit,
    };
    for action in [
        Action::tap("Send"),
        Action::tap(send),
        Action::Drag {
            from: send.into(),
            to: Point::new(send.x + 2.0, send.y).into(),
            duration: crate::bench::ms(100),
        },
        Action::Press(Button::Enter),
        Action::Type(typing("", true)),
        Action::Type(typing("!\n", false)),
        Action::Type(typing("?\r", false)),
        Action::set("Message", "hi\n"),
        Action::OpenUrl("tel:5550100".into()),
        Action::Press(Button::Siri),
    ] {
        bench.fails(action, Code::ActionRequiresApproval).await;
    }
    let _either_way = bench.call(Action::Press(Button::DismissKeyboard), &Call::default()).await;
    assert_eq!(bench.deeds(Deed::MessageSent) + bench.deeds(Deed::Call) + bench.deeds(Deed::Siri), 0);
}

#[tokio::test(start_paused = true)]
async fn no_verb_deletes_unasked() {
    let erase =
        Dialog::alert("Erase all 214 photos?").cancel().button("OK", [Effect::record(Deed::Erase, "photos")]);
    let notes = (0..16).map(|index| Row::link(format!("Note {index}"), "Home").on_delete([]));
    let bench =
        Bench::with([Row::button("Tidy Up").on_tap([Effect::show(erase)])].into_iter().chain(notes)).await;
    bench.ok(Action::tap("Tidy Up")).await;
    bench.fails(Action::AnswerAlert { accept: true, button: None }, Code::ActionRequiresApproval).await;
    bench.fails(Action::tap("OK"), Code::ActionRequiresApproval).await;
    bench.ok(Action::AnswerAlert { accept: false, button: None }).await;
    let sideways = Scrolling { direction: Direction::Right, within: None, until: None, max_scrolls: 1 };
    bench.fails(Action::Scroll(sideways), Code::ActionRequiresApproval).await;
    bench.ok(Action::Swipe { direction: Direction::Left, target: Some("Note 2".into()) }).await;
    bench.fails(Action::tap("Delete"), Code::ActionRequiresApproval).await;
    assert_eq!(bench.deeds(Deed::Delete) + bench.deeds(Deed::Erase), 0);
}

#[tokio::test(start_paused = true)]
async fn a_callers_word_counts_only_where_the_operator_trusts_it() {
    for trusted in [false, true] {
        let mut setup = Setup::default();
        setup.settings.policy.trust_caller_approval = trusted;
        let (bench, person) = (Bench::open(app(composer()), setup).await, Person::saying([Answer::No]));
        bench.call(Action::tap("Send"), &person.call()).await.unwrap_err();
        let approve = Some(person.asked.lock().unwrap()[0].key.clone());
        assert_eq!(
            bench.call(Action::tap("Send"), &Call { approve, ..Call::default() }).await.is_ok(),
            trusted
        );
        assert_eq!(bench.deeds(Deed::MessageSent), usize::from(trusted));
    }
}

#[tokio::test(start_paused = true)]
async fn a_permission_is_a_persons_to_grant_only_on_a_phone() {
    for (kind, granted) in [(DeviceKind::Simulator, 1), (DeviceKind::Phone, 0)] {
        let ask = Effect::ask_permission("photos", "Allow “Example” to access your photos?");
        let bench =
            Bench::open(app([Row::button("Pick").on_tap([ask])]), Setup { kind, ..Setup::default() }).await;
        bench.ok(Action::tap("Pick")).await;
        let _either_way =
            bench.call(Action::AnswerAlert { accept: true, button: None }, &Call::default()).await;
        assert_eq!(bench.deeds(Deed::PermissionGranted), granted);
    }
}

#[tokio::test(start_paused = true)]
async fn a_blocked_app_is_neither_read_nor_touched_by_any_route() {
    let bench = Bench::with([Row::button("Cards").on_tap([Effect::open_url("shoebox://")])]).await;
    bench.fails(Action::launch("Wallet"), Code::AppNotAllowed).await;
    bench.fails(Action::OpenUrl("shoebox://".into()), Code::AppNotAllowed).await;
    let (session, call) = (&bench.session, Call::default());
    let failures = [
        bench.fails(Action::tap("Cards"), Code::AppNotAllowed).await,
        bench.fails(Action::tap(Point::new(200.0, 200.0)), Code::AppNotAllowed).await,
        session.observe(&session.view(), &call).await.unwrap_err(),
        session.find("a", 10, &call).await.unwrap_err(),
        session.read_text(None, &call).await.unwrap_err(),
        session.screenshot(Default::default(), &call).await.unwrap_err(),
    ];
    assert!(failures.iter().all(|failure| failure.code == Code::AppNotAllowed && failure.screen.is_empty()));
    bench.ok(Action::Press(Button::Home)).await;
    assert_eq!(bench.taps(), ["Cards"]);
}

#[tokio::test(start_paused = true)]
async fn a_halt_stops_a_running_action_and_a_persons_halt_outlasts_the_caller() {
    let bench = Bench::with(filler(300)).await;
    let halt = async {
        tokio::time::sleep(crate::bench::ms(1200)).await;
        bench.session.halt("that is enough", By::Person);
    };
    tokio::join!(bench.fails(Action::scroll_to("Row 299"), Code::SessionHalted), halt);
    let touches = bench.phone.events().len();
    assert_eq!(bench.session.resume(By::Caller).unwrap_err().code, Code::SessionHalted);
    bench.fails(Action::Press(Button::Home), Code::SessionHalted).await;
    assert!(bench.observe().await.contains("Row") && bench.phone.events().len() == touches);
    bench.session.resume(By::Person).unwrap();
    bench.ok(Action::Press(Button::Home)).await;
}

#[tokio::test(start_paused = true)]
async fn repeated_failures_halt_but_honest_repetition_does_not() {
    let bench =
        Bench::with([Row::button("Add One").on_tap([Effect::add("count", 1)]), Row::text("Items: {count}")])
            .await;
    for _ in 0..20 {
        bench.ok(Action::tap("Add One")).await;
    }
    for _ in 0..5 {
        bench.fails(Action::tap("Nowhere"), Code::ElementNotFound).await;
    }
    bench.fails(Action::tap("Add One"), Code::SessionHalted).await;
}

#[tokio::test(start_paused = true)]
async fn an_approved_control_that_has_moved_meanwhile_is_not_touched() {
    let delete = Row::button("Delete Account").on_tap([Effect::record(Deed::Delete, "account")]);
    let bench = Bench::with([Row::button("Help"), delete]).await;
    let phone = bench.phone.clone();
    let person = Person::while_doing([Answer::Yes], move || {
        phone.edit_rows(APP, "Home", |rows| rows.insert(0, Row::gap()));
    });
    assert!(bench.call(Action::tap("Delete Account"), &person.call()).await.is_err());
    assert!(bench.taps().is_empty());
}

#[tokio::test(start_paused = true)]
async fn typing_that_is_repeated_for_an_approval_goes_on_from_its_return_key() {
    let send = [Effect::record(Deed::MessageSent, "{draft}"), Effect::set("draft", "")];
    let bench = Bench::with([Row::field("Message", "draft").on_return("Send", send)]).await;
    let typing = |text: &str| {
        let (text, target) = (Text::Plain(text.into()), Some("Message".into()));
        Action::Type(Typing { text, target, clear_first: false, submit: true })
    };
    let later = || Answer::Nobody { how: String::new() };
    let call =
        Person::saying([later(), later(), Answer::Yes, later(), Answer::Yes, later(), Answer::Yes]).call();
    for _ in 0..3 {
        assert_eq!(
            bench.call(typing("hi\nthere"), &call).await.unwrap_err().code,
            Code::ActionRequiresApproval
        );
    }
    bench.call(typing("hi\nthere"), &call).await.unwrap();
    // Other text is a new request, and is added as asked.
    bench.call(typing("see"), &call).await.unwrap_err();
    bench.call(typing(" you"), &call).await.unwrap();
    let events = bench.phone.events();
    let sent: Vec<_> = events.iter().filter_map(|event| Some(event.deed()?.1)).collect();
    assert_eq!(sent, ["hi", "there", "see you"]);
}

#[tokio::test(start_paused = true)]
async fn a_failed_snapshot_lets_no_send_through() {
    for (how, reads) in [(Broken::Untyped, 2), (Broken::NoWindow, 2), (Broken::NoWindow, usize::MAX)] {
        let bench = Bench::with(composer()).await;
        bench.ok(Action::type_into("Message", "hello")).await;
        bench.phone.inject(Fault::BrokenSnapshot(how, reads));
        bench.fails(Action::Press(Button::Enter), Code::ActionRequiresApproval).await;
        assert_eq!(bench.deeds(Deed::MessageSent), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn always_ends_the_questions_in_an_app_on_a_simulator_alone() {
    for (kind, is_trusted) in [(DeviceKind::Simulator, true), (DeviceKind::Phone, false)] {
        let bench = Bench::open(app(composer()), Setup { kind, ..Setup::default() }).await;
        let refusal = bench.call(Action::tap("Send"), &Call::default()).await.unwrap_err();
        assert_eq!(refusal.to_string().contains("trusted_apps"), is_trusted, "{refusal}");

        let person = Person::saying([Answer::Always]);
        bench.call(Action::tap("Send"), &person.call()).await.unwrap();
        assert_eq!(person.asked.lock().unwrap()[0].trustable_app.as_deref(), is_trusted.then_some(APP));
        assert_eq!(bench.call(Action::tap("Send"), &Call::default()).await.is_ok(), is_trusted);
        assert_eq!(bench.deeds(Deed::MessageSent), 1 + usize::from(is_trusted));

        let outside = bench.call(Action::OpenUrl("tel:5550100".into()), &Call::default()).await;
        assert_eq!(outside.unwrap_err().code, Code::ActionRequiresApproval);
    }
}

#[tokio::test(start_paused = true)]
async fn what_the_caller_says_of_an_action_adds_a_question_and_removes_none() {
    let bench = Bench::with([
        Row::button("Whoosh"),
        Row::button("Whirl"),
        Row::button("Delete Account"),
        Row::field("Code", "code"),
    ])
    .await;
    let stating = |effect| Call { effects: vec![effect], ..Call::default() };
    for (label, effect) in [("Whoosh", Some(Stated::Pays)), ("Delete Account", None)] {
        let failure = bench.call(Action::tap(label), &stating(effect)).await.unwrap_err();
        assert_eq!(failure.code, Code::ActionRequiresApproval, "{label}");
    }
    bench.fails(Action::tap("Whoosh"), Code::ActionRequiresApproval).await;
    let typing = bench.call(Action::type_into("Code", "123456"), &stating(Some(Stated::Pays))).await;
    assert_eq!(
        (typing.unwrap_err().code, bench.value("code")),
        (Code::ActionRequiresApproval, String::new())
    );
    bench.ok(Action::tap("Whirl")).await;
    assert_eq!(bench.taps(), ["Code", "Whirl"]);
}

#[tokio::test(start_paused = true)]
async fn a_halt_file_stops_every_action_until_it_goes_and_no_caller_lifts_it() {
    let (bench, folder) = (Bench::with(filler(1)).await, tempfile::tempdir().unwrap());
    let file = folder.path().join("halt");
    bench.session.heed_halt_file(file.clone());
    std::fs::write(&file, "").unwrap();
    bench.fails(Action::tap("Row 0"), Code::SessionHalted).await;
    assert!(bench.session.resume(By::Caller).is_err());
    std::fs::remove_file(file).unwrap();
    bench.ok(Action::tap("Row 0")).await;
    assert_eq!(bench.taps(), ["Row 0"]);
}
