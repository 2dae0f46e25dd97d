//! Fields as apps build them, which do not simply show what is typed.

use super::Row;

/// How a field appears in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Guise {
    #[default]
    Line,
    Document,
    TurnsSecure,
    Hidden,
    Label,
    OwnLabel,
    Boxes(usize),
}

impl Row {
    /// Makes a field a text view, in which return starts a new line.
    pub fn document(self) -> Self {
        self.guise(Guise::Document)
    }

    /// Makes a password field that is reported as an ordinary one until it is used, as Flutter's is.
    pub fn turns_secure(self) -> Self {
        self.secure().guise(Guise::TurnsSecure)
    }

    /// Leaves a field out of the tree, which has only a wrapper with its name.
    pub fn hidden_by_wrapper(self) -> Self {
        self.guise(Guise::Hidden)
    }

    /// The same, with a wrapper that adds the field's text to its label.
    pub fn shown_as_label(self) -> Self {
        self.guise(Guise::Label)
    }

    /// Makes a field report its text as its label, and no value.
    pub fn labelled_by_text(self) -> Self {
        self.guise(Guise::OwnLabel)
    }

    /// Makes a field a row of one-character fields that pass the keyboard along. Of keys sent together, the third is lost.
    pub fn boxes(self, count: usize) -> Self {
        self.max_length(count).guise(Guise::Boxes(count))
    }

    /// Makes a field an amount that starts at `0.00`, and shifts digits in from the right.
    pub fn amount(mut self) -> Self {
        self.input.is_amount = true;
        self
    }

    /// Gives a field's keyboard a bar with a Done button, which ends editing.
    pub fn done_bar(mut self) -> Self {
        self.input.has_done_bar = true;
        self
    }

    fn guise(mut self, guise: Guise) -> Self {
        self.input.guise = guise;
        self
    }
}
