//! Finds the lines that problems' keys lead to.

use toml_edit::{Document, Item};

use super::{KeyPath, PathStep, Problem, RawProblem};
use crate::Subject;

/// Some TOML text, read once for any number of problems.
pub(crate) struct LineFinder<'a> {
    text: &'a str,
    document: Option<Document<&'a str>>,
    /// Where each line starts.
    starts: Vec<usize>,
    /// How many lines of its file come before the text.
    lines_above: usize,
}

impl<'a> LineFinder<'a> {
    pub fn new(text: &'a str, lines_above: usize) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        Self { text, document: Document::parse(text).ok(), starts: [0].into_iter().chain(later).collect(), lines_above }
    }

    pub fn locate(&self, raw: RawProblem) -> Problem {
        let index = self.line_index(&raw.at);
        let row = self.starts.get(index).and_then(|&start| self.text[start..].lines().next()).unwrap_or_default();
        Problem {
            severity: raw.severity,
            subject: Subject::at(&raw.at),
            cell: raw.cell,
            fix: raw.fix,
            ..Problem::at_line(&raw.at.file, self.lines_above + index + 1, row, raw.message)
        }
    }

    /// The line, from 0, of the deepest key of the path that the text has.
    fn line_index(&self, path: &KeyPath) -> usize {
        let Some(document) = &self.document else { return 0 };
        let mut item: &Item = document.as_item();
        let mut start = 0;
        for step in &path.steps {
            let next = match step {
                PathStep::Key(key) => item.get(key),
                PathStep::Index(index) => item.get(*index),
            };
            let Some(next) = next else { break };
            item = next;
            start = next.span().map_or(start, |span| span.start);
        }
        let line = self.starts.partition_point(|&line_start| line_start <= start) - 1;
        let opening = self.text[start..].lines().next().unwrap_or_default();
        let is_long_text = opening.starts_with("'''") || opening.starts_with(r#"""""#);
        match path.row {
            // TOML drops a line break that follows the opening quotes.
            Some(row) if is_long_text && opening.len() == 3 => line + row + 1,
            Some(row) if is_long_text => line + row,
            _ => line,
        }
    }
}
