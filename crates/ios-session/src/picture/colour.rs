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
