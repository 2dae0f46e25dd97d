use ios_mcp::tools::{self, ToolCall, split_words};
use serde_json::json;

use crate::assert_has;

#[test]
fn lines_become_calls() {
    for (line, tool, arguments) in [
        ("tap e7", "tap", json!({"target": "e7"})),
        ("tap Don't Allow --role button", "tap", json!({"target": "Don't Allow", "role": "button"})),
        (r#"set_value "Bold Text" on"#, "set_value", json!({"target": "Bold Text", "value": "on"})),
        ("type #1", "type", json!({"text": "#1"})),
        (
            "type --ref e2 two words --submit",
            "type",
            json!({"ref": "e2", "text": "two words", "submit": "true"}),
        ),
        ("type Name -- --clear-first", "type", json!({"target": "Name", "text": "--clear-first"})),
        ("type Name ''", "type", json!({"target": "Name", "text": ""})),
        ("scroll up --until='Row 9'", "scroll", json!({"direction": "up", "until": "Row 9"})),
        (
            "Launch-App x --arguments -a --arguments b",
            "launch_app",
            json!({"bundle_id": "x", "arguments": ["-a", "b"]}),
        ),
        ("observe --region 0,0,9,9", "observe", json!({"region": ["0", "0", "9", "9"]})),
        (r#"steps 'tap A' '{"do":"scroll"}'"#, "steps", json!({"steps": ["tap A", {"do": "scroll"}]})),
    ] {
        let call = ToolCall::from_line(line).unwrap();
        assert_eq!((call.tool.name, call.arguments), (tool, arguments), "{line}");
    }
}

#[test]
fn mistakes_say_what_to_do() {
    for (line, advice) in [
        ("tpa e7", "The nearest is tap"),
        ("set Bold Text on", "put quotes"),
        ("tap A --dobule", "y, double,"),
        ("press --button home", "\nIt takes name."),
        ("scroll --until", "needs a value"),
        ("tap --role a --role b", "twice"),
        ("tap \"A", "not closed"),
        ("", "a verb is needed"),
    ] {
        assert_has(ToolCall::from_line(line).err().unwrap(), advice);
    }
}

#[test]
fn any_word_survives_quoting_and_no_line_panics() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = [" ", "\"", "'", "\\", "--", "=", "a", "é", "\n", "[", "target", "e7", "1e999"];
    for _ in 0..500 {
        let word: String = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
        let quoted = format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""));
        assert_eq!(split_words(&format!("{quoted} {quoted}")).unwrap(), [word.clone(), word.clone()]);
        let verb = tools::all().nth(random.usize(..tools::all().count())).unwrap().verb;
        if let Err(failure) = tools::parse_step(format!("{verb} {word}").into()) {
            assert_eq!(failure.code, ios_mcp::Code::InvalidArgument);
        }
    }
}
