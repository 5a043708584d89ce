//! A section and the prefabs that are drawn for it, each ready to give its own parts.

use loftworks_voxel::{Cell, Dice, GameData, Map, Marker, Part, Place, Slot, Tileset};

use super::{ChoiceStamp, Draws, SectionStamp, StampFrame, ThemeStamp, ThemedStamp, appears};
use crate::footprint::footprint;
use crate::{Choice, Kit, PrefabKind, Section};

/// One copy of a section or prefab, without the prefabs inside it.
pub(crate) struct Instance<'a> {
    stamp: &'a SectionStamp,
    pub frame: StampFrame,
    /// Its own first, and then those of what holds it.
    pub themes: Vec<&'a ThemeStamp>,
    draws: Draws,
    /// The placement of the outermost section that it comes from; none for that section itself.
    pub placement: Option<usize>,
    /// Whether it was drawn among several.
    pub is_alternative: bool,
    /// The position of the outermost whole prefab that it is, or lies in.
    group: Option<usize>,
    /// False if its ground and terrain are laid with the whole map's.
    pub has_ground: bool,
}

impl ThemedStamp {
    /// Itself and its prefabs, in the order in which they are laid.
    pub fn instances(&self, frame: StampFrame, draws: Draws) -> Vec<Instance<'_>> {
        let mut instances = Vec::new();
        let outermost = Instance {
            stamp: &self.contents,
            frame,
            themes: Vec::new(),
            draws,
            placement: None,
            is_alternative: false,
            group: None,
            has_ground: true,
        };
        self.add_instances(outermost, &mut instances);
        instances
    }

    fn add_instances<'a>(&'a self, mut own: Instance<'a>, instances: &mut Vec<Instance<'a>>) {
        if let Some(theme) = own.draws.pick("theme", &self.themes) {
            own.themes.insert(0, theme);
        }
        if own.group.is_none() && matches!(self.section().prefab, Some(PrefabKind::Whole { .. })) {
            own.group = Some(instances.len());
        }
        let position = instances.len();
        instances.push(own);

        for (index, (placement, placed)) in self.section().placed.iter().zip(&self.contents.placed).enumerate() {
            let own = &instances[position];
            let mut draws = own.draws.for_placement(placement).for_twin(placed.earlier_twins);
            if draws.appears(placement.chance)
                && let Some(prefab) = draws.pick("prefab", &placed.alternatives)
            {
                let inner = Instance {
                    stamp: &prefab.contents,
                    frame: StampFrame::new(placement.at, placement.orient, prefab.section().size).within(own.frame),
                    themes: own.themes.clone(),
                    draws: draws.inside(),
                    placement: own.placement.or(Some(index)),
                    is_alternative: placed.alternatives.len() > 1,
                    group: own.group,
                    has_ground: true,
                };
                prefab.add_instances(inner, instances);
            }
        }
    }
}

