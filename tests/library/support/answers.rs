//! Compares the answers of frames that came after different ones.

use occlide::{Contact, Pair};

pub fn nodes_of(contact: &Contact) -> (usize, usize) {
    (contact.bone_a.node(), contact.bone_b.node())
}

/// Each pair, with only the bones of its contacts. Which crossing stands for two bones depends on the frames before.
pub fn by_bones(pairs: &[Pair]) -> Vec<(Pair, Vec<(usize, usize)>)> {
    Vec::from_iter(pairs.iter().cloned().map(|mut pair| {
        let contacts = std::mem::take(&mut pair.contacts);
        (pair, contacts.iter().map(nodes_of).collect())
    }))
}
