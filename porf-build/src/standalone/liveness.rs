//! Finds the locals that are still needed after each call that may collect, and those that need no saving again.

use std::collections::HashMap;

use super::module::{Construct, Function, Op};

#[derive(Clone, PartialEq)]
struct Locals(Vec<u64>);

impl Locals {
    fn none(function: &Function) -> Self {
        Self(vec![0; function.locals.len().div_ceil(64)])
    }

    fn put(&mut self, local: u32, is_member: bool) -> bool {
        let (word, bit) = (&mut self.0[local as usize / 64], 1 << (local % 64));
        std::mem::replace(word, if is_member { *word | bit } else { *word & !bit }) & bit != 0
    }

    fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn members(&self) -> Vec<u32> {
        let mut members = Vec::new();
        for (first, &word) in (0..).step_by(64).zip(&self.0).filter(|(_, word)| **word != 0) {
            members.extend((0..64).filter(|bit| word >> bit & 1 != 0).map(|bit| first + bit));
        }
        members
    }
}

/// By the position of each `Open` and `End`, that of its partner.
fn partners(body: &[Op]) -> Vec<usize> {
    let (mut partners, mut open) = (vec![0; body.len()], Vec::new());
    for (at, op) in body.iter().enumerate() {
        match op {
            Op::Open(..) => open.push(at),
            Op::End => {
                partners[at] = open.pop().expect("the body was validated");
                let start = partners[at];
                partners[start] = at;
            }
            _ => {}
        }
    }
    partners
}

fn depths<'o>(op: &'o Op) -> &'o [u32] {
    match op {
        Op::Br(depth) | Op::BrIf(depth) => std::slice::from_ref(depth),
        Op::BrTable(depths) => depths,
        _ => &[],
    }
}

fn goes_on(op: &Op) -> bool {
    !matches!(op, Op::Br(_) | Op::BrTable(_) | Op::Return | Op::Unreachable)
}

/// Walks backwards, until no loop's header has changed.
fn live_after(function: &Function, partners: &[usize], collects: &[bool]) -> HashMap<usize, Vec<u32>> {
    let (body, none) = (&function.body, Locals::none(function));
    let mut headers: HashMap<usize, Locals> = HashMap::new();
    loop {
        let (mut found, mut live, mut changed) = (HashMap::new(), none.clone(), false);
        // For each label: what is live at its target, and for an `if` where its condition fails.
        let mut labels = vec![(none.clone(), None)];
        for (at, op) in body.iter().enumerate().rev() {
            if collects[at] {
                found.insert(at, live.clone());
            }
            if !goes_on(op) {
                live.0.fill(0);
            }
            depths(op).iter().for_each(|&depth| live.add_all(&labels[labels.len() - 1 - depth as usize].0));
            match *op {
                Op::Get(local) => _ = live.put(local, true),
                Op::Set(local) | Op::Tee(local) => _ = live.put(local, false),
                Op::End => labels.push(match body[partners[at]] {
                    Op::Open(Construct::Loop, _) => (headers.get(&partners[at]).unwrap_or(&none).clone(), None),
                    _ => (live.clone(), None),
                }),
                Op::Else => {
                    let (after, otherwise) = labels.last_mut().expect("the body was validated");
                    *otherwise = Some(std::mem::replace(&mut live, after.clone()));
                }
                Op::Open(construct, _) => match (construct, labels.pop().expect("the body was validated")) {
                    (Construct::If, (after, otherwise)) => live.add_all(&otherwise.unwrap_or(after)),
                    (Construct::Loop, (assumed, _)) if assumed != live => {
                        headers.insert(at, live.clone());
                        changed = true;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        if !changed {
            return found.into_iter().map(|(at, live)| (at, live.members())).collect();
        }
    }
}

/// By the position of each op that `collects`: the live locals whose values may have changed since they were saved.
pub fn unsaved(function: &Function, collects: &[bool]) -> HashMap<usize, Vec<u32>> {
    let (body, none, partners) = (&function.body, Locals::none(function), partners(&function.body));
    let mut found = live_after(function, &partners, collects);
    let mut dirty = Locals(vec![u64::MAX; none.0.len()]);
    // For each label: what is dirty on the ways to its end so far, and for an `if` where its condition fails.
    let mut labels = vec![(none.clone(), None)];
    for (at, op) in body.iter().enumerate() {
        found.entry(at).and_modify(|live| live.retain(|&local| dirty.put(local, false)));
        let innermost = labels.len() - 1;
        depths(op).iter().for_each(|&depth| labels[innermost - depth as usize].0.add_all(&dirty));
        match *op {
            Op::Set(local) | Op::Tee(local) => _ = dirty.put(local, true),
            Op::Open(construct, _) => {
                for op in body[at..partners[at]].iter().take_while(|_| construct == Construct::Loop) {
                    if let Op::Set(local) | Op::Tee(local) = *op {
                        dirty.put(local, true);
                    }
                }
                labels.push((none.clone(), (construct == Construct::If).then(|| dirty.clone())));
            }
            Op::Else => {
                let (at_end, otherwise) = &mut labels[innermost];
                at_end.add_all(&std::mem::replace(&mut dirty, otherwise.take().expect("an `else` has an `if`")));
            }
            Op::End => {
                let (at_end, otherwise) = labels.pop().expect("the body was validated");
                if !matches!(body[partners[at]], Op::Open(Construct::Loop, _)) {
                    [Some(at_end), otherwise].iter().flatten().for_each(|other| dirty.add_all(other));
                }
            }
            _ if !goes_on(op) => dirty.0.fill(0),
            _ => {}
        }
    }
    found
}
