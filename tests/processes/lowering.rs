//! What the lowered model is made of, which decides its speed and its build time.

use leader_compiler::ir::{self, Binder, TypeKind};

use crate::lowered;

const RING: &str = include_str!("../../leader-model/models/ring_ccs.m");

fn instances(rule: &ir::Rule) -> u32 {
    rule.context
        .iter()
        .map(|binder| if let Binder::Parameter { count, .. } = binder { *count } else { 1 })
        .product()
}

/// The fields that a family of processes has in the state.
fn fields<'m>(model: &'m ir::Model, family: &str) -> Vec<&'m str> {
    let mut ty = model.variables.values().find(|variable| variable.name == family).expect("a family").ty;
    loop {
        match &model.types[ty] {
            TypeKind::Array { element, .. } => ty = *element,
            TypeKind::Record(fields) => return fields.iter().map(|field| field.name.as_str()).collect(),
            other => panic!("a family is stored as {other:?}"),
        }
    }
}

#[test]
fn a_larger_ring_has_the_same_rules_and_one_instance_of_each_for_each_node() {
    for nodes in [3, 200] {
        let model = lowered(&RING.replace("NumNodes: 7", &format!("NumNodes: {nodes}")));
        assert_eq!(model.rules.iter().map(instances).collect::<Vec<_>>(), [nodes; 9]);
    }
}

#[test]
fn only_what_varies_and_outlives_a_step_is_stored_and_definitions_share_its_room() {
    let model = lowered(RING);
    assert_eq!(fields(&model, "Node"), ["at", "own", "near", "distance", "id"]);
    assert_eq!(fields(&model, "Link"), ["count", "queue"]);
}

#[test]
fn a_parameter_that_never_changes_is_not_stored_and_matches_ports_in_advance() {
    let model = lowered(
        "type Seat: 0 .. 49; var c: array [Seat] of port();
         process Give(me: Seat); begin out(c[(me + 1) % 50]); Take(me); end;
         process Take(self: Seat); begin in(c[self]); Give(self); end;
         system restrict c do parallel s: Seat do if s = 0 then Give(s) else Take(s) end end end end;",
    );
    assert_eq!(fields(&model, "system"), ["at"]);
    assert_eq!(model.rules.iter().map(instances).collect::<Vec<_>>(), [50]);
}

#[test]
fn the_new_words_are_still_names_where_a_model_declares_them() {
    let model = lowered(
        "type port: enum { select, parallel }; var system, process, stop, or: port; in: port;
         procedure out(action: port); begin in := action end;
         startstate system := select; stop := system; out(stop) end;
         PROCESS Talk(); begin SELECT out(or); OR await stop = parallel; action done; STOP; endselect; EndProcess;
         SYSTEM Talk() endsystem;",
    );
    assert_eq!(model.rules.len(), 2);
}
