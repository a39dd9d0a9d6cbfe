use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating a debug build takes most of a short command's time, and the tests run tens of thousands.
    if var("PROFILE").as_deref() == Ok("debug") && var("TARGET").as_deref() == Ok("x86_64-unknown-linux-gnu")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The daemon's start needs the 8 MiB that a main thread has on other systems.
    if var("CARGO_CFG_WINDOWS").is_ok() {
        let option =
            if var("CARGO_CFG_TARGET_ENV").as_deref() == Ok("msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{}", 8 << 20);
    }
}
