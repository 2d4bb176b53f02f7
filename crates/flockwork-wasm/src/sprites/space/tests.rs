//! Sees a few agents through a lens whose answers can be worked out by hand.

use super::banking::{Banking, LEAN_PER_TURN_RATE};
use super::lens::Lens;
use super::looks::{Look, form};
use super::mask::MASK_SIDE;
use super::projection::{Agents, SeenBatch};
use super::projector::{Moment, Projector};
use super::solids::{Shape, Solid, UNCOVERED};
use wide::f32x4;

const WIDTH: usize = 200;
const HEIGHT: usize = 100;
/// The eye is at the origin and looks along y. A unit covers 10 pixels at a depth of 10.
const LENS: Lens = Lens {
    eye: [0.0; 3],
    right: [1.0, 0.0, 0.0],
    up: [0.0, 0.0, 1.0],
    ahead: [0.0, 1.0, 0.0],
    focal_length: 100.0,
    width: WIDTH as f32,
    height: HEIGHT as f32,
    near: 1.0,
    haze_start: 100.0,
    haze_end: 200.0,
};
const PAINTED: Moment = Moment { time: 0.0, lag: 0.0, max_painted: usize::MAX };
const STAMPED: Moment = Moment { max_painted: 0, ..PAINTED };

// These are the looks of `projector()`.
const RED_BIRD: u32 = 0;
const RED_BALL: u32 = 1;
const BLUE_BALL: u32 = 2;
const UNSEEN: u32 = 3;

#[derive(Clone, Copy)]
struct Agent {
    position: [f32; 3],
    direction: [f32; 3],
    speed: f32,
    look: u32,
}

/// A resting bird that heads to the right.
fn bird_at(position: [f32; 3]) -> Agent {
    Agent { position, direction: [1.0, 0.0, 0.0], speed: 0.0, look: RED_BIRD }
}

fn ball_at(position: [f32; 3], look: u32) -> Agent {
    Agent { look, ..bird_at(position) }
}

/// Every look is a square of two radii, and a radius is half a unit.
fn projector() -> Projector {
    let mut projector = Projector::default();
    projector.add_mask(&[u8::MAX; MASK_SIDE * MASK_SIDE], 1.0);
    let look = |radius, form, color| Look { radius, form, mask: 0, colors: vec![color] };
    projector.looks = vec![
        look(0.5, form::WINGED, [255, 0, 0, 255]),
        look(0.5, form::BALL, [255, 0, 0, 255]),
        look(0.5, form::BALL, [0, 0, 255, 255]),
        look(0.0, form::BALL, [0, 0, 0, 255]),
    ];
    projector
}

/// Each agent's id and level are its index.
fn draw(projector: &mut Projector, agents: &[Agent], moment: Moment) {
    let column = |field: &dyn Fn(&Agent) -> f32| agents.iter().map(field).collect::<Vec<f32>>();
    let position = [0, 1, 2].map(|axis| column(&|agent| agent.position[axis]));
    let direction = [0, 1, 2].map(|axis| column(&|agent| agent.direction[axis]));
    let columns = Agents {
        id: &(0..agents.len() as u32).collect::<Vec<_>>(),
        position: position.each_ref().map(Vec::as_slice),
        direction: direction.each_ref().map(Vec::as_slice),
        speed: &column(&|agent| agent.speed),
        look: &agents.iter().map(|agent| agent.look).collect::<Vec<_>>(),
    };
    let levels: Vec<u8> = (0..agents.len()).map(|slot| slot as u8).collect();
    projector.draw(&columns, &levels, LENS, moment);
}

fn seen(projector: &Projector, slot: usize, field: impl Fn(&SeenBatch) -> f32x4) -> f32 {
    field(&projector.seen()[slot / 4]).to_array()[slot % 4]
}

fn pixel(projector: &Projector, x: usize, y: usize) -> [u8; 4] {
    projector.stamps().0.as_chunks().0[(y + 1) * (WIDTH + 2) + x + 1]
}

/// How many opaque pixels all the stamps add up to.
fn ink(projector: &Projector) -> f32 {
    projector.stamps().0.as_chunks::<4>().0.iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum()
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}

fn solid(shape: Shape) -> Solid {
    Solid { extent: [0.0, 0.0, WIDTH as f32, HEIGHT as f32], shape }
}

