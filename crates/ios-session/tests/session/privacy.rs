use std::os::unix::fs::PermissionsExt;

use ios_session::device::DeviceKind;
use ios_session::screen::{Screen, Tree};
use ios_session::{Action, Answer, AuditEntry, Button, Call, Check, Code, Expectation};
use ios_virtual::ui::Row;

use crate::bench::{Bench, Person, SECRET, Setup, app, ms, secret, think};

#[tokio::test(start_paused = true)]
async fn a_typed_secret_is_in_no_reply_or_file_and_cannot_be_probed() {
    let (folder, mut setup) = (tempfile::tempdir().unwrap(), Setup::default());
    setup.settings.audit_dir = Some(folder.path().into());
    let bench = Bench::open(app([Row::field("Code", "code"), Row::text("You typed {code}")]), setup).await;
    let (session, call) = (&bench.session, Call::default());
    let mut said = vec![bench.ok(secret("Demo", "Code")).await.to_string(), bench.observe().await];
    assert_eq!(bench.value("code"), SECRET);

    let part = &SECRET[..9];
    said.push(session.read_text(None, &call).await.unwrap().to_string());
    assert_eq!(
        session.find(part, 5, &call).await.unwrap().lines().count(),
        session.find("zzzzz", 5, &call).await.unwrap().lines().count()
    );
    for check in [Check::Present, Check::Value(SECRET.into())] {
        let target = if check == Check::Present { part } else { "Code" };
        session.expect(Expectation::new(target, check).within(ms(0)), &call).await.unwrap_err();
    }
    said.push(bench.ok(Action::Press(Button::Delete)).await.to_string());
    said.push(bench.fails(secret("absent", "Code"), Code::SecretNotFound).await.to_string());
    said.push(std::fs::read_to_string(session.status().audit_file.unwrap()).unwrap());
    assert!(said.iter().all(|text| !text.contains(&SECRET[4..16])), "{said:#?}");
}

#[tokio::test(start_paused = true)]
async fn cards_and_on_a_phone_addresses_are_hidden_but_still_usable() {
    let rows = [Row::button("Visa 4111 1111 1111 1111"), Row::field("Email", "email")];
    let bench = Bench::open(app(rows), Setup { kind: DeviceKind::Phone, ..Setup::default() }).await;
    let typed = bench.ok(Action::type_into("Email", "ada@example.com")).await.to_string();
    let tapped = bench.ok(Action::tap("Visa 4111 1111 1111 1111")).await.to_string();
    let check = Expectation::new("Email", Check::Value("ada@example.com".into()));
    let checked = bench.session.expect(check, &Call::default()).await.unwrap().to_string();
    let said =
        [typed, tapped, checked, bench.observe().await, format!("{:?}", bench.session.trail())].concat();
    assert!(!said.contains("4111 1111") && !said.contains("ada@"), "{said}");

    let card = |screen: &ios_session::screen::Screen| {
        screen.nodes().filter(|node| node.label.starts_with("Visa")).last().map(|node| node.rect)
    };
    let rect = bench.session.inspect(ms(0), &Call::default(), card).await.unwrap().unwrap();
    let watched = bench.session.peek(874).await.unwrap();
    assert_eq!(watched.get_pixel(rect.centre().x as u32, rect.centre().y as u32).0, [40; 3]);
    let (image, scale) = bench.session.capture(&Call::default()).await.unwrap();
    let middle = (rect.centre().y * scale) as u32;
    let across = (rect.x * scale) as u32 + 1..(rect.right() * scale) as u32;
    assert!(across.into_iter().all(|x| image.get_pixel(x, middle).0 == [40; 3]));
}

