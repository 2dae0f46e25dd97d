//! Fitting and encoding one screenshot of an iPhone 17's size.

use ios_session::PictureLayout;
use ios_session::screen::Rect;
use ios_virtual::{Options, VirtualPhone};

fn main() {
    divan::main();
}

#[divan::bench(sample_count = 30)]
fn fit_and_encode(bencher: divan::Bencher) {
    let phone = VirtualPhone::new(Options::default());
    phone.open("com.apple.Preferences");
    let png = phone.screenshot_png();
    let layout = PictureLayout {
        bounds: Rect::new(0.0, 0.0, 402.0, 874.0),
        max_edge: 1568,
        ..PictureLayout::default()
    };
    bencher.bench(|| layout.render(&png));
}
