//! Direction and distance vectors as the books write them: `(<, *)` and `(1, ?)`.

use crate::analysis::dependence::{Direction, Level};

/// A vector in which `None` stands for `*`: any direction.
pub type Starred = Vec<Option<Level>>;

/// Joins each three vectors that differ only in having `<`, `=` and `>` at one level. The result
/// stands for exactly the vectors that were given.
pub fn merged(vectors: impl Iterator<Item = Vec<Level>>) -> Vec<Starred> {
    let mut vectors: Vec<Starred> = vectors
        .map(|it| it.into_iter().map(Some).collect())
        .collect();
    let depth = vectors.first().map_or(0, Vec::len);
    for level in (0..depth).rev() {
        let with = |vector: &Starred, entry| {
            let mut changed = vector.clone();
            changed[level] = entry;
            changed
        };
        let mut place = 0;
        while let Some(vector) = vectors.get(place).cloned() {
            let three = [Direction::Earlier, Direction::Same, Direction::Later]
                .map(|direction| with(&vector, Some(any_distance(direction))));
            if three.contains(&vector) && three.iter().all(|it| vectors.contains(it)) {
                vectors[place] = with(&vector, None);
                vectors.retain(|it| !three.contains(it));
            }
            place += 1;
        }
    }
    vectors
}

pub fn any_distance(direction: Direction) -> Level {
    Level {
        direction,
        distance: (direction == Direction::Same).then_some(0),
    }
}

pub fn directions(vector: &Starred) -> String {
    let entry = |it: &Option<Level>| it.map_or("*".to_owned(), |it| it.direction.to_string());
    format!("({})", Vec::from_iter(vector.iter().map(entry)).join(", "))
}

/// `None` if it would say no more than the directions do.
pub fn distances(vector: &Starred) -> Option<String> {
    let known = || vector.iter().map(|it| it.and_then(|level| level.distance));
    let is_telling = known().all(|it| it.is_some()) || known().flatten().any(|it| it != 0);
    let entries = known().map(|it| it.map_or("?".to_owned(), |distance| distance.to_string()));
    is_telling.then(|| format!("({})", Vec::from_iter(entries).join(", ")))
}
