//! Makes the next catalogue from the last, by resolving again only what changed and what looked that up.
//!
//! Opening a project is the same, from a catalogue that has nothing.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, OnceLock};

use loftworks_mapgen::{FamilyTiles, Section, Theme, Variety};
use loftworks_voxel::{DataTypes, EntityKind, FieldType, TableRow, Tile};
use rayon::prelude::*;

use super::derived::Derived;
use super::index::Index;
use super::resolver::{Resolution, Resolver};
use super::{Catalogue, families, figures, game_types, rules, sections, themes, tiles};
use crate::document::{Body, Definition, MANIFEST, Name, NameTable, Piece, level_height};
use crate::project::{Source, Sources};
use crate::{Kind, Problem};

/// The definitions that one set of files has and another lacks.
#[derive(Default)]
struct Changes<'a> {
    removed: Vec<&'a Arc<Definition>>,
    added: Vec<&'a Arc<Definition>>,
}

impl<'a> Changes<'a> {
    fn between(old: &'a Sources, new: &'a Sources) -> Self {
        let pieces = |source: Option<&'a Arc<Source>>| source.map_or(&[][..], |source| source.pieces());
        let mut changes = Self::default();
        for file in old.keys().chain(new.keys().filter(|file| !old.contains_key(*file))) {
            changes.add_file(pieces(old.get(file)), pieces(new.get(file)));
        }
        changes
    }

    fn add_file(&mut self, old: &'a [Arc<Piece>], new: &'a [Arc<Piece>]) {
        if std::ptr::eq(old, new) {
            return;
        }
        let is_same = |(one, other): &(&Arc<Piece>, &Arc<Piece>)| Arc::ptr_eq(one, other);
        let front = old.iter().zip(new).take_while(is_same).count();
        let back = old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(is_same).count();
        let old = &old[front..old.len() - back];
        let new = &new[front..new.len() - back];
        self.removed.extend(only_in(old, new));
        self.added.extend(only_in(new, old));
    }

    fn all(&self) -> impl Iterator<Item = &'a Arc<Definition>> {
        self.removed.iter().chain(&self.added).copied()
    }
}

fn only_in<'a>(these: &'a [Arc<Piece>], others: &[Arc<Piece>]) -> impl Iterator<Item = &'a Arc<Definition>> {
    let others: HashSet<*const Piece> = others.iter().map(Arc::as_ptr).collect();
    these.iter().filter(move |piece| !others.contains(&Arc::as_ptr(piece))).flat_map(|piece| &piece.definitions)
}

/// The names by which a definition is looked up in some tables.
fn names_in(tables: &[NameTable], definition: &Definition) -> Vec<Name> {
    let spellings = || std::iter::once(&definition.name).chain(definition.earlier_names());
    let tags = definition.prefab_tags().iter().map(|tag| NameTable::PrefabTags.name(tag));
    tables.iter().flat_map(|table| spellings().map(|spelling| table.name(spelling))).chain(tags).collect()
}

/// The tables in which a definition can be found.
fn tables_of(definition: &Definition) -> Vec<NameTable> {
    match definition.body {
        Body::Tile(..) | Body::Model(_) => vec![definition.table(), NameTable::Recipes],
        _ => vec![definition.table()],
    }
}

/// The tables in which a new version of a definition gives other answers than the old.
fn tables_changed(old: &Definition, new: &Definition) -> Vec<NameTable> {
    let mut tables = Vec::new();
    match (&old.body, &new.body) {
        (Body::Tile(old, _), Body::Tile(new, _)) => {
            if old.slot != new.slot {
                tables.push(Kind::Tile.into());
            }
            if old.art != new.art {
                tables.push(NameTable::Recipes);
            }
        }
        _ => tables = tables_of(new),
    }
    tables
}

/// What a name led to before a change, and what it leads to now.
type Versions = [Option<Arc<Definition>>; 2];

/// The names that may now lead to something else.
fn names_changed(versions: &Versions) -> Vec<Name> {
    match versions {
        [Some(old), Some(new)]
            if old.file == new.file
                && old.earlier_names() == new.earlier_names()
                && old.prefab_tags() == new.prefab_tags() =>
        {
            names_in(&tables_changed(old, new), new)
        }
        _ => versions.iter().flatten().flat_map(|definition| names_in(&tables_of(definition), definition)).collect(),
    }
}