impl<'a> Instance<'a> {
    pub fn section(&self) -> &'a Section {
        &self.stamp.section
    }

    /// The floors that its ground fills, in its own cells.
    fn ground_places(&self) -> impl Iterator<Item = (Place, &'a ChoiceStamp)> + use<'a> {
        let size = self.section().size;
        let ground = if self.has_ground { self.stamp.ground.as_ref() } else { None };
        ground.into_iter().flat_map(move |ground| {
            footprint([0, 0], size).map(move |[x, y]| (Cell::new(x, y, 0).at(Slot::Floor), ground))
        })
    }

    fn derived_places(&self) -> impl Iterator<Item = (Place, &'a ChoiceStamp)> + use<'a> {
        let terrain = if self.has_ground { Some(&self.stamp.terrain) } else { None };
        terrain.into_iter().chain([&self.stamp.buildings]).flat_map(super::DerivedStamp::places)
    }

    /// Of two in one place, the later counts.
    fn places(&self) -> impl Iterator<Item = (Place, &'a ChoiceStamp)> + use<'a> {
        self.ground_places().chain(self.derived_places()).chain(self.painted_places())
    }

    fn painted_places(&self) -> impl Iterator<Item = (Place, &'a ChoiceStamp)> + use<'a> {
        let stamp = self.stamp;
        stamp.section.parts.iter().filter_map(|&(place, choice)| Some((place, stamp.choices.get(choice)?)))
    }

    /// Its ground, its derived parts and then its painted ones, in its own cells.
    pub fn choices(&self) -> impl Iterator<Item = (Place, &'a Choice)> + use<'a> {
        self.places().map(|(place, stamp)| (place, &stamp.choice))
    }

    /// The same as they land, turned and in some themes.
    pub fn choices_as_laid(&self, themes: &[&ThemeStamp], kit: &Kit) -> Vec<(Place, Choice)> {
        let mut laid = Vec::new();
        for (own, choice) in self.choices() {
            let mut choice = choice.turned(own.slot, self.frame.orient, kit);
            for tile in &mut choice.tiles {
                for theme in themes {
                    *tile = kit.themed(tile, &theme.name);
                }
            }
            laid.push((self.frame.place(own), choice));
        }
        laid
    }

    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        self.section().markers.iter().map(|marker| marker.moved(self.frame.cell(marker.cell), self.frame.orient))
    }

    /// Adds its entities and properties. Returns the position in its section of each entity that it added.
    pub fn add_game_data(&self, data: &mut GameData) -> Vec<usize> {
        let levels = if self.section().properties.is_empty() { 1 } else { self.stamp.bounds.levels() };
        self.stamp.entities.lay(self.section(), levels, self.frame, self.draws, data)
    }

    fn own_dice(&self) -> Dice {
        match self.draws {
            Draws::Random(seed) | Draws::Shown(seed) => seed.dice("parts"),
            Draws::Numbered(..) => loftworks_voxel::Seed(0).dice(""),
        }
    }

    /// One part, turned and themed as it lands.
    fn draw(&self, choice: &ChoiceStamp, slot: Slot, tiles: &Tileset, dice: &mut Dice) -> Option<Part> {
        let mut part = match self.draws {
            Draws::Random(_) if !appears(choice.choice.chance, dice) => return None,
            Draws::Random(_) | Draws::Shown(_) => choice.draw(tiles, slot, dice)?,
            Draws::Numbered(..) if !self.draws.appears(choice.choice.chance) => return None,
            Draws::Numbered(number, _) => choice.numbered(tiles, slot, number)?,
        };
        for theme in &self.themes {
            part.tile = theme.apply(part.tile);
        }
        Some(self.frame.part(part))
    }

    /// Its parts as they land, on dice of its own. Of two in one place, the later counts.
    pub fn parts(&self, tiles: &Tileset) -> Vec<(Place, Part)> {
        let mut dice = self.own_dice();
        let mut parts = Vec::new();
        for (place, choice) in self.places() {
            if let Some(part) = self.draw(choice, place.slot, tiles, &mut dice) {
                parts.push((self.frame.place(place), part));
            }
        }
        parts
    }

    /// A section's ground yields to the floors that are on the map already, such as those under an overlay.
    fn lay_as_section(&self, map: &mut Map, dice: &mut Dice) -> Vec<Place> {
        let mut laid = Vec::new();
        let mut derived_dice = self.own_dice();
        let derived = self.derived_places().map(|place| (place, true));
        for ((own, choice), is_derived) in derived.chain(self.painted_places().map(|place| (place, false))) {
            let dice = if is_derived { &mut derived_dice } else { &mut *dice };
            if let Some(part) = self.draw(choice, own.slot, map.tiles(), dice) {
                map.set(self.frame.place(own), Some(part));
                if self.group.is_some() {
                    laid.push(self.frame.place(own));
                }
            }
        }
        for (own, choice) in self.ground_places() {
            let place = self.frame.place(own);
            if map.tile(place).is_none()
                && let Some(part) = self.draw(choice, Slot::Floor, map.tiles(), dice)
            {
                map.set(place, Some(part));
            }
        }
        laid
    }

    fn lay_as_prefab(&self, map: &mut Map) -> Vec<Place> {
        let parts = self.parts(map.tiles());
        for &(place, part) in &parts {
            map.set(place, Some(part));
        }
        parts.into_iter().map(|(place, _)| place).collect()
    }
}

/// Puts instances on a map, with their markers, entities and groups. With dice, the first is laid as a section, on those.
pub(crate) fn lay_instances(instances: &[Instance<'_>], map: &mut Map, mut section_dice: Option<&mut Dice>) {
    for run in instances.chunk_by(|one, next| one.group == next.group) {
        let mut places = Vec::new();
        for instance in run {
            places.extend(match section_dice.take() {
                Some(dice) => instance.lay_as_section(map, dice),
                None => instance.lay_as_prefab(map),
            });
            map.markers.extend(instance.markers());
            if !instance.stamp.entities.is_empty() {
                instance.add_game_data(map.data_mut());
            }
        }
        let whole = &run[0];
        if whole.group.is_some()
            && let Some(PrefabKind::Whole { health }) = whole.section().prefab
        {
            // An invulnerable floor at its foot is the ground that it stands on.
            let foot = whole.frame.cell(Cell::new(0, 0, 0)).z;
            let own_health = |place: Place| map.tile(place)?.health;
            places.retain(|&place| place.slot != Slot::Floor || place.cell.z > foot || own_health(place).is_some());
            let health = health.or_else(|| places.iter().filter_map(|&place| own_health(place)).max());
            map.add_group(&whole.section().name, health, places);
        }
    }
}
