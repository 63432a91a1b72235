//! Pipelines as `opt` takes them: `function(mem2reg,instcombine),default<O2>`.

pub mod defaults;
mod llvm;

use std::rc::Rc;

use llvm::WRAPPERS;

use super::{Pass, Registry, Scope};
use crate::analysis::oracle::OracleKind;
use crate::text;

/// One pass to run.
#[derive(Clone)]
pub struct Invocation {
    pub pass: Rc<dyn Pass>,
    pub parameter: String,
}

/// A pipeline that has been read.
pub struct Pipeline {
    pub passes: Vec<Invocation>,
    /// What was accepted, but will have no effect.
    pub notes: Vec<String>,
}

impl Invocation {
    /// Whether it runs [rare](crate::rare) code. So does any pass that is helped by a pointer analysis or by lazy code motion.
    pub fn is_rare(&self) -> bool {
        self.pass.is_rare()
            || OracleKind::is_named_in(&self.parameter)
            || self.parameter.split(';').any(|word| word == "pre")
    }

    /// The element of a pipeline that gives this.
    pub fn text(&self) -> String {
        match (self.pass.about().name, self.parameter.as_str()) {
            (name, "") => name.to_owned(),
            (name, parameter) => format!("{name}<{parameter}>"),
        }
    }
}

impl Registry {
    /// Looks up one element of a pipeline. The error says what is wrong with it.
    pub fn invocation(&self, element: &str) -> Result<Invocation, String> {
        self.invocation_noting(element, &mut Vec::new())
    }

    fn invocation_noting(
        &self,
        element: &str,
        notes: &mut Vec<String>,
    ) -> Result<Invocation, String> {
        // The brackets of `default<O2>` and `print<loops>` are part of the name.
        let (name, words) = match name_and_parameters(element) {
            (name, _) if !self.variants(name).is_empty() => (element, ""),
            parts => parts,
        };
        let pass = self
            .find(llvm::canonical(name))
            .ok_or_else(|| self.unknown_pass(element))?;
        let parameter = match pass.members() {
            Some(members) => count_of_members(name, members, words)?,
            None => own_parameters(pass.about().name, pass.about().parameters, words, notes)?,
        };
        Ok(Invocation {
            pass: pass.clone(),
            parameter,
        })
    }

