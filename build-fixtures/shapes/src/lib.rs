//! A library with every kind of target that Cargo has.

#[path = "../../common/add.rs"]
mod add;
#[path = "../../common/declarations.rs"]
mod cl;

/// ```
/// assert_eq!(shapes::shapes_add(), 0);
/// ```
#[unsafe(no_mangle)]
pub extern "C" fn shapes_add() -> u8 {
    add::add()
}

#[test]
fn a_unit_test_adds() {
    assert_eq!(shapes_add(), 0);
}
