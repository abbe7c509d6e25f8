#[path = "../common/chosen_probe.rs"]
mod chosen;

fn main() {
    chosen::probe();
    println!(
        "cargo:rustc-env=INCLUDE={}",
        std::env::var("DEP_SIBLING_A_INCLUDE").unwrap_or_default()
    );
}
