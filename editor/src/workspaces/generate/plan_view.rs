//! A plan of the map, on which a location's lines and regions are drawn.

use egui::accesskit::Role;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};
use loftworks_assets::{Edit, Input, Subject, Table, words};
use loftworks_mapgen::{Line, LineEnd, Location, Region};
use loftworks_voxel::Side;

use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::{form, picker};

const EVERY_MAP: &str = "every map";
const MARGIN: f32 = 14.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Drawing {
    #[default]
    Line,
    Region,
}

#[derive(Default)]
pub struct PlanView {
    /// None for what every map has.
    pub plan: Option<usize>,
    drawing: Drawing,
    label: String,
    tag: String,
    drag_start: Option<Pos2>,
}

/// The map at the location's own size, as it lies on the screen.
#[derive(Clone, Copy)]
struct Sheet<'a> {
    location: &'a Location,
    rect: Rect,
}

impl Sheet<'_> {
    fn scale(self) -> f32 {
        self.rect.width() / self.location.size[0] as f32
    }

    fn cell_at(self, position: Pos2) -> [i32; 2] {
        let cell = (position - self.rect.min) / self.scale();
        [cell.x.floor() as i32, cell.y.floor() as i32]
    }

    fn area(self, region: Option<Region>) -> Rect {
        let module = self.location.module as f32 * self.scale();
        let rect = self.rect;
        match region {
            Some(Region::North) => rect.with_max_y(rect.min.y + module),
            Some(Region::East) => rect.with_min_x(rect.max.x - module),
            Some(Region::South) => rect.with_min_y(rect.max.y - module),
            Some(Region::West) => rect.with_max_x(rect.min.x + module),
            Some(Region::Centre) => rect.shrink(module),
            Some(Region::Rectangle(numbers)) => {
                let [x, y, width, depth] = numbers.map(|cells| cells as f32 * self.scale());
                Rect::from_min_size(rect.min + Vec2::new(x, y), Vec2::new(width, depth)).intersect(rect)
            }
            _ => rect,
        }
    }

    /// One way that a line might run. `nudge` keeps lines that are alike apart.
    fn course(self, line: &Line, nudge: f32) -> [Pos2; 3] {
        let area = self.area(line.region);
        let middle = area.center() + Vec2::splat(nudge);
        let end = |side: Side| match side {
            Side::North => Pos2::new(middle.x, area.min.y),
            Side::East => Pos2::new(area.max.x, middle.y),
            Side::South => Pos2::new(middle.x, area.max.y),
            Side::West => Pos2::new(area.min.x, middle.y),
        };
        let to = line.to.and_then(LineEnd::side);
        let from = line.from.or(to.map(Side::opposite)).unwrap_or(Side::West);
        if line.to == Some(LineEnd::Junction) && line.region.is_none() {
            let along = Vec2::new(from.offset().x.abs() as f32, from.offset().y.abs() as f32);
            return [end(from), middle - along * nudge, middle - along * nudge];
        }
        [end(from), middle, end(to.unwrap_or(from.opposite()))]
    }

    fn paint_grid(self, painter: &Painter) {
        painter.rect_filled(self.rect, 0, theme::BACKDROP);
        let module = self.location.module as f32 * self.scale();
        let stroke = Stroke::new(1.0, theme::CONTROL);
        if module > 4.0 {
            for step in 0..=self.location.size[0].max(self.location.size[1]) / self.location.module {
                let at = self.rect.min + Vec2::splat(step as f32 * module);
                painter.vline(at.x.min(self.rect.max.x), self.rect.y_range(), stroke);
                painter.hline(self.rect.x_range(), at.y.min(self.rect.max.y), stroke);
            }
        }
        for (side, letter) in Side::ALL.into_iter().zip(["N", "E", "S", "W"]) {
            let way = Vec2::new(side.offset().x as f32, side.offset().y as f32);
            let at = self.rect.center() + way * (self.rect.size() + Vec2::splat(MARGIN)) / 2.0;
            painter.text(at, Align2::CENTER_CENTER, letter, FontId::proportional(10.0), theme::FAINT);
        }
    }

    fn paint_region(self, painter: &Painter, region: Region, tags: &[&str]) {
        let colour = theme::label_colour(tags[0]);
        let area = self.area(Some(region)).shrink(1.5);
        if region == Region::Border {
            let module = self.location.module as f32 * self.scale();
            painter.rect_stroke(area, 0, Stroke::new(module - 3.0, colour.gamma_multiply(0.15)), StrokeKind::Inside);
        } else {
            painter.rect(area, 3, colour.gamma_multiply(0.15), Stroke::new(1.0, colour), StrokeKind::Inside);
        }
        let more = if tags.len() > 1 { format!(" +{}", tags.len() - 1) } else { String::new() };
        let corner = if matches!(region, Region::West | Region::East) { area.left_center() } else { area.min };
        painter.text(
            corner + Vec2::splat(4.0),
            Align2::LEFT_TOP,
            format!("{}{more}", theme::spaced(tags[0])),
            FontId::proportional(11.0),
            colour,
        );
    }
}

