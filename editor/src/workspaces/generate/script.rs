//! A location's script as a list of commands that are dragged into order, with their blocks picked by picture.

use egui::{Button, CentralPanel, Frame, Label, Panel, Rect, RichText, Sense, Stroke, Ui, Vec2};
use loftworks_assets::{Edit, Input, Kind, Table};
use loftworks_mapgen::{Command, CommandKind, Entry, Location};

use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::section_cards::{card_grid, paint_picture, section_card};
use crate::widgets::{form, picker};

const CARD: Vec2 = Vec2::new(112.0, 96.0);
const SAMPLE: Vec2 = Vec2::new(58.0, 46.0);
const ACTIONS: [(CommandKind, &str); 9] = [
    (CommandKind::AddBlock, "Add a block"),
    (CommandKind::FillArea, "Fill the rest"),
    (CommandKind::AddLine, "Lay a road"),
    (CommandKind::AddCraft, "Land the craft"),
    (CommandKind::AddUfo, "Lay the UFO"),
    (CommandKind::DigTunnel, "Dig tunnels"),
    (CommandKind::CheckBlock, "Look for a block"),
    (CommandKind::RemoveBlock, "Remove blocks"),
    (CommandKind::Resize, "Resize the map"),
];

/// The position of the command that is being dragged.
struct DraggedCommand(usize);

#[derive(Default)]
pub struct ScriptPage {
    selected: Option<usize>,
}

fn title(command: &Command) -> &'static str {
    ACTIONS.iter().find(|(action, _)| *action == command.action).map_or("", |(_, title)| title)
}

fn summary(command: &Command) -> String {
    let mut facts = Vec::new();
    if command.executions != 1 {
        facts.push(format!("{} times", command.executions));
    }
    if command.chance != 100 {
        facts.push(format!("on {}% of maps", command.chance));
    }
    if command.blocks.is_empty() && !command.groups.is_empty() {
        facts.push(format!("from group {}", theme::listed(&command.groups)));
    }
    facts.extend(command.terrains().filter(|name| !name.is_empty()).cloned());
    if command.label != 0 {
        facts.push(format!("label {}", command.label));
    }
    for &label in &command.conditionals {
        facts.push(format!("if {} {}", label.unsigned_abs(), if label > 0 { "worked" } else { "failed" }));
    }
    facts.join("  ·  ")
}

/// The rows that its `blocks` number.
fn rows_of<'a>(location: &'a Location, command: &Command) -> Vec<&'a Entry> {
    let terrain = command.terrain.first().map_or("", String::as_str);
    location.table.iter().filter(|row| row.terrain == terrain).collect()
}

/// Those of them that it may lay or look for.
fn drawn_sections<'a>(location: &'a Location, command: &Command, cx: &WorkspaceContext<'_>) -> Vec<&'a String> {
    let groups = match command.action {
        CommandKind::DigTunnel | CommandKind::Resize => return Vec::new(),
        CommandKind::AddLine => command.road_groups.unwrap_or(Command::ROAD_GROUPS).to_vec(),
        CommandKind::AddCraft | CommandKind::AddUfo if command.groups.is_empty() => vec![1],
        CommandKind::AddBlock | CommandKind::FillArea if command.groups.is_empty() => vec![0],
        _ => command.groups.clone(),
    };
    let size = command.size.unwrap_or([1, 1]).map(|modules| modules.saturating_mul(location.module));
    let is_drawn = |&(position, row): &(usize, &Entry)| {
        if !command.blocks.is_empty() {
            return command.blocks.contains(&(position as i32));
        }
        let own = if row.groups.is_empty() { &[0] } else { &row.groups[..] };
        own.iter().any(|group| groups.contains(group))
            && cx.catalogue().kit().sections.get(&row.section).is_some_and(|section| section.size == size)
    };
    rows_of(location, command).into_iter().enumerate().filter(is_drawn).map(|(_, row)| &row.section).collect()
}

impl ScriptPage {
    /// `notice` comes first in the list.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        name: &str,
        notice: impl FnOnce(&mut Ui, &mut WorkspaceContext<'_>),
    ) {
        let Ok(location) = cx.catalogue().written_location(name) else { return };
        theme::side_panel(Panel::right("command"), 384.0)
            .show(ui, |ui| theme::scrolling(ui, "command", |ui| self.command_panel(ui, cx, name, location)));
        CentralPanel::no_frame().frame(theme::padded().fill(theme::BACKDROP)).show(ui, |ui| {
            theme::scrolling(ui, "script", |ui| {
                for position in 0..location.script.len() {
                    self.command_row(ui, cx, name, location, position);
                }
                self.add_button(ui, cx, name, location);
                notice(ui, cx);
            });
        });
    }

