//! Finds what is wrong with a Shotlist film before anyone watches it.
