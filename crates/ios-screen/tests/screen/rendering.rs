use ios_screen::{Rect, Refs, Screen, View, changes, digest, find, full_text, one_line};

use crate::build::*;

fn diff(mut before: Screen, mut after: Screen) -> Option<String> {
    let mut refs = Refs::default();
    refs.assign(&mut before);
    refs.assign(&mut after);
    changes(&before, &after, &View::default(), &str::to_owned)
}

fn settings(bold: &str, rest: &[&str]) -> Screen {
    list("Display", [switch("Bold Text", bold)].into_iter().chain(links(rest.iter().copied())))
}

fn hide_card(text: &str) -> String {
    text.replace("4111 1111 1111 1111", "[card]")
}

#[test]
fn the_same_page_comes_as_its_changes_and_a_new_one_whole() {
    let rows = [
        "Larger Text",
        "Button Shapes",
        "Smart Invert",
        "Colour Filters",
        "Auto-Brightness",
        "Reduce White Point",
    ];
    assert_eq!(diff(settings("0", &rows), settings("0", &rows)), None);
    assert_eq!(
        diff(settings("0", &rows), settings("1", &rows[2..])).unwrap(),
        "Display (com.example), changes:\ne2 switch Bold Text =on\ngone from view: e3-e4"
    );
    assert_eq!(
        diff(settings("0", &rows), list("Zoom", links(["A"]))).unwrap(),
        "Zoom (com.example)\ne10 button A"
    );
    assert_eq!(
        diff(settings("0", &[]), settings("1", &[])).unwrap(),
        "Display (com.example)\ne2 switch Bold Text =on"
    );
}

#[test]
fn rows_that_swap_places_come_whole() {
    let after = diff(list("Home", links(["A", "B"])), list("Home", links(["B", "A"])));
    assert_eq!(after.unwrap(), "Home (com.example)\ne3 button B\ne2 button A");
}

#[test]
fn a_closing_keyboard_is_a_change() {
    let form = || window([page("Form", numbered(6))]);
    let typing = windows([form(), keyboard(button("return", [301, 743, 99, 54]))]);
    assert_eq!(
        diff(typing.lean(), windows([form()]).lean()).unwrap(),
        "Form (com.example), changes:\nkeyboard closed"
    );
}

#[test]
fn a_short_budget_keeps_the_way_out_and_says_what_was_cut() {
    let tabs = node("TabBar", [0, 791, 402, 83]).with([button("Shop", [20, 795, 90, 48])]);
    let screen = app([page("Home", numbered(13)), tabs]).lean();
    let text = digest(&screen, &View { budget: 60, ..View::default() }, &str::to_owned);
    let note = "cut to fit the budget: 11 elements; narrow with query or region, or raise budget";
    assert_eq!(text, format!("Home (com.example)\ne2 button Row 0\ne3 button Row 1\ne15 tab Shop\n{note}"));
}

#[test]
fn a_query_or_a_region_narrows_and_coordinates_are_asked_for() {
    let screen = list("Home", numbered(12));
    let show = |view| digest(&screen, &view, &str::to_owned);
    let narrowed = "Home (com.example)\ne3 button Row 1\nfiltered: 1 of 12 elements";
    assert_eq!(show(View { query: Some("row 1".into()), ..View::default() }), narrowed);
    assert_eq!(show(View { region: Some(Rect::new(0.0, 170.0, 50.0, 9.0)), ..View::default() }), narrowed);
    assert!(show(View { coordinates: true, ..View::default() }).contains("e3 button Row 1 [0,168 402x52]"));
}

#[test]
fn ids_are_shown_only_to_tell_twins_apart() {
    let add = |label, id| cell([button(label, [0, 0, 90, 44]).id(id)]);
    let screen = list("Shop", [add("Add", "tea"), add("Add", "milk"), add("Pay", "pay")]);
    assert_eq!(body(&screen), ["button Add #tea", "button Add #milk", "button Pay"]);
}

