//! Strings filed by their characters, so that one walk along a text meets all that start there.

/// The place of a prefix in its trie.
pub(super) type Place = usize;
/// The place of the empty prefix.
pub(super) const ROOT: Place = 0;

#[derive(Default)]
struct Node<T> {
    next: Vec<(char, Place)>,
    note: T,
}

/// Holds a note for each prefix of each string. It has no `Debug`, since the strings are secret.
pub(super) struct Trie<T>(Vec<Node<T>>);

impl<T: Default> Default for Trie<T> {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl<T: Default> Trie<T> {
    /// Files a string and gives its note. `visit` gets the note of each prefix.
    pub fn insert(&mut self, chars: impl Iterator<Item = char>, mut visit: impl FnMut(&mut T)) -> &mut T {
        let mut place = ROOT;
        for c in chars {
            place = self.step(place, c).unwrap_or_else(|| {
                let new = self.0.len();
                self.0.push(Node::default());
                self.0[place].next.push((c, new));
                new
            });
            visit(&mut self.0[place].note);
        }
        &mut self.0[place].note
    }

    pub fn is_empty(&self) -> bool {
        self.0[ROOT].next.is_empty()
    }

    pub fn step(&self, from: Place, c: char) -> Option<Place> {
        self.0[from].next.iter().find(|(next, _)| *next == c).map(|&(_, place)| place)
    }

    pub fn note(&self, place: Place) -> &T {
        &self.0[place].note
    }

    /// Each filed prefix of these characters, shortest first, with the tag of its last character.
    pub fn walk<Tag>(&self, chars: impl Iterator<Item = (Tag, char)>) -> impl Iterator<Item = (Tag, Place)> {
        chars.scan(ROOT, |place, (tag, c)| {
            *place = self.step(*place, c)?;
            Some((tag, *place))
        })
    }
}
