//! Builds a world from a scene, and changes the scene's settings while it runs.

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::json::name::Name;
use crate::json::{decode, pointer};
use crate::scene::format::Scene;
use crate::scene::library::{AssetKind, Library, LibraryEntry};
use crate::scene::prefab::Prefab;
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::settings::ObstacleSettings;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::step::trees::CompiledTree;
use flockwork_reader::names::{quoted, same};
use flockwork_reader::{Data, Value};
use std::mem::{replace, take};
use std::rc::Rc;

fn text(value: &Value) -> Result<&str> {
    value
        .text()
        .ok_or_else(|| Error::invalid(format!("Expected a string, not {}.", value.describe())))
}

impl State {
    /// The world at tick 0, and the warnings about the scene's assets.
    pub fn create(mut scene: Scene, seed: u32, library: Library) -> Result<(Self, Vec<String>)> {
        let [prefabs, assets, brains] = [&mut scene.prefabs, &mut scene.assets, &mut scene.brains]
            .map(|it| replace(it, Value::map()));
        let obstacles = take(&mut scene.obstacles);
        let mut state = Self { library, ..Self::empty(scene, seed) };
        for (name, source) in brains.members() {
            let put =
                Name::new(name).and_then(|name| state.library.put_brain(name, Some(text(source)?)));
            put.within(name).within("brains")?;
        }
        let mut warnings = Vec::new();
        for (file, source) in assets.members() {
            let loaded = text(source)
                .and_then(|text| state.load_asset(file, text))
                .within(file)
                .within("assets")?;
            warnings.extend(loaded.warnings.iter().map(|warning| format!("{file}, {warning}")));
        }
        state.put_prefabs(&prefabs)?;
        prefabs.members().iter().try_for_each(|(name, _)| state.library.prefab(name).map(drop))?;
        state.add_obstacles(obstacles)?;
        state.populate(true)?;
        for (index, slider) in state.scene.sliders.iter().enumerate() {
            let check = |pointer: &String| {
                state.setting(pointer).map(drop).map_err(|error| {
                    Error::new(error.code(), format!("This names no setting: {error}"))
                })
            };
            check(&slider.pointer).within("pointer").within_item("sliders", index)?;
            slider.also.iter().try_for_each(check).within("also").within_item("sliders", index)?;
        }
        Ok((state, warnings))
    }

    fn put_prefabs(&mut self, prefabs: &Value) -> Result<()> {
        for (index, (name, document)) in prefabs.members().iter().enumerate() {
            let mut put = || {
                if let Some((twin, _)) =
                    prefabs.members()[..index].iter().find(|(other, _)| same(other, name))
                {
                    return Err(Error::invalid(format!(
                        "Names ignore letter case, so this is {} again.",
                        quoted(twin)
                    )));
                }
                if !document.is_map() {
                    return Err(Error::invalid(format!(
                        "A prefab is an object, not {}.",
                        document.describe()
                    )));
                }
                self.library.put(LibraryEntry::new(
                    AssetKind::Prefab,
                    Name::new(name)?,
                    document.clone(),
                ))
            };
            put().within(name).within("prefabs")?;
        }
        Ok(())
    }

    fn add_obstacles(&mut self, obstacles: Vec<ObstacleSettings>) -> Result<()> {
        let mut numbered = obstacles.into_iter().enumerate();
        numbered.try_for_each(|(index, it)| {
            self.environment.obstacles.add(it).map(drop).within_item("obstacles", index)
        })
    }

    fn populate(&mut self, runs_commands: bool) -> Result<()> {
        let scene = self.scene.clone();
        for (index, spawn) in scene.spawn.iter().enumerate() {
            let is_elsewhere = |error: &Error| {
                error.pointer().is_some_and(|pointer| pointer.starts_with("/prefabs/"))
            };
            match self.spawn(spawn) {
                Err(error) if is_elsewhere(&error) => return Err(error),
                result => result.map(drop).within_item("spawn", index)?,
            }
        }
        for (index, line) in scene.commands.iter().enumerate().filter(|_| runs_commands) {
            self.command(line)
                .map_err(|error| Error::new(error.code(), error.to_string()))
                .within_item("commands", index)?;
        }
        Ok(())
    }

