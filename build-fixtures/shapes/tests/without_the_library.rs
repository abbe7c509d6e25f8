//! A test that never uses its package's library.

#[path = "../../common/add.rs"]
mod add;
#[path = "../../common/declarations.rs"]
mod cl;

#[test]
fn an_integration_test_adds() {
    assert_eq!(add::add(), 0);
}
