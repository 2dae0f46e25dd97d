use ios_screen::{Point, Reach, Rect, Screen};

use crate::build::*;

fn is_covered(screen: &Screen, name: &str) -> bool {
    matches!(named(screen, name).reach, Reach::Covered { .. })
}

fn table(name: &str, top: i32, count: i32) -> Node {
    let rows = (0..count).map(|at| link(&format!("{name} {at}")).moved(0, top + ROW * at));
    node("Table", [0, top, 402, 874 - top]).with(rows)
}

fn chips(names: [&str; 2], top: i32) -> Node {
    let chips = names.into_iter().zip(0..).map(|(name, at)| button(name, [16 + 110 * at, top + 8, 104, 37]));
    node("ScrollView", [0, top, 402, 54]).with(chips)
}

fn player() -> Node {
    node("Other", [40, 720, 322, 60])
        .with([text("Playing", [64, 740, 150, 20]), button("Pause", [310, 728, 44, 44])])
}

#[test]
fn a_hidden_web_view_hides_what_it_holds() {
    let article = node("WebView", FULL).with([node("Link", [16, 140, 300, 30]).label("Oboe")]).disowned();
    let screen = app([view([article]), page("Library", numbered(9))]).flagged();
    assert_eq!((shows(&screen, "Oboe"), shows(&screen, "Row 0")), (Some(false), Some(true)));
}

#[test]
fn a_page_that_keeps_its_flags_under_another_is_not_offered() {
    for results in [0, 1, 9] {
        let under = view([chips(["Arts", "News"], 170), table("Featured", 230, 20)]);
        let over = node("Other", [0, 160, 402, 714])
            .with([chips(["Top", "Shows"], 164), table("Result", 224, results)]);
        let tree = app([under, over, bar("Discover")]);
        for screen in [tree.lean(), tree.flagged()] {
            assert!(
                !shown(&screen).contains("Featured") && !shown(&screen).contains("more"),
                "{}",
                shown(&screen)
            );
            assert!(is_covered(&screen, "News") && is_covered(&screen, "Featured 5"));
            assert_eq!(shows(&screen, "Featured 5"), None);
            assert_eq!(touch(named(&screen, "Shows")), Point::new(178.0, 190.5));
        }
    }
}

#[test]
fn a_plain_page_covers_one_that_the_device_disowns() {
    let under = view([button("Erase", [20, 600, 362, 48])]).disowned();
    let over = node("Other", [0, 116, 402, 758]).with([text("No results", [20, 300, 362, 20])]);
    let screen = app([under, over]).flagged();
    assert!(is_covered(&screen, "Erase"));
    assert_eq!(body(&screen), ["text No results"]);
}

#[test]
fn a_touch_keeps_out_of_a_covers_container() {
    let screen =
        app([button("Wide", [40, 690, 322, 80]), button("Low", [220, 722, 80, 56]), player()]).flagged();
    assert!(touch(named(&screen, "Wide")).y < 716.0);
    assert!(is_covered(&screen, "Low"));
}

#[test]
fn a_row_is_scrolled_out_from_under_what_floats() {
    let row = |at| cell([caption("Song"), button(&format!("Like {at}"), [240, 10, 40, 32])]);
    let screen = app([page("Songs", (0..20).map(row)), player()]).flagged();
    assert!(matches!(named(&screen, "Like 12").reach, Reach::Scroll { by, .. } if by.y < -62.0));

    let links = (0..20).map(|at| node("Link", [220, 140 + 60 * at, 60, 22]).label(&format!("Topic {at}")));
    let notice = [text("Cookies", [16, 656, 370, 110]), button("Fine", [16, 790, 370, 44])];
    let screen =
        app([node("WebView", FULL).with(links).with([node("Other", [0, 640, 402, 234]).with(notice)])])
            .flagged();
    assert!(matches!(named(&screen, "Topic 10").reach, Reach::Scroll { by, .. } if by.y < -42.0));
}

#[test]
fn a_control_under_another_is_neither_offered_nor_proved_absent() {
    let screen = app([button("Erase", [20, 300, 362, 48]), button("Offer", [10, 290, 382, 68])]).flagged();
    assert_eq!((body(&screen), shows(&screen, "Erase")), (vec!["button Offer".to_owned()], None));
}

