//! One cache folder that several containers fill at once.

use testkit::{Run, command};

use crate::machine::Machine;

#[test]
fn containers_with_equal_process_ids_all_get_the_stand_in_and_leave_no_draft() {
    let sysroot = command("rustc").args(["--print", "sysroot"]).ok();
    let script = format!(
        "export RUSTC={}/bin/rustc XDG_CACHE_HOME=/opt/cache
        for round in 1 2; do
            rm -rf /opt/cache
            for container in 1 2 3; do
                unshare --pid --fork opencl-link probe --mode runtime --cflags --libs >/opt/$container &
            done
            wait
            cmp /opt/1 /opt/2; cmp /opt/1 /opt/3
            ar t $(grep -o '[^ ]*libOpenCL.a' /opt/1) >/dev/null
            ls /opt/cache/opencl-link
        done",
        sysroot.trim()
    );
    let left = Machine::new().run(&script).exits(0).stdout;
    assert!(left.matches("stand-in-").count() == 2 && !left.contains("draft"), "{left}");
}
