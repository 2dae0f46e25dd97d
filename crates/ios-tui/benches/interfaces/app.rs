use divan::Bencher;
use ios_tui::app::{App, Canvas, Launch, Message};
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::Size;

const SIZE: Size = Size::new(132, 40);

/// Draws a frame after each of the events in turn, over a transcript of so many lines.
fn frames(bencher: Bencher, lines: usize, events: [Event; 2]) {
    let (mut app, mut canvas) = (App::new(&Launch::default(), SIZE), Canvas::new(false));
    for line in 0..lines {
        app.update(Message::Told(Ok(format!(
            "Line {line}, {}",
            "which is long enough to be folded, ".repeat(3)
        ))));
    }
    let mut events = events.into_iter().cycle();
    bencher.bench_local(|| {
        app.update(Message::Terminal(events.next().unwrap()));
        canvas.draw(&mut app, None, &mut std::io::sink()).unwrap();
    });
}

#[divan::bench(args = [1000, 10_000])]
fn scroll_the_transcript(bencher: Bencher, lines: usize) {
    frames(bencher, lines, [KeyCode::PageUp, KeyCode::PageDown].map(|key| Event::Key(key.into())));
}

#[divan::bench(args = [1000, 10_000], sample_count = 20)]
fn resize(bencher: Bencher, lines: usize) {
    frames(bencher, lines, [100, SIZE.width].map(|width| Event::Resize(width, SIZE.height)));
}
