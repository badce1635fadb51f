//! A primitive's vertex attributes and morph targets.

use glam::{Vec2, Vec3};
use gltf::json;
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;

use super::accessor::Accessor;
use super::draco;
use super::file::File;
use super::material::Mapping;
use crate::error::{Result, require};
use crate::import::message::{Within, invalid};
use crate::model::source::Displacement;

/// Reads the attributes of the vertices that a primitive keeps.
pub(super) struct Vertices<'a, 'b> {
    file: File<'a>,
    json: &'b json::mesh::Primitive,
    decoded: Option<&'b draco::Decoded<'b>>,
    /// How many elements each attribute has.
    count: usize,
    /// The elements that are kept, rising, if not all are.
    kept: Option<Vec<u32>>,
}

impl<'a, 'b> Vertices<'a, 'b> {
    pub fn new(
        file: File<'a>,
        json: &'b json::mesh::Primitive,
        stored_count: usize,
        decoded: Option<&'b draco::Decoded<'b>>,
    ) -> Self {
        Self {
            file,
            json,
            decoded,
            count: decoded.map_or(stored_count, draco::Decoded::vertex_count),
            kept: None,
        }
    }

    /// Drops the vertices that no triangle uses, and renumbers the rest.
    pub fn keep_only_used(&mut self, triangles: &mut [[u32; 3]]) -> Result<()> {
        let mut kept = triangles.as_flattened().to_vec();
        kept.sort_unstable();
        kept.dedup();
        if let Some(&last) = kept.last() {
            let count = self.count;
            require!(
                (last as usize) < count,
                "index {last} is past its {count} vertices"
            );
        }
        for corner in triangles.as_flattened_mut() {
            *corner = kept.partition_point(|element| element < corner) as u32;
        }
        self.kept = Some(kept);
        Ok(())
    }

    fn len(&self) -> usize {
        self.kept.as_ref().map_or(self.count, Vec::len)
    }

    fn element_of(&self, vertex: usize) -> usize {
        (self.kept.as_ref()).map_or(vertex, |kept| kept[vertex] as usize)
    }

    fn vertex_of(&self, element: u32) -> Option<usize> {
        (self.kept.as_ref()).map_or(Some(element as usize), |kept| {
            kept.binary_search(&element).ok()
        })
    }

    /// Reads an attribute for each kept vertex, or gives an empty list if the primitive lacks it.
    fn attribute<T>(
        &self,
        semantic: Semantic,
        widths: &[usize],
        read: impl Fn(&Accessor, usize) -> T,
    ) -> Result<Vec<T>> {
        let semantic = Checked::Valid(semantic);
        let Some(&index) = self.json.attributes.get(&semantic) else {
            return Ok(Vec::new());
        };
        let read_all = || {
            let stored = self.file.accessors.get(index)?;
            let decoded = match self.decoded {
                Some(mesh) => mesh.attribute(self.file, &semantic, stored.format.normalised)?,
                None => None,
            };
            let accessor = decoded.as_ref().unwrap_or(stored);
            if !widths.contains(&accessor.format.width) {
                accessor.check_width(widths[0])?;
            }
            accessor.check_count(self.count, "vertices")?;
            accessor.check_backed()?;
            self.file.quota.spend(self.len(), size_of::<T>())?;
            let elements = (0..self.len()).map(|vertex| self.element_of(vertex));
            Result::<_>::Ok(elements.map(|element| read(accessor, element)).collect())
        };
        read_all().within(semantic.to_string())
    }

    fn vectors(&self, semantic: Semantic) -> Result<Vec<Vec3>> {
        self.attribute(semantic, &[3], |all, n| all.floats(n).into())
    }

    pub fn positions(&self) -> Result<Vec<Vec3>> {
        self.vectors(Semantic::Positions)
    }

