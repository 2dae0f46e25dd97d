use ios_screen::{Reach, Rect, Refs, Role, Screen, Target, locate};

use crate::build::*;

/// A widget and what it holds, as Flutter reports them.
fn group(widget: Node, held: impl IntoIterator<Item = Node>) -> Node {
    view([widget]).with(held)
}

fn blank(held: impl IntoIterator<Item = Node>) -> Node {
    group(view([]), held)
}

fn scaffold(held: impl IntoIterator<Item = Node>) -> Node {
    let title = node("Other", [72, 76, 160, 28]).label("Week 12").set("traits", "Header");
    let bar = group(node("Other", [0, 0, 402, 118]), [title]);
    app([blank([blank([blank([blank([bar]).with(held)])])])])
}

fn rows(held: impl IntoIterator<Item = Node>) -> Node {
    group(node("ScrollView", [0, 118, 402, 756]).disowned(), held).disowned()
}

fn found(screen: &Screen, text: &str) -> Rect {
    locate(screen, &Refs::default(), &Target::text(text), |_| false).unwrap().element.rect
}

#[test]
fn grouping_views_raise_no_doubt_and_the_header_is_the_title() {
    let list = rows([button("Milk", [0, 118, 402, 56])]);
    let screen = scaffold([list, blank([button("Add", [330, 790, 56, 56])])]).lean();
    assert_eq!(shown(&screen), "Week 12 (com.example)\ne2 button Milk\ne3 button Add");
    assert!(!screen.in_doubt() && screen.veil().is_none() && !screen.is_mid_transition());
}

#[test]
fn a_tab_is_named_by_its_first_words_in_any_language() {
    let labels = ["Start\nTab 1 of 3", "8\nPost\nOnglet 2 sur 3", "我的\n第 3 个标签，共 3 个"];
    let tabs =
        labels.into_iter().zip(0..).map(|(label, at)| node("Image", [134 * at, 790, 134, 60]).label(label));
    let screen = scaffold([button("Pay\nStep 2 of 3", [0, 200, 402, 50]), blank(tabs)]).lean();
    assert_eq!(body(&screen), ["button Pay Step 2 of 3", "tab Start", "tab Post | 8", "tab 我的"]);
    assert_eq!([found(&screen, "Post").x, found(&screen, "8 Post Onglet 2 sur 3").x], [134.0; 2]);
}

#[test]
fn any_line_names_a_row_and_the_first_wins() {
    let row = |label, y| text(label, [0, y, 402, 60]);
    let screen = scaffold([rows([row("Rome\nParis\n12 May", 118), row("Paris\nOslo\nOslo", 178)])]).lean();
    assert_eq!([found(&screen, "Paris").y, found(&screen, "12 May").y], [178.0, 118.0]);
    assert_eq!(body(&screen)[1], "text Paris Oslo");
}

#[test]
fn what_a_widget_holds_is_folded_into_it() {
    let chip = group(button("Status All", [20, 130, 120, 44]), [text("Status", [30, 140, 50, 20])]);
    let radios = [node("Button", [16, 200, 48, 48]), node("Button", [201, 200, 48, 48])];
    let choice = group(node("Other", [16, 200, 370, 48]).label("Post\nPhone"), radios);
    assert_eq!(body(&scaffold([chip, choice]).lean()), ["button Status All", "button Post", "button Phone"]);
}

#[test]
fn rows_with_no_size_lie_past_the_ends_of_their_list() {
    let far = |label| button(label, [0; 4]).hidden();
    let screen = scaffold([rows([far("First"), button("Here", [0, 118, 402, 756]), far("Last")])]).lean();
    assert_eq!(body(&screen), ["button Here", "more above, more below"]);
    let way = |name| match named(&screen, name).reach {
        Reach::Scroll { by, .. } => by.y.signum(),
        ref other => panic!("{other:?}"),
    };
    assert_eq!([way("First"), way("Last")], [1.0, -1.0]);

    let chips = [button("New", [0, 118, 200, 44]), button("Old", [200, 118, 202, 44]), far("Lost")];
    let strip = scaffold([group(node("ScrollView", [0, 118, 402, 44]), chips)]).lean();
    assert_eq!(body(&strip).last().unwrap(), "more right");
}

#[test]
fn nameless_tiles_are_offered() {
    let tiles = [[16, 130, 177, 150], [209, 130, 177, 150], [0; 4]].map(|frame| node("Other", frame));
    assert_eq!(body(&scaffold([rows(tiles)]).lean()), ["cell [top left]", "cell [top right]", "more below"]);
}

#[test]
fn a_barrier_makes_a_dialog_and_is_touched_well_clear_of_it() {
    let card = || blank([text("Erase it?", [56, 395, 290, 32]), button("Erase", [271, 527, 75, 48])]);
    let barrier = |label| view([]).label(label);
    let scrim = blank([text("Gitter", [0, 0, 402, 340]), card()]);
    for overlay in [group(barrier("Dismiss"), [card()]), group(barrier("Schließen"), [card()]), scrim] {
        let screen = app([blank([overlay])]).lean();
        let dialog = screen.dialog().unwrap();
        assert_eq!((dialog.text.as_str(), dialog.buttons.len(), screen.in_doubt()), ("Erase it?", 1, false));
        assert!(touch(screen.visible().find(|element| element.role == Role::Other).unwrap()).y < 340.0);
    }
    let page = scaffold([group(barrier("Welcome"), [button("Start", [20, 400, 362, 48])])]).lean();
    assert!(page.dialog().is_none() && shows(&page, "Welcome") == Some(true));
}

#[test]
fn a_hidden_flag_is_believed_only_under_something() {
    let list =
        || rows([button("Milk", [0, 118, 402, 56]).hidden(), button("Tea", [0, 700, 402, 56]).hidden()]);
    let menu = || node("Image", [20, 690, 362, 80]).label("New List");
    assert_eq!(body(&scaffold([list(), menu()]).flagged()), ["button Milk", "image New List"]);
    let veiled = scaffold([view([]), list(), menu()]);
    assert!(veiled.lean().in_doubt());
    assert_eq!(body(&veiled.flagged()), ["image New List"]);
}

#[test]
fn content_reported_at_a_third_of_its_size_is_put_back() {
    let title = node("TextField", [5, 80, 124, 20]).label("Title");
    let screen = scaffold([rows([group(node("Other", [5, 8, 124, 132]), [title]).hidden()])]).flagged();
    assert_eq!(named(&screen, "Title").rect, Rect::new(15.0, 358.0, 372.0, 60.0));
    assert_eq!(shows(&screen, "Title"), Some(true));
}

#[test]
fn an_empty_list_of_uikits_does_not_take_in_the_views_around_it() {
    for kind in ["ScrollView", "Table", "WebView"] {
        let screen = app([node(kind, [0, 116, 402, 600]), button("Add", [20, 780, 362, 48])]).lean();
        assert_eq!(body(&screen), ["button Add"]);
    }
}
