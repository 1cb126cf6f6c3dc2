//! How varied an instruction's feedback is, and how often each instruction has run.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tackjs_bytecode::{CacheKind, CallSite, Effect, Instruction, KeyedSite, OperandUse, Pc, PropertySite, TypeSite};
use tackjs_profiler::{IcState, TypeSet};
use tackjs_runtime::ic::{FeedbackPtr, KeyedSeen, PropertyIc};
use tackjs_runtime::{Code, Gc};

use crate::tier::FunctionData;

// What compiled code pays each time, in units of one simple instruction.
const EXTRA_CASE_COST: f64 = 1.5;
const DOUBLE_COST: f64 = 1.0;
pub(crate) const FALLBACK_COST: f64 = 3.0;
const TABLE_COST: f64 = 8.0;
const GENERIC_COST: f64 = 15.0;

/// One thing that a site has met: a shape, a target, a type, a kind of elements or a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Case {
    /// More than the site could keep track of.
    Anything,
    Identity(u64),
    Elements(u8),
    /// One of the two outcomes of a branch.
    Side(usize),
    Flag(u32),
}

/// Stands for the speculation of a site that had lost its confidence.
pub(crate) const TRIED_AGAIN: Case = Case::Flag(u32::MAX - 1);

/// What one instruction has met, and what code for all of it costs over code for one case.
#[derive(Default)]
pub(crate) struct Breadth {
    pub(crate) cases: SmallVec<[Case; 4]>,
    pub(crate) cost: f64,
}

pub(crate) fn instruction_at<'a>(code: Gc<Code>, pc: Pc) -> Instruction<'a> {
    // SAFETY: the optimizer has only offsets of instructions, and keeps the code alive while it uses them.
    unsafe { Instruction::read(code.address_of(pc)) }
}

impl Breadth {
    pub(crate) fn of(code: Gc<Code>, pc: Pc, feedback: FeedbackPtr) -> Breadth {
        let (mut breadth, instruction) = (Breadth::default(), instruction_at(code, pc));
        instruction.describe(|operand| match operand {
            OperandUse::Caches(CacheKind::Property, word) => breadth.add_shapes(feedback.property(PropertySite(word))),
            OperandUse::Caches(CacheKind::Keyed, word) => breadth.add_keys(feedback, KeyedSite(word)),
            OperandUse::Caches(CacheKind::Call, word) => breadth.add_targets(feedback, CallSite(word)),
            OperandUse::Records(site) => breadth.add_types(feedback, site, GENERIC_COST),
            OperandUse::Branches(site) => {
                breadth.add_types(feedback, FeedbackPtr::operands_of(site), FALLBACK_COST);
                let taken = (0..2).filter(|&side| feedback.count_of(FeedbackPtr::outcomes_of(site), side) != 0);
                breadth.cases.extend(taken.map(Case::Side));
            }
            _ => {}
        });
        breadth.cases.sort_unstable();
        breadth
    }

    fn add_identities(&mut self, identities: impl ExactSizeIterator<Item = u64>, state: IcState) {
        self.cost += identities.len().saturating_sub(1) as f64 * EXTRA_CASE_COST;
        if state == IcState::Megamorphic {
            // Which cases came first is chance, so they are not listed.
            self.cost += if identities.len() == 0 { TABLE_COST } else { FALLBACK_COST };
            self.cases.push(Case::Anything);
        } else {
            self.cases.extend(identities.map(Case::Identity));
        }
    }

    fn add_flags(&mut self, bits: u32) {
        self.cases.extend((0..32).filter(|bit| bits >> bit & 1 != 0).map(Case::Flag));
    }

    fn add_shapes(&mut self, cache: &PropertyIc) {
        self.add_identities(cache.shapes().iter().map(|shape| shape.0.into()), cache.state());
        if cache.has_uncached() {
            self.cost += FALLBACK_COST;
            self.cases.push(Case::Flag(u32::MAX));
        }
    }

