//! Routes are found wherever there is a way with a little room to spare, and walkers get there.

mod arriving;
mod failing;
mod layouts;
mod wrapped;

use crate::*;
use flockwork::{Me, Outcome, Tools};
use std::cell::Cell;
use std::rc::Rc;

/// A walker, whose id is 1, with a tree that takes it to a goal and then stands still.
struct Errand {
    world: World,
    goal: Rc<Cell<[f64; 2]>>,
    /// How often the tree has started, found a route, and come to its end.
    starts: Rc<Cell<u32>>,
    routes: Rc<Cell<u32>>,
    arrivals: Rc<Cell<u32>>,
}

/// How an errand's walker is built, and how near it goes to each waypoint.
#[derive(Clone, Copy, Debug)]
struct Gait {
    radius: f64,
    speed: f64,
    distance: f64,
}

const DEER: Gait = Gait { radius: 0.3, speed: 3.0, distance: 0.2 };

impl Errand {
    /// `scene` has the bounds and the obstacles.
    fn new(mut scene: Value, gait: Gait, from: [f64; 2], to: [f64; 2]) -> Self {
        let walk = json!({ "move_to": { "distance": gait.distance } });
        let tree = json!({ "sequence": [
            "start", "aim", "find_path", "route",
            { "move_along_path": { "child": walk } },
            "arrive", "running",
        ] });
        let body = json!({
            "type": "walker", "radius": gait.radius, "speed": gait.speed, "speedMultiplier": 1,
        });
        scene["assets"] = json!({ "errand.behavior": tree.to_string() });
        scene["prefabs"] = json!({ "runner": { "body": body, "behavior": "errand" } });
        scene["spawn"] = json!([{ "prefab": "runner", "at": from }]);
        Self::open(to, |functions| {
            World::with_functions(&scene.to_string(), Some(1), functions).unwrap()
        })
    }

    fn open(to: [f64; 2], make_world: impl FnOnce(Functions) -> World) -> Self {
        let goal = Rc::new(Cell::new(to));
        let aimed_at = goal.clone();
        let mut functions = Functions::new().action("aim", move |_, _, tools| {
            tools.set_target(aimed_at.get().map(|x| x as f32));
            Outcome::Success
        });
        let counters: [Rc<Cell<u32>>; 3] = Default::default();
        for (name, counter) in ["start", "route", "arrive"].into_iter().zip(counters.clone()) {
            functions = functions.action(name, move |_: &mut Me, _: &str, _: &mut Tools| {
                counter.set(counter.get() + 1);
                Outcome::Success
            });
        }
        let [starts, routes, arrivals] = counters;
        Self { world: make_world(functions), goal, starts, routes, arrivals }
    }

    /// The same errand by way of a snapshot, so with nothing in working memory.
    fn restored(&self) -> Self {
        let snapshot = self.world.snapshot();
        Self::open(self.goal.get(), |functions| World::restore(&snapshot, functions).unwrap())
    }

    fn position(&self) -> [f64; 2] {
        position(&self.world, 1)
    }

    /// Steps until the tree has come to its end. Gives the seconds that took, if it did in time.
    fn seconds_to_arrive(&mut self, most: f64) -> Option<f64> {
        let start = self.world.time();
        while self.arrivals.get() == 0 {
            if self.world.time() - start > most {
                return None;
            }
            self.world.step(1);
        }
        Some(self.world.time() - start)
    }
}

fn wall(from: [f64; 2], to: [f64; 2], thickness: f64) -> Value {
    json!({ "shape": "segment", "from": from, "to": to, "thickness": thickness })
}
