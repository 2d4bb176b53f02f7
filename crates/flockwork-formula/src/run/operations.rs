//! The loop of each operation over a column.

use super::column::{Group, Lanes};
use crate::graph::{Binary, Unary};
use crate::lanes::arithmetic::{self, SHORTEST_QUICK_LENGTH, one_if};
use crate::lanes::{dice, exponential, splat, trigonometry};
use wide::{f32x4, u32x4};

/// Loops that are written out for a whole group, and keep a uniform operand in a register. They are
/// for operations so cheap that the loop's own work would otherwise count.
#[inline(always)]
fn unrolled(
    a: Lanes,
    b: Lanes,
    out: &mut [Group],
    mut operation: impl FnMut(f32x4, f32x4) -> f32x4,
) {
    if b.is_uniform() {
        let b = b.batch(0);
        map_groups(
            a.groups,
            out,
            #[inline(always)]
            |a| operation(a, b),
        );
    } else if a.is_uniform() {
        let a = a.batch(0);
        map_groups(
            b.groups,
            out,
            #[inline(always)]
            |b| operation(a, b),
        );
    } else {
        let a = &a.groups[..out.len()];
        let b = &b.groups[..out.len()];
        for index in 0..out.len() {
            out[index][0] = operation(a[index][0], b[index][0]);
            out[index][1] = operation(a[index][1], b[index][1]);
            out[index][2] = operation(a[index][2], b[index][2]);
            out[index][3] = operation(a[index][3], b[index][3]);
        }
    }
}

/// The same for an operation that ignores its second operand. A uniform operand has a result of one
/// group, so it needs no loop of its own.
#[inline(always)]
fn unrolled_unary(
    a: Lanes,
    _: Lanes,
    out: &mut [Group],
    operation: impl Fn(f32x4, f32x4) -> f32x4,
) {
    map_groups(
        a.groups,
        out,
        #[inline(always)]
        |a| operation(a, a),
    );
}

#[inline(always)]
fn map_groups(a: &[Group], out: &mut [Group], mut operation: impl FnMut(f32x4) -> f32x4) {
    let a = &a[..out.len()];
    for index in 0..out.len() {
        out[index][0] = operation(a[index][0]);
        out[index][1] = operation(a[index][1]);
        out[index][2] = operation(a[index][2]);
        out[index][3] = operation(a[index][3]);
    }
}

/// A loop with one copy of its operation, for those that are long or rare.
#[inline(always)]
fn plain(a: Lanes, b: Lanes, out: &mut [Group], operation: impl Fn(f32x4, f32x4) -> f32x4) {
    for (index, out) in out.as_flattened_mut().iter_mut().enumerate() {
        *out = operation(a.batch(index), b.batch(index));
    }
}

/// Each loop is a function of its own, so that it has all the processor's registers to itself.
macro_rules! run_loop {
    ($kind:ident, $a:ident, $b:ident, $out:ident, |$left:pat_param, $right:pat_param| $body:expr) => {{
        #[inline(never)]
        fn run(a: Lanes, b: Lanes, out: &mut [Group]) {
            $kind(
                a,
                b,
                out,
                #[inline(always)]
                |$left: f32x4, $right: f32x4| $body,
            );
        }
        run($a, $b, $out)
    }};
}

pub fn unary(operation: Unary, a: Lanes, out: &mut [Group]) {
    match operation {
        Unary::Abs => run_loop!(plain, a, a, out, |a, _| a.abs()),
        Unary::Floor => run_loop!(plain, a, a, out, |a, _| arithmetic::floor(a)),
        Unary::Round => run_loop!(plain, a, a, out, |a, _| arithmetic::round(a)),
        Unary::Sign => run_loop!(plain, a, a, out, |a, _| arithmetic::sign(a)),
        Unary::Sqrt => run_loop!(plain, a, a, out, |a, _| a.sqrt()),
        Unary::Exp => run_loop!(plain, a, a, out, |a, _| exponential::exp(a)),
        Unary::Log => run_loop!(plain, a, a, out, |a, _| exponential::log(a)),
        Unary::Sin => run_loop!(plain, a, a, out, |a, _| trigonometry::sin(a)),
        Unary::Cos => run_loop!(plain, a, a, out, |a, _| trigonometry::cos(a)),
        Unary::Tan => run_loop!(plain, a, a, out, |a, _| trigonometry::tan(a)),
        Unary::Tanh => run_loop!(plain, a, a, out, |a, _| exponential::tanh(a)),
        Unary::Chance => run_loop!(plain, a, a, out, |a, _| exponential::chance(a)),
        Unary::Roll => run_loop!(unrolled_unary, a, a, out, |a, _| dice::roll(a)),
        Unary::FineRoll => run_loop!(unrolled_unary, a, a, out, |a, _| dice::fine_roll(a)),
    }
}

