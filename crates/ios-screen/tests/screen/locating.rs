use ios_screen::{Element, Miss, Refs, Role, Screen, Target, Tier, locate, matching};

use crate::build::*;

fn seek(
    screen: &Screen,
    text: &str,
    role: Option<Role>,
    prefer: fn(&Element) -> bool,
) -> Result<(Element, Tier), Miss> {
    let target = Target::Text { text: text.into(), role };
    locate(screen, &Refs::default(), &target, prefer)
        .map(|found| (found.element.clone(), found.tier.unwrap()))
}

fn tier(label: &str, text: &str) -> Option<Tier> {
    seek(&list("Home", links([label])), text, None, |_| false).ok().map(|(_, tier)| tier)
}

#[test]
fn labels_match_across_case_quotes_and_spacing() {
    let pairs = [
        ("Don’t Allow", "don't  ALLOW"),
        ("“Maps”", "\"maps\""),
        ("Wi\u{2011}Fi", "wi-fi"),
        ("\u{202d}400\u{a0}186\u{202c}", "400 186"),
        ("Cafe\u{301}…", "café..."),
    ];
    for (label, text) in pairs {
        assert_eq!(tier(label, text), Some(Tier::TextExact), "{label}");
    }
}

#[test]
fn ids_match_literally_and_reach_containers() {
    let screen = app([page("Home", [cell([button("Go", [0, 0, 90, 44]).id("goButton")])]).id("home")]).lean();
    for id in ["goButton", "#goButton", "home"] {
        assert_eq!(
            seek(&screen, id, None, |_| false).unwrap().1,
            if id == "home" { Tier::TextExact } else { Tier::IdExact }
        );
    }
    assert!(seek(&screen, "gobutton", None, |_| false).is_err());
    let feed = app([node("ScrollView", FULL).id("feed").with([caption("Post").moved(0, 300)])]).lean();
    let (container, _) = seek(&feed, "feed", None, |_| false).unwrap();
    assert!(feed.scroll_area(Some(&container)).is_some() && matching(&feed, "feed").len() == 1);
    assert_eq!(body(&feed), ["text Post"]);
}

#[test]
fn loose_tiers_forgive_little() {
    assert_eq!(tier("Larger Text, Off", "larger text"), Some(Tier::TextPartial));
    assert_eq!(tier("Display & Text Size", "Text Size"), Some(Tier::TextPartial));
    for (label, text) in [("Accessibility", "Accessiblity"), ("Wi-Fi", "wifi"), ("Settings", "Setting")] {
        assert_eq!(tier(label, text), Some(Tier::TextFuzzy), "{text}");
    }
}

#[test]
fn loose_tiers_never_cross_a_number_or_an_opposite() {
    let pairs = [
        ("Invoice 101", "Invoice 107"),
        ("Invoice 101", "Invoice 10"),
        ("Invoice 101", "Invoice"),
        ("Pay $1.50", "Pay $150"),
        ("Pay $1.50", "Pay $1"),
        ("-5", "5"),
        ("Unfollow", "Follow"),
        ("Follow", "Unfollow"),
        ("Don’t Allow", "Allow"),
        ("Allow", "Don't Allow"),
        ("Nicht erlauben", "erlauben"),
        ("不允许", "允许"),
        ("Cancel Order", "Order"),
        ("Sign Out", "Sign"),
        ("Sign Up", "Sign In"),
        ("Decrease", "Increase"),
        ("Export", "Import"),
        ("Archived", "Archive"),
        ("Follower", "Followed"),
        ("To go on, read the terms and tap Save", "Save"),
        ("Anything", ""),
    ];
    for (label, text) in pairs {
        assert_eq!(tier(label, text), None, "{text} found {label}");
    }
}

