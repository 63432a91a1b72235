//! Tasks and their tests, and the fences that give them.

use super::{Fault, Points, Scene, SetName, fields, members, pass_names};
use crate::playground::ProgramInput;

#[derive(Clone)]
pub struct Task {
    pub line: u32,
    pub kind: TaskKind,
    /// The passes that a student may add to the page's. `None` is every built-in one.
    pub allowed: Option<Vec<String>>,
    /// And how many.
    pub most_passes: Option<u64>,
    /// With forces, and rollbacks into a pass.
    pub allows_vetoes: bool,
    pub tests: Vec<Test>,
    /// A pipeline, or a link to a branch.
    pub solution: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum TaskKind {
    /// Write the passes or analyses in these files.
    Write(Vec<String>),
    /// Optimize the program by hand.
    Edit,
    Pipeline,
}

#[derive(Clone)]
pub struct Test {
    pub line: u32,
    pub name: String,
    pub points: Points,
    pub is_hidden: bool,
    pub program: Vec<String>,
    /// Where the student gives the branch, these are the page's.
    pub passes: String,
    /// On each, the result must behave as the program does.
    pub runs: Vec<ProgramInput>,
    /// What the passes may run the program on. A pass that could run it on one of `runs` could
    /// replace it by its output.
    pub training: Option<ProgramInput>,
    /// Each with its line.
    pub requirements: Vec<(u32, Requirement)>,
}

#[derive(Clone)]
pub enum Requirement {
    /// At most so many instructions, in one function or in all.
    Size(Option<String>, u64),
    /// At most so many instructions in each run.
    Executed(u64),
    /// At most so many spills and reloads, each weighted by how often it runs.
    Spills(u64),
    /// Likewise, the moves between registers.
    Moves(u64),
    /// FileCheck's directives, each with its line, its name and its pattern.
    Lines(Subject, Vec<(u32, String, String)>),
    /// The student's analysis shows these sets of another. With no labels, `in` and `out`.
    SetsOf {
        analysis: String,
        labels: Vec<String>,
    },
    Set(SetName, Vec<String>),
    /// The passes have loaded the true counts of the training run.
    Counts {
        with_edges: bool,
    },
    /// The prover proves each step, or else the result against the program.
    Proof {
        of_each_step: bool,
    },
}

/// A text that lines are looked for in.
#[derive(Clone, PartialEq, Eq)]
pub enum Subject {
    Ir,
    /// By the passes.
    Printed,
}

impl Task {
    /// The names of the files that the student writes.
    pub fn files(&self) -> &[String] {
        match &self.kind {
            TaskKind::Write(files) => files,
            _ => &[],
        }
    }

