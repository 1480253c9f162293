//! StarLancer and EvilEngine camera files and their playback.