#[test]
fn refusals_come_with_candidates() {
    let screen = list("Home", links(["Invoice 101", "Text Size", "Bold Text", "Same", "Same"]));
    let names = |text| match seek(&screen, text, None, |_| false).unwrap_err() {
        Miss::NotFound { candidates } => {
            format!("near {:?}", candidates.iter().map(Element::name).collect::<Vec<_>>())
        }
        Miss::Ambiguous { candidates } => format!("{} alike", candidates.len()),
        Miss::Stale { .. } => unreachable!(),
    };
    assert_eq!(
        ["Invoice 107", "Text", "Same", "zzz"].map(names),
        [r#"near ["Invoice 101"]"#, "2 alike", "2 alike", "near []"]
    );
}

#[test]
fn ties_go_to_the_preferred_then_a_control_then_what_is_in_view() {
    let screen = list("Search", [field("Search", ""), link("Search")]);
    let role = |role, prefer| seek(&screen, "Search", role, prefer).map(|(element, _)| element.role);
    assert_eq!(role(None, |element| element.role.takes_text()), Ok(Role::Field));
    assert_eq!(role(Some(Role::Button), |_| false), Ok(Role::Button));
    assert_eq!(seek(&list("Save", links(["Save"])), "Save", None, |_| false).unwrap().0.role, Role::Button);
    let long = list("Home", [link("More")].into_iter().chain(numbered(20)).chain([link("More")]));
    assert!(seek(&long, "More", None, |_| false).unwrap().0.is_visible());
}

#[test]
fn a_field_is_found_by_its_caption_and_a_control_by_its_segment() {
    let segments = node("SegmentedControl", [20, 500, 360, 32]).with([button("Week", [200, 500, 180, 32])]);
    let screen =
        app([text("Email", [20, 300, 90, 16]), node("TextField", [20, 322, 362, 44]), segments]).lean();
    let role = |text, prefer| seek(&screen, text, None, prefer).unwrap().0.role;
    assert_eq!(role("Email", |element| element.role.takes_text()), Role::Field);
    assert_eq!(role("Week", |_| false), Role::Button);
    assert_eq!(role("Week", |element| element.role == Role::Segments), Role::Segments);
}

#[test]
fn matching_sees_only_what_is_in_view_and_whole_numbers() {
    let screen = list("Home", [field("City", "Zürich")].into_iter().chain(numbered(30)));
    let count = |text| matching(&screen, text).len();
    assert_eq!(["row 1", "Row 25", "ZÜRICH", "Rwo 1", "Home", ""].map(count), [1, 0, 1, 0, 1, 0]);
}

#[test]
fn matching_cuts_no_word_of_a_spaced_script() {
    let found = |label, text| !matching(&list("Home", links([label])), text).is_empty();
    for (label, text) in
        [("Disconnected", "Connected"), ("Joanna", "Anna"), ("Annabel", "Anna"), ("Неверно", "верно")]
    {
        assert!(!found(label, text), "{text} in {label}");
    }
    for (label, text) in
        [("Joanna and Anna’s", "anna"), ("8km", "km"), ("打开Wi-Fi设置", "wi-fi"), ("已连接", "连接")]
    {
        assert!(found(label, text), "{text} not in {label}");
    }
}

#[test]
fn back_means_the_back_button_unless_something_says_back() {
    let screen = pushed("Home", "Touch", links(["Back Tap"]));
    assert_eq!(body(&screen), ["button Home [back]", "button Back Tap"]);
    assert_eq!(seek(&screen, "Back", None, |_| false).unwrap().0.label, "Home");
    assert_eq!(
        seek(&pushed("Home", "Body", links(["Back"])), "back", None, |_| false).unwrap().0.label,
        "Back"
    );
    assert_eq!(body(&pushed("Back", "Touch", numbered(1)))[0], "button Back");
}

#[test]
fn a_row_above_a_nameless_field_is_its_caption_and_a_title_is_not() {
    let nameless = || cell([node("TextField", [20, 0, 362, 44])]);
    let role = |screen, text| seek(&screen, text, None, |element| element.role.takes_text()).unwrap().0.role;
    assert_eq!(role(list("Home", [cell([caption("Surname")]), nameless()]), "Surname"), Role::Field);
    assert_eq!(role(list("Home", [nameless()]), "Home"), Role::Text);
}
