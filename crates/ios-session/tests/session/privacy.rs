use std::os::unix::fs::PermissionsExt;

use ios_session::device::DeviceKind;
use ios_session::{Action, AuditEntry, Button, Call, Check, Code, Expectation, Text, Typing};
use ios_virtual::ui::Row;

use crate::bench::{Bench, SECRET, Setup, app, ms};

fn secret(name: &str, target: &str) -> Action {
    Action::Type(Typing {
        text: Text::Secret(name.into()),
        target: Some(target.into()),
        clear_first: false,
        submit: false,
    })
}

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
    assert_eq!(entries, bench.session.trail());
    assert_eq!(
        entries.iter().map(|entry| (entry.v, entry.seq, entry.error)).collect::<Vec<_>>(),
        [(1, 1, None), (1, 2, Some(Code::ActionRequiresApproval))]
    );
    assert!(
        entries[0].phases.is_some_and(|phases| phases.settle_ms >= 450 && phases.wda_calls > 0)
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
