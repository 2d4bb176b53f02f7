//! A new kind of agent and a new kind of thing: `cargo run --example forage`.

use flockwork::{AgentTable, Controls, Functions, Me, Neighbor, Thing, Tools, World};

const SCENE: &str = r#"{
  "dt": 0.01,
  "bounds": { "type": "walls", "min": [0, 0], "max": [1, 1] },
  "prefabs": { "forager": { "parent": "bug", "brain": "forage", "sensorRadius": 2 } },
  "spawn": [{ "prefab": "forager", "count": 3 }]
}"#;

/// The centres of the pieces of food.
const FOOD: [[f32; 2]; 4] = [[0.2, 0.2], [0.8, 0.3], [0.5, 0.8], [0.15, 0.7]];
/// A bug eats a piece of food once it is this near to its centre, along both axes.
const REACH: f32 = 0.04;

/// A piece of food, which to the world is an obstacle that is not solid.
struct Food {
    id: u32,
    x: f32,
    y: f32,
}

impl Food {
    fn is_reached_by(&self, bugs: &AgentTable) -> bool {
        let is_near =
            |(x, y): (&f32, &f32)| (x - self.x).abs() < REACH && (y - self.y).abs() < REACH;
        bugs.x.iter().zip(&bugs.y).any(is_near)
    }
}

fn forage(me: &mut Me, _: &[Neighbor], things: &[Thing], tools: &mut Tools) -> Controls {
    // After a collision it backs off for a while, or two foragers would block each other for ever.
    // Its memory holds the time at which it stops backing off.
    if me.collided {
        me.memory = vec![tools.time + f64::from(tools.random())];
    }
    if me.memory.first().is_some_and(|&until| tools.time < until) {
        return Controls::new(-0.5, 2.0);
    }
    match things.iter().find(|thing| thing.layer() == "food") {
        Some(food) => Controls::new(1.0, 8.0 * me.angle_to(food.x, food.y)),
        None => Controls::new(0.0, 0.0),
    }
}

fn main() -> flockwork::Result<()> {
    let mut world =
        World::with_functions(SCENE, Some(7), Functions::new().brain("forage", forage))?;
    let mut food = Vec::new();
    for [x, y] in FOOD {
        let thing =
            format!("{{ shape: circle, at: [{x}, {y}], radius: 0.03, layer: food, solid: false }}");
        food.push(Food { id: world.add_obstacle(&thing)?, x, y });
    }
    while !food.is_empty() && world.time() < 60.0 {
        world.step(1);
        // A brain only senses and steers, so eating is the program's own rule.
        let bugs = world.agents(None);
        for eaten in food.extract_if(.., |piece| piece.is_reached_by(&bugs)) {
            println!("Food {} was eaten after {:.2} s.", eaten.id, world.time());
            world.remove_obstacle(eaten.id)?;
        }
    }
    assert!(food.is_empty());
    Ok(())
}
