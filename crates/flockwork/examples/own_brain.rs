//! Writes a bug's AI in Rust: `cargo run --example own_brain`.

use flockwork::{Assignment, Brain, Controls, Me, Neighbor, Thing, Tools, World};

/// Keeps its distance from the nearest bug.
struct Shy;

impl Brain for Shy {
    fn think(&mut self, me: &mut Me, agents: &[Neighbor], _: &[Thing], _: &mut Tools) -> Controls {
        let Some(nearest) = agents.first() else {
            return Controls::new(0.0, 0.0);
        };
        // It heads for the point that lies opposite the other bug.
        let away_x = 2.0 * me.x - nearest.x;
        let away_y = 2.0 * me.y - nearest.y;
        Controls::new(1.0, 4.0 * me.angle_to(away_x, away_y))
    }
}

fn main() -> flockwork::Result<()> {
    let mut world = World::new("swarm", Some(7))?;
    world.step(1000);
    let gathered = world.metrics(None).nearest_distance;
    world.define_brain("shy", Shy)?;
    world.assign("bugs", Assignment::Brain("shy"), None)?;
    world.step(1000);
    let spread = world.metrics(None).nearest_distance;
    println!("The nearest bug was {gathered:.3} away, and is now {spread:.3} away.");
    assert!(spread > 2.0 * gathered);
    Ok(())
}
