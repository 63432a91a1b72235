//! A random function with a branch, a loop, memory and calls, and a copy with one thing changed.
//! Neither has poison or undefined behaviour, so running both on every input tells whether they differ.

use crate::support::random::Random;

/// `@sweep` runs a function on all its inputs, and gives a hash of all that it did.
const SURROUNDINGS: &str = "
@cells = global i32 0
@g = global i8 0
@hash = global i64 0

define void @mix(i64 %x) {
  %old = load i64, ptr @hash
  %sum = add i64 %old, %x
  %new = mul i64 %sum, 6364136223846793005
  %turned = call i64 @llvm.fshl.i64(i64 %new, i64 %new, i64 29)
  store i64 %turned, ptr @hash
  ret void
}

define i8 @note(i8 %x) {
  %cells = load i32, ptr @cells
  %g = load i8, ptr @g
  %a = zext i8 %x to i64
  %b = zext i32 %cells to i64
  %c = zext i8 %g to i64
  call void @mix(i64 %a)
  call void @mix(i64 %b)
  call void @mix(i64 %c)
  %next = add i8 %g, 3
  store i8 %next, ptr @g
  store i8 %x, ptr @cells
  ret i8 %next
}

define i64 @sweep(ptr %f) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %x = trunc i32 %i to i3
  %rest = lshr i32 %i, 3
  %y = trunc i32 %rest to i3
  %first = and i32 %rest, 8
  %p.offset = lshr i32 %first, 3
  %q.offset = lshr i32 %i, 7
  %p = getelementptr i8, ptr @cells, i32 %p.offset
  %q = getelementptr i8, ptr @cells, i32 %q.offset
  store i32 287454020, ptr @cells
  store i8 9, ptr @g
  %result = call i8 %f(i3 %x, i3 %y, ptr %p, ptr %q)
  call i8 @note(i8 %result)
  %j = add i32 %i, 1
  %again = icmp ult i32 %j, 256
  br i1 %again, label %loop, label %done
done:
  %hash = load i64, ptr @hash
  ret i64 %hash
}
";

/// The lines of the entry, the branch, the join, the loop and the exit.
type Sections = [Vec<String>; 5];

/// One that defines `name`, if it has a result.
fn line(random: &mut Random, name: &str, values: &[String]) -> String {
    let recent = &values[values.len().saturating_sub(4)..];
    let (a, b) = (random.pick(recent), random.pick(values));
    let place = random.pick(&["%p", "%q", "%p1", "@g", "%slot", "%slot"]);
    match random.below(8) {
        0 | 1 => format!("{name} = load i8, ptr {place}"),
        2 | 3 => format!("store i8 {a}, ptr {place}"),
        4 if random.one_in(2) => format!("{name} = call i8 @note(i8 {a})"),
        _ => format!(
            "{name} = {} i8 {a}, {b}",
            random.pick(&["add", "sub", "xor", "and"])
        ),
    }
}

fn function(
    name: &str,
    sections: &Sections,
    [tested, merged, carried, result]: &[String; 4],
) -> String {
    let [entry, branch, join, body, exit] = sections.each_ref().map(|lines| lines.join("\n"));
    format!(
        "define i8 @{name}(i3 noundef %a, i3 noundef %b, ptr noundef dereferenceable(2) %p, ptr noundef dereferenceable(1) %q) {{
        entry:
          %slot = alloca i8
          %x = zext i3 %a to i8
          %y = zext i3 %b to i8
          %p1 = getelementptr inbounds i8, ptr %p, i64 1
          store i8 %y, ptr %slot
          {entry}
          %c = icmp ult i8 {tested}, 4
          br i1 %c, label %branch, label %join
        branch:
          {branch}
          br label %join
        join:
          %m = phi i8 [ {merged}, %branch ], [ %x, %entry ]
          %n = and i8 %y, 3
          {join}
          br label %loop
        loop:
          %i = phi i8 [ 0, %join ], [ %j, %loop ]
          %s = phi i8 [ %m, %join ], [ {carried}, %loop ]
          {body}
          %j = add i8 %i, 1
          %again = icmp ult i8 %i, %n
          br i1 %again, label %loop, label %exit
        exit:
          {exit}
          ret i8 {result}
        }}\n"
    )
}

/// The change may leave IR that is not valid.
pub fn module(seed: u64) -> String {
    let random = &mut Random(seed);
    let (mut sections, mut lasts) = (Sections::default(), Vec::new());
    let mut values = Vec::from(["1", "%y", "%x"].map(String::from));
    for (index, section) in sections.iter_mut().enumerate() {
        let before = values.len();
        let phis: &[&str] = [&[][..], &[], &["%m"], &["%i", "%s"], &[]][index];
        values.extend(phis.iter().map(|it| it.to_string()));
        for place in 0..2 + random.below(3) {
            let name = format!("%v{index}{place}");
            section.push(line(random, &name, &values));
            values.extend(section[place].starts_with('%').then_some(name));
        }
        lasts.push(values[values.len() - 1].clone());
        values.truncate(if index == 1 { before } else { values.len() });
    }
    let uses = [0, 1, 3, 4].map(|index| lasts[index].clone());

    let mut mutant = sections.clone();
    let from = random.below(5);
    let taken = mutant[from].remove(random.below(sections[from].len()));
    let (to, put) = match (random.below(4), taken.split_once(" = ")) {
        (0, None) => (from, String::new()),
        (0, Some((name, _))) => (from, format!("{name} = add i8 {}, 0", random.pick(&values))),
        (1, _) => (from, taken),
        _ => (random.below(5), taken),
    };
    let place = random.below(mutant[to].len() + 1);
    mutant[to].insert(place, put);
    [
        SURROUNDINGS,
        &function("src", &sections, &uses),
        &function("tgt", &mutant, &uses),
    ]
    .concat()
}
