//! Holds each function to the platform's own in double precision.

#![allow(clippy::disallowed_methods)]

use super::arithmetic::{choose, max, min, modulo, round, sign, wide_hypot};
use super::dice::{fine_roll, roll, stir};
use super::exponential::{chance, exp, log, power, tanh};
use super::splat;
use super::trigonometry::{atan2, cos, sin, tan};
use wide::f32x4;

const TOLERANCE: f64 = 1e-6;

fn first(lanes: f32x4) -> f32 {
    lanes.to_array()[0]
}

/// Numbers spread evenly from `low` to `high`.
fn evenly(low: f64, high: f64, count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |index| (low + (high - low) * f64::from(index) / f64::from(count)) as f32)
}

/// Positive numbers of every size, from subnormal ones up.
fn every_size(count: u32) -> impl Iterator<Item = f32> + Clone {
    evenly(-44.0, 38.0, count).map(|exponent| 10f64.powf(exponent.into()) as f32)
}

/// The error is measured against the true value, or against `floor` where that is larger.
#[track_caller]
fn assert_close(actual: f32x4, expected: f64, floor: f64, arguments: &[f32]) {
    let error = (f64::from(first(actual)) - expected).abs() / expected.abs().max(floor);
    assert!(error < TOLERANCE, "{arguments:?} gave {}, not {expected}", first(actual));
}

#[test]
fn exponentials_and_logarithms_are_good_to_a_millionth() {
    for a in evenly(-87.0, 88.7, 50_000) {
        assert_close(exp(splat(a)), f64::from(a).exp(), 0.0, &[a]);
    }
    for a in every_size(20_000).chain(evenly(0.5, 2.0, 20_000)) {
        assert_close(log(splat(a)), f64::from(a).ln(), 1e-30, &[a]);
        assert_close(tanh(splat(-a)), f64::from(-a).tanh(), 1e-37, &[a]);
        assert_close(chance(splat(a)), -f64::from(-a).exp_m1(), 1e-37, &[a]);
    }
}

#[test]
fn sines_and_angles_are_good_to_a_millionth_at_any_size() {
    for a in
        evenly(-10.0, 10.0, 20_000).chain(evenly(-9000.0, 9000.0, 20_001)).chain(every_size(2000))
    {
        assert_close(sin(splat(a)), f64::from(a).sin(), 0.1, &[a]);
        assert_close(cos(splat(a)), f64::from(a).cos(), 0.1, &[a]);
    }
    for a in evenly(-1.57, 1.57, 20_000) {
        assert_close(tan(splat(a)), f64::from(a).tan(), 1e-30, &[a]);
    }
    for y in evenly(-3.0, 3.0, 300) {
        for x in evenly(-2.0, 2.0, 300) {
            assert_close(atan2(splat(y), splat(x)), f64::from(y).atan2(x.into()), 1e-30, &[y, x]);
        }
    }
}

#[test]
fn powers_are_good_to_a_millionth_and_exact_for_small_whole_numbers() {
    for base in every_size(400).chain(evenly(0.1, 10.0, 400)) {
        for exponent in evenly(-6.0, 6.0, 168) {
            let expected = f64::from(base).powf(exponent.into());
            if (1e-37..1e37).contains(&expected) {
                assert_close(power(splat(base), splat(exponent)), expected, 0.0, &[base, exponent]);
            }
        }
    }
    for (base, exponent, expected) in [
        (3.0, 3.0, 27.0),
        (10.0, 7.0, 1e7),
        (-2.0, 3.0, -8.0),
        (-2.0, 21.0, -2_097_152.0),
        (-2.0, -2.0, 0.25),
        (9.0, 0.5, 3.0),
        (0.0, 0.0, 1.0),
        (0.0, 2.5, 0.0),
        (1.0, 1e30, 1.0),
        (0.5, 1e30, 0.0),
        (0.0, -1.5, f32::INFINITY),
        (10.0, 50.5, f32::INFINITY),
    ] {
        assert_eq!(first(power(splat(base), splat(exponent))), expected, "{base} ** {exponent}");
    }
    assert!(first(power(splat(-8.0), splat(1.0 / 3.0))).is_nan());
}

