//! What the conditions and guards of a tree can test. The names are Terasology's.

/// Something that an agent has or lacks.
#[derive(Clone, Copy)]
pub enum Component {
    Fleeing,
    FleeOnHit,
    FindNearbyPlayers,
    AttackOnHit,
    TerritoryDistance,
    Health,
}

impl Component {
    /// Its bit in a set of components.
    #[inline(always)]
    pub fn bit(self) -> u32 {
        1 << self as u32
    }

    /// Its bit if `is_present`, and otherwise 0, without a branch.
    #[inline(always)]
    pub fn bit_if(self, is_present: bool) -> u32 {
        self.bit() * u32::from(is_present)
    }
}

pub const COMPONENT_NAMES: &[(&str, Component)] = &[
    ("Fleeing", Component::Fleeing),
    ("flee", Component::Fleeing),
    ("FleeOnHit", Component::FleeOnHit),
    ("FindNearbyPlayers", Component::FindNearbyPlayers),
    ("AttackOnHit", Component::AttackOnHit),
    ("TerritoryDistance", Component::TerritoryDistance),
    ("Health", Component::Health),
];

/// A value that belongs to one of the components.
#[derive(Clone, Copy)]
pub enum ComponentField {
    CharactersWithinRange,
    SearchRadius,
    Instigator,
    DistanceSquared,
    CurrentHealth,
    MaxHealth,
}

pub const FIELD_NAMES: &[(&str, ComponentField)] = &[
    ("charactersWithinRange", ComponentField::CharactersWithinRange),
    ("searchRadius", ComponentField::SearchRadius),
    ("instigator", ComponentField::Instigator),
    ("distanceSquared", ComponentField::DistanceSquared),
    ("currentHealth", ComponentField::CurrentHealth),
    ("maxHealth", ComponentField::MaxHealth),
];
