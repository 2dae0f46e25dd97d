//! Trees in, text out.

mod build;
mod controls;
mod covers;
mod flutter;
mod locating;
mod modals;
mod parsing;
mod properties;
mod queries;
mod refs;
mod rendering;
mod scrolling;
mod seen;
mod settling;
mod visibility;
mod web;
