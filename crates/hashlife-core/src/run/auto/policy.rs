//! When to change the engine. It is arithmetic on what has been observed, and reads no clock and no pattern.
//!
//! Every pattern is new to an empty store, and most memos pay only after some thousand generations. So one slow step
//! of Hashlife proves little. After a step that kept the kernel busy, two rounds on tiles measure what it would have
//! taken there, and tiles take over when the time lost so far is a fair share of what the rest of the run would take.
//!
//! Every other change is won in a trial: the challenger runs from the present pattern for a small share of the time,
//! and stays if it is faster. Failures make trials rarer. All times are in seconds.

use crate::engine::streamlife::Traffic;
use crate::engine::tiles::Activity;

/// How much faster another engine must be.
const LEAST_LEAD: f64 = 1.2;
/// A challenger with less than this share of the speed is far behind.
const FAR_BEHIND: f64 = 0.4;
/// The same for StreamLife in a tight store. It needs more room as it goes on, and Hashlife's steps are still short.
const TIGHT_STREAM_LEAD: f64 = 4.0;
/// A trial or a measurement may take this share of the time spent so far, or of the whole run where that can be foreseen.
const TRIAL_SHARE: f64 = 0.03;
/// A trial of StreamLife on little else than streams gets this share. One of Hashlife gets as much more for tiles
/// that all repeat.
const PROMISING_SHARE: f64 = 0.2;

/// For a trial against tiles, the whole run counts as at most so many times the time spent: for [`TRIAL_SHARE`], since a
/// soup gets cheaper as it settles, and for [`PROMISING_SHARE`].
const TILE_FORESIGHT: (f64, f64) = (2.0, 8.0);
/// A trial of Hashlife shows nothing in less time.
const LEAST_TRIAL: f64 = 3e-4;
/// StreamLife is not tried in a run that is shorter.
const FIRST_STREAM_TRIAL: f64 = 0.04;
/// The time that StreamLife needs to get going, in Hashlife's first steps. A shorter trial would be wasted.
const STREAM_START: f64 = 4.0;
/// About what it takes to turn a tile into leaves and have Hashlife look at them once.
pub(super) const TRIAL_TIME_PER_TILE: f64 = 4e-6;

/// Hashlife takes over without a trial if this share of the tiles' work repeats, and this many generations remain. It
/// needs about three times as long as tiles for the other share, and as long as for some hundred generations to start.
const MOSTLY_REPEATING: f64 = 0.7;
/// A lone ship counts for this much of a tile that repeats, since ships of many kinds still make new nodes.
const LONE_WORTH: f64 = 0.5;
const LEAST_REMAINING: f64 = 768.0;
/// In a linear rule, Hashlife wins if this many generations remain for each tile along the side of a pattern. It is
/// slower until the copies have come apart.
const REPLICATING_GENERATIONS: f64 = 128.0;

/// The share of the rest of the run that may be lost before tiles take over, for a dense pattern and for others.
const TOLERATED_LOSS: (f64, f64) = (0.01, 0.1);
/// A longer rest counts as this many generations.
const HORIZON: f64 = (1 << 18) as f64;
/// A step with fewer kernel calls is too quick for the engine to matter.
const LEAST_KERNELS: f64 = 512.0;
/// Measuring tiles costs about this many kernel calls for each occupied square of four leaves: of a dense pattern, and
/// of a sparse one, whose tiles need empty neighbours.
const MEASURING_COST: (f64, f64) = (8.0, 24.0);
/// The rest of the run counts as at most so many steps like the last. A sparse pattern may well speed up.
const FORESEEN_STEPS: (f64, f64) = (256.0, 32.0);
/// The steps between two measurements of a sparse pattern, unless the last speaks for a change. In a tight store, where
/// a measurement may cost all memos, this many must have gone before it, and this many must remain.
const FEW_STEPS: u32 = 4;

/// A step of Hashlife.
#[derive(Clone, Copy)]
pub(super) struct Observed {
    pub time: f64,
    pub generations: f64,
    /// The generations still wanted after it.
    pub remaining: f64,
    /// The results computed by the kernel, and in all.
    pub kernels: f64,
    pub computed: f64,
    /// Whether the store is so full that memos may have to go.
    pub is_tight: bool,
}

