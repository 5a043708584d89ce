//! YAML as the game reads it: scalars stay text until they are used, the first of two equal keys wins, and an
//! alias is its anchor's latest meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::RulesetProblem;

/// The tag of a stand-in for what could not be read.
pub(super) const LOST: &str = "lost";
/// Aliases share their nodes, so a short file can mean a vast or deep one.
const MAX_NODES: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct YamlNode(Arc<YamlNodeData>);

#[derive(Debug)]
struct YamlNodeData {
    file: Arc<str>,
    line: usize,
    tag: Option<String>,
    value: YamlValue,
    depth: usize,
    nodes: usize,
}

#[derive(Debug)]
enum YamlValue {
    Plain(String),
    Quoted(String),
    List(Vec<YamlNode>),
    /// Keys and values in turn.
    Map(Vec<YamlNode>),
}

/// A list or mapping whose end has not been read yet.
struct OpenCollection {
    anchor: usize,
    tag: Option<String>,
    line: usize,
    children: Vec<YamlNode>,
}

impl YamlNode {
    fn new(file: &Arc<str>, line: usize, tag: Option<String>, value: YamlValue) -> Self {
        let children =
            if let YamlValue::List(children) | YamlValue::Map(children) = &value { &children[..] } else { &[] };
        let depth = children.iter().map(|child| child.0.depth + 1).max().unwrap_or(0);
        let nodes = children.iter().fold(1, |nodes: usize, child| nodes.saturating_add(child.0.nodes));
        Self(Arc::new(YamlNodeData { file: Arc::clone(file), line, tag, value, depth, nodes }))
    }

