//! Android closes the library on the thread that ran the engine, and then ends that thread. Its
//! thread-local destructors lie in the library, which must therefore stay mapped.

fn main() {
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "android" || system == "linux" {
        println!("cargo::rustc-link-arg-cdylib=-z");
        println!("cargo::rustc-link-arg-cdylib=nodelete");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
