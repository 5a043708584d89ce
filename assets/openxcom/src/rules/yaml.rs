//! YAML as the game reads it: scalars stay text until they are used, the first of two equal keys wins, and an
//! alias is its anchor's latest meaning.

use std::collections::BTreeMap;
use std::rc::Rc;

use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::Fault;

/// The tag of a stand-in for what could not be read.
pub(super) const LOST: &str = "lost";
/// Aliases share their nodes, so a short file can mean a vast or deep one.
const MAX_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Node(Rc<Inner>);

#[derive(Debug)]
struct Inner {
    file: Rc<str>,
    line: usize,
    tag: Option<String>,
    value: Value,
    depth: usize,
    nodes: usize,
}

#[derive(Debug)]
enum Value {
    Plain(String),
    Quoted(String),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
}

impl Node {
    fn new(file: &Rc<str>, line: usize, tag: Option<String>, value: Value) -> Self {
        let children = if let Value::List(children) | Value::Map(children) = &value { &children[..] } else { &[] };
        let depth = children.iter().map(|child| child.0.depth + 1).max().unwrap_or(0);
        let nodes = children.iter().fold(1, |nodes: usize, child| nodes.saturating_add(child.0.nodes));
        Self(Rc::new(Inner { file: Rc::clone(file), line, tag, value, depth, nodes }))
    }

