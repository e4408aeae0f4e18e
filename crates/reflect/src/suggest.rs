//! Guesses at what a misspelt name meant.

/// The known name that is a slip of the fingers away from `given`, if there is one.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 128;
    let fold = |name: &str| {
        name.chars().flat_map(char::to_lowercase).take(LONGEST_NAME).collect::<Vec<_>>()
    };
    let given = fold(given);
    let allowed = (given.len() / 3).clamp(1, 3);
    let near = known.into_iter().filter_map(|name| {
        let folded = fold(name);
        let edits = (folded.len().abs_diff(given.len()) <= allowed)
            .then(|| edit_distance(&given, &folded))?;
        (edits <= allowed && edits < given.len()).then_some((edits, name))
    });
    near.min().map(|(_, name)| name)
}

/// A message such as `"Colider" is not a component; did you mean "Collider"?`, for `what` being
/// `a component`. With no near name, it lists the known ones if they are few.
pub fn unknown_name<'a>(
    given: &str,
    what: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const MOST_LISTED: usize = 16;
    let known: Vec<_> = known.into_iter().collect();
    match nearest(given, known.iter().copied()) {
        Some(near) => format!("{given:?} is not {what}; did you mean {near:?}?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            format!("{given:?} is not {what}; the choices are: {}", known.join(", "))
        }
        None => format!("{given:?} is not {what}"),
    }
}

/// Insertions, deletions, replacements and swaps of neighbours.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let width = b.len() + 1;
    let mut cost: Vec<usize> =
        (0..(a.len() + 1) * width).map(|cell| cell / width + cell % width).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let cell = i * width + j;
            let replace = cost[cell - width - 1] + usize::from(a[i - 1] != b[j - 1]);
            cost[cell] = replace.min(cost[cell - width] + 1).min(cost[cell - 1] + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                cost[cell] = cost[cell].min(cost[cell - 2 * width - 2] + 1);
            }
        }
    }
    cost[cost.len() - 1]
}
