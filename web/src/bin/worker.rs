//! The worker's entry point.

fn main() {
    passwalk_web::worker::host::start();
}
