//! Models that a scene writes for itself: vars, formulas, senses, steps, patches and measures.

mod determinism;
mod diffusion;
mod interpreter;
mod minds;
mod numbers;
mod population;
mod refusals;
mod rounds;
mod settings;

use crate::*;
use flockwork::Measurement;

const BODIES: [&str; 3] = ["bird", "walker", "bug"];

/// Dice whose first rolls differ widely from those of the next seed.
fn dice_of(seed: u64) -> Dice {
    Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// The values of an agents' var, in id order.
fn var(world: &World, name: &str) -> Vec<f32> {
    world.agents(None).var(name).expect("some prefab has the var").to_vec()
}

fn patch_var(world: &World, name: &str) -> Vec<f32> {
    let patches = world.patches().unwrap();
    patches.vars.iter().find(|(known, _)| *known == name).unwrap().1.to_vec()
}

fn measure(world: &World, formula: &str) -> f64 {
    world.measure(formula).unwrap().number().unwrap()
}

/// The name of each agent's prefab, in id order.
fn prefabs_of(world: &World) -> Vec<String> {
    world.agents(None).id.iter().map(|&id| world.inspect(id).unwrap().prefab).collect()
}

#[track_caller]
fn assert_one_message(world: &mut World, words: &str) {
    let messages = world.messages();
    assert!(messages.len() == 1 && messages[0].contains(words), "{words:?} in {messages:?}");
}

#[track_caller]
fn assert_solids_are_apart(world: &World, when: &str) {
    let view = world.view();
    let looks = world.looks();
    let look = |slot: usize| &looks[view.look[slot] as usize];
    let place = |slot: usize| [view.x[slot].into(), view.y[slot].into()];
    let bounds: Value = serde_json::from_str(&world.get("/bounds").unwrap()).unwrap();
    let apart = |a: [f64; 2], b: [f64; 2], axis: usize| {
        let direct = (a[axis] - b[axis]).abs();
        if bounds["type"] != "wrap" {
            return direct;
        }
        let [min, max] = ["min", "max"].map(|corner| bounds[corner][axis].as_f64().unwrap());
        direct.min(max - min - direct)
    };
    let solids: Vec<usize> = (0..view.id.len()).filter(|&slot| look(slot).body != "bird").collect();
    for (index, &a) in solids.iter().enumerate() {
        for &b in &solids[..index] {
            let [across, up] = [0, 1].map(|axis| apart(place(a), place(b), axis));
            let gap = across.hypot(up) - look(a).radius - look(b).radius;
            assert!(gap > -1e-5, "{when}: {} and {} overlap by {}", view.id[a], view.id[b], -gap);
        }
    }
}
