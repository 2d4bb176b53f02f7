//! Draws agents with sprites whose colours identify them, and reads the pixels back.

use super::atlas::AtlasLayout;
use super::projection::{PixelRect, Viewport, Wingbeat};
use super::stamper::SpriteStamper;
use flockwork::World;

const WIDTH: usize = 40;
const HEIGHT: usize = 30;
const OPAQUE: u8 = 255;
/// One pixel is one unit, and the world's origin is the canvas's lower left corner.
const VIEWPORT: Viewport = Viewport {
    scale: 1.0,
    left: 0.0,
    top: HEIGHT as f32,
    lag: 0.0,
    wingbeat: Wingbeat { phase: 0, phase_per_rate: 0 },
};

#[derive(Clone, Copy)]
struct Agent {
    x: f32,
    y: f32,
    dir_x: f32,
    dir_y: f32,
    speed: f32,
    look: u32,
}

/// A resting agent of the first look, heading along the x axis.
fn agent_at(x: f32, y: f32) -> Agent {
    Agent { x, y, dir_x: 1.0, dir_y: 0.0, speed: 0.0, look: 0 }
}

fn of_side(side: usize) -> AtlasLayout {
    AtlasLayout { side, ..AtlasLayout::default() }
}

/// An atlas of solid squares. Each one's red is its column, and its green is its row.
fn square_atlas(side: usize, alpha: u8) -> Vec<u8> {
    let mut rgba = Vec::new();
    for y in 0..4 * side {
        for x in 0..32 * side {
            rgba.extend([(x / side) as u8, (y / side) as u8, 0, alpha]);
        }
    }
    rgba
}

/// A stamper with one look of solid squares for each of `alphas`.
fn stamper_with(side: usize, alphas: &[u8]) -> SpriteStamper {
    let mut stamper = SpriteStamper::default();
    stamper.reset(WIDTH, HEIGHT, side);
    for &alpha in alphas {
        stamper.add_atlas(of_side(side), &square_atlas(side, alpha), &[]);
    }
    stamper
}

/// Each agent's level and its id are its index.
fn draw(stamper: &mut SpriteStamper, agents: &[Agent], viewport: Viewport) {
    let column = |field: fn(&Agent) -> f32| agents.iter().map(field).collect::<Vec<f32>>();
    let x = column(|agent| agent.x);
    let y = column(|agent| agent.y);
    let dir_x = column(|agent| agent.dir_x);
    let dir_y = column(|agent| agent.dir_y);
    let speed = column(|agent| agent.speed);
    let look: Vec<u32> = agents.iter().map(|agent| agent.look).collect();
    // Only a world can make a view, so an empty world lends one.
    let world = World::new("{}", Some(1)).unwrap();
    let mut view = world.view();
    view.x = &x;
    view.y = &y;
    view.dir_x = &dir_x;
    view.dir_y = &dir_y;
    view.speed = &speed;
    view.look = &look;
    let ids: Vec<u32> = (0..agents.len() as u32).collect();
    view.id = &ids;
    let levels: Vec<u8> = (0..agents.len()).map(|slot| slot as u8).collect();
    stamper.draw(&view, &levels, viewport);
}

/// A pixel that is not clear, by its position on the canvas.
#[derive(Debug, PartialEq)]
struct Pixel {
    x: usize,
    y: usize,
    atlas_column: u8,
    atlas_row: u8,
    alpha: u8,
}

/// The pixels of the canvas that are not clear, row by row.
fn drawn_pixels(stamper: &SpriteStamper) -> Vec<Pixel> {
    let layout = stamper.layout();
    let (pixels, _) = stamper.pixels().as_chunks::<4>();
    let mut drawn = Vec::new();
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let index = (y + layout.margin) * layout.width + x + layout.margin;
            let [atlas_column, atlas_row, _, alpha] = pixels[index];
            if alpha != 0 {
                drawn.push(Pixel { x, y, atlas_column, atlas_row, alpha });
            }
        }
    }
    drawn
}

fn drawn_positions(stamper: &SpriteStamper) -> Vec<[usize; 2]> {
    drawn_pixels(stamper).iter().map(|pixel| [pixel.x, pixel.y]).collect()
}

fn is_wholly_clear(stamper: &SpriteStamper) -> bool {
    stamper.pixels().iter().all(|&byte| byte == 0)
}

