//! Contacts: one for each pair of bones that cross, on both surfaces, with `b`'s normal.

use glam::{DVec3, Mat4, Vec3};
use occlide::{
    ActorId, Contact, Event, MeshInput, Method, ModelBuilder, Report, Transform, Verdict,
};

use crate::support::answers::nodes_of;
use crate::support::encounters::{ENCOUNTERS, Encounter, place_of, stage_all};
use crate::support::figure::{Body, Figure, Part};
use crate::support::geometry;
use crate::support::posed::{Posed, TOLERANCE};
use crate::support::shape::Shape;
use crate::support::stage::Stage;

/// `place` is where the origin of the posed bodies was put.
fn check_contact(contact: &Contact, [a, b]: &[Posed; 2], place: DVec3) {
    let point = DVec3::from(contact.point) - place;
    let normal = Vec3::from(contact.normal).as_dvec3();
    let (node_a, node_b) = nodes_of(contact);
    let fits_a = |triangle| a.heaviest_nodes(triangle, point).contains(&node_a);
    let fits_b = |triangle| {
        b.heaviest_nodes(triangle, point).contains(&node_b)
            && b.normal(triangle).distance(normal) < 2e-3
    };
    assert!(a.triangles_at(point, TOLERANCE).any(fits_a), "{contact:?}");
    assert!(b.triangles_at(point, TOLERANCE).any(fits_b), "{contact:?}");
    assert_eq!(contact.bone_a.name(), format!("bone {node_a}"));
    assert_eq!(contact.bone_b.name(), format!("bone {node_b}"));
}

/// The bones at the middle of each crossing, where rounding cannot change them.
fn clear_bone_pairs(encounter: &Encounter) -> impl Iterator<Item = (usize, usize)> {
    let [a, b] = &encounter.posed;
    encounter.clear_crossings().filter_map(|pair| {
        let [from, to] = geometry::shared_segment(a.triangles[pair.a], b.triangles[pair.b])?;
        let of_a = a.heaviest_nodes(pair.a, from.midpoint(to));
        let of_b = b.heaviest_nodes(pair.b, from.midpoint(to));
        (of_a.len() == 1 && of_b.len() == 1).then(|| (of_a[0], of_b[0]))
    })
}

#[test]
fn each_pair_of_bones_that_cross_has_one_contact_on_both_surfaces() {
    let mut stage = Stage::new(Method::Exact);
    let actors = stage_all(&mut stage);
    let report = stage.answer();
    check_contacts(&report, &actors);
    assert_eq!(report.events().len(), report.collisions().count());
    for (event, pair) in report.events().iter().zip(report.collisions()) {
        assert!(matches!(event, Event::Began { contacts, .. } if *contacts == pair.contacts));
    }
}

/// The actors are those of `ENCOUNTERS`, each pair at its place.
pub fn check_contacts(report: &Report, actors: &[[ActorId; 2]]) {
    for (index, (encounter, &[a, b])) in ENCOUNTERS.iter().zip(actors).enumerate() {
        let contacts = report.pair(a, b).map_or(&[][..], |pair| &pair.contacts);
        assert_eq!(
            !contacts.is_empty(),
            encounter.surfaces_cross(),
            "pair {index}"
        );
        let bones: Vec<_> = contacts.iter().map(nodes_of).collect();
        assert!(bones.is_sorted_by(|one, next| one < next), "{bones:?}");
        for expected in clear_bone_pairs(encounter) {
            assert!(bones.contains(&expected), "pair {index} lacks {expected:?}");
        }
        for contact in contacts {
            check_contact(contact, &encounter.posed, place_of(index));
        }
    }
}

#[test]
fn the_same_frames_give_the_same_contacts_in_the_same_order() {
    let [first, second] = [(); 2].map(|()| {
        let mut stage = Stage::new(Method::Exact);
        stage_all(&mut stage);
        [(); 2].map(|()| {
            Vec::from_iter(
                stage
                    .answer()
                    .collisions()
                    .map(|pair| pair.contacts.clone()),
            )
        })
    });
    assert!(first[0].iter().flatten().count() > 200);
    assert!(first == second);
}

