//! Host time to read a screen, by the number of nodes in its tree.

use divan::{Bencher, black_box};
use ios_screen::{Refs, Screen, Target, Tree, View, changes, digest, locate};

const NODES: [usize; 3] = [200, 5_000, 49_000];

fn main() {
    divan::main();
}

/// A list of five-node rows, each with a switch and a twin button. The third row's switch is `state`.
fn source(nodes: usize, state: u8) -> String {
    let tag = |kind: &str, attributes: &str, [x, y, width, height]: [usize; 4], inside: &str| {
        let frame = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
        format!(
            r#"<XCUIElementType{kind} enabled="true" {attributes} {frame}>{inside}</XCUIElementType{kind}>"#
        )
    };
    let row = |index: usize| {
        let (y, value) = (116 + 44 * index, if index == 2 { state } else { 0 });
        let inside =
            tag("StaticText", &format!(r#"label="Reminder number {index}""#), [20, y + 12, 180, 20], "")
                + &tag("Button", r#"label="Delete" name="delete""#, [220, y + 6, 70, 32], "")
                + &tag("Switch", &format!(r#"value="{value}""#), [320, y + 6, 51, 31], "");
        tag("Cell", "", [0, y, 402, 44], &tag("Other", "", [0, y, 402, 44], &inside))
    };
    let screen = [0, 0, 402, 874];
    let page = tag("NavigationBar", r#"name="Reminders""#, [0, 62, 402, 54], "")
        + &tag("Table", "", screen, &(0..nodes / 5).map(row).collect::<String>());
    tag("Application", r#"label="Reminders""#, screen, &tag("Window", "", screen, &page))
}

fn tree(nodes: usize, state: u8) -> Tree {
    Tree::parse(&source(nodes, state)).expect("the generated tree is valid")
}

fn read(tree: Tree, refs: &mut Refs) -> Screen {
    let mut screen = Screen::new(tree);
    refs.assign(&mut screen);
    screen
}

#[divan::bench(args = NODES, sample_count = 20)]
fn parse(bencher: Bencher, nodes: usize) {
    let source = source(nodes, 0);
    bencher.bench(|| Tree::parse(black_box(&source)));
}

/// What each poll costs while a screen settles.
#[divan::bench(args = NODES, sample_count = 20)]
fn screen_and_hash(bencher: Bencher, nodes: usize) {
    let tree = tree(nodes, 0);
    bencher.with_inputs(|| tree.clone()).bench_values(|tree| Screen::new(tree).layout_hash());
}

/// From a parsed tree to both the digest and the changes.
#[divan::bench(args = NODES, sample_count = 20)]
fn digest_and_diff(bencher: Bencher, nodes: usize) {
    let mut refs = Refs::default();
    let (before, next, view) = (read(tree(nodes, 0), &mut refs), tree(nodes, 1), View::default());
    bencher.with_inputs(|| next.clone()).bench_local_values(|tree| {
        let after = read(tree, &mut refs);
        (digest(&after, &view, &str::to_owned), changes(&before, &after, &view, &str::to_owned))
    });
}

/// A miss goes through every tier.
#[divan::bench(args = NODES, sample_count = 20)]
fn locate_a_miss(bencher: Bencher, nodes: usize) {
    let mut refs = Refs::default();
    let screen = read(tree(nodes, 0), &mut refs);
    let target = Target::Text { text: "Reminder for nobody".into(), role: None };
    bencher.bench(|| locate(&screen, &refs, &target, |_| false).is_ok());
}
