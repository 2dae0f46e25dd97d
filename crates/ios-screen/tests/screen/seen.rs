use ios_screen::{Rect, Refs, Role, Screen, Target, Unreadable, find, full_text, locate, matching};

use crate::build::*;

fn lines<const N: usize>(lines: [(&str, i32, i32); N]) -> [(String, Rect); N] {
    lines.map(|(text, x, y)| (text.to_owned(), Rect::new(x.into(), y.into(), 80.0, 20.0)))
}

fn game<const N: usize>(read: [(&str, i32, i32); N]) -> Screen {
    app([view([])]).lean().with_seen(lines(read))
}

#[test]
fn a_canvas_lists_what_was_read_and_stays_unreadable() {
    let screen =
        game([("Quit", 200, 398), ("Play", 20, 400), ("Menu", 20, 100), (" ", 0, 0), ("Far", 900, 0)]);
    assert_eq!(body(&screen)[..3], ["seen Menu", "seen Play", "seen Quit"]);
    assert!(body(&screen)[3].contains("read from the picture"), "{}", shown(&screen));
    assert!(screen.is_blank() && Role::Seen.is_control());
    assert_eq!(screen.unreadable(), Some(Unreadable::NothingExposed));
}

#[test]
fn a_line_is_found_and_touched_like_any_element() {
    let screen = game([("Play", 20, 400), ("Quit", 20, 500)]);
    let target = Target::Text { text: "play".into(), role: None };
    let play = locate(&screen, &Refs::default(), &target, |_| false).unwrap().element;
    assert_eq!(touch(play), play.rect.centre());
    assert_eq!(screen.element_at(touch(play)), Some(play));
    assert_eq!(matching(&screen, "Play"), [play]);
    assert_eq!(full_text(&screen, Some(play), &str::to_owned), "e1 seen Play");
    assert_eq!(find(&screen, "quit", 5, &str::to_owned), "e2 seen Quit [20,500 80x20]");
    assert_ne!(screen.element_for(0).map(|root| root.role), Some(Role::Seen));
}

#[test]
fn lines_fall_between_the_elements_and_repeat_none() {
    let page = view([button("Wi-Fi", [20, 300, 90, 44]), button("Go on", [20, 500, 90, 44])]);
    let screen = windows([window([page]), keyboard(button("go", [300, 760, 90, 44]))])
        .lean()
        .with_seen(lines([("WiFi", 20, 310), ("> Go", 20, 510), ("Go", 20, 400), ("q w e", 20, 600)]));
    assert_eq!(body(&screen)[..3], ["button Wi-Fi", "seen Go", "button Go on"]);
    assert_eq!(screen.elements().len(), 3);
}

#[test]
fn nothing_beside_a_dialog_is_offered() {
    let read = || lines([("Play", 20, 100), ("Logo", 60, 331)]);
    let screen = app([alert("Sure?", &["OK"])]).lean().with_seen(read());
    assert_eq!(
        body(&screen),
        ["alert: Sure?", "seen Logo", "button OK", "read from the picture, which may miss words"]
    );
    assert_eq!(screen.elements()[screen.dialog().unwrap().buttons[0]].label, "OK");
    let prompted = game([]).with_system_alert("Allow?", &["OK".into()]).with_seen(read());
    assert_eq!(body(&prompted), ["alert: Allow?", "button OK"]);
}

#[test]
fn lines_count_in_the_hashes_and_keep_their_refs() {
    let (mut before, mut after) = (game([("Play", 20, 400)]), game([("New", 20, 300), ("Play", 21, 440)]));
    assert!(before.content_hash() != after.content_hash() && before.layout_hash() != after.layout_hash());
    assert_ne!(before.layout_hash(), game([("Play", 20, 440)]).layout_hash());
    assert_eq!(game([("0:41", 20, 400)]).layout_hash(), game([("0:42", 20, 400)]).layout_hash());
    let mut refs = Refs::default();
    refs.assign(&mut before);
    refs.assign(&mut after);
    assert_eq!(named(&before, "Play").reference, named(&after, "Play").reference);
}
