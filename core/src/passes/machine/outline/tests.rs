//! The outliner on machine code that is written out here, so that no test depends on what the code
//! generator happens to emit. `tests/machine.rs` runs its results on the processor.

use std::rc::Rc;

use iced_x86::Code::*;
use iced_x86::Register::{self, *};
use iced_x86::{Instruction, MemoryOperand};

use super::heat::Heat;
use super::legality::Obstacle;
use super::round::Round;
use super::survey::outline_unrecorded;
use super::text::Text;
use crate::ir::Module;
use crate::machine::*;

fn inst(code: Result<Instruction, iced_x86::IcedError>) -> MachineInst {
    let mut inst = MachineInst::new(code.unwrap());
    inst.shorten();
    inst
}

fn at(base: Register, offset: i64) -> MemoryOperand {
    MemoryOperand::with_base_displ(base, offset)
}

fn load(register: Register, base: Register, offset: i64) -> MachineInst {
    inst(Instruction::with2(Mov_r64_rm64, register, at(base, offset)))
}

fn store(offset: i64, value: i32) -> MachineInst {
    inst(Instruction::with2(Mov_rm32_imm32, at(RBX, offset), value))
}

fn call(name: &'static str, has_stack_arguments: bool) -> MachineInst {
    let role = Role::Call(Call {
        reads: RegisterSet::of(RDI),
        has_stack_arguments,
        returns_twice: false,
    });
    let call = inst(Instruction::with_branch(Call_rel32_64, 0));
    call.with_role(role).referring_to(Reference::Library(name))
}

fn ret(reads: RegisterSet) -> MachineInst {
    MachineInst::new(Instruction::with(Retnq)).with_role(Role::Return(reads))
}

/// Four functions, each of which runs `sequence` and then returns in another block.
fn copies(live: RegisterSet, sequence: impl Fn(i32) -> Vec<MachineInst>) -> (Module, Program) {
    let source: String = (0..4)
        .map(|it| format!("define void @f{it}() {{ ret void }}\n"))
        .collect();
    let (module, mut program) = (crate::text::read(&source).unwrap().0, Program::default());
    for ((global, _), number) in module.functions().zip(0..) {
        let block = |(insts, label)| MachineBlock {
            label: Label(label),
            origin: Option::None,
            insts,
        };
        let blocks = [sequence(number), vec![ret(live)]].into_iter().zip(0..);
        let stages = Stages {
            finished: Some(Rc::new(MachineFunction {
                blocks: blocks.map(block).collect(),
                ..MachineFunction::default()
            })),
            ..Stages::default()
        };
        program.apply(&MachineChange::SetStages(global, stages));
    }
    (module, program)
}

fn plan((module, program): &(Module, Program)) -> Round {
    Round::plan(
        &Text::new(module, program, &Default::default()),
        &Heat::without_profile(),
    )
}

/// Checks what becomes of the first copy, and the outlined function.
#[track_caller]
fn check(sequence: impl Fn(i32) -> Vec<MachineInst>, first_copy: &str, function: &str) {
    let input = copies(RegisterSet::of(RAX), sequence);
    let promised: i64 = plan(&input).chosen.iter().map(|it| it.saving()).sum();
    let (module, mut program) = input;
    let before = program.size(&module);
    outline_unrecorded(&module, &mut program, &mut Heat::without_profile());
    assert_eq!((before - program.size(&module)) as i64, promised);
    let mut printer = Printer::new(&module, Syntax::Intel).unwrap();
    let mut first_block = |owner| {
        let insts = program
            .code(owner)
            .into_iter()
            .flat_map(|it| &it.blocks[0].insts);
        let print = |inst| {
            printer
                .pieces(owner, inst, &[])
                .into_iter()
                .map(|it| it.1)
                .collect()
        };
        insts
            .map(print)
            .collect::<Vec<String>>()
            .join("; ")
            .replace("qword ptr ", "")
    };
    assert_eq!(
        first_block(Owner::Ir(module.find("f0").unwrap())),
        first_copy
    );
    assert_eq!(first_block(Owner::Outlined(0)), function);
}

#[track_caller]
fn check_rejected(input: &(Module, Program), length: u32, expected: Obstacle) {
    let round = plan(input);
    assert!(round.chosen.iter().all(|it| it.length < length));
    let whole = round.rejected.iter().find(|it| it.0.length == length);
    assert_eq!(whole.map(|it| it.1), Some(expected));
}

