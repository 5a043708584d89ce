//! Running a battle by contexts.

use std::ffi::c_char;

use anyhow::{Context as _, Result, ensure};
use loftworks_sim::{Action, Ai, Battle, Context, Player, Setup, Team, UnitId};
use loftworks_voxel::Seed;
use serde_json::{Value, json};

use crate::call::call;
use crate::describe;
use crate::handles::{Object, catalogue, change, hold, read};
use crate::memory::{self, optional_text, text};
use crate::numbers::{numbered, within};
use crate::reading::changed_rows;

pub(crate) struct Fight {
    pub battle: Battle,
    players: [Ai; 2],
    /// Deciding moves the AI's dice on, so asking twice must not decide twice.
    suggestion: Option<Context>,
}

fn hold_battle(battle: Battle) -> Result<i32> {
    let players = Team::ALL.map(|team| battle.ai(team));
    hold(Object::Battle(Box::new(Fight { battle, players, suggestion: None })))
}

fn answer_in_json(handle: i32, work: impl FnOnce(&Battle) -> Result<Value>) -> i32 {
    call(|| {
        hold(read(handle, |object| match object {
            Object::Battle(fight) => Ok(Object::bytes(work(&fight.battle)?.to_string())),
            _ => Err(object.is_not("a battle")),
        })?)
    })
}

fn answer_by_change(handle: i32, work: impl FnOnce(&mut Fight) -> Result<Object>) -> i32 {
    call(|| {
        hold(change(handle, |object| match object {
            Object::Battle(fight) => work(fight),
            _ => Err(object.is_not("a battle")),
        })?)
    })
}

/// A battle on a copy of a map. A null `mission`, `attackers` or `defenders` leaves the choice to the project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_battle_start(
    project: i32,
    map: i32,
    seed: u64,
    mission: *const c_char,
    attackers: *const c_char,
    defenders: *const c_char,
) -> i32 {
    call(|| {
        let mut setup = Setup::new(Seed(seed));
        for (field, name) in
            [(&mut setup.mission, mission), (&mut setup.attackers, attackers), (&mut setup.defenders, defenders)]
        {
            // SAFETY: the caller keeps the crate's rule.
            *field = unsafe { optional_text(name) }?.map(str::to_owned);
        }
        let map = read(map, |object| object.map().cloned())?;
        hold_battle(catalogue(project)?.battle(map, &setup)?)
    })
}

/// A battle, from the bytes of its file. It needs no project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_battle_load(bytes: *const u8, length: i32) -> i32 {
    call(|| {
        // SAFETY: the caller keeps the crate's rule.
        let text = str::from_utf8(unsafe { memory::bytes(bytes, length) }?).context("a battle file is UTF-8")?;
        hold_battle(Battle::from_json(text)?)
    })
}

/// Whose turn it is: 0 for the attackers, 1 for the defenders, and 2 once the battle is over.
#[unsafe(no_mangle)]
pub extern "C" fn lw_battle_turn(battle: i32) -> i32 {
    call(|| {
        read(battle, |object| match object {
            Object::Battle(fight) if fight.battle.is_over() => Ok(2),
            Object::Battle(fight) => Ok(fight.battle.outlook().team() as i32),
            _ => Err(object.is_not("a battle")),
        })
    })
}

/// An answer in JSON with all that one team knows, and no more.
#[unsafe(no_mangle)]
pub extern "C" fn lw_battle_outlook(battle: i32, team: i32) -> i32 {
    answer_in_json(battle, |battle| {
        Ok(describe::outlook(battle, battle.state().outlook(numbered("a team", &Team::ALL, team)?)))
    })
}

/// An answer in JSON with the abilities of a unit of the team whose turn it is, each with its cost and its targets.
#[unsafe(no_mangle)]
pub extern "C" fn lw_battle_offers(battle: i32, unit: i32) -> i32 {
    answer_in_json(battle, |battle| {
        let outlook = battle.outlook();
        let id: UnitId = serde_json::from_value(json!(within("a unit", unit, i32::MAX)?))?;
        ensure!(outlook.squad().any(|unit| unit.id == id), "the {} have no unit {unit} that can act", outlook.team());
        Ok(outlook.offers(id).iter().map(|offer| describe::offer(outlook, offer)).collect())
    })
}

/// Tries an action, given in JSON, for the team whose turn it is, and changes nothing. The answer in JSON has a
/// `refusal`, or the `context` to submit and, for an attack, its `forecast`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_battle_check(battle: i32, action: *const c_char) -> i32 {
    answer_in_json(battle, |battle| {
        // SAFETY: the caller keeps the crate's rule.
        let action: Action = serde_json::from_str(unsafe { text(action) }?).context("that is not an action")?;
        let outlook = battle.outlook();
        if let Err(refusal) = outlook.check(action.clone()) {
            return Ok(json!({ "refusal": refusal.to_string() }));
        }
        let forecast = match &action {
            Action::Use(order) => outlook.forecast(order).ok(),
            _ => None,
        };
        Ok(json!({ "context": outlook.context(action), "forecast": forecast.as_ref().map(describe::forecast) }))
    })
}

/// An answer with the context, in JSON, that the AI would submit now.
#[unsafe(no_mangle)]
pub extern "C" fn lw_battle_suggest(battle: i32) -> i32 {
    answer_by_change(battle, |fight| {
        ensure!(!fight.battle.is_over(), "the battle is over");
        let outlook = fight.battle.outlook();
        let player = &mut fight.players[outlook.team() as usize];
        Ok(Object::bytes(fight.suggestion.get_or_insert_with(|| outlook.context(player.decide(outlook))).to_json()))
    })
}

/// Carries out a context, given in JSON. One that the rules refuse fails, and changes nothing. The answer has the new
/// frames in JSON, with what the other team does unseen too, and the parts that changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lw_battle_submit(battle: i32, context: *const c_char) -> i32 {
    answer_by_change(battle, |fight| {
        // SAFETY: the caller keeps the crate's rule.
        let context = Context::from_json(unsafe { text(context) }?)?;
        let frames = fight.battle.submit(context)?.to_vec();
        fight.suggestion = None;
        let parts = changed_rows(fight.battle.state().map(), frames.iter().flat_map(|frame| &frame.parts));
        Ok(Object::Answer { bytes: serde_json::to_vec(&frames)?, parts })
    })
}
