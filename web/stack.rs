//! The build script of the WebAssembly modules. It gives them the stack that a native main thread
//! has: the linker's default is 1 MB, which the deepest input that the readers accept would overflow.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 8 << 20);
    }
    println!("cargo::rerun-if-changed=../stack.rs");
}