#[test]
fn stack_slots_are_corrected_for_the_return_address() {
    let address = || inst(Instruction::with2(Mov_rm64_r64, RDI, RSP));
    check(
        |_| vec![load(RAX, RSP, 120), load(RCX, RBP, 120), address()],
        "call OUTLINED_FUNCTION_0",
        "mov rax, [rsp+128]; mov rcx, [rbp+120]; lea rdi, [rsp+8]; ret",
    );
}

#[test]
fn the_stack_is_aligned_for_a_call_within_and_the_last_call_is_a_jump() {
    let middle = || [call("f", false), load(RDI, RSP, 8), call("g", false)];
    check(
        |_| {
            [
                &[load(RDI, RSP, 0)][..],
                &middle(),
                &[load(RDI, RSP, 16), call("h", true)],
            ]
            .concat()
        },
        "call OUTLINED_FUNCTION_0",
        "mov rdi, [rsp+8]; push rax; call f@PLT; mov rdi, [rsp+24]; call g@PLT; pop rsi; mov rdi, [rsp+24]; jmp h@PLT",
    );
}

#[test]
fn an_epilogue_is_reached_by_a_jump() {
    let epilogue = |_| {
        let pops = [RBX, R14, R15].map(|it| inst(Instruction::with1(Pop_r64, it)));
        [
            &[load(RAX, RSP, 8)][..],
            &pops,
            &[ret(RegisterSet::of(RAX))],
        ]
        .concat()
    };
    check(
        epilogue,
        "jmp OUTLINED_FUNCTION_0",
        "mov rax, [rsp+8]; pop rbx; pop r14; pop r15; ret",
    );
}

#[test]
fn a_constant_that_differs_goes_in_a_register_that_is_free() {
    // RAX is the result, and RCX is written before the constant is needed.
    check(
        |number| vec![load(RCX, RBX, 400), store(500, number), store(600, 7)],
        "mov edx, 0; call OUTLINED_FUNCTION_0",
        "mov rcx, [rbx+400]; mov dword ptr [rbx+500], edx; mov dword ptr [rbx+600], 7; ret",
    );
}

#[test]
fn a_constant_that_is_only_loaded_is_loaded_by_the_caller() {
    let argument = |number: i32| inst(Instruction::with2(Mov_r32_imm32, EDI, number));
    check(
        |number| vec![store(600, 7), argument(number), call("f", false)],
        "mov edi, 0; call OUTLINED_FUNCTION_0",
        "mov dword ptr [rbx+600], 7; jmp f@PLT",
    );
}

#[test]
fn a_repeat_that_would_not_pay_in_bytes_stays() {
    let copy = |to| inst(Instruction::with2(Mov_rm32_r32, to, EAX));
    let input = copies(RegisterSet::default(), |_| [ECX, EDX, ESI].map(copy).into());
    assert!(plan(&input).chosen.is_empty());
    check_rejected(&input, 3, Obstacle::DoesNotPay);
}

#[test]
fn each_obstacle_is_named() {
    let around = |middle: MachineInst| vec![store(500, 1), middle, store(600, 2)];
    let none = RegisterSet::default();
    let push = || inst(Instruction::with1(Push_r64, RAX));
    check_rejected(&copies(none, |_| around(push())), 3, Obstacle::StackPointer);
    let keep = || inst(Instruction::with2(Mov_rm64_r64, at(RBX, 0), RSP));
    check_rejected(&copies(none, |_| around(keep())), 3, Obstacle::StackPointer);
    check_rejected(
        &copies(none, |_| around(call("f", true))),
        3,
        Obstacle::StackArguments,
    );
    let all_live = copies(RegisterSet::ALL, |number| around(store(8, number)));
    check_rejected(&all_live, 3, Obstacle::NoFreeRegister);
}

/// Every stretch of it is a repeat that overlaps itself.
#[test]
fn one_instruction_over_and_over_is_outlined_without_overlap() {
    let input = copies(RegisterSet::default(), |_| vec![store(8, 1); 5000]);
    let mut covered = Vec::new();
    for candidate in plan(&input).chosen {
        covered.extend(
            candidate
                .sites
                .iter()
                .flat_map(|it| it.start..it.start + candidate.length),
        );
    }
    assert!(covered.len() > 19_900);
    covered.sort_unstable();
    assert!(covered.windows(2).all(|pair| pair[0] != pair[1]));
}
