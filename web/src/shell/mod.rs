//! The frame around the views.

pub fn start() {
    console_error_panic_hook::set_once();
}
