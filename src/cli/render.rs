//! `render`.

use anyhow::Result;
use loftworks_assets::{Kind, Project, read_map, write_file};
use loftworks_render::{Camera, Looks, Scene, tile_sheet};
use loftworks_voxel::{Map, Orient, Seed, Size};
use serde_json::json;

use super::args::Render;
use super::output::Output;

pub fn render(project: &Project, args: &Render, output: Output) -> Result<()> {
    let catalogue = project.sound_catalogue()?;
    project.refuse_clashing_outputs(&[&args.out], args.map.as_deref().as_slice())?;
    let mut camera =
        Camera::new(Orient::turn(args.turn), args.zoom).up_to(args.level.map_or(Size::MAX_LEVELS, i32::from));
    camera.is_top_down = args.top_down;
    let draw = |map: Map| {
        let looks = Looks::new(map.tiles(), catalogue);
        let mut scene = Scene::new(&map, &looks, camera);
        scene.shadows = args.shadows;
        scene.shapes = args.shapes;
        let stand_ins = loftworks_assets::words::listed(scene.stand_ins(), 5);
        if !stand_ins.is_empty() {
            output.message(format_args!("Drawn from another angle, for want of a sprite at this one: {stand_ins}."));
        }
        scene.picture()
    };
    let section = args.section.as_ref().map(|name| Kind::Section.named(name));
    let drawn = section.or_else(|| Some(Kind::Prefab.named(args.prefab.as_ref()?)));
    let picture = match (&args.map, drawn) {
        (Some(path), _) => draw(read_map(path)?)?,
        (_, Some(subject)) => draw(catalogue.drawn_map(&subject, args.theme.as_deref(), Seed(args.seed))?)?,
        _ => {
            let texts = args.tiles.as_deref().unwrap_or_default();
            let names =
                catalogue.tiles().filter(|name| texts.is_empty() || texts.iter().any(|text| name.contains(text)));
            let tiles = names.map(|name| catalogue.tile(name)).collect::<Result<Vec<_>, _>>()?;
            anyhow::ensure!(!tiles.is_empty(), "no tile matches; `loftworks list` shows their names");
            tile_sheet(tiles, catalogue, camera)?
        }
    };
    write_file(&args.out, &picture.to_png()?)?;
    let [width, height] = picture.size().to_array();
    output.message(format_args!("Wrote {}: {width}x{height} pixels.", args.out.display()));
    Ok(output.result(|| json!({ "width": width, "height": height }), String::new)?)
}
