//! Edits of entities, and of the kinds, fields and tables behind them.

use loftworks_assets::{Declaration, Edit, Kind, Plan, Project};
use loftworks_mapgen::{Selection, Sketch, SketchChanges};
use loftworks_voxel::{Cell, Direction, EntityForm, FieldType, FieldValue, Seed, ValueType};

use crate::random_edits::random_entities;
use crate::sample::*;

fn field(kind: &str, name: &str) -> Declaration {
    Declaration::Field { kind: kind.into(), name: name.into() }
}

fn value_of(project: &Project, index: usize, name: &str) -> Option<FieldValue> {
    section(project, "post").entities[index].entity.value(name).cloned()
}

/// Carries it out, and lists its losses. It must leave no problem, and one undo must take it all back.
#[track_caller]
fn losses(project: &mut Project, plan: Plan) -> Vec<String> {
    let before = texts(project);
    apply(project, plan.edit);
    assert_clean(project);
    project.undo();
    assert_eq!(texts(project), before);
    project.redo();
    let mut lines = Vec::new();
    for loss in plan.losses {
        let becomes = loss.becomes.as_deref().unwrap_or("nothing");
        lines.push(format!("{}: {}: {} > {becomes}", loss.owner.name, loss.place, loss.was));
    }
    lines
}

#[test]
fn turning_one_entity_changes_one_line() {
    let mut project = sample_with_entities();
    let mut turned = SketchChanges::default();
    turned.entities.insert(section(&project, "post").entities)[0].entity.facing = Direction::West;
    let edit = Edit::Draw { subject: Kind::Section.named("post"), changes: turned };
    assert_eq!(changes(&mut project, edit), ["+facing = \"west\""]);
}

#[test]
fn entities_read_back_as_they_were_drawn() {
    let mut project = sample_with_entities();
    let mut dice = Seed(2).dice("entities");
    for _ in 0..80 {
        let edit = random_entities(&project, Kind::Section.named("post"), &mut dice).unwrap();
        let Edit::Draw { changes, .. } = edit.clone() else { unreachable!() };
        apply(&mut project, edit);
        assert_eq!(Some(section(&project_of(&texts(&project)), "post").entities), changes.entities);
    }
}

#[test]
fn a_change_of_type_lists_what_it_loses_and_converts_the_rest() {
    let retyped = |declaration: Declaration, change: fn(&mut FieldType)| {
        let mut project = sample_with_entities();
        let mut new = declaration.field_type(project.catalogue()).unwrap().clone();
        change(&mut new);
        let plan = project.plan_retype(&declaration, &new);
        (losses(&mut project, plan), project)
    };
    let (lost, project) = retyped(field("lamp", "radius"), |new| new.holds = ValueType::Text);
    assert_eq!((lost.len(), value_of(&project, 0, "radius")), (0, Some("7".into())));
    let (lost, project) = retyped(field("cache", "note"), |new| new.holds = ValueType::Int);
    assert_eq!((lost.len(), value_of(&project, 3, "note")), (0, Some(12.into())));
    let (lost, _) = retyped(field("lamp", "radius"), |new| new.max = Some(6.into()));
    assert_eq!(lost, ["post: radius of gate: 7 > 6"]);
    let (lost, _) = retyped(field("lamp", "radius"), |new| new.holds = ValueType::Colour);
    assert_eq!(
        lost,
        [
            "lantern: radius of the lamp at 1,0,0: 5 > nothing",
            "post: radius of gate: 7 > nothing",
            "lamp: the default of radius: 3 > nothing"
        ]
    );
    let (lost, _) = retyped(field("switch", "lights"), |new| new.list = false);
    assert_eq!(lost, ["post: lights of mains: gate, spare > gate"]);
    let (lost, _) = retyped(Declaration::Property("loot".into()), |new| new.table = Some("weapon".into()));
    assert_eq!(lost.len(), 3);
}

#[test]
fn every_field_can_become_every_type_and_leave_no_problem() {
    let sample = sample_with_entities();
    let types = sample.catalogue().data_types();
    let fields = types.kinds.iter().flat_map(|(kind, row)| row.fields.keys().map(move |name| field(kind, name)));
    for declaration in fields.chain(types.properties.keys().cloned().map(Declaration::Property)) {
        for (index, &holds) in ValueType::ALL.iter().enumerate() {
            let mut new = FieldType::new(holds);
            new.list = (index + declaration.name().len()) % 2 == 0;
            new.table = Some("loot_tier".into());
            let mut project = sample.detached();
            apply(&mut project, sample.plan_retype(&declaration, &new).edit);
            assert_eq!(project.catalogue().problems(), [], "{declaration:?} as {new:?}");
        }
    }
}

#[test]
fn removing_a_field_a_property_a_row_or_a_form_lists_what_it_loses() {
    let mut project = sample_with_entities();
    let plan = project.plan_removal(&field("lamp", "flicker"));
    assert_eq!(losses(&mut project, plan), ["post: flicker of gate: 0.25 > nothing"]);
    let plan = project.plan_holders("loot", &[Kind::Section, Kind::Location]);
    assert_eq!(losses(&mut project, plan), ["lantern: loot: common > nothing"]);
    let plan = project.plan_removal(&Declaration::Property("footstep".into()));
    assert_eq!(losses(&mut project, plan), ["duckboard: footstep: creak > nothing"]);
    let plan = project.plan_row_removal("loot_tier", "rare").unwrap();
    assert_eq!(losses(&mut project, plan).len(), 3);
    let plan = project.plan_form("exit", EntityForm::Point);
    assert_eq!(losses(&mut project, plan), ["post: size of the exit at 1,1,0: 3x2x1 > nothing"]);
}

