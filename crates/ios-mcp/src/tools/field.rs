//! Declares a tool's arguments as a struct. A field's name is the argument's, and its type gives the rest.
//!
//! A derived schema would not do: ours is kept short for models, and carries marks for the shell and for steps.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use ios_session::Failure;
use serde_json::{Map, Value};

use super::{Args, Kind, Param, invalid};

/// The type of a field: one argument, or a group of them, which ignores `name`.
pub(super) trait Field: Sized {
    fn params(name: &'static str) -> Vec<Param>;
    fn read(name: &'static str, args: &Args) -> Result<Self, Failure>;
}

/// Declares structs of arguments. A field is required unless it is an `Option`, a `bool` or a [`Conditional`].
///
/// Its marks are [`Param`]'s methods, as in `#[rare, note("tokens")]`. A group's marks go to its last argument.
macro_rules! arguments {
    ($($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$($mark:ident $(($text:literal))?),+])? $field_vis:vis $field:ident: $type:ty),* $(,)?
    })*) => {$(
        $(#[$doc])* $vis struct $name { $($field_vis $field: $type),* }

        impl $crate::tools::Field for $name {
            fn params(_: &'static str) -> Vec<$crate::tools::Param> {
                let mut params = Vec::new();
                $(
                    params.extend(<$type as $crate::tools::Field>::params(stringify!($field).trim_start_matches("r#")));
                    $(if let Some(last) = params.last_mut() { *last = last$(.$mark($($text)?))+ })?
                )*
                params
            }

            fn read(_: &'static str, args: &$crate::tools::Args) -> Result<Self, ios_session::Failure> {
                Ok(Self { $($field: $crate::tools::Field::read(stringify!($field).trim_start_matches("r#"), args)?),* })
            }
        }
    )*};
}

/// Makes an enum a field that is one of some words. With `enum`, it declares the enum too.
macro_rules! choice {
    (enum $name:ident { $($word:literal => $variant:ident),+ }) => {
        #[derive(PartialEq)]
        enum $name { $($variant),+ }
        $crate::tools::choice! { $name { $($word => $variant),+ } }
    };
    ($type:ty { $($word:literal => $variant:ident $(($value:expr))?),+ $(,)? }) => {
        $crate::tools::fields! {
            $type: $crate::tools::Kind::Choice(&[$($word),+]) => |args: &$crate::tools::Args, name| {
                match args.take::<String>(name)?.as_str() {
                    $($word => Ok(Self::$variant $(($value))?),)+
                    _ => Err(args.missing(name)),
                }
            };
        }
    };
}

/// Makes each type a field of one kind, read by the given function.
macro_rules! fields {
    ($($type:ty: $kind:expr => $read:expr;)+) => {$(
        impl $crate::tools::Field for $type {
            fn params(name: &'static str) -> Vec<$crate::tools::Param> {
                vec![$crate::tools::Param::required(name, $kind)]
            }

            fn read(name: &'static str, args: &$crate::tools::Args) -> Result<Self, ios_session::Failure> {
                $read(args, name)
            }
        }
    )+};
}

pub(super) use {arguments, choice, fields};

fields! {
    String: Kind::Text => Args::take;
    PathBuf: Kind::Path => Args::take;
    u32: Kind::Count => Args::take;
    usize: Kind::Count => Args::take;
    NonZero<usize>: Kind::Count => positive;
    f64: Kind::Number => Args::take;
    Duration: Kind::Number => seconds;
    Vec<String>: Kind::List(&Kind::Text) => Args::take;
    Vec<f64>: Kind::List(&Kind::Number) => Args::take;
    Map<String, Value>: Kind::Object => Args::take;
    BTreeMap<String, String>: Kind::Object => Args::take;
}

fn positive(args: &Args, name: &str) -> Result<NonZero<usize>, Failure> {
    NonZero::new(args.take(name)?).ok_or_else(|| invalid(format!("{name} must be at least 1")))
}

fn seconds(args: &Args, name: &str) -> Result<Duration, Failure> {
    Duration::try_from_secs_f64(args.take(name)?)
        .map_err(|_| invalid(format!("{name} must be a number of seconds, from 0 up")))
}

impl Field for bool {
    fn params(name: &'static str) -> Vec<Param> {
        vec![Param::required(name, Kind::Flag).optional()]
    }

    fn read(name: &'static str, args: &Args) -> Result<Self, Failure> {
        Ok(args.has(name) && args.take(name)?)
    }
}

impl<T: Field> Field for Option<T> {
    fn params(name: &'static str) -> Vec<Param> {
        T::params(name).into_iter().map(Param::optional).collect()
    }

    fn read(name: &'static str, args: &Args) -> Result<Self, Failure> {
        if args.has(name) { T::read(name, args).map(Some) } else { Ok(None) }
    }
}

/// No argument, but the call itself: for a tool that takes none, or a group that words its own errors.
impl Field for Args {
    fn params(_: &'static str) -> Vec<Param> {
        Vec::new()
    }

    fn read(_: &'static str, args: &Args) -> Result<Self, Failure> {
        Ok(args.clone())
    }
}

/// An argument that applies only beside some others. If it is given and the tool does not `get` it, the call is refused.
pub(super) struct Conditional<T>(&'static str, Args, PhantomData<T>);

impl<T: Field> Field for Conditional<T> {
    fn params(name: &'static str) -> Vec<Param> {
        Option::<T>::params(name)
    }

    fn read(name: &'static str, args: &Args) -> Result<Self, Failure> {
        Ok(Self(name, args.clone(), PhantomData))
    }
}

impl<T: Field> Conditional<T> {
    pub fn get(self) -> Result<T, Failure> {
        T::read(self.0, &self.1)
    }
}

impl Conditional<Option<f64>> {
    /// Two numbers that make sense only together.
    pub fn pair(self, other: Self) -> Result<Option<(f64, f64)>, Failure> {
        if self.1.has(self.0) != self.1.has(other.0) {
            return Err(invalid(format!("{} and {} go together", self.0, other.0)));
        }
        Ok(self.get()?.zip(other.get()?))
    }
}
