//! A virtual iPhone that speaks WebDriverAgent's protocol.
