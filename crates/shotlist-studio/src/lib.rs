//! The Shotlist editor in the browser.
