//! Reads a rotation, as a quaternion or as the angles that people find easier to write.

use glam::{EulerRot, Quat};

use crate::{Error, Value, unknown_name};

const ANGLES: [&str; 3] = ["yaw", "pitch", "roll"];
const PARTS: [&str; 4] = ["x", "y", "z", "w"];
const FORMS: &str = "a quaternion (x, y, z, w), or degrees as in (yaw: 90, pitch: -10, roll: 0)";

pub(crate) fn read(value: Value<'_>, rotation: &mut Quat) -> Result<(), Error> {
    let mut numbers = [0.0; 4];
    if let Ok(items) = value.items() {
        if items.clone().count() != PARTS.len() {
            return Err(value.expected(FORMS));
        }
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.float()?;
        }
    } else {
        let entries = value.entries().map_err(|_| value.expected(FORMS))?;
        let in_parts = entries.clone().any(|entry| entry.name == "w");
        let names: &[&str] = if in_parts { &PARTS } else { &ANGLES };
        for entry in entries {
            let unknown = || {
                entry.key.error(unknown_name(
                    &entry.name,
                    "a part of a rotation",
                    names.iter().copied(),
                ))
            };
            numbers[names.iter().position(|name| *name == entry.name).ok_or_else(unknown)?] =
                entry.value.float()?;
        }
        if !in_parts {
            let [yaw, pitch, roll, _] = numbers.map(f32::to_radians);
            numbers = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll).to_array();
        }
    }
    let length = numbers.iter().map(|number| number * number).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(value.error("this is no rotation; one that turns nothing is (0, 0, 0, 1)"));
    }
    // One that was saved must come back with the same bits; one rounded by hand must not stretch.
    let divisor = if (length - 1.0).abs() < 1e-5 { 1.0 } else { length };
    *rotation = Quat::from_array(numbers.map(|number| number / divisor));
    Ok(())
}
