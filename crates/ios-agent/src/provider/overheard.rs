//! What a stream says that the client library does not pass on.

use genai::chat::Usage;
use serde::Deserialize;
use serde_json::Value;

use super::claude::Blocks;

/// Gathered from a reply's raw frames.
#[derive(Default)]
pub struct Overheard {
    /// What Groq and Mistral count unasked.
    pub usage: Option<Usage>,
    /// Why Gemini blocked the prompt, or why Responses or Claude declined.
    pub refusal: Option<String>,
    /// A frame that is an error, as a gateway sends when it fails midway.
    pub error: Option<Value>,
    pub blocks: Blocks,
}

impl Overheard {
    pub fn note(&mut self, frame: Value) {
        self.blocks.note(&frame);
        let usage =
            ["/usage", "/x_groq/usage"].iter().find_map(|path| Usage::deserialize(frame.pointer(path)?).ok());
        self.usage = usage.or(self.usage.take());
        let text = |path| frame.pointer(path).and_then(Value::as_str);
        let filtered =
            text("/response/incomplete_details/reason").filter(|reason| *reason == "content_filter");
        let explained = text("/delta/stop_details/explanation").or(text("/delta/stop_details/category"));
        if let Some(refusal) =
            text("/promptFeedback/blockReason").or(text("/refusal")).or(filtered).or(explained)
        {
            self.refusal = Some(refusal.into());
        }
        if text("/error").is_some() {
            self.error = Some(frame);
        }
    }
}
