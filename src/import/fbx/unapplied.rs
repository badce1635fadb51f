//! Warns about whatever would move vertices in the program that wrote a file, and does not here.

use ufbx::{SkinningMethod, SubdivisionDisplayMode, WarningType};

use crate::import::message::quoted;
use crate::import::warnings::Warnings;

pub(super) fn warn_about_motion(scene: &ufbx::Scene, warnings: &Warnings) {
    for constraint in scene.constraints.iter().filter(|one| one.active) {
        let fault = "this constraint is not applied; bake the animation on export";
        warnings.add_about(quoted(&constraint.element.name), fault);
    }
}

pub(super) fn warn_about_surfaces(scene: &ufbx::Scene, warnings: &Warnings) {
    for node in &scene.nodes {
        for fault in node.mesh.iter().flat_map(|mesh| faults_of(mesh)) {
            warnings.add_about(
                format_args!("the mesh of {}", quoted(&node.element.name)),
                fault,
            );
        }
    }
    for deformer in scene
        .unknowns
        .iter()
        .filter(|one| one.super_type == "Deformer")
    {
        warnings.add_about(
            quoted(&deformer.element.name),
            "this kind of deformer is not applied",
        );
    }
    if !scene.nurbs_surfaces.is_empty() {
        warnings.add("left out its NURBS surfaces; convert them to polygons");
    }
    for warning in &scene.metadata.warnings {
        if matches!(
            warning.type_,
            WarningType::TruncatedArray
                | WarningType::MissingGeometryData
                | WarningType::DuplicateObjectId
        ) {
            warnings.add(format_args!(
                "the file may be damaged: {}",
                quoted(&warning.description)
            ));
        }
    }
}

fn faults_of(mesh: &ufbx::Mesh) -> impl Iterator<Item = &'static str> {
    let is_dual = |skin: &ufbx::Ref<ufbx::SkinDeformer>| match skin.skinning_method {
        SkinningMethod::DualQuaternion => true,
        SkinningMethod::BlendedDqLinear => skin.dq_weights.iter().any(|&share| share > 0.0),
        _ => false,
    };
    let is_smoothed = matches!(
        mesh.subdivision_display_mode,
        SubdivisionDisplayMode::Smooth | SubdivisionDisplayMode::HullAndSmooth
    );
    let faults = [
        (
            mesh.skin_deformers.iter().any(is_dual),
            "its dual-quaternion skin is blended linearly, so bent joints are thinner",
        ),
        (
            mesh.skin_deformers.len() > 1,
            "only the first of its skins is applied",
        ),
        (
            !mesh.cache_deformers.is_empty(),
            "its geometry cache is not applied",
        ),
        (
            is_smoothed && mesh.subdivision_preview_levels > 0,
            "its subdivision is not applied",
        ),
    ];
    faults
        .into_iter()
        .filter_map(|(is_found, fault)| is_found.then_some(fault))
}