#[test]
fn place_and_size_go_inversely_with_depth() {
    let mut projector = projector();
    let moving = Agent { speed: 4.0, direction: [0.0, 0.0, 1.0], ..bird_at([3.0, 10.0, 4.0]) };
    draw(&mut projector, &[moving, bird_at([3.0, 20.0, 2.0])], Moment { lag: 0.5, ..PAINTED });
    // The first was at z = 2 half a second ago.
    for (slot, x, y, radius) in [(0, 130.0, 30.0, 5.0), (1, 115.0, 40.0, 2.5)] {
        assert_near(seen(&projector, slot, |it| it.x), x, 1e-4);
        assert_near(seen(&projector, slot, |it| it.y), y, 1e-4);
        assert_near(seen(&projector, slot, |it| it.radius), radius, 1e-4);
    }
}

#[test]
fn a_heading_is_foreshortened_as_a_short_step_along_it_would_be() {
    let mut projector = projector();
    let start = Agent { direction: [0.48, 0.64, 0.6], ..bird_at([4.0, 10.0, -3.0]) };
    let step = 0.01;
    let end = bird_at([0, 1, 2].map(|axis| start.position[axis] + step * start.direction[axis]));
    draw(&mut projector, &[start, end], PAINTED);
    let moved = |field: fn(&SeenBatch) -> f32x4| {
        (seen(&projector, 1, field) - seen(&projector, 0, field)) / (10.0 * step)
    };
    assert_near(seen(&projector, 0, |it| it.forward[0]), moved(|it| it.x), 0.005);
    assert_near(seen(&projector, 0, |it| it.forward[1]), moved(|it| it.y), 0.005);
}

#[test]
fn what_is_behind_the_eye_or_off_the_canvas_or_has_no_silhouette_is_not_listed() {
    let mut projector = projector();
    let agents = [
        bird_at([0.0, -10.0, 0.0]),
        bird_at([50.0, 10.0, 0.0]),
        ball_at([0.0, 10.0, 0.0], UNSEEN),
        bird_at([0.0, 0.0, 0.0]),
        bird_at([10.2, 10.0, 0.0]),
    ];
    draw(&mut projector, &agents, PAINTED);
    assert_eq!(projector.painted(), [4]);
    assert!(seen(&projector, 0, |it| it.x).is_nan());
    draw(&mut projector, &[], PAINTED);
    assert!(projector.painted().is_empty());
}

#[test]
fn agents_are_listed_from_far_to_near_even_beside_a_distant_stray() {
    let mut projector = projector();
    let mut depths: Vec<f32> =
        (0..101).map(|index| 10.0 + (index * 37 % 101) as f32 / 10.0).collect();
    depths.push(1e6);
    let agents: Vec<Agent> = depths.iter().map(|&depth| bird_at([0.0, depth, 0.0])).collect();
    draw(&mut projector, &agents, PAINTED);
    let mut expected: Vec<u32> = (0..depths.len() as u32).collect();
    expected.sort_by(|&a, &b| depths[b as usize].total_cmp(&depths[a as usize]));
    assert_eq!(projector.painted(), expected);
}

#[test]
fn the_haze_deepens_evenly_and_never_hides_an_agent() {
    let mut projector = projector();
    draw(&mut projector, &[50.0, 150.0, 900.0].map(|depth| bird_at([0.0, depth, 0.0])), PAINTED);
    for (slot, clearness) in [1.0, 0.7, 0.4].into_iter().enumerate() {
        assert_near(seen(&projector, slot, |it| it.clearness), clearness, 1e-5);
    }
}

#[test]
fn a_sphere_hides_what_is_behind_it_or_in_it_and_nothing_else() {
    let mut projector = projector();
    projector.solids.push(solid(Shape::Sphere { center: [0.0, 10.0, 0.0], radius: 6.0 }));
    draw(&mut projector, &[], PAINTED);
    // Lines of sight graze it at a slope of 6 in 8.
    assert!(projector.is_hidden([14.9, 20.0, 0.0]));
    assert!(!projector.is_hidden([15.1, 20.0, 0.0]));
    assert!(projector.is_hidden([0.0, 4.1, 0.0]));
    assert!(!projector.is_hidden([0.0, 3.9, 0.0]));
}