    /// `words` follow `task` on the fence.
    pub(super) fn read(words: &[&str], fence: &str, line: u32) -> Result<Self, Fault> {
        let kind = match words {
            ["write", files @ ..] if !files.is_empty() => {
                TaskKind::Write(fields::names(&files.join(" ")))
            }
            ["edit"] => TaskKind::Edit,
            ["pipeline"] => TaskKind::Pipeline,
            _ => {
                let cause = "a task is `task write FILE`, `task edit` or `task pipeline`";
                return Err(Fault::new(line, cause));
            }
        };
        let (mut allowed, mut most_passes, mut vetoes) = (None, None, None);
        fields::each(fence, line, |_, key, value| match (key, value) {
            _ if matches!(kind, TaskKind::Write(_)) => {
                Err("this task has no settings: its tests fix the passes".into())
            }
            ("allow", _) => {
                let names = pass_names(value).map(str::to_owned);
                fields::set_once(&mut allowed, key, names.collect())
            }
            ("most", _) => fields::set_once(&mut most_passes, key, fields::count(value)?),
            ("vetoes", "yes" | "no") => fields::set_once(&mut vetoes, key, value == "yes"),
            ("vetoes", _) => Err("`vetoes` is yes or no".into()),
            _ => Err(fields::unknown(key, "allow, most, vetoes")),
        })?;
        let is_by_hand = kind == TaskKind::Edit;
        Ok(Self {
            line,
            allowed: allowed.or(is_by_hand.then(Vec::new)),
            most_passes,
            allows_vetoes: vetoes.unwrap_or(is_by_hand),
            kind,
            tests: Vec::new(),
            solution: None,
        })
    }
}

/// A test as its fence gives it. What that leaves out comes from the page.
#[derive(Default)]
pub(super) struct TestFence {
    line: u32,
    is_hidden: bool,
    name: Option<String>,
    points: Option<Points>,
    program: Option<Vec<String>>,
    passes: Option<String>,
    runs: Option<Vec<ProgramInput>>,
    training: Option<ProgramInput>,
    /// It came after the last run, so a `stdin` is for it.
    is_training_last: bool,
    requirements: Vec<(u32, Requirement)>,
}

impl TestFence {
    /// `words` follow `test` on the fence.
    pub fn read(words: &[&str], fence: &str, line: u32) -> Result<Self, Fault> {
        if !matches!(words, [] | ["hidden"]) {
            return Err(Fault::new(line, "a test is `test` or `test hidden`"));
        }
        let mut test = Self {
            line,
            is_hidden: !words.is_empty(),
            ..Self::default()
        };
        fields::each(fence, line, |line, key, value| test.set(line, key, value))?;
        Ok(test)
    }

    /// What stands for it in the students' copy, if it is hidden.
    pub fn stub(&self) -> Option<String> {
        let points = self.points.unwrap_or(Points::ONE);
        (self.is_hidden).then(|| format!("```test hidden\npoints: {points}\n```"))
    }

    fn set(&mut self, line: u32, key: &str, value: &str) -> Result<(), String> {
        let (head, rest) = key.split_once(' ').unwrap_or((key, ""));
        let requirement = match (head, rest.trim()) {
            ("name", "") => return fields::set_once(&mut self.name, key, value.to_owned()),
            ("points", "") => return fields::set_once(&mut self.points, key, value.parse()?),
            ("program", "") => {
                return fields::set_once(&mut self.program, key, fields::names(value));
            }
            ("passes", "") => return fields::set_once(&mut self.passes, key, value.to_owned()),
            ("run" | "train" | "stdin", "") => return self.set_run(key, value),
            ("size", "") => Requirement::Size(None, fields::count(value)?),
            ("size", function) => {
                let function = format!("@{}", function.trim_start_matches('@'));
                Requirement::Size(Some(function), fields::count(value)?)
            }
            ("executed", "") => Requirement::Executed(fields::count(value)?),
            ("spills", "") => Requirement::Spills(fields::count(value)?),
            ("moves", "") => Requirement::Moves(fields::count(value)?),
            ("sets", "") => {
                let mut labels = fields::names(value).into_iter();
                let analysis = labels.next().ok_or("`sets` names an analysis")?;
                if analysis == "solution" && !self.is_hidden {
                    return Err("students have no solution to compare with; hide this test, or write the sets out, as in `set @f %loop in: {%a, %b}`".into());
                }
                let labels = labels.collect();
                Requirement::SetsOf { analysis, labels }
            }
            ("counts", "") if matches!(value, "blocks" | "edges") => Requirement::Counts {
                with_edges: value == "edges",
            },
            ("counts", "") => return Err("`counts` takes `blocks` or `edges`".into()),
            ("proof", "") if matches!(value, "steps" | "result") => Requirement::Proof {
                of_each_step: value == "steps",
            },
            ("proof", "") => return Err("`proof` takes `steps` or `result`".into()),
            ("set", name) => Requirement::Set(name.parse()?, members(value)),
            ("look", "in") => Requirement::Lines(Subject::read(value)?, Vec::new()),
            (_, "") if head.starts_with("CHECK") => {
                let directive = (line, head.to_owned(), value.to_owned());
                if let Some((_, Requirement::Lines(_, lines))) = self.requirements.last_mut() {
                    lines.push(directive);
                    return Ok(());
                }
                Requirement::Lines(Subject::Ir, vec![directive])
            }
            _ => {
                let known = "name, points, program, passes, run, train, stdin, size, executed, spills, moves, sets, set, counts, proof, look in, CHECK";
                return Err(fields::unknown(key, known));
            }
        };
        self.requirements.push((line, requirement));
        Ok(())
    }

