//! The `opencl-link` command. Its code is in the library, so that what it shares can stay private.

fn main() -> std::process::ExitCode {
    opencl_link::cli::main()
}
