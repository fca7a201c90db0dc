//! Kubernetes' quantities, such as `500m` and `1.5Gi`.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};

use super::{Content, content};
use crate::digits::split_digits;
use crate::library::{Function, function};
use crate::limits::MAX_QUANTITY_DIGITS;
use crate::machine::{Context, Failure, Outcome};
use crate::value::Value;

pub const FUNCTIONS: &[Function] = &[
    function(&["quantity(string) -> Quantity"], |context, args| {
        Ok(Content::Quantity(parse(context, args[0].text())?).made_from(&args[0]))
    }),
    function(
        &["isQuantity(string) -> bool"],
        |context, args| match parse(context, args[0].text()) {
            Err(failure) if failure.is_final() => Err(failure),
            parsed => Ok(parsed.is_ok().into()),
        },
    ),
    function(&["sign(Quantity) -> int"], |_, args| {
        Ok(Value::Int(
            content!(&args[0], Quantity).nanos.sign().cmp(&Sign::NoSign) as i64,
        ))
    }),
    function(
        &["Quantity::asApproximateFloat() -> double"],
        |context, args| {
            let quantity = content!(&args[0], Quantity);
            context.work(quantity.nanos.bits())?;
            Ok(Value::Double(quantity.approximate()))
        },
    ),
    function(&["Quantity::isInteger() -> bool"], |_, args| {
        Ok(content!(&args[0], Quantity).integer().is_some().into())
    }),
    function(&["Quantity::asInteger() -> int"], |_, args| {
        Ok(Value::Int(
            content!(&args[0], Quantity)
                .integer()
                .ok_or("cannot convert value to integer")?,
        ))
    }),
    function(
        &[
            "Quantity::add(Quantity) -> Quantity",
            "Quantity::add(int) -> Quantity",
        ],
        |context, args| add(context, args, 1),
    ),
    function(
        &[
            "Quantity::sub(Quantity) -> Quantity",
            "Quantity::sub(int) -> Quantity",
        ],
        |context, args| add(context, args, -1),
    ),
];

const MALFORMED: &str =
    "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'";
const NANO: i32 = -9;

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    nanos: BigInt,
    /// The power of ten, when Kubernetes holds this as a 64-bit number times one. Only such a
    /// quantity can count as an integer, and only if the power is not negative: `1000m` does not.
    scale: Option<i32>,
}

/// `compareResourceQuantities`.
pub fn compare_texts(context: &mut Context, args: &[Value]) -> Outcome {
    let mut side = |name: &str, text: &Value| {
        parse(context, text.text()).map_err(|mut failure| {
            if !failure.is_final() {
                failure.message = format!("parsing {name} quantity: {}", failure.message);
            }
            failure
        })
    };
    Ok(Value::Int(
        side("left", &args[0])?.order(&side("right", &args[1])?) as i64,
    ))
}

fn add(context: &mut Context, args: &[Value], sign: i32) -> Outcome {
    let a = content!(&args[0], Quantity);
    let b = match args[1].int() {
        Some(number) => Quantity {
            nanos: ten_to(-NANO) * number,
            scale: Some(0),
        },
        None => content!(&args[1], Quantity).clone(),
    };
    context.work(a.nanos.bits() + b.nanos.bits())?;
    let nanos = &a.nanos + &b.nanos * sign;
    let scale = a
        .scale
        .zip(b.scale)
        .map(|(of_a, of_b)| match (a.nanos.sign(), b.nanos.sign()) {
            (_, Sign::NoSign) => of_a,
            (Sign::NoSign, _) => of_b,
            _ => of_a.min(of_b),
        });
    let scale = scale.filter(|scale| i64::try_from(&nanos / ten_to(scale - NANO)).is_ok());
    Ok(Content::Quantity(Quantity { nanos, scale }).made_from(&args[0]))
}

fn ten_to(power: i32) -> BigInt {
    BigInt::from(10).pow(power.unsigned_abs())
}

fn parse(context: &mut Context, text: &str) -> Outcome<Quantity> {
    let (whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let exponent = suffix.trim_start_matches(|c| "eEinumkKMGTP".contains(c));
    if text.is_empty()
        || !split_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
            .1
            .is_empty()
    {
        return Err(Failure::explained(
            MALFORMED,
            "A quantity looks like `500m`, `2` or `1.5Gi`, without spaces.",
        ));
    }
    let (twos, tens) = multiplier(suffix).ok_or("unable to parse quantity's suffix")?;
    let size = (whole.len() + fraction.len()).max(tens.unsigned_abs() as usize);
    if size > MAX_QUANTITY_DIGITS {
        return Err(Failure::our_limit(&format!(
            "A quantity has more than {MAX_QUANTITY_DIGITS} digits"
        )));
    }
    context.work(32 + size as u64)?;

    let significant = whole.trim_start_matches('0').len().max(1) + fraction.len();
    let scale = tens - fraction.len() as i32;
    let is_small = match twos {
        0 => significant <= 18 && scale >= NANO,
        _ => fraction.is_empty() && significant + twos * 3 / 10 <= 14,
    };
    if !is_small && whole.is_empty() && fraction.is_empty() {
        return Err("unable to parse numeric part of quantity".into());
    }
    let written = format!("0{whole}{fraction}")
        .parse::<BigInt>()
        .or(Err(MALFORMED))?
        << twos;
    let shift = ten_to(scale - NANO);
    // Anything finer than a billionth is rounded up.
    let mut nanos = if scale >= NANO {
        written * shift
    } else {
        (written + &shift - 1) / shift
    };
    if twos > 0 {
        nanos = nanos.min(ten_to(-NANO) * i64::MAX);
    }
    Ok(Quantity {
        nanos: if text.starts_with('-') { -nanos } else { nanos },
        scale: is_small.then_some(scale),
    })
}

/// A suffix as a power of two and a power of ten.
fn multiplier(suffix: &str) -> Option<(usize, i32)> {
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .iter()
        .position(|known| *known == suffix);
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
        .iter()
        .position(|known| *known == suffix);
    match (decimal, binary) {
        (Some(position), _) => Some((0, NANO + 3 * position as i32)),
        (_, Some(position)) => Some((10 * (position + 1), 0)),
        _ => Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

impl Quantity {
    pub(super) fn order(&self, other: &Quantity) -> Ordering {
        self.nanos.cmp(&other.nanos)
    }

    fn integer(&self) -> Option<i64> {
        self.scale.filter(|scale| *scale >= 0)?;
        (&self.nanos / ten_to(-NANO)).try_into().ok()
    }

    /// Kubernetes multiplies two doubles, and the last digit shows it.
    fn approximate(&self) -> f64 {
        let scale = self.scale.unwrap_or(NANO);
        let double = |text: String| text.parse().unwrap_or(f64::NAN);
        double((&self.nanos / ten_to(scale - NANO)).to_string()) * double(format!("1e{scale}"))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{:010}", self.nanos.magnitude());
        let (whole, fraction) = digits.split_at(digits.len() - 9);
        let sign = if self.nanos.sign() == Sign::Minus {
            "-"
        } else {
            ""
        };
        f.write_str(
            format!("{sign}{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.'),
        )
    }
}
