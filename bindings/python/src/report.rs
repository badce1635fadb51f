//! `occlide.Report`, which tells its answers in the data classes of `occlide._answers`.

use occlide::{Bone, BuriedSurface, Event, Hit, Overlap, Pair, ProbeResult, Spot, Verdict};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::arrays::to_wide_array;
use crate::errors::{Call, invalid};

type Object<'py> = Bound<'py, PyAny>;

/// What one frame found.
#[pyclass(module = "occlide", frozen)]
pub struct Report(pub occlide::Report);

#[pymethods]
impl Report {
    /// Frames count from 0 as they are submitted.
    #[getter]
    fn frame(&self) -> u64 {
        self.0.frame()
    }

    /// Whether every pair, probe and point has an answer.
    #[getter]
    fn is_complete(&self) -> bool {
        self.0.is_complete()
    }

    /// "colliding", "separate" or "untested", for two actors in either order.
    fn verdict(&self, a: u64, b: u64) -> &'static str {
        name_of(self.0.verdict(a.into(), b.into()))
    }

    /// The test of two actors, if their boxes overlapped.
    fn pair<'py>(&self, py: Python<'py>, a: u64, b: u64) -> PyResult<Option<Object<'py>>> {
        let found = self.0.pair(a.into(), b.into());
        found.map(|one| pair(py, one)).transpose()
    }

    /// Every pair whose boxes overlapped.
    #[getter]
    fn pairs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.0.pairs().iter().map(|one| pair(py, one)).collect()
    }

    /// The pairs that collide.
    #[getter]
    fn collisions<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.0.collisions().map(|one| pair(py, one)).collect()
    }

    /// The test of each pair of an actor's parts, in the order of `set_part_pairs`.
    fn part_pairs<'py>(&self, py: Python<'py>, actor: u64) -> PyResult<Vec<Object<'py>>> {
        let pairs = self.0.part_pairs(actor.into());
        pairs.iter().map(|one| pair(py, one)).collect()
    }

    /// The answers for the points that `ask_signed_distances` gave this index, or None if they got none.
    fn signed_distances<'py>(&self, py: Python<'py>, index: usize) -> Call<Option<Object<'py>>> {
        let Some(found) = self.0.signed_distances(index) else {
            if self.0.is_complete() {
                return Err(invalid(format!(
                    "index is {index}, and the frame had no such points"
                )));
            }
            return Ok(None);
        };
        let distances = Vec::from_iter(found.iter().map(|one| one.distance));
        let faces = Vec::from_iter(found.iter().map(|one| one.triangle));
        let weights = Vec::from_iter(found.iter().map(|one| one.barycentric));
        let fields = (
            to_wide_array::<_, f64>(py, &distances)?,
            to_wide_array::<_, i64>(py, &faces)?,
            vectors(py, &weights)?,
        );
        Ok(Some(make(py, "SignedDistances", fields)?))
    }

    /// What has ended and begun since the last report.
    #[getter]
    fn events<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let known = self.0.events().iter().filter_map(|event| match *event {
            Event::Began { a, b, .. } => Some(("began", u64::from(a), u64::from(b))),
            Event::Ended { a, b, .. } => Some(("ended", a.into(), b.into())),
            _ => None,
        });
        known.map(|fields| make(py, "Event", fields)).collect()
    }

    /// For each probe, its hits, nearest first, or None if it got no answer.
    #[getter]
    fn hits<'py>(&self, py: Python<'py>) -> PyResult<Vec<Option<Vec<Object<'py>>>>> {
        let of_probe = |(index, result): (usize, &ProbeResult)| {
            let hits = match (result, self.0.hits_along(index)) {
                (ProbeResult::Untested, _) => return Ok(None),
                (ProbeResult::Hit(first), []) => std::slice::from_ref(first),
                (_, along) => along,
            };
            hits.iter().map(|one| hit(py, one).map(Some)).collect()
        };
        self.0.probes().iter().enumerate().map(of_probe).collect()
    }

    /// For each probe, the `user_data` that it was cast with.
    #[getter]
    fn probe_user_data(&self) -> Vec<u64> {
        (0..)
            .map_while(|probe| self.0.probe_user_data(probe))
            .collect()
    }

    /// Where an actor stood in world space when it was tested, or None if it was not in this frame.
    fn transform<'py>(&self, py: Python<'py>, actor: u64) -> PyResult<Option<Object<'py>>> {
        let tested = self.0.transform(actor.into());
        tested.map(|one| transform(py, one)).transpose()
    }

    fn __repr__(&self) -> String {
        format!(
            "<occlide.Report of frame {} with {} collisions>",
            self.0.frame(),
            self.0.collisions().count()
        )
    }
}

