//! A stable sort that makes few comparisons, since each may be a call into JS: natural runs, extended by binary
//! insertion and merged in the order of Munro and Wild's powersort, with galloping.
//!
//! Whatever the comparison answers, the result is a permutation of the input. During a comparison every item is in
//! `items` or in `scratch`, where the collector finds it.

use crate::{Result, Value};

/// Shorter runs are extended by insertion.
const MIN_RUN: usize = 24;
/// After one run has won this often in a row, a merge searches for the end of its streak.
const STREAK: usize = 7;

/// `scratch` is as long as `items`. `after(a, b)` says whether `a` must come after `b`, which follows it so far.
pub fn sort(
    items: &mut [Value],
    scratch: &mut [Value],
    mut after: impl FnMut(Value, Value) -> Result<bool>,
) -> Result<()> {
    // The start and power of each run that waits to be merged. Powers rise strictly, so there are fewer than 64.
    let mut waiting = [(0, 0); 64];
    let mut depth = 0;
    let (mut start, mut end) = (0, next_run(items, &mut after)?);
    loop {
        let next_end = end + next_run(&mut items[end..], &mut after)?;
        let power = if end == next_end { 0 } else { power(start + end, end + next_end, items.len()) };
        while depth > 0 && waiting[depth - 1].1 >= power {
            depth -= 1;
            let earlier = waiting[depth].0;
            merge(&mut items[earlier..end], start - earlier, scratch, &mut after)?;
            start = earlier;
        }
        if end == next_end {
            return Ok(());
        }
        waiting[depth] = (start, power);
        depth += 1;
        (start, end) = (end, next_end);
    }
}

/// How deep in a balanced merge tree the boundary between two runs lies, given twice the middle of each.
fn power(left: usize, right: usize, total: usize) -> u32 {
    let scale = (1u64 << 62) / total as u64;
    ((scale * left as u64) ^ (scale * right as u64)).leading_zeros()
}

/// Sorts the start of `items`, and gives the length of the sorted part.
#[inline(never)]
fn next_run(items: &mut [Value], after: &mut impl FnMut(Value, Value) -> Result<bool>) -> Result<usize> {
    if items.len() < 2 {
        return Ok(items.len());
    }
    let descending = after(items[0], items[1])?;
    let mut length = 2;
    while length < items.len() && after(items[length - 1], items[length])? == descending {
        length += 1;
    }
    if descending {
        items[..length].reverse();
    }
    while length < items.len().min(MIN_RUN) {
        let item = items[length];
        let place = bisect(0, length, |index| Ok(!after(items[index], item)?))?;
        items.copy_within(place..length, place + 1);
        items[place] = item;
        length += 1;
    }
    Ok(length)
}

/// The first index in `low..high` at which `holds` fails, or `high`.
#[inline(always)]
fn bisect(mut low: usize, mut high: usize, mut holds: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    while low < high {
        let middle = (low + high) / 2;
        (low, high) = core::hint::select_unpredictable(holds(middle)?, (middle + 1, high), (low, middle));
    }
    Ok(low)
}

/// How many items at the start of `run` satisfy `holds`, in time logarithmic in the answer.
#[inline(never)]
fn gallop(run: &[Value], holds: &mut dyn FnMut(Value) -> Result<bool>) -> Result<usize> {
    let (mut low, mut probe) = (0, 0);
    while probe < run.len() && holds(run[probe])? {
        (low, probe) = (probe + 1, 2 * probe + 1);
    }
    bisect(low, probe.min(run.len()), |index| holds(run[index]))
}

#[inline(never)]
fn merge(
    items: &mut [Value],
    middle: usize,
    scratch: &mut [Value],
    after: &mut impl FnMut(Value, Value) -> Result<bool>,
) -> Result<()> {
    let first = items[middle];
    let placed = gallop(&items[..middle], &mut |item| Ok(!after(item, first)?))?;
    let (items, left) = (&mut items[placed..], &mut scratch[..middle - placed]);
    left.copy_from_slice(&items[..left.len()]);
    // The items taken so far from the left run, and the position in the right one. Their sum gives the output's.
    let (mut taken, mut right) = (0, left.len());
    let (mut streak, mut right_won) = (0, false);
    while taken < left.len() && right < items.len() {
        let out = taken + right - left.len();
        let (left_item, right_item) = (left[taken], items[right]);
        if streak < STREAK {
            let wins = after(left_item, right_item)?;
            items[out] = core::hint::select_unpredictable(wins, right_item, left_item);
            (taken, right) = (taken + usize::from(!wins), right + usize::from(wins));
            (streak, right_won) = (streak * usize::from(wins == right_won) + 1, wins);
            continue;
        }
        let count;
        if right_won {
            count = gallop(&items[right..], &mut |item| after(left_item, item))?;
            items.copy_within(right..right + count, out);
            items[out + count] = left_item;
            (taken, right) = (taken + 1, right + count);
        } else {
            count = gallop(&left[taken..], &mut |item| Ok(!after(item, right_item)?))?;
            items[out..out + count].copy_from_slice(&left[taken..taken + count]);
            items[out + count] = right_item;
            (taken, right) = (taken + count, right + 1);
        }
        // The search ended at an item that the other run beats. After a long streak, expect another.
        (streak, right_won) = (if count >= STREAK { STREAK } else { 1 }, !right_won);
    }
    items[taken + right - left.len()..right].copy_from_slice(&left[taken..]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    fn random(seed: &mut u64) -> u32 {
        *seed = *seed * 48271 % 2147483647;
        *seed as u32
    }

    fn sorted(items: &[u64], mut after: impl FnMut(u64, u64) -> bool) -> Vec<u64> {
        let mut values: Vec<_> = items.iter().copied().map(Value::from_bits).collect();
        let mut scratch = values.clone();
        assert!(sort(&mut values, &mut scratch, |a, b| Ok(after(a.bits(), b.bits()))).is_ok());
        values.into_iter().map(Value::bits).collect()
    }

    #[test]
    fn is_stable_for_every_length_and_number_of_keys() {
        let mut seed = 1;
        for length in (0..200).chain([1000, 5000]) {
            for keys in [1, 2, 10, 100_000] {
                let mut items: Vec<_> = (0..length).map(|at| u64::from(random(&mut seed) % keys) << 32 | at).collect();
                let result = sorted(&items, |a, b| a >> 32 > b >> 32);
                items.sort_unstable();
                assert_eq!(result, items);
            }
        }
    }

    #[test]
    fn permutes_when_the_answers_are_random() {
        let mut seed = 7;
        for length in (0..300).chain([5000]) {
            for odds in [1, 10, 19] {
                let items: Vec<_> = (0..length).collect();
                let mut result = sorted(&items, |_, _| random(&mut seed) % 20 < odds);
                result.sort_unstable();
                assert_eq!(result, items);
            }
        }
    }

    #[test]
    fn compares_each_pair_of_neighbours_once_when_in_order() {
        let mut comparisons = 0;
        sorted(&(0..1000).collect::<Vec<_>>(), |a, b| (comparisons += 1, a > b).1);
        assert_eq!(comparisons, 999);
    }
}
