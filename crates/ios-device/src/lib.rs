//! Finds simulators and iPhones, and keeps WebDriverAgent running on them.
