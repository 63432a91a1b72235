//! Attributes and metadata. Those that make a claim about one value, such as `nonnull`, become terms.
//! Of any other the prover knows only that it may promise something. So the new code may drop such
//! a promise, but not add one.

use super::pairing::have_same_types;
use super::{Attempt, Obstacle, Question, unsupported};
use crate::analysis::{alias, effects, loop_hints, tbaa};
use crate::exec::claims;
use crate::ir::*;

/// These only guide the optimizer or the back end.
const HINTS: &str = "alwaysinline cold hot inlinehint minsize noinline nomerge nonlazybind noredzone \
    optdebug optnone optsize ssp sspreq sspstrong uwtable";

const HINTS_IN_METADATA: &str = "DIAssignID annotation heapallocsite llvm.loop nontemporal nosanitize \
    prof srcloc unpredictable";

/// These change what the code means or how it is called, so both versions must have them or neither.
const MANNERS: &str = "byref byval denormal-fp-math denormal-fp-math-f32 elementtype inalloca inreg naked nest \
    nobuiltin no-builtins noext null_pointer_is_valid preallocated presplitcoroutine returns_twice signext sret strictfp swiftasync \
    swifterror swiftself zeroext";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// The attributes that are neither hints nor turned into terms.
fn promises(pool: &Pool, set: AttrSet) -> impl Iterator<Item = &Attribute> {
    pool.attrs(set).iter().filter(move |attribute| {
        let key = pool.text(attribute.key);
        let is_quoted = matches!(attribute.value, AttrValue::Quoted(_));
        let is_hint = is_among(HINTS, key) || is_quoted && !key.ends_with("-fp-math");
        let is_term = || {
            claims::of_attributes(pool, pool.attr_set(&[**attribute]))
                .next()
                .is_some()
        };
        is_among(MANNERS, key) || !is_hint && !is_term()
    })
}

fn promises_in_metadata(
    pool: &Pool,
    attachments: Attachments,
) -> impl Iterator<Item = &(Symbol, MetaNode)> {
    pool.attachment_list(attachments)
        .iter()
        .filter(move |&&attachment| {
            let is_term = || {
                claims::of_metadata(pool, pool.attachments(&[attachment]))
                    .next()
                    .is_some()
            };
            !is_among(HINTS_IN_METADATA, pool.text(attachment.0)) && !is_term()
        })
}

/// An attribute that the new set may not add, or may not drop.
fn offending_attribute(pool: &Pool, old: AttrSet, new: AttrSet) -> Option<&str> {
    // On `byval` it is no claim, but the alignment of the copy.
    if pool.has_attr(old, "byval") && pool.attr(old, "align") != pool.attr(new, "align") {
        return Some("align");
    }
    let mut added = promises(pool, new).filter(|it| !pool.attrs(old).contains(it));
    let is_dropped =
        |it: &&Attribute| is_among(MANNERS, pool.text(it.key)) && !pool.attrs(new).contains(it);
    let offending = (old != new).then(|| {
        added
            .next()
            .or_else(|| pool.attrs(old).iter().find(is_dropped))
    });
    Some(pool.text(offending??.key))
}

fn offending_in_signature(pool: &Pool, old: Signature, new: Signature) -> Option<&str> {
    let (old, new) = (pool.signature_data(old), pool.signature_data(new));
    if (old.ty, old.convention, &old.bundles) != (new.ty, new.convention, &new.bundles) {
        return Some("the calling convention");
    }
    let count = old.param_attrs.len().max(new.param_attrs.len());
    let parameters = (0..count).map(|it| (old.param(it), new.param(it)));
    let whole = [
        (old.function_attrs, new.function_attrs),
        (old.result_attrs, new.result_attrs),
    ];
    let mut sets = whole.into_iter().chain(parameters);
    sets.find_map(|(old, new)| offending_attribute(pool, old, new))
}

pub fn signature_of(function: Body) -> Signature {
    let signature = function.module.header(function.global()).signature();
    signature.expect("it is a function")
}

pub fn require_same_type(Question { old, new, .. }: Question) -> Attempt<()> {
    let [old, new] = [old, new].map(|it| it.pool().signature_data(signature_of(it)).ty);
    let refusal =
        || Obstacle::Unsupported("a change to the function's parameters or result".to_owned());
    (old == new).then_some(()).ok_or_else(refusal)
}

pub fn require_no_new_promise(Question { old, new, .. }: Question) -> Attempt<()> {
    let [before, after] = [old, new].map(|it| it.module.header(it.global()).constants());
    let personality = (before != after).then_some("the personality function");
    let had: Vec<_> = parallel_loops(old).collect();
    if parallel_loops(new).any(|it| !had.contains(&it)) {
        return unsupported("a new promise that a loop's iterations are independent");
    }
    if (old.args().zip(new.args()))
        .any(|(was, is)| breaks_nocapture(new, is) && !breaks_nocapture(old, was))
    {
        return unsupported("a new copy of a pointer that the function promises not to capture");
    }
    match offending_in_signature(old.pool(), signature_of(old), signature_of(new)).or(personality) {
        Some(key) => Err(Obstacle::Unsupported(format!(
            "a change to `{key}` on the function"
        ))),
        None => Ok(()),
    }
}

/// Whether the function may break such a promise. To return the pointer in place of poison is enough.
fn breaks_nocapture(function: Body, parameter: Arg) -> bool {
    let pool = function.pool();
    let attributes = pool
        .signature_data(signature_of(function))
        .param(parameter.position());
    ["nocapture", "captures"]
        .iter()
        .any(|key| pool.has_attr(attributes, key))
        && alias::address_escapes(function, parameter.into())
}

