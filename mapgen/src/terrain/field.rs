//! The ground of some of a section, or of a whole map, with its kinds looked up.

use std::sync::Arc;

use glam::IVec2;
use loftworks_voxel::Direction;

use super::{Column, Terrain};
use crate::building::Site;
use crate::footprint::footprint;
use crate::{FamilyTiles, Kit};

/// A north-west column, and a width and depth.
pub(crate) type Window = [[i32; 2]; 2];

/// A ground or a line, as one section has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct GroundKind {
    pub family: Option<String>,
    /// Its plain floor. A line has none.
    pub plain: Option<String>,
    pub theme: Option<String>,
}

impl GroundKind {
    pub fn tiles<'a>(&self, kit: &'a Kit) -> Option<&'a FamilyTiles> {
        kit.families.get(self.family.as_ref()?)
    }
}

/// Kinds are positions among the field's.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FieldColumn {
    /// That of its section's `ground`.
    pub base: Option<usize>,
    pub ground: Option<usize>,
    pub line: Option<usize>,
    pub height: i32,
}

impl FieldColumn {
    pub fn level(self) -> i32 {
        self.height / Terrain::STEPS
    }
}

#[derive(Debug)]
pub(crate) struct GroundField {
    window: Window,
    pub(super) kinds: Vec<GroundKind>,
    columns: Vec<FieldColumn>,
}

impl GroundField {
    pub(super) fn new(window: Window) -> Self {
        let [width, depth] = window[1];
        Self { window, kinds: Vec::new(), columns: vec![FieldColumn::default(); (width * depth).max(0) as usize] }
    }

    /// Enough of a section to derive the parts of a window on it.
    pub fn of_site(site: Site<'_>, ground: Option<&str>, [corner, size]: Window, kit: &Kit) -> Self {
        let low = (IVec2::from(corner) - 1).max(IVec2::ZERO);
        let high = (IVec2::from(corner) + IVec2::from(size) + 1).min(site.size.into());
        let mut field = Self::new([low.into(), (high - low).into()]);
        let base = ground.map(|tile| field.kind_of_tile(tile, None, kit));
        for (at, column) in field.columns_of(site, base, None, field.window, kit) {
            *field.at_mut(at) = column;
        }
        field
    }

    /// The ground under a building is level with its lowest floor.
    pub(super) fn columns_of(
        &mut self,
        site: Site<'_>,
        base: Option<usize>,
        theme: Option<&str>,
        [corner, size]: Window,
        kit: &Kit,
    ) -> Vec<(Column, FieldColumn)> {
        let mut known: Vec<(Arc<str>, Option<usize>)> = Vec::new();
        let mut kind_of = |name: &Arc<str>| {
            if let Some(&(_, kind)) = known.iter().find(|(known, _)| known == name) {
                return kind;
            }
            let kind = self.kind_of_family(name, theme, kit);
            known.push((Arc::clone(name), kind));
            kind
        };
        let mut columns = Vec::new();
        for at in footprint(corner, size) {
            let ground = site.terrain.grounds.get(&at).and_then(&mut kind_of).or(base);
            columns.push(match site.lowest_floor(at) {
                Some(level) => (at, FieldColumn { base, ground, line: None, height: level * Terrain::STEPS }),
                None => {
                    let line = site.terrain.lines.get(&at).and_then(&mut kind_of);
                    (at, FieldColumn { base, ground, line, height: site.terrain.height(at) })
                }
            });
        }
        columns
    }

    pub(super) fn kind_of_tile(&mut self, tile: &str, theme: Option<&str>, kit: &Kit) -> usize {
        self.position_of(kit.family_of_ground(tile).cloned(), Some(tile), theme)
    }

    pub(super) fn kind_of_family(&mut self, family: &str, theme: Option<&str>, kit: &Kit) -> Option<usize> {
        let plain = kit.families.get(family)?.tile("ground");
        Some(self.position_of(Some(family.to_owned()), plain, theme))
    }

    fn position_of(&mut self, family: Option<String>, plain: Option<&str>, theme: Option<&str>) -> usize {
        let kind = GroundKind { family, plain: plain.map(str::to_owned), theme: theme.map(str::to_owned) };
        self.kinds.iter().position(|known| *known == kind).unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        })
    }

    pub(super) fn window(&self) -> Window {
        self.window
    }

    /// Beyond its edge, the ground goes on as it is there.
    pub(super) fn index(&self, [x, y]: Column) -> usize {
        let [[left, top], [width, depth]] = self.window;
        ((y - top).clamp(0, depth - 1) * width + (x - left).clamp(0, width - 1)) as usize
    }

    pub(super) fn columns(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn at(&self, at: Column) -> FieldColumn {
        self.columns[self.index(at)]
    }

    pub(super) fn at_mut(&mut self, at: Column) -> &mut FieldColumn {
        let index = self.index(at);
        &mut self.columns[index]
    }

    /// In the order of [`Direction::ALL`].
    pub(super) fn around(&self, [x, y]: Column) -> [FieldColumn; 8] {
        Direction::ALL.map(|way| self.at([x + way.offset().x, y + way.offset().y]))
    }
}
