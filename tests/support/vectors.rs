//! Looks for vector code in the text of a module. The benchmarks use it too.

/// Whether the function with this name works on vectors. It must be defined.
pub fn has_vectors(module: &str, name: &str) -> bool {
    let start = format!("@{name}(");
    let is_it = |function: &&str| function.lines().next().unwrap().contains(&start);
    let function = module.split("\ndefine ").find(is_it).expect(name);
    function.split("\n}").next().unwrap().contains(" x ")
}
