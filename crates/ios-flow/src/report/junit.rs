//! JUnit XML, with retries as Maven Surefire writes them.

use super::{FlowFailure, FlowReport, SuiteReport, Verdict, escape};

impl SuiteReport {
    /// The report as JUnit XML.
    pub fn junit(&self) -> String {
        let (tests, failures, skipped) =
            (self.flows.len(), self.total(Verdict::Failed), self.total(Verdict::NotRun));
        let totals = format!(
            r#"tests="{tests}" failures="{failures}" errors="0" time="{:.3}""#,
            self.duration.as_secs_f64()
        );
        let cases: String = self.flows.iter().map(test_case).collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {totals}>
  <testsuite name="flows" {totals} skipped="{skipped}">
{cases}  </testsuite>
</testsuites>
"#
        )
    }
}

fn test_case(flow: &FlowReport) -> String {
    let mut properties = flow.properties.clone();
    properties.extend(flow.device.is_some().then(|| ("device".into(), flow.device_name())));
    properties.extend((flow.verdict() == Verdict::Flaky).then(|| ("flaky".into(), "true".into())));
    let property = |(name, value): &(String, String)| {
        format!(r#"<property name="{}" value="{}"/>"#, escape(name), escape(value))
    };
    let mut parts =
        vec![format!("<properties>{}</properties>", properties.iter().map(property).collect::<String>())];

    let earlier = flow.attempts.iter().rev().skip(1).rev().filter_map(|attempt| attempt.failure.as_ref());
    parts.extend(flow.failure().map(|last| failure("failure", last, escape(last))));
    parts.extend(earlier.map(|earlier| {
        let tag = if flow.passed() { "flakyFailure" } else { "rerunFailure" };
        failure(tag, earlier, format!("<stackTrace>{}</stackTrace>", escape(earlier)))
    }));
    if flow.verdict() == Verdict::NotRun {
        parts.push(r#"<skipped message="the run ended before its turn"/>"#.into());
    }
    if let warnings @ [_, ..] = flow.warnings().as_slice() {
        parts.push(format!("<system-out>{}</system-out>", escape(warnings.join("\n"))));
    }
    let (name, file, time) = (escape(&flow.name), escape(flow.file.display()), flow.duration().as_secs_f64());
    let body = parts.join("\n      ");
    format!(
        "    <testcase name=\"{name}\" classname=\"{file}\" file=\"{file}\" time=\"{time:.3}\">\n      {body}\n    </testcase>\n"
    )
}

fn failure(tag: &str, failure: &FlowFailure, body: String) -> String {
    let message = escape(format!("{}: {}", failure.place(), failure.cause.message));
    format!(r#"<{tag} type="{}" message="{message}">{body}</{tag}>"#, failure.cause.code)
}
