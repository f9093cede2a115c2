//! `console.table`.

use super::inspect::inspect;
use super::text::{Part, item, join, text, width};
use crate::builtins::collections::Table;
use crate::{Call, Class, DenseArray, JsString, Key, List, Object, Prototype, Result, Stream, Value, Vm};

/// A column is an array of its heading and then its cells, with holes where it has none.
fn put(vm: Vm, column: DenseArray, row: usize, cell: JsString) -> Result<()> {
    column.resize(vm, row + 1)?;
    column.push(vm, cell)
}

fn new_column(vm: Vm, heading: JsString) -> Result<DenseArray> {
    Ok(vm.as_list(vm.array_from(&[heading.into()])?.into()))
}

fn cell(vm: Vm, value: Value) -> Result<JsString> {
    match value.of_class(vm, Class::Object) {
        Some(object) if vm.enumerable_keys(object)?.len() > 2 => vm.string("[Object]"),
        _ => inspect(vm, value, 0),
    }
}

pub fn table(vm: Vm, call: &Call) -> Result {
    let Some(data) = call.arg(0).as_object() else { return super::log(vm, &Call { args: &[call.arg(0)], ..*call }) };
    let columns = match data.class(vm) {
        Class::Map | Class::Set => collection_columns(vm, data)?,
        _ => property_columns(vm, data, call.arg(1))?,
    };
    super::write_line(vm, Stream::Output, draw(vm, &columns)?)
}

fn collection_columns(vm: Vm, collection: Object) -> Result<List> {
    let column = |heading| new_column(vm, vm.string(heading)?);
    let (indices, keys, values) = (column("(iteration index)")?, column("Key")?, column("Values")?);
    let is_map = collection.is(vm, Class::Map);
    Table(collection).for_each(vm, &mut |key, value| {
        indices.push(vm, text!(vm, indices.len(vm) - 1)?)?;
        keys.push(vm, cell(vm, key)?)?;
        values.push(vm, cell(vm, if is_map { value } else { key })?)
    })?;
    let columns = [indices, keys, values].map(Value::from);
    if is_map { List::from_slice(vm, &columns) } else { List::from_slice(vm, &[columns[0], columns[2]]) }
}

fn property_columns(vm: Vm, data: Object, chosen: Value) -> Result<List> {
    let (indices, values) = (new_column(vm, vm.string("(index)")?)?, new_column(vm, vm.string("Values")?)?);
    let by_key = vm.new_object_with(Prototype::NULL, 0)?;
    let add_column = |key: Key| vm.set(by_key, key, new_column(vm, vm.to_string(key.into())?)?);
    if let Some(chosen) = chosen.defined() {
        vm.list_from_array_like(chosen)?.iter().try_for_each(|&name| add_column(vm.to_key(name)?))?;
    }
    for (row, &index) in vm.enumerable_keys(data)?.iter().enumerate() {
        indices.push(vm, vm.to_string(index.into())?)?;
        let value = vm.get(data, index)?;
        let Some(record) = value.as_object() else {
            put(vm, values, row, cell(vm, value)?)?;
            continue;
        };
        for &key in vm.enumerable_keys(record)?.iter() {
            if chosen.is_undefined() && !vm.has_own_property(by_key, key)? {
                add_column(key)?;
            }
            if let Some(column) = vm.get(by_key, key)?.defined() {
                put(vm, vm.as_list(column), row, cell(vm, vm.get(record, key)?)?)?;
            }
        }
    }
    let mut columns = List::from_slice(vm, &[indices.into()])?;
    for &key in vm.own_keys(by_key)?.iter() {
        columns.push(vm, vm.get(by_key, key)?)?;
    }
    if values.len(vm) > 1 {
        columns.push(vm, values)?;
    }
    Ok(columns)
}

fn draw(vm: Vm, columns: &[Value]) -> Result<JsString> {
    let (rows, mut rules) = (vm.as_list(columns[0]).len(vm), List::<Value>::new());
    let mut lines = List::<Value>::new();
    (0..rows).try_for_each(|_| lines.push(vm, vm.string("│")?))?;
    for &column in columns {
        let cells = vm.as_list(column).items(vm);
        let widest = cells.iter().try_fold(0, |widest, &cell| Ok(width(vm, item(cell))?.max(widest)))?;
        rules.push(vm, vm.string(&"─".repeat(widest + 2))?)?;
        for row in 0..rows {
            let cell = cells.get(row).map_or(JsString::EMPTY, |&cell| item(cell));
            let padded = text!(vm, " ", cell, Part::Spaces(widest - width(vm, cell)?), " │")?;
            lines.set(vm, row, vm.concat(item(lines[row]), padded)?.into());
        }
    }
    let rule = |left, middle, right| text!(vm, left, join(vm, &rules, vm.string(middle)?)?, right);
    let (top, bottom) = (rule("┌", "┬", "┐\n")?, rule(if rows > 1 { "\n└" } else { "└" }, "┴", "┘")?);
    text!(vm, top, item(lines[0]), rule("\n├", "┼", "┤\n")?, join(vm, &lines[1..], vm.string("\n")?)?, bottom)
}
