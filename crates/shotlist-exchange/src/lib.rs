//! glTF, OpenTimelineIO, EDL and chan interchange for Shotlist.
