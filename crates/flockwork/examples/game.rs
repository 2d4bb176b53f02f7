//! A hero chases the nearest orange bird, and counts whom it touches.

use flockwork::{AgentChange, EventKind, Placement, World};

fn main() -> flockwork::Result<()> {
    let mut world = World::new("three-flocks", Some(7))?;
    world.keep_events(true);
    world.stop_recording();
    let hero = world.spawn("bird", Placement::at([0.0, 0.0]))?[0];
    world.set_agent(hero, AgentChange::default().skin("red").speed_factor(1.5))?;

    let mut touches = 0;
    for _ in 0..600 {
        let me = world.inspect(hero)?;
        if let Some(&nearest) = world.near([me.x, me.y], 30.0, Some("orange"))?.first() {
            let prey = world.inspect(nearest)?;
            world.drive(hero, [9.0 * (prey.x - me.x), 9.0 * (prey.y - me.y)])?;
        }
        world.step(1);
        // The hero is the newest agent, and a contact names the lower id first.
        let events = world.events()?.list;
        let is_touch = |event: &&flockwork::Event| {
            event.kind == EventKind::Contact && event.other == Some(hero)
        };
        touches += events.iter().filter(is_touch).count();
    }
    println!("The hero touched a bird {touches} times.");
    Ok(())
}
