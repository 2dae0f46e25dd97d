//! The arguments that name an element.

use ios_session::screen::{Ref, Role};
use ios_session::{Failure, Target};

use super::{Args, Conditional, Kind, arguments, fields, invalid};

const EITHER: &str = "ref or target";

arguments! {
    pub(super) struct Element { #[rare] r#ref: Option<String>, #[positional] target: Option<String>, args: Args }
    pub(super) struct ElementWithRole { element: Element, #[rare] role: Conditional<Option<String>> }
}

// One argument that holds a ref or a label.
fields! { Target: Kind::Text => |args: &Args, name| Ok(noted(args, args.take::<String>(name)?.as_str().into())); }

impl Element {
    pub fn optional(&self) -> Result<Option<Target>, Failure> {
        let target = match (&self.r#ref, &self.target) {
            (Some(_), Some(_)) => return Err(invalid("give ref or target, not both")),
            (Some(reference), None) => {
                Target::Ref(reference.trim().parse::<Ref>().map_err(|error| invalid(error.to_string()))?)
            }
            (None, Some(text)) => text.as_str().into(),
            (None, None) => return Ok(None),
        };
        Ok(Some(noted(&self.args, target)))
    }

    pub fn required(&self) -> Result<Target, Failure> {
        self.optional()?.ok_or_else(|| self.args.missing(EITHER))
    }
}

impl ElementWithRole {
    pub fn optional(self) -> Result<Option<Target>, Failure> {
        if let (None, Some(text)) = (&self.element.r#ref, &self.element.target)
            && let Some(role) = self.role.get()?
        {
            let role = role.parse::<Role>().map_err(|error| invalid(error.to_string()))?;
            return Ok(Some(Target::Text { text: text.clone(), role: Some(role) }));
        }
        self.element.optional()
    }

    pub fn required(self) -> Result<Target, Failure> {
        let missing = self.element.args.missing(EITHER);
        self.optional()?.ok_or(missing)
    }
}

fn noted(args: &Args, target: Target) -> Target {
    if matches!(target, Target::Ref(_)) {
        args.names_ref.set(true);
    }
    target
}
