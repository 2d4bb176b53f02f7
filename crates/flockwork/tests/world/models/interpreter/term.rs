//! Formulas as trees: how they are printed, and how random ones are made.

use crate::Dice;
use serde_json::{Map, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Vector,
}

use Type::{Number, Vector};

#[derive(Clone)]
pub enum Term {
    Literal(f32),
    /// A literal 0 that stands for a vector.
    ZeroVector,
    /// Something without operands, such as `speed`, `other.a` or `is('red')`.
    Name(String),
    Define(String, Box<Term>),
    Prefix(&'static str, Box<Term>),
    Infix(&'static str, Box<[Term; 2]>),
    Choice(Box<[Term; 3]>),
    Pair(Box<[Term; 2]>),
    Component(Box<Term>, usize),
    Call(&'static str, Vec<Term>),
    /// `sample(patch.soil, …)`.
    Sample(Box<Term>),
    Fold {
        name: &'static str,
        set: &'static str,
        each: Option<Box<Term>>,
        result: Type,
    },
}

/// JavaScript's operators, from those that bind most loosely.
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"], &["*", "/", "%"]];
const CHOICE_LEVEL: usize = 0;
const PREFIX_LEVEL: usize = LEVELS.len() + 1;
const POWER_LEVEL: usize = PREFIX_LEVEL + 1;
const ATOM_LEVEL: usize = POWER_LEVEL + 1;

impl Term {
    fn level(&self) -> usize {
        match self {
            Self::Choice(_) => CHOICE_LEVEL,
            Self::Prefix(..) => PREFIX_LEVEL,
            Self::Infix(operator, _) => LEVELS
                .iter()
                .position(|level| level.contains(operator))
                .map_or(POWER_LEVEL, |index| index + 1),
            _ => ATOM_LEVEL,
        }
    }

    /// Its text, in brackets if it binds more loosely than `level`.
    fn text_at(&self, level: usize) -> String {
        if self.level() < level { format!("({})", self.text()) } else { self.text() }
    }

    /// It has no more brackets than it needs, so that it tests precedence too.
    pub fn text(&self) -> String {
        let list = |terms: &[Term]| terms.iter().map(Term::text).collect::<Vec<_>>().join(", ");
        let level = self.level();
        match self {
            Self::Literal(number) => number.to_string(),
            Self::ZeroVector => "0".into(),
            Self::Name(name) | Self::Define(name, _) => name.clone(),
            Self::Prefix(operator, operand) => format!("{operator}{}", operand.text_at(level + 1)),
            Self::Infix("**", sides) => {
                format!("{} ** {}", sides[0].text_at(level + 1), sides[1].text_at(level))
            }
            Self::Infix(operator, sides) => {
                format!("{} {operator} {}", sides[0].text_at(level), sides[1].text_at(level + 1))
            }
            Self::Choice(parts) => {
                format!("{} ? {} : {}", parts[0].text_at(1), parts[1].text(), parts[2].text())
            }
            Self::Pair(parts) => format!("[{}]", list(&parts[..])),
            Self::Component(vector, axis) => {
                format!("{}.{}", vector.text_at(ATOM_LEVEL), ["x", "y"][*axis])
            }
            Self::Call(name, arguments) => format!("{name}({})", list(arguments)),
            Self::Sample(point) => format!("sample(patch.soil, {})", point.text()),
            Self::Fold { name, set, each: None, .. } => format!("{name}({set})"),
            Self::Fold { name, set, each: Some(each), .. } => {
                format!("{name}({set}, {})", each.text())
            }
        }
    }
}

/// Where a term stands, which decides the names that it can use.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Agent,
    OverAgents,
    OverObstacles,
    /// An agent that a measure or the world goes over.
    Member,
    Cell,
    World,
}

const FUNCTIONS: &[(&str, &[Type], Type)] = &[
    ("abs", &[Number], Number),
    ("floor", &[Number], Number),
    ("round", &[Number], Number),
    ("sign", &[Number], Number),
    ("sqrt", &[Number], Number),
    ("exp", &[Number], Number),
    ("log", &[Number], Number),
    ("sin", &[Number], Number),
    ("cos", &[Number], Number),
    ("tan", &[Number], Number),
    ("tanh", &[Number], Number),
    ("min", &[Number, Number], Number),
    ("max", &[Number, Number], Number),
    ("atan2", &[Number, Number], Number),
    ("angleDiff", &[Number, Number], Number),
    ("clamp", &[Number, Number, Number], Number),
    ("mix", &[Number, Number, Number], Number),
    ("length", &[Vector], Number),
    ("angle", &[Vector], Number),
    ("dot", &[Vector, Vector], Number),
    ("mix", &[Vector, Vector, Number], Vector),
    ("unit", &[Vector], Vector),
    ("perp", &[Vector], Vector),
    ("limit", &[Vector, Number], Vector),
    ("rotate", &[Vector, Number], Vector),
    ("polar", &[Number], Vector),
];

/// Makes random formulas whose types are right.
pub struct Author<'a> {
    pub dice: &'a mut Dice,
    defines: Vec<(Place, Type, Term)>,
}

impl<'a> Author<'a> {
    pub fn new(dice: &'a mut Dice) -> Self {
        Self { dice, defines: Vec::new() }
    }

    /// The scene's `define` for all the formulas so far.
    pub fn defines(&self) -> Value {
        let entry = |(_, _, term): &(Place, Type, Term)| match term {
            Term::Define(name, body) => (name.clone(), body.text().into()),
            _ => unreachable!(),
        };
        self.defines.iter().map(entry).collect::<Map<_, _>>().into()
    }

