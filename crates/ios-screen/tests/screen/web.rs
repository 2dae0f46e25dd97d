use ios_screen::{Reach, Screen};

use crate::build::*;

const FRAME: [i32; 4] = [0, 116, 402, 758];

/// Thirty links 60 points apart, bare or each in a row as wide as the page.
fn articles(offset: i32, in_rows: bool) -> Node {
    let article = |at: i32| {
        let link = node("Link", [20, 10, 300, 24]).label(&format!("Article {at}"));
        if in_rows { node("Other", [0, 0, 402, 60]).with([link]) } else { link }.moved(0, 60 * at)
    };
    node("Other", [0, 0, 402, 1800]).label("main").with((0..30).map(article)).moved(0, 116 - offset)
}

fn header() -> Node {
    let home = node("Link", [20, 121, 120, 30]).label("Home");
    node("Other", [0, 116, 402, 120]).with([home, button("Subscribe", [20, 176, 362, 48])])
}

fn cookies() -> Node {
    node("Other", [0, 636, 402, 238])
        .with([text("Cookies", [20, 651, 200, 20]), button("Manage", [20, 816, 150, 40])])
}

fn site(parts: impl IntoIterator<Item = Node>) -> [Screen; 2] {
    let tree = app([bar("News"), node("WebView", FRAME).with([node("Other", FRAME).with(parts)])]);
    [tree.lean(), tree.flagged()]
}

/// Each link is touched between the bars, or scrolled to there, and is listed only if some of it shows.
#[track_caller]
fn assert_links_keep_between(screen: &Screen, top: f64, bottom: f64) {
    for link in (0..30).map(|at| named(screen, &format!("Article {at}"))) {
        let y = match link.reach {
            Reach::Touch(point) => point.y,
            Reach::Scroll { by, .. } => link.rect.centre().y + by.y,
            ref other => panic!("{} is {other:?}", link.name()),
        };
        assert!((top..bottom).contains(&y), "{} at {y} in\n{}", link.name(), shown(screen));
        let showing = link.rect.bottom().min(bottom) - link.rect.y.max(top);
        assert_eq!(link.is_visible(), showing >= 4.0, "{} in\n{}", link.name(), shown(screen));
    }
}

#[test]
fn links_keep_clear_of_a_pages_bars_wherever_those_are_in_the_tree() {
    for (offset, in_rows) in (0..=1042).step_by(37).flat_map(|offset| [(offset, false), (offset, true)]) {
        let parts = [header(), articles(offset, in_rows), cookies()];
        for order in [[0, 1, 2], [2, 0, 1], [0, 2, 1], [1, 0, 2], [1, 2, 0]] {
            for screen in site(order.map(|at| parts[at].clone())) {
                assert_links_keep_between(&screen, 236.0, 636.0);
                let own = ["Home", "Subscribe", "Manage"].map(|name| touch(named(&screen, name)).y);
                assert_eq!(own, [136.0, 200.0, 836.0], "{offset} {order:?}");
            }
        }
    }
}

#[test]
fn rows_at_the_edges_of_a_page_are_not_bars() {
    for offset in (0..=1042).step_by(37) {
        for screen in site([articles(offset, true)]) {
            assert_links_keep_between(&screen, 116.0, 874.0);
        }
    }
}

#[test]
fn a_second_header_under_the_first_is_a_bar_too() {
    let filters = node("Other", [0, 236, 402, 50]).with([button("Filter", [300, 240, 80, 40])]);
    for screen in site([header(), filters, articles(240, false)]) {
        assert_links_keep_between(&screen, 286.0, 874.0);
    }
}

#[test]
fn a_dialog_after_the_page_lies_over_its_header() {
    for lines in [1, 30] {
        let terms = (0..lines).map(|at| text(&format!("Term {at}"), [20, 300 + 40 * at, 300, 20]));
        let dialog = node("Other", FRAME).with([button("Close", [340, 124, 44, 44])]).with(terms);
        for screen in site([header(), articles(240, false), dialog]) {
            assert_eq!(touch(named(&screen, "Close")).y, 146.0);
        }
    }
}
