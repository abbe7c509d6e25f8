//! Awkward moments for a program's first OpenCL call. `count` makes that call.

use std::sync::{Barrier, OnceLock};

static COUNT: OnceLock<fn() -> usize> = OnceLock::new();

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> i32;
}

extern "C" fn count_at_exit() {
    println!("at exit: {}", COUNT.get().unwrap()());
}

pub fn run(moment: &str, count: fn() -> usize) {
    COUNT.set(count).unwrap();
    match moment {
        "race" => {
            let start = Barrier::new(64);
            let racer = || (start.wait(), count()).1;
            let mut counts = std::thread::scope(|scope| {
                [(); 64].map(|()| scope.spawn(racer)).map(|t| t.join().unwrap()).to_vec()
            });
            counts.dedup();
            println!("64 threads saw {counts:?}");
        }
        "first-at-exit" => assert_eq!(atexit(count_at_exit), 0),
        "again-at-exit" => {
            assert_eq!(atexit(count_at_exit), 0);
            println!("in main: {}", count());
        }
        _ => println!("platforms: {}", count()),
    }
}
