//! Routes as entities: kept, edited, suggested and checked.

use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{Choice, EntityPlacement, SketchChanges};
use loftworks_voxel::{Cell, Marker, MarkerKind, Seed, Side, Slot};
use tempfile::TempDir;

use super::into_mod::{save, set};
use super::sample::{self, WALL, tile};
use super::{differences, exported, has_note};
use crate::formats::{FixedSize, RouteLink, RouteNode};
use crate::{RouteFinding, Routes, UnitSize, import, with_spawn_markers};

const INSIDE: Cell = Cell::new(4, 5, 0);

/// The hut has a small leader inside, linked to a scout outside who has an exit.
fn with_routes() -> (TempDir, Project, [RouteNode; 2]) {
    let folder = sample::folder();
    let link = |target| RouteLink { target, distance: 99, unit_type: 7 };
    let mut nodes = [INSIDE, Cell::new(4, 1, 0)].map(|cell| RouteNode::new(cell, 3));
    nodes[0] = RouteNode { rank: 4, unit_type: 2, spawn_priority: 9, spare: 3, ..nodes[0].clone() };
    nodes[0].links[2] = link(1);
    nodes[1].links[..2].copy_from_slice(&[RouteLink::exit(Side::North), link(0)]);
    sample::write(folder.path(), "ROUTES/HUT.RMP", RouteNode::write_all(&nodes));
    let project = import(&[folder.path()], "YARD").unwrap().project;
    (folder, project, nodes)
}

fn draw(project: &mut Project, section: &str, change: impl FnOnce(&mut Vec<EntityPlacement>)) {
    let mut entities = project.catalogue().kit().sections[section].entities.clone();
    change(&mut entities);
    let mut changes = SketchChanges::default();
    changes.entities = Some(entities);
    project
        .apply(
            &with_spawn_markers(project.catalogue(), Edit::Draw { subject: Kind::Section.named(section), changes }),
            None,
        )
        .unwrap();
}

fn written(folder: &TempDir, block: &str) -> Vec<RouteNode> {
    RouteNode::read_all(&std::fs::read(folder.path().join(format!("ROUTES/{block}.RMP"))).unwrap())
}

#[test]
fn an_edited_node_changes_only_its_own_bytes_and_its_marker_follows() {
    let (folder, mut project, _) = with_routes();
    draw(&mut project, "hut", |nodes| {
        nodes[0].entity.at.y = 4;
        nodes[1].entity.values.insert("flying_only".into(), true.into());
    });
    assert_eq!(project.catalogue().kit().sections["hut"].markers, [Marker::new(MarkerKind::Spawn, Cell::new(4, 4, 0))]);
    assert_eq!(
        differences(&exported(&project, "YARD"), folder.path()),
        [("ROUTES/HUT.RMP".to_owned(), vec![0, 24 + 19])].into()
    );
}

#[test]
fn a_copy_of_a_block_and_a_moved_marker_keep_ranks_sizes_and_links() {
    let (folder, mut project, nodes) = with_routes();
    project.apply(&Edit::Duplicate { subject: Kind::Section.named("hut"), name: "twin".into() }, None).unwrap();
    set(&mut project, "YARD", &["table", "2"], toml::Table::from_iter([("section".to_owned(), "twin".into())]));
    let mut hut = (*project.catalogue().kit().sections["hut"]).clone();
    hut.markers.iter_mut().find(|marker| marker.cell == INSIDE).unwrap().cell.y = 4;
    project.apply(&Edit::Section(hut.into()), None).unwrap();
    save(&project, "YARD", &folder);
    assert_eq!(written(&folder, "HUT"), [RouteNode { y: 4, ..nodes[0].clone() }, nodes[1].clone()]);
    let facts = |node: &RouteNode| (node.rank, node.unit_type, node.spawn_priority, node.links[0].target);
    assert_eq!(written(&folder, "TWIN").iter().map(facts).collect::<Vec<_>>(), [(4, 2, 9, 1), (0, 0, 1, 0)]);
}

