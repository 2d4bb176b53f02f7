//! Keeps sliders, presets and stages on their rules and steps when a list of those changes.
//!
//! They point at a rule by its place in the list. So after a `set` has added, removed or reordered
//! rules, they get new pointers. The recording has those as further values of the same `set`. So one
//! undo takes both back, and a replay needs none of this.

use crate::edits::apply::{EditSource, apply};
use crate::edits::edit::Edit;
use crate::json::{decode, pointer};
use crate::query::settings::setting;
use crate::scene::format::Scene;
use crate::scene::presentation::{Slider, Stage};
use crate::state::State;
use flockwork_reader::{Data, Value};
use std::collections::BTreeMap;

/// A pointer to a rule or a step, or to a part of one.
struct ItemPointer<'a> {
    list: &'a str,
    index: usize,
    /// What follows the index, from its slash on.
    rest: &'a str,
}

impl<'a> ItemPointer<'a> {
    fn parse(pointer: &'a str) -> Option<Self> {
        let keys: Vec<&str> = pointer.split('/').collect();
        let list_depth = match keys[..] {
            ["", "update", ..] => 2,
            ["", "patches", "update", ..] => 3,
            ["", "prefabs", _, "update", ..] => 4,
            ["", "prefabs", _, "steering", "rules", ..] => 5,
            _ => return None,
        };
        let index_key = keys.get(list_depth)?;
        let list_end = keys[..list_depth].join("/").len();
        let rest = &pointer[list_end + 1 + index_key.len()..];
        Some(Self { list: &pointer[..list_end], index: index_key.parse().ok()?, rest })
    }
}

/// The lists that anything points into, as they were before a `set`.
pub struct ListsBefore<'a> {
    /// What is set.
    values: &'a Value,
    by_pointer: BTreeMap<String, Value>,
}

/// By the pointer of a list: where each of its old items now is, if it is still there.
struct Moves(BTreeMap<String, Vec<Option<usize>>>);

impl<'a> ListsBefore<'a> {
    /// It is `None` if setting `values` leaves nothing to follow.
    pub fn note(state: &State, values: &'a Value) -> Option<Self> {
        let scene = &*state.scene;
        if !values.members().iter().any(|(path, _)| may_change_a_list(path)) {
            return None;
        }
        let of_sliders = scene.sliders.iter().flat_map(pointers_of);
        let of_stages = stages_and_presets(scene).flat_map(|stage| stage.set.members());
        let mut lists = BTreeMap::new();
        for path in of_sliders.chain(of_stages.map(|(path, _)| path)) {
            if let Some(ItemPointer { list, .. }) = ItemPointer::parse(path)
                && !lists.contains_key(list)
            {
                lists.insert(list.to_owned(), setting(state, list).unwrap_or_default());
            }
        }
        Some(Self { values, by_pointer: lists })
    }

    /// Changes the pointers, now that the `set` has been made. If any have changed, it returns the one
    /// edit that does both.
    pub fn follow(self, state: &mut State) -> Option<Edit> {
        let mut values = self.values.clone();
        let redirected = self.redirections(state)?;
        for (path, value) in redirected.members() {
            values.put(path, value.clone());
        }
        // The `set` stands in any case. Were this refused, some sliders would only be stale.
        apply(state, &Edit::Set { values: redirected, order: Vec::new() }, EditSource::Call)
            .ok()?;
        let order = values.members().iter().map(|(path, _)| path.clone()).collect();
        Some(Edit::Set { values, order })
    }

    /// What has to be set now that `values` have been, if anything. Sliders, presets or stages that
    /// were among `values` are left as they were given.
    fn redirections(self, state: &State) -> Option<Value> {
        let Self { values, by_pointer } = self;
        let mut moves = Moves(BTreeMap::new());
        for (list, old) in by_pointer {
            // A list that has gone with its mind or its prefab may come back, and its sliders with it.
            if let Ok(Value { data: Data::List(new), .. }) = setting(state, &list) {
                moves.0.insert(list, match_up(old.items(), &new));
            }
        }
        let scene = &*state.scene;
        // Another stage or preset may bring back a rule that this one takes away, so its slider stays.
        if stages_and_presets(scene).any(|stage| values_apply_stage(values, stage)) {
            for (index, place) in moves.0.values_mut().flat_map(|list| list.iter_mut().enumerate())
            {
                place.get_or_insert(index);
            }
        }
        let sliders: Vec<Slider> = scene.sliders.iter().filter_map(|it| moves.slider(it)).collect();
        // Where a stage or a preset brings a list of its own, the pointers of the others may mean that.
        moves.0.retain(|list, _| !stages_and_presets(scene).any(|stage| replaces(stage, list)));
        let stages: Vec<Stage> = scene.stages.iter().map(|it| moves.stage(it)).collect();
        let presets: Vec<Stage> = scene.presets.iter().map(|it| moves.stage(it)).collect();

        let mut redirected = Value::map();
        for (key, has_changed, value) in [
            ("/sliders", sliders != scene.sliders, decode::to_value(&sliders)),
            ("/stages", stages != scene.stages, decode::to_value(&stages)),
            ("/presets", presets != scene.presets, decode::to_value(&presets)),
        ] {
            if has_changed && !values.members().iter().any(|(path, _)| is_within(path, key)) {
                redirected.put(key, value);
            }
        }
        (!redirected.members().is_empty()).then_some(redirected)
    }
}