    fn command_row(
        &mut self,
        ui: &mut Ui,
        cx: &mut WorkspaceContext<'_>,
        name: &str,
        location: &Location,
        position: usize,
    ) {
        let command = &location.script[position];
        let rim = if self.selected == Some(position) { theme::ACCENT } else { theme::PANEL };
        let card = Frame::new().fill(theme::PANEL).stroke(Stroke::new(1.0, rim)).corner_radius(5).inner_margin(6).show(
            ui,
            |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(170.0);
                        ui.set_height(SAMPLE.y);
                        ui.label(format!("{}  {}", position + 1, title(command)));
                        ui.add(Label::new(RichText::new(summary(command)).small().weak()).truncate());
                    });
                    for section in drawn_sections(location, command, cx)
                        .into_iter()
                        .take((ui.available_width() / SAMPLE.x) as usize)
                    {
                        ui.spacing_mut().item_spacing.x = 0.0;
                        let (_, rect) = ui.allocate_space(SAMPLE);
                        if ui.is_rect_visible(rect) {
                            paint_picture(ui, cx, section, rect);
                        }
                    }
                });
            },
        );
        let rect = card.response.rect;
        let label = format!("Command {}", position + 1);
        let response = ui
            .interact(rect, ui.make_persistent_id(&label), Sense::click_and_drag())
            .on_hover_cursor(egui::CursorIcon::Grab);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &label));
        response.dnd_set_drag_payload(DraggedCommand(position));
        if response.clicked() || response.drag_started() {
            self.selected = Some(position);
        }
        if let Some(dragged) = response.dnd_hover_payload::<DraggedCommand>().filter(|dragged| dragged.0 != position) {
            let y = if dragged.0 < position { rect.bottom() + 3.0 } else { rect.top() - 3.0 };
            ui.painter().rect_filled(Rect::from_x_y_ranges(rect.x_range(), y - 1.5..=y + 1.5), 1, theme::ACCENT);
        }
        if let Some(dragged) = response.dnd_release_payload::<DraggedCommand>() {
            cx.edit_or_report(cx.project.plan_moved_command(name, dragged.0, position));
            self.selected = Some(position);
        }
    }

    fn add_button(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, location: &Location) {
        let titles = || ACTIONS.map(|(_, title)| title.to_owned()).into();
        let Some(picked) =
            picker::among(&picker::button(ui, "Add a command", "Add a command"), cx, Input::Value, titles)
        else {
            return;
        };
        let Some((action, _)) = ACTIONS.into_iter().find(|(_, title)| *title == picked) else { return };
        let mut command = Table::from_iter([("type".to_owned(), action.to_string().into())]);
        if matches!(action, CommandKind::AddLine | CommandKind::DigTunnel) {
            command.insert("direction".into(), "both".into());
        }
        if matches!(action, CommandKind::AddLine | CommandKind::AddCraft) && cx.imported_mod.records().is_some() {
            command.insert("required".into(), true.into());
        }
        // After the last fill there is no room for anything.
        let lays_blocks = matches!(
            action,
            CommandKind::AddBlock | CommandKind::AddLine | CommandKind::AddCraft | CommandKind::AddUfo
        );
        let fill = location.script.iter().rposition(|command| command.action == CommandKind::FillArea);
        let position = fill.filter(|_| lays_blocks).unwrap_or(location.script.len());
        cx.edit_or_report(cx.project.plan_added_command(name, position, command));
        self.selected = Some(position);
    }

    fn command_panel(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, name: &str, location: &Location) {
        let subject = Kind::Location.named(name);
        let Some((position, command)) =
            self.selected.and_then(|position| Some((position, location.script.get(position)?)))
        else {
            theme::heading(ui, "Script");
            form::draft_card(ui, cx, &subject, "script");
            return theme::note(
                ui,
                "The commands run from the top down, and must leave no hole. Drag one to move it, and click it to change it.",
            );
        };
        theme::heading(ui, title(command));
        if matches!(
            command.action,
            CommandKind::AddBlock
                | CommandKind::FillArea
                | CommandKind::AddCraft
                | CommandKind::AddUfo
                | CommandKind::CheckBlock
        ) {
            theme::note(
                ui,
                if command.blocks.is_empty() {
                    "It draws from its groups. Click blocks to draw from those instead."
                } else {
                    "It draws from the marked blocks."
                },
            );
            let rows = rows_of(location, command);
            egui::ScrollArea::vertical().id_salt("blocks").max_height(3.3 * CARD.y).show(ui, |ui| {
                ui.painter().rect_filled(ui.clip_rect().intersect(ui.max_rect()), 4, theme::BACKDROP);
                card_grid(ui, rows.len(), CARD, |ui, block, rect| {
                    let section = &rows[block].section;
                    let card = section_card(
                        ui,
                        cx,
                        rect,
                        section,
                        &format!("{block} {section}"),
                        command.blocks.contains(&(block as i32)),
                    );
                    if card.on_hover_text(section).clicked() {
                        cx.edit_or_report(cx.project.plan_toggled_block(name, position, block as i32));
                    }
                });
            });
        }
        form::show_rows(ui, cx, &subject, "script", &[position], |_| true);
        if ui.add(Button::new("Remove the command")).clicked() {
            cx.edit(Edit::Set { subject, path: vec!["script".into(), position.to_string()], value: None });
            self.selected = None;
        }
    }
}
