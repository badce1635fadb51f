//! A model from an engine's own arrays.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use occlide::{Interpolation, Keys, MeshInput, ModelBuilder, Strided};

use crate::border::{array, give, growable, invalid, optional_text, read, read_all};
use crate::ids::{OCCLIDE_NONE, OcclideModelId};
use crate::pose::OcclideTransform;
use crate::status::{Call, OcclideStatus, guard};

/// `OcclideKeys.property`: three floats for each value.
pub const OCCLIDE_PROPERTY_TRANSLATION: u32 = 0;
/// `OcclideKeys.property`: a quaternion x, y, z, w for each value.
pub const OCCLIDE_PROPERTY_ROTATION: u32 = 1;
/// `OcclideKeys.property`: three floats for each value.
pub const OCCLIDE_PROPERTY_SCALE: u32 = 2;
/// `OcclideKeys.property`: a float for each morph target of the node's mesh.
pub const OCCLIDE_PROPERTY_MORPH_WEIGHTS: u32 = 3;

/// `OcclideKeys.interpolation`: a straight line or, for rotations, a slerp.
pub const OCCLIDE_INTERPOLATION_LINEAR: u32 = 0;
/// `OcclideKeys.interpolation`: each value holds until the next.
pub const OCCLIDE_INTERPOLATION_STEP: u32 = 1;
/// `OcclideKeys.interpolation`: each key has an in-tangent, a value and an out-tangent.
pub const OCCLIDE_INTERPOLATION_CUBIC: u32 = 2;

/// One item for each vertex. They may lie among other data, and need no alignment.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideAttribute {
    pub first: *const c_void,
    /// Bytes from one item to the next, or 0 if they are packed.
    pub stride: usize,
}

/// Four joints of each vertex: their nodes as `uint16_t[4]`, and their weights as `float[4]`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideWeightSet {
    pub nodes: OcclideAttribute,
    pub weights: OcclideAttribute,
}

/// A joint, or a node for a rigid mesh. It may grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OcclideNodeDef {
    pub size: u32,
    /// The node that its rest pose and keys are relative to. The default is `OCCLIDE_NONE`.
    pub parent: u32,
    pub name: *const c_char,
    /// Column-major, from bind space to the node's space. The default is the identity.
    pub inverse_bind: [f32; 16],
    /// How it stands where no clip moves it. With null it rests in the bind pose.
    pub rest: *const OcclideTransform,
}
growable!(input OcclideNodeDef, rest);

impl Default for OcclideNodeDef {
    fn default() -> Self {
        Self {
            size: 0,
            parent: OCCLIDE_NONE,
            name: null(),
            inverse_bind: std::array::from_fn(|index| f32::from(index % 5 == 0)),
            rest: null(),
        }
    }
}

/// A mesh. Without weights it follows `node`, and with them it only takes its name from that. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideMeshDef {
    pub size: u32,
    pub node: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub weight_set_count: u32,
    pub morph_target_count: u32,
    /// Three for each triangle, counter-clockwise from outside.
    pub indices: *const u32,
    /// `float[3]`, in bind space.
    pub positions: OcclideAttribute,
    /// `float[3]`, or null. Only a host that draws from the skinned vertices needs them.
    pub normals: OcclideAttribute,
    pub weight_sets: *const OcclideWeightSet,
    /// `float[3]`: what each target adds to the positions at weight 1.
    pub morph_targets: *const OcclideAttribute,
}
growable!(input OcclideMeshDef, morph_targets);

/// The keys of one property of one node. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideKeys {
    pub size: u32,
    pub node: u32,
    pub property: u32,
    pub interpolation: u32,
    pub time_count: u32,
    /// How many floats `values` has.
    pub float_count: u32,
    /// In seconds. They do not go back.
    pub times: *const f32,
    pub values: *const f32,
}
growable!(input OcclideKeys, values);

/// An animation. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideClipDef {
    pub size: u32,
    pub keys_count: u32,
    pub name: *const c_char,
    pub keys: *const OcclideKeys,
}
growable!(input OcclideClipDef, keys);

/// A model. With no nodes it gets one, for its rigid meshes. Any name may be null. It may grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct OcclideModelDef {
    pub size: u32,
    pub node_count: u32,
    pub mesh_count: u32,
    pub clip_count: u32,
    pub name: *const c_char,
    pub nodes: *const OcclideNodeDef,
    pub meshes: *const OcclideMeshDef,
    pub clips: *const OcclideClipDef,
}
growable!(input OcclideModelDef, clips);

/// Builds a model. It copies all that it needs, and checks every index and number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn occlide_create_model(
    def: *const OcclideModelDef,
    model: Option<&mut MaybeUninit<OcclideModelId>>,
) -> OcclideStatus {
    // SAFETY: the header's contract covers the pointers within the structs too.
    guard(|| give(model, "model", || unsafe { build(read(def, "def")?) }))
}

// The functions below are unsafe because they follow the pointers of a struct that C has filled in.

