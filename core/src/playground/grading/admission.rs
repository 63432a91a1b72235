//! Whether a student's branch keeps to what its task allows.

use crate::passes::{Invocation, Registry};
use crate::playground::Action;
use crate::playground::lesson::{Task, TaskKind, pass_names};

/// Passes are compared as they run: aliases and named pipelines are spelled out. Each of the page's
/// own passes, `given`, is free once.
pub fn check(
    registry: &Registry,
    task: &Task,
    given: &str,
    branch: &[Action],
) -> Result<(), String> {
    let mut free = spelled_out(registry, pass_names(given))?;
    // The registry lacks those of the assignment's own passes that the branch does not use.
    let known =
        |name: &String| spelled_out(registry, [name.as_str()].into_iter()).unwrap_or_default();
    let allowed = task
        .allowed
        .as_ref()
        .map(|it| Vec::from_iter(it.iter().flat_map(known)));
    let mut added = 0;
    for action in branch {
        let Some(run) = action.as_pass() else {
            match task.kind {
                TaskKind::Edit => continue,
                _ => return Err("this task allows no hand edits".into()),
            }
        };
        if run.choices().next().is_some() && !task.allows_vetoes {
            let name = &run.name;
            return Err(format!(
                "this task allows no veto, force or rollback, and {name} has one"
            ));
        }
        for pass in spelled_out(registry, [run.name.as_str()].into_iter())? {
            if let Some(index) = free.iter().position(|it| *it == pass) {
                free.remove(index);
            } else if allowed.as_ref().is_none_or(|it| it.contains(&pass)) {
                added += 1;
            } else {
                return Err(match task.allowed.as_deref().unwrap_or_default() {
                    [] => format!("this task allows no further pass, such as {pass}"),
                    names => format!("{pass} is not allowed; these are: {}", names.join(", ")),
                });
            }
        }
    }
    match task.most_passes {
        Some(most) if added > most => {
            Err(format!("it adds {added} passes, and {most} are allowed"))
        }
        _ => Ok(()),
    }
}

fn spelled_out<'a>(
    registry: &Registry,
    names: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, String> {
    let passes: Result<Vec<_>, _> = names.map(|name| registry.expand(name)).collect();
    Ok(passes?.iter().flatten().map(Invocation::text).collect())
}