#[test]
fn a_prism_can_be_seen_over_and_into_where_its_outline_is_hollow() {
    let mut projector = projector();
    // From above, this is a U that opens toward the eye. The eye is 1 above its top.
    let xs = [-3.0, -1.0, -1.0, 1.0, 1.0, 3.0, 3.0, -3.0];
    let ys = [10.0, 10.0, 15.0, 15.0, 10.0, 10.0, 20.0, 20.0];
    let outline = xs.into_iter().zip(ys).map(|(x, y)| [x, y]).collect();
    projector.solids.push(solid(Shape::Prism { bottom: -5.0, top: -1.0, outline }));
    draw(&mut projector, &[], PAINTED);
    for (point, is_hidden) in [
        ([0.0, 14.0, -3.0], false),
        ([2.0, 14.0, -3.0], true),
        ([2.0, 9.0, -3.0], false),
        // This one is reached through the top, and past no edge.
        ([0.0, 18.0, -1.1], true),
        ([0.0, 40.0, -2.1], true),
        ([0.0, 40.0, -1.9], false),
        ([0.0, 40.0, 0.0], false),
    ] {
        assert_eq!(projector.is_hidden(point), is_hidden, "{point:?}");
    }
}

#[test]
fn an_agent_that_peeps_past_a_solid_is_painted_before_it() {
    let mut projector = projector();
    for depth in [30.0, 10.0] {
        let outline = vec![[-9.0, depth], [0.0, depth]];
        projector.solids.push(solid(Shape::Prism { bottom: -9.0, top: 9.0, outline }));
    }
    let agents = [[0.2, 20.0, 0.0], [0.2, 40.0, 0.0], [0.2, 5.0, 0.0], [2.0, 20.0, 0.0]];
    draw(&mut projector, &agents.map(bird_at), PAINTED);
    assert_eq!(projector.seen()[0].cover.to_array(), [UNCOVERED; 4]);
    assert_eq!(projector.seen()[0].partial_cover.to_array(), [1.0, 0.0, UNCOVERED, UNCOVERED]);
}

#[test]
fn a_near_stamp_lies_over_a_far_one_in_either_order_of_slots() {
    let near = ball_at([0.0, 10.0, 0.0], BLUE_BALL);
    let far = ball_at([0.0, 12.0, 0.0], RED_BALL);
    for agents in [[near, far], [far, near]] {
        let mut projector = projector();
        draw(&mut projector, &agents, STAMPED);
        let [red, _, blue, alpha] = pixel(&projector, 100, 50);
        assert!(blue > 190 && red < 65 && alpha > 230, "{red} {blue} {alpha}");
    }
}

#[test]
fn a_hidden_agent_is_not_stamped_and_a_large_one_is_left_to_be_painted() {
    let mut projector = projector();
    projector.solids.push(solid(Shape::Sphere { center: [0.0, 10.0, 0.0], radius: 2.0 }));
    let agents = [ball_at([0.0, 20.0, 0.0], RED_BALL), ball_at([0.0, 2.0, 0.0], RED_BALL)];
    draw(&mut projector, &agents, STAMPED);
    assert_eq!(ink(&projector), 0.0);
    assert_eq!(projector.painted(), [1]);
}

#[test]
fn a_crowd_of_large_agents_leaves_only_its_nearest_few_to_be_painted() {
    let mut projector = projector();
    let ball = |index: u8| ball_at([0.0, 5.0 + f32::from(index) / 32.0, 0.0], RED_BALL);
    let agents: Vec<Agent> = (0..33).map(ball).collect();
    draw(&mut projector, &agents, Moment { max_painted: 32, ..PAINTED });
    assert_eq!(projector.painted(), [1, 0]);
    assert!(ink(&projector) > 0.0);
}

#[test]
fn in_a_crowd_over_the_budget_the_nearest_keep_their_shape_and_the_farthest_are_specks() {
    let mut projector = projector();
    let mut agents = vec![ball_at([0.0, 10.0, 0.0], RED_BALL); 5000];
    agents.extend([ball_at([-4.5, 9.0, 0.0], RED_BALL), ball_at([5.5, 11.0, 0.0], RED_BALL)]);
    draw(&mut projector, &agents, STAMPED);
    let alphas = [50, 53, 150, 153].map(|x| pixel(&projector, x, 50)[3]);
    assert_eq!(alphas.map(|alpha| alpha > 0), [true, true, true, false]);
}

