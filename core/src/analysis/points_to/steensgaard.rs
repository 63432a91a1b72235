//! Steensgaard's analysis (POPL 1996). Each pointer has one edge, to a class of objects. Where it may
//! point to two classes, those become one. So a single pass does, in almost linear time.

use super::{Constraint, Relation, Solver, Var};

#[derive(Default)]
struct Class {
    /// The class that it has joined.
    parent: Option<usize>,
    /// How many classes have joined it.
    size: usize,
    objects: Vec<Var>,
    /// Where the pointers in it point.
    target: Option<usize>,
}

#[derive(Default)]
pub struct Steensgaard {
    classes: Vec<Class>,
    class_of: Vec<Option<usize>>,
}

impl Solver for Steensgaard {
    fn apply(
        &mut self,
        &Constraint {
            relation,
            left,
            right,
            ..
        }: &Constraint,
    ) -> bool {
        let [left, right] = [left, right].map(|it| self.class(it));
        let (one, other) = match relation {
            Relation::Address => (self.follow(left, 1), right),
            Relation::Copy => (self.follow(left, 1), self.follow(right, 1)),
            Relation::Load => (self.follow(left, 1), self.follow(right, 2)),
            Relation::Store => (self.follow(left, 2), self.follow(right, 1)),
        };
        self.join(one, other)
    }

    fn points_to(&self, var: Var) -> &[Var] {
        self.target_of(var)
            .map_or(&[], |it| &self.classes[it].objects)
    }

    fn intersect(&self, first: Var, second: Var) -> bool {
        self.target_of(first) == self.target_of(second)
    }

    fn contains(&self, var: Var, object: Var) -> bool {
        self.target_of(var) == self.known_class(object)
    }

    fn representative(&self, object: Var) -> Var {
        self.known_class(object)
            .map_or(object, |it| self.classes[it].objects[0])
    }
}

impl Steensgaard {
    /// Makes two classes one, and then the classes that they point to. Says whether they were two.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let were_apart = self.find(one) != self.find(other);
        let mut next = Some((one, other));
        while let Some((one, other)) = next.take() {
            let mut pair = [self.find(one), self.find(other)];
            pair.sort_by_key(|&it| self.classes[it].size);
            let [gone, kept] = pair;
            if gone != kept {
                let old = std::mem::take(&mut self.classes[gone]);
                self.classes[gone].parent = Some(kept);
                let class = &mut self.classes[kept];
                class.size += old.size + 1;
                class.objects.extend(old.objects);
                next = class.target.zip(old.target);
                class.target = class.target.or(old.target);
            }
        }
        were_apart
    }

    /// Follows some edges. Where there is none yet, it makes one to an empty class.
    fn follow(&mut self, mut class: usize, edges: usize) -> usize {
        for _ in 0..edges {
            let from = self.find(class);
            class = (self.classes[from].target).unwrap_or_else(|| self.add(Vec::new()));
            self.classes[from].target = Some(class);
        }
        class
    }

    fn find(&self, mut class: usize) -> usize {
        while let Some(parent) = self.classes[class].parent {
            class = parent;
        }
        class
    }

    fn add(&mut self, objects: Vec<Var>) -> usize {
        self.classes.push(Class {
            objects,
            ..Class::default()
        });
        self.classes.len() - 1
    }

    fn class(&mut self, var: Var) -> usize {
        let class = self.known_class(var).unwrap_or_else(|| self.add(vec![var]));
        self.class_of
            .resize(self.class_of.len().max(var.index() + 1), None);
        self.class_of[var.index()] = Some(class);
        class
    }

    fn known_class(&self, var: Var) -> Option<usize> {
        Some(self.find((*self.class_of.get(var.index())?)?))
    }

    fn target_of(&self, var: Var) -> Option<usize> {
        Some(self.find(self.classes[self.known_class(var)?].target?))
    }
}