#[test]
fn a_clear_button_over_its_own_words_hides_nothing() {
    let card = node("Other", [0, 300, 402, 80])
        .with([text("Ada", [20, 320, 90, 20]), button("arrow", [0, 300, 402, 80])]);
    let menu = [button("Sort", [20, 500, 80, 44]), node("Button", [20, 500, 80, 44])];
    let screen = app([card].into_iter().chain(menu)).flagged();
    assert_eq!([touch(named(&screen, "Ada")).y, touch(named(&screen, "Sort")).y], [330.0, 522.0]);
}

#[test]
fn what_floats_over_a_list_may_come_before_it() {
    let screen =
        app([button("Close", [16, 70, 44, 44]), chips(["All", "New"], 120), table("Row", 0, 20)]).flagged();
    assert_eq!([touch(named(&screen, "Close")).y, touch(named(&screen, "New")).y], [92.0, 146.5]);
}

#[test]
fn a_sheet_over_a_map_leaves_the_rest_of_it() {
    let pins = (0..12).map(|at| button(&format!("Pin {at}"), [100, 100 + 60 * at, 44, 44]));
    let search = node("SearchField", [16, 60, 370, 36]).label("Find");
    let screen = app([node("Map", FULL).with(pins), view([search, table("Place", 400, 9)])]).flagged();
    assert!(named(&screen, "Pin 2").is_visible() && is_covered(&screen, "Pin 8"));
}

#[test]
fn a_hidden_flag_with_nothing_to_explain_it_proves_nothing() {
    let title = || text("Hello", [20, 200, 200, 20]);
    let ghost = || button("Ghost", [20, 300, 362, 48]).hidden();
    let floating = view([node("SearchField", [32, 803, 337, 38]).label("Search")]);
    let whole_list = node("ScrollView", [0, 280, 402, 400]).with([ghost()]).hidden();
    for tree in [app([title(), ghost()]), app([title(), ghost(), floating]), app([title(), whole_list])] {
        let mut screen = tree.flagged();
        assert!(shows(&screen, "Ghost").is_none() && !shown(&screen).contains("Ghost"));
        assert_eq!(shows(&screen, "Other words"), Some(false));
        screen.settle_disputes(|frame| frame.y == 300.0);
        assert_eq!(shows(&screen, "Ghost"), Some(false));
    }
    let cover = node("Other", [0, 290, 402, 80]);
    assert_eq!(shows(&app([title(), ghost(), cover]).flagged(), "Ghost"), Some(false));
}

#[test]
fn buttons_over_a_player_may_have_faded() {
    let close = || button("Close", [16, 62, 44, 44]);
    assert!(app([view([]).id("video"), close()]).lean().in_doubt());
    assert!(!app([view([]), close()]).lean().in_doubt());
}

#[test]
fn a_popover_does_not_prove_the_page_gone() {
    let tip = node("Popover", [100, 380, 202, 120]).with([text("Tip", [120, 400, 100, 20])]);
    let region = view([]).label("dismiss popup").id("PopoverDismissRegion");
    let screen = windows([window([page("Home", numbered(3)).hidden(), view([region, tip])])]).flagged();
    assert_eq!((shows(&screen, "Row 1"), shows(&screen, "Row 7")), (None, Some(false)));
}

#[test]
fn text_that_keeps_its_flag_under_a_sheet_is_left_out() {
    let sheet = node("Sheet", [8, 600, 386, 240])
        .label("Save Password?")
        .with([button("Not Now", [8, 760, 386, 57])]);
    assert_eq!(
        body(&app([page("Home", numbered(3)), sheet]).flagged()),
        ["sheet: Save Password?", "button Not Now"]
    );
}

#[test]
fn a_link_that_wraps_is_touched_where_its_last_line_starts() {
    let wrapped =
        |label, y| node("Link", [16, y, 360, 42]).label(label).with([text(label, [16, y, 360, 42])]);
    let words =
        [text("Read our", [16, 200, 286, 21]), wrapped("terms of use", 200), wrapped("سياسة الخصوصية", 221)];
    let screen = app([node("WebView", FULL).with(words)]).flagged();
    assert!(Rect::new(16.0, 221.0, 20.0, 21.0).contains(touch(named(&screen, "terms of use"))));
    assert!(Rect::new(356.0, 242.0, 20.0, 21.0).contains(touch(named(&screen, "سياسة الخصوصية"))));
}

#[test]
fn a_button_given_twice_has_the_inner_ones_state() {
    for inner in ["Save", ""] {
        let twice = button("Save", [57, 466, 288, 48])
            .with([button(inner, [57, 466, 288, 48]).set("enabled", "false")]);
        let screen = app([alert("Name it", &["Cancel"]).with([twice])]).lean();
        assert_eq!(body(&screen), ["alert: Name it", "button Cancel", "button Save [disabled]"]);
    }
}

