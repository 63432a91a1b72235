//! The passes that a pipeline can name.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Pass;
use super::table::FAMILIES;

/// A dump brings tens of thousands of passes, so finding one takes no search.
pub struct Registry {
    /// Each pass with the name of its family, in the order in which they are listed.
    passes: Vec<(&'static str, Rc<dyn Pass>)>,
    places: FxHashMap<String, usize>,
    /// The names that end in brackets, such as `default<O2>`.
    bracketed: Vec<String>,
}

/// The built-in passes.
impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self {
            passes: Vec::new(),
            places: FxHashMap::default(),
            bracketed: Vec::new(),
        };
        for &(family, passes) in FAMILIES {
            for &pass in passes {
                registry
                    .add(family, Rc::new(pass))
                    .expect("built-in passes have different names");
            }
        }
        registry
    }
}

impl Registry {
    /// The error says that the name is taken.
    pub fn add(&mut self, family: &'static str, pass: Rc<dyn Pass>) -> Result<(), String> {
        let name = pass.about().name;
        if self.find(name).is_some() {
            return Err(format!("there is a pass called '{name}' already"));
        }
        self.places.insert(name.to_owned(), self.passes.len());
        self.bracketed
            .extend(name.ends_with('>').then(|| name.to_owned()));
        self.passes.push((family, pass));
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Rc<dyn Pass>)> {
        self.passes.iter().map(|(family, pass)| (*family, pass))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.passes.iter().map(|(_, pass)| pass.about().name)
    }

    pub fn find(&self, name: &str) -> Option<&Rc<dyn Pass>> {
        Some(&self.passes[*self.places.get(name)?].1)
    }

    pub(super) fn bracketed_names(&self) -> impl Iterator<Item = &str> {
        self.bracketed.iter().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Complaint;
    use crate::passes::{About, Driver, Scope, Status};
    use crate::text;
    use crate::trace::{Context, Permissions, Rule, SharedRule, State, Workbench, facts};

    /// A pass whose name and rule exist only while the test runs.
    struct Greeter {
        name: String,
        rule: SharedRule,
    }

    impl Pass for Greeter {
        fn about(&self) -> About<'_> {
            About::new(&self.name, "", Scope::EachFunction)
        }

        fn run(&self, cx: &mut Context) -> Result<(), Complaint> {
            cx.missed(&self.rule, facts![cx.global()]);
            Ok(())
        }
    }

    fn greeter(name: &str) -> Rc<Greeter> {
        let [name, facts, title, why] = [name, "whom", "greet {whom}", ""].map(str::to_owned);
        Rc::new(Greeter {
            name: name.clone(),
            rule: Rule {
                name,
                facts,
                title,
                why,
            }
            .into(),
        })
    }

    #[test]
    fn a_pass_that_is_made_at_run_time_takes_steps_that_outlive_it() {
        let mut registry = Registry::default();
        assert!(registry.add("Own", greeter("dce")).is_err());
        registry.add("Own", greeter("greet")).unwrap();
        let (module, _) = text::read("define void @f() { ret void }").unwrap();
        let mut driver = Driver::new(&module, registry.invocation("greet").unwrap().pass);
        let mut workbench = Workbench::new(State::new(module));
        workbench
            .recorder_mut()
            .begin_run("", Permissions::default());
        let Status::Ended(log, None) = driver.advance(&mut workbench) else {
            panic!("there is one function");
        };
        drop((registry, driver));
        assert_eq!(
            log.title(workbench.recorder().module(), &log.steps[0]),
            "greet @f"
        );
    }
}