#[test]
fn a_sprite_is_centred_where_its_agent_was_a_lag_ago() {
    let mut stamper = stamper_with(2, &[OPAQUE]);
    let agent = Agent { speed: 4.0, ..agent_at(5.0, 2.0) };
    draw(
        &mut stamper,
        &[agent],
        Viewport { scale: 3.0, left: 1.0, top: 20.0, lag: 0.5, ..VIEWPORT },
    );
    // The centre is at x = 1 + 3 × (5 − 4 × 0.5) = 10 and y = 20 − 3 × 2 = 14.
    assert_eq!(drawn_positions(&stamper), [[9, 13], [10, 13], [9, 14], [10, 14]]);
}

#[test]
fn a_heading_picks_the_nearest_column_round_the_diamond() {
    let mut stamper = stamper_with(2, &[OPAQUE]);
    for (dir_x, dir_y, expected) in [
        (1.0, 0.0, 0),
        // On the diamond, this is 4/7 of the way through the first 8 columns.
        (0.6, 0.8, 5),
        (0.0, 1.0, 8),
        (-1.0, 0.0, 16),
        (0.0, -1.0, 24),
        (1.0, -0.001, 0),
    ] {
        draw(&mut stamper, &[Agent { dir_x, dir_y, ..agent_at(10.0, 10.0) }], VIEWPORT);
        assert_eq!(drawn_pixels(&stamper)[0].atlas_column, expected, "{dir_x}, {dir_y}");
    }
}

#[test]
fn the_nearest_half_pixel_picks_the_row() {
    let mut stamper = stamper_with(2, &[OPAQUE]);
    for (x, y, atlas_row) in [(9.8, 10.2, 0), (10.3, 10.0, 1), (10.0, 9.5, 2), (10.7, 9.3, 3)] {
        draw(&mut stamper, &[agent_at(x, y)], VIEWPORT);
        let corner = Pixel { x: 9, y: 19, atlas_column: 0, atlas_row, alpha: OPAQUE };
        assert_eq!(drawn_pixels(&stamper)[0], corner, "{x}, {y}");
    }
}

#[test]
fn with_fine_headings_every_sprite_has_a_heading_and_none_an_offset() {
    let mut stamper = stamper_with(2, &[]);
    let layout = AtlasLayout { has_fine_headings: true, ..of_side(2) };
    stamper.add_atlas(layout, &square_atlas(2, OPAQUE), &[]);
    // The second is 4/7 of the way through the first 32 sprites.
    for (dir_x, dir_y, expected) in
        [(1.0, 0.0, 0), (0.6, 0.8, 18), (-1.0, 0.0, 64), (0.0, -1.0, 96)]
    {
        draw(&mut stamper, &[Agent { dir_x, dir_y, ..agent_at(10.5, 10.5) }], VIEWPORT);
        let pixel = &drawn_pixels(&stamper)[0];
        assert_eq!(32 * pixel.atlas_row + pixel.atlas_column, expected, "{dir_x}, {dir_y}");
    }
}

#[test]
fn wings_fold_and_spread_at_a_phase_and_a_rate_that_go_by_id_unless_the_bird_is_at_rest() {
    let mut stamper = stamper_with(1, &[]);
    // The alpha of a sprite tells its frame.
    let image: Vec<u8> = (100..104).flat_map(|alpha| square_atlas(1, alpha)).collect();
    stamper.add_atlas(AtlasLayout { least_beating_speed: Some(0.5), ..of_side(1) }, &image, &[]);
    let speed_of = |id: u32| if id == 5 { 0.4 } else { 1.0 };
    let agents: Vec<Agent> = (0..11)
        .map(|id| Agent { speed: speed_of(id), ..agent_at(id as f32 + 0.5, 29.5) })
        .collect();
    for eighth in 0..8 {
        let wingbeat = Wingbeat { phase: (2 * eighth + 1) << 28, phase_per_rate: 1 << 30 };
        draw(&mut stamper, &agents, Viewport { wingbeat, ..VIEWPORT });
        let frame_of = |id: u32| {
            let beats =
                (f64::from(eighth) + 0.5) / 8.0 + 0.25 * f64::from(id % 8) + 0.618 * f64::from(id);
            if id == 5 { 0 } else { [0, 1, 2, 3, 3, 2, 1, 0][(8.0 * beats) as usize % 8] }
        };
        let frames: Vec<u8> =
            drawn_pixels(&stamper).iter().map(|pixel| pixel.alpha - 100).collect();
        assert_eq!(frames, (0..11).map(frame_of).collect::<Vec<u8>>());
    }
}

#[test]
fn every_agent_is_drawn_across_blocks_and_in_a_partial_batch() {
    let mut stamper = stamper_with(1, &[OPAQUE]);
    for count in [0, 1, 3, 4, 5, 255, 256, 257, 515] {
        let mut positions = Vec::new();
        let mut agents = Vec::new();
        for index in 0..count {
            let x = index % WIDTH;
            let y = index / WIDTH;
            positions.push([x, y]);
            agents.push(agent_at(x as f32 + 0.5, (HEIGHT - y) as f32 - 0.5));
        }
        draw(&mut stamper, &agents, VIEWPORT);
        assert_eq!(drawn_positions(&stamper), positions, "{count} agents");
    }
}

