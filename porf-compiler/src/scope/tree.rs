//! Questions about syntax that analysis and lowering must answer alike.

use swc_ecma_ast::*;

/// The expression without the parentheses and TypeScript assertions around it.
pub fn bare(mut expression: &Expr) -> &Expr {
    loop {
        expression = match expression {
            Expr::Paren(ParenExpr { expr, .. })
            | Expr::TsAs(TsAsExpr { expr, .. })
            | Expr::TsSatisfies(TsSatisfiesExpr { expr, .. })
            | Expr::TsNonNull(TsNonNullExpr { expr, .. })
            | Expr::TsTypeAssertion(TsTypeAssertion { expr, .. })
            | Expr::TsConstAssertion(TsConstAssertion { expr, .. })
            | Expr::TsInstantiation(TsInstantiation { expr, .. }) => expr,
            _ => return expression,
        }
    }
}

/// What is assigned to, whichever way the tree spells it.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Identifier(&'a Ident),
    Member(&'a MemberExpr),
    Super(&'a SuperPropExpr),
    /// No reference. In sloppy code a call is such a target, and fails only when it runs.
    Value(&'a Expr),
    Invalid,
}

impl<'a> Target<'a> {
    pub fn of(expression: &'a Expr) -> Self {
        match bare(expression) {
            Expr::Ident(identifier) => Self::Identifier(identifier),
            Expr::Member(member) => Self::Member(member),
            Expr::SuperProp(member) => Self::Super(member),
            other => Self::Value(other),
        }
    }

    pub fn of_assignment(target: &'a SimpleAssignTarget) -> Self {
        match target {
            SimpleAssignTarget::Ident(identifier) => Self::Identifier(&identifier.id),
            SimpleAssignTarget::Member(member) => Self::Member(member),
            SimpleAssignTarget::SuperProp(member) => Self::Super(member),
            SimpleAssignTarget::Paren(ParenExpr { expr, .. })
            | SimpleAssignTarget::TsAs(TsAsExpr { expr, .. })
            | SimpleAssignTarget::TsSatisfies(TsSatisfiesExpr { expr, .. })
            | SimpleAssignTarget::TsNonNull(TsNonNullExpr { expr, .. })
            | SimpleAssignTarget::TsTypeAssertion(TsTypeAssertion { expr, .. })
            | SimpleAssignTarget::TsInstantiation(TsInstantiation { expr, .. }) => Self::of(expr),
            SimpleAssignTarget::OptChain(_) | SimpleAssignTarget::Invalid(_) => Self::Invalid,
        }
    }
}

pub fn is_identifier(expression: &Expr, name: &str) -> bool {
    matches!(bare(expression), Expr::Ident(identifier) if identifier.sym == name)
}

pub fn is_function(expression: &Expr) -> bool {
    matches!(bare(expression), Expr::Fn(_) | Expr::Arrow(_))
}

pub fn is_strict(statements: &[Stmt]) -> bool {
    let directives = statements.iter().map_while(|statement| match statement {
        Stmt::Expr(ExprStmt { expr, .. }) => expr.as_lit()?.as_str(),
        _ => None,
    });
    directives.filter_map(|text| text.raw.as_deref()).any(|raw| matches!(raw, "'use strict'" | "\"use strict\""))
}

/// The function that a statement declares, under any labels. TypeScript's overloads declare none.
pub fn declared_function(statement: &Stmt) -> Option<&FnDecl> {
    match statement {
        Stmt::Decl(Decl::Fn(declaration)) if declaration.function.body.is_some() => Some(declaration),
        Stmt::Labeled(labeled) => declared_function(&labeled.body),
        _ => None,
    }
}

/// The parts of a function, an arrow or a constructor.
pub struct Callable<'a> {
    pub span: swc_common::Span,
    pub parameters: Vec<&'a Pat>,
    pub body: Body<'a>,
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

impl<'a> Callable<'a> {
    fn plain(span: swc_common::Span, parameters: Vec<&'a Pat>, body: Option<&'a FunctionBody>) -> Self {
        let body = Body::Statements(body.map_or(&[], |body| &body.stmts));
        Self { span, parameters, body, is_arrow: false, is_async: false, is_generator: false }
    }

    pub fn function(function: &'a Function) -> Self {
        let Function { span, is_async, is_generator, .. } = *function;
        let parameters = function.params.iter().map(|parameter| &parameter.pat).collect();
        Self { is_async, is_generator, ..Self::plain(span, parameters, function.body.as_ref()) }
    }

    pub fn arrow(arrow: &'a ArrowExpr) -> Self {
        let body = match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Body::Statements(&body.stmts),
            ArrowFunctionBody::Expr(expression) => Body::Expression(expression),
        };
        let parameters = arrow.params.iter().collect();
        Self { span: arrow.span, parameters, body, is_arrow: true, is_async: arrow.is_async, is_generator: false }
    }

    /// A class's constructor, which is empty if it has none. It has the span of the class.
    pub fn constructor(class: &'a Class) -> Self {
        let Some(constructor) = constructor(class) else { return Self::plain(class.span, Vec::new(), None) };
        let parameters = constructor.params.iter().filter_map(|parameter| Some(&parameter.as_param()?.pat)).collect();
        Self::plain(class.span, parameters, constructor.body.as_ref())
    }

    pub fn has_simple_parameters(&self) -> bool {
        self.parameters.iter().all(|parameter| parameter.is_ident())
    }
}

pub fn constructor(class: &Class) -> Option<&Constructor> {
    class.body.iter().filter_map(ClassMember::as_constructor).find(|constructor| constructor.body.is_some())
}

#[derive(Clone, Copy)]
pub enum MemberKey<'a> {
    Public(&'a PropName),
    Private(&'a PrivateName),
}

/// A member of a class, other than its constructor, that exists at run time.
#[derive(Clone, Copy)]
pub enum Member<'a> {
    Method { key: MemberKey<'a>, function: &'a Function, kind: MethodKind, is_static: bool },
    Field { key: MemberKey<'a>, value: Option<&'a Expr>, is_static: bool },
    StaticBlock(&'a BlockStmt),
}

impl Member<'_> {
    /// Whether each instance, or else the class, must be given something for it.
    pub fn initializes(self, statics: bool) -> bool {
        match self {
            Member::Method { key, is_static, .. } => is_static == statics && matches!(key, MemberKey::Private(_)),
            Member::Field { is_static, .. } => is_static == statics,
            Member::StaticBlock(_) => statics,
        }
    }
}

pub fn members(class: &Class) -> impl Iterator<Item = Member<'_>> {
    fn method<'a>(key: MemberKey<'a>, function: &'a Function, kind: MethodKind, is_static: bool) -> Option<Member<'a>> {
        function.body.as_ref().map(|_| Member::Method { key, function, kind, is_static })
    }
    class.body.iter().filter_map(|member| match member {
        ClassMember::Method(it) => method(MemberKey::Public(&it.key), &it.function, it.kind, it.is_static),
        ClassMember::PrivateMethod(it) => method(MemberKey::Private(&it.key), &it.function, it.kind, it.is_static),
        ClassMember::ClassProp(it) if !it.declare && !it.is_abstract => {
            Some(Member::Field { key: MemberKey::Public(&it.key), value: it.value.as_deref(), is_static: it.is_static })
        }
        ClassMember::PrivateProp(it) => Some(Member::Field {
            key: MemberKey::Private(&it.key),
            value: it.value.as_deref(),
            is_static: it.is_static,
        }),
        ClassMember::StaticBlock(block) => Some(Member::StaticBlock(&block.body)),
        _ => None,
    })
}

