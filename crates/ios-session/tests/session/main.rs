//! The session against the virtual iPhone, on a paused clock, judged by the phone's own state.

mod alerts;
mod apps;
mod bench;
mod consent;
mod covers;
mod drivers;
mod expectations;
mod faults;
mod fingers;
mod front;
mod ocr;
mod privacy;
mod reading_back;
mod routes;
mod scrolling;
mod secrets;
mod settling;
mod soak;
mod tapping;
mod typing;
mod values;
