use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating a debug build takes most of a short command's time, and the tests run tens of thousands.
    if var("PROFILE").as_deref() == Ok("debug") && var("TARGET").as_deref() == Ok("x86_64-unknown-linux-gnu")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
