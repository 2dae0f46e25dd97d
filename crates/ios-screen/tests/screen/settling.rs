use crate::build::*;

#[test]
fn a_sliding_page_is_noticed_and_not_doubted() {
    for dx in [402, 180, 1, -1, -180] {
        let screen = app([page("Home", numbered(5)).moved(dx, 0)]).lean();
        assert!(screen.is_mid_transition() && !screen.in_doubt(), "{dx}");
    }
    assert!(
        windows([window([page("Home", numbered(5)), page("Sheet", numbered(2)).moved(0, 60)])])
            .lean()
            .is_mid_transition()
    );
    assert!(!list("Home", numbered(30)).is_mid_transition());
}

#[test]
fn the_last_points_of_a_slide_count() {
    let home = || page("Home", numbered(5));
    let drawn = || node("Other", [0, 62, 402, 812]).with([button("Express", [20, 300, 200, 44])]);
    let presenting = |sheet: Node, left| windows([window([home(), view([sheet.moved(0, left)])])]).lean();
    let actions = || node("Sheet", [41, 700, 320, 134]).with([button("Call", [57, 710, 288, 48])]);
    for left in [2, 12, 31, 400] {
        assert!(presenting(drawn(), left).is_mid_transition(), "{left}");
        assert!(presenting(drawn().with([bar("Checkout")]), left).is_mid_transition(), "{left}");
    }
    assert!(app([home(), view([drawn().moved(0, 203)])]).lean().is_mid_transition());
    assert!(presenting(actions(), 60).is_mid_transition());
    assert!(app([home(), drawn().moved(12, 0)]).lean().is_mid_transition());
    assert!(!presenting(drawn(), 0).is_mid_transition() && !presenting(actions(), 0).is_mid_transition());
}

#[test]
fn an_open_drawer_and_a_pager_are_at_rest() {
    let drawer = app([button("Profile", [20, 200, 200, 44]), page("Home", numbered(5)).moved(300, 0)]);
    let pager = app([
        node("ScrollView", FULL).with([page("One", numbered(2)), page("Two", numbered(2)).moved(402, 0)])
    ]);
    assert!(!drawer.lean().is_mid_transition() && !pager.lean().is_mid_transition());
}

#[test]
fn only_a_turning_spinner_in_view_is_busy() {
    let spinner =
        |value| cell([node("ActivityIndicator", [191, 16, 20, 20]).label("In progress").value(value)]);
    assert!(list("Home", [spinner("1")]).is_busy() && !list("Home", [spinner("1")]).is_blank());
    assert!(list("Home", [cell([caption("Loading…")])]).is_busy());
    assert!(!list("Home", [spinner("0"), link("Loading Dock")]).is_busy());
    assert!(!list("Home", numbered(20).into_iter().chain([spinner("1")])).is_busy());
}

#[test]
fn what_ticks_by_itself_is_not_movement() {
    let player = |time: &str, percent: &str| {
        let status = node("StatusBar", [0, 0, 402, 54]).with([text(percent, [300, 20, 44, 21])]);
        let progress = node("ProgressIndicator", [20, 340, 362, 4]).value(percent);
        app([status, text(time, [20, 300, 10 * time.len() as i32, 20]), progress]).lean()
    };
    let (before, after) = (player("9:59", "10%"), player("10:00", "11%"));
    assert_eq!(before.layout_hash(), after.layout_hash());
    assert_ne!(before.content_hash(), after.content_hash());
}

#[test]
fn layout_follows_frames_and_hidden_content_and_content_follows_neither() {
    let base = list("Home", numbered(3));
    let nudged = app([scrolled_page("Home", numbered(3), -2)]).lean();
    assert!(base.layout_hash() != nudged.layout_hash() && base.content_hash() == nudged.content_hash());
    let (long, longer) = (list("Home", numbered(20)), list("Home", numbered(21)));
    assert!(long.layout_hash() != longer.layout_hash() && long.content_hash() == longer.content_hash());
    assert_ne!(
        list("Home", [field("At", "9:30")]).layout_hash(),
        list("Home", [field("At", "9:31")]).layout_hash()
    );
    let stacked = app([page("Home", numbered(3)).hidden(), page("Sheet", numbered(1))]);
    assert_eq!(stacked.lean().layout_hash(), stacked.flagged().layout_hash());
}

#[test]
fn a_page_is_known_by_its_title_or_else_by_what_it_holds() {
    assert!(list("Home", numbered(3)).same_page(&list("Home", [])));
    assert!(!list("Home", numbered(3)).same_page(&list("Other", numbered(3))));
    let untitled =
        |labels: [&str; 3]| app(labels.iter().zip(3..).map(|(l, i)| button(l, [0, 100 * i, 90, 44]))).lean();
    assert!(untitled(["a", "b", "c"]).same_page(&untitled(["a", "b", "d"])));
    assert!(!untitled(["a", "b", "c"]).same_page(&untitled(["a", "x", "y"])));
}

#[test]
fn a_title_comes_from_the_bar_or_a_drawn_header_and_never_from_a_class_name() {
    let class = node("NavigationBar", [0, 62, 402, 54]).id("_TtGC7SwiftUI19UIHosting");
    assert_eq!(app([class.clone()]).lean().title(), None);
    assert_eq!(app([class, text("Wallet", [20, 180, 200, 30])]).lean().title(), Some("Wallet"));
}

#[test]
fn a_page_with_only_its_drawn_header_is_blank() {
    let header = node("Other", [0, 62, 402, 54]).with([text("Trails", [84, 62, 234, 54])]);
    let screen = app([header, node("ScrollView", [0, 116, 402, 758])]).lean();
    assert!(screen.is_blank() && screen.unreadable().is_none());
}
