//! The rooms and passages of a finished map, as units really walk them.

use loftworks_voxel::{Cell, CellSet, Map, Size};

use crate::routes::PassageGraph;

const NO_ROOM: usize = usize::MAX;

/// A room is the ground within one module that can be walked without leaving it.
pub(super) struct Passages {
    size: Size,
    /// By cell.
    rooms: Vec<usize>,
    graph: PassageGraph,
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

impl Passages {
    pub fn new(map: &Map, ground: &CellSet, module: i32) -> Self {
        let size = map.size();
        let index = |cell: Cell| size.index(cell).unwrap_or(0);
        let mut parents: Vec<usize> = (0..size.volume()).collect();
        let mut crossings = Vec::new();
        for cell in ground.iter() {
            map.for_each_step(cell, false, |step| {
                // A drop cannot be walked back, and any other way down is met from below.
                if step.to.z < cell.z || !ground.contains(step.to) {
                    return;
                }
                let ends = [index(cell), index(step.to)];
                if [cell.x / module, cell.y / module] == [step.to.x / module, step.to.y / module] {
                    let [one, other] = ends.map(|end| root(&mut parents, end));
                    parents[one] = other;
                } else {
                    crossings.push(ends);
                }
            });
        }
        let mut rooms = vec![NO_ROOM; size.volume()];
        let mut count = 0;
        for cell in ground.iter() {
            let first = root(&mut parents, index(cell));
            if rooms[first] == NO_ROOM {
                rooms[first] = count;
                count += 1;
            }
            rooms[index(cell)] = rooms[first];
        }
        let mut graph = PassageGraph::new(count);
        for [one, other] in crossings {
            graph.join(rooms[one], rooms[other]);
        }
        Self { size, rooms, graph }
    }

    pub fn loops(&self) -> usize {
        self.graph.loops()
    }

    /// Both cells must be on its ground.
    pub fn has_routes(&self, from: Cell, to: Cell, routes: u8) -> bool {
        let [from, to] = [from, to].map(|cell| self.rooms[self.size.index(cell).unwrap_or(0)]);
        self.graph.has_routes(from, to, routes, usize::MAX)
    }
}
