//! Reads what it can of a ruleset that is not valid YAML, by trying each of its entries alone.

use std::collections::BTreeSet;

use super::yaml::{LOST, YamlNode};
use crate::RulesetProblem;

/// An entry that had to be left out.
#[derive(Debug)]
pub(super) struct BrokenEntry {
    pub section: String,
    /// Its name, if that can be made out.
    pub name: Option<String>,
    pub first_line: usize,
    pub problem: RulesetProblem,
}

/// The file's content, and the entries that were left out of it.
pub(super) fn read(file: &str, bytes: &[u8]) -> Result<(YamlNode, Vec<BrokenEntry>), RulesetProblem> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if let Ok(root) = YamlNode::parse(file, &text, 1) {
        return Ok((root, Vec::new()));
    }
    let mut lines: Vec<String> = text.lines().map(tidied).collect();
    let mut broken = Vec::new();
    let mut head = String::new();
    let starts = starts(&lines);
    for (&start, &end) in starts.iter().zip(starts.iter().skip(1).chain([&lines.len()])) {
        let chunk = lines[start..end].join("\n");
        let is_entry = is_item(&lines[start]);
        // An entry is tried under its section's key, and after a sibling that sets the indentation.
        if is_entry && !head.contains('\n') {
            head = format!("{head}\n{}- 0", &lines[start][..indent(&lines[start])]);
        }
        let context = if is_entry { &head } else { "\n" };
        let trial = format!("{}\n\n{context}\n{chunk}\n", stand_ins('*', &chunk, "\"\": "));
        if let Err(mut problem) = YamlNode::parse(file, &trial, start + 1) {
            problem.line = problem.line.saturating_sub(4).clamp(start + 1, end);
            let section = if is_entry { &head } else { &chunk }.split(':').next().unwrap_or_default().to_owned();
            broken.push(BrokenEntry { section, name: name_in(&lines[start..end]), first_line: start + 1, problem });
            lines[start..end].fill(String::new());
            let prefix = match head.lines().nth(1) {
                Some(sibling) if is_entry => sibling.trim_end_matches('0'),
                _ => "\"\": ",
            };
            lines[start] = stand_ins('&', &chunk, prefix);
        }
        if !is_entry {
            head = lines[start].clone();
        }
    }
    let text = lines.join("\n");
    Ok((YamlNode::parse(file, &format!("{}\n{text}\n", stand_ins('*', &text, "\"\": ")), 0)?, broken))
}

/// The game takes a tab for a space, except in indentation.
fn tidied(line: &str) -> String {
    let content = line.trim_start();
    if content.is_empty() || content.starts_with('#') || line.starts_with("---") || line.starts_with('%') {
        return String::new();
    }
    format!("{}{}", &line[..line.len() - content.len()], content.replace('\t', " "))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_item(line: &str) -> bool {
    line.split_whitespace().next() == Some("-")
}

/// The lines on which each top-level key, and each entry of a list under one, begins.
fn starts(lines: &[String]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut first = None;
    for (number, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        if !line.starts_with(char::is_whitespace) && !is_item(line) {
            first = None;
            starts.push(number);
        } else {
            let first = *first.get_or_insert(line);
            if is_item(first) && is_item(line) && indent(line) <= indent(first) {
                starts.push(number);
            }
        }
    }
    starts
}

/// A line that anchors a stand-in to every name that follows the sign, so that its aliases fail only if they are used.
fn stand_ins(sign: char, text: &str, prefix: &str) -> String {
    let ends_name = |mark: char| mark.is_whitespace() || ",[]{}".contains(mark);
    let is_name =
        |name: &&str| !name.is_empty() && name.chars().all(|mark| mark.is_alphanumeric() || "_-.".contains(mark));
    let names: BTreeSet<&str> =
        text.split(ends_name).filter_map(|word| word.strip_prefix(sign)).filter(is_name).collect();
    let anchors: Vec<String> = names.iter().map(|name| format!("&{name} !{LOST} {name}")).collect();
    format!("{prefix}!{LOST} [{}]", anchors.join(", "))
}

/// The value of the entry's own `name` or `type`.
fn name_in(lines: &[String]) -> Option<String> {
    let content = |line: &String| line.trim_start_matches([' ', '-']).to_owned();
    let column = lines[0].len() - content(&lines[0]).len();
    let mut own = lines.iter().filter(|line| line.len() - content(line).len() <= column.max(indent(&lines[0]) + 2));
    own.find_map(|line| {
        let line = content(line);
        let (key, value) = line.split_once(':')?;
        let name = value.split('#').next()?.trim().trim_matches(['"', '\'']);
        if super::NAME_KEYS.contains(&key) { Some(name.to_owned()) } else { None }
    })
}
