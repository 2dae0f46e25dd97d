//! What a stream says that the client library does not pass on.

use genai::chat::Usage;
use serde::Deserialize;
use serde_json::Value;

/// Gathered from a reply's raw frames.
#[derive(Default)]
pub struct Overheard {
    /// What Groq and Mistral count unasked.
    pub usage: Option<Usage>,
    /// Why Gemini blocked the prompt, or why Responses declined.
    pub refusal: Option<String>,
    /// A frame that is an error, which is how Ollama fails midway.
    pub error: Option<Value>,
}

impl Overheard {
    pub fn note(&mut self, frame: Value) {
        let usage =
            ["/usage", "/x_groq/usage"].iter().find_map(|path| Usage::deserialize(frame.pointer(path)?).ok());
        self.usage = usage.or(self.usage.take());
        let text = |path| frame.pointer(path).and_then(Value::as_str);
        let filtered =
            text("/response/incomplete_details/reason").filter(|reason| *reason == "content_filter");
        if let Some(refusal) = text("/promptFeedback/blockReason").or(text("/refusal")).or(filtered) {
            self.refusal = Some(refusal.into());
        }
        if text("/error").is_some() {
            self.error = Some(frame);
        }
    }
}