/// What an entry adds to the kit.
enum KitEntry {
    Tile(Tile, Variety),
    /// Or a prefab.
    Section(Arc<Section>),
    Theme(Theme),
    Family(FamilyTiles),
    Entity(EntityKind),
    Property(FieldType),
    Table(Vec<TableRow>),
}

impl Catalogue {
    pub(crate) fn updated(&self, sources: &Sources, folder_problems: &Arc<[Problem]>) -> Self {
        let changes = Changes::between(&self.sources, sources);
        let mut next = Self {
            sources: sources.clone(),
            folder_problems: Arc::clone(folder_problems),
            written: self.written.clone(),
            derived: Arc::clone(&self.derived),
            index: Index::default(),
            resolutions: self.resolutions.clone(),
            stage_counts: Arc::clone(&self.stage_counts),
            kit: Arc::clone(&self.kit),
            placeholders: self.placeholders.clone(),
            rules: Arc::clone(&self.rules),
            generators: Default::default(),
            repainted: self.repainted.for_next_catalogue(changes.all()),
            problems: OnceLock::new(),
            passed_checks: Arc::clone(&self.passed_checks),
        };

        let mut stale = next.update_index(self, &changes);
        let versions = stale
            .iter()
            .map(|name| [&self.index, &next.index].map(|index| index.exact(name.table, &name.text).cloned()));
        let versions: Vec<Versions> = versions.collect();
        let mut changed_names = BTreeSet::new();
        if !self.resolutions.is_empty() {
            changed_names.extend(versions.iter().flat_map(names_changed));
        }
        stale.extend(next.update_stage_counts(&versions));
        if next.index.level_height != self.index.level_height {
            stale.extend(next.index.all(Kind::Tile).map(|tile| tile.full_name()));
        }
        if !changed_names.is_empty() {
            for (&table, resolutions) in &self.resolutions {
                for (name, resolution) in resolutions.iter() {
                    if resolution.looked_up.iter().any(|looked_up| changed_names.contains(looked_up)) {
                        stale.insert(table.name(name));
                    }
                }
            }
        }

        let stale: Vec<Name> = stale.into_iter().collect();
        let resolved: Vec<_> = stale.par_iter().with_min_len(64).map(|name| next.resolve(name)).collect();
        for (name, resolved) in stale.iter().zip(resolved) {
            next.store(name, resolved);
        }
        next.update_placeholders();
        let bears_on_rules = |kind| Kind::OF_BATTLE.contains(&kind) || kind == Kind::Entity;
        if stale.iter().any(|name| name.table.kind().is_some_and(bears_on_rules)) {
            next.rules = Arc::new(rules::resolve(&next.index));
        }
        next
    }

    /// Returns the names whose definitions may have changed.
    fn update_index(&mut self, earlier: &Self, changes: &Changes<'_>) -> BTreeSet<Name> {
        let mut pairs = changes.removed.iter().zip(&changes.added);
        if changes.removed.len() != changes.added.len() || !pairs.all(|(old, new)| self.written.replace(old, new)) {
            self.written = Index::new(&self.sources);
        }
        let mut names: BTreeSet<Name> = changes.all().map(|definition| definition.full_name()).collect();
        let is_about_tiles = |name: &Name| matches!(name.table.kind(), Some(Kind::Tile | Kind::Family | Kind::Shape));
        if names.iter().any(is_about_tiles) {
            self.derived = Arc::new(Derived::new(&self.written, &earlier.derived));
            names.extend(self.derived.differences(&earlier.derived).map(|definition| definition.full_name()));
            self.index = self.written.with_derived(&self.derived, None);
        } else {
            self.index = self.written.with_derived(&self.derived, Some(&earlier.index));
        }
        self.index.level_height = level_height(self.sources.get(MANIFEST).and_then(|manifest| manifest.value()));
        names
    }

