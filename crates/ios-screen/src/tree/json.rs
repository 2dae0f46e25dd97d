//! WebDriverAgent's JSON, and the reply that wraps either format.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Builder, Tree, TreeError, xml};

const MAX_ENVELOPES: usize = 4;

#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow, rename = "type")]
    kind: Option<&'a RawValue>,
    #[serde(borrow)]
    rect: Option<&'a RawValue>,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
    #[serde(borrow)]
    tree: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Frame<'a> {
    #[serde(borrow)]
    x: Option<&'a RawValue>,
    #[serde(borrow)]
    y: Option<&'a RawValue>,
    #[serde(borrow)]
    width: Option<&'a RawValue>,
    #[serde(borrow)]
    height: Option<&'a RawValue>,
}

pub(super) fn parse(mut source: &str) -> Result<Tree, TreeError> {
    for _ in 0..MAX_ENVELOPES {
        if source.starts_with('"') {
            return xml::parse(&serde_json::from_str::<String>(source).map_err(malformed)?);
        }
        if !source.starts_with('{') {
            break;
        }
        let envelope: Envelope = serde_json::from_str(source).map_err(malformed)?;
        if envelope.kind.and(envelope.rect).is_some() {
            return parse_root(source);
        }
        source = envelope.value.or(envelope.tree).ok_or(TreeError::NotATree)?.get();
    }
    Err(TreeError::NotATree)
}

fn parse_root(source: &str) -> Result<Tree, TreeError> {
    let mut reader = serde_json::Deserializer::from_str(source);
    // The builder has a depth limit of its own, above serde's 128.
    reader.disable_recursion_limit();
    let mut nodes = Nodes::default();
    match nodes.deserialize(&mut reader) {
        Ok(()) => nodes.builder.finish(),
        Err(error) => Err(nodes.refusal.unwrap_or_else(|| malformed(error))),
    }
}

fn malformed(error: serde_json::Error) -> TreeError {
    TreeError::Malformed(format!("bad JSON at line {}, column {}", error.line(), error.column()))
}

/// Feeds a node, or a list of them, to the builder. Its frames are small, as they nest 512 deep.
#[derive(Default)]
struct Nodes {
    builder: Builder,
    refusal: Option<TreeError>,
}

/// A node's `children`.
struct Children<'a>(&'a mut Nodes);

impl Nodes {
    fn open<E: Error>(&mut self) -> Result<(), E> {
        self.builder.open().map_err(|refusal| E::custom(self.refusal.insert(refusal)))
    }

    /// Reads attributes up to the next `children` key, and says whether there was one.
    fn attributes<'de, A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<bool, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == "children" {
                return Ok(true);
            }
            let value = map.next_value::<&RawValue>()?;
            self.set(&key, value).map_err(A::Error::custom)?;
        }
        Ok(false)
    }

    /// Values stay raw, so that a large one that is not wanted is never built.
    fn set(&mut self, key: &str, value: &RawValue) -> serde_json::Result<()> {
        let json = value.get();
        match json.chars().next() {
            Some('"') => self.builder.set(key, &serde_json::from_str::<String>(json)?),
            Some('t') => self.builder.set(key, "1"),
            Some('f') => self.builder.set(key, "0"),
            Some('-' | '0'..='9') => self.builder.set(key, json),
            Some('{') if key == "rect" => {
                let Frame { x, y, width, height } = serde_json::from_str(json)?;
                let sides = [("x", x), ("y", y), ("width", width), ("height", height)];
                for (key, side) in sides.into_iter().filter_map(|(key, side)| Some((key, side?))) {
                    self.set(key, side)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Nodes {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for &mut Nodes {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a node")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.open()?;
        while self.attributes(&mut map)? {
            map.next_value_seed(Children(self))?;
        }
        self.builder.close();
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Children<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for Children<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of nodes")
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self.0)?.is_some() {}
        Ok(())
    }
}
