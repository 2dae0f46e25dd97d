//! Screenshots, baselines and videos.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;
use std::time::Duration;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader, ImageResult, RgbImage, imageops};
use ios_session::device::{DeviceKind, is_inside};
use ios_session::screen::{Point, Rect};
use ios_session::{Action, Call, Code, DeviceAction, Failure};

use super::Runner;
use super::likeness::{Difference, Screenshot};
use crate::access::denied;
use crate::syntax::command::Shot;
use crate::syntax::{Step, baseline_paths, png_name};
use crate::{Access, file};

const MAX_BASELINE_BYTES: usize = 64 << 20;
/// An action ends when the tree shows its result, which a switch's knob is still sliding towards.
const LAST_FRAME: Duration = Duration::from_millis(500);
const REPORT_EDGE: u32 = 640;
const REPORT_QUALITY: u8 = 70;

impl Runner<'_> {
    /// Keeps a small picture of the step for the report. A run does not fail for want of one.
    pub(super) async fn keep_picture(&mut self) {
        if !self.used.has_room_for_pictures() {
            return self.note("no picture: the report is past the limit of 128 MB of them");
        }
        let started = tokio::time::Instant::now();
        let Ok((image, _)) = self.session.capture(&self.call).await else { return };
        let jpeg = tokio::task::spawn_blocking(move || small_jpeg(image)).await.ok().and_then(Result::ok);
        self.used.picture_bytes += jpeg.as_ref().map_or(0, Vec::len);
        if let Some(record) = self.record() {
            record.picture = jpeg;
        }
        // Reporting must not use up the next lookup's wait.
        self.last_interaction += started.elapsed();
    }

    pub(super) async fn take_screenshot(&mut self, shot: &Shot, is_optional: bool) -> Result<(), Failure> {
        let image = self.shoot(shot, is_optional).await?.image;
        self.save(&image, &self.options.output_dir.join(png_name(&shot.path)), &self.output_access())
    }

    pub(super) async fn assert_screenshot(
        &mut self,
        shot: &Shot,
        threshold: Option<f64>,
        step: &Step,
    ) -> Result<(), Failure> {
        let (actual, options) = (self.shoot(shot, step.is_optional).await?, self.options);
        let paths = baseline_paths(&step.place.file, &shot.path, &options.output_dir);
        let path = paths
            .iter()
            .find(|path| options.access.admit(path).is_ok() && path.exists())
            .unwrap_or(&paths[0]);
        if options.update_baselines {
            self.warn("the baseline was written, and nothing was compared");
            return self.save(&actual.image, path, &options.access);
        }
        let unusable = |error: &dyn Display| {
            let message = format!("cannot use the baseline {}: {error}", path.display());
            self.failure(Code::ExpectationFailed, &message, "Make it with --update-baselines.")
        };
        let bytes = options.access.read(path, MAX_BASELINE_BYTES).map_err(|error| unusable(&error))?;
        let reader = || ImageReader::new(Cursor::new(&bytes)).with_guessed_format();
        // Its size comes first, since a small file can decode to a huge picture.
        let size = reader().map_err(Into::into).and_then(ImageReader::into_dimensions);
        let ((width, height), wanted) = (size.map_err(|error| unusable(&error))?, actual.image.dimensions());
        if (width, height) != wanted {
            let why = format!("it is {width}x{height}, and the screenshot is {}x{}", wanted.0, wanted.1);
            return Err(unusable(&why));
        }
        let expected = image::load_from_memory(&bytes).map_err(|error| unusable(&error))?.into_rgb8();
        let difference = Difference::between(&expected, &actual);
        let alike = difference.percent_alike();
        let matched = format!("{:.2}% of pixels match {}", (alike * 100.0).floor() / 100.0, path.display());
        let shortfall = match threshold {
            Some(threshold) if alike < threshold => Some(format!("and {threshold}% must")),
            Some(_) => None,
            None => self.first_change(&difference).await?.map(|Point { x, y }| {
                format!("but the page differs at {x:.0},{y:.0}, and no thresholdPercentage allows for that")
            }),
        };
        let Some(shortfall) = shortfall else {
            self.note(&matched);
            return Ok(());
        };
        let diff = difference.picture();
        let diff_path =
            options.output_dir.join(format!("{}_diff.png", path.file_stem().unwrap_or_default().display()));
        self.save(&diff, &diff_path, &self.output_access())?;
        if self.used.has_room_for_pictures()
            && let Ok(jpeg) = small_jpeg(diff)
        {
            self.used.picture_bytes += jpeg.len();
            if let Some(record) = self.record() {
                record.diff = Some(jpeg);
            }
        }
        let hint =
            format!("See {}. If the change is meant, run with --update-baselines.", diff_path.display());
        Err(self.failure(Code::ExpectationFailed, &format!("{matched}, {shortfall}"), &hint))
    }

    /// The focus is a read of its own, so it is asked for only if a caret could explain a change.
    async fn first_change(&self, difference: &Difference<'_>) -> Result<Option<Point>, Failure> {
        if difference.first_change(None).is_none() {
            return Ok(None);
        }
        Ok(difference.first_change(self.session.focus(&self.call).await?))
    }

    pub(super) async fn start_recording(&mut self, name: &str) -> Result<(), Failure> {
        let path = self.options.output_dir.join(format!("{name}.mp4"));
        let admitted = self.admit_picture(&path, &self.output_access());
        admitted
            .and_then(|()| path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .map_err(|error| self.file_failure(&path, &error))?;
        self.change(DeviceAction::StartVideo(path)).await?;
        self.is_recording = true;
        Ok(())
    }

    /// Finishes a video that the flow left running, since an unfinished one does not play.
    pub(super) async fn end_recording(&mut self) {
        if self.is_recording {
            let call = Call { cancel: Default::default(), ..self.call.clone() };
            drop(self.session.act(Action::Device(DeviceAction::StopVideo), &call).await);
        }
    }

    pub(super) fn file_failure(&self, path: &Path, error: &dyn Display) -> Failure {
        self.failure(
            Code::InvalidArgument,
            &format!("cannot use {}: {error}", path.display()),
            "Correct the path.",
        )
    }

    fn output_access(&self) -> Access {
        self.options.access.narrowed_to(&self.options.output_dir)
    }

    /// A flow may be a stranger's, so it does not choose where a phone's screen goes.
    fn admit_picture(&self, path: &Path, access: &Access) -> std::io::Result<()> {
        let is_kept =
            self.project.holds(path) || is_inside(path, &Path::new(".").join(&self.options.output_dir));
        if self.session.device().kind == DeviceKind::Phone && !access.is_limited() && !is_kept {
            return Err(denied(
                "a phone's pictures stay in the flow's project, or in the folder that --output names",
            ));
        }
        access.admit(path)
    }

    async fn shoot(&mut self, shot: &Shot, is_optional: bool) -> Result<Screenshot, Failure> {
        self.pause(self.left_of(LAST_FRAME)).await?;
        let frame = match &shot.crop_on {
            Some(selector) => Some(self.frame(selector, is_optional).await?),
            None => None,
        };
        let (image, scale) = self.session.capture(&self.call).await?;
        let points = |pixels: u32| f64::from(pixels) / scale;
        let screen = Rect::new(0.0, 0.0, points(image.width()), points(image.height()));
        let Some(frame) = frame else {
            return Ok(Screenshot { image, scale, origin: Point::new(0.0, 0.0), screen });
        };
        let [left, top, right, bottom] =
            [frame.x, frame.y, frame.right(), frame.bottom()].map(|edge| (edge * scale).round() as u32);
        let image = imageops::crop_imm(&image, left, top, right - left, bottom - top).to_image();
        Ok(Screenshot { image, scale, origin: Point::new(points(left), points(top)), screen })
    }

    fn save(&mut self, image: &RgbImage, path: &Path, access: &Access) -> Result<(), Failure> {
        let saved = self.admit_picture(path, access).map_err(Into::into).and_then(|()| write(image, path));
        saved.map_err(|error| self.file_failure(path, &error))?;
        self.note(&format!("wrote {}", path.display()));
        Ok(())
    }
}

fn write(image: &RgbImage, path: &Path) -> ImageResult<()> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::from_path(path)?)?;
    Ok(file::replace(path, bytes.get_ref())?)
}

fn small_jpeg(image: RgbImage) -> ImageResult<Vec<u8>> {
    let (mut image, mut jpeg) = (image::DynamicImage::ImageRgb8(image), Vec::new());
    if image.width().max(image.height()) > REPORT_EDGE {
        image = image.thumbnail(REPORT_EDGE, REPORT_EDGE);
    }
    image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, REPORT_QUALITY))?;
    Ok(jpeg)
}
