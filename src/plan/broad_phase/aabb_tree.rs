//! A binary AABB tree over the actors' boxes in world space, which is quick enough to build in every frame.

use glam::DVec3;

use crate::error::Result;
use crate::plan::actor::placement::Layers;

/// A box, and the layers of what it holds.
#[derive(Clone, Copy)]
pub(crate) struct Volume {
    pub min: DVec3,
    pub max: DVec3,
    pub layers: Layers,
}

impl Volume {
    fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            layers: Layers {
                layers: self.layers.layers | other.layers.layers,
                mask: self.layers.mask | other.layers.mask,
            },
        }
    }

    fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
            && self.layers.meets(other.layers)
    }
}

#[derive(Clone, Copy)]
enum Content {
    Item(usize),
    Halves([usize; 2]),
}

pub(crate) struct AabbTree {
    /// Children come before their parents, and the root is last.
    nodes: Vec<(Volume, Content)>,
}

impl AabbTree {
    pub(crate) fn new(items: &[(usize, Volume)]) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * items.len()),
        };
        let centres = items.iter().map(|(_, one)| one.min + one.max);
        if !items.is_empty() {
            tree.grow(items, &mut Vec::from_iter(centres.zip(0..)));
        }
        tree
    }

    /// Halves some items across their longest axis, and gives their node.
    fn grow(&mut self, items: &[(usize, Volume)], places: &mut [(DVec3, usize)]) -> usize {
        let node = if let [(_, only)] = *places {
            (items[only].1, Content::Item(items[only].0))
        } else {
            let (low, high) = (places.iter()).fold(
                (DVec3::INFINITY, DVec3::NEG_INFINITY),
                |(low, high), &(place, _)| (low.min(place), high.max(place)),
            );
            let (axis, middle) = ((high - low).max_position(), places.len() / 2);
            places.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let (low, high) = places.split_at_mut(middle);
            let halves = [self.grow(items, low), self.grow(items, high)];
            let [low, high] = halves.map(|half| self.nodes[half].0);
            (low.union(high), Content::Halves(halves))
        };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Visits each two items whose boxes and layers meet, once.
    pub(crate) fn visit_pairs(
        &self,
        visit: &mut impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        (self.nodes.iter()).try_for_each(|&(_, content)| match content {
            Content::Halves([low, high]) => self.visit_between(low, high, visit),
            Content::Item(_) => Ok(()),
        })
    }

    fn visit_between(
        &self,
        one: usize,
        other: usize,
        visit: &mut impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        if !self.nodes[one].0.meets(&self.nodes[other].0) {
            return Ok(());
        }
        match (self.nodes[one].1, self.nodes[other].1) {
            (Content::Item(a), Content::Item(b)) => visit(a, b),
            (Content::Item(_), _) => self.visit_between(other, one, visit),
            // The two sides take turns to split.
            (Content::Halves([low, high]), _) => {
                self.visit_between(other, low, visit)?;
                self.visit_between(other, high, visit)
            }
        }
    }

    /// Visits each item for which `test` gives something, as it must for every box around that item.
    pub(crate) fn visit_where<T>(
        &self,
        test: &impl Fn(&Volume) -> Option<T>,
        visit: &mut impl FnMut(usize, T),
    ) {
        if let Some(root) = self.nodes.len().checked_sub(1) {
            self.visit_below(root, test, visit);
        }
    }

    fn visit_below<T>(
        &self,
        node: usize,
        test: &impl Fn(&Volume) -> Option<T>,
        visit: &mut impl FnMut(usize, T),
    ) {
        let (volume, content) = &self.nodes[node];
        match (test(volume), *content) {
            (None, _) => {}
            (Some(found), Content::Item(item)) => visit(item, found),
            (Some(_), Content::Halves(halves)) => {
                for half in halves {
                    self.visit_below(half, test, visit);
                }
            }
        }
    }
}
