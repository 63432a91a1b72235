//! What a script can read and change, and what it is told when it errs.

use passwalk_core::playground::analyses::{own_analyses, rounds};
use passwalk_core::playground::graphs::{self, GraphKind, GraphQuery};
use passwalk_core::playground::own_passes::{ApiEntry, ApiKind, script_api};

use super::*;

/// `$x` stands for the value or the block of that name.
fn script(body: &str) -> String {
    let mut pieces = body.split('$');
    let mut expanded = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let (name, rest) = piece.split_at(piece.find(|it| !is_in_name(it)).unwrap_or(piece.len()));
        expanded += &format!("named['{}']{rest}", name.replace('_', "."));
    }
    on_work(&expanded)
}

#[test]
fn attributes_and_questions_tell_the_truth() {
    let cases = [
        (
            "$cmp.next.successor_for(False), $cmp.next.successor_for($cmp), $mul in $entry, len(list($entry))",
            "%for.end None True 3",
        ),
        // An edge that is not taken, and the greatest solution of a backward problem.
        (
            "dataflow(f, 'forward', max, 0, lambda b, n: n, edge=lambda a, b, n: None if b is $if_then else n)[0][$if_then]",
            "None",
        ),
        (
            "dataflow(f, 'backward', lambda a, b: a & b, set(), lambda b, s: s | {b})[0][$for_cond] >= {$for_end}",
            "True",
        ),
        (
            "f.parameters, f.return_type, f.entry, f.is_internal",
            "(%n, %out) i32 %entry False",
        ),
        (
            "f.module.functions, f.users[0].function",
            "(@unused, @work, @main) @main",
        ),
        (
            "$mul.opcode, $mul.operands, $mul.flags, $mul.users, $mul.width",
            "mul (%n, 7) ('nsw',) (%add,) 32",
        ),
        (
            "$n.opcode, $n.operands, $n.value, $n.is_parameter, $n.is_constant",
            "None () None True False",
        ),
        (
            "$cmp.predicate, $cmp.operation, $cmp.next.text",
            "slt icmp slt i1 br i1 %cmp, label %for.body, label %for.end",
        ),
        (
            "$i_0.incoming, $i_0.operands, $i_0.previous",
            "((0, %entry), (%inc, %for.inc)) (0, %inc) None",
        ),
        (
            "f.users[0].operands[-1], f.users[0].arguments[0], f.users[0].callee is f",
            "@work 5 True",
        ),
        (
            "$load.address.initializer, $load.address.is_read_only, f.module.lookup('limit').is_read_only",
            "3 False True",
        ),
        (
            "$for_cond.predecessors, $for_cond.successors",
            "(%entry, %for.inc) (%for.body, %for.end)",
        ),
        (
            "$if_end.dominator, $if_then.frontier, $for_body.post_dominator",
            "%for.body (%if.end,) %if.end",
        ),
        (
            "f.loops[0].latches, f.loops[0].exits, $inc in f.loops[0], $n in f.loops[0]",
            "(%for.inc,) (%for.end,) True False",
        ),
        (
            "$mul.dominates($add), $add.dominates($mul), $n.dominates($mul), $if_then.dominates($inc)",
            "True False True False",
        ),
        (
            "$load.may_alias($if_then.instructions[0]), $inc.may_write($load), $load.may_read($load)",
            "True False True",
        ),
        (
            "[$load.may_alias($if_then.instructions[0], it) for it in (None, 'steensgaard', 'andersen', 'dsa')]",
            "[True, False, False, False]",
        ),
        (
            "$mul.fold(), $mul.fold([6, 7]), $mul.fold([2**31 - 1, 7]), $cmp.fold([-1, 0]).value",
            "None 42 poison 1",
        ),
        (
            "constant('i8', 200).value, constant('i8', -1).unsigned, constant('i128', 2**100).value == 2**100",
            "-56 255 True",
        ),
        (
            "constant('float', 0.1).value, constant('double', float('-inf')).value, constant('ptr', 'null')",
            "0.10000000149011612 -inf null",
        ),
        (
            "sorted(f.blocks, key=lambda it: -len(it.instructions))[0], $entry.count",
            "%for.body None",
        ),
        (
            "f.module.execute().output.split()[1], f.module.execute($load.address).contents",
            "325 {@total: [3]}",
        ),
    ];
    for (expressions, expected) in cases {
        let (mut playground, result) = run(&script(&format!("print({expressions})")));
        assert_eq!(result, Ok(()), "{expressions}");
        assert_eq!(
            printed(&mut playground).trim_end(),
            expected,
            "{expressions}"
        );
    }
}