#[test]
fn the_more_opaque_pixel_wins_in_either_order() {
    for alphas in [[100, 200], [200, 100]] {
        let mut stamper = stamper_with(2, &alphas);
        let first = agent_at(10.0, 10.0);
        draw(&mut stamper, &[first, Agent { look: 1, ..first }], VIEWPORT);
        assert_eq!(drawn_pixels(&stamper)[0].alpha, 200);
    }
}

#[test]
fn sprites_at_the_corners_are_cut_off_and_do_not_wrap_round() {
    let mut stamper = stamper_with(2, &[OPAQUE]);
    let agents = [agent_at(0.0, HEIGHT as f32), agent_at(WIDTH as f32, 0.0)];
    draw(&mut stamper, &agents, VIEWPORT);
    assert_eq!(drawn_positions(&stamper), [[0, 0], [WIDTH - 1, HEIGHT - 1]]);
}

#[test]
fn the_dirty_rectangle_holds_the_visible_sprites_of_all_looks_and_no_more() {
    let mut stamper = stamper_with(2, &[OPAQUE, OPAQUE]);
    let agents = [
        agent_at(10.0, 10.0),
        agent_at(-1e9, 10.0),
        agent_at(10.0, f32::INFINITY),
        Agent { look: 1, ..agent_at(20.0, 25.0) },
    ];
    draw(&mut stamper, &agents, VIEWPORT);
    let margin = stamper.layout().margin;
    let expected = PixelRect { columns: margin + 9..margin + 21, rows: margin + 4..margin + 21 };
    assert_eq!(*stamper.dirty_rect(), expected);
}

#[test]
fn the_next_frame_and_a_reset_both_clear_all_that_was_drawn() {
    let agents = [agent_at(-1.0, 31.0), agent_at(20.3, 7.6), agent_at(41.0, -1.0)];
    let mut stamper = stamper_with(5, &[OPAQUE]);
    draw(&mut stamper, &agents, VIEWPORT);
    assert!(!is_wholly_clear(&stamper));
    draw(&mut stamper, &[agent_at(500.0, 0.0)], VIEWPORT);
    assert!(is_wholly_clear(&stamper));

    draw(&mut stamper, &agents, VIEWPORT);
    stamper.reset(2 * WIDTH, HEIGHT, 3);
    assert!(is_wholly_clear(&stamper));
}

#[test]
fn a_look_with_no_usable_atlas_is_skipped_and_keeps_its_index() {
    let too_faint = 15;
    let mut stamper = stamper_with(1, &[too_faint]);
    stamper.add_atlas(of_side(0), &[], &[]);
    // This one is larger than the stamper expects, and the next has too few bytes.
    stamper.add_atlas(of_side(2), &square_atlas(2, OPAQUE), &[]);
    stamper.add_atlas(of_side(1), &[OPAQUE; 4], &[]);
    stamper.add_atlas(of_side(1), &square_atlas(1, OPAQUE), &[]);
    // The last agent's look has no atlas at all.
    let agents: Vec<Agent> =
        (0..6).map(|look| Agent { look, ..agent_at(look as f32 + 0.5, 29.5) }).collect();
    draw(&mut stamper, &agents, VIEWPORT);
    assert_eq!(drawn_positions(&stamper), [[4, 0]]);
}

#[test]
fn with_a_palette_each_agent_has_the_colour_of_its_level_even_after_others_that_are_off_screen() {
    let mut stamper = stamper_with(1, &[]);
    let palette: Vec<u8> =
        (0..=255).flat_map(|level| [level, 7, 0, 255 - 10 * (level % 20)]).collect();
    stamper.add_atlas(of_side(1), &square_atlas(1, OPAQUE), &palette);
    let mut agents = vec![agent_at(-100.0, 0.0); 5];
    agents.extend((0..6).map(|x| agent_at(x as f32 + 0.5, 29.5)));
    draw(&mut stamper, &agents, VIEWPORT);
    let pixel = |level: u8| Pixel {
        x: usize::from(level - 5),
        y: 0,
        atlas_column: level,
        atlas_row: 7,
        alpha: 255 - 10 * level,
    };
    assert_eq!(drawn_pixels(&stamper), (5..11).map(pixel).collect::<Vec<_>>());
    draw(&mut stamper, &[], VIEWPORT);
    assert!(is_wholly_clear(&stamper));
}
