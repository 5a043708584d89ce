//! A game's own data in each export.

use std::path::Path;

use loftworks_assets::Project;
use loftworks_formats::{Export, Exported};
use loftworks_voxel::{Map, Seed};
use quick_xml::events::Event;
use serde_json::{Value, json};

/// What would break out of XML or JSON, or be spoilt by a careless reader.
pub const NOTE: &str = "a \"b\" <c/> &amp; ]]> 'd'\n\tстена 壁 ";

/// One of each form and type, with a tile's property that is called as one of Tiled's export's own is.
pub fn with_entities() -> (Project, Map) {
    let rules = "
        table.tier = { id = 1, rows = [{ id = 1, name = 'common' }, { id = 2, name = 'rare' }] }
        property.cost = { id = 1, type = 'float' }
        [entity]
        patrol = { id = 1, form = 'path' }
        zone = { id = 2, form = 'box', fields.watches = { type = 'entity', list = true } }
        [entity.chest]
        id = 3
        fields.note.type = 'text'
        fields.glow = { type = 'colour', default = '#102030' }
        fields.coins = { type = 'int', default = 3, max = 9 }
        fields.locked.type = 'flag'
        fields.tier = { type = 'row', table = 'tier' }";
    let section = format!(
        "size = [4, 4]\nground = 'grass'\nproperties.cost = 2.5
        level = [{{ marker = \"S...\\n....\\n....\\n....\", facing = \"v...\\n....\\n....\\n....\" }}]
        entity = [
            {{ kind = 'chest', name = 'safe', at = [1, 2, 0], facing = 'east', values = {{ tier = 'rare', note = {} }} }},
            {{ kind = 'zone', at = [1, 1, 0], size = [3, 2, 1], values.watches = ['safe'] }},
            {{ kind = 'patrol', at = [0, 1, 0], path = [[0, 3, 0], [2, 3, 1]] }},
        ]",
        json!(NOTE)
    );
    let shapes = format!("[shape.flat]\nvoxels = '''\n{}'''", loftworks_voxel::Shape::layer(0).to_grid());
    let project = Project::from_texts([
        ("loftworks.toml", "format = 1"),
        ("shapes/all.toml", &shapes),
        ("tiles/all.toml", "tile.grass = { slot = 'floor', shape = 'flat', properties.cost = 1.5 }"),
        ("rules/all.toml", rules),
        ("sections/vault.toml", &section),
        ("locations/bank.toml", "module = 4\nsize = [4, 4]\ntable = [{ section = 'vault' }]\nproperties.cost = 9"),
    ]);
    assert_eq!(project.catalogue().problems(), []);
    let map = project.location("bank").unwrap().generate(Seed(1)).unwrap();
    (project, map)
}

fn exported(export: Export) -> Exported {
    let (project, map) = with_entities();
    export.files(&map, project.catalogue(), Path::new("out")).unwrap()
}

fn chest() -> Value {
    let values = json!({ "coins": 3, "glow": "#102030", "locked": false, "note": NOTE, "tier": "rare" });
    json!({ "id": 1, "kind": "chest", "name": "safe", "at": [1, 2, 0], "facing": "east", "size": null, "path": [], "values": values })
}

#[test]
fn the_game_export_has_them_and_its_schema_has_their_types() {
    let files = exported(Export::Game).files;
    let [game, schema] = [0, 1].map(|index| serde_json::from_slice::<Value>(&files[index].1).unwrap());
    assert_eq!(game["entities"][0], chest());
    assert_eq!(
        (&game["entities"][1]["size"], &game["entities"][1]["values"]["watches"]),
        (&json!([3, 2, 1]), &json!([1]))
    );
    assert_eq!(game["entities"][2]["path"], json!([[0, 3, 0], [2, 3, 1]]));
    let costs = [&game["tiles"][0], &game["placed"][0], &game].map(|owner| owner["properties"]["cost"].as_f64());
    assert_eq!(costs, [Some(1.5), Some(2.5), Some(9.0)]);
    assert_eq!(game["markers"][0]["facing"], "south");
    assert_eq!(game["types"]["tables"]["tier"][1], json!({ "name": "rare", "id": 2 }));
    let of_chest = &schema["$defs"]["Entity"]["allOf"][0]["then"]["properties"]["values"]["properties"];
    assert_eq!(
        (&of_chest["coins"]["maximum"], &of_chest["tier"]["enum"]),
        (&json!(9), &json!(["common", "rare", null]))
    );
}

#[test]
fn gltf_has_them_as_extras_and_turns_each_node_the_way_that_it_faces() {
    let bytes = exported(Export::GltfParts).files.remove(0).1;
    let document: Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    let nodes = document["nodes"].as_array().unwrap();
    let safe = nodes.iter().find(|node| node["name"] == "safe 1").unwrap();
    assert_eq!(safe["extras"], chest());
    let rotation = glam::Quat::from_array(serde_json::from_value(safe["rotation"].clone()).unwrap());
    assert!((rotation * glam::Vec3::NEG_Z).abs_diff_eq(glam::Vec3::X, 1e-5));
    assert_eq!(nodes[0]["extras"]["properties"]["cost"], 1.5);
    assert_eq!(nodes[nodes.len() - 1]["extras"]["placed"][0]["properties"]["cost"], 2.5);
}

#[test]
fn tiled_has_them_as_objects_with_classes_and_typed_properties() {
    let exported = exported(Export::Tiled);
    let mut reader = quick_xml::Reader::from_reader(&exported.files[0].1[..]);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                let raw =
                    tag.attributes().map(|attribute| String::from_utf8(attribute.unwrap().value.to_vec()).unwrap());
                let values: Vec<String> =
                    raw.map(|raw| quick_xml::escape::unescape(&raw).unwrap().into_owned()).collect();
                elements.push(values.join("|"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let note = format!("note|string|{NOTE}");
    for element in [
        "1|safe|chest|24|40",
        "loftworks:facing|string|east",
        "coins|int|3",
        "glow|color|#ff102030",
        "locked|bool|false",
        &note,
        "tier|tier row|rare",
        "2||zone|16|16|48|32",
        "watches[0]|object|1",
        "0,0 0,32 32,32",
        "loftworks:path_levels|string|0 0 1",
        "own:cost|float|1.5",
        "cost|float|2.5",
        "cost|float|9",
    ] {
        assert!(elements.iter().any(|own| own == element), "{element} is not among {elements:#?}");
    }
    assert!(exported.notes.iter().any(|note| note.contains("`own:` before them: cost")));
    let types: Value = serde_json::from_slice(&exported.files[2].1).unwrap();
    assert_eq!((&types[0]["values"], &types[1]["name"]), (&json!(["common", "rare"]), &json!("chest")));
}

#[test]
fn vox_says_that_it_leaves_them_out() {
    let notes = exported(Export::Vox).notes.join("\n");
    assert!(notes.contains("not carried: chest, cost, patrol"), "{notes}");
}