#[test]
fn a_remainder_has_the_sign_of_its_divisor_and_is_smaller() {
    for (a, b, expected) in [
        (7.0, 3.0, 1.0),
        (-7.0, 3.0, 2.0),
        (7.0, -3.0, -2.0),
        (6.0, 3.0, 0.0),
        (-1e-9, 1.0, 0.0),
        (16_777_215.0, 10.0, 5.0),
        (-1e10, 7.0, 3.0),
    ] {
        assert_eq!(first(modulo(splat(a), splat(b))), expected, "{a} % {b}");
    }
    for a in evenly(-50.0, 50.0, 20_000) {
        assert!((0.0..0.1).contains(&first(modulo(splat(a), splat(0.1)))), "{a}");
    }
}

#[test]
fn halves_round_up() {
    for (a, expected) in
        [(0.5, 1.0), (-0.5, 0.0), (-2.5, -2.0), (0.499_999_97, 0.0), (8_388_609.0, 8_388_609.0)]
    {
        assert_eq!(first(round(splat(a))), expected, "{a}");
    }
}

#[test]
fn a_length_whose_square_is_too_large_is_still_found() {
    assert_close(wide_hypot(splat(3e30), splat(-4e30)), 5e30, 0.0, &[]);
}

#[test]
fn what_is_not_a_number_stays_so_whatever_its_sign() {
    let one = f32x4::ONE;
    for nan in [f32::NAN, -f32::NAN, f32::from_bits(u32::MAX)].map(splat) {
        let unary =
            [exp, log, sin, cos, tan, tanh, chance, round, sign].map(|function| function(nan));
        let binary = [min, max, modulo, power, atan2, wide_hypot];
        let on_left = binary.map(|function| function(nan, splat(1.5)));
        let on_right = binary.map(|function| function(splat(1.5), nan));
        for result in [&unary[..], &on_left, &on_right, &[choose(nan, one, one)]].concat() {
            assert!(first(result).is_nan());
        }
    }
    assert!(first(log(splat(-1.0))).is_nan());
    assert_eq!(first(log(splat(0.0))), f32::NEG_INFINITY);
    assert_eq!([first(exp(splat(-200.0))), first(exp(splat(200.0)))], [0.0, f32::INFINITY]);
}

#[test]
fn a_lane_that_takes_the_slow_way_does_not_change_its_neighbours() {
    for a in evenly(-40.0, 40.0, 997) {
        let mixed = f32x4::from_array([a, 1e30, f32::NAN, -3.5]);
        let functions: [fn(f32x4) -> f32x4; 5] = [
            sin,
            cos,
            |a| modulo(a, splat(0.7)),
            |a| power(a.abs(), a),
            |a| power(splat(1.5), a.floor()),
        ];
        for function in functions {
            assert_eq!(first(function(mixed)).to_bits(), first(function(splat(a))).to_bits());
        }
    }
}

#[test]
fn rolls_of_consecutive_keys_are_even_and_unrelated() {
    const SIDE: usize = 16;
    const ROLLS: u32 = 200_000;
    let key = |count: u32| stir(splat(f32::from_bits(count)), splat(f32::from_bits(12345)));
    let mut cells = [[0.0; SIDE]; SIDE];
    for count in 0..ROLLS {
        let [this, next] =
            [2 * count, 2 * count + 1].map(|count| first(roll(key(count))) * SIDE as f32);
        cells[this as usize][next as usize] += 1.0;
    }
    let expected = f64::from(ROLLS) / (SIDE * SIDE) as f64;
    let chi_squared: f64 =
        cells.as_flattened().iter().map(|seen| (seen - expected).powi(2) / expected).sum();
    // With 255 degrees of freedom, 99.9% of fair samples lie within this range.
    assert!((187.0..336.0).contains(&chi_squared), "{chi_squared}");

    let [lowest, highest] = [0, u32::MAX].map(|bits| splat(f32::from_bits(bits)));
    assert!(first(roll(lowest)) == 0.0 && first(roll(highest)) < 1.0);
    assert!(first(fine_roll(lowest)) > 0.0 && first(fine_roll(highest)) <= 1.0);
}
