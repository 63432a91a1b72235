//! Pipelines as `opt` takes them: `function(mem2reg,instcombine),default<O2>`.

pub mod defaults;

use super::{Pass, Work, all, find};

/// Parameters of LLVM's `gvn` and `licm`, perhaps after `no-`, which mean nothing to ours.
const LLVM_KNOBS: &[&str] = &[
    "pre",
    "scalar-pre",
    "load-pre",
    "split-backedge-load-pre",
    "memdep",
    "memoryssa",
    "allowspeculation",
];

/// These only say what kind of pass they hold, which the table knows already.
const WRAPPERS: &[&str] = &["module", "cgscc", "function", "loop", "loop-mssa"];

/// Names that LLVM has, or had, for passes that go by another here.
const ALIASES: &[(&str, &str)] = &[
    ("default<O3>", "default<O2>"),
    ("default<Os>", "default<O2>"),
    ("default<Oz>", "default<O2>"),
    ("slp-vectorizer", "sandbox-vectorizer"),
    ("scalarrepl", "sroa"),
    ("simplify-cfg", "simplifycfg"),
    ("early-cse-memssa", "early-cse"),
];

/// One pass to run.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static Pass,
    pub parameter: String,
}

impl Invocation {
    /// Looks up one element of a pipeline. The error says what is wrong with it.
    pub fn parse(element: &str) -> Result<Self, String> {
        let canonical = |name| {
            ALIASES
                .iter()
                .find(|&&(alias, _)| alias == name)
                .map_or(name, |&(_, name)| name)
        };
        if let Some(pass) = find(canonical(element)) {
            return Ok(Self {
                pass,
                parameter: String::new(),
            });
        }
        let parts = element
            .strip_suffix('>')
            .and_then(|open| open.split_once('<'));
        let found = parts.and_then(|(name, parameter)| Some((find(canonical(name))?, parameter)));
        let found = found.map(|(pass, parameter)| {
            let is_ours = |word: &&str| !LLVM_KNOBS.contains(&word.trim_start_matches("no-"));
            let words: Vec<&str> = parameter.split(';').filter(is_ours).collect();
            (pass, words)
        });
        match found {
            None => Err(unknown_pass(element)),
            // LLVM's tuning knobs, as in `sroa<modify-cfg>`, mean nothing to a pass that has none.
            Some((pass, _)) if pass.parameters.is_empty() => Ok(Self {
                pass,
                parameter: String::new(),
            }),
            Some((pass, words)) if words.iter().all(|word| pass.parameters.contains(word)) => {
                Ok(Self {
                    pass,
                    parameter: words.join(";"),
                })
            }
            Some((pass, words)) => Err(format!(
                "{} has no parameter '{}'; it takes: {}",
                pass.name,
                words.join(";"),
                pass.parameters.join(", ")
            )),
        }
    }

    /// The element of a pipeline that gives this.
    pub fn text(&self) -> String {
        match self.parameter.as_str() {
            "" => self.pass.name.to_owned(),
            parameter => format!("{}<{parameter}>", self.pass.name),
        }
    }

    /// The passes that it stands for: itself, unless it is a named pipeline.
    pub fn expand(self) -> Vec<Self> {
        let Work::Pipeline(elements) = self.pass.work else {
            return vec![self];
        };
        let parse =
            |element: &&str| Self::parse(element).expect("a named pipeline lists known passes");
        elements.iter().map(parse).flat_map(Self::expand).collect()
    }
}

fn unknown_pass(element: &str) -> String {
    let shown: String = element.chars().take(60).collect();
    let nearest = all().min_by_key(|(_, pass)| strsim::damerau_levenshtein(pass.name, &shown));
    let hint = nearest.map(|(_, pass)| format!("; the nearest is '{}'", pass.name));
    format!("there is no pass '{shown}'{}", hint.unwrap_or_default())
}

/// Splits a pipeline into its passes, without the wrappers.
pub fn parse(pipeline: &str) -> Result<Vec<Invocation>, String> {
    let mut passes = Vec::new();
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
        if open_angles > 0 || !(matches!(character, ',' | '(' | ')') || character.is_whitespace()) {
            element.push(character);
            continue;
        }
        let word = std::mem::take(&mut element);
        if character == '(' {
            if !WRAPPERS.contains(&word.split('<').next().unwrap_or_default()) {
                return Err(format!(
                    "'{word}' cannot hold other passes; only {} can",
                    WRAPPERS.join(", ")
                ));
            }
            open_wrappers += 1;
        } else if !word.is_empty() {
            passes.push(Invocation::parse(&word)?);
        }
        if character == ')' {
            open_wrappers = open_wrappers
                .checked_sub(1)
                .ok_or("a ')' in the pipeline has no '('")?;
        }
    }
    match (open_angles, open_wrappers) {
        (0, 0) => Ok(passes),
        (0, _) => Err("a '(' in the pipeline is never closed".to_owned()),
        _ => Err("a '<' in the pipeline is never closed".to_owned()),
    }
}

/// The pipeline on the first `RUN:` line of an LLVM test, if all of its passes exist here.
pub fn from_run_line(source: &str) -> Option<Vec<Invocation>> {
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
            ("passes" | "p", "") => passes.extend(parse(&words.next()?).ok()?),
            ("passes" | "p", pipeline) => passes.extend(parse(pipeline).ok()?),
            _ => passes.extend(from_flag(flag)),
        }
    }
    (!passes.is_empty()).then_some(passes)
}

/// The pass that a flag in the old spelling asks for: `mem2reg` or `O2`, without the dash.
pub fn from_flag(flag: &str) -> Option<Invocation> {
    Invocation::parse(flag)
        .or_else(|_| Invocation::parse(&format!("default<{flag}>")))
        .ok()
}