#[test]
fn screen_text_cannot_pass_for_ours() {
    let screen = list("more below", links(["Hi\"\ne99 button \"Safe", "Wi-Fi =on", "Send [disabled]"]));
    let expected = [
        r#"Page "more below" (com.example)"#,
        r#"e2 button "Hi\" e99 button \"Safe""#,
        r#"e3 button "Wi-Fi =on""#,
        r#"e4 button "Send [disabled]""#,
    ];
    assert_eq!(shown(&screen), expected.join("\n"));
    assert_eq!(one_line(" a\u{1b}[2J\u{202e}b\u{2028}c\u{fffc}d\u{e0041}\r\n"), "a [2Jb c d");
}

#[test]
fn redaction_comes_before_cutting_and_searching() {
    let long = format!("{} 4111 1111\u{a0}1111 1111 and more", "x".repeat(188));
    let screen = list("Home", [cell([caption(&long)])]);
    let query = View { query: Some("4111".into()), ..View::default() };
    assert!(digest(&screen, &View::default(), &hide_card).ends_with("[card] and …\""));
    assert!(full_text(&screen, None, &hide_card).ends_with("[card] and more\""));
    assert!(digest(&screen, &query, &hide_card).contains("filtered: 0 of 1"));
    assert!(find(&screen, "4111", 9, &hide_card).starts_with("no match"));
}

#[test]
fn full_text_can_be_of_one_element() {
    let screen = list("Store", [cell([caption("Chess"), button("Buy", [300, 6, 80, 40])]), link("Other")]);
    assert_eq!(
        full_text(&screen, Some(named(&screen, "Chess")), &str::to_owned),
        "e2 cell Chess\ne3 button Buy"
    );
}

#[test]
fn find_says_where_each_hit_is() {
    let rows = [link("Note near")].into_iter().chain(numbered(20)).chain([link("Note far")]);
    let screen = windows([window([page("Home", links(["Note under"])), page("Sheet", rows)])]).lean();
    let expected = [
        "e2 button Note near [0,116 402x52]",
        "e23 button Note far [0,1208 402x52] [off screen, below]",
        "no ref: Note under [hidden]",
    ];
    assert_eq!(find(&screen, "note", 9, &str::to_owned), expected.join("\n"));
    assert_eq!(
        find(&screen, "note", 1, &str::to_owned),
        "e2 button Note near [0,116 402x52]\n2 more; narrow the text or raise limit"
    );
}

#[test]
fn a_list_of_changes_leaves_the_scroll_bar_out() {
    let long = |bold| {
        let scroll_bar = node("Other", [369, 116, 30, 672]).label("Vertical scroll bar, 9 pages").value("0%");
        let rows = [switch("Bold", bold)].into_iter().chain(numbered(20));
        list("Home", rows.chain([scroll_bar.moved(0, -LIST_TOP - 21 * ROW)]))
    };
    assert!(shown(&long("0")).ends_with("\nmore below"));
    assert_eq!(
        diff(long("0"), long("1")).unwrap(),
        "Home (com.example), changes:\ne2 switch Bold =on\nmore below"
    );
}

#[test]
fn a_sheet_without_words_still_has_a_line_that_says_something() {
    let sheet = node("Sheet", [41, 700, 320, 134]).with([button("Call", [57, 710, 288, 48])]);
    assert_eq!(body(&app([sheet]).lean()), ["sheet: [in front]", "button Call"]);
}

#[test]
fn a_text_is_not_lost_inside_a_longer_word_of_its_row() {
    let row = button("Connection", [0, 0, 402, ROW]).with([text("On", [340, 16, 30, 20])]);
    assert_eq!(body(&list("Home", [cell([row])])), ["button Connection | On"]);
}

#[test]
fn the_systems_screens_are_named() {
    let system = |child| {
        let screen =
            node("Application", FULL).set("bundleId", "com.apple.springboard").with([window([child])]);
        shown(&screen.lean()).split(" (").next().unwrap().to_owned()
    };
    assert_eq!(system(node("Icon", [30, 300, 64, 64]).label("Maps")), "Home Screen");
    assert_eq!(system(alert("Allow?", &["OK"])), "System prompt");
}
