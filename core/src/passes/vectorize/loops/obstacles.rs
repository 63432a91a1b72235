//! What can keep a loop from being vectorized, and the words for each.

pub use crate::passes::scalar::loops::obstacle::Obstacle;
use crate::passes::scalar::loops::obstacle::obstacles;

obstacles! {
    "do not vectorize the loop at {header}";
    DISABLED "disabled" "" "Its metadata says not to: the source asked for that, or it has been vectorized already."
    FOR_SIZE "for-size" "" "The function is optimized for size, and the vector loop would come on top of the scalar one."
    TOO_LARGE "large-loop" "limit" "It has more than {limit} instructions."
    NOT_ROTATED "not-rotated" "" "It is not tested at its bottom. Run loop-rotate first."
    EARLY_EXIT "early-exit" "block" "It can be left early, from {block}, and lanes cannot stop one by one."
    TANGLED "inner-cycle" "" "There is a cycle inside it that is no loop."
    UNCOUNTED "uncounted" "advice" "There is no formula for how often it runs, so nothing says how many whole vectors there are.{advice}"
    EFFECT "effect" "inst effect" "{inst} {effect}, so it must run once for each iteration."
    NO_VECTOR_FORM "no-vector-form" "inst" "No vector instruction does what {inst} does."
    NO_LANE "no-lane" "inst type" "{inst} works on {type}, and no vector register has lanes of that type."
    CARRIED "carried-value" "phi" "Each iteration needs the {phi} of the one before, and that is neither a counter nor a reduction such as a sum."
    ORDERED_SUM "ordered-floats" "phi inst" "{phi} is a reduction of floats, which rounds differently in another order. {inst} would need the flag reassoc, which -ffast-math gives."
    SUM_IS_USED "partial-result" "phi inst" "{phi} is a reduction, but {inst} needs its value before the loop has ended, and no lane has that."
    CONDITIONAL "conditional-access" "access" "{access} runs only in some iterations, and its addresses are not consecutive, so no mask can guard it."
    STRANGE_ADDRESS "strange-address" "access" "The address of {access} does not count from a pointer that stays the same in the loop."
    DEPENDENCE "dependence" "source sink kind test" "There is a {kind} dependence from {source} to {sink} in the very next iteration, as {test} shows. Side by side, they would run in the wrong order."
    VARYING_DISTANCE "varying-distance" "source sink kind test" "There may be a {kind} dependence from {source} to {sink} at any distance, which {test} cannot rule out."
    UNKNOWN_BOUNDS "unknown-bounds" "access other advice" "{access} may touch the same memory as {other}, and its addresses have no bounds that could be checked before the loop.{advice}"
    MANY_CHECKS "many-checks" "count limit" "Its pointers may overlap in so many ways that it would take {count} checks, and the limit is {limit}. restrict on the pointers would spare them."
}
