//! Android 5 ignores `NODELETE`, so there the library opens itself once more and never closes that.

#![allow(unsafe_code)]

#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = stay_loaded;

extern "C" fn stay_loaded() {
    // SAFETY: all zeros is a valid `Dl_info`, and `dladdr` has set its name when it succeeds.
    unsafe {
        let mut own: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const _, &mut own) != 0 {
            libc::dlopen(own.dli_fname, libc::RTLD_NOW | libc::RTLD_NOLOAD);
        }
    }
}
