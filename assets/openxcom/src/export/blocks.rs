//! One terrain's blocks, with the sets that they need.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::{Catalogue, Kind};
use loftworks_voxel::{Map, Orient, Place, Size, Slot};

use super::fold::{Piece, folded, settled};
use super::records::Drafting;
use super::script::{Plan, Row};
use super::sets::{NUMBERS, NewSets, Overflow};
use super::{Original, routes};
use crate::folders::{Tree, block_files, set_files};
use crate::formats::{Block, Node, Row as _};
use crate::needs::BLANKS;
use crate::rules::{BlockRule, TerrainRule};
use crate::{Error, names};

/// The records of the game's first set.
const BLANK_RECORDS: usize = 2;
/// How many sections a limit's message names.
const CUTS_NAMED: usize = 6;

/// The names of the sets and blocks that a mod has.
pub(super) struct Taken(names::Unique);

impl Taken {
    pub fn among(files: &Tree) -> Self {
        let mut unique = names::Unique::default();
        let stems = files.keys().filter_map(|file| file.split_once('/')?.1.rsplit_once('.'));
        stems.map(|(stem, _)| stem).chain([BLANKS]).for_each(|stem| _ = unique.reserve(stem));
        Self(unique)
    }

    fn take(&mut self, wanted: &str) -> String {
        self.0.take(&wanted.to_uppercase())
    }
}

/// A row of the table as the ruleset will list it.
pub(super) struct BlockOut<'a> {
    pub name: String,
    pub size: Size,
    pub groups: Vec<i32>,
    pub rule: Option<&'a BlockRule>,
}

pub(super) struct TerrainOut<'a> {
    /// What the location calls it.
    pub key: String,
    pub name: String,
    pub rule: Option<&'a TerrainRule>,
    /// Each with its number of records.
    pub sets: Vec<(String, usize)>,
    pub blocks: Vec<BlockOut<'a>>,
    /// Where each piece is among all the sets' records.
    pub numbers: BTreeMap<Piece, usize>,
}

/// A section on its way to being a block.
struct Laid<'a> {
    map: Map,
    pieces: BTreeMap<Place, Piece>,
    /// The block that it was imported from, and that block as a section.
    imported: Option<(&'a BlockRule, Map)>,
}

fn piece_of(tile: &str) -> Piece {
    Piece { tile: tile.to_owned(), orient: Orient::IDENTITY }
}

impl<'a> TerrainOut<'a> {
    pub fn new(
        (own_name, key): (&str, &str),
        plan: &Plan,
        original: Option<&'a Original>,
        drafting: &mut Drafting<'_>,
        taken: &mut Taken,
        files: &mut Tree,
    ) -> Result<Self, Error> {
        let (mut terrain, objects) = Self::with_imported_sets((own_name, key), original, drafting.catalogue);
        let rows: Vec<&Row> = plan.rows.iter().filter(|row| row.entry.terrain == key).collect();
        let mut laid: BTreeMap<(&str, Orient), Laid<'_>> = BTreeMap::new();
        for Row { entry, orient } in &rows {
            let (kit, name) = (drafting.catalogue.kit(), entry.section.as_str());
            let section = &kit.sections[name];
            Block::check_sides(section.size)
                .map_err(|cause| Error::Limit(format!("the section `{name}` cannot be a block: {cause}")))?;
            let map =
                settled(kit, section, *orient, drafting.notes).ok_or_else(|| Error::file(name, "it makes no map"))?;
            let pieces = folded(&map, name, |piece| objects.contains(piece), drafting.notes);
            let imported = original.and_then(|original| imported_block(original, key, name, drafting.catalogue));
            let is_bridged = |cell: loftworks_voxel::Cell| {
                map.can_stand(cell) && map.tile(cell.at(Slot::Floor)).is_some_and(|floor| !floor.is_passable())
            };
            let lost = "the game lets nobody walk on what stands on an impassable floor, as a boat on water, in";
            drafting.notes.add_if(imported.is_none() && map.size().cells().any(is_bridged), "tiles", lost, name);
            laid.insert((name, *orient), Laid { map, pieces, imported });
        }
        let tunnel_tiles: Vec<Piece> = plan
            .commands
            .iter()
            .flat_map(|one| one.tile_names())
            .filter(|_| key.is_empty())
            .map(|tile| piece_of(tile))
            .collect();
        terrain.add_sets(&laid, &tunnel_tiles, drafting, taken, files)?;

        let mut written = BTreeMap::new();
        for (&(section, orient), one) in &laid {
            let height =
                rows.iter().filter(|row| row.entry.section == section).filter_map(|row| row.entry.height).max();
            let levels = one.map.size().levels().max(height.map_or(0, i32::from));
            let name = one
                .imported
                .as_ref()
                .map_or_else(|| taken.take(&format!("{}_{section}", terrain.name)), |(rule, _)| rule.name.clone());
            written.insert(
                (section, orient),
                (name.clone(), terrain.write_block(&name, one, levels, original, &objects, drafting.catalogue, files)?),
            );
        }
        for Row { entry, orient } in rows {
            let key = (entry.section.as_str(), *orient);
            let ((name, size), rule) = (written[&key].clone(), laid[&key].imported.as_ref().map(|(rule, _)| *rule));
            // A block that is listed twice has other keys each time.
            let earlier = terrain.blocks.iter().filter(|block| block.name == name).count();
            let same_name =
                terrain.rule.iter().flat_map(|own| &own.blocks).filter(|own| own.name.eq_ignore_ascii_case(&name));
            let rule = rule.and(same_name.into_iter().nth(earlier).or(rule));
            terrain.blocks.push(BlockOut { name, size, groups: entry.groups.clone(), rule });
        }
        Ok(terrain)
    }

