//! `occlide.World`. An actor is the integer that its id converts to.

use occlide::{ActorId, Config, Layers, Measures, PartPair, Track};
use pyo3::prelude::*;

use crate::arrays::{Argument, points, to_array, to_matrices, transposed, vector};
use crate::errors::{Call, naming};
use crate::key::Key;
use crate::model::Model;
use crate::part::Part;
use crate::probes::{Cast, Each};
use crate::report::{Report, transform};
use crate::settings::{Choices, axes_of};
use crate::shared::SharedWorld;

/// Actors, tested on a Vulkan device of its own. Threads may share it, and take turns.
#[pyclass(module = "occlide", frozen)]
pub struct World(pub SharedWorld);

pub fn ids(actors: Vec<u64>) -> Vec<ActorId> {
    actors.into_iter().map(ActorId::from).collect()
}

#[pymethods]
#[allow(clippy::too_many_arguments, reason = "they are keywords in Python")]
impl World {
    #[new]
    #[pyo3(signature = (*, device = None, frames_in_flight = 3, validation = false))]
    fn new(
        py: Python,
        device: Option<String>,
        frames_in_flight: usize,
        validation: bool,
    ) -> Call<Self> {
        let mut config = Config::default();
        (config.device, config.frames_in_flight, config.validation) =
            (device, frames_in_flight, validation);
        SharedWorld::open(py, config).map(Self)
    }

    /// Waits for the device, and frees it. Leaving a `with` block does the same.
    fn close(&self, py: Python) -> Call {
        self.0.close(py)
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, py: Python, _exception: &Bound<pyo3::types::PyTuple>) -> Call {
        self.close(py)
    }

    #[getter]
    fn device_name(&self, py: Python) -> Call<String> {
        self.0.with(py, |world| Ok(world.device_name().into()))
    }

    /// Changes how the next frames are tested. What is not given stays as it is.
    #[pyo3(signature = (*, method = None, views = None, resolution = None, contacts = None, containment = None, precision = None, tolerance = None, self_collision = None))]
    fn configure(
        &self,
        py: Python,
        method: Option<String>,
        views: Option<String>,
        resolution: Option<u32>,
        contacts: Option<bool>,
        containment: Option<bool>,
        precision: Option<f32>,
        tolerance: Option<f32>,
        self_collision: Option<bool>,
    ) -> Call {
        let choices = Choices {
            method,
            views,
            resolution,
            contacts,
            containment,
            precision,
        };
        self.0.with(py, |world| {
            let settings = world.settings_mut();
            choices.apply(settings)?;
            settings.tolerance = tolerance.unwrap_or(settings.tolerance);
            settings.self_collision = self_collision.unwrap_or(settings.self_collision);
            Ok(())
        })
    }

    /// Makes every pipeline and packs every model now, so that no frame has to.
    fn prepare(&self, py: Python) -> Call {
        self.0.with(py, occlide::World::prepare)
    }

    /// Keeps room for a sudden pile-up of this many pairs.
    fn reserve(&self, py: Python, pairs: usize) -> Call {
        self.0.with(py, |world| {
            world.reserve(pairs);
            Ok(())
        })
    }

    /// Adds an actor at the origin, in its model's rest pose.
    fn spawn(&self, py: Python, model: Py<Model>) -> Call<u64> {
        self.0.spawn(py, model).map(u64::from)
    }

    /// Removes an actor. The next report ends its collisions.
    fn despawn(&self, py: Python, actor: u64) -> Call {
        self.0.with_actor(py, actor, |world, id| world.despawn(id))
    }

    /// Frees the world's copy of a model that has no actors.
    fn remove_model(&self, py: Python, model: Py<Model>) -> Call {
        self.0.remove_model(py, model)
    }

    /// Moves an actor, and keeps its rotation and scale.
    fn set_position(&self, py: Python, actor: u64, position: &Bound<PyAny>) -> Call {
        self.set_transform(py, actor, Some(position), None, None)
    }

    /// Places an actor as a glTF node is placed. The rotation is (x, y, z, w). What is not given stays.
    #[pyo3(signature = (actor, position = None, rotation = None, scale = None))]
    fn set_transform(
        &self,
        py: Python,
        actor: u64,
        position: Option<&Bound<PyAny>>,
        rotation: Option<&Bound<PyAny>>,
        scale: Option<&Bound<PyAny>>,
    ) -> Call {
        let position = position
            .map(|value| vector("position", value))
            .transpose()?;
        let rotation = rotation
            .map(|value| vector("rotation", value))
            .transpose()?;
        let scale = scale
            .map(|value| {
                value
                    .extract()
                    .map_or_else(|_| vector("scale", value), |all| Ok([all; 3]))
            })
            .transpose()?;
        self.0.with_actor(py, actor, |world, id| {
            let mut transform = world.transform(id)?;
            transform.position = position.unwrap_or(transform.position);
            transform.rotation = rotation.unwrap_or(transform.rotation);
            transform.scale = scale.unwrap_or(transform.scale);
            world.set_transform(id, transform)
        })
    }

