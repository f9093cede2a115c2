//! A function body as a flat list of statements, and the passes that print it as structured C.
//!
//! The list is flat so that no pass recurses, however deeply the input nests.

use super::expr::Expr;

/// Deeper constructs become labels and `goto`s: MSVC stops at 128 levels, and clang at 256.
const DEEPEST_NESTING: usize = 40;

pub type Label = usize;

pub enum Statement {
    Nothing,
    /// Without its semicolon.
    Simple(String),
    /// A `#line` directive, which applies to every line up to the next.
    Origin(String),
    If(Expr),
    /// An `if` on the opposite condition.
    Unless(Expr),
    Else,
    EndIf,
    /// Repeats for ever. Its label names its top.
    Loop(Label),
    EndLoop,
    Label(Label),
    Goto(Label),
    IfGoto(Expr, Label),
    UnlessGoto(Expr, Label),
    Switch(String),
    Case(String),
    EndSwitch,
}

pub fn print(statements: Vec<Statement>, mut labels: usize, out: &mut String) {
    let mut statements = limit_nesting(statements, &mut labels);
    let flow = Flow::simplify(&mut statements, labels);
    let (keywords, names) = flow.spell_jumps(&statements);
    let mut printer = Printer { out, depth: 1, origin: String::new(), joins_line: false };
    let is_lone = |at: usize| matches!(statements.get(at), Some(Statement::Simple(_) | Statement::Goto(_)));
    let is_short: Vec<bool> = (0..statements.len())
        .map(|at| {
            is_lone(at + 1)
                && matches!(statements.get(at + 2), Some(Statement::EndIf | Statement::Case(_) | Statement::EndSwitch))
        })
        .collect();
    let mut has_braces = Vec::new();
    for (at, statement) in statements.into_iter().enumerate() {
        let jump = |label: Label| keywords[at].map_or_else(|| format!("goto L{}", names[label]), str::to_owned);
        let mut open_if = |condition: String| {
            has_braces.push(!is_short[at]);
            printer.line(&["if (", &condition, if is_short[at] { ") " } else { ") {" }], is_short[at]);
            printer.depth += 1;
        };
        match statement {
            Statement::Nothing => {}
            Statement::Simple(text) => printer.line(&[&text, ";"], false),
            Statement::Origin(directive) => printer.origin = directive,
            Statement::If(condition) => open_if(condition.text),
            Statement::Unless(condition) => open_if(condition.negated()),
            Statement::Else => printer.outdented("} else {"),
            Statement::EndIf if has_braces.pop() == Some(false) => printer.depth -= 1,
            Statement::EndIf | Statement::EndLoop | Statement::EndSwitch => {
                printer.outdented("}");
                printer.depth -= 1;
            }
            Statement::Loop(label) => {
                printer.label(names[label]);
                printer.line(&["for (;;) {"], false);
                printer.depth += 1;
            }
            Statement::Label(label) => printer.label(names[label]),
            Statement::Goto(label) => printer.line(&[&jump(label), ";"], false),
            Statement::IfGoto(condition, label) => {
                printer.line(&["if (", &condition.text, ") ", &jump(label), ";"], false)
            }
            Statement::UnlessGoto(condition, label) => {
                printer.line(&["if (", &condition.negated(), ") ", &jump(label), ";"], false);
            }
            Statement::Switch(index) => {
                printer.line(&["switch (", &index, ") {"], false);
                printer.depth += 1;
            }
            Statement::Case(cases) => {
                printer.line(&[if is_short[at] { &cases } else { cases.trim_end() }], is_short[at])
            }
        }
    }
}

fn limit_nesting(statements: Vec<Statement>, labels: &mut usize) -> Vec<Statement> {
    let mut limited = Vec::with_capacity(statements.len());
    let mut depth = 0;
    // For each construct beyond the limit: the top of a loop, or where an `if` goes to skip the current arm.
    let mut flattened: Vec<Label> = Vec::new();
    for statement in statements {
        let mut new_label = |flattened: &mut Vec<Label>| {
            flattened.push(*labels);
            *labels += 1;
            *labels - 1
        };
        let statement = match statement {
            Statement::If(_) | Statement::Unless(_) | Statement::Loop(_) if depth < DEEPEST_NESTING => {
                depth += 1;
                statement
            }
            Statement::If(condition) => Statement::UnlessGoto(condition, new_label(&mut flattened)),
            Statement::Unless(condition) => Statement::IfGoto(condition, new_label(&mut flattened)),
            Statement::Loop(label) => {
                flattened.push(label);
                Statement::Label(label)
            }
            Statement::Else | Statement::EndIf | Statement::EndLoop => match (flattened.pop(), statement) {
                (None, Statement::Else) => Statement::Else,
                (None, end) => {
                    depth -= 1;
                    end
                }
                (Some(label), Statement::Else) => {
                    limited.push(Statement::Goto(new_label(&mut flattened)));
                    Statement::Label(label)
                }
                (Some(label), Statement::EndIf) => Statement::Label(label),
                // Control never falls off the end of a loop.
                (Some(_), _) => continue,
            },
            Statement::Nothing => continue,
            other => other,
        };
        limited.push(statement);
    }
    limited
}

