//! A battle: its history, and the state that this leads to.

use std::sync::Arc;

use loftworks_voxel::Map;

use crate::execute::execute;
use crate::file::StartText;
use crate::start::{Carryover, Start};
use crate::version::RulesVersion;
use crate::{
    Action, Ai, Checked, Context, Debrief, Frame, History, Outlook, Phase, Player, Refusal, Rulebook, Setup,
    SetupError, State, Team,
};

/// One mission, from its start state to now.
#[derive(Clone, Debug)]
pub struct Battle {
    history: History,
    state: State,
}

impl Battle {
    /// Sets a mission up on a map, ready for the attackers to deploy.
    pub fn new(map: Map, rules: &Rulebook, setup: &Setup) -> Result<Self, SetupError> {
        Self::open(map, rules, setup, None)
    }

    /// The next mission of an operation. The attackers who are up carry over, and this mission becomes
    /// an entry of the [archive](Battle::archive); its frames, map, enemies and items are dropped.
    pub fn next_mission(&self, map: Map, rules: &Rulebook, setup: &Setup) -> Result<Self, SetupError> {
        let debrief = self.state.debrief().ok_or(SetupError::Unfinished)?;
        let carryover = Carryover {
            veterans: self.state.fighters(Team::Attackers).cloned().collect(),
            next_id: self.state.game.next_id,
            archive: self.archive().iter().cloned().chain([debrief]).collect(),
        };
        Self::open(map, rules, setup, Some(carryover))
    }

    fn open(mut map: Map, rules: &Rulebook, setup: &Setup, carryover: Option<Carryover>) -> Result<Self, SetupError> {
        let start = Start::new(&map, rules, setup, carryover)?;
        // Markers would show each side where the other starts.
        map.markers.clear();
        let start_text = StartText::new(&start, &map);
        Ok(Self::opened(Arc::new(State::blank(RulesVersion::CURRENT, start, map, start_text))))
    }

    /// The battle as far as frame 0.
    pub(crate) fn opened(blank: Arc<State>) -> Self {
        let mut battle = Self::from_frames(blank, Vec::new());
        battle.act(Action::Open).expect("a blank state can be opened");
        battle
    }

    pub(crate) fn from_frames(blank: Arc<State>, frames: Vec<Frame>) -> Self {
        let mut state = State::clone(&blank);
        let mut history = History::new(blank);
        for frame in frames {
            state.apply(&frame);
            history.push(frame);
        }
        Self { history, state }
    }

    /// The state now.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// All that has happened in this mission.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The operation's earlier missions, oldest first.
    pub fn archive(&self) -> &[Debrief] {
        &self.state.start.archive
    }

    /// What the side whose turn it is knows.
    pub fn outlook(&self) -> Outlook<'_> {
        self.state.outlook(self.state.game.team)
    }

    /// Whether it has been decided.
    pub fn is_over(&self) -> bool {
        self.state.game.phase == Phase::After
    }

    /// Carries out what [`State::check`] allowed, unless the battle has moved on since. Returns the new frames.
    pub fn execute(&mut self, checked: Checked) -> Result<&[Frame], Refusal> {
        let first = self.state.frames();
        if checked.lineage != self.state.lineage || checked.context.frame != first {
            return Err(Refusal::Stale);
        }
        for frame in execute(&mut self.state, checked) {
            self.history.push(frame);
        }
        Ok(&self.history.frames()[first..])
    }

    /// Checks a context and carries it out. Returns the new frames.
    pub fn submit(&mut self, context: Context) -> Result<&[Frame], Refusal> {
        self.execute(self.state.check(context)?)
    }

    /// Submits an action now, for the side whose turn it is.
    pub fn act(&mut self, action: Action) -> Result<&[Frame], Refusal> {
        self.submit(self.outlook().context(action))
    }

    /// Has two players, the attackers' first, fight to the end. It stops if one asks for something that is refused.
    pub fn play_out(&mut self, players: [&mut dyn Player; 2]) -> Result<(), Refusal> {
        while !self.is_over() {
            self.act(players[self.state.game.team as usize].decide(self.outlook()))?;
        }
        Ok(())
    }

    /// Has the AI fight both sides to the end.
    pub fn play_by_ai(&mut self) {
        let [mut attackers, mut defenders] = Team::ALL.map(|team| self.ai(team));
        self.play_out([&mut attackers, &mut defenders]).expect("the AI checks every action that it asks for");
    }

    /// An AI for one side, seeded from the battle.
    pub fn ai(&self, team: Team) -> Ai {
        Ai::new(self.state.start.seed.derive(team as u64))
    }

    /// A copy that ends with the action that a frame belongs to, from which to play on differently.
    #[must_use]
    pub fn rewound(&self, frame: usize) -> Self {
        let kept = self.history.frames().iter().take_while(|kept| kept.context.frame <= frame);
        Self::from_frames(Arc::clone(&self.history.blank), kept.cloned().collect())
    }
}