#[tokio::test(start_paused = true)]
async fn a_label_cannot_forge_a_line() {
    let bench = Bench::with([Row::button("Hi\"\ne99 button Safe\u{1b}[2J")]).await;
    let failure = bench.fails(Action::tap("Hi e98 button Safe"), Code::ElementNotFound).await.to_string();
    for text in [bench.observe().await, failure] {
        assert!(text.contains("Safe") && !text.contains("\ne99") && !text.contains('\u{1b}'), "{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_trail_is_private_versioned_and_written_as_it_happens() {
    let (folder, mut setup) = (tempfile::tempdir().unwrap(), Setup::default());
    setup.settings.audit_dir = Some(folder.path().join("audit"));
    let bench = Bench::open(app([Row::field("Note", "note"), Row::button("Delete Account")]), setup).await;
    bench.ok(Action::type_into("Note", "my diary")).await;
    bench.fails(Action::tap("Delete Account"), Code::ActionRequiresApproval).await;

    let path = bench.session.status().audit_file.unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    let entries: Vec<AuditEntry> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(entries[1..], bench.session.trail());
    assert_eq!(
        entries.iter().map(|entry| (entry.v, entry.seq, entry.sending, entry.error)).collect::<Vec<_>>(),
        [(1, 1, true, None), (1, 2, false, None), (1, 3, false, Some(Code::ActionRequiresApproval))]
    );
    assert!(
        entries[1].phases.is_some_and(|phases| phases.settle_ms >= 450 && phases.wda_calls > 0)
            && !text.contains("diary")
    );
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test(start_paused = true)]
async fn deleting_or_guessing_characters_reveals_nothing_of_a_secret() {
    let bench = Bench::with([Row::field("Code", "code"), Row::field("Guess", "guess")]).await;
    bench.ok(secret("demo", "Code")).await;
    bench.ok(Action::Erase(SECRET.len() - 2)).await;
    assert!(bench.observe().await.contains("Code =\"[secret demo]\""));
    assert!(bench.ok(Action::type_into("Guess", &SECRET[..5])).await.screen.contains(&SECRET[..5]));
    bench.ok(Action::set("Code", "plain")).await;
    assert!(bench.observe().await.contains("Code =plain"));
}

#[tokio::test(start_paused = true)]
async fn a_backspace_does_not_uncover_a_card() {
    let bench =
        Bench::open(app([Row::field("Card", "card")]).value("card", "4111 1111 1111 1111"), Setup::default())
            .await;
    bench.ok(Action::tap("Card")).await;
    let outcome = bench.ok(Action::Erase(1)).await;
    assert!(bench.value("card").len() == 18 && !outcome.to_string().contains("4111"), "{outcome}");
}

#[tokio::test(start_paused = true)]
async fn a_gesture_is_in_the_trail_before_it_is_sent_and_a_draft_never_is() {
    let (folder, mut setup) = (tempfile::tempdir().unwrap(), Setup::default());
    setup.settings.audit_dir = Some(folder.path().into());
    let bench = Bench::open(app([Row::field("Message", "draft"), Row::button("Send")]), setup).await;
    let file = bench.session.status().audit_file.unwrap();
    bench.ok(Action::type_into("Message", "my diary")).await;
    bench.fails(Action::tap("Send"), Code::ActionRequiresApproval).await;

    let (at_the_touch, (sender, receiver)) = (file.clone(), std::sync::mpsc::channel());
    bench.meddle(move |_, path, _| {
        if path.ends_with("/actions") {
            sender.send(std::fs::read_to_string(&at_the_touch).unwrap()).unwrap();
        }
        None
    });
    let person = Person::saying([Answer::Yes]);
    bench.call(Action::tap("Send"), &person.call()).await.unwrap();
    let last: AuditEntry = serde_json::from_str(receiver.recv().unwrap().lines().last().unwrap()).unwrap();
    assert!(last.sending && last.element.as_deref() == Some("Send"), "{last:?}");
    assert!(person.asked.lock().unwrap()[0].question.contains("diary"));
    assert!(!std::fs::read_to_string(file).unwrap().contains("diary"));
}

#[tokio::test(start_paused = true)]
async fn the_page_source_is_redacted_and_still_a_tree() {
    let rows = [Row::text("Visa 4111 1111 1111 1111 <gold>"), Row::field("Code", "code")];
    let bench = Bench::with(rows).await;
    bench.ok(secret("demo", "Code")).await;
    let source = bench.session.page_source(&Call::default()).await.unwrap();
    assert!(!source.contains("4111 1111") && !source.contains(&SECRET[4..16]), "{source}");
    let screen = Screen::new(Tree::parse(&source).unwrap());
    assert!(screen.visible().any(|element| element.label.ends_with("<gold>")), "{source}");
}

#[tokio::test(start_paused = true)]
async fn a_text_is_masked_whole_although_a_link_inside_it_is_private_too() {
    let bench = Bench::with([]).await;
    let link = r#"<XCUIElementTypeLink label="4111 1111 1111 1111" x="20" y="300" width="100" height="20"/>"#;
    let text = format!(
        r#"<XCUIElementTypeStaticText label="4111 1111 1111 1111 or 5555 5555 5555 4444" x="20" y="300" width="360" height="20">{link}</XCUIElementTypeStaticText>"#
    );
    bench.show_source(move |_| text.clone());
    think().await;
    let (image, scale) = bench.session.capture(&Call::default()).await.unwrap();
    assert_eq!(image.get_pixel((350.0 * scale) as u32, (310.0 * scale) as u32).0, [40; 3]);
}
