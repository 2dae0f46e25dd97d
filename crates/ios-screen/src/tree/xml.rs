//! WebDriverAgent's XML. Tags of other names, such as Appium's wrapper, are stepped over.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::node::TYPE_PREFIX;
use super::{Builder, Tree, TreeError};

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

fn malformed(error: impl ToString) -> TreeError {
    TreeError::Malformed(crate::one_line(&error.to_string()).chars().take(120).collect())
}
