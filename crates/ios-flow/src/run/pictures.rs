//! Screenshots, baselines and videos.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageResult, Rgb, RgbImage, imageops};
use ios_session::{Action, Call, Code, DeviceAction, Failure};

use super::Runner;
use crate::Access;
use crate::syntax::command::Shot;
use crate::syntax::{Step, baseline_paths, png_name};

const MAX_BASELINE_BYTES: usize = 64 << 20;
/// Maestro takes two pixels as the same within a tenth of the distance from black to white.
const SAME_WITHIN_SQUARED: i32 = 3 * 255 * 255 / 100;
const CHANGED: Rgb<u8> = Rgb([230, 0, 60]);
/// An action ends when the tree shows its result, which a switch's knob is still sliding towards.
const LAST_FRAME: Duration = Duration::from_millis(500);
const REPORT_EDGE: u32 = 640;
const REPORT_QUALITY: u8 = 70;

impl Runner<'_> {
    /// Keeps a small picture of the step for the report. A run does not fail for want of one.
    pub(super) async fn keep_picture(&mut self) {
        let started = tokio::time::Instant::now();
        let Ok((image, _)) = self.session.capture(&self.call).await else { return };
        let jpeg = tokio::task::spawn_blocking(move || small_jpeg(image)).await.ok().and_then(Result::ok);
        if let Some(record) = self.record() {
            record.picture = jpeg;
        }
        // Reporting must not use up the next lookup's wait.
        self.last_interaction += started.elapsed();
    }

    pub(super) async fn take_screenshot(&mut self, shot: &Shot, is_optional: bool) -> Result<(), Failure> {
        let image = self.shoot(shot, is_optional).await?;
        self.save(&image, &self.options.output_dir.join(png_name(&shot.path)), &self.output_access())
    }

    pub(super) async fn assert_screenshot(
        &mut self,
        shot: &Shot,
        threshold: f64,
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
            return self.save(&actual, path, &options.access);
        }
        let unusable = |error: &dyn Display| {
            let message = format!("cannot use the baseline {}: {error}", path.display());
            self.failure(Code::ExpectationFailed, &message, "Make it with --update-baselines.")
        };
        let bytes = options.access.read(path, MAX_BASELINE_BYTES).map_err(|error| unusable(&error))?;
        let expected = image::load_from_memory(&bytes).map_err(|error| unusable(&error))?.into_rgb8();
        if expected.dimensions() != actual.dimensions() {
            let size = |image: &RgbImage| format!("{}x{}", image.width(), image.height());
            return Err(unusable(&format!(
                "it is {}, and the screenshot is {}",
                size(&expected),
                size(&actual)
            )));
        }
        let (alike, diff) = compare(&expected, &actual);
        if alike >= threshold {
            self.note(&format!("{alike:.2}% of pixels match {}", path.display()));
            return Ok(());
        }
        let diff_path =
            options.output_dir.join(format!("{}_diff.png", path.file_stem().unwrap_or_default().display()));
        self.save(&diff, &diff_path, &self.output_access())?;
        if let Some(record) = self.record() {
            record.diff = small_jpeg(diff).ok();
        }
        let message = format!(
            "{:.2}% of pixels match {}, and {threshold}% must",
            (alike * 100.0).floor() / 100.0,
            path.display()
        );
        let hint =
            format!("See {}. If the change is meant, run with --update-baselines.", diff_path.display());
        Err(self.failure(Code::ExpectationFailed, &message, &hint))
    }

    pub(super) async fn start_recording(&mut self, name: &str) -> Result<(), Failure> {
        let path = self.options.output_dir.join(format!("{name}.mp4"));
        make_way(&path, &self.output_access()).map_err(|error| self.file_failure(&path, &error))?;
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

    async fn shoot(&mut self, shot: &Shot, is_optional: bool) -> Result<RgbImage, Failure> {
        self.pause(self.left_of(LAST_FRAME)).await?;
        let Some(selector) = &shot.crop_on else { return Ok(self.session.capture(&self.call).await?.0) };
        let frame = self.frame(selector, is_optional).await?;
        let (image, scale) = self.session.capture(&self.call).await?;
        let [left, top, right, bottom] =
            [frame.x, frame.y, frame.right(), frame.bottom()].map(|edge| (edge * scale).round() as u32);
        Ok(imageops::crop_imm(&image, left, top, right - left, bottom - top).to_image())
    }

    fn save(&mut self, image: &RgbImage, path: &Path, access: &Access) -> Result<(), Failure> {
        let saved = make_way(path, access).map_err(Into::into).and_then(|()| image.save(path));
        saved.map_err(|error| self.file_failure(path, &error))?;
        self.note(&format!("wrote {}", path.display()));
        Ok(())
    }
}

fn make_way(path: &Path, access: &Access) -> std::io::Result<()> {
    access.admit(path)?;
    path.parent().map_or(Ok(()), std::fs::create_dir_all)
}

/// The percentage of pixels that are alike, and the screenshot faded, with the others marked.
fn compare(expected: &RgbImage, actual: &RgbImage) -> (f64, RgbImage) {
    let (mut diff, mut alike) = (actual.clone(), 0_u32);
    for (Rgb([r, g, b]), pixel) in expected.pixels().zip(diff.pixels_mut()) {
        let gap = |was: &u8, now: u8| (i32::from(*was) - i32::from(now)).pow(2);
        let Rgb([red, green, blue]) = *pixel;
        let is_alike = gap(r, red) + gap(g, green) + gap(b, blue) <= SAME_WITHIN_SQUARED;
        alike += u32::from(is_alike);
        *pixel = if is_alike { Rgb([170 + red / 3, 170 + green / 3, 170 + blue / 3]) } else { CHANGED };
    }
    (100.0 * f64::from(alike) / f64::from((actual.width() * actual.height()).max(1)), diff)
}

fn small_jpeg(image: RgbImage) -> ImageResult<Vec<u8>> {
    let (mut image, mut jpeg) = (image::DynamicImage::ImageRgb8(image), Vec::new());
    if image.width().max(image.height()) > REPORT_EDGE {
        image = image.thumbnail(REPORT_EDGE, REPORT_EDGE);
    }
    image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, REPORT_QUALITY))?;
    Ok(jpeg)
}
