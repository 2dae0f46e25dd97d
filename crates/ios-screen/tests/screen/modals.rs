use ios_screen::{DialogKind, Point, Reach, Rect};

use crate::build::*;

fn home() -> Node {
    page("Home", links(["Filters", "Archive"])).hidden()
}

#[test]
fn an_alert_hides_its_page() {
    let ghost = node("Alert", [0, 0, 0, 0]).hidden();
    let tree = app([ghost, home(), alert("Erase all?", &["Cancel", "Erase"])]);
    for screen in [tree.lean(), tree.flagged()] {
        assert_eq!(body(&screen), ["alert: Erase all?", "button Cancel", "button Erase"]);
        let dialog = screen.dialog().unwrap();
        assert_eq!((dialog.kind, screen.elements()[dialog.buttons[1]].name()), (DialogKind::Alert, "Erase"));
        assert!(!screen.in_doubt() && screen.elements().iter().all(|element| element.name() != "Archive"));
    }
}

#[test]
fn of_two_alerts_the_device_says_which_is_in_front() {
    let tree = app([alert("First", &["OK"]), alert("Second", &["OK"]).hidden()]);
    assert!(tree.lean().in_doubt());
    assert_eq!(tree.flagged().dialog().unwrap().text, "First");
}

#[test]
fn an_action_sheet_is_a_dialog() {
    let sheet = node("Sheet", [8, 700, 386, 140]).label("Draft").with([button("Delete", [8, 760, 386, 57])]);
    assert_eq!(body(&app([home(), sheet]).lean()), ["sheet: Draft", "button Delete"]);
}

#[test]
fn a_page_over_a_page_hides_it() {
    let filters = || page("Filters", [switch("Unread Only", "0")]);
    let (presented, stacked) = (windows([window([home(), filters()])]), app([home(), filters()]));
    for screen in [presented.lean(), presented.flagged(), stacked.lean(), stacked.flagged()] {
        assert_eq!(shown(&screen), "Filters (com.example)\ne2 switch Unread Only =off");
    }
    // Only in a window is the later page sure to be the one in front.
    assert!(!presented.lean().in_doubt() && stacked.lean().in_doubt());
    assert_eq!(app([filters(), home()]).flagged().title(), Some("Filters"));
}

#[test]
fn a_popover_is_dismissed_by_a_touch_outside_it() {
    let popover = node("Popover", [100, 380, 202, 120]).with([text("Tip", [120, 400, 100, 20])]);
    let region = view([]).label("dismiss popup").id("PopoverDismissRegion");
    let screen = windows([window([home(), view([region, popover])])]).lean();
    assert_eq!(
        body(&screen),
        ["popover: [in front]; a tap outside closes it", "item dismiss popup", "text Tip"]
    );
    assert!(!screen.in_doubt());
    assert!(!Rect::new(100.0, 380.0, 202.0, 120.0).contains(touch(named(&screen, "dismiss popup"))));
}

#[test]
fn the_apps_own_dialog_is_one_too() {
    let card = || {
        let inside = [text("Use your location?", [60, 360, 280, 20]), button("Agree", [60, 440, 280, 44])];
        node("Other", [41, 340, 320, 170]).with(inside)
    };
    for tree in [app([home(), view([view([]), card()])]), app([home(), view([]), card()])] {
        assert!(tree.lean().in_doubt());
        for screen in [tree.lean(), tree.flagged()] {
            assert_eq!(body(&screen), ["dialog: [in front]", "text Use your location?", "button Agree"]);
            assert_eq!(screen.dialog().map(|dialog| dialog.kind), Some(DialogKind::Custom));
        }
    }
    assert_eq!(app([view([]), card()]).lean().dialog(), None, "with nothing under it, a card is the page");
}

#[test]
fn a_prompt_missing_from_the_tree_covers_all_of_it() {
    let screen =
        list("Home", numbered(30)).with_system_alert("Allow?\nTo find you", &["No".into(), "Yes".into()]);
    assert_eq!(body(&screen), ["alert: Allow? — To find you", "button No", "button Yes"]);
    assert!(screen.elements().iter().all(|element| element.reach == Reach::ByName));
    assert!(screen.element_at(Point::new(200.0, 140.0)).is_none() && screen.scroll_area(None).is_none());
}

#[test]
fn portrait_frames_over_a_landscape_app_are_not_touched() {
    let landscape = |alert| node("Application", [0, 0, 874, 402]).with([alert]).lean();
    let sideways = landscape(alert("Allow?", &["No", "Yes"]));
    assert_eq!(body(&sideways), ["alert: Allow?", "button No", "button Yes"]);
    assert_eq!(named(&sideways, "Yes").reach, Reach::ByName);
    let past_the_edge = alert("Allow?", &["Yes"]).with([button("No", [57, 501, 288, 48]).hidden()]);
    assert!(
        shown(&node("Application", [0, 0, 874, 402]).with([past_the_edge]).flagged()).contains("button No")
    );
    assert_eq!(touch(named(&landscape(alert("Allow?", &["No"]).moved(236, -234)), "No")).x, 437.0);
    let frameless = node("Alert", [0; 4]).with([button("No", [600, 100, 80, 40])]);
    assert_eq!(touch(named(&landscape(frameless), "No")).x, 640.0);
}

#[test]
fn an_alert_is_found_wherever_it_is_among_the_keyboards_windows() {
    let keys = || keyboard(button("return", [301, 743, 99, 54]));
    let prompt = || alert("Save Password?", &["Save", "Later", "Never", "Not Now", "Help"]);
    let holder = window([node("Other", [0, 583, 402, 291]).id("inputView"), prompt()]);
    for others in [[holder, keys()], [keys(), window([prompt()])], [window([prompt()]), keys()]] {
        let screen = windows([window([home()])].into_iter().chain(others)).lean();
        assert_eq!(screen.dialog().map(|dialog| dialog.buttons.len()), Some(5));
        assert_eq!(touch(named(&screen, "Help")).y, 658.0);
    }
}

#[test]
fn a_sheet_of_many_texts_lists_them_all() {
    let texts =
        ["a", "b", "c", "d"].into_iter().zip(0..).map(|(label, i)| text(label, [20, 620 + 30 * i, 90, 20]));
    let screen = app([home(), node("Sheet", [8, 600, 386, 240]).with(texts)]).lean();
    assert_eq!(body(&screen), ["sheet: [in front]", "text a", "text b", "text c", "text d"]);
}
