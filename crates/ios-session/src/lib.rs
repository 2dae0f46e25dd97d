//! Verified actions on one iPhone, through one pipeline.
