//! Where Go's floating-point results differ from the C library's.

use std::f64::consts::{LN_2, LOG2_E, LOG10_E};

/// `a % b`, which takes the sign of `b`.
pub fn modulo(a: f64, b: f64) -> f64 {
    let remainder = libm::fmod(a, b);
    if (b > 0.0 && remainder < 0.0) || (b < 0.0 && remainder > 0.0) {
        remainder + b
    } else {
        remainder
    }
}

/// `base ^ exponent`. Go multiplies it out, and the rounding shows: `1.1^10` ends in `002`.
pub fn power(base: f64, exponent: f64) -> f64 {
    let size = exponent.abs();
    let is_ordinary = base.is_finite() && base != 0.0 && size < i64::MAX as f64;
    if !is_ordinary {
        return libm::pow(base, exponent);
    }
    if size == 0.5 {
        let root = base.sqrt();
        return if exponent < 0.0 { 1.0 / root } else { root };
    }
    let whole = size.trunc() + f64::from(size.fract() > 0.5);
    let of_fraction = if whole == size {
        1.0
    } else {
        exp((size - whole) * log(base))
    };
    let (mantissa, scale) = times_power(of_fraction, base, whole as u64);
    let scale = scale.clamp(i32::MIN as i128 + 1, i32::MAX as i128) as i32;
    if exponent < 0.0 {
        libm::scalbn(1.0 / mantissa, -scale)
    } else {
        libm::scalbn(mantissa, scale)
    }
}

/// `factor * base^count` by squaring, as a mantissa and a power of two so that nothing overflows.
fn times_power(factor: f64, base: f64, count: u64) -> (f64, i128) {
    let normalised = |(mantissa, scale): (f64, i128)| {
        let (mantissa, shift) = libm::frexp(mantissa);
        (mantissa, scale + i128::from(shift))
    };
    let times = |a: (f64, i128), b: (f64, i128)| (a.0 * b.0, a.1 + b.1);
    let squares = std::iter::successors(Some(normalised((base, 0))), |&square| {
        Some(normalised(times(square, square)))
    });
    (0..u64::BITS - count.leading_zeros())
        .zip(squares)
        .filter(|(bit, _)| count >> bit & 1 == 1)
        .fold((factor, 0), |product, (_, square)| times(product, square))
}

/// `e ^ exponent` by the method that Go uses on amd64, so that the last digit agrees: take out
/// the powers of two, sum the series for a sixteenth of the rest, and square four times.
pub fn exp(exponent: f64) -> f64 {
    const LN_2_IN_TWO_PARTS: [f64; 2] = [0.693_147_180_559_663, 2.823_529_056_303_157_7e-13];
    const FACTORIALS: [f64; 8] = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    if !(-700.0..700.0).contains(&exponent) {
        return libm::exp(exponent);
    }
    let twos = (exponent * LOG2_E).round_ties_even();
    let take_out = |rest, part: &f64| libm::fma(-twos, *part, rest);
    let small = LN_2_IN_TWO_PARTS.iter().fold(exponent, take_out) / 16.0;
    let add_term = |sum, factorial: &f64| libm::fma(sum, small, 1.0 / factorial);
    // Kept as the excess over 1, which has more digits to spare.
    let excess = small * FACTORIALS.iter().fold(0.0, add_term);
    let excess = (0..3).fold(excess, |excess, _| excess * (excess + 2.0));
    libm::scalbn(libm::fma(excess, excess + 2.0, 1.0), twos as i32)
}

/// On amd64, Go reads a subnormal number as if it had a leading 1.
pub fn log(number: f64) -> f64 {
    if number.is_subnormal() && number > 0.0 {
        return libm::log1p(number / f64::MIN_POSITIVE) - 1023.0 * LN_2;
    }
    libm::log(number)
}

/// Go scales the natural logarithm, so `log10(1e15)` falls just short of 15.
pub fn log10(number: f64) -> f64 {
    log(number) * LOG10_E
}
