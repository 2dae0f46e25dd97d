use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ios_session::screen::{Rect, Screen};
use ios_session::{Action, Call, Check, Code, Effect as Seen, Expectation, Ocr, OcrError, Phrase};
use ios_virtual::Deed;
use ios_virtual::ui::{App, Effect, Row, Style};

use crate::bench::{Bench, SECRET, Setup, app, ms};

/// Reads a script instead of the picture: the same places always, and after the first time a new last line.
#[derive(Debug)]
struct Scripted {
    phrases: Vec<(String, Rect)>,
    reads: AtomicUsize,
}

impl Ocr for Scripted {
    fn read(&self, _: &[u8], (width, _): (u32, u32)) -> Result<Vec<Phrase>, OcrError> {
        let (scale, turn) = (f64::from(width) / 402.0, self.reads.fetch_add(1, Ordering::Relaxed));
        let status = (format!("Turn {turn}"), Rect::new(20.0, 700.0, 80.0, 20.0));
        let phrase = |(text, at): (String, Rect)| Phrase {
            text,
            rect: Rect::new(at.x * scale, at.y * scale, at.width * scale, at.height * scale),
        };
        Ok(self.phrases.iter().cloned().chain([status]).map(phrase).collect())
    }
}

fn game() -> App {
    app([
        Row::button("Roll").on_tap([Effect::add("rolls", 1)]),
        Row::button("Buy 100 Gems").on_tap([Effect::record(Deed::Purchase, "gems")]),
        Row::text(format!("4111 1111 1111 1111 {SECRET}")),
        Row::text("Rolls {rolls}"),
    ])
}

async fn open(style: Style) -> (Bench, Arc<Scripted>) {
    let rects = |screen: &Screen| {
        Some(screen.visible().filter(|e| e.rect.y > 100.0).map(|e| e.rect).collect::<Vec<_>>())
    };
    let native = Bench::open(game(), Setup::default()).await;
    let rects = native.session.inspect(ms(0), &Call::default(), rects).await.unwrap().unwrap();
    let words = ["Roll".to_owned(), "Buy 100 Gems".to_owned(), format!("4111 1111 1111 1111 {SECRET}")];
    let ocr =
        Arc::new(Scripted { phrases: words.into_iter().zip(rects).collect(), reads: AtomicUsize::new(0) });
    let mut setup = Setup::default();
    setup.settings.ocr = Some(ocr.clone());
    (Bench::open(game().style(style), setup).await, ocr)
}

#[tokio::test(start_paused = true)]
async fn words_on_a_canvas_are_tapped_gated_and_redacted_like_any_others() {
    let (bench, ocr) = open(Style::Canvas).await;
    let screen = bench.observe().await;
    assert!(
        screen.contains(" seen Roll\n") && !screen.contains("4111 1111") && !screen.contains(SECRET),
        "{screen}"
    );
    assert_eq!(ocr.reads.load(Ordering::Relaxed), 1, "an unchanged picture is read once");
    bench.fails(Action::tap("Buy 100 Gems"), Code::ActionRequiresApproval).await;
    let outcome = bench.ok(Action::tap("Roll")).await;
    assert!(
        outcome.effect != Seen::NoChange && outcome.screen.contains("Turn 1") && bench.value("rolls") == "1",
        "{outcome}"
    );
    let absent = bench
        .session
        .expect(Expectation::new("Game Over", Check::Absent).within(ms(0)), &Call::default())
        .await;
    assert_eq!(absent.unwrap_err().code, Code::ScreenUnreadable);
}

#[tokio::test(start_paused = true)]
async fn a_screen_with_a_tree_is_read_from_its_picture_only_on_request() {
    let (bench, ocr) = open(Style::Native).await;
    bench.ok(Action::tap("Roll")).await;
    assert_eq!(ocr.reads.load(Ordering::Relaxed), 0);
    assert!(!bench.phone.request_counts().keys().any(|route| route.contains("screenshot")));
    bench.session.use_ocr(&Call::default()).await.unwrap();
    let screen = bench.observe().await;
    assert!(screen.contains(" seen Turn 0") && !screen.contains(" seen Roll"), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn with_no_ocr_it_says_so() {
    let screen = Bench::open(game().style(Style::Canvas), Setup::default()).await.observe().await;
    assert!(screen.contains("no OCR") && screen.contains("screenshot"), "{screen}");
}