pub fn binary(operation: Binary, a: Lanes, b: Lanes, out: &mut [Group]) {
    match operation {
        Binary::Add => run_loop!(unrolled, a, b, out, |a, b| a + b),
        Binary::Subtract => run_loop!(unrolled, a, b, out, |a, b| a - b),
        Binary::Multiply => run_loop!(unrolled, a, b, out, |a, b| a * b),
        Binary::Divide => run_loop!(unrolled, a, b, out, |a, b| a / b),
        Binary::DivideOrZero => {
            run_loop!(unrolled, a, b, out, |a, b| arithmetic::divide_or_zero(a, b))
        }
        Binary::Min => run_loop!(unrolled, a, b, out, |a, b| arithmetic::min(a, b)),
        Binary::Max => run_loop!(unrolled, a, b, out, |a, b| arithmetic::max(a, b)),
        Binary::Less => run_loop!(unrolled, a, b, out, |a, b| one_if(a.simd_lt(b))),
        Binary::LessOrEqual => run_loop!(plain, a, b, out, |a, b| one_if(a.simd_le(b))),
        Binary::Equal => run_loop!(plain, a, b, out, |a, b| one_if(a.simd_eq(b))),
        Binary::Modulo => run_loop!(plain, a, b, out, |a, b| arithmetic::modulo(a, b)),
        Binary::Power => run_loop!(plain, a, b, out, |a, b| exponential::power(a, b)),
        Binary::Atan2 => run_loop!(plain, a, b, out, |a, b| trigonometry::atan2(a, b)),
        Binary::Stir => run_loop!(unrolled, a, b, out, |a, b| dice::stir(a, b)),
        Binary::Distance => run_loop!(unrolled, a, b, out, |a, b| arithmetic::hypot(a, b)),
        Binary::Hypot => {
            if quick_hypot_fails(a, b, out) {
                run_loop!(plain, a, b, out, |a, b| arithmetic::wide_hypot(a, b));
            }
        }
    }
}

/// Works lengths out the quick way, and tells whether any was too long or too short for that.
#[inline(never)]
fn quick_hypot_fails(x: Lanes, y: Lanes, out: &mut [Group]) -> bool {
    // The bits of a length sort as it does. A zero vector is right, so it counts as very long.
    let mut shortest = !u32x4::ZERO;
    let mut longest = u32x4::ZERO;
    unrolled(
        x,
        y,
        out,
        #[inline(always)]
        |x, y| {
            let length = arithmetic::hypot(x, y);
            shortest = shortest.min((length | (x | y).simd_eq(f32x4::ZERO)).to_bits());
            longest = longest.max(length.to_bits());
            length
        },
    );
    let is_too_short = f32x4::from_bits(shortest).simd_lt(splat(SHORTEST_QUICK_LENGTH));
    is_too_short.any() || !f32x4::from_bits(longest).is_finite().all()
}

#[inline(never)]
pub fn choose(test: Lanes, if_true: Lanes, if_false: Lanes, out: &mut [Group]) {
    for (index, out) in out.iter_mut().enumerate() {
        let test = test.group(index);
        let a = if_true.group(index);
        let b = if_false.group(index);
        out[0] = arithmetic::choose(test[0], a[0], b[0]);
        out[1] = arithmetic::choose(test[1], a[1], b[1]);
        out[2] = arithmetic::choose(test[2], a[2], b[2]);
        out[3] = arithmetic::choose(test[3], a[3], b[3]);
    }
}

#[inline(never)]
pub fn fill(value: f32x4, out: &mut [Group]) {
    for out in out {
        *out = [value, value, value, value];
    }
}