#[test]
fn faces_that_only_touch_have_a_contact_unless_contacts_are_off() {
    let mut stage = Stage::new(Method::Exact);
    let cube = Body::of(Shape::cube(0.5));
    // Face on face, edge on edge, and corner on corner.
    for position in [[0.25, 1.0, 0.125], [1.0, 1.0, 0.25], [1.0, 1.0, 1.0]] {
        let other = cube.at(position);
        stage.settings_mut().contacts = true;
        let pair = stage.test_pair(&cube, &other);
        assert_eq!(pair.contacts.len(), 1);
        let posed = [Posed::new(&cube), Posed::new(&other)];
        check_contact(&pair.contacts[0], &posed, DVec3::ZERO);

        stage.settings_mut().contacts = false;
        let pair = stage.test_pair(&cube, &other);
        assert_eq!(pair.verdict, Verdict::Colliding);
        assert_eq!(pair.contacts, []);
    }
}

#[test]
fn of_bones_with_equal_weight_the_first_is_named() {
    let shape = Shape::sheet(1.0, 1);
    let part = Part {
        weights: vec![vec![(3, 0.4), (0, 0.2), (1, 0.4)]; shape.positions.len()],
        ..Part::rigid(shape, 2)
    };
    let sheet = Body::at_rest(&Figure::new(vec![Mat4::IDENTITY; 4], vec![part]));
    let pair = Stage::new(Method::Exact).test_pair(&sheet, &Body::of(Shape::sphere(0.3, 5)));
    assert_eq!(Vec::from_iter(pair.contacts.iter().map(nodes_of)), [(1, 0)]);
}

/// Enough pairs and contacts for several threads to share them out.
#[test]
fn thousands_of_contacts_each_reach_their_pair_in_the_order_of_their_bones() {
    const COMBS: usize = 9;
    const TEETH: usize = 6;
    // Short names and long ones are stored differently.
    let name = |tooth: usize| "tooth ".repeat(1 + tooth);
    let mut stage = Stage::new(Method::Exact);
    // Upright triangles, one to a bone, side by side along X or Z. Each crosses all of the other kind.
    let [along_x, along_z] = [0, 2].map(|axis| {
        let mut builder = ModelBuilder::new("comb");
        for tooth in 0..TEETH {
            builder.add_node(&name(tooth), Mat4::IDENTITY.to_cols_array());
        }
        for tooth in (0..TEETH).rev() {
            let corners = [(-20.0, 0.0), (80.0, 0.0), (30.0, 9.0)].map(|(across, height)| {
                let mut corner = [across, height, across];
                corner[axis] = tooth as f32;
                corner
            });
            builder
                .add_mesh(tooth, &MeshInput::new(&corners, &[0, 1, 2]))
                .unwrap();
        }
        let model = stage.add_model(&builder.build().unwrap());
        Vec::from_iter((0..COMBS).map(|comb| {
            let (actor, mut transform) = (stage.spawn(model).unwrap(), Transform::default());
            transform.position[axis] = (comb * TEETH) as f64;
            stage.set_transform(actor, transform).unwrap();
            (actor, transform.position[axis])
        }))
    });
    let report = stage.answer();
    assert_eq!(report.collisions().count(), COMBS * COMBS);
    for &(a, x) in &along_x {
        for &(b, z) in &along_z {
            let contacts = &report.pair(a, b).unwrap().contacts;
            assert_eq!(contacts.len(), TEETH * TEETH);
            for (index, contact) in contacts.iter().enumerate() {
                let teeth = [index / TEETH, index % TEETH];
                assert_eq!(nodes_of(contact), teeth.into());
                assert_eq!(
                    [contact.bone_a.name(), contact.bone_b.name()],
                    teeth.map(name)
                );
                let triangles = contact.spots.map(|spot| spot.triangle as usize);
                assert_eq!(triangles, teeth.map(|tooth| TEETH - 1 - tooth));
                let place = DVec3::new(x + teeth[0] as f64, contact.point[1], z + teeth[1] as f64);
                assert!(place.distance(contact.point.into()) < 1e-3, "{contact:?}");
            }
        }
    }
}