    fn set_run(&mut self, key: &str, value: &str) -> Result<(), String> {
        let last = match self.is_training_last {
            true => self.training.as_mut(),
            false => self.runs.as_mut().and_then(|runs| runs.last_mut()),
        };
        match (key, value, last) {
            ("run", "none", _) => fields::set_once(&mut self.runs, key, Vec::new())?,
            ("run", ..) => self.runs.get_or_insert_default().push(fields::run(value)?),
            ("train", ..) => fields::set_once(&mut self.training, key, fields::run(value)?)?,
            (_, _, Some(run)) if run.stdin.0.is_empty() => run.stdin = fields::stdin(value),
            _ => return Err("each `stdin` follows the `run` that reads it".into()),
        }
        self.is_training_last = key == "train";
        Ok(())
    }

    /// It is its task's test of this number, from 1.
    pub fn finish(self, number: usize, task: &Task, scene: &Scene) -> Result<Test, Fault> {
        let refuse = |cause| Err(Fault::new(self.line, cause));
        let program = self.program.unwrap_or_else(|| scene.program.clone());
        let is_pages_program = program == scene.program;
        let usual = scene.input.clone().filter(|_| is_pages_program);
        // The page's run is no secret.
        let training = self.training.or(usual.clone());
        let runs = self.runs.unwrap_or_else(|| vec![usual.unwrap_or_default()]);
        let requires = |is_meant: fn(&Requirement) -> bool| {
            self.requirements.iter().any(|(_, it)| is_meant(it))
        };
        if self.passes.is_some() && task.files().is_empty() {
            return refuse("in this task the student gives the passes");
        } else if task.kind == TaskKind::Edit && !is_pages_program {
            return refuse("hand edits fit only the page's program");
        } else if requires(|it| matches!(it, Requirement::Lines(_, lines) if lines.is_empty())) {
            return refuse("`look in` needs `CHECK` lines right after it");
        } else if runs.is_empty() && self.requirements.is_empty() {
            return refuse("this test requires nothing");
        } else if runs.is_empty() && requires(|it| matches!(it, Requirement::Executed(_))) {
            return refuse("`executed` needs a run");
        } else if training.is_none() && requires(|it| matches!(it, Requirement::Counts { .. })) {
            return refuse("`counts` needs `train`, the run that is counted");
        }
        let kind = if self.is_hidden {
            "Hidden test"
        } else {
            "Test"
        };
        Ok(Test {
            line: self.line,
            name: self.name.unwrap_or(format!("{kind} {number}")),
            points: self.points.unwrap_or(Points::ONE),
            is_hidden: self.is_hidden,
            program,
            passes: self.passes.unwrap_or_else(|| scene.passes.clone()),
            runs,
            training,
            requirements: self.requirements,
        })
    }
}

impl Test {
    /// Two tests of a task for which this is equal look at one result.
    pub fn result(&self) -> impl PartialEq {
        (&self.program, &self.passes, &self.training)
    }

    /// The elements of its pipeline, and the analyses that it compares with.
    pub fn passes_named(&self) -> impl Iterator<Item = &str> {
        let references = self.requirements.iter().filter_map(|(_, it)| match it {
            Requirement::SetsOf { analysis, .. } => Some(analysis.as_str()),
            _ => None,
        });
        pass_names(&self.passes).chain(references)
    }
}

impl Subject {
    fn read(value: &str) -> Result<Self, String> {
        match value {
            "IR" | "ir" => Ok(Self::Ir),
            "printed" => Ok(Self::Printed),
            _ => Err("`look in` takes `IR` or `printed`".into()),
        }
    }
}
