//! The host's work through each interface that can be called in process, at the usual size and at ten times that.
//!
//! The clock is paused, so waits take no time. The virtual iPhone's own work is counted in.

mod agent;
mod app;
mod library;

use ios_mcp::virtual_phone::ui::{App, Page, Row};
use ios_mcp::virtual_phone::{Options, VirtualPhone};
use ios_mcp::{Session, open_virtual};
use tokio::runtime::{Builder, Runtime};

fn main() {
    divan::main();
}

/// A session on an app of one page, and the runtime that it lives on.
fn open(rows: impl IntoIterator<Item = Row>) -> (Runtime, Session) {
    let runtime = Builder::new_current_thread().enable_all().start_paused(true).build().unwrap();
    let session = runtime.block_on(async {
        let phone = VirtualPhone::new(Options::default());
        phone.install(App::new("com.example.bench", "Bench").page(Page::new("Rows").rows(rows)));
        assert!(phone.open("com.example.bench"));
        open_virtual(&phone, Default::default()).await.unwrap()
    });
    (runtime, session)
}

fn counter() -> [Row; 1] {
    [Row::stepper("Count", "count", 0, 10_000)]
}
