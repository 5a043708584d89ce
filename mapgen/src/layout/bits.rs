//! Sets of states, as slices of words.

pub(super) fn empty(states: usize) -> Vec<u64> {
    vec![0; states.div_ceil(64)]
}

pub(super) fn from_fn(states: usize, member: impl Fn(usize) -> bool) -> Vec<u64> {
    let mut set = empty(states);
    for state in 0..states {
        if member(state) {
            insert(&mut set, state);
        }
    }
    set
}

pub(super) fn insert(set: &mut [u64], state: usize) {
    set[state / 64] |= 1 << (state % 64);
}

pub(super) fn contains(set: &[u64], state: usize) -> bool {
    set[state / 64] >> (state % 64) & 1 != 0
}

pub(super) fn overlap(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

pub(super) fn intersect(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= other;
    }
}

pub(super) fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> + Clone {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let rests =
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1))).take_while(|&rest| rest != 0);
        rests.map(move |rest| index * 64 + rest.trailing_zeros() as usize)
    })
}
