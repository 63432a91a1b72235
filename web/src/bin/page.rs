//! The page's entry point. It links none of the compiler, which is why it is a binary of its own.

fn main() {
    passwalk_web::shell::start();
}
