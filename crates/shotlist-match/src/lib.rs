//! Measure a reference, compare a Shotlist film with it, and fit beats to it.
