//! OCR by Apple's Vision, which needs no model files.

use ios_screen::Rect;
use objc2::AnyThread;
use objc2::rc::autoreleasepool;
use objc2_foundation::{NSArray, NSData, NSDictionary};
use objc2_vision::{VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedTextObservation, VNRequest};

use super::{Ocr, OcrError, Phrase};

#[derive(Debug)]
pub(super) struct Vision;

impl Ocr for Vision {
    fn read(&self, png: &[u8], size: (u32, u32)) -> Result<Vec<Phrase>, OcrError> {
        autoreleasepool(|_| {
            let request = VNRecognizeTextRequest::new();
            request.setAutomaticallyDetectsLanguage(true);
            let (image, options) = (NSData::with_bytes(png), NSDictionary::new());
            let handler =
                VNImageRequestHandler::initWithData_options(VNImageRequestHandler::alloc(), &image, &options);
            let requests = NSArray::<VNRequest>::from_slice(&[&request]);
            handler.performRequests_error(&requests).map_err(|error| OcrError::Failed(error.to_string()))?;
            let found = request.results().map(|results| results.to_vec()).unwrap_or_default();
            Ok(found.iter().filter_map(|observation| phrase(observation, size)).collect())
        })
    }
}

fn phrase(observation: &VNRecognizedTextObservation, (width, height): (u32, u32)) -> Option<Phrase> {
    let text = observation.topCandidates(1).firstObject()?.string().to_string();
    #[expect(unsafe_code, reason = "a getter of a plain struct, which the bindings have not yet marked safe")]
    let frame = unsafe { observation.boundingBox() };
    // Vision gives fractions of the image, from its bottom left.
    let (width, height) = (f64::from(width), f64::from(height));
    let top = 1.0 - frame.origin.y - frame.size.height;
    let rect =
        Rect::new(frame.origin.x * width, top * height, frame.size.width * width, frame.size.height * height);
    Some(Phrase { text, rect })
}
