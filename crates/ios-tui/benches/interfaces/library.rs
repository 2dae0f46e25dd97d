use divan::Bencher;
use ios_mcp::session::{Direction, Scrolling};
use ios_mcp::virtual_phone::ui::Row;
use ios_mcp::{Action, Call, Target};

use crate::{counter, open};

#[divan::bench(args = [300, 3000], sample_count = 5, sample_size = 1)]
fn scroll_to_the_last_of(bencher: Bencher, rows: usize) {
    let until = Some(Target::text(format!("Row {rows}")));
    let scroll =
        Action::Scroll(Scrolling { direction: Direction::Down, within: None, until, max_scrolls: 1000 });
    bencher.with_inputs(|| open((1..=rows).map(|row| Row::button(format!("Row {row}"))))).bench_local_refs(
        |(runtime, session)| runtime.block_on(session.act(scroll.clone(), &Call::default())).unwrap(),
    );
}

#[divan::bench(args = [1000, 10_000], sample_count = 3, sample_size = 1)]
fn actions(bencher: Bencher, count: usize) {
    bencher.with_inputs(|| open(counter())).bench_local_refs(|(runtime, session)| {
        for value in 1..=count {
            runtime.block_on(session.act(Action::set("Count", value.to_string()), &Call::default())).unwrap();
        }
    });
}
