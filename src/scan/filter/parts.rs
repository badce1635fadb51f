//! A character's parts, and the creases where neighbouring parts may cross.
//!
//! A part is a rigid mesh, or a bone together with the short chains that hang from it: a hand with
//! its fingers. Skin folds through itself at every bent joint, and nobody sees that. Such a crease
//! is told from a fault by two things at once: the parts are neighbours in the skeleton, and the
//! triangles were already near each other at rest. Two limbs that only hang side by side from one
//! part, as legs do from the hips, have a crease only beside that part.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::{Affine3A, Vec3, Vec3A};

use super::symmetry::{Shape, twins};
use super::triangle_distance::are_within;
use crate::model::aabb::Aabb;
use crate::model::pose::Pose;
use crate::model::surface::{Mesh, Surface};
use crate::model::{Model, ModelData};
use crate::scan::options::Distance;
use crate::sight::faces::{Faces, MeshMaterial};
use crate::sight::skinned::{area_of, gap_squared};

/// A chain of bones that reaches less than this share of the height from its parent belongs to that parent.
const SHORT_CHAIN: f32 = 0.15;
/// Parts at most this many steps apart in the skeleton are neighbours.
const MOST_CREASE_STEPS: usize = 3;
/// A part is hinged on another if its pivot lies within this share of the height of it.
const HINGE_GAP: f32 = 0.02;

/// The parts of one model. A part is named by its topmost node.
///
/// Hidden meshes count like the rest, so that to hide one changes nothing for the others.
pub struct Parts {
    pub model: Model,
    pub faces: Faces,
    /// Every vertex at rest, in model space.
    pub rest: Vec<Vec3>,
    /// And every node.
    rest_nodes: Vec<Affine3A>,
    height: f32,
    part_of_node: Vec<usize>,
    /// The node with the most weight on each vertex.
    node_of_vertex: Vec<usize>,
    /// The box at rest of the part that each node names. A bone that carries only a rigid mesh has that mesh's.
    boxes: Vec<Aabb>,
    skin_bindings: OnceLock<Vec<(MeshMaterial, usize)>>,
    /// Worked out when a depth is first measured.
    piece_of_vertex: OnceLock<Vec<u32>>,
    /// For each node, whether it is a rigid mesh and all that its parent carries. The two are then one step of the skeleton.
    stands_for_parent: Vec<bool>,
    /// Parts that one triangle spans, each pair in order. An IK rig's foot hangs from the root, and only this ties it to the shin.
    joined_by_skin: HashSet<[usize; 2]>,
    /// Each part that has a mirror image, with that part.
    twins: OnceLock<BTreeMap<usize, usize>>,
    /// What [`adjoin`](Self::adjoin) has said so far.
    adjoining: Mutex<HashMap<[usize; 2], bool>>,
}

impl Parts {
    /// Works them out from the rest pose.
    pub fn new(model: &Model) -> Self {
        let data = &*model.data;
        let skeleton = &data.skeleton;
        let surface = &data.surface;
        let rest = data.rest_positions();
        let node_of_vertex: Vec<_> = (0..rest.len())
            .map(|vertex| heaviest_node(surface, vertex))
            .collect();
        let mut own_bounds = vec![Aabb::EMPTY; skeleton.names.len()];
        for (&node, &position) in node_of_vertex.iter().zip(&rest) {
            own_bounds[node] = own_bounds[node].including(position);
        }
        let bounds = own_bounds.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        let height = height_of(bounds);

        let rigid = surface.meshes.iter().filter(|mesh| !mesh.is_skinned);
        let props: HashSet<_> = rigid.map(|mesh| mesh.node).collect();
        let mut pose = Pose::default();
        data.sample(None, &mut pose);
        let short = SHORT_CHAIN * height;
        let part_of_node = fold_short_chains(data, &pose, own_bounds.clone(), &props, short);

        let mut carried: Vec<_> = own_bounds
            .iter()
            .map(|bounds| usize::from(!bounds.is_empty()))
            .collect();
        for parent in props.iter().filter_map(|&prop| skeleton.parents[prop]) {
            carried[parent] += 1;
        }
        let stands_for_parent = (skeleton.parents.iter().enumerate()).map(|(node, parent)| {
            props.contains(&node) && parent.is_some_and(|parent| carried[parent] == 1)
        });

        let stands_for_parent = Vec::from_iter(stands_for_parent);
        let mut boxes = vec![Aabb::EMPTY; own_bounds.len()];
        for (node, &own) in own_bounds.iter().enumerate() {
            let carrier = skeleton.parents[node].filter(|_| stands_for_parent[node]);
            for part in carrier
                .into_iter()
                .chain([node])
                .map(|node| part_of_node[node])
            {
                boxes[part] = boxes[part].union(own);
            }
        }

        let mut joined_by_skin = HashSet::new();
        for corners in &surface.triangles {
            let mut parts = corners.map(|vertex| part_of_node[node_of_vertex[vertex as usize]]);
            parts.sort();
            let [a, b, c] = parts;
            joined_by_skin.extend(
                [[a, b], [b, c], [a, c]]
                    .into_iter()
                    .filter(|[one, other]| one != other),
            );
        }
        Self {
            model: model.clone(),
            faces: Faces::new(model),
            twins: OnceLock::new(),
            rest,
            rest_nodes: pose.nodes,
            height,
            part_of_node,
            node_of_vertex,
            piece_of_vertex: OnceLock::new(),
            boxes,
            skin_bindings: OnceLock::new(),
            stands_for_parent,
            joined_by_skin,
            adjoining: Mutex::default(),
        }
    }

