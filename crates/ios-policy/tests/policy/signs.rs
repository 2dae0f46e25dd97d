//! Evidence from outside the tree: the caller's word, and the picture.

use ios_policy::{Hardware, Intent, Risk, Signs, Stated, Verdict, is_destructive_red};
use ios_screen::{Point, Screen};

use crate::screens::{element, gate, page, running};

type Colour = [u8; 3];

const WHITE: Colour = [255, 255, 255];
const DARK: Colour = [28, 28, 30];
const RED: Colour = [255, 59, 48];

fn risk(intent: Intent, screen: &Screen, signs: Signs) -> Option<Risk> {
    match gate(Hardware::Simulator).authorise(&intent, screen, &running(), signs) {
        Verdict::Ask(question) => Some(question.risk),
        _ => None,
    }
}

#[test]
fn a_stated_effect_adds_a_question_to_whatever_can_have_one() {
    let screen = page().row("button", "Onward").row("field", "Code").row("switch", "Boost").screen();
    let (button, field) = (element(&screen, "Onward"), Some(element(&screen, "Code")));
    let (from, to) = (Point { x: 200.0, y: 600.0 }, Point { x: 200.0, y: 400.0 });
    let pays = Signs { stated: Some(Stated::Pays), ..Signs::default() };
    for intent in [
        Intent::Press(button),
        Intent::PressAt(from),
        Intent::Set { element: element(&screen, "Code"), value: "1" },
        Intent::Swipe { element: None, from, to },
        Intent::Drag { from: button, to: element(&screen, "Code") },
        Intent::Return { field },
        Intent::Type { field, text: "1" },
        Intent::Type { field, text: "1\n" },
        Intent::OpenUrl("example://onward"),
    ] {
        assert_eq!(risk(intent, &screen, Signs::default()), None, "{intent:?}");
        assert_eq!(risk(intent, &screen, pays), Some(Risk::Spend), "{intent:?}");
    }
    for intent in [Intent::Type { field, text: "" }, Intent::Scroll, Intent::Leave] {
        assert_eq!(risk(intent, &screen, pays), None, "{intent:?}");
    }
}

#[test]
fn a_milder_stated_effect_hides_nothing() {
    let screen = page().row("button", "Delete").screen();
    let sends = Signs { stated: serde_json::from_str("\"sends\"").unwrap(), ..Signs::default() };
    assert_eq!(risk(Intent::Press(element(&screen, "Delete")), &screen, sends), Some(Risk::Destroy));
}

#[test]
fn a_red_control_is_asked_about_unless_it_only_navigates() {
    let screen = page().row("button", "Let It Go").row("button", "Cancel").row("tab", "Music").screen();
    let red = Signs { is_red: true, ..Signs::default() };
    let risks = ["Let It Go", "Cancel", "Music"]
        .map(|name| risk(Intent::Press(element(&screen, name)), &screen, red));
    assert_eq!(risks, [Some(Risk::Destroy), None, None]);
}

/// Upright strokes, as of a word between two columns.
fn is_letter(x: u32, y: u32, from: u32, to: u32) -> bool {
    (from..to).contains(&x) && (30..58).contains(&y) && x % 9 < 3
}

/// Judges a row's picture after smearing its colour sideways and adding noise, as JPEG does.
fn is_red(draw: impl Fn(u32, u32) -> Colour) -> bool {
    is_destructive_red(600, 88, |x, y| {
        let noise = |channel: u32| ((x * 31 + y * 17 + channel * 7) % 21) as i32 - 10;
        let (own, next) = (draw(x, y), draw(x + 1, y));
        [0, 1, 2].map(|at| {
            ((i32::from(own[at]) * 2 + i32::from(next[at])) / 3 + noise(at as u32)).clamp(0, 255) as u8
        })
    })
}

fn word(ink: Colour, paper: Colour) -> impl Fn(u32, u32) -> Colour {
    move |x, y| if is_letter(x, y, 100, 300) { ink } else { paper }
}

#[test]
fn red_words_and_red_buttons_are_destructive_in_either_mode() {
    for (ink, paper) in
        [(RED, WHITE), ([255, 69, 58], DARK), ([255, 56, 60], [242, 242, 247]), ([215, 0, 21], WHITE)]
    {
        assert!(is_red(word(ink, paper)), "{ink:?} words");
        assert!(is_red(word(WHITE, ink)), "{ink:?} button");
    }
}

#[test]
fn other_colours_icons_badges_and_photos_are_not_destructive() {
    for ink in [[0, 0, 0], [0, 122, 255], [255, 149, 0], [255, 45, 85], [120, 20, 20]] {
        assert!(!is_red(word(ink, WHITE)) && !is_red(word(WHITE, ink)), "{ink:?}");
    }
    let label = word([0, 0, 0], WHITE);
    let beside =
        |is_mark: &dyn Fn(u32, u32) -> bool| is_red(|x, y| if is_mark(x, y) { RED } else { label(x, y) });
    assert!(!beside(&|x, y| is_letter(x, y, 20, 50)), "an icon");
    assert!(!beside(&|x, y| (480..560).contains(&x) && (24..64).contains(&y)), "a badge");
    assert!(!beside(&|x, y| is_letter(x, y, 480, 540)), "a red value");
    assert!(!is_red(|x, y| [(90 + x / 4) as u8, (y / 2) as u8, (y / 2) as u8]), "a red photo");
    assert!(!is_destructive_red(60, 60, |_, _| RED), "an app's icon");
    assert!(!is_destructive_red(0, 0, |_, _| RED));
}
