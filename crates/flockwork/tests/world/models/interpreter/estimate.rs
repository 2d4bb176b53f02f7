//! A number that the engine should arrive at, with how far from it the engine may be.
//!
//! Arithmetic on exact numbers is exact, since IEEE 754 fixes its every bit. An elementary function
//! or a sum may be off by what the language promises, and that error is carried through all that
//! follows. Where it could change the result altogether, as next to a jump, the estimate is unknown.

/// Twice the relative error of rounding to an `f32`.
pub const ROUNDING: f64 = f32::EPSILON as f64;
/// What the language promises of elementary functions, and of each term of a sum.
pub const PROMISE: f64 = 1e-6;
/// An estimate whose error is a larger share of it than this, or of 1, says too little to be of use.
const LARGEST_ERROR: f64 = 1e-2;
/// Between these sizes, an inexact result may or may not overflow on the way.
const NEAR_OVERFLOW: std::ops::Range<f64> = 1e30..1e39;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

pub const UNKNOWN: Estimate = Estimate { value: 0.0, error: f64::INFINITY };
/// The language does not fix the sign of a zero, and so not that of a quotient by zero.
const EITHER_INFINITY: Estimate = Estimate { value: f64::INFINITY, error: 1.0 };

pub fn exact(value: impl Into<f64>) -> Estimate {
    Estimate { value: value.into(), error: 0.0 }
}

impl Estimate {
    pub fn is_unknown(self) -> bool {
        self.error == f64::INFINITY
    }

    pub fn is_exact(self) -> bool {
        self.error == 0.0
    }

    pub fn is_finite(self) -> bool {
        self.value.is_finite()
    }

    pub fn could_be(self, value: f64) -> bool {
        self.is_unknown() || (self.value - value).abs() <= self.error
    }

    /// The same, with some more error.
    pub fn give_or_take(self, more: f64) -> Self {
        if !self.is_finite() {
            return self;
        }
        let error = self.error + more;
        let is_useful = error <= LARGEST_ERROR * self.value.abs().max(1.0);
        if is_useful { Self { error, ..self } } else { UNKNOWN }
    }

    /// The same, with a share of its own size as more error.
    pub fn within(self, share: f64) -> Self {
        let size = self.value.abs();
        if NEAR_OVERFLOW.contains(&size) {
            return UNKNOWN;
        }
        if size >= NEAR_OVERFLOW.end && self.is_finite() && !self.is_unknown() {
            return exact(self.value * f64::INFINITY);
        }
        let underflow = if size > 0.0 { f32::MIN_POSITIVE.into() } else { 0.0 };
        self.give_or_take(share * size + underflow)
    }

    fn ends(self) -> [f64; 2] {
        match (self.is_exact(), self.is_finite()) {
            (true, _) => [self.value; 2],
            (false, true) => [self.value - self.error, self.value + self.error],
            (false, false) => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.combine(exact(0), |value, _| function(value))
    }

    /// Applies a function that is furthest from its middle value at the ends of both ranges.
    pub fn combine(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_unknown() || other.is_unknown() {
            return UNKNOWN;
        }
        let value = function(self.value, other.value);
        let corners = self.ends().map(|left| other.ends().map(|right| function(left, right)));
        let all = |test: &dyn Fn(f64) -> bool| {
            test(value) && corners.as_flattened().iter().all(|&corner| test(corner))
        };
        if all(&f64::is_nan) || all(&|corner| corner == value) {
            exact(value)
        } else if all(&f64::is_infinite) {
            EITHER_INFINITY
        } else if all(&f64::is_finite) {
            let errors = corners.as_flattened().iter().map(|corner| (corner - value).abs());
            exact(value).give_or_take(errors.fold(0.0, f64::max))
        } else {
            UNKNOWN
        }
    }

    /// An operation whose result is the true one, rounded to an `f32`.
    pub fn rounded(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_exact() && other.is_exact() {
            return exact(operation(self.value, other.value) as f32);
        }
        self.combine(other, operation).within(ROUNDING)
    }

    pub fn plus(self, other: Self) -> Self {
        self.rounded(other, |a, b| a + b)
    }

    pub fn minus(self, other: Self) -> Self {
        self.rounded(other, |a, b| a - b)
    }

    pub fn times(self, other: Self) -> Self {
        if (!self.is_finite() && other.is_near(0.0)) || (!other.is_finite() && self.is_near(0.0)) {
            return UNKNOWN;
        }
        self.rounded(other, |a, b| a * b)
    }

    pub fn over(self, divisor: Self) -> Self {
        if divisor.is_near(0.0) || (divisor.value == 0.0 && self.is_near(0.0)) {
            return UNKNOWN;
        }
        let quotient = self.rounded(divisor, |a, b| a / b);
        if divisor.value == 0.0 && quotient.value.is_infinite() {
            EITHER_INFINITY
        } else {
            quotient
        }
    }

    /// Whether it may be this value, and also may not.
    pub fn is_near(self, value: f64) -> bool {
        !self.is_exact() && self.could_be(value)
    }

    /// Any number but 0 is true, and NaN stays NaN.
    pub fn truth(self) -> Self {
        if self.is_near(0.0) {
            return UNKNOWN;
        }
        self.map(|value| if value.is_nan() { value } else { f64::from(value != 0.0) })
    }
}
