//! A paint's page: its swatch, and the fields that its pattern goes by.

use egui::Ui;
use loftworks_assets::{Subject, Value};

use super::canvas::stage;
use crate::context::WorkspaceContext;
use crate::widgets::form;

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, paint: &Subject) {
    stage(ui, "Sizes that divide 16, or 24 upwards, meet the next tile without a seam", |ui, area| {
        let scale = (area.size() / egui::vec2(44.0, 52.0)).min_elem().floor();
        if let Some(swatch) = cx.picture(paint, scale) {
            ui.put(area, swatch.alt_text("Swatch"));
        }
    });
}

pub fn fields(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, paint: &Subject) {
    let word = |key: &str| cx.drafts.value(cx.project, paint, key).and_then(Value::as_str);
    let pattern = if word("texture").is_some() { "texture" } else { word("pattern").unwrap_or("speckle") };
    form::show(ui, cx, std::slice::from_ref(paint), |field| match field.key {
        "pattern" | "colours" => pattern != "texture",
        "size" => !matches!(pattern, "speckle" | "fade"),
        "axes" => matches!(pattern, "blocks" | "stripes" | "texture"),
        "joint" | "stagger" | "shade" => pattern == "blocks",
        _ => true,
    });
}