#[test]
fn values_follow_a_row_that_is_renamed_and_moved_and_its_id_stays() {
    let mut project = sample_with_entities();
    let rename = project.plan_row_rename("loot_tier", "rare", "epic").unwrap();
    apply(&mut project, rename);
    let reuse = project.plan_new_row("loot_tier", "rare").unwrap();
    apply(&mut project, reuse);
    let reorder = project.plan_row_move("loot_tier", "epic", 0).unwrap();
    apply(&mut project, reorder);
    assert_clean(&project);
    let rows = project.catalogue().data_types().tables["loot_tier"].iter().map(|row| (row.name.as_str(), row.id));
    assert_eq!(rows.collect::<Vec<_>>(), [("epic", 2), ("common", 1), ("rare", 3)]);
    assert_eq!(value_of(&project, 3, "tier"), Some("epic".into()));
    assert_eq!(project.location("camp").unwrap().generate(Seed(1)).unwrap().properties()["loot"], "epic".into());
    assert!(project.plan_row_rename("loot_tier", "rare", "common").is_err());
}

#[test]
fn values_follow_every_other_rename() {
    let mut project = sample_with_entities();
    let edit = project.plan_rename(&field("lamp", "radius"), "reach").unwrap();
    apply(&mut project, edit);
    let edit = project.plan_entity_name(&Kind::Section.named("post"), 2, "breaker").unwrap();
    apply(&mut project, edit);
    let edit = project.plan_entity_name(&Kind::Section.named("post"), 1, "porch").unwrap();
    apply(&mut project, edit);
    assert!(project.users(&Kind::Weapon.named("rifle")).contains(&Kind::Section.named("post")));
    for (kind, old, new) in [
        (Kind::Weapon, "rifle", "musket"),
        (Kind::Entity, "lamp", "torch"),
        (Kind::Entity, "cache", "stash"),
        (Kind::Table, "loot_tier", "grade"),
        (Kind::Property, "loot", "spoils"),
    ] {
        apply(&mut project, rename(kind.named(old), new));
    }
    assert_clean(&project);
    let post = project.text(POST).unwrap();
    for words in [
        "reach = 7, flicker = 0.25 }   # bright",
        "[\"gate\", \"porch\"]",
        "main_switch = \"breaker\"",
        "musket",
        "spoils =",
    ] {
        assert_mentions(post, words);
    }
    assert_mentions(project.text(GAME).unwrap(), "# In cells.\nfields.reach = ");
    assert!(project.plan_entity_name(&Kind::Section.named("post"), 0, "").is_err());
    assert_mentions(&refusal(&mut project, Edit::Create(Kind::Entity.named("spawn"))), "is a marker");
    assert_mentions(&refusal(&mut project, Edit::Create(Kind::Table.named("weapon"))), "table of every weapon");
}

#[test]
fn the_id_of_a_removed_row_is_not_given_again() {
    let mut project = sample_with_entities();
    let removal = project.plan_row_removal("loot_tier", "rare").unwrap();
    apply(&mut project, removal.edit);
    let addition = project.plan_new_row("loot_tier", "junk").unwrap();
    apply(&mut project, addition);
    assert_eq!(project.catalogue().data_types().tables["loot_tier"][1].id, 3);
}

fn only_entity(index: usize) -> Selection {
    let mut selection = Selection::default();
    selection.entities.insert(index);
    selection
}

#[test]
fn removing_an_entity_drops_the_links_to_it_and_leaves_other_rows_their_comments() {
    let mut project =
        entities_with(POST, "[[entity]]\nkind = \"switch\"", "# The breaker.\n[[entity]]\nkind = \"switch\"");
    for (index, stays) in
        [(1, "# The breaker.\n[[entity]]\nkind = \"switch\""), (1, "properties = { loot = \"rare\" }")]
    {
        let kit = project.catalogue().kit();
        let mut sketch = Sketch::previewing(&kit.sections["post"], 1, kit, Default::default()).unwrap();
        sketch.remove(&only_entity(index), kit);
        apply(&mut project, Edit::Draw { subject: Kind::Section.named("post"), changes: sketch.changes() });
        assert_eq!(project.catalogue().problems(), []);
        assert_mentions(project.text(POST).unwrap(), stays);
    }
}

#[test]
fn a_pasted_link_leads_on_only_within_the_section_that_it_was_copied_from() {
    let mut project = sample_with_entities();
    apply(&mut project, Edit::Duplicate { subject: Kind::Section.named("post"), name: "other".into() });
    let kit = project.catalogue().kit();
    let sketch = |name: &str| Sketch::previewing(&kit.sections[name], 1, kit, Default::default()).unwrap();
    let switch = sketch("post").copy_selection(&only_entity(2)).unwrap();
    let links = ["post", "other"].map(|name| {
        let mut sketch = sketch(name);
        sketch.paste_selecting(&switch, Cell::new(3, 3, 0), kit);
        sketch.entities()[6].entity.value("lights").map(FieldValue::to_string)
    });
    assert_eq!(links, [Some("gate, spare".into()), None]);
}
