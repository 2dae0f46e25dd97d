use ios_screen::{Miss, Ref, Refs, Screen, Target, Tier, locate};

use crate::build::*;

#[derive(Default)]
struct Session(Refs);

impl Session {
    fn see(&mut self, mut screen: Screen) -> Screen {
        self.0.assign(&mut screen);
        screen
    }

    #[track_caller]
    fn ref_of(&mut self, screen: Screen, name: &str) -> Ref {
        named(&self.see(screen), name).reference
    }

    /// The name and row that the ref now stands for.
    fn follow(&mut self, reference: Ref, screen: Screen) -> Option<(String, String)> {
        self.see(screen).get(reference).map(|element| (element.name().to_owned(), element.row.clone()))
    }

    fn name(&mut self, reference: Ref, screen: Screen) -> Option<String> {
        self.follow(reference, screen).map(|(name, _)| name)
    }
}

fn with_id(label: &str, id: &str) -> Node {
    link_with(button(label, [0, 0, 402, ROW]).id(id), label)
}

fn deletable(names: &[&str]) -> Screen {
    list(
        "Notes",
        names.iter().map(|name| cell([caption(name), button("Delete", [300, 6, 80, 40]).id("delete")])),
    )
}

#[test]
fn a_ref_follows_its_row_through_shifts_scrolls_and_other_pages() {
    let mut session = Session::default();
    let row = session.ref_of(list("Home", numbered(20)), "Row 3");
    let shifted = || [link("Fresh")].into_iter().chain(numbered(20));
    assert_eq!(session.name(row, list("Home", shifted())).unwrap(), "Row 3");
    assert_eq!(session.name(row, app([scrolled_page("Home", shifted(), 400)]).lean()).unwrap(), "Row 3");
    assert_eq!(session.name(row, list("Other", numbered(20))), None);
    assert_eq!(session.name(row, list("Home", numbered(20))).unwrap(), "Row 3");
}

#[test]
fn a_ref_outlives_a_change_of_value_and_an_alert() {
    let mut session = Session::default();
    let bold = session.ref_of(list("Home", [field("Name", ""), switch("Bold", "0")]), "Bold");
    session.see(app([alert("Sure?", &["OK"])]).lean());
    session.see(list("Other", []));
    assert_eq!(
        session.name(bold, list("Home", [field("Name", "Ada"), switch("Bold", "1")])).unwrap(),
        "Bold"
    );
}

#[test]
fn a_ref_outlives_a_change_of_label_under_a_stable_id() {
    let mut session = Session::default();
    let player = |label| app([button(label, [150, 600, 100, 100]).id("play")]).lean();
    let play = session.ref_of(player("Play"), "Play");
    let screen = session.see(player("Pause"));
    let found = locate(&screen, &session.0, &Target::Ref(play), |_| false).unwrap();
    assert_eq!((found.element.name(), found.tier.unwrap()), ("Pause", Tier::Id));

    let wifi = session.ref_of(list("Home", [with_id("Wi-Fi, Off", "wifi")]), "Wi-Fi, Off");
    assert_eq!(session.name(wifi, list("Home", [with_id("Wi-Fi, On", "wifi")])).unwrap(), "Wi-Fi, On");
}

#[test]
fn a_ref_to_a_vanished_row_is_stale_and_says_what_it_was() {
    let mut session = Session::default();
    let gone = session.ref_of(list("Home", links(["A", "B", "C"])), "B");
    let screen = session.see(list("Home", links(["A", "D", "C"])));
    let miss = locate(&screen, &session.0, &Target::Ref(gone), |_| false).unwrap_err();
    assert_eq!(miss, Miss::Stale { was: Some("B".into()) });
}

#[test]
fn a_ref_does_not_slide_to_the_twin_in_another_row() {
    let mut session = Session::default();
    let screen = session.see(deletable(&["Invoice 1", "Invoice 2"]));
    let [first, second] = [1, 3].map(|index| screen.visible().nth(index + 1).unwrap().reference);
    assert_eq!(
        session.follow(second, deletable(&["Invoice 2"])).unwrap(),
        ("Delete".into(), "Invoice 2".into())
    );
    assert_eq!(session.follow(first, deletable(&["Invoice 2"])), None);

    let mut session = Session::default();
    let lone = session.ref_of(deletable(&["Invoice 1"]), "Delete");
    assert_eq!(session.follow(lone, deletable(&["Invoice 2"])), None);
}

#[test]
fn twins_in_rows_of_their_own_go_with_the_nearest_text() {
    let notes = |names: &[&str]| {
        list(
            "Notes",
            names.iter().flat_map(|name| [cell([caption(name)]), cell([button("Delete", [0, 0, 402, ROW])])]),
        )
    };
    let deletes = |screen: Screen| {
        screen.visible().filter(|e| e.label == "Delete").map(|e| e.reference).collect::<Vec<_>>()
    };
    let mut session = Session::default();
    let before = deletes(session.see(notes(&["A", "B", "C"])));
    assert_eq!(deletes(session.see(notes(&["B", "C"]))), before[1..]);
    assert_eq!(deletes(session.see(notes(&["C"]))), before[2..]);
}

