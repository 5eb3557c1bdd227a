//! The JSON form of results, in which every count and coordinate is a decimal string, because readers round numbers.

use std::fmt::Display;

use hashlife_core::{BigInt, BigUint, Rect};
use serde::{Serialize, Serializer};
use serde_with::{SerializeAs, serde_as};

use crate::Result;

/// A number as the string that it prints. Unlike `DisplayFromStr`, it tells a schema what kind of number that is.
pub(crate) struct Number<const IS_WHOLE: bool>;
pub(crate) type Decimal = Number<true>;
pub(crate) type Fraction = Number<false>;

impl<T: Display, const IS_WHOLE: bool> SerializeAs<T> for Number<IS_WHOLE> {
    fn serialize_as<S: Serializer>(number: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }
}

impl<'de> serde_with::DeserializeAs<'de, u64> for Decimal {
    fn deserialize_as<D: serde::Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        serde_with::DisplayFromStr::deserialize_as(deserializer)
    }
}

#[cfg(feature = "schema")]
impl<T, const IS_WHOLE: bool> serde_with::schemars_1::JsonSchemaAs<T> for Number<IS_WHOLE> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        if IS_WHOLE { "int" } else { "Fraction" }.into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "pattern": if IS_WHOLE { "^-?[0-9]+$" } else { "^-?[0-9]+(/[0-9]+)?$" } })
    }
}

#[serde_as]
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Rect"))]
pub(crate) struct RectFields {
    #[serde_as(as = "Decimal")]
    x: BigInt,
    #[serde_as(as = "Decimal")]
    y: BigInt,
    #[serde_as(as = "Decimal")]
    width: BigUint,
    #[serde_as(as = "Decimal")]
    height: BigUint,
}

impl From<Rect> for RectFields {
    fn from(rect: Rect) -> Self {
        Self { x: rect.x().clone(), y: rect.y().clone(), width: rect.width().clone(), height: rect.height().clone() }
    }
}

/// A [`Rect`] as its four fields.
pub(crate) type Bounds = serde_with::FromInto<RectFields>;
