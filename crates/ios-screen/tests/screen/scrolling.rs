use ios_screen::{Point, Reach, Rect, Screen, holds_value, quantity_in};

use crate::build::*;

const DOWN: Point = Point::new(0.0, -1.0);

fn rows(top: i32) -> impl Iterator<Item = Node> {
    (0..20).map(move |row| button(&format!("Row {row}"), [0, top + 52 * row, 402, 52]))
}

fn window_of(screen: &Screen) -> Rect {
    screen.scroll_areas(None, DOWN)[0].window
}

#[test]
fn a_tall_header_over_a_list_takes_drags_and_shortens_its_screenful() {
    let header = node("Other", [0, 0, 402, 300]).with([button("Follow", [280, 200, 100, 40])]);
    let screen = app([node("Table", FULL).with(rows(300)), header]).lean();
    let window = window_of(&screen);
    assert!(screen.unhidden_height(window) <= 574.0);
    let takers = screen.drag_takers(window, DOWN);
    assert!(window.y >= 300.0 || takers.iter().any(|taker| taker.contains(Point::new(100.0, 150.0))));
}

#[test]
fn a_control_under_a_floating_button_is_scrolled_clear() {
    let list = node("Table", FULL)
        .with([text("Task", [16, 300, 200, 22]), button("Star", [340, 790, 40, 40]).hidden()]);
    let screen = app([list, button("Compose", [325, 785, 64, 64])]).flagged();
    assert!(matches!(named(&screen, "Star").reach, Reach::Scroll { by, .. } if by.y <= -45.0));
}

#[test]
fn a_list_inside_a_page_takes_a_drag_only_while_it_has_more_that_way() {
    let inner = node("Table", [0, 500, 402, 260]).with(rows(500));
    let screen = app([node("ScrollView", FULL).with([
        text("Top", [0, 100, 90, 20]),
        inner,
        text("End", [0, 1200, 90, 20]),
    ])])
    .lean();
    let window = window_of(&screen);
    assert_eq!(screen.drag_takers(window, DOWN), [Rect::new(0.0, 500.0, 402.0, 260.0)]);
    assert!(screen.drag_takers(window, Point::new(0.0, 1.0)).is_empty());
    assert_eq!(screen.scroll_areas(None, DOWN).len(), 2);
}

#[test]
fn only_a_spinner_at_the_end_is_a_next_page() {
    let spinning_at = |y| {
        let spinner = node("ActivityIndicator", [190, y, 20, 20]).value("1");
        let screen = app([node("Table", FULL).with(rows(-300).chain([spinner]))]).lean();
        screen.is_loading_more(window_of(&screen), DOWN)
    };
    assert_eq!([spinning_at(200), spinning_at(760)], [false, true]);
}

#[test]
fn a_slider_holds_what_it_reads() {
    let holds = |reads: &str, wanted: &str| {
        let screen = app([node("Slider", [16, 200, 370, 32]).label("Level").value(reads)]).lean();
        holds_value(named(&screen, "Level"), wanted)
    };
    assert!(holds("150%", "150") && holds("41%", "0.4") && holds("0.4", "40%") && holds("$1,200", "1200"));
    assert!(holds("0:50 of 3:20", "25%") && holds("0:50 of 3:20", "0:50"));
    assert!(!holds("1", "100%") && !holds("17 pt", "18") && !holds("150%", "100%"));
    let amounts = ["1:30 of 3:00", "0,125", "1,5 km", "−5°", "1,200.5"].map(quantity_in);
    assert_eq!(amounts, [90.0, 0.125, 1.5, -5.0, 1200.5].map(Some));
}

#[test]
fn a_drag_does_not_start_on_a_signature_pad() {
    let pad = node("Other", [16, 500, 370, 300]).label("Signature").set("traits", "AllowsDirectInteraction");
    let screen = app([node("ScrollView", FULL).with([pad, text("Submit", [16, 1200, 100, 20])])]).lean();
    let takers = screen.drag_takers(screen.bounds(), ios_screen::Point::new(0.0, -300.0));
    assert_eq!(takers, [named(&screen, "Signature").rect]);
}