    /// The part that a node belongs to.
    pub fn part_of(&self, node: usize) -> usize {
        self.part_of_node[node]
    }

    /// The node with the most weight on a vertex.
    pub fn node_of(&self, vertex: u32) -> usize {
        self.node_of_vertex[vertex as usize]
    }

    /// Whether any corner of a triangle belongs to a part.
    pub fn holds(&self, part: usize, triangle: u32) -> bool {
        let corners = self.model.triangles()[triangle as usize];
        (corners.iter()).any(|&vertex| self.part_of(self.node_of(vertex)) == part)
    }

    /// Whether a part has any weight on a corner of a triangle.
    pub fn moves(&self, part: usize, triangle: u32) -> bool {
        let surface = &self.model.data.surface;
        let corners = surface.triangles[triangle as usize].into_iter();
        (corners.flat_map(|vertex| surface.influences_of(vertex as usize)))
            .any(|one| self.part_of(surface.joints[one.joint as usize].node) == part)
    }

    /// A number that the triangles of one connected piece of a mesh share.
    pub fn piece_of(&self, triangle: u32) -> u32 {
        let pieces = (self.piece_of_vertex).get_or_init(|| self.model.data.surface.piece_numbers());
        pieces[self.model.triangles()[triangle as usize][0] as usize]
    }

    pub fn rest_node(&self, node: usize) -> Affine3A {
        self.rest_nodes[node]
    }

    /// At rest, in the model's units.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// A distance in this model's own units, for an actor of that scale.
    pub fn in_model_units(&self, distance: Distance, scale: [f32; 3]) -> f32 {
        match distance {
            Distance::ShareOfHeight(share) => share as f32 * self.height,
            Distance::SceneUnits(length) => length as f32 / mean_scale(scale),
        }
    }

    /// The diagonal of a mesh's box at rest.
    pub fn mesh_size(&self, mesh: &Mesh) -> f32 {
        let bounds = Aabb::around(self.rest[mesh.vertices.clone()].iter().copied());
        (bounds.max - bounds.min).length()
    }

    /// A triangle's corners at rest, in model space.
    pub fn at_rest(&self, triangle: u32) -> [Vec3; 3] {
        self.model.triangles()[triangle as usize].map(|vertex| self.rest[vertex as usize])
    }

    /// Each mesh and material, with each node that has weight on it.
    pub fn skin_bindings(&self) -> &[(MeshMaterial, usize)] {
        self.skin_bindings.get_or_init(|| {
            let surface = &self.model.data.surface;
            let mut skin_bindings = BTreeSet::new();
            for (corners, triangle) in surface.triangles.iter().zip(0..) {
                let own = self.faces.mesh_material_of(triangle);
                let joints = corners
                    .iter()
                    .flat_map(|&one| surface.influences_of(one as usize));
                skin_bindings
                    .extend(joints.map(|one| (own, surface.joints[one.joint as usize].node)));
            }
            skin_bindings.into_iter().collect()
        })
    }

    /// The part that holds what is attached to a node. A model that is all one part has no hand to hold with.
    pub fn holder_of(&self, node: usize) -> Option<usize> {
        let parents = &self.model.data.skeleton.parents;
        let above = std::iter::successors(Some(node), |&node| parents[node]);
        let mut parts = above.map(|node| self.part_of(node));
        let holder = parts.find(|&part| !self.boxes[part].is_empty())?;
        let owners = BTreeSet::from_iter(
            self.skin_bindings()
                .iter()
                .map(|&(_, bone)| self.part_of(bone)),
        );
        let stands_for_holder = |&&part: &&usize| {
            self.stands_for_parent[part]
                && parents[part].is_some_and(|one| self.part_of(one) == holder)
        };
        let holding_part = owners
            .get(&holder)
            .or(owners.iter().find(stands_for_holder));
        holding_part.copied().filter(|_| owners.len() > 1)
    }

