//! Finds the instance that issued a ticket, so that a [`ReturnValue`] can be read with nothing else at hand.

use std::sync::{Arc, Mutex};

use crate::ReturnValue;
use crate::access::{Core, lock};
use crate::convert::Source;
use crate::error::{Error, Result};

/// Sorted by id.
static INSTANCES: Mutex<Vec<Arc<Core>>> = Mutex::new(Vec::new());

/// Gives false if a living instance has the same id, as one may once the ids have wrapped around.
pub fn add(core: &Arc<Core>) -> bool {
    let mut instances = lock(&INSTANCES);
    let place = instances.binary_search_by_key(&core.id, |other| other.id).err();
    place.map(|index| instances.insert(index, core.clone())).is_some()
}

pub fn remove(core: &Arc<Core>) {
    lock(&INSTANCES).retain(|other| !Arc::ptr_eq(other, core));
}

/// Calls `read` with the value that a pair stands for, inside its instance if it has one.
pub fn read<T>(pair: ReturnValue, read: impl FnOnce(Source<'_>) -> Result<T>) -> Result<T> {
    if let Some(value) = pair.immediate() {
        return read(Source::Plain(value));
    }
    find(pair)?.visit(|core| read(core.source(core.redeem(pair)?)))
}

/// The string that a ticket stands for if `is_exact`, and otherwise `String(value)`.
pub fn text(ticket: ReturnValue, is_exact: bool) -> Result<String> {
    find(ticket).and_then(|core| (core.read_text)(&core, ticket, is_exact))
}

fn find(ticket: ReturnValue) -> Result<Arc<Core>> {
    let (instances, id) = (lock(&INSTANCES), porf_runtime::ticket_instance(ticket.value));
    instances
        .binary_search_by_key(&id, |core| core.id)
        .map(|index| instances[index].clone())
        .map_err(|_| Error::stale())
}
