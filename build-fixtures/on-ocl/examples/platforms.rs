//! Lists the platforms as `ocl`'s users do. Given -1001, `ocl` waits ten seconds and panics.

fn main() {
    println!("{} platforms", ocl::Platform::list().len());
}
