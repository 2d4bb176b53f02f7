//! The whole of a world as bytes: a header, and then `Saved` and each agent in postcard.

use super::Stored;
use crate::agents::agent_state::{AgentState, Blackboard, Visitor};
use crate::agents::groups::Groups;
use crate::base::digest::Digest;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::decode;
use crate::json::quantity::Point;
use crate::scene::library::Library;
use crate::scene::{Prefab, Scene};
use crate::space::bounds::FARTHEST;
use crate::space::environment::Player;
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::settings::ObstacleSettings;
use crate::state::State;
use crate::state::archetype::{Archetype, AssignedMind};
use crate::step::trees::{CompiledTree, FlockCenter, Sources};
use glam::Vec2;
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"FLOCKWRK";
const VERSION: u32 = 1;
/// The magic number, the version, the payload's length and its checksum.
pub const HEADER: usize = 8 + 4 + 8 + 8;

#[derive(Serialize, Deserialize)]
struct Saved {
    seed: u32,
    tick: u64,
    count: u32,
    last_id: u32,
    epoch: crate::space::environment::Epoch,
    scene: Stored<Scene>,
    library: Library,
    archetypes: Vec<Archetype>,
    programs: Vec<Sources>,
    obstacles: Vec<(u32, Stored<ObstacleSettings>, Option<Stored<Point>>)>,
    last_obstacle_id: u32,
    player: Player,
    groups: Groups,
    flock_centers: Vec<FlockCenter>,
    may_overlap: bool,
}

/// An id, a kind, a position, a heading, a speed and a life.
type SavedAgent<L> = (u32, u32, Vec2, Vec2, f32, Option<L>);

fn checksum(payload: &[u8]) -> u64 {
    let mut digest = Digest::default();
    digest.bytes(payload);
    digest.finish()
}

/// Fills in the header, for which `bytes` starts with room.
pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let (header, payload) = bytes.split_at_mut(HEADER);
    let (length, checksum) =
        ((payload.len() as u64).to_le_bytes(), checksum(payload).to_le_bytes());
    header.copy_from_slice(&[&MAGIC[..], &VERSION.to_le_bytes(), &length, &checksum].concat());
    bytes
}

/// The payload of a snapshot whose header is in order.
fn unwrap(bytes: &[u8]) -> Result<&[u8]> {
    if !bytes.starts_with(MAGIC) && (bytes.is_empty() || !MAGIC.starts_with(bytes)) {
        return Err(Error::corrupt("This is not a Flockwork snapshot."));
    }
    let Some((header, payload)) = bytes.split_at_checked(HEADER) else {
        return Err(Error::corrupt("The snapshot is cut short."));
    };
    let number = |from: usize, to: usize| {
        header[from..to].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    let (version, length) = (number(8, 12), number(12, 20));
    if version > VERSION.into() {
        let cause = format!(
            "The snapshot is of version {version}, and this release reads up to {VERSION}. Update Flockwork."
        );
        return Err(Error::new(ErrorCode::Version, cause));
    }
    if (payload.len() as u64) < length {
        return Err(Error::corrupt(format!(
            "The snapshot is cut short: it holds {} of {length} bytes.",
            payload.len()
        )));
    }
    if version == 0 || payload.len() as u64 != length || checksum(payload) != number(20, 28) {
        return Err(Error::corrupt("The snapshot is damaged: its checksum does not match."));
    }
    Ok(payload)
}

fn ensure(holds: bool, otherwise: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::corrupt(format!("The snapshot's contents are impossible: {otherwise}.")))
    }
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T> {
    let unreadable =
        |_| Error::corrupt("The snapshot's contents are impossible: they cannot be read.");
    postcard::take_from_bytes(bytes).map_err(unreadable).map(|(value, rest)| {
        *bytes = rest;
        value
    })
}

/// Whether all that it was shown could have come from a run.
struct Soundness(bool);

