//! Names for nodes and their fields. Pointers are opaque, so these come from the struct type that
//! the program lays over a node, and from what the C source or debug information says of that.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dsa::{Cell, ENDLESS, Field, Node, NodeFlags, Variant};
use crate::graph::GraphField;
use crate::ir::*;

/// A record with more fields than this shows only those that point somewhere, and no more than this.
const MOST_FIELDS: usize = 10;
const LONGEST_LABEL: usize = 28;

struct Member {
    offset: i64,
    size: i64,
    name: String,
    type_name: String,
}

enum Column<'a> {
    Accessed(&'a Field),
    Declared(&'a Member),
    Variant(&'a Variant),
}

pub struct Names<'a> {
    module: &'a Module,
    /// The `DICompositeType` for each name of a struct or a typedef.
    debug_types: OnceCell<FxHashMap<Symbol, MetaNode>>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            debug_types: OnceCell::new(),
        }
    }

    pub fn of_struct(&self, ty: Type) -> String {
        let pool = self.module.pool();
        let name = pool.source_struct(ty).map(|source| source.name.clone());
        clipped(name.unwrap_or_else(|| pool.show_type(ty).to_string()))
    }

    /// The fields to draw, each with its link: those that are accessed, and the struct's others.
    pub fn fields(
        &self,
        node: &Node,
        is_drawn: impl Fn(Cell) -> bool,
    ) -> Vec<(GraphField, Option<Cell>)> {
        let members = self.members(node);
        let start = |member: &Member| node.fold(member.offset);
        // What a library function does to a string leaves a field of one byte with no type.
        let is_shown = |field: &Field| {
            let is_trace = field.ty.is_none() && field.size == 1 && field.size != node.stride;
            !is_trace || field.links().any(&is_drawn)
        };
        let mut columns = Vec::new();
        let mut variants = Vec::from_iter(&node.variants);
        variants.sort_by_key(|variant| variant.values);
        for &variant in &variants {
            let link = Some(variant.link).filter(|&link| is_drawn(link));
            columns.push((variant.offset, Column::Variant(variant), link));
        }
        let is_union = |field: &Field| {
            (variants.iter()).any(|it| (field.offset..field.end()).contains(&it.offset))
        };
        let is_plain = |field: &&Field| is_shown(field) && !is_union(field);
        for field in node.fields.iter().filter(is_plain) {
            let link = field.links().find(|&link| is_drawn(link));
            columns.push((field.offset, Column::Accessed(field), link));
        }
        for member in &members {
            let overlapped = node.overlapping(start(member), start(member) + member.size);
            if !node.fields[overlapped].iter().any(is_shown) {
                columns.push((start(member), Column::Declared(member), None));
            }
        }
        columns.sort_by_key(|&(offset, ..)| offset);
        let count = columns.len();
        let wanted = columns
            .into_iter()
            .filter(|(_, _, link)| count <= MOST_FIELDS || link.is_some());
        let name = |column| match column {
            Column::Declared(member) => label(&member.name, &member.type_name),
            Column::Variant(variant) => self.label_of_variant(variant, &members),
            Column::Accessed(field) => {
                let overlaps = |member: &&Member| {
                    start(member) < field.end() && field.offset < start(member) + member.size
                };
                self.label(
                    node,
                    field,
                    &Vec::from_iter(members.iter().filter(overlaps)),
                )
            }
        };
        let mut shown: Vec<_> = wanted
            .map(|(_, column, link)| (name(column), link))
            .take(MOST_FIELDS)
            .collect();
        if shown.len() < count {
            shown.push((label("…", &format!("{} more", count - shown.len())), None));
        }
        shown
    }

    fn label(&self, node: &Node, field: &Field, members: &[&Member]) -> GraphField {
        let accessed_as = match field.ty {
            Some(ty) => self.module.pool().show_type(ty).to_string(),
            None if field.size >= ENDLESS => "array".to_owned(),
            None => format!("{} bytes", field.size),
        };
        match members {
            _ if node.flags.contains(NodeFlags::COLLAPSED) => label("all", "collapsed"),
            [] if node.stride == field.size => label("[i]", &accessed_as),
            [] => label(&format!("+{}", field.offset), &accessed_as),
            [member] => match field.offset - node.fold(member.offset) {
                0 if field.size >= member.size => label(&member.name, &member.type_name),
                inside => label(&format!("{}{inside:+}", member.name), &accessed_as),
            },
            _ => {
                let names: Vec<&str> = members.iter().map(|member| &*member.name).collect();
                label(&names.join(", "), &accessed_as)
            }
        }
    }

    /// As in `as if kind = 1`.
    fn label_of_variant(&self, variant: &Variant, members: &[Member]) -> GraphField {
        let name = |offset: i64| {
            let holder = members
                .iter()
                .find(|it| (it.offset..it.offset + it.size).contains(&offset));
            match holder {
                Some(member) if member.offset == offset => member.name.clone(),
                Some(member) => format!("{}{:+}", member.name, offset - member.offset),
                None => format!("+{offset}"),
            }
        };
        let (place, tag) = (name(variant.offset), name(variant.tag.offset));
        let type_name = self.module.pool().show_type(variant.ty).to_string();
        label(&format!("{place} if {tag} {}", variant.values), &type_name)
    }

    fn members(&self, node: &Node) -> Vec<Member> {
        let pool = self.module.pool();
        let Some(layout) = node
            .layout
            .filter(|_| !node.flags.contains(NodeFlags::COLLAPSED))
        else {
            return Vec::new();
        };
        let TypeKind::Struct { fields, .. } = pool.shape(layout.ty) else {
            return Vec::new();
        };
        let (source, debug_names) = (pool.source_struct(layout.ty), self.debug_names(layout.ty));
        // Of bit-fields that share an offset, the first gives the name.
        let declared = source.iter().flat_map(|source| source.fields.iter().rev());
        let by_offset: FxHashMap<_, _> = declared.map(|it| (it.offset, it)).collect();
        let member = |(&ty, &offset): (&Type, &u64)| {
            // The source has the members of an anonymous union in its place.
            let declared = source.iter().flat_map(|source| &source.fields);
            let is_anonymous =
                pool.is_union(ty) && declared.filter(|it| it.offset == offset).count() > 1;
            let in_source = by_offset.get(&offset).filter(|_| !is_anonymous);
            let in_debug = || Some(pool.text(*debug_names.get(&offset)?).to_owned());
            Member {
                offset: layout.offset + offset as i64,
                size: (pool.store_size(ty) as i64).max(1),
                name: in_source
                    .map(|it| it.name.clone())
                    .or_else(in_debug)
                    .or_else(|| is_anonymous.then(|| "union".to_owned()))
                    .unwrap_or_else(|| format!("+{offset}")),
                type_name: in_source
                    .map_or_else(|| pool.show_type(ty).to_string(), |it| it.type_name.clone()),
            }
        };
        fields
            .iter()
            .zip(pool.struct_layout(layout.ty).offsets.iter())
            .map(member)
            .collect()
    }

    /// The members' names by offset. clang calls `struct node` `%struct.node`.
    fn debug_names(&self, ty: Type) -> FxHashMap<u64, Symbol> {
        let pool = self.module.pool();
        let number = |node, field| match pool.field(node, field)? {
            Meta::Word(digits) => pool.text(digits).parse::<u64>().ok(),
            _ => None,
        };
        let elements = || {
            let TypeKind::Named(name, _) = *pool.kind(ty) else {
                return None;
            };
            let name = pool.find_symbol(pool.name_text(name).split('.').nth(1)?)?;
            let &composite = self
                .debug_types
                .get_or_init(|| find_debug_types(self.module))
                .get(&name)?;
            let is_same_size = number(composite, "size")? / 8 == pool.alloc_size(ty);
            child(pool, composite, "elements").filter(|_| is_same_size)
        };
        let mut names = FxHashMap::default();
        for &(_, element) in elements()
            .iter()
            .flat_map(|&list| &pool.node_data(list).fields)
        {
            if let Meta::Node(member) = element
                && let Some(Meta::String(name)) = pool.field(member, "name")
                && pool.text(pool.node_data(member).kind) == "DIDerivedType"
            {
                names
                    .entry(number(member, "offset").unwrap_or(0) / 8)
                    .or_insert(name);
            }
        }
        names
    }
}

