//! Reads numbers, strings and references, and holds them to their field's limits.

use std::borrow::Cow;
use std::str::FromStr;

use windback_ids::Entity;

use super::{Limit, Reader};
use crate::syntax::Token;
use crate::{Error, Kind, Leaf, Scalar, TypeInfo, Value, composed};

impl Reader<'_> {
    pub(super) fn scalar(
        &mut self,
        value: Value<'_>,
        leaf: &mut dyn Leaf,
        info: &TypeInfo,
        limit: Limit,
    ) -> Result<(), Error> {
        let (links, exact) = (&mut *self.links, self.exact);
        let name =
            |value| if exact { Value::exact_text(value) } else { plain(value).map(composed) };
        let is_nan = exact && value.source().trim_matches('"') == "NaN";
        let text;
        let scalar = match info.kind {
            Kind::Bool => {
                Scalar::Bool(value.source().parse().map_err(|_| value.expected("true or false"))?)
            }
            Kind::Integer { min, max } => {
                let number = integer(value).ok_or_else(|| value.expected("a whole number"))?;
                within(value, number as f64, limit, |bound| bound)?;
                if !(min..=max).contains(&number) {
                    return Err(value.expected(format_args!("a number from {min} to {max}")));
                }
                Scalar::Integer(number)
            }
            Kind::Single if is_nan => Scalar::Single(f32::NAN),
            Kind::Double if is_nan => Scalar::Double(f64::NAN),
            Kind::Single => {
                let number: f32 = value.float()?;
                // A bound of 0.1 must let through the `f32` that "0.1" reads as.
                within(value, number.into(), limit, |bound| (bound as f32).into())?;
                Scalar::Single(number)
            }
            Kind::Double => {
                let number = value.float()?;
                within(value, number, limit, |bound| bound)?;
                Scalar::Double(number)
            }
            Kind::Text if limit.is_some_and(|field| field.is_path) => {
                text = Cow::Owned(links.path(value.path()?));
                Scalar::Text(&text)
            }
            Kind::Text => {
                text = value.exact_text()?;
                Scalar::Text(&text)
            }
            Kind::Node if value.is_none() => Scalar::Node(Entity::NONE),
            Kind::Node => {
                Scalar::Node(links.node(&name(value)?).map_err(|cause| value.error(cause))?)
            }
            Kind::Resource(target) => Scalar::Resource(
                links
                    .resource(&name(value)?, target(), value)
                    .map_err(|cause| value.error(cause))?,
            ),
            _ => return Err(value.expected(info.name)),
        };
        if leaf.set(scalar) { Ok(()) } else { Err(value.expected(info.name)) }
    }
}

/// A name or a path, in which `"maps\town"` is surely not meant to hold a tab.
fn plain(value: Value<'_>) -> Result<Cow<'_, str>, Error> {
    let text = value.exact_text()?;
    match text.chars().find(|character| character.is_control()) {
        Some(control) => Err(value.error(format_args!(
            "this holds the control character {control:?}, as a single backslash starts an escape; write \"/\" instead"
        ))),
        None => Ok(text),
    }
}

fn digits(value: Value<'_>) -> Cow<'_, str> {
    let source = value.source();
    if source.contains('_') { source.replace('_', "").into() } else { source.into() }
}

fn integer(value: Value<'_>) -> Option<i128> {
    let digits = (value.token() == Token::Number).then(|| digits(value))?;
    let (sign, unsigned) =
        digits.strip_prefix('-').map_or((1, &*digits), |unsigned| (-1, unsigned));
    let (radix, unsigned) = match unsigned.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (
            10,
            unsigned
                .split_once('.')
                .filter(|(_, rest)| rest.bytes().all(|b| b == b'0'))
                .map_or(unsigned, |split| split.0),
        ),
    };
    Some(sign * i128::try_from(u128::from_str_radix(unsigned, radix).ok()?).ok()?)
}

impl Value<'_> {
    /// The path that it is, with `/` between folders. A backslash that was read as an escape is an error.
    pub fn path(self) -> Result<String, Error> {
        Ok(plain(self)?.replace('\\', "/"))
    }

    pub(crate) fn float<T: FromStr + Into<f64> + Copy>(self) -> Result<T, Error> {
        // JSON has no word for infinity, so it goes in a string.
        let infinite = Some(self.source().trim_matches('"'))
            .filter(|word| matches!(*word, "inf" | "+inf" | "-inf"));
        let number = match infinite {
            Some(word) => word.parse::<T>().ok(),
            None => (self.token() == Token::Number).then(|| digits(self).parse().ok()).flatten(),
        };
        match number.filter(|&number| !number.into().is_nan()) {
            Some(number) if number.into().is_finite() || infinite.is_some() => Ok(number),
            Some(_) => Err(self.error("this number is too large")),
            None => Err(self.expected("a number")),
        }
    }
}

fn within(value: Value<'_>, number: f64, limit: Limit, round: fn(f64) -> f64) -> Result<(), Error> {
    let Some(field) = limit else { return Ok(()) };
    let (side, bound) = match (field.min, field.max) {
        (Some(min), _) if number < round(min) => ("least", min),
        (_, Some(max)) if number > round(max) => ("most", max),
        _ => return Ok(()),
    };
    Err(value.error(format_args!(
        "{} must be at {side} {}, not {}",
        field.name,
        bound as f32,
        value.source()
    )))
}
