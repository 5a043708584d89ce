//! Writes sections, keeping their legends' symbols and rewriting only the grids that changed.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::{Choice, Failure, Section};
use loftworks_voxel::{Cell, Place, Side, Size, Slot};
use toml_edit::{InlineTable, Item, Value};

use super::patch::Patch;
use super::values;
use crate::document::{Document, EMPTY, MARKER_GRID, MARKERS};
use crate::{Error, Kind};

impl Patch<'_> {
    pub(super) fn add_section(&mut self, section: &Section) -> Result<(), Error> {
        let subject = Kind::Section.named(&section.name);
        self.add(&subject, toml_edit::table())?;
        self.set(&subject, &["size"], Some(section.size.map(i64::from).into_iter().collect()))?;
        self.set(&subject, &["ground"], section.ground.as_ref().map(Value::from))?;
        self.set(&subject, &["tags"], (!section.tags.is_empty()).then(|| section.tags.iter().collect()))?;
        self.set_section(section)
    }

    pub(super) fn add_wanted_section(&mut self, name: &str, failure: &Failure) -> Result<(), Error> {
        let location = Kind::Location.named(&failure.origin.location);
        let generator = self.project.location(&location.name)?;
        let section = failure.wanted_section(name, generator.location(), self.project.catalogue.kit());
        self.add_section(&section.ok_or_else(|| Error::Refused("no one section would mend this failure".into()))?)?;
        let row = InlineTable::from_iter([("section", Value::from(name)), ("rotate", true.into())]);
        self.set(&location, &["table", &generator.location().table.len().to_string()], Some(row.into()))
    }

    pub(super) fn set_section(&mut self, section: &Section) -> Result<(), Error> {
        check_bounds(section)?;
        let (subject, blank) = (Kind::Section.named(&section.name), Section::default());
        let old = self.project.catalogue.kit().sections.get(&section.name).map_or(&blank, |old| old);
        let source = self.project.sources.get(&self.file_of(&subject)?).and_then(|source| source.document.as_deref());
        let old_symbols: Vec<char> = match source {
            Some(Document::Section(old)) => old.symbols.iter().flat_map(|symbol| symbol.chars()).collect(),
            _ => Vec::new(),
        };
        self.set(&subject, &["size"], Some(section.size.map(i64::from).into_iter().collect()))?;
        for side in Side::ALL.into_iter().filter(|&side| old.edges.side(side) != section.edges.side(side)) {
            let labels = match section.edges.side(side) {
                [] => None,
                [label] => Some(label.into()),
                labels => Some(labels.iter().collect()),
            };
            self.set(&subject, &["edges", side.slot().name()], labels)?;
        }
        if section.edges != old.edges && section.edges == blank.edges {
            self.set(&subject, &["edges"], None)?;
        }

        let entry = self.entry(&subject)?;
        let mut legend: BTreeMap<char, &Choice> = old_symbols.iter().copied().zip(&old.choices).collect();
        let before = Grids::new(old, |_, choice| old_symbols[choice]);
        let after = Grids::new(section, |place, choice| {
            let choice = &section.choices[choice];
            // Two symbols may mean the same, so a square keeps its own if it can.
            let own = before.symbol(place).filter(|own| legend.get(own) == Some(&choice));
            let known = || legend.iter().find(|(_, known)| **known == choice).map(|(&symbol, _)| symbol);
            own.or_else(known).unwrap_or_else(|| {
                let symbol = symbols_for(choice).find(|symbol| !legend.contains_key(symbol)).unwrap_or(EMPTY);
                legend.insert(symbol, choice);
                entry["legend"].or_insert(toml_edit::table());
                values::set(entry, &["legend", &symbol.to_string()], Some(meaning(choice)), false);
                symbol
            })
        });
        // A symbol that nothing uses would keep its tile "used by" this section.
        for symbol in before.used.difference(&after.used) {
            values::set(entry, &["legend", &symbol.to_string()], None, false);
        }
        after.write(&before, entry);
        Ok(())
    }
}

fn check_bounds(section: &Section) -> Result<(), Error> {
    let size = Size::new(section.size[0], section.size[1], section.levels());
    let size = size.map_err(|error| Error::Refused(error.to_string()))?;
    let mut cells =
        section.parts.iter().map(|(place, _)| place.cell).chain(section.markers.iter().map(|marker| marker.cell));
    if let Some(cell) = cells.find(|&cell| !size.contains(cell)) {
        return Err(Error::Refused(format!("cell {cell} is outside the {size} section")));
    }
    match section.parts.iter().find(|&&(_, choice)| choice >= section.choices.len()) {
        Some((place, _)) => Err(Error::Refused(format!("the part at {place} has no tile"))),
        None => Ok(()),
    }
}