#[test]
fn a_recycled_cell_is_another_element() {
    let mut session = Session::default();
    let alice = session.ref_of(list("Results", [with_id("Alice", "cell")]), "Alice");
    assert_eq!(session.name(alice, list("Results", [with_id("Bob", "cell")])), None);

    let indexed = |labels: &[&str]| {
        list("Feed", labels.iter().zip(0..).map(|(label, i)| with_id(label, &format!("row{i}"))))
    };
    let b = session.ref_of(indexed(&["A", "B", "C"]), "B");
    assert_eq!(session.name(b, indexed(&["New", "A", "B", "C"])).unwrap(), "B");
    assert_eq!(session.name(b, indexed(&["New", "A", "C"])), None);
}

#[test]
fn the_same_button_in_another_alert_or_on_another_card_is_another_element() {
    let mut session = Session::default();
    let ok = session.ref_of(app([alert("Saved", &["OK"])]).lean(), "OK");
    assert_eq!(session.name(ok, app([alert("Erase all?", &["OK"])]).lean()), None);

    let card = |name| list("Contact", [cell([caption(name)]), cell([button("Remove", [0, 0, 402, ROW])])]);
    let remove = session.ref_of(card("Ada"), "Remove");
    for (name, expected) in [("Bob", None), ("Ada", Some("Remove".to_owned()))] {
        session.see(list("Contacts", links(["Ada", "Bob"])));
        assert_eq!(session.name(remove, card(name)), expected);
    }
}

#[test]
fn a_lone_button_beside_other_digits_is_another_element_unless_they_tick() {
    let survives = |before: &str, after: &str, top| {
        let screen = |words| {
            app([text(words, [20, top, 100, 20]), button("Pay", [200, 390, 80, 40]).id("pay")]).lean()
        };
        let mut session = Session::default();
        let pay = session.ref_of(screen(before), "Pay");
        session.name(pay, screen(after)).is_some()
    };
    assert!(!survives("Invoice 9", "Invoice 10", 400) && !survives("$5", "$500", 400));
    assert!(!survives("Total 5,00 kr", "Total 9,00 kr", 300));
    assert!(survives("$5", "$5", 400) && survives("0:59 left", "0:58 left", 400));
    assert!(survives("Taps: 1", "Taps: 2", 300));
}

#[test]
fn pages_that_share_a_title_share_no_refs() {
    let rows = || [link("Next"), switch("Agree", "0")];
    let mut session = Session::default();
    let first = session.see(list("Setup", rows()));
    let second = session.see(pushed("Setup", "Setup", rows()));
    assert!(
        !first.same_page(&second) && first.visible().all(|element| second.get(element.reference).is_none())
    );
    assert_eq!(session.ref_of(list("Setup", rows()), "Agree"), named(&first, "Agree").reference);

    let card = |name| pushed("All", "Contact", [cell([caption(name)]), link("Block")]);
    let block = session.ref_of(card("Ada"), "Block");
    session.see(list("All", links(["Ada", "Bob"])));
    assert_eq!(session.name(block, card("Bob")), None);
}

fn message(sender: &str, subject: &str) -> Screen {
    let lines = ["From", sender, subject].map(|line| cell([caption(line)]));
    let archive = node("Toolbar", [0, 791, 402, 83]).with([button("Archive", [20, 795, 80, 44])]);
    app([page("Message", lines), archive]).lean()
}

#[test]
fn a_ref_from_one_message_is_no_ref_of_another() {
    for (sender, subject) in [("Bob", "Lunch"), ("Alice", "Contract")] {
        for goes_by_the_list in [false, true] {
            let mut session = Session::default();
            let archive = session.ref_of(message("Alice", "Lunch"), "Archive");
            for (page, expected) in
                [(message(sender, subject), None), (message("Alice", "Lunch"), Some("Archive"))]
            {
                if goes_by_the_list {
                    session.see(list("Inbox", links(["Alice", "Bob"])));
                }
                assert_eq!(session.name(archive, page).as_deref(), expected, "{sender} {subject}");
            }
        }
    }
    let mut session = Session::default();
    let archive = session.ref_of(message("Alice", "Invoice 101"), "Archive");
    session.see(list("Inbox", links(["Alice"])));
    assert_eq!(session.name(archive, message("Alice", "Invoice 102")), None);
}

