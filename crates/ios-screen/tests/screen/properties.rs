use std::collections::{HashMap, HashSet};

use ios_screen::{
    Reach, Ref, Refs, Screen, Target, Tree, View, changes, digest, find, fold, locate, one_line,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::build::*;

const KINDS: [&str; 21] = [
    "Link",
    "Other",
    "Other",
    "Window",
    "Alert",
    "Sheet",
    "Keyboard",
    "NavigationBar",
    "TabBar",
    "Table",
    "ScrollView",
    "WebView",
    "Cell",
    "Button",
    "StaticText",
    "Image",
    "TextField",
    "Switch",
    "Stepper",
    "PickerWheel",
    "Any",
];
const TEXTS: [&str; 10] = [
    "",
    "",
    "OK",
    "1",
    "50%",
    "a\ne1 button b",
    "\u{202e}更多\u{2028}",
    "PopoverDismissRegion",
    "Dismiss",
    "8\nTab 1 of 2",
];

fn any_tree() -> impl Strategy<Value = Node> {
    let frame = prop_oneof![Just(FULL), Just([0; 4]), [-50..420, -90..900, -2..420, -2..300]];
    let one = (select(&KINDS[..]), frame, [select(&TEXTS[..]), select(&TEXTS[..]), select(&TEXTS[..])], 0..5);
    let one = one
        .prop_map(|(kind, frame, [label, id, value], odds)| {
            let node = node(kind, frame).label(label).id(id).value(value);
            if odds == 0 { node.hidden() } else { node }
        })
        .boxed();
    let nested = one.clone().prop_recursive(5, 40, 4, move |inner| {
        // Flutter puts a widget beside what it holds.
        (one.clone(), vec(inner, 0..5), any::<bool>()).prop_map(|(node, children, is_flutter)| {
            if is_flutter { view([node]).with(children) } else { node.with(children) }
        })
    });
    (vec(nested, 1..4), any::<bool>())
        .prop_map(|(mut nodes, whole)| if whole { windows(nodes) } else { nodes.remove(0) })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_source_is_read_or_refused(at in 0..600usize, length in 0..40usize, patch in "[<>\"&{}\\[\\]:, é0-9]{0,4}") {
        let json = r#"{"value":{"type":"Other","rect":{"x":0,"width":9},"children":[{"type":"Button","label":"a"}]}}"#;
        for mut source in [app([page("Home", numbered(1))]).xml(true), json.to_owned()] {
            let at = at % source.len();
            source.replace_range(at..(at + length).min(source.len()), &patch);
            match Tree::parse(&source) {
                Ok(tree) => prop_assert!(!shown(&Screen::new(tree)).is_empty()),
                Err(error) => prop_assert_eq!(one_line(&error.to_string()), error.to_string()),
            }
        }
    }

    #[test]
    fn any_tree_keeps_the_invariants(tree in any_tree(), flagged: bool) {
        let read = || if flagged { tree.flagged() } else { tree.lean() };
        let (mut screen, mut again, mut refs) = (read(), read(), Refs::default());
        refs.assign(&mut screen);
        refs.assign(&mut again);
        prop_assert_eq!(changes(&screen, &again, &View::default(), &str::to_owned), None);

        let distinct: HashSet<Ref> = screen.elements().iter().map(|element| element.reference).collect();
        prop_assert_eq!(distinct.len(), screen.elements().len());
        for element in screen.elements() {
            if let Reach::Touch(point) = element.reach {
                prop_assert!(screen.bounds().contains(point), "{:?}", element);
            }
        }
        let text = digest(&screen, &View::default(), &str::to_owned) + "\n" + &find(&screen, "b", 9, &str::to_owned);
        for line in text.split('\n') {
            prop_assert_eq!(one_line(line), line.trim_end());
            if let Ok(reference) = line.split(' ').next().unwrap().parse() {
                let role = screen.get(reference).unwrap().role;
                prop_assert!(line.starts_with(&format!("{reference} {role}")), "{}", line);
            }
        }
        let stand_ins = (0..screen.tree().node_count()).filter_map(|node| screen.element_for(node)).count();
        prop_assert!(stand_ins >= screen.elements().len());
        if let Ok(found) = locate(&screen, &refs, &Target::Text { text: "ok".into(), role: None }, |_| false) {
            prop_assert_eq!(screen.get(found.element.reference), Some(found.element));
        }
    }

    #[test]
    fn a_ref_keeps_its_meaning_however_a_list_is_edited(
        edits in vec(subsequence(vec!["Note 1", "Note 2", "Note 3", "Milk", "Tea"], 0..=5).prop_shuffle(), 2..6),
        by_gesture: bool,
    ) {
        let (mut refs, mut meanings, mut names) = (Refs::default(), HashMap::new(), HashMap::new());
        for rows in edits {
            let row = |name| cell([caption(name), button("Delete", [300, 6, 80, 40])]).id("row");
            let mut screen = list("Notes", rows.into_iter().map(row));
            if by_gesture {
                refs.expect_change();
            }
            refs.assign(&mut screen);
            for element in screen.elements() {
                let meaning = (element.label.clone(), element.row.clone());
                prop_assert_eq!(meanings.entry(element.reference).or_insert(meaning.clone()), &meaning);
                // Rows that are replaced by themselves may be another page's.
                prop_assert!(*names.entry(meaning).or_insert(element.reference) == element.reference || !by_gesture);
            }
        }
    }

    #[test]
    fn cleaning_and_folding_are_done_after_one_pass(text in "[ -~\\s\u{1b}\u{85}À-ÿ\u{2000}-\u{206f}\u{fffc}]{0,24}") {
        let clean = one_line(&text);
        prop_assert!(!clean.contains(char::is_control) && one_line(&clean) == clean);
        prop_assert_eq!(fold(&clean), fold(&text));
    }
}
