//! A goal-directed iPhone agent whose claims are checked against the device.
