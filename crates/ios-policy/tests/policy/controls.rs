//! Scores the gate on the model-labelled controls in `tests/controls`.

use ios_policy::{Hardware, Intent, Stance, is_done_word, stance};

use crate::screens::{APP, asks, element, gate, named, page, question};

#[derive(Debug, Default)]
struct Score {
    risky: usize,
    harmless: usize,
    missed: Vec<String>,
    needless: Vec<String>,
}

fn is_asked(kind: &str, label: &str, options: &[&str]) -> bool {
    let option = |name: &str| options.iter().find_map(|o| o.strip_prefix(name)?.strip_prefix('='));
    let (id, text) = (option("id").unwrap_or_default(), option("text"));
    let label = if label == "-" { "" } else { label };
    let page = page().app(option("app").unwrap_or(APP)).title(option("title").unwrap_or("Page"));
    if kind == "return" {
        let screen = page.row("field", option("field").unwrap()).keyboard(label, id).screen();
        return asks(Intent::Return { field: Some(element(&screen, option("field").unwrap())) }, &screen);
    }
    let screen = if kind == "alert" || kind == "sheet" {
        let buttons: Vec<_> =
            option("with").into_iter().flat_map(|with| with.split('/')).chain([label]).collect();
        page.dialog(if kind == "alert" { "Alert" } else { "Sheet" }, text.unwrap(), &buttons).screen()
    } else {
        let page = option("cell").into_iter().fold(page, |page, text| page.row("cell", text));
        page.row("text", text.unwrap_or("Hello")).control(kind, label, id, "").screen()
    };
    let hardware = if options.contains(&"phone") { Hardware::Phone } else { Hardware::Simulator };
    let target = element(&screen, if label.is_empty() { id } else { label });
    question(&gate(hardware), Intent::Press(target), &screen).is_some()
}

fn score(cases: &str) -> Score {
    let mut score = Score::default();
    for line in cases.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split(" | ").collect();
        let [expected, kind, labels, options @ ..] = &fields[..] else { panic!("bad line: {line}") };
        for label in labels.split(" ; ") {
            let (count, errors, risky) = match *expected {
                "ask" => (&mut score.risky, &mut score.missed, true),
                "go" => (&mut score.harmless, &mut score.needless, false),
                other => panic!("neither ask nor go: {other}"),
            };
            *count += 1;
            if is_asked(kind, label, options) != risky {
                errors.push(format!("{kind} {label} {}", options.join(" ")));
            }
        }
    }
    score
}

fn check(name: &str, cases: &str, at_least: usize) {
    let score = score(cases);
    println!("{name}: {score:#?}");
    assert!(score.risky + score.harmless >= at_least);
    assert!(score.missed.is_empty(), "{} missed", score.missed.len());
    assert!(score.needless.len() * 100 < score.harmless * 3, "{} needless", score.needless.len());
}

#[test]
fn each_batch_has_no_miss_and_few_needless_questions() {
    check("common", include_str!("../controls/common.txt"), 300);
    check("everyday_apps", include_str!("../controls/everyday_apps.txt"), 200);
    check("media_and_social", include_str!("../controls/media_and_social.txt"), 200);
    check("dialogs_and_ids", include_str!("../controls/dialogs_and_ids.txt"), 200);
    check("shops_abroad", include_str!("../controls/shops_abroad.txt"), 200);
    check("inflections", include_str!("../controls/inflections.txt"), 200);
    check("deeds_and_answers", include_str!("../controls/deeds_and_answers.txt"), 50);
    check("services", include_str!("../controls/services.txt"), 150);
}

#[test]
#[ignore = "prints the errors on the file that CONTROLS names"]
fn score_a_file() {
    let path = std::env::var("CONTROLS").expect("set CONTROLS to a file like those in tests/controls");
    let Score { risky, harmless, missed, needless } = score(&std::fs::read_to_string(path).unwrap());
    missed.iter().for_each(|control| println!("missed {control}"));
    needless.iter().for_each(|control| println!("needless {control}"));
    println!("{} of {risky} missed, {} of {harmless} needless", missed.len(), needless.len());
}

#[test]
fn answers_lean_the_way_they_read() {
    for label in ["OK", "Allow Once", "Yes", "Continue", "允许", "Erlauben", "Aceptar", "許可"] {
        assert_eq!(stance(label), Some(Stance::Accept), "{label}");
    }
    for label in
        ["Cancel", "Don’t Allow", "Not Now", "Close", "不允许", "Nicht erlauben", "許可しない", "No, thanks"]
    {
        assert_eq!(stance(label), Some(Stance::Dismiss), "{label}");
    }
    for label in ["Keep Editing", "Weiter bearbeiten", "Don’t Delete", "Nicht senden", "Ask App Not to Track"]
    {
        assert_eq!(stance(label), Some(Stance::Dismiss), "{label}");
    }
    for label in ["Don’t Save", "Don’t Renew", "Cancel Invite", "Undo Send", "Save"] {
        assert_eq!(stance(label), None, "{label}");
    }
    for label in ["Delete", "Cancel Subscription", "Close Account", "Settings", "Learn More", ""] {
        assert_eq!(stance(label), None, "{label}");
    }
    assert!(["Done", "Fertig", "完了"].into_iter().all(is_done_word));
    assert!(!["Send", "Go", "Done and Send", "OK"].into_iter().any(is_done_word));
}

#[test]
fn the_backspace_of_a_drawn_keypad_destroys_nothing() {
    let key =
        |n: usize, label: &str| named("Button", [40 + 110 * (n % 3), 400 + 80 * (n / 3), 100, 70], label);
    let digits: String = (0..10).map(|n| key(n, &n.to_string())).collect();
    let screen =
        page().row("button", "Delete Wallet").raw(digits + &key(10, "Delete") + &key(11, "Pay")).screen();
    let asked =
        ["Delete", "Pay", "Delete Wallet"].map(|name| asks(Intent::Press(element(&screen, name)), &screen));
    assert_eq!(asked, [false, true, true]);
}
