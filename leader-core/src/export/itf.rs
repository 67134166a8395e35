//! The Informal Trace Format, as Apalache's ADR-015 defines it.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use serde_json::{Map, Value as Json, json};

use super::itf_names::{field_names, variable_names};
use crate::{Failure, Trace, Value};

impl Failure {
    /// Writes the trace in the Informal Trace Format, which Quint's and Apalache's tools read.
    ///
    /// An array is a map, and a multiset is a map from each item to its count. The member of an
    /// enum or a scalarset is a string, and undefined is `{"#unserializable": "undefined"}`, or
    /// within a map's key `"undefined"`. A name that a reader would misread, such as `tag`, is changed.
    pub fn write_itf(&self, out: impl Write) -> io::Result<()> {
        let (trace, mut out) = (&self.trace, BufWriter::new(out));
        let meta = json!({
            "format": "ITF",
            "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
            "source": trace.description().file,
            "description": self.headline(),
            "status": "violation",
        });
        let first = if trace.steps.is_empty() { Vec::new() } else { variables(trace, 0) };
        let names = Json::from(variable_names(&first));
        write!(out, "{{\n\"#meta\": {meta},\n\"vars\": {names},\n")?;
        if let Some(start) = trace.loop_start {
            writeln!(out, "\"loop\": {start},")?;
        }
        write!(out, "\"states\": [")?;
        for index in 0..trace.steps.len() {
            write!(out, "{}\n{}", if index == 0 { "" } else { "," }, state(trace, index))?;
        }
        writeln!(out, "\n]\n}}")?;
        out.flush()
    }
}

fn variables(trace: &Trace, index: usize) -> Vec<(String, Value)> {
    let Value::Record(variables) = trace.state(index) else { unreachable!("a state is a record") };
    variables
}

/// Readers expect every entry of a state's `#meta`, but for its index, to be a string.
fn state(trace: &Trace, index: usize) -> Json {
    let variables = variables(trace, index);
    let mut object = record(variable_names(&variables), &variables, Place::Free);
    let step = trace.step(index);
    let mut meta = json!({"index": index, "step": trace.heading(index, &step)});
    if step.failed {
        meta["status"] = json!("failed");
    }
    object.insert("#meta".to_owned(), meta);
    object.into()
}

/// Where a value stands.
#[derive(Clone, Copy)]
enum Place {
    Free,
    /// Within a map's key, which itf-py must be able to hash.
    Key,
}

fn expression(value: &Value, place: Place) -> Json {
    match value {
        Value::Boolean(value) => json!(value),
        Value::Integer(value) => json!({"#bigint": value.to_string()}),
        Value::Name(name) => json!(name),
        Value::Record(fields) => record(field_names(fields), fields, place).into(),
        Value::Array(entries) => {
            map(entries.iter().map(|(index, element)| (index, expression(element, place))))
        }
        Value::Set(members) => json!({"#set": list(members, Place::Key)}),
        Value::Sequence(elements) => list(elements, place),
        Value::Option(None) => variant("None", &[], place),
        Value::Option(Some(value)) => json!({"tag": "Some", "value": expression(value, place)}),
        Value::Variant(name, fields) => variant(name, fields, place),
        Value::Multiset(items) => {
            let mut counts = BTreeMap::new();
            items.iter().for_each(|item| *counts.entry(item).or_default() += 1);
            map(counts.into_iter().map(|(item, count)| (item, expression(&Value::Integer(count), place))))
        }
        // Undefined, and whatever else the format has no form for.
        _ => match place {
            Place::Free => json!({"#unserializable": value.to_string()}),
            Place::Key => json!(value.to_string()),
        },
    }
}

fn list<'a>(values: impl IntoIterator<Item = &'a Value>, place: Place) -> Json {
    values.into_iter().map(|value| expression(value, place)).collect()
}

/// A variant holds one value: its only field, or else a record or a tuple of them.
fn variant(name: &str, fields: &[(String, Value)], place: Place) -> Json {
    let value = match Value::positional(fields) {
        Some(values) if values.len() == 1 => expression(values[0], place),
        Some(values) => json!({"#tup": list(values, place)}),
        None => record(field_names(fields), fields, place).into(),
    };
    json!({"tag": name, "value": value})
}

fn record(names: Vec<String>, fields: &[(String, Value)], place: Place) -> Map<String, Json> {
    names.into_iter().zip(fields).map(|(name, (_, value))| (name, expression(value, place))).collect()
}

fn map<'a>(pairs: impl Iterator<Item = (&'a Value, Json)>) -> Json {
    let pairs = pairs.map(|(key, value)| Json::Array(vec![expression(key, Place::Key), value]));
    Map::from_iter([("#map".to_owned(), pairs.collect())]).into()
}
