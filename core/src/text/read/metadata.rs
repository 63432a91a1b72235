//! Metadata: nodes, attachments and named lists.
//!
//! IR that was copied from somewhere often lacks its nodes. Whatever reaches a missing node is
//! *incomplete*, and is dropped wherever the code refers to it.

use super::*;
use crate::text::keywords::OPERAND_LIST;

impl<'a> Reader<'a> {
    pub(super) fn metadata_definitions(&mut self, items: &[Item<'a>]) {
        let mut defined = Vec::new();
        for name in items
            .iter()
            .filter(|item| item.kind == ItemKind::Node)
            .map(|item| item.name)
        {
            let Ok(number) = cursor::serial_number(&name.text[1..], name) else {
                continue;
            };
            let node = self.pool.reserve_node();
            defined.push(node);
            self.preamble.node_numbers = self.preamble.node_numbers.max(number + 1);
            if self.scope.nodes.insert(number, node).is_some() {
                self.errors.push(Complaint::new(
                    name.span(),
                    format!("`!{number}` is defined twice"),
                ));
            }
        }
        self.each(items, ItemKind::Node, Self::node_definition);
        if !self.incomplete_nodes.is_empty() {
            self.spread_incompleteness(defined);
        }
        let mut lists = Vec::new();
        self.each(items, ItemKind::NamedMetadata, |reader| {
            reader.named_metadata().map(|list| lists.push(list))
        });
        self.preamble.add_named_metadata(&self.pool, lists);
    }

    /// Marks each node that reaches an incomplete one.
    fn spread_incompleteness(&mut self, mut unvisited: Vec<MetaNode>) {
        let mut users: FxHashMap<MetaNode, Vec<MetaNode>> =
            unvisited.iter().map(|&node| (node, Vec::new())).collect();
        while let Some(user) = unvisited.pop() {
            for used in nodes_in(&self.pool.node_data(user).fields) {
                if !users.contains_key(&used) {
                    unvisited.push(used);
                }
                users.entry(used).or_default().push(user);
            }
        }
        let mut pending: Vec<MetaNode> = self.incomplete_nodes.iter().copied().collect();
        while let Some(node) = pending.pop() {
            let users = users.remove(&node).unwrap_or_default();
            pending.extend(
                users
                    .into_iter()
                    .filter(|&user| self.incomplete_nodes.insert(user)),
            );
        }
    }

    pub(super) fn is_complete(&self, node: MetaNode) -> bool {
        !self.incomplete_nodes.contains(&node)
    }

    /// `number '=' 'distinct'? contents`
    fn node_definition(&mut self) -> Parsed<()> {
        let number = self.serial_number(Kind::MetaNumber)?;
        self.expect(Kind::Equals)?;
        if self.word() == "metadata" {
            return self.error_here(format!(
                "{}: leave out each `metadata` in a node",
                hints::BEFORE_LLVM_3_7
            ));
        }
        let distinct = self.eat_word("distinct");
        let (kind, fields) = self.node_contents()?;
        let data = NodeData {
            kind: self.pool.symbol(kind),
            fields,
            distinct,
            number: Some(number),
        };
        self.pool.define_node(self.scope.nodes[&number], data);
        Ok(())
    }

    /// `name '=' '!' '{' nodes '}'`
    fn named_metadata(&mut self) -> Parsed<(Symbol, Vec<MetaNode>)> {
        let name = self.metadata_name()?;
        for kind in [Kind::Equals, Kind::Bang, Kind::OpenBrace] {
            self.expect(kind)?;
        }
        let mut nodes = self.collect(Kind::CloseBrace, Self::node)?;
        nodes.retain(|&node| self.is_complete(node));
        Ok((name, nodes))
    }

    fn metadata_name(&mut self) -> Parsed<Symbol> {
        let token = self.expect(Kind::MetaName)?;
        Ok(self.pool.symbol(&token.text[1..]))
    }

    /// `name node`. Gives nothing if the node is incomplete.
    pub(super) fn attachment(&mut self) -> Parsed<Option<(Symbol, MetaNode)>> {
        let kind = self.metadata_name()?;
        let node = self.node()?;
        Ok(self.is_complete(node).then_some((kind, node)))
    }

    /// `number | contents`
    pub(super) fn node(&mut self) -> Parsed<MetaNode> {
        if self.at(Kind::MetaNumber) {
            let number = self.serial_number(Kind::MetaNumber)?;
            return Ok(self
                .scope
                .nodes
                .get(&number)
                .copied()
                .unwrap_or_else(|| self.missing_node(number)));
        }
        let (kind, fields) = self.nested(Self::node_contents)?;
        Ok(self.node_in_place(kind, fields))
    }

    fn node_in_place(&mut self, kind: &str, fields: Vec<(Symbol, Meta)>) -> MetaNode {
        let is_complete = nodes_in(&fields).all(|inner| self.is_complete(inner));
        let node = self.pool.node(kind, fields);
        if !is_complete {
            self.incomplete_nodes.insert(node);
        }
        node
    }

    fn missing_node(&mut self, number: u32) -> MetaNode {
        self.warn_once("metadata", self.previous, || {
            format!("no line defines `!{number}`; metadata that is missing, and what depends on it, is dropped")
        });
        let node = self.pool.reserve_node();
        self.scope.nodes.insert(number, node);
        self.has_dropped_metadata = true;
        self.incomplete_nodes.insert(node);
        node
    }

    /// `'!' '{' elements '}' | name '(' fields ')'`
    fn node_contents(&mut self) -> Parsed<(&'a str, Vec<(Symbol, Meta)>)> {
        if self.eat(Kind::Bang) {
            return Ok(("", self.elements()?));
        }
        if !self.at(Kind::MetaName) {
            return Err(self.expected("a metadata node, such as `!0` or `!{}`"));
        }
        let kind = &self.take().text[1..];
        self.expect(Kind::OpenParen)?;
        Ok((kind, self.collect(Kind::CloseParen, Self::field)?))
    }

    fn elements(&mut self) -> Parsed<Vec<(Symbol, Meta)>> {
        self.expect(Kind::OpenBrace)?;
        self.collect(Kind::CloseBrace, |reader| {
            Ok((Symbol::EMPTY, reader.meta()?))
        })
    }

    /// `'null' | '!' string | node | type constant`
    pub(super) fn meta(&mut self) -> Parsed<Meta> {
        if self.eat_word("null") {
            return Ok(Meta::Null);
        }
        Ok(match self.token.kind {
            Kind::Bang if self.peek().kind == Kind::String => {
                self.take();
                Meta::String(self.string()?)
            }
            Kind::Bang | Kind::MetaName | Kind::MetaNumber => Meta::Node(self.node()?),
            _ => Meta::Const(self.typed_constant()?),
        })
    }

    /// `label? (string | '{' elements '}' | words | meta)`
    fn field(&mut self) -> Parsed<(Symbol, Meta)> {
        let label = if self.at(Kind::Label) {
            self.take().text
        } else {
            ""
        };
        let name = self.pool.symbol(label.trim_end_matches(':'));
        let start = self.token.start;
        let value = match self.token.kind {
            Kind::String if name != Symbol::EMPTY => Meta::String(self.string()?),
            Kind::OpenBrace if label == "operands:" => {
                let elements = self.nested(Self::elements)?;
                Meta::Node(self.node_in_place(OPERAND_LIST, elements))
            }
            Kind::Integer => self.words()?,
            Kind::Word if self.word() != "null" && !self.starts_type() => self.words()?,
            _ => match self.meta()? {
                // A field's plain string is a `Meta::String`, and the two are not interchangeable.
                Meta::String(_) => Meta::Word(self.text_since(start)),
                other => other,
            },
        };
        Ok((name, value))
    }

    /// `word ('|' word)*`
    fn words(&mut self) -> Parsed<Meta> {
        let first = self.take();
        if !self.at(Kind::Bar) {
            return Ok(Meta::Word(self.pool.symbol(first.text)));
        }
        while self.eat(Kind::Bar) {
            if !self.eat(Kind::Integer) {
                self.expect(Kind::Word)?;
            }
        }
        Ok(Meta::Word(self.text_since(first.start)))
    }
}

fn nodes_in(fields: &[(Symbol, Meta)]) -> impl Iterator<Item = MetaNode> {
    fields.iter().filter_map(|&(_, field)| match field {
        Meta::Node(node) => Some(node),
        _ => None,
    })
}
