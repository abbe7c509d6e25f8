pub fn run(_: &[String]) -> crate::shell::Outcome {
    Ok(())
}
