//! Times porf beside its peers. They take turns, since only ratios from one run mean anything.

mod calls;
pub mod chart;
mod engines;
mod programs;
mod table;
mod wide;

use anyhow::{Result, ensure};

use crate::shell::{npm_ci, root};
use engines::Engine;

const SETS: [&str; 8] = ["numeric", "dynamic", "packages", "startup", "hello", "wide", "calls", "routes"];

/// `selection` is an optional set and then names of programs. Without any, all but `routes` runs.
pub fn run(selection: &[&str]) -> Result<()> {
    let (set, names) = match selection {
        [set, names @ ..] if SETS.contains(set) => (Some(*set), names),
        names => (None, names),
    };
    let chosen = |name| set.is_none_or(|set| set == name);
    let find = |name, folder| if chosen(name) { programs::find(&root().join(folder), names) } else { Ok(Vec::new()) };
    let (numeric, dynamic) = (find("numeric", "benches/numeric")?, find("dynamic", "benches/dynamic")?);
    let (packages, startup) = (find("packages", "tests/packages")?, find("startup", "tests/packages/startup")?);
    let (hello, wide) = (find("hello", "benches/hello")?, find("wide", "benches/wide")?);
    let mut routes = Vec::new();
    for folder in ["benches/numeric", "benches/dynamic"].iter().filter(|_| set == Some("routes")) {
        routes.extend(programs::find(&root().join(folder), names)?);
    }
    if !packages.is_empty() || !startup.is_empty() {
        npm_ci(&root().join("tests/packages"))?;
    }
    for name in names {
        ensure!(
            [&numeric, &dynamic, &packages, &startup, &hello, &wide, &routes]
                .into_iter()
                .flatten()
                .any(|program| program.name == *name),
            "there is no benchmark `{name}`"
        );
    }

    let (c, node, quickjs, native) = (Engine::C, Engine::Node, Engine::QuickJs, Engine::Native);
    let numeric = programs::compare("numeric", &numeric, &[c, node], &[native, Engine::BuildScript, Engine::Macro]);
    let dynamic = programs::compare("dynamic", &dynamic, &[node, quickjs], &[native]);
    let packages = programs::compare("packages", &packages, &[node, quickjs], &[native, Engine::Trained]);
    let startup = programs::compare("startup", &startup, &[node, quickjs], &[native]);
    let hello = programs::compare("hello", &hello, &[c], &[native, Engine::StandaloneC]);
    let routes = programs::compare("routes", &routes, &[native], &[Engine::StandaloneC, Engine::Wasm]);
    let wide = wide::compare(&wide);
    let calls = if chosen("calls") && names.is_empty() { calls::compare() } else { Ok(()) };
    numeric.and(dynamic).and(packages).and(startup).and(hello).and(routes).and(wide).and(calls)
}
