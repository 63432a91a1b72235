//! The dialog with a class's grades.

use passwalk_core::playground::grading::{Item, Mark, sheet};
use passwalk_core::playground::lesson::Lesson;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::book::{Book, Row};
use super::{Dropped, Grading, Revision, mark_icon, use_grading};
use crate::browser;
use crate::widgets::{Dialog, Icon, words};

/// The component is drawn again when the book changes.
#[hook]
fn use_book() -> Grading {
    use_context::<Revision>();
    use_grading()
}

/// Leads back to the grades from a failure that was opened.
#[component]
pub fn GradesButton() -> Html {
    let grading = use_book();
    let has_book = grading.0.book.borrow().assignment.is_some();
    let onclick = move |_| grading.edit_book(|book| book.is_open = true);
    html! { if has_book { <button type="button" class="button" {onclick}>{ "Grades" }</button> } }
}

#[component]
pub fn Sheet() -> Html {
    let grading = use_book();
    let chooser = use_node_ref();
    let book = grading.0.book.borrow();
    let Some(lesson) = book
        .assignment
        .as_ref()
        .filter(|_| book.is_open)
        .map(|it| &it.lesson)
    else {
        return Html::default();
    };
    let table = Table {
        grading: &grading,
        book: &book,
        lesson,
        items: lesson.items(),
    };
    let input = chooser.clone();
    let choose = move |_| {
        input
            .cast::<HtmlInputElement>()
            .iter()
            .for_each(|it| it.click())
    };
    let onchange = table.callback(|grading, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        grading.add(Dropped::chosen(browser::files_of(input.files())));
        input.set_value("");
    });
    let graded = words::counted(book.rows.len() as u32, "hand-in");
    let status = match (book.rows.len(), book.waiting) {
        (0, 0) => "Drop a folder here. Each file and each folder in it is one hand-in.".to_owned(),
        (_, 0) => format!("{graded} graded."),
        (_, waiting) => format!("{graded} graded, {waiting} to go…"),
    };
    let cannot_save = book.rows.is_empty() || book.waiting > 0 || book.error.is_some();
    html! {
        <Dialog title={format!("Grades: {}", lesson.title)} class="grades"
            on_close={table.callback(|grading, ()| grading.edit_book(|book| book.is_open = false))}>
            <div class="grades-tools">
                <p role="status">{ status }</p>
                <button type="button" class="button" onclick={choose}>{ Icon::FOLDER.draw() }{ "Choose a folder" }</button>
                <input type="file" webkitdirectory=true hidden=true ref={chooser} {onchange} />
                <button type="button" class="button primary" disabled={cannot_save} onclick={table.callback(|grading, _| save(grading))}>
                    { Icon::DOWNLOAD.draw() }{ "Save as CSV" }
                </button>
            </div>
            if let Some(error) = &book.error {
                <div class="banner error" role="alert">{ Icon::ALERT.draw() }<p>{ words::message(error) }</p></div>
            } else {
                <div class="grades-table" tabindex="0" role="group" aria-label="Grades">{ table.draw() }</div>
            }
        </Dialog>
    }
}

fn save(grading: &Grading) {
    let book = grading.0.book.borrow();
    if let Some(copy) = &book.assignment {
        let csv = sheet::csv(&copy.lesson, book.rows.iter().map(|row| &row.grade));
        browser::save_file(&format!("{}.csv", copy.lesson.title), "text/csv", &csv);
    }
}

struct Table<'a> {
    grading: &'a Grading,
    book: &'a Book,
    lesson: &'a Lesson,
    items: Vec<Item>,
}

impl Table<'_> {
    fn callback<T>(&self, act: impl Fn(&Grading, T) + 'static) -> Callback<T> {
        let grading = self.grading.clone();
        Callback::from(move |input| act(&grading, input))
    }

    fn draw(&self) -> Html {
        let head = |(item, number): (&Item, u32)| html! { <th scope="col" title={item.full_name(self.lesson)}>{ number }</th> };
        html! {
            <table>
                <thead><tr>
                    <th scope="col">{ "Hand-in" }</th>
                    <th scope="col">{ format!("Of {}", sheet::total(&self.items)) }</th>
                    { for self.items.iter().zip(1..).map(head) }
                </tr></thead>
                { for self.book.solution.iter().chain(&self.book.rows).map(|row| self.row(row)) }
            </table>
        }
    }

    fn row(&self, row: &Row) -> Html {
        let grade = &row.grade;
        let is_chosen = self.book.chosen.as_ref() == Some(&grade.name);
        let next = (!is_chosen).then(|| grade.name.clone());
        let onclick = self
            .callback(move |grading, _| grading.edit_book(|book| book.chosen.clone_from(&next)));
        let cell =
            |mark: &Mark| html! { <td title={mark.remark().to_owned()}>{ mark_icon(mark) }</td> };
        html! {
            <tbody key={grade.name.clone()}>
                <tr class="grades-row" onclick={&onclick}>
                    <th scope="row">
                        <button type="button" aria-expanded={is_chosen.to_string()}>
                            { if is_chosen { Icon::DOWN } else { Icon::RIGHT }.draw() }
                            <span class="clipped">{ name(row) }</span>
                            if !grade.notes.is_empty() { <span role="img" aria-label="has notes">{ Icon::INFO.draw() }</span> }
                        </button>
                    </th>
                    <td class="grades-points">{ grade.points(&self.items).to_string() }</td>
                    { for grade.marks.iter().map(cell) }
                </tr>
                if is_chosen { <tr><td class="grades-details" colspan={(self.items.len() + 2).to_string()}>{ self.details(row) }</td></tr> }
            </tbody>
        }
    }

    fn details(&self, row: &Row) -> Html {
        let entry = |(index, (item, mark)): (usize, (&Item, &Mark))| {
            let text = format!("{}. {}", index + 1, item.full_name(self.lesson));
            let title = format!("{}: {}", name(row), item.name);
            let open = item.test.and(row.work.clone()).map(|work| {
                let onclick = self.callback(move |grading, _| grading.show(title.clone(), work.clone(), index));
                html! { <button type="button" class="link" aria-label={format!("Open {text}")} {onclick}>{ "Open" }</button> }
            });
            html! { <li>{ mark_icon(mark) }<p><b>{ text }</b><br />{ words::message(mark.remark()) }</p>{ open }</li> }
        };
        let note =
            |note: &String| html! { <li>{ Icon::INFO.draw() }<p>{ words::message(note) }</p></li> };
        let marks = self
            .items
            .iter()
            .zip(&row.grade.marks)
            .enumerate()
            .filter(|_| row.work.is_some());
        html! { <ul>{ for row.grade.notes.iter().map(note) }{ for marks.map(entry) }</ul> }
    }
}

fn name(row: &Row) -> &str {
    Some(&*row.grade.name)
        .filter(|it| !it.is_empty())
        .unwrap_or("The solution")
}
