//! Regions as metadata, so that a pipeline can stop after any sub-pass and a test can start at any.
//!
//! ```text
//! store i32 %x, ptr %p, !sandboxvec !0, !sandboxaux !1     ; in region !0, and lane 0 of its seed
//! !0 = distinct !{!"sandboxregion"}
//! !1 = !{i32 0}
//! ```

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::pipeline::RegionPass;
use super::region::Region;
use super::sandbox::Sandbox;
use super::seeds::Seed;
use crate::ir::*;
use crate::text::view;
use crate::trace::{Context, Rule, Step, facts};

const REGION: &str = "sandboxvec";
const SEED_LANE: &str = "sandboxaux";

static TAG: Rule = Rule {
    name: "tag",
    facts: "",
    title: "write the region as metadata",
    why: "Each instruction of the region is tagged !sandboxvec, so that regions-from-metadata can find it again.",
};

pub fn region_from_block(
    cx: &mut Context,
    sandbox: &mut Sandbox,
    passes: &[RegionPass],
    block: Block,
) {
    let members: Vec<Inst> = cx.insts(block).collect();
    sandbox.work_on(
        cx,
        passes,
        facts![block, members.len(), "instructions"],
        Region::new(cx, members.clone(), None),
    );
}

pub fn regions_from_metadata(cx: &mut Context, sandbox: &mut Sandbox, passes: &[RegionPass]) {
    let mut regions = IndexMap::<MetaNode, Vec<Inst>, FxBuildHasher>::default();
    for inst in sandbox
        .dominators
        .reverse_postorder()
        .iter()
        .flat_map(|&block| cx.insts(block))
    {
        if let Some(tag) = cx.attachment(inst, REGION) {
            regions.entry(tag).or_default().push(inst);
        }
    }
    for (tag, mut members) in regions {
        members.retain(|&inst| cx.contains(inst));
        let Some(&first) = members.first() else {
            continue;
        };
        let mut lanes: Vec<(u128, Inst)> = members
            .iter()
            .filter_map(|&inst| Some((seed_lane(cx, inst)?, inst)))
            .collect();
        lanes.sort_by_key(|&(lane, _)| lane);
        let seed = (!lanes.is_empty())
            .then(|| Seed::Bundle(lanes.into_iter().map(|(_, inst)| inst).collect()));
        let mut region = Region::new(cx, members.clone(), seed);
        region.tag = Some(tag);
        sandbox.work_on(
            cx,
            passes,
            facts![first, members.len(), "instructions"],
            region,
        );
    }
}

fn seed_lane(function: &Function, inst: Inst) -> Option<u128> {
    match function
        .pool()
        .node_data(function.attachment(inst, SEED_LANE)?)
        .fields
        .first()?
    {
        &(_, Meta::Const(lane)) => function.pool().as_int(lane),
        _ => None,
    }
}

pub fn forget_region(_: &mut Step, _: &mut Sandbox, region: &mut Region) {
    region.is_forgotten = true;
}

/// Makes the metadata say what the region now is. After a revert it stays as it was.
pub fn write(step: &mut Step, region: &Region) {
    let pool = step.pool().clone();
    let seed = match &region.seed {
        Some(Seed::Bundle(lanes)) if !region.is_forgotten => lanes.as_slice(),
        _ => &[],
    };
    let mut insts = region.members();
    insts.extend(seed.iter().filter(|&&inst| step.contains(inst)));
    if region.outcome != crate::trace::Outcome::Kept
        || insts.is_empty()
        || (region.is_forgotten && region.tag.is_none())
    {
        return;
    }
    let tag = (!region.is_forgotten).then(|| region.tag.unwrap_or_else(|| new_tag(&pool)));
    step.sub_step(&TAG, &[], |step| {
        for inst in insts {
            let lane = seed.iter().position(|&lane| lane == inst);
            step.set_attachment(inst, REGION, tag);
            step.set_attachment(
                inst,
                SEED_LANE,
                lane.map(|lane| pool.tuple([Meta::Const(pool.int(Type::I32, lane as i128))])),
            );
        }
    });
}

fn new_tag(pool: &Pool) -> MetaNode {
    let fields = vec![(Symbol::EMPTY, Meta::String(pool.symbol("sandboxregion")))];
    let tag = pool.reserve_node();
    pool.define_node(
        tag,
        NodeData {
            kind: Symbol::EMPTY,
            fields,
            distinct: true,
            number: None,
        },
    );
    tag
}

pub fn print_region(step: &mut Step, sandbox: &mut Sandbox, region: &mut Region) {
    let (scalar, vector) = region.bill(step, sandbox.settings.target).totals();
    let members: FxHashSet<Inst> = region.members().into_iter().collect();
    let line = |inst: Inst| format!("  {}\n", view::inst(step.module(), step, inst));
    let lines: String = step
        .all_insts()
        .filter(|inst| members.contains(inst))
        .map(line)
        .collect();
    let function = step.module().spell(step.global());
    step.context().print(&format!(
        "region in {function}: scalar cost {scalar}, vector cost {vector}\n{lines}"
    ));
}
