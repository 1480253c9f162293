//! The Shotlist preview renderer, sound mixer and encoders.
