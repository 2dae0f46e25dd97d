//! A WebDriverAgent client that never sends a gesture twice.
