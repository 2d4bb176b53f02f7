//! The engine agrees with a plain interpreter on random formulas in random worlds.
//!
//! A formula is made as a tree ([`term`]). The engine gets its text, and the plain interpreter walks
//! the tree for one agent at a time ([`evaluate`]).

mod estimate;
mod evaluate;
mod functions;
mod setting;
mod term;

use super::*;
use estimate::{Estimate, ROUNDING, exact};
use evaluate::{PLAYER, Scope};
use setting::Setting;
use term::{Author, Place, Term, Type};

/// What a var holds until a formula's value is written to it.
const UNWRITTEN: f64 = 12345.0;
const FORMULAS_PER_WORLD: usize = 8;

/// Counts the comparisons, to show that few of them are too close to call.
#[derive(Debug, Default)]
struct Tally {
    exact: usize,
    approximate: usize,
    not_finite: usize,
    unknown: usize,
    failures: Vec<String>,
}

impl Tally {
    /// `fallback` is what each component should be if any is not finite.
    fn compare(
        &mut self,
        actual: &[f64],
        expected: &[Estimate],
        fallback: f64,
        place: &dyn Fn() -> String,
    ) {
        if expected.iter().any(|part| part.is_unknown()) {
            self.unknown += 1;
            return;
        }
        let agrees = if expected.iter().all(|part| part.is_finite()) {
            let is_exact = expected.iter().all(|part| part.is_exact());
            *if is_exact { &mut self.exact } else { &mut self.approximate } += 1;
            expected.iter().zip(actual).all(|(part, &actual)| part.could_be(actual))
        } else {
            self.not_finite += 1;
            actual.iter().all(|&actual| actual == fallback)
        };
        if !agrees && self.failures.last().is_none_or(|last| !last.starts_with(&place())) {
            self.failures.push(format!("{} is {actual:?}, not {expected:?}", place()));
        }
    }

    #[track_caller]
    fn assert_all_agree(self) {
        let first = &self.failures[..self.failures.len().min(20)];
        assert!(first.is_empty(), "{} failures:\n{}", self.failures.len(), first.join("\n"));
        let compared = self.exact + self.approximate + self.not_finite;
        assert!(self.unknown * 5 < compared, "{self:?}");
        assert!(self.exact.min(self.approximate) * 10 > compared, "{self:?}");
        assert!(self.not_finite > 0, "{self:?}");
    }
}

/// Random formulas in a random world, which has not yet run.
struct Case {
    seed: u64,
    setting: Setting,
    formulas: Vec<Term>,
    scene: Value,
}

impl Case {
    fn new(seed: u64, agent_count: u32, result: Type, place: Place) -> Self {
        let mut dice = dice_of(seed);
        let setting = Setting::random(&mut dice, agent_count);
        let mut author = Author::new(&mut dice);
        let formulas = (0..FORMULAS_PER_WORLD)
            .map(|index| match place {
                Place::Agent | Place::World if index % 2 == 0 => {
                    author.fold(result, place, index / 2)
                }
                _ => author.term(result, place, 1 + index / 2),
            })
            .collect();
        let mut scene = setting.scene();
        scene["define"] = author.defines();
        Self { seed, setting, formulas, scene }
    }

    /// Gives the holder at a pointer a step that writes each formula to a var: `out0`, `out1` and so on.
    fn write_to_vars(&mut self, pointer: &str, prefix: &str) {
        let holder = self.scene.pointer_mut(pointer).unwrap();
        holder["update"] = json!([{}]);
        for (index, formula) in self.formulas.iter().enumerate() {
            holder["vars"][format!("out{index}")] = UNWRITTEN.into();
            holder["update"][0]["set"][format!("{prefix}out{index}")] = formula.text().into();
        }
    }

    /// The world, and its soil.
    fn open(&self) -> (World, Vec<f32>) {
        let mut world = world(self.scene.clone());
        world.set_player(Some(PLAYER)).unwrap();
        let soil = patch_var(&world, "soil");
        (world, soil)
    }

    fn scope<'a>(&'a self, soil: &'a [f32]) -> Scope<'a> {
        Scope { setting: &self.setting, soil, agent: None, position: [0.0; 2], other: None }
    }

    fn describe(&self, formula: &Term) -> String {
        format!("seed {}: {}", self.seed, formula.text())
    }

    /// Checks the steps of every `stride`-th agent.
    fn check_agents(mut self, stride: usize, tally: &mut Tally) {
        self.write_to_vars("/prefabs/thinker", "");
        let (mut world, soil) = self.open();
        world.step(1);
        for (index, formula) in self.formulas.iter().enumerate() {
            let results = self.setting.agents.iter().zip(var(&world, &format!("out{index}")));
            for (agent, actual) in results.filter(|(it, _)| it.vars.is_some()).step_by(stride) {
                let expected = self.scope(&soil).of_agent(agent).evaluate(formula);
                tally.compare(&[actual.into()], &expected, UNWRITTEN, &|| self.describe(formula));
            }
        }
    }
}

#[test]
fn the_steps_of_agents_agree_with_the_plain_interpreter() {
    let mut tally = Tally::default();
    for seed in 0..600 {
        Case::new(seed, 1 + seed as u32 % 45, Type::Number, Place::Agent)
            .check_agents(1, &mut tally);
    }
    tally.assert_all_agree();
}

