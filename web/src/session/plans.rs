//! Reading and editing a plan: the current branch's pipeline, and the tree of branches.

use passwalk_core::playground::{Action, Branch, PassInfo, PassLevel, PassRun, Plan};

const STRIP_O0: &str = "strip-o0";

/// Spells as a pipeline what people know from command lines: `-O2`, `-gvn` and `-passes="dce"`.
pub fn without_flags(text: &str) -> String {
    let is_gap = |it: char| it == ',' || it.is_whitespace();
    let spell = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        let gap = &piece[word.len()..];
        let word = word.trim_start_matches('-').trim_start_matches("passes=");
        let word = word.trim_matches(['"', '\'']);
        match word.strip_prefix('O') {
            Some(level) if level.len() == 1 => format!("default<O{level}>{gap}"),
            _ => format!("{word}{gap}"),
        }
    };
    text.split_inclusive(is_gap).map(spell).collect()
}

/// What the current branch does.
pub fn actions(plan: &Plan) -> &[Action] {
    let branch = plan.branches.get(plan.current);
    branch.map_or(&[], |branch| &branch.actions)
}

/// The names of the current branch's passes.
pub fn pipeline(plan: &Plan) -> Vec<String> {
    let runs = actions(plan).iter().filter_map(Action::as_pass);
    runs.map(|run| run.name.clone()).collect()
}

/// The plan, with the current branch's actions changed.
pub fn edited(plan: &Plan, edit: impl FnOnce(&mut Vec<Action>)) -> Plan {
    let mut plan = plan.clone();
    if plan.branches.len() <= plan.current {
        plan.current = plan.branches.len();
        plan.branches.push(Branch::default());
    }
    edit(&mut plan.branches[plan.current].actions);
    plan
}

/// The catalog's entry for a pass, whatever its parameters.
pub fn pass_info<'a>(catalog: &'a [PassInfo], run: &PassRun) -> Option<&'a PassInfo> {
    let bare = run.name.split('<').next();
    catalog
        .iter()
        .find(|info| info.name == run.name || Some(info.name.as_str()) == bare)
}

/// What an action works on. A hand edit changes the IR.
pub fn level(catalog: &[PassInfo], action: &Action) -> PassLevel {
    let info = action.as_pass().and_then(|run| pass_info(catalog, run));
    info.map_or(PassLevel::Ir, |info| info.level)
}

/// The plan with one more pass, as late as it can stand. A change to the IR drops the machine
/// code, so a pass on IR goes before the back end.
pub fn with_pass(plan: &Plan, catalog: &[PassInfo], name: &str) -> Plan {
    let added = Action::pass(name);
    edited(plan, |actions| {
        let is_at = |index: usize, wanted| level(catalog, &actions[index]) == wanted;
        let back_end = (0..actions.len())
            .rev()
            .take_while(|&index| !is_at(index, PassLevel::Ir))
            .filter(|&index| is_at(index, PassLevel::Machine))
            .last()
            .filter(|_| level(catalog, &added) == PassLevel::Ir);
        actions.insert(back_end.unwrap_or(actions.len()), added);
    })
}

/// These passes in place of the old ones. One that was there keeps its vetoes, and a hand edit
/// stays as far behind the nearest such pass as it was.
pub fn with_pipeline(old: &[Action], names: &[String]) -> Vec<Action> {
    // For each new action, its index among the old ones.
    let mut origins: Vec<Option<usize>> = Vec::new();
    let mut actions = Vec::new();
    for name in names {
        let is_same = |&index: &usize| old[index].as_pass().is_some_and(|run| &run.name == name);
        let origin = (0..old.len())
            .filter(is_same)
            .find(|&it| !origins.contains(&Some(it)));
        actions.push(origin.map_or_else(|| Action::pass(name), |index| old[index].clone()));
        origins.push(origin);
    }
    for edit in (0..old.len()).filter(|&index| old[index].as_pass().is_none()) {
        let new_place = |index| origins.iter().position(|&origin| origin == Some(index));
        let anchor = (0..edit)
            .rev()
            .find_map(|index| Some((index, new_place(index)?)));
        let (start, distance) =
            anchor.map_or((0, edit), |(index, place)| (place + 1, edit - index - 1));
        // Only new passes can stand in for those that have gone.
        let stand_ins = origins[start..]
            .iter()
            .take_while(|it| it.is_none())
            .count();
        let place = start + distance.min(stand_ins);
        actions.insert(place, old[edit].clone());
        origins.insert(place, Some(edit));
    }
    actions
}

