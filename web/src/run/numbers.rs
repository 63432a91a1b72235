//! Counts, which may be too large for the room that they have.

/// In at most five characters: "9999", "12.3k", "456M". It rounds down.
pub fn short(count: u64) -> String {
    if count < 10_000 {
        return count.to_string();
    }
    let thousands = count.ilog10() / 3;
    let suffix = ['k', 'M', 'G', 'T', 'P', 'E'][thousands as usize - 1];
    match count / (1000_u64.pow(thousands) / 10) {
        tenths @ 0..1000 => format!("{}.{}{suffix}", tenths / 10, tenths % 10),
        tenths => format!("{}{suffix}", tenths / 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_counts_stay_short() {
        let counts = [9_999, 10_000, 999_999, 1_250_000, u64::MAX];
        assert_eq!(
            counts.map(short),
            ["9999", "10.0k", "999k", "1.2M", "18.4E"]
        );
    }
}
