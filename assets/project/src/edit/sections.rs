//! Writes sections, keeping their legends' symbols and rewriting only the rows that changed.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_mapgen::{Choice, Edges, Failure, PrefabKind, Section, SketchChanges};
use loftworks_voxel::{Cell, Marker, Place, Side, Size};
use toml_edit::{InlineTable, Value};

use super::entities::values_table;
use super::grids::GridChanges;
use super::patch::Patch;
use crate::document::{EMPTY, FACINGS, Grid, MARKERS, SectionDocument};
use crate::{Error, Kind, Subject};

impl Patch<'_> {
    pub(super) fn add_section(&mut self, section: &Section) -> Result<(), Error> {
        let subject = Subject::of_section(section);
        self.add(&subject, toml_edit::table())?;
        self.set(&subject, &["size"], Some(section.size.map(i64::from).into_iter().collect()))?;
        self.set(&subject, &["ground"], section.ground.as_ref().map(Value::from))?;
        let tags = if section.tags.is_empty() { None } else { Some(section.tags.iter().collect()) };
        self.set(&subject, &["tags"], tags)?;
        if !section.themes.is_empty() {
            self.set(&subject, &["themes"], Some(section.themes.iter().collect()))?;
        }
        if let Some(PrefabKind::Whole { health }) = section.prefab {
            self.set(&subject, &["whole"], Some(true.into()))?;
            self.set(&subject, &["health"], health.map(|health| i64::from(health).into()))?;
        }
        if !section.properties.is_empty() {
            self.set(&subject, &["properties"], Some(values_table(&section.properties)))?;
        }
        self.set_section(section)
    }

    pub(super) fn add_wanted_section(&mut self, name: &str, failure: &Failure) -> Result<(), Error> {
        let location = Kind::Location.named(&failure.origin.location);
        let generator = self.project.location(&location.name)?;
        let section = failure.wanted_section(name, generator.location(), self.project.catalogue().kit());
        self.add_section(&section.ok_or(Error::NoSectionWanted)?)?;
        let row = InlineTable::from_iter([("section", Value::from(name)), ("rotate", true.into())]);
        self.set(&location, &["table", &generator.location().table.len().to_string()], Some(row.into()))
    }

    pub(super) fn set_section(&mut self, section: &Section) -> Result<(), Error> {
        let cells = section.parts.iter().map(|(place, _)| place.cell).chain(section.markers.iter().map(|one| one.cell));
        check_bounds(section.size, cells)?;
        if let Some(&(place, _)) = section.parts.iter().find(|&&(_, choice)| choice >= section.choices.len()) {
            return Err(Error::PartWithoutTile(place));
        }
        let subject = Subject::of_section(section);
        let blank = Section::new(&section.name, section.size);
        let (old, document) = match self.written_section(&subject) {
            Some((old, document)) => (old, Some(document)),
            None => (&blank, None),
        };
        self.set(&subject, &["size"], Some(section.size.map(i64::from).into_iter().collect()))?;
        self.set_edges(&subject, &old.edges, &section.edges)?;

        if section.terrain != old.terrain || (section.size != old.size && !old.terrain.is_empty()) {
            self.set_terrain(&subject, &section.terrain, section.size)?;
        }
        self.set_rows(&subject, &old.buildings, &section.buildings)?;

        let mut drawing = SectionDrawing::new(old, document, section.size);
        let parts: BTreeMap<Place, usize> = section.parts.iter().copied().collect();
        for &(place, _) in old.parts.iter().filter(|(place, _)| !parts.contains_key(place)) {
            drawing.set_part(place, None);
        }
        for &(place, _) in &section.parts {
            drawing.set_part(place, Some(&section.choices[parts[&place]]));
        }
        let mut markers: BTreeMap<Cell, Option<Marker>> = old.markers.iter().map(|one| (one.cell, None)).collect();
        // Of several on one cell, the last kind in the table counts.
        for (_, kind) in MARKERS {
            markers.extend(section.markers.iter().filter(|one| one.kind == kind).map(|one| (one.cell, Some(*one))));
        }
        for (cell, marker) in markers {
            drawing.set_marker(cell, marker);
        }
        self.write_drawing(&subject, drawing)?;
        self.set_rows(&subject, &old.placed, &section.placed)?;
        self.set_entities(&subject, old, &section.entities)
    }

    pub(super) fn draw(&mut self, subject: &Subject, changes: &SketchChanges) -> Result<(), Error> {
        let SketchChanges { parts, markers, placed, entities, terrain, buildings, .. } = changes;
        self.file_of(subject)?;
        let (old, document) = self.written_section(subject).ok_or_else(|| Error::Removed(subject.clone()))?;
        check_bounds(old.size, parts.iter().map(|(place, _)| place.cell).chain(markers.iter().map(|&(cell, _)| cell)))?;
        if let Some(terrain) = terrain {
            self.set_terrain(subject, terrain, old.size)?;
        }
        if let Some(buildings) = buildings {
            self.set_rows(subject, &old.buildings, buildings)?;
        }

        let mut drawing = SectionDrawing::new(old, Some(document), old.size);
        for (place, choice) in parts {
            drawing.set_part(*place, choice.as_ref());
        }
        for &(cell, marker) in markers {
            drawing.set_marker(cell, marker);
        }
        self.write_drawing(subject, drawing)?;
        if let Some(placed) = placed {
            self.set_rows(subject, &old.placed, placed)?;
        }
        if let Some(entities) = entities {
            self.set_entities(subject, old, entities)?;
        }
        Ok(())
    }

    fn set_edges(&mut self, subject: &Subject, old: &Edges, new: &Edges) -> Result<(), Error> {
        for side in Side::ALL.into_iter().filter(|&side| old.side(side) != new.side(side)) {
            let labels = match new.side(side) {
                [] => None,
                [label] => Some(label.into()),
                labels => Some(labels.iter().collect()),
            };
            self.set(subject, &["edges", side.slot().name()], labels)?;
        }
        if new != old && *new == Edges::default() {
            self.set(subject, &["edges"], None)?;
        }
        Ok(())
    }

    fn write_drawing(&mut self, subject: &Subject, drawing: SectionDrawing<'_>) -> Result<(), Error> {
        let after = drawing.counts_after();
        for (symbol, choice) in drawing.added_symbols.iter().filter(|(symbol, _)| after.symbols.contains(symbol)) {
            self.entry(subject)?["legend"].or_insert(toml_edit::table());
            self.set(subject, &["legend", &symbol.to_string()], Some(meaning(choice)))?;
        }
        // A symbol that nothing uses would keep its tile "used by" this section.
        for symbol in after.dropped_symbols {
            self.set(subject, &["legend", &symbol.to_string()], None)?;
        }
        self.write_grids(subject, drawing.grids, after.levels_before, after.levels)
    }
}

