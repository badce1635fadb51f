//! Union-find, which can also keep which members of a set disagree with each other.

pub(super) struct DisjointSets {
    /// Each member's parent, times two, plus one if it disagrees with that parent.
    links: Vec<u32>,
}

impl DisjointSets {
    pub(super) fn new(members: usize) -> Self {
        Self {
            links: (0..members as u32).map(|member| 2 * member).collect(),
        }
    }

    /// Sets of vertices, in which each triangle joins its corners.
    pub(super) fn of_corners(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let mut sets = Self::new(vertices);
        for &[a, b, c] in triangles {
            sets.join(a, b, false);
            sets.join(a, c, false);
        }
        sets
    }

    /// The lowest member of a member's set, and whether the two disagree. It halves the path to it.
    pub(super) fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut disagrees = false;
        loop {
            let link = self.links[member as usize];
            if link / 2 == member {
                return (member, disagrees);
            }
            let shortcut = self.links[link as usize / 2] ^ (link & 1);
            self.links[member as usize] = shortcut;
            disagrees ^= shortcut & 1 == 1;
            member = shortcut / 2;
        }
    }

    pub(super) fn root(&mut self, member: u32) -> u32 {
        self.find(member).0
    }

    /// Members that are in one set already keep what is known of them.
    pub(super) fn join(&mut self, one: u32, other: u32, disagree: bool) {
        let ((one, one_disagrees), (other, other_disagrees)) = (self.find(one), self.find(other));
        if one != other {
            let disagree = disagree ^ one_disagrees ^ other_disagrees;
            self.links[one.max(other) as usize] = 2 * one.min(other) + u32::from(disagree);
        }
    }
}
