//! What things in a Shotlist film look like: shapes, models, fonts and ray queries.
