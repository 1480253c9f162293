//! A cutscene director for games: a film is a text file and a pure function of time.
