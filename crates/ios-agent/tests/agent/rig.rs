//! A virtual iPhone with an agent on it, and shorthand for scripts.

use std::sync::{Arc, Mutex};

use ios_agent::model::{Message, Reply};
use ios_agent::{Agent, Control, Event, ModelError, Report, Scripted, Setup};
use ios_mcp::virtual_phone::apps::SETTINGS;
use ios_mcp::virtual_phone::{Options, VirtualPhone};
use serde_json::{Value, json};

pub const BOLD: &str = "turn on bold text";
pub const TEXT_PAGE: &str = "Display & Text Size";

/// What a model was shown, one text a turn.
pub type Shown = Arc<Mutex<Vec<String>>>;

pub fn phone_on(bundle: &str, page: &str) -> VirtualPhone {
    let phone = VirtualPhone::new(Options::default());
    assert!(phone.open_page(bundle, page));
    phone
}

pub fn settings(page: &str) -> VirtualPhone {
    phone_on(SETTINGS, page)
}

pub fn is_on(phone: &VirtualPhone, key: &str) -> bool {
    phone.value(SETTINGS, key).as_deref() == Some("1")
}

pub async fn agent_with(phone: &VirtualPhone, setup: Setup) -> Agent {
    Agent::new(ios_mcp::open_virtual(phone, Default::default()).await.unwrap(), setup)
}

/// A model that gives these replies and then repeats the last, and checks that each call got its result.
/// Its judge passes anything, so whatever is refused has been refused by the checks.
pub fn script(replies: impl IntoIterator<Item = Reply>) -> (Setup, Shown) {
    let (replies, shown) = (Vec::from_iter(replies), Shown::default());
    let log = shown.clone();
    let model = Scripted::from_fn(move |request| {
        for pair in request.messages[1..].chunks(2) {
            let [Message::Reply(reply), Message::Prompt(prompt)] = pair else {
                panic!("turns do not alternate")
            };
            assert_eq!(reply.calls.len(), prompt.results.len());
        }
        let Some(Message::Prompt(prompt)) = request.messages.last() else { panic!("no prompt") };
        let mut log = log.lock().unwrap();
        log.push(prompt.text());
        replies.get(log.len() - 1).or(replies.last()).cloned().ok_or(ModelError::Rejected("no script".into()))
    });
    (Setup::new(Arc::new(model.with_judge(Reply::met()))), shown)
}

pub async fn run(phone: &VirtualPhone, goal: &str, replies: impl IntoIterator<Item = Reply>) -> Report {
    agent_with(phone, script(replies).0).await.run(goal, &Control::default()).await
}

pub fn events(agent: &Agent) -> Arc<Mutex<Vec<Event>>> {
    let events = Arc::new(Mutex::new(Vec::new()));
    let sink = events.clone();
    agent.watch(move |event| sink.lock().unwrap().push(event.clone()));
    events
}

pub fn tap(target: &str) -> Value {
    json!({"do": "tap", "target": target})
}

pub fn set(target: &str, value: &str) -> Value {
    json!({"do": "set_value", "target": target, "value": value})
}

pub fn type_into(target: &str, text: &str) -> Value {
    json!({"do": "type", "target": target, "text": text})
}

pub fn holds(target: &str, value: &str) -> Value {
    json!({"target": target, "value": value})
}

pub fn shows(target: &str) -> Value {
    json!({"target": target})
}

pub fn act(steps: &[Value]) -> Reply {
    Reply::call("act", json!({"steps": steps}))
}

pub fn finish(steps: &[Value], checks: &[Value]) -> Reply {
    Reply::call(
        "act",
        json!({"steps": steps, "checks": checks, "done": {"success": true, "summary": "Done."}}),
    )
}

pub fn answer(steps: &[Value], answer: &str) -> Reply {
    Reply::call(
        "act",
        json!({"steps": steps, "done": {"success": true, "summary": "Read.", "answer": answer}}),
    )
}

pub fn give_up() -> Reply {
    Reply::call("act", json!({"done": {"success": false, "summary": "It will not work."}}))
}

/// The whole of [`BOLD`], from the first page of Settings.
pub fn bold_route() -> Reply {
    finish(&[tap("Accessibility"), tap(TEXT_PAGE), set("Bold Text", "on")], &[holds("Bold Text", "on")])
}
