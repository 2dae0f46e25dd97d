//! Whatever a person does in an app, its recording replays to the same page and values.

use std::collections::BTreeMap;
use std::time::Duration;

use ios_mcp::flow::Recorder;
use ios_mcp::screen::{Role, Screen};
use ios_mcp::session::{Direction, Scrolling};
use ios_mcp::virtual_phone::{EventKind, Options, VirtualPhone, apps};
use ios_mcp::{Action, Call};

use super::Bench;

const PASSWORD: &str = "correct-horse";

fn random_action(screen: &Screen, rng: &mut fastrand::Rng) -> Option<Action> {
    let usable: Vec<_> =
        screen.visible().filter(|it| it.enabled && it.role != Role::Text && it.label != "Wallet").collect();
    let element = rng.choice(usable)?;
    let scroll =
        |direction| Action::Scroll(Scrolling { direction, within: None, until: None, max_scrolls: 1 });
    Some(match (rng.u8(..16), element.role) {
        (0 | 1, _) => scroll(Direction::Down),
        (2, _) => scroll(Direction::Up),
        (_, Role::Switch) => Action::set(element.reference, rng.choice(["on", "off"])?),
        (_, Role::SecureField) => Action::type_into(element.reference, PASSWORD),
        (_, Role::Slider) => Action::set(element.reference, rng.choice(["10%", "80%"])?),
        (_, Role::Stepper) => Action::set(element.reference, rng.choice(["1", "3"])?),
        (_, role) if role.takes_text() => {
            Action::type_into(element.reference, rng.choice(["Ada", "bold", "42"])?)
        }
        _ => Action::tap(element.reference),
    })
}

/// The page in front, and each switch that has been changed.
fn outcome(phone: &VirtualPhone) -> (String, Option<String>, BTreeMap<String, String>) {
    let changes = phone.events().into_iter().filter_map(|event| match event.kind {
        EventKind::Changed { key, value } if matches!(&*value, "0" | "1") && key != "loading" => {
            Some((key, value))
        }
        _ => None,
    });
    (phone.foreground(), phone.page_title(), changes.collect())
}

/// docs/flows.md has the figure for a long run.
#[tokio::test(start_paused = true)]
async fn random_walks_replay() {
    let number = |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (first, walks) = (number("FLOW_SEED", 30), number("FLOW_WALKS", 16));
    let (call, mut failures) = (Call::default(), Vec::new());
    for seed in first..first + walks {
        let (mut rng, live) = (fastrand::Rng::with_seed(seed), Bench::on(Options::default()).await);
        let recorder = Recorder::attach(&live.session);
        let app = rng.choice([
            apps::SETTINGS,
            apps::SETTINGS,
            apps::SHOP,
            apps::CONTACTS,
            apps::MESSAGES,
            apps::TRAILS,
        ]);
        live.session.act(Action::launch(app.unwrap()), &call).await.unwrap();
        for _ in 0..rng.u8(6..16) {
            let action =
                live.session.inspect(Duration::ZERO, &call, |screen| random_action(screen, &mut rng));
            let Ok(Some(action)) = action.await else { break };
            // A step that fails or is refused is part of the walk.
            _ = live.session.act(action, &call).await;
        }
        let (yaml, replay) = (recorder.recording(None).unwrap().yaml, Bench::on(Options::default()).await);
        replay.session.conceal("password", PASSWORD.into()).await;
        let report = replay.play(&yaml).await;
        let (wanted, got) = (outcome(&live.phone), outcome(&replay.phone));
        if !report.passed() || got != wanted {
            failures.push(format!("seed {seed}: {report}\nwanted {wanted:?}, got {got:?}\n{yaml}"));
        }
    }
    assert!(failures.is_empty(), "{} of {walks} failed\n{}", failures.len(), failures.join("\n"));
}
