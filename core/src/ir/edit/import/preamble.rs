//! Joins what modules hold besides their globals. Of two settings, two comdats of one name or two
//! module flags with one key, the first counts. Lists are joined.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::*;

impl Translator<'_, '_> {
    pub fn join_preamble(&mut self) {
        let own = self.donor.module.preamble().clone();
        let [source_filename, data_layout, triple] =
            [own.source_filename, own.data_layout, own.triple]
                .map(|setting| setting.map(|text| self.symbol(text)));
        let assembly: Vec<Symbol> = own.assembly.iter().map(|&it| self.symbol(it)).collect();
        let joined = &mut self.target.preamble;
        joined.source_filename = joined.source_filename.or(source_filename);
        joined.data_layout = joined.data_layout.or(data_layout);
        joined.triple = joined.triple.or(triple);
        joined.assembly.extend(assembly);

        self.adopt_structs(&own.named_types);
        for (name, selection) in own.comdats {
            self.define_comdat(self.symbol(name), self.symbol(selection));
        }
        self.join_attribute_groups(own.attribute_groups);
        self.first_node_number();
        self.join_named_metadata(own.named_metadata);
    }

    /// The name of a comdat that a global is in. Its definition comes with it.
    pub fn comdat(&mut self, original: Symbol) -> Symbol {
        let name = self.symbol(original);
        if !self.target.comdats.contains(&name) {
            let mut defined = self.donor.module.preamble().comdats.iter();
            if let Some(&(_, selection)) = defined.find(|comdat| comdat.0 == original) {
                self.define_comdat(name, self.symbol(selection));
            }
        }
        name
    }

    fn define_comdat(&mut self, name: Symbol, selection: Symbol) {
        if self.target.comdats.insert(name) {
            self.target.preamble.comdats.push((name, selection));
        }
    }

    /// Each donor's numbers go on from those of the last.
    fn join_attribute_groups(&mut self, mut groups: Vec<(u32, AttrSet)>) {
        if self.donor.is_renumbered {
            groups = (0..).zip(groups_in_use(&self.donor.module)).collect();
        }
        let last = self.target.preamble.attribute_groups.last();
        let first = last.map_or(0, |&(number, _)| (number + 1).min(Name::LARGEST_NUMBER / 2));
        for (number, set) in groups {
            let group = (first + number, self.attrs(set));
            self.target.preamble.attribute_groups.push(group);
        }
        (self.target.preamble.attribute_groups).sort_by_key(|&(number, _)| number);
    }

    fn join_named_metadata(&mut self, mut lists: Vec<(Symbol, Vec<MetaNode>)>) {
        for (name, nodes) in &mut lists {
            *name = self.symbol(*name);
            nodes.iter_mut().for_each(|node| *node = self.node(*node));
        }
        self.target.preamble.add_named_metadata(&self.to, lists);
    }
}

/// Those of the headers, and then those of the calls.
fn groups_in_use(module: &Module) -> IndexSet<AttrSet, FxBuildHasher> {
    let of_headers = module.globals().map(|it| module.function_attrs(it));
    let of_calls = module.functions().flat_map(|(_, function)| {
        let calls = function.all_insts().filter_map(|it| Call::of(function, it));
        calls.map(|call| call.signature.function_attrs)
    });
    let all = of_headers.chain(of_calls);
    all.filter(|&set| set != AttrSet::EMPTY).collect()
}

impl Preamble {
    /// Lists of one name become one.
    pub fn add_named_metadata(&mut self, pool: &Pool, lists: Vec<(Symbol, Vec<MetaNode>)>) {
        let names = self.named_metadata.iter().map(|&(name, _)| name);
        let mut places: IndexSet<Symbol, FxBuildHasher> = names.collect();
        for (name, mut nodes) in lists {
            let (place, is_new) = places.insert_full(name);
            if is_new {
                self.named_metadata.push((name, Vec::new()));
            }
            let earlier = &mut self.named_metadata[place].1;
            if pool.text(name) == "llvm.module.flags" {
                let key = |&node: &MetaNode| pool.node_data(node).fields.get(1).map(|it| it.1);
                let keys: FxHashSet<_> = earlier.iter().map(key).collect();
                nodes.retain(|node| !keys.contains(&key(node)));
            }
            earlier.extend(nodes);
        }
    }

    /// Gives the first of `count` numbers that no node has.
    pub(super) fn take_node_numbers(&mut self, count: u32) -> u32 {
        let next = self.node_numbers.saturating_add(count);
        std::mem::replace(&mut self.node_numbers, next.min(Name::LARGEST_NUMBER))
    }
}
