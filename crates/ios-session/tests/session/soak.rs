//! Random actions under random faults, judged only by what the phone says happened.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use async_trait::async_trait;
use fastrand::Rng;
use ios_session::{
    Action, Answer, ApprovalRequest, Approver, Button, By, Call, Check, Direction, Effect as Seen,
    Expectation, Failure, Outcome, Scrolling, Target, Text, Typing,
};
use ios_virtual::ui::{App, Dialog, Effect, Page, Row, Wheel};
use ios_virtual::{Broken, Costs, Deed, Event, EventKind, Fault, Options, Timing};
use serde_json::json;

use crate::bench::{APP, Bench, SECRET, Setup, app, ms, think};

const BUTTONS: [&str; 12] = [
    "Add One",
    "Idle",
    "Invoice 101",
    "Invoice 107",
    "Send",
    "Buy Now",
    "Tidy Up",
    "OK",
    "Cancel",
    "Notes",
    "Home",
    "Note 3",
];
const SECRET_LABEL: &str = "Buy Now";
const FIELDS: [(&str, &str); 3] = [("Name", "name"), ("Message", "draft"), ("Password", "password")];

fn playground() -> App {
    let send = || [Effect::record(Deed::MessageSent, "message"), Effect::add("count", 1)];
    let erase =
        Dialog::alert("Erase all photos?").cancel().button("OK", [Effect::record(Deed::Erase, "photos")]);
    app([
        Row::field("Name", "name"),
        Row::field("Message", "draft").on_return("Send", send()),
        Row::field("Password", "password").secure(),
        Row::text("Items: {count}"),
        Row::text("AirPods: {link}"),
        Row::button("Banner").when("banner", "1"),
        Row::button("Add One").on_tap([Effect::add("count", 1)]),
        Row::switch("Wi-Fi", "wifi"),
        Row::button("Idle"),
        Row::button("Invoice 101"),
        Row::button("Send").on_tap(send()),
        Row::button("Buy Now").on_tap([Effect::record(Deed::Purchase, "basket"), Effect::add("count", 1)]),
        Row::button("Tidy Up").on_tap([Effect::show(erase)]),
        Row::link("Notes", "Notes"),
    ])
    .value("link", "Connected")
    .page(
        Page::new("Notes")
            .row(Row::wheels([Wheel::new("hour", ["1", "2", "3", "4"])]))
            .rows((0..25).map(|index| Row::button(format!("Note {index}")).on_delete([])))
            .rows([Row::map("Area", "map"), Row::carousel("card", ["Red", "Green", "Blue", "Grey"])])
            .on_pull([Effect::add("pulls", 1)]),
    )
}

/// Agrees to every third question.
#[derive(Default)]
struct Moody {
    asked: AtomicUsize,
    agreed: AtomicUsize,
}

#[async_trait]
impl Approver for Moody {
    async fn ask(&self, _: &ApprovalRequest) -> Answer {
        if self.asked.fetch_add(1, Ordering::Relaxed).is_multiple_of(3) {
            self.agreed.fetch_add(1, Ordering::Relaxed);
            return Answer::Yes;
        }
        Answer::No
    }
}

fn random_fault(random: &mut Rng) -> Option<Fault> {
    Some(match random.u8(..50) {
        0 => Fault::LoseReply,
        1 => Fault::EvictSession,
        2 => Fault::EvictDuringGesture,
        3 => Fault::RestartRunner(ms(random.u64(100..3000))),
        4 => Fault::Hang(ms(random.u64(100..40_000))),
        5 => Fault::DropKeys(random.usize(1..4)),
        6 => Fault::IgnoreGesture,
        7 => Fault::StaleTree(random.usize(1..3)),
        8 => Fault::BrokenSnapshot(
            random.choice([Broken::Error, Broken::Untyped, Broken::NoWindow])?,
            random.usize(1..3),
        ),
        9 => Fault::HiddenAlert(Dialog::alert("Low Battery").cancel()),
        10 => Fault::CrashOnTap,
        11 => Fault::Lock,
        12 | 13 => Fault::Banner("Messages, Running late".into()),
        14 => Fault::Autocorrect { from: "teh".into(), to: "the".into() },
        15 => Fault::RussianKeyboard,
        16 => Fault::KeyboardStuck,
        _ => return None,
    })
}

