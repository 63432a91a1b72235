//! How long `passwalk grade` takes for a class, on each assignment that comes with Passwalk.
//! `cargo bench --bench grading licm` takes only that one.

pub mod support;

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use passwalk_core::playground::lesson::{self, Lesson};
use support::{passwalk, scratch, time};

const STUDENTS: usize = 150;

/// Of a class, so many hand in a script that never ends, and every fifth hands in the starter.
const ENDLESS: usize = 2;

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assignments");
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|it| it.unwrap().path()));
    paths.sort();
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    paths.retain(|path| {
        wanted
            .as_ref()
            .is_none_or(|it| path.ends_with(format!("{it}.md")))
    });
    for path in paths {
        let lesson = lesson::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let class = scratch("class");
        write_class(&lesson, &class);
        let mut command = passwalk();
        command
            .arg("grade")
            .args([&path, &class])
            .stderr(Stdio::null());
        let began = Instant::now();
        let processor_time = time(&mut command);
        println!(
            "{}, {STUDENTS} hand-ins: {:.1?} by the clock, and {processor_time:.1?} of processor time",
            lesson.title,
            began.elapsed(),
        );
        fs::remove_dir_all(class).unwrap();
    }
}

fn write_class(lesson: &Lesson, class: &Path) {
    for student in 0..STUDENTS {
        let folder = class.join(student.to_string());
        fs::create_dir_all(&folder).unwrap();
        for solution in &lesson.assignment.as_ref().unwrap().solutions {
            let text = match student {
                ..ENDLESS if solution.name.ends_with(".py") => {
                    "def run(function):\n    while True: pass"
                }
                _ if student % 5 == 0 => &lesson.file(&solution.name).unwrap().text,
                _ => &solution.text,
            };
            fs::write(folder.join(&solution.name), format!("# {student}\n{text}")).unwrap();
        }
    }
}
