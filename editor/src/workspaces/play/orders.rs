//! The selected unit's orders, each with its icon and its key.

use egui::{Align2, Button, Event, FontId, Key, Ui, Vec2};
use loftworks_assets::ORDER_KEYS;
use loftworks_sim::{Action, Effect, Offer, TargetStyle, Unit};

use super::preview::AbilityKey;
use super::session::BattleSession;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::paint_icon;

const ORDERS_ADVICE: &str = "Click the ground to walk, or an enemy to fire. The right button turns. \
    Within the blue line there is time left for a shot.";
const GAP: f32 = 3.0;

/// An offer as its button shows it.
pub struct OrderButton<'a> {
    pub offer: Offer<'a>,
    icon: String,
    pub key: Option<Key>,
}

/// A weapon's icon and key go to its first ability. An order with no key, or one that is taken, gets the first that is free.
pub fn order_buttons(offers: Vec<Offer<'_>>) -> Vec<OrderButton<'_>> {
    let mut free = ORDER_KEYS.to_vec();
    let mut buttons = Vec::new();
    for offer in offers {
        let leading =
            offer.weapon.filter(|(_, armament)| armament.abilities.first().is_some_and(|first| first == offer.name));
        let look = leading.map_or(offer.ability.look.clone(), |(_, armament)| armament.look.or(&offer.ability.look));
        let wanted = look.key.and_then(|key| free.iter().position(|name| name.starts_with(key.to_ascii_uppercase())));
        let key = wanted.and_then(|position| Key::from_name(free.remove(position)));
        buttons.push(OrderButton { icon: look.icon.unwrap_or_else(|| usual_icon(&offer).into()), key, offer });
    }
    for (button, name) in buttons.iter_mut().filter(|button| button.key.is_none()).zip(free) {
        button.key = Key::from_name(name);
    }
    buttons
}

fn usual_icon(offer: &Offer<'_>) -> &'static str {
    match offer.ability.effects.first() {
        Some(Effect::Move) => "path",
        Some(Effect::Turn) => "eye",
        Some(Effect::Stance(_)) => "kneel",
        Some(Effect::Fire { .. }) if offer.weapon.is_some_and(|(_, armament)| armament.weapon.thrown) => "bomb",
        Some(Effect::Fire { .. }) => "gun",
        Some(Effect::Reload) => "reload",
        Some(Effect::Open | Effect::Close) => "door",
        Some(Effect::Collect) => "crate",
        Some(Effect::Heal(_)) => "cross",
        Some(Effect::Hurt(_)) => "fist",
        _ => "star",
    }
}

/// The plain keys that were pressed, unless a field or a dialog has the keyboard.
fn pressed_keys(ui: &Ui) -> Vec<Key> {
    if ui.ctx().text_edit_focused()
        || egui::Popup::is_any_open(ui.ctx())
        || ui.memory(|memory| memory.top_modal_layer().is_some())
    {
        return Vec::new();
    }
    let key = |event: &Event| match *event {
        Event::Key { key, pressed: true, repeat: false, modifiers, .. } if modifiers.is_none() => Some(key),
        _ => None,
    };
    ui.input(|input| input.events.iter().filter_map(key).collect())
}

impl BattleSession {
    /// Weapon by weapon.
    pub fn orders(&mut self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let state = &self.playback.state;
        let Some(unit) = self.selected_unit() else { return };
        let outlook = state.outlook(unit.team);
        let mut buttons = order_buttons(outlook.offers(unit.id));
        buttons.sort_by_key(|button| button.offer.weapon.is_none());
        let keys = if ui.is_enabled() { pressed_keys(ui) } else { Vec::new() };
        let mut chosen = buttons.iter().find(|button| button.key.is_some_and(|key| keys.contains(&key)));
        for group in
            buttons.chunk_by(|one, other| AbilityKey::of(&one.offer).weapon == AbilityKey::of(&other.offer).weapon)
        {
            theme::heading(ui, &weapon_title(unit, &group[0].offer).unwrap_or_else(|| "Other orders".into()));
            let width = ((ui.available_width() - GAP) / 2.0).floor();
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(GAP);
                for button in group {
                    if self.order_button(ui, button, width) {
                        chosen = Some(button);
                    }
                }
            });
        }
        theme::note(ui, ORDERS_ADVICE);

        let Some(OrderButton { offer, .. }) = chosen else { return };
        if let Some(refusal) = self.offer_refusal(offer) {
            return cx.report_error(format!("{}: {refusal}", theme::words(offer.name)));
        }
        let is_aimed = matches!(offer.ability.target, TargetStyle::Aim | TargetStyle::Enemy | TargetStyle::Walk);
        let key = Some(AbilityKey::of(offer));
        if !is_aimed && let [only] = outlook.targets(offer)[..] {
            self.act(Action::Use(offer.order(only)), cx);
        } else if self.chosen_ability == key || offer.ability.target == TargetStyle::Walk && self.is_usual_walk(offer) {
            self.chosen_ability = None;
        } else {
            self.chosen_ability = key;
        }
    }

    /// Whether it is what a click on the ground does when nothing is chosen.
    fn is_usual_walk(&self, offer: &Offer<'_>) -> bool {
        let state = &self.playback.state;
        let offers = state.outlook(state.game().team).offers(offer.unit);
        offers.iter().find(|other| other.ability.target == TargetStyle::Walk) == Some(offer)
    }

    /// Returns whether it was clicked.
    fn order_button(&self, ui: &mut Ui, OrderButton { offer, icon, key }: &OrderButton<'_>, width: f32) -> bool {
        let name = theme::words(offer.name);
        let is_chosen = self
            .chosen_ability
            .as_ref()
            .map_or_else(|| self.is_usual_walk(offer), |chosen| *chosen == AbilityKey::of(offer));
        let refusal = self.offer_refusal(offer);
        let button = Button::new("").min_size(Vec2::new(width, 24.0)).selected(is_chosen);
        let response = theme::named(ui.add_enabled(refusal.is_none(), button), &name);
        let strength = if response.enabled() { 1.0 } else { 0.4 };
        let [text, accent, faint] =
            [theme::TEXT, theme::ACCENT, theme::FAINT].map(|colour| colour.gamma_multiply(strength));
        let painter = ui.painter();
        let left = response.rect.left_center();
        let right = response.rect.right_center();
        let letter = key.map_or("", Key::name);
        paint_icon(painter, left + Vec2::X * 11.0, icon, text);
        painter.text(
            left + Vec2::X * 21.0,
            Align2::LEFT_CENTER,
            theme::shortened(&name, 12),
            FontId::proportional(12.5),
            text,
        );
        if offer.time > 0 {
            painter.text(right - Vec2::X * 20.0, Align2::RIGHT_CENTER, offer.time, FontId::proportional(11.0), accent);
        }
        painter.text(right - Vec2::X * 10.0, Align2::CENTER_CENTER, letter, FontId::monospace(11.0), faint);
        response
            .on_hover_text(format!("Takes {} time. Key: {letter}", offer.time))
            .on_disabled_hover_text(theme::sentence(refusal.unwrap_or_default()))
            .clicked()
    }

    fn offer_refusal(&self, offer: &Offer<'_>) -> Option<String> {
        if let Some(refusal) = &offer.refusal {
            return Some(refusal.to_string());
        }
        let needs_target = matches!(
            offer.ability.target,
            TargetStyle::Door | TargetStyle::Item | TargetStyle::Enemy | TargetStyle::Ally
        );
        let outlook = self.playback.state.outlook(self.playback.state.game().team);
        if needs_target && outlook.targets(offer).is_empty() {
            return Some("there is nothing to use it on".into());
        }
        None
    }
}

/// The name and ammunition of the weapon that an ability uses, if it uses one.
fn weapon_title(unit: &Unit, offer: &Offer<'_>) -> Option<String> {
    let (index, armament) = offer.weapon?;
    let load = unit.loads.get(index)?;
    let mut title = format!("{}: {}", theme::words(&armament.weapon.name), load.ammo);
    if load.spares > 0 {
        title += &format!(" + {}", u32::from(load.spares) * u32::from(armament.magazine));
    }
    Some(title)
}
