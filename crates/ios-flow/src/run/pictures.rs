//! Screenshots, baselines and videos.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, ImageFormat, ImageReader, ImageResult, RgbImage, imageops};
use ios_session::device::{DeviceKind, is_inside};
use ios_session::screen::{Point, Rect};
use ios_session::{Action, Call, Code, DeviceAction, Failure};

use super::Runner;
use super::likeness::{Difference, Screenshot};
use crate::access::denied;
use crate::syntax::command::{Command, Shot};
use crate::syntax::{Step, baseline_paths, png_name};
use crate::{Access, Flow, Output, file, output};

const MAX_BASELINE_BYTES: usize = 64 << 20;
/// An action ends when the tree shows its result, which a switch's knob is still sliding towards.
const LAST_FRAME: Duration = Duration::from_millis(500);
const REPORT_EDGE: u32 = 640;
const REPORT_QUALITY: u8 = 70;
/// Exif data with one tag, `Software`, by which a later run knows a picture for ours.
const OUR_MARK: &[u8] = b"II*\0\x08\0\0\0\x01\0\x31\x01\x02\0\x0a\0\0\0\x1a\0\0\0\0\0\0\0ios-agent\0";

impl Runner<'_> {
    /// Fails before the first step if a picture or video with a fixed name would replace another kind of file.
    pub(super) fn check_outputs(&self, flow: &Flow) -> Result<(), Failure> {
        let (mut left, mut seen) = (flow.all_steps().collect::<Vec<_>>(), HashSet::new());
        while let Some(step) = left.pop() {
            // A file may be included many times over.
            left.extend(step.children().into_iter().filter(|&inner| seen.insert(std::ptr::from_ref(inner))));
            let (path, kind) = match step.command(&step.arguments) {
                Ok(Command::TakeScreenshot(shot)) => (self.picture_path(&shot), Output::Picture),
                Ok(Command::StartRecording(name)) => (self.video_path(&name), Output::Video),
                _ => continue,
            };
            if self.admit_picture(&path, &self.output_access()).is_ok() {
                kind.may_replace(&path).map_err(|error| self.file_failure(&path, &error))?;
            }
        }
        Ok(())
    }

    fn picture_path(&self, shot: &Shot) -> PathBuf {
        self.options.output_dir.join(png_name(&shot.path))
    }

    fn video_path(&self, name: &str) -> PathBuf {
        self.options.output_dir.join(format!("{name}.mp4"))
    }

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
        self.save(&image, &self.picture_path(shot), &self.output_access(), may_replace)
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
            return self
                .save(&actual.image, path, &options.access, |path, _| Output::Picture.may_replace(path));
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
        self.save(&diff, &diff_path, &self.output_access(), may_replace)?;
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
        let path = self.video_path(name);
        let admitted = self.admit_picture(&path, &self.output_access());
        admitted
            .and_then(|()| Output::Video.may_replace(&path))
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

    fn save(
        &mut self,
        image: &RgbImage,
        path: &Path,
        access: &Access,
        may_replace: fn(&Path, &RgbImage) -> std::io::Result<()>,
    ) -> Result<(), Failure> {
        let admitted = self.admit_picture(path, access).and_then(|()| may_replace(path, image));
        let saved = admitted.map_err(Into::into).and_then(|()| write(image, path));
        saved.map_err(|error| self.file_failure(path, &error))?;
        self.note(&format!("wrote {}", path.display()));
        Ok(())
    }
}

/// An app's icon is a picture too. One without our mark is a screenshot only if it is of the new one's size, as Maestro's is.
fn may_replace(path: &Path, new: &RgbImage) -> std::io::Result<()> {
    let head = output::head(path)?;
    let size = ImageReader::new(Cursor::new(&head)).with_guessed_format()?.into_dimensions();
    let is_ours = head.windows(OUR_MARK.len()).any(|bytes| bytes == OUR_MARK);
    if head.is_empty() || is_ours || size.is_ok_and(|size| size == new.dimensions()) {
        return Ok(());
    }
    Err(output::in_the_way("an earlier screenshot"))
}

fn write(image: &RgbImage, path: &Path) -> ImageResult<()> {
    let mut bytes = Vec::new();
    match ImageFormat::from_path(path)? {
        ImageFormat::Jpeg => encode(image, JpegEncoder::new(&mut bytes))?,
        _ => encode(image, PngEncoder::new(&mut bytes))?,
    }
    Ok(file::replace(path, &bytes)?)
}

fn encode(image: &RgbImage, mut encoder: impl ImageEncoder) -> ImageResult<()> {
    encoder.set_exif_metadata(OUR_MARK.into()).map_err(image::ImageError::Unsupported)?;
    image.write_with_encoder(encoder)
}

fn small_jpeg(image: RgbImage) -> ImageResult<Vec<u8>> {
    let (mut image, mut jpeg) = (image::DynamicImage::ImageRgb8(image), Vec::new());
    if image.width().max(image.height()) > REPORT_EDGE {
        image = image.thumbnail(REPORT_EDGE, REPORT_EDGE);
    }
    image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, REPORT_QUALITY))?;
    Ok(jpeg)
}