    /// The first document. The text's first line is line `first_line` of the file.
    pub(super) fn parse(file: &str, text: &str, first_line: usize) -> Result<Self, RulesetProblem> {
        let file = Arc::from(file);
        let mut parser = Parser::new_from_str(text);
        let line_of = |line: usize| (line + first_line).saturating_sub(1);
        let problem = |line, cause: &str| RulesetProblem { file: String::from(&*file), line, cause: cause.to_owned() };
        let mut anchors: BTreeMap<usize, Self> = BTreeMap::new();
        let mut open = Vec::new();
        loop {
            let (event, mark) =
                parser.next_token().map_err(|error| problem(line_of(error.marker().line()), error.info()))?;
            let line = line_of(mark.line());
            let (anchor, node) = match event {
                Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                    open.push(OpenCollection { anchor, tag: tag.map(|tag| tag.suffix), line, children: Vec::new() });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let Some(OpenCollection { anchor, tag, line, children }) = open.pop() else { continue };
                    let value =
                        if event == Event::MappingEnd { YamlValue::Map(children) } else { YamlValue::List(children) };
                    (anchor, Self::new(&file, line, tag, value))
                }
                Event::Scalar(text, style, anchor, tag) => {
                    let value =
                        if style == TScalarStyle::Plain { YamlValue::Plain(text) } else { YamlValue::Quoted(text) };
                    (anchor, Self::new(&file, line, tag.map(|tag| tag.suffix), value))
                }
                Event::Alias(anchor) => {
                    let node =
                        anchors.get(&anchor).ok_or_else(|| problem(line, "an alias is inside its own anchor"))?;
                    (0, node.used_at(line))
                }
                Event::StreamEnd => return Ok(Self::new(&file, line, None, YamlValue::Plain(String::new()))),
                _ => continue,
            };
            if node.0.depth > MAX_DEPTH {
                return Err(problem(line, &format!("this is nested more than {MAX_DEPTH} deep")));
            }
            if anchor != 0 {
                anchors.insert(anchor, node.clone());
            }
            match open.last_mut() {
                Some(parent) => parent.children.push(node),
                None => return Ok(node),
            }
        }
    }

    /// What an alias gives. A stand-in has no line of its own, so it takes the alias's.
    fn used_at(&self, line: usize) -> Self {
        match &self.0.value {
            YamlValue::Plain(name) if self.tag() == Some(LOST) => {
                Self::new(&self.0.file, line, self.0.tag.clone(), YamlValue::Plain(name.clone()))
            }
            _ => self.clone(),
        }
    }

    /// A list that is reported at this node's line.
    pub(super) fn list_here(&self, items: Vec<Self>) -> Self {
        Self::new(&self.0.file, self.0.line, None, YamlValue::List(items))
    }

    pub fn problem(&self, cause: impl Into<String>) -> RulesetProblem {
        RulesetProblem { file: self.0.file.to_string(), line: self.0.line, cause: cause.into() }
    }

    /// Its file and line.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.0.file, self.0.line)
    }

    pub fn file(&self) -> &str {
        &self.0.file
    }

    pub(super) fn line(&self) -> usize {
        self.0.line
    }

    pub(super) fn tag(&self) -> Option<&str> {
        self.0.tag.as_deref()
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.0.value, YamlValue::Plain(text) if is_null(text))
    }

    fn value(&self) -> Result<&YamlValue, RulesetProblem> {
        match &self.0.value {
            YamlValue::Plain(name) if self.tag() == Some(LOST) => {
                Err(self.problem(format!("`*{name}` is needed, and has no anchor before it that can be read")))
            }
            value => Ok(value),
        }
    }

    fn expected(&self, what: &str) -> RulesetProblem {
        self.problem(match &self.0.value {
            YamlValue::Plain(text) | YamlValue::Quoted(text) => format!("expected {what}, not `{text}`"),
            YamlValue::List(_) => format!("expected {what}, not a list"),
            YamlValue::Map(_) => format!("expected {what}, not keys and values"),
        })
    }

    pub fn text(&self) -> Result<&str, RulesetProblem> {
        match self.value()? {
            YamlValue::Plain(text) | YamlValue::Quoted(text) if !text.is_empty() => Ok(text),
            _ => Err(self.expected("a name")),
        }
    }

    /// Leading zeros do not make it octal.
    pub fn number(&self) -> Result<i32, RulesetProblem> {
        self.value()?;
        let parse = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => i32::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        };
        self.text().ok().and_then(parse).ok_or_else(|| self.expected("a whole number"))
    }

    pub fn flag(&self) -> Result<bool, RulesetProblem> {
        match self.text().map(str::to_lowercase).as_deref() {
            Ok("true" | "yes" | "on" | "1") => Ok(true),
            Ok("false" | "no" | "off" | "0") => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    /// Anything but a list is a list of one.
    pub fn items(&self) -> Result<&[Self], RulesetProblem> {
        Ok(match self.value()? {
            YamlValue::List(items) => items,
            YamlValue::Plain(text) if is_null(text) => &[],
            _ => std::slice::from_ref(self),
        })
    }

    pub fn numbers(&self) -> Result<Vec<i32>, RulesetProblem> {
        self.items()?.iter().map(Self::number).collect()
    }

    /// Every pair, even those whose key came before. Those merged in by `<<` come last, so its own keys win.
    pub(super) fn all_pairs(&self) -> Result<Vec<(&str, &Self)>, RulesetProblem> {
        let YamlValue::Map(children) = self.value()? else { return Err(self.expected("keys and values")) };
        let written = children.as_chunks().0.iter().filter_map(|[key, value]| Some((key.text().ok()?, value)));
        let (merges, mut pairs): (Vec<_>, Vec<_>) = written.partition(|(key, _)| *key == "<<");
        for (_, sources) in merges {
            self.bounded()?;
            for source in sources.items()? {
                pairs.extend(source.all_pairs()?);
            }
        }
        Ok(pairs)
    }

    pub fn pairs(&self) -> Result<Vec<(&str, &Self)>, RulesetProblem> {
        let mut seen = std::collections::BTreeSet::new();
        let mut pairs = self.all_pairs()?;
        pairs.retain(|(key, _)| seen.insert(*key));
        Ok(pairs)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.all_pairs().ok()?.into_iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    pub fn need(&self, key: &str) -> Result<&Self, RulesetProblem> {
        self.all_pairs()?;
        self.get(key).ok_or_else(|| self.problem(format!("`{key}` is missing")))
    }

    /// Refuses a node that aliases have made too large to walk.
    pub(super) fn bounded(&self) -> Result<&Self, RulesetProblem> {
        if self.0.nodes > MAX_NODES {
            return Err(self.problem(format!("with its aliases written out, this has over {MAX_NODES} values")));
        }
        Ok(self)
    }

    /// The same with its aliases written out, and without what could not be read. It must be bounded.
    pub fn to_yaml(&self) -> Option<Yaml> {
        let is_bare = |text: &str| matches!(text, "true" | "false") || text.parse::<f64>().is_ok();
        Some(match self.value().ok()? {
            YamlValue::Plain(text) if is_null(text) => Yaml::Null,
            // The emitter writes a real number as it is spelled, which keeps `007` a name.
            YamlValue::Plain(text) if is_bare(text) => Yaml::Real(text.clone()),
            YamlValue::Plain(text) | YamlValue::Quoted(text) => Yaml::String(text.clone()),
            YamlValue::List(items) => Yaml::Array(items.iter().filter_map(Self::to_yaml).collect()),
            YamlValue::Map(_) => mapping(self.pairs().ok()?.into_iter().map(|(key, value)| (key, value.to_yaml()))),
        })
    }
}

fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null")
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

/// None if it is empty, so that its key is left out.
pub(crate) fn list(items: Vec<Yaml>) -> Option<Yaml> {
    if items.is_empty() { None } else { Some(Yaml::Array(items)) }
}

pub(crate) fn number_list<T: Copy + Into<i64>>(numbers: &[T]) -> Option<Yaml> {
    list(numbers.iter().copied().map(number).collect())
}

/// Whether two values mean the same, however their numbers are held and their keys ordered.
pub(crate) fn is_same(one: &Yaml, other: &Yaml) -> bool {
    match (one, other) {
        (Yaml::Array(one), Yaml::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_same(one, other))
        }
        (Yaml::Hash(one), Yaml::Hash(other)) => {
            one.len() == other.len()
                && one.iter().all(|(key, one)| other.get(key).is_some_and(|other| is_same(one, other)))
        }
        (Yaml::Real(spelled), Yaml::Integer(number)) | (Yaml::Integer(number), Yaml::Real(spelled)) => {
            spelled.parse() == Ok(*number)
        }
        (Yaml::Real(spelled), Yaml::Boolean(flag)) | (Yaml::Boolean(flag), Yaml::Real(spelled)) => {
            spelled.parse() == Ok(*flag)
        }
        _ => one == other,
    }
}

/// The keys and values of a mapping.
pub(crate) fn pairs(mapping: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    mapping.as_hash().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str()?, value)))
}

/// Sets or removes one key of a mapping, and moves no other.
pub(crate) fn put(mapping: &mut Yaml, key: &str, value: Option<Yaml>) {
    let Yaml::Hash(pairs) = mapping else { return };
    if let Some(value) = value {
        pairs.replace(text(key), value);
    } else {
        pairs.remove(&text(key));
    }
}

pub(crate) fn emit(document: &Yaml) -> Vec<u8> {
    let mut written = String::new();
    yaml_rust2::YamlEmitter::new(&mut written).dump(document).expect("memory takes any write");
    format!("{}\n", written.trim_start_matches("---\n")).into_bytes()
}
