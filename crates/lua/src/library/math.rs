//! The `math` library. It uses `libm`, so that a browser and the command agree to the last digit.

use std::f64::consts::PI;

use super::{Functions, module};
use crate::arithmetic;
use crate::machine::{Call, Outcome, Table, Value, Vm};
use crate::text::Failure;

const FUNCTIONS: Functions = &[
    ("abs", |call| unary(call, f64::abs)),
    ("acos", |call| unary(call, libm::acos)),
    ("asin", |call| unary(call, libm::asin)),
    ("atan", |call| unary(call, libm::atan)),
    ("atan2", |call| binary(call, libm::atan2)),
    ("ceil", |call| unary(call, f64::ceil)),
    ("cos", |call| unary(call, libm::cos)),
    ("cosh", |call| unary(call, libm::cosh)),
    ("deg", |call| unary(call, |angle| angle * 180.0 / PI)),
    ("exp", |call| unary(call, arithmetic::exp)),
    ("floor", |call| unary(call, f64::floor)),
    ("fmod", |call| binary(call, libm::fmod)),
    ("frexp", frexp),
    ("ldexp", ldexp),
    ("log", |call| unary(call, arithmetic::log)),
    ("log10", |call| unary(call, arithmetic::log10)),
    ("max", |call| extreme(call, f64::gt)),
    ("min", |call| extreme(call, f64::lt)),
    ("mod", |call| binary(call, arithmetic::modulo)),
    ("modf", modf),
    ("pow", |call| binary(call, arithmetic::power)),
    ("rad", |call| unary(call, |angle| angle * PI / 180.0)),
    ("random", random),
    ("randomseed", randomseed),
    ("sin", |call| unary(call, libm::sin)),
    ("sinh", |call| unary(call, libm::sinh)),
    ("sqrt", |call| unary(call, f64::sqrt)),
    ("tan", |call| unary(call, libm::tan)),
    ("tanh", |call| unary(call, libm::tanh)),
];

pub fn open(vm: Vm<'_>) -> Table<'_> {
    let math = module(vm, FUNCTIONS);
    math.set_field(vm, "pi", PI);
    math.set_field(vm, "huge", f64::MAX);
    math
}

fn unary<'gc>(call: &mut Call<'gc, '_>, function: fn(f64) -> f64) -> Outcome<'gc> {
    call.give(function(call.number(1)?))
}

fn binary<'gc>(call: &mut Call<'gc, '_>, function: fn(f64, f64) -> f64) -> Outcome<'gc> {
    call.give(function(call.number(1)?, call.number(2)?))
}

fn extreme<'gc>(call: &mut Call<'gc, '_>, beats: fn(&f64, &f64) -> bool) -> Outcome<'gc> {
    if call.count() == 0 {
        return Err(call.raise("wrong number of arguments"));
    }
    call.vm.meter.charge(call.count());
    let mut best = call.number(1)?;
    for position in 2..=call.count() {
        let rival = call.number(position)?;
        if beats(&rival, &best) {
            best = rival;
        }
    }
    call.give(best)
}

fn frexp<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (mantissa, exponent) = libm::frexp(call.number(1)?);
    call.give_all([mantissa, exponent.into()].map(Value::Number))
}

fn ldexp<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (mantissa, exponent) = (call.number(1)?, call.integer(2)?);
    let exponent = exponent.clamp(i32::MIN.into(), i32::MAX.into());
    call.give(libm::scalbn(mantissa, exponent as i32))
}

/// The fraction of an infinity is NaN.
fn modf<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let number = call.number(1)?;
    call.give_all([number.trunc(), number.fract().copysign(number)].map(Value::Number))
}

/// Every run draws the same numbers, so that a verdict can be repeated.
fn random<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let mut generator = fastrand::Rng::with_seed(call.vm.random_state.get());
    let mut between = |low: i64, high: i64| match high.wrapping_sub(low).wrapping_add(1) {
        ..=0 => Err(call.fail(Failure::Panic("invalid argument to Intn".into()))),
        choices => Ok(low.wrapping_add(generator.i64(0..choices)) as f64),
    };
    let number = match call.count() {
        0 => generator.f64(),
        1 => between(1, call.integer(1)?)?,
        _ => between(call.integer(1)?, call.integer(2)?)?,
    };
    call.vm.random_state.set(generator.get_seed());
    call.give(number)
}

/// Go ignores the seed.
fn randomseed<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.integer(1)?;
    call.give_all([])
}