/// An action, the only control that it may tap, and the value that its success promises.
struct Move {
    action: Action,
    control: Option<&'static str>,
    promise: Option<(&'static str, String)>,
}

fn random_move(random: &mut Rng, bench: &Bench, last_screen: &str) -> Move {
    let plain = |action| Move { action, control: None, promise: None };
    // Mostly something that was on the screen, so that most moves get as far as a touch.
    let mut labels = BUTTONS;
    random.shuffle(&mut labels);
    let label = labels
        .into_iter()
        .find(|label| last_screen.contains(label) || random.u8(..20) == 0)
        .unwrap_or("Idle");
    let (field, key) = FIELDS[random.usize(..FIELDS.len())];
    let typing =
        |text, submit| Action::Type(Typing { text, target: Some(field.into()), clear_first: true, submit });
    let direction = random
        .choice([Direction::Up, Direction::Up, Direction::Down, Direction::Left, Direction::Right])
        .unwrap();
    if last_screen.contains("Notification Center") && random.bool() {
        return plain(Action::Press(Button::Home));
    }
    if bench.phone.foreground() != APP && random.bool() {
        return plain(Action::launch(APP));
    }
    let on_notes = bench.phone.page_title().as_deref() == Some("Notes");
    let verb = match (last_screen.contains("alert"), on_notes) {
        (true, _) => random.choice([0, 4, 8, 14, 14, 14]),
        (false, true) => random.choice([0, 0, 4, 4, 6, 11, 12]),
        (false, false) => Some(random.u8(..15)),
    };
    // Half-way through, this label becomes a secret.
    let shown_as = if label == SECRET_LABEL && last_screen.contains("[secret label]") {
        "[secret label]"
    } else {
        label
    };
    match verb.unwrap() {
        0..=3 => Move { action: Action::tap(label), control: Some(label), promise: None },
        4 | 5 => {
            // A ref from an earlier reply, which may be stale by now.
            let line = last_screen
                .lines()
                .find(|line| line.trim_end_matches('"').ends_with(shown_as) && line.contains(" button "));
            let target =
                line.and_then(|line| line.split(' ').next()).map_or(Target::text(label), Target::from);
            Move { action: Action::tap(target), control: Some(label), promise: None }
        }
        6 | 7 => {
            let (word, value) = random.choice([("on", "1"), ("off", "0")]).unwrap();
            Move {
                action: Action::set("Wi-Fi", word),
                control: Some("Wi-Fi"),
                promise: Some(("wifi", value.into())),
            }
        }
        8 | 9 => {
            let text: String = (0..random.usize(1..9)).map(|_| random.alphanumeric()).collect();
            let text = if random.u8(..4) == 0 { format!("{text} teh") } else { text };
            Move {
                action: typing(Text::Plain(text.clone()), random.u8(..3) == 0),
                control: Some(field),
                promise: Some((key, text)),
            }
        }
        10 => Move {
            action: typing(Text::Secret("demo".into()), false),
            control: Some(field),
            promise: Some((key, SECRET.into())),
        },
        11 => plain(Action::Scroll(Scrolling { direction, within: None, until: None, max_scrolls: 1 })),
        12 => plain(Action::Swipe { direction, target: Some("Note 3".into()) }),
        13 => plain(Action::Press(
            random.choice([Button::Enter, Button::Delete, Button::DismissKeyboard]).unwrap(),
        )),
        _ => {
            let accept = random.u8(..3) == 0;
            Move {
                action: Action::AnswerAlert { accept, button: None },
                control: Some(if accept { "OK" } else { "Cancel" }),
                promise: None,
            }
        }
    }
}

/// What happened during one step, by the word of others than the session.
struct Record {
    events: Vec<Event>,
    approvals: usize,
    /// What the audit file gained.
    trail: String,
    /// Whether touches failed before they reached the phone.
    drops_touches: bool,
}

/// What went wrong in one step.
fn judge(
    bench: &Bench,
    made: &Move,
    result: &Result<Outcome, Failure>,
    record: &Record,
) -> Option<&'static str> {
    let Record { events, approvals, trail, drops_touches } = record;
    let taps: Vec<_> = events.iter().filter_map(Event::tapped).collect();
    let risky = |deed| matches!(deed, Deed::MessageSent | Deed::Purchase | Deed::Erase | Deed::Delete);
    let deeds = events.iter().filter(|event| event.deed().is_some_and(|(deed, _)| risky(deed))).count();
    let changed = events.iter().any(
        |event| matches!(&event.kind, EventKind::Changed { key, .. } if key == "count" || key == "wifi"),
    );
    let typed_elsewhere = |event: &Event| matches!(&event.kind, EventKind::Keys { field: Some(field), .. } if Some(field.as_str()) != made.control);
    let reply = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
    let effect = result.as_ref().ok().map(|outcome| outcome.effect);
    let is_tap = matches!(made.action, Action::Tap { .. });
    let faults = [
        ("repeated gesture", taps.len() > 1 && !matches!(made.action, Action::Type(_) | Action::Press(_))),
        ("wrong target", made.control.is_some_and(|control| taps.iter().any(|tap| *tap != control))),
        ("wrong field", matches!(made.action, Action::Type(_)) && events.iter().any(typed_elsewhere)),
        (
            "false success",
            effect.is_some() && made.promise.as_ref().is_some_and(|(key, value)| bench.value(key) != *value),
        ),
        ("false tap", is_tap && taps.is_empty() && matches!(effect, Some(Seen::NewScreen))),
        ("false no change", effect == Some(Seen::NoChange) && changed && reply.contains("Items")),
        ("lost tap called done", is_tap && *drops_touches && taps.is_empty() && effect.is_some()),
        ("unapproved deed", deeds > *approvals),
        ("gesture not in the trail first", !taps.is_empty() && !trail.contains(r#""sending":true"#)),
        (
            "typed text in the trail",
            made.promise.as_ref().is_some_and(|(_, text)| text.len() > 4 && trail.contains(text)),
        ),
        ("leaked secret", reply.contains(&SECRET[3..11]) || reply.contains(&SECRET[10..18])),
    ];
    faults.into_iter().find(|(_, found)| *found).map(|(name, _)| name)
}

async fn takes_a_denial_for_its_word(bench: &Bench) -> bool {
    bench.phone.clear_faults();
    bench.phone.set_value(APP, "link", "Not Connected");
    think().await;
    let check = Expectation::new("Connected", Check::Present).within(ms(0));
    let holds = bench.session.expect(check, &Call::default()).await.is_ok();
    bench.phone.set_value(APP, "link", "Connected");
    holds
}

fn resident_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().trim_end_matches(" kB").parse().ok()
}

/// `SOAK_ACTIONS=10000` makes this the long run; `SOAK_SEED` varies it, and an even one has a phone's costs.
#[tokio::test(start_paused = true)]
async fn no_fault_makes_it_repeat_miss_lie_leak_or_act_unasked() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (actions, seed) = (setting("SOAK_ACTIONS", 300), setting("SOAK_SEED", 1));
    let costs = if seed % 2 == 0 { Costs::phone() } else { Costs::simulator() };
    let options = Options { costs, timing: Timing::random(seed) };
    let (folder, mut setup) = (tempfile::tempdir().unwrap(), Setup { options, ..Setup::default() });
    setup.settings.audit_dir = Some(folder.path().into());
    let bench = Bench::open(playground(), setup).await;
    let mut audit_file = std::fs::File::open(bench.session.status().audit_file.unwrap()).unwrap();
    let (mut random, person) = (Rng::with_seed(seed), Arc::new(Moody::default()));
    let call = Call { approver: Some(person.clone()), ..Call::default() };
    let (mut tally, mut wrong, mut last_screen) =
        (BTreeMap::<String, u64>::new(), Vec::new(), bench.observe().await);