impl<'a> Patch<'a> {
    /// A section with its tiles under their present names, and as its file has it.
    fn written_section(&self, subject: &Subject) -> Option<(&'a Section, &'a SectionDocument)> {
        let catalogue = self.project.catalogue();
        let document = catalogue.index.exact(subject.kind, &subject.name)?.section()?;
        Some((catalogue.drawn(subject)?, document))
    }
}

fn check_bounds([width, depth]: [i32; 2], cells: impl Iterator<Item = Cell> + Clone) -> Result<(), Error> {
    let size = Size::new(width, depth, cells.clone().map(|cell| cell.z).fold(0, i32::max).saturating_add(1))?;
    match cells.into_iter().find(|&cell| !size.contains(cell)) {
        Some(cell) => Err(Error::OutsideSection { cell, size }),
        None => Ok(()),
    }
}

/// Changes to a section's parts and markers, as the symbols that its file needs for them.
struct SectionDrawing<'a> {
    old: &'a Section,
    document: Option<&'a SectionDocument>,
    /// Every symbol, old and added.
    legend: BTreeMap<char, &'a Choice>,
    added_symbols: Vec<(char, &'a Choice)>,
    /// A stroke paints one choice again and again.
    last_symbol: Option<char>,
    grids: GridChanges,
}

/// What a section holds once a drawing is made.
struct Counts {
    /// Those that the drawing wrote.
    symbols: BTreeSet<char>,
    /// Those that were in use, and are not any more.
    dropped_symbols: Vec<char>,
    levels_before: usize,
    levels: usize,
}

impl<'a> SectionDrawing<'a> {
    fn new(old: &'a Section, document: Option<&'a SectionDocument>, size: [i32; 2]) -> Self {
        let symbols = document.map_or(&[][..], |document| &document.symbols);
        let legend = symbols.iter().copied().zip(&old.choices).collect();
        let grids = GridChanges { size, starts_afresh: size != old.size, symbols: BTreeMap::new() };
        Self { old, document, legend, added_symbols: Vec::new(), last_symbol: None, grids }
    }

    fn old_symbol(&self, cell: Cell, grid: Grid) -> char {
        let Some(document) = self.document else { return EMPTY };
        match grid {
            Grid::Parts(slot) => document.choice_at(cell.at(slot)).map_or(EMPTY, |choice| document.symbols[choice]),
            Grid::Markers => marker_symbol(document.marker_at(cell)),
            Grid::Facings => facing_symbol(document.marker_at(cell)),
        }
    }

