//! A stable sort that makes few comparisons, since each may be a call into a script.
//!
//! The standard library's sorts cannot stop at an exception, and may panic when the order is inconsistent.

/// Slices up to this long are sorted by binary insertion.
const MAX_INSERTION_LEN: usize = 24;

/// Sorts so that no item `precedes` an earlier one. The first argument of `precedes` is always the item that came
/// later. Whatever it answers, the items end up as a permutation, unless it fails.
pub(crate) fn merge_sort<T: Copy, E>(
    items: &mut [T],
    mut precedes: impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<(), E> {
    if items.len() < 2 {
        return Ok(());
    }
    let sorted = order_leading_run(items, &mut precedes)?;
    sort_from(items, sorted, &mut Vec::new(), &mut precedes)
}

/// The length of the run that the items start with. A strictly descending one is turned round.
fn order_leading_run<T, E>(items: &mut [T], precedes: &mut impl FnMut(&T, &T) -> Result<bool, E>) -> Result<usize, E> {
    let descends = precedes(&items[1], &items[0])?;
    let mut end = 2;
    while end < items.len() && precedes(&items[end], &items[end - 1])? == descends {
        end += 1;
    }
    if descends {
        items[..end].reverse();
    }
    Ok(end)
}

/// Sorts items of which the first `sorted` are in order already.
fn sort_from<T: Copy, E>(
    items: &mut [T],
    sorted: usize,
    scratch: &mut Vec<T>,
    precedes: &mut impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<(), E> {
    if sorted >= items.len() {
        return Ok(());
    }
    if items.len() <= MAX_INSERTION_LEN || items.len() - sorted <= 2 {
        return (sorted.max(1)..items.len()).try_for_each(|last| insert_last(&mut items[..=last], precedes));
    }
    let middle = sorted.max(items.len() / 2);
    sort_from(&mut items[..middle], sorted, scratch, precedes)?;
    sort_from(&mut items[middle..], 0, scratch, precedes)?;
    if precedes(&items[middle], &items[middle - 1])? { merge(items, middle, scratch, precedes) } else { Ok(()) }
}

fn insert_last<T: Copy, E>(items: &mut [T], precedes: &mut impl FnMut(&T, &T) -> Result<bool, E>) -> Result<(), E> {
    let last = items.len() - 1;
    let item = items[last];
    let (mut low, mut high) = (0, last);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if precedes(&item, &items[middle])? { (low, middle) } else { (middle + 1, high) };
    }
    items.copy_within(low..last, low + 1);
    items[low] = item;
    Ok(())
}

fn merge<T: Copy, E>(
    items: &mut [T],
    middle: usize,
    scratch: &mut Vec<T>,
    precedes: &mut impl FnMut(&T, &T) -> Result<bool, E>,
) -> Result<(), E> {
    scratch.clear();
    scratch.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        let takes_right = precedes(&items[right], &scratch[left])?;
        items[left + right - middle] = if takes_right { items[right] } else { scratch[left] };
        right += usize::from(takes_right);
        left += usize::from(!takes_right);
    }
    items[left + right - middle..right].copy_from_slice(&scratch[left..]);
    Ok(())
}
