//! Follows guesses, through variables, parameters and properties, to the strings that they stand for.

use porf_abi::functions::language::code;
use swc_atoms::Atom;

use super::guess::{Assignment, Guess, MAX_TEXTS, Site, SiteKind};
use super::{Analysis, BindingId, BindingKind, Name, ScopeIndex};

/// Bounds on the search, since a few lines can describe a string of any size.
const MAX_STEPS: usize = 20_000;
const MAX_TEXT_LENGTH: usize = 1 << 22;
const MAX_DEPTH: usize = 200;

/// A possible value, and what was assumed to arrive at it.
#[derive(Clone, Default, PartialEq)]
struct Choice<T> {
    value: T,
    /// For each function whose parameters it uses, which of the calls gave them.
    calls: Vec<(ScopeIndex, usize)>,
}

type Texts = Vec<Choice<String>>;

/// Every way to pick one from each that assumes no two calls of one function, up to the limit.
fn combine<T>(left: &[Choice<T>], right: &Texts, join: impl Fn(&T, &String) -> T) -> Vec<Choice<T>> {
    let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
    let agree = |(left, right): &(&Choice<T>, &Choice<String>)| {
        left.calls.iter().all(|left| right.calls.iter().all(|right| left.0 != right.0 || left.1 == right.1))
    };
    let joined = pairs.filter(agree).take(MAX_TEXTS).map(|(left, right)| {
        let others = right.calls.iter().filter(|call| !left.calls.contains(call));
        Choice { value: join(&left.value, &right.value), calls: left.calls.iter().chain(others).copied().collect() }
    });
    joined.collect()
}

fn add_distinct(texts: &mut Texts, more: Texts) {
    for text in more {
        if texts.len() < MAX_TEXTS && !texts.contains(&text) {
            texts.push(text);
        }
    }
}

struct Search<'a> {
    analysis: &'a Analysis,
    /// The global scope of the site. Code under another has nothing to do with it.
    global: Option<ScopeIndex>,
    /// The names that are being followed.
    path: Vec<&'a Atom>,
    steps: usize,
    is_complete: bool,
    /// Whether a property has been taken for any other of the same name.
    is_loose: bool,
}

impl<'a> Search<'a> {
    fn texts(&mut self, guess: &'a Guess) -> Texts {
        self.steps += 1;
        let mut texts = match guess {
            _ if self.steps > MAX_STEPS || self.path.len() > MAX_DEPTH => Vec::new(),
            Guess::Unknown => Vec::new(),
            Guess::Text(text) | Guess::Other(text) => vec![Choice { value: text.to_string(), calls: Vec::new() }],
            Guess::Either(choices) => self.any_of(choices),
            Guess::Joined(parts) => parts.iter().fold(vec![Choice::default()], |starts, part| {
                combine(&starts, &self.texts(part), |start, end| format!("{start}{end}"))
            }),
            Guess::Variable { scope, name, position } => self.variable(*scope, name, *position),
            Guess::Property(key) => self.property(key),
        };
        let mut length = 0;
        texts.retain(|text| {
            length += text.value.len();
            length <= MAX_TEXT_LENGTH
        });
        self.steps += length / 4096;
        self.is_complete &= (1..MAX_TEXTS).contains(&texts.len()) && length <= MAX_TEXT_LENGTH;
        texts
    }

    fn any_of(&mut self, choices: impl IntoIterator<Item = &'a Guess>) -> Texts {
        let mut texts = Vec::new();
        choices.into_iter().for_each(|choice| add_distinct(&mut texts, self.texts(choice)));
        texts
    }

    fn is_related(&self, scope: ScopeIndex) -> bool {
        self.analysis.chain(scope).last() == self.global
    }

