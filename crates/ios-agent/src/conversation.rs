//! The conversation: only ever added to, so that it stays cached, except when old screens are dropped.

use crate::model::{Message, Passage, Prompt, Reply};

/// Screens may take this many bytes, about 6,000 tokens, before the old ones go.
const MAX_SCREEN_BYTES: usize = 24_000;
/// What a screenshot counts as: it takes about as many tokens as this much text.
const IMAGE_BYTES: usize = 6_000;
/// The latest prompts, which keep their screens.
const KEPT_PROMPTS: usize = 2;
const DROPPED: &str = "(old screen dropped)";
const NO_IMAGES: &str = "You cannot be shown pictures. Use look and find, not screenshot.";

/// Prompts and replies in turn.
#[derive(Debug, Default)]
pub(crate) struct Conversation(Vec<Message>);

impl Conversation {
    pub fn messages(&self) -> &[Message] {
        &self.0
    }

    /// Adds to the prompt that the model will read next.
    pub fn tell(&mut self, add: impl FnOnce(&mut Prompt)) {
        if let Some(Message::Prompt(prompt)) = self.0.last_mut() {
            return add(prompt);
        }
        let mut prompt = Prompt::default();
        add(&mut prompt);
        self.0.push(Message::Prompt(prompt));
    }

    pub fn note(&mut self, passage: Passage) {
        self.tell(|prompt| prompt.notes.push(passage));
    }

    /// Keeps a reply, unless it is empty, which providers refuse to be sent.
    pub fn hear(&mut self, reply: Reply) {
        if !reply.calls.is_empty() || !reply.text.trim().is_empty() {
            self.0.push(Message::Reply(reply));
        }
    }

    /// Drops the old screens in one go if they have piled up. The caller then owes the model a whole screen.
    pub fn trim(&mut self) -> bool {
        let prompts = self.0.iter_mut().filter_map(|message| match message {
            Message::Prompt(prompt) => Some(prompt),
            Message::Reply(_) => None,
        });
        let mut old: Vec<_> = prompts.rev().skip(KEPT_PROMPTS).collect();
        if old.iter_mut().map(|prompt| screen_bytes(prompt)).sum::<usize>() <= MAX_SCREEN_BYTES {
            return false;
        }
        for prompt in old {
            prompt.image = None;
            screens(prompt).for_each(|screen| *screen = Passage::Trusted(DROPPED.into()));
        }
        self.forget_reasoning();
        true
    }

    /// Takes back a screenshot that the model has not replied to, if there is one.
    pub fn withdraw_image(&mut self) -> bool {
        let Some(Message::Prompt(prompt)) = self.0.last_mut() else { return false };
        let had_image = prompt.image.take().is_some();
        prompt.notes.extend(had_image.then(|| Passage::Trusted(NO_IMAGES.into())));
        had_image
    }

    /// Signed reasoning is valid only for the model, and after the text, that produced it.
    pub fn forget_reasoning(&mut self) {
        for message in &mut self.0 {
            if let Message::Reply(reply) = message {
                reply.native = None;
            }
        }
    }
}

fn screens(prompt: &mut Prompt) -> impl Iterator<Item = &mut Passage> {
    let results = prompt.results.iter_mut().flat_map(|result| &mut result.passages);
    results.chain(&mut prompt.notes).filter(|passage| matches!(passage, Passage::Screen(_)))
}

fn screen_bytes(prompt: &mut Prompt) -> usize {
    let image = if prompt.image.is_some() { IMAGE_BYTES } else { 0 };
    image + screens(prompt).map(|screen| screen.to_string().len()).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_stays_bounded_and_seldom_breaks_its_prefix() {
        let mut conversation = Conversation::default();
        let mut trims = 0;
        for turn in 0..240 {
            conversation.note(Passage::Trusted(format!("note {turn}")));
            conversation.note(Passage::Screen("x".repeat(2_000)));
            trims += usize::from(conversation.trim());
            conversation.hear(Reply { native: Some(std::sync::Arc::new(turn)), ..Reply::say("ok") });
        }
        let text = format!("{:?}", conversation.messages());
        assert!(text.matches("xx").count() * 2 < MAX_SCREEN_BYTES + 3 * 2_000);
        assert!(text.contains("note 0") && text.contains(DROPPED));
        assert_eq!(text.matches("native: Some").count(), 11);
        assert_eq!(trims, 19);
    }
}
