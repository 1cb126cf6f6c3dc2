//! Summaries of a list of measurements.

pub fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some(sorted[last / 2].midpoint(sorted[sorted.len() / 2]))
}

pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let log_sum: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (log_sum / values.len() as f64).exp())
}

/// The most frequent value; the earliest one wins a tie.
pub fn mode<T: PartialEq>(values: &[T]) -> Option<&T> {
    values.iter().rev().max_by_key(|&value| values.iter().filter(|&other| other == value).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn median_takes_the_middle_or_the_mean_of_two() {
        assert_eq!(median(&[9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(&[9.0, 1.0, 4.0, 2.0]), Some(3.0));
        assert_eq!(median(&[]), None);
    }

    #[test]
    fn geometric_mean_does_not_overflow() {
        assert!((geometric_mean(&[2.0, 8.0]).unwrap() - 4.0).abs() < 1e-12);
        assert!((geometric_mean(&[1e200; 4]).unwrap() / 1e200 - 1.0).abs() < 1e-9);
        assert_eq!(geometric_mean(&[]), None);
    }

    #[test]
    fn mode_prefers_the_majority_then_the_first() {
        assert_eq!(mode(&[1, 2, 2]), Some(&2));
        assert_eq!(mode(&[1, 2]), Some(&1));
        assert_eq!(mode::<u8>(&[]), None);
    }
}