    /// Whether two crossing triangles, of these parts in order, are only a fold at a joint. `near`
    /// is in the model's units.
    pub fn is_crease(&self, parts: [usize; 2], triangles: [u32; 2], near: f32) -> bool {
        let corners @ [one, other] = triangles.map(|triangle| self.at_rest(triangle));
        let is_beside =
            |fork: Aabb| (corners.iter()).all(|[a, b, c]| gap(fork, (a + b + c) / 3.0) < near);
        self.are_neighbours(parts)
            && self.fork_between(parts).is_none_or(is_beside)
            && are_within(one, other, near)
    }

    /// Whether two parts, in order, are neighbours that come within `near` of each other at rest.
    pub fn may_crease(&self, parts @ [one, other]: [usize; 2], near: f32) -> bool {
        let is_near = gap_squared(self.boxes[one], self.boxes[other]) <= near * near;
        self.are_joined(parts) || (is_near && self.are_neighbours(parts))
    }

    /// If two neighbours, in order, only hang side by side from a third part: that one's box, which may be empty.
    ///
    /// Steps in the skeleton do not tell them from the two sides of a joint, since a rig may hang
    /// every bone from its hips.
    pub fn fork_between(&self, parts @ [one, other]: [usize; 2]) -> Option<Aabb> {
        if one == other || self.joined_by_skin.contains(&parts) {
            return None;
        }
        let ([up, down], fork) = self.common_ancestor(parts)?;
        let adjoin = || {
            let mut known = self
                .adjoining
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            *known.entry(parts).or_insert_with(|| self.adjoin(parts))
        };
        (up > 0 && down > 0 && !adjoin()).then(|| fork.map_or(Aabb::EMPTY, |part| self.boxes[part]))
    }

    /// Whether two parts overlap at rest, or the pivot of one lies on the other.
    fn adjoin(&self, parts: [usize; 2]) -> bool {
        let [own, others] = parts.map(|part| self.boxes[part]);
        // Boxes alone overlap once the model is turned, so the line through their centres is a fourth axis.
        let axis = (others.centre() - own.centre()).normalize_or_zero();
        let spans = parts.map(|part| self.span_along(axis, part));
        let overlap = own.min.max(others.min).cmplt(own.max.min(others.max)).all()
            && spans[0][1] >= spans[1][0];
        let is_pivot_on_both = |part: usize| {
            let pivot = self.rest_nodes[part].translation;
            let along = axis.dot(pivot);
            let gaps = [gap(own, pivot.into()), gap(others, pivot.into())].into_iter();
            let mut gaps = gaps.chain(spans.map(|[low, high]| (low - along).max(along - high)));
            gaps.all(|gap| gap < HINGE_GAP * self.height)
        };
        overlap || parts.into_iter().any(is_pivot_on_both)
    }

    /// From where to where along an axis the vertices in a part's box reach.
    fn span_along(&self, axis: Vec3A, part: usize) -> [f32; 2] {
        let parents = &self.model.data.skeleton.parents;
        let is_own = |node: usize| {
            let carrier = parents[node].filter(|_| self.stands_for_parent[node]);
            self.part_of(node) == part || carrier.is_some_and(|node| self.part_of(node) == part)
        };
        let vertices =
            (self.rest.iter().zip(&self.node_of_vertex)).filter(|&(_, &node)| is_own(node));
        let places = vertices.map(|(&position, _)| axis.dot(position.into()));
        places.fold([f32::MAX, f32::MIN], |[low, high], place| {
            [low.min(place), high.max(place)]
        })
    }

    /// Whether two parts, in order, are the same or share a triangle.
    pub fn are_joined(&self, parts: [usize; 2]) -> bool {
        parts[0] == parts[1] || self.joined_by_skin.contains(&parts)
    }

    /// `parts` are in order.
    pub fn are_neighbours(&self, parts: [usize; 2]) -> bool {
        self.are_joined(parts) || self.common_ancestor(parts).is_some()
    }

    /// The same part on the other side of the body, if it has one.
    pub fn twin_of(&self, part: usize) -> Option<usize> {
        let twins = self.twins.get_or_init(|| {
            let mut areas = BTreeMap::<_, f32>::new();
            for corners in self.model.triangles() {
                let area = area_of(corners.map(|vertex| self.rest[vertex as usize].into()));
                for &vertex in corners {
                    *areas.entry(self.part_of(self.node_of(vertex))).or_default() += area / 3.0;
                }
            }
            let parents = &self.model.data.skeleton.parents;
            let shapes = areas.into_iter().map(|(part, area)| Shape {
                part,
                bounds: self.boxes[part],
                area,
                depth: std::iter::successors(parents[part], |&node| parents[node]).count(),
            });
            twins(&Vec::from_iter(shapes), self.height)
        });
        twins.get(&part).copied()
    }

