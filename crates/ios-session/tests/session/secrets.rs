//! A secret's value changes no verdict, and no reply tells a caller what it is.

use ios_session::{Action, Answer, Button, Call, Check, Code, Direction, Expectation, Scrolling};
use ios_virtual::Deed;
use ios_virtual::ui::{Effect, Row};

use crate::bench::{Bench, Person, Setup, app, ms, secret};

async fn storing(value: &str, rows: impl IntoIterator<Item = Row>) -> Bench {
    let mut setup = Setup::default();
    setup.settings.secrets = [("it".into(), value.into())].into();
    Bench::open(app(rows), setup).await
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_spells_a_label_does_not_switch_the_gate_off() {
    for label in ["Send", "Delete Account"] {
        let bench = storing(label, [Row::button(label).on_tap([Effect::record(Deed::Erase, "all")])]).await;
        let button = bench.reference("[secret it]").await;
        let failure = bench.fails(Action::tap(button), Code::ActionRequiresApproval).await;
        assert!(bench.taps().is_empty() && !failure.to_string().contains(label), "{failure}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_secret_that_spells_a_word_makes_no_message_absent() {
    let bench = storing("password", [Row::text("Incorrect password")]).await;
    let absence = Expectation::new("Incorrect password", Check::Absent).within(ms(0));
    assert!(bench.session.expect(absence, &Call::default()).await.unwrap_err().cannot_tell);
}

#[tokio::test(start_paused = true)]
async fn a_right_guess_gets_the_reply_of_a_wrong_one() {
    let replies = async |guess: &str| {
        let bench = storing("4938", [Row::field("Note", "note"), Row::text("You wrote {note}")]).await;
        let check = bench
            .session
            .expect(Expectation::new(guess, Check::Present).within(ms(0)), &Call::default())
            .await;
        let replies = [
            check.unwrap_err().to_string(),
            bench.fails(Action::tap(guess), Code::ElementNotFound).await.to_string(),
            bench.session.find(guess, 5, &Call::default()).await.unwrap().to_string(),
            bench.ok(Action::type_into("Note", guess)).await.to_string(),
            bench.observe().await,
            bench.session.trail().iter().map(|entry| &*entry.what).collect(),
        ];
        replies.map(|reply| reply.replace(guess, "GUESS"))
    };
    assert_eq!(replies("4938").await, replies("7215").await);
    assert_eq!(replies("1111 4938 2222").await, replies("1111 7215 2222").await);
}

#[tokio::test(start_paused = true)]
async fn a_code_shown_one_digit_a_box_is_hidden() {
    let bench = storing("4938", "4938".chars().map(|digit| Row::text(digit.to_string()))).await;
    let screen = bench.observe().await;
    assert_eq!(screen.matches("[part of a secret]").count(), 4, "{screen}");
}

#[tokio::test(start_paused = true)]
async fn submitting_a_secret_asks_unless_its_field_is_a_passwords() {
    let go = || [Effect::add("sent", 1)];
    let rows = [
        Row::field("Address", "address").on_return("Go", go()),
        Row::field("Password", "password").secure().on_return("Go", go()),
        Row::text("Sent: {sent}"),
    ];
    let bench = storing("Zk3-real-pw-99", rows).await;
    bench.ok(secret("it", "Password")).await;
    bench.ok(Action::Press(Button::Enter)).await;
    bench.ok(secret("it", "Address")).await;
    let person = Person::saying([Answer::No]);
    bench.call(Action::Press(Button::Enter), &person.call()).await.unwrap_err();
    let question = &person.asked.lock().unwrap()[0].question;
    assert!(bench.value("sent") == "1" && !question.contains("real-pw"), "{question}");
}

#[tokio::test(start_paused = true)]
async fn a_card_cannot_be_guessed_a_group_at_a_time() {
    let bench = Bench::with([Row::text("Visa 4242 4000 0566 5551"), Row::text("Order 77")]).await;
    let replies = async |guess: &str| {
        let mut replies = Vec::new();
        for check in [Check::Present, Check::Absent, Check::Count(1), Check::Enabled(true)] {
            let expectation = Expectation::new(guess, check).within(ms(0));
            replies.push(bench.session.expect(expectation, &Call::default()).await.unwrap_err().summary());
        }
        let until =
            Scrolling { direction: Direction::Down, within: None, until: Some(guess.into()), max_scrolls: 1 };
        replies.push(bench.fails(Action::Scroll(until), Code::ElementNotFound).await.summary());
        replies.concat().replace(guess, "GUESS")
    };
    assert!(bench.observe().await.contains("[card ending 5551]"));
    assert_eq!(replies("4000").await, replies("4001").await);
    assert_eq!(replies("Visa 4242").await, replies("Visa 4243").await);
    for shown in ["5551", "Order 77", "Visa", "4242 4000 0566 5551"] {
        bench.session.expect(Expectation::new(shown, Check::Present), &Call::default()).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn typing_a_right_guess_unmasks_nothing() {
    let bench = storing("4829", [Row::text("Your PIN is 4829"), Row::field("Notes", "notes")]).await;
    bench.ok(Action::type_into("Notes", "4829")).await;
    let screen = bench.observe().await;
    assert!(screen.contains("Your PIN is [secret it]") && screen.contains("Notes =4829"), "{screen}");
}

#[tokio::test(start_paused = true)]
async fn a_secret_or_a_card_that_is_spread_over_several_texts_is_hidden() {
    let phrase = "apple river stone cloud tiger lemon";
    let numbered: Vec<_> =
        phrase.split(' ').zip(1..).map(|(word, number)| format!("{number}. {word}")).collect();
    let card = ["4539", "1488", "0343", "6467"].map(String::from).to_vec();
    for (texts, hidden) in [(numbered, ["apple", "lemon"]), (card, ["4539", "0343"])] {
        let rows = [Row::text("Keep it safe")].into_iter().chain(texts.into_iter().map(Row::text));
        let screen = storing(phrase, rows.chain([Row::text("The end")])).await.observe().await;
        assert!(hidden.iter().all(|text| !screen.contains(text)), "{screen}");
        assert!(screen.contains("Keep it safe") && screen.contains("The end"), "{screen}");
    }
}
