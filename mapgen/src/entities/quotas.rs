//! Keeps as many of a map's entities as its location asks for, and as their kinds allow.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Dice, EntityId, FieldValue, Map, Seed, ValueType};
use serde::{Deserialize, Serialize};

use crate::deploy::are_apart;
use crate::{Conflict, Location};

/// Orders in which entities are tried before there are held to be too few that are far enough apart.
const ORDERS_TRIED: usize = 8;

/// So many of a kind of entity, so far apart. They are drawn from those that the sections bring, and the rest go.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EntityQuota {
    pub kind: String,
    pub count: u16,
    /// The fewest that will do, if that is less than `count`.
    pub min: Option<u16>,
    /// Makes `count` and `min` count for every this many modules, so that they grow with the map.
    pub per: Option<u32>,
    /// The least distance between two of them, in cells.
    #[serde(default)]
    pub apart: u16,
}

impl EntityQuota {
    /// The most that one row can ask for.
    pub(crate) const MAX_COUNT: u16 = 1000;

    /// The fewest and the most for a map of so many modules.
    fn bounds(&self, modules: u64) -> [usize; 2] {
        let per = self.per.map_or(modules, u64::from).max(1);
        let fewest = u64::from(self.min.unwrap_or(self.count)) * modules / per;
        [fewest, (u64::from(self.count) * modules).div_ceil(per)]
            .map(|count| count.min(Self::MAX_COUNT.into()) as usize)
    }
}

/// The error is for a quota that the map cannot meet.
pub(crate) fn thin_out(map: &mut Map, location: &Location, seed: Seed) -> Result<(), Conflict> {
    let modules = ((map.size().width() / location.module) * (map.size().depth() / location.module)).max(1) as u64;
    // Those that have links go first, so that what the kept ones lead to can be kept too.
    let mut kinds: Vec<_> = map.data_types().kinds.iter().collect();
    kinds.sort_by_key(|(_, kind)| (kind.fields.values().all(|field| field.holds != ValueType::Entity), kind.id));
    let mut dropped = BTreeSet::new();
    let mut linked = BTreeSet::new();
    for (name, kind) in kinds {
        let quota = location.quotas.iter().find(|quota| quota.kind == *name);
        let bounds = quota.map(|quota| quota.bounds(modules)).or(kind.max_per_map.map(|most| [0, most as usize]));
        if let Some([needed, count]) = bounds {
            let count = count.min(kind.max_per_map.map_or(count, |most| most as usize));
            let needed = needed.min(count);
            let mut all: Vec<(EntityId, Cell)> = map.entities_of(name).map(|entity| (entity.id, entity.at)).collect();
            let apart = quota.map_or(0, |quota| quota.apart);
            // The kind's number outlives a rename, and so does the draw.
            let kept = draw(&mut all, count, apart, &linked, &mut seed.derive(kind.id.into()).dice("entities"));
            if kept.len() < needed {
                return Err(Conflict::FewEntities {
                    kind: name.clone(),
                    needed,
                    apart,
                    found: kept.len(),
                    all: all.len(),
                });
            }
            dropped.extend(all.iter().map(|&(id, _)| id).filter(|id| !kept.contains(id)));
        }
        for (field, _) in kind.fields.iter().filter(|(_, field)| field.holds == ValueType::Entity) {
            let values = map
                .entities_of(name)
                .filter(|entity| !dropped.contains(&entity.id))
                .filter_map(|entity| entity.value(field));
            linked.extend(values.flat_map(FieldValue::items).filter_map(FieldValue::as_entity));
        }
    }
    map.retain_entities(|entity| !dropped.contains(&entity.id));
    Ok(())
}

/// Up to `count` of them, with the `linked` ones first unless that leaves too few far enough apart.
fn draw(
    all: &mut [(EntityId, Cell)],
    count: usize,
    apart: u16,
    linked: &BTreeSet<EntityId>,
    dice: &mut Dice,
) -> BTreeSet<EntityId> {
    let mut best: Vec<(EntityId, Cell)> = Vec::new();
    for order in 0..ORDERS_TRIED {
        dice.shuffle(all);
        if order < ORDERS_TRIED / 2 {
            all.sort_by_key(|(id, _)| !linked.contains(id));
        }
        let mut chosen: Vec<(EntityId, Cell)> = Vec::new();
        for &(id, cell) in all.iter() {
            if chosen.len() == count {
                break;
            }
            if apart == 0 || chosen.iter().all(|&(_, other)| are_apart(cell, other, apart.into())) {
                chosen.push((id, cell));
            }
        }
        if chosen.len() > best.len() {
            best = chosen;
        }
        if best.len() == count.min(all.len()) {
            break;
        }
    }
    best.into_iter().map(|(id, _)| id).collect()
}
