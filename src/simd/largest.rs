//! The largest few of many numbers, in two vector passes.

use super::arch;

/// The positions of the `count` largest values, in order of position. Only values above zero and
/// at least `floor` count, and ties go to the earlier one. No value may be negative or NaN.
pub fn largest(values: &[f32], count: usize, floor: f32) -> Vec<usize> {
    // The values are dealt into groups. The `count`th largest of the groups' maxima is a floor
    // that few more than `count` values reach.
    let mut maxima =
        vec![floor.max(f32::MIN_POSITIVE).to_bits(); (2 * count + 1).next_power_of_two()];
    // Numbers that are not negative sort as their bits do.
    let bits: &[u32] = bytemuck::cast_slice(values);
    let mut ranks: Vec<u64> = Vec::with_capacity(2 * count);
    arch().dispatch(
        #[inline(always)]
        || {
            let groups = maxima.len();
            for chunk in bits.chunks(groups) {
                maxima
                    .iter_mut()
                    .zip(chunk)
                    .for_each(|(maximum, &value)| *maximum = value.max(*maximum));
            }
            let floor = *maxima.select_nth_unstable(groups - count.max(1)).1;
            for (index, chunk) in bits.chunks(32).enumerate() {
                let mark = |mask, (at, &value)| mask | u32::from(value >= floor) << at;
                let mut reached: u32 = chunk.iter().enumerate().fold(0, mark);
                while reached != 0 {
                    let position = 32 * index + reached.trailing_zeros() as usize;
                    ranks.push(u64::from(!bits[position]) << 32 | position as u64);
                    reached &= reached - 1;
                }
            }
        },
    );
    let first_beyond =
        if ranks.len() > count { *ranks.clone().select_nth_unstable(count).1 } else { u64::MAX };
    ranks.iter().filter(|&&rank| rank < first_beyond).map(|&rank| rank as u32 as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_full_sort_finds() {
        for (len, count, floor) in
            [(3, 200, 0.0), (201, 200, 0.0), (700, 1, 0.0), (5000, 200, 0.0), (900, 48, 0.95)]
        {
            let values: Vec<f32> = (0..len).map(|n| (n * 7919 % 97) as f32 / 100.0).collect();
            let mut expected: Vec<usize> =
                (0..len).filter(|&n| values[n] > 0.0 && values[n] >= floor).collect();
            expected.sort_by(|&i, &j| values[j].total_cmp(&values[i]));
            expected.truncate(count);
            expected.sort_unstable();
            assert_eq!(largest(&values, count, floor), expected);
        }
    }
}
