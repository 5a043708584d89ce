//! Writes an XML document element by element.

use std::io;

use quick_xml::escape::escape;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use super::encode::MeasuredBytes;

type Attributes<'a> = &'a [(&'a str, &'a dyn ToString)];

pub(super) struct XmlWriter<'a> {
    writer: quick_xml::Writer<&'a mut MeasuredBytes>,
    /// The names of the elements that are open, outermost first.
    open: Vec<&'static str>,
}

impl<'a> XmlWriter<'a> {
    pub fn new(out: &'a mut MeasuredBytes) -> io::Result<Self> {
        let mut writer = quick_xml::Writer::new_with_indent(out, b' ', 1);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        Ok(Self { writer, open: Vec::new() })
    }

    pub fn open(&mut self, name: &'static str, attributes: Attributes<'_>) -> io::Result<()> {
        self.open.push(name);
        self.writer.write_event(Event::Start(tag(name, attributes)))
    }

    /// Ends the innermost open element.
    pub fn close(&mut self) -> io::Result<()> {
        let name = self.open.pop().expect("each element is closed once");
        self.writer.write_event(Event::End(BytesEnd::new(name)))
    }

    /// An element with nothing inside.
    pub fn empty(&mut self, name: &'static str, attributes: Attributes<'_>) -> io::Result<()> {
        self.writer.write_event(Event::Empty(tag(name, attributes)))
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        self.writer.write_event(Event::Text(BytesText::new(text)))
    }
}

fn tag(name: &'static str, attributes: Attributes<'_>) -> BytesStart<'static> {
    let mut tag = BytesStart::new(name);
    for &(key, value) in attributes {
        let text = value.to_string().replace(is_unwritable, "\u{fffd}");
        // A reader would turn these into spaces.
        let escaped = escape(text).replace('\n', "&#10;").replace('\r', "&#13;").replace('\t', "&#9;");
        tag.push_attribute((key.as_bytes(), escaped.as_bytes()));
    }
    tag
}

/// XML has no way to write most control characters.
pub(super) fn is_unwritable(mark: char) -> bool {
    (mark < ' ' && !matches!(mark, '\t' | '\n' | '\r')) || matches!(mark, '\u{fffe}' | '\u{ffff}')
}
