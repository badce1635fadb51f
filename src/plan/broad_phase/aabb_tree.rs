//! A binary AABB tree over the actors' boxes in world space, which is quick enough to build in every frame.

use std::ops::Range;

use glam::DVec3;

use crate::error::Result;
use crate::plan::actor::placement::Layers;

/// Testing a few boxes against each other is quicker than descending to each.
const LEAF_ITEMS: usize = 8;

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
            & self.layers.meets(other.layers)
    }
}

enum Content {
    /// Indices into the tree's items.
    Leaf(Range<usize>),
    Halves([usize; 2]),
}

pub(crate) struct AabbTree {
    /// Children come before their parents, and the root is last.
    nodes: Vec<(Volume, Content)>,
    /// Leaf by leaf.
    items: Vec<(usize, Volume)>,
}

impl AabbTree {
    pub(crate) fn new(items: &[(usize, Volume)]) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(4 * items.len() / LEAF_ITEMS + 1),
            items: Vec::with_capacity(items.len()),
        };
        let centres = items.iter().map(|(_, one)| one.min + one.max);
        if !items.is_empty() {
            tree.grow(items, &mut Vec::from_iter(centres.zip(0..)));
        }
        tree
    }

    /// Halves some items across their longest axis, and gives their node.
    fn grow(&mut self, items: &[(usize, Volume)], places: &mut [(DVec3, usize)]) -> usize {
        let node = if places.len() <= LEAF_ITEMS {
            let own = places.iter().map(|&(_, place)| items[place]);
            let leaf = self.items.len()..self.items.len() + places.len();
            self.items.extend(own.clone());
            let volume = own.fold(items[places[0].1].1, |all, (_, one)| all.union(one));
            (volume, Content::Leaf(leaf))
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
        self.nodes
            .iter()
            .try_for_each(|(_, content)| match content {
                &Content::Halves([low, high]) => self.visit_between(low, high, visit),
                Content::Leaf(leaf) => (leaf.clone()).try_for_each(|item| {
                    self.visit_in_leaf(&self.items[item], item + 1..leaf.end, visit)
                }),
            })
    }

    fn visit_between(
        &self,
        one: usize,
        other: usize,
        visit: &mut impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        let ((volume, content), (other_volume, other_content)) =
            (&self.nodes[one], &self.nodes[other]);
        if !volume.meets(other_volume) {
            return Ok(());
        }
        match (content, other_content) {
            (Content::Leaf(leaf), Content::Leaf(other_leaf)) => {
                let items = self.items[leaf.clone()].iter();
                let mut near = items.filter(|(_, own)| own.meets(other_volume));
                near.try_for_each(|item| self.visit_in_leaf(item, other_leaf.clone(), visit))
            }
            (Content::Leaf(_), _) => self.visit_between(other, one, visit),
            // The two sides take turns to split.
            (&Content::Halves([low, high]), _) => {
                self.visit_between(other, low, visit)?;
                self.visit_between(other, high, visit)
            }
        }
    }

    /// Visits one item with each that it meets among some of a leaf's.
    fn visit_in_leaf(
        &self,
        (item, volume): &(usize, Volume),
        others: Range<usize>,
        visit: &mut impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        // Which boxes meet is hard to predict, so all are tested with no branch.
        let others = &self.items[others];
        let mut met = (others.iter().rev()).fold(0_u32, |met, (_, other)| {
            met << 1 | u32::from(volume.meets(other))
        });
        while met != 0 {
            visit(*item, others[met.trailing_zeros() as usize].0)?;
            met &= met - 1;
        }
        Ok(())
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
        if test(volume).is_none() {
            return;
        }
        match content {
            Content::Leaf(leaf) => {
                for (item, own) in &self.items[leaf.clone()] {
                    if let Some(found) = test(own) {
                        visit(*item, found);
                    }
                }
            }
            &Content::Halves(halves) => {
                for half in halves {
                    self.visit_below(half, test, visit);
                }
            }
        }
    }
}
