//! What each operator and function means.

use super::estimate::*;
use std::f64::consts::{PI, TAU};

/// A number has one component, and a vector two.
pub type Components = Vec<Estimate>;

pub fn infix(operator: &str, left: &[Estimate], right: &[Estimate]) -> Components {
    // A number stands for both components when it scales a vector.
    let component = |value: &[Estimate], axis: usize| value[axis % value.len()];
    (0..left.len().max(right.len()))
        .map(|axis| operate(operator, component(left, axis), component(right, axis)))
        .collect()
}

fn operate(operator: &str, a: Estimate, b: Estimate) -> Estimate {
    match operator {
        "+" => a.plus(b),
        "-" => a.minus(b),
        "*" => a.times(b),
        "/" => a.over(b),
        "%" => remainder(a, b),
        "**" => power(a, b),
        "<" => a.combine(b, |a, b| (a < b).into()),
        ">" => a.combine(b, |a, b| (a > b).into()),
        "<=" => a.combine(b, |a, b| (a <= b).into()),
        ">=" => a.combine(b, |a, b| (a >= b).into()),
        "==" | "!=" if a.minus(b).is_near(0.0) => UNKNOWN,
        "==" => a.combine(b, |a, b| (a == b).into()),
        "!=" => a.combine(b, |a, b| (a != b).into()),
        "&&" if a.truth().value == 1.0 => b.truth(),
        "||" if a.is_exact() && a.value == 0.0 => b.truth(),
        "&&" | "||" => a.truth(),
        _ => panic!("no operator {operator}"),
    }
}

/// It has the sign of `b`.
fn remainder(a: Estimate, b: Estimate) -> Estimate {
    let is_short =
        |it: Estimate| it.is_exact() && (it.value * 16.0) % 1.0 == 0.0 && it.value.abs() < 1e5;
    let blurred = if is_short(a) && is_short(b) { a } else { a.within(2.0 * ROUNDING) };
    let quotient = blurred.combine(b, |a, b| (a / b).floor());
    if !quotient.is_exact() || b.value.is_infinite() {
        return UNKNOWN;
    }
    let remainder = blurred.combine(b, |a, b| a - quotient.value * b);
    if remainder.is_exact() {
        return remainder;
    }
    let remainder = remainder.give_or_take(ROUNDING * b.value.abs());
    // Rounding may take it up to `b`, which is 0 again.
    if remainder.could_be(b.value) { UNKNOWN } else { remainder }
}

fn power(base: Estimate, exponent: Estimate) -> Estimate {
    let may_be_whole = exponent.is_near(exponent.value.round());
    if !base.is_finite() || !exponent.is_finite() || base.is_near(0.0) {
        return UNKNOWN;
    }
    if base.value <= 0.0 && may_be_whole {
        return UNKNOWN;
    }
    if base.value == 0.0 && exponent.value < 0.0 {
        return exact(1).over(base);
    }
    base.combine(exponent, f64::powf).within(PROMISE)
}

fn wave(angle: Estimate, function: fn(f64) -> f64) -> Estimate {
    let value = exact(function(angle.value));
    if angle.is_unknown() { UNKNOWN } else { value.give_or_take(angle.error + PROMISE) }
}

pub fn atan2(y: Estimate, x: Estimate) -> Estimate {
    let is_on_the_cut = y.could_be(0.0) && x.value <= x.error;
    if is_on_the_cut || y.value.is_infinite() || x.value.is_infinite() {
        return UNKNOWN;
    }
    y.combine(x, f64::atan2).give_or_take(PROMISE)
}

pub fn length(x: Estimate, y: Estimate) -> Estimate {
    x.combine(y, |x, y| (x * x + y * y).sqrt()).within(2.0 * ROUNDING)
}

/// `a · b + c · d`, however that is rounded.
fn two_products(a: Estimate, b: Estimate, c: Estimate, d: Estimate) -> Estimate {
    a.times(b).within(ROUNDING).plus(c.times(d).within(ROUNDING))
}

fn negative(number: Estimate) -> Estimate {
    number.map(|value| -value)
}

/// It is NaN if either is.
pub fn extreme(a: Estimate, b: Estimate, choose: fn(f64, f64) -> f64) -> Estimate {
    a.combine(b, |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { choose(a, b) })
}