/// The key, function and kind of a method or accessor in an object literal.
pub fn literal_method(property: &Prop) -> Option<(&PropName, &Function, MethodKind)> {
    match property {
        Prop::Method(method) => Some((&method.key, &method.function, MethodKind::Method)),
        Prop::Getter(getter) => Some((&getter.key, &getter.function, MethodKind::Getter)),
        Prop::Setter(setter) => Some((&setter.key, &setter.function, MethodKind::Setter)),
        _ => None,
    }
}

/// Calls `found` with each name that a pattern binds.
pub fn bound_names<'a>(pattern: &'a Pat, found: &mut impl FnMut(&'a Ident)) {
    match pattern {
        Pat::Ident(identifier) => found(&identifier.id),
        Pat::Array(array) => array.elems.iter().flatten().for_each(|element| bound_names(element, found)),
        Pat::Rest(rest) => bound_names(&rest.arg, found),
        Pat::Assign(assign) => bound_names(&assign.left, found),
        Pat::Object(object) => object.props.iter().for_each(|property| match property {
            ObjectPatProp::KeyValue(property) => bound_names(&property.value, found),
            ObjectPatProp::Assign(property) => found(&property.key.id),
            ObjectPatProp::Rest(rest) => bound_names(&rest.arg, found),
        }),
        Pat::Invalid(_) | Pat::Expr(_) => {}
    }
}

