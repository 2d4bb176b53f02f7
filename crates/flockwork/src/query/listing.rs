//! Lists of agents, looks, groups and settings.

use crate::agents::agent_state::VisualCues;
use crate::base::math::heading;
use crate::json::{decode, pointer};
use crate::scene::library::AssetKind;
use crate::scene::prefab::Silhouette;
use crate::state::State;
use crate::state::archetype::{Archetype, AssignedMind, CompiledArchetype, Mind};
use flockwork_reader::names::same;
use flockwork_reader::{Data, Value};
use serde::Serialize;

/// Copies of agents' columns, in id order.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentTable {
    /// The ids.
    pub id: Vec<u32>,
    /// The positions.
    pub x: Vec<f32>,
    /// The positions; y points up.
    pub y: Vec<f32>,
    /// In radians, counter-clockwise from +x.
    pub heading: Vec<f32>,
    /// Along the heading, in units a second.
    pub speed: Vec<f32>,
}

/// What a renderer needs to know of the agents that share it.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Look {
    /// The name of their prefab.
    pub prefab: String,
    /// `bird`, `walker` or `bug`.
    pub body: &'static str,
    /// Their colour.
    pub skin: String,
    /// The radius of their bodies.
    pub radius: f64,
    /// Their group labels.
    pub groups: Vec<String>,
    /// The label of their hive.
    pub hive: Option<String>,
    /// Whether that hive runs one tree for all of them.
    pub unison: bool,
    /// Whether their mind may react to the player.
    pub senses_player: bool,
    /// Whether they steer round obstacles.
    pub avoids_obstacles: bool,
    silhouette: Option<Silhouette>,
}

/// A label that is registered, or that some agent carries.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupInfo {
    /// The label.
    pub label: String,
    /// The ids of its carriers.
    pub members: Vec<u32>,
    /// Its hive, if it has one.
    pub hive: Option<HiveInfo>,
}

/// A hive.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HiveInfo {
    /// Its id. Hives are numbered apart from agents.
    pub id: u32,
    /// The tree that it was registered with or last passed on.
    pub behavior: Option<String>,
    /// Whether it runs one tree for all of its members.
    pub unison: bool,
    /// The ids of its members.
    pub members: Vec<u32>,
}

/// How long a collision, a blow or a wound shows, in seconds.
const SIGN_TIME: f32 = 0.25;

impl State {
    pub fn agent_table(&self, group: Option<&str>) -> AgentTable {
        let (slots, columns) = (
            self.slots(&|archetype| group.is_none_or(|label| archetype.carries(label))),
            &self.agents.columns,
        );
        let column = |read: &dyn Fn(usize) -> f32| slots.iter().map(|&slot| read(slot)).collect();
        AgentTable {
            id: slots.iter().map(|&slot| columns.id[slot]).collect(),
            x: column(&|slot| columns.x[slot]),
            y: column(&|slot| columns.y[slot]),
            heading: column(&|slot| heading(columns.direction(slot))),
            speed: column(&|slot| columns.speed[slot]),
        }
    }

    pub fn looks(&self) -> Vec<Look> {
        let plan = |role: &CompiledArchetype| {
            if let Mind::Steering(plan) = role.mind {
                Some(&self.archetypes.plans[plan as usize])
            } else {
                None
            }
        };
        let look = |(archetype, role): (&Archetype, &CompiledArchetype)| Look {
            prefab: (*archetype.prefab).to_owned(),
            body: archetype.settings.body.name(),
            skin: archetype.skin().to_owned(),
            radius: archetype.settings.body.radius().precise(),
            groups: archetype.groups.iter().map(|label| (**label).to_owned()).collect(),
            hive: archetype.hive.as_deref().map(str::to_owned),
            unison: archetype.assigned == Some(AssignedMind::Unison),
            senses_player: plan(role)
                .map_or(matches!(role.mind, Mind::Tree(_)), |plan| plan.steering.targets_player()),
            avoids_obstacles: plan(role).is_some_and(|plan| !plan.layers.is_empty()),
            silhouette: archetype.settings.silhouette,
        };
        self.archetypes.list.iter().zip(&self.archetypes.compiled).map(look).collect()
    }