    /// Returns the tiles that have become a stage of some chain, or ceased to be one.
    fn update_stage_counts(&mut self, versions: &[Versions]) -> Vec<Name> {
        let stages = |version: usize| -> Vec<String> {
            let tiles = versions.iter().filter_map(|both| both[version].as_ref()?.tile());
            tiles.flat_map(|tile| tile.stages()).cloned().collect()
        };
        let removed = stages(0);
        let added = stages(1);
        if removed == added {
            return Vec::new();
        }
        let counts = Arc::make_mut(&mut self.stage_counts);
        let mut flipped = Vec::new();
        for stage in added {
            let count = counts.entry(stage.clone()).or_default();
            *count += 1;
            if *count == 1 {
                flipped.push(NameTable::from(Kind::Tile).name(&stage));
            }
        }
        for stage in removed {
            let count = counts.entry(stage.clone()).or_insert(1);
            *count -= 1;
            if *count == 0 {
                counts.remove(&stage);
                flipped.push(NameTable::from(Kind::Tile).name(&stage));
            }
        }
        flipped
    }

    /// None if nothing has the name, or it names nothing else.
    fn resolve(&self, name: &Name) -> Option<(Resolution, Option<KitEntry>)> {
        let definition = self.index.exact(name.table, &name.text)?;
        let earlier = self.resolution(name.table, &name.text);
        let mut resolver = Resolver::new(&self.index);
        let mut kit_entry = None;
        match &definition.body {
            Body::Tile(entry, _) => {
                let is_stage = self.stage_counts.contains_key(&name.text);
                let (tile, variety) = tiles::resolve(&mut resolver, definition, entry, is_stage);
                kit_entry = Some(KitEntry::Tile(tile, variety));
                let art = super::art::of_tile(&mut resolver, definition, entry);
                resolver.result.art = art.map(|art| art.or_equal(earlier.and_then(|earlier| earlier.art.as_ref())));
                tiles::keep_own_problems(&mut resolver, definition);
            }
            Body::Family(family) => {
                kit_entry = Some(KitEntry::Family(families::resolve(&mut resolver, definition, family)))
            }
            Body::Paint(paint) => {
                resolver.follow(NameTable::Sheets, paint.texture()?, || definition.path().key("texture"));
            }
            Body::Section(document) => {
                kit_entry = Some(KitEntry::Section(sections::resolve(&mut resolver, definition, document)));
            }
            Body::Theme(row) => kit_entry = Some(KitEntry::Theme(themes::resolve(&mut resolver, definition, row))),
            Body::Location(location) => sections::resolve_location(&mut resolver, definition, location),
            Body::Material(row) => rules::check_material(&mut resolver, definition, row),
            Body::Unit(row) => figures::resolve(&mut resolver, definition, row.art.as_ref(), earlier),
            Body::Item(row) => figures::resolve(&mut resolver, definition, row.art.as_ref(), earlier),
            Body::Entity(row) => {
                kit_entry = Some(KitEntry::Entity(game_types::entity_kind(&mut resolver, definition, row)));
                if row.model.is_some() {
                    figures::resolve(&mut resolver, definition, row.model.as_ref(), earlier);
                }
            }
            Body::Property(row) => {
                kit_entry = Some(KitEntry::Property(game_types::field_type(&mut resolver, row, &definition.path())));
            }
            Body::Table(entry) => {
                kit_entry = Some(KitEntry::Table(game_types::table(&mut resolver, definition, entry)))
            }
            _ => return None,
        }
        Some((resolver.finish(), kit_entry))
    }