fn child(pool: &Pool, node: MetaNode, field: &str) -> Option<MetaNode> {
    match pool.field(node, field)? {
        Meta::Node(child) => Some(child),
        _ => None,
    }
}

fn find_debug_types(module: &Module) -> FxHashMap<Symbol, MetaNode> {
    let pool = module.pool();
    let named = module
        .preamble()
        .named_metadata
        .iter()
        .flat_map(|(_, nodes)| nodes);
    let mut pending: Vec<MetaNode> = named.copied().collect();
    for global in module.globals() {
        pending.extend(pool.attachment(module.header(global).attachments, "dbg"));
    }
    for (_, function) in module.functions() {
        let insts = function
            .blocks()
            .flat_map(|block| function.insts_and_records(block));
        for &operand in insts.flat_map(|inst| function.operands(inst)) {
            if let Some(&ConstKind::Metadata(Meta::Node(node))) = pool.as_const_kind(operand) {
                pending.push(node);
            }
        }
    }
    let (mut seen, mut types) = (FxHashSet::default(), FxHashMap::default());
    while let Some(node) = pending.pop() {
        if !seen.insert(node) {
            continue;
        }
        let has_members = |&node: &MetaNode| child(pool, node, "elements").is_some();
        let is_typedef = matches!(pool.field(node, "tag"), Some(Meta::Word(tag)) if pool.text(tag) == "DW_TAG_typedef");
        let described = if is_typedef {
            child(pool, node, "baseType")
        } else {
            Some(node)
        };
        if let (Some(Meta::String(name)), Some(composite)) =
            (pool.field(node, "name"), described.filter(has_members))
        {
            types.entry(name).or_insert(composite);
        }
        for &(_, field) in &pool.node_data(node).fields {
            if let Meta::Node(child) = field {
                pending.push(child);
            }
        }
    }
    types
}

pub fn label(name: &str, detail: &str) -> GraphField {
    GraphField {
        name: clipped(name.to_owned()),
        detail: clipped(detail.to_owned()),
        has_edge: false,
    }
}

pub fn clipped(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_LABEL) {
        text.replace_range(end.., "…");
    }
    text
}
