//! What was in view at one moment of a run.

use ios_mcp::screen::{Element, Screen, only};

/// Tells one page from another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    pub bundle_id: Option<String>,
    pub title: String,
    /// What the dialog in front says, if there is one.
    pub dialog: Option<String>,
    /// Which of the run's pages with no title it is.
    untitled: Option<usize>,
}

/// Names the pages of a run. One with no title is known by its likeness to how it last looked.
#[derive(Debug, Default)]
pub struct Pages(Vec<Screen>);

/// One screen of the run.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub page: Page,
    pub app_name: String,
    pub screen: Screen,
    /// Whether what it shows may have been thrown away since, by a crash.
    pub is_void: bool,
}

/// One control, followed from sighting to sighting.
#[derive(Debug, Clone)]
pub struct Tracked {
    pub page: Page,
    pub element: Element,
    /// Whether its role and name alone told it from its neighbours.
    is_unique: bool,
}

impl Pages {
    pub fn of(&mut self, screen: &Screen) -> Page {
        Page {
            bundle_id: screen.bundle_id().map(str::to_owned),
            title: screen.title().unwrap_or_default().to_owned(),
            dialog: screen.dialog().map(|dialog| dialog.text.clone()),
            untitled: screen.title().is_none().then(|| self.number(screen)),
        }
    }

    fn number(&mut self, screen: &Screen) -> usize {
        let Some(number) = self.0.iter().rposition(|known| known.same_page(screen)) else {
            self.0.push(screen.clone());
            return self.0.len() - 1;
        };
        self.0[number] = screen.clone();
        number
    }
}

impl Sighting {
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        [self.page.title.as_str()].into_iter().chain(self.page.dialog.as_deref())
    }
}

impl Tracked {
    pub fn new(element: &Element, screen: &Screen, page: Page) -> Self {
        let is_unique = only(screen.elements().iter().filter(|other| is_namesake(element, other))).is_some();
        Self { page, element: element.clone(), is_unique }
    }

    /// The control as a sighting shows it. A page that is opened again has new refs, so there its name decides.
    pub fn find_in<'s>(&self, sighting: &'s Sighting) -> Option<&'s Element> {
        let by_ref = sighting.screen.visible().find(|element| element.reference == self.element.reference);
        let by_name = || only(sighting.screen.visible().filter(|other| is_namesake(&self.element, other)));
        by_ref.or_else(|| (self.is_unique && self.page == sighting.page).then(by_name).flatten())
    }

    pub fn is(&self, other: &Self) -> bool {
        let by_name = self.is_unique && self.page == other.page && is_namesake(&self.element, &other.element);
        by_name || self.element.reference == other.element.reference
    }
}

/// An element's name and value. A row often has its value beside its label, or as the end of it.
pub fn reading(element: &Element) -> (&str, Option<&str>) {
    let beside = element.details.first().filter(|_| !element.role.takes_text());
    match (element.value.as_ref().or(beside), element.label.rsplit_once(", ")) {
        (None, Some((name, value))) if !element.role.takes_text() => (name, Some(value)),
        (value, _) => (element.name(), value.map(String::as_str)),
    }
}

/// Everything that an element says.
pub fn wording(element: &Element) -> String {
    let parts = [element.name()].into_iter().chain(element.value.as_deref());
    let parts = parts.chain(element.details.iter().map(String::as_str));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_namesake(one: &Element, other: &Element) -> bool {
    one.role == other.role && one.name() == other.name()
}
