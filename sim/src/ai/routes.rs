//! The ways that a side has found to its goals, which others who are near them follow too.

use loftworks_voxel::{Cell, Map, Step, Tile};

/// How far a unit walks to join a known way, in plain steps, and how many ways are remembered.
const JOIN: i32 = 3;
const REMEMBERED: usize = 40;
/// The rounds for which a way is trusted, since blasts open shorter ones.
const FRESH: u16 = 1;

#[derive(Clone, Debug)]
struct Route {
    from: Cell,
    goal: Cell,
    /// None if there is no way.
    path: Option<Vec<Step>>,
    round: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Routes(Vec<Route>);

impl Routes {
    /// Other units are left out of account.
    pub fn path(&mut self, map: &Map, round: u16, from: Cell, goal: Cell) -> Option<Vec<Step>> {
        self.0.retain(|route| route.round.saturating_add(FRESH) >= round);
        let is_near = |cell: Cell| (cell - from).abs().max_element() <= JOIN;
        for route in self.0.iter().rev().filter(|route| route.goal == goal) {
            match &route.path {
                None if route.from == from && route.round == round => return None,
                Some(path) if path.iter().any(|step| is_near(step.to)) => {
                    if let Some(joined) = join(map, from, path) {
                        return Some(joined);
                    }
                }
                _ => {}
            }
        }
        let path = map.path(from, goal, |_| false);
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        self.0.push(Route { from, goal, path: path.clone(), round });
        path
    }
}

/// The way onto a path at the furthest of its cells that is near, and on along it.
fn join(map: &Map, from: Cell, path: &[Step]) -> Option<Vec<Step>> {
    let near = map.reachable(&[from], JOIN as u32 * u32::from(Tile::PLAIN_COST) + 2, |_| false);
    let position = path.iter().rposition(|step| near.cost(step.to).is_some())?;
    let mut joined = near.path(path[position].to)?;
    joined.extend(&path[position + 1..]);
    Some(joined)
}
