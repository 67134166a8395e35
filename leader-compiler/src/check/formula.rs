//! `FORMULA` equations and `CHECK`s, which are checked last since they may look ahead.

use std::collections::{HashMap, HashSet};

use super::Checker;
use crate::ast::{self, Expr, ExprKind, Infix, ItemKind, Labels, Name, Prefix, StepLabel};
use crate::diagnostic::{Diagnostic, Outcome, Reported};
use crate::ir::fold::not;
use crate::ir::{Check, Equation, EquationId, Formula, Position, Rule};
use crate::limits;
use crate::process::term::{Modality, TAU};
use crate::span::Span;

/// The equations, by name.
type Equations<'a> = HashMap<&'a str, EquationId>;

impl<'a> Checker<'a> {
    pub(super) fn formulas(&mut self) {
        let written: Vec<(&ast::Equation, Span)> = (self.program.items.iter())
            .filter_map(|item| match &item.kind {
                ItemKind::Equation(equation) => Some((&**equation, item.span)),
                _ => None,
            })
            .collect();
        let ids = (0..).map(EquationId::new);
        let equations: Equations =
            written.iter().map(|(equation, _)| equation.name.text.as_str()).zip(ids).collect();
        for &(ast::Equation { name, greatest, formula }, span) in &written {
            let formula = self.formula(formula, &equations).unwrap_or(Formula::And(Vec::new()));
            self.model.equations.alloc(Equation {
                name: name.text.clone(),
                greatest: *greatest,
                formula,
                span,
            });
        }
        self.require_no_alternation();
        for item in &self.program.items {
            if let ItemKind::Check(check) = &item.kind
                && let Ok(equation) = self.checked_equation(&check.equation, &equations)
            {
                let name = check.name.clone();
                self.model.checks.push(Check { name, equation, expected: check.expected, span: item.span });
            }
        }
    }

    fn checked_equation(&mut self, name: &'a Name, equations: &Equations) -> Outcome<EquationId> {
        equations.get(name.text.as_str()).copied().ok_or_else(|| match self.resolve(name, "formula") {
            Ok(symbol) => self.misused(name, symbol, "a formula"),
            Err(reported) => reported,
        })
    }

    /// The formula that a name stands for, if it stands for one.
    fn named_formula(&self, name: &Name, equations: &Equations) -> Option<Formula> {
        let is_keyword =
            |word: &str| name.text.eq_ignore_ascii_case(word) && self.scopes.get(&name.text).is_none();
        match equations.get(name.text.as_str()) {
            Some(&equation) => Some(Formula::Variable(equation)),
            None if is_keyword("tt") => Some(Formula::And(Vec::new())),
            None => is_keyword("ff").then_some(Formula::Or(Vec::new())),
        }
    }

    /// Whether an expression is more than a state expression.
    fn is_formula(&self, expr: &Expr, equations: &Equations) -> bool {
        match &expr.unbracketed().kind {
            ExprKind::Modal { .. } => true,
            ExprKind::Name(name) => self.named_formula(name, equations).is_some(),
            ExprKind::Prefix(Prefix::Not, operand) => self.is_formula(operand, equations),
            ExprKind::Chain(chain) if matches!(chain.operator(), Infix::Junction { .. } | Infix::Implies) => {
                chain.operands.iter().any(|operand| self.is_formula(operand, equations))
            }
            _ => false,
        }
    }

    fn formula(&mut self, expr: &'a Expr, equations: &Equations) -> Outcome<Formula> {
        match &expr.unbracketed().kind {
            _ if !self.is_formula(expr, equations) => self.atom(expr).map(Formula::Atom),
            ExprKind::Name(name) => self.named_formula(name, equations).ok_or(Reported),
            ExprKind::Modal { all, labels, body } => {
                let (rules, body) = (self.labelled_rules(labels, expr.span), self.formula(body, equations));
                let modality = if *all { Formula::Box } else { Formula::Diamond };
                Ok(modality(rules?, Box::new(body?)))
            }
            ExprKind::Chain(chain) => match chain.operator() {
                Infix::Junction { all, .. } => {
                    let is_formula = |this: &Self, operand: &Expr| this.is_formula(operand, equations);
                    let formula = |this: &mut Self, operand| this.formula(operand, equations);
                    let operands =
                        self.mixed_operands((all, &chain.operands), is_formula, formula, Formula::Atom)?;
                    Ok(if all { Formula::And(operands) } else { Formula::Or(operands) })
                }
                _ => self.guarded_formula(&chain.operands[0], &chain.operands[1], equations),
            },
            _ => self.negated(expr.span, "`!`"),
        }
    }

    /// `premise -> conclusion`.
    fn guarded_formula(
        &mut self,
        premise: &'a Expr,
        conclusion: &'a Expr,
        equations: &Equations,
    ) -> Outcome<Formula> {
        let fails = match self.is_formula(premise, equations) {
            true => self.negated(premise.span, "the left side of `->`"),
            false => self.condition(premise).and_then(|holds| {
                self.record_premise(premise)?;
                self.checked_atom(not(holds, premise.span))
            }),
        };
        let conclusion = self.formula(conclusion, equations);
        Ok(Formula::Or(vec![Formula::Atom(fails?), conclusion?]))
    }

    fn negated<T>(&mut self, span: Span, place: &str) -> Outcome<T> {
        let note =
            "write the opposite formula: swap `TT` and `FF`, `&` and `|`, `DIAM` and `BOX`, `+=` and `-=`";
        Err(self.report(Diagnostic::at(span, format!("{place} takes only a state expression")).note(note)))
    }

    /// The positions of the rules that some labels select. Lowering adds the steps of processes.
    fn labelled_rules(&mut self, labels: &Labels, span: Span) -> Outcome<Vec<usize>> {
        if self.sizes.modalities.add_exceeds(1, limits::MODALITIES as u128) {
            return self
                .fail(span, format!("formulas use `DIAM` and `BOX` more than {} times", limits::MODALITIES));
        }
        let (mut names, mut actions) = (HashSet::new(), Vec::new());
        self.each(&labels.listed, |this, label| match label {
            StepLabel::Rule(name) => this.require_rule(name).map(|()| _ = names.insert(&name.text)),
            StepLabel::Action(Name { text, span }) => {
                actions.push((if text.eq_ignore_ascii_case(TAU) { TAU } else { text }.to_owned(), *span));
                Ok(())
            }
        })?;
        if !self.diagnostics.is_empty() {
            return Err(Reported);
        }
        self.processes.program.modalities.push(Modality { except: labels.except, actions });
        let selects =
            |rule: &Rule| rule.name.as_ref().is_some_and(|name| names.contains(name)) != labels.except;
        Ok((0..self.model.rules.len()).filter(|&position| selects(&self.model.rules[position])).collect())
    }

    /// A label that names nothing would make a `BOX` true for no reason.
    fn require_rule(&mut self, name: &Name) -> Outcome<()> {
        if self.rule_names.contains(name.text.as_str()) || self.diagnostics.is_full() {
            return Ok(());
        }
        let mistake = Diagnostic::at(name.span, format!("no rule is named \"{}\"", name.text));
        Err(self.report(mistake.suggest(&name.text, self.rule_names.iter().copied())))
    }
}
