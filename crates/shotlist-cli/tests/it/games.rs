//! `games`.