#[test]
fn a_stamp_takes_its_colour_from_its_level() {
    let mut projector = projector();
    projector.looks[RED_BALL as usize].colors = vec![[10, 20, 30, 255], [40, 50, 60, 255]];
    draw(&mut projector, &[-5.0, 5.0].map(|x| ball_at([x, 10.0, 0.0], RED_BALL)), STAMPED);
    assert_eq!(pixel(&projector, 50, 50)[..3], [10, 20, 30]);
    assert_eq!(pixel(&projector, 150, 50)[..3], [40, 50, 60]);
}

#[test]
fn a_distant_bird_that_shows_its_wings_is_darker_than_one_seen_edge_on() {
    let ink_of = |direction| {
        let mut projector = projector();
        // A small mask keeps every pixel short of opaque.
        projector.add_mask(&[u8::MAX; MASK_SIDE * MASK_SIDE], 0.4);
        projector.looks[RED_BIRD as usize].mask = 1;
        draw(&mut projector, &[Agent { direction, ..bird_at([0.0, 50.0, 0.0]) }], STAMPED);
        ink(&projector)
    };
    // One that climbs steeply away has its back to the eye.
    let full = ink_of([0.0, 0.01, 1.0]);
    let edge_on = ink_of([1.0, 0.0, 0.0]);
    assert!(edge_on > 0.1 && full > 4.0 * edge_on, "{full} {edge_on}");
}

#[test]
fn stamps_are_cut_off_at_the_edges_and_the_next_frame_clears_them() {
    let mut projector = projector();
    let corners = [[-10.0, 10.0, 5.0], [10.0, 10.0, -5.0]].map(|at| ball_at(at, RED_BALL));
    draw(&mut projector, &corners, STAMPED);
    assert!(pixel(&projector, 0, 0)[3] > 0 && pixel(&projector, WIDTH - 1, HEIGHT - 1)[3] > 0);
    assert!(pixel(&projector, WIDTH - 1, 0)[3] == 0 && pixel(&projector, 0, HEIGHT - 1)[3] == 0);
    draw(&mut projector, &[bird_at([0.0, -5.0, 0.0])], STAMPED);
    assert_eq!(ink(&projector), 0.0);
}

/// A direction that has turned left from the x axis by twice the arctangent of `half_tangent`.
fn turned(half_tangent: f32) -> [f32; 2] {
    let square = half_tangent * half_tangent;
    [(1.0 - square) / (1.0 + square), 2.0 * half_tangent / (1.0 + square)]
}

#[test]
fn a_lean_follows_its_agent_to_a_new_slot_and_settles_at_the_rate_of_turn() {
    let mut banking = Banking::default();
    let [cosine, sine] = turned(0.005);
    let mut heading = [1.0, 0.0];
    for frame in 0..200 {
        // Agent 7 turns left by 0.01 in each frame, and agent 8 flies straight.
        heading =
            [heading[0] * cosine - heading[1] * sine, heading[0] * sine + heading[1] * cosine];
        let time = f64::from(frame) * 0.01;
        if frame % 2 == 0 {
            banking.update(&[7, 8], &[heading[0], 0.0], &[heading[1], 1.0], time);
        } else {
            let newcomer = 1000 + frame;
            banking.update(
                &[newcomer, 8, 7],
                &[1.0, 0.0, heading[0]],
                &[0.0, 1.0, heading[1]],
                time,
            );
        }
    }
    assert_eq!(banking.leans()[..2], [0.0, 0.0]);
    assert_near(banking.leans()[2], LEAN_PER_TURN_RATE, 0.01);
}

#[test]
fn a_bird_dips_the_wing_on_the_inside_of_its_turn() {
    for side in [1.0, -1.0] {
        let mut projector = projector();
        // It turns onto the y axis, and so ends by flying away from the eye.
        for frame in 0..=20 {
            let [y, x] = turned(side * (20 - frame) as f32 * 0.01);
            let agent = Agent { direction: [x, y, 0.0], ..bird_at([0.0, 10.0, 0.0]) };
            draw(&mut projector, &[agent], Moment { time: f64::from(frame) * 0.02, ..PAINTED });
        }
        let left_tip_drop = seen(&projector, 0, |it| it.left[1]);
        assert!(side * left_tip_drop > 0.5, "{left_tip_drop}");
    }
}
