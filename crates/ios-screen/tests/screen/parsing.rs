use ios_screen::{Screen, Tree, TreeError, Unreadable};
use serde_json::json;

use crate::build::*;

fn digest_of(source: &str) -> String {
    shown(&Screen::new(Tree::parse(source).unwrap()))
}

fn nested_xml(depth: usize) -> String {
    "<XCUIElementTypeOther>".repeat(depth + 1) + &"</XCUIElementTypeOther>".repeat(depth + 1)
}

fn nested_json(depth: usize) -> String {
    r#"{"type":"Other","rect":{},"children":["#.repeat(depth + 1) + &"]}".repeat(depth + 1)
}

#[test]
fn every_wrapping_of_xml_reads_the_same() {
    let xml = app([page("Home", links(["Tom & Jerry’s"]))]).xml(false);
    let declared =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n{}\r\n", xml.replace("><", ">\r\n  <"));
    let wrapped = [
        format!("\u{feff}{declared}"),
        format!("<AppiumAUT>{xml}</AppiumAUT>"),
        json!({"value": declared, "sessionId": null}).to_string(),
        json!(xml).to_string(),
    ];
    for source in wrapped {
        assert_eq!(digest_of(&source), "Home (com.example)\ne2 button Tom & Jerry’s");
    }
}

#[test]
fn json_reads_in_any_key_order_and_either_spelling_of_flags() {
    let rect = |y| json!({"x": 0, "y": y, "width": 100, "height": 40});
    let root = json!({
        "children": [
            {"type": "Switch", "label": "Wi-Fi", "value": true, "isEnabled": "0", "rect": rect(100), "children": null},
            {"type": "Button", "label": "Covered", "isVisible": false, "rect": rect(200)},
        ],
        "value": null, "isVisible": "1", "label": "Settings", "type": "Application",
        "rect": {"x": 0, "y": 0, "width": 402, "height": 874},
    });
    for source in [root.clone(), json!({"value": root}), json!({"value": {"tree": root}})] {
        assert_eq!(digest_of(&source.to_string()), "Settings\ne1 switch Wi-Fi =on [disabled]");
    }
}

#[test]
fn json_that_is_not_wanted_is_passed_over_unbuilt() {
    let button = |extra: &str| {
        Tree::parse(&format!(
            r#"{{{extra}"type":"Button","rect":{{{extra}"x":1.5,"y":"2","width":3e1,"height":4}}}}"#
        ))
    };
    let too_deep_to_build = format!(r#""extra":{}{},"#, "[".repeat(9_000), "]".repeat(9_000));
    assert_eq!(button(&too_deep_to_build).unwrap(), button("").unwrap());
    assert_eq!(button(""), Tree::parse(r#"<XCUIElementTypeButton x="1.5" y="2" width="30" height="4"/>"#));
}

#[test]
fn the_root_gives_the_app() {
    let tree = Tree::parse(&app([]).set("processId", "42").xml(false)).unwrap();
    assert_eq!((tree.bundle_id(), tree.pid()), (Some("com.example"), Some(42)));
    assert_eq!((tree.node_count(), tree.has_visibility()), (3, false));
    assert!(tree.reaches(3) && !tree.reaches(4));
    assert!(app([]).flagged().tree().has_visibility());
}

#[test]
fn the_deepest_tree_fits_a_small_stack() {
    let read = || {
        for source in [nested_xml(512), nested_json(512)] {
            assert_eq!(Screen::new(Tree::parse(&source).unwrap()).tree().node_count(), 513);
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap();
}

#[test]
fn each_limit_is_refused_by_name() {
    assert_eq!(Tree::parse(&nested_xml(513)), Err(TreeError::TooDeep));
    assert_eq!(Tree::parse(&nested_json(20_000)), Err(TreeError::TooDeep));
    let wide = |count| {
        format!("<XCUIElementTypeOther>{}</XCUIElementTypeOther>", "<XCUIElementTypeOther/>".repeat(count))
    };
    assert_eq!(Tree::parse(&wide(49_999)).unwrap().node_count(), 50_000);
    assert_eq!(Tree::parse(&wide(50_000)), Err(TreeError::TooManyNodes));
    assert_eq!(Tree::parse(&" ".repeat(Tree::MAX_BYTES + 1)), Err(TreeError::TooLarge));
}

#[test]
fn what_is_not_a_whole_tree_is_refused() {
    let error = r#"{"value":{"error":"unknown command","message":"no"}}"#;
    for source in ["", "hello", "[]", "{}", error, r#"{"value":null}"#, "<hierarchy><node/></hierarchy>"] {
        assert_eq!(Tree::parse(source), Err(TreeError::NotATree), "{source}");
    }
    let xml = app([page("Home", numbered(2))]).xml(false);
    for source in [&xml[..xml.len() / 2], &xml.repeat(2), r#"{"type":"#] {
        assert!(matches!(Tree::parse(source), Err(TreeError::Malformed(_))), "{source}");
    }
}

#[test]
fn frames_that_mean_nowhere_are_not_offered() {
    let xml = app([button("Here", [20, 300, 80, 40]), button("Lost", [77, 400, 80, 40])]).xml(false);
    for nowhere in ["inf", "-inf", "NaN", "9223372036854775808", ""] {
        let screen = Screen::new(Tree::parse(&xml.replace("x=\"77\"", &format!("x=\"{nowhere}\""))).unwrap());
        assert_eq!(body(&screen), ["button Here"]);
    }
}

#[test]
fn rewriting_reaches_every_text() {
    let rows = [field("Code", "hunter2"), field("Name", ""), link("hunter2 was here")];
    let mut tree = Tree::parse(&app([page("Home", rows)]).xml(false)).unwrap();
    tree.rewrite_text(|text, _| Some(text.replace("hunter2", "*")));
    assert_eq!(body(&Screen::new(tree)), ["field Code =*", "field Name [empty]", "button * was here"]);
}

#[test]
fn an_unreadable_screen_is_not_an_empty_one() {
    let broken = node("Any", [-1, -1, 0, 0]).with([node("Any", [-1, -1, 0, 0])]);
    let web = app([bar("News"), node("WebView", FULL)]);
    assert_eq!(broken.flagged().unreadable(), Some(Unreadable::Broken));
    assert_eq!(windows([]).lean().unreadable(), Some(Unreadable::NoWindow));
    assert_eq!(app([view([]).id("game")]).lean().unreadable(), Some(Unreadable::NothingExposed));
    assert_eq!(
        app([button("Go", [0, 300, 80, 40]).hidden()]).flagged().unreadable(),
        Some(Unreadable::AllHidden)
    );
    assert_eq!(
        body(&web.lean()),
        ["unreadable: the app exposes no content to accessibility; take a screenshot"]
    );
    let empty = list("Orders", []);
    assert!(empty.unreadable().is_none() && empty.is_blank());
}

#[test]
fn field_values_are_rewritten_under_a_stable_name() {
    let input = || node("TextField", [20, 4, 362, 44]).label("Label");
    let rows =
        [cell([input().id("card").value("41")]), field("City", ""), cell([input().value("x")]), link("Go")];
    let mut tree = Tree::parse(&app([page("Home", rows)]).xml(false)).unwrap();
    let mut met = Vec::new();
    tree.rewrite_field_values(|name, typed| {
        met.push(format!("{name}={typed}"));
        (name == "card").then(|| "**".to_owned())
    });
    assert_eq!(met, ["card=41", "City=", "Label=x"]);
    assert_eq!(body(&Screen::new(tree))[..2], ["field Label #card =**", "field City [empty]"]);
}
