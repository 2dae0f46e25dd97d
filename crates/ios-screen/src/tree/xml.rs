//! WebDriverAgent's XML. Tags of other names, such as Appium's wrapper, are stepped over.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer, XmlVersion};

use super::node::TYPE_PREFIX;
use super::{Builder, Node, Tree, TreeError};
use crate::Redact;

pub(super) fn parse(source: &str) -> Result<Tree, TreeError> {
    let mut reader = Reader::from_str(source);
    let mut builder = Builder::default();
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) if tag.name().0.starts_with(TYPE_PREFIX) => open(&mut builder, &tag)?,
            Event::Empty(tag) if tag.name().0.starts_with(TYPE_PREFIX) => {
                open(&mut builder, &tag)?;
                builder.close();
            }
            Event::End(tag) if tag.name().0.starts_with(TYPE_PREFIX) => builder.close(),
            Event::Eof => return builder.finish(),
            _ => {}
        }
    }
}

fn open(builder: &mut Builder, tag: &BytesStart) -> Result<(), TreeError> {
    builder.open()?;
    builder.set("type", tag.name().0);
    // The check for repeated attributes is quadratic in their number.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        builder
            .set(attribute.key.0, &attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?);
    }
    Ok(())
}

/// The same document with the texts of `nodes`, which are its own in order. Tags of other names are dropped.
pub(super) fn rewrite(source: &str, nodes: &[Node], redact: Redact) -> Result<String, TreeError> {
    let (mut reader, mut nodes) = (Reader::from_str(source), nodes.iter());
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    loop {
        let event = match reader.read_event().map_err(malformed)? {
            Event::Start(tag) if tag.name().0.starts_with(TYPE_PREFIX) => {
                Event::Start(retold(&tag, nodes.next(), redact)?)
            }
            Event::Empty(tag) if tag.name().0.starts_with(TYPE_PREFIX) => {
                Event::Empty(retold(&tag, nodes.next(), redact)?)
            }
            Event::End(tag) if tag.name().0.starts_with(TYPE_PREFIX) => Event::End(tag),
            Event::Eof => return String::from_utf8(writer.into_inner()).map_err(malformed),
            _ => continue,
        };
        writer.write_event(event).map_err(malformed)?;
    }
}

/// Attributes that we do not read are dropped unless they are known to hold no text of the screen's.
fn retold(tag: &BytesStart, node: Option<&Node>, redact: Redact) -> Result<BytesStart<'static>, TreeError> {
    const PLAIN: [&str; 12] = [
        "type",
        "enabled",
        "visible",
        "accessible",
        "x",
        "y",
        "width",
        "height",
        "index",
        "traits",
        "bundleId",
        "processId",
    ];
    let (node, mut retold) = (node.ok_or(TreeError::NotATree)?, BytesStart::new(tag.name().0.to_owned()));
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        let text = match attribute.key.0 {
            "name" if node.id.is_empty() => &node.label,
            "name" => &node.id,
            "label" => &node.label,
            "value" => &node.value,
            "placeholderValue" => &node.placeholder,
            key => {
                retold.extend_attributes(PLAIN.contains(&key).then_some(attribute));
                continue;
            }
        };
        retold.push_attribute((attribute.key.0, redact(text).as_str()));
    }
    Ok(retold)
}

fn malformed(error: impl ToString) -> TreeError {
    TreeError::Malformed(crate::one_line(&error.to_string()).chars().take(120).collect())
}
