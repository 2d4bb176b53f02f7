//! The whole of a world as bytes: a header, and then `Saved` and each agent in postcard.

use super::Stored;
use crate::agents::agent_state::{Board, Life, Visitor};
use crate::agents::groups::Groups;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::base::random::Digest;
use crate::json::decode;
use crate::json::quantity::Point;
use crate::scene::library::Library;
use crate::scene::{Prefab, Scene};
use crate::space::bounds::FARTHEST;
use crate::space::obstacles::{Obstacle, ObstacleSettings};
use crate::state::archetype::{Given, Kind};
use crate::state::{Player, State};
use crate::step::trees::{Program, Rally, Sources};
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
    epoch: (u64, f64),
    scene: Stored<Scene>,
    library: Library,
    kinds: Vec<Kind>,
    programs: Vec<Sources>,
    obstacles: Vec<(u32, Stored<ObstacleSettings>, Option<Stored<Point>>)>,
    last_obstacle_id: u32,
    player: Player,
    groups: Groups,
    rallies: Vec<Rally>,
    is_unsettled: bool,
}

/// An id, a kind, a position, a heading, a speed and a life.
type SavedAgent<L> = (u32, u32, Vec2, Vec2, f32, Option<L>);

fn checksum(payload: &[u8]) -> u64 {
    let mut digest = Digest::default();
    digest.bytes(payload);
    digest.0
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

    fn rest(&mut self, board: &Board) {
        self.0 &= board.place.is_valid() && board.numbers.iter().all(|number| number.is_finite());
        self.0 &= board.multiplier.is_none_or(|multiplier| (0.0..=1e6).contains(&multiplier));
        self.0 &=
            board.json.is_empty() || decode::parse(&board.json).is_ok_and(|memory| memory.is_map());
    }
}

