fn main() {
    println!("platforms: {}", plugin::platforms());
}
