//! Projects that are larger than the bundled one.

use loftworks_assets::Project;

/// The bundled project, with copies of its tiles and of its sections until it has at least so many.
pub fn project(tiles: usize, sections: usize) -> Project {
    let bundled = Project::bundled();
    let text = |file: &str| bundled.text(file).unwrap();
    let in_folder =
        |folder: &str| -> Vec<&String> { bundled.files().filter(|file| file.starts_with(folder)).collect() };
    let mut files: Vec<(String, String)> = bundled.files().map(|file| (file.clone(), text(file).into())).collect();

    let missing_sections = sections - bundled.catalogue().sections().count();
    for (number, file) in in_folder("sections/").into_iter().cycle().take(missing_sections).enumerate() {
        files.push((format!("sections/copy_{number}.toml"), text(file).into()));
    }
    let mut count = bundled.catalogue().tiles().count();
    for (number, file) in in_folder("tiles/").into_iter().cycle().enumerate() {
        if count >= tiles {
            break;
        }
        let mut copy = String::new();
        // A family's tiles follow its name, so only the others can be copied under a new one.
        for entry in text(file).split("\n[").filter_map(|table| table.strip_prefix("tile.")) {
            let name = entry.split([']', '.']).next().unwrap();
            if bundled.catalogue().membership(name).family.is_none() {
                copy += &format!("[tile.copy_{number}_{entry}\n");
                count += usize::from(entry[name.len()..].starts_with(']'));
            }
        }
        files.push((format!("tiles/copy_{number}.toml"), copy));
    }
    Project::from_files(files).unwrap()
}

/// As a project grows when all its tiles are made in the window.
pub fn with_tiles_in_one_file(project: &Project) -> Project {
    let mut tiles = String::new();
    let mut files = Vec::new();
    for file in project.files() {
        let text = project.text(file).unwrap();
        if file.starts_with("tiles/") {
            tiles += text;
        } else {
            files.push((file.as_str(), text));
        }
    }
    files.push(("tiles/tiles.toml", &tiles));
    Project::from_texts(files)
}