    /// For each slot: 1 walking, 2 just collided, 4 just struck a blow, 8 just hurt, 16 fleeing.
    pub fn poses(&self, poses: &mut Vec<u8>) {
        let is_recent = |stamp: u32| {
            stamp != 0
                && self.environment.timestamp().wrapping_sub(stamp) as f32
                    <= (SIGN_TIME / self.environment.dt).max(1.0)
        };
        poses.resize(self.agents.columns.len(), 0);
        if self.agents.states.is_empty() {
            return poses.fill(0);
        }
        for (slot, pose) in poses.iter_mut().enumerate() {
            *pose = self.agents.states.get(slot).map_or(0, |life| {
                let VisualCues { bumped, struck, hurt, .. } = life.cues;
                let flags = [
                    life.blackboard.is_walking,
                    is_recent(bumped),
                    is_recent(struck),
                    is_recent(hurt),
                    life.is_fleeing,
                ];
                flags.iter().rfold(0, |pose, &flag| pose << 1 | u8::from(flag))
            });
        }
    }

    /// Every label that is registered or carried, in alphabetical order.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels: Vec<&str> = Vec::new();
        let carried = self.archetypes.list.iter().flat_map(|archetype| &archetype.groups);
        for label in self.groups.list.iter().map(|group| &group.label).chain(carried) {
            if let Err(index) = labels.binary_search(&&**label) {
                labels.insert(index, label);
            }
        }
        labels
    }

    pub fn group_list(&self) -> Vec<GroupInfo> {
        let info = |label: &str| GroupInfo {
            label: label.to_owned(),
            members: self.ids(&|archetype| archetype.carries(label)),
            hive: self.groups.hive(label).map(|hive| HiveInfo {
                id: hive.id,
                behavior: hive.behavior.as_deref().map(str::to_owned),
                unison: hive.unison,
                members: self.ids(&|archetype| archetype.is_in_hive(label)),
            }),
        };
        self.labels().into_iter().map(info).collect()
    }

    pub fn obstacle_list(&self, has_ids: bool) -> Value {
        let entry = |obstacle: &crate::space::obstacles::Obstacle| {
            let mut entry = decode::to_value(&obstacle.settings);
            if let (true, Data::Map(members)) = (has_ids, &mut entry.data) {
                members.insert(0, ("id".into(), f64::from(obstacle.id).into()));
            }
            entry
        };
        Data::List(self.environment.obstacles.list().iter().map(entry).collect()).into()
    }

    /// The scene as it now stands, with its own prefabs and the built-in ones that it uses.
    pub fn scene_document(&self) -> Value {
        let mut scene = decode::to_value(&*self.scene);
        scene.put("seed", f64::from(self.environment.seed).into());
        scene.put("obstacles", self.obstacle_list(false));
        pointer::drop_nulls(&mut scene, None);
        let (mut prefabs, mut assets, mut brains) = (Value::map(), Value::map(), Value::map());
        let own = self
            .library
            .entries
            .iter()
            .filter(|entry| entry.kind == AssetKind::Prefab && entry.file.is_none());
        let spawned = self.scene.spawn.iter().map(|spawn| &spawn.prefab);
        for name in own
            .map(|entry| &entry.name)
            .chain(spawned)
            .chain(self.archetypes.list.iter().map(|archetype| &archetype.prefab))
        {
            if !prefabs.members().iter().any(|(known, _)| same(known, name))
                && let Ok(crate::scene::library::ResolvedPrefab { name, settings: prefab }) =
                    self.library.prefab(name)
            {
                let parent =
                    prefab.parent.as_ref().and_then(|parent| self.library.prefab(parent).ok());
                let mut document = decode::to_value(&prefab.filled());
                pointer::drop_nulls(
                    &mut document,
                    parent.map(|it| decode::to_value(&it.settings)).as_ref(),
                );
                prefabs.put(&name, document);
            }
        }
        for crate::scene::library::SourceFile { name: file, text } in
            self.library.entries.iter().filter_map(|entry| entry.file.as_ref())
        {
            assets.put(file, (**text).into());
        }
        for brain in &self.library.brains {
            brain.source.iter().for_each(|source| brains.put(&brain.name, (**source).into()));
        }
        [("prefabs", prefabs), ("assets", assets), ("brains", brains)]
            .into_iter()
            .for_each(|(key, table)| scene.put(key, table));
        scene
    }
}