impl Visitor for Soundness {
    fn flags(&mut self, _: &[bool]) {}

    fn vector(&mut self, vector: Option<Vec2>) {
        self.0 &= vector.is_none_or(|vector| vector.abs().cmple(Vec2::splat(4.0 * FARTHEST)).all());
    }

    fn rest(&mut self, blackboard: &Blackboard) {
        self.0 &= blackboard.cursor.is_valid()
            && blackboard.numbers.iter().all(|number| number.is_finite());
        self.0 &= blackboard.multiplier.is_none_or(|multiplier| (0.0..=1e6).contains(&multiplier));
        self.0 &= blackboard.json.is_empty()
            || decode::parse(&blackboard.json).is_ok_and(|memory| memory.is_map());
    }
}

impl State {
    pub fn snapshot(&self) -> Vec<u8> {
        let (environment, columns) = (&self.environment, &self.agents.columns);
        let obstacle =
            |it: &Obstacle| (it.id, Stored::new(it.original.clone()), it.moved_to.map(Stored::new));
        let saved = Saved {
            seed: environment.seed,
            tick: environment.tick,
            count: columns.len() as u32,
            last_id: self.last_id,
            epoch: environment.epoch,
            scene: Stored(self.scene.clone()),
            library: self.library.clone(),
            archetypes: self.archetypes.list.clone(),
            programs: self
                .archetypes
                .programs
                .iter()
                .map(|program| program.sources.clone())
                .collect(),
            obstacles: environment.obstacles.list().iter().map(obstacle).collect(),
            last_obstacle_id: environment.obstacles.last_id,
            player: environment.player,
            groups: self.groups.clone(),
            flock_centers: self.flock_centers.clone(),
            may_overlap: self.may_overlap,
        };
        let mut bytes = postcard::to_extend(&saved, vec![0; HEADER]).expect("a vector grows");
        bytes.reserve(28 * columns.len());
        for slot in columns.in_id_order() {
            let agent: SavedAgent<&AgentState> = (
                columns.id[slot],
                columns.archetype[slot],
                columns.position(slot),
                columns.direction(slot),
                columns.speed[slot],
                self.agents.states.get(slot),
            );
            bytes = postcard::to_extend(&agent, bytes).expect("a vector grows");
        }
        seal(bytes)
    }

    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        let mut bytes = unwrap(bytes)?;
        let saved: Saved = take(&mut bytes)?;
        limits::AGENTS.check(saved.count.into())?;
        limits::TICKS_IN_ALL.check(saved.tick)?;
        ensure(saved.count as usize <= bytes.len() / 23, "it claims more agents than it holds")?;
        let count = saved.count;
        let mut state = Self::from_saved(saved)?;
        state.agents.reserve(count as usize, false);
        for _ in 0..count {
            state.restore_agent(take(&mut bytes)?)?;
        }
        ensure(bytes.is_empty(), "there is more after the last agent")?;
        state.recompile().map(|()| state)
    }

    fn from_saved(saved: Saved) -> Result<Self> {
        limits::OBSTACLES.check_len(saved.obstacles.len())?;
        limits::ARCHETYPES.check_len(saved.archetypes.len())?;
        limits::IDS.check(saved.last_id.into())?;
        let Saved { library, groups, .. } = &saved;
        for count in [
            saved.programs.len(),
            groups.list.len(),
            library.brains.len(),
            library.actions.len(),
            library.entries.len() / 3,
        ] {
            limits::NAMED_THINGS.check_len(count)?;
        }
        limits::SANDBOXED_BRAINS
            .check_len(library.brains.iter().filter(|it| it.source.is_some()).count())?;
        let mut state = Self::empty(Scene::read(&decode::to_value(&*saved.scene))?, saved.seed);
        let environment = &mut state.environment;
        (environment.tick, environment.epoch, environment.player) =
            (saved.tick, saved.epoch, saved.player);
        ensure(
            saved.epoch.tick <= saved.tick && (0.0..1e16).contains(&saved.epoch.time),
            "its clock runs backwards",
        )?;
        for (id, settings, moved_to) in &saved.obstacles {
            ensure(
                environment.obstacles.last_id < *id && *id <= saved.last_obstacle_id,
                "obstacle ids are out of order",
            )?;
            environment.obstacles.list_mut().push(Obstacle::new(
                *id,
                (**settings).clone(),
                moved_to.as_deref().copied(),
            )?);
            environment.obstacles.last_id = *id;
        }
        environment.obstacles.last_id = saved.last_obstacle_id;
        let mut sound = Soundness(saved.player.last_position.is_some() || !saved.player.is_present);
        saved
            .flock_centers
            .iter()
            .map(|rally| Some(rally.centre))
            .chain([saved.player.last_position])
            .for_each(|it| sound.vector(it));
        ensure(sound.0, "the player or a flock's centre is nowhere")?;
        for (index, group) in groups.list.iter().enumerate() {
            let is_sound = group.hive.as_ref().is_none_or(|hive| {
                hive.cursor.is_valid() && hive.unison == hive.unison_tree().is_some()
            });
            ensure(
                is_sound && groups.index(&group.label) == Some(index),
                "a hive contradicts itself",
            )?;
        }
        for sources in &saved.programs {
            state.archetypes.learn(CompiledTree::relink(sources, library)?);
        }
        (state.library, state.groups, state.flock_centers) =
            (saved.library, saved.groups, saved.flock_centers);
        (state.last_id, state.may_overlap) = (saved.last_id, saved.may_overlap);
        saved.archetypes.iter().try_for_each(|archetype| state.check_kind(archetype))?;
        state.archetypes.list = saved.archetypes;
        Ok(state)
    }

    fn check_kind(&self, archetype: &Archetype) -> Result<()> {
        Prefab::read(decode::to_value(&*archetype.settings))?;
        limits::LABELS.check_len(archetype.groups.len())?;
        ensure((0.0..=1000.0).contains(&archetype.speed_factor), "a speed factor is out of range")?;
        let is_unison =
            archetype.hive.as_ref().map(|label| self.groups.hive(label).map(|hive| hive.unison));
        ensure(
            is_unison.unwrap_or(Some(false))
                == Some(archetype.assigned == Some(AssignedMind::Unison)),
            "an agent is at odds with its hive",
        )?;
        for mind in archetype.assigned.iter().cloned().chain(archetype.own_mind()) {
            match mind {
                AssignedMind::Steering(steering) => steering.check()?,
                AssignedMind::Brain(name) => self.library.check_brain(&name)?,
                AssignedMind::Tree { name, .. } => {
                    ensure(self.archetypes.program(&name).is_some(), "an agent's tree is missing")?
                }
                AssignedMind::Unison => {}
            }
        }
        Ok(())
    }

    fn restore_agent(
        &mut self,
        (id, archetype, at, dir, speed, life): SavedAgent<AgentState>,
    ) -> Result<()> {
        let previous = self.agents.columns.id.last().copied().unwrap_or(0);
        ensure(previous < id && id <= self.last_id, "agent ids are out of order")?;
        ensure((archetype as usize) < self.archetypes.list.len(), "an agent is of no kind")?;
        let mut sound = Soundness(
            (dir.length() - 1.0).abs() < 1e-3 && self.environment.bounds.contains(at, 0.0),
        );
        [at, Vec2::splat(speed)].into_iter().for_each(|vector| sound.vector(Some(vector)));
        life.iter().for_each(|life| life.visit(&mut sound));
        ensure(sound.0, "an agent's place, motion or mind is out of range")?;
        let slot = self.agents.push(id, archetype, at, dir, speed);
        if let Some(life) = life {
            self.agents.states.begin(slot, || life);
        }
        Ok(())
    }
}
