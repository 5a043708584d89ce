//! The short lesson: a small battle, fought afresh so that it always follows the present rules.

use loftworks_mapgen::Request;
use loftworks_sim::{Action, Battle, Setup, Target, Team};
use loftworks_voxel::Seed;

use crate::Catalogue;

const SEEDS: u64 = 40;
const SIDE: i32 = 30;
/// The fewest orders that make a lesson.
const ORDERS: usize = 7;

impl Catalogue {
    /// The shortest of some battles of two against two on the bundled farm that the attackers win unharmed by walking and
    /// shooting. None for other projects.
    #[doc(hidden)]
    pub fn short_lesson(&self) -> Option<Battle> {
        let farm = self.location("farm").ok()?;
        let mut rules = self.rulebook().clone();
        rules.factions.get_mut("rangers")?.squad = vec!["rifleman".into(); 2];
        rules.factions.get_mut("brood")?.squad = vec!["drone".into(); 2];
        let fight = |seed: u64| {
            let mut request = Request::new(Seed(seed));
            request.size = Some([SIDE; 2]);
            let mut battle = Battle::new(farm.run(&request).ok()?.map, &rules, &Setup::new(Seed(seed))).ok()?;
            battle.play_by_ai();
            Some(battle)
        };
        let lessons = (0..SEEDS).filter_map(fight).filter(|battle| {
            let state = battle.state();
            let is_won = state.squad(Team::Attackers).count() == 2 && state.squad(Team::Defenders).count() == 0;
            is_won && state.game().round >= 2 && has_aimed_shot(battle) && orders(battle) >= ORDERS
        });
        lessons.min_by_key(orders)
    }
}

fn has_aimed_shot(battle: &Battle) -> bool {
    let mut own = battle.history().contexts().filter(|context| context.team == Team::Attackers);
    own.any(|context| matches!(&context.action, Action::Use(order) if matches!(order.target, Target::Unit(_))))
}

fn orders(battle: &Battle) -> usize {
    battle
        .history()
        .contexts()
        .filter(|context| context.team == Team::Attackers && matches!(context.action, Action::Use(_)))
        .count()
}
