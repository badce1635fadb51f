//! Pointers find the posed mesh, and are told its bone.

use bevy::camera::visibility::VisibilityPlugin;
use bevy::camera::{CameraProjection, RenderTarget, RenderTargetInfo};
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::picking::{InteractionPlugin, PickingPlugin};
use bevy::prelude::*;
use bevy::window::WindowRef;
use bevy_occlide::{Collider, Hit, OcclidePickingPlugin, OcclidePlugin};

use crate::game::{Game, asset};

const SIDE: u32 = 1000;
const OVERHEAD: u32 = 4;

#[derive(Resource, Default)]
struct Heard(Vec<(&'static str, Hit)>);

/// A game with a camera that looks along -z, whose pointers are moved as a mouse or a finger would move them.
struct Screen {
    game: Game,
    camera: Entity,
}

impl Screen {
    fn new() -> Self {
        let mut game = Game::with_more(OcclidePlugin::default(), |app| {
            app.add_plugins((VisibilityPlugin, PickingPlugin, InteractionPlugin))
                .add_plugins(OcclidePickingPlugin::default())
                .init_resource::<Heard>();
        });
        // The renderer would fill these in.
        let mut camera = Camera::default();
        camera.computed.clip_from_view = PerspectiveProjection::default().get_clip_from_view();
        camera.computed.target_info = Some(RenderTargetInfo {
            physical_size: UVec2::splat(SIDE),
            scale_factor: 1.0,
        });
        let window = game.world().spawn(Window::default()).id();
        let target = RenderTarget::Window(WindowRef::Entity(window));
        let eye = Transform::from_xyz(0.0, 1.2, 6.0);
        let camera = game.world().spawn((camera, target, eye)).id();
        game.world().spawn(PointerId::Mouse);
        game.world()
            .entity_mut(window)
            .insert(bevy::window::PrimaryWindow);
        Self { game, camera }
    }

    fn listen(&mut self, collider: Entity) {
        fn note(what: &'static str, hit: Option<&Hit>, mut heard: ResMut<Heard>) {
            heard.0.push((what, *hit.unwrap()));
        }
        (self.game.world().entity_mut(collider))
            .observe(|over: On<Pointer<Over>>, heard: ResMut<Heard>| {
                note("over", over.hit.extra_as(), heard);
            })
            .observe(|click: On<Pointer<Click>>, heard: ResMut<Heard>| {
                note("click", click.hit.extra_as(), heard);
            });
    }

    fn send(&mut self, pointer: PointerId, point: Vec3, action: PointerAction) {
        let (eye, camera) = (
            self.game.global(self.camera),
            self.game.app.world().entity(self.camera),
        );
        let location = Location {
            target: camera
                .get::<RenderTarget>()
                .unwrap()
                .normalize(None)
                .unwrap(),
            position: camera
                .get::<Camera>()
                .unwrap()
                .world_to_viewport(&eye, point)
                .unwrap(),
        };
        self.game
            .world()
            .write_message(PointerInput::new(pointer, location, action));
    }

    fn wait(&mut self) {
        self.game.settle();
        self.game.settle();
    }

    /// What is heard of a click on a point. A finger does not hover first.
    fn click(&mut self, pointer: PointerId, point: Vec3) -> Vec<(&'static str, Hit)> {
        self.send(pointer, point, PointerAction::Move { delta: Vec2::ONE });
        if pointer == PointerId::Mouse {
            self.wait();
        }
        for action in [PointerAction::Press, PointerAction::Release] {
            self.send(pointer, point, action(PointerButton::Primary));
            self.wait();
        }
        std::mem::take(&mut self.game.world().resource_mut::<Heard>().0)
    }
}

#[test]
fn a_click_on_a_raised_hand_gets_its_bone() {
    let mut screen = Screen::new();
    let game = &mut screen.game;
    let knight = game.character(&asset("knight.glb"), 5, Collider::default());
    let named = game.below::<Name>(knight).into_iter();
    let hand = { named }.find(|&one| game.name(one) == "hand.R").unwrap();
    game.pose(knight, &[(OVERHEAD, 0.3, 1.0)]);
    game.settle();
    let raised = game.global(hand).transform_point(Vec3::Y * -0.08);
    assert!(raised.y > 1.2, "{raised}");

    // From behind, nothing else is on that line.
    let eye = Transform::from_translation(raised + Vec3::new(0.0, 0.0, -5.0));
    game.insert(screen.camera, eye.looking_at(raised, Vec3::Y));
    game.pose(knight, &[]);
    game.settle();
    screen.listen(knight);
    assert_eq!(
        screen.click(PointerId::Mouse, raised),
        [],
        "at rest nothing is there"
    );

    screen.game.pose(knight, &[(OVERHEAD, 0.3, 1.0)]);
    let heard = screen.click(PointerId::Mouse, raised);
    let told = Vec::from_iter(
        heard
            .iter()
            .map(|(what, hit)| (*what, screen.game.name(hit.bone))),
    );
    assert_eq!(
        told,
        ["over", "click"].map(|what| (what, "hand.R".to_string()))
    );
    assert_eq!((heard[1].1.bone, heard[1].1.collider), (hand, knight));
    assert_eq!(
        screen.game.answers,
        [],
        "the pointer's rays are not the game's"
    );
}

#[test]
fn a_finger_clicks_the_nearest_collider_that_shows_and_can_be_picked() {
    let mut screen = Screen::new();
    let row = [3.0, 2.0, 1.0, 0.0].map(|z| {
        screen
            .game
            .cube(0.5, Vec3::new(0.0, 1.2, z), Collider::default())
    });
    for collider in row {
        screen.game.insert(collider, Visibility::Inherited);
        screen.listen(collider);
    }
    screen.game.insert(row[0], Visibility::Hidden);
    screen.game.insert(row[1], Pickable::IGNORE);
    screen.game.ready(&row);

    let finger = PointerId::Touch(0);
    screen.game.world().spawn(finger);
    let heard = screen.click(finger, Vec3::Y * 1.2);
    let told = Vec::from_iter(heard.iter().map(|(what, hit)| (*what, hit.collider)));
    assert_eq!(told, [("over", row[2]), ("click", row[2])]);
}