#[test]
fn a_ref_outlives_words_that_a_gesture_changed_and_lines_that_count_or_arrive() {
    let mut session = Session::default();
    let archive = session.ref_of(message("Alice", "Unread"), "Archive");
    session.0.expect_change();
    assert!(session.name(archive, message("Alice", "2 replies")).is_some());
    assert!(session.name(archive, message("Alice", "3 replies")).is_some());

    let upload = |lines: &[&str]| {
        let lines = lines.iter().map(|line| cell([caption(line)]));
        list("Upload", lines.chain([cell([button("Close", [0, 0, 402, ROW])])]))
    };
    let close = session.ref_of(upload(&["photo.jpg", "Uploading…"]), "Close");
    assert!(session.name(close, upload(&["photo.jpg", "Done"])).is_some());
    assert!(session.name(close, upload(&["Offline", "photo.jpg", "Done"])).is_some());
}

#[test]
fn nameless_twins_keep_their_refs_only_while_they_all_stay() {
    let wheels = |values: &[&str]| {
        app(values
            .iter()
            .zip(0..)
            .map(|(value, i)| node("PickerWheel", [100 * i, 300, 100, 216]).value(value)))
        .lean()
    };
    let mut session = Session::default();
    let minutes = session.see(wheels(&["5", "36", "PM"])).elements()[1].reference;
    let turned = session.see(wheels(&["6", "37", "PM"]));
    let found = locate(&turned, &session.0, &Target::Ref(minutes), |_| false).unwrap();
    assert_eq!((found.element.value.as_deref(), found.tier.unwrap()), (Some("37"), Tier::Exact));
    assert_eq!(session.see(wheels(&["37", "PM"])).get(minutes), None);
}

#[test]
fn a_sidebar_keeps_its_refs_while_the_other_pane_navigates() {
    let pane = |x, title: &str| {
        let bar = node("NavigationBar", [x, 62, 201, 54]).id(title);
        node("Other", [x, 0, 201, 874]).with([bar, button("Edit", [x + 20, 200, 100, 44])])
    };
    let mut session = Session::default();
    let before = session.see(app([pane(0, "Settings"), pane(201, "General")]).lean());
    let after = session.see(app([pane(0, "Settings"), pane(201, "Privacy")]).lean());
    let kept: Vec<bool> = before.visible().map(|element| after.get(element.reference).is_some()).collect();
    assert_eq!((kept, after.title()), (vec![true, false], Some("Privacy")));
}

#[test]
fn old_pages_are_forgotten_and_their_refs_are_not_reused() {
    let mut session = Session::default();
    let old = session.ref_of(list("Old", links(["A"])), "A");
    let rows = app((0..100).map(|i| button(&format!("b{i}"), [0, 300 + 5 * i, 90, 5]).id(&format!("id{i}"))));
    for page in 0..160 {
        let screen = session.see(rows.clone().with([bar(&format!("Page {page}"))]).lean());
        assert!(screen.visible().all(|element| element.reference > old));
    }
    let screen = session.see(list("Old", links(["A"])));
    assert_eq!(
        locate(&screen, &session.0, &Target::Ref(old), |_| false).unwrap_err(),
        Miss::Stale { was: None }
    );
}

#[test]
fn only_the_printed_form_of_a_ref_parses() {
    assert_eq!("e7".parse::<Ref>().unwrap().to_string(), "e7");
    assert!(["7", "e", "E7", "e+7", "e-7", "e7x", "edit"].iter().all(|text| text.parse::<Ref>().is_err()));
}

#[test]
fn a_bar_button_keeps_its_ref_while_its_page_loads() {
    let mail = |rows: Vec<Node>| {
        let edit = node("Toolbar", [0, 791, 402, 83]).with([button("Edit", [20, 795, 60, 44])]);
        app([page("Mail", rows), edit]).lean()
    };
    let mut session = Session::default();
    let edit = session.ref_of(mail(vec![cell([caption("Loading…")])]), "Edit");
    assert_eq!(session.name(edit, mail(numbered(3))).unwrap(), "Edit");
}

#[test]
fn a_stepper_and_its_buttons_keep_their_refs_as_they_count() {
    let order = |count| {
        let buttons = [button("Decrement", [290, 10, 47, 32]), button("Increment", [337, 10, 47, 32])];
        list("Tea", [cell([caption(count), node("Stepper", [290, 10, 94, 32]).with(buttons)])])
    };
    let mut session = Session::default();
    let (before, after) = (session.see(order("Quantity: 1")), session.see(order("Quantity: 2")));
    let kept = before.visible().filter(|e| e.label != "Tea" && after.get(e.reference).is_some());
    assert_eq!(kept.map(|element| element.name()).collect::<Vec<_>>(), ["", "Decrement", "Increment"]);
}

#[test]
fn no_element_has_a_ref_that_a_label_spells() {
    let mut session = Session::default();
    let resign = session.ref_of(list("Chess", links(["Resign"])), "Resign");
    let squares = [resign.to_string(), "e3".into(), "e4".into()];
    let board = || list("Chess", links(["Resign"].into_iter().chain(squares.iter().map(String::as_str))));
    let screen = session.see(board());
    assert!(squares.iter().all(|square| screen.get(square.parse().unwrap()).is_none()), "{}", shown(&screen));
    assert_eq!(session.ref_of(board(), "e4"), named(&screen, "e4").reference);
}