pub fn ends_by_hand(plan: &Plan) -> bool {
    matches!(actions(plan).last(), Some(Action::Edit(_)))
}

/// The plan with `strip-o0` in front, or `None` if it runs that already.
pub fn with_strip_o0(plan: &Plan) -> Option<Plan> {
    let optimizes = |name: &str| name.starts_with("default<") && name != "default<O0>";
    let strips = |name: &String| name == STRIP_O0 || optimizes(name);
    let prepend = |actions: &mut Vec<Action>| actions.insert(0, Action::pass(STRIP_O0));
    (!pipeline(plan).iter().any(strips)).then(|| edited(plan, prepend))
}

pub fn label(plan: &Plan, branch: usize) -> &str {
    let label = plan.branches.get(branch).map(|it| it.label.as_str());
    label.filter(|it| !it.is_empty()).unwrap_or("original")
}

pub fn with_label(plan: &Plan, branch: usize, label: String) -> Plan {
    let mut next = plan.clone();
    if let Some(branch) = next.branches.get_mut(branch) {
        branch.label = label;
    }
    next
}

/// The plan without a branch. If that was being walked, its parent now is.
pub fn without_branch(plan: &Plan, branch: usize) -> Plan {
    let mut next = plan.clone();
    if branch >= plan.branches.len() || plan.branches.len() == 1 {
        return next;
    }
    next.branches.remove(branch);
    if plan.current == branch {
        next.current = parent(plan, branch).unwrap_or(0);
    } else if plan.current > branch {
        next.current -= 1;
    }
    next
}

/// Undoes [`without_branch`], keeping whatever else has changed since.
pub fn with_branch_restored(plan: &Plan, earlier: &Plan, branch: usize) -> Plan {
    let mut next = plan.clone();
    if let Some(restored) = earlier.branches.get(branch) {
        next.current = branch.min(next.branches.len());
        next.branches.insert(next.current, restored.clone());
    }
    next
}

/// Each branch's index and depth, in the order of a tree: children after their parent.
pub fn tree(plan: &Plan) -> Vec<(usize, usize)> {
    let parents: Vec<_> = (0..plan.branches.len())
        .map(|it| parent(plan, it))
        .collect();
    let mut order = Vec::new();
    let mut pending = Vec::from_iter(parents.first().map(|_| (0, 0)));
    while let Some((branch, depth)) = pending.pop() {
        order.push((branch, depth));
        let children = (0..parents.len()).filter(|&child| parents[child] == Some(branch));
        pending.extend(children.rev().map(|child| (child, depth + 1)));
    }
    order
}

/// The oldest of the earlier branches that share most with this one.
fn parent(plan: &Plan, branch: usize) -> Option<usize> {
    let kinship = |&other: &usize| kinship(&plan.branches[other], &plan.branches[branch]);
    (0..branch).rev().max_by_key(kinship)
}

/// How many actions two branches begin with, and then how many vetoes and forces they share in the
/// first that differs.
fn kinship(a: &Branch, b: &Branch) -> (usize, usize) {
    let pairs = a.actions.iter().zip(&b.actions);
    let same = pairs.take_while(|(a, b)| a == b).count();
    let runs = [a, b].map(|branch| branch.actions.get(same).and_then(Action::as_pass));
    let [Some(a), Some(b)] = runs else {
        return (same, 0);
    };
    let vetoes = a.vetoes.iter().filter(|key| b.vetoes.contains(key));
    let forces = a.forces.iter().filter(|key| b.forces.contains(key));
    (same, vetoes.count() + forces.count())
}

