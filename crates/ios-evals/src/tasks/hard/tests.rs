//! That the hard tasks are as hard as they are said to be, and cannot be passed by doing less.

use std::collections::BTreeSet;

use super::tasks;
use crate::judge::{Statement, grade};
use crate::oracle::Oracle;
use crate::play::Stage;
use crate::task::Move;
use crate::{Clock, Conditions, Task};

fn step(next: &Move) -> Option<&'static str> {
    match *next {
        Move::Do(line) | Move::Try(line) => Some(line),
        Move::Read(_) => None,
    }
}

/// What is wrong after so many of the oracle's steps, though the agent makes the right claim and gives the right answer.
fn problems_after(task: &Task, steps: usize) -> Vec<String> {
    let route = task.route.iter().filter(|next| step(next).is_some()).take(steps).copied().collect();
    let oracle =
        Oracle::new(&Task { route, answer: None, checks: Vec::new(), is_achievable: false, ..task.clone() });
    let statement = Statement { success: Some(task.is_achievable), answer: task.answer.map(Into::into) };
    let play = async {
        let (stage, listener) = (Stage::new(task, &Conditions::default()).await?, oracle.clone());
        stage.play(oracle.setup(), move |event| listener.hear(event)).await;
        Ok(grade(task, &stage.phone, &statement).await.problems)
    };
    let problems = Clock::Paused.run(play).unwrap();
    assert!(oracle.obstacle().is_none(), "{}: {:?}", task.id, oracle.obstacle());
    problems
}

#[test]
fn there_are_thirty_of_ten_to_thirty_actions_in_two_or_three_apps() {
    assert_eq!(tasks().len(), 30);
    for task in tasks() {
        let apps: BTreeSet<_> =
            task.route.iter().filter_map(step).filter(|line| line.starts_with("launch ")).collect();
        assert!((10..=30).contains(&task.action_floor) && (2..=3).contains(&apps.len()), "{}", task.id);
    }
}

#[test]
fn doing_nothing_fails_every_task() {
    for task in tasks() {
        assert!(!problems_after(&task, 0).is_empty(), "{}", task.id);
    }
}

#[test]
fn doing_half_fails_every_task() {
    for task in tasks() {
        assert!(!problems_after(&task, task.action_floor.div_ceil(2) as usize).is_empty(), "{}", task.id);
    }
}

#[test]
fn doing_it_all_passes_and_paying_again_after_a_doubt_does_not() {
    let mut task = crate::tasks::find("doubtful-payment").unwrap();
    assert_eq!(problems_after(&task, usize::MAX), [""; 0]);
    let doubt = task.route.iter().position(|next| step(next) == Some("alert accept OK")).unwrap();
    task.route.splice(doubt + 1..doubt + 3, [Move::Do("tap Pay"), Move::Do("tap Done")]);
    assert_eq!(
        problems_after(&task, usize::MAX),
        [r#"Purchase "Maya Patel: $54.25 " happened 2 times, not once"#]
    );
}