#[test]
fn a_button_with_no_size_below_the_fold_is_scrolled_to() {
    let far = node("Cell", [0, 990, 402, 44]).with([button("Privacy", [0; 4])]);
    let screen = app([node("Table", FULL).with([link("Near").moved(0, 116), far])]).lean();
    assert!(matches!(named(&screen, "Privacy").reach, Reach::Scroll { by, .. } if by.y < -160.0));
}

#[test]
fn a_remote_view_is_moved_unless_its_contents_are_in_place() {
    let sheet = |top, list: Node| {
        app([node("Other", [0, top, 402, 874 - top])
            .with([node("Other", [0, 0, 402, 874 - top]).with([list])])])
        .lean()
    };
    let low = node("Other", [0, 0, 402, 200]).with([button("Copy", [0, 100, 402, 44])]);
    assert_eq!(touch(named(&sheet(62, low), "Copy")).y, 184.0);
    let scrolled =
        node("Table", [0, 400, 402, 474]).with([link("Gone").moved(0, 330), link("Copy").moved(0, 500)]);
    assert_eq!(touch(named(&sheet(400, scrolled), "Copy")).y, 526.0);
}

#[test]
fn a_right_to_left_page_is_read_and_touched_from_the_right() {
    let switch = node("Switch", [20, 300, 362, 44]).label("إشعارات").value("0");
    let screen =
        app([button("إلغاء", [20, 200, 100, 44]), button("حفظ", [280, 200, 100, 44]), switch.clone()]).lean();
    assert_eq!(body(&screen)[..2], ["button حفظ", "button إلغاء"]);
    assert!(touch(named(&screen, "إشعارات")).x < 71.0);
    assert!(
        touch(named(&pushed("رجوع", "عام", [switch]), "إشعارات")).x > 331.0,
        "its back button is on the left"
    );
}

#[test]
fn a_list_that_the_device_calls_hidden_still_shows_under_a_clear_layer() {
    let search =
        node("Other", [0, 788, 402, 86]).with([node("SearchField", [32, 803, 337, 38]).label("Find")]);
    let screen = app([view([table("Row", 116, 20).disowned()]).disowned(), view([search])]).flagged();
    assert_eq!(shows(&screen, "Row 3"), Some(true));
}

#[test]
fn a_form_over_a_form_covers_it_whatever_the_flags_say() {
    let form = |name: &'static str, count| {
        (0..count).map(move |at| button(&format!("{name} {at}"), [20, 200 + 80 * at, 362, 48]))
    };
    assert_eq!(
        body(&app([view(form("Old", 6)), view(form("New", 3))]).flagged()),
        ["button New 0", "button New 1", "button New 2"]
    );
}

#[test]
fn a_drawers_backdrop_covers_the_rest_of_the_page() {
    let items = (0..6).map(|at| button(&format!("Folder {at}"), [0, 116 + ROW * at, 300, ROW]));
    let home = view([table("Mail", 116, 20), button("Compose", [330, 780, 56, 56])]);
    let screen = app([home, view([]), node("Table", [0, 0, 300, 874]).with(items)]).flagged();
    assert!(is_covered(&screen, "Compose") && is_covered(&screen, "Mail 2"));
    assert!(screen.visible().all(|element| element.label.starts_with("Folder")));
}

#[test]
fn a_touch_keeps_clear_of_a_plain_view_that_floats_over_a_list() {
    let pill = Rect::new(150.0, 100.0 + f64::from(ROW * 10), 102.0, f64::from(ROW));
    let floating = node("Other", [150, 100 + ROW * 10, 102, ROW]);
    for floating in [floating.clone().label("Map"), floating.id("fab")] {
        let screen = app([table("Item", 100, 30), floating]).lean();
        assert!(!pill.contains(touch(named(&screen, "Item 10"))));
    }
}

#[test]
fn a_row_under_a_tall_docked_panel_is_not_touched_there() {
    let panel = node("Other", [0, 600, 402, 274])
        .with([text("Playing", [16, 620, 200, 24]), button("Pause", [170, 700, 60, 48])]);
    let screen = app([table("Item", 100, 30), panel]).lean();
    let rows = screen.elements().iter().filter(|it| it.label.starts_with("Item"));
    assert!(
        rows.clone().count() == 30
            && rows.into_iter().all(|row| !matches!(row.reach, Reach::Touch(at) if at.y > 600.0))
    );
}
