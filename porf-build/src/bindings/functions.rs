//! Names the exported functions, and describes each with the places where Rust finds it.

use porf_compiler::interface::{ExportedFunction, Interface, Member, Role, Type};

use super::docs::attribute;
use super::names::{Case, identifiers};
use super::types::Types;

/// The methods that an `Instance` may have of its own.
const METHODS: &[&str] =
    &["new", "with_options", "call_raw", "to_value", "with_host", "interrupter", "training_profile"];

pub struct Function<'a> {
    pub export: &'a ExportedFunction,
    pub symbol: String,
    /// Its identifier on `Instance`, and for one that is no member also in the module.
    pub name: Option<String>,
    /// Its identifier on its class.
    member_name: Option<String>,
}

pub fn named<'a>(exports: &'a [ExportedFunction], interface: &Interface, prefix: &str) -> Vec<Function<'a>> {
    let on_instance = assign(exports, METHODS, |export| match export.role {
        Role::Function | Role::Variable => Some(export.name.clone()),
        Role::Member(class, Member::Constructor) => Some(format!("new_{}", interface.definitions[class].name)),
        Role::Member(class, Member::StaticMethod) => {
            Some(format!("{}_{}", interface.definitions[class].name, export.name))
        }
        Role::Member(..) => None,
    });
    let mut on_class = vec![None; exports.len()];
    for (index, export) in exports.iter().enumerate() {
        // Each class has one test.
        let Role::Member(own, Member::Test) = export.role else { continue };
        let members =
            exports[index..].iter().take_while(|it| matches!(it.role, Role::Member(class, _) if class == own));
        let members = &exports[index..index + members.count()];
        let names = assign(members, &["new"], |export| match export.role {
            Role::Member(_, Member::Test | Member::Constructor) => None,
            Role::Member(_, Member::Setter) => Some(format!("set_{}", export.name)),
            _ => Some(export.name.clone()),
        });
        for ((place, member), name) in on_class[index..].iter_mut().zip(members).zip(names) {
            *place = name.or_else(|| matches!(member.role, Role::Member(_, Member::Constructor)).then(|| "new".into()));
        }
    }
    let function = |((export, name), member_name): ((&'a ExportedFunction, _), _)| Function {
        export,
        symbol: porf_2c::export_symbol(prefix, &export.export),
        name,
        member_name,
    };
    exports.iter().zip(on_instance).zip(on_class).map(function).collect()
}

/// Distinct identifiers for the exports that have a `text`.
fn assign(
    exports: &[ExportedFunction],
    reserved: &[&str],
    text: impl Fn(&ExportedFunction) -> Option<String>,
) -> Vec<Option<String>> {
    let texts: Vec<_> = exports.iter().map(text).collect();
    let mut names = identifiers(texts.iter().flatten().map(String::as_str), Case::Snake, reserved).into_iter();
    texts.iter().map(|text| text.as_ref().and_then(|_| names.next())).collect()
}

impl Function<'_> {
    pub fn is_member(&self) -> bool {
        matches!(self.export.role, Role::Member(..))
    }

    /// No parameter may have the name of one of the `constants`.
    fn parameter_names(&self, constants: &[&str]) -> Vec<String> {
        identifiers(self.export.signature.parameters.iter().map(|it| it.name.as_str()), Case::Snake, constants)
    }

    fn summary(&self) -> String {
        let verb = match self.export.role {
            Role::Member(_, Member::Constructor) => return "Calls the JS constructor.".into(),
            Role::Function => "Calls the JS function",
            Role::Variable => "Reads the JS variable",
            Role::Member(_, Member::Getter) => "Reads the JS property",
            Role::Member(_, Member::Setter) => "Sets the JS property",
            Role::Member(..) => "Calls the JS method",
        };
        format!("{verb} `{}`.", self.export.name.escape_debug())
    }

    /// Its C function.
    pub fn declaration(&self) -> String {
        let alias = self.name.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
        format!("{} {}({}){alias}", attribute("", &self.summary()), self.symbol, self.parameter_names(&[]).join(", "))
    }

    /// Where there is a host, no thread has an instance of its own.
    pub fn describe(&self, types: &Types, has_host: bool, is_arithmetic: bool, constants: &[&str]) -> String {
        let signature = &self.export.signature;
        let parameters = signature.parameters.iter().zip(self.parameter_names(constants));
        let parameters =
            parameters.map(|(it, name)| format!("{name} {:?}: {}", it.name, types.parameter(&it.r#type, it.is_kept)));
        let is_plain = |it: &Type| matches!(it, Type::Undeclared | Type::Boolean | Type::Number | Type::Sized(_));
        let takes_plain = signature.parameters.iter().all(|it| is_plain(&it.r#type));
        let free = if is_arithmetic && takes_plain && is_plain(&signature.result) { "bare" } else { "free" };
        let mut places = Vec::new();
        if let Some(name) = &self.name {
            places.push(format!("[instance {name}]"));
            places.extend(has_host.then(|| format!("[context {name}]")));
            places.extend((!has_host && !self.is_member()).then(|| format!("[{free} {name}]")));
        }
        if let (Role::Member(class, _), Some(name)) = (self.export.role, &self.member_name) {
            let place = if self.name.is_none() { Some("method") } else { (!has_host).then_some("associated") };
            places.extend(place.map(|place| format!("[{place} {} {name}]", types.names[class])));
        }
        format!(
            "__porf::__function! {{\n    {}({}) -> {},\n    {} {}\n}}\n",
            self.symbol,
            parameters.collect::<Vec<_>>().join(", "),
            types.result(&signature.result),
            attribute(&self.export.doc, &self.summary()),
            places.join(" "),
        )
    }
}
