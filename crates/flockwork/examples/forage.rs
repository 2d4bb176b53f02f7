//! A new kind of agent and a new kind of thing: `cargo run --example forage`.

use flockwork::{Controls, Functions, Me, Neighbor, Thing, Tools, World};

const SCENE: &str = r#"{
  "dt": 0.01,
  "bounds": { "type": "walls", "min": [0, 0], "max": [1, 1] },
  "prefabs": { "forager": { "parent": "bug", "brain": "forage", "sensorRadius": 2 } },
  "spawn": [{ "prefab": "forager", "count": 3 }]
}"#;

fn forage(me: &mut Me, _: &[Neighbor], things: &[Thing], tools: &mut Tools) -> Controls {
    // After a collision it backs off for a while, or two foragers would block each other for ever.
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
    for [x, y] in [[0.2, 0.2], [0.8, 0.3], [0.5, 0.8], [0.15, 0.7]] {
        let thing =
            format!("{{ shape: circle, at: [{x}, {y}], radius: 0.03, layer: food, solid: false }}");
        food.push((world.add_obstacle(&thing)?, x, y));
    }
    while !food.is_empty() && world.time() < 60.0 {
        world.step(1);
        // A brain only senses and steers, so eating is the program's own rule.
        let bugs = world.agents(None);
        let is_reached = |x: f32, y: f32| {
            (0..bugs.id.len()).any(|i| (bugs.x[i] - x).abs().max((bugs.y[i] - y).abs()) < 0.04)
        };
        for (id, ..) in food.extract_if(.., |(_, x, y)| is_reached(*x, *y)) {
            println!("Food {id} was eaten after {:.2} s.", world.time());
            world.remove_obstacle(id)?;
        }
    }
    assert!(food.is_empty());
    Ok(())
}
