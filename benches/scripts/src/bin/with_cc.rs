fn main() {
    cc::Build::new().file("empty.c").compile("empty");
}