    fn add_keys(&mut self, feedback: FeedbackPtr, site: KeyedSite) {
        let cache = feedback.keyed(site);
        match cache.constant_key() {
            // A second key makes the cache megamorphic, but is as likely to be new as to be an old one.
            None if cache.seen().contains(KeyedSeen::NAME) => self.cost += GENERIC_COST,
            _ => self.add_shapes(&cache.named),
        }
        self.cases.extend(cache.constant_key().map(|key| Case::Identity(key.to_stored().bits())));
        self.cases.extend(cache.kinds().map(|kind| Case::Elements(kind as u8)));
        self.add_flags(cache.seen().bits());
        self.cost += cache.kinds().count().saturating_sub(1) as f64 * EXTRA_CASE_COST;
        self.cost += if cache.seen().contains(KeyedSeen::OTHER) { FALLBACK_COST } else { 0.0 };
        self.cost += f64::from(
            (cache.seen() & (KeyedSeen::MISSING | KeyedSeen::WIDENED | KeyedSeen::DOUBLE_INDEX)).bits().count_ones(),
        );
    }

    fn add_targets(&mut self, feedback: FeedbackPtr, site: CallSite) {
        let cache = feedback.call(site);
        self.add_identities(cache.targets().iter().map(|target| target.bits()), cache.state());
        self.add_flags(cache.native_seen().bits().into());
    }

    fn add_types(&mut self, feedback: FeedbackPtr, site: TypeSite, mixed_cost: f64) {
        let seen = feedback.types(site).either();
        self.add_flags(seen.bits().into());
        self.cost += match seen {
            _ if seen.is_empty() => 0.0,
            _ if seen.is_within(TypeSet::NUMBER) => DOUBLE_COST,
            _ if seen.bits().is_power_of_two() => FALLBACK_COST,
            _ => mixed_cost,
        };
    }
}

/// The number of counters in an instruction's `CountSite`.
pub(crate) fn outcome_count(code: Gc<Code>, instruction: Instruction<'_>) -> usize {
    match instruction {
        Instruction::Switch(o) => code.bytecode().switch_tables[o.table.0 as usize].targets.len() + 1,
        _ => 1,
    }
}

/// The instructions that ran, with how often, from the function's calls and the counts of its branches.
pub(crate) fn executions(code: Gc<Code>, feedback: FeedbackPtr, calls: u32) -> Vec<(Pc, f64)> {
    let mut arriving: FxHashMap<Pc, f64> = FxHashMap::default();
    for each in &FunctionData::analysis(code).loops {
        *arriving.entry(each.header).or_default() += f64::from(feedback.count_of(each.iterations, 0));
    }
    let (mut count, mut ran) = (f64::from(calls), Vec::new());
    for (pc, instruction) in code.bytecode().instructions() {
        let (mut branch, mut jump) = (None, None);
        instruction.describe(|operand| match operand {
            OperandUse::Branches(site) => branch = Some(FeedbackPtr::outcomes_of(site)),
            OperandUse::Jumps(distance) => jump = Some(pc.after_jump(distance)),
            _ => {}
        });
        count += arriving.remove(&pc).unwrap_or(0.0);
        let outcome = |site, index| f64::from(feedback.count_of(site, index));
        let (mut runs, mut goes_on) =
            (count, if matches!(instruction.opcode().effect(), Effect::Leaves | Effect::Raises) { 0.0 } else { count });
        match (instruction, branch, jump) {
            (Instruction::Catch(o), ..) => (runs, goes_on) = (outcome(o.site, 0), outcome(o.site, 0)),
            (Instruction::Switch(o), ..) => {
                goes_on = outcome(o.site, 0);
                for (index, &distance) in code.bytecode().switch_tables[o.table.0 as usize].targets.iter().enumerate() {
                    *arriving.entry(pc.after_jump(distance)).or_default() += outcome(o.site, index + 1);
                }
            }
            (_, Some(site), Some(target)) => {
                (runs, goes_on) = (outcome(site, 0) + outcome(site, 1), outcome(site, 0));
                *arriving.entry(target).or_default() += outcome(site, 1);
            }
            (Instruction::Goto(_), _, Some(target)) => *arriving.entry(target).or_default() += count,
            _ => {}
        }
        ran.extend((runs > 0.0).then_some((pc, runs)));
        count = goes_on;
    }
    ran
}
