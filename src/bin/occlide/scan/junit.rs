//! `--junit`: the XML that CI services show as test results. A scene is a suite, and a clip is a test.

use std::path::Path;

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use occlide::scan::{Findings, Row, Standing, Take};

use super::table;
use crate::files::{Kind, OutputFile};
use crate::terminal::{count, printable};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

enum TestResult {
    Passed,
    /// A line for each event.
    Failed(Vec<String>),
    Broken(String),
}

struct Suite {
    name: String,
    tests: Vec<(String, TestResult)>,
}

pub struct JUnit {
    file: OutputFile,
    suites: Vec<Suite>,
}

impl JUnit {
    /// Fails if the file cannot be written.
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self {
            file: OutputFile::check(path, Kind::JUnit)?,
            suites: Vec::new(),
        })
    }

    pub fn add(&mut self, name: String, takes: &[Take], findings: &Findings, with_actors: bool) {
        let mut failures = vec![Vec::new(); takes.len()];
        for row in findings.rows().iter().flat_map(Row::by_take) {
            if row.standing() != Some(Standing::Known) {
                failures[row.lead.take].push(describe(&row, with_actors));
            }
        }
        let test = |(index, (take, lines)): (usize, (&Take, Vec<String>))| {
            let result = if findings.untested.iter().any(|run| run.take == index) {
                TestResult::Broken("some frames got no answer".into())
            } else if lines.is_empty() {
                TestResult::Passed
            } else {
                TestResult::Failed(lines)
            };
            let clip = take.clip.as_ref();
            let title = clip.map(|clip| table::clip_title(&clip.name, clip.occurrence));
            (title.unwrap_or("scene".into()), result)
        };
        let tests = takes.iter().zip(failures).enumerate().map(test).collect();
        self.suites.push(Suite { name, tests });
    }

    /// Adds a scene that could not be scanned.
    pub fn add_error(&mut self, name: String, error: String) {
        let tests = vec![("scene".into(), TestResult::Broken(error))];
        self.suites.push(Suite { name, tests });
    }

    pub fn save(&self) -> Result<()> {
        let xml = html! {
            (PreEscaped(DECLARATION))
            testsuites name="occlide scan" { "\n" @for suite in &self.suites { (suite.render()) "\n" } }
            "\n"
        };
        (self.file).write(|out| Ok(out.write_all(xml.into_string().as_bytes())?))
    }
}

/// Replaces an earlier run's results, which must not pass for this one's if it is killed.
pub fn invalidate(path: &Path) {
    if Kind::JUnit.is_at(path) {
        record_refusal(path, "the scan did not finish");
    }
}

/// Writes why a run has no results. It replaces nothing but earlier ones, since the run's inputs may not be known yet.
pub fn record_refusal(path: &Path, cause: &str) {
    if let (true, Ok(mut junit)) = (!path.exists() || Kind::JUnit.is_at(path), JUnit::new(path)) {
        junit.add_error("occlide scan".into(), cause.into());
        // The run's own error is the one to tell.
        let _ = junit.save();
    }
}

impl Suite {
    fn render(&self) -> Markup {
        let results = || self.tests.iter().map(|(_, result)| result);
        let failures = results().filter(|result| matches!(result, TestResult::Failed(_)));
        let errors = results().filter(|result| matches!(result, TestResult::Broken(_)));
        html! {
            testsuite name=(text(&self.name)) tests=(self.tests.len()) failures=(failures.count()) errors=(errors.count()) {
                @for (name, result) in &self.tests {
                    "\n"
                    testcase classname=(text(&self.name)) name=(text(name)) {
                        @match result {
                            TestResult::Passed => {}
                            TestResult::Broken(cause) => { error message=(text(cause)) {} }
                            TestResult::Failed(lines) => {
                                failure type="clipping" message={ (count(lines.len(), "event", "events")) ": " (text(&lines[0])) } {
                                    @for line in lines { (text(line)) "\n" }
                                }
                            }
                        }
                    }
                }
                "\n"
            }
        }
    }
}

/// `maud` escapes markup. This spells out the characters that XML cannot hold at all.
fn text(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn describe(row: &Row, with_actors: bool) -> String {
    let (clash, [a, b]) = (row.lead, row.lead.labels(with_actors));
    let mut facts = vec![format!("{a} × {b} in frames {}", table::frames(row))];
    if clash.at_rest {
        facts.push("as in the rest pose".into());
    } else if clash.severity.is_some() {
        facts.push(format!("severity {}", table::severity(clash)));
        facts.push(format!("{} deep", table::length(clash.depth)));
        facts.push(format!("{} visible", table::visible(clash)));
    }
    facts.extend(table::standing(row));
    facts.extend(row.note().map(|note| format!("noted: {note}")));
    facts.join(", ")
}