    /// Whether two crossing triangles, of these parts in order, are a limb that presses on its own other half.
    pub fn is_fold(&self, parts @ [one, other]: [usize; 2], triangles: [u32; 2]) -> bool {
        let meshes = &self.model.data.surface.meshes;
        let is_skinned = triangles.map(|one| meshes[self.faces.mesh_material_of(one).0].is_skinned);
        let Some(([up, down], fork)) = self.common_ancestor(parts) else {
            return is_skinned == [true; 2] && self.are_joined(parts);
        };
        if is_skinned != [true; 2] {
            // A prop is no part of a limb, but a robot's limb is a chain of rigid meshes.
            return self.stands_for_parent[one] && self.stands_for_parent[other] && up + down == 1;
        }
        // Twist bones put more steps between the halves of a limb. All of them then lie on one side of the body.
        let is_one_limb = fork.is_some_and(|part| self.twin_of(part).is_some())
            && self.piece_of(triangles[0]) == self.piece_of(triangles[1]);
        self.are_joined(parts) || up + down == 1 || is_one_limb
    }

    /// Where the chains of ancestors of two parts meet, and in how many steps from each, if those are few.
    fn common_ancestor(&self, [one, other]: [usize; 2]) -> Option<([usize; 2], Option<usize>)> {
        self.ancestors(one).find_map(|(up, ancestor)| {
            let mut others = self.ancestors(other);
            let (down, _) = others.find(|&(_, other)| other == ancestor)?;
            (up + down <= MOST_CREASE_STEPS).then_some(([up, down], ancestor))
        })
    }

    /// A part and the few above it, each with its number of steps. `None` is above every root.
    fn ancestors(&self, part: usize) -> impl Iterator<Item = (usize, Option<usize>)> {
        let skeleton = &self.model.data.skeleton;
        let above =
            |part: &Option<usize>| Some(skeleton.parents[(*part)?].map(|node| self.part_of(node)));
        let carrier = above(&Some(part)).filter(|_| self.stands_for_parent[part]);
        let ancestors = std::iter::successors(carrier.or(Some(Some(part))), above);
        ancestors.take(MOST_CREASE_STEPS + 1).enumerate()
    }
}

/// The one factor that changes a volume as a scale does.
pub fn mean_scale(scale: [f32; 3]) -> f32 {
    Vec3::from(scale).element_product().abs().cbrt()
}

/// The height of a character with this box at rest. A snake or a fish has next to none, so its length stands in.
pub fn height_of(bounds: Aabb) -> f32 {
    let size = bounds.max - bounds.min;
    size.y.max(size.max_element() / 3.0)
}

/// How far a point lies from a box. It is huge for an empty one.
fn gap(bounds: Aabb, point: Vec3) -> f32 {
    gap_squared(bounds, Aabb::around([point])).sqrt()
}

/// Each node's part. `bounds` holds the box of each node's own vertices at rest.
fn fold_short_chains(
    data: &ModelData,
    rest: &Pose,
    mut bounds: Vec<Aabb>,
    props: &HashSet<usize>,
    short: f32,
) -> Vec<usize> {
    let skeleton = &data.skeleton;
    for &node in skeleton.parents_first.iter().rev() {
        if let Some(parent) = skeleton.parents[node] {
            bounds[parent] = bounds[parent].union(bounds[node]);
        }
    }
    let bones: HashSet<_> = data.surface.joints.iter().map(|joint| joint.node).collect();

    let mut part_of_node: Vec<_> = (0..bounds.len()).collect();
    for &node in skeleton
        .parents_first
        .iter()
        .filter(|node| !props.contains(node))
    {
        if let Some(parent) = skeleton.parents[node].filter(|parent| bones.contains(parent)) {
            // Measured from the parent, a hand is long and a finger is short.
            let chain = bounds[node].including(rest.nodes[parent].translation);
            if (chain.max - chain.min).length() < short {
                part_of_node[node] = part_of_node[parent];
            }
        }
    }
    part_of_node
}

pub fn heaviest_node(surface: &Surface, vertex: usize) -> usize {
    let influences = surface.influences_of(vertex).iter().rev();
    let heaviest = influences.max_by(|one, other| one.weight.total_cmp(&other.weight));
    heaviest.map_or(0, |influence| surface.joints[influence.joint as usize].node)
}