#[test]
fn a_link_that_cannot_be_walked_and_a_spawn_that_is_shut_in_are_reported() {
    let (_folder, mut project, _) = with_routes();
    let findings = |project: &Project, size| {
        let map = project.catalogue().section_map("hut", Seed(0)).unwrap();
        Routes::of(&project.catalogue().kit().sections["hut"].entities).findings(&map, size)
    };
    assert_eq!((findings(&project, UnitSize::Small), findings(&project, UnitSize::Large)), (vec![], vec![]));
    draw(&mut project, "hut", |nodes| nodes[0].entity.values.retain(|field, _| field != "small_only"));
    assert_eq!(findings(&project, UnitSize::Large)[0], RouteFinding::NoFooting(INSIDE));

    let mut hut = (*project.catalogue().kit().sections["hut"]).clone();
    for slot in [Slot::North, Slot::East, Slot::West] {
        hut.put(INSIDE.at(slot), Choice::tile(tile(WALL)));
    }
    project.apply(&Edit::Section(hut.into()), None).unwrap();
    let outside = Cell::new(4, 1, 0);
    let wanted = [
        RouteFinding::ShutIn(INSIDE),
        RouteFinding::UnwalkableLink(INSIDE, outside),
        RouteFinding::UnwalkableLink(outside, INSIDE),
    ];
    assert_eq!(findings(&project, UnitSize::Small), wanted);
}

#[test]
fn an_export_reports_the_faults_that_an_edit_of_the_routes_brings() {
    let (_folder, mut project, _) = with_routes();
    draw(&mut project, "hut", |nodes| nodes[1].entity.at = Cell::new(8, 1, 0));
    assert!(has_note(&exported(&project, "YARD").notes, "in hut", "the spawn at 8,1,0 has no room"));
}

#[test]
fn suggested_routes_are_joined_up_have_four_exits_and_no_faults() {
    let project = Project::bundled();
    let farm = project.catalogue().written_location("farm").unwrap();
    let mut has_small_only = false;
    for row in farm.table.iter().step_by(3) {
        let mut map = project.catalogue().section_map(&row.section, Seed(0)).unwrap();
        map.markers.clear();
        let mut routes = Routes::default();
        for size in [UnitSize::Large, UnitSize::Small] {
            routes.suggest_nodes(&map, size);
            routes.suggest_links(&map, size);
        }
        assert_eq!(routes.findings(&map, UnitSize::Small), [], "{}", row.section);
        assert!(Side::ALL.iter().all(|&side| routes.exits().any(|(_, own)| own == side)), "{}", row.section);
        let nodes = routes.written(&[], map.size().levels());
        assert!(nodes.len() > 1 && nodes.iter().all(|node| node.links[0] != RouteLink::UNUSED), "{}", row.section);
        has_small_only |= nodes.iter().any(|node| node.unit_type == RouteNode::SMALL_ONLY && node.rank > 0);
    }
    assert!(has_small_only);
}

#[test]
fn linking_nodes_leaves_the_rest_of_each_entity_and_their_order() {
    let (_folder, project, _) = with_routes();
    let mut entities = project.catalogue().kit().sections["hut"].entities.clone();
    entities[0].chance = 40;
    entities[0].entity.facing = loftworks_voxel::Direction::West;
    entities[1].entity.values.insert("patrol_group".into(), 7.into());
    entities.push(EntityPlacement::new(loftworks_voxel::Entity::new("lamp", INSIDE)));
    let mut unnamed = loftworks_voxel::Entity::new(crate::NODE, Cell::new(4, 5, 1));
    unnamed.values.insert("spawn_priority".into(), 1.into());
    entities.push(EntityPlacement::new(unnamed));
    let mut routes = Routes::of(&entities);
    routes.toggle_link(0, 1);
    let unlinked = routes.among(&entities);
    assert_ne!(unlinked, entities);
    routes.toggle_link(0, 1);
    assert_eq!(routes.among(&unlinked), entities);
}
