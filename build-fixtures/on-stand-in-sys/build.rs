#[path = "../common/chosen_probe.rs"]
mod chosen;

fn main() {
    chosen::probe();
}