    /// Changes settings, given by JSON Pointer. It may fail half done.
    pub fn set(&mut self, values: &Value, reruns_commands: bool) -> Result<()> {
        let before = self.library.clone();
        let (mut header, mut respawns) = (None, false);
        for (pointer, value) in values.members() {
            let keys = pointer::split(pointer)?;
            let refused = |cause| Err(Error::new(ErrorCode::WrongState, cause).within(&keys[0]));
            match (keys[0].as_str(), &keys[1..]) {
                ("prefabs", []) if value.is_map() => self.put_prefabs(value)?,
                ("prefabs", [name, rest @ ..]) => {
                    self.set_prefab(name, rest, value).within(name).within("prefabs")?
                }
                ("obstacles", rest) => self.set_obstacles(rest, value)?,
                ("assets", [file]) => drop(
                    text(value)
                        .and_then(|it| self.load_asset(file, it))
                        .within(file)
                        .within("assets")?,
                ),
                ("prefabs" | "assets", _) => {
                    return refused("Set one member at a time, by its name.");
                }
                ("brains", _) => return refused("Give a brain's source to loadBrain."),
                ("seed" | "version", _) => return refused("This is fixed when the world is made."),
                (key, _) => {
                    respawns |= matches!(key, "spawn" | "dt" | "bounds");
                    let header = header.get_or_insert_with(|| decode::to_value(&*self.scene));
                    pointer::write(header, None, &keys, value.clone())?;
                }
            }
        }
        if let Some(header) = header {
            self.scene = Rc::new(Scene::read(&header)?);
        }
        if respawns {
            self.clear()?;
        }
        self.refresh(Some(&before))?;
        if respawns { self.populate(reruns_commands) } else { Ok(()) }
    }

    /// Empties the field, and takes on the scene's `dt` and bounds.
    fn clear(&mut self) -> Result<()> {
        self.agents = Default::default();
        self.groups.clear();
        self.environment.set_dt(self.scene.dt.precise());
        self.environment.bounds = self.scene.bounds.compile();
        for entry in
            self.library.entries.clone().iter().filter(|entry| entry.kind == AssetKind::Group)
        {
            self.register_group(&entry.document, &mut Vec::new())?;
        }
        self.recompile()
    }

    fn set_prefab(&mut self, name: &str, keys: &[String], value: &Value) -> Result<()> {
        if keys.is_empty() {
            if !value.is_map() {
                return Err(Error::invalid(format!(
                    "A prefab is an object, not {}.",
                    value.describe()
                )));
            }
            let name = self
                .library
                .find(AssetKind::Prefab, name)
                .map_or_else(|| Name::new(name), |old| Ok(old.name))?;
            return self.library.put(LibraryEntry::new(AssetKind::Prefab, name, value.clone()));
        }
        let entry = self.library.prefab_entry(name)?;
        let filled =
            self.library.prefab(name).ok().map(|prefab| decode::to_value(&prefab.settings));
        let mut written = (*entry.document).clone();
        match keys {
            [key] if !value.is_null() => Prefab::drop_other_minds(&mut written, key),
            [body, key] if body == "body" && key == "type" => drop(written.take(body)),
            _ => {}
        }
        pointer::write(&mut written, filled.as_ref(), keys, value.clone())?;
        self.library.put(LibraryEntry::new(AssetKind::Prefab, entry.name, written))
    }

    fn set_obstacles(&mut self, keys: &[String], value: &Value) -> Result<()> {
        self.may_overlap = true;
        let obstacles = &mut self.environment.obstacles;
        let Some((key, rest)) = keys.split_first() else {
            obstacles.list_mut().clear();
            return self.add_obstacles(decode::lenient(value).within("obstacles")?);
        };
        let count = obstacles.list().len();
        let index = if key == "-" { Some(count) } else { key.parse::<usize>().ok() };
        let mut change = || match index {
            Some(index) if index < count && rest.is_empty() && value.is_null() => {
                obstacles.list_mut().remove(index);
                Ok(())
            }
            Some(index) if index < count => {
                let old = &mut obstacles.list_mut()[index];
                let mut written = decode::to_value(&old.settings);
                pointer::write(&mut written, None, rest, value.clone())?;
                Obstacle::new(old.id, decode::lenient(&written)?, None).map(|new| *old = new)
            }
            Some(index) if index == count && rest.is_empty() => {
                obstacles.add(decode::lenient(value)?).map(drop)
            }
            _ => Err(Error::invalid(format!(
                "There is no obstacle at index {} of {count}.",
                quoted(key)
            ))),
        };
        change().within(key).within("obstacles")
    }