    fn set_part(&mut self, place: Place, choice: Option<&'a Choice>) {
        let grid = Grid::Parts(place.slot);
        let old = self.old_symbol(place.cell, grid);
        let symbol = match choice {
            None => EMPTY,
            // Two symbols may mean the same, so a cell keeps its own if it can.
            Some(choice) if self.legend.get(&old) == Some(&choice) => old,
            Some(choice) => self.symbol_for(choice),
        };
        self.grids.set(place.cell, grid, old, symbol);
    }

    fn set_marker(&mut self, cell: Cell, marker: Option<Marker>) {
        self.grids.set(cell, Grid::Markers, self.old_symbol(cell, Grid::Markers), marker_symbol(marker));
        self.grids.set(cell, Grid::Facings, self.old_symbol(cell, Grid::Facings), facing_symbol(marker));
    }

    fn symbol_for(&mut self, choice: &'a Choice) -> char {
        let mut known = self.last_symbol.iter().chain(self.legend.keys()).copied();
        let symbol = match known.find(|symbol| self.legend[symbol] == choice) {
            Some(symbol) => symbol,
            None => {
                let name = choice.tiles.first().map_or("", String::as_str);
                let symbol = symbols_for(name).find(|symbol| !self.legend.contains_key(symbol)).unwrap_or(EMPTY);
                self.legend.insert(symbol, choice);
                self.added_symbols.push((symbol, choice));
                symbol
            }
        };
        self.last_symbol = Some(symbol);
        symbol
    }

    fn counts_after(&self) -> Counts {
        let old_symbols = self.document.map_or(&[][..], |document| &document.symbols);
        let mut uses = vec![0_usize; old_symbols.len()];
        let mut filled = [0_usize; Size::MAX_LEVELS as usize];
        for &(place, choice) in &self.old.parts {
            uses[choice] += 1;
            filled[place.cell.z as usize] += 1;
        }
        for marker in &self.old.markers {
            filled[marker.cell.z as usize] += 1;
        }
        let levels = |filled: &[usize]| filled.iter().rposition(|&count| count > 0).map_or(0, |top| top + 1);
        let levels_before = levels(&filled);

        let mut erased = vec![0_usize; old_symbols.len()];
        let mut symbols = BTreeSet::new();
        for (cell, grid, new) in self.grids.iter().filter(|&(_, grid, _)| grid != Grid::Facings) {
            let old = self.old_symbol(cell, grid);
            if old != EMPTY {
                filled[cell.z as usize] -= 1;
            }
            if new != EMPTY {
                filled[cell.z as usize] += 1;
            }
            if grid != Grid::Markers {
                symbols.insert(new);
                if let Ok(choice) = old_symbols.binary_search(&old) {
                    erased[choice] += 1;
                }
            }
        }
        let is_dropped = |&choice: &usize| uses[choice] > 0 && erased[choice] == uses[choice];
        let dropped = (0..old_symbols.len()).filter(is_dropped).map(|choice| old_symbols[choice]);
        let dropped_symbols = dropped.filter(|symbol| !symbols.contains(symbol)).collect();
        Counts { symbols, dropped_symbols, levels_before, levels: levels(&filled) }
    }
}

fn marker_symbol(marker: Option<Marker>) -> char {
    let kind = marker.map(|marker| marker.kind);
    MARKERS.iter().find(|&&(_, own)| Some(own) == kind).map_or(EMPTY, |&(letter, _)| letter)
}

fn facing_symbol(marker: Option<Marker>) -> char {
    let facing = marker.and_then(|marker| marker.facing);
    FACINGS.iter().find(|&&(_, own)| Some(own) == facing).map_or(EMPTY, |&(arrow, _)| arrow)
}

/// The initials of a name, then ASCII, accented Latin, Cyrillic and at last ideographs, which are enough for any section.
pub(super) fn symbols_for(name: &str) -> impl Iterator<Item = char> {
    let initials = name.rsplit('_').filter_map(|word| word.chars().next());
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
    if choice.chance < 100 {
        table.insert("chance", i64::from(choice.chance).into());
    }
    if let Some(turn) = choice.turn {
        table.insert("turn", i64::from(turn).into());
    }
    let flags = [("mirror", choice.mirror), ("spin", choice.spin), ("exact", choice.exact)];
    table.extend(flags.into_iter().filter(|&(_, set)| set));
    table.into()
}