unsafe fn build(def: OcclideModelDef) -> Call<OcclideModelId> {
    // SAFETY: the header's contract.
    unsafe {
        let name = optional_text(def.name, "name")?.unwrap_or("model");
        let mut builder = ModelBuilder::new(name);
        add_nodes(&mut builder, &read_all(def.nodes, def.node_count, "nodes")?)?;
        if def.node_count == 0 {
            builder.add_node(name, OcclideNodeDef::default().inverse_bind);
        }
        for mesh in read_all(def.meshes, def.mesh_count, "meshes")? {
            builder.add_mesh(mesh.node as usize, &mesh.input()?)?;
        }
        for (index, clip) in read_all(def.clips, def.clip_count, "clips")?
            .iter()
            .enumerate()
        {
            let keys = read_all(clip.keys, clip.keys_count, "keys")?;
            let keys: Vec<_> = keys.iter().map(|keys| keys.input()).collect::<Call<_>>()?;
            builder.add_clip(&name_or(clip.name, "clip", index)?, &keys)?;
        }
        Ok(OcclideModelId::of(builder.build()?))
    }
}

unsafe fn name_or(name: *const c_char, kind: &str, index: usize) -> Call<String> {
    // SAFETY: the header's contract.
    let name = unsafe { optional_text(name, "name") }?;
    Ok(name.map_or_else(|| format!("{kind} {index}"), String::from))
}

unsafe fn add_nodes(builder: &mut ModelBuilder, nodes: &[OcclideNodeDef]) -> Call {
    for (index, node) in nodes.iter().enumerate() {
        // SAFETY: the header's contract.
        let (name, rest) = unsafe { (name_or(node.name, "node", index)?, node.rest.as_ref()) };
        builder.add_node(&name, node.inverse_bind);
        if let Some(rest) = rest {
            let position = rest.position.map(|number| number as f32);
            builder.set_rest(index, position, rest.rotation, rest.scale)?;
        }
    }
    // A parent may come after its child.
    for (index, node) in nodes.iter().enumerate() {
        builder.set_parent(
            index,
            (node.parent != OCCLIDE_NONE).then_some(node.parent as usize),
        )?;
    }
    Ok(())
}

impl OcclideAttribute {
    unsafe fn items<'a, T>(self, count: u32, name: &str) -> Call<Strided<'a, T>> {
        let stride = if self.stride == 0 {
            size_of::<T>()
        } else {
            self.stride
        };
        let length = (count as usize).checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride).saturating_add(size_of::<T>())
        });
        // SAFETY: the header's contract. The last item ends at `length`.
        let bytes = unsafe { array(self.first.cast(), length, name) }?;
        Ok(Strided::new(bytes, stride))
    }
}

impl OcclideMeshDef {
    unsafe fn input(&self) -> Call<MeshInput<'_>> {
        let count = self.vertex_count;
        // SAFETY: the header's contract.
        unsafe {
            let triangles: &[[u32; 3]] =
                array(self.indices.cast(), self.triangle_count as usize, "indices")?;
            let mut mesh = MeshInput::new(
                self.positions.items(count, "positions")?,
                triangles.as_flattened(),
            );
            if !self.normals.first.is_null() {
                mesh = mesh.normals(self.normals.items(count, "normals")?);
            }
            for set in array(
                self.weight_sets,
                self.weight_set_count as usize,
                "weight_sets",
            )? {
                mesh = mesh.weights(
                    set.nodes.items(count, "nodes")?,
                    set.weights.items(count, "weights")?,
                );
            }
            for target in array(
                self.morph_targets,
                self.morph_target_count as usize,
                "morph_targets",
            )? {
                mesh = mesh.morph_target(target.items(count, "a morph target")?);
            }
            Ok(mesh)
        }
    }
}

impl OcclideKeys {
    unsafe fn input(&self) -> Call<Keys<'_>> {
        // SAFETY: the header's contract.
        let (times, values) = unsafe {
            (
                array(self.times, self.time_count as usize, "times")?,
                array(self.values, self.float_count as usize, "values")?,
            )
        };
        let node = self.node as usize;
        let keys = match self.property {
            OCCLIDE_PROPERTY_TRANSLATION => Keys::translation(node, times, groups(values)?),
            OCCLIDE_PROPERTY_ROTATION => Keys::rotation(node, times, groups(values)?),
            OCCLIDE_PROPERTY_SCALE => Keys::scale(node, times, groups(values)?),
            OCCLIDE_PROPERTY_MORPH_WEIGHTS => Keys::morph_weights(node, times, values),
            other => return Err(invalid(format!("there is no property {other}"))),
        };
        Ok(keys.with_interpolation(match self.interpolation {
            OCCLIDE_INTERPOLATION_LINEAR => Interpolation::Linear,
            OCCLIDE_INTERPOLATION_STEP => Interpolation::Step,
            OCCLIDE_INTERPOLATION_CUBIC => Interpolation::Cubic,
            other => return Err(invalid(format!("there is no interpolation {other}"))),
        }))
    }
}

fn groups<const N: usize>(floats: &[f32]) -> Call<&[[f32; N]]> {
    match floats.as_chunks() {
        (groups, []) => Ok(groups),
        _ => Err(invalid(format!(
            "{} floats do not make whole values of {N}",
            floats.len()
        ))),
    }
}