    /// Brings living agents up to date with the library. What no longer resolves carries on as
    /// it was, unless `before` is given: then a prefab that the change broke is an error.
    pub fn refresh(&mut self, before: Option<&Library>) -> Result<()> {
        for entry in self.library.entries.iter().filter(|entry| entry.kind == AssetKind::Prefab) {
            if let Some(before) = before
                && let Err(error) = self.library.prefab(&entry.name)
                && (before.prefab(&entry.name).is_ok()
                    || before
                        .find(AssetKind::Prefab, &entry.name)
                        .is_none_or(|old| old.document != entry.document))
            {
                return Err(error);
            }
        }
        for old in self.archetypes.programs.clone() {
            let linked = CompiledTree::link(&old.name, &self.library);
            self.archetypes
                .learn(linked.or_else(|_| CompiledTree::relink(&old.sources, &self.library))?);
        }
        for index in 0..self.archetypes.list.len() {
            let Archetype { prefab: name, settings: old, .. } = self.archetypes.list[index].clone();
            let Some(prefab) =
                self.library.prefab(&name).ok().map(|it| it.settings).filter(|it| *it != *old)
            else {
                continue;
            };
            let has_new_mind = (&prefab.behavior, &prefab.brain) != (&old.behavior, &old.brain);
            match self.own_program(&prefab) {
                Ok(program) => {
                    program.into_iter().for_each(|program| self.archetypes.learn(program))
                }
                Err(error) if has_new_mind && before.is_some() => {
                    return Err(error.within(&name).within("prefabs"));
                }
                Err(_) if has_new_mind => continue,
                Err(_) => {}
            }
            if has_new_mind {
                self.forget_own_minds(index);
            }
            self.may_overlap |= prefab.body != old.body;
            self.archetypes.list[index].update(prefab);
        }
        self.recompile()
    }

    fn forget_own_minds(&mut self, archetype: usize) {
        let is_own = self.archetypes.list[archetype].assigned.is_none();
        for slot in (0..self.agents.columns.len())
            .filter(|&slot| self.agents.columns.archetype[slot] as usize == archetype)
        {
            match self.agents.states.get_mut(slot) {
                Some(life) if is_own => life.blackboard = Default::default(),
                Some(life) => life.remembered = None,
                None => {}
            }
        }
    }

    /// The value of one setting, with defaults filled in. One that is unset is `null`.
    pub fn setting(&self, pointer: &str) -> Result<Value> {
        let keys = pointer::split(pointer)?;
        let (mut value, known) = match &keys[..] {
            [first, name, ..] if first == "prefabs" => {
                self.library.prefab_entry(name).within(name).within(first)?;
                (decode::to_value(&self.library.prefab(name)?.settings.filled()), 2)
            }
            [first, ..]
                if ["prefabs", "obstacles", "assets", "brains", "seed"]
                    .contains(&first.as_str()) =>
            {
                (self.scene_document(), 0)
            }
            _ => (decode::to_value(&*self.scene), 0),
        };
        for (depth, key) in keys.iter().enumerate().skip(known) {
            let Some(part) = value.get_mut(key).map(take) else {
                let error = match &value.data {
                    Data::Map(members) => {
                        Error::unknown_key(key, &mut members.iter().map(|it| it.0.as_str()))
                    }
                    _ => Error::invalid(format!(
                        "There is no {} in {}.",
                        quoted(key),
                        value.describe()
                    ))
                    .within(key),
                };
                return Err(keys[..depth].iter().rev().fold(error, |error, key| error.within(key)));
            };
            value = part;
        }
        pointer::drop_nulls(&mut value, None);
        Ok(value)
    }
}