    pub fn term(&mut self, result: Type, place: Place, depth: usize) -> Term {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(result, place) };
        match self.dice.below(16) {
            0 => self.leaf(result, place),
            1 => self.define(result, place, depth),
            2 => {
                let mut parts = self.terms([Number, result, result], place, depth);
                if result == Vector && self.dice.below(3) == 0 {
                    parts[1 + self.dice.below(2)] = Term::ZeroVector;
                }
                Term::Choice(parts)
            }
            3..6 if matches!(place, Place::Agent | Place::World) => self.fold(result, place, depth),
            3..10 => {
                let suitable: Vec<_> = FUNCTIONS.iter().filter(|it| it.2 == result).collect();
                let (name, types, _) = self.dice.pick(&suitable);
                Term::Call(name, types.iter().map(|&it| self.term(it, place, depth)).collect())
            }
            _ if result == Number => self.number_operation(place, depth),
            _ => self.vector_operation(place, depth),
        }
    }

    fn terms<const N: usize>(
        &mut self,
        types: [Type; N],
        place: Place,
        depth: usize,
    ) -> Box<[Term; N]> {
        Box::new(types.map(|result| self.term(result, place, depth)))
    }

    fn number_operation(&mut self, place: Place, depth: usize) -> Term {
        let operator = match self.dice.below(10) {
            0 => {
                return Term::Component(self.term(Vector, place, depth).into(), self.dice.below(2));
            }
            1 => return Term::Sample(self.term(Vector, place, depth).into()),
            2 => {
                return Term::Prefix(
                    self.dice.pick(&["-", "!"]),
                    self.term(Number, place, depth).into(),
                );
            }
            3 | 4 => self.dice.pick(&LEVELS[..4].concat()),
            _ => self.dice.pick(&["+", "-", "*", "/", "%", "**"]),
        };
        Term::Infix(operator, self.terms([Number; 2], place, depth))
    }

    fn vector_operation(&mut self, place: Place, depth: usize) -> Term {
        match self.dice.below(6) {
            0 | 1 => Term::Pair(self.terms([Number; 2], place, depth)),
            2 => Term::Prefix("-", self.term(Vector, place, depth).into()),
            3 => Term::Infix(self.dice.pick(&["+", "-"]), self.terms([Vector; 2], place, depth)),
            4 => {
                Term::Infix(self.dice.pick(&["*", "/"]), self.terms([Vector, Number], place, depth))
            }
            _ => Term::Infix("*", self.terms([Number, Vector], place, depth)),
        }
    }

    /// A new define, or one that has been used before.
    fn define(&mut self, result: Type, place: Place, depth: usize) -> Term {
        let known = self.defines.iter().rfind(|it| it.0 == place && it.1 == result);
        if let Some((_, _, term)) = known.filter(|_| self.dice.below(2) == 0) {
            return term.clone();
        }
        let body = self.term(result, place, depth);
        let term = Term::Define(format!("d{}", self.defines.len()), body.into());
        self.defines.push((place, result, term.clone()));
        term
    }

    pub fn fold(&mut self, result: Type, place: Place, depth: usize) -> Term {
        let (set, inner) = self.dice.pick(if place == Place::Agent {
            &[
                ("near", Place::OverAgents),
                ("others", Place::OverAgents),
                ("things", Place::OverObstacles),
            ]
        } else {
            &[("agents", Place::Member), ("'striped'", Place::Member), ("patches", Place::Cell)]
        });
        let mut names = vec!["sum", "mean"];
        if result == Number {
            names.extend(["count", "minOf", "maxOf"]);
        }
        if place == Place::Agent {
            names.push("nearest");
        }
        let name = self.dice.pick(&names);
        let is_plain_count = name == "count" && self.dice.below(2) == 0;
        let each = (!is_plain_count).then(|| self.term(result, inner, depth).into());
        Term::Fold { name, set, each, result }
    }

    fn leaf(&mut self, result: Type, place: Place) -> Term {
        if result == Number && self.dice.below(5) == 0 {
            return Term::Literal(self.dice.pick(&[0.0, 0.1, 0.5, 1.0, 2.0, 2.5, 3.0, 4.0, 17.0]));
        }
        let choose =
            |numbers: &'static str, vectors| if result == Number { numbers } else { vectors };
        let anywhere = choose("gain dt time pi true false world.level hasPlayer", "player");
        let of_cell =
            choose("x y patch.soil laplacian(patch.soil)", "position gradient(patch.soil)");
        let of_agent =
            choose("a b a b heading speed radius id collided is('red')", "velocity direction");
        let of_pair = choose("distance other.id other.x other.y", "offset other.position");
        let of_other = choose(
            "other.a other.b other.heading other.speed other.radius is(other,'striped')",
            "other.velocity other.direction",
        );
        let lists: &[&str] = match place {
            Place::World => &[anywhere],
            Place::Cell => &[anywhere, of_cell, of_cell],
            Place::Agent | Place::Member => &[anywhere, of_cell, of_agent, of_agent],
            Place::OverObstacles => &[anywhere, of_agent, of_pair, of_pair],
            Place::OverAgents => {
                &[anywhere, of_cell, of_agent, of_pair, of_pair, of_other, of_other]
            }
        };
        let names: Vec<&str> = self.dice.pick(lists).split(' ').collect();
        Term::Name(self.dice.pick(&names).into())
    }
}
