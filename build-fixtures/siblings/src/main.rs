//! A program on two libraries that each call `probe()`.

fn main() -> std::process::ExitCode {
    println!("headers in {}; platform: {}", env!("INCLUDE"), sibling_b::has_platform());
    sibling_a::add().into()
}