fn is_for_allocators(entry: &ApiEntry) -> bool {
    entry.owner.as_deref() == Some("Temporary")
}

#[test]
fn an_allocator_can_read_every_attribute_of_its_values() {
    let attributes = Vec::from_iter(script_api().into_iter().filter(is_for_allocators));
    let mut script = "def allocate(function, values):\n".to_owned();
    for ApiEntry { name, .. } in &attributes {
        script += &format!("  print('{name}', any([it.{name} for it in values]))\n");
    }
    let (mut playground, result) = run(&(script + "  return {it: None for it in values}\n"));
    assert_eq!((result, attributes.len()), (Ok(()), 8));
    let printed = printed(&mut playground);
    for ApiEntry { name, .. } in &attributes {
        assert!(printed.contains(&format!("{name} True")), "{name}");
    }
}

#[test]
fn every_attribute_can_be_read_of_everything_of_its_class() {
    let mut script = "def run_module(m):\n  fs = m.functions + (m.lookup('puts'),)\n  \
        insts = [i for f in fs for i in f.instructions]\n  \
        Modules, Functions, Executions = [m], fs, [m.execute()]\n  \
        Blocks = [b for f in fs for b in f.blocks]\n  Loops = [l for f in fs for l in f.loops]\n  \
        Values = insts + [o for i in insts for o in i.operands] + list(m.variables)\n"
        .to_owned();
    let attributes = Vec::from_iter(
        script_api()
            .into_iter()
            .filter(|it| it.kind == ApiKind::Attribute && !is_for_allocators(it)),
    );
    for entry in &attributes {
        let (class, name) = (entry.owner.as_ref().unwrap(), &entry.name);
        script += &format!("  print('{name}', any([it.{name} for it in {class}s]))\n");
    }
    let (mut playground, result) = run(&script);
    assert_eq!(result, Ok(()));
    let printed = printed(&mut playground);
    assert_eq!(printed.lines().count(), attributes.len());
    let never_true = Vec::from_iter(printed.lines().filter_map(|it| it.strip_suffix(" False")));
    assert_eq!(
        never_true,
        [
            "status",
            "contents",
            "is_erased",
            "count",
            "edge_counts",
            "is_erased",
            "is_undefined",
            "is_variable",
            "parent"
        ]
    );
}