fn name_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Separate => "separate",
        Verdict::Colliding => "colliding",
        Verdict::Untested => "untested",
    }
}

pub fn make<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("occlide._answers")?.call_method1(class, fields)
}

fn triple<T>(numbers: [T; 3]) -> (T, T, T) {
    numbers.into()
}

pub fn transform(py: Python<'_>, one: occlide::Transform) -> PyResult<Object<'_>> {
    let rotation: (f32, f32, f32, f32) = one.rotation.into();
    make(
        py,
        "Transform",
        (triple(one.position), rotation, triple(one.scale)),
    )
}

fn vectors<'py>(py: Python<'py>, vectors: &[[f32; 3]]) -> PyResult<Object<'py>> {
    to_wide_array::<_, f64>(py, vectors.as_flattened())?.call_method1("reshape", (-1, 3))
}

fn overlap<'py>(py: Python<'py>, overlap: &Overlap) -> PyResult<Object<'py>> {
    let [of_a, of_b] = (overlap.gradients.each_ref())
        .map(|own| (!own.is_empty()).then(|| vectors(py, own)).transpose());
    make(py, "Overlap", (overlap.volume, of_a?, of_b?))
}

fn buried_surface<'py>(py: Python<'py>, buried: &BuriedSurface) -> PyResult<Object<'py>> {
    let [[whole_a, whole_b], [cut_a, cut_b]] = [&buried.whole, &buried.cut]
        .map(|both| both.each_ref().map(|own| to_wide_array::<_, i64>(py, own)));
    make(py, "BuriedSurface", (whole_a?, whole_b?, cut_a?, cut_b?))
}

fn spot<'py>(py: Python<'py>, spot: &Spot) -> PyResult<Object<'py>> {
    make(
        py,
        "Spot",
        (
            spot.mesh,
            spot.triangle,
            triple(spot.barycentric),
            triple(spot.in_bone),
        ),
    )
}

/// The bones of `a` and `b`, and the spots on them.
fn sides<'a, 'py>(
    py: Python<'py>,
    bones: [&'a Bone; 2],
    spots: Option<&[Spot; 2]>,
) -> PyResult<([&'a str; 2], [Option<Object<'py>>; 2])> {
    let side = |index: usize| spots.map(|spots| spot(py, &spots[index])).transpose();
    Ok((bones.map(Bone::name), [side(0)?, side(1)?]))
}

fn pair<'py>(py: Python<'py>, pair: &Pair) -> PyResult<Object<'py>> {
    let contacts = pair.contacts.iter().map(|one| {
        let ([a, b], [on_a, on_b]) = sides(py, [&one.bone_a, &one.bone_b], Some(&one.spots))?;
        make(
            py,
            "Contact",
            (triple(one.point), triple(one.normal), a, b, on_a, on_b),
        )
    });
    let impact = pair.impact.as_deref().map(|one| {
        let ([a, b], [on_a, on_b]) = sides(py, [&one.bone_a, &one.bone_b], one.spots.as_ref())?;
        make(
            py,
            "Impact",
            (
                one.fraction,
                triple(one.point),
                triple(one.normal),
                a,
                b,
                on_a,
                on_b,
            ),
        )
    });
    let near = pair.near.as_deref().map(|one| {
        let ([a, b], [on_a, on_b]) = sides(py, [&one.bone_a, &one.bone_b], Some(&one.spots))?;
        make(
            py,
            "Near",
            (
                one.distance,
                triple(one.point_a),
                triple(one.point_b),
                a,
                b,
                on_a,
                on_b,
            ),
        )
    });
    let penetration = (pair.penetration.as_deref()).map(|one| {
        make(
            py,
            "Penetration",
            (one.depth, triple(one.deepest), triple(one.push)),
        )
    });
    let fields = (
        u64::from(pair.a),
        u64::from(pair.b),
        name_of(pair.verdict),
        pair.contained.map(u64::from),
        contacts.collect::<PyResult<Vec<_>>>()?,
        impact.transpose()?,
        near.transpose()?,
        penetration.transpose()?,
        (pair.overlap.as_deref())
            .map(|one| overlap(py, one))
            .transpose()?,
        (pair.buried_surface.as_deref())
            .map(|one| buried_surface(py, one))
            .transpose()?,
    );
    make(py, "Pair", fields)
}

fn hit<'py>(py: Python<'py>, hit: &Hit) -> PyResult<Object<'py>> {
    let (point, normal) = (triple(hit.point), triple(hit.normal));
    make(
        py,
        "Hit",
        (
            u64::from(hit.actor),
            hit.bone.name(),
            hit.distance,
            point,
            normal,
            spot(py, &hit.spot)?,
        ),
    )
}