/// Dashed if only some maps have it, or if it may come from any side.
fn paint_line(painter: &Painter, line: &Line, course: [Pos2; 3], is_own: bool) {
    let colour = theme::label_colour(&line.label).gamma_multiply(if is_own { 1.0 } else { 0.45 });
    if line.chance < 100 || line.from.is_none() {
        painter.extend(egui::Shape::dashed_line(&course, Stroke::new(3.0, colour), 8.0, 5.0));
    } else {
        painter.line(course.into(), Stroke::new(4.0, colour));
    }
    let text = painter.layout_no_wrap(theme::spaced(&line.label), FontId::proportional(11.0), colour);
    let rect = Align2::CENTER_CENTER.anchor_size(course[0].lerp(course[1], 0.5), text.size());
    painter.rect_filled(rect.expand(2.0), 3, theme::BACKDROP);
    painter.galley(rect.min, text, colour);
}

fn distance_to(course: [Pos2; 3], point: Pos2) -> f32 {
    course.windows(2).map(|ends| Rect::from_two_pos(ends[0], ends[1]).distance_to_pos(point)).fold(f32::MAX, f32::min)
}

impl PlanView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject) {
        let Ok(location) = cx.catalogue().written_location(&subject.name) else { return };
        if !location.script.is_empty() || location.module < 1 || location.size.iter().any(|&side| side < 1) {
            return theme::note(ui, "Only a location with a size, and with no script, has lines and regions.");
        }
        self.plan.take_if(|plan| *plan >= location.plans.len());
        self.plan_row(ui, cx, subject, location);
        self.drawing_row(ui, cx, location);
        self.sheet(ui, cx, subject, location);
        theme::note(
            ui,
            match self.drawing {
                Drawing::Line => {
                    "Drag from a side to another, or to a line that it joins. The right button removes one."
                }
                Drawing::Region => "Drag over the modules where those sections may lie. The right button removes one.",
            },
        );
        match self.plan {
            Some(plan) => form::show_rows(ui, cx, subject, "plan", &[plan], |_| true),
            None => {
                form::show(ui, cx, std::slice::from_ref(subject), |field| super::forms::PLAN_KEYS.contains(&field.key))
            }
        }
    }

    fn plan_row(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, location: &Location) {
        let set = |plan: usize, value| Edit::Set {
            subject: subject.clone(),
            path: vec!["plan".into(), plan.to_string()],
            value,
        };
        theme::row(ui, "Plan", "Each map draws one plan, and also has what is drawn for every map", |ui| {
            let names = || {
                [EVERY_MAP.to_owned()].into_iter().chain(location.plans.iter().map(|plan| plan.name.clone())).collect()
            };
            let shown = self.plan.map_or(EVERY_MAP, |plan| &location.plans[plan].name);
            ui.spacing_mut().item_spacing.x = 3.0;
            if let Some(name) =
                picker::among(&picker::button(ui, "Plan", &theme::shortened(shown, 12)), cx, Input::Value, names)
            {
                self.plan = location.plans.iter().position(|plan| plan.name == name);
            }
            if theme::named(ui.button("New"), "New plan").clicked() {
                let name = words::free_name("plan", |name| location.plans.iter().any(|plan| plan.name == name));
                cx.edit(set(location.plans.len(), Some(Table::from_iter([("name".to_owned(), name.into())]).into())));
                self.plan = Some(location.plans.len());
            }
            let remover = theme::named(ui.add_enabled(self.plan.is_some(), egui::Button::new("×")), "Remove the plan");
            if let Some(plan) = self.plan
                && remover.on_hover_text("Remove the plan").clicked()
            {
                cx.edit(set(plan, None));
                self.plan = None;
            }
        });
    }

    fn drawing_row(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, location: &Location) {
        ui.horizontal(|ui| {
            theme::choose(ui, &mut self.drawing, &[(Drawing::Line, "Line"), (Drawing::Region, "Region")]);
            let (word, choices, name) = match self.drawing {
                Drawing::Line => (
                    &mut self.label,
                    Vec::from_iter(
                        location.labels(cx.catalogue().kit()).into_iter().filter(|label| !label.is_empty()).cloned(),
                    ),
                    "Line's label",
                ),
                Drawing::Region => (
                    &mut self.tag,
                    location.table_words(cx.catalogue().kit()).into_iter().cloned().collect(),
                    "Region's sections",
                ),
            };
            if !choices.contains(word) {
                let kit = cx.catalogue().kit();
                let likely = match self.drawing {
                    Drawing::Line => location.likely_road(kit).map(|[label, _]| label),
                    Drawing::Region => {
                        choices.iter().map(String::as_str).find(|word| !kit.sections.contains_key(*word))
                    }
                };
                *word = likely.or(choices.first().map(String::as_str)).unwrap_or_default().to_owned();
            }
            if choices.is_empty() {
                theme::note(ui, "The table has no edge labels");
            } else if let Some(picked) = picker::among(&picker::button(ui, name, word), cx, Input::Value, || choices) {
                *word = picked;
            }
        });
    }

    /// Each region with the names or tags that are kept to it.
    fn regions<'a>(&self, location: &'a Location) -> Vec<(Region, Vec<&'a str>)> {
        let kept: Vec<(Region, &str)> = match self.plan.and_then(|plan| location.plans.get(plan)) {
            Some(plan) => plan.regions.iter().map(|one| (one.region, one.tag.as_str())).collect(),
            None => location.table.iter().filter_map(|entry| Some((entry.region?, entry.section.as_str()))).collect(),
        };
        let mut regions: Vec<(Region, Vec<&str>)> = Vec::new();
        for (region, tag) in kept {
            match regions.iter_mut().find(|(known, _)| *known == region) {
                Some((_, tags)) => tags.push(tag),
                None => regions.push((region, vec![tag])),
            }
        }
        regions
    }

    fn sheet(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, subject: &Subject, location: &Location) {
        let cells = Vec2::new(location.size[0] as f32, location.size[1] as f32);
        let size = cells * (ui.available_width() - 2.0 * MARGIN) / cells.max_elem();
        let (room, response) = ui.allocate_exact_size(size + Vec2::splat(2.0 * MARGIN), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The plan"));
        let sheet = Sheet { location, rect: room.shrink(MARGIN) };
        let painter = ui.painter_at(room);
        sheet.paint_grid(&painter);
        let regions = self.regions(location);
        for (region, tags) in &regions {
            sheet.paint_region(&painter, *region, tags);
        }
        let own = self.plan.and_then(|plan| location.plans.get(plan)).map(|plan| &plan.lines[..]);
        let shared = if own.is_some() { &location.lines[..] } else { &[] };
        let mut courses = Vec::new();
        for (index, line) in shared.iter().chain(own.unwrap_or(&location.lines)).enumerate() {
            let nudge =
                if line.region.is_some() { 0.0 } else { [0.0, 0.12, -0.12, 0.24, -0.24][index % 5] * size.min_elem() };
            paint_line(&painter, line, sheet.course(line, nudge), index >= shared.len());
            courses.push(sheet.course(line, nudge));
        }

        let Some(pointer) = response.interact_pointer_pos() else { return };
        if response.secondary_clicked() {
            let line = courses[shared.len()..].iter().position(|&course| distance_to(course, pointer) < 8.0);
            let under = regions.iter().filter(|(region, _)| sheet.area(Some(*region)).contains(pointer));
            let region = under.min_by_key(|(region, _)| sheet.area(Some(*region)).area() as u32);
            return self.remove(cx, subject, line, region.map(|(_, tags)| &tags[..]));
        }
        if response.drag_started_by(egui::PointerButton::Primary) {
            self.drag_start = ui.input(|input| input.pointer.press_origin());
        }
        let Some(start) = self.drag_start else { return };
        let white = Stroke::new(2.0, Color32::WHITE);
        match self.drawing {
            Drawing::Line => painter.line_segment([start, pointer], white),
            Drawing::Region => painter.rect_stroke(Rect::from_two_pos(start, pointer), 0, white, StrokeKind::Inside),
        };
        if response.drag_stopped() {
            self.drag_start = None;
            self.add(cx, subject, [start, pointer].map(|position| sheet.cell_at(position)));
        }
    }

    fn add(&self, cx: &mut WorkspaceContext<'_>, subject: &Subject, ends: [[i32; 2]; 2]) {
        let edit = match self.drawing {
            Drawing::Line if self.label.is_empty() => {
                return cx.report_error("A line needs a label: paint one on a section with the Edges tool");
            }
            Drawing::Line => cx.project.plan_drawn_line(&subject.name, self.plan, &self.label, ends),
            Drawing::Region => cx.project.plan_drawn_region(&subject.name, self.plan, &self.tag, Some(ends)),
        };
        match edit {
            Some(edit) => cx.edit(edit),
            None => cx.report_error("A line starts at a side of the map, and ends at another or inside it"),
        }
    }

    fn remove(&self, cx: &mut WorkspaceContext<'_>, subject: &Subject, line: Option<usize>, tags: Option<&[&str]>) {
        if let Some(line) = line {
            let within = self.plan.into_iter().flat_map(|plan| ["plan".to_owned(), plan.to_string()]);
            let path = within.chain(["line".to_owned(), line.to_string()]).collect();
            cx.edit(Edit::Many(
                "remove a line".into(),
                vec![Edit::Set { subject: subject.clone(), path, value: None }],
            ));
        } else if let Some(tags) = tags {
            let edits =
                tags.iter().rev().filter_map(|tag| cx.project.plan_drawn_region(&subject.name, self.plan, tag, None));
            cx.edit(Edit::Many("remove a region".into(), edits.collect()));
        }
    }
}