    /// Also returns the pieces whose records are objects.
    fn with_imported_sets(
        (own_name, key): (&str, &str),
        original: Option<&'a Original>,
        catalogue: &Catalogue,
    ) -> (Self, BTreeSet<Piece>) {
        let name = if key.is_empty() {
            own_name.to_owned()
        } else {
            names::plain(&format!("{own_name}_{key}")).to_uppercase()
        };
        let sets = vec![(BLANKS.to_owned(), BLANK_RECORDS)];
        let mut terrain =
            Self { key: key.to_owned(), name, rule: None, sets, blocks: Vec::new(), numbers: BTreeMap::new() };
        let mut objects = BTreeSet::new();
        let Some(source) = original.map(|original| &original.source) else { return (terrain, objects) };
        if let Some(position) = (0..source.needs.terrains.len()).find(|&position| source.needs.key(position) == key) {
            let rule = &source.needs.terrains[position];
            (terrain.name, terrain.rule) = (rule.name.clone(), Some(rule));
            terrain.sets =
                rule.sets.iter().map(|set| (set.clone(), source.sets[&names::set(set)].records.len())).collect();
            for (number, (set, index)) in source.records(rule).enumerate().skip(1) {
                let Ok(tile) = catalogue.current_name(Kind::Tile, &names::tile(&set.name, index)) else { continue };
                terrain.numbers.entry(piece_of(tile)).or_insert(number);
                objects.extend((set.records[index].slot() == Slot::Object).then(|| piece_of(tile)));
            }
        }
        (terrain, objects)
    }

    fn add_sets(
        &mut self,
        laid: &BTreeMap<(&str, Orient), Laid<'_>>,
        others: &[Piece],
        drafting: &mut Drafting<'_>,
        taken: &mut Taken,
        files: &mut Tree,
    ) -> Result<(), Error> {
        let is_new = |piece: &&Piece| self.numbers.get(piece).is_none_or(|&number| number >= NUMBERS);
        let mut users: BTreeMap<&Piece, BTreeSet<&str>> = BTreeMap::new();
        for (&(section, _), one) in laid {
            one.pieces.values().filter(is_new).for_each(|piece| _ = users.entry(piece).or_default().insert(section));
        }
        let first: usize = self.sets.iter().map(|(_, records)| records).sum();
        let (room, others) =
            (NUMBERS.saturating_sub(first), others.iter().filter(|piece| !self.numbers.contains_key(piece)));
        let sets = NewSets::pack(users.keys().copied().chain(others), room, drafting)?;
        let sets = sets.map_err(|overflow| too_many(&self.name, &overflow, room, &users))?;
        self.numbers.extend(sets.positions.into_iter().map(|(piece, position)| (piece, first + position)));
        for set in sets.files {
            let name = taken.take(&format!("{}_TILES", self.name));
            self.sets.push((name.clone(), set[0].len() / crate::formats::Record::BYTES));
            files.extend(set_files(&name).into_iter().zip(set));
        }
        Ok(())
    }