/// A section's symbols, square by square.
struct Grids {
    size: [i32; 2],
    /// By level and key, for those that are not empty.
    squares: BTreeMap<(usize, &'static str), Vec<char>>,
    /// The legend's symbols that appear.
    used: BTreeSet<char>,
}

impl Grids {
    fn new(section: &Section, mut symbol: impl FnMut(Place, usize) -> char) -> Self {
        let mut grids = Self { size: section.size, squares: BTreeMap::new(), used: BTreeSet::new() };
        for &(place, choice) in &section.parts {
            let symbol = symbol(place, choice);
            grids.used.insert(symbol);
            grids.put(place.cell, place.slot.name(), symbol);
        }
        for (letter, kind) in MARKERS {
            let markers = section.markers.iter().filter(|marker| marker.kind == kind);
            markers.for_each(|marker| grids.put(marker.cell, MARKER_GRID, letter));
        }
        grids
    }

    fn put(&mut self, cell: Cell, key: &'static str, symbol: char) {
        let [width, depth] = self.size;
        let grid = self.squares.entry((cell.z as usize, key)).or_insert_with(|| vec![EMPTY; (width * depth) as usize]);
        grid[(cell.y * width + cell.x) as usize] = symbol;
    }

    fn symbol(&self, Place { cell, slot }: Place) -> Option<char> {
        let grid = self.squares.get(&(cell.z as usize, slot.name())).filter(|_| cell.x < self.size[0])?;
        grid.get((cell.y * self.size[0] + cell.x) as usize).copied()
    }

    fn levels(&self) -> usize {
        self.squares.keys().last().map_or(0, |&(z, _)| z + 1)
    }

    fn write(&self, before: &Self, entry: &mut Item) {
        let written = (0..).take_while(|&z: &usize| entry.get("level").and_then(|all| all.get(z)).is_some()).count();
        let levels = if self.levels() < before.levels() { self.levels() } else { self.levels().max(written) };
        for z in (levels..written).rev().chain(written..levels) {
            values::set(entry, &["level", &z.to_string()], (z < levels).then(|| InlineTable::new().into()), true);
        }
        let keys = Slot::ALL.map(Slot::name).into_iter().chain([MARKER_GRID]);
        for (z, key) in (0..levels).flat_map(|z| keys.clone().map(move |key| (z, key))) {
            let (squares, is_resized) = (self.squares.get(&(z, key)), self.size != before.size);
            if is_resized || squares != before.squares.get(&(z, key)) {
                let path = ["level", &z.to_string(), key];
                let old = values::find(entry, &path).and_then(|grid| grid.as_str()).filter(|_| !is_resized);
                let text = squares.map(|squares| values::text(&self.spell(squares, old)));
                values::set(entry, &path, text, true);
            }
        }
    }

    /// A grid's text, spaced as its old text was.
    fn spell(&self, squares: &[char], old: Option<&str>) -> String {
        let mut next = squares.iter().copied();
        match old {
            Some(old) => {
                old.chars().filter_map(|mark| if mark.is_whitespace() { Some(mark) } else { next.next() }).collect()
            }
            None => squares.chunks(self.size[0] as usize).flat_map(|row| row.iter().chain(&['\n'])).collect(),
        }
    }
}

/// The letters of its tile's name, then ASCII, accented Latin, Cyrillic and at last ideographs, which are enough for any section.
fn symbols_for(choice: &Choice) -> impl Iterator<Item = char> {
    let initials = choice.tiles.iter().take(1).flat_map(|name| name.rsplit('_')).filter_map(|word| word.chars().next());
    let ranges = [
        'a'..='z',
        'A'..='Z',
        '0'..='9',
        '\u{c0}'..='\u{24f}',
        '\u{410}'..='\u{44f}',
        '\u{4e00}'..='\u{9fff}',
        '\u{20000}'..='\u{2a6df}',
        '\u{ac00}'..='\u{d7a3}',
    ];
    let initials = initials.filter(char::is_ascii_alphanumeric).flat_map(|mark| [mark, mark.to_ascii_uppercase()]);
    initials.chain(ranges.into_iter().flatten())
}

fn meaning(choice: &Choice) -> Value {
    let mut table = InlineTable::new();
    match choice.tiles.as_slice() {
        [tile] if *choice == Choice::tile(tile) => return tile.into(),
        [tile] => table.insert("tile", tile.into()),
        tiles => table.insert("any", tiles.iter().collect()),
    };
    table.extend((choice.chance < 100).then(|| ("chance", i64::from(choice.chance))));
    table.extend(choice.turn.map(|turn| ("turn", i64::from(turn))));
    let flags = [("mirror", choice.mirror), ("spin", choice.spin), ("exact", choice.exact)];
    table.extend(flags.into_iter().filter(|&(_, set)| set));
    table.into()
}
