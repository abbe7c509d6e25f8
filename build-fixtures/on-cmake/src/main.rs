//! Counts the platforms through a CMake project.

unsafe extern "C" {
    safe fn count_platforms() -> u32;
}

fn main() {
    println!("platforms: {}", count_platforms());
}
