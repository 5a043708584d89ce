//! What is wrong with a project, each with its file, line and a suggestion.

mod lines;
mod raw;

use std::fmt;

use loftworks_voxel::Cell;
use serde::Serialize;

pub(crate) use self::lines::LineFinder;
pub(crate) use self::raw::{KeyPath, PathStep, RawProblem};
use crate::{Edit, Subject};

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Something cannot be used as written.
    Error,
    /// Something works, but probably not as meant.
    Warning,
}

/// Something that is wrong with a project.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// The file, from the project's folder, with `/` between folders.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// What is wrong and, if there is a likely fix, what to do.
    pub message: String,
    /// The text of that line.
    pub excerpt: String,
    /// The entry that has the problem.
    #[serde(skip)]
    pub subject: Option<Subject>,
    /// Where in it, if it is a section.
    #[serde(skip)]
    pub cell: Option<Cell>,
    /// A likely way to mend it.
    #[serde(skip)]
    pub fix: Option<Box<Fix>>,
}

/// A way to mend a problem.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fix {
    /// A few words for its button.
    pub label: String,
    /// What it does.
    pub edit: Edit,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)?;
        if self.excerpt.is_empty() { Ok(()) } else { write!(f, "\n  {} | {}", self.line, self.excerpt) }
    }
}

impl Problem {
    /// One that points at a line whose text is given.
    pub(crate) fn at_line(file: &str, line: usize, row: &str, message: String) -> Self {
        let excerpt = row.split('\r').next().unwrap_or_default().trim().chars().take(120).collect();
        let file = file.to_owned();
        Self { severity: Severity::Error, file, line, message, excerpt, subject: None, cell: None, fix: None }
    }

    /// One that is about a whole file.
    pub(crate) fn with_file(severity: Severity, file: &str, message: impl ToString) -> Self {
        Self { severity, ..Self::at_line(file, 1, "", message.to_string()) }
    }
}

/// Errors first, then by file and line, and each once.
pub(crate) fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    fn rank(problem: &Problem) -> (Severity, &str, usize, &str) {
        (problem.severity, &problem.file, problem.line, &problem.message)
    }
    problems.sort_by(|one, other| rank(one).cmp(&rank(other)));
    problems.dedup();
    problems
}