/// `arguments` has the components of all the arguments, one after another.
pub fn call(name: &str, arguments: &[Estimate]) -> Components {
    match (name, arguments) {
        ("mix", [ends @ .., share]) => {
            let (from, to) = ends.split_at(ends.len() / 2);
            let mix = |(&from, &to): (&Estimate, &Estimate)| {
                from.plus(to.minus(from).within(ROUNDING).times(*share))
            };
            from.iter().zip(to).map(mix).collect()
        }
        ("unit", &[x, y]) => match length(x, y) {
            length if length.is_exact() && length.value == 0.0 => vec![exact(0); 2],
            length => vec![x.over(length), y.over(length)],
        },
        ("limit", &[x, y, most]) => match length(x, y) {
            length if !length.is_finite() || !most.is_finite() => vec![UNKNOWN; 2],
            length if length.value + length.error <= most.value - most.error => vec![x, y],
            length => {
                let most = extreme(most, exact(0), f64::max);
                let factor = extreme(most.over(length), exact(1), f64::min);
                if length.value == 0.0 { vec![UNKNOWN; 2] } else { infix("*", &[x, y], &[factor]) }
            }
        },
        ("perp", &[x, y]) => vec![negative(y), x],
        ("polar", &[angle]) => vec![wave(angle, f64::cos), wave(angle, f64::sin)],
        ("rotate", &[x, y, angle]) => {
            let cos = wave(angle, f64::cos);
            let sin = wave(angle, f64::sin);
            vec![two_products(x, cos, negative(y), sin), two_products(x, sin, y, cos)]
        }
        _ => vec![call_for_number(name, arguments)],
    }
}

fn call_for_number(name: &str, arguments: &[Estimate]) -> Estimate {
    match (name, arguments) {
        ("abs", &[a]) => a.map(f64::abs),
        ("floor", &[a]) => a.map(f64::floor),
        ("round", &[a]) => a.map(|a| (a + 0.5).floor()),
        ("sign", &[a]) => a.map(|a| if a == 0.0 { 0.0 } else { a.signum() }),
        ("sqrt", &[a]) => a.rounded(exact(0), |a, _| a.sqrt()),
        ("exp", &[a]) => a.map(f64::exp).within(PROMISE),
        ("log", &[a]) => a.map(f64::ln).within(PROMISE),
        ("tanh", &[a]) => a.map(f64::tanh).within(PROMISE),
        ("sin", &[a]) => wave(a, f64::sin),
        ("cos", &[a]) => wave(a, f64::cos),
        ("tan", &[a]) => wave(a, f64::sin).over(wave(a, f64::cos)),
        ("min", &[a, b]) => extreme(a, b, f64::min),
        ("max", &[a, b]) => extreme(a, b, f64::max),
        ("clamp", &[a, low, high]) => extreme(extreme(a, low, f64::max), high, f64::min),
        ("atan2", &[y, x]) | ("angle", &[x, y]) => atan2(y, x),
        ("angleDiff", &[target, current]) => {
            let turn = target.minus(current).within(2.0 * ROUNDING).give_or_take(PROMISE);
            if turn.error > 1.0 && turn.is_finite() {
                return UNKNOWN;
            }
            turn.map(|turn| (turn + PI).rem_euclid(TAU) - PI)
        }
        ("length", &[x, y]) => length(x, y),
        ("dot", &[x, y, other_x, other_y]) => two_products(x, other_x, y, other_y),
        _ => panic!("no function {name} of {} numbers", arguments.len()),
    }
}

/// One of the functions that go over many. `terms` come nearest first, and each has `width` components.
pub fn fold(name: &str, mut terms: Vec<Components>, width: usize) -> Components {
    if name == "nearest" {
        terms.truncate(1);
    }
    if name == "count" {
        terms.iter_mut().for_each(|term| term[0] = term[0].truth());
    }
    if terms.iter().flatten().any(|term| term.is_unknown()) {
        return vec![UNKNOWN; width];
    }
    terms.retain(|term| term.iter().all(|component| component.is_finite()));
    if terms.is_empty() {
        return vec![exact(0); width];
    }
    let count = terms.len() as f64;
    let fold_axis = |axis: usize| {
        let terms = || terms.iter().map(|term| term[axis]);
        let total: f64 = terms().map(|term| term.value).sum();
        let largest = terms().map(|term| term.value.abs() + term.error).fold(0.0, f64::max);
        let error = terms().map(|term| term.error).sum::<f64>() + count * PROMISE * largest;
        match name {
            "count" => exact(total),
            "sum" | "mean" if largest > 1e30 => UNKNOWN,
            "sum" => exact(total).give_or_take(error),
            "mean" => exact(total / count).give_or_take(error / count),
            "minOf" => terms().reduce(|a, b| extreme(a, b, f64::min)).unwrap(),
            _ => terms().reduce(|a, b| extreme(a, b, f64::max)).unwrap(),
        }
    };
    (0..width).map(fold_axis).collect()
}
