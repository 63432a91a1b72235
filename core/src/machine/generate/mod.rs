//! From a function's IR to its machine code: select instructions, allocate registers, lay out the frame.

use std::rc::Rc;

use super::MachineFunction;
use crate::ir::{Complaint, Global, Module};
use crate::target::Target;

#[derive(Debug, PartialEq)]
pub enum Selected {}

#[derive(Debug, PartialEq)]
pub enum Allocated {}

pub fn select(module: &Module, function: Global, _: Target) -> Result<Selected, Complaint> {
    let message = format!("no instructions are known for {}", module.spell(function));
    Err(Complaint::new(module.header(function).span, message))
}

pub fn allocate(selected: Rc<Selected>) -> Result<Allocated, Complaint> {
    match *selected {}
}

pub fn finish(allocated: &Allocated) -> MachineFunction {
    match *allocated {}
}

impl Selected {
    pub fn size(&self) -> usize {
        match *self {}
    }
}

impl Allocated {
    pub fn spills(&self) -> usize {
        match *self {}
    }

    pub fn reloads(&self) -> usize {
        match *self {}
    }

    pub fn copies(&self) -> usize {
        match *self {}
    }
}