/// Where control goes, as the index of the next statement that does something.
struct Flow {
    /// From just before each statement.
    from_statement: Vec<usize>,
    from_label: Vec<usize>,
    /// For each `Loop`, the index of its `EndLoop`.
    loop_end: Vec<usize>,
}

impl Flow {
    /// Also removes the jumps that go where control would fall anyway.
    fn simplify(statements: &mut [Statement], labels: usize) -> Flow {
        let count = statements.len();
        let mut flow = Flow {
            from_statement: (0..=count).collect(),
            from_label: vec![usize::MAX; labels],
            loop_end: vec![0; count],
        };
        let mut loops = Vec::new();
        for (at, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Loop(label) => {
                    flow.from_label[*label] = at;
                    loops.push(at);
                }
                Statement::EndLoop => {
                    let top = loops.pop().expect("loops nest");
                    (flow.from_statement[at], flow.loop_end[top]) = (top, at);
                }
                _ => {}
            }
        }
        let mut after_if = Vec::new();
        for at in (0..count).rev() {
            let next = flow.from_statement[at + 1];
            match statements[at] {
                Statement::Origin(_) => {}
                Statement::Label(label) => flow.from_label[label] = next,
                Statement::Goto(label) if flow.from_label[label] == next => statements[at] = Statement::Nothing,
                Statement::EndIf => after_if.push(next),
                Statement::Else => {
                    flow.from_statement[at] = *after_if.last().expect("ifs nest");
                    continue;
                }
                Statement::If(_) | Statement::Unless(_) => {
                    after_if.pop();
                    continue;
                }
                // `if (c) continue; break;` at the end of a loop reads better as `if (!c) break;`.
                Statement::IfGoto(_, label) => {
                    if let Some(&Statement::Goto(other)) = statements.get(at + 1)
                        && flow.from_label[label] == flow.from_statement[at + 2]
                        && let Statement::IfGoto(condition, _) =
                            std::mem::replace(&mut statements[at], Statement::Nothing)
                    {
                        statements[at] = Statement::UnlessGoto(condition, other);
                        statements[at + 1] = Statement::Nothing;
                    }
                    continue;
                }
                _ => continue,
            }
            flow.from_statement[at] = next;
        }
        flow
    }

    /// The keyword for each jump that has one, and a number from 1 for each label that the others need.
    fn spell_jumps(&self, statements: &[Statement]) -> (Vec<Option<&'static str>>, Vec<usize>) {
        let mut keywords = vec![None; statements.len()];
        let mut names = vec![0; self.from_label.len()];
        let (mut loops, mut in_switch, mut named) = (Vec::new(), false, 0);
        for (at, statement) in statements.iter().enumerate() {
            match *statement {
                Statement::Loop(_) => loops.push(at),
                Statement::EndLoop => drop(loops.pop()),
                Statement::Switch(_) => in_switch = true,
                Statement::EndSwitch => in_switch = false,
                Statement::Goto(label) | Statement::IfGoto(_, label) | Statement::UnlessGoto(_, label) => {
                    let target = self.from_label[label];
                    keywords[at] = match loops.last() {
                        Some(&top) if target == top => Some("continue"),
                        Some(&top) if !in_switch && target == self.from_statement[self.loop_end[top] + 1] => {
                            Some("break")
                        }
                        _ => None,
                    };
                    if keywords[at].is_none() && names[label] == 0 {
                        named += 1;
                        names[label] = named;
                    }
                }
                _ => {}
            }
        }
        (keywords, names)
    }
}

struct Printer<'a> {
    out: &'a mut String,
    depth: usize,
    origin: String,
    /// The next statement goes on the current line.
    joins_line: bool,
}

impl Printer<'_> {
    fn line(&mut self, parts: &[&str], leave_open: bool) {
        const INDENTATION: &str = match str::from_utf8(&[b' '; 2 * (DEEPEST_NESTING + 2)]) {
            Ok(spaces) => spaces,
            Err(_) => unreachable!(),
        };
        if !self.joins_line {
            self.out.push_str(&self.origin);
            self.out.push_str(&INDENTATION[..2 * self.depth]);
        }
        for part in parts {
            self.out.push_str(part);
        }
        self.joins_line = leave_open;
        if !leave_open {
            self.out.push('\n');
        }
    }

    fn outdented(&mut self, text: &str) {
        self.depth -= 1;
        self.line(&[text], false);
        self.depth += 1;
    }

    fn label(&mut self, name: usize) {
        if name != 0 {
            self.outdented(&format!("L{name}:;"));
        }
    }
}
