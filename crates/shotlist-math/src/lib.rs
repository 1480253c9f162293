//! Time, easing, splines, paths, lenses and framing for Shotlist.