/// Whether binding a pattern evaluates any expression.
pub fn contains_expression(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(_) | Pat::Invalid(_) => false,
        Pat::Assign(_) | Pat::Expr(_) => true,
        Pat::Array(array) => array.elems.iter().flatten().any(contains_expression),
        Pat::Rest(rest) => contains_expression(&rest.arg),
        Pat::Object(object) => object.props.iter().any(|property| match property {
            ObjectPatProp::KeyValue(property) => property.key.is_computed() || contains_expression(&property.value),
            ObjectPatProp::Assign(property) => property.value.is_some(),
            ObjectPatProp::Rest(rest) => contains_expression(&rest.arg),
        }),
    }
}

/// Calls `found` with each name that a declaration gives a value.
pub fn declared_names<'a>(declaration: &'a Decl, found: &mut impl FnMut(&'a Ident)) {
    match declaration {
        Decl::Class(ClassDecl { ident, .. }) | Decl::Fn(FnDecl { ident, .. }) => found(ident),
        Decl::Var(variables) => variables.decls.iter().for_each(|it| bound_names(&it.name, found)),
        _ => namespace(declaration).into_iter().for_each(|namespace| found(namespace.name)),
    }
}

/// A TypeScript namespace or enum that exists at run time. The span of its name identifies its scopes.
#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub name: &'a Ident,
    pub body: NamespaceBody<'a>,
}

#[derive(Clone, Copy)]
pub enum NamespaceBody<'a> {
    Enum(&'a [TsEnumMember]),
    Items(&'a [ModuleItem]),
}

pub fn namespace(declaration: &Decl) -> Option<Namespace<'_>> {
    match declaration {
        Decl::TsEnum(it) if !it.declare => Some(Namespace { name: &it.id, body: NamespaceBody::Enum(&it.members) }),
        Decl::TsModule(it) if !it.declare => {
            let items = &it.body.as_ref()?.as_ts_module_block()?.body;
            Some(Namespace { name: it.id.as_ident()?, body: NamespaceBody::Items(items) })
        }
        _ => None,
    }
}

pub fn enum_key(member: &TsEnumMember) -> swc_atoms::Atom {
    match &member.id {
        TsEnumMemberId::Ident(name) => name.sym.clone(),
        TsEnumMemberId::Str(text) => text.value.to_atom_lossy().into_owned(),
    }
}

/// For `import a = b.c.d`: `b`, and the keys after it.
pub fn aliased(alias: &TsImportEqualsDecl) -> Option<(&Ident, Vec<&IdentName>)> {
    let (mut entity, mut keys) = (alias.module_ref.as_ts_entity_name().filter(|_| !alias.is_type_only)?, Vec::new());
    loop {
        match entity {
            TsEntityName::Ident(root) => return Some((root, keys.into_iter().rev().collect())),
            TsEntityName::TsQualifiedName(name) => {
                keys.push(&name.right);
                entity = &name.left;
            }
        }
    }
}
