//! `generate`.

use std::path::Path;

use anyhow::{Context, Result};
use loftworks_assets::{Project, read_map, write_file, write_map};
use loftworks_mapgen::Request;
use loftworks_render::{Camera, Looks, Scene};
use serde_json::json;

use super::args::Generate;
use super::output::{Output, counted};

pub fn generate(project: &Project, args: &Generate, output: Output) -> Result<()> {
    let catalogue = project.sound_catalogue()?;
    let seed = super::seed_or_random(args.seed);
    let outputs: Vec<&Path> = [Some(args.out.as_path()), args.png.as_deref()].into_iter().flatten().collect();
    project.refuse_clashing_outputs(&outputs, &[])?;
    let earlier = args.reroll.as_deref().map(read_map).transpose()?;
    let named =
        args.location.as_ref().or(earlier.as_ref().and_then(|map| map.origin.as_ref()).map(|origin| &origin.location));
    let location = named.map_or_else(|| catalogue.draw_location(seed), |name| Ok(name))?;
    let generator = catalogue.mission_location(location, args.mission.as_deref())?;
    let request = match &earlier {
        None => Request::new(seed).sized(args.size),
        Some(map) => {
            let pin = |&[x, y]: &[i32; 2]| {
                generator
                    .section_at(map, [x, y])
                    .cloned()
                    .with_context(|| format!("no section of `{location}` covers the cell {x},{y}"))
            };
            Request::reroll(seed, map, args.pin.iter().map(pin).collect::<Result<_>>()?)
        }
    };
    let generated = generator.run(&request)?;
    let map = &generated.map;

    // The picture comes first, so that a failure to make it leaves an earlier map as it was.
    if let Some(path) = &args.png {
        write_file(
            path,
            &Scene::new(map, &Looks::new(map.tiles(), catalogue), Camera::default()).picture()?.to_png()?,
        )?;
    }
    write_map(&args.out, map)?;
    output.message(format_args!(
        "Wrote {}: {location}, seed {seed}, {} cells, {}.",
        args.out.display(),
        map.size(),
        counted(map.layout.len(), "section")
    ));
    for warning in generated.warnings() {
        output.message(warning);
    }
    let summary = || json!({ "location": location, "seed": seed, "size": map.size(), "layout": map.layout, "rejections": generated.rejections, "plan": generated.plan });
    Ok(output.result(summary, String::new)?)
}
