//! The name that someone probably meant.

/// The candidate fewest edits from `name`, ignoring case, if at most a third of `name` differs.
/// Ties go to the first in alphabetical order.
pub(crate) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
    let wanted = letters(name);
    let reach = (wanted.len() / 3).clamp(1, 8);
    known
        .map(|candidate| (letters(candidate), candidate))
        .filter(|(letters, _)| letters.len().abs_diff(wanted.len()) <= reach)
        .map(|(letters, candidate)| (edits(&wanted, &letters), candidate))
        .filter(|&(edits, _)| edits <= reach)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
fn edits(a: &[char], b: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    let (mut above, mut two_above) = (row.clone(), row.clone());
    for i in 0..a.len() {
        std::mem::swap(&mut two_above, &mut above);
        std::mem::swap(&mut above, &mut row);
        row[0] = i + 1;
        for j in 0..b.len() {
            let mut best = (above[j] + usize::from(a[i] != b[j])).min(above[j + 1].min(row[j]) + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(two_above[j - 1] + 1);
            }
            row[j + 1] = best;
        }
    }
    row[b.len()]
}
