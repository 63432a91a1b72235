//! The grades of a class, and the grading that fills them in. Nothing of it is stored.

use std::rc::Rc;

use passwalk_core::playground::grading::{Done, Grade, Job, Order, Work};
use passwalk_core::playground::lesson::Lesson;
use web_sys::File;

use super::{Dropped, Grading, folder};
use crate::session::Notice;

#[derive(Default)]
pub struct Book {
    pub revision: u64,
    pub is_open: bool,
    /// The teacher's copy. It stays while failures are opened in its place.
    pub assignment: Option<Rc<TeachersCopy>>,
    /// What is wrong with the assignment, or with the folder.
    pub error: Option<String>,
    pub solution: Option<Row>,
    pub rows: Vec<Row>,
    /// How many hand-ins are still to be graded.
    pub waiting: usize,
    /// The name of the row whose marks are listed. The solution's is empty.
    pub chosen: Option<String>,
}

pub struct TeachersCopy {
    text: String,
    pub lesson: Rc<Lesson>,
}

pub struct Row {
    pub grade: Grade,
    /// `None` if the hand-in was refused.
    pub work: Option<Work>,
}

impl Grading {
    pub(super) fn edit_book<T>(&self, edit: impl FnOnce(&mut Book) -> T) -> T {
        let mut book = self.0.book.borrow_mut();
        let result = edit(&mut book);
        book.revision += 1;
        drop(book);
        let on_change = self.0.on_change.borrow().clone();
        on_change.emit(());
        result
    }

    /// Whether files that are dropped now are hand-ins.
    pub fn is_open(&self) -> bool {
        self.0.book.borrow().is_open
    }

    /// Shows the book. If a teacher's copy is open that it is not about, it begins anew with that.
    pub fn open(&self) {
        let snapshot = self.0.session.snapshot();
        let known = self.0.book.borrow().assignment.clone();
        let open = snapshot.teachers_text().zip(snapshot.lesson.clone());
        match open.filter(|(text, _)| known.as_ref().is_none_or(|it| it.text != *text)) {
            Some((text, lesson)) => self.begin(Rc::new(TeachersCopy { text, lesson })),
            None if known.is_some() => self.edit_book(|book| book.is_open = true),
            None => self.0.session.notify(Notice::error(
                "To grade a folder of hand-ins, first open the teacher's copy of the assignment.",
            )),
        }
    }

    fn begin(&self, copy: Rc<TeachersCopy>) {
        self.edit_book(|book| {
            *book = Book {
                revision: book.revision,
                is_open: true,
                assignment: Some(copy.clone()),
                ..Book::default()
            }
        });
        let grading = self.clone();
        yew::platform::spawn_local(async move {
            match grading.work(&copy, Order::Check).await {
                Ok(work) => {
                    let row = grading.grade(&copy, String::new(), work).await;
                    grading.edit_book_of(&copy, |book| book.solution = Some(row));
                }
                Err(cause) => {
                    let error = format!("This assignment cannot be graded: {cause}.");
                    grading.edit_book_of(&copy, |book| book.error = Some(error));
                }
            }
        });
    }

    /// Does nothing if the book has turned to another assignment.
    fn edit_book_of<T>(
        &self,
        copy: &Rc<TeachersCopy>,
        edit: impl FnOnce(&mut Book) -> T,
    ) -> Option<T> {
        let is_current = |book: &Book| {
            book.assignment
                .as_ref()
                .is_some_and(|it| Rc::ptr_eq(it, copy))
        };
        self.edit_book(|book| is_current(book).then(|| edit(book)))
    }

    /// Grades these too. One that has the name of an earlier one takes its place.
    pub fn add(&self, dropped: Dropped) {
        self.open();
        let (grading, copy) = (self.clone(), self.0.book.borrow().assignment.clone());
        yew::platform::spawn_local(async move {
            let Some(copy) = copy else { return };
            let hand_ins = match dropped.hand_ins().await {
                Ok(hand_ins) if !hand_ins.is_empty() => hand_ins,
                other => {
                    let cause = other.err().unwrap_or("the folder is empty".into());
                    return grading
                        .0
                        .session
                        .notify(Notice::error(format!("Nothing was graded: {cause}.")));
                }
            };
            grading.edit_book_of(&copy, |book| book.waiting += hand_ins.len());
            for (name, files) in hand_ins {
                let row = grading.grade_files(&copy, name, &files).await;
                if grading
                    .edit_book_of(&copy, |book| book.enter(row))
                    .is_none()
                {
                    break;
                }
            }
        });
    }

    /// Opens an item of some work at the step where it fails.
    pub(super) fn show(&self, title: String, work: Work, item: usize) {
        let (grading, copy) = (self.clone(), self.0.book.borrow().assignment.clone());
        self.edit_book(|book| book.is_open = false);
        self.0.session.spawn(async move |session| {
            let Some(copy) = copy else { return };
            match grading.order(&copy, Order::Show(work, item)).await {
                Ok(Done::Link(link)) => session.open_link(&title, *link),
                Ok(_) => {}
                Err(cause) => {
                    session.notify(Notice::error(format!("{title} cannot be opened: {cause}.")))
                }
            }
        });
    }

    async fn order(&self, copy: &TeachersCopy, order: Order) -> Result<Done, String> {
        let lesson = copy.text.clone();
        self.0.for_class.run(&Job { lesson, order }).await
    }

    async fn work(&self, copy: &TeachersCopy, order: Order) -> Result<Work, String> {
        self.order(copy, order).await.map(Done::into_work)
    }

    async fn grade_files(&self, copy: &TeachersCopy, name: String, files: &[File]) -> Row {
        let work = async {
            self.work(copy, Order::Read(folder::read(files).await?))
                .await
        };
        match work.await {
            Ok(work) => self.grade(copy, name, work).await,
            Err(cause) => Row {
                grade: Grade::refused(&copy.lesson, name, cause),
                work: None,
            },
        }
    }

    async fn grade(&self, copy: &TeachersCopy, name: String, work: Work) -> Row {
        let mut grade = Grade::new(&copy.lesson, name, work.notes.clone());
        for part in copy.lesson.parts() {
            let done = self
                .order(copy, Order::Grade(work.clone(), part.clone()))
                .await;
            grade.record(&part, done);
        }
        let work = Some(work);
        Row { grade, work }
    }
}

impl Book {
    fn enter(&mut self, row: Row) {
        self.waiting -= 1;
        match self
            .rows
            .binary_search_by(|it| it.grade.name.cmp(&row.grade.name))
        {
            Ok(index) => self.rows[index] = row,
            Err(index) => self.rows.insert(index, row),
        }
    }
}