#[test]
fn edits_do_what_they_say() {
    let cases = [
        (
            "$mul1.replace_with(f'shl i32 {$n}, 3')",
            "%mul1 = shl i32 %n, 3",
        ),
        (
            "$add.replace_with(-1)\n$mul.set_flags('nuw')\n$mul.rename('%big')",
            "%big = mul nuw i32 %n, 7\n  br",
        ),
        (
            "$n.replace_uses($entry.insert_at_start('%n = freeze i32 %n'))",
            "%n1 = freeze i32 %n\n  %mul = mul nsw i32 %n1",
        ),
        (
            "$i_0.insert_after('%x = add i32 %i.0, 0').move_to($for_end)",
            "%x = add i32 %i.0, 0\n  ret",
        ),
        (
            "$mul1.move_before($add)\n$add.set_operand(-1, 'poison')",
            "%n, 8\n  %add = add nsw i32 %mul, poison",
        ),
        ("$inc.split_block('tail')", "[ %inc, %tail ]"),
        (
            "$for_body.split_edge($if_end)",
            "label %if.then, label %for.body.split",
        ),
        (
            "p = $if_end.add_phi('i1', 'big')\nfor b in $if_end.predecessors:\n  p.add_incoming(b is $if_then, b)",
            "%big = phi i1 [ false, %for.body ], [ true, %if.then ]",
        ),
        (
            "with step('x'):\n  b = f.add_block('way')\n  b.insert_at_end('br label %for.cond')\n  \
             $entry.set_successor(0, b)\n  for p in $for_cond.phis:\n    p.add_incoming(0, b)",
            "[ %inc, %for.inc ], [ 0, %way ]",
        ),
        (
            "g = f.module.define('@calls = internal global i64 0\\ndefine internal void @count() {\\n\
             store i64 1, ptr @calls\\nret void\\n}')\n$mul.insert_before(f'call void {g}()')",
            "call void @count()\n  %mul",
        ),
    ];
    for (body, expected) in cases {
        let (mut playground, result) = run(&script(body));
        assert_eq!(result, Ok(()), "{body}");
        let text = playground.text();
        assert!(text.contains(expected), "{body}\n{text}");
        assert!(support::llvm_verdict(&text).succeeded(), "{body}");
        assert_eq!(verdict(&mut playground), Verdict::Same, "{body}");
    }
}

#[test]
fn a_jump_in_place_of_a_branch_lets_a_whole_loop_be_erased() {
    let body = "$for_cond.terminator.replace_with('br label %for.end')\n\
        with step('sweep'):\n  for b in [b for b in f.blocks if not b.is_reachable]:\n    b.erase()";
    let (mut playground, result) = run(&script(body));
    assert_eq!(result, Ok(()));
    assert!(playground.text().contains("%i.0 = phi i32 [ 0, %entry ]\n"));
    assert_eq!(verdict(&mut playground), Verdict::Differs);
}

#[test]
fn misuse_is_an_error_at_its_line() {
    let cases = [
        (
            "$add.erase()\n$add.operands",
            "ValueError: `%add` has been erased",
        ),
        (
            "$add.erase()\n$mul.replace_with($add)",
            "ValueError: `%add` has been erased",
        ),
        (
            "save()\nx = $add.insert_after('add i32 1, 1')\nrollback()\nx.erase()",
            "erased or rolled back",
        ),
        ("$mul.erase()", "ValueError: %mul is still used by `%add`"),
        (
            "$n.erase()",
            "TypeError: this needs an instruction, and got the parameter %n",
        ),
        (
            "$mul.replace_with($out)",
            "needs a value of type i32, and %out has type ptr",
        ),
        (
            "$mul.replace_with(1.5)",
            "needs a value of type i32, and got the number 1.5",
        ),
        ("$mul.replace_with($add)", "%add uses %mul"),
        (
            "$mul.replace_with(f.users[0])",
            "%call is in @main, and not in @work",
        ),
        (
            "$mul.insert_before('ad i32 1, 2')",
            "cannot read `ad i32 1, 2`",
        ),
        ("$mul.insert_before('add i32 %nn, 2')", "did you mean `%n`"),
        ("$mul.insert_before('fadd i32 1, 2')", "ValueError"),
        (
            "$entry.insert_at_end('ret i32 0')",
            "has a terminator already",
        ),
        ("$mul.set_operand(2, 0)", "IndexError"),
        ("$mul.set_flags('exact')", "`mul` has no flag `exact`"),
        ("$mul.name = 'x'", "`name` can only be read"),
        ("$mul.users()", "`users` can only be read"),
        (
            "$cmp.next.replace_with(f'br {$for_end}')",
            "as in `label %for.end`",
        ),
        ("$mul.uses", "did you mean `users`?"),
        ("$mul.user", "a Value has no `user`; did you mean `users`?"),
        ("$entry.opcode", "a Block has no `opcode`; a Value has"),
        ("$load.may_alias($out)", "needs a load or a store"),
        (
            "$load.may_read($load, 'fast')",
            "there is no analysis \"fast\"",
        ),
        ("$entry.erase()", "not the entry"),
        ("f.erase()", "@work is still used in @main"),
        (
            "with step('x'):\n  f.add_block()\n  f.loops",
            "control flow of @work is incomplete",
        ),
        ("rollback()", "no checkpoint is open"),
        ("save()", "this save() has no rollback() or accept()"),
        (
            "f.module.define('define void @work() {\\nret void\\n}')",
            "@work",
        ),
        (
            "dataflow(f, 'forward', max, 0, lambda b, n: n + 1)",
            "still goes from 993 to 998",
        ),
    ];
    for (body, expected) in cases {
        let error = run(&script(body)).1.expect_err(body);
        assert!(error.message.contains(expected), "{body}: {error:?}");
        let line = 4 + body.lines().count() as u32;
        assert_eq!(
            error.place.map(|it| (it.file, it.line)),
            Some((1, line)),
            "{body}"
        );
    }
}

