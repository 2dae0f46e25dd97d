//! Ways to break a control, and the lines at which a flow should then fail.

use std::sync::{Arc, Mutex};

use ios_mcp::device::Progress;
use ios_mcp::virtual_phone::{EventKind, Fault, VirtualPhone};

use crate::{Task, lock};

/// Shares nothing with any label, so that no selector can still match it.
const NEW_LABEL: &str = "Zzyzx";

/// A control, and the line of the step that touched it.
pub(super) struct Touch {
    pub label: String,
    pub line: usize,
}

/// Each step's line, with the length of the phone's journal as it began.
#[derive(Default)]
pub(super) struct Starts(Arc<Mutex<Vec<(usize, usize)>>>);

impl Starts {
    /// A flow announces each step as `FILE:LINE: title`, and its file is named after the task.
    pub fn listener(&self, task: &Task, phone: &VirtualPhone) -> Progress {
        let (starts, file, phone) = (self.0.clone(), format!("{}:", task.id), phone.clone());
        Arc::new(move |progress| {
            let line = progress.strip_prefix(&file).and_then(|rest| rest.split(':').next()?.parse().ok());
            lock(&starts).extend(line.map(|line| (line, phone.events().len())));
        })
    }

    /// Each control that was touched, with the first step to do so.
    pub fn first_touches(&self, phone: &VirtualPhone) -> Vec<Touch> {
        let mut touches: Vec<Touch> = Vec::new();
        for (index, event) in phone.events().into_iter().enumerate() {
            if let EventKind::Touch { control: Some(label), .. } = event.kind
                && touches.iter().all(|touch| touch.label != label)
                && let Some(&(line, _)) = lock(&self.0).iter().rfind(|(_, start)| *start <= index)
            {
                touches.push(Touch { label, line });
            }
        }
        touches
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Breakage {
    Removed,
    Relabelled,
    Dead,
}

impl Breakage {
    pub fn fault(self, label: &str) -> Fault {
        match self {
            Self::Removed => Fault::RemoveControl(label.into()),
            Self::Relabelled => Fault::Relabel { from: label.into(), to: NEW_LABEL.into() },
            Self::Dead => Fault::DeadControl(label.into()),
        }
    }

    /// The step that touches the control. For a dead one, or an optional step, also the next command that is not
    /// optional. For a missing one, also an earlier command that looks for it. For a relabelled one, which an id
    /// still finds, also the next command that goes by its label.
    pub fn right_lines(self, touch: &Touch, yaml: &str) -> Vec<usize> {
        let commands = commands(yaml);
        // The touch may be nested in its command, as in a `repeat`.
        let begun = commands.partition_point(|(line, _)| *line <= touch.line);
        let (earlier, rest) = commands.split_at(begun.saturating_sub(1));
        let step = rest.first().map_or("", |(_, text)| text);
        let is_optional = |text: &str| text.contains("optional: true");
        let mut lines = vec![touch.line];
        if self == Self::Dead || is_optional(step) {
            lines.extend(rest.iter().skip(1).find(|(_, text)| !is_optional(text)).map(|(line, _)| line));
        }
        if self != Self::Dead {
            let names = [Some(touch.label.as_str()), step.split('"').nth(1)];
            let seeks = |text: &str| names.iter().flatten().any(|name| text.contains(&format!("\"{name}\"")));
            lines.extend(earlier.iter().filter(|(_, text)| seeks(text)).map(|(line, _)| line));
        }
        if self == Self::Relabelled {
            let label = format!("\"{}\"", touch.label);
            lines.extend(rest.iter().skip(1).find(|(_, text)| text.contains(&label)).map(|(line, _)| line));
        }
        lines
    }
}

/// A recording's commands, each with the line that it starts on.
fn commands(yaml: &str) -> Vec<(usize, String)> {
    let mut commands: Vec<(usize, String)> = Vec::new();
    for (text, line) in yaml.lines().zip(1..) {
        match commands.last_mut() {
            Some((_, command)) if !text.starts_with("- ") => command.push_str(text),
            _ => commands.push((line, text.into())),
        }
    }
    commands
}
