//! The kinds of fault, and which of them are mere symptoms of others.

macro_rules! codes {
    ($($code:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($code),*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$code),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $name),*
                }
            }
        }
    };
}

codes! {
    Expect "expect"

    HandoverPop "handover-pop"
    JumpCut "jump-cut"
    MatchCut "match-cut"
    CrossedLine "crossed-line"
    UnseenShot "unseen-shot"
    LagAcrossCut "lag-across-cut"

    GhostKey "ghost-key"
    HeldBeforeFirstKey "held-before-first-key"
    HeldAfterLastKey "held-after-last-key"
    Overshoot "overshoot"
    Crab "crab"

    LookAtWhip "look-at-whip"
    Splice "splice"
    Lurch "lurch"
    StopGo "stop-go"
    EmptyTravel "empty-travel"
    UnseenPan "unseen-pan"
    TiltedHorizon "tilted-horizon"
    CameraInside "camera-inside"

    UnreachableMark "unreachable-mark"
    AimOverhead "aim-overhead"
    TargetAtEye "target-at-eye"
    LensClamped "lens-clamped"
    SecondTarget "second-target"
    TargetsInLine "targets-in-line"

    SubjectOutOfFrame "subject-out-of-frame"
    SubjectHidden "subject-hidden"
    FaceOutOfFrame "face-out-of-frame"
    FaceHidden "face-hidden"
    BackToCamera "back-to-camera"
    TooDark "too-dark"
    ThroughSolid "through-solid"
    FootSlide "foot-slide"
    Continuity "continuity"
    VoicesOverlap "voices-overlap"
    VoiceCutOff "voice-cut-off"
    MissingVoice "missing-voice"
    MissingTranslation "missing-translation"
    MissingExpression "missing-expression"
    ShotsOverlap "shots-overlap"
    UnreachableLine "unreachable-line"
    Silhouette "silhouette"
    BlackMetal "black-metal"

    FlashRate "flash-rate"
    FlashClipped "flash-clipped"
    FlashTooShort "flash-too-short"
    FlareOffLine "flare-off-line"

    TitleUnsafe "title-unsafe"
    TitleTooBrief "title-too-brief"
    SubtitleTooBrief "subtitle-too-brief"
    SubtitleOutsideFilm "subtitle-outside-film"
    MissingGlyph "missing-glyph"

    CueOutsideFilm "cue-outside-film"
    OverCapacity "over-capacity"
    CycleOverlap "cycle-overlap"
    CounterOverflow "counter-overflow"
    DoubleKick "double-kick"
    KickReversed "kick-reversed"

    RigBehind "rig-behind"
    RigClipped "rig-clipped"
    RigSlides "rig-slides"
    RigLightClose "rig-light-close"
    GripSlip "grip-slip"
    ForearmEnd "forearm-end"
    ForearmStretch "forearm-stretch"

    MissingFile "missing-file"
    IgnoredExtension "ignored-extension"
    CoarseLag "coarse-lag"
    Unused "unused"
    UnknownAllow "unknown-code"
    Unrepeatable "unrepeatable"
}

impl Code {
    /// The name of every code, as a shot's `allow` spells it.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|code| code.name())
    }

    /// The faults that cause this one as a side effect. It is not reported in a shot that has any of them.
    pub fn symptom_of(self) -> &'static [Self] {
        use Code::*;
        match self {
            Lurch => &[LookAtWhip, Splice, StopGo, GhostKey, AimOverhead, UnreachableMark, TargetAtEye, TargetsInLine],
            AimOverhead | UnreachableMark | TiltedHorizon => &[LookAtWhip],
            LookAtWhip | Splice => &[TargetAtEye, TargetsInLine],
            SubjectOutOfFrame => &[CameraInside, UnreachableMark, TargetAtEye, LensClamped, RigBehind],
            SubjectHidden => &[CameraInside, FaceHidden],
            FaceOutOfFrame => &[CameraInside, UnreachableMark, TargetAtEye, LensClamped, SubjectOutOfFrame],
            FaceHidden | BackToCamera => &[CameraInside],
            TooDark => &[CameraInside, Silhouette, BlackMetal],
            FootSlide => &[Continuity],
            Silhouette => &[CameraInside, BlackMetal],
            ForearmEnd | ForearmStretch | KickReversed => &[RigBehind],
            _ => &[],
        }
    }
}
