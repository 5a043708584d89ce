//! Mistakes in a project, each with its file, line and a suggestion.

use std::collections::BTreeMap;
use std::fmt;

use loftworks_voxel::Cell;
use serde::Serialize;
use toml_edit::{Document, Item};

use crate::words::nearest;
use crate::{Edit, Kind, Subject, Value};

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

/// A mistake in a project.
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
    /// The entry that is at fault.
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

/// A place in a project file, by its keys, so that no type needs to carry spans.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub file: String,
    /// Keys and list positions.
    pub path: Vec<String>,
    /// A line, from 0, within the text that the path leads to.
    pub row: Option<usize>,
}

impl Spot {
    pub fn file(file: &str) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    pub fn key(&self, key: impl ToString) -> Self {
        let mut spot = self.clone();
        spot.path.push(key.to_string());
        spot
    }

    pub fn row(&self, row: usize) -> Self {
        Self { row: Some(row), ..self.clone() }
    }

    pub fn error(&self, message: impl ToString) -> Fault {
        Fault { severity: Severity::Error, spot: self.clone(), message: message.to_string(), cell: None, fix: None }
    }

    pub fn warning(&self, message: impl ToString) -> Fault {
        Fault { severity: Severity::Warning, ..self.error(message) }
    }

    /// The line of the deepest key of the path that the file has.
    fn line_in(&self, document: &Document<&str>) -> usize {
        let text = document.raw();
        let (mut item, mut start): (&Item, usize) = (document.as_item(), 0);
        for key in &self.path {
            let Some(next) = item.get(key).or_else(|| item.get(key.parse::<usize>().ok()?)) else { break };
            (item, start) = (next, next.span().map_or(start, |span| span.start));
        }
        let opening = text[start..].lines().next().filter(|line| line.starts_with("'''") || line.starts_with(r#"""""#));
        // TOML drops a line break that follows the opening quotes.
        line_of(text, start) + self.row.zip(opening).map_or(0, |(row, line)| row + usize::from(line.len() == 3))
    }
}

/// A problem whose line has not been looked up yet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub severity: Severity,
    pub spot: Spot,
    pub message: String,
    pub cell: Option<Cell>,
    pub fix: Option<Box<Fix>>,
}

impl Fault {
    pub fn with_fix(self, label: &str, edit: Edit) -> Self {
        Self { fix: Some(Box::new(Fix { label: label.to_owned(), edit })), ..self }
    }

    /// Adds a fix that sets or removes what is at the fault's own spot.
    pub fn with_value(self, label: &str, value: Option<Value>) -> Self {
        let Some(subject) = Subject::at(&self.spot) else { return self };
        let path = self.spot.path[subject.path().len()..].to_vec();
        self.with_fix(label, Edit::Set { subject, path, value })
    }

    /// Adds help for an unknown name, and the nearest known one as a fix.
    pub fn suggesting<'a>(
        mut self,
        kind: Option<Kind>,
        name: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) -> Self {
        // An entry that names itself is another mistake.
        let is_alike = |own: Kind| kind == Some(own) || (kind, own) == (Some(Kind::Model), Kind::Tile);
        let own = Subject::at(&self.spot).filter(|own| is_alike(own.kind)).map(|own| own.name);
        let known = known.filter(|name| Some(*name) != own.as_ref());
        self.message += &format!("; {}", suggest(name, known.clone().map(String::as_str)));
        match kind.zip(nearest(name, known.map(String::as_str))) {
            Some((kind, with)) => self.with_fix(
                &format!("Use {with}"),
                Edit::Replace { subject: kind.named(name), with: with.to_owned(), within: None },
            ),
            None => self,
        }
    }
}

/// Looks up the faults' lines, reading each file's text once.
pub(crate) fn locate<'a>(faults: &[Fault], text_of: impl Fn(&str) -> &'a str) -> Vec<Problem> {
    let mut documents = BTreeMap::new();
    let problem = |Fault { severity, spot, message, cell, fix }: &Fault| {
        let text = text_of(&spot.file);
        let document = documents.entry(spot.file.clone()).or_insert_with(|| Document::parse(text).ok());
        let line = document.as_ref().map_or(1, |document| spot.line_in(document));
        let plain = Problem::new(*severity, &spot.file, text, line, message.clone());
        Problem { subject: Subject::at(spot), cell: *cell, fix: fix.clone(), ..plain }
    };
    faults.iter().map(problem).collect()
}

/// Errors first, then by file and line, and each once.
pub(crate) fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by(|one, other| {
        (one.severity, &one.file, one.line, &one.message).cmp(&(
            other.severity,
            &other.file,
            other.line,
            &other.message,
        ))
    });
    problems.dedup();
    problems
}

impl Problem {
    pub(crate) fn new(severity: Severity, file: &str, text: &str, line: usize, message: String) -> Self {
        let row = text.lines().nth(line - 1).and_then(|row| row.split('\r').next());
        let excerpt = row.unwrap_or_default().trim().chars().take(120).collect();
        Self { severity, file: file.to_owned(), line, message, excerpt, subject: None, cell: None, fix: None }
    }

    pub(crate) fn from_toml(file: &str, text: &str, error: &toml::de::Error) -> Self {
        let message = error.message().trim().replace('\n', ": ");
        // serde words these as "unknown field `x`, expected one of `a`, `b`".
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let message = match (message.split_once(", expected"), quoted.as_slice()) {
            (Some((unknown, _)), [word, known @ ..]) if unknown.starts_with("unknown") => {
                format!("{unknown}; {}", suggest(word, known.iter().copied()))
            }
            _ => in_plain_words(&message),
        };
        let line = line_of(text, error.span().map_or(0, |span| span.start));
        let mut problem = Self::new(Severity::Error, file, text, line, message);
        // Word processors and web pages put these in, and they look like what was meant.
        let looks_plain = |mark: &char| (mark.is_whitespace() && !mark.is_ascii()) || "\u{200b}‘’“”".contains(*mark);
        let row = text.lines().nth(line - 1).unwrap_or_default();
        if let Some(mark) = row.split(" #").next().unwrap_or_default().chars().find(looks_plain) {
            problem.message +=
                &format!("; this line has U+{:04X}, which is not a plain space or quote", u32::from(mark));
        }
        problem
    }
}

/// serde calls numbers by the names of their types.
fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.to_owned() };
    let least = i64::from(expected.starts_with("a nonzero"));
    let (least, most): (i64, i64) = match expected.trim_start_matches("a nonzero ") {
        "u8" => (least, u8::MAX.into()),
        "u16" => (least, u16::MAX.into()),
        "u32" => (least, u32::MAX.into()),
        "i8" => (i8::MIN.into(), i8::MAX.into()),
        "i16" => (i16::MIN.into(), i16::MAX.into()),
        "i32" | "u64" => return format!("{found}, expected a whole number"),
        _ => return message.to_owned(),
    };
    format!("{found}, expected a whole number from {least} to {most}")
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The nearest known word as a question, or else some of the choices.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".into(),
        None => {
            let listed: Vec<String> = known.iter().take(LISTED).map(|name| format!("`{name}`")).collect();
            format!("the choices are {}{}", listed.join(", "), if known.len() > LISTED { " and more" } else { "" })
        }
    }
}