/// The room that the pattern of a step takes.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The occupied squares of four leaves, before and after the step.
    pub squares: [f64; 2],
    /// Whether it fills its space as a soup does.
    pub is_dense: bool,
}

impl Observed {
    /// The most squares for which tiles are worth a thought, if there are any. They have done `tile_rate`
    /// generations a second before, or 0.
    pub fn most_squares(&self, tile_rate: f64) -> Option<usize> {
        let is_busy = self.kernels >= LEAST_KERNELS
            && (3.0 * self.kernels >= self.computed || tile_rate > LEAST_LEAD * rate(self.generations, self.time));
        (is_busy && self.remaining >= 64.0).then(|| self.affordable_squares(true) as usize)
    }

    /// A dense pattern may be growing fast, so measuring it may take half of the last step, however little remains.
    fn affordable_squares(&self, is_dense: bool) -> f64 {
        let steps = 1.0 + self.remaining / self.generations;
        if is_dense {
            self.kernels / MEASURING_COST.0 * (steps.min(FORESEEN_STEPS.0) * TRIAL_SHARE).max(0.5)
        } else {
            self.kernels / MEASURING_COST.1 * steps.min(FORESEEN_STEPS.1) * TRIAL_SHARE
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    /// The time in all steps, and in the first.
    spent: f64,
    first_step: f64,
    /// The times before which there is no further change, no trial of Hashlife, and none of StreamLife.
    next_change: f64,
    next_trial: f64,
    next_stream_trial: f64,
    /// The generations for which the engine in use stays, however slow it is.
    committed: f64,
    /// Generations a second in the last step, and in the one before.
    rates: [f64; 2],
    tiles: TileEstimate,
    /// The generations a second of the last step on tiles.
    pub tile_rate: f64,
}

/// What is known of tiles while Hashlife runs.
#[derive(Clone, Copy, Debug, Default)]
struct TileEstimate {
    /// The time that they would have saved.
    lost: f64,
    /// Their generations a second, if that is more than Hashlife did in its last step.
    rate: Option<f64>,
    /// Their time for a square and a generation when last measured, and the steps for which that still serves.
    pace: f64,
    serves: u32,
    /// Steps since the last measurement that cost the store its memos, and how many must pass before another.
    waited: u32,
    wait: u32,
}

impl TileEstimate {
    /// The estimate after a step, and whether it is time for tiles.
    fn after(self, step: &Observed, Extent { squares: [earlier, squares], is_dense }: Extent) -> (Self, bool) {
        // The pattern may have been smaller for most of the step.
        let on_tiles = self.pace * step.generations * ((earlier.sqrt() + squares.sqrt()) / 2.0).powi(2);
        let (lost, is_ahead) = (self.lost + step.time - on_tiles, step.time > LEAST_LEAD * on_tiles);
        let (pace, tolerated) = (self.pace * squares, if is_dense { TOLERATED_LOSS.0 } else { TOLERATED_LOSS.1 });
        let estimate = Self { lost: lost.max(0.0), rate: is_ahead.then(|| pace.recip()), ..self };
        (estimate, is_ahead && lost > tolerated * pace * step.remaining.min(HORIZON))
    }
}

impl Policy {
    /// Takes note of a step of the engine in use.
    pub fn stepped(&mut self, generations: f64, time: f64) {
        (self.rates, self.tiles.rate) = ([rate(generations, time), self.rates[0]], None);
        self.committed = (self.committed - generations).max(0.0);
    }

    /// Takes note of all the time that has passed, in steps, trials and measurements.
    pub fn spend(&mut self, time: f64) {
        if self.spent == 0.0 {
            self.first_step = time;
        }
        self.spent += time;
    }

    /// Takes note that another engine has taken over, after a step whose `time` is yet to be spent.
    pub fn changed(&mut self, time: f64) {
        (self.tiles, self.next_change) = (TileEstimate::default(), 2.0 * (self.spent + time));
        self.next_trial = self.next_change;
        self.next_stream_trial = self.next_stream_trial.max(2.0 * self.spent);
    }

    /// Whether the last change is long enough ago for another.
    pub fn may_change(&self) -> bool {
        self.spent >= self.next_change && self.committed == 0.0
    }

    /// Whether tiles should be measured after a step of Hashlife.
    pub fn should_measure(&mut self, step: &Observed, extent: Extent) -> bool {
        if extent.squares[1] > step.affordable_squares(extent.is_dense) {
            return false;
        }
        if self.tiles.serves > 0
            && !extent.is_dense
            && let (estimate, false) = self.tiles.after(step, extent)
        {
            self.tiles = TileEstimate { serves: estimate.serves - 1, ..estimate };
            return false;
        }
        self.tiles.waited += 1;
        let is_early_or_late =
            self.tiles.waited <= FEW_STEPS || step.remaining < f64::from(FEW_STEPS) * step.generations;
        self.tiles.waited > self.tiles.wait && !(step.is_tight && !extent.is_dense && is_early_or_late)
    }

    /// Takes note that making room for tiles has cost the store its memos.
    pub fn lost_memos(&mut self) {
        (self.tiles.waited, self.tiles.wait) = (0, self.tiles.wait.saturating_mul(4).max(2));
    }

    /// Whether tiles take over, given their time for one generation.
    pub fn tiles_win(&mut self, step: &Observed, extent: Extent, time: f64) -> bool {
        let is_time;
        (self.tiles.pace, self.tiles.serves) = (time / extent.squares[1], FEW_STEPS);
        (self.tiles, is_time) = self.tiles.after(step, extent);
        is_time
    }

    /// The time that the `remaining` generations would take, unless that is too little to gain by a change.
    fn rest(&self, remaining: f64) -> Option<f64> {
        Some(remaining / self.rates[0]).filter(|&rest| rest >= self.spent / 2.0)
    }

    /// The trial of StreamLife against Hashlife that is due, if any.
    pub fn stream_trial(&mut self, remaining: f64, is_tight: bool, traffic: impl FnOnce() -> Traffic) -> Option<Trial> {
        let rest = self.rest(remaining)?;
        // While Hashlife is still gathering speed, the rest of the run may be over in no time.
        if self.spent < self.next_stream_trial.max(FIRST_STREAM_TRIAL) || self.rates[0] > 1.3 * self.rates[1] {
            return None;
        }
        self.next_stream_trial = 2.0 * self.spent;
        let (share, foresight) = match traffic() {
            Traffic::Light => return None,
            Traffic::Opposed if self.tiles.rate.is_none() => (PROMISING_SHARE, 16.0),
            Traffic::Heavy | Traffic::Opposed => (TRIAL_SHARE, 8.0),
        };
        let allowance = (self.spent + rest).min(foresight * self.spent) * share;
        // Where tiles are about to take over, it is they that must be beaten.
        let rate = self.tiles.rate.unwrap_or(0.0).max(self.rates[0]);
        let rate = if is_tight { rate * TIGHT_STREAM_LEAD / LEAST_LEAD } else { rate };
        (allowance > STREAM_START * self.first_step).then(|| Trial::new(rate, allowance))
    }

    /// Whether Hashlife takes over from tiles without a trial.
    pub fn leaves_tiles(&self, remaining: f64, activity: Activity) -> bool {
        activity.repeating + LONE_WORTH * activity.lone >= MOSTLY_REPEATING
            && remaining >= LEAST_REMAINING
            && self.may_change()
    }

    /// Whether Hashlife takes over from so many `tiles` in a linear rule. If so, it keeps the rest of the run.
    pub fn awaits_copies(&mut self, remaining: f64, tiles: usize) -> bool {
        let is_long = remaining >= REPLICATING_GENERATIONS * (tiles as f64).sqrt();
        self.committed = if is_long { remaining } else { 0.0 };
        is_long
    }

    /// The trial of Hashlife that is due, if any: against so many `tiles`, or else against StreamLife.
    pub fn hashlife_trial(&mut self, remaining: f64, tiles: Option<(usize, Activity)>) -> Option<Trial> {
        let (rest, (count, Activity { repeating, .. })) = (self.rest(remaining)?, tiles.unwrap_or_default());
        let whole = |foresight: f64| (self.spent + rest).min(foresight * self.spent);
        let allowance = match tiles {
            Some(_) => TRIAL_SHARE * whole(TILE_FORESIGHT.0) + PROMISING_SHARE * repeating * whole(TILE_FORESIGHT.1),
            None => TRIAL_SHARE * self.spent,
        };
        if self.spent < self.next_trial || allowance < LEAST_TRIAL + TRIAL_TIME_PER_TILE * count as f64 {
            return None;
        }
        self.next_trial = 2.0 * self.spent;
        // One step may have been held up, as by compiling the rule. What repeats gets cheaper still with longer steps.
        Some(Trial::new(
            self.rates[0].max(self.rates[1]) * (1.0 - repeating.min(MOSTLY_REPEATING)).powf(1.5),
            allowance,
        ))
    }

    /// Takes note of a trial that was lost. A challenger that was far behind waits longer for its next.
    pub fn lost(&mut self, trial: &Trial, was_streamlife: bool) {
        match trial.best < FAR_BEHIND * trial.rate {
            true if was_streamlife => self.next_stream_trial = 8.0 * self.spent,
            true => self.next_trial = 4.0 * self.spent,
            false if was_streamlife => {}
            // Until the run has passed the generations of this trial, their memos would make another look quick.
            false => self.next_trial = 2.0 * (self.spent + trial.limit),
        }
    }
}

/// A challenger's run.
#[derive(Debug)]
pub(super) struct Trial {
    /// The generations a second to beat, and the most that it has done.
    rate: f64,
    best: f64,
    allowance: f64,
    /// How long after its start it ends, as things stand.
    pub limit: f64,
}

impl Trial {
    fn new(rate: f64, allowance: f64) -> Self {
        Self { rate, best: 0.0, allowance, limit: allowance }
    }

    /// Whether the challenger has won, if that is decided by a step of `time` that ended `elapsed` after the start.
    pub fn verdict(&mut self, generations: f64, time: f64, elapsed: f64) -> Option<bool> {
        let rate = rate(generations, time);
        if rate > LEAST_LEAD * self.rate {
            return Some(true);
        }
        // The challenger starts cold. So its first step says nothing of the next, and it gets longer while it gains fast.
        let next_time = if self.best == 0.0 { 0.0 } else { time };
        (self.limit, self.best) = (
            self.allowance * if rate > (1.25 * self.best).max(FAR_BEHIND * self.rate) { 2.0 } else { 1.0 },
            rate.max(self.best),
        );
        (elapsed + next_time > self.limit).then_some(false)
    }
}

pub(super) fn rate(generations: f64, time: f64) -> f64 {
    (generations / time.max(1e-9)).min(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 1,024 generations in a tenth of a second, nearly all of it in the kernel.
    const CHAOTIC: Observed = Observed {
        time: 0.1,
        generations: 1024.0,
        remaining: 1e6,

        kernels: 64_000.0,
        computed: 90_000.0,
        is_tight: false,
    };
    const SOUP: Extent = Extent { squares: [1000.0; 2], is_dense: true };

    /// After `seconds` at a steady 1,000 generations a second.
    fn steady(seconds: u32) -> Policy {
        let mut policy = Policy::default();
        for _ in 0..100 * seconds {
            policy.stepped(10.0, 0.01);
            policy.spend(0.01);
        }
        policy
    }

    /// The steps of Hashlife before tiles take over, where they are `lead` times as fast.
    fn steps_before_tiles(extent: Extent, lead: f64) -> Option<usize> {
        let (mut policy, time) = (Policy::default(), CHAOTIC.time / CHAOTIC.generations / lead);
        (1..1000).find(|_| policy.should_measure(&CHAOTIC, extent) && policy.tiles_win(&CHAOTIC, extent, time))
    }

    #[test]
    fn tiles_are_not_considered_while_memos_do_the_work() {
        assert!(CHAOTIC.most_squares(0.0).is_some_and(|squares| squares >= 1000));
        let remembered = Observed { computed: 1e6, ..CHAOTIC };
        assert_eq!(remembered.most_squares(0.0), None);
        assert!(remembered.most_squares(1e5).is_some(), "tiles have been ten times as fast");
    }

    #[test]
    fn tiles_take_a_soup_at_once_a_sparse_pattern_later_and_nothing_without_a_lead() {
        assert_eq!(steps_before_tiles(SOUP, 4.0), Some(1));
        // A tenth of the horizon on tiles is 0.64 s, and each step loses 0.075 s.
        assert_eq!(steps_before_tiles(Extent { is_dense: false, ..SOUP }, 4.0), Some(9));
        assert_eq!(steps_before_tiles(SOUP, 1.1), None);
    }

    #[test]
    fn streamlife_is_tried_only_on_traffic_and_while_there_is_time_to_gain() {
        assert!(steady(10).stream_trial(1e6, false, || Traffic::Light).is_none());
        assert!(steady(10).stream_trial(1e3, false, || Traffic::Opposed).is_none());
        let limit = |traffic| steady(10).stream_trial(1e6, false, || traffic).unwrap().limit;
        assert!(limit(Traffic::Opposed) > 5.0 * limit(Traffic::Heavy));
    }

    #[test]
    fn streamlife_needs_a_wide_lead_in_a_tight_store() {
        let wins = |is_tight, rate| {
            steady(10).stream_trial(1e6, is_tight, || Traffic::Opposed).unwrap().verdict(rate, 1.0, 1.0)
        };
        assert_eq!([wins(false, 2000.0), wins(true, 2000.0), wins(true, 5000.0)], [Some(true), None, Some(true)]);
    }

    #[test]
    fn lost_trials_of_hashlife_take_a_small_share_of_a_run() {
        let (mut policy, mut in_trials) = (steady(1), 0.0);
        for left in (0..1000).rev() {
            if let Some(trial) = policy.hashlife_trial(1000.0 * f64::from(left), Some((100, Activity::default()))) {
                in_trials += trial.limit;
                policy.lost(&trial, false);
            }
            policy.spend(1.0);
        }
        assert!(in_trials > 0.0 && in_trials < 50.0, "{in_trials}");
    }

    #[test]
    fn tiles_hand_over_what_mostly_repeats_if_there_is_time_to_gain() {
        let leaves = |remaining, repeating, lone| steady(1).leaves_tiles(remaining, Activity { repeating, lone });
        assert!(leaves(1e4, 0.8, 0.0) && leaves(1e4, 0.5, 0.5));
        assert!(!leaves(100.0, 1.0, 0.0) && !leaves(1e4, 0.0, 1.0) && !leaves(1e4, 0.5, 0.0));
    }

    #[test]
    fn hashlife_keeps_the_whole_of_a_long_run_in_a_linear_rule() {
        let mut policy = steady(10);
        assert!(!policy.awaits_copies(300.0, 100) && policy.may_change());
        assert!(policy.awaits_copies(2048.0, 100));
        for is_over in [false, true] {
            policy.stepped(1024.0, 1.0);
            assert_eq!(policy.may_change(), is_over);
        }
    }

    #[test]
    fn a_change_holds_up_that_handover_and_a_lost_trial_does_not() {
        let (mut policy, ash) = (steady(10), Activity { repeating: 1.0, lone: 0.0 });
        let trial = policy.hashlife_trial(1e6, Some((100, Activity::default()))).unwrap();
        policy.lost(&trial, false);
        assert!(policy.leaves_tiles(1e6, ash));
        policy.changed(0.0);
        assert!(!policy.leaves_tiles(1e6, ash));
    }

    #[test]
    fn a_challenger_that_is_gaining_gets_longer_and_wins_by_a_lead() {
        let mut trial = Trial::new(1000.0, 1.0);
        assert_eq!(trial.verdict(100.0, 0.5, 0.5), None);
        assert_eq!(trial.verdict(400.0, 0.5, 1.0), None);
        assert_eq!(trial.verdict(700.0, 0.5, 1.5), Some(true));
        assert_eq!(trial.verdict(400.0, 0.5, 1.5), Some(false));
    }

    #[test]
    fn a_slow_first_step_does_not_end_a_trial() {
        let mut trial = Trial::new(1000.0, 1.0);
        assert_eq!(trial.verdict(200.0, 0.7, 0.7), None);
        assert_eq!(trial.verdict(200.0, 0.1, 0.8), Some(true));
    }
}
