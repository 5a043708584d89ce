//! Generates a farm, finds a wall with a ray, and blows it open.

use loftworks::Project;
use loftworks::voxel::{Cell, Seed};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::bundled();
    let seed = Seed(7);
    let mut map = project.location("farm")?.generate(seed)?;

    let rows = (0..map.size().depth()).map(|y| [0, 20].map(|x| Cell::new(x, y, 0).point_at(12)));
    let is_walled = |&[from, to]: &[_; 2]| map.trace(from, to).is_some_and(|hit| hit.slot.side().is_some());
    let [from, to] = rows.into_iter().find(is_walled).ok_or("no row has a wall")?;

    let rocket = project.catalogue().weapon("rocket")?;
    let aftermath = map.impact().fire(rocket, from, to, &mut seed.dice("rocket")).finish();
    for event in &aftermath.events {
        println!("{}", event.describe(map.tiles()));
    }
    Ok(())
}
