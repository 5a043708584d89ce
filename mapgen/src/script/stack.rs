//! Stacks sections on one another, as a command's `vertical_levels` ask.

use super::board::Square;
use super::pool::{Piece, Pool};
use super::run::Run;
use super::{Action, Command, Storey, StoreyKind};

/// Storeys that fail to fit, or add no height, before a stack is ended.
const MAX_MISSES: u32 = 20;

impl Command {
    /// The storey that the section on the ground is drawn from, in place of the command's own choice.
    pub(super) fn base_storey(&self) -> Option<&Storey> {
        let of_kind = |kind| self.vertical_levels.iter().find(|storey| storey.kind == kind);
        let takes_any = matches!(self.action, Action::AddBlock | Action::FillArea);
        of_kind(StoreyKind::Ground).or_else(|| of_kind(StoreyKind::Middle).filter(|_| takes_any))
    }
}

impl<'a> Run<'a> {
    fn draw_storey(&mut self, command: &Command, storey: &Storey, terrain: &'a [Piece]) -> Option<&'a Piece> {
        let terrain = storey.terrain.as_ref().map_or(terrain, |name| self.script.terrain(name));
        Pool::new(&storey.groups, &storey.blocks, 0, storey.size.or(command.size)).draw(terrain, &mut self.dice)
    }

    /// Lays a piece of road on a free square: on the ground, unless the command puts a ground storey under it.
    pub fn lay_road(&mut self, command: &Command, terrain: &'a [Piece], square: Square, road: &'a Piece) {
        let ground = command.base_storey().and_then(|storey| self.draw_storey(command, storey, terrain));
        let ground = ground.filter(|piece| piece.size == road.size);
        self.lay(ground.unwrap_or(road), square);
        self.stack(command, terrain, square, ground.unwrap_or(road), ground.and(Some(road)));
    }

    /// Builds on a piece that lies on the ground. `carried` is the road or vessel that has a storey of its own.
    /// Returns the level of the vessel's.
    pub fn stack(
        &mut self,
        command: &Command,
        terrain: &'a [Piece],
        corner: Square,
        ground: &Piece,
        carried: Option<&'a Piece>,
    ) -> i32 {
        let height_of = |storey: &Storey, usual: i32| storey.height.map_or(usual, i32::from);
        let base = command.base_storey();
        let mut level = base.map_or(ground.height, |storey| height_of(storey, ground.height));
        let mut top = command.height.map(i32::from).filter(|&top| top > 0).unwrap_or(self.levels).min(self.levels);
        let fits = |piece: &&Piece| piece.size[0] <= ground.size[0] && piece.size[1] <= ground.size[1];

        // The ceiling's room is set aside first.
        let mut ceiling = None;
        if let Some(storey) = command.vertical_levels.iter().find(|storey| storey.kind == StoreyKind::Ceiling)
            && let Some(piece) = self.draw_storey(command, storey, terrain).filter(fits)
            && level + height_of(storey, piece.height) <= top
        {
            top -= height_of(storey, piece.height);
            ceiling = Some(piece);
        }

        let repeats = |storey: &'_ Storey| match storey.kind {
            StoreyKind::Ground | StoreyKind::Ceiling => 0,
            StoreyKind::Craft => matches!(command.action, Action::AddCraft | Action::AddUfo).into(),
            StoreyKind::Line => (command.action == Action::AddLine && carried.is_some()).into(),
            _ if storey.max_repeats == 0 => u32::MAX,
            _ => storey.max_repeats - u32::from(base.is_some_and(|base| std::ptr::eq(base, storey))),
        };
        let mut fillers: Vec<(&Storey, u32)> = command
            .vertical_levels
            .iter()
            .map(|storey| (storey, repeats(storey)))
            .filter(|&(_, left)| left > 0)
            .collect();
        let (mut turn, mut misses, mut flat, mut berth) = (0, 0, 0, 0);
        while !fillers.is_empty() && level < top && misses.max(flat) <= MAX_MISSES {
            turn %= fillers.len();
            let storey = fillers[turn].0;
            let (piece, usual) = match storey.kind {
                StoreyKind::Empty => (None, 1),
                StoreyKind::Craft => (None, carried.map_or(1, |vessel| vessel.height)),
                StoreyKind::Line => (carried, carried.map_or(0, |road| road.height)),
                kind => {
                    let piece = self.draw_storey(command, storey, terrain).filter(fits);
                    misses += u32::from(piece.is_none());
                    (piece, piece.filter(|_| kind != StoreyKind::Decoration).map_or(0, |piece| piece.height))
                }
            };
            let is_gap = matches!(storey.kind, StoreyKind::Empty | StoreyKind::Craft);
            let height = if piece.is_some() || is_gap { height_of(storey, usual) } else { 0 };
            if level + height > top {
                misses += 1;
                continue;
            }
            piece.into_iter().for_each(|piece| self.lay_above(piece, corner, level));
            berth = if storey.kind == StoreyKind::Craft { level } else { berth };
            (level, flat) = (level + height, if height == 0 { flat + 1 } else { 0 });
            fillers[turn].1 -= 1;
            if fillers[turn].1 == 0 {
                fillers.remove(turn);
            } else {
                turn += 1;
            }
        }
        ceiling.into_iter().for_each(|piece| self.lay_above(piece, corner, level));
        berth
    }
}
