//! The command line.

use std::path::PathBuf;

xflags::xflags! {
    cmd xtask {
        /// Builds and runs the sample game. With no display it plays the scripted tour.
        cmd demo {
            /// Plays the scripted tour, prints what happened and exits.
            optional --headless
        }

        /// Builds the optimised library into addons/gridwalk.
        cmd build {
            /// Builds the library that ships for linux, linux-x86_64, linux-arm64, windows, macos,
            /// android, android-arm64, android-arm32, android-x86_64, ios or ios-simulator.
            repeated --platform name: String
            /// Compiles the standard library from rust-src for missing targets, and does not ask rustup.
            optional --build-std
        }

        /// Writes dist/gridwalk-VERSION.zip with every platform that this machine can build.
        cmd package {
            /// Builds these platforms only, and fails if one cannot be built.
            repeated --platform name: String
            /// Takes the libraries of a package made on another machine.
            repeated --merge zip: PathBuf
            /// Builds nothing: only merges.
            optional --no-build
            /// Fails if any platform is left out.
            optional --complete
            /// Compiles the standard library from rust-src for missing targets, and does not ask rustup.
            optional --build-std
        }

        /// Checks that what ships works: zip, clone, crate and mobile, or the ones named.
        cmd check {
            /// One of zip, clone, crate, mobile, exit, apple, arm64 (tests under qemu) and windows (Wine).
            repeated name: String
        }

        /// Prints the path of the Godot that the other commands use, fetching one if needed.
        cmd godot {}

        /// Runs every test, or the chosen kinds.
        cmd test {
            /// Runs only the engine tests whose "file::method" contains one of these.
            repeated filter: String
            /// The tests inside the engine and the editor.
            optional --godot
            /// The sample game's tour, and the check that its and the addon's scripts are typed.
            optional --sample
            /// The Rust tests.
            optional --rust
            /// Runs engine tests under this configuration only.
            optional --config name: String
            /// Also checks the public benchmark maps in this folder.
            optional --maps dir: PathBuf
        }

        /// Runs the tests in tests/godot/cases/soak for much longer than `test` does.
        cmd soak {
            /// Physics ticks for each test. The default is 100000.
            optional --ticks count: u32
        }

        /// Runs benchmarks in an exported release game. The suite "rust" is the Rust benchmarks.
        cmd bench {
            /// Files in benches/godot/suites, without ".gd". The default is all of them.
            repeated suite: String
            /// Takes fewer samples.
            optional --quick
            /// The folder of the public benchmark maps.
            optional --maps dir: PathBuf
            /// A folder of 3D levels as OBJ files.
            optional --levels dir: PathBuf
            /// Runs under this configuration only.
            optional --config name: String
            /// Builds and exports, and measures nothing.
            optional --build-only
            /// Measures the game that was last exported.
            optional --no-build
            /// Runs in the editor's binary, which is slower but reports script errors.
            optional --debug
        }
    }
}
