//! The numbers that tell overlapping grids apart, as properties hold them.

pub const STOREYS: &str = "from 0 to 15";
pub const STOREYS_OR_ANY: &str = "from 0 to 15, or -1 for any";
/// The mask that has them all.
pub const EVERY_STOREY: i64 = 0xffff;

pub fn is_storey(storey: i64) -> bool {
    (0..16).contains(&storey)
}

/// The mask for one storey, or for -1.
pub fn mask_of(storey: i64) -> u32 {
    if is_storey(storey) {
        1 << storey
    } else {
        EVERY_STOREY as u32
    }
}

/// For the inspector.
pub const STOREY_NAMES: &str = "Storey 0,Storey 1,Storey 2,Storey 3,Storey 4,Storey 5,Storey 6,Storey 7,Storey 8,Storey 9,Storey 10,Storey 11,Storey 12,Storey 13,Storey 14,Storey 15";
