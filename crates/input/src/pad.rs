//! The controls of a gamepad, and its motors.

/// One gamepad. A pad that is unplugged and comes back should have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PadId(pub u32);

macro_rules! pad_buttons {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// A button of a gamepad, by its place. A trigger, and each way that a stick can be
        /// pushed, is a button with a value from 0 to 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum PadButton {
            $(#[doc = $doc] $variant,)*
        }

        impl PadButton {
            /// Every button.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The button's name in an input map.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

pad_buttons! {
    South "PadSouth" "The lowest face button: A on an Xbox pad, cross on a PlayStation one.",
    East "PadEast" "The right face button.",
    West "PadWest" "The left face button.",
    North "PadNorth" "The top face button.",
    Left "PadLeft" "Left on the D-pad.",
    Right "PadRight" "Right on the D-pad.",
    Down "PadDown" "Down on the D-pad.",
    Up "PadUp" "Up on the D-pad.",
    Select "PadSelect" "Select, Back, View or Share.",
    Start "PadStart" "Start, Menu or Options.",
    Home "PadHome" "The maker's logo. The system may keep it for itself.",
    LeftBumper "LeftBumper" "The upper button on the left shoulder.",
    RightBumper "RightBumper" "The upper button on the right shoulder.",
    LeftStickClick "LeftStickClick" "The left stick, pushed in.",
    RightStickClick "RightStickClick" "The right stick, pushed in.",
    LeftTrigger "LeftTrigger" "The left trigger.",
    RightTrigger "RightTrigger" "The right trigger.",
    LeftStickLeft "LeftStickLeft" "The left stick, pushed left.",
    LeftStickRight "LeftStickRight" "The left stick, pushed right.",
    LeftStickDown "LeftStickDown" "The left stick, pulled toward the player.",
    LeftStickUp "LeftStickUp" "The left stick, pushed away from the player.",
    RightStickLeft "RightStickLeft" "The right stick, pushed left.",
    RightStickRight "RightStickRight" "The right stick, pushed right.",
    RightStickDown "RightStickDown" "The right stick, pulled toward the player.",
    RightStickUp "RightStickUp" "The right stick, pushed away from the player.",
}

impl PadButton {
    pub(crate) fn is_stick(self) -> bool {
        self >= Self::LeftStickLeft
    }

    pub(crate) fn is_analog(self) -> bool {
        self >= Self::LeftTrigger
    }
}

/// One direction in which a stick moves. Right and away from the player are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PadAxis {
    /// The left stick, sideways.
    LeftX,
    /// The left stick, to and fro.
    LeftY,
    /// The right stick, sideways.
    RightX,
    /// The right stick, to and fro.
    RightY,
}

impl PadAxis {
    /// Its negative half, then its positive one.
    pub(crate) const fn halves(self) -> [PadButton; 2] {
        match self {
            Self::LeftX => [PadButton::LeftStickLeft, PadButton::LeftStickRight],
            Self::LeftY => [PadButton::LeftStickDown, PadButton::LeftStickUp],
            Self::RightX => [PadButton::RightStickLeft, PadButton::RightStickRight],
            Self::RightY => [PadButton::RightStickDown, PadButton::RightStickUp],
        }
    }
}

/// A shake of a gamepad's two motors. Shakes that overlap add up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The heavy, low motor, from 0 to 1.
    pub strong: f32,
    /// The light, high motor, from 0 to 1.
    pub weak: f32,
    /// How long it lasts, on the wall clock.
    pub seconds: f32,
}

impl Rumble {
    /// Both motors at one strength, from 0 to 1.
    pub const fn new(strength: f32, seconds: f32) -> Self {
        Self { strong: strength, weak: strength, seconds }
    }

    /// With a strength for each motor.
    #[must_use]
    pub const fn motors(self, strong: f32, weak: f32) -> Self {
        Self { strong, weak, ..self }
    }
}
