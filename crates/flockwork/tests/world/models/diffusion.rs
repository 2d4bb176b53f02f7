//! Steps of patches read and write whole runs of cells at once. That must not show at the end of a
//! row, of a vector or of a block.

use super::*;

/// A step of diffusion, one cell at a time. At an edge that does not wrap, a cell is its own neighbour.
fn diffused(values: &[f32], columns: usize, wraps: bool) -> Vec<f32> {
    let rows = values.len() / columns;
    let inside = |index: usize, step: isize, count: usize| {
        let (index, count) = (index as isize + step, count as isize);
        (if wraps { index.rem_euclid(count) } else { index.clamp(0, count - 1) }) as usize
    };
    let next_value = |(cell, &own): (usize, &f32)| {
        let at = |right: isize, up: isize| {
            values[inside(cell / columns, up, rows) * columns
                + inside(cell % columns, right, columns)]
        };
        own + 0.125 * ((at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)) - 4.0 * own)
    };
    values.iter().enumerate().map(next_value).collect()
}

fn patches(edge: &str, [columns, rows]: [usize; 2], step: Value) -> World {
    world(json!({
        "seed": 1,
        "bounds": { "type": edge, "min": [0, 0], "max": [columns, rows] },
        "patches": { "size": 1, "vars": { "v": "random()" }, "update": [step] },
    }))
}

const SHAPES: [[usize; 2]; 7] = [[1, 1], [1, 9], [5, 3], [6, 2], [37, 61], [1025, 3], [1024, 2]];
const DIFFUSE: &str = "patch.v + 0.125 * laplacian(patch.v)";

#[test]
fn diffusion_has_the_bits_of_a_loop_over_single_cells_with_or_without_a_gate() {
    for shape in SHAPES {
        for edge in ["wrap", "walls"] {
            for (when, limit) in [(None, 1.0), (Some("patch.v < 0.875"), 0.875)] {
                let mut step = json!({ "set": { "patch.v": DIFFUSE } });
                if let Some(when) = when {
                    step["when"] = when.into();
                }
                let mut world = patches(edge, shape, step);
                let before = patch_var(&world, "v");
                world.step(1);
                let expected = (before.iter().zip(diffused(&before, shape[0], edge == "wrap")))
                    .map(|(&old, new)| if old < limit { new } else { old });
                assert!(expected.eq(patch_var(&world, "v")), "{shape:?}, {edge}, {when:?}");
            }
        }
    }
}

#[test]
fn a_cell_keeps_its_value_where_the_new_one_is_not_finite() {
    let step = json!({ "set": { "patch.v": "sqrt(patch.v - 0.5)" } });
    let mut world = patches("wrap", [37, 61], step);
    let before = patch_var(&world, "v");
    world.step(1);
    let expected = before.iter().map(|&old| if old < 0.5 { old } else { (old - 0.5).sqrt() });
    assert!(expected.eq(patch_var(&world, "v")));
    assert_eq!(world.messages().len(), 1);
}
