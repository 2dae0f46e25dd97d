//! Decides what may be done to an iPhone, and what may be said of its screen.
