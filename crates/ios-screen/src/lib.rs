//! Turns an iOS accessibility tree into what a person sees and can use.