    /// Four joints with their weights from each set, vertex by vertex.
    pub fn weights(&self) -> Result<Vec<(u32, f32)>> {
        let mut sets = Vec::new();
        for semantic in self.json.attributes.keys() {
            let (set, partner) = match *semantic {
                Checked::Valid(Semantic::Joints(set)) => (None, Semantic::Weights(set)),
                Checked::Valid(Semantic::Weights(set)) => (Some(set), Semantic::Joints(set)),
                _ => continue,
            };
            let partner = Checked::Valid(partner);
            if !self.json.attributes.contains_key(&partner) {
                let has = semantic.to_string();
                let lacks = partner.to_string();
                return Err(invalid(format_args!("it has {has}, but no {lacks}")));
            }
            sets.extend(set);
        }
        // Each set is paid for as it is read, but the list for them all is made first.
        (self.file.quota).check(self.len(), sets.len() * size_of::<[(u32, f32); 4]>())?;
        let mut all = vec![[(0, 0.0); 4]; self.len() * sets.len()];
        for (place, &set) in sets.iter().enumerate() {
            let joints =
                self.attribute(Semantic::Joints(set), &[4], |all, n| all.indices::<4>(n))?;
            let weights =
                self.attribute(Semantic::Weights(set), &[4], |all, n| all.floats::<4>(n))?;
            for (vertex, (joints, weights)) in joints.into_iter().zip(weights).enumerate() {
                all[vertex * sets.len() + place] = std::array::from_fn(|n| (joints[n], weights[n]));
            }
        }
        Ok(all.into_flattened())
    }

    pub fn normals(&self) -> Vec<Vec3> {
        self.for_looks("normals", self.vectors(Semantic::Normals))
    }

    pub fn uvs(&self, mapping: Mapping) -> Vec<Vec2> {
        let uvs = self.attribute(Semantic::TexCoords(mapping.set), &[2], |all, n| {
            mapping.transform.transform_point2(all.floats(n).into())
        });
        self.for_looks("texture coordinates", uvs)
    }

    pub fn colours(&self) -> Vec<[u8; 4]> {
        let colours = self.attribute(Semantic::Colors(0), &[4, 3], |all, n| {
            let colour = match all.format.width {
                3 => Vec3::from(all.floats(n)).extend(1.0).to_array(),
                _ => all.floats(n),
            };
            colour.map(|channel| (channel * 255.0).round() as u8)
        });
        self.for_looks("vertex colours", colours)
    }

    fn for_looks<T>(&self, what: &str, attribute: Result<Vec<T>>) -> Vec<T> {
        (self.file.warnings.tolerate(what, attribute)).unwrap_or_default()
    }

    /// What each morph target does to the vertices that it moves.
    pub fn displacements(&self) -> Result<Vec<Displacement>> {
        let mut displacements = Vec::new();
        for (target, json) in (0..).zip(self.json.targets.iter().flatten()) {
            self.add_target(target, json, &mut displacements)
                .within(format_args!("morph target {target}"))?;
        }
        displacements.shrink_to_fit();
        Ok(displacements)
    }

    fn add_target(
        &self,
        target: u32,
        json: &json::mesh::MorphTarget,
        displacements: &mut Vec<Displacement>,
    ) -> Result<()> {
        let offsets = |index| {
            let accessor = self.file.accessors.get(index)?;
            accessor.check_width(3)?;
            accessor.check_count(self.count, "vertices")?;
            Ok(accessor)
        };
        let Some(positions) = json.positions.map(offsets).transpose()? else {
            return Ok(());
        };
        let normals = json.normals.map(offsets);
        let normals = normals.and_then(|all| self.file.warnings.tolerate("morph normals", all));
        let mut add = |vertex: usize| {
            let element = self.element_of(vertex);
            let position = Vec3::from(positions.floats(element));
            // A target that only turns a normal would make collision tests pay for shading.
            if position != Vec3::ZERO {
                self.file.quota.spend(1, size_of::<Displacement>())?;
                displacements.push(Displacement {
                    vertex: vertex as u32,
                    target,
                    position,
                    normal: normals.map_or(Vec3::ZERO, |all| all.floats(element).into()),
                });
            }
            Ok(())
        };
        // Looking at an element takes time, even where it is zero and takes no memory.
        match positions.only_sparse() {
            Some(elements) => {
                self.file.quota.spend(elements.len(), size_of::<f32>())?;
                (elements.filter_map(|element| self.vertex_of(element))).try_for_each(add)
            }
            None => {
                self.file.quota.spend(self.len(), size_of::<f32>())?;
                (0..self.len()).try_for_each(&mut add)
            }
        }
    }
}