    /// Of things that were noted under a name, those in whose scope it means what it does in `scope`.
    fn same_binding<T>(
        &mut self,
        scope: ScopeIndex,
        name: &Atom,
        noted: Option<&'a Vec<T>>,
        at: fn(&T) -> ScopeIndex,
    ) -> Vec<&'a T> {
        let (noted, name) = (noted.map_or(&[][..], Vec::as_slice), Name::Identifier(name.clone()));
        self.steps += noted.len() / 16;
        let binding = self.analysis.lookup(scope, &name);
        let is_same =
            |it: &&T| self.analysis.lookup(at(it), &name) == binding && (binding.is_some() || self.is_related(at(it)));
        noted.iter().filter(is_same).collect()
    }

    fn variable(&mut self, scope: ScopeIndex, name: &'a Atom, position: u32) -> Texts {
        let analysis = self.analysis;
        let binding = analysis.lookup(scope, &Name::Identifier(name.clone()));
        let parameter = binding.filter(|&id| analysis[id].kind == BindingKind::Parameter);
        self.is_complete &= binding.is_some() && parameter.is_none();
        let noted = analysis.guesses.assignments.get(name);
        let mut assignments = self.same_binding(scope, name, noted, |it: &Assignment| it.scope);
        // The one just before is the likeliest, and the only one that a string is taken to be built on.
        assignments.sort_by_key(|assignment| position.wrapping_sub(assignment.end));
        let repeats = self.path.iter().filter(|&&followed| followed == name).count();
        if repeats > 0 {
            assignments.retain(|assignment| assignment.end <= position);
            assignments.truncate(1);
        }
        self.path.push(name);
        let mut texts = self.any_of(assignments.iter().map(|assignment| &assignment.value));
        // Helpers that call one another often give a parameter the same name; a few times over is recursion.
        if let Some(parameter) = parameter.filter(|_| repeats < 3) {
            add_distinct(&mut texts, self.parameter(parameter));
        }
        self.path.pop();
        texts
    }

    /// What the calls that name a function pass for one of its parameters.
    fn parameter(&mut self, id: BindingId) -> Texts {
        let (analysis, mut texts) = (self.analysis, Vec::new());
        let function = analysis[id].scope;
        let position = analysis[function].bindings.iter().position(|&other| other == id);
        let Some((scope, name)) = analysis.guesses.function_names.get(&analysis[function].start) else { return texts };
        let calls = self.same_binding(*scope, name, analysis.guesses.calls.get(name), |call| call.0);
        for (index, (_, arguments)) in calls.into_iter().enumerate() {
            let Some(argument) = position.and_then(|position| arguments.get(position)) else { continue };
            let mut passed = self.texts(argument);
            passed.iter_mut().for_each(|text| text.calls.push((function, index)));
            add_distinct(&mut texts, passed);
        }
        texts
    }

    /// The strings that any object literal has under a key.
    fn property(&mut self, key: &Atom) -> Texts {
        (self.is_complete, self.is_loose) = (false, true);
        let noted = self.analysis.guesses.properties.get(key).map_or(&[][..], Vec::as_slice);
        self.steps += noted.len() / 16;
        let values: Vec<_> =
            noted.iter().filter(|(scope, _)| self.is_related(*scope)).map(|(_, value)| value).collect();
        self.any_of(values)
    }
}

impl Analysis {
    /// The lists of arguments that a site may be given, and whether there seem to be no others.
    pub fn arguments_of(&self, site: &Site) -> (Vec<Vec<String>>, bool) {
        // `eval` evaluates only strings.
        if matches!(site.kind, SiteKind::DirectEval | SiteKind::Offer(code::EVAL))
            && matches!(site.arguments[..], [] | [Guess::Other(_)])
        {
            return (Vec::new(), true);
        }
        let global = self.chain(site.scope).last();
        let mut search =
            Search { analysis: self, global, path: Vec::new(), steps: 0, is_complete: true, is_loose: false };
        let choices = site.arguments.iter().fold(vec![Choice::<Vec<String>>::default()], |lists, argument| {
            combine(&lists, &search.texts(argument), |list, text| [&list[..], std::slice::from_ref(text)].concat())
        });
        let mut lists = Vec::new();
        // On a loose guess, only what looks like a path is worth the loading of a module.
        let needs_path = search.is_loose && !matches!(site.kind, SiteKind::DirectEval | SiteKind::Offer(_));
        for Choice { value: list, .. } in choices {
            if !lists.contains(&list)
                && (!needs_path || list.iter().all(|text| text.starts_with("./") || text.starts_with("../")))
            {
                lists.push(list);
            }
        }
        (lists, search.is_complete)
    }
}
