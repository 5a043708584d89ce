//! A section's text grids, and its outline: the rest of its file, which stays small however large the section is.

use std::ops::Range;
use std::sync::Arc;

use loftworks_voxel::{Direction, MarkerKind, Slot};
use memchr::memmem::Finder;

pub(crate) const EMPTY: char = '.';
pub(crate) const MARKERS: [(char, MarkerKind); 3] =
    [('L', MarkerKind::Landing), ('S', MarkerKind::Spawn), ('O', MarkerKind::Objective)];

/// The first for a direction is the one that is written.
pub(crate) const FACINGS: [(char, Direction); 13] = [
    ('^', Direction::North),
    ('↗', Direction::NorthEast),
    ('>', Direction::East),
    ('↘', Direction::SouthEast),
    ('v', Direction::South),
    ('↙', Direction::SouthWest),
    ('<', Direction::West),
    ('↖', Direction::NorthWest),
    ('↑', Direction::North),
    ('→', Direction::East),
    ('↓', Direction::South),
    ('V', Direction::South),
    ('←', Direction::West),
];

const QUOTES: &str = "'''";
/// Starts what stands in for a grid. It is for private use, and a file that has it keeps its grids in place.
const STAND_IN: char = '\u{e000}';

/// One of the grids that a level may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grid {
    Parts(Slot),
    Markers,
    /// Of the markers, which are read first.
    Facings,
}

impl Grid {
    pub fn all() -> impl Iterator<Item = Self> {
        Slot::ALL.into_iter().map(Self::Parts).chain([Self::Markers, Self::Facings])
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Parts(slot) => slot.name(),
            Self::Markers => "marker",
            Self::Facings => "facing",
        }
    }
}

/// The lines of a grid that are not blank, each with its number from 0.
pub(crate) fn grid_rows(grid: &str) -> impl Iterator<Item = (usize, &str)> {
    grid.lines().enumerate().filter(|(_, row)| !row.trim_start().is_empty())
}

/// The same, if there is one for each cell of a section's depth.
pub(super) fn checked_rows(grid: &str, depth: i32) -> Result<Vec<(usize, &str)>, String> {
    let rows: Vec<(usize, &str)> = grid_rows(grid).collect();
    if rows.len() != depth as usize {
        return Err(format!("this grid has {} rows, and the section is {depth} cells deep", rows.len()));
    }
    Ok(rows)
}

/// A row's symbols but the empty ones, each with its x, if it has one for each cell of a section's width.
pub(super) fn checked_symbols(row: &str, width: i32) -> Result<impl Iterator<Item = (i32, char)>, String> {
    let marks = row.chars().filter(|mark| !mark.is_whitespace());
    let count = marks.clone().count();
    if count != width as usize {
        return Err(format!("this row has {count} symbols, and the section is {width} cells wide"));
    }
    Ok((0_i32..).zip(marks).filter(|&(_, mark)| mark != EMPTY))
}

/// A section's file with a short stand-in for each grid, so that reading or editing it as TOML costs little.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline {
    pub text: String,
    whole: Arc<String>,
    /// Where each grid that was taken out lies between its quotes, in the whole text.
    taken_out: Vec<Range<usize>>,
}

impl Outline {
    /// With every grid in place.
    pub fn whole(text: &Arc<String>) -> Self {
        Self { text: text.to_string(), whole: Arc::clone(text), taken_out: Vec::new() }
    }

    /// Takes out whatever looks like a grid. The reader proves the guess, by finding each stand-in as a level's grid.
    pub fn new(whole: &Arc<String>) -> Self {
        let quotes = Finder::new(QUOTES);
        let find_quotes = |from: usize| quotes.find(&whole.as_bytes()[from..]).map(|at| from + at);
        let mut outline = Self { text: String::new(), whole: Arc::clone(whole), taken_out: Vec::new() };
        let mut copied = 0;
        let mut searched = 0;
        while let Some(opening) = find_quotes(searched) {
            let start = opening + QUOTES.len();
            searched = start;
            let line = whole[..opening].rsplit('\n').next().unwrap_or_default();
            let key = line.trim().strip_suffix('=').map(str::trim_end);
            if Grid::all().any(|grid| Some(grid.key()) == key)
                && let Some(end) = find_quotes(start)
            {
                if whole[copied..start].contains(STAND_IN) {
                    return Self::whole(whole);
                }
                outline.text += &format!("{}{STAND_IN}{}", &whole[copied..start], outline.taken_out.len());
                outline.taken_out.push(start..end);
                copied = end;
                searched = end + QUOTES.len();
            }
        }
        if whole[copied..].contains(STAND_IN) {
            return Self::whole(whole);
        }
        outline.text += &whole[copied..];
        outline
    }

    /// How many grids were taken out.
    pub fn count(&self) -> usize {
        self.taken_out.len()
    }

    /// The grid that a value stands in for, from its opening quotes on.
    pub fn taken_out(&self, value: &str) -> Option<&str> {
        let number: usize = value.strip_prefix(STAND_IN)?.parse().ok()?;
        Some(&self.whole[self.taken_out.get(number)?.clone()])
    }

    /// A grid's text, given its value in the outline.
    pub fn grid<'a>(&'a self, value: &'a str) -> &'a str {
        let Some(text) = self.taken_out(value) else { return value };
        // TOML drops a line break that follows the opening quotes.
        text.strip_prefix('\n').or(text.strip_prefix("\r\n")).unwrap_or(text)
    }

    /// A value that stands in for a new grid, which is numbered after the outline's own.
    pub fn stand_in(&self, added: usize) -> String {
        format!("{QUOTES}{STAND_IN}{}{QUOTES}", self.count() + added)
    }

    /// An edited outline with its grids put back. Each added one starts on a new line.
    pub fn filled(&self, edited: &str, added: &[String], line_break: &str) -> String {
        if self.count() + added.len() == 0 {
            return edited.to_owned();
        }
        let mut text = String::with_capacity(self.whole.len() + edited.len());
        let opening = format!("{QUOTES}{STAND_IN}");
        let mut stretches = edited.split(&opening);
        text += stretches.next().unwrap_or_default();
        for stretch in stretches {
            let (digits, rest) = stretch.split_at(stretch.find(QUOTES).unwrap_or(0));
            let number: usize = digits.parse().unwrap_or(usize::MAX);
            if let Some(range) = self.taken_out.get(number) {
                text.extend([QUOTES, &self.whole[range.clone()], rest]);
            } else if let Some(grid) = added.get(number - self.count()) {
                text.extend([QUOTES, line_break, grid, rest]);
            } else {
                text.extend([&opening, stretch]);
            }
        }
        text
    }
}
