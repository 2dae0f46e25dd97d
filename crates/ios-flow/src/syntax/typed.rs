//! Which variables a flow may type. Until one is typed, nobody knows whether it is a password.

use std::collections::BTreeSet;

use super::command::Command;
use super::fields::Named;
use super::{Body, Step, template};

/// The names that the steps' `inputText` use, directly or by way of `env`.
pub(super) fn names<'s>(steps: impl Iterator<Item = &'s Step>, env: &Named<String>) -> BTreeSet<String> {
    let mut typed: BTreeSet<_> = steps.flat_map(names_of_step).collect();
    typed.extend(sources(&typed, env));
    typed
}

fn names_of_step(step: &Step) -> BTreeSet<String> {
    match (&step.body, step.command(&step.arguments)) {
        (Body::Steps(steps), _) => names(steps.iter(), &step.env),
        (Body::Flow(flow), _) => flow.typed.iter().cloned().chain(sources(&flow.typed, &step.env)).collect(),
        (_, Ok(Command::Type(text))) => words(&text).collect(),
        _ => BTreeSet::new(),
    }
}

fn sources(typed: &BTreeSet<String>, env: &Named<String>) -> Vec<String> {
    env.0.iter().filter(|(name, _)| typed.contains(name)).flat_map(|(_, value)| words(value)).collect()
}

fn words(template: &str) -> impl Iterator<Item = String> {
    template::scripts(template)
        .flat_map(|script| script.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(str::to_owned)
}