    /// The first document. The text's first line is line `first_line` of the file.
    pub(super) fn parse(file: &str, text: &str, first_line: usize) -> Result<Self, Fault> {
        let (file, mut parser) = (Rc::from(file), Parser::new_from_str(text));
        let line_of = |line: usize| (line + first_line).saturating_sub(1);
        let fault = |line, cause: &str| Fault { file: String::from(&*file), line, cause: cause.to_owned() };
        let (mut anchors, mut open) = (BTreeMap::<usize, Self>::new(), Vec::new());
        loop {
            let (event, mark) =
                parser.next_token().map_err(|error| fault(line_of(error.marker().line()), error.info()))?;
            let line = line_of(mark.line());
            let (anchor, node) = match event {
                Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                    open.push((anchor, tag.map(|tag| tag.suffix), line, Vec::new()));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some((anchor, tag, line, children)) = open.pop() else { continue };
                    let value = if event == Event::MappingEnd { Value::Map(children) } else { Value::List(children) };
                    (anchor, Self::new(&file, line, tag, value))
                }
                Event::Scalar(text, style, anchor, tag) => {
                    let value = if style == TScalarStyle::Plain { Value::Plain(text) } else { Value::Quoted(text) };
                    (anchor, Self::new(&file, line, tag.map(|tag| tag.suffix), value))
                }
                Event::Alias(anchor) => {
                    let node = anchors.get(&anchor).ok_or_else(|| fault(line, "an alias is inside its own anchor"))?;
                    (0, node.used_at(line))
                }
                Event::StreamEnd => return Ok(Self::new(&file, line, None, Value::Plain(String::new()))),
                _ => continue,
            };
            if node.0.depth > MAX_DEPTH {
                return Err(fault(line, &format!("this is nested more than {MAX_DEPTH} deep")));
            }
            if anchor != 0 {
                anchors.insert(anchor, node.clone());
            }
            match open.last_mut() {
                Some((.., children)) => children.push(node),
                None => return Ok(node),
            }
        }
    }

    /// What an alias gives. A stand-in has no place of its own, so it takes the alias's.
    fn used_at(&self, line: usize) -> Self {
        match &self.0.value {
            Value::Plain(name) if self.tag() == Some(LOST) => {
                Self::new(&self.0.file, line, self.0.tag.clone(), Value::Plain(name.clone()))
            }
            _ => self.clone(),
        }
    }

    /// A list that is reported at this node's place.
    pub(super) fn list_here(&self, items: Vec<Self>) -> Self {
        Self::new(&self.0.file, self.0.line, None, Value::List(items))
    }

    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { file: self.0.file.to_string(), line: self.0.line, cause: cause.into() }
    }

    /// Its file and line.
    pub fn place(&self) -> String {
        format!("{}:{}", self.0.file, self.0.line)
    }

    pub(super) fn line(&self) -> usize {
        self.0.line
    }

    pub(super) fn tag(&self) -> Option<&str> {
        self.0.tag.as_deref()
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.0.value, Value::Plain(text) if matches!(&**text, "" | "~" | "null"))
    }

    fn value(&self) -> Result<&Value, Fault> {
        match &self.0.value {
            Value::Plain(name) if self.tag() == Some(LOST) => {
                Err(self.fault(format!("`*{name}` is needed, and has no anchor before it that can be read")))
            }
            value => Ok(value),
        }
    }

    fn expected(&self, what: &str) -> Fault {
        self.fault(match &self.0.value {
            Value::Plain(text) | Value::Quoted(text) => format!("expected {what}, not `{text}`"),
            Value::List(_) => format!("expected {what}, not a list"),
            Value::Map(_) => format!("expected {what}, not keys and values"),
        })
    }

    pub fn text(&self) -> Result<&str, Fault> {
        match self.value()? {
            Value::Plain(text) | Value::Quoted(text) if !text.is_empty() => Ok(text),
            _ => Err(self.expected("a name")),
        }
    }

    /// Leading zeros do not make it octal.
    pub fn number(&self) -> Result<i32, Fault> {
        self.value()?;
        let parse = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => i32::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        self.text().ok().and_then(parse).ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(&self) -> Result<bool, Fault> {
        match self.text().map(str::to_lowercase).as_deref() {
            Ok("true" | "yes" | "on" | "1") => Ok(true),
            Ok("false" | "no" | "off" | "0") => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// Anything but a list is a list of one.
    pub fn items(&self) -> Result<&[Self], Fault> {
        Ok(match self.value()? {
            Value::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        })
    }

    pub fn numbers(&self) -> Result<Vec<i32>, Fault> {
        self.items()?.iter().map(Self::number).collect()
    }

    /// Every pair, even those whose key came before. Those merged in by `<<` come last, so its own keys win.
    pub(super) fn all_pairs(&self) -> Result<impl Iterator<Item = (&str, &Self)>, Fault> {
        let Value::Map(children) = self.value()? else { return Err(self.expected("keys and values")) };
        let written = children.as_chunks().0.iter().filter_map(|[key, value]| Some((key.text().ok()?, value)));
        let (merges, mut pairs): (Vec<_>, Vec<_>) = written.partition(|(key, _)| *key == "<<");
        for (_, sources) in merges {
            self.bounded()?;
            for source in sources.items()? {
                pairs.extend(source.all_pairs()?);
            }
        }
        Ok(pairs.into_iter())
    }

    pub fn pairs(&self) -> Result<Vec<(&str, &Self)>, Fault> {
        let mut seen = std::collections::BTreeSet::new();
        Ok(self.all_pairs()?.filter(|(key, _)| seen.insert(*key)).collect())
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.all_pairs().ok()?.find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    pub fn need(&self, key: &str) -> Result<&Self, Fault> {
        self.all_pairs().map(drop)?;
        self.get(key).ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }

    /// Refuses a node that aliases have made too large to walk.
    pub(super) fn bounded(&self) -> Result<&Self, Fault> {
        match self.0.nodes <= MAX_NODES {
            true => Ok(self),
            false => Err(self.fault(format!("with its aliases written out, this has over {MAX_NODES} values"))),
        }
    }

    /// The same with its aliases written out, and without what could not be read. It must be bounded.
    pub fn to_yaml(&self) -> Option<Yaml> {
        let is_bare = |text: &str| matches!(text, "true" | "false") || text.parse::<f64>().is_ok();
        Some(match self.value().ok()? {
            _ if self.is_null() => Yaml::Null,
            // The emitter writes a real number as it is spelled, which keeps `007` a name.
            Value::Plain(text) if is_bare(text) => Yaml::Real(text.clone()),
            Value::Plain(text) | Value::Quoted(text) => Yaml::String(text.clone()),
            Value::List(items) => Yaml::Array(items.iter().filter_map(Self::to_yaml).collect()),
            Value::Map(_) => mapping(self.pairs().ok()?.into_iter().map(|(key, value)| (key, value.to_yaml()))),
        })
    }
}

/// Leaves out the keys that have no value.
pub(crate) fn mapping<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<Yaml>)>) -> Yaml {
    Yaml::Hash(pairs.into_iter().filter_map(|(key, value)| Some((text(key), value?))).collect())
}

/// The emitter quotes it if it could be taken for anything else.
pub(crate) fn text(text: &str) -> Yaml {
    Yaml::String(text.to_owned())
}

pub(crate) fn number(number: impl Into<i64>) -> Yaml {
    Yaml::Integer(number.into())
}

/// Sets or removes one key of a mapping, in its place.
pub(crate) fn put(mapping: &mut Yaml, key: &str, value: Option<Yaml>) {
    match (mapping, value) {
        (Yaml::Hash(pairs), Some(value)) => drop(pairs.replace(text(key), value)),
        (Yaml::Hash(pairs), None) => drop(pairs.remove(&text(key))),
        _ => {}
    }
}

pub(crate) fn emit(document: &Yaml) -> Vec<u8> {
    let mut written = String::new();
    yaml_rust2::YamlEmitter::new(&mut written).dump(document).expect("memory takes any write");
    format!("{}\n", written.trim_start_matches("---\n")).into_bytes()
}
