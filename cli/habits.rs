//! Turns the habits of LLVM's `opt` into arguments that clap understands.

use std::ffi::OsString;

use clap::CommandFactory;
use passwalk_core::playground::{self, Target};

/// Options of `opt` that mean nothing here, and whether each takes a value.
const IGNORED: &[(&str, bool)] = &[
    ("load", true),
    ("load-pass-plugin", true),
    ("debug-only", true),
    ("debug-pass", true),
    ("aa-pipeline", true),
    ("mtriple", true),
    ("analyze", false),
    ("debug", false),
    ("debug-pass-manager", false),
    ("enable-new-pm", false),
    ("bugpoint-enable-legacy-pm", false),
    ("opaque-pointers", false),
    ("disable-verify", false),
    ("verify-dom-info", false),
    ("verify-loop-info", false),
    ("verify-memoryssa", false),
    ("basic-aa", false),
    ("basicaa", false),
    ("f", false),
];

/// LLVM's names for processors, by the start of the name, each with its level.
const PROCESSORS: &[(Target, &str)] = &[
    (
        Target::Avx2,
        "x86-64-v3 x86-64-v4 core-avx2 haswell broadwell skylake skx cascadelake icelake tigerlake rocketlake alderlake raptorlake meteorlake sapphirerapids znver bdver4 native",
    ),
    (
        Target::Avx,
        "corei7-avx core-avx-i sandybridge ivybridge bdver btver2",
    ),
    (
        Target::Sse2,
        "x86-64 generic k8 opteron nocona core2 penryn corei7 nehalem westmere atom silvermont goldmont btver1",
    ),
];

/// The level that `-mcpu` and `-mattr` stand for.
pub fn target(processor: Option<&str>, features: Option<&str>) -> Result<Target, String> {
    let level_of = |name: &str| {
        let found = PROCESSORS
            .iter()
            .find(|(_, names)| names.split(' ').any(|start| name.starts_with(start)));
        found.map(|&(level, _)| level).ok_or_else(|| {
            format!("the processor '{name}' is not known; give --target sse2, avx or avx2")
        })
    };
    let plain = if features.is_some() {
        Target::Sse2
    } else {
        Target::default()
    };
    let with_feature = |level: Target, feature: &str| match (feature.trim_start_matches('+'), level)
    {
        ("-avx", _) => Target::Sse2,
        ("-avx2", Target::Avx2) | ("avx", Target::Sse2) => Target::Avx,
        (feature, _) if feature == "avx2" || feature.starts_with("avx512") => Target::Avx2,
        _ => level,
    };
    Ok(features
        .unwrap_or_default()
        .split(',')
        .fold(processor.map_or(Ok(plain), level_of)?, with_feature))
}

pub fn translate(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let long_options = long_options();
    let pass_options: Vec<String> = playground::passes(&[])
        .into_iter()
        .flat_map(|pass| pass.options)
        .collect();
    let mut arguments = analysis_as_graph(arguments.into_iter().collect()).into_iter();
    let mut translated = Vec::new();
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument
            .to_str()
            .filter(|word| word.starts_with('-'))
            .map(|word| word.trim_start_matches('-'))
        else {
            translated.push(argument);
            continue;
        };
        let name = flag.split('=').next().unwrap_or_default();
        let has_value = name.len() < flag.len();
        if argument == "--" {
            translated.push(argument);
            translated.extend(arguments.by_ref());
        } else if long_options.iter().any(|long| long == name) {
            translated.push(format!("--{flag}").into());
        } else if pass_options.iter().any(|option| option == name) {
            let mut setting = OsString::from(format!("--pass-option={flag}"));
            if !has_value {
                setting.extend([OsString::from("="), arguments.next().unwrap_or_default()]);
            }
            translated.push(setting);
        } else if let Some(pass) = pass_meant_by(flag) {
            translated.push(format!("--passes={pass}").into());
        } else if let Some(&(_, takes_value)) =
            IGNORED.iter().find(|&&(ignored, _)| ignored == name)
        {
            eprintln!("note: -{name} means nothing to passwalk, and is ignored");
            if takes_value && !has_value {
                arguments.next();
            }
        } else if flag.len() > 2 && !flag.starts_with(['I', 'D']) && name.len() > 1 {
            // Unknown. As a long option it gets a hint, where "-mem3reg" would be read as "-m".
            translated.push(unknown(flag).into());
        } else {
            translated.push(argument);
        }
    }
    translated
}

/// `opt -analyze -dsa-bu` is `graph dsa-bu`.
fn analysis_as_graph(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_flag = |argument: &OsString, names: &[&str]| {
        let flag = argument.to_str().filter(|word| word.starts_with('-'));
        flag.is_some_and(|flag| names.contains(&flag.trim_start_matches('-')))
    };
    let is_phase = |argument: &OsString| is_flag(argument, &["dsa-local", "dsa-bu", "dsa-td"]);
    if arguments.get(1).is_some_and(|command| command == "opt")
        && let Some(position) = arguments.iter().position(is_phase)
    {
        let phase = arguments.remove(position);
        let kind = phase.to_string_lossy().trim_start_matches('-').into();
        arguments.retain(|argument| !is_flag(argument, &["analyze", "S", "disable-output"]));
        arguments.splice(1..2, ["graph".into(), kind]);
    }
    arguments
}

fn long_options() -> Vec<String> {
    let mut command = crate::Arguments::command();
    command.build();
    let options = command
        .get_subcommands()
        .chain([&command])
        .flat_map(clap::Command::get_arguments);
    options
        .filter_map(clap::Arg::get_long)
        .map(str::to_owned)
        .collect()
}

/// The old spellings: `-mem2reg`, `-O2`.
fn pass_meant_by(flag: &str) -> Option<String> {
    let known = |name: String| {
        playground::parse_pipeline(&name, &[])
            .is_ok_and(|pipeline| pipeline.passes.len() == 1)
            .then_some(name)
    };
    known(flag.to_owned()).or_else(|| known(format!("default<{flag}>")))
}

/// A misspelled pass is passed on as a pass, and anything else as an option.
fn unknown(flag: &str) -> String {
    let is_near = |pass: &playground::PassInfo| strsim::damerau_levenshtein(&pass.name, flag) <= 2;
    if playground::passes(&[]).iter().any(is_near) || flag.contains('<') {
        format!("--passes={flag}")
    } else {
        format!("--{flag}")
    }
}