impl State {
    pub fn snapshot(&self) -> Vec<u8> {
        let (field, columns) = (&self.field, &self.agents.columns);
        let obstacle =
            |it: &Obstacle| (it.id, Stored::new(it.original.clone()), it.moved_to.map(Stored::new));
        let saved = Saved {
            seed: field.seed,
            tick: field.tick,
            count: columns.len() as u32,
            last_id: self.last_id,
            epoch: field.epoch,
            scene: Stored(self.scene.clone()),
            library: self.library.clone(),
            kinds: self.cast.kinds.clone(),
            programs: self.cast.programs.iter().map(|program| program.sources.clone()).collect(),
            obstacles: field.obstacles.list().iter().map(obstacle).collect(),
            last_obstacle_id: field.obstacles.last_id,
            player: field.player,
            groups: self.groups.clone(),
            rallies: self.rallies.clone(),
            is_unsettled: self.is_unsettled,
        };
        let mut bytes = postcard::to_extend(&saved, vec![0; HEADER]).expect("a vector grows");
        bytes.reserve(28 * columns.len());
        for slot in columns.in_id_order() {
            let agent: SavedAgent<&Life> = (
                columns.id[slot],
                columns.kind[slot],
                columns.at(slot),
                columns.dir(slot),
                columns.speed[slot],
                self.agents.lives.get(slot),
            );
            bytes = postcard::to_extend(&agent, bytes).expect("a vector grows");
        }
        seal(bytes)
    }

    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        let mut bytes = unwrap(bytes)?;
        let saved: Saved = take(&mut bytes)?;
        limits::AGENTS.check(saved.count.into())?;
        limits::TICK.check(saved.tick)?;
        ensure(saved.count as usize <= bytes.len() / 23, "it claims more agents than it holds")?;
        let count = saved.count;
        let mut state = Self::from_saved(saved)?;
        state.agents.reserve(count as usize, false);
        for _ in 0..count {
            state.restore_agent(take(&mut bytes)?)?;
        }
        ensure(bytes.is_empty(), "there is more after the last agent")?;
        state.recast().map(|()| state)
    }

    fn from_saved(saved: Saved) -> Result<Self> {
        limits::OBSTACLES.check_len(saved.obstacles.len())?;
        limits::KINDS.check_len(saved.kinds.len())?;
        limits::IDS.check(saved.last_id.into())?;
        let Saved { library, groups, .. } = &saved;
        for count in [
            saved.programs.len(),
            groups.list.len(),
            library.brains.len(),
            library.actions.len(),
            library.entries.len() / 3,
        ] {
            limits::NAMED.check_len(count)?;
        }
        limits::SOURCES
            .check_len(library.brains.iter().filter(|it| it.source.is_some()).count())?;
        let mut state = Self::empty(Scene::read(&decode::to_value(&*saved.scene))?, saved.seed);
        let field = &mut state.field;
        (field.tick, field.epoch, field.player) = (saved.tick, saved.epoch, saved.player);
        ensure(
            saved.epoch.0 <= saved.tick && (0.0..1e16).contains(&saved.epoch.1),
            "its clock runs backwards",
        )?;
        for (id, settings, moved_to) in &saved.obstacles {
            ensure(
                field.obstacles.last_id < *id && *id <= saved.last_obstacle_id,
                "obstacle ids are out of order",
            )?;
            field.obstacles.list_mut().push(Obstacle::new(
                *id,
                (**settings).clone(),
                moved_to.as_deref().copied(),
            )?);
            field.obstacles.last_id = *id;
        }
        field.obstacles.last_id = saved.last_obstacle_id;
        let mut sound = Soundness(saved.player.place.is_some() || !saved.player.is_present);
        saved
            .rallies
            .iter()
            .map(|rally| Some(rally.centre))
            .chain([saved.player.place])
            .for_each(|it| sound.vector(it));
        ensure(sound.0, "the player or a flock's centre is nowhere")?;
        for (index, group) in groups.list.iter().enumerate() {
            let is_sound = group.hive.as_ref().is_none_or(|hive| {
                hive.place.is_valid() && hive.unison == hive.unison_tree().is_some()
            });
            ensure(
                is_sound && groups.index(&group.label) == Some(index),
                "a hive contradicts itself",
            )?;
        }
        for sources in &saved.programs {
            state.cast.learn(Program::relink(sources, library)?);
        }
        (state.library, state.groups, state.rallies) = (saved.library, saved.groups, saved.rallies);
        (state.last_id, state.is_unsettled) = (saved.last_id, saved.is_unsettled);
        saved.kinds.iter().try_for_each(|kind| state.check_kind(kind))?;
        state.cast.kinds = saved.kinds;
        Ok(state)
    }

    fn check_kind(&self, kind: &Kind) -> Result<()> {
        Prefab::read(decode::to_value(&*kind.settings))?;
        limits::LABELS.check_len(kind.groups.len())?;
        ensure((0.0..=1000.0).contains(&kind.factor), "a speed factor is out of range")?;
        let is_unison =
            kind.hive.as_ref().map(|label| self.groups.hive(label).map(|hive| hive.unison));
        ensure(
            is_unison.unwrap_or(Some(false)) == Some(kind.given == Some(Given::Unison)),
            "an agent is at odds with its hive",
        )?;
        for mind in kind.given.iter().cloned().chain(kind.own_mind()) {
            match mind {
                Given::Steering(steering) => steering.check()?,
                Given::Brain(name) => self.library.check_brain(&name)?,
                Given::Tree { name, .. } => {
                    ensure(self.cast.program(&name).is_some(), "an agent's tree is missing")?
                }
                Given::Unison => {}
            }
        }
        Ok(())
    }

    fn restore_agent(&mut self, (id, kind, at, dir, speed, life): SavedAgent<Life>) -> Result<()> {
        let previous = self.agents.columns.id.last().copied().unwrap_or(0);
        ensure(previous < id && id <= self.last_id, "agent ids are out of order")?;
        ensure((kind as usize) < self.cast.kinds.len(), "an agent is of no kind")?;
        let mut sound =
            Soundness((dir.length() - 1.0).abs() < 1e-3 && self.field.bounds.contains(at, 0.0));
        [at, Vec2::splat(speed)].into_iter().for_each(|vector| sound.vector(Some(vector)));
        life.iter().for_each(|life| life.visit(&mut sound));
        ensure(sound.0, "an agent's place, motion or mind is out of range")?;
        let slot = self.agents.push(id, kind, at, dir, speed);
        if let Some(life) = life {
            self.agents.lives.begin(slot, || life);
        }
        Ok(())
    }
}
