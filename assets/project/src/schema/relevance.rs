//! Which of a location's keys have any effect, given its others.

use loftworks_mapgen::Location;

use super::Kind;
use crate::Value;

/// What only a script reads in a row of the table, and what it does not read there.
const SCRIPTED_ROW: [&str; 3] = ["groups", "terrain", "height"];

/// The keys that a command of a type reads, beyond those that every command does.
fn command_keys(action: &str) -> &'static [&'static str] {
    match action {
        "add_block" | "fill_area" => {
            &["rects", "size", "height", "groups", "blocks", "freqs", "max_uses", "terrain", "vertical_levels"]
        }
        "add_line" => &["rects", "height", "direction", "road_groups", "required", "terrain", "vertical_levels"],
        "add_craft" | "add_ufo" => &[
            "rects",
            "height",
            "groups",
            "blocks",
            "freqs",
            "max_uses",
            "terrain",
            "vessel",
            "vessel_group",
            "required",
            "vertical_levels",
        ],
        "dig_tunnel" => &["rects", "direction", "terrain", "tunnel"],
        "check_block" | "remove_block" => &["rects", "groups", "blocks", "terrain"],
        _ => &["size", "height"],
    }
}

impl Kind {
    /// Whether the key at the end of a path has any effect in an entry. `holder` is the table that it would be in.
    #[doc(hidden)]
    pub fn key_applies(self, entry: &Value, path: &[&str], holder: Option<&Value>) -> bool {
        let has = |key: &str| holder.is_some_and(|holder| holder.get(key).is_some());
        let is_scripted = entry.get("script").and_then(Value::as_array).is_some_and(|script| !script.is_empty());
        let action = holder.and_then(|command| command.get("type")?.as_str()).unwrap_or_default();
        match (self, path) {
            (Self::Location, [.., key]) if has(key) => true,
            (Self::Location, ["levels"]) => is_scripted,
            (Self::Location, [key]) => !is_scripted || !Location::needs_solver(key),
            (Self::Location, ["table", _, key]) if is_scripted || SCRIPTED_ROW.contains(key) => {
                is_scripted && SCRIPTED_ROW.contains(key)
            }
            (Self::Location, ["table" | "limit" | "plan", .., "per"]) => has("min") || has("max"),
            (Self::Location, ["scatter", _, "above"]) => has("field"),
            (Self::Location, ["path", _, "from"]) => !has("doors"),
            (Self::Location, ["path", _, "in"]) => has("to"),
            (Self::Location, ["script", _, key]) => {
                ["label", "conditionals", "chance", "executions"].contains(key) || command_keys(action).contains(key)
            }
            _ => true,
        }
    }
}
