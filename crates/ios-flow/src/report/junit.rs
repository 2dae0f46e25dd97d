//! JUnit XML, with retries as Maven Surefire writes them.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::{FlowFailure, FlowReport, SuiteReport, Verdict};

impl SuiteReport {
    /// The report as JUnit XML.
    pub fn junit(&self) -> String {
        let (mut report, mut suite) = (Report::unnamed(), TestSuite::new("flows"));
        suite.set_time(self.duration).add_test_cases(self.flows.iter().map(test_case));
        report.set_time(self.duration).add_test_suite(suite);
        report.to_string().expect("text can be written to memory")
    }
}

fn test_case(flow: &FlowReport) -> TestCase {
    let (mut case, file) = (TestCase::new(legal(&flow.name), status(flow)), legal(flow.file.display()));
    case.set_classname(&file).set_time(flow.duration()).extra.insert("file".into(), file.into());
    case.add_properties(flow.properties.iter().map(|(name, value)| (legal(name), legal(value))));
    if flow.device.is_some() {
        case.add_property(("device", legal(flow.device_name()).as_str()));
    }
    if flow.verdict() == Verdict::Flaky {
        case.add_property(("flaky", "true"));
    }
    if let warnings @ [_, ..] = flow.warnings().as_slice() {
        case.set_system_out(legal(warnings.join("\n")));
    }
    case
}

fn status(flow: &FlowReport) -> TestCaseStatus {
    let message = |failure: &FlowFailure| legal(format!("{}: {}", failure.place(), failure.cause.message));
    let Some((last, earlier)) = flow.attempts.split_last() else {
        return TestCaseStatus::skipped().set_message("the run ended before its turn").clone();
    };
    let mut status = TestCaseStatus::success();
    if let Some(failure) = &last.failure {
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(failure.cause.code.to_string()).set_message(message(failure));
        status.set_description(legal(failure));
    }
    for failure in earlier.iter().filter_map(|attempt| attempt.failure.as_ref()) {
        let mut rerun = TestRerun::new(NonSuccessKind::Failure);
        rerun.set_type(failure.cause.code.to_string()).set_message(message(failure));
        rerun.set_stack_trace(legal(failure));
        status.add_rerun(rerun);
    }
    status
}

/// quick-junit lets U+FFFE and U+FFFF through, which XML forbids, and drops all that follows an unfinished escape sequence.
fn legal(text: impl ToString) -> String {
    text.to_string()
        .replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
