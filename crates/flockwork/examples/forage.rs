//! A new kind of agent and a new kind of thing: `cargo run --example forage`.
//!
//! The scene holds the whole model, so the program only runs it and reads a measure.

use flockwork::World;

const SCENE: &str = include_str!("../../../scenes/figures/forage.json");
/// The pieces of food that the scene starts with.
const FIRST_FOOD: f64 = 12.0;

fn main() -> flockwork::Result<()> {
    let mut world = World::new(SCENE, Some(7))?;
    world.step(3000);
    let eaten = world.measure("eaten")?.number().expect("a sum of numbers is a number");
    println!("The bugs ate {eaten} pieces of food in {:.0} s.", world.time());
    assert!(eaten > FIRST_FOOD);
    Ok(())
}
