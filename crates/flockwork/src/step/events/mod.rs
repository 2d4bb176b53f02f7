//! The event system: it tells a program what has happened to agents. It only reads the world.
//!
//! Births, deaths and the like are written to the [`log`] by whatever brings them about. Contacts
//! are found here, at the end of each tick. A pair is in contact for either of two reasons:
//!
//! - It touches. Touching agents can be too many pairs to list, so [`bodies`] remembers where each
//!   agent was, and [`pair_tree`] finds those that touch now and did not then. [`barriers`] lists
//!   who touches an obstacle or a wall.
//! - One has stopped the other's move. The motion and collision systems note that in [`stops`], and
//!   [`stopped_pairs`] follows the pair until it parts.

mod barriers;
mod bodies;
pub mod log;
mod pair;
mod pair_tree;
mod stopped_pairs;
pub mod stops;
mod touch;

use crate::agents::columns::Columns;
use crate::space::barrier::Barrier;
use crate::space::environment::Environment;
use crate::state::archetypes::Archetypes;
use bodies::{Bodies, TrackedBody};
use log::{Event, EventKind, Events};
use pair::Pair;
use pair_tree::PairTree;
use stopped_pairs::StoppedPairs;
use stops::Stops;
use touch::Ruler;

/// What the event system reads.
#[derive(Clone, Copy)]
pub struct EventContext<'a> {
    pub columns: &'a Columns,
    pub archetypes: &'a Archetypes,
    pub environment: &'a Environment,
}

/// It exists only in a world that keeps events. Nothing in it is saved or hashed.
#[derive(Default)]
pub struct EventSystem {
    pub log: Events,
    pub stops: Stops,
    bodies: Bodies,
    tree: PairTree,
    stopped_by_agents: StoppedPairs,
    stopped_by_barriers: StoppedPairs,
    /// The agents that touch a barrier, in ascending order.
    at_barriers: Vec<Pair>,
    /// The same a tick ago.
    were_at_barriers: Vec<Pair>,
    /// The contacts of one kind that begin on this tick.
    begun: Vec<Pair>,
}

impl EventSystem {
    /// Before the first tick nothing has been reported, so all that touches will be. In the middle of
    /// a run, what touches already is taken to have begun earlier.
    pub fn new(context: EventContext) -> Self {
        let mut system = Self::default();
        if context.environment.tick > 0 {
            system.look(context);
        }
        system
    }

    /// Measures how far apart this tick's stops have left their pairs. It comes before a model can
    /// give anyone a new place.
    #[inline(never)]
    pub fn measure_stops(&mut self, context: EventContext) {
        let ruler = Ruler::new(&context.environment.bounds);
        let body = |id| TrackedBody::find(id, context);
        self.stopped_by_agents.take_in(self.stops.by_agents.get_mut(), &|pair| {
            Some(ruler.distance(body(pair.id())?.now, body(pair.other())?.now))
        });
        self.stopped_by_barriers.take_in(self.stops.by_barriers.get_mut(), &|pair| {
            barriers::distance(&body(pair.id())?, pair.barrier(), context.environment)
        });
    }

    /// Logs the contacts that have begun on the tick that has just ended.
    #[inline(never)]
    pub fn note_contacts(&mut self, context: EventContext) {
        self.look(context);
        self.note_contacts_of_agents(context);
        self.note_contacts_with_barriers(context);
    }

    fn look(&mut self, context: EventContext) {
        self.bodies.update(context);
        std::mem::swap(&mut self.at_barriers, &mut self.were_at_barriers);
        barriers::list_touching(self.bodies.list(), context.environment, &mut self.at_barriers);
    }

    fn note_contacts_of_agents(&mut self, context: EventContext) {
        let Self { log, bodies, tree, stopped_by_agents: stopped, begun, .. } = self;
        let ruler = Ruler::new(&context.environment.bounds);
        let bodies_of = |pair: Pair| bodies.find(pair.id()).zip(bodies.find(pair.other()));
        tree.find_new_pairs(bodies.list(), ruler, begun);
        begun.extend(stopped.fresh().filter(|&pair| {
            bodies_of(pair).is_some_and(|(a, b)| !ruler.touch(a.before, b.before))
        }));
        stopped.keep_only_new(begun);
        // A pair that touches parts as any other does, so its stop is forgotten.
        stopped.end_tick(&|pair| {
            let (a, b) = bodies_of(pair)?;
            (!ruler.touch(a.now, b.now)).then(|| ruler.distance(a.now, b.now))
        });

        for pair in begun {
            let event = Event::new(EventKind::Contact, context.environment.tick, pair.id());
            log.note(Event { other: Some(pair.other()), ..event });
        }
    }

    fn note_contacts_with_barriers(&mut self, EventContext { environment, .. }: EventContext) {
        let Self { log, bodies, at_barriers, stopped_by_barriers: stopped, begun, .. } = self;
        begun.clone_from(at_barriers);
        begun.extend(stopped.fresh().filter(|pair| bodies.find(pair.id()).is_some()));
        begun.retain(|pair| self.were_at_barriers.binary_search(pair).is_err());
        stopped.keep_only_new(begun);
        stopped.end_tick(&|pair| {
            if at_barriers.binary_search(&pair).is_ok() {
                return None;
            }
            barriers::distance(bodies.find(pair.id())?, pair.barrier(), environment)
        });

        for pair in begun {
            let event = Event::new(EventKind::Contact, environment.tick, pair.id());
            log.note(match pair.barrier() {
                Barrier::Obstacle(id) => Event { obstacle: Some(id), ..event },
                Barrier::Walls => Event { wall: true, ..event },
            });
        }
    }
}
