//! Writing what runs and tools report into the transcript.

use ios_agent::{Counters, Event, Report, StepRecord, Verdict};
use ios_mcp::Reply;
use ios_mcp::screen::one_line;
use ios_mcp::session::Effect;

use super::transcript::{Kind, Tone};
use super::{App, Mode, Work};
use crate::app::text::sentence;

impl App {
    pub(super) fn on_agent(&mut self, event: Event) {
        match event {
            // The goal has been echoed, and screens come from the session in every mode.
            Event::Started(_) | Event::Screen(_) | Event::TurnFailed(_) => {}
            Event::TurnStarted { model, .. } => {
                self.model = Some(Ok(model));
                self.set_phase("Thinking", []);
            }
            Event::Judging { .. } => self.set_phase("Judging", []),
            Event::Reasoning(piece) => self.stream(Kind::Reasoning, &piece),
            Event::Text(piece) => self.stream(Kind::Speech, &piece),
            Event::Retrying { cause, wait } => {
                self.held.clear();
                self.transcript
                    .push(Kind::Doubt, &format!("{}; trying again in {wait:.1?}", sentence(&cause)));
            }
            Event::TurnEnded { .. } => {
                std::mem::take(&mut self.held)
                    .into_iter()
                    .for_each(|(kind, piece)| self.transcript.stream(kind, &piece));
                self.transcript.end_stream();
                self.set_phase("Checking", []);
            }
            Event::Planned(steps) => self.set_phase("Acting", steps.iter().map(ToString::to_string)),
            Event::Step(step) => self.on_step(&step),
            Event::Note(note) => self.transcript.push(Kind::Note, &note),
            Event::Steered(message) => {
                self.steering.pop_front();
                self.echo(&message);
            }
            Event::ClaimRejected(findings) => {
                let reasons: String = findings.iter().map(|finding| format!("\n{finding}")).collect();
                self.transcript.push(Kind::Doubt, &format!("The model's claim did not stand{reasons}"));
            }
            Event::Counters(counters) => self.running = Some(counters),
            Event::Finished(report) => self.on_report(*report),
        }
    }

    fn stream(&mut self, kind: Kind, piece: &str) {
        if self.streams {
            self.transcript.stream(kind, piece);
        } else {
            self.held.push((kind, piece.to_owned()));
        }
    }

    fn set_phase(&mut self, label: &str, plan: impl IntoIterator<Item = String>) {
        if let Some(activity) = &mut self.activity {
            (activity.label, activity.plan) = (label.to_owned(), plan.into_iter().collect());
        }
    }

    fn on_step(&mut self, step: &StepRecord) {
        let kind = match step.played.result {
            Ok(Effect::NoChange) => Kind::Doubt,
            Ok(_) => Kind::Done,
            Err(_) => Kind::Failed,
        };
        self.transcript.push(kind, &step.summary);
        if let Some(activity) = &mut self.activity {
            activity.plan.pop_front();
            if activity.plan.is_empty() {
                self.set_phase("Checking", []);
            }
        }
    }

    fn on_report(&mut self, report: Report) {
        let tone = match report.verdict {
            Verdict::Verified => Tone::Good,
            Verdict::Unverified => Tone::Unsure,
            Verdict::Contradicted | Verdict::Failed => Tone::Bad,
        };
        self.transcript.gap();
        let text = report.to_string();
        // Its last line also names the device, which the status bar does here.
        let account = text.rsplit_once('\n').map_or(&*text, |(account, _)| account);
        for (index, line) in account.lines().enumerate() {
            let kind = if index == 0 { Kind::Verdict(tone) } else { Kind::Report(tone) };
            self.transcript.push(kind, &sentence(line.trim_start()));
        }
        self.transcript.push(Kind::Cost(tone), &report.counters.to_string());
        self.running = Some(report.counters);
        self.finished = self.totals();
        (self.running, self.report) = (None, Some(report));
    }

    /// Everything that has been spent since the app opened.
    pub(in crate::app) fn totals(&self) -> Counters {
        let mut totals = self.finished;
        if let Some(run) = self.running {
            totals.turns += run.turns;
            totals.actions += run.actions;
            totals.usage += run.usage;
            if run.turns > 0 {
                totals.cost_usd = totals.cost_usd.zip(run.cost_usd).map(|(earlier, cost)| earlier + cost);
            }
        }
        totals
    }

    pub(super) fn on_progress(&mut self, progress: &str) {
        match &mut self.activity {
            Some(activity) if activity.work == Work::Opening => {
                let earlier = std::mem::replace(&mut activity.label, sentence(progress));
                self.transcript.push(Kind::Note, &earlier);
            }
            Some(activity) => activity.label = sentence(progress),
            None => {}
        }
    }

    pub(super) fn on_reply(&mut self, reply: &Reply) {
        let (Reply { text, is_error, json, .. }, is_beside) = (reply, !self.panes().digest.is_empty());
        let finds_none = ["toolchain_missing", "device_unavailable"].iter().any(|code| json["code"] == *code);
        match self.activity.as_ref().map(|activity| activity.work) {
            Some(Work::Glancing) if !is_error => {}
            Some(Work::Reading) if !is_error && is_beside => self.toast = Some("Screen read"),
            Some(Work::Reading) if !is_error => self.transcript.push(Kind::Output, text),
            // Having no default device is no fault: the picker comes next.
            Some(Work::Opening) if finds_none && self.wanted.device.is_none() => {
                self.transcript.push(Kind::Note, json["message"].as_str().unwrap_or(text));
            }
            _ => match split_off_screen(reply) {
                Some((summary, screen)) => {
                    self.push_summary(summary, reply);
                    if !is_beside && self.mode == Mode::Manual {
                        self.transcript.push(Kind::Output, screen);
                    }
                }
                None => self.transcript.push(if *is_error { Kind::Failed } else { Kind::Output }, text),
            },
        }
    }

    fn push_summary(&mut self, summary: &str, Reply { is_error, json, .. }: &Reply) {
        if let Some(steps) = json["steps"].as_array() {
            let kinds = steps.iter().map(|step| match step["played"]["result"]["Ok"].as_str() {
                Some("no_change") => Kind::Doubt,
                Some(_) => Kind::Done,
                None => Kind::Failed,
            });
            let kinds = kinds.chain(std::iter::repeat(Kind::Output));
            return kinds.zip(summary.lines()).for_each(|(kind, line)| self.transcript.push(kind, line));
        }
        match json["device"]["name"].as_str() {
            _ if *is_error => self.transcript.push(Kind::Failed, summary),
            Some(device) => self.transcript.push(Kind::Done, &format!("opened {}", one_line(device))),
            None if json["effect"] == "no_change" => {
                self.transcript.push(Kind::Doubt, &format!("{summary}: no change"))
            }
            None => self.transcript.push(Kind::Done, summary),
        }
    }
}

/// What a reply says was done, and the screen that it ends with.
fn split_off_screen(Reply { text, json, .. }: &Reply) -> Option<(&str, &str)> {
    let screen = json["screen"].as_str()?.trim_end();
    Some((text.strip_suffix(screen)?.trim_end(), screen)).filter(|(summary, _)| !summary.is_empty())
}