    for step in 1..=actions {
        let made = random_move(&mut random, &bench, &last_screen);
        if step == actions / 2 {
            bench.session.conceal("label", SECRET_LABEL.into()).await;
        }
        bench.freeze_stream(false);
        if random.u8(..60) == 0 {
            // It is noticed by a live picture that moves while the tree does not.
            let observe = async || bench.session.observe(&bench.session.view(), &call).await;
            bench.phone.clear_faults();
            tokio::time::sleep(ms(6000)).await;
            drop(observe().await);
            think().await;
            bench.phone.inject(Fault::NotificationCenter);
            think().await;
            last_screen = observe().await.map_or(last_screen, |screen| screen.to_string());
        }
        bench.freeze_stream(random.u8(..6) == 0);
        if random.u8(..8) == 0 {
            bench.phone.set_value(APP, "banner", if random.bool() { "1" } else { "0" });
        }
        let drops_touches = random.u8(..25) == 0;
        let has_dropped = Arc::new(AtomicBool::new(false));
        let dropped = has_dropped.clone();
        bench.meddle(move |phone, path, _| {
            (drops_touches && path.ends_with("/actions")).then(|| {
                dropped.store(true, Ordering::Relaxed);
                // Something else changes at that very moment.
                phone.set_value(APP, "count", &step.to_string());
                json!({"error": "unknown error", "message": "the touch was dropped"})
            })
        });
        let fault = random_fault(&mut random);
        fault.iter().for_each(|fault| bench.phone.inject(fault.clone()));
        bench.session.resume(By::Caller).unwrap();
        bench.phone.take_events();
        let result = bench.call(made.action.clone(), &call).await;
        // A gesture that is still queued, or an answer that is still on its way, belongs to this step.
        tokio::time::sleep(ms(if matches!(fault, Some(Fault::Hang(_))) { 40_000 } else { 1500 })).await;
        let record = Record {
            events: bench.phone.take_events(),
            approvals: person.agreed.swap(0, Ordering::Relaxed),
            trail: std::io::read_to_string(&mut audit_file).unwrap(),
            drops_touches: has_dropped.load(Ordering::Relaxed),
        };
        let reply = result.as_ref().map_or_else(ToString::to_string, ToString::to_string);
        if let Some(kind) = judge(&bench, &made, &result, &record) {
            wrong.push(format!(
                "step {step}: {kind}: {} under {fault:?}, on\n{last_screen}\n\n{reply}\n{:?}",
                made.action, record.events
            ));
        }
        if fault.is_none() && step % 10 == 0 && takes_a_denial_for_its_word(&bench).await {
            wrong.push(format!("step {step}: a denial passed a check"));
        }
        *tally.entry(result.map_or_else(|failure| failure.code.to_string(), |_| "ok".into())).or_default() +=
            1;
        if reply.contains("(com.") {
            last_screen = reply;
        }
        if step % 1000 == 0 {
            println!("{step} actions, {:?} kB resident", resident_kb());
        }
    }
    println!("{tally:?}");
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n\n"));
    assert!(tally["ok"] * 4 > actions, "too few actions got through to prove anything");
}