    /// An actor's position, rotation and scale, as they were given.
    fn transform<'py>(&self, py: Python<'py>, actor: u64) -> Call<Bound<'py, PyAny>> {
        let given = self
            .0
            .with_actor(py, actor, |world, id| world.transform(id))?;
        Ok(transform(py, given)?)
    }

    /// Poses an actor at a time of a clip, which is held at its ends unless it loops.
    #[pyo3(signature = (actor, clip, seconds, *, r#loop = false))]
    fn play(&self, py: Python, actor: u64, clip: Key, seconds: f64, r#loop: bool) -> Call {
        self.blend(py, actor, vec![(clip, seconds, 1.0)], r#loop)
    }

    /// Poses an actor by several clips at once, each given as (clip, seconds, weight).
    #[pyo3(signature = (actor, tracks, *, r#loop = false))]
    fn blend(&self, py: Python, actor: u64, tracks: Vec<(Key, f64, f32)>, r#loop: bool) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            let track = |(clip, seconds, weight): (Key, _, _)| {
                let mut track = Track::new(clip.clip(world.model(id)?)?, seconds, weight);
                track.is_looped = r#loop;
                Ok(track)
            };
            let tracks: Vec<_> = tracks
                .into_iter()
                .map(track)
                .collect::<occlide::Result<_>>()?;
            world.blend(id, &tracks)
        })
    }

    /// Puts an actor back in its model's rest pose.
    fn rest(&self, py: Python, actor: u64) -> Call {
        self.0.with_actor(py, actor, |world, id| world.rest(id))
    }

    /// Poses an actor by a matrix in model space for each of its model's `node_names`, be that a joint or not, in an
    /// array of shape (nodes, 4, 4).
    fn set_joints(&self, py: Python, actor: u64, matrices: &Bound<PyAny>) -> Call {
        let matrices = Argument::new("matrices", matrices)?
            .require_shape("(nodes, 4, 4)", |shape| matches!(shape, [_, 4, 4]))?;
        let columns = Vec::from_iter(
            matrices
                .finite::<f32>()?
                .as_chunks()
                .0
                .iter()
                .map(transposed),
        );
        self.0.with_actor(py, actor, |world, id| {
            world.set_joints(id, &columns).map_err(naming("matrices"))
        })
    }

    /// An actor's pose, in the form that `set_joints` takes.
    fn joints<'py>(&self, py: Python<'py>, actor: u64) -> Call<Bound<'py, PyAny>> {
        Ok(to_matrices(
            py,
            &self.0.with_actor(py, actor, |world, id| world.joints(id))?,
        )?)
    }

    /// The same in world space.
    fn node_transforms<'py>(&self, py: Python<'py>, actor: u64) -> Call<Bound<'py, PyAny>> {
        Ok(to_matrices(
            py,
            &self
                .0
                .with_actor(py, actor, |world, id| world.node_transforms(id))?,
        )?)
    }

    /// Poses an actor by its vertices in model space, of shape (n, 3). None gives the skinning back.
    fn set_vertices(&self, py: Python, actor: u64, vertices: Option<&Bound<PyAny>>) -> Call {
        let vertices = vertices
            .map(|value| points::<f32>("vertices", value))
            .transpose()?;
        self.0.with_actor(py, actor, |world, id| match vertices {
            Some(all) => world
                .set_vertices(id, all.as_chunks().0)
                .map_err(naming("vertices")),
            None => world.set_host_skinned(id, None),
        })
    }

    /// Skins an actor on the GPU, and gives its vertices in world space. No frame may be in flight.
    fn read_vertices<'py>(&self, py: Python<'py>, actor: u64) -> Call<Bound<'py, PyAny>> {
        let vertices = self
            .0
            .with_actor(py, actor, occlide::World::read_vertices)?;
        Ok(to_array(py, vertices.as_flattened(), &[-1, 3])?)
    }

    /// Sets the weight of each morph target of one mesh, and keeps the rest of the pose.
    fn set_morph_weights(&self, py: Python, actor: u64, mesh: Key, weights: &Bound<PyAny>) -> Call {
        let weights = Argument::new("weights", weights)?
            .require_shape("(targets,)", |shape| shape.len() == 1)?
            .finite()?;
        self.0.with_actor(py, actor, |world, id| {
            let mesh = mesh.among(world.model(id)?.mesh_names(), "mesh")?;
            world.set_morph_weights(id, mesh, &weights)
        })
    }

    /// The lowest and highest corners of a box around an actor, or None if nothing of it is there.
    fn bounds<'py>(&self, py: Python<'py>, actor: u64) -> Call<Option<Bound<'py, PyAny>>> {
        let corners = self.0.with_actor(py, actor, |world, id| world.bounds(id))?;
        Ok(corners
            .map(|both| to_array(py, both.as_flattened(), &[2, 3]))
            .transpose()?)
    }

    /// Leaves one mesh of an actor out of every test, or brings it back.
    #[pyo3(signature = (actor, mesh, hidden = true))]
    fn set_hidden(&self, py: Python, actor: u64, mesh: Key, hidden: bool) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            let mesh = mesh.among(world.model(id)?.mesh_names(), "mesh")?;
            world.set_hidden(id, mesh, hidden)
        })
    }

    /// Two actors are tested if each one's mask has a bit of the other's layers. No mask is all bits.
    #[pyo3(signature = (actor, layers, mask = None))]
    fn set_layers(&self, py: Python, actor: u64, layers: u64, mask: Option<u64>) -> Call {
        let mask = mask.unwrap_or(u64::MAX);
        self.0.with_actor(py, actor, |world, id| {
            world.set_layers(id, Layers { layers, mask })
        })
    }

    /// Asks for the distance of an actor's pairs that come within a margin, and for the depth, the volume,
    /// the volume's gradients and the buried faces of those that overlap.
    #[pyo3(signature = (actor, *, within = 0.0, depth = false, volume = false, gradients = false, buried_surface = false, mask = None))]
    fn set_measures(
        &self,
        py: Python,
        actor: u64,
        within: f32,
        depth: bool,
        volume: bool,
        gradients: bool,
        buried_surface: bool,
        mask: Option<u64>,
    ) -> Call {
        let asked = Measures::default()
            .with_margin(within)
            .with_depth(depth)
            .with_volume(volume)
            .with_gradients(gradients)
            .with_buried_surface(buried_surface)
            .with_mask(mask.unwrap_or(u64::MAX));
        self.0.with_actor(py, actor, |world, id| {
            world.set_measures(id, asked).map_err(naming("within"))
        })
    }

    /// Has these pairs of an actor's parts tested in each frame, in place of any earlier ones.
    fn set_part_pairs(&self, py: Python, actor: u64, pairs: Vec<(Py<Part>, Py<Part>)>) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            let pairs = (pairs.iter()).map(|(a, b)| PartPair::new(&a.get().0, &b.get().0));
            let pairs: occlide::Result<Vec<_>> = pairs.collect();
            pairs
                .and_then(|pairs| world.set_part_pairs(id, &pairs))
                .map_err(naming("pairs"))
        })
    }

    /// Says that nothing counts as inside an actor, as for a room or terrain.
    #[pyo3(signature = (actor, surface_only = true))]
    fn set_surface_only(&self, py: Python, actor: u64, surface_only: bool) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            world.set_surface_only(id, surface_only)
        })
    }

    /// Keeps two actors from being tested against each other, or lets them again.
    #[pyo3(signature = (actor, other, ignored = true))]
    fn set_ignored(&self, py: Python, actor: u64, other: u64, ignored: bool) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            world.set_ignored(id, other.into(), ignored)
        })
    }

    /// Has an actor follow a node of another. Its transform is relative to that node from now on.
    fn attach(&self, py: Python, actor: u64, carrier: u64, node: Key) -> Call {
        self.0.with_actor(py, actor, |world, id| {
            let node = node.among(world.model(carrier.into())?.node_names(), "node")?;
            world.attach(id, carrier.into(), node)
        })
    }

    /// Lets an attached actor go where it is.
    fn detach(&self, py: Python, actor: u64) -> Call {
        self.0.with_actor(py, actor, |world, id| world.detach(id))
    }

    /// Starts a motion from the actor's present place and pose. The next frame finds the first touch on the way.
    fn start_motion(&self, py: Python, actor: u64) -> Call {
        self.0
            .with_actor(py, actor, |world, id| world.start_motion(id))
    }

    /// Takes an actor's motion away.
    fn stop_motion(&self, py: Python, actor: u64) -> Call {
        self.0
            .with_actor(py, actor, |world, id| world.stop_motion(id))
    }

    /// Adds rays, spheres or capsules to the next frame, and gives the index of the first in its `hits`.
    /// `start` and `end` have the shape (3,) or (n, 3). They pass through the actors in `sparing`. `at` is a moment
    /// in the actors' histories. It and `user_data` are one number for all, or one for each.
    #[pyo3(signature = (start, end, *, radius = 0.0, half_axis = None, mask = None, through = false, sparing = None, at = None, user_data = None))]
    fn cast<'py>(
        &self,
        py: Python<'py>,
        start: &Bound<'py, PyAny>,
        end: &Bound<'py, PyAny>,
        radius: f32,
        half_axis: Option<&Bound<'py, PyAny>>,
        mask: Option<u64>,
        through: bool,
        sparing: Option<Vec<u64>>,
        at: Option<Each<f64>>,
        user_data: Option<Each<u64>>,
    ) -> Call<usize> {
        let cast = Cast {
            start,
            end,
            radius,
            half_axis,
            mask,
            through,
            at,
            user_data,
        };
        let (probes, spared) = (cast.probes()?, ids(sparing.unwrap_or_default()));
        self.0
            .with(py, |world| world.cast_sparing(&probes, &spared))
    }

    /// Casts the same, and waits for a report of them alone. Frames may be in flight.
    #[pyo3(signature = (start, end, *, radius = 0.0, half_axis = None, mask = None, through = false, sparing = None, at = None, user_data = None))]
    fn cast_now<'py>(
        &self,
        py: Python<'py>,
        start: &Bound<'py, PyAny>,
        end: &Bound<'py, PyAny>,
        radius: f32,
        half_axis: Option<&Bound<'py, PyAny>>,
        mask: Option<u64>,
        through: bool,
        sparing: Option<Vec<u64>>,
        at: Option<Each<f64>>,
        user_data: Option<Each<u64>>,
    ) -> Call<Report> {
        let cast = Cast {
            start,
            end,
            radius,
            half_axis,
            mask,
            through,
            at,
            user_data,
        };
        let (probes, spared) = (cast.probes()?, ids(sparing.unwrap_or_default()));
        (self.0.with(py, |world| world.cast_now(&probes, &spared))).map(Report)
    }

    /// Has an actor, and what it carries, keep the last seconds of its past, for probes that are cast `at` a moment.
    fn set_history(&self, py: Python, actor: u64, seconds: f64) -> Call {
        self.0
            .with_actor(py, actor, |world, id| world.set_history(id, seconds))
    }

    /// Notes how each actor with a history stands, as of a time on your own clock. Call it once a tick.
    fn remember(&self, py: Python, now: f64) -> Call {
        self.0.with(py, |world| world.remember(now))
    }

    /// Says that an actor has jumped since the last `remember`, so that no probe finds it on the way.
    fn break_history(&self, py: Python, actor: u64) -> Call {
        self.0
            .with_actor(py, actor, |world, id| world.break_history(id))
    }

    /// Asks the next frame how far points of shape (n, 3) lie from an actor, and gives the index for its `signed_distances`.
    fn ask_signed_distances(&self, py: Python, actor: u64, points: &Bound<PyAny>) -> Call<usize> {
        let points = self::points::<f64>("points", points)?;
        self.0.with_actor(py, actor, |world, id| {
            world
                .ask_signed_distances(id, points.as_chunks().0)
                .map_err(naming("points"))
        })
    }

    /// A short move of an actor that parts it from some others, or None if none was found. It keeps within the plane
    /// that has the normal `plane`, or along the direction `line`. No frame may be in flight.
    #[pyo3(signature = (actor, others, *, plane = None, line = None))]
    fn separation(
        &self,
        py: Python,
        actor: u64,
        others: Vec<u64>,
        plane: Option<&Bound<PyAny>>,
        line: Option<&Bound<PyAny>>,
    ) -> Call<Option<(f64, f64, f64)>> {
        let axes = axes_of(plane, line)?;
        let others = ids(others);
        let found = self
            .0
            .with_actor(py, actor, |world, id| world.separation(id, &others, axes))?;
        Ok(found.map(Into::into))
    }

    /// Withdraws the probes and points that no frame has taken yet.
    fn clear_probes(&self, py: Python) -> Call {
        self.0.with(py, |world| {
            world.clear_probes();
            Ok(())
        })
    }

    /// Tests the actors and probes as they are now, and waits for the report.
    fn test(&self, py: Python) -> Call<Report> {
        self.0.with(py, occlide::World::test).map(Report)
    }

    /// Starts that test, and gives the frame's number. With a full ring it gives None, and `poll` makes room.
    fn submit(&self, py: Python) -> Call<Option<u64>> {
        self.0.with(py, occlide::World::submit)
    }

    /// The report of the oldest frame, if that has run.
    fn poll(&self, py: Python) -> Call<Option<Report>> {
        Ok(self.0.with(py, occlide::World::poll)?.map(Report))
    }

    /// Waits until a frame has run, so that `poll` gives it and all before it.
    fn wait(&self, py: Python, frame: u64) -> Call {
        self.0.with(py, |world| world.wait(frame))
    }
}