/// `FUZZ_ROUNDS=1000` makes a long run.
#[test]
fn no_sequence_of_calls_crashes() {
    let members = |kind| {
        let of_kind = script_api()
            .into_iter()
            .filter(move |it| it.kind == kind && it.owner.is_some());
        of_kind.filter(|it| !["execute", "define"].contains(&&*it.name))
    };
    let call = |it: own_passes::ApiEntry| {
        let parameters = it
            .signature
            .split(") ->")
            .next()
            .unwrap()
            .matches(": ")
            .count();
        format!(
            "lambda x: x.{}({}),\n",
            it.name,
            "any_one(), ".repeat(parameters)
        )
    };
    let calls = members(ApiKind::Function).map(call);
    let reads = members(ApiKind::Attribute).map(|it| format!("lambda x: x.{},\n", it.name));
    let actions = String::from_iter(calls.chain(reads));
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(12, |it| it.parse().unwrap());
    for seed in 0..rounds {
        let script = include_str!("random_calls.py")
            .replace("[0]  # The seed.", &format!("[{seed}]"))
            .replace("# The actions.", &actions);
        let (mut playground, result) = run(&script);
        assert_eq!(result, Ok(()), "seed {seed}");
        let steps = steps_of(&mut playground);
        assert!(
            steps.len() > 10 && steps.iter().all(|it| it.starts_with("reverted")),
            "{steps:?}"
        );
    }
}

#[test]
fn an_own_analysis_can_be_stepped_through() {
    let body = "def live(block, after):\n  for i in reversed(block.instructions):\n    after.discard(i)\n    \
        after |= {o for o in i.operands if o.is_parameter}\n  return after\n\
        dataflow(f, 'backward', lambda a, b: a | b, set(), live, initial=set(), title='Live')\n\
        $add.erase()\nshow($mul, 'note', 'dead now')";
    let (mut playground, result) = run(&script(body));
    assert_eq!(result, Ok(()));
    let [solved, noted] = &own_analyses(playground.snapshot())[..] else {
        panic!("the edit parts the two");
    };
    let set = |block: &str| {
        solved
            .sets
            .iter()
            .find(|it| it.block == block && it.label == "in")
            .unwrap()
    };
    assert_eq!(set("%for.inc").members, ["%n", "%out"]);
    assert!(set("%for.end").members.is_empty());
    assert_eq!(
        noted.sets[0].instruction.as_deref(),
        Some("%mul = mul nsw i32 %n, 7")
    );

    playground.set_cursor(Move::Start);
    let mut query = GraphQuery::default();
    (query.kind, query.function) = (GraphKind::Own, Some("work".into()));
    let table = rounds(playground.snapshot(), &query).unwrap();
    assert_eq!(
        (table.computed.join(" "), table.rows[0].rounds.len()),
        ("in out".into(), 4)
    );
    (query.stage, query.visited) = (Some(2), Some(1));
    let drawing = graphs::draw(playground.snapshot(), &query).unwrap();
    let caption = String::from_iter(drawing.caption.iter().map(|it| &*it.text));
    assert!(
        caption.starts_with("Live: round 2 visits %for."),
        "{caption}"
    );
}
