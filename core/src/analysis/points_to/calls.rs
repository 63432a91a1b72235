//! The constraints of calls. Each argument is assigned to its parameter, whichever call it is.

use rustc_hash::FxHashSet;

use super::Solver;
use super::constraints::*;
use super::generate::Generator;
use crate::analysis::dsa::Site;
use crate::analysis::effects::{returns_twice, signatures};
use crate::analysis::library::{self, Description, Dialect, Outcome, Parameter};
use crate::ir::semantics::Intrinsic;
use crate::ir::*;

#[derive(Clone)]
struct CallSite {
    /// `None` stands for all calls by unseen code.
    place: Option<(Global, Inst)>,
    arguments: Vec<Option<Pointer>>,
    result: Option<Pointer>,
}

pub struct IndirectCall {
    pointer: Var,
    site: CallSite,
    /// The objects of the pointer that have been looked at.
    seen: FxHashSet<Var>,
}

impl IndirectCall {
    pub fn from_outside(outside: Var) -> Self {
        let site = CallSite {
            place: None,
            arguments: Vec::new(),
            result: Some(Pointer::In(outside)),
        };
        Self {
            pointer: outside,
            site,
            seen: FxHashSet::default(),
        }
    }
}

impl Generator<'_> {
    pub fn call(&mut self, body: Body, inst: Inst) {
        let function = body.global();
        let site = CallSite {
            place: Some((function, inst)),
            arguments: body
                .arguments(inst)
                .iter()
                .map(|&it| self.pointer(function, it))
                .collect(),
            result: self.pointer(function, inst.into()),
        };
        if !returns_twice(body, inst) {
            let passed = site.arguments.iter().chain([&site.result]).flatten();
            (self.system.passed).insert((function, inst), passed.copied().collect());
        }
        let declared = body.callee(inst).filter(|&it| {
            self.module.header(it).signature().is_some() && self.module.body(it).is_none()
        });
        match declared {
            Some(callee) if Intrinsic::of(self.module, callee) == Some(Intrinsic::VaStart) => {
                let area = self.system.var(Place::Varargs(function));
                self.store(site.argument(0), Some(Pointer::To(area)));
            }
            Some(_) => self.call_library(&site, library::of_old_call(body, inst)),
            None => {
                let pointer = self.pointer(function, body.called_value(inst));
                self.call_through(pointer, site);
            }
        }
    }

    fn call_through(&mut self, pointer: Option<Pointer>, site: CallSite) {
        match pointer {
            Some(Pointer::To(target)) => self.bind(&site, target),
            Some(Pointer::In(pointer)) => self.indirect_calls.push(IndirectCall {
                pointer,
                site,
                seen: FxHashSet::default(),
            }),
            None => self.call_unknown(&site.arguments, site.result),
        }
    }

    /// Adds the constraints for the targets that calls through pointers have gained. Says whether there are any.
    pub fn bind_new_targets(&mut self, solution: &dyn Solver) -> bool {
        let before = self.system.constraints.len();
        for index in 0..self.indirect_calls.len() {
            let call = &mut self.indirect_calls[index];
            let objects = solution.points_to(call.pointer);
            if objects.len() == call.seen.len() {
                continue;
            }
            let new = Vec::from_iter(objects.iter().copied().filter(|&it| call.seen.insert(it)));
            let site = call.site.clone();
            self.origin = site.place.map(|(function, inst)| (function, Some(inst)));
            for target in new {
                self.bind(&site, target);
            }
        }
        self.system.constraints.len() > before
    }

    fn bind(&mut self, site: &CallSite, target: Var) {
        let callee = match self.system.place(target) {
            Place::Object(Site::Global(global))
                if self.module.header(global).signature().is_some() =>
            {
                global
            }
            Place::Outside => return self.call_unknown(&site.arguments, site.result),
            _ => return,
        };
        let Some(body) = self.module.body(callee) else {
            let description = library::describe(self.module, callee).filter(|it| !it.calls_back());
            return self.call_library(site, description);
        };
        if self.module.is_replaceable(callee) {
            self.call_unknown(&site.arguments, site.result);
        }
        let mut arguments = site.arguments.clone();
        if site.place.is_none() {
            self.origin = Some((callee, None));
            arguments = vec![Some(Pointer::In(self.outside)); body.args().len() + 1];
        }
        for (arg, &argument) in body.args().zip(&arguments) {
            let parameter = self.pointer(callee, arg.into());
            self.copy(parameter, argument);
        }
        if let Some(area) = self.varargs_of(callee) {
            for (position, &argument) in arguments.iter().enumerate().skip(body.args().len()) {
                let passed = if self.is_by_value(site, position) {
                    self.loaded(argument)
                } else {
                    argument
                };
                self.copy(Some(Pointer::In(area)), passed);
            }
        }
        let returned = self.system.var(Place::Result(callee));
        self.copy(site.result, Some(Pointer::In(returned)));
    }

    fn varargs_of(&mut self, function: Global) -> Option<Var> {
        let ty = self
            .module
            .pool()
            .signature_type(self.module.header(function).signature()?);
        ty.variadic
            .then(|| self.system.var(Place::Varargs(function)))
    }

    fn is_by_value(&self, site: &CallSite, position: usize) -> bool {
        site.place.is_some_and(|(function, call)| {
            let mut signatures = signatures(Body::of(self.module, function), call);
            signatures.any(|it| self.module.pool().has_attr(it.param(position), "byval"))
        })
    }

    fn call_library(&mut self, site: &CallSite, description: Option<&Description>) {
        let (Some(description), Some((function, inst))) =
            (description.filter(|it| !it.is_opaque()), site.place)
        else {
            return self.call_unknown(&site.arguments, site.result);
        };
        let new = description
            .may_allocate()
            .then(|| Pointer::To(self.object(Site::Heap(function, inst))));
        if new.is_some() && library::has_own_allocator(self.module) {
            self.call_unknown(&[new], site.result);
        }
        for (position, &parameter) in description.parameters.iter().enumerate() {
            let argument = site.argument(position);
            match parameter {
                Parameter::CopyOf { source, .. } => {
                    self.copy_contents(argument, site.argument(source))
                }
                Parameter::CopyOfList => self.copy_contents(argument, site.argument(position + 1)),
                Parameter::Kept => self.escape(argument),
                Parameter::Allocation => self.store(argument, new),
                Parameter::End => self.store(argument, site.argument(0)),
                Parameter::Callback(passed) => {
                    let arguments = passed.iter().map(|&it| site.argument(it)).collect();
                    self.call_through(
                        argument,
                        CallSite {
                            arguments,
                            result: None,
                            ..*site
                        },
                    );
                }
                // `%ms` allocates.
                Parameter::Format(Dialect::Scan) => site
                    .arguments
                    .iter()
                    .skip(position + 1)
                    .for_each(|&it| self.store(it, new)),
                Parameter::ListFormat(Dialect::Scan) => {
                    let area = self.loaded(site.argument(position + 1));
                    let any_argument = self.loaded(area);
                    self.store(any_argument, new);
                }
                _ => {}
            }
        }
        let (is_new, same) = match description.result {
            Outcome::Value => (false, None),
            Outcome::Allocated | Outcome::Duplicate => (true, None),
            Outcome::Resized => {
                self.copy_contents(new, site.argument(0));
                (true, site.argument(0))
            }
            Outcome::SameOrDuplicate(position) => (true, site.argument(position)),
            Outcome::Same(position) | Outcome::Within(position) => (false, site.argument(position)),
            Outcome::Own => (false, Some(Pointer::In(self.outside))),
        };
        self.copy(site.result, new.filter(|_| is_new));
        self.copy(site.result, same);
    }

    /// `*to = *from`
    fn copy_contents(&mut self, to: Option<Pointer>, from: Option<Pointer>) {
        let contents = self.loaded(from);
        self.store(to, contents);
    }
}

impl CallSite {
    fn argument(&self, position: usize) -> Option<Pointer> {
        *self.arguments.get(position)?
    }
}