    #[expect(clippy::too_many_arguments, reason = "it compares two whole worlds")]
    fn write_block(
        &self,
        name: &str,
        laid: &Laid<'_>,
        levels: i32,
        original: Option<&Original>,
        objects: &BTreeSet<Piece>,
        catalogue: &Catalogue,
        files: &mut Tree,
    ) -> Result<Size, Error> {
        let size = Size::new(laid.map.size().width(), laid.map.size().depth(), levels)
            .map_err(|error| Error::file(name, error))?;
        let number = |piece: Option<&Piece>| piece.map_or(0, |piece| self.numbers[piece] as u8);
        let crowded = || {
            Error::Limit(format!(
                "`{name}` needs more than the game's {} nodes: remove some of its markers",
                Node::MAX_NODES
            ))
        };
        let imported =
            original.zip(laid.imported.as_ref()).map(|(original, (rule, map))| (original.source.block(rule), map));
        match imported.filter(|(old, _)| old.cells.size() == size) {
            Some((old, old_map)) => {
                let current = |tile: &str| catalogue.current_name(Kind::Tile, tile).unwrap_or(tile).to_owned();
                let is_object = |piece: &Piece| objects.contains(&Piece { tile: current(&piece.tile), ..*piece });
                let before = folded(old_map, name, is_object, &mut Default::default());
                let was = |place: &Place| before.get(place).map(|piece| Piece { tile: current(&piece.tile), ..*piece });
                let mut cells = old.cells.clone();
                for place in old.cells.places().filter(|place| was(place).as_ref() != laid.pieces.get(place)) {
                    cells.set(place, number(laid.pieces.get(&place)));
                }
                let nodes = routes::edited(old.nodes.clone(), &routes::spawns(old_map), &laid.map, levels)
                    .ok_or_else(crowded)?;
                files.extend((cells != old.cells).then(|| (old.files[0].clone(), cells.bytes())));
                files.extend((nodes != old.nodes).then(|| (old.files[1].clone(), Node::write_all(&nodes))));
            }
            None => {
                let mut cells = Block::new(size);
                laid.pieces.iter().for_each(|(&place, piece)| cells.set(place, number(Some(piece))));
                let nodes = match imported {
                    Some((old, old_map)) => {
                        let moved = old.nodes.iter().map(|node| routes::moved(node, old.cells.size(), size)).collect();
                        routes::edited(moved, &routes::spawns(old_map), &laid.map, levels)
                    }
                    None => routes::generated(&laid.map, levels),
                };
                let names = imported.map_or_else(|| block_files(name), |(old, _)| old.files.clone());
                files.extend(names.into_iter().zip([cells.bytes(), Node::write_all(&nodes.ok_or_else(crowded)?)]));
            }
        }
        Ok(size)
    }
}

/// The block of this terrain that a section was imported from, and the section as it was then.
fn imported_block<'a>(
    original: &'a Original,
    key: &str,
    section: &str,
    catalogue: &Catalogue,
) -> Option<(&'a BlockRule, Map)> {
    let Original { source, converted } = original;
    let mut rows = converted.location.table.iter().zip(&converted.origins);
    let (row, origin) = rows.find(|(row, _)| {
        row.terrain == key && catalogue.current_name(Kind::Section, &row.section).is_ok_and(|name| name == section)
    })?;
    let map =
        settled(&converted.kit, &converted.kit.sections[&row.section], Orient::IDENTITY, &mut Default::default())?;
    Some((&source.needs.terrains[origin.terrain].blocks[origin.block], map))
}

fn too_many(terrain: &str, overflow: &Overflow, room: usize, users: &BTreeMap<&Piece, BTreeSet<&str>>) -> Error {
    let mut own: BTreeMap<&str, usize> = BTreeMap::new();
    let alone = users.values().filter(|sections| sections.len() == 1);
    alone.flatten().for_each(|section| *own.entry(section).or_default() += 1);
    let mut own: Vec<_> = own.into_iter().collect();
    own.sort_by_key(|&(_, records)| std::cmp::Reverse(records));
    let cuts: Vec<String> =
        own.iter().take(CUTS_NAMED).map(|(section, records)| format!("{section} ({records})")).collect();
    let advice = match cuts.is_empty() {
        true => "Use fewer tiles, or turn them fewer ways".to_owned(),
        false => format!("Cut tiles or sections; these have the most records that no other uses: {}", cuts.join(", ")),
    };
    Error::Limit(match overflow {
        Overflow::Placed(count) => format!(
            "`{terrain}` needs {count} new records, one for each way that a tile is turned, and of the game's 254 there is room for {room}. {advice}"
        ),
        Overflow::Breakable(count) => format!(
            "`{terrain}` needs {count} records for what breaks and what that leaves, and a set holds {NUMBERS} records and {NUMBERS} sprites. Shorten destruction chains. {advice}"
        ),
    })
}