#[cfg(test)]
mod tests {
    use passwalk_core::playground::{HandEdit, StepKey};

    use super::*;

    fn vetoing(subjects: &[&str]) -> Action {
        let mut run = PassRun::default();
        run.name = "mem2reg".into();
        for subject in subjects {
            let mut key = StepKey::default();
            key.subject = subject.to_string();
            run.vetoes.push(key);
        }
        Action::Pass(run)
    }

    fn plan_of(branches: &[&[&str]], current: usize) -> Plan {
        let mut plan = Plan::default();
        for vetoes in branches {
            let mut branch = Branch::default();
            branch.actions = vec![vetoing(vetoes), Action::pass("dce")];
            plan.branches.push(branch);
        }
        plan.current = current;
        plan
    }

    #[test]
    fn a_branch_hangs_under_the_one_it_came_from() {
        let plan = plan_of(&[&[], &["%a"], &["%b"], &["%a", "%c"]], 0);
        assert_eq!(tree(&plan), [(0, 0), (1, 1), (3, 2), (2, 1)]);
    }

    #[test]
    fn deleting_the_current_branch_goes_to_its_parent_and_can_be_undone() {
        let plan = plan_of(&[&[], &["%a"], &["%a", "%c"], &["%b"]], 2);
        let smaller = without_branch(&plan, 2);
        assert_eq!(smaller, plan_of(&[&[], &["%a"], &["%b"]], 1));
        assert_eq!(with_branch_restored(&smaller, &plan, 2), plan);
        assert_eq!(without_branch(&plan, 0).current, 1);
    }

    #[test]
    fn retyping_the_pipeline_keeps_hand_edits() {
        let spelled = |text: &str| -> Vec<Action> {
            let action = |word| match word {
                "EDIT" => Action::Edit(HandEdit::Save),
                name => Action::pass(name),
            };
            text.split(' ').map(action).collect()
        };
        let old = spelled("sroa EDIT EDIT dce");
        for (typed, expected) in [
            ("mem2reg gvn", "mem2reg EDIT EDIT gvn"),
            ("verify adce sroa dce", "verify adce sroa EDIT EDIT dce"),
            ("dce", "EDIT EDIT dce"),
        ] {
            let names: Vec<_> = typed.split(' ').map(String::from).collect();
            assert_eq!(with_pipeline(&old, &names), spelled(expected));
        }
    }

    #[test]
    fn a_pass_on_ir_is_added_before_the_back_end() {
        let catalog = passwalk_core::playground::passes(&[]);
        for (before, added, expected) in [
            ("sroa", "gvn", "sroa gvn"),
            (
                "sroa codegen machine-outliner",
                "gvn<dsa>",
                "sroa gvn<dsa> codegen machine-outliner",
            ),
            (
                "verify codegen verify",
                "instnamer",
                "verify instnamer codegen verify",
            ),
            ("codegen", "checkpoint-save", "codegen checkpoint-save"),
            ("codegen", "machine-outliner", "codegen machine-outliner"),
        ] {
            let plan = with_pass(&Plan::of_passes(before.split(' ')), &catalog, added);
            assert_eq!(pipeline(&plan).join(" "), expected);
        }
    }

    #[test]
    fn flags_of_a_command_line_become_passes() {
        for (typed, meant) in [
            ("-O2", "default<O2>"),
            ("O1,codegen", "default<O1>,codegen"),
            ("-mem2reg --loop-rotate", "mem2reg loop-rotate"),
            ("-passes='sroa,default<O2>'", "sroa,default<O2>"),
            ("function(gvn<dsa>), dce", "function(gvn<dsa>), dce"),
        ] {
            assert_eq!(without_flags(typed), meant);
        }
    }

    #[test]
    fn retyping_the_pipeline_keeps_vetoes() {
        let names = ["dce", "mem2reg", "mem2reg"].map(String::from);
        let retyped = with_pipeline(actions(&plan_of(&[&["%a"]], 0)), &names);
        let expected = [Action::pass("dce"), vetoing(&["%a"]), vetoing(&[])];
        assert_eq!(retyped, expected);
    }
}
