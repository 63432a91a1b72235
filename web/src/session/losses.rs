//! Tells whether a change of plan takes away something that the user typed or built.
//!
//! Every change of plan is asked this, so no button has to remember to keep a copy.

use std::collections::BTreeMap;

use passwalk_core::playground::{Action, Bytes, PassRun, Plan, StepKey};

/// A few words for the first thing that `before` has and `after` lacks. A plain pass does not
/// count, since it is easily added again.
pub fn lost(before: &Plan, after: &Plan) -> Option<String> {
    let lacks_key = |keys: fn(&PassRun) -> &[StepKey]| {
        lacks(before, after, |action| action.as_pass().map_or(&[], keys))
    };
    let kinds = [
        (after.branches.len() < before.branches.len(), "a branch"),
        (lacks(before, after, hand_edit), "a hand edit"),
        (lacks_key(|run| &run.vetoes), "a veto"),
        (lacks_key(|run| &run.forces), "a forced step"),
        (lacks_key(|run| run.stop_after.as_slice()), "a rollback"),
    ];
    let kind = kinds.into_iter().find(|&(is_lost, _)| is_lost);
    (kind.map(|(_, name)| name.to_owned()))
        .or_else(|| lost_file(&before.input.files, &after.input.files))
        .or_else(|| lost_file(&before.data_files, &after.data_files))
}

fn hand_edit(action: &Action) -> &[Action] {
    match action.as_pass() {
        Some(_) => &[],
        None => std::slice::from_ref(action),
    }
}

/// Whether some part of an action is on a branch before, and on none after.
fn lacks<T: PartialEq>(before: &Plan, after: &Plan, parts: impl Fn(&Action) -> &[T]) -> bool {
    let is_kept = |part: &T| actions(after).any(|action| parts(action).contains(part));
    !actions(before).flat_map(&parts).all(is_kept)
}

fn actions(plan: &Plan) -> impl Iterator<Item = &Action> {
    plan.branches.iter().flat_map(|branch| &branch.actions)
}

fn lost_file(before: &BTreeMap<String, Bytes>, after: &BTreeMap<String, Bytes>) -> Option<String> {
    before.iter().find_map(|(name, old)| match after.get(name) {
        None => Some(name.clone()),
        Some(new) => (new != old).then(|| format!("the earlier {name}")),
    })
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::HandEdit;

    use super::*;

    #[test]
    fn only_what_took_work_counts_as_lost() {
        let mut run = PassRun::default();
        run.vetoes.push(StepKey::default());
        let mut before = Plan::of_passes(["dce"]);
        before.branches.push(before.branches[0].clone());
        let built = [Action::Pass(run), Action::Edit(HandEdit::Save)];
        before.branches[1].actions.extend(built);
        before.input.files.insert("in".into(), Bytes(vec![1]));
        let losing = |change: fn(&mut Plan)| {
            let mut after = before.clone();
            change(&mut after);
            lost(&before, &after).unwrap_or_default()
        };
        assert_eq!(losing(|it| it.branches[0].actions.clear()), "");
        assert_eq!(losing(|it| it.branches[1].actions.reverse()), "");
        assert_eq!(losing(|it| drop(it.branches.remove(0))), "a branch");
        assert_eq!(
            losing(|it| it.branches[1].actions.truncate(2)),
            "a hand edit"
        );
        assert_eq!(
            losing(|it| drop(it.branches[1].actions.remove(1))),
            "a veto"
        );
        assert_eq!(losing(|it| it.input.files.clear()), "in");
        let replace = |it: &mut Plan| drop(it.input.files.insert("in".into(), Bytes(vec![2])));
        assert_eq!(losing(replace), "the earlier in");
    }
}
