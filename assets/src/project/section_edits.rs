//! Writes sections, keeping their legends' symbols and rewriting only the grids that changed.

use std::collections::BTreeMap;

use loftworks_mapgen::{Choice, Failure, Section};
use loftworks_voxel::{Cell, Side, Slot};
use toml_edit::{InlineTable, Item, Value};

use super::patch::{self, Patch};
use crate::document::{Document, EMPTY, MARKER_GRID, MARKERS};
use crate::{Error, Kind};

impl Patch<'_> {
    pub(super) fn add_section(&mut self, section: &Section) -> Result<(), Error> {
        let subject = Kind::Section.named(&section.name);
        let list = |names: &[String]| (!names.is_empty()).then(|| names.iter().collect::<Value>());
        self.add(&subject, toml_edit::table(), None)?;
        self.set(&subject, &["size"], Some(section.size.map(i64::from).into_iter().collect()))?;
        self.set(&subject, &["ground"], section.ground.as_ref().map(Value::from))?;
        self.set(&subject, &["tags"], list(&section.tags))?;
        for (side, labels) in Side::ALL.into_iter().filter_map(|side| Some((side, list(section.edges.side(side))?))) {
            self.set(&subject, &["edges", side.slot().name()], Some(labels))?;
        }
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
        let subject = Kind::Section.named(&section.name);
        let source = self.project.sources.get(&self.file_of(&subject)?).and_then(|source| source.document.as_deref());
        let old = if let Some(Document::Section(old)) = source { Some(old) } else { None };
        let old_symbols = old
            .iter()
            .flat_map(|old| old.symbols.iter().filter_map(|symbol| symbol.chars().next()).zip(&old.section.choices));
        let mut legend: BTreeMap<char, &Choice> = old_symbols.collect();

        let mut used = vec![false; section.choices.len()];
        section.parts.iter().for_each(|&(_, choice)| used[choice] = true);
        let entry = self.entry(&subject)?;
        let mut symbols = Vec::new();
        for (choice, used) in section.choices.iter().zip(used) {
            let known = legend.iter().find(|(_, known)| **known == choice).map(|(&symbol, _)| symbol);
            let symbol =
                known.or_else(|| symbols_for(choice).find(|symbol| !legend.contains_key(symbol))).unwrap_or(EMPTY);
            if used && legend.insert(symbol, choice).is_none() {
                entry["legend"].or_insert(toml_edit::table())[symbol.to_string()] = Item::Value(meaning(choice));
            }
            symbols.push(if used { symbol } else { EMPTY });
        }
        // A symbol that nothing uses would keep its tile "used by" this section.
        let was_drawn = |choice: &Choice| {
            old.is_some_and(|old| old.section.parts.iter().any(|&(_, index)| old.section.choices[index] == *choice))
        };
        let is_drawn = |choice: &Choice| symbols.iter().any(|symbol| legend.get(symbol) == Some(&choice));
        for (symbol, _) in legend.iter().filter(|(_, choice)| !is_drawn(choice) && was_drawn(choice)) {
            entry["legend"].as_table_like_mut().map(|legend| legend.remove(&symbol.to_string()));
        }
        if old.is_none_or(|old| old.section.size != section.size) {
            patch::set(entry, &["size"], Some(section.size.map(i64::from).into_iter().collect()), true);
        }
        for side in Side::ALL
            .into_iter()
            .filter(|&side| old.is_some_and(|old| old.section.edges.side(side) != section.edges.side(side)))
        {
            patch::set(entry, &["edges", side.slot().name()], Some(section.edges.side(side).iter().collect()), true);
        }
        write_grids(entry, section, &symbols);
        Ok(())
    }
}

fn write_grids(entry: &mut Item, section: &Section, symbols: &[char]) {
    let [width, depth] = section.size.map(|side| side as usize);
    let mut grids: BTreeMap<(i32, &str), Vec<char>> = BTreeMap::new();
    let mut put = |cell: Cell, grid, symbol| {
        grids.entry((cell.z, grid)).or_insert_with(|| vec![EMPTY; width * depth])
            [cell.y as usize * width + cell.x as usize] = symbol;
    };
    section.parts.iter().for_each(|&(place, choice)| put(place.cell, place.slot.name(), symbols[choice]));
    for (letter, kind) in MARKERS {
        section
            .markers
            .iter()
            .filter(|marker| marker.kind == kind)
            .for_each(|marker| put(marker.cell, MARKER_GRID, letter));
    }
    let written = |entry: &Item| {
        (0..).take_while(|&z: &usize| entry.get("level").and_then(|levels| levels.get(z)).is_some()).count()
    };
    let levels = grids.keys().last().map_or(0, |&(z, _)| z as usize + 1);
    for z in (levels..written(entry)).rev() {
        patch::set(entry, &["level", &z.to_string()], None, true);
    }
    for z in 0..levels {
        if z >= written(entry) {
            patch::set(entry, &["level", &z.to_string()], Some(InlineTable::new().into()), true);
        }
        for name in Slot::ALL.map(Slot::name).into_iter().chain([MARKER_GRID]) {
            let (old, new) = (entry["level"][z].get(name).and_then(Item::as_str), grids.get(&(z as i32, name)));
            let is_same = old.zip(new).is_some_and(|(old, new)| {
                let mut rows = old.lines().filter(|row| !row.trim().is_empty());
                let matches = |row: &[char]| {
                    rows.next()
                        .is_some_and(|old| old.chars().filter(|mark| !mark.is_whitespace()).eq(row.iter().copied()))
                };
                new.chunks(width).all(matches) && rows.next().is_none()
            });
            if !is_same {
                let rows = new
                    .map(|squares| squares.chunks(width).flat_map(|row| row.iter().chain(&['\n'])).collect::<String>());
                patch::set(entry, &["level", &z.to_string(), name], rows.as_deref().map(patch::text), true);
            }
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
    table.extend([("mirror", choice.mirror), ("spin", choice.spin)].into_iter().filter(|&(_, set)| set));
    table.into()
}
