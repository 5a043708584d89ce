//! `trace`, `fire` and `damage`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use loftworks_assets::{Project, read_map, read_rays, write_map};
use loftworks_voxel::{Aftermath, Event, FinerShapes, Hit, Map, Medium, Place, Point};
use serde_json::{Value, json};

use super::args::{Damage, Fire, Trace};
use super::output::Output;

/// How many rays are traced before their results are printed.
const BATCH: usize = 1 << 16;

fn rays_of(args: &Trace) -> Result<Vec<[Point; 2]>> {
    Ok(match &args.rays {
        Some(path) => read_rays(path)?,
        None => args.from.zip(args.to).map(<[_; 2]>::from).into_iter().collect(),
    })
}

pub fn trace_as_openxcom(project: &Project, args: &Trace, output: Output) -> Result<()> {
    let map = read_map(&args.map)?;
    let voxels = loftworks_openxcom::Records::of(project)?.voxels(project, &map);
    let voxels =
        voxels.with_context(|| format!("{}: none of its tiles has a record in the project", args.map.display()))?;
    let hits: Vec<_> = rays_of(args)?.into_iter().map(|[from, to]| voxels.first_hit(&map, from, to)).collect();
    let tile = |place| map.tile(place).map_or("", |tile| tile.name.as_str());
    let record = |(place, point): (Place, Point)| json!({ "cell": place.cell, "slot": place.slot, "tile": tile(place), "point": point.in_cells() });
    let line = |(place, point): (Place, Point)| format!("{} at {place}, in the voxel at {point}\n", tile(place));
    Ok(output.result(
        || json!({ "hits": hits.iter().map(|hit| hit.map(record)).collect::<Vec<_>>() }),
        || hits.iter().map(|hit| hit.map_or("clear\n".into(), line)).collect(),
    )?)
}

pub fn trace(args: &Trace, output: Output) -> Result<()> {
    let map = read_map(&args.map)?;
    let rays = rays_of(args)?;
    let medium = if args.sight { Medium::Sight } else { Medium::Shot };
    if args.count {
        let start = Instant::now();
        let blocked = map.count_blocked(medium, &rays);
        let seconds = start.elapsed().as_secs_f64();
        let text = || format!("{blocked} of {} rays blocked, in {seconds:.6} seconds", rays.len());
        return Ok(output.result(|| json!({ "rays": rays.len(), "blocked": blocked, "seconds": seconds }), text)?);
    }
    Ok(output.stream(|out| print_hits(&map, medium, &rays, output.json, out))?)
}

fn print_hits(map: &Map, medium: Medium, rays: &[[Point; 2]], is_json: bool, out: &mut dyn Write) -> io::Result<()> {
    let hits = rays.chunks(BATCH).flat_map(|batch| map.trace_all(medium, batch));
    if is_json {
        write!(out, r#"{{"hits":["#)?;
        for (index, hit) in hits.enumerate() {
            write!(out, "{}", if index == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut *out, &hit.map(hit_record))?;
        }
        return writeln!(out, "]}}");
    }
    for hit in hits {
        match hit {
            Some(hit) => {
                writeln!(out, "t = {:.6}: {} at {}, touched at {}", hit.t, hit.tile.name, hit.place(), hit.point)?
            }
            None => writeln!(out, "clear")?,
        }
    }
    Ok(())
}

fn hit_record(hit: Hit<'_>) -> Value {
    json!({
        "t": hit.t,
        "cell": hit.cell,
        "slot": hit.slot,
        "tile": hit.tile.name,
        "voxel": hit.voxel,
        "point": hit.point.in_cells(),
    })
}

pub fn fire(project: &Project, args: &Fire, output: Output) -> Result<()> {
    let weapon = project.sound_catalogue()?.weapon(&args.weapon)?;
    anyhow::ensure!(args.from != args.to, "`--from` and `--to` are the same point, which gives the shot no direction");
    let mut map = read_map(&args.map)?;
    let seed = super::seed_or_random(args.seed);
    let aftermath = map.impact().fire(weapon, args.from, args.to, &mut seed.dice("fire")).finish();
    output.message(format_args!("Fired the {} with seed {seed}.", weapon.name));
    report(&map, &aftermath, args.out.as_deref(), json!({ "seed": seed }), output)
}

pub fn damage(args: &Damage, output: Output) -> Result<()> {
    let mut map = read_map(&args.map)?;
    let part = args.part;
    anyhow::ensure!(
        map.size().contains(part.cell),
        "{}: cell {} is outside the {} map",
        args.map.display(),
        part.cell,
        map.size()
    );
    if map.part(part).is_none() {
        let filled: Vec<&str> = map.tiles_in(part.cell).map(|(slot, ..)| slot.name()).collect();
        let holds = if filled.is_empty() { "nothing".into() } else { filled.join(", ") };
        anyhow::bail!("{}: there is no part at {part}; that cell has {holds}", args.map.display());
    }
    let aftermath = match args.amount {
        Some(amount) => map.impact().strike(part, amount, None).finish(),
        None => map.impact().remove(part).finish(),
    };
    report(&map, &aftermath, Some(&args.out), json!({}), output)
}

fn report(map: &Map, aftermath: &Aftermath, out: Option<&Path>, mut document: Value, output: Output) -> Result<()> {
    if let Some(path) = out {
        write_map(path, map)?;
    }
    let sentence = |event: &Event| event.describe(map.tiles()) + "\n";
    document["events"] = json!(aftermath.events);
    document["tiles"] = map.tiles().iter().map(|(_, tile)| tile.name.as_str()).collect();
    let text = || {
        if aftermath.events.is_empty() {
            "nothing changed".into()
        } else {
            aftermath.events.iter().map(sentence).collect()
        }
    };
    Ok(output.result(|| document, text)?)
}