fn parallel_loops(function: Body<'_>) -> impl Iterator<Item = Option<MetaNode>> {
    let is_marked = move |&latch: &Block| {
        loop_hints::hint(&function, latch, "llvm.loop.parallel_accesses").is_some()
    };
    let latches = function.function.blocks().filter(is_marked);
    latches.map(move |it| function.attachment(function.terminator(it)?, loop_hints::KIND))
}

/// A call of an intrinsic may promise what the intrinsic itself does, or what its partner did.
pub fn require_no_new_promise_at(
    Question { old, new, .. }: Question,
    partner: Option<Inst>,
    call: Inst,
) -> Attempt<()> {
    let (pool, partner) = (
        old.pool(),
        partner.filter(|&it| old.callee(it) == new.callee(call)),
    );
    let mut known = Vec::from_iter(effects::signatures(new, call));
    let own = known.remove(0);
    known.extend(
        partner
            .into_iter()
            .flat_map(|it| effects::signatures(old, it)),
    );
    let added = |set: &dyn Fn(&SignatureData) -> AttrSet| {
        let is_known =
            |promise: &Attribute| known.iter().any(|it| pool.attrs(set(it)).contains(promise));
        let mut keys = promises(pool, set(own))
            .filter(|it| !is_known(it))
            .map(|it| pool.text(it.key));
        keys.find(|&key| key != "nounwind")
    };
    let on_parameter = (0..own.param_attrs.len()).find_map(|index| added(&|it| it.param(index)));
    let convention = known
        .iter()
        .all(|it| it.convention != own.convention)
        .then_some("the calling convention");
    let on_whole = added(&|it| it.function_attrs).or(added(&|it| it.result_attrs));
    match on_whole.or(on_parameter).or(convention) {
        Some(key) => unsupported(format!("a change to `{key}` on a call")),
        None => Ok(()),
    }
}

/// Whether the new metadata promises nothing that the old does not.
pub fn is_metadata_covered(pool: &Pool, old: Attachments, new: Attachments) -> bool {
    old == new || promises_in_metadata(pool, new).all(|it| pool.attachment_list(old).contains(it))
}

/// Whether two instructions are of one kind, whatever they promise.
pub fn are_alike(old: Body, first: Inst, new: Body, second: Inst) -> bool {
    let is_volatile = |function: Body, inst| function.flags(inst).contains(Flags::VOLATILE);
    let is_same_op = match (old.op(first), new.op(second)) {
        (Op::Call(_), Op::Call(_)) | (Op::Invoke(_), Op::Invoke(_)) => true,
        (Op::Load(_), Op::Load(_)) | (Op::Store(_), Op::Store(_)) => true,
        (one, other) => one == other,
    };
    is_same_op
        && is_volatile(old, first) == is_volatile(new, second)
        && have_same_types(&old, first, &new, second)
}

/// For two that are alike: whether the new one promises nothing that the old does not.
pub fn is_covered(old: Body, first: Inst, new: Body, second: Inst) -> bool {
    let (pool, one, other) = (old.pool(), old.inst(first), new.inst(second));
    // `tail` promises that the callee leaves the caller's stack slots alone.
    let has_no_slots = || {
        !new.all_insts()
            .any(|it| matches!(new.op(it), Op::Alloca(..)))
            && !new.module.has_param_attr(new.global(), "byval")
    };
    let (added, dropped) = (other.flags - one.flags, one.flags - other.flags);
    let signatures = one.op.signature().zip(other.op.signature());
    let align = |function, inst| LoadOrStore::of(function, inst).map(|it| it.align.bytes());
    align(&new, second) <= align(&old, first)
        && (added.is_empty() || added == Flags::TAIL && has_no_slots())
        && !dropped.intersects(Flags::CLEANUP | Flags::MUSTTAIL)
        && signatures.is_none_or(|(old, new)| offending_in_signature(pool, old, new).is_none())
        && is_metadata_covered(pool, one.attachments, other.attachments)
}

/// Whether a counterexample might break one of the signature's promises without the terms showing it.
pub fn has_unchecked_promise(pool: &Pool, signature: &SignatureData) -> bool {
    const HARMLESS: &str = "mustprogress norecurse nosync nounwind signext willreturn zeroext";
    let sets = [signature.function_attrs, signature.result_attrs];
    let mut all = sets
        .iter()
        .chain(&signature.param_attrs)
        .flat_map(|&set| promises(pool, set));
    all.any(|it| !is_among(HARMLESS, pool.text(it.key))) || !signature.bundles.is_empty()
}

/// The same for an instruction's metadata. The terms know the plain `!tbaa` tag of a load or store.
pub fn has_unchecked_metadata(function: Body, inst: Inst) -> bool {
    let pool = function.module.pool();
    let is_plain_tag = |&(kind, node): &(Symbol, MetaNode)| {
        pool.text(kind) == tbaa::KIND
            && pool.node_data(node).fields.len() <= 3
            && LoadOrStore::of(&function, inst).is_some()
    };
    !promises_in_metadata(pool, function.inst(inst).attachments).all(is_plain_tag)
}

/// Whether the function promises nothing about which of its pointers overlap, beyond what the terms know.
pub fn allows_overlap(function: Body) -> bool {
    let has_bundles = |inst| effects::signatures(function, inst).any(|it| !it.bundles.is_empty());
    !["noalias", "byval"]
        .iter()
        .any(|key| function.module.has_param_attr(function.global(), key))
        && !function
            .all_insts()
            .any(|it| has_unchecked_metadata(function, it) || has_bundles(it))
}

pub fn may_be_merged(module: &Module, global: Global) -> bool {
    let header = module.header(global);
    matches!(
        header.kind,
        GlobalKind::Variable {
            is_constant: true,
            ..
        }
    ) && header
        .qualifiers
        .iter()
        .any(|&it| module.pool().text(it) == "unnamed_addr")
}