impl Moves {
    /// It is `None` if the rule or the step is gone.
    fn pointer(&self, path: &str) -> Option<String> {
        let moved = ItemPointer::parse(path)
            .and_then(|item| Some((*self.0.get(item.list)?.get(item.index)?, item)));
        match moved {
            Some((new_index, item)) => Some(format!("{}/{}{}", item.list, new_index?, item.rest)),
            None => Some(path.to_owned()),
        }
    }

    /// A slider lasts as long as any of its settings.
    fn slider(&self, slider: &Slider) -> Option<Slider> {
        let mut pointers = pointers_of(slider).filter_map(|path| self.pointer(path));
        let pointer = pointers.next()?;
        Some(Slider { pointer, also: pointers.collect(), ..slider.clone() })
    }

    fn stage(&self, stage: &Stage) -> Stage {
        let mut stage = stage.clone();
        if let Data::Map(members) = &mut stage.set.data {
            members.retain_mut(|(path, _)| self.pointer(path).map(|new| *path = new).is_some());
        }
        stage
    }
}

/// Rules are of one kind if they have one type, and steps if they have the same effects.
fn are_of_one_kind(a: &Value, b: &Value) -> bool {
    const NOT_EFFECTS: [&str; 4] = ["label", "when", "rate", "claim"];
    fn effects(step: &Value) -> impl Iterator<Item = &str> {
        let keys = step.members().iter().map(|(key, _)| key.as_str());
        keys.filter(|key| !NOT_EFFECTS.contains(key))
    }
    match a.get("type") {
        Some(rule_type) => b.get("type") == Some(rule_type),
        None => effects(a).eq(effects(b)),
    }
}

fn have_one_label(a: &Value, b: &Value) -> bool {
    a.get("type") == b.get("type") && a.get("label").is_some() && a.get("label") == b.get("label")
}

fn differ_only_in_label(a: &Value, b: &Value) -> bool {
    fn without_label(item: &Value) -> impl Iterator<Item = &(String, Value)> {
        item.members().iter().filter(|(key, _)| key != "label")
    }
    without_label(a).eq(without_label(b))
}

/// Two with different settings and different labels are different things.
fn are_of_one_kind_unless_labelled(a: &Value, b: &Value) -> bool {
    are_of_one_kind(a, b) && (a.get("label").is_none() || b.get("label").is_none())
}

/// The index in `new` of each item of `old`. Surer likenesses are paired off first.
fn match_up(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let likenesses: [fn(&Value, &Value) -> bool; 4] =
        [Value::eq, have_one_label, differ_only_in_label, are_of_one_kind_unless_labelled];
    let mut places = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for are_alike in likenesses {
        // Of several that are alike, one that has kept its place is the same one.
        for must_keep_place in [true, false] {
            for (old_index, item) in old.iter().enumerate() {
                let fits = |&index: &usize| {
                    (index == old_index || !must_keep_place)
                        && !is_taken[index]
                        && are_alike(item, &new[index])
                };
                if places[old_index].is_none()
                    && let Some(index) = (0..new.len()).find(fits)
                {
                    places[old_index] = Some(index);
                    is_taken[index] = true;
                }
            }
        }
    }
    places
}

/// False for what a slider sets on each of its moves, so that those cost nothing more.
fn may_change_a_list(path: &str) -> bool {
    let keys = pointer::split(path).unwrap_or_default();
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    matches!(
        keys[..],
        ["prefabs" | "patches" | "update"]
            | ["prefabs" | "update", _]
            | ["patches", "update"]
            | ["patches", "update", _]
            | ["prefabs", _, "parent" | "steering" | "update"]
            | ["prefabs", _, "update", _]
            | ["prefabs", _, "steering", "rules"]
            | ["prefabs", _, "steering", "rules", _]
    )
}

fn pointers_of(slider: &Slider) -> impl Iterator<Item = &String> {
    std::iter::once(&slider.pointer).chain(&slider.also)
}

fn stages_and_presets(scene: &Scene) -> impl Iterator<Item = &Stage> {
    scene.stages.iter().chain(&scene.presets)
}

fn values_apply_stage(values: &Value, stage: &Stage) -> bool {
    let members = stage.set.members();
    members.iter().any(|(path, _)| may_change_a_list(path))
        && members.iter().all(|(path, value)| values.get(path) == Some(value))
}

fn replaces(stage: &Stage, list: &str) -> bool {
    stage.set.members().iter().any(|(path, _)| is_within(list, path))
}

/// Whether a pointer names the same setting as another, or a part of that.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
