//! Problems as they are found: by their keys, with no line or suggestion yet.

use std::fmt;
use std::sync::Arc;

use loftworks_voxel::{Cell, Slot};

use crate::document::Name;
use crate::spelling::Speller;
use crate::{Edit, Fix, Input, Kind, Severity, Subject, Value};

/// One step into a TOML value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PathStep {
    Key(String),
    Index(usize),
}

impl From<&str> for PathStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<Slot> for PathStep {
    fn from(slot: Slot) -> Self {
        slot.name().into()
    }
}

impl fmt::Display for PathStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}

/// A position in a project file, by its keys, so that no type needs to carry spans.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyPath {
    pub file: Arc<str>,
    pub steps: Vec<PathStep>,
    /// A line, from 0, within the text that the steps lead to.
    pub row: Option<usize>,
}

impl KeyPath {
    pub fn file(file: impl Into<Arc<str>>) -> Self {
        Self { file: file.into(), steps: Vec::new(), row: None }
    }

    pub fn join(&self, steps: impl IntoIterator<Item = PathStep>) -> Self {
        let mut path = self.clone();
        path.steps.extend(steps);
        path
    }

    pub fn key(&self, key: &str) -> Self {
        self.join([key.into()])
    }

    pub fn index(&self, index: usize) -> Self {
        self.join([PathStep::Index(index)])
    }

    pub fn row(&self, row: usize) -> Self {
        Self { row: Some(row), ..self.clone() }
    }

    pub fn error(&self, message: impl ToString) -> RawProblem {
        let message = message.to_string();
        RawProblem { severity: Severity::Error, at: self.clone(), message, cell: None, fix: None, missing: None }
    }

    pub fn warning(&self, message: impl ToString) -> RawProblem {
        RawProblem { severity: Severity::Warning, ..self.error(message) }
    }

    /// The error for a name that leads nowhere.
    pub fn missing(&self, name: Name) -> RawProblem {
        let noun = name.table.noun();
        let message = match name.text.as_str() {
            "" if noun.starts_with(['a', 'e', 'i']) => format!("this needs an {noun}"),
            "" => format!("this needs a {noun}"),
            text => format!("there is no {noun} `{text}`"),
        };
        RawProblem { missing: Some(Box::new(name)), ..self.error(message) }
    }
}

/// A problem whose line has not been looked up yet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawProblem {
    pub severity: Severity,
    pub at: KeyPath,
    pub message: String,
    pub cell: Option<Cell>,
    pub fix: Option<Box<Fix>>,
    /// A name that leads nowhere. What it may have meant depends on all other names, so that is worked out last.
    pub missing: Option<Box<Name>>,
}

impl RawProblem {
    pub fn with_fix(self, label: &str, edit: Edit) -> Self {
        Self { fix: Some(Box::new(Fix { label: label.to_owned(), edit })), ..self }
    }

    /// Adds a fix that sets or removes what the problem points at.
    pub fn with_value(self, label: &str, value: Option<Value>) -> Self {
        let Some((subject, path)) = self.within_entry() else { return self };
        self.with_fix(label, Edit::Set { subject, path, value })
    }

    /// Adds advice on an unknown word, and a fix that writes the nearest known one or else removes it.
    pub fn with_nearest<'a>(mut self, word: &str, known: impl IntoIterator<Item = &'a str>, removal: &str) -> Self {
        let known = Speller::new(known);
        let nearest = known.nearest(word, None);
        self.message += &format!("; {}", known.advice(nearest, None));
        match nearest {
            Some(nearest) => self.with_value(&format!("Use {nearest}"), Some(nearest.into())),
            None => self.with_value(removal, None),
        }
    }

    /// The same for a problem that points at an unknown key.
    pub fn with_nearest_key<'a>(mut self, known: impl IntoIterator<Item = &'a str>) -> Self {
        let Some((subject, path)) = self.within_entry() else { return self };
        let known = Speller::new(known);
        let Some(nearest) = path.last().and_then(|key| known.nearest(key, None)) else {
            return self.with_value("Remove it", None);
        };
        self.message += &format!("; {}", known.advice(Some(nearest), None));
        self.with_fix(&format!("Use {nearest}"), Edit::RenameKey { subject, path, name: nearest.to_owned() })
    }

    fn within_entry(&self) -> Option<(Subject, Vec<String>)> {
        let subject = Subject::at(&self.at)?;
        let path = self.at.steps[subject.path().len()..].iter().map(PathStep::to_string).collect();
        Some((subject, path))
    }

    /// Whether it points at the value of a field or property, which can always be left out.
    fn is_in_game_data(&self) -> bool {
        let Some((subject, path)) = self.within_entry() else { return false };
        subject.kind.input_at(&subject.kind.steps(&path)) == Some(Input::Value)
    }

    /// Adds advice on an unknown name, and the nearest known one as a fix if it is that of an entry.
    pub fn suggesting(mut self, kind: Option<Kind>, name: &str, known: &Speller<'_>) -> Self {
        // An entry that names itself is another problem.
        let is_alike = |own: Kind| kind == Some(own) || (kind == Some(Kind::Model) && own == Kind::Tile);
        let own = Subject::at(&self.at).filter(|own| is_alike(own.kind)).map(|own| own.name);
        let nearest = known.nearest(name, own.as_deref());
        self.message += &format!("; {}", known.advice(nearest, own.as_deref()));
        let (Some(kind), Some(with)) = (kind, nearest) else {
            return if self.fix.is_none() && self.is_in_game_data() {
                self.with_value("Remove it", None)
            } else {
                self
            };
        };
        let edit = Edit::Replace { subject: kind.named(name), with: with.to_owned(), within: None };
        self.with_fix(&format!("Use {with}"), edit)
    }
}