#[test]
fn senses_of_hundreds_agree_with_the_plain_interpreter() {
    let mut tally = Tally::default();
    for seed in 0..24 {
        let mut case =
            Case::new(seed, [300, 600, 1100][seed as usize % 3], Type::Number, Place::Agent);
        case.setting.senses["near"] = json!({ "radius": 100 });
        case.scene["prefabs"]["thinker"]["senses"] = case.setting.senses.clone();
        case.check_agents(17, &mut tally);
    }
    tally.assert_all_agree();
}

#[test]
fn an_agent_senses_those_that_a_look_at_all_pairs_finds() {
    for seed in 0..100 {
        let case = Case::new(seed, 60, Type::Number, Place::Agent);
        let (world, _) = case.open();
        for agent in case.setting.agents.iter().filter(|agent| agent.vars.is_some()) {
            for (sense, ids) in world.inspect(agent.id).unwrap().senses {
                let Some(expected) = case.setting.sensed(agent, &sense) else { continue };
                let expected: Vec<u32> = expected.iter().map(|it| it.id).collect();
                assert_eq!(ids, expected, "seed {seed}, {}", case.setting.senses[&sense]);
            }
        }
    }
}

#[test]
fn the_moves_of_rules_agree_with_the_plain_interpreter() {
    let mut tally = Tally::default();
    for seed in 1000..1200 {
        let mut case = Case::new(seed, 25, Type::Vector, Place::Agent);
        // All the rules are inspected, and one of them moves the birds.
        let driver = seed as usize % FORMULAS_PER_WORLD;
        let rules = case.formulas.iter().enumerate().map(|(index, formula)| {
            json!({ "type": "formula", "move": formula.text(), "weight": u8::from(index == driver) })
        });
        case.scene["prefabs"]["thinker"]["steering"] =
            json!({ "drive": 1, "rules": rules.collect::<Value>() });
        let (before, soil) = case.open();
        let (mut after, _) = case.open();
        after.step(1);
        let speeds = after.agents(None).speed;
        for (agent, speed) in
            case.setting.agents.iter().zip(speeds).filter(|it| it.0.vars.is_some())
        {
            let scope = case.scope(&soil).of_agent(agent);
            for (formula, actual) in case.formulas.iter().zip(rule_moves(&before, agent.id)) {
                tally.compare(&actual, &scope.evaluate(formula), 0.0, &|| case.describe(formula));
            }
            let formula = &case.formulas[driver];
            let wanted =
                functions::call("length", &scope.evaluate(formula))[0].within(2.0 * ROUNDING);
            if !(wanted.is_finite() && wanted.value > 1e5) {
                // A bird takes a wanted velocity that is next to nothing for none.
                let wanted = wanted.give_or_take(1e-6);
                tally.compare(&[speed.into()], &[wanted], 0.0, &|| {
                    case.describe(formula) + " (speed)"
                });
            }
        }
    }
    tally.assert_all_agree();
}

#[test]
fn the_steps_of_patches_agree_with_the_plain_interpreter() {
    let mut tally = Tally::default();
    for seed in 2000..2300 {
        let mut case = Case::new(seed, 0, Type::Number, Place::Cell);
        case.write_to_vars("/patches", "patch.");
        let (mut world, soil) = case.open();
        world.step(1);
        for (index, formula) in case.formulas.iter().enumerate() {
            let results = patch_var(&world, &format!("out{index}"));
            for (cell, actual) in case.scope(&soil).of_cells().zip(results) {
                let expected = cell.evaluate(formula);
                tally.compare(&[actual.into()], &expected, UNWRITTEN, &|| case.describe(formula));
            }
        }
    }
    tally.assert_all_agree();
}

#[test]
fn measures_and_the_steps_of_the_world_agree_with_the_plain_interpreter() {
    let mut tally = Tally::default();
    for seed in 3000..3300 {
        let result = if seed % 3 == 0 { Type::Vector } else { Type::Number };
        let agent_count = [0, 1, 7, 30, 30, 30, 1100][seed as usize % 7];
        let mut case = Case::new(seed, agent_count, result, Place::World);
        if result == Type::Number {
            case.write_to_vars("", "world.");
        }
        let (before, soil) = case.open();
        let (mut after, _) = case.open();
        after.step(1);
        for (index, formula) in case.formulas.iter().enumerate() {
            let expected = case.scope(&soil).evaluate(formula);
            let describe = || case.describe(formula);
            match before.measure(&formula.text()).unwrap() {
                Measurement::Vector(vector) => tally.compare(&vector, &expected, 0.0, &describe),
                number => {
                    tally.compare(&[number.number().unwrap()], &expected, 0.0, &describe);
                    let written = measure(&after, &format!("world.out{index}"));
                    tally.compare(&[written], &expected, UNWRITTEN, &describe);
                }
            }
        }
    }
    tally.assert_all_agree();
}

#[test]
fn the_plain_interpreter_tells_a_result_that_is_slightly_wrong() {
    let sine = functions::call("sin", &[exact(1)]);
    let expected = functions::infix("*", &sine, &[exact(3)])[0];
    assert!(expected.could_be(3.0 * 1f64.sin() + 2e-6));
    assert!(!expected.could_be(3.0 * 1f64.sin() + 4e-6));
}
