//! Whether a picture shows a control as destructive.

use image::RgbImage;
use ios_policy::is_destructive_red;
use ios_screen::{Element, Role, Screen};

/// With this many other red buttons in view, red is the app's own colour.
const RED_APP: usize = 3;

/// Whether the control is red on a page whose other controls are not. `picture` is a PNG or a JPEG.
pub(crate) fn is_drawn_as_destructive(picture: &[u8], control: &Element, screen: &Screen) -> bool {
    let Ok(picture) = image::load_from_memory(picture).map(image::DynamicImage::into_rgb8) else {
        return false;
    };
    let is_red = |element: &Element| is_red(&picture, element, screen);
    let others =
        || screen.visible().filter(|other| other.role == Role::Button && other.label != control.label);
    is_red(control)
        && !others().any(|other| other.navigates && is_red(other))
        && others().filter(|other| is_red(other)).nth(RED_APP - 1).is_none()
}

fn is_red(picture: &RgbImage, element: &Element, screen: &Screen) -> bool {
    let bounds = screen.bounds();
    let is_upright = (picture.width() > picture.height()) == (bounds.width > bounds.height);
    let (Some(frame), true) = (element.rect.intersection(bounds), is_upright) else { return false };
    let scale = f64::from(picture.width()) / bounds.width;
    let [left, top, width, height] =
        [frame.x, frame.y, frame.width, frame.height].map(|n| (n * scale) as u32);
    is_destructive_red(width, height, |x, y| {
        picture.get_pixel_checked(left + x, top + y).map_or([0; 3], |p| p.0)
    })
}

#[cfg(test)]
mod tests {
    use ios_screen::Tree;

    use super::*;

    /// Whether the first of five buttons counts as destructive when so many are filled with red.
    fn first_is_destructive(red_buttons: u32) -> bool {
        let button = |n| {
            format!(r#"<XCUIElementTypeButton label="B{n}" x="0" y="{}" width="200" height="40"/>"#, n * 50)
        };
        let buttons: String = (0..5).map(button).collect();
        let source = format!(
            r#"<XCUIElementTypeApplication x="0" y="0" width="200" height="400">{buttons}</XCUIElementTypeApplication>"#
        );
        let screen = Screen::new(Tree::parse(&source).unwrap());
        let is_lettering =
            |x: u32, y: u32| (60..140).contains(&x) && x % 8 < 3 && (14..26).contains(&(y % 50));
        let picture = RgbImage::from_fn(200, 400, |x, y| {
            image::Rgb(if y < red_buttons * 50 && !is_lettering(x, y) { [255, 59, 48] } else { [255; 3] })
        });
        let mut png = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        is_drawn_as_destructive(png.get_ref(), &screen.elements()[0], &screen)
    }

    #[test]
    fn red_marks_a_control_unless_it_is_the_apps_own_colour() {
        assert_eq!([0, 1, 2, 5].map(first_is_destructive), [false, true, true, false]);
    }
}