    /// The passes that one element stands for: just its own, unless it is a named pipeline.
    pub fn expand(&self, element: &str) -> Result<Vec<Invocation>, String> {
        let invocation = self.invocation(element)?;
        if let Some(members) = invocation.pass.members() {
            let count = invocation.parameter.parse().unwrap_or(members.len());
            let first = members.iter().take(count);
            return first.map(|member| self.invocation(member)).collect();
        }
        let Scope::Pipeline(stages) = invocation.pass.about().scope else {
            return Ok(vec![invocation]);
        };
        let expanded = stages
            .iter()
            .copied()
            .flatten()
            .map(|element| self.expand(element));
        Ok(expanded.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The passes whose names are this and something in brackets.
    fn variants(&self, stem: &str) -> Vec<&str> {
        let names = self.bracketed_names();
        names
            .filter(|&name| name != stem && name_and_parameters(name).0 == stem)
            .collect()
    }

    fn unknown_pass(&self, element: &str) -> String {
        let (name, _) = name_and_parameters(element);
        let relatives = self.variants(name);
        let hint = match text::nearest(name, self.names()) {
            _ if !relatives.is_empty() => format!("there are {}", relatives.join(", ")),
            _ if name.ends_with(".py") || name.ends_with(".rules") => {
                "give that file as an input, and name its pass without the ending".to_owned()
            }
            Some(near) => format!("the nearest is '{near}'"),
            None => "`passwalk passes` lists those that there are".to_owned(),
        };
        format!("there is no pass '{}'; {hint}", shortened(element))
    }

    /// Splits a pipeline into its passes, without the wrappers.
    pub fn parse(&self, pipeline: &str) -> Result<Pipeline, String> {
        let (mut passes, mut notes) = (Vec::new(), Vec::new());
        let mut element = String::new();
        let (mut open_angles, mut open_wrappers) = (0_usize, 0_usize);
        for character in pipeline.chars().chain([',']) {
            match character {
                '<' => open_angles += 1,
                '>' => {
                    open_angles = open_angles
                        .checked_sub(1)
                        .ok_or("a '>' in the pipeline has no '<'")?
                }
                _ => {}
            }
            if open_angles > 0
                || !(matches!(character, ',' | '(' | ')') || character.is_whitespace())
            {
                element.push(character);
                continue;
            }
            let word = std::mem::take(&mut element);
            if character == '(' {
                let (wrapper, words) = name_and_parameters(&word);
                if !WRAPPERS.contains(&wrapper) {
                    return Err(format!(
                        "'{word}' cannot hold other passes; only {} can",
                        WRAPPERS.join(", ")
                    ));
                }
                own_parameters(wrapper, &[], words, &mut notes)?;
                open_wrappers += 1;
            } else if !word.is_empty() {
                passes.push(self.invocation_noting(&word, &mut notes)?);
            }
            if character == ')' {
                open_wrappers = open_wrappers
                    .checked_sub(1)
                    .ok_or("a ')' in the pipeline has no '('")?;
            }
        }
        match (open_angles, open_wrappers) {
            (0, 0) => Ok(Pipeline { passes, notes }),
            (0, _) => Err("a '(' in the pipeline is never closed".to_owned()),
            _ => Err("a '<' in the pipeline is never closed".to_owned()),
        }
    }

    /// The pipeline on the first `RUN:` line of an LLVM test, if all of its passes exist here.
    pub fn on_run_line(&self, source: &str) -> Option<Vec<Invocation>> {
        let command = source
            .lines()
            .take(100)
            .find_map(|line| Some(line.split_once("RUN:")?.1))?;
        let command = command.split('|').next().unwrap_or_default();
        let mut words = command
            .split_whitespace()
            .map(|word| word.replace(['\'', '"'], ""));
        let mut passes = Vec::new();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                continue;
            }
            let flag = word.trim_start_matches('-');
            match flag.split_once('=').unwrap_or((flag, "")) {
                ("passes" | "p", "") => passes.extend(self.parse(&words.next()?).ok()?.passes),
                ("passes" | "p", pipeline) => passes.extend(self.parse(pipeline).ok()?.passes),
                _ => passes.extend(self.meant_by_flag(flag)),
            }
        }
        (!passes.is_empty()).then_some(passes)
    }

    /// The pass that a flag in the old spelling asks for: `mem2reg` or `O2`, without the dash.
    fn meant_by_flag(&self, flag: &str) -> Option<Invocation> {
        self.invocation(flag)
            .or_else(|_| self.invocation(&format!("default<{flag}>")))
            .ok()
    }
}

fn name_and_parameters(element: &str) -> (&str, &str) {
    let parts = element
        .strip_suffix('>')
        .and_then(|open| open.split_once('<'));
    parts.unwrap_or((element, ""))
}

fn count_of_members(name: &str, members: &[String], written: &str) -> Result<String, String> {
    let most = members.len();
    match written.parse::<usize>() {
        Ok(count) if count <= most => Ok(count.to_string()),
        _ if written.is_empty() => Ok(String::new()),
        _ => Err(format!(
            "{name}<N> is the first N passes of {name}, so N is a number from 0 to {most}"
        )),
    }
}

/// Those of the words that are among `ours`. One of LLVM's gets a note, and any other is an error.
fn own_parameters(
    name: &str,
    ours: &[&str],
    words: &str,
    notes: &mut Vec<String>,
) -> Result<String, String> {
    let words = words
        .split(';')
        .map(str::trim)
        .filter(|word| !word.is_empty());
    let (own, others): (Vec<&str>, Vec<&str>) = words.partition(|word| ours.contains(word));
    if let Some(unknown) = others.iter().find(|word| !llvm::is_tuning(name, word)) {
        let mut known = ours.to_vec();
        llvm::tuning(name).for_each(|word| known.push(word));
        let hint = match (text::nearest(unknown, known), ours) {
            (Some(near), _) => format!("the nearest is '{near}'"),
            (None, []) => "it takes none".to_owned(),
            (None, _) => format!("it takes: {}", ours.join(", ")),
        };
        return Err(format!(
            "{name} has no parameter '{}'; {hint}",
            shortened(unknown)
        ));
    }
    if !others.is_empty() {
        let note = format!(
            "{name}<{}> tunes LLVM's pass, and has no effect on ours",
            others.join(";")
        );
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    Ok(own.join(";"))
}

fn shortened(word: &str) -> &str {
    &word[..word.floor_char_boundary(60)]
}
