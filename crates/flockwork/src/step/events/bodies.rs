//! Where every agent is, and where it was a tick ago.

use super::EventContext;
use super::touch::Ball;
use crate::agents::columns::Columns;
use crate::base::memory::clear_with_room;
use crate::state::archetype::Archetype;

#[derive(Clone, Copy)]
pub struct TrackedBody {
    pub id: u32,
    pub is_solid: bool,
    pub now: Ball,
    /// As the last tick left it, before any edit. It is [`Ball::ABSENT`] for a newcomer.
    pub before: Ball,
}

impl TrackedBody {
    /// It touches nothing, and never has.
    pub const ABSENT: Self =
        Self { id: 0, is_solid: false, now: Ball::ABSENT, before: Ball::ABSENT };

    /// The agent with this id as it is at present, if it is alive.
    pub fn find(id: u32, EventContext { columns, archetypes, .. }: EventContext) -> Option<Self> {
        let slot = columns.find(id)?;
        Some(Self::in_slot(slot, columns, Form::of(&archetypes[columns.archetype_of(slot)])))
    }

    #[inline(always)]
    fn in_slot(slot: usize, columns: &Columns, Form { radius, is_solid }: Form) -> Self {
        let now = Ball::new(columns.position_xyz(slot), radius);
        Self { id: columns.id[slot], is_solid, now, before: Ball::ABSENT }
    }
}

/// What the bodies of one archetype share.
#[derive(Clone, Copy)]
struct Form {
    radius: f32,
    is_solid: bool,
}

impl Form {
    fn of(Archetype { settings, .. }: &Archetype) -> Self {
        Self { radius: settings.body.radius().get(), is_solid: settings.solid_radius().is_some() }
    }
}

#[derive(Default)]
pub struct Bodies {
    /// In id order, so nothing that is worked out from it depends on the order of storage.
    list: Vec<TrackedBody>,
    /// The list of the last tick.
    earlier: Vec<TrackedBody>,
    /// By archetype.
    forms: Vec<Form>,
}

impl Bodies {
    pub fn list(&self) -> &[TrackedBody] {
        &self.list
    }

    /// The agent with this id, if it is alive.
    pub fn find(&self, id: u32) -> Option<&TrackedBody> {
        let index = self.list.binary_search_by_key(&id, |body| body.id).ok()?;
        Some(&self.list[index])
    }

    /// Moves on by a tick.
    #[inline(never)]
    pub fn update(&mut self, EventContext { columns, archetypes, .. }: EventContext) {
        self.forms.clear();
        self.forms.extend(archetypes.iter().map(Form::of));
        std::mem::swap(&mut self.list, &mut self.earlier);
        clear_with_room(&mut self.list, columns.len());
        // A newcomer's id is above all earlier ones. So whoever is passed over here has died, and
        // once the earlier list runs out, all the rest are new.
        let mut earlier = self.earlier.iter();
        for slot in columns.in_id_order() {
            let body = TrackedBody::in_slot(slot, columns, self.forms[columns.archetype_of(slot)]);
            let before = earlier.find(|old| old.id == body.id).map_or(Ball::ABSENT, |old| old.now);
            self.list.push(TrackedBody { before, ..body });
        }
    }
}