    fn store(&mut self, name: &Name, resolved: Option<(Resolution, Option<KitEntry>)>) {
        let resolutions = Arc::make_mut(self.resolutions.entry(name.table).or_default());
        let Some((resolution, kit_entry)) = resolved else {
            if resolutions.remove(&name.text).is_some() {
                self.remove_from_kit(name);
            }
            return;
        };
        let resolution = Arc::new(resolution);
        resolutions.insert(name.text.clone(), Arc::clone(&resolution));
        match kit_entry {
            Some(KitEntry::Tile(tile, variety)) => {
                self.store_paints(&tile.name, &resolution.paints);
                self.store_tile(tile, variety);
            }
            Some(KitEntry::Section(section)) => {
                let kit = Arc::make_mut(&mut self.kit);
                let table = if section.prefab.is_some() { &mut kit.prefabs } else { &mut kit.sections };
                table.insert(name.text.clone(), section);
            }
            Some(KitEntry::Theme(theme)) => {
                Arc::make_mut(&mut self.kit).themes.insert(name.text.clone(), theme);
            }
            Some(KitEntry::Family(family)) if self.kit.families.get(&name.text) != Some(&family) => {
                Arc::make_mut(&mut Arc::make_mut(&mut self.kit).families).insert(name.text.clone(), family);
            }
            Some(KitEntry::Entity(kind)) => self.types_mut().kinds.extend([(name.text.clone(), kind)]),
            Some(KitEntry::Property(field)) => self.types_mut().properties.extend([(name.text.clone(), field)]),
            Some(KitEntry::Table(rows)) => self.types_mut().tables.extend([(name.text.clone(), rows)]),
            Some(KitEntry::Family(_)) | None => {}
        }
    }

    fn types_mut(&mut self) -> &mut DataTypes {
        Arc::make_mut(&mut Arc::make_mut(&mut self.kit).types)
    }

    fn store_paints(&mut self, tile: &str, paints: &[String]) {
        if self.kit.paints.get(tile).map_or(&[][..], Vec::as_slice) == paints {
            return;
        }
        let table = Arc::make_mut(&mut Arc::make_mut(&mut self.kit).paints);
        if paints.is_empty() {
            table.remove(tile);
        } else {
            table.insert(tile.to_owned(), paints.to_vec());
        }
    }

    /// The kit is copied only if the tile's rules have changed.
    fn store_tile(&mut self, tile: Tile, variety: Variety) {
        self.placeholders.remove(&tile.name);
        let variety = Some(variety).filter(|variety| *variety != Variety::default());
        if self.kit.tiles.get(&tile.name) == Some(&tile) && self.kit.variety.get(&tile.name) == variety.as_ref() {
            return;
        }
        let kit = Arc::make_mut(&mut self.kit);
        match variety {
            Some(variety) => kit.variety.insert(tile.name.clone(), variety),
            None => kit.variety.remove(&tile.name),
        };
        kit.add_tile(tile);
    }

    fn remove_from_kit(&mut self, name: &Name) {
        if name.table == Kind::Tile.into() {
            self.store_paints(&name.text, &[]);
            let kit = Arc::make_mut(&mut self.kit);
            kit.tiles.remove(&name.text);
            kit.variety.remove(&name.text);
        } else if name.table == Kind::Section.into() {
            Arc::make_mut(&mut self.kit).sections.remove(&name.text);
        } else if name.table == Kind::Prefab.into() {
            Arc::make_mut(&mut self.kit).prefabs.remove(&name.text);
        } else if name.table == Kind::Family.into() {
            Arc::make_mut(&mut Arc::make_mut(&mut self.kit).families).remove(&name.text);
        } else if name.table == Kind::Theme.into() {
            Arc::make_mut(&mut self.kit).themes.remove(&name.text);
        } else if name.table == Kind::Entity.into() {
            self.types_mut().kinds.remove(&name.text);
        } else if name.table == Kind::Property.into() {
            self.types_mut().properties.remove(&name.text);
        } else if name.table == Kind::Table.into() {
            self.types_mut().tables.remove(&name.text);
        }
    }

    fn update_placeholders(&mut self) {
        let tables = [Kind::Section, Kind::Prefab, Kind::Location].map(|kind| self.resolutions.get(&kind.into()));
        let resolutions = tables.into_iter().flatten().flat_map(|table| table.values());
        let wanted: BTreeSet<String> = resolutions.flat_map(|resolution| resolution.placeholders.clone()).collect();
        for gone in self.placeholders.difference(&wanted) {
            Arc::make_mut(&mut self.kit).tiles.remove(gone);
        }
        for new in wanted.difference(&self.placeholders) {
            Arc::make_mut(&mut self.kit).add_tile(tiles::placeholder(new));
        }
        self.placeholders = wanted;
    }
}
